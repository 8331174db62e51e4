//! Results, with what the command line prints beside them.

use serde::Serialize;

use crate::analysis::{Answer, Findings};
use crate::puzzles::{Obstacle, ReadAs};

/// The puzzle that a result is about.
pub struct Subject {
    /// Its place, counted from 1, in an input that holds several.
    pub index: Option<usize>,
    pub name: String,
    /// What counts as one move, as a singular noun.
    pub metric: &'static str,
    pub read_as: ReadAs,
}

/// What is known of a goal that cannot be reached.
pub struct Unreachable {
    pub obstacle: Option<Obstacle>,
    /// What the user could try next.
    pub advice: Option<String>,
}

/// A search's answer, with what only its caller knows.
pub struct Report<K> {
    pub subject: Subject,
    pub answer: Answer<K>,
    /// Present if the search proved that the goal cannot be reached.
    pub unreachable: Option<Unreachable>,
    /// Whether the search began at every symmetric image of the start.
    pub from_all_images: bool,
    pub peak_memory_bytes: u64,
}

/// What a census found, with what only its caller knows.
pub struct CensusReport<P> {
    pub subject: Subject,
    pub findings: Findings<P>,
    pub kind: CensusKind,
    pub has_diameter: bool,
    pub has_goals: bool,
    pub peak_memory_bytes: u64,
}

/// What a census is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CensusKind {
    /// Sets of the pieces of a puzzle.
    Pieces,
    /// A universe that has minimal puzzles.
    Minimal,
    /// A universe with a hardest puzzle for each number of pieces.
    Shapes,
}

/// What the catalogue says of a built-in puzzle.
#[derive(Serialize)]
pub struct Listing {
    /// What to type to get it.
    pub name: String,
    pub title: Option<String>,
    pub kind: &'static str,
    /// Those of its picture.
    pub rows: usize,
    pub columns: usize,
    /// A board's width by its height, a cube's sides, or a number of pieces.
    pub size: String,
    /// Its default metric.
    pub metric: &'static str,
    pub credit: Option<String>,
}

impl<K> Report<K> {
    /// The same report, with `convert` applied to each state in it.
    pub fn map<T>(self, convert: impl FnMut(K) -> T) -> Report<T> {
        let Self { subject, answer, unreachable, from_all_images, peak_memory_bytes } = self;
        let answer = answer.map(convert);
        Report { subject, answer, unreachable, from_all_images, peak_memory_bytes }
    }
}

impl<P> CensusReport<P> {
    /// The same report, with `convert` applied to each layout in it.
    pub fn map<T>(self, convert: impl Fn(P) -> T) -> CensusReport<T> {
        let Self { subject, findings, kind, has_diameter, has_goals, peak_memory_bytes } = self;
        let findings = findings.map(convert);
        CensusReport { subject, findings, kind, has_diameter, has_goals, peak_memory_bytes }
    }
}
