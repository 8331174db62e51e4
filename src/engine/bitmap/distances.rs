//! [Planes of codes](super::codes) as the body of a [distance table](crate::engine::distances).

use std::sync::Mutex;

use super::BitmapEngine;
use super::codes::CodePlanes;
use super::plane::{Balls, Plane};
use crate::engine::distances::{Body, Coding, Contents, FileWriter};
use crate::engine::{Error, SearchResult, lock};

/// Takes the number of a shard's first block, and the shard's codes.
type DeliverCodes<'a> = &'a mut dyn FnMut(usize, &[u8]) -> Result<(), Error>;

/// The making of the packed codes.
struct Packer<'a> {
    engine: &'a BitmapEngine<'a>,
    planes: &'a CodePlanes,
    /// The ranks that this plane lacks are dead, and get this code.
    dead: Option<(&'a Plane, u32)>,
    /// One of 1, 2, 4 and 8.
    code_bits: usize,
    /// For each byte, its bits that far apart.
    spread: [u64; 256],
}

impl BitmapEngine<'_> {
    /// Writes the code of every rank. `balls` are those of the search that gave the codes.
    pub fn write_table(
        &self,
        (planes, balls): (&CodePlanes, &Balls),
        contents: &Contents,
        out: &mut FileWriter,
    ) -> SearchResult<Body> {
        let has_dead = contents.coding == Coding::Whole && contents.dead > 0;
        let dead = has_dead.then(|| (&balls.outer, contents.dead_code()));
        let planes_used = (0..2).map(|colour| planes.of_colour(colour).len()).fold(1, usize::max);
        let code_bits = dead.map_or(0, |(_, code)| code.ilog2() as usize + 1).max(planes_used);
        let (packer, codes) =
            (Packer::new(self, planes, dead, code_bits.next_power_of_two()), out.offset());
        packer.run(&mut |_, bytes| out.write(bytes))?;
        let (count, code_bits) =
            (8 * (out.offset() - codes) / packer.code_bits as u64, packer.code_bits as u32);
        Ok(Body::Ranked { codes, count, code_bits })
    }

    /// Writes, for the blocks that [share their entries](crate::space::WordMoves::entry_block), the
    /// least whole code at each place. Gives the number of entries at each distance too.
    pub fn write_least(
        &self,
        planes: &CodePlanes,
        out: &mut FileWriter,
    ) -> SearchResult<(Body, Vec<u64>)> {
        let moves = self.word_moves.as_deref().expect("only word moves share entries");
        let (codes, size) = (out.offset(), 64 * self.grids[0].block_words);
        // Four sets of counts, because neighbours often have one code, and each count waits for the last.
        let (mut least, mut counts) = (Vec::<u8>::new(), [[0_u64; 256]; 4]);
        let mut write = |entries: &[u8]| {
            for four in entries.as_chunks::<4>().0 {
                counts
                    .iter_mut()
                    .zip(four)
                    .for_each(|(counts, &code)| counts[usize::from(code)] += 1);
            }
            out.write(entries)
        };
        Packer::new(self, planes, None, 8).run(&mut |first, bytes| {
            for (block, codes) in (first..).zip(bytes.chunks_exact(size)) {
                if block == 0 || moves.entry_block(block) != moves.entry_block(block - 1) {
                    least.extend_from_slice(codes);
                    continue;
                }
                // Zero is for no state, so it loses to every code.
                let lesser = |one: u8, other: u8| one.wrapping_sub(1).min(other.wrapping_sub(1));
                let shared = least.rchunks_exact_mut(size).next().into_iter().flatten();
                shared.zip(codes).for_each(|(it, &code)| *it = lesser(*it, code).wrapping_add(1));
            }
            let finished = least.len() - size;
            write(&least[..finished]).map(|()| drop(least.drain(..finished)))
        })?;
        write(&least)?;
        let mut histogram =
            Vec::from_iter((1..256).map(|code| counts.iter().map(|it| it[code]).sum()));
        histogram
            .truncate(histogram.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        Ok((Body::Ranked { codes, count: out.offset() - codes, code_bits: 8 }, histogram))
    }
}

impl<'a> Packer<'a> {
    fn new(
        engine: &'a BitmapEngine<'a>,
        planes: &'a CodePlanes,
        dead: Option<(&'a Plane, u32)>,
        code_bits: usize,
    ) -> Self {
        let spread =
            |byte: usize| (0..8).map(|bit| (byte as u64 >> bit & 1) << (bit * code_bits)).sum();
        Self { engine, planes, dead, code_bits, spread: std::array::from_fn(spread) }
    }

    /// Passes the codes of each shard in turn to `deliver`, after the number of its first block. Of
    /// several processes, only the first is passed any.
    fn run(&self, deliver: DeliverCodes) -> SearchResult {
        let BitmapEngine { grids, workers, context, is_coloured, share, .. } = self.engine;
        let batch = context.cluster.gather(workers.size())?.into_iter().min().unwrap_or(1);
        let packed = Vec::from_iter((0..batch).map(|_| Mutex::new(Vec::new())));
        for (colour, grid) in grids.iter().enumerate().take(1 + usize::from(*is_coloured)) {
            for first in (0..grid.shards()).step_by(batch) {
                context.check_limits()?;
                let count = batch.min(grid.shards() - first);
                workers.for_each(
                    self.engine.parallelism_for(grid.shards()),
                    count,
                    &|worker, at| {
                        if share.has(first + at) {
                            self.pack(
                                colour,
                                first + at,
                                &mut worker.buffer,
                                &mut lock(&packed[at]),
                            )?;
                        }
                        Ok(())
                    },
                )?;
                for (shard, bytes) in (first..).zip(&packed[..count]) {
                    let (mut bytes, owner) = (lock(bytes), share.owner(shard));
                    if owner != 0 {
                        let mut messages = vec![Vec::new(); share.processes()];
                        messages[0] =
                            if share.has(shard) { std::mem::take(&mut bytes) } else { Vec::new() };
                        *bytes = context.cluster.exchange(messages)?.swap_remove(owner);
                    }
                    if context.cluster.rank() == 0 {
                        deliver(grid.blocks_of(shard).start, &bytes)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Replaces `bytes` by the codes of one shard.
    fn pack(
        &self,
        colour: usize,
        shard: usize,
        buffer: &mut Vec<u64>,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let grid = &self.engine.grids[colour];
        bytes.clear();
        bytes.resize(grid.blocks_of(shard).len() * grid.block_words * 8 * self.code_bits, 0);
        for (bit, plane) in self.planes.of_colour(colour).iter().enumerate() {
            self.add(plane.shard(grid, shard, buffer)?, 0, 1 << bit, bytes);
        }
        if let Some((seen, code)) = self.dead {
            self.add(seen.shard(grid, shard, buffer)?, u64::MAX, code.into(), bytes);
        }
        Ok(())
    }

    /// Adds `code` to the ranks whose bit in `words` differs from that in `flip`.
    fn add(&self, words: &[u64], flip: u64, code: u64, bytes: &mut [u8]) {
        match self.code_bits {
            1 => self.add_codes::<1>(words, flip, code, bytes),
            2 => self.add_codes::<2>(words, flip, code, bytes),
            4 => self.add_codes::<4>(words, flip, code, bytes),
            _ => self.add_codes::<8>(words, flip, code, bytes),
        }
    }

    /// Eight codes take `BITS` bytes.
    fn add_codes<const BITS: usize>(&self, words: &[u64], flip: u64, code: u64, bytes: &mut [u8]) {
        for (word, groups) in
            words.iter().zip(bytes.as_chunks_mut::<BITS>().0.as_chunks_mut::<8>().0)
        {
            if *word == flip {
                continue;
            }
            for (group, byte) in groups.iter_mut().zip((word ^ flip).to_le_bytes()) {
                let mut old = [0; 8];
                old[..BITS].copy_from_slice(group);
                let new = u64::from_le_bytes(old) | (self.spread[usize::from(byte)] * code);
                group.copy_from_slice(&new.to_le_bytes()[..BITS]);
            }
        }
    }
}
