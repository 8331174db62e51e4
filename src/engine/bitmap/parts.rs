//! Divides a slab among the workers, so that each page is mostly used by one of them.
//!
//! A worker's *home* is the same run of shards in every job. It is the first to write there, so a system
//! that places a page near its first user places the home near the worker.

use std::hint::black_box;
use std::ops::Range;

use super::bits::Flags;
use super::grid::Grid;
use super::slab::Slab;
use super::{BitmapEngine, Worker};
use crate::engine::SearchResult;
use crate::engine::memory::HUGE_PAGE;
use crate::engine::workers::Parallelism;

/// A job is cut into about so many parts for each worker, so that all of them finish together.
const PARTS_PER_WORKER: usize = 128;
/// A part of fewer words would not be worth the time to hand it out.
const LEAST_PART_WORDS: usize = 512;
/// The words in the smallest page of any system.
const PAGE_WORDS: usize = 512;

/// Some consecutive blocks of one shard.
pub(super) struct Part<'a> {
    pub shard: usize,
    pub blocks: Range<usize>,
    pub words: &'a mut [u64],
    pub counts: &'a mut [u32],
}

/// The parts of one home that are left.
struct Home<'a> {
    grid: &'a Grid,
    wanted: Option<&'a Flags>,
    part_blocks: usize,
    shards: &'a [usize],
    /// How many blocks of the first of `shards` are gone from `words` and `counts`.
    taken: usize,
    words: &'a mut [u64],
    counts: &'a mut [u32],
}

impl BitmapEngine<'_> {
    /// Runs `task` on parts of `slab` that together have all its `wanted` blocks, or else all.
    pub(super) fn for_each_part(
        &self,
        parallelism: Parallelism,
        slab: &mut Slab,
        wanted: Option<&Flags>,
        task: &(dyn Fn(&mut Worker, Part) -> SearchResult + Sync),
    ) -> SearchResult {
        let workers = if parallelism == Parallelism::AllWorkers { self.workers.size() } else { 1 };
        self.workers.for_each_at_home(homes(slab, wanted, workers), task)
    }

    /// Has each worker touch the pages of its home in new `slabs`. Otherwise the first, thin layers
    /// would wait for those pages on the calling thread, and place them all near it.
    pub(super) fn place_pages(&self, slabs: &mut [Slab]) -> SearchResult {
        let (workers, is_small) =
            (self.workers.size(), |slab: &Slab| 8 * slab.words().len() < HUGE_PAGE);
        if !self.fills_planes || workers == 1 || slabs.iter().all(is_small) {
            return Ok(());
        }
        // A huge page cannot lie near each of the workers whose homes it holds, and they would all wait
        // for the one that touches it first.
        let is_crowded = |slab: &&Slab| 8 * slab.words().len() < workers * HUGE_PAGE / 2;
        slabs.iter().filter(is_crowded).for_each(Slab::use_small_pages);
        let mut each =
            Vec::from_iter(slabs.iter_mut().map(|it| homes(it, None, workers).into_iter()));
        let own =
            |_| Vec::from_iter(each.iter_mut().filter_map(Iterator::next)).into_iter().flatten();
        self.workers.for_each_at_home((0..workers).map(own).collect(), &|_, part| {
            part.words.iter_mut().step_by(PAGE_WORDS).for_each(|word| *word = black_box(0));
            self.context.check_limits()
        })
    }
}

/// The home of each of so many `workers` in `slab`, with the parts that have its `wanted` blocks.
fn homes<'a>(slab: &'a mut Slab, wanted: Option<&'a Flags>, workers: usize) -> Vec<Home<'a>> {
    let (grid, mut shards, mut words, mut counts) = slab.split_mut();
    let blocks = || wanted.map_or(usize::MAX, Flags::count).min(counts.len());
    let part_blocks = match workers {
        1 => grid.shard_blocks(),
        _ => (blocks() / (workers * PARTS_PER_WORKER)).max(LEAST_PART_WORDS / grid.block_words),
    };
    let home = |homes_left: usize| {
        let count = shards.len() / homes_left;
        Home {
            grid,
            wanted,
            part_blocks: part_blocks.max(1),
            shards: shards.split_off(..count).unwrap_or_default(),
            taken: 0,
            words: words.split_off_mut(..count * grid.shard_words()).unwrap_or_default(),
            counts: counts.split_off_mut(..count * grid.shard_blocks()).unwrap_or_default(),
        }
    };
    (1..=workers).rev().map(home).collect()
}

impl<'a> Home<'a> {
    fn take_blocks(&mut self, count: usize) -> (&'a mut [u64], &'a mut [u32]) {
        self.taken += count;
        let words = self.words.split_off_mut(..count * self.grid.block_words);
        (words.unwrap_or_default(), self.counts.split_off_mut(..count).unwrap_or_default())
    }
}

impl<'a> Iterator for Home<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        loop {
            let shard = *self.shards.first()?;
            let mut left = self.grid.blocks_of(shard);
            left.start += self.taken;
            let first = match self.wanted {
                Some(wanted) => wanted.among(left.clone()).next(),
                None => left.clone().next(),
            };
            if let Some(first) = first {
                let blocks = first..left.end.min(first + self.part_blocks);
                self.take_blocks(first - left.start);
                let (words, counts) = self.take_blocks(blocks.len());
                return Some(Part { shard, blocks, words, counts });
            }
            self.take_blocks(self.grid.shard_blocks() - self.taken);
            (self.shards, self.taken) = (&self.shards[1..], 0);
        }
    }
}
