//! What a family gives a census.

use std::ops::RangeInclusive;

use super::{Metric, Rules, SharedRules};
use crate::cpu::Cpu;
use crate::space::piece_sets::PieceSets;
use crate::space::universe::Universe;

/// What decides the layouts of a census, and how they are searched.
pub(crate) struct CensusSettings {
    pub metric: Metric,
    /// How many cells may be left empty, if the numbers of pieces vary.
    pub empty: Option<RangeInclusive<usize>>,
    /// More shapes whose numbers vary, as the user lists them.
    pub shapes: Option<String>,
    /// Whether a layout may stand for its mirror images.
    pub folds: bool,
    pub cpu: Cpu,
}

/// A puzzle whose pieces can be laid out in every way on its board.
pub(crate) trait PieceCensus: Rules {
    /// The layouts, or why a census cannot take them.
    fn layouts(&self, settings: &CensusSettings) -> Result<Box<dyn CensusSpace>, String>;
}

/// The layouts of a census, which can be turned back into puzzles.
pub(crate) trait CensusSpace: Sync {
    fn layouts(&self) -> Layouts<'_>;

    /// The puzzle that starts from the layout with this `code`.
    fn rules_at(&self, code: &[u8]) -> SharedRules;

    /// The same with the whole layout `goal`, of the same pieces, as its goal.
    fn rules_between(&self, _start: &[u8], _goal: &[u8]) -> Option<SharedRules> {
        None
    }

    /// The row and the column of each place of its one named piece, or why it has no such piece.
    fn goals(&self) -> Result<Vec<[usize; 2]>, String> {
        Err("other goals are tried only for the pieces of a given puzzle".to_owned())
    }

    /// [`CensusSpace::rules_at`], with the one of [`CensusSpace::goals`] that has this `number`.
    fn rules_for_goal(&self, code: &[u8], _number: usize) -> SharedRules {
        self.rules_at(code)
    }

    /// The most pieces of a puzzle, if the classes of its tallies are numbers of pieces, from one.
    fn most_pieces(&self) -> Option<usize> {
        None
    }
}

/// The two ways in which a census goes through layouts.
pub(crate) enum Layouts<'a> {
    Sets(&'a dyn PieceSets),
    Tasks(&'a dyn Universe),
}
