//! Which engine answers a question.

use std::iter::successors;

use hashbrown::HashSet;

use crate::engine::{BitmapEngine, Engine, Error, Options, Symmetry, engine_of};
use crate::space::{Key, Ranking, Space};

/// The table engine spends on a state about what the bitmap engine spends on this many ranks.
const RANKS_PER_STATE: f64 = 64.0;
/// About how many states a thread of the table engine finds in a second.
const TABLE_RATE: f64 = 2e7;
/// At most about how many keys the table engine holds for each state of a whole space.
const TABLE_KEYS: u64 = 4;
/// Where bitmaps could serve, tables are not given more memory than this.
const MOST_TABLE_BYTES: u64 = 1 << 30;
/// How many states near the start are searched to see how the graph grows.
const PROBE_STATES: usize = 1024;
/// If those take more layers than this, the graph is so deep that a pass for each would not pay.
const PROBE_LAYERS: usize = 40;
/// A space that may reach few of its ranks is scouted for a state in so many of them, up to a limit.
const RANKS_PER_SCOUTED: u64 = 4096;
const MOST_SCOUTED: u64 = 1 << 19;
/// The keys that scouting holds for each state, as its table and its list grow.
const SCOUT_KEYS: u64 = 8;

/// A question, as far as the choice depends on it.
pub(in crate::analysis) struct Ask<'a, K> {
    /// What a work directory knows it by.
    pub name: &'a str,
    /// The sets of states that its searches start from, if they are known beforehand.
    pub sources: &'a dyn Fn() -> Option<Vec<Vec<K>>>,
    /// Whether it covers everything reachable, unless a limit stops it.
    pub is_exhaustive: bool,
}

/// The bitmap engine for `ask`, or `None` if it is for the table engine.
pub(in crate::analysis) fn choose<'a, K: Key>(
    space: &'a dyn Space<Key = K>,
    ask: &Ask<K>,
    options: &Options,
) -> Result<Option<BitmapEngine<'a, K>>, Error> {
    if !options.cluster.is_alone() {
        let message =
            "the bitmap engine runs in one process: use the table engine, or a single rank";
        let is_refused = options.engine == Some(Engine::Bitmap);
        return if is_refused { Err(Error::Unsupported(message.to_owned())) } else { Ok(None) };
    }
    let plan = || {
        let sources = (ask.sources)();
        let sources = sources.as_ref().map(|sets| Vec::from_iter(sets.iter().map(Vec::as_slice)));
        BitmapEngine::new(space, sources.as_deref(), options)
    };
    // A search that has begun goes on with its own engine, whatever the limits are now.
    let begun = || options.work_dir.as_deref().and_then(engine_of);
    let begun = || begun().filter(|_| space.ranking().is_some());
    let engine = match options.engine.or_else(begun) {
        Some(Engine::Bitmap) => Some(plan()?),
        Some(Engine::Table) => None,
        None => {
            let folds = options.symmetry == Symmetry::Full && space.symmetries().is_some();
            let ranking = (ask.is_exhaustive && !folds).then(|| space.ranking()).flatten();
            match ranking.filter(|&ranking| covers_enough(space, ranking, options)) {
                Some(ranking) => Some(plan()?).filter(|it| beats_tables(it, ranking, options)),
                None => None,
            }
        }
    };
    engine.map(|engine| engine.open(ask.name, options)).transpose()
}

/// Whether `engine` should take a search that may well reach most of the ranks.
fn beats_tables<K: Key>(
    engine: &BitmapEngine<K>,
    ranking: &dyn Ranking<K>,
    options: &Options,
) -> bool {
    let ranks = ranking.rank_count();
    let is_surely_dense = *ranking.reachable().start() as f64 * RANKS_PER_STATE >= ranks as f64;
    let is_too_large = outgrows_tables(engine, options);
    if !engine.fits() {
        return is_too_large && is_surely_dense && !is_too_brief(engine, options);
    }
    let affordable = options.memory.unwrap_or(u64::MAX) / (SCOUT_KEYS * size_of::<K>() as u64);
    let scouted = (ranks / RANKS_PER_SCOUTED).min(MOST_SCOUTED).min(affordable);
    (engine.has_word_moves() || is_too_large)
        && (is_surely_dense || has_more_states(engine.space, scouted as usize))
}

/// Whether more than `count` states can be reached.
fn has_more_states<K: Key>(space: &dyn Space<Key = K>, count: usize) -> bool {
    let (mut seen, mut open) = (HashSet::<K>::from([space.start()]), vec![space.start()]);
    let mut onward = Vec::new();
    while seen.len() <= count {
        let Some(state) = open.pop() else { return false };
        space.successors(state, &mut onward);
        open.extend(onward.drain(..).filter(|&state| seen.insert(state)));
    }
    true
}

/// Whether the search is expected to reach enough of the ranks, in few enough layers.
fn covers_enough<K: Key>(
    space: &dyn Space<Key = K>,
    ranking: &dyn Ranking<K>,
    options: &Options,
) -> bool {
    let widths = probe(space);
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

/// The widths of the first layers. The last is zero if they are the whole graph.
fn probe<K: Key>(space: &dyn Space<Key = K>) -> Vec<f64> {
    let (mut seen, mut layer) = (HashSet::<K>::from([space.start()]), vec![space.start()]);
    let (mut widths, mut onward) = (vec![1.0], Vec::new());
    while !layer.is_empty() && seen.len() < PROBE_STATES {
        layer.drain(..).for_each(|state| space.successors(state, &mut onward));
        layer.extend(onward.drain(..).filter(|&state| seen.insert(state)));
        widths.push(layer.len() as f64);
    }
    widths
}

/// Whether the keys of all states might not fit in memory. Until then tables are faster than ranking
/// and unranking each state.
fn outgrows_tables<K: Key>(engine: &BitmapEngine<K>, options: &Options) -> bool {
    let bytes = engine.expected_states().saturating_mul(TABLE_KEYS * size_of::<K>() as u64);
    bytes > options.memory.unwrap_or(u64::MAX).min(MOST_TABLE_BYTES)
}

/// Whether a search whose planes do not fit in memory is limited so that tables get further.
fn is_too_brief<K: Key>(engine: &BitmapEngine<K>, options: &Options) -> bool {
    if options.work_dir.is_none() {
        return options.time_limit.is_some() || options.max_depth.is_some();
    }
    options.time_limit.is_some_and(|limit| {
        let states = limit.as_secs_f64() * TABLE_RATE * engine.threads() as f64;
        states * RANKS_PER_STATE < engine.expected_states() as f64
    })
}
