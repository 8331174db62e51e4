//! Distance tables: the search that makes one, and the listing of its states.

mod listing;
mod sample;
mod sorter;

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

pub(crate) use listing::{Filter, list};

use super::choice::{self, QuestionSpace, Workload};
use super::{Run, bitmaps, job, symmetry, tables};
use crate::engine::distances::{
    Body, Coding, Contents, FileWriter, Keep, Origin, Subject, TablePlan, fingerprint,
};
use crate::engine::{Cluster, Engine, Error, Options, Question, SearchResult, Symmetry, Typed};
use crate::space::{Key, Space};

/// What became of a search for a distance table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tabulation {
    /// What was written. It is `None` if a limit stopped the search, and on every rank but the first.
    pub table: Option<TableSummary>,
    /// How the search went.
    pub run: Run,
}

/// What a distance table holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableSummary {
    /// Whether it has each state's depth from the start, and not its distance to the goal.
    pub from_start: bool,
    /// Its states, the dead ones included.
    pub states: u64,
    /// The states at each distance.
    pub histogram: Vec<u64>,
    /// The states that cannot reach the goal. A partial table does not know them.
    pub dead: Option<u64>,
    /// The last distance of a partial table.
    pub max_depth: Option<usize>,
    /// The size of its file.
    pub bytes: u64,
}

impl TableSummary {
    pub(crate) fn new(contents: &Contents, histogram: Vec<u64>, bytes: u64) -> Self {
        Self {
            from_start: contents.origin == Origin::Start,
            states: histogram.iter().fold(contents.dead, |sum, &count| sum.saturating_add(count)),
            dead: contents.complete.then_some(contents.dead),
            max_depth: (!contents.complete).then(|| contents.layers.saturating_sub(1)),
            histogram,
            bytes,
        }
    }
}

/// Where a table goes.
pub(crate) struct Target<'a> {
    pub subject: Subject,
    pub out: &'a mut dyn Write,
    /// What errors call `out`.
    pub path: &'a Path,
}

/// What the search that fills a table is measuring.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    FromStart,
    /// The distances to the goal, among this many reachable states if they were counted first.
    ToGoal {
        reached: Option<u64>,
    },
    /// The states from the start, none of which can reach the goal.
    Dead,
}

/// A search that has gone as far as it was asked to.
pub(super) struct Measured {
    pub measure: Measure,
    /// The real states of each layer.
    pub layers: Vec<u64>,
    pub has_ended: bool,
    pub coding: Coding,
}

/// Writes the body of a table with these contents, and may give another histogram for it.
pub(super) type WriteBody<'a> =
    &'a dyn Fn(&Contents, &mut FileWriter) -> SearchResult<(Body, Option<Vec<u64>>)>;

/// Writes a table of a finished search.
pub(super) type Conclude<'a> = &'a mut dyn FnMut(Measured, WriteBody) -> SearchResult;

/// Searches `space` and writes its table. Nothing is written unless the search is finished.
pub(crate) fn write_table<K: Key>(
    space: &dyn Space<Key = K>,
    plan: TablePlan,
    target: Target,
    options: &Options,
) -> Result<Tabulation, Error> {
    answer(&Typed(space), plan, target, options)
}

fn answer(
    space: &dyn QuestionSpace,
    mut plan: TablePlan,
    Target { subject, out, path }: Target,
    options: &Options,
) -> Result<Tabulation, Error> {
    let refuse = |message: &str| Err(Error::Unsupported(message.to_owned()));
    if options.symmetry == Symmetry::Full {
        return refuse("full symmetry would change the distances: use auto");
    } else if plan.keep == Keep::Least && options.engine.is_some_and(|it| it != Engine::Bitmap) {
        return refuse("an additive table needs the bitmap engine");
    }
    let folding = match plan.origin {
        Origin::Start => symmetry::keeping_start(space, options),
        Origin::Goal => symmetry::keeping_goal(space, "distance", options)?,
    };
    let goals = (plan.origin == Origin::Goal).then(|| space.goal_states()).flatten();
    let is_at_goal = space.kind().is_undirected() && goals == Some(vec![space.start()]);
    plan.is_one_component =
        is_at_goal || plan.is_one_component && goals.is_some() && space.can_move_back();
    let sources = || match plan.origin {
        Origin::Start => Some(vec![vec![space.start()]]),
        Origin::Goal => Some(vec![vec![space.start()], goals.clone()?]),
    };
    let engine = if plan.keep == Keep::Least { Some(Engine::Bitmap) } else { options.engine };
    let options = Options { table: Some(plan), engine, top: 0, ..options.clone() };
    let question = Question::Table { origin: plan.origin, keep: plan.keep };
    let workload = Workload { question, sources: &sources, folding: &folding, is_exhaustive: true };

    let (mut table, cluster) = (None, &options.cluster);
    let conclude = &mut |measured: Measured, write_body: WriteBody| {
        let (mut contents, histogram) = measured.into_contents();
        let (is_first, mut nowhere) = (cluster.rank() == 0, io::sink());
        let mut writer = FileWriter::new(if is_first { &mut *out } else { &mut nowhere }, path)?;
        let (body, own_histogram) = write_body(&contents, &mut writer)?;
        let histogram = own_histogram.unwrap_or(histogram);
        (contents.layers, contents.fingerprint) = (histogram.len(), fingerprint(space, &body));
        let bytes = writer.finish((subject.clone(), contents, body), &histogram)?;
        table = is_first.then(|| TableSummary::new(&contents, histogram, bytes));
        Ok(())
    };
    let ((), run) = choice::with_engine(space, &workload, &options, |engine, options| {
        let run = match engine {
            Some(engine) => bitmaps::distances::run(engine, options, conclude),
            None => on_first_rank(options, &mut |options| {
                let engine = space.table_engine(folding.group.clone(), question, options)?;
                tables::distances::run(engine, options, conclude)
            }),
        };
        Ok(((), run?))
    })?;
    Ok(Tabulation { table, run })
}

/// Leaves `search` to the first process of any cluster, and has the others wait for it.
fn on_first_rank(
    options: &Options,
    search: &mut dyn FnMut(&Options) -> Result<Run, Error>,
) -> Result<Run, Error> {
    let (cluster, alone) =
        (&options.cluster, Options { cluster: Cluster::default(), ..options.clone() });
    let run = match cluster.rank() {
        0 => search(&alone),
        _ => Ok(Run::plain(Engine::Table, 0, Duration::ZERO)),
    };
    let run = cluster.agree_on_error(run.map_err(Into::into))?;
    let stopped_by =
        job::limit_of(cluster.agree_on(run.stopped_by.map_or(Ok(()), |it| Err(it.into()))))?;
    Ok(Run { stopped_by, ..run })
}

impl Measure {
    /// Whether a search at `depth` is as deep as the options ask. Fails if it is deeper.
    pub(super) fn is_deep_enough(self, depth: usize, options: &Options) -> Result<bool, Error> {
        match options.max_depth.filter(|_| self != Self::Dead) {
            Some(most) if depth > most => Err(Error::Unsupported(format!(
                "the work directory has reached depth {depth}, so it cannot give a table of depth \
                 {most}: use another directory"
            ))),
            most => Ok(most == Some(depth)),
        }
    }
}

impl Measured {
    /// What the table holds, and its histogram.
    fn into_contents(self) -> (Contents, Vec<u64>) {
        let Self { measure, layers, has_ended: complete, coding } = self;
        let found = layers.iter().sum();
        let (origin, dead, histogram) = match measure {
            Measure::FromStart => (Origin::Start, 0, layers),
            Measure::ToGoal { reached } => {
                (Origin::Goal, reached.filter(|_| complete).map_or(0, |all| all - found), layers)
            }
            Measure::Dead => (Origin::Goal, found, Vec::new()),
        };
        (
            Contents { origin, fingerprint: 0, layers: histogram.len(), complete, dead, coding },
            histogram,
        )
    }
}

impl From<Measure> for crate::engine::format::Measure {
    fn from(measure: Measure) -> Self {
        match measure {
            Measure::FromStart => Self::FromStart,
            Measure::ToGoal { reached } => Self::ToGoal { reached },
            Measure::Dead => Self::Dead,
        }
    }
}

impl From<crate::engine::format::Measure> for Measure {
    fn from(saved: crate::engine::format::Measure) -> Self {
        use crate::engine::format::Measure as Saved;
        match saved {
            Saved::FromStart => Self::FromStart,
            Saved::ToGoal { reached } => Self::ToGoal { reached },
            Saved::Dead => Self::Dead,
        }
    }
}
