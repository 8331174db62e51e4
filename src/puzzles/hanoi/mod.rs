//! The Tower of Hanoi.
#![allow(dead_code)]

mod towers;

pub(crate) use towers::*;

use super::{AnySpace, Metric};
use crate::cpu::Cpu;

/// The graph of `towers`.
pub(crate) fn space(_towers: &Towers, _metric: Metric, _cpu: Cpu) -> AnySpace {
    unimplemented!()
}
