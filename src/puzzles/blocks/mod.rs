//! Sliding blocks: Klotski, Rush Hour and their kin.

mod board;

pub(crate) use board::{Board, Goal, Lock, MAX_CELLS, MAX_PIECES, Piece, Target, Terrain, Wanted};

use super::{AnySpace, Metric, Rules};

/// The graph of `board` under `metric`. `family` wraps the boards that its states turn into.
pub(crate) fn space(_board: &Board, _metric: Metric, _family: fn(Board) -> Rules) -> AnySpace {
    unimplemented!()
}
