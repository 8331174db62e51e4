//! How the states of a block lie in its words.
//!
//! ```text
//! | unit 0 | unit 1 | ... | last unit | slack |
//! ```
//!
//! A unit is up to 128 states, in a whole number of bytes. The slack lets the last be read as 16.

use crate::puzzles::permutation::chain::Chain;

pub(super) const MAX_UNIT_STATES: u64 = 128;

/// A block is then at most 16 KiB, so that all its neighbours fit in the second-level cache.
pub(super) const MAX_UNITS: u64 = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The first level of the chain that varies within a block.
    pub block_level: usize,
    pub units: usize,
    pub unit_states: usize,
}

impl Shape {
    /// A shape for `count` states, if the levels from `first` on give one that is at least half full.
    pub fn new(chain: &Chain, first: usize, count: u64) -> Option<Self> {
        let end = chain.levels.len();
        let unit_level = (first..end).find(|&level| chain.size(level..end) <= MAX_UNIT_STATES)?;
        let unit_states = chain.size(unit_level..end) as usize;
        let levels = (first..=unit_level).rev();
        let sizes = levels.map(|block_level| (block_level, chain.size(block_level..unit_level)));
        let mut shapes = sizes
            .take_while(|&(_, units)| units <= MAX_UNITS)
            .map(|(block_level, units)| Self { block_level, units: units as usize, unit_states })
            .filter(|shape| shape.block_states() >= 32 * shape.block_words() as u64);
        // Routes cost as the square of the units, and links as the blocks.
        let is_balanced = |shape: &Self| shape.units as u64 <= count / shape.block_states();
        let smallest = shapes.next().filter(|_| cfg!(target_endian = "little"))?;
        Some(shapes.take_while(is_balanced).last().unwrap_or(smallest))
    }

    #[inline(always)]
    pub fn unit_bytes(self) -> usize {
        self.unit_states.div_ceil(8)
    }

    pub fn block_states(self) -> u64 {
        (self.units * self.unit_states) as u64
    }

    pub fn block_words(self) -> usize {
        ((self.units - 1) * self.unit_bytes() + 16).div_ceil(8)
    }

    /// The rank of the state with the gapless `index`.
    pub fn rank(self, index: u64) -> u64 {
        let (block, place) = (index / self.block_states(), (index % self.block_states()) as usize);
        let bit = place / self.unit_states * 8 * self.unit_bytes() + place % self.unit_states;
        block * 64 * self.block_words() as u64 + bit as u64
    }

    /// The block of `rank`, and how many of its states come before.
    pub fn locate(self, rank: u64) -> (usize, u64) {
        let (block_bits, unit_bits) = (64 * self.block_words() as u64, 8 * self.unit_bytes());
        let (block, bit) = (rank / block_bits, (rank % block_bits) as usize);
        let passed = bit / unit_bits * self.unit_states + (bit % unit_bits).min(self.unit_states);
        (block as usize, (passed as u64).min(self.block_states()))
    }

    /// The index of the state at `rank`, if there is one.
    pub fn index(self, rank: u64) -> Option<u64> {
        let (block, passed) = self.locate(rank);
        Some(block as u64 * self.block_states() + passed).filter(|&index| self.rank(index) == rank)
    }
}
