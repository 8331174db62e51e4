//! The pattern databases in hand, and when to take larger ones.
//!
//! A level's tables are built once the searches since the last level have taken longer than that
//! would. So an easy position never waits for a large table, and a hard one loses little by waiting.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::engine::{Halt, Limit, Options, SearchResult, lock};
use crate::space::bound::{Codes, Plan, Planner, TableRequest};
use crate::space::tree::Tree;

/// The most puzzles of different rules or goals whose tables are held at once.
const MOST_PLANS: usize = 8;
/// The nanoseconds that it takes to read and check a byte of a cached table, and to open one.
const READING_TIME: f64 = 0.7;
const OPENING_TIME: f64 = 2e6;
/// Larger tables save only part of the search that is to come, so they wait until the search has
/// taken this many times as long as building them.
const PATIENCE: f64 = 2.0;

/// Where the tables of one puzzle come from.
pub(crate) trait TableSource {
    /// Whether the cache has a file for it, which may yet prove damaged.
    fn is_cached(&self, request: &TableRequest) -> bool;

    /// Reads or builds it, within the limits of `options`.
    fn table(&self, request: &TableRequest, options: &Options) -> SearchResult<Arc<dyn Codes>>;
}

/// What a search may do about tables.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub bounds: &'a Bounds,
    pub source: &'a dyn TableSource,
    /// Whether it has all threads and all memory, that of `bounds` included. One that runs beside
    /// others stops with [`Limit::Memory`] when tables are due, to be run again alone.
    pub is_alone: bool,
}

/// The tables that the searches of a list share.
#[derive(Default)]
pub(crate) struct Bounds {
    /// Each after its [identity](Planner::identity), the oldest first.
    plans: Mutex<Vec<(String, Arc<Levels>)>>,
}

impl Bounds {
    /// The memory of its tables.
    pub fn bytes(&self) -> u64 {
        lock(&self.plans).iter().map(|(_, levels)| levels.bytes.load(Relaxed)).sum()
    }

    /// Lets go of all its tables.
    pub fn clear(&self) {
        lock(&self.plans).clear();
    }

    /// Whether an earlier search has made a tree for the puzzle of `planner`.
    pub(super) fn has_tree(&self, planner: &dyn Planner) -> bool {
        let is_empty = lock(&self.plans).is_empty();
        !is_empty && self.find(&planner.identity()).is_some_and(|it| lock(&it.state).tree.is_some())
    }

    pub(super) fn levels(&self, planner: &dyn Planner) -> Option<Arc<Levels>> {
        let identity = planner.identity();
        self.find(&identity).or_else(|| {
            let new = Arc::new(Levels::new(planner.plan()?));
            let mut plans = lock(&self.plans);
            // Another thread may have been quicker.
            if let Some((_, levels)) = plans.iter().find(|plan| plan.0 == identity) {
                return Some(levels.clone());
            } else if plans.len() == MOST_PLANS {
                plans.remove(0);
            }
            plans.push((identity, new.clone()));
            Some(new)
        })
    }

    fn find(&self, identity: &str) -> Option<Arc<Levels>> {
        lock(&self.plans).iter().find(|plan| plan.0 == identity).map(|plan| plan.1.clone())
    }

    /// Lets go of the tables of other puzzles, if more than `room` bytes are in them.
    fn make_room(&self, own: &Levels, room: u64) {
        if self.bytes() - own.bytes.load(Relaxed).min(self.bytes()) > room {
            lock(&self.plans).retain(|(_, levels)| std::ptr::eq(&**levels, own));
        }
    }
}

/// One [`Plan`], and how far it has been carried out.
pub(super) struct Levels {
    /// The time of the searches since the last tables were taken.
    spent: AtomicU64,
    bytes: AtomicU64,
    state: Mutex<State>,
}

struct State {
    plan: Box<dyn Plan>,
    /// The tables of each level that has been planned.
    planned: Vec<Vec<TableRequest>>,
    /// No level is taken from this one on: there is none, or it does not fit.
    end: usize,
    /// The level in hand, with its tree.
    tree: Option<(usize, Arc<dyn Tree>)>,
    held: Vec<(TableRequest, Arc<dyn Codes>)>,
    /// The time of the tables in hand and of earlier ones, and of the searches before them.
    paid_before: f64,
    /// The memory for tables, as the last search that ran alone had it.
    room: u64,
}

/// The tree to go on with.
pub(super) struct Grown {
    pub tree: Option<Arc<dyn Tree>>,
    /// The value of [`Levels::spend`] at which to ask again.
    pub due: f64,
    /// The time that planning and taking tables have just taken.
    pub time: f64,
}

impl Levels {
    fn new(plan: Box<dyn Plan>) -> Self {
        let (planned, held) = (Vec::new(), Vec::new());
        let state = State {
            plan,
            planned,
            end: usize::MAX,
            tree: None,
            held,
            paid_before: 0.0,
            room: u64::MAX,
        };
        Self { spent: 0.into(), bytes: 0.into(), state: Mutex::new(state) }
    }

    /// Adds the `time` of a search, and gives the sum since the last tables were taken.
    pub fn spend(&self, time: u64) -> f64 {
        (self.spent.fetch_add(time, Relaxed) + time) as f64
    }

    /// Takes the highest level that is paid for by the time spent and the time that is `coming`.
    pub fn grow(&self, coming: f64, tables: &Tables, options: &Options) -> SearchResult<Grown> {
        let (mut state, started) = (lock(&self.state), Instant::now());
        if tables.is_alone {
            state.room = options.memory_budget();
        }
        let (mut paid, mut time) = (self.spend(0) + coming, 0.0);
        if let Some(level) = options.tuning.table_level {
            (paid, state.end) = (f64::INFINITY, state.end.min(level + 1));
        }
        loop {
            let planned_before = state.plan.time();
            let (choice, due) = state.choose(paid, tables.source, options.memory_budget());
            time += state.plan.time() - planned_before;
            self.bytes.store(state.bytes(), Relaxed);
            let Some((level, cost)) = choice else {
                let tree = state.tree.as_ref().map(|(_, tree)| tree.clone());
                return Ok(Grown { tree, due, time });
            };
            if cost > 0.0 && !tables.is_alone {
                return Err(Limit::Memory.into());
            }
            tables.bounds.make_room(self, state.room.saturating_sub(state.peak_bytes(level)));
            let taken = state.take(level, tables.source, (options, started));
            self.bytes.store(state.bytes(), Relaxed);
            match taken {
                Err(Halt::Limit(Limit::Memory)) => state.end = level,
                taken => {
                    taken?;
                    state.paid_before += self.spent.swap(0, Relaxed) as f64 + cost;
                    (paid, time) = (0.0, time + cost);
                }
            }
        }
    }
}

impl State {
    /// The highest level beyond its own whose cost is `paid`, with that cost, and the least that must
    /// be paid to change the choice. Planning keeps within the `memory` of the search that asks.
    fn choose(
        &mut self,
        paid: f64,
        source: &dyn TableSource,
        memory: u64,
    ) -> (Option<(usize, f64)>, f64) {
        let (mut choice, mut due) = (None, f64::INFINITY);
        for level in self.tree.as_ref().map_or(0, |(level, _)| level + 1)..self.end {
            if level == self.planned.len() {
                // A level costs more than reading the one before it. Planning takes time too, and is
                // given no more than the searches and their tables have had.
                let reading: f64 =
                    self.planned.last().into_iter().flatten().map(reading_time).sum();
                let least = reading.max(self.plan.time() - self.paid_before);
                if paid < least {
                    return (choice, due.min(least));
                }
                let spare = self.room.saturating_sub(self.bytes()).min(memory);
                let Some(requests) = self.plan.next_level(spare) else {
                    self.end = level;
                    break;
                };
                self.planned.push(requests);
            }
            if self.peak_bytes(level) > self.room {
                break;
            }
            let time = |request| match source.is_cached(request) {
                true => reading_time(request),
                false => PATIENCE * (request.building_time + OPENING_TIME),
            };
            let is_missing = |request: &&_| self.held.iter().all(|(held, _)| held != *request);
            match self.planned[level].iter().filter(is_missing).map(time).sum() {
                cost if cost <= paid => choice = Some((level, cost)),
                cost => due = due.min(cost),
            }
        }
        (choice, due)
    }

    fn take(
        &mut self,
        level: usize,
        source: &dyn TableSource,
        (options, started): (&Options, Instant),
    ) -> SearchResult {
        let (requests, mut tables) = (&self.planned[level], Vec::new());
        self.tree = None;
        self.held.retain(|(held, _)| requests.contains(held));
        for request in requests {
            if self.held.iter().all(|(held, _)| held != request) {
                let options = Options {
                    memory: Some(self.room.saturating_sub(self.bytes())),
                    time_limit: options.time_limit.map(|it| it.saturating_sub(started.elapsed())),
                    ..options.clone()
                };
                self.held.push((request.clone(), source.table(request, &options)?));
            }
            let held = self.held.iter().filter(|(held, _)| held == request);
            tables.extend(held.map(|(_, codes)| codes.clone()));
        }
        self.tree = Some((level, self.plan.tree(level, tables)));
        Ok(())
    }

    /// The memory of its plan and of the tables in hand.
    fn bytes(&self) -> u64 {
        self.plan.bytes() + self.held.iter().map(|(request, _)| request.bytes).sum::<u64>()
    }

    /// The most memory that is in use while the tables of `level` are built in turn.
    fn peak_bytes(&self, level: usize) -> u64 {
        let (mut held, mut peak) = (self.plan.bytes(), 0);
        for request in &self.planned[level] {
            held = held.saturating_add(request.bytes);
            peak = held.saturating_add(request.building_bytes).max(peak);
        }
        peak
    }
}

fn reading_time(request: &TableRequest) -> f64 {
    OPENING_TIME + READING_TIME * request.bytes as f64
}
