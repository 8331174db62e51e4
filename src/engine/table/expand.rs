//! The first phase of a layer: from the frontier to the outboxes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashSet;

use super::outbox::Outboxes;
use super::router::Router;
use super::worker::Worker;
use super::{Advance, Moves, TableEngine};
use crate::engine::SearchResult;
use crate::engine::keys::move_back;
use crate::engine::layer::{Piece, View};
use crate::engine::order::untagged;
use crate::engine::profile::Expanding;
use crate::engine::quotient::Quotient;
use crate::engine::workers::{Parallelism, TaskQueue, lock};
use crate::space::{Batch, Key, Selection};

/// The bytes of successors that a batch aims at, so that they are still in cache
/// when they are routed.
const BATCH_BYTES: usize = 24 << 10;
/// Batches of a multiple of this many states suit spaces that work across states.
pub(super) const BATCH_GRAIN: usize = 64;

/// The expansion of one frontier, which may take several rounds.
pub(super) struct Expansion<'a> {
    engine: &'a TableEngine<'a>,
    advance: &'a Advance<'a>,
    selection: Selection,
    parallelism: Parallelism,
    frontier: &'a [View<'a>],
    /// For each view, the first task of each of its shards, and then the first of the next view.
    /// The workers find their pieces from these, since listing them all would be serial work.
    first_tasks: Vec<Vec<usize>>,
    tasks: TaskQueue,
    branching: Mutex<Vec<u64>>,
    /// The nearby successors that were left to be made as their shard is settled.
    deferred: AtomicU64,
}

impl<'a> Expansion<'a> {
    pub fn new(
        engine: &'a TableEngine<'a>,
        advance: &'a Advance<'a>,
        selection: Selection,
        frontier: &'a [View<'a>],
        parallelism: Parallelism,
    ) -> Self {
        let size = engine.piece_size(advance.width(), parallelism);
        let mut count = 0;
        let first_tasks_of = |view: &View| {
            let ends = [0].into_iter().chain(view.parts(size)).map(|parts| {
                count += parts;
                count
            });
            ends.collect()
        };
        let first_tasks = frontier.iter().map(first_tasks_of).collect();
        let (tasks, branching, deferred) = (TaskQueue::new(count), Mutex::default(), 0.into());
        Self {
            engine,
            advance,
            selection,
            parallelism,
            frontier,
            first_tasks,
            tasks,
            branching,
            deferred,
        }
    }

    /// The piece of the frontier that `task` stands for, and its view.
    fn piece(&self, task: usize) -> (&View<'a>, Piece) {
        let index = self.first_tasks.partition_point(|firsts| firsts[0] <= task) - 1;
        let (view, firsts) = (&self.frontier[index], &self.first_tasks[index]);
        let shard = firsts.partition_point(|&first| first <= task) - 1;
        (view, view.piece(shard, task - firsts[shard], firsts[shard + 1] - firsts[shard]))
    }

    pub fn is_finished(&self) -> bool {
        self.tasks.left() == 0
    }

    /// How many nearby successors it has left out, under [`Selection::Distant`].
    pub fn deferred(&self) -> u64 {
        self.deferred.load(Relaxed)
    }

    /// Entry `k` counts the real states expanded that have `k` successors, if that was asked for.
    pub fn branching(self) -> Vec<u64> {
        std::mem::take(&mut lock(&self.branching))
    }

    /// Expands pieces until none is left, the pool has fewer than `reserve` blocks left, or there
    /// are enough keys to send to other processes.
    pub fn round<K: Key>(
        &self,
        quotient: &Quotient<K>,
        outboxes: &Outboxes<'_>,
        reserve: usize,
    ) -> SearchResult {
        let TableEngine { workers, pool, context, .. } = self.engine;
        let _expanding = Expanding::begin();
        workers.share(self.parallelism, &self.tasks, &|worker, tasks| {
            let Worker { batch, batch_size, staging, decoded, plain, frames, folding, .. } =
                worker.get::<Worker<K>>();
            let mut router = Router::new(outboxes, staging, frames);
            let (mut branching, mut deferred) = (Vec::new(), 0);
            let tag_bits = outboxes.order.tag_bits;
            let fixed_size = quotient.space.batch_size().map(|size| size.max(1));
            let mut expand = |states: &[K], home: Option<usize>| {
                batch.clear();
                match quotient.space.selective_moves() {
                    Some(moves) if self.selection != Selection::All => {
                        moves.expand_some(self.selection, states, batch);
                    }
                    _ => make_moves(quotient, self.advance.moves, states, batch),
                }
                if self.selection == Selection::Distant {
                    let all: u32 = batch.degrees.iter().sum();
                    deferred += u64::from(all) - batch.successors.len() as u64;
                }
                if self.advance.count_branching {
                    let sizes = quotient.class_sizes(untagged(states, tag_bits, plain), folding);
                    tally(&batch.degrees, sizes, &mut branching);
                }
                quotient.fold(batch, tag_bits, folding);
                match home {
                    Some(shard) => router.send_to(shard, &batch.nearby)?,
                    None => batch.successors.append(&mut batch.nearby),
                }
                router.send(&batch.successors)?;
                SearchResult::Ok(size_of_val(&*batch.successors) + size_of_val(&*batch.nearby))
            };
            while let Some(task) = tasks.take() {
                let (view, piece) = self.piece(task);
                let home = outboxes.shard_around(view.span_of(&piece));
                let mut take = |mut left: &[K]| {
                    while let Some(states @ [_, ..]) =
                        left.split_off(..left.len().min(fixed_size.unwrap_or(*batch_size)))
                    {
                        let fitting = fitting_batch(states.len(), expand(states, home)?);
                        *batch_size = fitting.min(8 * *batch_size);
                        context.check_limits()?;
                    }
                    Ok(())
                };
                if let Some(size) = fixed_size {
                    // A piece is read in blocks, which are too small for such a space.
                    let mut gathered = Vec::new();
                    view.read_piece(&piece, decoded, &mut |states| {
                        let is_full = gathered.len() + states.len() > size;
                        let taken =
                            if is_full { take(&std::mem::take(&mut gathered)) } else { Ok(()) };
                        gathered.extend_from_slice(states);
                        taken
                    })?;
                    take(&gathered)?;
                } else {
                    view.read_piece(&piece, decoded, &mut take)?;
                }
                if reserve > 0 && pool.available() < reserve || self.engine.should_send(outboxes) {
                    break;
                }
            }
            add_counts(&mut lock(&self.branching), &branching);
            self.deferred.fetch_add(deferred, Relaxed);
            router.finish::<K>()
        })
    }
}

/// Records in `batch` the states that `moves` lead to from `states`.
fn make_moves<K: Key>(quotient: &Quotient<K>, moves: Moves, states: &[K], batch: &mut Batch<K>) {
    match moves {
        Moves::Forward => quotient.space.expand(states, batch),
        Moves::Backward => move_back(quotient.space, states, batch),
        Moves::Stay => batch.successors.extend(states),
        Moves::StayIfParentOf(children) => {
            let children: &HashSet<K> = children.downcast_ref().expect("this engine read the set");
            let has_child = |onward: &[K]| {
                onward.iter().any(|&it| children.contains(&quotient.representative(it)))
            };
            if quotient.space.batch_size().is_some() {
                // Such a space is a user's, and can only record its successors state by state.
                let mut onward = Batch::new();
                quotient.space.expand(states, &mut onward);
                let mut left = &onward.successors[..];
                for (&state, &degree) in states.iter().zip(&onward.degrees) {
                    batch.successors.extend(
                        left.split_off(..degree as usize).is_some_and(has_child).then_some(state),
                    );
                }
                return;
            }
            let mut onward = Vec::new();
            batch.successors.extend(states.iter().filter(|&&state| {
                onward.clear();
                quotient.space.successors(state, &mut onward);
                has_child(&onward)
            }));
        }
    }
}

/// The states for a batch, if `states` gave `successor_bytes`.
fn fitting_batch(states: usize, successor_bytes: usize) -> usize {
    match BATCH_BYTES * states / successor_bytes.max(1) {
        // Only states with hundreds of successors are worth a batch smaller than the grain.
        fitting @ ..16 => 4 * fitting + 1,
        fitting => fitting.next_multiple_of(BATCH_GRAIN).min(8 * BATCH_GRAIN),
    }
}

/// Counts each state, `size` times, under its degree.
fn tally(degrees: &[u32], sizes: &[u32], branching: &mut Vec<u64>) {
    assert_eq!(degrees.len(), sizes.len(), "`Space::expand` must record each state once");
    let most = degrees.iter().fold(0, |most, &degree| degree.max(most)) as usize;
    branching.resize(branching.len().max(most + 1), 0);
    for (&degree, &size) in degrees.iter().zip(sizes) {
        branching[degree as usize] += u64::from(size);
    }
}

/// Adds `counts` to `totals`, entry by entry.
pub(crate) fn add_counts(totals: &mut Vec<u64>, counts: &[u64]) {
    totals.resize(totals.len().max(counts.len()), 0);
    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
}
