//! Bloxorz: a 1x1x2 block rolls over tiles, switches and bridges to a hole.

mod level;
mod wiring;

pub(crate) use level::*;

use super::AnySpace;

/// The graph of `level`.
pub(crate) fn space(_level: &Level) -> AnySpace {
    unimplemented!()
}
