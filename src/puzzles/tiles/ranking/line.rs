//! A board of one row or column.

use crate::puzzles::tiles::board::{BLANK, Board};
use crate::puzzles::tiles::packing::Packing;
use crate::space::{Key, Ranking};

/// The tiles keep their order, so a state's rank is the cell of its blank.
pub(super) struct Line<K, const BITS: u32> {
    packing: Packing<K, BITS>,
    train: Vec<u8>,
}

impl<K: Key, const BITS: u32> Line<K, BITS> {
    pub fn new(board: &Board) -> Self {
        Self { packing: Packing::new(board.start.len()), train: board.train(&board.start) }
    }
}

impl<K: Key, const BITS: u32> Ranking<K> for Line<K, BITS> {
    fn rank_count(&self) -> u64 {
        self.train.len() as u64 + 1
    }

    fn rank(&self, state: K) -> u64 {
        self.packing.blank(state) as u64
    }

    fn unrank(&self, rank: u64) -> Option<K> {
        let (before, after) = self.train.split_at_checked(rank as usize)?;
        Some(Packing::<K, BITS>::pack(&[before, &[BLANK], after].concat()))
    }
}
