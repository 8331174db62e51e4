//! `solve` by iterative deepening, and the choice between that and breadth-first search.
//!
//! Neither can tell how long it will take. So, left to choose, each is given about as much time as
//! the other has had, and breadth-first search only where that could settle the next length.
//! Where the best bound is weak, breadth-first search goes first for as long as it has memory.
//! Times here are reckoned from counts of nodes and states, in nanoseconds of one thread.

mod count;
mod levels;
mod search;

use std::time::{Duration, Instant};

pub(crate) use self::levels::{Bounds, TableSource, Tables};
use self::search::{Outcome, Search};
use super::Run;
use super::choice::{self, QuestionSpace, growth};
use super::outcome::{SolveOutcome, Solved};
use crate::engine::{Deepening, Engine, Error, Halt, Limit, Options, SearchResult, Threads};
use crate::space::bound::Planner;
use crate::space::tree::Tree;

/// The states that breadth-first search may find before iterative deepening is set up.
const FIRST_STATES: f64 = 250_000.0;
/// Each further attempt starts afresh, and may find at least this many times more states.
const LEAST_GROWTH: f64 = 4.0;
/// Where a length is over this many times the best bound, iterative deepening is the slower search.
const WEAK_RATIO: usize = 2;
/// Over this many times, it is not worth going on with once breadth-first search is out of memory.
const HOPELESS_RATIO: usize = 4;
/// The time that breadth-first search takes for a state, and for each word of its key.
const STATE_TIME: [f64; 2] = [30.0, 20.0];

/// What a space with a lower bound offers.
pub(super) struct Bounded<'a> {
    /// The tree of its own bound, which needs no tables.
    pub tree: &'a dyn Tree,
    pub is_solvable: Box<dyn Fn() -> Option<bool> + 'a>,
    pub tables: Option<(&'a dyn Planner, Tables<'a>)>,
}

/// What iterative deepening spent.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub nodes: u64,
    pub table_time: Duration,
}

type BreadthFirst<'a> = &'a dyn Fn(&Options) -> Result<(SolveOutcome, Run), Error>;

/// An answer, with its effort if it is that of iterative deepening.
type Answer = (SolveOutcome, Run, Option<Effort>);

/// Solves `space` on the engine that `options` ask for, or that suits it.
pub(super) fn solve(
    space: &dyn QuestionSpace,
    bounded: Option<Bounded>,
    breadth_first: BreadthFirst,
    options: &Options,
) -> Result<Answer, Error> {
    let lack = match () {
        () if bounded.is_none() => "needs a lower bound, and this puzzle has none",
        () if options.work_dir.is_some() => "keeps no checkpoints, so it takes no work directory",
        () if !options.cluster.is_alone() => "runs in one process",
        () => "",
    };
    if options.engine == Some(Engine::Ida) && !lack.is_empty() {
        let message = format!("iterative deepening {lack}: use another engine");
        return Err(Error::Unsupported(message));
    }
    let may_deepen = lack.is_empty() && options.engine.is_none_or(|it| it == Engine::Ida);
    match bounded.filter(|_| may_deepen) {
        Some(bounded) => Contest::new(space, &bounded, breadth_first, options).run(),
        None => breadth_first(options).map(|(outcome, run)| (outcome, run, None)),
    }
}

/// One question, on which the two searches take turns.
struct Contest<'a> {
    space: &'a dyn QuestionSpace,
    bounded: &'a Bounded<'a>,
    breadth_first: BreadthFirst<'a>,
    options: &'a Options,
    started: Instant,
    /// No solution is shorter than this.
    lower_bound: usize,
    /// The widths of the first layers from the start, once they are needed.
    widths: Vec<f64>,
    /// The states of the last breadth-first attempt, unless there is to be no other.
    attempted: Option<f64>,
}

impl<'a> Contest<'a> {
    fn new(
        space: &'a dyn QuestionSpace,
        bounded: &'a Bounded<'a>,
        breadth_first: BreadthFirst<'a>,
        options: &'a Options,
    ) -> Self {
        let (started, attempted) = (Instant::now(), options.engine.is_none().then_some(0.0));
        let widths = Vec::new();
        Self { space, bounded, breadth_first, options, started, lower_bound: 0, widths, attempted }
    }

    fn run(mut self) -> Result<Answer, Error> {
        if let Some(states) = self.first_attempt()
            && let Some(answer) = self.attempt(states)?
        {
            return Ok(answer);
        }
        match (self.bounded.is_solvable)() {
            None => {
                let (outcome, run) = self.search_breadth_first(f64::INFINITY)?;
                Ok((outcome, run, None))
            }
            Some(false) => self.deepened(Ok(None), Effort::default()),
            Some(true) => self.take_turns(),
        }
    }

    /// The states that breadth-first search is given before anything else is tried.
    fn first_attempt(&mut self) -> Option<f64> {
        self.attempted?;
        if let Some((planner, tables)) = &self.bounded.tables {
            let states = planner.most_states();
            if states <= FIRST_STATES || !planner.is_strong() && self.fits(states) {
                return Some(f64::INFINITY);
            } else if tables.bounds.has_tree(*planner) {
                return None;
            }
        }
        let bound = Deepening::bound(self.bounded.tree, &self.space.start());
        (self.states_to_settle(bound) <= FIRST_STATES).then_some(FIRST_STATES)
    }

    fn take_turns(mut self) -> Result<Answer, Error> {
        let mut search = Search::new(self.space, self.bounded, self.options, self.started);
        let state_time = STATE_TIME[0] + STATE_TIME[1] * self.space.key_words() as f64;
        let outcome = loop {
            let length = match search.next_length(self.lower_bound) {
                Ok(length) => length,
                Err(halt) => break Err(halt),
            };
            self.lower_bound = length;
            if self.options.max_depth.is_some_and(|most| length > most) {
                break Err(Limit::Depth.into());
            }
            let result_bytes = (length as u64).saturating_mul(self.options.result_bytes_per_layer);
            if result_bytes > self.options.memory_budget() {
                break Err(Limit::Memory.into());
            }
            if let Some(bound) = self.attempted.and_then(|_| search.final_bound())
                && length > WEAK_RATIO * bound
            {
                // An infinite attempt would count the memory of the tables as its own.
                if let Some(answer) = self.attempt(f64::MAX)? {
                    return Ok(answer);
                } else if self.lower_bound > length.max(HOPELESS_RATIO * bound) {
                    // It got further before it ran out of memory, and with a disk it could go on.
                    break Err(Limit::Memory.into());
                }
                continue;
            }
            let due = self.next_attempt().map_or(f64::INFINITY, |states| states * state_time);
            if search.time_spent() >= due {
                if let Some(answer) = self.attempt(search.time_spent() / state_time)? {
                    return Ok(answer);
                }
                continue;
            }
            match search.try_length(length, due) {
                Ok(Outcome::Solved(solved)) => break Ok(Some(solved)),
                Ok(Outcome::TooShort) => self.lower_bound += 1,
                Ok(Outcome::Abandoned) => {}
                Err(halt) => break Err(halt),
            }
        };
        let effort = search.into_effort();
        // Counting can take iterative deepening more memory than it takes breadth-first search.
        if matches!(outcome, Err(Halt::Limit(Limit::Memory)))
            && self.attempted.is_some()
            && !self.is_in_share()
            && let Some(answer) = self.attempt(f64::INFINITY)?
        {
            return Ok(answer);
        }
        self.deepened(outcome, effort)
    }

    /// The states that the next breadth-first attempt would need, if there is to be one.
    fn next_attempt(&mut self) -> Option<f64> {
        let least = FIRST_STATES.max(LEAST_GROWTH * self.attempted?);
        let needed = self.states_to_settle(self.lower_bound);
        self.fits(needed).then_some(needed.max(least))
    }

    /// Searches breadth-first, for about so many `states`. Gives the answer if that is the end.
    fn attempt(&mut self, states: f64) -> Result<Option<Answer>, Error> {
        let is_in_share = self.is_in_share();
        // The count is looked at between layers.
        let growth = self.widths.last_chunk().map_or(1.0, |[before, last]| last / before);
        let most = states / growth.max(1.0).sqrt();
        let (outcome, run) = match self.search_breadth_first(most) {
            Err(Error::TooLittleMemory { .. }) if self.may_deepen_instead() && !is_in_share => {
                self.attempted = None;
                return Ok(None);
            }
            searched => searched?,
        };
        let has_had_its_turn = outcome.states as f64 > most;
        if run.stopped_by != Some(Limit::Memory) || is_in_share && !has_had_its_turn {
            return Ok(Some((outcome, run, None)));
        }
        self.lower_bound = outcome.lower_bound;
        self.attempted = has_had_its_turn.then_some(states.max(outcome.states as f64));
        Ok(None)
    }

    /// Stops after the layer that takes it past `most` states.
    fn search_breadth_first(&self, most: f64) -> Result<(SolveOutcome, Run), Error> {
        let spent = self.started.elapsed();
        let mut options = Options { engine: None, ..self.options.clone() };
        options.time_limit = options.time_limit.map(|limit| limit.saturating_sub(spent));
        options.max_states = options.max_states.min(most as u64);
        if let Some((_, tables)) = self.bounded.tables.as_ref().filter(|it| it.1.is_alone) {
            most.is_infinite().then(|| tables.bounds.clear());
            let held = tables.bounds.bytes();
            if held > 0 {
                options.memory = Some(options.memory_budget().saturating_sub(held));
            }
        }
        let (mut outcome, run) = (self.breadth_first)(&options)?;
        outcome.lower_bound = outcome.lower_bound.max(self.lower_bound);
        Ok((outcome, Run { elapsed: run.elapsed + spent, ..run }))
    }

    /// About the states that a search from both ends finds before it has settled `length`.
    fn states_to_settle(&mut self, length: usize) -> f64 {
        if self.widths.is_empty() {
            self.widths = choice::probe(self.space, choice::PROBE_STATES);
        }
        let states = self.bounded.tables.as_ref().map_or(f64::MAX, |it| it.0.most_states());
        let within = |depth| {
            let widths = growth::widths(&self.widths, states.min(f64::MAX), Some(depth));
            widths.map_or(f64::INFINITY, |widths| widths.iter().sum())
        };
        match self.space.can_move_back() {
            true => within(length / 2) + within(length.div_ceil(2)),
            false => within(length),
        }
    }

    /// Whether it runs beside others, and is run again alone if it needs more memory.
    fn is_in_share(&self) -> bool {
        self.bounded.tables.as_ref().is_some_and(|(_, tables)| !tables.is_alone)
    }

    /// Whether iterative deepening has room where breadth-first search has too little to begin.
    fn may_deepen_instead(&self) -> bool {
        Search::own_bytes(self.options) <= self.options.memory_budget() / 2
    }

    fn fits(&self, states: f64) -> bool {
        states * 8.0 * self.space.key_words() as f64 <= self.options.memory_budget() as f64
    }

    /// The answer of iterative deepening.
    fn deepened(
        &self,
        outcome: SearchResult<Option<Solved>>,
        effort: Effort,
    ) -> Result<Answer, Error> {
        let (answer, stopped_by) = match outcome {
            Ok(answer) => (Some(answer), None),
            Err(Halt::Limit(limit)) => (None, Some(limit)),
            Err(Halt::Error(error)) => return Err(error),
        };
        let threads = Threads::new(self.options.threads).count();
        let run = Run { stopped_by, ..Run::plain(Engine::Ida, threads, self.started.elapsed()) };
        Ok((SolveOutcome { lower_bound: self.lower_bound, answer, states: 0 }, run, Some(effort)))
    }
}
