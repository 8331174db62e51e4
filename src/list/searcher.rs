//! Shares threads, memory and time among the searches of a list.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::Question;
use crate::analysis::deepening::Bounds;
use crate::analysis::{Answer, Error, Limit, Options};
use crate::engine::{MemorySize, OrderedMap, Threads};
use crate::memory_cap::Cap;
use crate::solver::Company;
use crate::{Solver, State, formats};

/// A list with this many puzzles for each thread is searched one puzzle to a thread.
const PUZZLES_PER_THREAD: usize = 4;
/// What such a thread needs beside its search: a stack, a puzzle and its result.
const THREAD_BYTES: u64 = 1 << 20;
/// The bytes that a listed position takes, drawn or as JSON, for each byte of its puzzle file.
const LISTING_FACTOR: u64 = 32;
/// The most memory for results that wait for an earlier one.
const MOST_BACKLOG_BYTES: u64 = 64 << 20;

/// Runs searches under one memory cap and one time limit. Any number of threads may use it.
pub struct Searcher {
    /// The settings of a search that runs alone. Its memory comes from `cap`.
    options: Options,
    cap: Cap,
    started: Instant,
    tasks: OrderedMap,
    /// The memory of each search, if several run at once.
    share: Option<u64>,
    /// Locked for reading by each search within its share, and for writing by one that runs alone.
    memory_lock: RwLock<()>,
    /// The pattern databases of `solve`.
    bounds: Bounds,
}

impl Searcher {
    /// Plans the searches of this many `puzzles`, and starts the clock.
    pub fn new(mut options: Options, cap: Cap, puzzles: usize) -> Self {
        let mut tasks = OrderedMap {
            count: puzzles,
            threads: Threads::new(Some(1)),
            backlog_bytes: 0,
            backlog_tasks: usize::MAX,
        };
        let mut share = None;
        let threads = Threads::new(options.threads).count();
        let can_overlap = options.cluster.is_alone() && options.work_dir.is_none();
        if threads > 1 && puzzles / threads >= PUZZLES_PER_THREAD && can_overlap {
            // These threads block on `memory_lock`, so they must not be those of a rayon pool.
            options.threads = Some(threads);
            let budget = cap.budget();
            let backlog = (budget / 16).min(MOST_BACKLOG_BYTES);
            let most_threads = usize::try_from(budget / (8 * THREAD_BYTES)).unwrap_or(threads);
            tasks.threads = Threads::new(Some(threads)).at_most(most_threads);
            tasks.backlog_bytes = backlog as usize;
            let each = (budget - backlog) / tasks.threads.count() as u64;
            share = (tasks.threads.count() > 1).then(|| each - THREAD_BYTES);
        }
        let (memory_lock, bounds) = Default::default();
        Self { options, cap, started: Instant::now(), tasks, share, memory_lock, bounds }
    }

    /// Calls `work` with the index of each puzzle, and `deliver` with the results in order, until
    /// a [limit is reached](Self::limit_reached). Gives their number, or the error of `deliver`.
    pub fn for_each<T: MemorySize + Send, E: Send>(
        &self,
        work: impl Fn(usize) -> T + Sync,
        deliver: impl FnMut(usize, T) -> Result<(), E> + Send,
    ) -> Result<usize, E> {
        self.tasks.run(|index| index == 0 || self.limit_reached().is_none(), work, deliver)
    }

    /// The limit that lets no further search start, if any process has reached one.
    pub fn limit_reached(&self) -> Option<Limit> {
        let Options { interrupt, cluster, .. } = &self.options;
        let on_any_process = |holds| cluster.any(holds).unwrap_or(true);
        if on_any_process(interrupt.as_ref().is_some_and(|flag| flag.load(SeqCst))) {
            return Some(Limit::Interrupt);
        }
        on_any_process(self.time_left() == Some(Duration::ZERO)).then_some(Limit::Time)
    }

    pub fn cap(&self) -> Cap {
        self.cap
    }

    /// The options, with the time that is left as their limit.
    pub fn options(&self) -> Options {
        Options { time_limit: self.time_left(), ..self.options.clone() }
    }

    /// Answers `question` for one puzzle. Its `number` names its work directory.
    pub fn search(
        &self,
        solver: &Solver,
        question: Question,
        number: Option<usize>,
    ) -> Result<Answer<State>, Error> {
        if let Some(result) = self.search_in_share(solver, question) {
            return result;
        }
        self.search_alone(solver, question, &|options| {
            if let (Some(directory), Some(number)) = (&mut options.work_dir, number) {
                directory.push(number.to_string());
            }
        })
    }

    /// Searches with all the threads and all the memory, after `adjust` has changed the options.
    pub fn search_alone(
        &self,
        solver: &Solver,
        question: Question,
        adjust: &dyn Fn(&mut Options),
    ) -> Result<Answer<State>, Error> {
        let listing = self.listing_bytes(solver, question);
        let _alone = self.memory_lock.write().unwrap_or_else(PoisonError::into_inner);
        if question != Question::Solve || !solver.has_lower_bound() {
            self.bounds.clear();
        }
        let memory = Some(self.cap.budget_with(self.bounds.bytes()).saturating_sub(listing));
        let mut options = Options { memory, ..self.options() };
        adjust(&mut options);
        self.ask(solver, question, Company::Alone, &options).map_err(|error| match error {
            Error::TooLittleMemory { least } => {
                Error::TooLittleMemory { least: least.saturating_add(listing) }
            }
            _ => error,
        })
    }

    /// Searches on one thread, beside other searches. Gives `None` if that needs more memory.
    fn search_in_share(
        &self,
        solver: &Solver,
        question: Question,
    ) -> Option<Result<Answer<State>, Error>> {
        let share = self.share?.saturating_sub(self.listing_bytes(solver, question));
        let _shared = self.memory_lock.read().unwrap_or_else(PoisonError::into_inner);
        let memory =
            Some(share.saturating_sub(self.bounds.bytes() / self.tasks.threads.count() as u64));
        let options = Options { threads: Some(1), memory, observer: None, ..self.options() };
        match self.ask(solver, question, Company::BesideOthers, &options) {
            Err(Error::TooLittleMemory { .. }) => None,
            Ok(answer) if answer.run().stopped_by == Some(Limit::Memory) => None,
            result => Some(result),
        }
    }

    /// The memory set aside to print the [`top`](Options::top) positions. None is unless the cap is
    /// tight, so that a huge `top` can ask for every position of a small puzzle.
    pub fn listing_bytes(&self, solver: &Solver, question: Question) -> u64 {
        if question == Question::Solve || !self.cap.is_tight() {
            return 0;
        }
        let text = formats::write(&solver.puzzle_at(&solver.start()));
        (self.options.top as u64).saturating_mul(LISTING_FACTOR * text.len() as u64)
    }

    fn time_left(&self) -> Option<Duration> {
        self.options.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()))
    }

    fn ask(
        &self,
        solver: &Solver,
        question: Question,
        company: Company,
        options: &Options,
    ) -> Result<Answer<State>, Error> {
        match question {
            Question::Enumerate => solver.enumerate(options).map(Answer::Enumeration),
            Question::Solve => {
                solver.solve_sharing(&self.bounds, company, options).map(Answer::Solution)
            }
            Question::Hardest => solver.hardest(options).map(Answer::Hardest),
        }
    }
}
