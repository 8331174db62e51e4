//! The size of a graph, where it is known before a search.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::Solver;
use crate::analysis::{Event, Options, Phase, Progress};
use crate::puzzles::Puzzle;

/// A search with fewer states so far is not worth the time that the size takes to work out.
const FEWEST_STATES: u64 = 1 << 16;
/// See [`Options::stop_if_far_too_large`].
const MOST_STATES_PER_BYTE: u128 = 1024;

impl Puzzle {
    /// How many states can be reached from the start, in decimal, if that is known without a
    /// search. It is for most permutation puzzles, from the order of their group.
    ///
    /// ```
    /// let cube = statewave::formats::lookup("cube:3x3x3")?.get(0)?;
    /// assert_eq!(cube.state_count().as_deref(), Some("43252003274489856000"));
    /// # Ok::<(), statewave::formats::Error>(())
    /// ```
    pub fn state_count(&self) -> Option<String> {
        self.rules.state_count().map(|count| count.to_string())
    }
}

impl Solver {
    /// `options` for a search of the whole graph, with what follows from its size.
    pub(super) fn for_whole_graph(&self, options: &Options) -> Options {
        let max_states = if self.is_far_too_large(options) { 0 } else { options.max_states };
        Options { max_states, ..self.with_total(options) }
    }

    fn is_far_too_large(&self, options: &Options) -> bool {
        let Options { max_depth, time_limit, work_dir, engine, cluster, .. } = options;
        let wants_some_layers = max_depth.is_some()
            || time_limit.is_some()
            || work_dir.is_some()
            || engine.is_some()
            || !cluster.is_alone();
        let exceeds_memory = |states: BigUint| {
            states > (MOST_STATES_PER_BYTE * u128::from(options.memory_budget())).into()
        };
        options.stop_if_far_too_large
            && !wants_some_layers
            && self.puzzle.rules.state_count().is_some_and(exceeds_memory)
    }

    /// `options`, whose progress has the size as its total.
    fn with_total(&self, options: &Options) -> Options {
        let Some(observer) = options.observer.clone().filter(|_| options.max_depth.is_none())
        else {
            return options.clone();
        };
        let (rules, size) = (self.puzzle.rules.clone(), OnceLock::new());
        let observer = Arc::new(move |event: &Event| match event {
            Event::Progress(
                progress @ Progress { phase: Phase::Forward, states: FEWEST_STATES.., .. },
            ) => {
                let size = *size.get_or_init(|| u64::try_from(rules.state_count()?).ok());
                let total = size.filter(|&size| size >= progress.states).or(progress.total);
                observer(&Event::Progress(Progress { total, ..progress.clone() }));
            }
            _ => observer(event),
        });
        Options { observer: Some(observer), ..options.clone() }
    }
}
