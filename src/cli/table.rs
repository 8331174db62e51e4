//! `statewave table`, and `show` of a table

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::ending;
use super::failure::Failure;
use super::flags::{SearchFlags, Source};
use super::input::{Input, is_dash};
use super::launch;
use super::lone_search::LoneSearch;
use super::memory;
use super::output::{self, OutputFile};
use super::signals::Signals;
use super::staged::StagedFile;
use super::status::Status;
use crate::render::{Subject, csv, json, text};
use crate::{DistanceTable, Error, Solver, TableKind};

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    source: Source,
    /// The file to write
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// Keep each state's depth from the start, not its distance to the goal
    #[arg(long)]
    from_start: bool,
    /// Make a pattern database, in which only these pieces keep their identity: 1,4,5 or 1-7 or EDGES:1-6
    #[arg(long, value_name = "LIST", conflicts_with = "from_start")]
    pattern: Option<String>,
    /// Count only the moves of the pattern's tiles, so that tables of other tiles can be added
    #[arg(long, requires = "pattern")]
    additive: bool,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(flags: &Flags, signals: &Signals) -> Result<Status, Failure> {
    let Flags { source, output: path, search: search_flags, .. } = flags;
    let is_terminal = || path == Path::new("/dev/stdout") && io::stdout().is_terminal();
    if is_dash(path) || launch::holds_on_first(is_terminal)? {
        return Err(
            Failure::bad_input("a table is binary, and is read in place").help("give -o a file")
        );
    }
    source.check_output(Some(path), ending::TABLE)?;
    source.check_output(search_flags.csv.as_deref(), ending::CSV)?;
    let input = Input::load(source)?;
    let puzzle = input.only_puzzle()?;
    let solver = Solver::new(&puzzle, search_flags.metric)?;
    output::check_apart([path].into_iter().chain(&search_flags.csv), search_flags.json)?;
    let mut files = [StagedFile::reserve(path, &source.puzzle)?];
    let csv_path = search_flags.csv.as_deref();
    let csv_file = csv_path.map(|path| OutputFile::reserve(path, &source.puzzle)).transpose()?;

    let search = LoneSearch::start(search_flags, !search_flags.quiet, signals)?;
    let kind = TableKind {
        from_start: flags.from_start,
        pattern: flags.pattern.clone(),
        additive: flags.additive,
    };
    let tabulation =
        search.end(solver.write_table(&kind, (&mut files[0], path), &search.options))?;
    let peak = memory::greatest_peak()?;
    if let Some(table) = &tabulation.table {
        StagedFile::commit(&mut files)?;
        csv_file.map_or(Ok(()), |mut file| file.write_whole(&csv::table(table)))?;
    }
    let subject = input.subject(0, &puzzle, solver.metric());
    output::print(&match search_flags.json {
        _ if csv_path.is_some_and(is_dash) => String::new(),
        true => json::tabulation(&subject, &tabulation, peak),
        false => text::tabulation(&subject, &kind, &tabulation, peak, output::screen()),
    })?;
    Ok(search.conclude(tabulation.run.stopped_by, Some(&tabulation.run)))
}

/// Opens the table that the user has named.
pub fn open(path: &Path) -> Result<DistanceTable, Failure> {
    DistanceTable::open(path).map_err(|error| match error {
        Error::Io { action: "read", .. } => Failure::bad_input(error.to_string()),
        _ => failure(error),
    })
}

/// Words an `error` in reading a table.
pub fn failure(error: Error) -> Failure {
    match error {
        Error::Damaged { .. } => Failure::new(Status::Failed, error.to_string())
            .help("restore the file, or make it again with `statewave table`"),
        Error::Io { .. } => Failure::new(Status::Failed, error.to_string()),
        _ => error.into(),
    }
}

/// Opens the table that `source` names, if it names one.
pub fn named_by(source: &Source) -> Result<Option<DistanceTable>, Failure> {
    if !crate::engine::distances::is_table(&source.puzzle) {
        return Ok(None);
    }
    source.positions.refuse()?;
    open(&source.puzzle).map(Some)
}

/// `statewave show TABLE`
pub fn show(table: &DistanceTable, path: &Path) -> Result<Status, Failure> {
    let (puzzle, screen) = (table.puzzle(), output::screen());
    let name = puzzle.name().map_or_else(|| path.display().to_string(), str::to_owned);
    let boards = puzzle.draw_text(&name, screen);
    let subject =
        Subject { index: None, name, metric: table.metric().name(), read_as: puzzle.read_as() };
    let summary = text::table(&subject, &table.kind(), &table.summary().map_err(failure)?, screen);
    output::print(&format!("{boards}\n{summary}")).map(|()| Status::Done)
}
