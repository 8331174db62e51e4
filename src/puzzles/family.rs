//! What a family of puzzles tells the readers of text: its names, its syntax and its formats.

use super::Puzzle;
use super::census::{CensusSettings, CensusSpace};
use super::editor::Editor;
use crate::syntax::claim::{Certainty, Claim};
use crate::syntax::fault::Result;
use crate::syntax::grid::Grid;
use crate::syntax::header::Header;
use crate::syntax::json::Value;
use crate::syntax::outline::{GridSyntax, Outline};

/// The header keys that every puzzle takes.
pub(crate) const COMMON_KEYS: [&str; 5] = ["format", "kind", "name", "credit", "metric"];

/// A family of puzzles. Each has one entry in [`FAMILIES`](super::FAMILIES).
pub(crate) trait Family: Sync {
    /// What the `kind:` line of its files may say. There is at least one.
    fn kinds(&self) -> &'static [&'static str];

    /// Reads one puzzle in statewave's own format. The caller then sets the name, the credit and
    /// the metric that the header gives, so a name is needed only for a title.
    fn read(&self, document: &Document) -> Result<Puzzle>;

    /// The header keys that a puzzle of `kind` takes, besides those that every puzzle takes.
    fn keys(&self, _kind: &str) -> &'static [&'static str] {
        &[]
    }

    /// Whether a puzzle of `kind` has lines `name: value` of its own. [`Family::read`] then deals
    /// with every such line whose name is none of its keys.
    fn has_named_lines(&self, _kind: &str) -> bool {
        false
    }

    /// How its grids are written. Without it, [`Family::read`] gets no outline, only the text.
    fn grid_syntax(&self) -> Option<&'static GridSyntax> {
        None
    }

    /// How sure it is that a file with no `kind:` line is its own. `start` is the first grid.
    fn claim_grid<'a>(&self, _outline: &Outline<'a>, _start: &Grid<'a>) -> Option<Claim<'a>> {
        None
    }

    /// What the first grid seems to be, if that is a way in which other programs write this
    /// family's puzzles, and which it does not read. The text follows "this looks like".
    fn foreign_format(&self, _rows: &[&str]) -> Option<&'static str> {
        None
    }

    /// The kind of a file with no `kind:` line and no grid, if its other lines leave no doubt.
    fn evident_kind(&self, _text: &str) -> Option<&'static str> {
        None
    }

    /// Other tools' formats that take up a whole file.
    fn file_formats(&self) -> &'static [FileFormat] {
        &[]
    }

    /// Other tools' formats that have one puzzle on each line.
    fn line_formats(&self) -> &'static [LineFormat] {
        &[]
    }

    /// Other tools' formats that have one puzzle in each JSON object.
    fn object_formats(&self) -> &'static [ObjectFormat] {
        &[]
    }

    /// The names that spell a puzzle out or give its size, such as `tiles:4x3`: the word before
    /// the colon, and the reader of the rest.
    fn forms(&self) -> &'static [(&'static str, Reader)] {
        &[]
    }

    /// The files of the built-in puzzles that `name` stands for, each one puzzle in statewave's
    /// own format. `None` if the name is not of this family, and a fault if it is misspelled.
    fn built_in(&self, _name: &str) -> Option<Result<Vec<&'static str>>> {
        None
    }

    /// Its names in the catalogue: every built-in puzzle, and examples of its forms.
    fn catalogue(&self) -> Vec<String> {
        Vec::new()
    }

    /// Every layout of a board whose `size` is its width and height, with at most `walls` walls, or
    /// why a census cannot take them.
    fn universe(
        &self,
        _size: [usize; 2],
        _walls: usize,
        _settings: &CensusSettings,
    ) -> std::result::Result<Box<dyn CensusSpace>, String> {
        Err(format!("there is no census of all {} boards", self.kinds()[0]))
    }

    /// Its part in the editor, if the editor draws it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn editor(&self) -> Option<&'static Editor> {
        None
    }
}

/// One puzzle in statewave's own format, whose family is known.
pub(crate) struct Document<'a> {
    /// All of its text, as the file has it: with the header, comments and indentation.
    pub text: &'a str,
    /// One of [`Family::kinds`].
    pub kind: &'static str,
    pub header: &'a Header<'a>,
    /// It has a grid if the family has a [`GridSyntax`], and is empty otherwise.
    pub outline: &'a Outline<'a>,
}

impl Document<'_> {
    /// Whether it has a `format:` line, as all that statewave writes has. Such a file means what it
    /// says, even where that is an unlikely puzzle.
    pub fn has_version(&self) -> bool {
        self.header.get("format").is_some()
    }
}

/// Reads one puzzle from a slice of the input.
pub(crate) type Reader = fn(&str) -> Result<Puzzle>;

/// The slices of a file that each hold one puzzle.
pub(crate) type Entries<'a> = Box<dyn Iterator<Item = &'a str> + 'a>;

/// A format that sees the whole text, before comments, titles or indentation are dealt with.
///
/// It is not offered a file that has a `format:` line with a number, or the `kind:` line of another
/// family. A claim that is only [`Certainty::Possible`] makes the reader ask, if the text also
/// reads in statewave's own format.
pub(crate) struct FileFormat {
    /// What a message calls such a file, with its article.
    pub description: &'static str,
    pub claim: fn(&str) -> Option<Certainty>,
    pub entries: fn(&str) -> Entries<'_>,
    /// It is called for an entry only when that puzzle is asked for.
    pub read: Reader,
}

/// A format with one puzzle on each line.
pub(crate) struct LineFormat {
    /// What a first line `kind:` says to choose it.
    pub kind: &'static str,
    /// What a message calls such a file, with its article.
    pub description: &'static str,
    /// How sure it is of the first lines of a file that has no `kind:` line.
    pub claim: fn(&[&str]) -> Option<Certainty>,
    /// Whether the first lines below its own `kind:` line are a list, and not the rows of a grid.
    pub is_list: fn(&[&str]) -> bool,
    /// Words that show a first line to be the title of a list.
    pub title_words: &'static [&'static str],
    pub read: Reader,
    /// What a `goal:` line above the list may say, each with the reader that takes the place of `read`.
    pub goals: &'static [(&'static str, Reader)],
}

/// A format with one puzzle in each JSON object.
pub(crate) struct ObjectFormat {
    /// The key that only its objects have.
    pub key: &'static str,
    /// What a message calls such an object, with its article.
    pub description: &'static str,
    pub read: fn(Value) -> Result<Puzzle>,
}

/// Pairs each name with the text of the file that it names in a folder of `data/`.
macro_rules! data_files {
    ($folder:literal: $($name:literal)*) => {
        &[$((
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/", $folder, "/", $name, ".txt")),
        )),*]
    };
}
pub(crate) use data_files;

/// What follows `family:` in the name of a built-in puzzle. It is empty if the colon is missing.
pub(crate) fn name_within<'a>(family: &str, name: &'a str) -> Option<&'a str> {
    let (prefix, rest) = name.split_once(':').unwrap_or((name, &name[name.len()..]));
    prefix.eq_ignore_ascii_case(family).then(|| rest.trim())
}
