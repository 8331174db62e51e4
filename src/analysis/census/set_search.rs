//! The survey of one set of pieces: find an unseen layout, survey its component, and go on.
//!
//! Threads share the layers of a large component. They survey [small
//! ones](super::small_components) in parallel.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use super::Resources;
use super::component::{Component, UNCHECKED};
use super::frontier::Capacity;
use super::graph;
use super::marks::Marks;
use super::set_results::SetResults;
use super::small_components::SmallComponents;
use super::worker::{MarkedSet, Worker};
use super::{Question, how_many};
use crate::engine::{Limit, Parallelism, SearchResult, Tuning, Workers};
use crate::space::piece_sets::{Ranked, Scan};
use crate::space::universe::{Code, Record, Tally};

/// The ranges of seeds that each thread takes in one step.
const RANGES: u64 = 32;
/// The memory of a record in a list that doubles.
const RECORD_BYTES: u64 = 48;
/// The memory of a layout in the search of a small component, with its images.
const EXPLORED_BYTES: u64 = 128;

pub(super) struct SetSearch<'a> {
    pub set: MarkedSet,
    pub state: SetState,
    question: &'a Question,
    /// Its bytes are those left for records and diameters.
    resources: Resources<'a>,
    thresholds: Thresholds,
    worker: Worker<'a>,
    /// Absent on one thread.
    workers: Option<Workers<Worker<'a>>>,
    pub parallel_layers: usize,
}

/// How far the survey of a set has come. With the marks, it is all that is needed to resume.
pub(super) struct SetState {
    /// That of the ranks.
    pub scan: Scan,
    /// No layout before this one is unseen.
    pub cursor: u64,
    pub component: Option<Component>,
    pub results: SetResults,
}

/// The sizes at which the method changes. All are multiples of [`Tuning::parallel_from`], so that a
/// test can lower them together.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    /// A layer with fewer layouts is expanded on the calling thread.
    shared_layer: u64,
    /// A component with no more is surveyed by one thread.
    pub small_component: u64,
    /// The seeds of small components that a thread takes at a time.
    seed_range: u64,
    /// A frontier holds this many members in a list, however small its set is.
    least_listed: u64,
}

impl Thresholds {
    pub fn new(tuning: &Tuning) -> Self {
        let unit = tuning.parallel_from.clamp(1, 1 << 20);
        Self {
            shared_layer: unit,
            small_component: 8 * unit,
            seed_range: 2 * unit,
            least_listed: 16 * unit,
        }
    }

    /// The memory of the marks and of the three frontiers that a set of `layouts` can fill at once.
    pub fn bytes_for(self, layouts: u64) -> u64 {
        layouts / 4 + 3 * Capacity::new(layouts, self.least_listed).bytes()
    }
}

impl<'a> SetSearch<'a> {
    /// Begins on as many of the threads of `resources` as its memory has room for.
    pub fn new(
        (ranked, layouts): (&'a dyn Ranked, u64),
        question: &'a Question,
        results: SetResults,
        thresholds: Thresholds,
        resources: Resources<'a>,
    ) -> SearchResult<Self> {
        let worker_bytes = Worker::BYTES + ranked.explorer_bytes();
        let least = thresholds.bytes_for(layouts) + ranked.bytes() + worker_bytes;
        let spare = resources.bytes.checked_sub(least).ok_or(Limit::Memory)?;
        let helper_bytes = worker_bytes + thresholds.small_component * EXPLORED_BYTES;
        let threads = resources.threads.at_most(how_many(spare / 2, helper_bytes));
        let workers =
            (threads.count() > 1).then(|| Workers::on(threads, || Worker::new(ranked.explorer())));
        let bytes = spare - workers.as_ref().map_or(0, |all| all.size() as u64 * helper_bytes);
        let set = MarkedSet {
            layouts,
            symmetries: ranked.symmetries(),
            marks: Marks::new(layouts, threads.count()).ok_or(Limit::Memory)?,
            capacity: Capacity::new(layouts, thresholds.least_listed),
        };
        Ok(Self {
            set,
            state: SetState { scan: ranked.scan(), cursor: 0, component: None, results },
            question,
            resources: Resources { bytes, ..resources },
            thresholds,
            worker: Worker::new(ranked.explorer()),
            workers,
            parallel_layers: 0,
        })
    }

    pub fn is_done(&self) -> bool {
        self.state.cursor == self.set.layouts && self.state.component.is_none()
    }

    /// About how many layouts it has dealt with.
    pub fn progress(&self) -> u64 {
        let SetState { component, results, .. } = &self.state;
        results.tally.layouts + component.as_ref().map_or(0, Component::progress)
    }

    /// The greatest distance to the goal so far.
    pub fn distance(&self) -> Option<usize> {
        let SetState { component, results, .. } = &self.state;
        let finished = results.tally.histogram.len().checked_sub(1);
        finished.max(component.as_ref().and_then(Component::distance))
    }

    /// One of the layouts at that distance.
    pub fn hardest_so_far(&mut self) -> Option<(usize, Code)> {
        let SetState { component, results, .. } = &self.state;
        let newest = component.as_ref().and_then(|component| {
            let (layer, members) = (&component.current, &mut self.worker.members);
            let member = (0..layer.parts()).find_map(|part| {
                layer.read(part, members);
                members.first().copied()
            });
            Some((component.distance()?, self.worker.explorer.code(member?)))
        });
        let all = results.tally.hardest.iter().cloned().chain(newest);
        all.min_by_key(|(distance, layout)| (Reverse(*distance), layout.clone()))
    }

    /// Does about a layer's work. If that is halted, the search can still be saved and resumed.
    pub fn step(&mut self) -> SearchResult {
        let SetState { component, results, .. } = &mut self.state;
        self.question.check_distances(results.tally.histogram.len())?;
        let recorded = results.records.len() as u64 * RECORD_BYTES;
        let bytes = self.resources.bytes.checked_sub(recorded).ok_or(Limit::Memory)?;
        let (resources, set, worker) =
            (Resources { bytes, ..self.resources }, &self.set, &mut self.worker);
        let Some(current) = component else { return self.seek(resources) };
        self.question.check_distances(current.distance().map_or(0, |farthest| farthest + 1))?;
        let check = &|| resources.context.check_limits();
        if current.is_done() {
            let whole = (current.seed, current.copies_and_size(set).1);
            let paths =
                graph::survey((set, worker), whole, self.question, &results.tally, resources)?;
            if current.layouts <= self.thresholds.small_component {
                current.report(set, worker, results, UNCHECKED)?;
            } else {
                let mut branch = results.branch();
                current.report(set, worker, &mut branch, check)?;
                results.merge(branch);
            }
            results.tally.merge(paths, self.question.top);
            *component = None;
            return Ok(());
        }
        let layer = &current.current;
        let expand = |worker: &mut Worker, part: usize| current.expand(part, set, worker, check);
        match &self.workers {
            Some(workers) if layer.layouts() >= self.thresholds.shared_layer => {
                self.parallel_layers += 1;
                workers.for_each(Parallelism::AllWorkers, layer.parts(), &expand)?;
            }
            _ => (0..layer.parts()).try_for_each(|part| expand(worker, part))?,
        }
        current.advance(set, worker, self.question.top);
        Ok(())
    }

    /// Moves the cursor on, and begins the next component, or with threads the next large one.
    fn seek(&mut self, resources: Resources) -> SearchResult {
        let Self { set, state, worker, .. } = self;
        let first = set.marks.first_unseen(state.cursor..set.layouts);
        state.cursor = first.unwrap_or(set.layouts);
        let seed = match (&self.workers, first) {
            (Some(workers), Some(first)) => {
                let ranges = RANGES * workers.size() as u64;
                let end = set.layouts.min(first + ranges * self.thresholds.seed_range);
                let small = SmallComponents {
                    set,
                    question: self.question,
                    thresholds: self.thresholds,
                    resources: Resources {
                        threads: resources.threads.at_most(1),
                        bytes: resources.bytes / workers.size() as u64,
                        ..resources
                    },
                    results: Mutex::new(&mut state.results),
                    large: AtomicU64::new(u64::MAX),
                };
                let ranges = (end - first).div_ceil(self.thresholds.seed_range);
                workers.for_each(Parallelism::AllWorkers, ranges as usize, &|worker, index| {
                    let start = first + index as u64 * small.thresholds.seed_range;
                    small.survey(start..end.min(start + small.thresholds.seed_range), worker)
                })?;
                Some(small.large.into_inner()).filter(|&large| large != u64::MAX)
            }
            (_, first) => first,
        };
        state.component = seed.map(|seed| Component::explore_from(seed, set, worker));
        Ok(())
    }

    pub fn finish(self) -> (Tally, impl Iterator<Item = Record>) {
        self.state.results.finish(self.worker)
    }
}
