//! The commands that search: `enumerate`, `solve` and `hardest`, from input to exit status.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::failure::{self, Failure};
use super::flags::{SearchFlags, Source, SymmetryChoice};
use super::input::{Input, is_dash};
use super::memory::Shortfall;
use super::output::{self, OutputFile, Printer, Printout};
use super::oversize::Oversize;
use super::progress::{Meter, watch};
use super::signals::Signals;
use super::status::Status;
use super::{ending, launch, memory, unreachable};
use crate::analysis::{Answer, Limit, Run};
use crate::engine::MemorySize;
use crate::list::Searcher;
use crate::render::json::Additions;
use crate::render::numbers::{bytes, grouped};
use crate::render::text::Rows;
use crate::render::{Report, Screen, csv, json, text};
use crate::{Error, Puzzle, Question, Solver, State, formats};

/// A question, with the flags that only it has.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    question: Question,
    top: Option<usize>,
    added: Additions,
    rows: Rows,
    /// The file for a chart of the depth table, or for an animation of the solution.
    chart: Option<&'a Path>,
    cache_dir: Option<&'a Path>,
}

impl<'a> Request<'a> {
    pub fn enumerate(top: usize, rows: Rows, chart: Option<&'a Path>) -> Self {
        Self { question: Question::Enumerate, rows, chart, ..Self::hardest(top) }
    }

    pub fn solve(added: Additions, chart: Option<&'a Path>, cache_dir: Option<&'a Path>) -> Self {
        let question = Question::Solve;
        Self { question, top: None, added, rows: Rows::Merged, chart, cache_dir }
    }

    pub fn hardest(top: usize) -> Self {
        Self {
            question: Question::Hardest,
            top: Some(top),
            ..Self::solve(Additions::default(), None, None)
        }
    }

    /// About the memory that each layer of a deep search takes in the result and in its output.
    fn bytes_per_layer(&self, flags: &SearchFlags) -> u64 {
        let outputs = [
            (flags.json, 8),
            (flags.csv.is_some(), 10),
            (!matches!(self.rows, Rows::Merged), 400),
            (self.added.boards, 4096),
        ];
        let wanted =
            outputs.into_iter().filter_map(|(is_wanted, bytes)| is_wanted.then_some(bytes));
        size_of::<u64>() as u64 + wanted.sum::<u64>()
    }
}

/// Answers `request` for every puzzle of `source`, and prints the answers in order.
pub fn run(
    request: Request,
    source: &Source,
    flags: &SearchFlags,
    signals: &Signals,
) -> Result<Status, Failure> {
    let mut options = flags.options(request.question)?;
    source.check_output(flags.csv.as_deref(), ending::CSV)?;
    source.check_output(request.chart, ending::SVG)?;
    let cap = memory::cap(flags.memory, options.threads.unwrap_or(1));
    memory::check_room_to_read(cap, source, &options)?;
    let input = Input::load(source)?;
    if input.count() > 1 {
        memory::check_room_to_search(cap, &options)?;
    }
    if request.chart.is_some() {
        input.check_single(if request.question == Question::Solve {
            "the animation"
        } else {
            "the chart"
        })?;
    }
    let mut results = Results::new(source, flags, request.chart)?;
    let meter = Arc::new(Meter::new(input.count()));
    meter.attach(&mut options);
    options.interrupt = Some(signals.interrupt().clone());
    options.top = request.top.unwrap_or(options.top);
    options.count_solutions = request.added.solutions;
    options.cache_dir = request.cache_dir.map(Path::to_owned);
    options.stop_if_far_too_large = flags.memory.is_none() && input.count() == 1;
    options.names_only = !request.added.boards && request.chart.is_none();
    options.result_bytes_per_layer = request.bytes_per_layer(flags);
    let searcher = Searcher::new(options, cap, input.count());
    let command = Command { request, flags, signals, input, searcher, screen: output::screen() };

    watch(signals, (!flags.quiet).then(|| meter.clone()));
    let shares_terminal = io::stdout().is_terminal();
    let delivered = command.searcher.for_each(
        |turn| command.answer(turn),
        |turn, outcome| {
            meter.finish_puzzle();
            let hides_bar = shares_terminal || outcome.is_err();
            let write = || results.write(command.input.index(turn), outcome);
            let written = if hides_bar { meter.without_bar(write) } else { write() };
            // Once the output has failed, stop the searches that are still running.
            launch::together(written).inspect_err(|_| signals.interrupt().store(true, SeqCst))
        },
    );
    meter.close();
    let closed = results.csv.as_mut().map_or(Ok(()), OutputFile::close);
    let delivered = closed.and(delivered)?;
    command.note_reading(delivered);
    Ok(command.conclude(delivered, results))
}

/// A command that is ready to run.
struct Command<'a> {
    request: Request<'a>,
    flags: &'a SearchFlags,
    signals: &'a Signals,
    input: Input,
    searcher: Searcher,
    screen: Screen,
}

/// One puzzle's answer, ready to be written.
struct Outcome {
    printout: Printout,
    /// Its header and rows, if CSV is asked for.
    csv: Option<[String; 2]>,
    /// Its chart, if one is asked for.
    chart: Option<String>,
    stopped_by: Option<Limit>,
    shortfall: Option<Shortfall>,
    oversize: Option<Oversize>,
}

impl MemorySize for Result<Outcome, Failure> {
    fn bytes(&self) -> usize {
        /// Enough for a place in the queue, and for a failure's message.
        const FIXED: usize = 512;
        let texts = self.iter().flat_map(|it| it.csv.iter().flatten().chain([&it.printout.text]));
        FIXED + texts.map(String::capacity).sum::<usize>()
    }
}

impl Command<'_> {
    fn answer(&self, turn: usize) -> Result<Outcome, Failure> {
        let puzzle = self.input.puzzle(turn)?;
        let solver = Solver::new(&puzzle, self.flags.metric)?;
        let answer = self.searcher.search(&solver, self.request.question, self.input.index(turn));
        let answer = answer.map_err(|error| self.explain(error, &solver))?;
        let report = Report {
            unreachable: unreachable::explain(&puzzle, &answer),
            answer,
            subject: self.input.subject(turn, &puzzle, solver.metric()),
            from_all_images: self.flags.symmetry == SymmetryChoice::Full,
            peak_memory_bytes: memory::greatest_peak()?,
        };
        let stopped_by = report.answer.run().stopped_by;
        let listing = || self.searcher.listing_bytes(&solver, self.request.question);
        let shortfall = stopped_by.and_then(|_| Shortfall::of(report.answer.run(), listing()));
        let is_too_large = self.request.question != Question::Solve
            && self.input.count() == 1
            && stopped_by == Some(Limit::Memory);
        let oversize = is_too_large.then(|| Oversize::of(&puzzle)).flatten();
        if !self.flags.quiet && self.input.count() == 1 {
            note_traffic(report.answer.run());
        }
        let status = match (&report.answer, stopped_by) {
            (_, Some(limit)) => self.signals.status_after(limit),
            (Answer::Solution(solution), _) if solution.solvable == Some(false) => Status::Refuted,
            _ => Status::Done,
        };
        let csv = self.flags.csv.as_ref().map(|_| [csv::header(&report), csv::rows(&report)]);
        let chart = match &report.answer {
            Answer::Enumeration(graph) if self.request.chart.is_some() => {
                Some(graph.draw_svg(&report.subject.name))
            }
            Answer::Solution(solution) if self.request.chart.is_some() => {
                let moves = solution.moves.as_ref();
                let animation = moves.and_then(|it| solver.animate_svg(it, &report.subject.name));
                animation
                    .is_none()
                    .then(|| failure::note("no SVG is written, as there is no solution to play"));
                animation
            }
            _ => None,
        };
        let printout = Printout { text: self.render(report, &solver), status };
        Ok(Outcome { printout, csv, chart, stopped_by, shortfall, oversize })
    }

    /// What to tell the user of a search that could not be run.
    fn explain(&self, error: Error, solver: &Solver) -> Failure {
        let Error::TooLittleMemory { least } = error else { return error.into() };
        let is_mostly_listing =
            self.searcher.listing_bytes(solver, self.request.question) > least / 2;
        let other_remedy = if is_mostly_listing { ", or a smaller --top" } else { "" };
        memory::too_little(self.searcher.cap(), least, other_remedy)
    }

    /// What goes to standard output.
    fn render(&self, report: Report<State>, solver: &Solver) -> String {
        let added = self.request.added;
        let files = [self.flags.csv.as_deref(), self.request.chart];
        match &report.answer {
            _ if files.into_iter().flatten().any(is_dash) => String::new(),
            _ if self.flags.json => json_line(report, solver, added),
            Answer::Solution(solution) if self.is_one_line_each() => {
                text::solution_line(&report, solution, self.screen)
            }
            answer => {
                let pictures = boards(answer, solver, added).map(|board| board.picture());
                text::report(&report, pictures, self.request.rows, self.screen)
            }
        }
    }

    /// Whether the text gives each puzzle one line.
    fn is_one_line_each(&self) -> bool {
        let Request { question, added, .. } = self.request;
        matches!(question, Question::Solve) && self.input.count() > 1 && !added.boards
    }

    /// Says what the first good puzzle of a list was read as, if the results do not.
    fn note_reading(&self, delivered: usize) {
        let good = |turn| Some((self.input.index(turn)?, self.input.puzzle(turn).ok()?));
        if self.is_one_line_each()
            && !(self.flags.json || self.flags.quiet)
            && let Some((index, puzzle)) = (0..delivered).find_map(good)
        {
            let metric = self.flags.metric.unwrap_or_else(|| puzzle.default_metric());
            failure::note(&text::list_reading(index, &puzzle.read_as(), metric.name()));
        }
    }

    /// Says what was left undone and how to go on, and gives the status of the whole command.
    fn conclude(&self, delivered: usize, results: Results) -> Status {
        let (mut status, mut limits) = (results.printer.status(), results.limits);
        if delivered < self.input.count()
            && let Some(limit) = self.searcher.limit_reached()
        {
            let (done, all) = (grouped(delivered), grouped(self.input.count()));
            failure::note(&format!("stopped after {done} of {all} puzzles"));
            status = status.max(self.signals.status_after(limit));
            limits.push(limit);
        }
        if limits.contains(&Limit::Memory) {
            let cap = bytes(self.searcher.cap().bytes());
            let advice = match self.flags.work_dir {
                Some(_) => format!("the search does not fit in {cap} of memory: raise --memory"),
                None => memory::advice(&self.searcher, self.request.question, results.shortfall),
            };
            failure::note(&match results.oversize {
                Some(oversize) => oversize.explain(&self.searcher, advice),
                None => advice,
            });
        }
        if let (Some(directory), [_, ..]) = (&self.flags.work_dir, &limits[..]) {
            failure::note_resumable(directory);
        }
        status
    }
}

/// Says how much the processes sent, if there were several. It is no part of the answer.
fn note_traffic(run: &Run) {
    if run.ranks > 1 && run.resumed_from.is_none() {
        let (sent, each) =
            (bytes(run.sent_bytes), run.sent_bytes as f64 / run.classes.max(1) as f64);
        failure::note(&format!(
            "{} ranks sent {sent}, {each:.2} bytes for each state stored",
            run.ranks
        ));
    }
}

/// A result as a line of JSON, in which each position is a puzzle file.
pub fn json_line(mut report: Report<State>, solver: &Solver, added: Additions) -> String {
    let path = match &mut report.answer {
        Answer::Solution(solution) => solution.path.take().filter(|_| added.boards),
        _ => None,
    };
    let boards =
        path.map(|path| Vec::from_iter(solver.puzzles_along(&path).iter().map(formats::write)));
    let report = report.map(|state| formats::write(&solver.puzzle_at(&state)));
    json::report(&report, boards.as_deref(), added)
}

/// The positions that are drawn with an answer, each as a puzzle of its own.
fn boards(
    answer: &Answer<State>,
    solver: &Solver,
    added: Additions,
) -> impl Iterator<Item = Puzzle> {
    let (listed, path) = match answer {
        Answer::Enumeration(enumeration) => (enumeration.positions.as_ref(), None),
        Answer::Solution(solution) => (None, solution.path.as_ref().filter(|_| added.boards)),
        Answer::Hardest(hardest) => (hardest.positions.as_ref(), None),
    };
    let along = path.into_iter().flat_map(|path| solver.puzzles_along(path));
    listed.into_iter().flatten().map(|position| solver.puzzle_at(&position.state)).chain(along)
}

/// Where the outcomes go.
struct Results {
    printer: Printer,
    csv: Option<OutputFile>,
    chart: Option<OutputFile>,
    /// Each limit that has stopped a search.
    limits: Vec<Limit>,
    /// The most that a search is known to have needed, where it had less.
    shortfall: Option<Shortfall>,
    oversize: Option<Oversize>,
}

impl Results {
    fn new(source: &Source, flags: &SearchFlags, chart: Option<&Path>) -> Result<Self, Failure> {
        let path = flags.csv.as_deref();
        if flags.json && path.is_some_and(is_dash) {
            let message = "--json and --csv cannot both write to standard output";
            return Err(Failure::bad_input(message).help("give --csv a file"));
        }
        output::check_apart(path.into_iter().chain(chart), flags.json)?;
        let reserve = |path| OutputFile::reserve(path, &source.puzzle);
        let (csv, chart) = (path.map(reserve).transpose()?, chart.map(reserve).transpose()?);
        let printer = Printer::new(flags.json);
        Ok(Self { printer, csv, chart, limits: Vec::new(), shortfall: None, oversize: None })
    }

    /// Writes to standard output and to the files, so that a failure of one leaves the others.
    fn write(
        &mut self,
        index: Option<usize>,
        outcome: Result<Outcome, Failure>,
    ) -> Result<(), Failure> {
        let (mut saved, mut drawn) = (Ok(()), Ok(()));
        let printout =
            outcome.map(|Outcome { printout, csv, chart, stopped_by, shortfall, oversize }| {
                self.oversize = oversize;
                self.shortfall = self.shortfall.max(shortfall);
                self.limits.extend(stopped_by.filter(|limit| !self.limits.contains(limit)));
                if let (Some(file), Some([header, mut rows])) = (&mut self.csv, csv) {
                    rows.insert_str(0, if file.is_begun() { "" } else { &header });
                    saved = file.write(&rows);
                }
                if let (Some(file), Some(chart)) = (&mut self.chart, chart) {
                    drawn = file.write_whole(&chart);
                }
                printout
            });
        let printed = self.printer.print(index, printout);
        saved.and(drawn).and(printed)
    }
}
