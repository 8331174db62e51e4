//! Text to puzzle and back, and the built-in catalogue.

use crate::puzzles::Puzzle;

/// The most bytes in a puzzle file.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Why some input is not a puzzle, or a puzzle cannot be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// The cause.
    pub message: String,
    /// The way out.
    pub help: Option<String>,
    /// Where the cause is.
    pub location: Option<Location>,
}

/// A place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// The line's text.
    pub text: String,
}

/// The puzzles of one input, in order. Each is built when it is asked for, from any thread, so a
/// long list costs little memory and one bad entry spoils no other.
pub struct Collection {}

impl Collection {
    /// The number of entries, good and bad. It is at least one.
    pub fn count(&self) -> usize {
        unimplemented!()
    }

    /// Entry `index`, counted from zero.
    pub fn get(&self, _index: usize) -> Result<Puzzle, Error> {
        unimplemented!()
    }
}

/// Reads a file's bytes, in any format and encoding that statewave knows.
pub fn read(_bytes: &[u8]) -> Result<Collection, Error> {
    unimplemented!()
}

/// Reads text that holds exactly one puzzle.
pub fn parse(_text: &str) -> Result<Puzzle, Error> {
    unimplemented!()
}

/// Looks up a built-in name such as `klotski` or `bloxorz:all`, or reads a one-line form such as
/// `rush:BOARD`. The error for an unknown name suggests the nearest known ones.
pub fn lookup(_name: &str) -> Result<Collection, Error> {
    unimplemented!()
}

/// The names of the built-in puzzles, one for each.
pub fn catalogue() -> Vec<String> {
    unimplemented!()
}

/// Decodes a text file as people save it: UTF-8 or UTF-16, any line ends, a byte-order mark.
pub(crate) fn decode(_bytes: &[u8]) -> Result<String, Error> {
    unimplemented!()
}

/// Writes a puzzle in statewave's own format.
pub fn write(_puzzle: &Puzzle) -> String {
    unimplemented!()
}

/// Writes a Bloxorz level in the row spelling of the two-character cell format, if it can be.
pub fn write_cells(_puzzle: &Puzzle) -> Result<String, Error> {
    unimplemented!()
}
