//! The sizes of things: shards, pieces, tables. None of them changes an answer.

use super::TableEngine;
use super::outbox::{LEAST_STAGED, MOST_STAGED};
use crate::engine::workers::Parallelism;
use crate::engine::{Layer, Limit, SearchResult};

/// Past this many bits, routing to more shards costs more than larger tables do.
const CACHED_SHARD_BITS: u32 = 10;

/// With fewer buckets than this, the pass that fills them does not pay.
const LEAST_BUCKET_BITS: u32 = 3;

/// The bytes that a worker may stage, however thin the layer. Each slice of them costs a lock.
const FREE_STAGING: usize = 256 << 10;

/// The keys of a layer that is kept packed fill at most this many blocks.
const MOST_PACKED_BLOCKS: usize = 8;

/// The keys that settling a layer will handle, as far as can be told beforehand.
#[derive(Clone, Copy)]
pub(super) struct Load {
    /// Those of the window and the new ones, which go into tables.
    pub distinct: u64,
    /// Those of the window and every candidate.
    pub all: u64,
    /// Those of sets that pass through the tables.
    pub streamed: u64,
}

fn bits_for(parts: u64) -> u32 {
    parts.next_power_of_two().ilog2()
}

/// The shards that keep `threads` workers busy to the end of a phase on so many `keys`. More would
/// shorten the wait for the last worker, but thin out the slices that each stages for a shard.
fn shards_to_balance(threads: u64, keys: u64) -> u64 {
    let each = (keys / threads / threads / MOST_STAGED as u64).clamp(8, 16);
    (each * threads).min(1 << CACHED_SHARD_BITS).max(4 * threads)
}

impl TableEngine<'_> {
    /// The bytes that a key takes in memory.
    pub(super) fn key_size(&self) -> usize {
        size_of::<u64>() * self.space.key_words()
    }

    /// The bytes that can be other than zero, in a key with a tag of `tag_bits` bits.
    pub(super) fn key_bytes(&self, tag_bits: u32) -> usize {
        (self.used_bits + tag_bits).div_ceil(8) as usize
    }

    /// Who works on a job of `keys` keys.
    pub(super) fn parallelism(&self, keys: u64) -> Parallelism {
        let is_wide = keys >= self.tuning.parallel_from && self.workers.size() > 1;
        if is_wide { Parallelism::AllWorkers } else { Parallelism::CallingThread }
    }

    /// Whether to keep only the words of `layer`, which follows this many `others` in a list. The first
    /// hundred or so stay whole, which spares a shallow search the copying.
    pub fn is_worth_packing(&self, layer: &Layer, others: usize) -> bool {
        others >= self.tuning.block_bytes / 64
            && self.pool.blocks_for(layer.len()) <= MOST_PACKED_BLOCKS
    }

    /// The most slots in a worker's table.
    pub(super) fn most_slots(&self) -> usize {
        1 << (self.budget.table as usize / self.key_size()).max(64).ilog2()
    }

    /// The keys in a shard's table that stays in cache.
    fn shard_keys(&self) -> u64 {
        (self.tuning.shard_keys / self.space.key_words() as u64).max(1)
    }

    /// The keys in each table of a large visited set: as many as make it about half full.
    pub(super) fn index_table_keys(&self) -> u64 {
        let slots = (self.shard_keys() * 4).max(self.pool.block_keys() as u64).max(16);
        let slots = slots.next_power_of_two().min(1 << self.most_slots().ilog2());
        slots * 9 / 16
    }

    /// The bits that the buckets of a shard fix, if its table would outgrow the cache and a worker
    /// can afford buckets beside a table.
    pub(super) fn bucket_bits(&self, distinct: u64) -> Option<u32> {
        let bits = bits_for(distinct.div_ceil(self.shard_keys()));
        (self.budget.has_buckets && bits >= LEAST_BUCKET_BITS).then_some(bits)
    }

    /// The bits that the shards of a new layer fix.
    pub(super) fn shard_bits(&self, load: Load, parallelism: Parallelism) -> u32 {
        let Load { distinct, all, streamed } = load;
        let for_cache = bits_for(distinct.max(streamed).div_ceil(self.shard_keys()));
        let bucketed = self.bucket_bits(distinct >> CACHED_SHARD_BITS).map_or(0, |_| all * 3 / 2);
        let for_budget =
            bits_for((distinct * 5 / 2).max(bucketed).div_ceil(self.most_slots() as u64));
        let for_threads = match parallelism {
            Parallelism::CallingThread => 0,
            Parallelism::AllWorkers => {
                let worthwhile = distinct.max(streamed) * 4 / self.tuning.parallel_from.max(1);
                bits_for(worthwhile.clamp(2, shards_to_balance(self.workers.size() as u64, all)))
            }
        };
        // Each outbox has a block open and a slice of every worker's staging area.
        let stageable = self.budget.staging as usize / self.key_size() / LEAST_STAGED;
        let open = if self.context.has_store() {
            self.pool.capacity() / 8
        } else {
            self.pool.available() / 16
        };
        let most = open.min(stageable).max(1).ilog2();
        for_cache.min(CACHED_SHARD_BITS).max(for_budget).max(for_threads).min(most)
    }

    /// The keys that a worker stages for each of the shards that fix `bits` bits: a power of two.
    /// Many workers share out a part of the expected `candidates`, so that their staging areas stay
    /// small beside the outboxes.
    pub(super) fn staged_keys(&self, bits: u32, candidates: u64) -> usize {
        let share =
            (candidates as usize / 4 / self.workers.size()).max(FREE_STAGING / self.key_size());
        let each = share.min(self.budget.staging as usize / self.key_size());
        1 << (each >> bits).clamp(LEAST_STAGED, MOST_STAGED).ilog2()
    }

    /// The blocks that a round of expansion must leave: for what workers have staged or in hand, and
    /// for the shards that are settled before any outbox is freed. Fails if rounds would be too
    /// small to pay.
    pub(super) fn round_reserve(&self, bits: u32, staged: usize) -> SearchResult<usize> {
        if self.context.has_store() {
            return Ok(0);
        }
        let staged = if bits == 0 { 0 } else { (staged << bits) * self.workers.size() };
        let (in_transit, available) =
            (self.pool.blocks_for(staged as u64) + (1 << bits), self.pool.available());
        if available < (2 * in_transit).max(self.pool.kept() / 8) {
            return Err(Limit::Memory.into());
        }
        Ok(in_transit + available / 4)
    }

    /// The most states in a piece of a frontier of `width` states.
    pub(super) fn piece_size(&self, width: u64, parallelism: Parallelism) -> usize {
        let threads = self.workers.size() as u64;
        let balanced = match parallelism {
            Parallelism::CallingThread => width,
            Parallelism::AllWorkers => (width / threads / 48).max(self.tuning.parallel_from / 8),
        };
        let balanced = balanced.max(self.space.batch_size().unwrap_or(0) as u64);
        // A round ends between pieces, so those in hand must fit in what the round holds back.
        let affordable = self.pool.available() as u64 / threads / 256;
        let affordable = affordable.saturating_mul(self.pool.block_keys() as u64);
        balanced.min(affordable.max(width >> 14)).max(1) as usize
    }
}
