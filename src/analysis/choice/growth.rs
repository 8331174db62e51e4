//! The widths of all layers, guessed from those of the first.

/// A graph is followed no further than this.
const MOST_LAYERS: usize = 1 << 16;

/// The widths up to `max_depth` of a graph of about so many `states`, whose first layers have the
/// `known` widths. `None` if that takes too many layers.
///
/// Layers grow until they hold half of the states, and then shrink twice as fast as they grew.
pub(in crate::analysis) fn widths(
    known: &[f64],
    states: f64,
    max_depth: Option<usize>,
) -> Option<Vec<f64>> {
    let layers = max_depth.map_or(usize::MAX, |depth| depth.saturating_add(1));
    let (mut widths, mut total) = (known.to_vec(), known.iter().sum::<f64>());
    if known.last() != Some(&0.0) {
        let growth = Growth::new(known);
        while total < states / 2.0 && widths.len() < layers {
            if widths.len() == MOST_LAYERS {
                return None;
            }
            let width = widths[widths.len() - 1] * growth.at(widths.len());
            // Of many more successors than states, few are new.
            let width = (total - states) * (-width / (states - total)).exp_m1();
            widths.push(width);
            total += width;
        }
        let tail = Vec::from_iter(widths.iter().copied().rev().step_by(2));
        let scale = (states - total).max(0.0) / tail.iter().sum::<f64>();
        widths.extend(tail.iter().map(|width| scale * width).take_while(|&width| width >= 1.0));
    }
    widths.truncate(layers);
    Some(widths)
}

/// The factor by which a layer is wider than the one before: `1 + steady + fading / depth`. A graph
/// that grows exponentially has only the first term, and one that grows as a power only the second.
struct Growth {
    steady: f64,
    fading: f64,
}

impl Growth {
    /// The one that fits the last of `widths`, and those half as deep.
    fn new(widths: &[f64]) -> Self {
        let last = widths.len() - 1;
        if last < 6 {
            let factor = widths[last] / widths[last.saturating_sub(1)];
            return Self { steady: (factor - 1.0).max(0.0), fading: 0.0 };
        }
        // Each is the mean over several layers, which evens out their parities.
        let span = (last / 8).max(1);
        let around = |depth: usize| {
            let factor = (widths[depth + span] / widths[depth - span]).powf(0.5 / span as f64);
            (depth as f64 + 0.5, (factor - 1.0).max(0.0))
        };
        let [(near, early), (far, late)] = [around(last / 2), around(last - span)];
        let fading = ((early - late) / (1.0 / near - 1.0 / far)).clamp(0.0, late * far);
        Self { steady: late - fading / far, fading }
    }

    fn at(&self, depth: usize) -> f64 {
        1.0 + self.steady + self.fading / depth as f64
    }
}
