//! Makes a layer by [`WordMoves`](crate::space::WordMoves): each block pulls whole words from the blocks linked to it.
//!
//! A worker owns the shard that it writes, so nothing is atomic but a flag for each block.

use super::bits::{Flags, count_ones};
use super::plane::{Balls, Plane};
use super::slab::{ShardMut, Slab};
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
    /// Makes the inner ball of `balls` the next one.
    pub fn run(&self, Balls { inner, outer, .. }: &mut Balls) -> SearchResult {
        let (engine, colour) = (self.engine, inner.colour);
        let _expanding = Expanding::begin();
        let near = self.near_frontier(outer)?;
        let near = near.as_ref();
        let grid = &engine.grids[colour];
        let wanted = |shard| near.is_none_or(|near| near.has_any(grid.blocks_of(shard)));
        let initial =
            if engine.is_coloured { inner.encoded.clone() } else { outer.encoded.clone() };
        engine.rewrite(inner, initial, &wanted, &mut |segment| {
            let numbers: Vec<_> = segment.shards().iter().copied().filter(|&s| wanted(s)).collect();
            let sources = || self.source_shards((colour, &numbers), outer);
            engine.for_each_window(outer, sources, |window| {
                let shards = segment.shards_mut().filter(|shard| wanted(shard.number)).collect();
                engine.workers.for_each_item(self.parallelism, shards, &|worker, shard| {
                    engine.check_limits_midway()?;
                    self.pull(worker, (colour, shard), window, near)
                })
            })
        })
    }

    /// The blocks that hold the frontier or are linked to it, if they are few.
    fn near_frontier(&self, outer: &Plane) -> SearchResult<Option<Flags>> {
        let grid = &self.engine.grids[outer.colour];
        if self.frontier.count() * SPARSE >= grid.blocks().len() {
            return Ok(None);
        }
        let near = self.engine.no_blocks();
        self.engine.workers.for_each(self.parallelism, grid.shards(), &|worker, shard| {
            for block in self.frontier.among(grid.blocks_of(shard)) {
                near.add(block);
                let onward = self.links_for(self.direction.opposite(), block, &mut worker.links);
                onward.iter().for_each(|link| near.add(link.from));
            }
            Ok(())
        })?;
        Ok(Some(near))
    }

    /// The shards of `outer` from which the frontier can reach some `shards`.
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
        Ok(needed.among(0..from.shards()).collect())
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

    /// Adds to `shard` what one move reaches from the part of the frontier that `window` has.
    fn pull(
        &self,
        Worker { summary, keys, links, buffer: before, .. }: &mut Worker,
        (colour, shard): (usize, ShardMut),
        window: &Slab,
        near: Option<&Flags>,
    ) -> SearchResult {
        let (engine, grid) = (self.engine, &self.engine.grids[colour]);
        let SummaryRequest { top, goals } = self.request;
        let may_list = engine.loops.wants_shard(keys, top, colour, grid, shard.number);
        let mut sources = Vec::new();
        let contents = shard.words.chunks_exact_mut(grid.block_words).zip(shard.counts);
        for (block, (words, count)) in grid.blocks_of(shard.number).zip(contents) {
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
