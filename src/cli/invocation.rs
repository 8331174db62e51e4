//! How the command was started: as a program of its own, or inside Python.

use std::ffi::OsString;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, io};

/// Inside another program, the words that start the command, and its arguments.
static WITHIN: OnceLock<[Vec<OsString>; 2]> = OnceLock::new();

#[cfg(feature = "python")]
pub fn set(program: Vec<OsString>, arguments: Vec<OsString>) {
    WITHIN.get_or_init(|| [program, arguments]);
}

/// The arguments after the command's name.
pub fn arguments() -> Vec<OsString> {
    WITHIN
        .get()
        .map_or_else(|| env::args_os().skip(1).collect(), |[_, arguments]| arguments.clone())
}

/// The command in another process, with no arguments yet.
pub fn again() -> io::Result<Command> {
    let Some((program, words)) = WITHIN.get().and_then(|[words, _]| words.split_first()) else {
        return env::current_exe().map(Command::new);
    };
    let mut command = Command::new(program);
    command.args(words);
    Ok(command)
}
