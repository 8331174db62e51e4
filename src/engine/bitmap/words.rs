//! Makes a layer by [`WordMoves`](crate::space::WordMoves): each block pulls whole words from the blocks linked to it.
//!
//! A worker owns the blocks that it writes, so nothing is atomic but a flag for each block.

use super::bits::{Flags, count_ones};
use super::parts::Part;
use super::plane::{Balls, Plane};
use super::slab::Slab;
use super::summary::SummaryRequest;
use super::{BitmapEngine, Direction, Worker};
use crate::cpu::prefetch;
use crate::engine::SearchResult;
use crate::engine::dyn_space::DynWordMoves;
use crate::engine::profile::Expanding;
use crate::engine::workers::Parallelism;
use crate::space::Link;

/// If fewer than one block in this many holds part of the frontier, the blocks linked to those are
/// listed first. Otherwise it is quicker for every block to check its own links.
const SPARSE: usize = 4;
/// Nor are they listed if a worker has at most so many blocks to check, which is quicker than a barrier.
const FEW_BLOCKS: usize = 128;

/// The making of one layer.
pub(super) struct WordStep<'a> {
    pub engine: &'a BitmapEngine<'a>,
    pub moves: &'a dyn DynWordMoves,
    pub direction: Direction,
    pub request: SummaryRequest,
    pub parallelism: Parallelism,
    /// The blocks that hold the frontier.
    pub frontier: &'a Flags,
    /// Those that gain a state.
    pub gained: &'a Flags,
}

impl WordStep<'_> {
    /// Makes the inner ball of `balls` the next one. The frontier has so many `blocks`.
    pub fn run(&self, Balls { inner, outer, .. }: &mut Balls, blocks: usize) -> SearchResult {
        let (engine, colour) = (self.engine, inner.colour);
        let _expanding = Expanding::begin();
        let near = self.near_frontier(outer, blocks)?;
        let near = near.as_ref();
        let grid = &engine.grids[colour];
        let wanted = |shard| near.is_none_or(|near| near.has_any(grid.blocks_of(shard)));
        let initial =
            if engine.is_coloured { inner.encoded.clone() } else { outer.encoded.clone() };
        engine.rewrite(inner, initial, &wanted, &mut |segment| {
            let numbers = if engine.fits() {
                Vec::new()
            } else {
                segment.shards().iter().copied().filter(|&it| wanted(it)).collect()
            };
            let sources = || self.source_shards((colour, &numbers), outer);
            engine.for_each_window(outer, sources, |window| {
                self.pull_all(colour, segment, window, near)
            })?;
            if engine.share.is_whole() {
                return Ok(());
            }
            let needed = self.remote_sources(segment, outer, near)?;
            engine.for_each_remote_window(outer, &needed, &mut |window| {
                let (blocks, first) = (window.shards(), window.grid().blocks().start);
                let step = grid.shard_blocks();
                let runs = blocks.len().div_ceil(step);
                let near = self.linked_to(runs, &|run| {
                    blocks[run * step..].iter().take(step).map(|it| first + it)
                })?;
                self.pull_all(colour, segment, window, Some(&near))
            })
        })
    }

    fn pull_all(
        &self,
        colour: usize,
        segment: &mut Slab,
        window: &Slab,
        near: Option<&Flags>,
    ) -> SearchResult {
        self.engine.for_each_part(self.parallelism, segment, near, &|worker, part| {
            self.engine.check_limits_midway()?;
            self.pull(worker, (colour, part), window, near)
        })
    }

    /// The blocks that hold the frontier or are linked to it, if they are few.
    fn near_frontier(&self, outer: &Plane, blocks: usize) -> SearchResult<Option<Flags>> {
        let (engine, grid) = (self.engine, &self.engine.grids[outer.colour]);
        let is_quick = self.parallelism == Parallelism::AllWorkers
            && engine.fits()
            && engine.share.is_whole()
            && grid.blocks().len() <= FEW_BLOCKS * engine.workers.size();
        if is_quick || blocks * SPARSE >= grid.blocks().len() {
            return Ok(None);
        }
        let step = if self.parallelism == Parallelism::AllWorkers { 1 } else { grid.shards() };
        let own = |run: usize| {
            let blocks =
                grid.blocks_of(run * step).start..grid.blocks_of(run * step + step - 1).end;
            self.frontier.among(blocks).filter(|&block| !engine.is_remote(grid, block))
        };
        engine.unite(self.linked_to(grid.shards() / step.max(1), &own)?).map(Some)
    }

    /// The blocks of so many `runs`, and those that a move leads to from them.
    fn linked_to<I: Iterator<Item = usize>>(
        &self,
        runs: usize,
        blocks_of: &(dyn Fn(usize) -> I + Sync),
    ) -> SearchResult<Flags> {
        let near = self.engine.no_blocks();
        self.engine.workers.for_each(self.parallelism, runs, &|worker, run| {
            for block in blocks_of(run) {
                near.add(block);
                let onward = self.links_for(self.direction.opposite(), block, &mut worker.links);
                onward.iter().for_each(|link| near.add(link.from));
            }
            Ok(())
        })?;
        Ok(near)
    }

    /// The blocks of the frontier that other processes hold, and that can add to `segment`.
    fn remote_sources(
        &self,
        segment: &mut Slab,
        outer: &Plane,
        near: Option<&Flags>,
    ) -> SearchResult<Flags> {
        let (engine, from) = (self.engine, &self.engine.grids[outer.colour]);
        let needed = engine.no_blocks();
        engine.for_each_part(self.parallelism, segment, near, &|worker, part| {
            for (block, &count) in part.blocks.zip(&*part.counts) {
                if near.is_none_or(|near| near.has(block)) && count < self.moves.block_states(block)
                {
                    let sources = self.links(block, &mut worker.links).iter().map(|link| link.from);
                    let sources = sources.filter(|&source| self.frontier.has(source));
                    sources.filter(|&it| engine.is_remote(from, it)).for_each(|it| needed.add(it));
                }
            }
            Ok(())
        })?;
        Ok(needed)
    }

    /// This process's shards of `outer` from which the frontier can reach some `shards`.
    fn source_shards(
        &self,
        (colour, shards): (usize, &[usize]),
        outer: &Plane,
    ) -> SearchResult<Vec<usize>> {
        let (into, from) = (&self.engine.grids[colour], &self.engine.grids[outer.colour]);
        let needed = Flags::new(from.shards());
        self.engine.workers.for_each(self.parallelism, shards.len(), &|worker, index| {
            for block in into.blocks_of(shards[index]) {
                let sources = self.links(block, &mut worker.links).iter().map(|link| link.from);
                for source in sources.filter(|&source| self.frontier.has(source)) {
                    needed.add(from.locate_block(source).0);
                }
            }
            Ok(())
        })?;
        Ok(needed.among(0..from.shards()).filter(|&shard| self.engine.share.has(shard)).collect())
    }

    #[inline]
    fn links<'l>(&self, block: usize, links: &'l mut Vec<Link>) -> &'l [Link] {
        self.links_for(self.direction, block, links)
    }

    /// The links by which a search in `direction` enters `block`.
    #[inline]
    fn links_for<'l>(
        &self,
        direction: Direction,
        block: usize,
        links: &'l mut Vec<Link>,
    ) -> &'l [Link] {
        links.clear();
        match direction {
            Direction::Forward => self.moves.links(block, links),
            Direction::Backward => self.moves.links_out(block, links),
        }
        links
    }

    /// Adds to `part` what one move reaches from the part of the frontier that `window` has.
    fn pull(
        &self,
        Worker { summary, keys, links, buffer: before, .. }: &mut Worker,
        (colour, part): (usize, Part),
        window: &Slab,
        near: Option<&Flags>,
    ) -> SearchResult {
        let (engine, grid) = (self.engine, &self.engine.grids[colour]);
        let SummaryRequest { top, goals } = self.request;
        let may_list = engine.loops.wants_shard(keys, top, colour, grid, part.shard);
        let mut sources = Vec::new();
        let contents = part.words.chunks_exact_mut(grid.block_words).zip(part.counts);
        for (block, (words, count)) in part.blocks.zip(contents) {
            if near.is_some_and(|near| !near.has(block)) {
                continue;
            }
            // 1. Catch up with the outer ball, if it has this block too.
            if !engine.is_coloured
                && let Some(outer_count) = window.count(block).filter(|&more| more > *count)
                && let Some(outer) = window.block(block)
            {
                words.copy_from_slice(outer);
                *count = outer_count;
            }

            // 2. Find the blocks that can add to it.
            if *count == self.moves.block_states(block) {
                continue;
            }
            sources.clear();
            for &link in self.links(block, links).iter().filter(|link| self.frontier.has(link.from))
            {
                if let Some(words) = window.block(link.from) {
                    // Small blocks are too short for the processor to fetch ahead by itself.
                    prefetch(words.as_ptr(), 1);
                    sources.push((link, words));
                }
            }
            if sources.is_empty() {
                continue;
            }

            // 3. Pull, and see what is new.
            let first_rank = grid.first_rank(block);
            let request = SummaryRequest {
                top: if may_list { top } else { 0 },
                goals: goals && self.moves.may_have_goals(block),
            };
            let is_wanted = request.goals || may_list;
            if is_wanted {
                before.clear();
                before.extend_from_slice(words);
            }
            self.moves.pull(block, &sources, words);
            let old = std::mem::replace(count, count_ones(engine.cpu, words));
            if *count > old {
                summary.states += u64::from(*count - old);
                self.gained.add(block);
                if is_wanted {
                    summary.goal_states +=
                        engine.examine(keys, request, first_rank, words, before)?;
                }
            }
        }
        Ok(())
    }
}
