//! What one puzzle of any family can do: be searched, drawn, written and started elsewhere.

use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use num_bigint::BigUint;

use super::census::PieceCensus;
use super::editor::EditorBoard;
use super::{AnySpace, Metric, Obstacle, Puzzle, ReadAs};
use crate::cpu::Cpu;
use crate::space::Picture;
use crate::space::sketch::Sketch;
use crate::syntax::Error;
use crate::syntax::fault::{Result, fail};
use crate::syntax::page::Page;

/// The rules of a puzzle of any family.
pub(crate) type SharedRules = Arc<dyn Rules>;

/// A board with its start and its goal. Derive `Debug` and `PartialEq` for the supertraits.
pub(crate) trait Rules: DynEq + Debug + Send + Sync + RefUnwindSafe {
    /// See [`Puzzle::kind`].
    fn kind(&self) -> &'static str;

    /// Its metrics, the default first.
    fn metrics(&self) -> &'static [Metric];

    /// Why it is past the limits under `metric`, which is one of [`Rules::metrics`].
    fn refusal(&self, _metric: Metric) -> Option<String> {
        None
    }

    /// Its graph under `metric`, which is one of [`Rules::metrics`] and has no refusal.
    fn space(&self, metric: Metric, cpu: Cpu) -> AnySpace;

    /// The start as a grid of characters.
    fn picture(&self) -> Picture;

    /// The start as an exported graph has it, for other programs to read.
    fn exported_picture(&self) -> Picture {
        self.picture()
    }

    /// The start as shapes.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    fn sketch(&self) -> Sketch;

    /// Adds its own header keys and paragraphs to a file that reads back as the same puzzle.
    fn write(&self, page: &mut Page);

    /// The start, on one line.
    fn position_line(&self) -> String;

    /// The same puzzle, started from the position on `line`, which is trimmed and not empty.
    fn started_at(&self, line: &str) -> Result<SharedRules>;

    /// The same puzzle, with the position on `line` as its goal. It is trimmed and not empty.
    fn with_goal(&self, line: &str) -> Result<SharedRules>;

    /// The same puzzle, with only the moves of `list`, which is trimmed.
    fn with_moves(&self, list: &str) -> Result<SharedRules> {
        let kind = self.kind();
        fail!(
            list,
            "the moves of a {kind} puzzle cannot be chosen",
            "only those of a permutation puzzle can"
        )
    }

    /// See [`Puzzle::state_count`].
    fn state_count(&self) -> Option<BigUint> {
        None
    }

    /// Its size in the catalogue, unless that is the width and the height of its picture.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn size(&self) -> Option<String> {
        None
    }

    /// See [`Puzzle::read_as`]. It is asked of every puzzle of a list, so it must be quick.
    fn read_as(&self) -> ReadAs;

    /// See [`Puzzle::obstacle`].
    fn obstacle(&self) -> Option<Obstacle> {
        None
    }

    /// What the `kind:` line says, if that is more than [`Rules::kind`].
    fn written_kind(&self) -> &'static str {
        self.kind()
    }

    /// Whether it has a goal, be that in the picture of the start or in a picture of its own.
    fn has_goal(&self) -> bool {
        true
    }

    /// Each goal that the picture of the start does not show.
    fn goal_pictures(&self) -> Vec<Picture> {
        Vec::new()
    }

    /// Each of [`Rules::goal_pictures`] as shapes.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    fn goal_sketches(&self) -> Vec<Sketch> {
        Vec::new()
    }

    /// A smaller graph for `solve`, which leaves out states that cannot reach the goal. It has the
    /// same keys and the same order of moves as [`Rules::space`], and another identity.
    fn solving_space(&self, _metric: Metric, _cpu: Cpu) -> Option<AnySpace> {
        None
    }

    /// The space in which only the pieces of `list` keep their identity, if its family has patterns.
    /// If `is_additive`, only their moves count. A fault lies in `list`.
    ///
    /// The space's start and only goal are the pattern of this puzzle's goal. Its
    /// [`key_of`](super::FamilySpace::key_of) takes whole positions of this puzzle.
    fn pattern(
        &self,
        _list: &str,
        _is_additive: bool,
        _metric: Metric,
        _cpu: Cpu,
    ) -> Option<Result<AnySpace>> {
        None
    }

    /// The rules of another family that these only wrap.
    fn wrapped(&self) -> Option<&dyn Rules> {
        None
    }

    /// Whether `word` of a solution counts as a move. One that does not changes no state.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    fn is_counted(&self, _word: &str) -> bool {
        true
    }

    /// The single steps of a `word` of a solution, and the metric that plays them, if a drawing of the
    /// move needs its way.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    fn single_steps(&self, word: &str) -> Option<(Metric, Vec<String>)> {
        self.wrapped()?.single_steps(word)
    }

    /// `puzzle`, whose rules these are, in the other tool's format named `format`, if its family
    /// writes that format.
    fn write_as(
        &self,
        _format: &str,
        _puzzle: &Puzzle,
    ) -> Option<std::result::Result<String, Error>> {
        None
    }

    /// The census of its pieces, if its family has one.
    fn census(&self) -> Option<&dyn PieceCensus> {
        None
    }

    /// The board as the editor's page holds it, if the editor draws its family.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn editor_board(&self) -> Option<EditorBoard> {
        None
    }
}

impl dyn Rules {
    /// These rules, or those that they wrap, as the type of one family.
    pub fn downcast<T: Rules>(&self) -> Option<&T> {
        (self.wrapped().unwrap_or(self) as &dyn Any).downcast_ref()
    }
}

/// Equality between values whose types are known only at run time.
pub(crate) trait DynEq: Any {
    /// Whether `other` has the same type and is equal.
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> DynEq for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl PartialEq for dyn Rules {
    fn eq(&self, other: &Self) -> bool {
        DynEq::equals(self, other as &dyn Any)
    }
}
