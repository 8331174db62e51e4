//! The pattern databases in the cache.

use std::path::Path;

use super::{FAINT, Screen};
use crate::render::escape::printable;
use crate::render::numbers::{bytes, counted};
use crate::{CachedTable, TableCache};

/// A line for each of the `tables` in `directory`, and one for all.
pub fn cache(directory: &Path, tables: &[CachedTable], screen: Screen) -> String {
    let line = |CachedTable { path, bytes: size, puzzle, pattern }: &CachedTable| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let content = match puzzle.as_ref().zip(pattern.as_ref()) {
            Some((puzzle, pattern)) => format!("{puzzle}, pattern {pattern}"),
            None => "damaged".to_owned(),
        };
        printable(&format!("{name}  {:>10}  {content}", bytes(*size))) + "\n"
    };
    let sum =
        format!("{}; the limit is {}", total(directory, tables), bytes(TableCache::MOST_BYTES));
    String::from_iter(tables.iter().map(line)) + &screen.paint(FAINT, &sum) + "\n"
}

/// What was removed from `directory`.
pub fn cleared_cache(directory: &Path, tables: &[CachedTable]) -> String {
    format!("removed {}\n", total(directory, tables))
}

fn total(directory: &Path, tables: &[CachedTable]) -> String {
    let size = bytes(tables.iter().map(|table| table.bytes).sum());
    printable(&format!("{} of {size} in {}", counted(tables.len(), "table"), directory.display()))
}
