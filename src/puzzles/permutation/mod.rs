//! Permutation puzzles.
#![allow(dead_code)]

mod definition;
mod design;
mod position;
mod transform;

#[allow(unused_imports)]
pub(crate) use {definition::*, design::*, position::*, transform::*};

use super::{AnySpace, Metric};
use crate::cpu::Cpu;

/// The graph of `position`.
pub(crate) fn space(_position: &Position, _metric: Metric, _cpu: Cpu) -> AnySpace {
    unimplemented!()
}
