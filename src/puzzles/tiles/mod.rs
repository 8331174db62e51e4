//! Sliding tiles.
#![allow(dead_code)]

mod board;

pub(crate) use board::*;

use super::{AnySpace, Metric};
use crate::cpu::Cpu;

/// The graph of `board`.
pub(crate) fn space(_board: &Board, _metric: Metric, _cpu: Cpu) -> AnySpace {
    unimplemented!()
}
