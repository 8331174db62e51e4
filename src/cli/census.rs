//! The `census` command, from input to exit status.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use super::ending;
use super::failure::{self, Failure};
use super::flags::{CensusFlags, SearchFlags, Source};
use super::input::{Input, is_dash};
use super::launch;
use super::memory;
use super::output::{self, OutputFile, Printer, Printout};
use super::progress::{Meter, watch};
use super::records::RecordFile;
use super::signals::Signals;
use super::status::Status;
use crate::analysis::Limit;
use crate::memory_cap::Cap;
use crate::render::numbers::{bytes, grouped};
use crate::render::{CensusKind, CensusReport, Subject, csv, json, text};
use crate::{Census, Error, Options, Puzzle, Question, formats};

/// The bytes that a listed layout takes, as a puzzle and as output, for each byte of its file.
const LISTING_FACTOR: u64 = 64;
/// About the length of a puzzle file of a universe.
const UNIVERSE_FILE_BYTES: u64 = 100;

/// What the `PUZZLE` argument names.
enum Boards {
    Puzzles(Box<Input>),
    /// The side of a Rush Hour universe.
    Rush(usize),
    /// The width and the height of a universe of shapes.
    Shapes(usize, usize),
}

/// A command that is ready to run.
struct Command<'a> {
    source: &'a Source,
    scope: &'a CensusFlags,
    flags: &'a SearchFlags,
    signals: &'a Signals,
    boards: Boards,
    options: Options,
    cap: Cap,
    deadline: Option<Instant>,
    records: Option<RecordFile>,
    csv: Option<OutputFile>,
}

/// Takes the census of every puzzle of `source` in turn.
pub fn run(
    source: &Source,
    scope: &CensusFlags,
    flags: &SearchFlags,
    signals: &Signals,
) -> Result<Status, Failure> {
    let mut command = Command::new(source, scope, flags, signals)?;
    let count = match &command.boards {
        Boards::Puzzles(input) => input.count(),
        _ => 1,
    };
    let meter = Arc::new(Meter::new(count));
    meter.attach(&mut command.options);
    watch(signals, (!flags.quiet).then(|| meter.clone()));

    let (mut printer, mut limits) = (Printer::new(flags.json), Vec::new());
    let printed = (0..count).try_for_each(|turn| {
        if limits.iter().any(|limit| matches!(limit, Limit::Time | Limit::Interrupt)) {
            return Ok(());
        }
        let report = command.take_census(turn, &meter);
        meter.finish_puzzle();
        // A failure to write the records stops the census, so report that failure and not the stop.
        let has_begun = report.as_ref().is_ok_and(|report| report.findings.layouts.is_some());
        launch::together(command.records.as_mut().map_or(Ok(()), |file| file.finish(has_begun)))?;
        limits.extend(report.as_ref().ok().and_then(|report| report.findings.run.stopped_by));
        let printed = meter.without_bar(|| {
            let begun = report.as_ref().ok().filter(|_| has_begun);
            let saved = begun.map_or(Ok(()), |report| command.save_csv(report));
            let printout = report.map(|report| command.printout(report));
            saved.and(printer.print(command.index(turn), printout))
        });
        launch::together(printed)
    });
    meter.close();
    let records_closed = command.records.as_mut().map_or(Ok(()), RecordFile::close);
    let csv_closed = command.csv.as_mut().map_or(Ok(()), OutputFile::close);
    records_closed.and(csv_closed).and(printed)?;
    command.advise(&limits);
    Ok(printer.status())
}

impl<'a> Command<'a> {
    fn new(
        source: &'a Source,
        scope: &'a CensusFlags,
        flags: &'a SearchFlags,
        signals: &'a Signals,
    ) -> Result<Self, Failure> {
        let mut options = flags.options(Question::Hardest)?;
        let threads = options.threads.unwrap_or(1);
        options.top = scope.top;
        options.interrupt = Some(signals.interrupt().clone());
        source.check_output(scope.output.as_deref(), ending::PUZZLES)?;
        source.check_output(flags.csv.as_deref(), ending::CSV)?;
        let universe = universe(source)?;
        if scope.walls.is_some() && !matches!(universe, Some(Boards::Rush(_))) {
            let message = "--walls is for a Rush Hour universe, such as rush:5x5";
            return Err(Failure::bad_input(message).help("draw a puzzle's walls in its grid"));
        }
        let boards = match universe {
            Some(universe) => source.positions.refuse().map(|()| universe)?,
            None => Boards::Puzzles(Box::new(Input::load(source)?)),
        };
        output::check_apart([&scope.output, &flags.csv].into_iter().flatten(), flags.json)?;
        if scope.min_distance.is_some() && scope.output.is_none() {
            failure::warn("--min-distance only chooses what -o writes, and there is no -o");
        }
        let reserve = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| OutputFile::reserve(path, &source.puzzle)).transpose()
        };
        let is_database = matches!(boards, Boards::Rush(_));
        Ok(Self {
            records: reserve(&scope.output)?.map(|file| RecordFile::new(file, is_database)),
            csv: reserve(&flags.csv)?,
            cap: memory::cap(flags.memory, threads),
            deadline: flags.time_limit.map(|limit| Instant::now() + limit),
            source,
            scope,
            flags,
            signals,
            boards,
            options,
        })
    }

    fn index(&self, turn: usize) -> Option<usize> {
        match &self.boards {
            Boards::Puzzles(input) => input.index(turn),
            _ => None,
        }
    }

    /// The census whose turn it is, what results call it, and the length of its puzzle files.
    fn census(&self, turn: usize) -> Result<(Census, Subject, u64), Failure> {
        let CensusFlags { vary, min_empty, max_empty, diameter, goals, walls, ref shapes, .. } =
            *self.scope;
        let of_universe = |census: Census| {
            let (name, read_as) =
                (self.source.puzzle.to_string_lossy().into_owned(), census.read_as());
            let subject = Subject { index: None, name, metric: census.metric().name(), read_as };
            (census, subject, UNIVERSE_FILE_BYTES)
        };
        let (metric, walls) = (self.flags.metric, walls.unwrap_or(0));
        let (mut census, subject, file_bytes) = match self.boards {
            Boards::Puzzles(ref input) => {
                let puzzle = input.puzzle(turn)?;
                let census = Census::new(&puzzle, metric)?;
                let subject = input.subject(turn, &puzzle, census.metric());
                (census, subject, formats::write(&puzzle).len() as u64)
            }
            Boards::Rush(side) => of_universe(Census::rush(side, walls, metric)),
            Boards::Shapes(width, height) => of_universe(Census::shapes(width, height, metric)),
        };
        if vary {
            census = census.vary(min_empty.unwrap_or(0)..=max_empty.unwrap_or(usize::MAX));
        }
        census = shapes.iter().fold(census, |census, list| census.with_shapes(list));
        census = if goals { census.with_goals() } else { census };
        Ok((if diameter { census.with_diameter() } else { census }, subject, file_bytes))
    }

    fn take_census(&mut self, turn: usize, meter: &Meter) -> Result<CensusReport<Puzzle>, Failure> {
        let (census, subject, file_bytes) = self.census(turn)?;
        // Only a tight cap sets memory aside, so that a huge `--top` can ask for every layout.
        let listed = if self.cap.is_tight() { self.scope.top as u64 } else { 0 };
        let listing = listed.saturating_mul(LISTING_FACTOR * file_bytes);
        let mut options = self.options.clone();
        options.memory = Some(self.cap.budget().saturating_sub(listing));
        options.time_limit = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        if let (Some(directory), Some(index)) = (&mut options.work_dir, subject.index) {
            directory.push(index.to_string());
        }
        let (least, interrupt) = (self.scope.min_distance.unwrap_or(0), self.signals.interrupt());
        let findings = match &mut self.records {
            Some(file) => census.run_with_records(&options, least, |record| {
                if !file.add(&record, meter) {
                    interrupt.store(true, SeqCst);
                }
            }),
            None => census.run(&options),
        };
        Ok(CensusReport {
            findings: findings.map_err(|error| self.explain(error, listing))?,
            subject,
            kind: match self.boards {
                Boards::Puzzles(_) => CensusKind::Pieces,
                Boards::Rush(_) => CensusKind::Minimal,
                Boards::Shapes(..) => CensusKind::Shapes,
            },
            has_goals: self.scope.goals,
            has_diameter: self.scope.diameter,
            peak_memory_bytes: memory::greatest_peak()?,
        })
    }

    fn explain(&self, error: Error, listing: u64) -> Failure {
        let Error::TooManyLayouts { layouts, is_exact, least } = error else { return error.into() };
        let at_least = if is_exact { "" } else { "at least " };
        let size = format!("this census has {at_least}{} layouts", grouped(layouts));
        let fewer = match self.boards {
            _ if self.scope.vary => "narrow --min-empty and --max-empty",
            Boards::Shapes(..) => "take a smaller board",
            _ => "take a smaller board, or fewer kinds of pieces",
        };
        if memory::flag_for(memory::least_cap_mib(least)).is_none() {
            return Failure::bad_input(format!("{size}, too many for any memory")).help(fewer);
        }
        let mib = memory::least_cap_mib(least.saturating_add(listing));
        let (needs, cap) = (bytes(mib.saturating_mul(1 << 20)), bytes(self.cap.bytes()));
        let fewer = if listing > least { "give a smaller --top" } else { fewer };
        // From a lower bound on the layouts, no cap is known to be enough.
        let raise = match is_exact {
            true => memory::flag_for(mib).map(|flag| format!("give {flag} or more, or ")),
            false => Some("raise --memory well beyond that, or ".to_owned()),
        };
        Failure::bad_input(format!("{size}: it needs at least {needs} of memory, and has {cap}"))
            .help(raise.unwrap_or_default() + fewer)
    }

    fn save_csv(&mut self, report: &CensusReport<Puzzle>) -> Result<(), Failure> {
        let Some(file) = &mut self.csv else { return Ok(()) };
        let [header, rows] = csv::census(report);
        file.write(&if file.is_begun() { rows } else { header + &rows })
    }

    fn printout(&self, report: CensusReport<Puzzle>) -> Printout {
        let limit = report.findings.run.stopped_by;
        let status = limit.map_or(Status::Done, |limit| self.signals.status_after(limit));
        let text = if [&self.flags.csv, &self.scope.output].into_iter().any(is_standard_output) {
            String::new()
        } else if self.flags.json {
            json::census(&report.map(|puzzle| formats::write(&puzzle)))
        } else {
            text::census(&report, &|it| (it.picture(), it.goal_pictures()), output::screen())
        };
        Printout { text, status }
    }

    /// Says how to go on after `limits`.
    fn advise(&self, limits: &[Limit]) {
        if limits.contains(&Limit::Memory) {
            let cap = bytes(self.cap.bytes());
            let or_else = match (self.scope.diameter, &self.records) {
                (true, _) => ", or leave out --diameter",
                _ if self.scope.goals => ", or leave out --goals",
                (false, Some(_)) => " or --min-distance",
                (false, None) => "",
            };
            failure::note(&format!("the census does not fit in {cap}: raise --memory{or_else}"));
        }
        if let (Some(directory), [_, ..]) = (&self.flags.work_dir, limits) {
            failure::note(&format!(
                "this run is resumable: run it again, with any limits, to go on from {}",
                directory.display()
            ));
        }
    }
}

/// The universe that the argument names, if it is `rush:NxN` or `shapes:WxH`.
fn universe(source: &Source) -> Result<Option<Boards>, Failure> {
    let typed = source.puzzle.to_string_lossy().trim().to_lowercase();
    let is_file = launch::holds_on_first(|| source.puzzle.is_file())?;
    let Some((name, size)) = typed.split_once(':').filter(|_| !is_file) else { return Ok(None) };
    let sides = size.split_once(['x', '×']);
    let sides =
        sides.and_then(|(width, height)| width.parse().ok().zip(height.parse::<usize>().ok()));
    let boards = match (name, sides) {
        ("shapes", Some((width, height))) => Boards::Shapes(width, height),
        ("shapes", None) => {
            let message = format!("{typed} gives no width and height");
            return Err(Failure::bad_input(message).help("write them as in shapes:4x4"));
        }
        // A board whose empty cells are zeros may look like a size, but is longer than any.
        ("rush", Some(_)) if size.len() >= 16 => return Ok(None),
        ("rush", Some((width, height))) if width != height => {
            let message = format!("{typed} is not square, as a Rush Hour universe must be");
            return Err(Failure::bad_input(message).help("give a size such as rush:5x5"));
        }
        ("rush", Some((side, _))) => Boards::Rush(side),
        _ => return Ok(None),
    };
    if source.only.as_ref().is_some_and(|only| only.last() > 1) {
        return Err(Failure::bad_input(format!("{typed} is one universe")).help("leave out --only"));
    }
    Ok(Some(boards))
}

fn is_standard_output(path: &Option<PathBuf>) -> bool {
    path.as_deref().is_some_and(is_dash)
}
