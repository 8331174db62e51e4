//! The hardest layouts of a component for every place of its named piece as the goal.
//!
//! Making moves is most of the work of a census, and is done once for all goals. Each goal then takes
//! one search of the lists of neighbours.

use std::sync::Mutex;

use super::Resources;
use super::graph::Graph;
use super::worker::{BATCH, Worker};
use crate::analysis::adjacency::Distances;
use crate::engine::{Parallelism, SearchResult, Workers, lock};
use crate::space::universe::{Hardest, Tally};

/// Adds them to the classes of `found`, with those of the symmetric images of the component, unless
/// harder ones are `known`.
pub(super) fn measure(
    graph: &Graph,
    known: &Tally,
    worker: &mut Worker,
    resources: Resources,
    found: &mut Tally,
) -> SearchResult {
    let (mut places, mut solved) = (Vec::new(), Vec::<Vec<u32>>::new());
    graph.layouts.chunks(BATCH).for_each(|batch| worker.explorer.named_places(batch, &mut places));
    for (place, node) in places.into_iter().map(|place| place as usize).zip(0..) {
        solved.resize(solved.len().max(place + 1), Vec::new());
        solved[place].push(node);
    }
    // For each goal, the places of its images. Of those in this component, only the first is searched.
    let mut wanted = Vec::new();
    for nodes in solved.iter().filter(|nodes| !nodes.is_empty()) {
        let (mut images, mut goals) = (vec![graph.layouts[nodes[0] as usize]], Vec::new());
        worker.explorer.images(&images.clone(), &mut images);
        worker.explorer.named_places(&images, &mut goals);
        let within = || goals.iter().zip(&graph.fixing).filter(|it| *it.1).map(|it| *it.0);
        if within().all(|goal| goal >= goals[0]) {
            // The symmetries that fix both the component and the goal all give the same image.
            let repeats = within().filter(|&goal| goal == goals[0]).count() as u64;
            wanted.push((nodes, goals, repeats));
        }
    }

    let shared = Mutex::new((worker, found));
    let workers = Workers::on(resources.threads, Distances::default);
    workers.for_each(Parallelism::AllWorkers, wanted.len(), &|distances, number| {
        let ((solved, goals, repeats), check) =
            (&wanted[number], || resources.context.check_limits());
        let distance = distances.measure_from(&graph.adjacency, solved, &check)?;
        let hardest = graph.layouts_at(&distances.to, distance);
        let ((worker, found), distance) = (&mut *lock(&shared), distance as usize);
        let mut own = Tally::default();
        let is_wanted = |goal: u64| known.is_hardest_of(goal as usize, distance);
        for batch in hardest.chunks(BATCH).filter(|_| goals.iter().any(|&goal| is_wanted(goal))) {
            let mut images = batch.to_vec();
            worker.explorer.images(batch, &mut images);
            for (&goal, image) in
                goals.iter().zip(images.chunks(batch.len())).filter(|it| is_wanted(*it.0))
            {
                let first =
                    image.iter().map(|&it| worker.explorer.code(it)).min().unwrap_or_default();
                own.add_to_class(
                    goal as usize,
                    Hardest { distance, count: image.len() as u64, first },
                );
            }
        }
        for (goal, class) in own.classes.into_iter().enumerate() {
            let class = class.map(|it| Hardest { count: it.count / repeats, ..it });
            class.into_iter().for_each(|class| found.add_to_class(goal, class));
        }
        Ok(())
    })
}
