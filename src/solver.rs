//! The questions, asked of a [`Puzzle`] whose key width is known only once it is loaded.

use crate::analysis::{Enumeration, Error, Hardest, Options, Solution, Verdict};
use crate::puzzles::{AnySpace, Metric, Puzzle};

/// A [`Puzzle`] under one metric, ready to be searched.
pub struct Solver {
    puzzle: Puzzle,
    metric: Metric,
    space: AnySpace,
}

/// A state of the [`Solver`] that returned it. It means nothing to any other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State(Box<[u64]>);

impl Solver {
    /// Prepares `puzzle` under `metric`, or under its default. Fails if it lacks that metric.
    pub fn new(_puzzle: &Puzzle, _metric: Option<Metric>) -> Result<Self, Error> {
        unimplemented!()
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// See [`enumerate`](crate::enumerate).
    pub fn enumerate(&self, _options: &Options) -> Result<Enumeration<State>, Error> {
        unimplemented!()
    }

    /// See [`solve`](crate::solve).
    pub fn solve(&self, _options: &Options) -> Result<Solution<State>, Error> {
        unimplemented!()
    }

    /// See [`hardest`](crate::hardest).
    pub fn hardest(&self, _options: &Options) -> Result<Hardest<State>, Error> {
        unimplemented!()
    }

    /// See [`verify`](crate::verify).
    pub fn verify(&self, _moves: &[&str]) -> Result<Verdict, Error> {
        unimplemented!()
    }

    /// The start.
    pub fn start(&self) -> State {
        unimplemented!()
    }

    /// The states one move from `state`, in the family's order of moves.
    pub fn successors(&self, _state: &State) -> Vec<State> {
        unimplemented!()
    }

    /// The same puzzle, under this solver's metric, started from `state`.
    pub fn puzzle_at(&self, _state: &State) -> Puzzle {
        unimplemented!()
    }

    /// The same for each state of a solution's path. Pieces keep their labels along it.
    pub fn puzzles_along(&self, _path: &[State]) -> Vec<Puzzle> {
        unimplemented!()
    }
}
