//! The built-in puzzle families: their rules, keys, moves, text forms and drawings.
//!
//! A family is one folder here and one line in the list of families.

mod blocks;
mod bloxorz;
pub(crate) mod census;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod editor;
pub(crate) mod family;
mod hanoi;
mod metric;
mod peg;
mod permutation;
mod piece_list;
mod positions;
mod read_as;
mod rules;
mod rush;
mod sketch;
mod sokoban;
#[cfg(test)]
mod tests;
mod tiles;

use std::sync::Arc;

use family::Family;
pub use metric::{Metric, UnknownMetric};
pub use read_as::{Obstacle, ReadAs};
pub(crate) use rules::{Rules, SharedRules};

use crate::cpu::Cpu;
use crate::space::sketch::Sketch;
use crate::space::{Picture, Space, Wide};

/// Every family, in the order of the catalogue.
pub(crate) static FAMILIES: &[&dyn Family] = &[
    &blocks::puzzle::SlidingBlocks,
    &rush::puzzle::RushHour,
    &bloxorz::puzzle::Bloxorz,
    &sokoban::puzzle::Sokoban,
    &tiles::puzzle::SlidingTiles,
    &hanoi::puzzle::TowerOfHanoi,
    &permutation::puzzle::PermutationPuzzles,
    &peg::puzzle::PegSolitaire,
];

/// The family that has `kind` among its [`Family::kinds`].
pub(crate) fn family_of(kind: &str) -> Option<&'static dyn Family> {
    FAMILIES.iter().copied().find(|family| family.kinds().contains(&kind))
}

/// A start, a goal and the rules between them. [`formats`](crate::formats) reads and writes it,
/// and a [`Solver`](crate::Solver) searches it. It serialises as the text that
/// [`formats::write`](crate::formats::write()) gives.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) name: Option<String>,
    pub(crate) credit: Option<String>,
    /// The metric that the puzzle's file asks for.
    pub(crate) metric: Option<Metric>,
    pub(crate) rules: SharedRules,
    pub(crate) warnings: Vec<String>,
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        let Self { name, credit, metric, rules, warnings: _ } = self;
        (name, credit, metric, &**rules)
            == (&other.name, &other.credit, &other.metric, &*other.rules)
    }
}

impl Eq for Puzzle {}

impl Puzzle {
    /// A puzzle with no name, credit or metric.
    pub(crate) fn untitled(rules: impl Rules) -> Self {
        Self::of(Arc::new(rules))
    }

    /// The same for rules that are shared already.
    pub(crate) fn of(rules: SharedRules) -> Self {
        Self { name: None, credit: None, metric: None, rules, warnings: Vec::new() }
    }

    /// A built-in puzzle with its name and credit.
    pub(crate) fn classic(name: String, credit: &str, rules: impl Rules) -> Self {
        Self { name: Some(name), credit: Some(credit.to_owned()), ..Self::untitled(rules) }
    }

    /// The name that its file gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Who designed it.
    pub fn credit(&self) -> Option<&str> {
        self.credit.as_deref()
    }

    /// Where its file may not mean what was read, such as a move that other programs read
    /// differently. Warnings are not compared, and not written.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Its family, as the `kind:` line of a file spells it. That line also says which `cube` it is.
    pub fn kind(&self) -> &'static str {
        self.rules.kind()
    }

    /// The metrics of its family, the family's default first.
    pub fn metrics(&self) -> &'static [Metric] {
        self.rules.metrics()
    }

    /// The metric that a search uses unless it is given one.
    pub fn default_metric(&self) -> Metric {
        self.metric.unwrap_or(self.metrics()[0])
    }

    /// A drawing of the start.
    pub fn picture(&self) -> Picture {
        self.rules.picture()
    }

    /// A drawing of each goal that the start's picture does not show.
    pub fn goal_pictures(&self) -> Vec<Picture> {
        self.rules.goal_pictures()
    }

    /// Each of [`Puzzle::goal_pictures`] as shapes.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    pub(crate) fn goal_sketches(&self) -> Vec<Sketch> {
        self.rules.goal_sketches()
    }

    /// Its graph under `metric`, which is one of [`Puzzle::metrics`].
    pub(crate) fn space(&self, metric: Metric, cpu: Cpu) -> AnySpace {
        self.rules.space(metric, cpu)
    }
}

/// The space of a built-in family, whose states can be turned back into puzzles.
///
/// Its notation names a path from any state, as it is played in the puzzle that `rules_at` gives.
pub(crate) trait FamilySpace: Space + Send {
    /// The same puzzle, started from `state`.
    fn rules_at(&self, state: Self::Key) -> SharedRules;

    /// False if its states are too abstract for [`FamilySpace::rules_at`].
    fn has_positions(&self) -> bool {
        true
    }

    /// [`FamilySpace::rules_at`] for each state of a path. Pieces keep their labels along it.
    fn rules_along(&self, path: &[Self::Key]) -> Vec<SharedRules> {
        path.iter().map(|&state| self.rules_at(state)).collect()
    }

    /// Passes the index of each of `successors` of `state` to `visit`, with the words of the move to it
    /// run together. Override it to share work among them.
    fn name_moves_from(
        &self,
        state: Self::Key,
        successors: &[Self::Key],
        visit: &mut dyn FnMut(usize, &str),
    ) {
        for (index, &next) in successors.iter().enumerate() {
            let words = self.notation().map(|notation| notation.name_moves(&[state, next]));
            visit(index, &words.unwrap_or_default().concat());
        }
    }

    /// Turns `picture`, which is that of another state, into that of `state`. Override it to keep
    /// the picture's memory.
    fn redraw(&self, state: Self::Key, picture: &mut Picture) {
        *picture = self.rules_at(state).exported_picture();
    }

    /// The same puzzle, started where the written `moves` end, or at the first that is illegal.
    /// Override it if a player knows more than a key does, such as which equal piece is which.
    fn rules_after(&self, moves: &[&str]) -> SharedRules {
        let last = self.notation().and_then(|notation| notation.replay(moves).path.pop());
        self.rules_at(last.unwrap_or_else(|| self.start()))
    }

    /// The key of the start of `position`, which is this space's puzzle started elsewhere, or `None`
    /// if no key holds it. A state with a key may be out of reach, and may then share its rank with
    /// another state.
    fn key_of(&self, position: &dyn Rules) -> Option<Self::Key>;

    /// A quick way to the key of a `line` that is exactly as [`Rules::position_line`] writes it.
    /// After `None`, ask [`Rules::started_at`] and [`FamilySpace::key_of`].
    fn read_key(&self, _line: &str) -> Option<Self::Key> {
        None
    }

    /// Appends the position line of `state`.
    fn write_line(&self, state: Self::Key, line: &mut String) {
        line.push_str(&self.rules_at(state).position_line());
    }

    /// True only if a search back from the goals surely finds exactly the reachable states.
    fn is_one_component(&self) -> bool {
        false
    }
}

/// A family's space, at the narrowest key width that holds its states.
pub(crate) enum AnySpace {
    Bits64(Box<dyn FamilySpace<Key = u64>>),
    Bits128(Box<dyn FamilySpace<Key = u128>>),
    Bits256(Box<dyn FamilySpace<Key = Wide<4>>>),
    /// Room for the largest board: 128 distinct pieces, each on one of 512 cells.
    Bits1152(Box<dyn FamilySpace<Key = Wide<18>>>),
}
