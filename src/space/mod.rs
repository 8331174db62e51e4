//! Keys, and the traits that describe a state space.
//!
//! [`Space`] is all that a puzzle must implement. What only some puzzles can do is a small trait
//! of its own: [`Predecessors`], [`Symmetries`], [`Ranking`], [`LowerBound`] and [`Notation`].

mod batch;
pub(crate) mod bound;
mod key;
mod notation;
mod picture;
pub(crate) mod piece_sets;
mod ranking;
mod selection;
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub(crate) mod sketch;
mod symmetry;
pub(crate) mod tree;
pub(crate) mod universe;

use std::cmp::Ordering;

pub use batch::Batch;
pub use bound::LowerBound;
pub use key::{Key, KeyLayout, Wide};
pub use notation::{IllegalMove, Notation, Replay};
pub use picture::{Cell, Paint, Picture};
#[doc(hidden)]
pub use ranking::{Costs, Preparation, RankingRequest};
pub use ranking::{Link, Ranking, WordMoves};
pub(crate) use selection::NO_TAG;
#[doc(hidden)]
pub use selection::{Selection, SelectiveMoves};
#[doc(hidden)]
pub use symmetry::FoldingPlan;
pub use symmetry::Symmetries;

/// A puzzle as a graph: a start, the moves out of each state, and the goal.
///
/// A state *is* its key, so two different states must never share one.
pub trait Space: Sync {
    /// The integer that holds a state. The narrower, the faster.
    type Key: Key;

    /// The state that searches begin at.
    fn start(&self) -> Self::Key;

    /// Appends the states one move from `state`, in the puzzle's order of moves.
    ///
    /// Among equally short solutions, the one reported takes the earliest move at every turn.
    /// Repeats, and `state` itself, are ignored.
    fn successors(&self, state: Self::Key, out: &mut Vec<Self::Key>);

    /// Whether `state` is solved.
    fn is_goal(&self, state: Self::Key) -> bool;

    /// Which earlier layers can hold a duplicate of a new state. The default is always right, and the slowest.
    fn kind(&self) -> GraphKind {
        GraphKind::Directed
    }

    /// False if the puzzle sets no goal, so that it can only be enumerated.
    fn has_goal(&self) -> bool {
        true
    }

    /// The goal states, if they are few. Those known to be out of reach may be left out. `solve` then
    /// searches from both ends.
    fn goal_states(&self) -> Option<Vec<Self::Key>> {
        None
    }

    /// Records the successors of all `states` in `batch`. Override it to work across states.
    fn expand(&self, states: &[Self::Key], batch: &mut Batch<Self::Key>) {
        for &state in states {
            batch.push_with(state, |out| self.successors(state, out));
        }
    }

    /// For a space whose every call is costly, as into another language: how many states to pass to
    /// [`expand`](Self::expand) at a time, where a layer has so many. Their successors come on top of
    /// [`Options::memory`](crate::Options::memory). By default they are few enough to stay in cache.
    fn batch_size(&self) -> Option<usize> {
        None
    }

    /// Appends those of `states` that are solved. Override it to work across states.
    fn find_goals(&self, states: &[Self::Key], goals: &mut Vec<Self::Key>) {
        goals.extend(states.iter().filter(|&&state| self.is_goal(state)));
    }

    /// The order in which equally distant positions are listed.
    fn compare(&self, first: Self::Key, second: Self::Key) -> Ordering {
        first.cmp(&second)
    }

    /// A number that never falls along the order of [`compare`](Self::compare), so that a sort of
    /// many states need compare only those that share it.
    #[doc(hidden)]
    fn order_prefix(&self, _state: Self::Key) -> u64 {
        0
    }

    /// How keys use their bits, which lets the engine store them in less room.
    fn key_layout(&self) -> KeyLayout {
        KeyLayout::full::<Self::Key>()
    }

    /// Text that differs whenever the rules, the start, the goal, the symmetries or the meaning of
    /// a key differ. A work directory records it, so as never to resume another puzzle, and a space
    /// without one cannot use a work directory.
    fn identity(&self) -> Option<String> {
        None
    }

    /// The moves into a state. Only graded and directed graphs have a use for them.
    fn predecessors(&self) -> Option<&dyn Predecessors<Self::Key>> {
        None
    }

    /// The puzzle's symmetries.
    fn symmetries(&self) -> Option<&dyn Symmetries<Key = Self::Key>> {
        None
    }

    /// Ways to make fewer successors.
    #[doc(hidden)]
    fn selective_moves(&self) -> Option<&dyn SelectiveMoves<Self::Key>> {
        None
    }

    /// Makes a [ranking](Self::ranking) that costs too much to be offered unasked.
    #[doc(hidden)]
    fn prepare_ranking(&self, _request: &RankingRequest) -> Preparation {
        Preparation::Declined
    }

    /// Whether it takes longer to make its [ranking](Self::ranking) than to search a few thousand
    /// states.
    #[doc(hidden)]
    fn has_slow_ranking(&self) -> bool {
        false
    }

    /// A numbering of the states, for the bitmap engine.
    fn ranking(&self) -> Option<&dyn Ranking<Self::Key>> {
        None
    }

    /// The same space with the ranking of an earlier release, if that differs. It resumes that
    /// release's work directories.
    #[doc(hidden)]
    fn with_former_ranking(&self) -> Option<&dyn Space<Key = Self::Key>> {
        None
    }

    /// A lower bound on the moves to a goal, for iterative deepening.
    fn lower_bound(&self) -> Option<&dyn LowerBound<Self::Key>> {
        None
    }

    /// How moves are written and read.
    fn notation(&self) -> Option<&dyn Notation<Self::Key>> {
        None
    }
}

/// What a space promises about its graph, and so which layers a search must remember.
///
/// A promise that does not hold gives wrong counts, or a search that never ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphKind {
    /// All paths between two states are equally long, as in peg solitaire.
    Graded,
    /// Every move can be undone by one move, and no cycle has odd length.
    Bipartite,
    /// Every move can be undone by one move.
    Reversible,
    /// No promise.
    Directed,
}

impl GraphKind {
    /// Whether a state's successors are also its predecessors.
    pub(crate) fn is_undirected(self) -> bool {
        matches!(self, Self::Bipartite | Self::Reversible)
    }
}

/// The moves into a state. Without them, a backward search expands its stored layers again.
pub trait Predecessors<K>: Sync {
    /// Appends every state with a move to `state`.
    ///
    /// It may append others too, if [`Space::successors`] accepts them: each is checked by a
    /// forward move and against the reachable states.
    fn predecessors(&self, state: K, out: &mut Vec<K>);

    /// True if every state appended does have a move to `state`, which saves the forward move.
    fn is_exact(&self) -> bool {
        false
    }
}
