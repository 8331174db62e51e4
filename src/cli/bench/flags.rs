//! The flags of `statewave bench`. The doc comments here are the text of `--help`.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueHint;

use crate::Metric;
use crate::cli::flags::{EngineChoice, PositionFlags, SymmetryChoice, seconds, size, threads};
use crate::cli::only::Only;

/// The flags that mean nothing unless something is measured.
const MEASURING: [&str; 13] = [
    "puzzles",
    "budget",
    "pin",
    "threads",
    "repeats",
    "cores",
    "no_bounds",
    "symmetry",
    "memory",
    "work_dir",
    "max_depth",
    "json",
    "csv",
];

#[derive(clap::Args)]
pub struct Flags {
    /// The puzzles to enumerate [default: a standard set, sized to this machine]
    #[arg(value_name = "PUZZLE", value_hint = ValueHint::FilePath)]
    pub puzzles: Vec<PathBuf>,
    /// Of several puzzles in an input, take only these, counting from 1: 3, or 1,4,10-20
    #[arg(long, value_name = "LIST", requires = "puzzles")]
    pub only: Option<Only>,
    /// Keep to this time, by searching less deep and leaving out slow runs [default: 60 for the standard
    /// set, and no limit for named puzzles]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub budget: Option<Duration>,
    /// Bind each thread to a CPU, spread over the memory nodes
    #[arg(long)]
    pub pin: bool,
    /// Measure nothing, and set the --json results of earlier runs side by side
    #[arg(long, value_name = "FILE", num_args = 2.., value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = MEASURING)]
    pub compare: Vec<PathBuf>,
    /// The numbers of workers, as in 1,2,4 [default: powers of two, and all the CPUs]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = threads)]
    #[arg(allow_negative_numbers = true)]
    pub threads: Vec<usize>,
    /// How many times to run each
    #[arg(long, value_name = "N", default_value_t = 3, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    pub repeats: u16,
    /// The numbers of cores to project a bound for. Each takes one more run [default: 16,64,256; for the
    /// standard set, those above the CPUs]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = threads)]
    #[arg(allow_negative_numbers = true)]
    pub cores: Vec<usize>,
    /// Project no bounds
    #[arg(long, conflicts_with = "cores")]
    pub no_bounds: bool,
    #[command(flatten)]
    pub positions: PositionFlags,

    /// What counts as one move [default: each puzzle's own]
    #[arg(long, requires = "puzzles", help_heading = "Search")]
    pub metric: Option<Metric>,
    /// Whether to store mirror images and rotations of a state as one, which saves time and memory
    #[arg(long, default_value = "auto", help_heading = "Search")]
    pub symmetry: SymmetryChoice,
    /// How to find the layers [default: auto]
    #[arg(long, requires = "puzzles", help_heading = "Search")]
    pub engine: Option<EngineChoice>,
    /// Cap each run's resident memory, as in 256MiB or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Search")]
    pub memory: Option<u64>,
    /// Spill here past the cap. Each run starts afresh, and removes what it wrote
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Search")]
    pub work_dir: Option<PathBuf>,
    /// Search only to this depth
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Search")]
    pub max_depth: Option<usize>,

    /// Print one JSON object in place of the tables
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Also write a line of CSV for each puzzle and number of workers
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub csv: Option<PathBuf>,
    /// Also plot the speed-up and the states a second
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub svg: Option<PathBuf>,
    /// Show no progress
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,

    /// Run one search for the parent process
    #[arg(long, hide = true, exclusive = true)]
    pub trial: bool,
}
