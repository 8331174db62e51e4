//! The longest shortest path of a component, from bounds on eccentricities.
//!
//! A search from `v`, whose farthest layout is `e` away, bounds the eccentricity of a layout at
//! distance `d` by `max(d, e - d)` and `e + d`. A layout whose upper bound is no more than the best
//! path so far needs no search of its own. Searches come in pairs: one from the layout with the greatest
//! upper bound, and one from the most central layout that could have ruled that one out, which rules
//! out many similar layouts.
//!
//! Of several longest paths, the one whose ends have the least codes is kept. So a layout that could
//! match the best path then gets a search too, if its code is less than that of the end in hand.

use std::sync::Mutex;

use super::Resources;
use super::graph::Graph;
use super::worker::{BATCH, Worker};
use crate::analysis::adjacency::Distances;
use crate::engine::{Halt, Parallelism, SearchResult, Workers, lock};
use crate::space::universe::{Code, Tally};

/// Adds the diameter of `graph` to `found`, unless it is less than the one that is `known`.
pub(super) fn find(
    graph: &Graph,
    known: &Tally,
    worker: &mut Worker,
    resources: Resources,
    found: &mut Tally,
) -> SearchResult {
    let workers = Workers::on(resources.threads, Distances::default);
    let each = vec![(0, u32::MAX); graph.layouts.len()];
    let bounds = Bounds { best: known.diameter as u32, each, next_tie: 0 };
    found.add_path(known.diameter, known.diameter_ends.clone());
    let shared = Mutex::new((bounds, worker, found));
    for seeks_ties in [false, true] {
        workers.for_each(Parallelism::AllWorkers, workers.size(), &|distances, _| {
            let mut search_from = |source| {
                let check = || resources.context.check_limits();
                let eccentricity = distances.measure(&graph.adjacency, source, &check)?;
                let (bounds, worker, found) = &mut *lock(&shared);
                bounds.tighten(&distances.to, eccentricity);
                bounds.each[source] = (0, 0);
                if eccentricity == bounds.best {
                    let farthest = graph.layouts_at(&distances.to, eccentricity);
                    add_paths(
                        graph.layouts[source],
                        &farthest,
                        eccentricity as usize,
                        worker,
                        found,
                    );
                }
                Ok::<_, Halt>(bounds.most_central(&distances.to))
            };
            let take_source = || {
                let (bounds, worker, found) = &mut *lock(&shared);
                match seeks_ties {
                    false => bounds.take_most_remote(),
                    true => bounds.take_tie(|node| comes_first(graph.layouts[node], worker, found)),
                }
            };
            while let Some(source) = take_source() {
                search_from(source)?.map(&mut search_from).transpose()?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Whether `layout` or an image of it has a lesser code than the first end that has been `found`.
fn comes_first(layout: u64, worker: &mut Worker, found: &Tally) -> bool {
    let mut images = vec![layout];
    worker.explorer.images(&[layout], &mut images);
    let is_less = |first: &Code| images.iter().any(|&image| worker.explorer.code(image) < *first);
    found.diameter_ends.as_ref().map(|[first, _]| first).is_none_or(is_less)
}

/// Notes the paths of `length` moves from `source` to each of `ends`, and their symmetric images.
fn add_paths(source: u64, ends: &[u64], length: usize, worker: &mut Worker, found: &mut Tally) {
    for batch in ends.chunks(BATCH) {
        let own = [&[source], batch].concat();
        let mut images = own.clone();
        worker.explorer.images(&own, &mut images);
        for image in images.chunks(own.len()) {
            let mut codes = image.iter().map(|&layout| worker.explorer.code(layout));
            found.add_path(length, codes.next().zip(codes.min()).map(Into::into));
        }
    }
}

struct Bounds {
    /// The longest shortest path so far.
    best: u32,
    /// The least and the most that each layout's eccentricity can be. The most is zero once a layout
    /// has been searched from.
    each: Vec<(u32, u32)>,
    /// The first layout that `take_tie` has yet to look at.
    next_tie: usize,
}

impl Bounds {
    fn tighten(&mut self, distances: &[u32], eccentricity: u32) {
        self.best = self.best.max(eccentricity);
        for ((least, most), &distance) in self.each.iter_mut().zip(distances) {
            *least = distance.max(eccentricity - distance).max(*least);
            *most = eccentricity.saturating_add(distance).min(*most);
        }
    }

    /// The layout that could beat the best path by most, which the caller must now search from.
    fn take_most_remote(&mut self) -> Option<usize> {
        let open = self.each.iter_mut().enumerate().filter(|(_, (_, most))| *most > self.best);
        let (layout, (_, most)) = open.max_by_key(|(_, (least, most))| (*most, *least))?;
        // So that no other thread takes it too.
        *most = 0;
        Some(layout)
    }

    /// The next layout that could match the best path, and `is_wanted`.
    fn take_tie(&mut self, mut is_wanted: impl FnMut(usize) -> bool) -> Option<usize> {
        let could_match = |layout: &usize| self.each[*layout].1 >= self.best.max(1);
        let tie = (self.next_tie..self.each.len()).filter(could_match).find(|&it| is_wanted(it));
        self.next_tie = tie.map_or(self.each.len(), |layout| layout + 1);
        tie
    }

    /// The most central layout whose search might rule out the source of these `distances`.
    fn most_central(&self, distances: &[u32]) -> Option<usize> {
        let all = self.each.iter().zip(distances).enumerate();
        let useful =
            all.filter(|&(_, (&(least, most), &far))| least < most && least + far < self.best);
        useful.min_by_key(|&(_, (&(least, _), &far))| (least, far)).map(|(layout, _)| layout)
    }
}
