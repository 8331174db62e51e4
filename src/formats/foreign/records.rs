//! Files with one puzzle a line: Rush Hour boards, layout codes, or one-line forms.

use super::{code, fogleman};
use crate::formats::collection::Reader;
use crate::formats::fault::{Result, fail};
use crate::formats::text::{fields, is_number, key_value, keyword, lines};
use crate::formats::{catalogue, native};
use crate::puzzles::Puzzle;

/// How many lines decide whether a file is a list.
const SAMPLE: usize = 256;
/// Codes this long are unlikely to be rows of a grid. The classic layouts have no fewer digits.
const LONG_CODE: usize = 7;
/// Words that show the first line to be a title or the names of columns, and not a bad entry.
const TITLE_WORDS: [&str; 9] =
    ["rush", "klotski", "fogleman", "database", "puzzles", "levels", "boards", "layouts", "codes"];

/// The reader of each line, if `text` is a list.
pub(in crate::formats) fn recognise(text: &str) -> Result<Option<Reader>> {
    let sample: Vec<_> = entries(text).take(SAMPLE).collect();
    // Only a file of grids has a header beyond `kind:`.
    if lines(text).take(SAMPLE).filter_map(key_value).any(|(key, _)| is_header_key(key)) {
        return Ok(None);
    }
    let has_database_line = sample.iter().any(|line| fogleman::is_database_line(line));
    let kind = lines(text).take(SAMPLE).find_map(kind_on);
    Ok(match kind.map(|kind| keyword(kind, &["code", "rush"])) {
        Some(Some("code")) => Some(read_code),
        Some(Some(_)) if has_database_line || most(&sample, |l| fogleman::side(l).is_some()) => {
            Some(read_rush)
        }
        Some(_) => None,
        None if has_database_line || most(&sample, |line| catalogue::form(line).is_some()) => {
            Some(read_rush)
        }
        None => recognise_bare(text, &sample)?,
    })
}

/// The same for lines of one word, which could also be the rows of a grid.
fn recognise_bare(text: &str, sample: &[&str]) -> Result<Option<Reader>> {
    let is_code = |line: &str| code::read(line).is_ok();
    let has_long_codes = most(sample, |line| line.len() >= LONG_CODE && is_code(line))
        && !sample.iter().all(|line| is_number(line));
    let (kind, reader): (_, Option<Reader>) = match sample {
        [_] if has_long_codes => return Ok(Some(read_code)),
        _ if has_long_codes => ("code", Some(read_code)),
        _ if most(sample, |line| fogleman::read_line(line).is_ok()) => ("rush", Some(read_rush)),
        [_, ..] if sample.iter().all(|line| is_code(line)) => ("code", None),
        _ => return Ok(None),
    };
    // Short codes are weak evidence, and a goal grid outweighs it.
    let is_rival = |board: Puzzle| {
        board.kind() != "tiles" && (reader.is_some() || board.goal_pictures().is_empty())
    };
    if reader.is_none() && sample.len() == 1 || native::read(text).is_ok_and(is_rival) {
        fail!(
            sample[0],
            "this could be a puzzle on each line, or the rows of one block board",
            "add a first line `kind: {kind}` or `kind: blocks`",
        );
    }
    Ok(reader)
}

/// Whether some lines pass `test`, and no fewer than fail it.
fn most(sample: &[&str], test: impl Fn(&str) -> bool) -> bool {
    sample.iter().filter(|line| test(line)).count() * 2 >= sample.len().max(1)
}

fn is_header_key(key: &str) -> bool {
    native::is_key(key) && !key.eq_ignore_ascii_case("kind")
}

/// The lines that should each hold a puzzle.
pub(in crate::formats) fn entries(text: &str) -> impl Iterator<Item = &str> {
    let mut lines = lines(text).filter(|line| !is_comment(line)).skip_while(|l| l.is_empty());
    let first = lines.next();
    let is_set_apart = lines.clone().next() == Some("");
    let first = first.filter(|line| !is_title(line, is_set_apart));
    first.into_iter().chain(lines).filter(|line| !line.is_empty() && kind_on(line).is_none())
}

fn read_rush(line: &str) -> Result<Puzzle> {
    read_form_or(line, fogleman::read_line)
}

fn read_code(line: &str) -> Result<Puzzle> {
    read_form_or(line, code::read)
}

fn read_form_or(line: &str, plain: Reader) -> Result<Puzzle> {
    let (reader, text) = catalogue::form(line).unwrap_or((plain, line));
    reader(text)
}

/// Whether `line` starts with `//`, or with a `#` that is not a board's wall.
fn is_comment(line: &str) -> bool {
    line.starts_with("//") || line.starts_with('#') && fogleman::read_line(line).is_err()
}

/// Whether a first line is meant as no puzzle. In doubt it is an entry, and is reported as bad.
fn is_title(line: &str, is_set_apart: bool) -> bool {
    let is_data = |field: &str| {
        let is_hex = field.chars().all(|c| c.is_ascii_hexdigit());
        field.len() >= 16 && field.is_ascii() || is_hex && field.len() >= LONG_CODE
    };
    if catalogue::form(line).is_some() || code::read(line).is_ok() || fields(line).any(is_data) {
        return false;
    }
    let mut words = line.split(|c: char| !c.is_alphabetic());
    let names_columns =
        fields(line).take(2).any(|word| keyword(word, &["board", "code"]).is_some());
    is_set_apart || names_columns || words.any(|word| keyword(word, &TITLE_WORDS).is_some())
}

/// The value, if this is a `kind:` line.
fn kind_on(line: &str) -> Option<&str> {
    key_value(line).filter(|(key, _)| key.eq_ignore_ascii_case("kind")).map(|(_, value)| value)
}
