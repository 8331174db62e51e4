//! Finds and reads the puzzles that the user names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::failure::{self, Failure};
use super::flags::{PositionFlags, Source};
use super::launch;
use super::only::Only;
use crate::formats::{self, Collection, MAX_FILE_BYTES};
use crate::render::Subject;
use crate::render::numbers::counted;
use crate::{Metric, Puzzle};

/// What messages call a puzzle that is spelled out or named on the command line.
const ARGUMENT: &str = "<argument>";

/// The puzzles that a command is to run on.
pub struct Input {
    collection: Collection,
    /// The entries that `--only` leaves.
    chosen: Only,
    /// The argument as the user typed it.
    typed: String,
    /// What messages call the text that the puzzles came from.
    origin: String,
    positions: PositionFlags,
    /// The puzzles' warnings that have been printed.
    warned: Mutex<Vec<String>>,
}

impl Input {
    /// Reads the puzzles of `source`, or its one puzzle with each of the starts.
    pub fn load(source: &Source) -> Result<Self, Failure> {
        source.check_standard_input(None)?;
        let input = Self::of_argument(source)?;
        let Some(path) = &source.positions.starts else {
            return input.narrowed_to(source.only.as_ref());
        };
        // `--only` picks the puzzle if there are several, and else the start.
        let (puzzle, start) = if input.count() > 1 {
            (source.only.as_ref(), None)
        } else {
            (None, source.only.as_ref())
        };
        let mut input = input.narrowed_to(puzzle)?;
        input.check_single("--starts")?;
        let mut puzzle = input.entry(0)?;
        if let Some(list) = input.positions.moves.take() {
            puzzle =
                puzzle.with_moves(&list).map_err(|error| Failure::in_text("--moves", error))?;
        }
        // A bad goal is reported once, and not for every start. One that is a good start is left
        // to the starts, which may bring the identical pieces that it has.
        if let Some(goal) =
            source.positions.goal.as_ref().filter(|it| puzzle.with_start(it).is_err())
        {
            puzzle.with_goal(goal).map_err(|error| Failure::in_text("--goal", error))?;
        }
        let collection = read(path, |bytes| puzzle.with_starts(bytes))?;
        Self { chosen: Only::all(collection.count()), collection, origin: origin(path), ..input }
            .narrowed_to(start)
    }

    /// Reads a file or standard input, or else looks the argument up as a name.
    fn of_argument(source: &Source) -> Result<Self, Failure> {
        let path = source.puzzle.as_path();
        let typed = path.to_string_lossy().into_owned();
        let is_file = || is_dash(path) || fs::metadata(path).is_ok_and(|found| !found.is_dir());
        let is_file = launch::holds_on_first(is_file)?;
        let (collection, origin) = match (!is_file).then(|| formats::lookup(&typed)) {
            Some(Ok(collection)) => (collection, ARGUMENT.to_owned()),
            Some(Err(error)) if !launch::holds_on_first(|| looks_like_path(path))? => {
                return Err(Failure::in_text(ARGUMENT, error));
            }
            _ => (read(path, formats::read)?, origin(path)),
        };
        let (chosen, positions) = (Only::all(collection.count()), source.positions.clone());
        Ok(Self { collection, chosen, typed, origin, positions, warned: Mutex::default() })
    }

    fn narrowed_to(self, only: Option<&Only>) -> Result<Self, Failure> {
        match only.map(|only| (only, only.last())) {
            None => Ok(self),
            Some((only, last)) if last <= self.count() => {
                Ok(Self { chosen: only.within(self.count()), ..self })
            }
            Some((_, only)) => {
                let list = if self.origin == ARGUMENT { &self.typed } else { &self.origin };
                let help = format!("it holds {}, counted from 1", counted(self.count(), "puzzle"));
                Err(Failure::bad_input(format!("{list} has no puzzle {only}")).help(help))
            }
        }
    }

    /// How many puzzles the command runs on.
    pub fn count(&self) -> usize {
        self.chosen.count()
    }

    /// Builds the puzzle whose turn it is, counting turns from zero.
    pub fn puzzle(&self, turn: usize) -> Result<Puzzle, Failure> {
        type Change = fn(&Puzzle, &str) -> Result<Puzzle, formats::Error>;
        // The goal comes before the moves, since in Bloxorz no move can follow a win.
        let changes: [(_, _, Change); 4] = [
            ("--moves", &self.positions.moves, Puzzle::with_moves),
            ("--start", &self.positions.start, Puzzle::with_start),
            ("--goal", &self.positions.goal, Puzzle::with_goal),
            ("--after", &self.positions.after, Puzzle::after),
        ];
        changes.into_iter().try_fold(self.entry(turn)?, |puzzle, (flag, text, change)| match text {
            Some(text) => change(&puzzle, text).map_err(|error| Failure::in_text(flag, error)),
            None => Ok(puzzle),
        })
    }

    /// That puzzle as the input has it.
    fn entry(&self, turn: usize) -> Result<Puzzle, Failure> {
        let entry = self.collection.get(self.chosen.place(turn));
        let entry = entry.inspect(|puzzle| puzzle.warnings().iter().for_each(|it| self.warn(it)));
        entry.map_err(|error| Failure::in_text(&self.origin, error).within(&self.origin))
    }

    /// Prints a puzzle's `warning`, unless it has been printed.
    fn warn(&self, warning: &str) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if !warned.iter().any(|earlier| earlier == warning) {
            failure::warn(warning);
            warned.push(warning.to_owned());
        }
    }

    /// The puzzle of a command that writes a file about one. Fails if there are several.
    pub fn only_puzzle(&self) -> Result<Puzzle, Failure> {
        self.check_single("the file").and_then(|()| self.puzzle(0))
    }

    /// Fails if there are several puzzles, of which `taker` can have only one.
    pub fn check_single(&self, taker: &str) -> Result<(), Failure> {
        let count @ 2.. = self.count() else { return Ok(()) };
        let message = format!("{taker} takes one puzzle, and the input holds {count}");
        Err(Failure::bad_input(message).help("pick one with --only N"))
    }

    /// The place of the puzzle of `turn` in the input, counted from 1, if the input holds several.
    pub fn index(&self, turn: usize) -> Option<usize> {
        (self.collection.count() > 1).then_some(self.chosen.place(turn) + 1)
    }

    /// What results call `puzzle`.
    pub fn name<'a>(&'a self, puzzle: &'a Puzzle) -> &'a str {
        puzzle.name().unwrap_or(&self.typed)
    }

    /// What a result says of the puzzle that it is about.
    pub fn subject(&self, turn: usize, puzzle: &Puzzle, metric: Metric) -> Subject {
        let (index, name) = (self.index(turn), self.name(puzzle).into());
        Subject { index, name, metric: metric.name(), read_as: puzzle.read_as() }
    }
}

impl Source {
    /// Fails if two of the puzzle, the starts and a `solution` are to come from standard input.
    pub fn check_standard_input(&self, solution: Option<&Path>) -> Result<(), Failure> {
        let inputs = [
            ("the puzzle", Some(&*self.puzzle)),
            ("the starts", self.positions.starts.as_deref()),
            ("the solution", solution),
        ];
        let mut piped = inputs.into_iter().filter(|(_, path)| path.is_some_and(is_dash));
        let Some(((first, _), (second, _))) = piped.next().zip(piped.next()) else { return Ok(()) };
        let message = format!("{first} and {second} cannot both come from standard input");
        Err(Failure::bad_input(message).help("put one of them in a file"))
    }
}

/// Whether `path` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a file, or standard input for `-`, and gives its bytes to `parse`.
pub fn read<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, formats::Error>,
) -> Result<T, Failure> {
    let origin = origin(path);
    let bytes = launch::read_on_first(|| {
        let bytes = if is_dash(path) { head(io::stdin()) } else { File::open(path).and_then(head) };
        bytes.map_err(|error| Failure::bad_input(format!("cannot read {origin}: {error}")))
    })?;
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("{origin} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Failure::bad_input(message).help("split a long list into several files"));
    }
    parse(&bytes).map_err(|error| Failure::in_text(&origin, error).within(&origin))
}

/// Reads just enough to tell whether the input is too large.
fn head(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What messages call the text at `path`.
pub fn origin(path: &Path) -> String {
    if is_dash(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Whether an argument that names no puzzle was more likely meant as a file than as a name.
fn looks_like_path(path: &Path) -> bool {
    let typed = path.to_string_lossy();
    // The grids after a prefix such as `blocks:` hold dots and slashes too.
    let prefix = typed.split(':').next().unwrap_or_default();
    prefix.contains(['/', '.']) || path.is_dir()
}
