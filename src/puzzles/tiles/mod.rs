//! Sliding tiles: the Fifteen Puzzle, on a board of any size.
//!
//! **Order of moves.** The blank goes up, down, left, right, and a short slide comes before a
//! longer one in the same direction.
//!
//! **Order of states.** Cells are numbered along the *snake*, which runs from the top left corner
//! to and fro along the shorter side of the board, or along the rows of a square:
//!
//! ```text
//! 0 5 6 11
//! 1 4 7 10
//! 2 3 8 9
//! ```
//!
//! States are ordered by the cell of the blank, and then by the cell of each tile, taking the tiles
//! in the order in which the start has them along the snake. Alike tiles take their turns
//! together, by rising cells, where the start has the first of them.

mod board;
mod bounds;
mod goals;
mod notation;
mod packing;
mod pattern;
mod positions;
pub(super) mod puzzle;
mod ranking;
mod regions;
mod sketch;
mod space;
mod symmetry;
mod text;
mod tray;

pub(crate) use board::*;

use self::pattern::Additive;
use self::ranking::Numbering;
use self::space::Tiles;
use super::{AnySpace, FamilySpace, Metric};
use crate::cpu::Cpu;
use crate::space::Key;

/// The graph of `board` under `metric`.
pub(crate) fn space(board: &Board, metric: Metric, cpu: Cpu) -> AnySpace {
    Recipe { whole: board, own: board, metric, cpu, additive: None }.space()
}

/// What a space is made of, before the width of its keys is chosen.
struct Recipe<'a> {
    /// The puzzle whose positions it takes.
    whole: &'a Board,
    /// The board that is searched: the same one, or a pattern of it.
    own: &'a Board,
    metric: Metric,
    cpu: Cpu,
    /// The ranks of an additive pattern.
    additive: Option<Numbering>,
}

impl Recipe<'_> {
    fn space(self) -> AnySpace {
        match self.own.start.len() {
            ..=16 => AnySpace::Bits64(self.boxed::<_, 4>()),
            17..=25 => AnySpace::Bits128(self.boxed::<_, 5>()),
            26..=42 => AnySpace::Bits256(self.boxed::<_, 6>()),
            _ => AnySpace::Bits1152(self.boxed::<_, 8>()),
        }
    }

    fn boxed<K: Key, const BITS: u32>(self) -> Box<dyn FamilySpace<Key = K>> {
        let Self { whole, own, metric, cpu, additive } = self;
        match additive {
            Some(numbering) => Box::new(Additive::<K, BITS>::new(whole, own, numbering)),
            None => Box::new(Tiles::<K, BITS>::new(whole, own, metric, cpu)),
        }
    }
}
