//! `statewave edit`: a page for laying out and playing puzzles, and the server behind it.
//!
//! The page knows no rule and reads no format, and the server keeps nothing but [`drafts`]. The
//! [`server`] admits requests, [`routes`] and [`search`] answer them, and a board travels as a
//! [`sketch`].

mod assets;
mod drafts;
mod retitle;
mod routes;
mod search;
mod server;
mod sketch;

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

use clap::ValueHint;

use super::failure::{self, Failure};
use super::flags::{PositionFlags, Source};
use super::input::Input;
use super::only::Only;
use super::output;
use super::signals::Signals;
use super::status::Status;
use crate::Puzzle;
use server::Server;
use sketch::Sketch;

/// The program that shows an address in the user's browser.
const OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };

#[derive(clap::Args)]
pub struct Flags {
    /// The puzzle to begin with: a file, - for standard input, or a name from `statewave list`
    #[arg(value_hint = ValueHint::FilePath)]
    puzzle: Option<PathBuf>,
    /// Of several puzzles, take the Nth, counting from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "puzzle")]
    only: Option<Only>,
    /// The port on 127.0.0.1 to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    positions: PositionFlags,
}

/// Serves the editor until a signal comes.
pub fn run(flags: &Flags, signals: &Signals) -> Result<Status, Failure> {
    if flags.puzzle.is_none() {
        flags.positions.refuse()?;
    }
    let positions = flags.positions.clone();
    let source =
        flags.puzzle.clone().map(|puzzle| Source { puzzle, only: flags.only.clone(), positions });
    let first = source.as_ref().map(load).transpose()?;
    let server = Server::bind(flags.port.unwrap_or(0), first)?;
    signals.stop_gracefully();
    output::print(&format!("{}\n", server.address()))?;
    failure::note("the editor is at this address until you press Ctrl-C");
    if !flags.no_open {
        open_browser(server.address());
    }
    server.run(signals).map_err(|error| Failure::new(Status::Failed, error.to_string()))
}

fn load(source: &Source) -> Result<Puzzle, Failure> {
    let puzzle = Input::load(source)?.puzzle(0)?;
    Sketch::of(&puzzle).map_err(Failure::bad_input)?;
    Ok(puzzle)
}

fn open_browser(address: String) {
    thread::spawn(move || {
        let mut opener = Command::new(OPENER);
        // In a group of its own, a browser that it starts outlives our Ctrl-C.
        opener.arg(address).process_group(0);
        opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        if !opener.status().is_ok_and(|status| status.success()) {
            failure::warn("cannot open a browser: paste the address into one");
        }
    });
}
