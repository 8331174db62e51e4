//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, ValueHint};
use clap_complete::Shell;

use super::failure::Failure;
use super::flags::{CensusFlags, Format, SearchFlags, Source, metric_help};
use super::status::Status;
use super::{
    bench, cache, editor, examples, export, invocation, output, query, report, states, table,
};
use crate::Metric;
use crate::render::escape::printable;

/// Reads this process's arguments. The error may also be the help or the version.
pub fn parse() -> Result<Command, clap::Error> {
    let words = [vec!["statewave".into()], invocation::arguments()].concat();
    Command::try_parse_from(&words).map_err(|error| {
        // Clap quotes arguments as they are, so parse printable copies for the message.
        let shown = words.iter().map(|argument| printable(&argument.to_string_lossy()));
        Command::try_parse_from(shown).err().unwrap_or(error)
    })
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

/// Enumerates, solves and finds the hardest positions of puzzles, exactly
#[derive(Parser)]
#[command(name = "statewave", version, after_help = examples::ALL, max_term_width = 100)]
// Only the flags of the command that runs are built, which saves a small search a tenth of its time.
#[command(defer = true)]
pub enum Command {
    /// Count every state that can be reached from the start, depth by depth
    #[command(after_help = examples::ENUMERATE)]
    Enumerate {
        #[command(flatten)]
        source: Source,
        /// List the N deepest positions
        #[arg(long, value_name = "N", default_value_t = 10)]
        top: usize,
        /// Give every depth a row of its own, however many there are
        #[arg(long)]
        all_layers: bool,
        /// Also draw the states at each depth, as a chart in an SVG file
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        svg: Option<PathBuf>,
        #[command(flatten)]
        flags: SearchFlags,
    },
    /// Find a shortest solution, or prove that there is none
    #[command(after_help = examples::SOLVE)]
    Solve {
        #[command(flatten)]
        source: Source,
        /// Also count the shortest solutions
        #[arg(long)]
        count: bool,
        /// Draw every position from the start to the goal
        #[arg(long)]
        boards: bool,
        /// Also write the solution as an animated SVG file
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        svg: Option<PathBuf>,
        #[command(flatten)]
        flags: SearchFlags,
        #[command(flatten)]
        cache: cache::Choice,
    },
    /// Find the reachable positions that are farthest from the goal
    #[command(after_help = examples::HARDEST)]
    Hardest {
        #[command(flatten)]
        source: Source,
        /// List the N farthest positions
        #[arg(long, value_name = "N", default_value_t = 10)]
        top: usize,
        #[command(flatten)]
        flags: SearchFlags,
    },
    /// Survey every layout of a puzzle's pieces, of any shapes (shapes:4x4), or of Rush Hour (rush:5x5)
    #[command(after_help = examples::CENSUS)]
    Census {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        scope: CensusFlags,
        #[command(flatten)]
        flags: SearchFlags,
    },
    /// Replay a solution, and say whether it is legal and reaches the goal
    #[command(after_help = examples::VERIFY)]
    Verify {
        #[command(flatten)]
        source: Source,
        /// A file of moves separated by white space, or - for standard input
        #[arg(value_hint = ValueHint::FilePath)]
        solution: PathBuf,
        #[arg(long, help = metric_help())]
        metric: Option<Metric>,
        /// Print one JSON object for each puzzle
        #[arg(long)]
        json: bool,
    },
    /// Keep every state's distance to the goal in a file, or make a pattern database
    #[command(after_help = examples::TABLE)]
    Table(table::Flags),
    /// Look positions up in such a table
    #[command(after_help = examples::QUERY)]
    Query(query::Flags),
    /// List the states of a puzzle or of a table file, or draw a sample of them
    #[command(after_help = examples::STATES)]
    States(states::Flags),
    /// List or remove the pattern databases that solve has kept
    #[command(after_help = examples::CACHE)]
    Cache(cache::Flags),
    /// Write the state graph to a file
    #[command(after_help = examples::EXPORT)]
    Export(export::Flags),
    /// Write a web page with the statistics, the solution and the state graph
    #[command(after_help = examples::REPORT)]
    Report(report::Flags),
    /// Lay out and play a puzzle in a browser
    #[command(after_help = examples::EDIT)]
    Edit(editor::Flags),
    /// Measure how the speed grows with the number of threads
    #[command(after_help = examples::BENCH)]
    Bench(bench::Flags),
    /// List the built-in puzzles
    #[command(after_help = examples::LIST)]
    List {
        /// Print one JSON object for each puzzle
        #[arg(long)]
        json: bool,
    },
    /// Draw a puzzle's start and goal, or describe a table
    #[command(after_help = examples::SHOW)]
    Show {
        #[command(flatten)]
        source: Source,
        /// Draw into an SVG file instead
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Write a puzzle in another format
    #[command(after_help = examples::CONVERT)]
    Convert {
        #[command(flatten)]
        source: Source,
        /// The format to write
        #[arg(long, value_name = "FORMAT", default_value = "statewave")]
        to: Format,
        /// The file to write, or - for standard output
        #[arg(short, long, value_name = "FILE", default_value = "-")]
        output: PathBuf,
    },
    /// Print a script that completes these commands in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell that will run the script
        shell: Shell,
    },
}

impl Command {
    /// Whether all processes of an MPI job take part in it. The first runs any other alone.
    pub fn is_shared_by_processes(&self) -> bool {
        use Command::{Census, Enumerate, Hardest, Solve, Table};
        matches!(self, Enumerate { .. } | Solve { .. } | Hardest { .. } | Census { .. } | Table(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Command::command().debug_assert();
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in Command::command().get_subcommands() {
            for line in command.get_after_help().unwrap().to_string().lines().skip(1) {
                let typed = line.split(['#', '>']).next().unwrap();
                // Every second part is quoted.
                let parts = typed.split('"').zip([false, true].into_iter().cycle());
                let words = parts
                    .flat_map(|(part, is_quoted)| part.split(move |it| it == ' ' && !is_quoted));
                assert!(
                    Command::try_parse_from(words.filter(|it| !it.is_empty())).is_ok(),
                    "{line}"
                );
            }
        }
    }
}
