//! The questions: enumerate, solve, hardest and verify.

mod results;

pub use results::{Enumeration, Hardest, Position, Run, Solution, Verdict};

pub use crate::engine::{Engine, Error, Event, Limit, Options, Phase, Progress, Symmetry, Tuning};
use crate::space::Space;

/// Finds every state that can be reached from the start.
pub fn enumerate<S: Space>(_space: &S, _options: &Options) -> Result<Enumeration<S::Key>, Error> {
    unimplemented!()
}

/// Finds a shortest solution.
pub fn solve<S: Space>(_space: &S, _options: &Options) -> Result<Solution<S::Key>, Error> {
    unimplemented!()
}

/// Finds the reachable positions that are farthest from the goal.
pub fn hardest<S: Space>(_space: &S, _options: &Options) -> Result<Hardest<S::Key>, Error> {
    unimplemented!()
}
