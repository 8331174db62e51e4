//! Distance tables, lists of states, and the cache of pattern databases.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use serde_json::json;

use super::errors::{self, in_text, of_search};
use super::puzzle::NativePuzzle;
use super::settings::Settings;
use crate::analysis::Entry;
use crate::{
    DistanceTable, ListedState, Options, Reply, Solver, StateFilter, StateSelection, TableCache,
    TableKind, formats,
};

/// The positions that are looked up between two runs of Python's signal handlers.
const CHUNK: usize = 1 << 14;
/// What stands for the distance of a position that has none.
const DEAD: i64 = -1;
const ABSENT: i64 = -2;

#[pyclass(name = "Table", module = "statewave._native", frozen)]
pub struct NativeTable(DistanceTable);

#[pymethods]
impl NativeTable {
    #[new]
    fn open(path: PathBuf) -> PyResult<Self> {
        DistanceTable::open(path).map(Self).map_err(of_search)
    }

    /// Its puzzle, with the table's metric as the default.
    fn puzzle(&self) -> PyResult<NativePuzzle> {
        let solver = Solver::new(self.0.puzzle(), Some(self.0.metric())).map_err(of_search)?;
        Ok(NativePuzzle(solver.puzzle_at(&solver.start())))
    }

    fn describe(&self) -> PyResult<String> {
        let (summary, kind) = (self.0.summary().map_err(of_search)?, self.0.kind());
        let description = json!({
            "metric": self.0.metric().name(),
            "pattern": kind.pattern,
            "additive": kind.additive,
            "from_start": summary.from_start,
            "max_depth": summary.max_depth,
            "states": summary.states,
            "histogram": summary.histogram,
            "dead": summary.dead,
            "bytes": summary.bytes,
        });
        Ok(description.to_string())
    }

    /// The distance of each position line.
    fn distances(&self, py: Python<'_>, lines: Vec<String>, threads: usize) -> PyResult<Vec<i64>> {
        let mut distances = Vec::with_capacity(lines.len());
        for lines in lines.chunks(CHUNK) {
            distances.extend(
                self.replies(py, lines, distances.len(), false, threads)?.iter().map(number),
            );
        }
        Ok(distances)
    }

    /// The same for the rows of an array, each of which has the numbers of a position line.
    fn distances_of_rows(
        &self,
        py: Python<'_>,
        rows: PyBuffer<i64>,
        threads: usize,
    ) -> PyResult<Vec<i64>> {
        let (width, mut distances) = (rows.shape().last().map_or(1, |&it| it.max(1)), Vec::new());
        let line = |row: &[i64]| {
            let mut line = String::new();
            row.iter().for_each(|number| _ = write!(line, "{number} "));
            line
        };
        for rows in rows.to_vec(py)?.chunks(CHUNK * width) {
            let lines = py.detach(|| Vec::from_iter(rows.chunks(width).map(line)));
            distances.extend(
                self.replies(py, &lines, distances.len(), false, threads)?.iter().map(number),
            );
        }
        Ok(distances)
    }

    /// The distance of one position line, and a shortest way if `with_path`.
    fn query(
        &self,
        py: Python<'_>,
        line: String,
        with_path: bool,
    ) -> PyResult<(i64, Option<Vec<String>>)> {
        let reply = self.replies(py, &[line], 0, with_path, 1)?.remove(0);
        Ok((number(&reply), reply.moves))
    }
}

impl NativeTable {
    /// The line of an error counts the `earlier` lines too.
    fn replies(
        &self,
        py: Python<'_>,
        lines: &[String],
        earlier: usize,
        with_paths: bool,
        threads: usize,
    ) -> PyResult<Vec<Reply>> {
        let lines = Vec::from_iter(lines.iter().map(String::as_str));
        let options = Options { threads: Some(threads), ..Options::default() };
        let query = if with_paths { DistanceTable::query_paths } else { DistanceTable::query_all };
        let replies = py.detach(|| query(&self.0, &lines, &options)).map_err(of_search)?;
        let locate = |mut error: formats::Error, line| {
            let (column, text) =
                error.location.take().map_or((1, String::new()), |it| (it.column, it.text));
            error.location = Some(formats::Location { line, column, text });
            in_text(error)
        };
        py.check_signals()?;
        replies
            .into_iter()
            .zip(earlier + 1..)
            .map(|(reply, line)| reply.map_err(|it| locate(it, line)))
            .collect()
    }
}

fn number(reply: &Reply) -> i64 {
    match reply.entry {
        Entry::Found(distance) => distance as i64,
        Entry::Dead => DEAD,
        Entry::Absent | Entry::Beyond => ABSENT,
    }
}

/// Writes a table, and gives the JSON of its search. `kind` has the fields of a [`TableKind`].
#[pyfunction]
pub fn save_table(
    py: Python<'_>,
    puzzle: &NativePuzzle,
    path: PathBuf,
    kind: (bool, Option<String>, bool),
    settings: Settings,
) -> PyResult<String> {
    let (from_start, pattern, additive) = kind;
    let kind = TableKind { from_start, pattern, additive };
    settings.run(py, |options| {
        let tabulation = settings.solver(&puzzle.0)?.save_table(&kind, &path, options);
        Ok(json!(tabulation.map_err(of_search)?).to_string())
    })
}

#[derive(FromPyObject)]
pub enum Source<'py> {
    Puzzle(PyRef<'py, NativePuzzle>),
    Table(PyRef<'py, NativeTable>),
}

/// At most one of its first three fields is set.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Selection {
    depth: Option<usize>,
    distance: Option<usize>,
    farthest: bool,
    sample: Option<u64>,
    seed: u64,
}

#[derive(Default, IntoPyObject)]
pub struct Listed {
    positions: Vec<String>,
    distances: Vec<Option<usize>>,
    stopped_by: Option<String>,
}

#[pyfunction]
pub fn list_states(
    py: Python<'_>,
    source: Source,
    selection: Selection,
    settings: Settings,
) -> PyResult<Listed> {
    let Selection { depth, distance, farthest, sample, seed } = selection;
    let filter = depth.map(StateFilter::Depth).or(distance.map(StateFilter::Distance));
    let filter = filter.or(farthest.then_some(StateFilter::Farthest)).unwrap_or_default();
    let selection = StateSelection { filter, sample, seed };
    let source = match &source {
        Source::Puzzle(puzzle) => Ok(&puzzle.0),
        Source::Table(table) => Err(&table.0),
    };
    settings.run(py, |options| {
        let mut listed = Listed::default();
        let deliver = &mut |states: &[ListedState]| {
            listed.positions.extend(states.iter().map(|state| state.position.clone()));
            listed.distances.extend(states.iter().map(|state| state.distance));
            ControlFlow::Continue(())
        };
        let limit = match source {
            Ok(puzzle) => settings.solver(puzzle)?.list_states(selection, options, deliver),
            Err(table) => table.list_states(selection, options, deliver),
        };
        Ok(Listed { stopped_by: limit.map_err(of_search)?.and_then(errors::name_of), ..listed })
    })
}

#[pyfunction]
pub fn default_cache_dir() -> Option<PathBuf> {
    TableCache::default_directory()
}

/// The tables in the cache as JSON. It removes them if it is to `clear` it.
#[pyfunction]
pub fn cached_tables(directory: PathBuf, clear: bool) -> PyResult<String> {
    let cache = TableCache::new(directory);
    let tables = if clear { cache.clear() } else { cache.list() }.map_err(of_search)?;
    let fields = tables.iter().map(|it| {
        json!({"path": it.path.to_string_lossy(), "bytes": it.bytes, "puzzle": it.puzzle, "pattern": it.pattern})
    });
    Ok(json!(Vec::from_iter(fields)).to_string())
}
