//! The questions: enumerate, solve, hardest and verify, and the results of a census.

mod adjacency;
mod bitmaps;
mod breadth_first;
pub(crate) mod census;
mod choice;
pub(crate) mod deepening;
pub(crate) mod distances;
mod enumerate;
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub(crate) mod graph;
mod hardest;
mod job;
mod kept;
mod layer_sizes;
mod move_names;
mod outcome;
mod results;
pub(crate) mod serialize;
mod solve;
mod symmetry;
mod tables;
mod verify;

pub use census::{Findings, GoalFindings, PieceSet, Totals};
pub use distances::{TableSummary, Tabulation};
pub use enumerate::enumerate;
pub use hardest::hardest;
pub use results::{Answer, Enumeration, Hardest, Position, Run, Solution, Verdict};
pub use solve::solve;
pub(crate) use solve::solve_with;
pub use verify::verify;

#[cfg(feature = "render")]
pub(crate) use crate::engine::SearchResult;
#[doc(hidden)]
pub use crate::engine::Transport;
pub use crate::engine::distances::Entry;
#[cfg(feature = "cli")]
pub(crate) use crate::engine::profile;
pub use crate::engine::{
    Cluster, Engine, Error, Event, Limit, Options, Phase, Progress, Symmetry, Tuning,
};
