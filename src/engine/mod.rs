//! Layers from a space.

mod error;
mod options;

pub use error::Error;
pub use options::{Engine, Event, Limit, Options, Phase, Progress, Symmetry, Tuning};
