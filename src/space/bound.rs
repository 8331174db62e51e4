//! Lower bounds on the distance to the goal, for iterative deepening.

use std::sync::Arc;

use super::tree::Tree;

/// A lower bound on the moves that a state needs. A space that has one can be solved by iterative
/// deepening (IDA*), in little memory, where its graph is far too large for breadth-first search.
///
/// ```
/// use statewave::analysis::Engine;
/// use statewave::space::LowerBound;
/// use statewave::{Options, Space};
///
/// /// Reach 100 from 0, by adding 1 or 7.
/// struct Count;
///
/// impl Space for Count {
///     type Key = u64;
///
///     fn start(&self) -> u64 {
///         0
///     }
///
///     fn successors(&self, state: u64, out: &mut Vec<u64>) {
///         out.extend([state + 1, state + 7].into_iter().filter(|&next| next <= 100));
///     }
///
///     fn is_goal(&self, state: u64) -> bool {
///         state == 100
///     }
///
///     fn lower_bound(&self) -> Option<&dyn LowerBound<u64>> {
///         Some(self)
///     }
/// }
///
/// impl LowerBound<u64> for Count {
///     fn is_solvable(&self) -> Option<bool> {
///         Some(true)
///     }
///
///     fn bound(&self, state: u64) -> usize {
///         (100 - state as usize).div_ceil(7)
///     }
/// }
///
/// let mut options = Options::default();
/// options.engine = Some(Engine::Ida);
/// assert_eq!(statewave::solve(&Count, &options)?.length, Some(16));
/// # Ok::<(), statewave::Error>(())
/// ```
pub trait LowerBound<K>: Sync {
    /// Whether a goal can be reached from the start. Iterative deepening would never end if none
    /// could, so with `None` the question is left to breadth-first search.
    fn is_solvable(&self) -> Option<bool>;

    /// No goal is fewer moves from `state` than this. A number that is too high gives a solution
    /// that is not the shortest.
    fn bound(&self, state: K) -> usize;

    /// The same for a `successor` of a state whose bound is known. Override it if one move changes
    /// little of the bound.
    fn bound_after(&self, _state: K, _bound: usize, successor: K) -> usize {
        self.bound(successor)
    }

    /// Stronger bounds from pattern databases.
    #[doc(hidden)]
    fn planner(&self) -> Option<&dyn Planner> {
        None
    }
}

/// Knows which pattern databases suit a puzzle.
pub trait Planner {
    /// Text that differs whenever the rules, the goal or the metric do. The start is no part of it,
    /// so that the puzzles of a list can share their tables.
    fn identity(&self) -> String;

    /// At least as many states as can be reached.
    fn most_states(&self) -> f64;

    /// Whether its bounds come close to the true distance. Then iterative deepening beats
    /// breadth-first search even on a graph that would fit in memory.
    fn is_strong(&self) -> bool;

    /// `None` if it has no bound better than [`LowerBound::bound`].
    fn plan(&self) -> Option<Box<dyn Plan>>;
}

/// Bounds at *levels* from zero up, each with larger tables than the last.
pub trait Plan: Send {
    /// The tables of the next level, if there is one. Choosing them takes at most `spare` bytes.
    fn next_level(&mut self, spare: u64) -> Option<Vec<TableRequest>>;

    /// About the nanoseconds that choosing its levels has taken so far.
    fn time(&self) -> f64 {
        0.0
    }

    /// The memory that it holds for the trees of its levels, beside their tables.
    fn bytes(&self) -> u64 {
        0
    }

    /// The tree of a `level` that has been given, from its `tables` in the same order.
    fn tree(&self, level: usize, tables: Vec<Arc<dyn Codes>>) -> Arc<dyn Tree>;
}

/// A pattern database of the puzzle's rules.
#[derive(Clone, PartialEq)]
pub struct TableRequest {
    /// The position line of its goal.
    pub goal: String,
    /// Its pieces, as `table --pattern` takes them.
    pub pattern: String,
    pub is_additive: bool,
    /// The most bytes that it takes, and the most more that building it takes.
    pub bytes: u64,
    pub building_bytes: u64,
    /// About the nanoseconds that one thread takes to build it.
    pub building_time: f64,
}

/// The entries of a pattern database. Each is one more than the distance of the state with its rank.
pub trait Codes: Send + Sync {
    /// The entries, from the low bits of each byte.
    fn bytes(&self) -> &[u8];

    /// The bits of an entry: 1, 2, 4 or 8.
    fn bits(&self) -> u32;
}
