//! Makes a layer a state at a time, by rank and unrank alone.
//!
//! New states are first marked in the inner ball's plane. They lie outside the outer ball, so the
//! frontier is still the difference of the two, and a halt can take the marks back.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::bits::{Flags, count_ones, ones};
use super::plane::{Balls, Plane};
use super::slab::Slab;
use super::summary::SummaryRequest;
use super::{BATCH, BitmapEngine, Direction, Worker};
use crate::cpu::prefetch;
use crate::engine::SearchResult;
use crate::engine::memory::as_atomic;
use crate::engine::profile::Expanding;
use crate::engine::workers::Parallelism;

/// The making of one layer.
pub(super) struct StateStep<'a> {
    pub engine: &'a BitmapEngine<'a>,
    pub direction: Direction,
    pub request: SummaryRequest,
    pub parallelism: Parallelism,
    /// The blocks that hold the frontier.
    pub frontier: &'a Flags,
    /// Those that gain a state.
    pub gained: &'a Flags,
}

/// The segment that is being made. Its shards have no gaps.
pub(super) struct Marks<'a> {
    first_word: usize,
    words: &'a [AtomicU64],
    /// The outer ball, if it is resident. If not, `words` began as a copy of it.
    outer: Option<&'a [u64]>,
}

impl Marks<'_> {
    /// The states of word `index` of the segment that are in the outer ball or marked.
    #[inline]
    fn seen(&self, index: usize) -> u64 {
        self.words[index].load(Relaxed) | self.outer.map_or(0, |outer| outer[index])
    }

    /// The index of the word of `rank`, if that is in the segment. It starts to fetch the word.
    #[inline]
    pub fn prefetch_word(&self, rank: u64) -> Option<usize> {
        let index = ((rank / 64) as usize).wrapping_sub(self.first_word);
        prefetch(self.words.get(index)?, 1);
        self.outer.iter().for_each(|outer| prefetch(&outer[index], 1));
        Some(index)
    }
}

impl StateStep<'_> {
    /// Makes the inner ball of `balls` the next one.
    pub fn run(&self, Balls { inner, outer, .. }: &mut Balls) -> SearchResult {
        let stored = inner.encoded.clone().filter(|_| inner.slab.is_none());
        let stored = stored.map(|encoded| Plane::new(0, encoded));
        self.engine.rewrite(inner, outer.encoded.clone(), &|_| true, &mut |segment| {
            let marked = self.mark(segment, outer, stored.as_ref());
            let outcome = marked.and_then(|()| self.examine(segment, outer));
            match (&outer.slab, &outcome) {
                (None, _) => {}
                (Some(outer), Ok(())) => {
                    self.combine(segment, outer, self.frontier, |a, b| a | b)?
                }
                (Some(outer), Err(_)) => self.combine(segment, outer, self.gained, |a, b| a & b)?,
            }
            if self.engine.has_word_moves() {
                self.recount(segment)?;
            }
            outcome
        })
    }

    /// `inner` is the inner ball, unless it is resident and so is `segment`.
    fn mark(&self, segment: &mut Slab, outer: &Plane, inner: Option<&Plane>) -> SearchResult {
        let (engine, grid) = (self.engine, &self.engine.grids[0]);
        let _expanding = Expanding::begin();
        let shards = segment.shards().to_vec();
        let marks = &Marks {
            first_word: shards[0] * grid.shard_words(),
            words: as_atomic(segment.words_mut()),
            outer: outer.slab.as_ref().map(Slab::words),
        };
        let has_frontier = |&shard: &usize| self.frontier.has_any(grid.blocks_of(shard));
        let sources: Vec<_> = (0..grid.shards()).filter(has_frontier).collect();
        if self.direction == Direction::Backward && !engine.space.can_move_back() {
            return engine.for_each_window(
                outer,
                || Ok(sources),
                |window| {
                    engine.workers.for_each(
                        Parallelism::AllWorkers,
                        shards.len(),
                        &|worker, slot| self.find_parents(worker, slot, window, marks),
                    )
                },
            );
        }
        engine.workers.for_each(self.parallelism, sources.len(), &|worker, index| {
            self.expand_shard(worker, (sources[index], outer, inner), marks)
        })
    }

    /// Marks the successors of the frontier in `shard`.
    fn expand_shard(
        &self,
        worker: &mut Worker,
        (shard, outer, inner): (usize, &Plane, Option<&Plane>),
        marks: &Marks,
    ) -> SearchResult {
        let grid = &self.engine.grids[0];
        let (mut buffer, mut inner_buffer) = (std::mem::take(&mut worker.buffer), Vec::new());
        let outer = outer.shard(grid, shard, &mut buffer)?;
        let inner = inner.map(|inner| inner.shard(grid, shard, &mut inner_buffer)).transpose()?;
        let first_word = shard * grid.shard_words();
        worker.ranks.clear();
        for block in self.frontier.among(grid.blocks_of(shard)) {
            for word in block * grid.block_words..(block + 1) * grid.block_words {
                let old = inner.map_or_else(
                    || marks.words[word].load(Relaxed),
                    |inner| inner[word - first_word],
                );
                let places = ones(outer[word - first_word] & !old);
                worker.ranks.extend(places.map(|place| 64 * word as u64 + place));
                if worker.ranks.len() >= BATCH {
                    self.expand(worker, marks)?;
                }
            }
        }
        worker.buffer = buffer;
        self.expand(worker, marks)
    }

    /// Marks the successors of the worker's states.
    fn expand(&self, worker: &mut Worker, marks: &Marks) -> SearchResult {
        let Worker { keys, ranks, successors, summary, .. } = worker;
        let degrees = self.engine.loops.expand(keys, ranks, self.direction)?;
        ranks.clear();
        // Every segment expands the whole frontier, so only the first counts the degrees.
        if marks.first_word == 0 {
            summary.count_degrees(degrees);
        }
        successors.clear();
        self.engine.loops.locate_successors(keys, marks, successors)?;
        for &(index, bit) in successors.iter().filter(|&&(at, bit)| marks.seen(at) & bit == 0) {
            self.add(marks, index, bit);
        }
        self.engine.context.check_limits()
    }

    /// Marks the states of a shard that have a move into the part of the ball that `window` has.
    fn find_parents(
        &self,
        Worker { keys, .. }: &mut Worker,
        slot: usize,
        window: &Slab,
        marks: &Marks,
    ) -> SearchResult {
        let BitmapEngine { loops, grids, context, .. } = self.engine;
        let size = grids[0].shard_words();
        for index in (slot * size..(slot + 1) * size).filter(|&index| marks.seen(index) != !0) {
            context.check_limits()?;
            let first_rank = 64 * (marks.first_word + index) as u64;
            let parents = loops.parents_among(keys, first_rank, !marks.seen(index), window)?;
            if parents != 0 {
                self.add(marks, index, parents);
            }
        }
        Ok(())
    }

    #[inline]
    fn add(&self, marks: &Marks, index: usize, bits: u64) {
        marks.words[index].fetch_or(bits, Relaxed);
        self.gained.add(self.engine.grids[0].block_of_word(marks.first_word + index));
    }

    /// Counts and examines the marked states of `segment`.
    fn examine(&self, segment: &Slab, outer: &Plane) -> SearchResult {
        let (engine, grid) = (self.engine, &self.engine.grids[0]);
        let has_gained = |&shard: &usize| self.gained.has_any(grid.blocks_of(shard));
        let shards: Vec<_> = segment.shards().iter().copied().filter(has_gained).collect();
        engine.workers.for_each(self.parallelism, shards.len(), &|worker, index| {
            let (shard, Worker { summary, keys, buffer, .. }) = (shards[index], worker);
            let before = outer.shard(grid, shard, buffer)?;
            for block in self.gained.among(grid.blocks_of(shard)) {
                let before = &before[grid.locate_block(block).1 * grid.block_words..];
                let after = segment.block(block).unwrap_or_default();
                let new = after.iter().zip(before).map(|(after, before)| after & !before);
                summary.states += new.map(|word| u64::from(word.count_ones())).sum::<u64>();
                summary.goal_states +=
                    engine.examine(keys, self.request, grid.first_rank(block), after, before)?;
                engine.context.check_limits()?;
            }
            Ok(())
        })
    }

    /// Brings the counts of `plane` up to date, in case word moves make the next layer.
    fn recount(&self, plane: &mut Slab) -> SearchResult {
        let grid = &self.engine.grids[0];
        let shards = plane.shards_mut().collect();
        self.engine.workers.for_each_item(self.parallelism, shards, &|_, shard| {
            let contents = shard.words.chunks_exact(grid.block_words).zip(shard.counts);
            for (block, (words, count)) in grid.blocks_of(shard.number).zip(contents) {
                if self.frontier.has(block) || self.gained.has(block) {
                    *count = count_ones(self.engine.cpu, words);
                }
            }
            Ok(())
        })
    }

    /// Joins the words of `outer` to those of `plane`, in some `blocks`.
    fn combine(
        &self,
        plane: &mut Slab,
        outer: &Slab,
        blocks: &Flags,
        join: impl Fn(u64, u64) -> u64 + Sync,
    ) -> SearchResult {
        let grid = &self.engine.grids[0];
        let shards =
            plane.shards_mut().filter(|shard| blocks.has_any(grid.blocks_of(shard.number)));
        self.engine.workers.for_each_item(self.parallelism, shards.collect(), &|_, shard| {
            for block in blocks.among(grid.blocks_of(shard.number)) {
                let words = &mut shard.words[grid.locate_block(block).1 * grid.block_words..];
                let outer = outer.block(block).unwrap_or_default();
                words.iter_mut().zip(outer).for_each(|(word, &outer)| *word = join(*word, outer));
            }
            Ok(())
        })
    }
}
