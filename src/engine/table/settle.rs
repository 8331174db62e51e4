//! The second phase of a layer: from candidates to the new states, a shard at a time.

use std::sync::Mutex;

use super::key_set::SetView;
use super::key_table::slots_for;
use super::outbox::Outboxes;
use super::{Found, Goals, TableEngine};
use crate::engine::crew::{Staffing, lock};
use crate::engine::layer::{LayerWriter, View};
use crate::engine::worker::Worker;
use crate::engine::{Halt, Headcount, Limit, Span, Step};
use crate::space::Key;

/// The keys whose goals and class sizes are found in one go, while they are in cache.
const SURVEY_KEYS: usize = 2048;

/// The keys that a new layer is picked from.
#[derive(Clone, Copy)]
pub(super) enum Candidates<'a, K> {
    /// Successors, of which about the share `new` is expected to be new.
    Outboxes {
        outboxes: &'a Outboxes<'a, K>,
        new: f64,
    },
    Layers(&'a [View<'a, K>]),
}

/// What becomes of the candidates.
pub(super) struct Settlement<'a, K> {
    pub engine: &'a TableEngine<'a, K>,
    pub candidates: Candidates<'a, K>,
    /// Layers whose keys are not new. They are loaded into each shard's table.
    pub window: &'a [View<'a, K>],
    /// A set that new keys must be in.
    pub within: Option<&'a SetView<'a, K>>,
    /// A set that they must not be in.
    pub visited: Option<&'a SetView<'a, K>>,
    pub goals: Goals,
}

struct Output<'a, K> {
    layer: LayerWriter<'a, K>,
    goals: LayerWriter<'a, K>,
    count: Mutex<Headcount>,
}

impl<K: Key> Settlement<'_, K> {
    /// Settles each of the shards that fix `bits` bits.
    pub fn run(&self, bits: u32, staffing: Staffing) -> Step<Found<K>> {
        let engine = self.engine;
        let output =
            Output { layer: engine.writer(), goals: engine.writer(), count: Mutex::default() };
        engine.crew.for_each(staffing, 1 << bits, &|worker, shard| {
            let span = Span::nth(shard, bits);
            let expected = match self.candidates {
                Candidates::Outboxes { outboxes, new } => {
                    outboxes.read_ahead(shard + engine.crew.size())?;
                    (outboxes.len(shard) as f64 * new).ceil() as u64
                }
                Candidates::Layers(views) => estimate(views, span),
            };
            if expected == 0 {
                return Ok(());
            }
            let slots = slots_for(expected + estimate(self.window, span));
            self.settle(worker, Part { shard, whole: span, span }, slots, &output)
        })?;
        let count = *lock(&output.count);
        let goals = (self.goals == Goals::Collect).then(|| engine.finish(output.goals));
        Ok(Found { layer: engine.finish(output.layer), count, goals, branching: Vec::new() })
    }

    /// Settles `part` in a table of `slots` slots, or in a larger one if that overflows. A part
    /// that outgrows the worker's budget is settled by halves, each of which reads all candidates.
    fn settle(&self, worker: &mut Worker<K>, part: Part, slots: usize, out: &Output<K>) -> Step {
        self.engine.watch.check()?;
        if slots > self.engine.most_slots()
            && let Some([low, high]) = part.span.halves()
        {
            self.settle(worker, Part { span: low, ..part }, slots / 2, out)?;
            return self.settle(worker, Part { span: high, ..part }, slots / 2, out);
        }
        match self.find_fresh(worker, part, slots) {
            Err(Halt::Limit(Limit::Memory)) => return self.settle(worker, part, slots * 2, out),
            outcome => outcome?,
        }
        if let Candidates::Outboxes { outboxes, .. } = self.candidates
            && part.span.last() == part.whole.last()
        {
            outboxes.release(part.shard);
        }
        if let Some(set) = self.within {
            set.keep_members(part.span, worker)?;
        }
        if let Some(set) = self.visited {
            set.admit_strangers(part.span, worker)?;
        }
        self.survey(worker, part.span, out)?;
        out.layer.put(part.span, &mut worker.fresh, &mut worker.frames)
    }

    /// Leaves the distinct candidates that are not in the window in `worker.fresh`.
    fn find_fresh(&self, worker: &mut Worker<K>, part: Part, slots: usize) -> Step {
        let Worker { table, fresh, decoded, .. } = worker;
        table.reset(slots, self.engine.budget.table);
        fresh.clear();
        fresh.reserve_exact(table.capacity());
        for view in self.window {
            view.read(part.span, decoded, &mut |keys| table.load(keys).or(Err(OVERFLOW)))?;
        }
        let mut insert = |keys: &[K]| table.insert(keys, fresh).or(Err(OVERFLOW));
        match self.candidates {
            Candidates::Layers(views) => {
                views.iter().try_for_each(|view| view.read(part.span, decoded, &mut insert))
            }
            Candidates::Outboxes { outboxes, .. } if part.span == part.whole => {
                outboxes.read(part.shard, decoded, &mut insert)
            }
            Candidates::Outboxes { outboxes, .. } => {
                outboxes.read(part.shard, decoded, &mut |keys| {
                    part.span.filter(self.engine.order, keys, &mut insert)
                })
            }
        }
    }

    /// Counts the real states and the goals among `worker.fresh`.
    fn survey(&self, worker: &mut Worker<K>, span: Span, output: &Output<K>) -> Step {
        let Worker { fresh, sifted: goals, folding, frames, .. } = worker;
        let quotient = &self.engine.quotient;
        let mut count = Headcount { classes: fresh.len() as u64, ..Headcount::default() };
        goals.clear();
        for classes in fresh.chunks(SURVEY_KEYS) {
            count.states += quotient.count_states(classes, folding);
            match self.goals {
                Goals::Ignore => {}
                Goals::Count => count.goal_states += quotient.count_goal_states(classes, folding),
                Goals::Collect => quotient.space.find_goals(classes, goals),
            }
        }
        *lock(&output.count) += count;
        output.goals.put(span, goals, frames)
    }
}

/// The table, which is the memory that [`Settlement::find_fresh`] has, is too small.
const OVERFLOW: Halt = Halt::Limit(Limit::Memory);

/// A shard, or a part of it that fits a table.
#[derive(Clone, Copy)]
struct Part {
    shard: usize,
    whole: Span,
    span: Span,
}

fn estimate<K: Key>(views: &[View<'_, K>], span: Span) -> u64 {
    views.iter().map(|view| view.estimate(span)).sum()
}
