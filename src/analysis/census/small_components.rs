//! Small components of one set, surveyed in parallel.
//!
//! Two searches that used the shared marks could meet in one component. So each thread explores with
//! a hash set of its own, and claims a component only once it has seen all of it.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashSet;

use super::Question;
use super::Resources;
use super::component::{Component, UNCHECKED};
use super::graph;
use super::set_results::SetResults;
use super::set_search::Thresholds;
use super::worker::{BATCH, MarkedSet, Worker};
use crate::analysis::breadth_first::BreadthFirst;
use crate::engine::{SearchResult, lock};

/// The work that threads share, until one of them meets a large component.
pub(super) struct SmallComponents<'a> {
    pub set: &'a MarkedSet,
    pub question: &'a Question,
    pub thresholds: Thresholds,
    pub resources: Resources<'a>,
    pub results: Mutex<&'a mut SetResults>,
    /// A layout of a large component, or `u64::MAX`.
    pub large: AtomicU64,
}

impl SmallComponents<'_> {
    /// Surveys the small components that hold any of `seeds`.
    pub fn survey(&self, mut seeds: Range<u64>, worker: &mut Worker) -> SearchResult {
        let (mut results, mut outcome) = (lock(&self.results).branch(), Ok(()));
        let (mut seen, mut search) = (HashSet::new(), BreadthFirst::default());
        while outcome.is_ok()
            && self.large.load(Relaxed) == u64::MAX
            && let Some(seed) = self.set.marks.first_unseen(seeds.clone())
        {
            seeds.start = seed + 1;
            if self.explore(seed, &mut seen, &mut search, worker) {
                outcome = self.survey_small(search.nodes(), worker, &mut results);
            } else {
                self.large.store(seed, Relaxed);
            }
        }
        // Whatever is marked must be counted, even after a halt.
        lock(&self.results).merge(results);
        outcome
    }

    /// Runs `search` over the component of `seed`, or returns false if that is not small.
    fn explore(
        &self,
        seed: u64,
        seen: &mut HashSet<u64>,
        search: &mut BreadthFirst<u64>,
        worker: &mut Worker,
    ) -> bool {
        // Clearing the table would cost its size, which an earlier component may have made large.
        search.nodes().iter().for_each(|layout| _ = seen.remove(layout));
        search.restart(&[seed]);
        seen.insert(seed);
        while search.nodes().len() as u64 <= self.thresholds.small_component {
            if search.is_done() {
                return true;
            }
            let neighbours = |batch: &[u64], out: &mut _| worker.explorer.neighbours(batch, out);
            search.expand(BATCH, neighbours, |layout| seen.insert(layout));
        }
        false
    }

    fn survey_small(
        &self,
        members: &[u64],
        worker: &mut Worker,
        results: &mut SetResults,
    ) -> SearchResult {
        self.resources.context.check_limits()?;
        let whole = (members[0], members.len() as u64);
        let paths = graph::survey(
            (self.set, worker),
            whole,
            self.question,
            &results.tally,
            self.resources,
        )?;
        let Some(mut component) = Component::claim_whole(members, self.set, worker) else {
            return Ok(());
        };
        results.tally.merge(paths, self.question.top);
        while !component.is_done() {
            for part in 0..component.current.parts() {
                component.expand(part, self.set, worker, UNCHECKED)?;
            }
            component.advance(self.set, worker, self.question.top);
        }
        component.report(self.set, worker, results, UNCHECKED)
    }
}
