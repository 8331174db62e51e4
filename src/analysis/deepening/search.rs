//! The iterations of one question, on the best tree that they have paid for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::levels::Levels;
use super::{Bounded, Effort, count};
use crate::analysis::outcome::Solved;
use crate::engine::{
    Deepening, DynKey, DynSpace, Event, Finding, Iteration, Log, Options, Phase, Progress,
    SearchResult, StopCheck, Threads,
};
use crate::space::tree::Tree;

/// The share of the memory that is for the workers' stacks, and for counting.
const STACK_SHARE: u64 = 8;
/// The least for each worker.
const LEAST_STACK_BYTES: u64 = 128 << 10;
/// The nodes between two reports of progress.
const REPORT_EVERY: u64 = 1 << 21;
/// No iteration is expected to be more than this many times larger than the last.
const MOST_GROWTH: f64 = 32.0;

pub(super) struct Search<'a> {
    pub space: &'a dyn DynSpace,
    bounded: &'a Bounded<'a>,
    options: &'a Options,
    started: Instant,
    engine: Deepening,
    /// The memory that is for stacks and counting, and not for tables.
    pub own_bytes: u64,
    levels: Option<Arc<Levels>>,
    /// That of the tables in hand.
    tree: Option<Arc<dyn Tree>>,
    /// The time that `levels` must have had before larger tables are worth a look.
    growth_due: f64,
    /// The nodes of the last iteration on this tree, and their ratio to those of the one before.
    last: (u64, f64),
    time_spent: AtomicU64,
    table_time: Duration,
}

/// What came of one length.
pub(super) enum Outcome {
    Solved(Solved),
    TooShort,
    Abandoned,
}

impl<'a> Search<'a> {
    pub fn new(
        space: &'a dyn DynSpace,
        bounded: &'a Bounded<'a>,
        options: &'a Options,
        started: Instant,
    ) -> Self {
        let own_bytes = Self::own_bytes(options);
        let stop = StopCheck::new(options, started);
        Self {
            space,
            bounded,
            options,
            started,
            engine: Deepening::new(options, stop, space.key_words(), own_bytes / 2),
            own_bytes,
            levels: bounded.tables.as_ref().and_then(|(planner, it)| it.bounds.levels(*planner)),
            tree: None,
            growth_due: 0.0,
            last: (0, 1.0),
            time_spent: 0.into(),
            table_time: Duration::ZERO,
        }
    }

    /// The memory that a search under `options` takes for stacks and counting.
    pub fn own_bytes(options: &Options) -> u64 {
        let stacks = Threads::new(options.threads).count() as u64 + 1;
        (options.memory_budget() / STACK_SHARE).max(stacks * LEAST_STACK_BYTES)
    }

    /// What it has spent. It lets go of its tables.
    pub fn into_effort(self) -> Effort {
        Effort { nodes: self.engine.nodes(), table_time: self.table_time }
    }

    /// The time of its nodes and its tables.
    pub fn time_spent(&self) -> f64 {
        self.time_spent.load(Relaxed) as f64
    }

    /// The least length from `least` on that the bounds allow.
    pub fn next_length(&mut self, least: usize) -> SearchResult<usize> {
        self.grow_tables(0)?;
        let bound = self.bound(&self.space.start());
        Ok(bound + least.saturating_sub(bound).next_multiple_of(self.tree().step()))
    }

    /// The bound of the start, if no larger tables are to come.
    pub fn final_bound(&self) -> Option<usize> {
        let is_final = self.levels.is_none() || self.growth_due.is_infinite();
        is_final.then(|| self.bound(&self.space.start()))
    }

    /// Looks for a solution of `length` moves, where none is shorter. It gives up once it has spent
    /// the time `until` in all, or has better bounds.
    pub fn try_length(&mut self, length: usize, until: f64) -> SearchResult<Outcome> {
        let (start, (last, growth)) = (self.space.start(), self.last);
        let expected = (last as f64 * growth) as u64;
        // The iteration that finds a solution is half done by then, on average.
        if self.grow_tables(expected / 2)? {
            return Ok(Outcome::Abandoned);
        }
        let before = self.engine.nodes();
        let finding = self.iterate(&start, (length, length), expected, until)?;
        let nodes = self.engine.nodes() - before;
        Ok(match finding {
            Finding::Path(states) => {
                let count =
                    self.options.count_solutions.then(|| count::paths(self, &states, nodes));
                let mut path = Log::default();
                states.iter().for_each(|state| path.push(state.words()));
                Outcome::Solved(Solved { path, solutions: count.transpose()? })
            }
            Finding::Nothing => {
                let growth = if last == 0 { growth } else { nodes as f64 / last as f64 };
                self.last = (nodes, growth.clamp(1.0, MOST_GROWTH));
                Outcome::TooShort
            }
            Finding::Abandoned => Outcome::Abandoned,
        })
    }

    /// The first path of `left` moves from a state to a goal, where none is shorter, as part of a
    /// solution of `length`. Gives the nodes that it took too.
    pub fn path_from(
        &mut self,
        state: &DynKey,
        (left, length): (usize, usize),
        expected: u64,
    ) -> SearchResult<(Option<Vec<DynKey>>, u64)> {
        loop {
            self.grow_tables(0)?;
            let before = self.engine.nodes();
            let path = match self.iterate(state, (left, length), expected, f64::INFINITY)? {
                Finding::Path(path) => Some(path),
                Finding::Nothing => None,
                Finding::Abandoned => continue,
            };
            return Ok((path, self.engine.nodes() - before));
        }
    }

    fn tree(&self) -> &dyn Tree {
        self.tree.as_deref().unwrap_or(self.bounded.tree)
    }

    fn bound(&self, state: &DynKey) -> usize {
        Deepening::bound(self.tree(), state)
    }

    fn iterate(
        &self,
        from: &DynKey,
        (left, length): (usize, usize),
        expected: u64,
        until: f64,
    ) -> SearchResult<Finding> {
        if left == 0 && self.space.is_goal(from) {
            return Ok(Finding::Path(vec![from.clone()]));
        } else if left == 0 || self.bound(from) > left {
            return Ok(Finding::Nothing);
        }
        self.engine.check_limits()?;
        let Self { engine, levels, growth_due, time_spent, options, .. } = self;
        let (tree, observer) = (self.tree(), &options.observer);
        let spend = &|nodes: u64| {
            let time = (nodes as f64 * tree.node_time()) as u64;
            let own = time_spent.fetch_add(time, Relaxed) + time;
            let shared = levels.as_ref().map(|levels| levels.spend(time));
            own as f64 >= until || shared.is_some_and(|shared| shared >= *growth_due)
        };
        let due = AtomicU64::new(0);
        let report = &|| {
            let (phase, states) = (Phase::Deepening, engine.nodes());
            if let Some(observer) = observer.as_ref().filter(|_| states >= due.load(Relaxed)) {
                due.store(states + REPORT_EVERY, Relaxed);
                let progress = Progress::new(phase, length, states, None);
                observer(&Event::Progress(progress));
            }
        };
        engine.run(&Iteration { tree, from, length: left, expected, spend, report })
    }

    /// Takes the largest tables that cost no more than the search since the last, with the nodes that
    /// are `coming`. Returns whether the tree has changed.
    fn grow_tables(&mut self, coming: u64) -> SearchResult<bool> {
        let (Some(levels), Some((_, tables))) = (&self.levels, &self.bounded.tables) else {
            return Ok(false);
        };
        let coming = coming as f64 * self.tree().node_time();
        if levels.spend(0) + coming < self.growth_due {
            return Ok(false);
        }
        // The old tables are let go before new ones are built.
        let (began, old) = (Instant::now(), self.tree.take().map(|tree| Arc::downgrade(&tree)));
        let mut options = self.options.clone();
        options.memory = Some(options.memory_budget().saturating_sub(self.own_bytes));
        options.time_limit = options.time_limit.map(|it| it.saturating_sub(began - self.started));
        let grown = levels.grow(coming, tables, &options);
        self.table_time += began.elapsed();
        let grown = grown?;
        self.time_spent.fetch_add(grown.time as u64, Relaxed);
        let is_new = old.map(|it| it.as_ptr().addr())
            != grown.tree.as_ref().map(|it| Arc::as_ptr(it).addr());
        (self.tree, self.growth_due) = (grown.tree, grown.due);
        if is_new {
            // The size of the next iteration is no longer known, but it is no smaller than this.
            self.last.0 /= MOST_GROWTH as u64;
        }
        Ok(is_new)
    }
}
