//! Shards of a plane in memory.

use super::bits::count_ones;
use super::grid::Grid;
use crate::cpu::Cpu;
use crate::engine::Limit;
use crate::engine::memory::{Buffer, Spent};

/// Room for some shards, side by side: a whole plane, or the part of a stored one that is in hand.
pub(super) struct Slab {
    grid: Grid,
    /// The shards that it holds, from the least.
    shards: Vec<usize>,
    /// Whether they have no gaps, so that finding one takes no search.
    is_run: bool,
    words: Buffer<u64>,
    /// The bits set in each block. They are kept up to date only where the space has word moves.
    counts: Vec<u32>,
}

/// One shard of a [`Slab`].
pub(super) struct ShardMut<'a> {
    pub number: usize,
    pub words: &'a mut [u64],
    pub counts: &'a mut [u32],
}

impl Slab {
    /// Zeroed room for `capacity` shards. Its pages belong to the worker that first writes them.
    pub fn new(grid: Grid, capacity: usize) -> Result<Self, Limit> {
        let words = Buffer::zeroed(capacity * grid.shard_words()).ok_or(Limit::Memory)?;
        let counts = vec![0; capacity * grid.shard_blocks()];
        Ok(Self { grid, shards: Vec::new(), is_run: true, words, counts })
    }

    /// Lets its room stand for these `shards` of `grid`. The content stays as it is.
    pub fn assign(&mut self, grid: Grid, shards: &[usize]) {
        self.is_run = shards.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        (self.grid, self.shards) = (grid, shards.to_vec());
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn shards(&self) -> &[usize] {
        &self.shards
    }

    /// The place of `shard` among those that are here.
    #[inline]
    pub fn slot(&self, shard: usize) -> Option<usize> {
        if self.is_run {
            shard.checked_sub(*self.shards.first()?).filter(|&slot| slot < self.shards.len())
        } else {
            self.shards.binary_search(&shard).ok()
        }
    }

    pub fn shard(&self, shard: usize) -> Option<&[u64]> {
        let size = self.grid.shard_words();
        Some(&self.words[self.slot(shard)? * size..][..size])
    }

    /// The place of `block` among the blocks that are here.
    #[inline(always)]
    fn index_of(&self, block: usize) -> Option<usize> {
        let (shard, place) = self.grid.locate_block(block);
        Some(self.slot(shard)? * self.grid.shard_blocks() + place)
    }

    /// The words of `block`, if it is here.
    #[inline(always)]
    pub fn block(&self, block: usize) -> Option<&[u64]> {
        let size = self.grid.block_words;
        Some(&self.words[self.index_of(block)? * size..][..size])
    }

    /// How many bits of `block` are set, if it is here.
    #[inline(always)]
    pub fn count(&self, block: usize) -> Option<u32> {
        Some(self.counts[self.index_of(block)?])
    }

    /// Whether `rank` is set, if it is here.
    pub fn get(&self, rank: u64) -> Option<bool> {
        let (shard, word) = self.grid.locate(rank)?;
        Some(self.shard(shard)?[word] >> (rank % 64) & 1 != 0)
    }

    /// The words of all its shards.
    pub fn words(&self) -> &[u64] {
        &self.words[..self.shards.len() * self.grid.shard_words()]
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words[..self.shards.len() * self.grid.shard_words()]
    }

    /// Its grid, its shards, and their words and counts.
    pub fn split_mut(&mut self) -> (&Grid, &[usize], &mut [u64], &mut [u32]) {
        let Self { grid, shards, words, counts, .. } = self;
        let [words_used, blocks] =
            [grid.shard_words(), grid.shard_blocks()].map(|it| it * shards.len());
        (grid, shards, &mut words[..words_used], &mut counts[..blocks])
    }

    pub fn use_small_pages(&self) {
        self.words.use_small_pages();
    }

    pub fn into_spent(self) -> Option<Spent> {
        self.words.into_spent()
    }

    pub fn shards_mut(&mut self) -> impl Iterator<Item = ShardMut<'_>> {
        let words = self.words.chunks_exact_mut(self.grid.shard_words());
        let counts = self.counts.chunks_exact_mut(self.grid.shard_blocks());
        let shards = self.shards.iter().zip(words).zip(counts);
        shards.map(|((&number, words), counts)| ShardMut { number, words, counts })
    }
}

impl ShardMut<'_> {
    /// Brings the counts up to date with the words.
    pub fn recount(&mut self, cpu: Cpu) {
        let blocks = self.words.chunks_exact(self.words.len() / self.counts.len());
        blocks.zip(&mut *self.counts).for_each(|(words, count)| *count = count_ones(cpu, words));
    }
}
