//! Enumerates a puzzle's whole state graph by parallel breadth-first search.

pub mod analysis;
mod engine;
pub mod formats;
pub mod puzzles;
mod solver;
pub mod space;

pub use analysis::{Error, Options, enumerate, hardest, solve};
pub use puzzles::{Metric, Puzzle};
pub use solver::{Solver, State};
pub use space::{GraphKind, Space};
