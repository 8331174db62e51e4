//! Results as one JSON object a line. Scripts depend on every name here.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{CensusKind, CensusReport, Listing, Report, Subject, escape};
use crate::analysis::serialize::{Extras, Fields};
use crate::analysis::{Entry, Tabulation, Verdict};
use crate::{CachedTable, ListedState, Reply};

/// Rises when a field changes its meaning or goes away.
pub(super) const SCHEMA: u32 = 1;

/// What the user asked to add to a solution.
#[derive(Clone, Copy, Default)]
pub struct Additions {
    pub solutions: bool,
    pub boards: bool,
}

/// A search's result, whose states are puzzle files. `boards` are those along a solution.
pub fn report(report: &Report<String>, boards: Option<&[String]>, added: Additions) -> String {
    let extras = Extras {
        peak_memory_bytes: Some(report.peak_memory_bytes),
        from_all_images: Some(report.from_all_images),
        solutions: added.solutions,
        ..Extras::default()
    };
    let boards = added.boards.then_some(boards);
    let reason = report.unreachable.as_ref().map(|it| it.obstacle.map(|why| why.to_string()));
    let remark = reason.map(|reason| ("reason", reason));
    to_line(&Line { subject: &report.subject, result: &report.answer, extras, remark, boards })
}

/// A census's result, whose layouts are puzzle files.
pub fn census(report: &CensusReport<String>) -> String {
    let extras = Extras {
        peak_memory_bytes: Some(report.peak_memory_bytes),
        minimal: report.kind == CensusKind::Minimal,
        hardest_by_pieces: report.kind == CensusKind::Shapes,
        goals: report.has_goals,
        diameter: report.has_diameter,
        ..Extras::default()
    };
    let (subject, result) = (&report.subject, &report.findings);
    to_line(&Line { subject, result, extras, remark: None, boards: None })
}

/// What a written solution does, and the line of the `position` that it stopped at.
pub fn verdict(subject: &Subject, result: &Verdict, position: String) -> String {
    let remark = Some(("position", Some(position)));
    to_line(&Line { subject, result, extras: Extras::default(), remark, boards: None })
}

/// The result of a search for a distance table.
pub fn tabulation(subject: &Subject, result: &Tabulation, peak_memory_bytes: u64) -> String {
    let extras = Extras { peak_memory_bytes: Some(peak_memory_bytes), ..Extras::default() };
    to_line(&Line { subject, result, extras, remark: None, boards: None })
}

/// What a table says of a position. `max_depth` is the last distance of a partial table.
pub fn reply(reply: &Reply, has_moves: bool, max_depth: Option<usize>) -> String {
    #[derive(serde::Serialize)]
    struct Fields<'a> {
        status: &'static str,
        distance: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        beyond: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        moves: Option<&'a Option<Vec<String>>>,
    }
    let (status, distance, beyond) = match reply.entry {
        Entry::Found(distance) => ("found", Some(distance), None),
        Entry::Dead => ("dead", None, None),
        Entry::Absent => ("absent", None, None),
        Entry::Beyond => ("absent", None, max_depth),
    };
    to_line(&Fields { status, distance, beyond, moves: has_moves.then_some(&reply.moves) })
}

/// A state of a list, whose distance has the name `field`.
pub fn listed_state(state: &ListedState, field: &'static str) -> String {
    struct Listed<'a>(&'a ListedState, &'static str);
    impl Serialize for Listed<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut map = serializer.serialize_map(None)?;
            map.serialize_entry("position", &self.0.position)?;
            map.serialize_entry(self.1, &self.0.distance)?;
            map.end()
        }
    }
    to_line(&Listed(state, field))
}

/// What stands in the place of one of several puzzles that got no answer.
pub fn failure(index: usize, message: &str, line_and_column: Option<(usize, usize)>) -> String {
    #[derive(serde::Serialize)]
    struct Failure<'a> {
        index: usize,
        error: Cause<'a>,
    }
    #[derive(serde::Serialize)]
    struct Cause<'a> {
        message: &'a str,
        line: Option<usize>,
        column: Option<usize>,
    }
    let (line, column) = line_and_column.unzip();
    to_line(&Failure { index, error: Cause { message, line, column } })
}

/// The built-in puzzles.
pub fn catalogue(listings: &[Listing]) -> String {
    listings.iter().map(to_line).collect()
}

/// The tables of a cache.
pub fn cached_tables(tables: &[CachedTable]) -> String {
    let line = |CachedTable { path, bytes, puzzle, pattern }: &CachedTable| {
        let path = path.to_string_lossy();
        to_line(&serde_json::json!({
            "path": path, "bytes": bytes, "puzzle": puzzle, "pattern": pattern
        }))
    };
    tables.iter().map(line).collect()
}

/// The fields that every line begins with, and then those of a result.
struct Line<'a, T> {
    subject: &'a Subject,
    result: &'a T,
    extras: Extras,
    /// One more field, whose value is text or null.
    remark: Option<(&'static str, Option<String>)>,
    /// `None` if they were not asked for.
    boards: Option<Option<&'a [String]>>,
}

impl<T: Fields> Serialize for Line<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("schema", &SCHEMA)?;
        map.serialize_entry("version", env!("CARGO_PKG_VERSION"))?;
        if let Some(index) = self.subject.index {
            map.serialize_entry("index", &index)?;
        }
        map.serialize_entry("puzzle", &self.subject.name)?;
        map.serialize_entry("metric", self.subject.metric)?;
        map.serialize_entry("read_as", &self.subject.read_as)?;
        if self.subject.read_as.generators.is_some() {
            map.serialize_entry("generators", &self.subject.read_as.generator_names)?;
            map.serialize_entry(
                "directed",
                &self.subject.read_as.is_directed(self.subject.metric),
            )?;
        }
        self.result.add_to(&mut map, &self.extras)?;
        self.remark.iter().try_for_each(|(name, text)| map.serialize_entry(name, text))?;
        self.boards.iter().try_for_each(|boards| map.serialize_entry("boards", boards))?;
        map.end()
    }
}

pub(super) fn to_line(object: &impl Serialize) -> String {
    let line = serde_json::to_string(object).expect("structs of plain values always serialise");
    let is_plain = line.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    (if is_plain { line } else { escape::json(&line) }) + "\n"
}
