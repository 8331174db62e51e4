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
    /// In a census of [shapes](crate::Census::shapes), the first of the hardest puzzles of one piece,
    /// of two, and so on. An entry is `None` if no such puzzle has a solution. `None` after a stop.
    pub hardest_by_pieces: Option<Vec<Option<Position<P>>>>,
    /// The hardest layouts for [every goal](crate::Census::with_goals), if that was asked for. `None`
    /// after a stop.
    pub goals: Option<Vec<GoalFindings<P>>>,
    /// If the diameter was asked for, a puzzle that starts at one of its ends, and has the other as
    /// its goal. `None` after a stop.
    pub diameter_puzzle: Option<P>,
    /// After a stop, one of the hardest layouts that were found, unless
    /// [`Options::top`](crate::Options::top) is zero. Harder ones may exist.
    pub best_so_far: Option<Position<P>>,
    /// How the census went. Its `resumed_from` counts finished tasks, and it stores no `classes`.
    pub run: Run,
}

/// The hardest layouts for one place of the named piece as the goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GoalFindings<P> {
    /// The row and the column, from zero, of the top left corner of the piece's bounding box.
    pub goal: [usize; 2],
    /// The greatest distance to it. It is `None` if no layout has the piece there.
    pub distance: Option<usize>,
    /// How many layouts lie at that distance.
    pub count: u64,
    /// The first of them, with this goal.
    pub position: Option<P>,
}

/// The figures of a universe, or of one set of pieces in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// The number of sets of layouts that moves connect. A census of shapes counts none, and gives zero.
    pub components: u64,
    /// The size of the largest.
    pub largest: u64,
    /// The layouts that can reach the goal, or `None` if there is no goal.
    pub solvable_layouts: Option<u64>,
    /// The components that hold a goal. `None` if there is no goal, and for shapes.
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
            solvable_components: (question.has_goal && question.counts_components)
                .then_some(tally.solvable_components),
            distance: tally.histogram.len().checked_sub(1),
            count: tally.histogram.last().copied(),
            diameter: question.diameter.then_some(tally.diameter),
            minimal: (!question.has_piece_sets && question.counts_components)
                .then_some(tally.minimal),
        }
    }
}

impl<P> Findings<P> {
    /// The same findings, with `convert` applied to each layout in them.
    pub fn map<T>(self, convert: impl Fn(P) -> T) -> Findings<T> {
        let position = |Position { state, distance }| Position { state: convert(state), distance };
        let goal = |GoalFindings { goal, distance, count, position }: GoalFindings<P>| {
            GoalFindings { goal, distance, count, position: position.map(&convert) }
        };
        let by_pieces = |all: Vec<Option<_>>| all.into_iter().map(|it| it.map(position)).collect();
        Findings {
            layouts: self.layouts,
            surveyed: self.surveyed,
            totals: self.totals,
            histogram: self.histogram,
            positions: self.positions.map(|all| all.into_iter().map(position).collect()),
            piece_sets: self.piece_sets,
            hardest_by_pieces: self.hardest_by_pieces.map(by_pieces),
            goals: self.goals.map(|all| all.into_iter().map(goal).collect()),
            diameter_puzzle: self.diameter_puzzle.map(&convert),
            best_so_far: self.best_so_far.map(position),
            run: self.run,
        }
    }
}
