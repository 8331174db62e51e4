//! The answers. Counts are of real states, whatever symmetry the search used.
//!
//! Each serialises with the field names of the command line's JSON: see `serialize.rs`.

use std::time::Duration;

use super::move_names::MoveNames;
use crate::engine::{Engine, Limit};
use crate::space::IllegalMove;

/// How a search went. Between complete runs of one question, only this part may differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The limit that stopped it early.
    pub stopped_by: Option<Limit>,
    /// The engine that ran it.
    pub engine: Engine,
    /// The workers that it could use, in this process.
    pub threads: usize,
    /// The processes that shared it.
    pub ranks: usize,
    /// The bytes that they sent to each other.
    pub sent_bytes: u64,
    /// The number of symmetries by which it reduced the states that it stored, the identity included.
    pub symmetry_order: usize,
    /// The states that it stored from the start: one for each class of symmetric ones.
    pub classes: u64,
    /// How long it took, without the runs that it resumed.
    pub elapsed: Duration,
    /// The bytes that it wrote to disk because they did not fit in memory.
    pub spilled_bytes: u64,
    /// The depth of the checkpoint that it resumed.
    pub resumed_from: Option<usize>,
    /// The [`Options::memory`](crate::Options::memory) that would have held the bitmap engine's
    /// bits, if they did not fit.
    pub memory_needed: Option<u64>,
    /// The memory that those bits would need with a work directory, if that is more than it had.
    pub(crate) memory_needed_with_disk: Option<u64>,
    /// How many layers were shared out among several workers. It is for tests, and not stable.
    #[doc(hidden)]
    pub parallel_layers: usize,
}

impl Run {
    /// That of a search in one process, which has used no symmetry and no disk.
    pub(super) fn plain(engine: Engine, threads: usize, elapsed: Duration) -> Self {
        Self {
            stopped_by: None,
            engine,
            threads,
            ranks: 1,
            sent_bytes: 0,
            symmetry_order: 1,
            classes: 0,
            elapsed,
            spilled_bytes: 0,
            resumed_from: None,
            memory_needed: None,
            memory_needed_with_disk: None,
            parallel_layers: 0,
        }
    }

    /// Whether the search ran to its end.
    pub fn is_complete(&self) -> bool {
        self.stopped_by.is_none()
    }
}

/// A state, and how many moves away it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position<K> {
    /// The state.
    pub state: K,
    /// Its distance from the start (`enumerate`) or to the goal (`hardest`).
    pub distance: usize,
}

/// The graph that can be reached from the start.
///
/// After a stop the counts cover the complete layers, and what needs the whole graph is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enumeration<K> {
    /// The number of states.
    pub states: u64,
    /// The number of states at each depth.
    pub layers: Vec<u64>,
    /// The greatest depth.
    pub radius: Option<usize>,
    /// The size of the widest layer.
    pub widest: u64,
    /// The first depth with that size.
    pub widest_depth: usize,
    /// The pairs of a state and a distinct successor other than itself.
    pub arcs: Option<u64>,
    /// Entry `k` counts the states with `k` such successors. The last entry is not zero.
    pub branching: Option<Vec<u64>>,
    /// The number of goal states, or `None` if the puzzle has no goal.
    pub goal_states: Option<u64>,
    /// The depth of the nearest goal state, if one was reached.
    pub optimal: Option<usize>,
    /// The deepest states, the deepest first and then in the puzzle's order of states.
    pub positions: Option<Vec<Position<K>>>,
    /// How the search went.
    pub run: Run,
}

/// A shortest solution, or the proof that there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<K> {
    /// Whether a goal can be reached. After a stop it is `None`, never `Some(false)`.
    pub solvable: Option<bool>,
    /// The number of moves in a shortest solution.
    pub length: Option<usize>,
    /// No solution is shorter than this. It is `None` if there is no solution.
    pub lower_bound: Option<usize>,
    /// The states of the solution whose moves come first, from the start to a goal.
    pub path: Option<Vec<K>>,
    /// Its moves, if the puzzle has a [`Notation`](crate::space::Notation).
    pub moves: Option<Vec<String>>,
    /// The same, in place of `moves` and `path`, if the options ask for names only.
    pub(crate) names: Option<MoveNames>,
    /// The number of shortest sequences of states, if the options ask and there are any. It has
    /// no bound, so it is given in decimal digits.
    pub solutions: Option<String>,
    /// The nodes that iterative deepening generated, if that was the engine. Like
    /// [`run`](Self::run), it may differ between runs.
    pub nodes: Option<u64>,
    /// The part of that engine's time which went into building or reading pattern databases.
    pub table_time: Option<Duration>,
    /// How the search went.
    pub run: Run,
}

/// How far each reachable state is from the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardest<K> {
    /// The number of reachable states; after a stop, those found so far.
    pub states: u64,
    /// The greatest distance to the goal. It is `None` after a stop, or if no goal is reachable.
    pub distance: Option<usize>,
    /// How many states lie at that distance.
    pub count: Option<u64>,
    /// The farthest states, the farthest first and then in the puzzle's order. `None` after a stop.
    pub positions: Option<Vec<Position<K>>>,
    /// The number of states at each distance; after a stop, at those that are complete.
    pub histogram: Vec<u64>,
    /// The number of reachable states that cannot reach the goal. `None` after a stop.
    pub dead: Option<u64>,
    /// How the search went.
    pub run: Run,
}

/// The answer to any [`Question`](crate::Question).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer<K> {
    /// That of [`enumerate`](crate::enumerate).
    Enumeration(Enumeration<K>),
    /// That of [`solve`](crate::solve).
    Solution(Solution<K>),
    /// That of [`hardest`](crate::hardest).
    Hardest(Hardest<K>),
}

impl<K> Answer<K> {
    /// How the search went.
    pub fn run(&self) -> &Run {
        match self {
            Self::Enumeration(enumeration) => &enumeration.run,
            Self::Solution(solution) => &solution.run,
            Self::Hardest(hardest) => &hardest.run,
        }
    }

    /// The same answer, with `convert` applied to each state in it.
    pub fn map<T>(self, convert: impl FnMut(K) -> T) -> Answer<T> {
        match self {
            Self::Enumeration(enumeration) => Answer::Enumeration(enumeration.map(convert)),
            Self::Solution(solution) => Answer::Solution(solution.map(convert)),
            Self::Hardest(hardest) => Answer::Hardest(hardest.map(convert)),
        }
    }
}

/// What a written solution does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether every move is legal and the last one ends at a goal.
    pub valid: bool,
    /// Whether the legal moves end at a goal.
    pub solved: bool,
    /// The first move that cannot be played.
    pub first_illegal: Option<IllegalMove>,
    /// The number of legal moves that count.
    pub length: usize,
}

fn map_positions<K, T>(
    positions: Option<Vec<Position<K>>>,
    mut convert: impl FnMut(K) -> T,
) -> Option<Vec<Position<T>>> {
    let convert = |Position { state, distance }| Position { state: convert(state), distance };
    positions.map(|positions| positions.into_iter().map(convert).collect())
}

impl<K> Enumeration<K> {
    /// The mean depth of a state. It is `None` after a stop.
    pub fn mean(&self) -> Option<f64> {
        self.average(&|depth| depth)
    }

    /// The standard deviation of the depth over all states. It is `None` after a stop.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean()?;
        self.average(&|depth| (depth - mean) * (depth - mean)).map(f64::sqrt)
    }

    /// The mean over all states of a `value` that depends on the depth.
    fn average(&self, value: &dyn Fn(f64) -> f64) -> Option<f64> {
        let layers = self.layers.iter().enumerate();
        let sum: f64 = layers.map(|(depth, &states)| value(depth as f64) * states as f64).sum();
        self.radius.map(|_| sum / self.states as f64)
    }

    /// The same result, with `convert` applied to each state in it.
    pub fn map<T>(self, convert: impl FnMut(K) -> T) -> Enumeration<T> {
        Enumeration {
            states: self.states,
            layers: self.layers,
            radius: self.radius,
            widest: self.widest,
            widest_depth: self.widest_depth,
            arcs: self.arcs,
            branching: self.branching,
            goal_states: self.goal_states,
            optimal: self.optimal,
            positions: map_positions(self.positions, convert),
            run: self.run,
        }
    }
}

impl<K> Solution<K> {
    /// Its moves, in whichever form it has them.
    pub(crate) fn move_names(&self) -> Option<impl Iterator<Item = &str> + Clone> {
        let listed = self.moves.iter().flatten().map(String::as_str);
        let has_any = self.moves.is_some() || self.names.is_some();
        has_any.then(|| listed.chain(self.names.iter().flat_map(MoveNames::iter)))
    }

    /// The same result, with `convert` applied to each state in it.
    pub fn map<T>(self, convert: impl FnMut(K) -> T) -> Solution<T> {
        Solution {
            solvable: self.solvable,
            length: self.length,
            lower_bound: self.lower_bound,
            path: self.path.map(|path| path.into_iter().map(convert).collect()),
            moves: self.moves,
            names: self.names,
            solutions: self.solutions,
            nodes: self.nodes,
            table_time: self.table_time,
            run: self.run,
        }
    }
}

impl<K> Hardest<K> {
    /// The same result, with `convert` applied to each state in it.
    pub fn map<T>(self, convert: impl FnMut(K) -> T) -> Hardest<T> {
        let Self { states, distance, count, positions, histogram, dead, run } = self;
        let positions = map_positions(positions, convert);
        Hardest { states, distance, count, positions, histogram, dead, run }
    }
}
