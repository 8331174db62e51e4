//! What either engine finds for each question, before it becomes a public result.

use super::Position;
use super::layer_sizes::LayerSizes;
use crate::engine::format::{self, List};
use crate::engine::{DynKey, Log};

/// States with their depths: the deepest first, and then in the space's order.
pub(super) type Farthest = Vec<Position<DynKey>>;

pub(super) struct EnumerateOutcome {
    /// The sizes of the complete layers.
    pub counts: LayerSizes,
    /// The branching and the deepest states, if the search has ended.
    pub whole: Option<(Vec<u64>, Farthest)>,
}

pub(super) struct SolveOutcome {
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// If the search has ended, a solution or the fact that there is none.
    pub answer: Option<Option<Solved>>,
    /// The states that breadth-first search has found, from both ends.
    pub states: u64,
}

pub(super) struct HardestOutcome {
    /// The sizes of the complete layers from the start.
    pub reached: LayerSizes,
    /// The same from the goal.
    pub distances: LayerSizes,
    /// The farthest states, if both searches have ended.
    pub farthest: Option<Farthest>,
}

/// A shortest solution.
pub(super) struct Solved {
    /// The key of each state.
    pub path: Log,
    /// The number of shortest solutions in decimal, if it was asked for.
    pub solutions: Option<String>,
}

impl Solved {
    pub fn save(&self) -> format::Answer {
        format::Answer { path: List::Logged(self.path.save()), solutions: self.solutions.clone() }
    }

    pub fn restore(format::Answer { path, solutions }: format::Answer) -> Self {
        let path = match path {
            List::Plain(recent) => format::Log { sealed: Vec::new(), sealed_records: 0, recent },
            List::Logged(log) => log,
        };
        Self { path: Log::restore(path), solutions }
    }
}

pub(super) fn save_farthest(farthest: &Farthest) -> format::Farthest {
    farthest.iter().map(|position| (position.state.save(), position.distance)).collect()
}

pub(super) fn restore_farthest(farthest: format::Farthest) -> Farthest {
    let position = |(words, distance)| Position { state: DynKey::restore(words), distance };
    farthest.into_iter().map(position).collect()
}
