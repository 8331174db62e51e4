//! The command line: flags, input, output, progress, signals and exit codes.
//!
//! `docs/commands.md` describes it from the outside.

mod args;
mod bench;
mod cache;
mod census;
mod commands;
mod editor;
mod ending;
mod examples;
mod export;
mod failure;
mod flags;
mod graph_command;
mod input;
mod invocation;
mod launch;
mod line_reader;
mod lone_search;
mod memory;
mod only;
mod output;
mod oversize;
mod process;
mod progress;
mod query;
mod records;
mod report;
mod search;
mod signals;
mod staged;
mod states;
mod status;
mod table;
mod unreachable;

use std::process::ExitCode;

use args::Command;
use failure::Failure;
use launch::Role;
use search::Request;
use signals::Signals;
use status::Status;

use crate::render::json::Additions;
use crate::render::text::Rows;

/// Runs the `statewave` command with the arguments of this process.
pub fn run_command_line() -> ExitCode {
    run_to_end().into()
}

/// The same inside another program, with these `arguments`. `program` is the words that start it again.
#[cfg(feature = "python")]
pub(crate) fn run_within(
    program: Vec<std::ffi::OsString>,
    arguments: Vec<std::ffi::OsString>,
) -> u8 {
    invocation::set(program, arguments);
    run_to_end()
}

fn run_to_end() -> u8 {
    let signals = Signals::install();
    let command = args::parse();
    let is_shared = command.as_ref().is_ok_and(Command::is_shared_by_processes);
    let role = match &command {
        Err(help_or_version) if !help_or_version.use_stderr() => Ok(Role::Alone),
        _ => launch::join(is_shared),
    };
    if !is_shared {
        process::leave();
    }
    let is_other = matches!(role, Ok(Role::Other));
    let outcome = role.and_then(|_| match command {
        _ if is_other && !is_shared => Ok(Status::Done),
        Ok(command) => run(command, &signals),
        Err(message) => args::usage(&message),
    });
    let outcome = outcome.and_then(|status| output::close_standard_output().map(|()| status));
    let status = outcome.unwrap_or_else(|failure| {
        (!is_other).then(|| failure.print());
        failure.status
    });
    process::leave();
    // A launcher ends all processes as soon as one fails, and takes that one's code for the job's.
    if is_other { 0 } else { status.code() }
}

fn run(command: Command, signals: &Signals) -> Result<Status, Failure> {
    match command {
        Command::Enumerate { source, top, all_layers, svg, flags } => {
            let rows = if all_layers { Rows::OneEach } else { Rows::Merged };
            search::run(Request::enumerate(top, rows, svg.as_deref()), &source, &flags, signals)
        }
        Command::Solve { source, count, boards, svg, flags, cache } => {
            let added = Additions { solutions: count, boards };
            let directory = cache.directory();
            search::run(
                Request::solve(added, svg.as_deref(), directory.as_deref()),
                &source,
                &flags,
                signals,
            )
        }
        Command::Hardest { source, top, flags } => {
            search::run(Request::hardest(top), &source, &flags, signals)
        }
        Command::Census { source, scope, flags } => census::run(&source, &scope, &flags, signals),
        Command::Verify { source, solution, metric, json } => {
            commands::verify(&source, &solution, metric, json)
        }
        Command::Table(flags) => table::run(&flags, signals),
        Command::Cache(flags) => cache::run(flags),
        Command::Query(flags) => query::run(&flags),
        Command::States(flags) => states::run(&flags, signals),
        Command::Export(flags) => export::run(&flags, signals),
        Command::Report(flags) => report::run(&flags, signals),
        Command::Edit(flags) => editor::run(&flags, signals),
        Command::Bench(flags) => bench::run(&flags, signals),
        Command::List { json } => commands::list(json),
        Command::Show { source, svg: None } => match table::named_by(&source)? {
            Some(table) => table::show(&table, &source.puzzle),
            None => commands::show(&source),
        },
        Command::Show { source, svg: Some(path) } => commands::draw(&source, &path),
        Command::Convert { source, to, output } => commands::convert(&source, to, &output),
        Command::Completions { shell } => args::completions(shell),
    }
}
