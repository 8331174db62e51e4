//! Sliding blocks: Klotski, Rush Hour and their kin.
//!
//! A [`Board`] is sorted into [kinds](kind) of interchangeable pieces, each kind gets a field of the
//! key ([`layout`]) in its [`model`], and a [`generator`] makes moves for 64 states at a time.

mod anchors;
mod board;
mod cells;
mod census;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(super) mod editor;
mod generator;
mod goal;
mod goal_states;
mod kind;
mod layout;
mod leading;
mod lookups;
mod model;
mod notation;
pub(super) mod puzzle;
mod ranking;
mod sets;
mod shapes;
mod shifts;
mod sketch;
mod space;
mod summary;
mod symmetry;
pub(super) mod text;

pub(crate) use board::{Board, Goal, Lock, MAX_CELLS, MAX_PIECES, Piece, Target, Terrain, Wanted};
use cells::Cells;
pub(crate) use census::BlockUniverse;
pub(crate) use space::space;

use crate::space::{Key, Wide};

// No field is wider than a list of its pieces' cells.
const _: () = assert!(MAX_PIECES * MAX_CELLS.ilog2() as usize <= Wide::<18>::BITS as usize);
const _: () = assert!(MAX_CELLS <= <Wide<8> as Cells>::CAPACITY);
