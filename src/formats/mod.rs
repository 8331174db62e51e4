//! Text to puzzle and back, and the built-in catalogue.
//!
//! [`read`] takes a file in any format that statewave knows, and tells which by its content.
//! Where two readings are possible it asks, and never guesses. [`write()`] gives statewave's own
//! format, which can hold every position of every puzzle.
//!
//! ```
//! use statewave::formats;
//!
//! let puzzle = formats::parse("Ab.\n...\n\n...\n..A")?;
//! assert_eq!(puzzle.kind(), "blocks");
//! assert_eq!(formats::parse(&formats::write(&puzzle))?, puzzle);
//! # Ok::<(), formats::Error>(())
//! ```

mod builder;
mod catalogue;
mod collection;
mod definition;
mod detect;
mod fault;
mod foreign;
mod grid;
mod label;
mod native;
mod sized;
mod text;

pub use collection::Collection;
pub(crate) use text::decode;

use crate::puzzles::{Puzzle, Rules};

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
    /// The line's text. A long line is cut off some way past the column, so the column still
    /// counts from its first character. It is empty if the column lies too far along to show.
    pub text: String,
}

impl Error {
    /// An error that lies at no place in the input.
    fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: Some(help.into()), location: None }
    }
}

/// Reads a file's bytes, in any format and encoding that statewave knows.
pub fn read(bytes: &[u8]) -> Result<Collection, Error> {
    match decode(bytes) {
        Ok(text) => Collection::read(text, detect::read),
        Err(error) => detect::salvage(bytes).ok_or(error),
    }
}

/// Reads text that holds exactly one puzzle.
pub fn parse(text: &str) -> Result<Puzzle, Error> {
    let collection = read(text.as_bytes())?;
    match collection.count() {
        1 => collection.get(0),
        count => Err(Error::new(
            format!("the text holds {count} puzzles, where one is needed"),
            "keep only one of them",
        )),
    }
}

/// Looks up a built-in name such as `klotski` or `bloxorz:all`, or reads a one-line form such as
/// `rush:BOARD`. The error for an unknown name suggests the nearest known ones.
pub fn lookup(name: &str) -> Result<Collection, Error> {
    catalogue::lookup(name)
}

/// The names of the built-in puzzles: one for each board, and examples of those that come in any size.
pub fn catalogue() -> Vec<String> {
    catalogue::names().collect()
}

/// Writes a puzzle in statewave's own format.
pub fn write(puzzle: &Puzzle) -> String {
    native::write(puzzle)
}

/// Writes a Bloxorz level in the row spelling of the two-character cell format, if it can be.
pub fn write_cells(puzzle: &Puzzle) -> Result<String, Error> {
    foreign::cells::write(puzzle)
}

/// A puzzle from a format that gives it no name, credit or metric.
fn untitled(rules: Rules) -> Puzzle {
    Puzzle { name: None, credit: None, metric: None, rules }
}
