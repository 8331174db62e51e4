//! Distance tables: the result of a search as one file, which is read in place.
//!
//! `docs/tables.md` describes the format. A state's entry is a *code*, which is zero if the table
//! lacks the state. The table engine writes codes beside [sorted keys](keyed), and the bitmap engine
//! writes one for each rank.

mod description;
mod file;
mod image;
pub(super) mod keyed;
mod lookup;
mod walk;

pub use description::Entry;
pub(crate) use description::{Body, Coding, Contents, Origin, Subject};
#[cfg(feature = "cli")]
pub(crate) use file::is_table;
pub(crate) use file::{FileWriter, TableFile};
pub(crate) use image::TableImage;
pub(crate) use lookup::{Lookup, lookup};

use super::DynSpace;

/// The moves of the walk that a [`fingerprint`] takes.
const WALKED_MOVES: usize = 16;

/// A checksum of what a table with this `body` relies on: the identity of `space`, and the keys of
/// some states with their ranks or their images. It changes if any of those does.
pub(crate) fn fingerprint(space: &dyn DynSpace, body: &Body) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(space.identity().unwrap_or_default().as_bytes());
    let mut add =
        |words: &[u64]| words.iter().for_each(|word| checksum.update(&word.to_le_bytes()));
    let ranking = matches!(body, Body::Ranked { .. }).then(|| space.ranking()).flatten();
    let mut state = space.start();
    for turn in 0..WALKED_MOVES {
        add(state.words());
        ranking.iter().for_each(|ranking| add(&[ranking.rank(&state)]));
        let mut successors = space.successors(&state);
        if !successors.is_empty() {
            state = successors.swap_remove(turn * turn % successors.len());
        }
    }
    if let Body::Keyed { symmetries, .. } = body {
        symmetries.iter().for_each(|&symmetry| add(space.image(symmetry, &state).words()));
    }
    checksum.finalize()
}

/// What a search is to keep, to write a table of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TablePlan {
    pub origin: Origin,
    pub keep: Keep,
    /// Whether a search back from the listed goals finds exactly the reachable states.
    pub is_one_component: bool,
}

/// Which distances a table is to hold, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// All, in the least room.
    Smallest,
    /// All, each of which is read in one look-up.
    Whole,
    /// The same, where blocks [share their entries](crate::space::WordMoves::entry_block).
    Least,
    /// Only the last layer.
    Last,
}
