//! The flags that several commands share. The doc comments here are the text of `--help`.

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum, ValueHint};
use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::launch;
use super::only::Only;
use super::process;
use crate::analysis::{Engine, Symmetry};
use crate::{Metric, Options, Question};

/// More workers than any one machine has use for.
const MOST_THREADS: usize = 4096;
/// A century, which is longer than any search and short enough to add to any clock.
const MOST_SECONDS: f64 = 100.0 * 365.0 * 86_400.0;

#[derive(Args)]
pub struct Source {
    /// A file, - for standard input, a name from `statewave list`, or a form such as rush:BOARD or
    /// 'perm:(1,2);(1,2,3)'
    #[arg(value_hint = ValueHint::FilePath)]
    pub puzzle: PathBuf,
    /// Of several puzzles, take only these, counting from 1: as in 3 or 1,4,10-20 or 50-
    #[arg(long, value_name = "LIST")]
    pub only: Option<Only>,
    #[command(flatten)]
    pub positions: PositionFlags,
}

#[derive(Args, Clone)]
pub struct PositionFlags {
    /// Begin at this position, written on one line
    #[arg(long, value_name = "LINE", allow_hyphen_values = true, help_heading = "Positions")]
    pub start: Option<String>,
    /// Begin at each position in turn: a file with one on each line, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "start", help_heading = "Positions")]
    pub starts: Option<PathBuf>,
    /// Begin after these moves
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true, help_heading = "Positions")]
    pub after: Option<String>,
    /// Take this position as the goal. Tiles also take blank-first and blank-last
    #[arg(long, value_name = "LINE", allow_hyphen_values = true, help_heading = "Positions")]
    pub goal: Option<String>,
    /// For a permutation puzzle, use only these moves or algorithms, such as U,R,F2
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = "Positions")]
    pub moves: Option<String>,
}

impl PositionFlags {
    /// Fails if any is given, for a command that has no puzzle to apply it to.
    pub fn refuse(&self) -> Result<(), Failure> {
        let Self { start: None, starts: None, after: None, goal: None, moves: None } = self else {
            let message = "--start, --starts, --after, --goal and --moves apply only to a puzzle";
            return Err(Failure::bad_input(message).help("name one, or leave them out"));
        };
        Ok(())
    }
}

/// The help of `--metric`.
pub fn metric_help() -> String {
    format!(
        "What counts as one move: {}. Sliding pieces go one cell by a step, any way in a straight line by \
         a slide, and along any path by a move. In a permutation puzzle, half counts any power of a \
         generator, quarter a generator or its inverse, and generator only the generator. In Sokoban, \
         push does not count walking [default: the puzzle's own]",
        Metric::names()
    )
}

#[derive(Args)]
pub struct CensusFlags {
    /// Keep the pieces that the goal names, and take any number of each other shape
    #[arg(long)]
    pub vary: bool,
    /// With --vary, only sets that leave at least N cells empty
    #[arg(long, value_name = "N", requires = "vary", allow_negative_numbers = true)]
    pub min_empty: Option<usize>,
    /// With --vary, only sets that leave at most N cells empty
    #[arg(long, value_name = "N", requires = "vary", allow_negative_numbers = true)]
    pub max_empty: Option<usize>,
    /// With --vary, also any number of these shapes, in every orientation: 1,2,I3,L3,O4,T4 and so on,
    /// or a drawing such as xx/x.
    #[arg(long, value_name = "LIST", requires = "vary")]
    pub shapes: Option<String>,
    /// Also take every place of the one named piece as the goal
    #[arg(long)]
    pub goals: bool,
    /// Also find the longest of all shortest paths, and its two ends
    #[arg(long)]
    pub diameter: bool,
    /// For rush:NxN, allow up to N walls
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub walls: Option<usize>,
    /// List the N hardest layouts
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub top: usize,
    /// Write the hardest layout of each solvable component; for rush:NxN, of each minimal one
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write only layouts at least N moves from the goal
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub min_distance: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    #[arg(long, help = metric_help())]
    pub metric: Option<Metric>,
    /// The number of workers [default: the CPUs that this process may use]
    #[arg(long, value_name = "N", value_parser = threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// Whether to store mirror images and rotations of a state as one, which saves time and memory
    #[arg(long, default_value = "auto")]
    pub symmetry: SymmetryChoice,
    /// How to search
    #[arg(long, default_value = "auto")]
    pub engine: EngineChoice,

    /// Cap the process's resident memory, as in 256MiB or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub memory: Option<u64>,
    /// Spill here past the cap, and checkpoint here. The same command run again resumes
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Limits")]
    pub work_dir: Option<PathBuf>,
    /// The least time between checkpoints; 0 means after every layer
    #[arg(long, value_name = "SECONDS", default_value = "60", help_heading = "Limits")]
    #[arg(value_parser = seconds, allow_negative_numbers = true)]
    pub checkpoint_every: Duration,
    /// Stop after this depth. For solve, the longest solution to look for
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Limits")]
    pub max_depth: Option<usize>,
    /// Stop after this long. A search still gives the layers that are complete
    #[arg(long, value_name = "SECONDS", help_heading = "Limits")]
    #[arg(value_parser = seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,

    /// Print one JSON object for each puzzle
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Also write the depth table as CSV; for solve, the moves; for census, the sets of pieces
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub csv: Option<PathBuf>,
    /// Show no progress
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,
}

impl SearchFlags {
    /// The options that they give to every search, but for its memory. Fails unless they suit
    /// `question`.
    pub fn options(&self, question: Question) -> Result<Options, Failure> {
        if self.symmetry == SymmetryChoice::Full && question != Question::Enumerate {
            let message = "--symmetry full is for enumerate only: it would change this answer";
            return Err(Failure::bad_input(message).help("use --symmetry auto"));
        }
        if matches!(self.engine, EngineChoice::Ida) && question != Question::Solve {
            let message = "--engine ida is for solve only: it finds nothing but solutions";
            return Err(Failure::bad_input(message).help("use --engine auto"));
        }
        Ok(Options {
            threads: Some(launch::threads(self.threads)?),
            cluster: process::cluster(),
            symmetry: self.symmetry.into(),
            engine: self.engine.into(),
            work_dir: self.work_dir.clone(),
            checkpoint_every: self.checkpoint_every,
            max_depth: self.max_depth,
            time_limit: self.time_limit,
            ..Options::default()
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum SymmetryChoice {
    /// Where that changes no answer
    Auto,
    /// Never
    Off,
    /// Always. A depth then counts from the nearest mirror image or rotation of the start, so the table
    /// may differ (enumerate only)
    Full,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
pub enum EngineChoice {
    /// The fastest one that fits
    Auto,
    /// Store the states that are reached. It suits any puzzle
    Table,
    /// Keep a bit or two for every possible state. It suits whole graphs of tiles, Hanoi, permutation
    /// puzzles and roomy block boards
    Bitmap,
    /// Iterative deepening, which stores no states. It suits tiles and permutation puzzles that are too
    /// large to enumerate (solve only)
    Ida,
}

impl From<SymmetryChoice> for Symmetry {
    fn from(choice: SymmetryChoice) -> Self {
        match choice {
            SymmetryChoice::Auto => Self::Auto,
            SymmetryChoice::Off => Self::Off,
            SymmetryChoice::Full => Self::Full,
        }
    }
}

impl From<EngineChoice> for Option<Engine> {
    fn from(choice: EngineChoice) -> Self {
        match choice {
            EngineChoice::Auto => None,
            EngineChoice::Table => Some(Engine::Table),
            EngineChoice::Bitmap => Some(Engine::Bitmap),
            EngineChoice::Ida => Some(Engine::Ida),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// The plain-text format of statewave
    Statewave,
    /// Rows of two-character cells, for Bloxorz levels
    Cells,
}

pub fn threads(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_THREADS).contains(count));
    count.ok_or_else(|| format!("give a whole number from 1 to {MOST_THREADS}"))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|&seconds| seconds <= MOST_SECONDS);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give a number of seconds, such as 90 or 0.5, from zero up to a century")
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<ByteSize>().map_err(|_| "give a size such as 256MiB or 8G")?;
    Ok(size.as_u64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_and_decimal_units() {
        let sizes = ["256MiB", "8G", "1.5 gib", "4096"].map(size);
        assert_eq!(sizes, [Ok(256 << 20), Ok(8_000_000_000), Ok(3 << 29), Ok(4096)]);
    }
}
