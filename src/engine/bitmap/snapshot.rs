//! The frontiers that `solve` keeps: a list of ranks for a thin one, and a coded plane for any other.

use std::sync::atomic::Ordering::Relaxed;

use super::BitmapEngine;
use super::encoded::{EncodedPlane, PlaneEncoder};
use super::plane::{Balls, Plane};
use crate::engine::workers::lock;
use crate::engine::{Error, Limit, SearchResult};

/// The most ranks that are listed.
const MOST_LISTED: usize = 8192;

impl BitmapEngine<'_> {
    /// The ascending ranks of the frontier, which has `width` states, if they are few. In a graph of
    /// two colours they include some earlier states.
    pub fn list_frontier(&self, balls: &Balls, width: u64) -> Result<Option<Vec<u64>>, Error> {
        // It follows the tuning, so that tests reach both forms on small graphs.
        if width > self.parallel_from.saturating_mul(4).min(MOST_LISTED as u64) {
            return Ok(None);
        }
        let Balls { inner, outer, frontier, .. } = balls;
        let (grid, mut ranks) = (&self.grids[outer.colour], Vec::new());
        let (mut outer_buffer, mut inner_buffer) = (Vec::new(), Vec::new());
        let has_frontier = |block: &usize| frontier.as_ref().is_none_or(|it| it.has(*block));
        for shard in (0..grid.shards()).filter(|&shard| outer.may_have(shard)) {
            if frontier.as_ref().is_some_and(|it| !it.has_any(grid.blocks_of(shard))) {
                continue;
            }
            let reached = outer.shard(grid, shard, &mut outer_buffer)?;
            let earlier = (!self.is_coloured).then(|| inner.shard(grid, shard, &mut inner_buffer));
            let earlier = earlier.transpose()?;
            for block in grid.blocks_of(shard).filter(has_frontier) {
                let first = grid.locate_block(block).1 * grid.block_words;
                for (rank, at) in
                    (grid.first_rank(block)..).step_by(64).zip(first..first + grid.block_words)
                {
                    let mut word = reached[at] & !earlier.map_or(0, |words| words[at]);
                    while word != 0 {
                        ranks.push(rank + u64::from(word.trailing_zeros()));
                        word &= word - 1;
                    }
                    if ranks.len() > MOST_LISTED {
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(ranks))
    }

    /// A copy of the shards of the outer ball that hold its frontier. It has every state of the
    /// frontier, and none beyond it.
    pub fn snapshot(&self, balls: &Balls) -> SearchResult<Plane> {
        let Balls { outer, frontier, .. } = balls;
        let encoded = match (&outer.encoded, &outer.slab) {
            (Some(encoded), _) => encoded.clone(),
            (None, Some(slab)) => {
                let has_frontier = |&shard: &usize| {
                    frontier
                        .as_ref()
                        .is_none_or(|frontier| frontier.has_any(slab.grid().blocks_of(shard)))
                };
                let shards: Vec<_> = slab.shards().iter().copied().filter(has_frontier).collect();
                // Coding adds at most a part in sixty-four.
                let most = shards.len() as u64 * (slab.grid().shard_bytes() * 65 / 64 + 64);
                if !self.context.has_store() && most > self.side_table_bytes() {
                    return Err(Limit::Memory.into());
                }
                let store = self.context.store.as_ref();
                let encoder = PlaneEncoder::sharing(store, &mut lock(&self.snapshot_file))?;
                let (encoded, bytes) = self.encode(encoder, slab, &shards)?;
                let on_heap = if self.context.has_store() { 0 } else { bytes };
                self.snapshot_bytes.fetch_add(on_heap + 64 * shards.len() as u64, Relaxed);
                encoded
            }
            (None, None) => EncodedPlane::default(),
        };
        Ok(Plane::new(outer.colour, encoded))
    }
}
