//! The census: every layout of a board, reachable or not. `docs/census.md` gives the method.
//!
//! A universe is a list of tasks. They run in [`parallel`] on threads, or [`distributed`] over
//! processes, and the [`accumulator`] adds them up in order, so that no result depends on either.
//! A family either runs its own tasks, or offers numbered sets of pieces. A [`plan`] then gives each
//! set to a [`set_search`].

mod accumulator;
mod component;
mod diameter;
mod distributed;
mod format;
mod frontier;
mod goals;
mod graph;
mod marks;
mod parallel;
mod plan;
mod results;
mod set_results;
mod set_search;
mod small_components;
#[cfg(test)]
mod tests;
mod worker;

use std::cell::Cell;
use std::time::Instant;

use accumulator::Accumulator;
use parallel::{Runner, Tasks};
use plan::Plan;
pub use results::{Findings, GoalFindings, PieceSet, Totals};

use super::{Position, Run};
use crate::engine::{
    Context, Engine, Error, Halt, Limit, Options, SearchResult, Symmetry, Threads,
};
use crate::space::piece_sets::PieceSets;
use crate::space::universe::{Code, Hardest, Record, Tally, Universe};

/// The memory of a thread beside its runner's: its stack, and the result of one task.
const THREAD_BYTES: u64 = 512 << 10;

/// What takes the records, in their order.
pub(crate) type Sink<'a> = &'a mut (dyn FnMut(Record) + Send);

/// What is wanted beside the counts.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// The least distance of a record, if any are wanted.
    pub records_from: Option<usize>,
    pub diameter: bool,
    /// Whether each place of the one named piece is a goal too, and a class of the result.
    pub goals: bool,
}

/// What a census finds, in the codes of its universe. The other fields are empty after a stop.
pub(crate) struct Survey {
    pub findings: Findings<Code>,
    pub classes: Vec<Option<Hardest>>,
    pub diameter_ends: Option<[Code; 2]>,
}

/// The settings that decide what a census finds and keeps.
struct Question {
    records_from: Option<usize>,
    diameter: bool,
    goals: bool,
    top: usize,
    max_depth: Option<usize>,
    has_goal: bool,
    has_piece_sets: bool,
    counts_components: bool,
    folds: bool,
}

/// What one part of the work may use.
#[derive(Clone, Copy)]
struct Resources<'a> {
    context: &'a Context,
    threads: Threads,
    bytes: u64,
}

/// Takes the census of a universe that runs its own tasks.
pub(crate) fn of_tasks(
    universe: &dyn Universe,
    wanted: Wanted,
    options: &Options,
    sink: Sink,
) -> Result<Survey, Error> {
    let (attempt, mut question) = (Attempt::begin(options), Question::new(wanted, options, None)?);
    question.counts_components = universe.counts_components();
    let (context, layouts) = (&attempt.context, universe.layouts());
    let memory = options.memory_budget();
    let each = THREAD_BYTES + universe.runner_bytes();
    // An eighth of the memory is for finished tasks that wait for their turn.
    let room = how_many(memory / 8 * 7, each);
    let least = each.div_ceil(7) * 8;
    let refusal = Error::TooManyLayouts { layouts: layouts.into(), is_exact: true, least };
    context.cluster.agree_on_error(if room == 0 { Err(refusal.into()) } else { Ok(()) })?;
    let threads = Threads::new(options.threads).at_most(room);
    let new_runner = &|| -> Runner {
        let mut runner = universe.runner();
        Box::new(move |task, result| {
            let halt = Cell::new(None);
            let must_stop = || context.check_limits().map_err(|it| halt.set(Some(it))).is_err();
            result.room = memory / 8 * 7 / threads.count() as u64 - THREAD_BYTES;
            runner.run(task, result, &must_stop);
            halt.take().or(result.lacks_room.then_some(Limit::Memory.into())).map_or(Ok(()), Err)
        })
    };
    let tasks =
        Tasks { end: universe.tasks(), threads, backlog_bytes: memory / 8, new_runner, context };
    let mut sum = Accumulator::open(&question, (universe.identity(), layouts), options, sink)?;
    let outcome = sum.resume(context).and_then(|()| match context.cluster.is_alone() {
        true => parallel::run(&mut sum, &tasks),
        false => distributed::run(&mut sum, &tasks, &|_, _| Err(Limit::Memory.into())),
    });
    sum.finished.symmetry_order = universe.symmetry_order();
    let run = Run { threads: threads.count(), ..attempt.close(&mut sum, outcome)? };
    Ok(question.survey(Some(layouts), sum.hardest_so_far(), sum.finished.tally, run))
}

/// Takes the census of sets of pieces.
pub(crate) fn of_sets(
    universe: &dyn PieceSets,
    wanted: Wanted,
    options: &Options,
    sink: Sink,
) -> Result<Survey, Error> {
    let attempt = Attempt::begin(options);
    let (context, question) = (&attempt.context, Question::new(wanted, options, Some(universe))?);
    let plan = match context.cluster.agree_on(Plan::new(universe, &question, options, context)) {
        Ok(plan) => plan,
        Err(Halt::Error(error)) => return Err(error),
        Err(Halt::Limit(limit)) => {
            return Ok(question.survey(None, None, Tally::default(), attempt.run(Some(limit))));
        }
    };
    let mut sum = Accumulator::open(&question, (universe.identity(), plan.layouts), options, sink)?;
    let mut parallel_layers = 0;
    let outcome = sum.resume(context).and_then(|()| plan.work(&mut sum, &mut parallel_layers));
    let run = Run { parallel_layers, ..attempt.close(&mut sum, outcome)? };
    let (names, mut rows) = (universe.kinds(), std::mem::take(&mut sum.finished.rows).into_iter());
    let sets = plan.sets.into_iter().map(|set| PieceSet {
        pieces: names.iter().cloned().zip(set.pieces).collect(),
        empty_cells: set.empty_cells,
        layouts: set.layouts as u64,
        totals: rows.next(),
    });
    let mut survey =
        question.survey(Some(plan.layouts), sum.hardest_so_far(), sum.finished.tally, run);
    survey.findings.piece_sets = Some(sets.collect());
    Ok(survey)
}

/// How many items of `each` bytes fit in `bytes`.
fn how_many(bytes: u64, each: u64) -> usize {
    usize::try_from(bytes / each).unwrap_or(usize::MAX)
}

/// One run of a census, which may be one of several that resume each other.
struct Attempt {
    context: Context,
    threads: usize,
    started: Instant,
    sent_before: u64,
}

impl Attempt {
    fn begin(options: &Options) -> Self {
        let (started, sent_before) = (Instant::now(), options.cluster.sent_bytes());
        let context = Context::without_store(options, started);
        Self { context, threads: Threads::new(options.threads).count(), started, sent_before }
    }

    /// Saves `sum`, unless `outcome` is an error in any process, and says how the run went.
    fn close(&self, sum: &mut Accumulator, outcome: SearchResult) -> Result<Run, Error> {
        let cluster = &self.context.cluster;
        let stopped_by = match cluster.agree_on(outcome) {
            Ok(()) => None,
            Err(Halt::Limit(limit)) => Some(limit),
            Err(Halt::Error(error)) => return Err(error),
        };
        let own = (sum.finished.symmetry_order, cluster.sent_bytes() - self.sent_before);
        let saved = sum.checkpoint(None).map_err(Halt::from);
        let all = cluster.agree_on_error(saved.and_then(|()| cluster.gather(own)))?;
        Ok(Run {
            symmetry_order: all.iter().map(|process| process.0).fold(1, usize::max),
            sent_bytes: all.iter().map(|process| process.1).sum(),
            resumed_from: sum.resumed_from.map(|tasks| tasks as usize),
            ..self.run(stopped_by)
        })
    }

    fn run(&self, stopped_by: Option<Limit>) -> Run {
        let plain = Run::plain(Engine::Bitmap, self.threads, self.started.elapsed());
        Run { stopped_by, ranks: self.context.cluster.ranks(), ..plain }
    }
}

impl Question {
    fn new(wanted: Wanted, options: &Options, sets: Option<&dyn PieceSets>) -> Result<Self, Error> {
        let has_goal = sets.is_none_or(PieceSets::has_goal);
        let refusal = if options.symmetry == Symmetry::Full {
            "full symmetry would change the answer of a census: use automatic symmetry"
        } else if options.engine == Some(Engine::Table) {
            "a census cannot use the table engine: let the engine be chosen automatically"
        } else if options.engine == Some(Engine::Ida) {
            "iterative deepening only finds solutions: let the engine be chosen automatically"
        } else if wanted.records_from.is_some() && !has_goal {
            "this puzzle has no goal, so its components have no hardest layouts to record"
        } else if wanted.diameter && sets.is_none() {
            "the diameter is found only for the pieces of a given puzzle"
        } else if wanted.goals && sets.is_none() {
            "other goals are tried only for the pieces of a given puzzle"
        } else {
            return Ok(Self {
                records_from: wanted.records_from,
                diameter: wanted.diameter,
                goals: wanted.goals,
                top: options.top,
                max_depth: options.max_depth,
                has_goal,
                has_piece_sets: sets.is_some(),
                counts_components: true,
                folds: options.symmetry != Symmetry::Off,
            });
        };
        Err(Error::Unsupported(refusal.to_owned()))
    }

    /// Fails if the options allow fewer `distances` than this, counted from zero.
    fn check_distances(&self, distances: usize) -> SearchResult {
        let is_too_deep = self.max_depth.is_some_and(|most| distances.saturating_sub(1) > most);
        if is_too_deep { Err(Limit::Depth.into()) } else { Ok(()) }
    }

    fn survey(
        &self,
        layouts: Option<u64>,
        hardest: Option<(usize, Code)>,
        tally: Tally,
        run: Run,
    ) -> Survey {
        let (surveyed, is_complete) = (tally.layouts, run.is_complete());
        assert!(!is_complete || layouts == Some(surveyed), "the tasks must cover the count");
        let totals = is_complete.then(|| Totals::of(&tally, self));
        let tally = if is_complete { tally } else { Tally::default() };
        let position = |(distance, state)| Position { state, distance };
        let findings = Findings {
            layouts,
            surveyed,
            totals,
            histogram: (is_complete && self.has_goal).then_some(tally.histogram),
            positions: is_complete.then(|| tally.hardest.into_iter().map(position).collect()),
            piece_sets: None,
            hardest_by_pieces: None,
            goals: None,
            diameter_puzzle: None,
            best_so_far: hardest.filter(|_| !is_complete).map(position),
            run,
        };
        Survey { findings, classes: tally.classes, diameter_ends: tally.diameter_ends }
    }
}
