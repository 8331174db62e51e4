//! What a census finds. Counts are of real layouts, whatever symmetry it used.

use serde::{Deserialize, Serialize};

use super::Question;
use crate::analysis::{Position, Run};
use crate::space::universe::Tally;

/// Every layout of a board, reachable or not. `P` stands for one layout.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings<P> {
    /// The number of layouts. It is `None` only after a stop that came while they were counted.
    pub layouts: Option<u64>,
    /// The layouts in the tasks that are finished: all of them, unless the census was stopped.
    pub surveyed: u64,
    /// The figures of the whole universe. `None` after a stop.
    pub totals: Option<Totals>,
    /// The number of solvable layouts at each distance. `None` after a stop, or with no goal.
    pub histogram: Option<Vec<u64>>,
    /// The hardest layouts, the farthest first and then in the family's order. `None` after a stop.
    pub positions: Option<Vec<Position<P>>>,
    /// The sets of pieces that have a layout, if the universe is divided by them and was counted.
    pub piece_sets: Option<Vec<PieceSet>>,
    /// How the census went. Its `resumed_from` counts finished tasks, and it stores no `classes`.
    pub run: Run,
}

/// The figures of a universe, or of one set of pieces in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// The number of sets of layouts that moves connect.
    pub components: u64,
    /// The size of the largest.
    pub largest: u64,
    /// The layouts that can reach the goal, or `None` if there is no goal.
    pub solvable_layouts: Option<u64>,
    /// The components that hold a goal, or `None` if there is no goal.
    pub solvable_components: Option<u64>,
    /// The greatest distance to the goal, if any layout is solvable.
    pub distance: Option<usize>,
    /// How many layouts lie at that distance.
    pub count: Option<u64>,
    /// The longest of all shortest paths, if it was asked for.
    pub diameter: Option<usize>,
    /// In Rush Hour, the solvable components whose hardest layout gets easier without any one piece.
    pub minimal: Option<u64>,
}

/// One set of pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceSet {
    /// How many it has of each kind, in the order in which the puzzle first shows them. A kind is
    /// a named piece's label, or else a shape: `2x1` is two wide, and `##/#.` is given by rows.
    pub pieces: Vec<(String, usize)>,
    /// The cells that they leave uncovered, other than walls.
    pub empty_cells: usize,
    /// The number of its layouts.
    pub layouts: u64,
    /// Its figures, unless the census was stopped before it had them.
    pub totals: Option<Totals>,
}

impl Totals {
    pub(super) fn of(tally: &Tally, question: &Question) -> Self {
        Self {
            components: tally.components,
            largest: tally.largest,
            solvable_layouts: question.has_goal.then(|| tally.histogram.iter().sum()),
            solvable_components: question.has_goal.then_some(tally.solvable_components),
            distance: tally.histogram.len().checked_sub(1),
            count: tally.histogram.last().copied(),
            diameter: question.diameter.then_some(tally.diameter),
            minimal: (!question.has_piece_sets).then_some(tally.minimal),
        }
    }
}

impl<P> Findings<P> {
    pub(crate) fn map<T>(self, convert: impl Fn(P) -> T) -> Findings<T> {
        let Self { layouts, surveyed, totals, histogram, positions, piece_sets, run } = self;
        let convert = |Position { state, distance }| Position { state: convert(state), distance };
        let positions = positions.map(|positions| positions.into_iter().map(convert).collect());
        Findings { layouts, surveyed, totals, histogram, positions, piece_sets, run }
    }
}
