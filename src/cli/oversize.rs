//! What to tell the user of a graph that does not fit in memory, and whose size is known.

use crate::Puzzle;
use crate::list::Searcher;
use crate::render::numbers::{bytes, grouped};

/// No machine searches a whole graph of more states.
const BEYOND_REACH: f64 = 1e16;

/// The size of a graph that does not fit.
pub struct Oversize {
    /// In decimal.
    states: String,
}

impl Oversize {
    /// That of a `puzzle` whose search has met the memory limit.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        puzzle.state_count().map(|states| Self { states })
    }

    /// The size, followed by the `advice` for any search that does not fit, or by better advice.
    pub fn explain(&self, searcher: &Searcher, advice: String) -> String {
        let (states, options) = (grouped(&self.states), searcher.options());
        let is_beyond_reach = self.states.parse().is_ok_and(|states: f64| states > BEYOND_REACH);
        if options.max_depth.is_none() && options.time_limit.is_none() && is_beyond_reach {
            let cap = bytes(searcher.cap().bytes());
            return format!(
                "the graph has {states} states, so the search does not fit in {cap} of memory, or on \
                 any machine: take only the first layers with --max-depth N or --time-limit SECONDS"
            );
        }
        format!("the graph has {states} states, and {advice}")
    }
}
