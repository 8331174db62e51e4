//! `statewave bench`: from its flags to its reports. `docs/scaling.md` has the method.

mod machine;
mod runner;
mod trial;

use std::path::{Path, PathBuf};

use clap::ValueHint;
use runner::Runner;
use trial::Trial;

use super::ending::{self, Content};
use super::failure::{self, Failure};
use super::flags::{EngineChoice, PositionFlags, Source, SymmetryChoice, size, threads};
use super::input::{Input, is_dash};
use super::only::Only;
use super::output::{self, OutputFile};
use super::progress;
use super::signals::Signals;
use super::status::Status;
use crate::render::Subject;
use crate::render::numbers::grouped;
use crate::render::scaling::{self, Benchmark, text};
use crate::{Metric, Solver, formats};

/// Two puzzles for each engine. A change here makes old results incomparable with new ones.
const STANDARD_SET: [(&str, EngineChoice); 4] = [
    ("climb-12", EngineChoice::Table),
    ("peg:english", EngineChoice::Table),
    ("tiles:4x3", EngineChoice::Bitmap),
    ("hanoi:15", EngineChoice::Bitmap),
];

/// More puzzles than this in one input are a database, given by mistake.
const MOST_PUZZLES: usize = 1000;

#[derive(clap::Args)]
pub struct Flags {
    /// The puzzles to enumerate [default: a standard set, of about a minute on two cores]
    #[arg(value_name = "PUZZLE", value_hint = ValueHint::FilePath)]
    puzzles: Vec<PathBuf>,
    /// Of several puzzles in an input, take only these, counting from 1: 3, or 1,4,10-20
    #[arg(long, value_name = "LIST", requires = "puzzles")]
    only: Option<Only>,
    /// The numbers of workers, as in 1,2,4 [default: powers of two, and all the CPUs]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = threads)]
    #[arg(allow_negative_numbers = true)]
    threads: Vec<usize>,
    /// How many times to run each
    #[arg(long, value_name = "N", default_value_t = 3, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// The numbers of cores to project a bound for. Each takes one more run
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = threads)]
    #[arg(default_value = "16,64,256", allow_negative_numbers = true)]
    cores: Vec<usize>,
    /// Project no bounds
    #[arg(long, conflicts_with = "cores")]
    no_bounds: bool,
    #[command(flatten)]
    positions: PositionFlags,

    /// What counts as one move [default: each puzzle's own]
    #[arg(long, requires = "puzzles", help_heading = "Search")]
    metric: Option<Metric>,
    /// Which symmetries to fold the search by
    #[arg(long, default_value = "auto", help_heading = "Search")]
    symmetry: SymmetryChoice,
    /// How to find the layers [default: auto]
    #[arg(long, requires = "puzzles", help_heading = "Search")]
    engine: Option<EngineChoice>,
    /// Cap each run's resident memory, as in 256MiB or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Search")]
    memory: Option<u64>,
    /// Spill here past the cap. Each run starts afresh, and removes what it wrote
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Search")]
    work_dir: Option<PathBuf>,
    /// Search only to this depth
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Search")]
    max_depth: Option<usize>,

    /// Print one JSON object in place of the tables
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Also write a line of CSV for each puzzle and number of workers
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Also plot the speed-ups
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    svg: Option<PathBuf>,
    /// Show no progress
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,

    /// Run one search for the parent process
    #[arg(long, hide = true, exclusive = true)]
    trial: bool,
}

/// Measures every puzzle. If one fails, those before it are still reported.
pub fn run(flags: &Flags, signals: &Signals) -> Result<Status, Failure> {
    if flags.trial {
        return trial::serve(signals);
    }
    let (trials, paths) = (flags.trials()?, flags.csv.iter().chain(&flags.svg));
    output::check_apart(paths.clone(), flags.json)?;
    let shows_tables = !flags.json && !paths.into_iter().any(|path| is_dash(path));
    let [csv, svg] = [(&flags.csv, ending::CSV), (&flags.svg, ending::SVG)]
        .map(|(path, content)| path.as_deref().map(|it| flags.reserve(it, content)));
    let (csv, svg) = (csv.transpose()?, svg.transpose()?);
    let show = |tables: String| if shows_tables { output::print(&tables) } else { Ok(()) };

    let (machine, repeats) = (machine::describe(), flags.repeats.into());
    let runner = Runner {
        threads: ascending(if flags.threads.is_empty() {
            doublings(machine.cpus)
        } else {
            flags.threads.clone()
        }),
        cores: if flags.no_bounds { Vec::new() } else { ascending(flags.cores.clone()) },
        repeats,
        quiet: flags.quiet,
        signals,
    };
    if cfg!(debug_assertions) && !flags.quiet {
        failure::warn("this is a debug build: measure one that was built with --release");
    }
    progress::watch(signals, None);
    show(text::heading(&machine, repeats))?;
    let mut series = Vec::new();
    let outcome = trials.into_iter().try_for_each(|(subject, trial)| {
        let measured = runner.measure(subject, &trial)?;
        let tables = text::series(&machine, &measured);
        series.push(measured);
        show(tables)
    });

    let benchmark = Benchmark { machine, repeats, series, is_complete: outcome.is_ok() };
    if benchmark.series.is_empty() {
        return outcome.map(|()| Status::Done);
    }
    let written = [
        csv.map_or(Ok(()), |mut file| file.write_whole(&scaling::csv(&benchmark))),
        svg.map_or(Ok(()), |mut file| file.write_whole(&scaling::plot(&benchmark))),
        if flags.json {
            output::print(&scaling::json(&benchmark))
        } else {
            show(text::ending(&benchmark))
        },
    ];
    let failures = written.into_iter().chain([outcome]).filter_map(Result::err);
    Ok(failures.inspect(Failure::print).map(|it| it.status).max().unwrap_or(Status::Done))
}

impl Flags {
    /// A trial of each puzzle. All are read now, so that a bad one wastes no measurement.
    fn trials(&self) -> Result<Vec<(Subject, Trial)>, Failure> {
        let engine = self.engine.unwrap_or(EngineChoice::Auto);
        let sources: Vec<_> = match &self.puzzles[..] {
            [] => {
                self.positions.refuse()?;
                STANDARD_SET.map(|(name, engine)| (PathBuf::from(name), engine)).into()
            }
            puzzles => puzzles.iter().map(|puzzle| (puzzle.clone(), engine)).collect(),
        };
        let mut trials = Vec::new();
        for (puzzle, engine) in sources {
            let source =
                Source { puzzle, only: self.only.clone(), positions: self.positions.clone() };
            let input = Input::load(&source)?;
            if input.count() > MOST_PUZZLES {
                let (shown, count) = (source.puzzle.display(), grouped(input.count()));
                let message = format!("{shown} holds {count} puzzles, too many to measure");
                return Err(Failure::bad_input(message).help("pick one with --only N"));
            }
            for turn in 0..input.count() {
                let puzzle = input.puzzle(turn)?;
                let metric = Solver::new(&puzzle, self.metric)?.metric();
                let trial = Trial {
                    puzzle: formats::write(&puzzle),
                    metric: metric.name().to_owned(),
                    symmetry: self.symmetry,
                    engine,
                    memory: self.memory,
                    work_dir: self.work_dir.clone().map(PathBuf::into_os_string),
                    max_depth: self.max_depth,
                    threads: 1,
                    times_tasks: false,
                };
                trials.push((input.subject(turn, &puzzle, metric), trial));
            }
        }
        Ok(trials)
    }

    /// Checks that `path` suits its `content`, can be written, and is none of the input files.
    fn reserve(&self, path: &Path, content: Content) -> Result<OutputFile, Failure> {
        content.check_name(path)?;
        let mut file = OutputFile::reserve(path, Path::new(""))?;
        for puzzle in self.puzzles.iter().chain(&self.positions.starts) {
            file = OutputFile::reserve(path, puzzle)?;
        }
        Ok(file)
    }
}

/// The powers of two below `most`, and `most` itself.
fn doublings(most: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&count| count < most).chain([most]).collect()
}

fn ascending(mut counts: Vec<usize>) -> Vec<usize> {
    counts.sort_unstable();
    counts.dedup();
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_threads_double_up_to_all_the_cpus() {
        assert_eq!([1, 4, 6].map(doublings), [vec![1], vec![1, 2, 4], vec![1, 2, 4, 6]]);
    }
}
