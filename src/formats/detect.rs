//! Tells a file's format from its first lines.

use super::collection::{Collection, Content};
use super::fault::{Fault, Result, fail};
use super::foreign::{cells, jeantimex, jimslide, json, records};
use super::native;
use super::text::{decode_damaged, fields, is_number, key_value, keyword, lines, unfence};
use crate::puzzles::Puzzle;

/// How many lines decide the format, blank lines and comments aside.
const SAMPLE: usize = 64;

/// Reads `source` in whichever format it is.
pub(super) fn read(source: &str) -> Result<Content> {
    let text = unfence(source);
    if text.trim().is_empty() {
        fail!(source, "the file is empty", "draw the start, one character for each cell");
    }
    let is_comment = |line: &str| line.starts_with(['#', '!']) || line.starts_with("//");
    let sample = lines(text).filter(|line| !line.is_empty() && !is_comment(line)).take(SAMPLE);
    for line in sample {
        let key = key_value(line).map_or("", |(key, _)| key);
        if native::is_key(key) {
            break;
        } else if jimslide::is_keyword(key) {
            return jimslide::read(text).map(Content::One);
        } else if let Some(start) = json::find_start(text, line) {
            return Content::list(source, json::entries(start)?, read_object);
        } else if is_twsearch_set(line) {
            return Err(unsupported(line, "twsearch"));
        }
    }
    match records::recognise(text)? {
        Some(reader) => Content::list(source, records::entries(text), reader),
        None => Content::list(source, native::entries(text), native::read),
    }
}

/// Reads a list of one puzzle a line from `bytes` that are not all text, since damage to one line
/// need not cost the others.
pub(super) fn salvage(bytes: &[u8]) -> Option<Collection> {
    let text = decode_damaged(bytes)?;
    let reader = records::recognise(&text).ok()??;
    let list = Collection::read(text, |text| Content::list(text, records::entries(text), reader));
    list.ok().filter(|list| list.count() > 1)
}

/// Reads one JSON object in the format that its keys show.
fn read_object(entry: &str) -> Result<Puzzle> {
    let object = json::Value::parse(entry)?;
    for (key, _) in object.members()? {
        match keyword(key.key(), &["data", "blocks", "orbits"]) {
            Some("data") => return cells::read(object),
            Some("blocks") => return jeantimex::read(object),
            Some(_) => return Err(unsupported(key.at(), "KPuzzle")),
            None => {}
        }
    }
    fail!(
        entry,
        "this object is not a puzzle",
        "a Bloxorz level has the key `data`, and a block puzzle the key `blocks`",
    )
}

/// Whether `line` is `Set NAME pieces orientations`.
fn is_twsearch_set(line: &str) -> bool {
    let words: Vec<_> = fields(line).take(5).collect();
    matches!(words[..], ["Set", _, pieces, turns] if is_number(pieces) && is_number(turns))
}

fn unsupported(at: &str, format: &str) -> Fault {
    let (message, help) = native::unsupported(format);
    Fault::new(at, message, help)
}
