//! Sets of ranks, and the two of them that make a search.

use super::bits::Flags;
use super::encoded::EncodedPlane;
use super::grid::Grid;
use super::slab::Slab;
use crate::engine::{Error, format};

/// The states within some distance of the sources of a search, and those within one less.
///
/// The frontier is their difference, so it costs no bits of its own. The next ball takes the place
/// of the inner one. In a graph of two colours each plane has only the ranks of its layer's colour.
pub(crate) struct Balls {
    pub(super) inner: Plane,
    pub(super) outer: Plane,
    /// The blocks that hold the frontier. Without it, any block might.
    pub(super) frontier: Option<Flags>,
    /// For each colour, the states that are still to come, once those have been counted.
    pub(super) unreached: Option<[u64; 2]>,
}

impl Balls {
    pub(super) fn new(inner: Plane, outer: Plane) -> Self {
        Self { inner, outer, frontier: None, unreached: None }
    }

    /// Its stored form. Both planes must be in the store.
    pub fn save(&self) -> format::Balls {
        format::Balls { inner: self.inner.save(), outer: self.outer.save() }
    }

    pub fn restore(format::Balls { inner, outer }: format::Balls) -> Self {
        Self::new(Plane::restore(inner), Plane::restore(outer))
    }

    pub fn planes_mut(&mut self) -> Vec<&mut Plane> {
        vec![&mut self.inner, &mut self.outer]
    }
}

/// A bit for each rank of a [`Grid`].
pub(crate) struct Plane {
    /// Which grid it has.
    pub(super) colour: usize,
    /// Its content, unless `slab` has changed since.
    pub(super) encoded: Option<EncodedPlane>,
    /// All its shards, once it is resident.
    pub(super) slab: Option<Slab>,
}

impl Plane {
    pub(super) fn new(colour: usize, encoded: EncodedPlane) -> Self {
        Self { colour, encoded: Some(encoded), slab: None }
    }

    /// Its stored form. It must be in the store.
    pub fn save(&self) -> format::Plane {
        format::Plane {
            colour: self.colour,
            encoded: self.encoded.as_ref().map(EncodedPlane::save),
        }
    }

    /// The plane that `saved` names. It cannot be read until the engine has adopted it.
    pub fn restore(saved: format::Plane) -> Self {
        Self { colour: saved.colour, encoded: saved.encoded.map(EncodedPlane::restore), slab: None }
    }

    /// Whether this process has `shard`, and it can have a bit set.
    pub(super) fn may_have(&self, shard: usize) -> bool {
        match (&self.encoded, &self.slab) {
            (Some(encoded), _) => encoded.has_shard(shard),
            (None, slab) => slab.as_ref().is_some_and(|slab| slab.slot(shard).is_some()),
        }
    }

    /// The words of `shard`, which are read into `buffer` unless the plane is resident.
    pub(super) fn shard<'a>(
        &'a self,
        grid: &Grid,
        shard: usize,
        buffer: &'a mut Vec<u64>,
    ) -> Result<&'a [u64], Error> {
        if let Some(words) = self.slab.as_ref().and_then(|slab| slab.shard(shard)) {
            return Ok(words);
        }
        buffer.resize(grid.shard_words(), 0);
        self.encoded.iter().try_for_each(|encoded| encoded.read(shard, buffer))?;
        Ok(buffer)
    }

    /// Keeps those of `ranks` that are set. It reads a shard once if they ascend.
    pub(super) fn select(&self, grid: &Grid, ranks: &[u64]) -> Result<Vec<u64>, Error> {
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
