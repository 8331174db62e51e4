//! Moves on bitmaps, for any puzzle with enough lone pieces.
//!
//! The last levels of the [chain](super::chain) are a group H of relabellings, and a block is all
//! relabellings `r·h` of one state `r`. Relabelling commutes with moves. So if a move takes `r` to
//! `r'·s`, it takes every `r·h` to `r'·(s·h)`: one block onto another, shuffled by `s`. The links
//! of a block are therefore just the ranks of its first state's successors, and all of its states
//! are legal or not together, and have as many successors.
//!
//! The same holds again inside H, for the last few levels: a group of at most 128, whose cosets are
//! the [units](Shape) of a block. A [route](routes) says where `s` takes each unit and by which
//! element of that small group, and [`gather`] shuffles a unit's bits in a few instructions.

mod gather;
mod pull;
mod routes;
mod shape;

use std::sync::OnceLock;

pub(super) use shape::Shape;

use self::pull::Puller;
use super::space::Permutations;
use crate::space::{Key, Link, Space, WordMoves};

/// The most links that are remembered, at eight bytes each. Others are worked out at every use.
const MAX_KEPT_LINKS: usize = 1 << 20;

pub(super) struct Bitmaps<K> {
    pub shape: Shape,
    puller: OnceLock<Puller>,
    /// For the first blocks.
    notes: OnceLock<Vec<OnceLock<Note<K>>>>,
}

/// What is known of a block.
struct Note<K> {
    /// The [index](super::ranking::Numbering::index) of each distinct successor of its first state.
    successors: Box<[u64]>,
    least: OnceLock<K>,
}

impl<K> Bitmaps<K> {
    pub fn new(shape: Shape) -> Self {
        Self { shape, puller: OnceLock::new(), notes: OnceLock::new() }
    }
}

impl<K: Key> Permutations<K> {
    fn bitmaps(&self) -> &Bitmaps<K> {
        self.numbered().bitmaps.as_ref().expect("word moves are offered only with bitmaps")
    }

    fn first_state(&self, block: usize) -> K {
        self.layout.pack(&self.numbered().cells(block as u64 * self.bitmaps().shape.block_states()))
    }

    fn with_note<T>(&self, block: usize, read: impl FnOnce(&Note<K>) -> T) -> T {
        let Bitmaps { shape, notes, .. } = self.bitmaps();
        let notes = notes.get_or_init(|| {
            let blocks = self.numbered().count() / shape.block_states();
            let room = MAX_KEPT_LINKS / (self.mover.effects.len() + size_of::<Note<K>>() / 8 + 3);
            (0..blocks.min(room as u64)).map(|_| OnceLock::new()).collect()
        });
        match notes.get(block) {
            Some(note) => read(note.get_or_init(|| self.note(block))),
            None => read(&self.note(block)),
        }
    }

    fn note(&self, block: usize) -> Note<K> {
        let (state, mut successors) = (self.first_state(block), Vec::new());
        if self.mover.is_legal(state) {
            self.successors(state, &mut successors);
        }
        let index = |successor| self.numbered().index(&self.layout.unpack(successor));
        Note { successors: successors.into_iter().map(index).collect(), least: OnceLock::new() }
    }
}

impl<K: Key> WordMoves<K> for Permutations<K> {
    fn block_words(&self) -> usize {
        self.bitmaps().shape.block_words()
    }

    fn block_states(&self, block: usize) -> u32 {
        let is_legal = !self.mover.has_bans() || self.mover.is_legal(self.first_state(block));
        if is_legal { self.bitmaps().shape.block_states() as u32 } else { 0 }
    }

    fn links(&self, block: usize, links: &mut Vec<Link>) {
        let size = self.bitmaps().shape.block_states();
        let link = |index: &u64| Link::new((index / size) as usize, index % size);
        self.with_note(block, |note| links.extend(note.successors.iter().map(link)));
    }

    fn pull(&self, _block: usize, sources: &[(Link, &[u64])], into: &mut [u64]) {
        let (chain, Bitmaps { shape, puller, .. }) = (&self.numbered().chain, self.bitmaps());
        puller.get_or_init(|| Puller::new(chain, *shape, self.cpu)).pull(chain, sources, into);
    }

    fn lower_bound(&self, rank: u64) -> Option<K> {
        let shape = self.bitmaps().shape;
        let block = rank / (64 * shape.block_words() as u64);
        let least = || {
            let cells =
                self.numbered().least_cells(block * shape.block_states(), shape.block_level);
            self.layout.pack(&cells)
        };
        Some(self.with_note(block as usize, |note| *note.least.get_or_init(least)))
    }

    fn count_degrees(
        &self,
        block: usize,
        states: &[u64],
        count: &mut dyn FnMut(usize, u64),
    ) -> bool {
        let states = pull::count_bits(self.cpu, states);
        if states > 0 {
            count(self.with_note(block, |note| note.successors.len()), states);
        }
        true
    }
}
