//! On a cluster, a process expands its own share of the frontier, and sends the rank of each successor
//! to its owner.

use std::sync::Mutex;

use super::{Marks, StateStep};
use crate::engine::bitmap::loops::broken_ranking;
use crate::engine::bitmap::plane::Plane;
use crate::engine::bitmap::{BATCH, Worker};
use crate::engine::cluster::mismatch;
use crate::engine::{SearchResult, lock};

impl StateStep<'_> {
    /// Expands the frontier in the shards `sources`, in rounds. After each round, every process marks the
    /// successors that all have found for it.
    pub(super) fn mark_together(
        &self,
        sources: &[usize],
        planes: (&Plane, Option<&Plane>),
        marks: &Marks,
    ) -> SearchResult {
        let (engine, grid, cluster) = (self.engine, marks.grid, &self.engine.context.cluster);
        let left = Mutex::new(Vec::from_iter(sources.iter().map(|&shard| (shard, 0))));
        let room = (engine.plan.message as u64 * grid.shard_bytes()) as usize;
        while cluster.any(!lock(&left).is_empty())? {
            let messages = Mutex::new(vec![Vec::new(); cluster.ranks()]);
            let has_room = || lock(&messages).iter().all(|message| message.len() < room);
            let send = |worker: &mut Worker| {
                let ranks = engine.loops.rank_successors(&mut worker.keys);
                let owner = |rank| grid.locate(rank).map(|it| engine.share.owner(it.0));
                let mut messages = lock(&messages);
                for rank in ranks {
                    messages[owner(rank).ok_or_else(|| broken_ranking(rank))?]
                        .extend(rank.to_le_bytes());
                }
                drop(messages);
                Ok(has_room())
            };
            engine.workers.for_each(self.parallelism, engine.workers.size(), &|worker, _| {
                let next = || has_room().then(|| lock(&left).pop()).flatten();
                while let Some((shard, from)) = next() {
                    let rest = self.expand_shard(worker, (shard, from), planes, marks, &send)?;
                    lock(&left).extend(rest.map(|from| (shard, from)));
                }
                Ok(())
            })?;
            let received = cluster.exchange(std::mem::take(&mut *lock(&messages)))?;
            let batches = Vec::from_iter(received.iter().flat_map(|it| it.chunks(8 * BATCH)));
            engine.workers.for_each(self.parallelism, batches.len(), &|worker, index| {
                let (ranks, []) = batches[index].as_chunks() else { return Err(mismatch().into()) };
                let locate = |rank: u64| Some((marks.prefetch_word(rank)?, 1 << (rank % 64)));
                worker.successors.clear();
                worker
                    .successors
                    .extend(ranks.iter().map(|&it| u64::from_le_bytes(it)).filter_map(locate));
                self.add_unseen(marks, &worker.successors);
                Ok(())
            })?;
        }
        Ok(())
    }
}
