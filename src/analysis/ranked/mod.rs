//! The questions on the bitmap engine, which keeps balls where the table engine keeps layers.

mod choice;
pub(super) mod enumerate;
pub(super) mod hardest;
mod path;
pub(super) mod solve;
mod wave;

pub(super) use choice::{Ask, choose};

use crate::engine::{BitmapEngine, Error};
use crate::space::Key;

/// The ranks of the listed goals that have one, from the least.
fn goal_ranks<K: Key>(engine: &BitmapEngine<K>) -> Option<Vec<u64>> {
    let goals = engine.space.goal_states()?;
    let mut ranks: Vec<_> = goals.into_iter().filter_map(|goal| engine.rank(goal)).collect();
    ranks.sort_unstable();
    ranks.dedup();
    Some(ranks)
}

/// The rank of `state`, which a search starts from or has reached.
fn rank_of<K: Key>(engine: &BitmapEngine<K>, state: K) -> Result<u64, Error> {
    engine.rank(state).ok_or_else(|| {
        let message = "the space's ranking leaves out a state of this search";
        Error::Unsupported(format!("{message}: use the table engine"))
    })
}
