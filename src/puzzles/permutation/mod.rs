//! Permutation puzzles.
#![allow(dead_code)]

mod position;

pub(crate) use position::*;

use super::{AnySpace, Metric};
use crate::cpu::Cpu;

/// The graph of `position`.
pub(crate) fn space(_position: &Position, _metric: Metric, _cpu: Cpu) -> AnySpace {
    unimplemented!()
}
