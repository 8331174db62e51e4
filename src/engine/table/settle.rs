//! The second phase of a layer: from candidates to the new states, a shard at a time.

use std::sync::Mutex;

use super::buckets::Buckets;
use super::expand::BATCH_GRAIN;
use super::key_set::SetView;
use super::key_table::{Full, least_slots, slots_for};
use super::outbox::Outboxes;
use super::worker::Worker;
use super::{Found, Goals, TableEngine};
use crate::engine::layer::{LayerWriter, View};
use crate::engine::memory::AnyBuffers;
use crate::engine::order::{Order, untagged};
use crate::engine::quotient::Quotient;
use crate::engine::workers::{Parallelism, lock};
use crate::engine::{Halt, Limit, SearchResult, Span, StateCounts};
use crate::space::{Batch, Key, Selection, Space};

/// The keys whose goals and class sizes are found in one go, while they are in cache.
const COUNTED_KEYS: usize = 2048;

/// The keys that a new layer is picked from.
#[derive(Clone, Copy)]
pub(super) enum Candidates<'a> {
    /// Successors, of which about the share `new` is expected to be new.
    Outboxes {
        outboxes: &'a Outboxes<'a>,
        new: f64,
        deferred: Deferred<'a>,
    },
    Layers(&'a [View<'a>]),
}

/// Nearby successors that are in no outbox. They are made here, from the frontier's own shard.
#[derive(Clone, Copy, Default)]
pub(super) struct Deferred<'a> {
    /// Empty if there are none.
    pub frontier: &'a [View<'a>],
    /// How many a state has, on average.
    pub degree: f64,
}

/// A worker's means to read candidates.
struct Reader<'a, K> {
    space: &'a dyn Space<Key = K>,
    batch: &'a mut Batch<K>,
    decoded: &'a mut Vec<K>,
}

/// What becomes of the candidates.
pub(super) struct Settlement<'a> {
    pub engine: &'a TableEngine<'a>,
    /// That of the candidates, the window and the new layer. Tagged keys meet no set.
    pub order: Order,
    pub candidates: Candidates<'a>,
    /// Layers whose keys are not new. They are loaded into each shard's table.
    pub window: &'a [View<'a>],
    /// A set that new keys must be in.
    pub within: Option<&'a SetView<'a>>,
    /// A set that they must not be in.
    pub visited: Option<&'a SetView<'a>>,
    pub goals: Goals,
}

pub(super) struct Output<'a> {
    layer: LayerWriter<'a>,
    goals: LayerWriter<'a>,
    count: Mutex<StateCounts>,
}

impl Settlement<'_> {
    /// Settles each of the shards that fix `bits` bits.
    pub fn run(&self, bits: u32, parallelism: Parallelism) -> SearchResult<Found> {
        let engine = self.engine;
        let layer = engine.tagged_writer(self.order.tag_bits);
        let output = Output { layer, goals: engine.writer(), count: Mutex::default() };
        engine.workers.for_each(parallelism, 1 << bits, &|worker, shard| {
            let span = Span::nth(shard, bits);
            let (all, new) = match self.candidates {
                Candidates::Outboxes { outboxes, new, deferred } => {
                    outboxes.read_ahead(shard + engine.workers.size())?;
                    let nearby = estimate(deferred.frontier, span) as f64 * deferred.degree;
                    (outboxes.len(shard) + nearby.ceil() as u64, new)
                }
                Candidates::Layers(views) => (estimate(views, span), 1.0),
            };
            if all == 0 {
                return Ok(());
            }
            let window = estimate(self.window, span);
            let distinct = window + (all as f64 * new).ceil() as u64;
            self.settle(
                worker,
                Part { shard, whole: span, span, distinct, all: window + all },
                &output,
            )
        })?;
        let count = *lock(&output.count);
        let goals = (self.goals == Goals::Collect).then(|| engine.finish(output.goals));
        Ok(Found { layer: engine.finish(output.layer), count, goals, branching: Vec::new() })
    }

    /// Settles `part`, and tries again with more room if it is larger than expected. A part that
    /// outgrows the worker's budget is settled by halves, each of which reads all its candidates.
    fn settle(&self, worker: &mut AnyBuffers, part: Part, out: &Output) -> SearchResult {
        self.engine.context.check_limits()?;
        let Part { distinct, all, .. } = part;
        if distinct > self.engine.most_slots() as u64 * 2 / 3
            && let Some(halves) = part.span.halves()
        {
            let half =
                |span| Part { span, distinct: distinct.div_ceil(2), all: all.div_ceil(2), ..part };
            return halves.into_iter().try_for_each(|span| self.settle(worker, half(span), out));
        }
        match self.engine.loops.find_fresh(self, worker, part) {
            Err(Halt::Limit(Limit::Memory)) => {
                return self.settle(
                    worker,
                    Part { distinct: 2 * distinct, all: 2 * all, ..part },
                    out,
                );
            }
            outcome => outcome?,
        }
        if let Candidates::Outboxes { outboxes, .. } = self.candidates
            && part.span.last() == part.whole.last()
        {
            outboxes.release(part.shard);
        }
        self.engine.loops.keep_fresh(self, worker, part.span, out)
    }

    /// Filters a worker's new keys, which lie in `span`, by the two sets, and outputs those left.
    pub fn keep_fresh<K: Key>(
        &self,
        quotient: &Quotient<K>,
        worker: &mut AnyBuffers,
        span: Span,
        out: &Output,
    ) -> SearchResult {
        if let Some(set) = self.within {
            set.keep_members::<K>(span, worker)?;
        }
        if let Some(set) = self.visited {
            set.keep_and_insert_new::<K>(span, worker)?;
        }
        let worker = worker.get::<Worker<K>>();
        self.count(quotient, worker, span, out)?;
        out.layer.put(span, &mut worker.fresh, &mut worker.frames)
    }

    /// Leaves the distinct candidates that are not in the window in `worker.fresh`.
    pub fn find_fresh<K: Key>(
        &self,
        space: &dyn Space<Key = K>,
        worker: &mut Worker<K>,
        part: Part,
    ) -> SearchResult {
        let Worker { table, buckets, fresh, batch, decoded, .. } = worker;
        let (reader, mask) = (&mut Reader { space, batch, decoded }, self.order.state_mask());
        let fitting = self.engine.most_slots().max(least_slots(part.distinct as usize));
        let (slots, budget) = (slots_for(part.distinct).min(fitting), self.engine.budget.table);
        fresh.clear();
        fresh.reserve_exact(slots / 4 * 3);
        let bits = self.engine.bucket_bits(part.distinct);
        let room = (part.all + part.all / 4) as usize + bits.map_or(0, |bits| 16 << bits);
        if let Some(bits) = bits.filter(|_| room <= self.engine.most_slots()) {
            buckets.resize(room, budget);
            let mut buckets = Buckets::new(buckets, bits, mask);
            match self.fill_buckets(&mut buckets, part, reader) {
                // The repeats of one key can overfill a bucket of any size. A table takes them.
                Err(Halt::Limit(Limit::Memory)) => {}
                filled => {
                    return filled.map(|()| buckets.sift(part.distinct, table, budget, fresh));
                }
            }
        }
        table.reset_masked(slots, budget, mask);
        self.read_window(part, reader.decoded, &mut |keys| Ok(table.load(keys)?))?;
        self.read_candidates(part, reader, &mut |keys| Ok(table.insert(keys, fresh)?))
    }

    fn fill_buckets<K: Key>(
        &self,
        buckets: &mut Buckets<K>,
        part: Part,
        reader: &mut Reader<K>,
    ) -> SearchResult {
        self.read_window(part, reader.decoded, &mut |keys| Ok(buckets.add(keys)?))?;
        buckets.end_window();
        self.read_candidates(part, reader, &mut |keys| Ok(buckets.add(keys)?))
    }

    fn read_window<K: Key>(
        &self,
        part: Part,
        buffer: &mut Vec<K>,
        visit: &mut dyn FnMut(&[K]) -> SearchResult,
    ) -> SearchResult {
        self.window.iter().try_for_each(|view| view.read(part.span, buffer, visit))
    }

    fn read_candidates<K: Key>(
        &self,
        part: Part,
        Reader { space, batch, decoded }: &mut Reader<K>,
        visit: &mut dyn FnMut(&[K]) -> SearchResult,
    ) -> SearchResult {
        let (outboxes, frontier) = match self.candidates {
            Candidates::Outboxes { outboxes, deferred, .. } => (outboxes, deferred.frontier),
            Candidates::Layers(views) => {
                return views.iter().try_for_each(|view| view.read(part.span, decoded, visit));
            }
        };
        if part.span == part.whole {
            outboxes.read(part.shard, decoded, visit)?;
        } else {
            outboxes
                .read(part.shard, decoded, &mut |it| part.span.filter(self.order, it, visit))?;
        }
        let Some(moves) = space.selective_moves() else { return Ok(()) };
        let mut visit_nearby = |states: &[K]| {
            states.chunks(4 * BATCH_GRAIN).try_for_each(|states| {
                batch.clear();
                moves.expand_some(Selection::Nearby, states, batch);
                visit(&batch.nearby)
            })
        };
        frontier.iter().try_for_each(|view| view.read(part.span, decoded, &mut visit_nearby))
    }

    /// Counts the real states and the goals among `worker.fresh`.
    fn count<K: Key>(
        &self,
        quotient: &Quotient<K>,
        worker: &mut Worker<K>,
        span: Span,
        output: &Output,
    ) -> SearchResult {
        let Worker { fresh, sifted: goals, plain, folding, frames, .. } = worker;
        let mut count = StateCounts { classes: fresh.len() as u64, ..StateCounts::default() };
        goals.clear();
        for classes in fresh.chunks(quotient.space.batch_size().unwrap_or(0).max(COUNTED_KEYS)) {
            let classes = untagged(classes, self.order.tag_bits, plain);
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

/// A full table or bucket is the only way in which [`Settlement::find_fresh`] runs out of memory.
impl From<Full> for Halt {
    fn from(Full: Full) -> Self {
        Limit::Memory.into()
    }
}

/// A shard, or a part of it that fits a table.
#[derive(Clone, Copy)]
pub(super) struct Part {
    shard: usize,
    whole: Span,
    span: Span,
    /// About how many keys its window and its new states are.
    distinct: u64,
    /// About how many its window and its candidates are.
    all: u64,
}

fn estimate(views: &[View<'_>], span: Span) -> u64 {
    views.iter().map(|view| view.estimate(span)).sum()
}
