//! What a question learns about a layer as it is made, since the layer is not kept.

use super::{BitmapEngine, Worker};
use crate::engine::memory::AnyBuffers;
use crate::engine::{DynKey, Error, SearchResult, add_counts};
use crate::sort::sorted_indexes;

/// What to find out about a new layer, beside its size.
#[derive(Clone, Copy, Default)]
pub(crate) struct SummaryRequest {
    /// How many of its first states to list.
    pub top: usize,
    /// Whether to count its goal states.
    pub goals: bool,
}

/// The answers to a [`SummaryRequest`].
#[derive(Default)]
pub(crate) struct Summary {
    pub states: u64,
    pub goal_states: u64,
    /// The first states in the space's order. There may be none if as many are known to lie deeper.
    pub first: Vec<DynKey>,
    /// Entry `k` counts the expanded states with `k` successors.
    pub branching: Vec<u64>,
}

impl Summary {
    pub(super) fn count_degree(&mut self, degree: usize, states: u64) {
        if states > 0 {
            self.branching.resize(self.branching.len().max(degree + 1), 0);
            self.branching[degree] += states;
        }
    }

    pub(super) fn count_degrees(&mut self, degrees: &[u32]) {
        degrees.iter().for_each(|&degree| self.count_degree(degree as usize, 1));
    }
}

impl BitmapEngine<'_> {
    /// Answers `request` for the states that are in the words `after` but not in `before`, which
    /// start at `first_rank` and lie in one block. It gives the number of goals among them.
    pub(super) fn examine(
        &self,
        keys: &mut AnyBuffers,
        request: SummaryRequest,
        first_rank: u64,
        after: &[u64],
        before: &[u64],
    ) -> Result<u64, Error> {
        if request.top > 0 {
            self.loops.note_first(keys, request.top, first_rank, after, before)?;
        }
        let (new, mut goals) = (after.iter().zip(before).map(|(after, before)| after & !before), 0);
        for (rank, word) in
            (first_rank..).step_by(64).zip(new).filter(|it| request.goals && it.1 != 0)
        {
            goals += u64::from(self.loops.goals_among(rank, word)?.count_ones());
        }
        Ok(goals)
    }

    /// Runs `work`, and adds up what the workers of all processes find in it. It lists `top` states.
    pub(super) fn summarise(
        &self,
        top: usize,
        work: impl FnOnce() -> SearchResult,
    ) -> SearchResult<Summary> {
        let outcome = work();
        let summary = self.take_summaries(top);
        outcome?;
        if self.share.is_whole() {
            return Ok(summary);
        }
        let Summary { states, goal_states, first, branching } = summary;
        let own = (states, goal_states, Vec::from_iter(first.iter().map(DynKey::save)), branching);
        let mut total = Summary::default();
        for (states, goal_states, first, branching) in self.context.cluster.gather(own)? {
            let first = first.into_iter().map(DynKey::restore).collect();
            self.merge(&mut total, Summary { states, goal_states, first, branching }, top);
        }
        Ok(total)
    }

    fn take_summaries(&self, top: usize) -> Summary {
        let mut total = Summary::default();
        self.workers.visit_all(|Worker { summary, keys, .. }| {
            let first = if top == 0 { Vec::new() } else { self.loops.take_first(keys, top) };
            self.merge(&mut total, Summary { first, ..std::mem::take(summary) }, top);
        });
        total
    }

    /// Adds `part` to `total`. Both list their states in order, and `total` keeps the first `top`.
    fn merge(&self, total: &mut Summary, part: Summary, top: usize) {
        total.states += part.states;
        total.goal_states += part.goal_states;
        add_counts(&mut total.branching, &part.branching);
        let last = total.first.get(top.wrapping_sub(1));
        let is_early = |state| last.is_none_or(|last| self.space.compare(state, last).is_lt());
        if part.first.first().is_some_and(is_early) {
            total.first.extend(part.first);
            total.first = self.first_of(&total.first, top);
        }
    }

    /// The first `top` of `states`, in the space's order.
    pub fn first_of(&self, states: &[DynKey], top: usize) -> Vec<DynKey> {
        let order =
            sorted_indexes(states.len(), &|a, b| self.space.compare(&states[a], &states[b]));
        order.into_iter().take(top).map(|index| states[index].clone()).collect()
    }
}
