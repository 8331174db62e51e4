//! Counts the shortest solutions, once iterative deepening has found one.
//!
//! The trees leave out sequences of moves that have the effect of others, so their leaves cannot be
//! counted. Instead the states on shortest solutions are found layer by layer, each by a search of its
//! own unless it lies on a solution that is known already.

use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;

use super::search::Search;
use crate::engine::{DynKey, Limit, SearchResult};

/// About the memory of a state in the tables here, beside its key.
const STATE_BYTES: usize = 160;

/// The number of shortest sequences of states, in decimal. `solution` is one of them, and took so many
/// `nodes` to find.
pub(super) fn paths(search: &mut Search, solution: &[DynKey], nodes: u64) -> SearchResult<String> {
    let (space, length) = (search.space, solution.len() - 1);
    let most_states = search.own_bytes as usize / 2 / (STATE_BYTES + 8 * space.key_words());
    let mut depths = HashMap::<DynKey, usize>::from_iter(solution.iter().cloned().zip(0..));
    let (mut layer, mut expected) = (vec![(space.start(), BigUint::from(1_u8))], nodes);
    for depth in 1..=length {
        let (mut next, mut failed) = (HashMap::<DynKey, BigUint>::new(), HashSet::new());
        let mut largest = 0;
        for (state, paths) in &layer {
            for successor in HashSet::<DynKey>::from_iter(space.successors(state)) {
                if !depths.contains_key(&successor) && !failed.contains(&successor) {
                    let (path, nodes) =
                        search.path_from(&successor, (length - depth, length), expected)?;
                    largest = largest.max(nodes);
                    match path {
                        Some(path) => depths.extend(path.into_iter().zip(depth..)),
                        None => _ = failed.insert(successor.clone()),
                    }
                }
                if depths.get(&successor) == Some(&depth) {
                    *next.entry(successor).or_default() += paths;
                }
            }
            if depths.len() + failed.len() > most_states {
                return Err(Limit::Memory.into());
            }
        }
        (layer, expected) = (next.into_iter().collect(), largest);
    }
    Ok(layer.iter().map(|(_, paths)| paths).sum::<BigUint>().to_string())
}
