//! Which process of a cluster holds each shard.
//!
//! Shards are dealt to the processes in *stripes*, which are runs of shards. A layer often lies in one
//! region of the ranks, so a single run for each process would leave most of them idle.

use crate::engine::Cluster;

/// About how many stripes a process has. With more, more moves would lead to another process.
const STRIPES: usize = 32;

/// One process's share of the shards of every plane.
#[derive(Clone, Copy)]
pub(super) struct Share {
    process: usize,
    processes: usize,
    stripe: usize,
}

impl Share {
    /// The share of this process, in planes of about so many `shards`.
    pub fn new(cluster: &Cluster, shards: usize) -> Self {
        let (process, processes) = (cluster.rank(), cluster.ranks());
        let stripe = if processes == 1 { 1 } else { (shards / (STRIPES * processes)).max(1) };
        Self { process, processes, stripe }
    }

    pub fn processes(&self) -> usize {
        self.processes
    }

    pub fn is_whole(&self) -> bool {
        self.processes == 1
    }

    #[inline]
    pub fn owner(&self, shard: usize) -> usize {
        shard / self.stripe % self.processes
    }

    #[inline]
    pub fn has(&self, shard: usize) -> bool {
        self.is_whole() || self.owner(shard) == self.process
    }

    /// Its shards among so many `shards`, from the least.
    pub fn of(self, shards: usize) -> impl Iterator<Item = usize> {
        (0..shards).filter(move |&shard| self.has(shard))
    }

    /// No process has more than this many of so many `shards`.
    pub fn most_of(&self, shards: usize) -> usize {
        shards.div_ceil(self.stripe * self.processes) * self.stripe
    }
}
