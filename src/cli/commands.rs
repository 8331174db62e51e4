//! The commands that do not search.

use std::iter;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::{Command, Format, Source};
use super::failure::Failure;
use super::input::{self, Input, is_dash};
use super::output::{self, OutputFile, Printer, Printout};
use super::status::Status;
use crate::render::{Figure, Listing, json, svg, text};
use crate::{Metric, Puzzle, Solver, formats};

/// `statewave verify`
pub fn verify(
    source: &Source,
    solution: &Path,
    metric: Option<Metric>,
    json: bool,
) -> Result<Status, Failure> {
    if is_dash(&source.puzzle) && is_dash(solution) {
        let message = "the puzzle and the solution cannot both come from standard input";
        return Err(Failure::bad_input(message).help("put one of them in a file"));
    }
    let input = Input::load(source)?;
    let written = input::read(solution, formats::decode)?;
    let moves: Vec<&str> = written.split_whitespace().collect();
    let screen = output::screen();
    for_each(&input, Printer::new(json), |turn, puzzle| {
        let solver = Solver::new(puzzle, metric)?;
        let verdict = solver.verify(&moves)?;
        let subject = input.subject(turn, puzzle, solver.metric());
        let text = if json {
            json::verdict(&subject, &verdict)
        } else {
            text::verdict(&subject, &verdict, &moves, screen)
        };
        Ok(Printout { text, status: if verdict.valid { Status::Done } else { Status::Refuted } })
    })
}

/// `statewave list`
pub fn list(json: bool) -> Result<Status, Failure> {
    let listings = formats::catalogue().into_iter().map(listing).collect::<Result<Vec<_>, _>>()?;
    let text = if json {
        json::catalogue(&listings)
    } else {
        text::catalogue(&listings, output::screen())
    };
    output::print(&text).map(|()| Status::Done)
}

/// `statewave show`
pub fn show(source: &Source) -> Result<Status, Failure> {
    let input = Input::load(source)?;
    let screen = output::screen();
    for_each(&input, Printer::new(false), |turn, puzzle| {
        let number = input.index(turn).map(|index| format!("{index}. ")).unwrap_or_default();
        let credit =
            puzzle.credit().map(|credit| format!("; credit: {credit}")).unwrap_or_default();
        let about = format!("{}, {} metric{credit}", puzzle.kind(), puzzle.default_metric());
        let figures = figures(puzzle.picture(), puzzle.goal_pictures());
        let text = text::puzzle(&(number + input.name(puzzle)), &about, figures, screen);
        Ok(Printout { text, status: Status::Done })
    })
}

/// `statewave show --svg`
pub fn draw(source: &Source, path: &Path) -> Result<Status, Failure> {
    let input = Input::load(source)?;
    let puzzle = only_puzzle(&input)?;
    let figures = figures(puzzle.rules.sketch(), puzzle.goal_sketches());
    let drawing = svg::drawing(input.name(&puzzle), &figures);
    OutputFile::reserve(path, &source.puzzle)?.write(&drawing).map(|()| Status::Done)
}

/// `statewave convert`
pub fn convert(source: &Source, format: Format, path: &Path) -> Result<Status, Failure> {
    let input = Input::load(source)?;
    let write = |puzzle: &Puzzle| match format {
        Format::Statewave => Ok(formats::write(puzzle)),
        Format::Cells => formats::write_cells(puzzle)
            .map_err(|error| Failure::in_text(input.name(puzzle), error)),
    };
    if is_dash(path) {
        return for_each(&input, Printer::new(false), |_, puzzle| {
            let text = output::for_standard_output(&write(puzzle)?);
            Ok(Printout { text, status: Status::Done })
        });
    }
    let text = write(&only_puzzle(&input)?)?;
    OutputFile::reserve(path, &source.puzzle)?.write(&text).map(|()| Status::Done)
}

/// `statewave completions`
pub fn completions(shell: Shell) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "statewave", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|()| Status::Done)
}

/// Prints the help, the version, or what is wrong with the arguments.
pub fn usage(message: &clap::Error) -> Result<Status, Failure> {
    match message.print() {
        _ if message.use_stderr() => Ok(Status::BadInput),
        Ok(()) => Ok(Status::Done),
        Err(error) => Err(Failure::writing("to standard output", &error)),
    }
}

/// Prints what `describe` makes of each puzzle in its turn. A bad one spoils no other.
fn for_each(
    input: &Input,
    mut printer: Printer,
    describe: impl Fn(usize, &Puzzle) -> Result<Printout, Failure>,
) -> Result<Status, Failure> {
    for turn in 0..input.count() {
        let printout = input.puzzle(turn).and_then(|puzzle| describe(turn, &puzzle));
        printer.print(input.index(turn), printout)?;
    }
    Ok(printer.status())
}

/// The puzzle for a file that has room for one.
pub fn only_puzzle(input: &Input) -> Result<Puzzle, Failure> {
    match input.count() {
        1 => input.puzzle(0),
        count => {
            let message = format!("the file takes one puzzle, and the input holds {count}");
            Err(Failure::bad_input(message).help("pick one with --only N"))
        }
    }
}

/// The start, then each goal.
fn figures<P>(start: P, goals: Vec<P>) -> Vec<Figure<P>> {
    let captions = ["start", "goal"].into_iter().chain(iter::repeat("or"));
    let figure = |(caption, picture): (&str, P)| Figure { caption: caption.to_owned(), picture };
    captions.zip(iter::once(start).chain(goals)).map(figure).collect()
}

fn listing(name: String) -> Result<Listing, Failure> {
    let puzzle = formats::lookup(&name).and_then(|collection| collection.get(0));
    let puzzle = puzzle.map_err(|error| Failure::in_text(&name, error))?;
    let rows = puzzle.picture().rows;
    Ok(Listing {
        name,
        title: puzzle.name().map(str::to_owned),
        kind: puzzle.kind(),
        rows: rows.len(),
        columns: rows.first().map_or(0, Vec::len),
        metric: puzzle.default_metric().name(),
        credit: puzzle.credit().map(str::to_owned),
    })
}
