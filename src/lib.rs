//! Enumerates a puzzle's whole state graph by parallel breadth-first search.

pub mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod engine;
pub mod formats;
pub mod puzzles;
#[cfg(feature = "cli")]
mod render;
mod solver;
pub mod space;

pub use analysis::{Error, Options, enumerate, hardest, solve, verify};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use puzzles::{Metric, Puzzle};
pub use solver::{Solver, State};
pub use space::{GraphKind, Space};
