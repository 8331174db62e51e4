//! Lists the first states of a layer only if it may be one of the deepest.
//!
//! To list a layer can mean unranking most of it, and every worker has a cost of its own. A count of the
//! states to come, or a few samples, can show that as many states as are wanted lie deeper.

use hashbrown::HashSet;

use super::bits::{Flags, ones};
use super::plane::Balls;
use super::slab::Slab;
use super::{BitmapEngine, Direction};
use crate::engine::memory::AnyBuffers;
use crate::engine::{DynKey, Error, SearchResult};

/// The states that are expanded to find deeper ones: so many, and so many for each that is wanted.
const SAMPLES: usize = 256;
const SAMPLES_PER_LISTED: usize = 4;
/// How many are expanded at a time.
const SAMPLE_BATCH: usize = 8;

/// The frontier of two resident balls of one colour.
pub(super) struct Frontier<'a> {
    engine: &'a BitmapEngine<'a>,
    inner: &'a Slab,
    outer: &'a Slab,
    blocks: &'a Flags,
}

/// When the first states of a layer are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    Never,
    During,
    /// Once it is made, unless enough states lie deeper.
    Afterwards,
}

impl BitmapEngine<'_> {
    /// When to list `top` states of the next layer of `balls`.
    pub(super) fn listing(&self, balls: &mut Balls, top: usize) -> SearchResult<Listing> {
        if top > 0 && balls.unreached.is_none() {
            balls.unreached = self.count_unreached(balls)?;
        }
        Ok(match balls.unreached {
            _ if top == 0 => Listing::Never,
            // The next layer has the other colour, so all of these lie beyond it.
            Some(counts) if self.is_coloured && counts[balls.outer.colour] >= top as u64 => {
                Listing::Never
            }
            _ if self.is_coloured || !self.fits() => Listing::During,
            // Any other space has cheap ranks or close lower bounds, and gains nothing by samples.
            None if self.costs.is_none() => Listing::During,
            _ => Listing::Afterwards,
        })
    }

    /// For each colour, the states that `balls` lack, if the search is sure to reach them all.
    fn count_unreached(&self, balls: &mut Balls) -> SearchResult<Option<[u64; 2]>> {
        let moves = self.word_moves.as_deref().filter(|moves| moves.is_connected() && self.fits());
        let (Some(moves), mut unreached) = (moves, [0; 2]) else { return Ok(None) };
        for plane in
            [&mut balls.outer, &mut balls.inner].into_iter().take(1 + usize::from(self.is_coloured))
        {
            let slab = plane.slab.as_mut().expect("the planes are loaded");
            let parallelism = self.parallelism(self.grids[0].blocks().len() as u64 / 16);
            let summary = self.summarise(0, || {
                self.for_each_part(parallelism, slab, None, &|worker, part| {
                    for (block, &count) in part.blocks.zip(&*part.counts) {
                        worker.summary.states += u64::from(moves.block_states(block) - count);
                    }
                    Ok(())
                })
            })?;
            unreached[plane.colour] = summary.states;
        }
        Ok(Some(unreached))
    }
}

impl<'a> Frontier<'a> {
    /// The engine must [list afterwards](Listing::Afterwards), and have advanced `balls`.
    pub fn new(engine: &'a BitmapEngine<'a>, balls: &'a Balls) -> Self {
        let parts = (&balls.inner.slab, &balls.outer.slab, &balls.frontier);
        let (Some(inner), Some(outer), Some(blocks)) = parts else {
            unreachable!("resident balls have their frontier after a layer");
        };
        Self { engine, inner, outer, blocks }
    }

    /// The first `top` of its `width` states, or none if a search in `direction` finds as many more.
    pub fn first_states(
        &self,
        width: u64,
        direction: Direction,
        top: usize,
    ) -> SearchResult<Vec<DynKey>> {
        let samples = top.saturating_mul(SAMPLES_PER_LISTED).saturating_add(SAMPLES);
        let (engine, grid) = (self.engine, &self.engine.grids[0]);
        // A process can judge only the samples, and the successors, that lie in its own share.
        let spread = samples.saturating_mul(engine.share.processes().pow(2));
        let has_deeper = || engine.context.cluster.any(self.leads_to(top, direction, spread)?);
        if width > samples as u64 && has_deeper()? {
            return Ok(Vec::new());
        }
        let summary = engine.summarise(top, || {
            engine.workers.for_each(engine.parallelism(width), grid.shards(), &|worker, shard| {
                for block in self.blocks.among(grid.blocks_of(shard)) {
                    let ([after, before], rank) = (self.words(block), grid.first_rank(block));
                    engine.loops.note_first(&mut worker.keys, top, rank, after, before)?;
                    engine.check_limits_midway()?;
                }
                Ok(())
            })
        })?;
        Ok(summary.first)
    }

    /// Whether about so many `samples`, from blocks all over the plane, lead to `count` new states.
    fn leads_to(&self, count: usize, direction: Direction, samples: usize) -> Result<bool, Error> {
        let (loops, grid) = (&self.engine.loops, &self.engine.grids[0]);
        let blocks = self.blocks.count();
        let states_of = |block| {
            let [after, before] = self.words(block);
            let words = after.iter().zip(before).zip((grid.first_rank(block)..).step_by(64));
            let states = words.flat_map(|((after, before), rank)| {
                ones(after & !before).map(move |place| rank + place)
            });
            states.take(samples.div_ceil(blocks))
        };
        let sampled = self.blocks.among(grid.blocks()).step_by(blocks.div_ceil(samples));
        let mut states = sampled.flat_map(states_of).peekable();
        let (mut keys, mut deeper) = (AnyBuffers::default(), HashSet::new());
        while deeper.len() < count && states.peek().is_some() {
            loops.expand(
                &mut keys,
                &Vec::from_iter(states.by_ref().take(SAMPLE_BATCH)),
                direction,
            )?;
            let successors = loops.rank_successors(&mut keys).into_iter();
            deeper.extend(successors.filter(|&rank| self.outer.get(rank) == Some(false)));
        }
        Ok(deeper.len() >= count)
    }

    /// The words of `block` in the outer ball and in the inner one.
    fn words(&self, block: usize) -> [&[u64]; 2] {
        [self.outer, self.inner].map(|slab| slab.block(block).unwrap_or_default())
    }
}
