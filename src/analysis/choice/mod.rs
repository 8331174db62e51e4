//! Which engine answers a question.
//!
//! A space that gives its [`Costs`](crate::space::Costs) gets a [`forecast`] of each engine's time. For
//! any other there are the rules of this file.

mod forecast;
pub(super) mod growth;

use std::cell::LazyCell;
use std::iter::successors;
use std::time::Instant;

use hashbrown::HashSet;

use self::forecast::Forecast;
use super::Run;
use super::breadth_first::BreadthFirst;
use crate::engine::{
    BitmapEngine, DynKey, DynRanking, Engine, Error, Options, Question, Searchable, StopCheck,
    Symmetry, Typed, engine_of,
};
use crate::space::{FoldingPlan, Key, Preparation, RankingRequest, Space};

/// The table engine spends on a state about what the bitmap engine spends on this many ranks.
const RANKS_PER_STATE: f64 = 64.0;
/// About how many states a thread of the table engine finds in a second.
const TABLE_RATE: f64 = 2e7;
/// At most about how many keys the table engine holds for each state of a whole space.
const TABLE_KEYS: u64 = 4;
/// Where bitmaps could serve, tables are not given more memory than this.
const MOST_TABLE_BYTES: u64 = 1 << 30;
/// How many states near the start are searched to see how the graph grows.
pub(super) const PROBE_STATES: usize = 1024;
/// One step of such a search makes successors of at most so many bytes, or so many for each state sought.
const PROBE_BYTES: usize = 1 << 20;
const PROBE_DEGREE: usize = 16;
/// A search that expands no more states than this is not worth a slow ranking.
const FEW_STATES: f64 = 4096.0;
/// If the first states take more layers than this, the graph is so deep that a pass for each would not pay.
const PROBE_LAYERS: usize = 40;
/// A space that may reach few of its ranks gets a trial search. That looks for one state for every so
/// many ranks, up to a limit.
const RANKS_PER_TRIAL_STATE: u64 = 4096;
const MOST_TRIAL_STATES: u64 = 1 << 19;
/// The keys that the trial search holds for each state, as its table and its list grow.
const TRIAL_KEYS: u64 = 8;
/// The states that it expands between two checks of its count.
const TRIAL_BATCH: usize = 16;

/// A question, as far as the choice depends on it.
pub(super) struct Workload<'a> {
    pub question: Question,
    /// The sets of states that its searches start from, if they are known beforehand.
    pub sources: &'a dyn Fn() -> Option<Vec<Vec<DynKey>>>,
    /// How the table engine would fold it.
    pub folding: &'a FoldingPlan,
    /// Whether it covers everything reachable, unless a limit stops it.
    pub is_exhaustive: bool,
}

/// A space of any key type, with all that a question needs of it.
pub(super) trait QuestionSpace: Searchable {
    /// Searches from the start until it has found `states` states or all. It expands at most `batch`
    /// states of one layer at a time, and gives the number of new states from each such step. It ends
    /// sooner if the next step would make far more successors than `states`.
    fn explore(&self, states: usize, batch: usize) -> Vec<usize>;

    fn has_slow_ranking(&self) -> bool;

    /// See [`Space::with_former_ranking`].
    fn with_former_ranking(&self) -> Option<Box<dyn QuestionSpace + '_>>;
}

impl<K: Key> QuestionSpace for Typed<'_, dyn Space<Key = K> + '_> {
    fn explore(&self, states: usize, batch: usize) -> Vec<usize> {
        let Self(space) = *self;
        let (mut search, mut seen) = (BreadthFirst::new(space.start()), HashSet::<K>::new());
        seen.insert(space.start());
        let most_successors = (PROBE_BYTES / size_of::<K>()).max(PROBE_DEGREE * states);
        let (mut steps, mut coming) = (Vec::new(), 0);
        while !search.is_done() && search.nodes().len() < states && coming <= most_successors {
            let mut degree = 0;
            let successors = |layer: &[K], out: &mut Vec<K>| {
                layer.iter().for_each(|&state| space.successors(state, out));
                degree = out.len() / layer.len();
            };
            let found = search.expand(batch, successors, |state| seen.insert(state));
            steps.push(found);
            coming = found.min(batch) * degree;
        }
        steps
    }

    fn has_slow_ranking(&self) -> bool {
        self.0.has_slow_ranking()
    }

    fn with_former_ranking(&self) -> Option<Box<dyn QuestionSpace + '_>> {
        Some(Box::new(Typed(self.0.with_former_ranking()?)))
    }
}

/// Runs `search` with the bitmap engine for `workload`, or with `None` if it is for the table engine.
/// Choosing can take a while, which counts towards the time limit and the time of the run.
pub(super) fn with_engine<T>(
    space: &dyn QuestionSpace,
    workload: &Workload,
    options: &Options,
    search: impl FnOnce(Option<BitmapEngine>, &Options) -> Result<(T, Run), Error>,
) -> Result<(T, Run), Error> {
    let (started, mut options) = (Instant::now(), options.clone());
    let former;
    let engine = match choose(space, workload, &mut options) {
        Err(error @ (Error::WorkDirRefused { .. } | Error::TooLittleMemory { .. }))
            if options.cluster.is_alone() =>
        {
            former = space.with_former_ranking();
            let resumed = former.as_deref().and_then(|former| resume(former, workload, &options));
            Some(resumed.ok_or(error)??)
        }
        chosen => chosen?,
    };
    let spent = started.elapsed();
    options.time_limit = options.time_limit.map(|limit| limit.saturating_sub(spent));
    let (outcome, run) = search(engine, &options)?;
    Ok((outcome, Run { elapsed: run.elapsed + spent, ..run }))
}

/// The bitmap engine for the search in the work directory, unless that search is not of `space`.
fn resume<'a>(
    space: &'a dyn QuestionSpace,
    workload: &Workload,
    options: &Options,
) -> Option<Result<BitmapEngine<'a>, Error>> {
    options.work_dir.as_deref().and_then(engine_of).filter(|&engine| engine == Engine::Bitmap)?;
    let engine = space.bitmap_engine((workload.sources)().as_deref(), options);
    let engine = engine.and_then(|engine| engine.open(workload.question, options));
    Some(engine).filter(|engine| !matches!(engine, Err(Error::WorkDirRefused { .. })))
}

/// If a limit strikes while a ranking is prepared, this takes the work directory out of `options`.
/// The table engine then reports the limit at once, and leaves the directory as it is.
fn choose<'a>(
    space: &'a dyn QuestionSpace,
    workload: &Workload,
    options: &mut Options,
) -> Result<Option<BitmapEngine<'a>>, Error> {
    if options.engine == Some(Engine::Ida) {
        let message = "iterative deepening only finds solutions: use another engine";
        return Err(Error::Unsupported(message.to_owned()));
    }
    let cluster = options.cluster.clone();
    if !cluster.is_alone() && matches!(workload.question, Question::Solve { .. }) {
        let message =
            "the bitmap engine solves in one process: use the table engine, or a single rank";
        let is_refused = options.engine == Some(Engine::Bitmap);
        return if is_refused { Err(Error::Unsupported(message.to_owned())) } else { Ok(None) };
    }
    // Processes differ in their threads and limits, so each may come to another choice.
    let (engine, is_stopped) =
        cluster.agree_on_error(choose_alone(space, workload, options).map_err(Into::into))?;
    let choices = cluster.agree_on_error(cluster.gather([engine.is_some(), is_stopped]))?;
    if choices.iter().any(|&[_, is_stopped]| is_stopped) {
        options.work_dir = None;
    }
    let engine = engine.filter(|_| choices.iter().all(|&[has_bitmaps, _]| has_bitmaps));
    engine.map(|engine| engine.open(workload.question, options)).transpose()
}

/// The bitmap engine if this process would take it, and whether a limit struck meanwhile.
fn choose_alone<'a>(
    space: &'a dyn QuestionSpace,
    workload: &Workload,
    options: &Options,
) -> Result<(Option<BitmapEngine<'a>>, bool), Error> {
    // A search that has begun goes on with its own engine, whatever the limits are now.
    let chosen = options.engine.or_else(|| options.work_dir.as_deref().and_then(engine_of));
    let folds = options.symmetry == Symmetry::Full && space.has_symmetries();
    let is_required = chosen == Some(Engine::Bitmap);
    let is_free = chosen.is_none() && workload.is_exhaustive && !folds;
    // A ranking that must be prepared would make a distance table slow to open.
    let may_prepare = options.max_depth.is_none() && options.table.is_none();
    let preparation = match is_required || is_free && may_prepare {
        true => prepare_ranking(space, is_required, options),
        false => Preparation::Declined,
    };
    if preparation == Preparation::Stopped {
        return Ok((None, true));
    }
    let plan = || space.bitmap_engine((workload.sources)().as_deref(), options);
    let refuse = |message: &str| Err(Error::Unsupported(message.to_owned()));
    let engine = match preparation {
        Preparation::TooLittleMemory if is_required => {
            return refuse(
                "numbering this puzzle's states for the bitmap engine takes more memory than is \
                 allowed: allow more, or begin the search again on the table engine",
            );
        }
        Preparation::Ready if folds && space.symmetry_count() > 0 => {
            return refuse("for this puzzle, full symmetry needs the table engine");
        }
        // With no ranking, the directory is another puzzle's, and the table engine will say so.
        _ if is_required && options.engine.is_none() && space.ranking().is_none() => None,
        _ if is_required => Some(plan()?),
        Preparation::Ready => Some(plan()?).filter(BitmapEngine::fits),
        _ if is_free => faster_bitmaps(space, workload, options, &plan)?,
        _ => None,
    };
    Ok((engine, false))
}

/// The bitmap engine that `plan` gives, if the space has a ranking and that engine should be faster.
fn faster_bitmaps<'a>(
    space: &'a dyn QuestionSpace,
    workload: &Workload,
    options: &Options,
    plan: &dyn Fn() -> Result<BitmapEngine<'a>, Error>,
) -> Result<Option<BitmapEngine<'a>>, Error> {
    let known = LazyCell::new(|| probe(space, PROBE_STATES));
    let is_small = || {
        let has_end = known.last() == Some(&0.0) || options.max_depth.is_some();
        let widths = has_end.then(|| growth::widths(&known, f64::MAX, options.max_depth)).flatten();
        widths.is_some_and(|widths| widths.iter().rev().skip(1).sum::<f64>() <= FEW_STATES)
    };
    if space.has_slow_ranking() && is_small() {
        return Ok(None);
    }
    let Some(ranking) = space.ranking() else { return Ok(None) };
    let ranking = &*ranking;
    Ok(match ranking.costs() {
        Some(costs) => Some(plan()?).filter(|engine| {
            Forecast { space, engine, ranking, costs, workload, options }.favours_bitmaps(&known)
        }),
        None if covers_enough(&known, ranking, options) => {
            Some(plan()?).filter(|engine| beats_tables(space, engine, ranking, options))
        }
        None => None,
    })
}

fn prepare_ranking(space: &dyn QuestionSpace, is_required: bool, options: &Options) -> Preparation {
    let (stop, bytes) = (StopCheck::new(options, Instant::now()), options.memory_budget());
    let affordable = bytes / (TRIAL_KEYS * 8 * space.key_words() as u64);
    space.prepare_ranking(&RankingRequest {
        is_required,
        bytes: if is_required { bytes } else { bytes / 4 * 3 },
        is_stopped: &|| stop.check().is_err(),
        has_more_states: &|count| has_more_states(space, count.min(affordable as usize)),
    })
}

/// Whether `engine` should take a search that may well reach most of the ranks.
fn beats_tables(
    space: &dyn QuestionSpace,
    engine: &BitmapEngine,
    ranking: &dyn DynRanking,
    options: &Options,
) -> bool {
    let ranks = ranking.rank_count();
    let is_surely_dense = *ranking.reachable().start() as f64 * RANKS_PER_STATE >= ranks as f64;
    let is_too_large = outgrows_tables(engine, options);
    if !engine.fits() {
        return is_too_large && is_surely_dense && !is_too_brief(engine, options);
    }
    let affordable = options.memory_budget() / (TRIAL_KEYS * key_bytes(engine));
    let trial_states = (ranks / RANKS_PER_TRIAL_STATE).min(MOST_TRIAL_STATES).min(affordable);
    (engine.has_word_moves() || is_too_large)
        && (is_surely_dense || has_more_states(space, trial_states as usize))
}

/// Whether more than `count` states can be reached.
fn has_more_states(space: &dyn QuestionSpace, count: usize) -> bool {
    1 + space.explore(count + 1, TRIAL_BATCH).iter().sum::<usize>() > count
}

/// Whether a search whose first layers have these `widths` is expected to reach enough of the ranks,
/// in few enough layers.
fn covers_enough(widths: &[f64], ranking: &dyn DynRanking, options: &Options) -> bool {
    let (depth, last) = (widths.len() - 1, widths[widths.len() - 1]);
    let growth = last / widths[depth.saturating_sub(1)];
    let within_depth = match options.max_depth {
        None if last > 0.0 => f64::INFINITY,
        most => {
            let beyond = successors(Some(last * growth), |width| Some(width * growth));
            let layers = most.unwrap_or(depth).min(1 << 16) + 1;
            widths.iter().copied().chain(beyond).take(layers).sum()
        }
    };
    let ranks = ranking.rank_count();
    let expected = within_depth.min(*ranking.reachable().end() as f64);
    depth <= PROBE_LAYERS && expected * RANKS_PER_STATE >= ranks as f64
}

/// The widths of the first layers, until they have so many `states`. The last is zero if they are the
/// whole graph.
pub(super) fn probe(space: &dyn QuestionSpace, states: usize) -> Vec<f64> {
    let widths = space.explore(states, usize::MAX);
    [1].into_iter().chain(widths).map(|width| width as f64).collect()
}

fn key_bytes(engine: &BitmapEngine) -> u64 {
    8 * engine.space.key_words() as u64
}

/// Whether the keys of all states might not fit in memory. Until then tables are faster than ranking
/// and unranking each state.
fn outgrows_tables(engine: &BitmapEngine, options: &Options) -> bool {
    let bytes = engine.expected_states().saturating_mul(TABLE_KEYS * key_bytes(engine));
    bytes > options.memory_budget().min(MOST_TABLE_BYTES)
}

/// Whether a search whose planes do not fit in memory is limited so that tables get further.
fn is_too_brief(engine: &BitmapEngine, options: &Options) -> bool {
    if options.work_dir.is_none() {
        return options.time_limit.is_some() || options.max_depth.is_some();
    }
    options.time_limit.is_some_and(|limit| {
        let states = limit.as_secs_f64() * TABLE_RATE * engine.threads() as f64;
        states * RANKS_PER_STATE < engine.expected_states() as f64
    })
}
