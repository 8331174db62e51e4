//! Ranks under which a move takes a whole block of states to one other block.
//!
//! Moves pay no heed to which tile is which. So the tiles are sorted into groups, in the order in
//! which the start has them along the snake, and a state is ranked in three parts:
//!
//! | Part | What it says |
//! | --- | --- |
//! | The block | The *pattern*: the cells of the blank, of each outer tile, and of both groups below |
//! | One of 720 words | The order of the six *word tiles* along the snake |
//! | One of 60 bits | The order of the last five, the *bit tiles*. Parity fixes that of the last two |
//!
//! The pattern alone decides what a move does. Most moves take no tile past another of its group,
//! and copy the block as it is. The others reorder its words, or else the bits of every word in the
//! same way. No bit ever leaves its word.
//!
//! A tray with alike tiles has the ranks of [`partial`] instead.

mod blocks;
mod line;
mod order;
mod partial;
mod pattern;
mod shuffle;
#[cfg(test)]
mod tests;

use self::blocks::Blocks;
use self::line::Line;
pub(super) use self::partial::{MAX_DISTINCT, MAX_SETS, Numbering, Partial};
use super::board::Board;
use crate::cpu::Cpu;
use crate::puzzles::Metric;
use crate::space::{Key, Ranking};

/// The ranking of `board`, unless it has too many states to be numbered.
pub(super) fn new<K: Key, const BITS: u32>(
    board: &Board,
    metric: Metric,
    cpu: Cpu,
) -> Option<Box<dyn Ranking<K> + Send>> {
    if board.tray().is_line() {
        return Some(Box::new(Line::<K, BITS>::new(board)));
    }
    if !board.alike().is_empty() {
        return Some(Box::new(Partial::<K, BITS>::new(Numbering::plain(board, metric, cpu)?)));
    }
    Some(Box::new(Blocks::<K, BITS>::new(board, metric, cpu)?))
}
