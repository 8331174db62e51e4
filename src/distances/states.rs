//! Listing the states of a table or of a puzzle.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use super::{DistanceTable, TableKind};
use crate::Solver;
use crate::analysis::distances::{Filter, list};
use crate::analysis::{Error, Limit, Options};
use crate::engine::distances::{Body, Coding, Keep, TableFile};
use crate::engine::{Halt, Parallelism, SearchResult, Workers, lock};

/// The states whose lines one worker writes at a time.
const BATCH: usize = 1024;
/// A walk to a table's origin takes about as long as a new search takes for this many states.
const STATES_PER_WALK: u64 = 256;
/// More than the memory of a search on bitmaps, for each byte of its table.
const SEARCH_BYTES_PER_BYTE: u64 = 8;

/// Which states to list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateSelection {
    /// The states to choose from.
    pub filter: StateFilter,
    /// How many of them to draw, uniformly and without repeats. `None` takes them all.
    pub sample: Option<u64>,
    /// With the states, this decides the sample.
    pub seed: u64,
}

/// A set of reachable states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateFilter {
    /// Every one.
    #[default]
    All,
    /// Those this many moves from the start.
    Depth(usize),
    /// Those this many moves from the goal.
    Distance(usize),
    /// The last layer from a puzzle's start, or of a table.
    Farthest,
}

/// One state of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedState {
    /// Its position line.
    pub position: String,
    /// Its depth from the start or its distance to the goal, or `None` if it cannot reach the goal.
    pub distance: Option<usize>,
}

/// What takes the states, some at a time, until it breaks.
type Deliver<'a> = &'a mut dyn FnMut(&[ListedState]) -> ControlFlow<()>;

impl Solver {
    /// Searches, and passes the states of `selection` to `deliver` in the family's order. Gives the
    /// limit that stopped it, if one did.
    ///
    /// [`Options::max_depth`] leaves out the deeper states. What does not fit in memory goes to
    /// temporary files, in the work directory if there is one.
    pub fn list_states(
        &self,
        selection: StateSelection,
        options: &Options,
        deliver: Deliver,
    ) -> Result<Option<Limit>, Error> {
        let from_start = !matches!(selection.filter, StateFilter::Distance(_));
        if !from_start && !self.space().has_goal() {
            let message = "a distance needs a goal, and this puzzle has none: ask for a depth";
            return Err(Error::Unsupported(message.to_owned()));
        }
        self.search_and_list(
            &TableKind { from_start, ..TableKind::default() },
            selection,
            options,
            deliver,
        )
    }

    /// Lists from a temporary table of this `kind`, which has only the wanted layer if there is one.
    fn search_and_list(
        &self,
        kind: &TableKind,
        selection: StateSelection,
        options: &Options,
        deliver: Deliver,
    ) -> Result<Option<Limit>, Error> {
        if !options.cluster.is_alone() {
            return Err(Error::Unsupported("states are listed by one process".to_owned()));
        }
        let started = Instant::now();
        let (keep, max_depth) = match selection.filter {
            StateFilter::All => (Keep::Whole, options.max_depth),
            StateFilter::Farthest => (Keep::Last, options.max_depth),
            StateFilter::Depth(depth) | StateFilter::Distance(depth) => {
                if options.max_depth.is_some_and(|most| most < depth) {
                    return Ok(Some(Limit::Depth));
                }
                (Keep::Last, Some(depth))
            }
        };
        let (mut file, path) = temporary_file(options)?;
        let searched = self.write_kept(
            kind,
            keep,
            (&mut file, &path),
            &Options { max_depth, ..options.clone() },
        )?;
        if searched.table.is_none() {
            return Ok(searched.run.stopped_by);
        }
        let time_limit = options.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        let table = DistanceTable::of_file(TableFile::of_file(&file, &path)?)?;
        table.list_states(selection, &Options { time_limit, ..options.clone() }, deliver)
    }
}

/// A file with no name, and what errors call it. It lies beside the work directory's own files.
fn temporary_file(options: &Options) -> Result<(std::fs::File, PathBuf), Error> {
    let directory = options.work_dir.clone().unwrap_or_else(std::env::temp_dir);
    let file = std::fs::create_dir_all(&directory).and_then(|()| tempfile::tempfile_in(&directory));
    let file = file.map_err(Error::io("make a temporary file in", &directory))?;
    Ok((file, directory.join("(a temporary table)")))
}

impl DistanceTable {
    /// Passes its states of `selection` to `deliver`, as [`Solver::list_states`] does.
    ///
    /// A table of distances modulo 3 tells the distance of a state only by a walk. Where a new search
    /// is quicker than all the walks, it makes that search.
    pub fn list_states(
        &self,
        selection: StateSelection,
        options: &Options,
        deliver: Deliver,
    ) -> Result<Option<Limit>, Error> {
        let (summary, kind) = (self.summary()?, self.kind());
        let refuse = |message: &str| Err(Error::Unsupported(message.to_owned()));
        let is_one_way = || !self.space().is_same_both_ways();
        let distance = match selection.filter {
            _ if kind.additive => {
                return refuse("an additive table's entries are no positions: they lack the blank");
            }
            _ if !self.space().has_positions() => {
                return refuse("the entries of a product are no positions: they have only parts");
            }
            StateFilter::Depth(_) if !kind.from_start && is_one_way() => {
                return refuse(
                    "this table has distances to the goal, and no depths from the start",
                );
            }
            StateFilter::Distance(_) if kind.from_start && is_one_way() => {
                return refuse(
                    "this table has depths from the start, and no distances to the goal",
                );
            }
            StateFilter::Depth(distance) | StateFilter::Distance(distance) => Some(distance),
            StateFilter::Farthest => Some(summary.histogram.len().saturating_sub(1)),
            StateFilter::All => None,
        };
        if distance.zip(summary.max_depth).is_some_and(|(distance, most)| distance > most) {
            return refuse("this table is partial, and ends before that layer");
        }
        let states = distance.map_or(Some(summary.states), |at| summary.histogram.get(at).copied());
        let Some(states @ 1..) = states else { return Ok(None) };
        let share = selection.sample.map_or(1.0, |size| (size as f64 / states as f64).min(1.0));
        let is_slow_to_walk = share * STATES_PER_WALK as f64 / 3.0 > 1.0;
        // A scan for one layer would make the key of a third of the ranks.
        let is_slow_to_scan = distance.is_some()
            && matches!(self.file.description.body, Body::Ranked { .. })
            && summary.bytes.saturating_mul(SEARCH_BYTES_PER_BYTE) <= options.memory_budget();
        let is_modulo_3 = self.file.description.contents.coding == Coding::Modulo3;
        if is_modulo_3 && (is_slow_to_walk || is_slow_to_scan) {
            let filter = distance.map_or(StateFilter::All, |distance| match kind.from_start {
                true => StateFilter::Depth(distance),
                false => StateFilter::Distance(distance),
            });
            let options = Options { max_depth: summary.max_depth, ..options.clone() };
            return self.solver.search_and_list(
                &kind,
                StateSelection { filter, ..selection },
                &options,
                deliver,
            );
        }
        let sample = selection.sample.map(|size| (size, selection.seed));
        let mut has_broken = false;
        let outcome = self.list(Filter { distance, states, sample }, options, &mut |states| {
            has_broken = deliver(states).is_break();
            if has_broken { Err(Limit::Interrupt.into()) } else { Ok(()) }
        });
        match outcome {
            Ok(()) => Ok(None),
            Err(Halt::Limit(limit)) => Ok(Some(limit).filter(|_| !has_broken)),
            Err(Halt::Error(error)) => Err(error),
        }
    }

    /// Writes the lines of the states that `filter` leaves, on all threads.
    fn list(
        &self,
        filter: Filter,
        options: &Options,
        deliver: &mut dyn FnMut(&[ListedState]) -> SearchResult,
    ) -> SearchResult {
        let (lookup, workers) = (self.lookup()?, Workers::new(options.threads, || ()));
        let batches = Vec::from_iter((0..4 * workers.size()).map(|_| Mutex::new(Vec::new())));
        let mut flush = |states: &mut Vec<u64>, distances: &mut Vec<Option<usize>>| {
            let count = distances.len().div_ceil(BATCH);
            workers.for_each(Parallelism::AllWorkers, count, &|(), index| {
                let own = states
                    .chunks(lookup.key_words())
                    .zip(&*distances)
                    .skip(index * BATCH)
                    .take(BATCH);
                let mut batch = lock(&batches[index]);
                batch.resize(own.len(), ListedState { position: String::new(), distance: None });
                for (listed, (state, &distance)) in batch.iter_mut().zip(own) {
                    listed.distance = distance;
                    listed.position.clear();
                    self.space().write_line(state, &mut listed.position);
                }
                Ok(())
            })?;
            states.clear();
            distances.clear();
            batches[..count].iter().try_for_each(|batch| deliver(&lock(batch)))
        };
        let (mut states, mut distances) = (Vec::new(), Vec::new());
        list(&*lookup, filter, options, &mut |state, distance| {
            states.extend_from_slice(state);
            distances.push(distance);
            if distances.len() < BATCH * batches.len() {
                Ok(())
            } else {
                flush(&mut states, &mut distances)
            }
        })?;
        flush(&mut states, &mut distances)
    }
}
