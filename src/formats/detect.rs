//! Tells a file's format from its first lines.

use super::collection::{Collection, Content};
use super::fault::{Result, fail};
use super::foreign::{cells, jeantimex, jimslide, json, kpuzzle, records, twsearch};
use super::native;
use super::text::{decode_damaged, key_value, keyword, lines, unfence};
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
        } else if twsearch::is_set(line) {
            return Content::list(source, native::entries(text), native::read);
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
            Some(_) => return kpuzzle::read(object),
            None => {}
        }
    }
    fail!(
        entry,
        "this object is not a puzzle",
        "a Bloxorz level has the key `data`, a block puzzle `blocks`, and a KPuzzle `orbits`",
    )
}
