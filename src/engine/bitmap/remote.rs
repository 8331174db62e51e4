//! What the processes of a cluster send to each other: blocks of a plane, and sets of blocks.
//!
//! A block that another process holds is read as one in the store is, through a window. Every process
//! makes the same calls here, whether it needs anything or not, because it may have to answer.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::BitmapEngine;
use super::bits::{Flags, ones};
use super::codec::{decode, encode};
use super::grid::Grid;
use super::plane::Plane;
use super::slab::Slab;
use crate::engine::cluster::mismatch;
use crate::engine::{SearchResult, lock};

/// The blocks of one shard that a window is to have, and their room in it.
struct Piece<'a> {
    blocks: &'a [usize],
    words: &'a mut [u64],
}

impl BitmapEngine<'_> {
    /// Adds to `blocks` those that any other process has in its own set.
    pub(super) fn unite(&self, blocks: Flags) -> SearchResult<Flags> {
        if !self.share.is_whole() {
            let (mut words, mut message) = (blocks.words(), Vec::new());
            encode(&words, &mut message);
            for message in self.context.cluster.exchange(vec![message; self.share.processes()])? {
                decode(&message, &mut words).ok_or_else(mismatch)?;
                blocks.add_words(&words);
            }
        }
        Ok(blocks)
    }

    /// Shows `visit` the `needed` blocks of `plane`, which other processes hold, a window at a time. In
    /// that window each block is a shard.
    pub(super) fn for_each_remote_window(
        &self,
        plane: &Plane,
        needed: &Flags,
        visit: &mut dyn FnMut(&Slab) -> SearchResult,
    ) -> SearchResult {
        let (grid, mut room) = (&self.grids[plane.colour], lock(&self.remote_window));
        let window = room.as_mut().expect("the window is made with the planes");
        let mut needed = needed.among(grid.blocks());
        loop {
            let blocks =
                Vec::from_iter(needed.by_ref().take(self.plan.remote * grid.shard_blocks()));
            if !self.context.cluster.any(!blocks.is_empty())? {
                return Ok(());
            }
            let first = grid.blocks().start;
            window.assign(grid.by_blocks(), &Vec::from_iter(blocks.iter().map(|it| it - first)));
            self.fetch(plane, &blocks, window.words_mut())?;
            visit(window)?;
        }
    }

    /// Makes the room for that window, if there are other processes.
    pub(super) fn make_remote_window(&self) -> SearchResult {
        let (grid, mut room) = (&self.grids[0], lock(&self.remote_window));
        if room.is_none() && !self.share.is_whole() {
            *room = Some(Slab::new(grid.by_blocks(), self.plan.remote * grid.shard_blocks())?);
        }
        Ok(())
    }

    /// Fills `words` with the ascending `blocks` of `plane`, in rounds of a bounded size.
    fn fetch(&self, plane: &Plane, blocks: &[usize], mut words: &mut [u64]) -> SearchResult {
        let (grid, cluster) = (&self.grids[plane.colour], &self.context.cluster);
        let shard_of = |block: &usize| grid.locate_block(*block).0;
        let mut queues = Vec::from_iter((0..cluster.ranks()).map(|_| VecDeque::new()));
        for blocks in blocks.chunk_by(|first, second| shard_of(first) == shard_of(second)) {
            let words = words.split_off_mut(..blocks.len() * grid.block_words).unwrap_or_default();
            queues[self.share.owner(shard_of(&blocks[0]))].push_back(Piece { blocks, words });
        }
        while cluster.any(queues.iter().any(|queue| !queue.is_empty()))? {
            let asked = Vec::from_iter(queues.iter_mut().map(|queue| {
                let mut room = self.plan.message * grid.shard_words();
                let fits = |piece: &Piece| room.checked_sub(piece.words.len()).map(|it| room = it);
                let count = queue.iter().map_while(fits).count();
                Vec::from_iter(queue.drain(..count))
            }));
            let requests = cluster.exchange(asked.iter().map(|it| request(grid, it)).collect())?;
            let replies = cluster.exchange(self.replies(plane, &requests)?)?;
            let mut filled = Vec::new();
            for (pieces, mut reply) in asked.into_iter().zip(replies.iter().map(Vec::as_slice)) {
                for piece in pieces {
                    filled.push((piece.words, take_code(&mut reply).ok_or_else(mismatch)?));
                }
            }
            self.workers.for_each_item(self.parallelism_for(filled.len()), filled, &|_, it| {
                Ok(decode(it.1, it.0).ok_or_else(mismatch)?)
            })?;
        }
        Ok(())
    }

    /// For each piece of each request, the length of the code of its blocks and that code.
    fn replies(&self, plane: &Plane, requests: &[Vec<u8>]) -> SearchResult<Vec<Vec<u8>>> {
        let grid = &self.grids[plane.colour];
        let entries = requests.iter().map(|it| it.as_chunks::<8>().0.chunks(entry_words(grid)));
        let pieces = Vec::from_iter(entries.clone().flatten());
        let codes = Vec::from_iter(pieces.iter().map(|_| Mutex::new(Vec::new())));
        self.workers.for_each(
            self.parallelism_for(pieces.len()),
            pieces.len(),
            &|worker, at| {
                let mut entry = pieces[at].iter().map(|&word| u64::from_le_bytes(word));
                let shard = entry.next().unwrap_or_default() as usize;
                let words = plane.shard(grid, shard, &mut worker.buffer)?;
                worker.gathered.clear();
                for (mask, first) in entry.zip((0..).step_by(64)) {
                    for start in ones(mask).map(|place| (first + place as usize) * grid.block_words)
                    {
                        worker.gathered.extend_from_slice(&words[start..][..grid.block_words]);
                    }
                }
                encode(&worker.gathered, &mut lock(&codes[at]));
                Ok(())
            },
        )?;
        let mut codes = codes.iter().map(|code| std::mem::take(&mut *lock(code)));
        let reply = |count: usize| {
            let coded =
                codes.by_ref().take(count).map(|it| [(it.len() as u64).to_le_bytes().into(), it]);
            Vec::from_iter(coded.flatten()).concat()
        };
        Ok(entries.map(|entries| entries.len()).map(reply).collect())
    }
}

/// The words that ask for one piece: its shard, and a bit for each block of the shard.
fn entry_words(grid: &Grid) -> usize {
    1 + grid.shard_blocks().div_ceil(64)
}

fn request(grid: &Grid, pieces: &[Piece]) -> Vec<u8> {
    let mut words = vec![0_u64; pieces.len() * entry_words(grid)];
    for (piece, entry) in pieces.iter().zip(words.chunks_mut(entry_words(grid))) {
        for (shard, place) in piece.blocks.iter().map(|&block| grid.locate_block(block)) {
            entry[0] = shard as u64;
            entry[1 + place / 64] |= 1 << (place % 64);
        }
    }
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

fn take_code<'a>(reply: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u64::from_le_bytes(*reply.split_off(..8)?.first_chunk()?);
    reply.split_off(..length as usize)
}
