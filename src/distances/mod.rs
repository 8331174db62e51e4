//! Distance tables: the answer of a search, kept in a file and looked up later.

mod build;
mod cache;
mod patterns;
mod query;
mod space;
mod states;

use std::path::Path;

pub use build::TableKind;
pub use cache::{CachedTable, TableCache};
pub(crate) use patterns::PatternSource;
pub use query::{QueryError, Reply};
pub use states::{ListedState, StateFilter, StateSelection};

use crate::analysis::{Error, TableSummary};
use crate::engine::distances::{Lookup, Origin, Subject, TableFile};
use crate::puzzles::{AnySpace, Metric, Puzzle};
use crate::{Solver, formats};

/// An open distance table. It is read in place, and any number of threads may use it.
///
/// ```
/// use statewave::analysis::Entry;
/// use statewave::{DistanceTable, Options, Solver, TableKind, formats};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("eight.table");
/// let solver = Solver::new(&formats::lookup("tiles:3x3")?.get(0)?, None)?;
/// solver.save_table(&TableKind::default(), &path, &Options::default())?;
///
/// let table = DistanceTable::open(&path)?;
/// assert_eq!(table.query("8 6 7 2 5 4 3 0 1")?, Entry::Found(31));
/// assert_eq!(table.query("2 1 3 4 5 6 7 8 0")?, Entry::Absent);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DistanceTable {
    file: TableFile,
    solver: Solver,
    /// The space of the entries, if that is a pattern's and not the solver's.
    pattern_space: Option<AnySpace>,
}

impl DistanceTable {
    /// Opens a file that [`Solver::save_table`] wrote. That takes the same short time at any size,
    /// because each page is checked only when it is first read.
    ///
    /// The file is mapped, so nobody may write to it or shorten it while it is open. It may be
    /// removed, or replaced by a rename.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of_file(TableFile::open(path.as_ref())?)
    }

    fn of_file(file: TableFile) -> Result<Self, Error> {
        let Subject { puzzle, metric, .. } = &file.description.subject;
        let unreadable = || file.damaged("its puzzle cannot be read");
        let puzzle = formats::parse(puzzle).map_err(|_| unreadable())?;
        let solver = Solver::new(&puzzle, Some(metric.parse().map_err(|_| unreadable())?))?;
        let pattern_space = solver.pattern_space(&kind_of(&file))?;
        let table = Self { file, solver, pattern_space };
        let description = &table.file.description;
        // Making a look-up checks the symmetries, and prepares the ranks, that the fingerprint needs.
        table.lookup()?;
        if table.space().fingerprint(&description.body) != description.contents.fingerprint {
            return Err(table.file.damaged("its entries are not those of its puzzle"));
        }
        Ok(table)
    }

    /// The puzzle that it was made of.
    pub fn puzzle(&self) -> &Puzzle {
        self.solver.puzzle()
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.solver.metric()
    }

    /// Which distances it has.
    pub fn kind(&self) -> TableKind {
        kind_of(&self.file)
    }

    /// The last distance that it has, if it is partial.
    pub fn max_depth(&self) -> Option<usize> {
        let contents = &self.file.description.contents;
        (!contents.complete).then(|| contents.layers.saturating_sub(1))
    }

    /// Its size and its histogram.
    pub fn summary(&self) -> Result<TableSummary, Error> {
        let contents = &self.file.description.contents;
        Ok(TableSummary::new(contents, self.file.histogram()?, self.file.bytes()))
    }

    fn space(&self) -> &AnySpace {
        self.pattern_space.as_ref().unwrap_or(self.solver.space())
    }

    fn lookup(&self) -> Result<Box<dyn Lookup + '_>, Error> {
        self.space().lookup(&self.file)
    }
}

fn kind_of(file: &TableFile) -> TableKind {
    let Subject { ref pattern, additive, .. } = file.description.subject;
    let from_start = file.description.contents.origin == Origin::Start;
    TableKind { from_start, pattern: pattern.clone(), additive }
}
