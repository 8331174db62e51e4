//! Makes a layer a state at a time, by rank and unrank alone.
//!
//! New states are first marked in the inner ball's plane. They lie outside the outer ball, so the
//! frontier is still the difference of the two, and a halt can take the marks back.

mod cluster;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::bits::{Flags, count_ones, ones};
use super::grid::Grid;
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

/// The segment that is being made.
pub(super) struct Marks<'a> {
    grid: &'a Grid,
    /// They have no gaps, except on a cluster.
    shards: &'a [usize],
    /// The number in the plane of its first word, if they have no gaps.
    first_word: Option<usize>,
    /// Every segment expands the whole frontier, so only the first counts the degrees.
    counts_degrees: bool,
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
        let index = match self.first_word {
            Some(first) => ((rank / 64) as usize).wrapping_sub(first),
            None => {
                let (shard, word) = self.grid.locate(rank)?;
                self.shards.binary_search(&shard).ok()? * self.grid.shard_words() + word
            }
        };
        prefetch(self.words.get(index)?, 1);
        self.outer.iter().for_each(|outer| prefetch(&outer[index], 1));
        Some(index)
    }

    /// The number in the plane of word `index` of the segment.
    #[inline]
    fn word_in_plane(&self, index: usize) -> usize {
        let size = self.grid.shard_words();
        self.first_word
            .map_or_else(|| self.shards[index / size] * size + index % size, |it| it + index)
    }
}

impl StateStep<'_> {
    /// Makes the inner ball of `balls` the next one.
    pub fn run(&self, Balls { inner, outer, .. }: &mut Balls) -> SearchResult {
        let stored = inner.encoded.clone().filter(|_| inner.slab.is_none());
        let stored = stored.map(|encoded| Plane::new(0, encoded));
        let mut is_first = true;
        self.engine.rewrite(inner, outer.encoded.clone(), &|_| true, &mut |segment| {
            let marked = self.mark(segment, outer, stored.as_ref(), std::mem::take(&mut is_first));
            let outcome = marked.and_then(|()| self.examine(segment, outer));
            let outcome = outcome.and_then(|()| self.engine.context.cluster.agree());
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
    fn mark(
        &self,
        segment: &mut Slab,
        outer: &Plane,
        inner: Option<&Plane>,
        is_first: bool,
    ) -> SearchResult {
        let (engine, grid) = (self.engine, &self.engine.grids[0]);
        let _expanding = Expanding::begin();
        let (shards, is_alone) = (segment.shards().to_vec(), engine.share.is_whole());
        let marks = &Marks {
            grid,
            shards: &shards,
            first_word: is_alone.then(|| shards[0] * grid.shard_words()),
            counts_degrees: is_first,
            words: as_atomic(segment.words_mut()),
            outer: outer.slab.as_ref().map(Slab::words),
        };
        let has_frontier = |&shard: &usize| self.frontier.has_any(grid.blocks_of(shard));
        let sources: Vec<_> = engine.share.of(grid.shards()).filter(has_frontier).collect();
        if self.direction == Direction::Backward && !engine.space.can_move_back() {
            return self.mark_parents(outer, sources, marks);
        }
        if !is_alone {
            return self.mark_together(&sources, (outer, inner), marks);
        }
        engine.workers.for_each(self.parallelism, sources.len(), &|worker, index| {
            let mark = |worker: &mut Worker| self.mark_successors(worker, marks).map(|()| true);
            self.expand_shard(worker, (sources[index], 0), (outer, inner), marks, &mark).map(drop)
        })
    }

    /// Expands the frontier in `shard`, from its word `from` on. After each batch, `take` gets the
    /// successors, and says whether to go on. Gives the word to go on from, unless the shard is finished.
    fn expand_shard(
        &self,
        worker: &mut Worker,
        (shard, from): (usize, usize),
        (outer, inner): (&Plane, Option<&Plane>),
        marks: &Marks,
        take: &dyn Fn(&mut Worker) -> SearchResult<bool>,
    ) -> SearchResult<Option<usize>> {
        let grid = marks.grid;
        let (mut buffer, mut inner_buffer) = (std::mem::take(&mut worker.buffer), Vec::new());
        let outer = outer.shard(grid, shard, &mut buffer)?;
        let inner = inner.map(|inner| inner.shard(grid, shard, &mut inner_buffer)).transpose()?;
        let first_rank = grid.first_rank(grid.blocks_of(shard).start);
        let first_index = marks.prefetch_word(first_rank).unwrap_or(0);
        let expand = |worker: &mut Worker| {
            let degrees =
                self.engine.loops.expand(&mut worker.keys, &worker.ranks, self.direction)?;
            worker.ranks.clear();
            if marks.counts_degrees {
                worker.summary.count_degrees(degrees);
            }
            self.engine.context.check_limits().and_then(|()| take(worker))
        };
        worker.ranks.clear();
        for block in self.frontier.among(grid.blocks_of(shard)) {
            let start = grid.locate_block(block).1 * grid.block_words;
            for word in start.max(from)..start + grid.block_words {
                let old = inner
                    .map_or_else(|| marks.words[first_index + word].load(Relaxed), |it| it[word]);
                let places = ones(outer[word] & !old);
                worker.ranks.extend(places.map(|place| first_rank + 64 * word as u64 + place));
                if worker.ranks.len() >= BATCH && !expand(worker)? {
                    return Ok(Some(word + 1));
                }
            }
        }
        worker.buffer = buffer;
        expand(worker).map(|_| None)
    }

    /// Marks the successors from the worker's last expansion.
    fn mark_successors(
        &self,
        Worker { keys, successors, .. }: &mut Worker,
        marks: &Marks,
    ) -> SearchResult {
        successors.clear();
        self.engine.loops.locate_successors(keys, marks, successors)?;
        self.add_unseen(marks, successors);
        Ok(())
    }

    fn add_unseen(&self, marks: &Marks, successors: &[(usize, u64)]) {
        for &(index, bit) in successors.iter().filter(|&&(at, bit)| marks.seen(at) & bit == 0) {
            self.add(marks, index, bit);
        }
    }

    /// Marks the states that have a move into the frontier. `sources` are this process's shards of that.
    fn mark_parents(&self, outer: &Plane, sources: Vec<usize>, marks: &Marks) -> SearchResult {
        let engine = self.engine;
        let mut visit = |window: &Slab| {
            engine.workers.for_each(Parallelism::AllWorkers, marks.shards.len(), &|worker, slot| {
                self.find_parents(worker, slot, window, marks)
            })
        };
        engine.for_each_window(outer, || Ok(sources), &mut visit)?;
        if engine.share.is_whole() {
            return Ok(());
        }
        let (blocks, needed) = (self.frontier.among(marks.grid.blocks()), engine.no_blocks());
        blocks.filter(|&block| engine.is_remote(marks.grid, block)).for_each(|it| needed.add(it));
        engine.for_each_remote_window(outer, &needed, &mut visit)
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
            let first_rank = 64 * marks.word_in_plane(index) as u64;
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
        self.gained.add(self.engine.grids[0].block_of_word(marks.word_in_plane(index)));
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
        let (engine, size) = (self.engine, self.engine.grids[0].block_words);
        [self.frontier, self.gained].into_iter().try_for_each(|blocks| {
            engine.for_each_part(self.parallelism, plane, Some(blocks), &|_, part| {
                let contents = part.blocks.zip(part.words.chunks_exact(size).zip(part.counts));
                for (_, (words, count)) in contents.filter(|it| blocks.has(it.0)) {
                    *count = count_ones(engine.cpu, words);
                }
                Ok(())
            })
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
        let size = self.engine.grids[0].block_words;
        self.engine.for_each_part(self.parallelism, plane, Some(blocks), &|_, part| {
            for block in blocks.among(part.blocks.clone()) {
                let words = &mut part.words[(block - part.blocks.start) * size..];
                let outer = outer.block(block).unwrap_or_default();
                words.iter_mut().zip(outer).for_each(|(word, &outer)| *word = join(*word, outer));
            }
            Ok(())
        })
    }
}
