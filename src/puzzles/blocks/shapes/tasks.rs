//! Divides the sets of shapes into tasks.
//!
//! A set is written as its key piece, and then its other shapes in the order of the catalogue. A task has
//! all sets that begin in one way. The smaller its first shapes, the more work that is, so the more of
//! them it fixes. Work directories depend on the tasks and their order.

use std::ops::Range;

use super::catalogue::Catalogue;

/// A shape of at most this many cells has a task of its own. Each further cell makes the runs of shapes
/// that share a task four times as long, up to a limit.
const LONE_CELLS: usize = 5;
const LONGEST_RUN: usize = 1024;

pub(super) struct Task {
    /// The shapes that its sets begin with.
    pub first: Vec<usize>,
    /// The next shape is one of these. If there are none, the task has just the one set of `first`.
    pub next: Range<usize>,
}

/// The tasks, in a fixed order that mixes light and heavy ones, so that the time left can be told.
pub(super) fn all(catalogue: &Catalogue) -> Vec<Task> {
    let mut tasks = Vec::new();
    divide(catalogue, Vec::new(), &mut tasks);
    let mut mixed = Vec::from_iter(tasks.into_iter().zip(0_u32..));
    mixed.sort_unstable_by_key(|(_, number)| number.reverse_bits());
    mixed.into_iter().map(|(task, _)| task).collect()
}

/// The shapes that may follow `first` in a set.
pub(super) fn following(catalogue: &Catalogue, first: &[usize], free: usize) -> Range<usize> {
    let after_key = first.iter().skip(1).next_back().copied().unwrap_or(0);
    catalogue.first_within(free).max(after_key)..catalogue.shapes.len()
}

/// Adds the tasks of the sets that begin with `first`.
fn divide(catalogue: &Catalogue, first: Vec<usize>, tasks: &mut Vec<Task>) {
    let area: usize = first.iter().map(|&shape| catalogue.shapes[shape].size()).sum();
    let mut rest = following(catalogue, &first, catalogue.cells - area);
    while let Some(shape) = catalogue.shapes[rest.clone()].first() {
        let (number, size) = (rest.start, shape.size());
        let run = 4_usize.pow(size.saturating_sub(LONE_CELLS) as u32).min(LONGEST_RUN);
        let has_sets = !first.is_empty() || catalogue.can_be_key(shape);
        if has_sets && 3 * (area + size) <= catalogue.cells {
            divide(catalogue, [&first[..], &[number]].concat(), tasks);
            rest.start += 1;
        } else {
            let is_lone = 3 * (area + size) <= catalogue.cells;
            rest.start = if is_lone {
                number + 1
            } else {
                catalogue.first_within(size - 1).min(number + run)
            };
            tasks.push(Task { first: first.clone(), next: number..rest.start });
        }
    }
    tasks.push(Task { first, next: 0..0 });
}
