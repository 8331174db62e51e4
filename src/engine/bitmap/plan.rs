//! Decides whether the planes stay in memory, and how much of them is in hand if not.

use super::grid::Grid;
use super::share::Share;
use crate::engine::{Error, Options};

/// A worker's stack and batch.
const WORKER_OVERHEAD: u64 = 640 << 10;
/// The shards that a worker may hold as it reads, compares and codes them.
const WORKER_SHARDS: u64 = 6;
/// For each shard, its entries in the indexes of a few planes and in the lists of a layer. The key
/// that bounds its states comes on top.
const SHARD_OVERHEAD: u64 = 128;
/// The least memory for tables and spill buffers beside the planes.
const LEAST_SPARE: u64 = 1 << 20;
/// Each of two slabs may be rounded up to a huge page, once it is this large.
const ROUNDING: u64 = 4 << 20;
/// On a cluster, the window for the blocks of other processes is at most these parts of a share of one
/// plane, and of the memory.
const REMOTE_OF_SHARE: usize = 8;
const REMOTE_OF_MEMORY: u64 = 16;
/// The most that a process asks for in one round, unless that is less than a shard from each.
const ROUND_BYTES: u64 = 4 << 20;
/// A round is in memory this many times: as codes, as messages sent, and as messages received.
const ROUND_COPIES: u64 = 3;
/// More than any machine has. It stands for no limit, and keeps every size within reason.
const MOST_MEMORY: u64 = 1 << 46;

/// The use of [`Options::memory`].
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub placement: Placement,
    /// The memory with which the planes would be resident.
    pub needed: u64,
    /// What is left for snapshots, tables and spill buffers.
    pub spare: u64,
    /// The least memory that would do with the planes in the store, if there is less.
    pub lacking: Option<u64>,
    /// Where the planes go if they are not resident.
    fallback: Placement,
    /// On a cluster, the shards' worth of other processes' blocks that are in hand at once.
    pub remote: usize,
    /// The shards' worth that one message may hold. It is the same on every process.
    pub message: usize,
}

/// Where the planes are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Resident,
    /// In the store. A layer is made for a *segment* of so many shards at a time, from a *window* of
    /// so many shards of the other plane at a time.
    Stored {
        segment: usize,
        window: usize,
    },
    /// They do not fit, and there is no store.
    Nowhere,
}

impl Plan {
    /// A distance table adds `code_bits` for each rank. `table_bytes` is what the space itself takes.
    pub fn new(
        (grids, share, code_bits): (&[Grid; 2], Share, u64),
        key_words: usize,
        table_bytes: u64,
        threads: usize,
        options: &Options,
    ) -> Self {
        let memory = options.memory_budget().min(MOST_MEMORY);
        let shards = grids.map(|grid| share.most_of(grid.shards()));
        let (shard_bytes, others) = (grids[0].shard_bytes(), share.processes() as u64 - 1);
        let of_all_ranks = grids[1].blocks().end.div_ceil(grids[0].shard_blocks());
        let code_shards = code_bits * (share.most_of(of_all_ranks) + 1) as u64;
        let all_shards = (shards[0] + shards[1]) as u64 + code_shards;
        let workers =
            threads as u64 * (WORKER_OVERHEAD + (WORKER_SHARDS + 2 * code_bits) * shard_bytes);
        // Three sets of blocks are in use at once. A cluster has more, and sends them to each other.
        let sets = if others == 0 { 3 } else { 7 + 2 * others };
        let flags = (grids[1].blocks().end as u64 / 8).saturating_mul(sets);
        let remote = ((memory / REMOTE_OF_MEMORY / shard_bytes) as usize)
            .min(shards[0] / REMOTE_OF_SHARE)
            .max(1);
        let message = ((ROUND_BYTES / shard_bytes) as usize).min(shards[0] / REMOTE_OF_SHARE);
        let message = (message / others.max(1) as usize).max(1);
        // A window lists each of its blocks twice.
        let window = remote as u64 * (shard_bytes + 16 * grids[0].shard_blocks() as u64);
        let traffic = others.min(1)
            * (window + ROUNDING.min(window) / 2 + threads as u64 * shard_bytes)
            + ROUND_COPIES * others * message as u64 * shard_bytes;
        let indexes = all_shards * (SHARD_OVERHEAD + 8 * key_words as u64);
        let planes = all_shards.saturating_mul(shard_bytes);
        let rounding = if planes < ROUNDING { 0 } else { ROUNDING };
        let overhead = table_bytes + workers + indexes + flags + traffic + LEAST_SPARE + rounding;
        let (needed, least) = (planes.saturating_add(overhead), overhead + 2 * shard_bytes);

        let room = options.tuning.pool_bytes.unwrap_or(memory.saturating_sub(overhead));
        let spare = LEAST_SPARE + room.saturating_sub(planes);
        // Every segment may need every window, so it is the segments that should be few.
        let slots = (room / shard_bytes).max(2) as usize;
        let segment = (slots * 3 / 4).min(shards[0].max(shards[1]));
        let fallback = match options.work_dir {
            Some(_) => Placement::Stored {
                segment,
                window: (slots - segment).min(shards[0].max(shards[1])),
            },
            None => Placement::Nowhere,
        };
        let placement = if planes <= room { Placement::Resident } else { fallback };
        let lacking = (placement != Placement::Resident && memory < least).then_some(least);
        Self { placement, needed, spare, lacking, fallback, remote, message }
    }

    /// Takes the planes out of memory, because those of another process do not fit.
    pub fn evict(&mut self) {
        self.placement = self.fallback;
    }

    /// Fails if the memory is too little even with the planes in the store.
    pub fn check(&self) -> Result<(), Error> {
        let lacking = self.lacking.filter(|_| self.placement != Placement::Nowhere);
        lacking.map_or(Ok(()), |least| Err(Error::TooLittleMemory { least }))
    }
}
