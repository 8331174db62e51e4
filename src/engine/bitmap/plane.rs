//! Sets of ranks, and the two of them that make a search.

use serde::{Deserialize, Serialize};

use super::bits::Flags;
use super::frozen::Frozen;
use super::grid::Grid;
use super::slab::Slab;
use crate::engine::Error;

/// The states within some distance of the sources of a search, and those within one less.
///
/// The frontier is their difference, so it costs no bits of its own. The next ball takes the place
/// of the inner one. In a graph of two colours each plane has only the ranks of its layer's colour.
#[derive(Serialize, Deserialize)]
pub(crate) struct Balls {
    pub(super) inner: Plane,
    pub(super) outer: Plane,
    /// The blocks that hold the frontier. Without it, any block might.
    #[serde(skip)]
    pub(super) front: Option<Flags>,
}

/// A bit for each rank of a [`Grid`].
#[derive(Serialize, Deserialize)]
pub(super) struct Plane {
    /// Which grid it has.
    pub colour: usize,
    /// Its content, unless `slab` has changed since.
    pub frozen: Option<Frozen>,
    /// All its shards, once it is resident.
    #[serde(skip)]
    pub slab: Option<Slab>,
}

impl Plane {
    pub fn new(colour: usize, frozen: Frozen) -> Self {
        Self { colour, frozen: Some(frozen), slab: None }
    }

    /// Whether `shard` can have a bit set.
    pub fn may_have(&self, shard: usize) -> bool {
        self.frozen.as_ref().is_none_or(|frozen| frozen.has_shard(shard))
    }

    /// The words of `shard`, which are read into `buffer` unless the plane is resident.
    pub fn shard<'a>(
        &'a self,
        grid: &Grid,
        shard: usize,
        buffer: &'a mut Vec<u64>,
    ) -> Result<&'a [u64], Error> {
        if let Some(words) = self.slab.as_ref().and_then(|slab| slab.shard(shard)) {
            return Ok(words);
        }
        buffer.resize(grid.shard_words(), 0);
        self.frozen.iter().try_for_each(|frozen| frozen.read(shard, buffer))?;
        Ok(buffer)
    }

    /// Keeps those of `ranks` that are set. It reads a shard once if they ascend.
    pub fn select(&self, grid: &Grid, ranks: &[u64]) -> Result<Vec<u64>, Error> {
        let (mut kept, mut buffer) = (Vec::new(), Vec::new());
        let shard_of = |&rank: &u64| grid.locate(rank).map(|(shard, _)| shard);
        for ranks in ranks.chunk_by(|first, second| shard_of(first) == shard_of(second)) {
            if let Some(shard) = shard_of(&ranks[0]).filter(|&shard| self.may_have(shard)) {
                let words = self.shard(grid, shard, &mut buffer)?;
                let is_set = |rank: u64| {
                    grid.locate(rank).is_some_and(|(_, word)| words[word] >> (rank % 64) & 1 != 0)
                };
                kept.extend(ranks.iter().filter(|&&rank| is_set(rank)));
            }
        }
        Ok(kept)
    }
}

/// A record of a ball that tells its frontier from every state beyond it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot(pub(super) Plane);
