//! Permutation puzzles: every move sends pieces from slot to slot, and may twist them.
//!
//! Pancakes, Top-Spin and the cubes are only [`Definition`]s. Keys, moves and ranks are all worked
//! out from a definition, so one from a file is as fast.
//!
//! **Order of moves.** The definition's order. Under `half` a move's powers come in rising order
//! (`R`, `R2`, `R'`), and under `quarter` a move comes before its inverse. Pancakes: the shortest
//! prefix first. Top-Spin and LRX: `L`, `R`, `X`. Cubes: `U`, `R`, `F`, `D`, `L`, `B`. Swaps and
//! reversals: by their first slot, and then by their last.
//!
//! **Order of states.** An *orbit* is a group of slots between which pieces can travel, which is
//! usually a whole set. Take the orbits by their first slots, and the pieces of each by number, one
//! whose orientation is ignored before its like. States are ordered by the slot of each piece in
//! turn, and then by the orientation of each. Identical pieces take their turns in slot order.

mod abstraction;
mod bitmap;
mod bounds;
mod chain;
mod cube;
mod definition;
mod design;
mod labels;
mod layout;
mod mover;
mod net;
mod notation;
mod position;
mod product;
pub(super) mod puzzle;
mod ranking;
mod reach;
mod rows;
mod series;
mod size;
mod skeleton;
mod sketch;
mod space;
mod summary;
mod symmetry;
mod text;
mod timing;
mod transform;

use std::sync::Arc;

pub(crate) use definition::*;
pub(crate) use design::*;
pub(crate) use position::*;
pub(crate) use series::*;
pub(crate) use transform::*;

use self::layout::Layout;
use self::space::Permutations;
use super::{AnySpace, Metric};
use crate::cpu::Cpu;

/// The graph of `position`.
pub(crate) fn space(position: &Position, metric: Metric, cpu: Cpu) -> AnySpace {
    let layout = Arc::new(Layout::new(position.definition(), position.start()));
    match layout.used_bits {
        ..=64 => AnySpace::Bits64(Box::new(Permutations::new(position, layout, metric, cpu))),
        65..=128 => AnySpace::Bits128(Box::new(Permutations::new(position, layout, metric, cpu))),
        129..=256 => AnySpace::Bits256(Box::new(Permutations::new(position, layout, metric, cpu))),
        _ => AnySpace::Bits1152(Box::new(Permutations::new(position, layout, metric, cpu))),
    }
}
