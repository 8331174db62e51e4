//! A code for each rank, gathered layer by layer for a [distance table](crate::engine::distances).
//!
//! Each bit of the codes is a plane of its own, so they are spilled and checkpointed as balls are.

use std::sync::Mutex;

use super::BitmapEngine;
use super::encoded::EncodedPlane;
use super::plane::{Balls, Plane};
use crate::engine::distances::{Coding, Keep};
use crate::engine::{Error, SearchResult, format, lock};

/// The most bits of a code. The plan has room for them all, but most searches need fewer.
const MOST_BITS: u32 = 8;

/// The codes of the layers so far.
#[derive(Default)]
pub(crate) struct CodePlanes {
    /// For each colour, a plane for each bit from the lowest.
    bits: [Vec<Plane>; 2],
    /// In a graph of two colours, the ranks of each that have been given their code.
    coded: [Option<Plane>; 2],
}

/// How a search on bitmaps codes what it is to `keep`.
pub(crate) fn coding(keep: Keep, is_undirected: bool) -> Coding {
    match keep {
        Keep::Smallest if is_undirected => Coding::Modulo3,
        Keep::Smallest | Keep::Whole | Keep::Least => Coding::Whole,
        Keep::Last => Coding::Last,
    }
}

/// The most bits that each rank takes under `coding`, in planes that are coloured or not.
pub(super) fn bits_per_rank(coding: Coding, is_coloured: bool) -> u64 {
    let code_bits = match coding {
        Coding::Whole => MOST_BITS,
        Coding::Modulo3 => 2,
        Coding::Last | Coding::Dead => 1,
    };
    u64::from(code_bits) + u64::from(is_coloured)
}

impl CodePlanes {
    pub fn planes_mut(&mut self) -> impl Iterator<Item = &mut Plane> {
        self.bits.iter_mut().flatten().chain(self.coded.iter_mut().flatten())
    }

    /// Its stored form. Its planes must be in the store.
    pub fn save(&self) -> format::CodePlanes {
        format::CodePlanes {
            bits: self.bits.each_ref().map(|planes| planes.iter().map(Plane::save).collect()),
            coded: self.coded.each_ref().map(|plane| plane.as_ref().map(Plane::save)),
        }
    }

    pub fn restore(format::CodePlanes { bits, coded }: format::CodePlanes) -> Self {
        Self {
            bits: bits.map(|planes| planes.into_iter().map(Plane::restore).collect()),
            coded: coded.map(|plane| plane.map(Plane::restore)),
        }
    }

    /// Sets every code to zero. The ranks that had one are not given another.
    pub fn clear(&mut self) {
        self.bits = Default::default();
    }

    pub(super) fn of_colour(&self, colour: usize) -> &[Plane] {
        &self.bits[colour]
    }
}

impl BitmapEngine<'_> {
    /// Gives `code` to the frontier of `balls`. After a halt it can only be tried again.
    pub fn give_code(&self, planes: &mut CodePlanes, balls: &Balls, code: u32) -> SearchResult {
        // The greatest code is left for dead states.
        if code + 1 >= 1 << MOST_BITS {
            let message = "a table of ranks holds whole distances up to 253: use the table engine";
            return Err(Error::Unsupported(message.to_owned()).into());
        }
        let colour = balls.outer.colour;
        let empty = || Plane::new(colour, EncodedPlane::default());
        let (bits, coded) = (&mut planes.bits[colour], &mut planes.coded[colour]);
        bits.resize_with(bits.len().max(code.ilog2() as usize + 1), empty);
        let coded = self.is_coloured.then(|| coded.get_or_insert_with(empty));
        let older = coded.as_deref().unwrap_or(&balls.inner);
        for (_, plane) in bits.iter_mut().enumerate().filter(|(bit, _)| code >> bit & 1 != 0) {
            self.add_outer(plane, balls, Some(older))?;
        }
        self.context.cluster.agree()?;
        coded.map_or(Ok(()), |coded| self.add_outer(coded, balls, None))
    }

    /// Sets in `plane` the ranks of the outer ball that `older` lacks, in the frontier's blocks.
    fn add_outer(&self, plane: &mut Plane, balls: &Balls, older: Option<&Plane>) -> SearchResult {
        self.load(vec![&mut *plane])?;
        let Balls { outer, frontier, .. } = balls;
        let (grid, initial) = (&self.grids[plane.colour], plane.encoded.clone());
        let wanted = |shard| match frontier {
            Some(frontier) => frontier.has_any(grid.blocks_of(shard)),
            None => outer.may_have(shard),
        };
        let spare = Mutex::new(Vec::new());
        self.rewrite(plane, initial, &wanted, &mut |segment| {
            let shards = Vec::from_iter(segment.shards_mut().filter(|shard| wanted(shard.number)));
            self.workers.for_each_item(
                self.parallelism_for(shards.len()),
                shards,
                &|worker, shard| {
                    let mut buffer = lock(&spare).pop().unwrap_or_default();
                    let new = outer.shard(grid, shard.number, &mut worker.buffer)?;
                    let old =
                        older.map(|it| it.shard(grid, shard.number, &mut buffer)).transpose()?;
                    for (place, block) in grid.blocks_of(shard.number).enumerate() {
                        if frontier.as_ref().is_some_and(|frontier| !frontier.has(block)) {
                            continue;
                        }
                        let span = place * grid.block_words..(place + 1) * grid.block_words;
                        let words = shard.words[span.clone()].iter_mut().zip(&new[span.clone()]);
                        match old {
                            Some(old) => {
                                words.zip(&old[span]).for_each(|((it, new), old)| *it |= new & !old)
                            }
                            None => words.for_each(|(word, new)| *word |= new),
                        }
                    }
                    lock(&spare).push(buffer);
                    // The ranks that have their code must change all together, or not at all.
                    if older.is_some() {
                        self.context.check_limits()
                    } else {
                        self.check_limits_midway()
                    }
                },
            )
        })
    }
}
