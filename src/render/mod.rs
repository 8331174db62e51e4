//! Results and pictures as text, JSON, CSV, SVG, graph files and HTML.
//!
//! Everything here returns a string. Nothing here searches, prints or knows a puzzle.

pub mod csv;
pub mod escape;
pub mod graph;
pub mod json;
pub mod numbers;
pub mod page;
mod rgb;
pub mod scaling;
mod shapes;
pub mod svg;
pub mod text;

use serde::Serialize;

use crate::analysis::{Enumeration, Findings, Hardest, Position, Run, Solution};
use crate::space::Picture;

/// The puzzle that a result is about.
#[derive(Serialize)]
pub struct Subject {
    /// Its place, counted from 1, in an input that holds several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    #[serde(rename = "puzzle")]
    pub name: String,
    /// What counts as one move, as a singular noun.
    pub metric: &'static str,
}

/// A search's answer, with what only its caller knows.
pub struct Report<K> {
    pub subject: Subject,
    pub answer: Answer<K>,
    /// Whether the search began at every symmetric image of the start.
    pub from_all_images: bool,
    pub peak_memory_bytes: u64,
}

/// What a census found, with what only its caller knows.
pub struct CensusReport<P> {
    pub subject: Subject,
    pub findings: Findings<P>,
    /// False for a universe that has minimal puzzles instead.
    pub has_piece_sets: bool,
    pub has_diameter: bool,
    pub peak_memory_bytes: u64,
}

/// The answer to any of the questions.
pub enum Answer<K> {
    Enumeration(Enumeration<K>),
    Solution(Solution<K>),
    Hardest(Hardest<K>),
}

impl<K> Answer<K> {
    /// How the search went.
    pub fn run(&self) -> &Run {
        match self {
            Self::Enumeration(enumeration) => &enumeration.run,
            Self::Solution(solution) => &solution.run,
            Self::Hardest(hardest) => &hardest.run,
        }
    }

    /// The farthest positions, if the answer lists any.
    pub fn positions(&self) -> Option<&[Position<K>]> {
        match self {
            Self::Enumeration(enumeration) => enumeration.positions.as_deref(),
            Self::Solution(_) => None,
            Self::Hardest(hardest) => hardest.positions.as_deref(),
        }
    }
}

/// A picture with its caption.
pub struct Figure<P = Picture> {
    pub caption: String,
    pub picture: P,
}

/// What the catalogue says of a built-in puzzle.
#[derive(Serialize)]
pub struct Listing {
    /// What to type to get it.
    pub name: String,
    pub title: Option<String>,
    pub kind: &'static str,
    pub rows: usize,
    pub columns: usize,
    /// Its default metric.
    pub metric: &'static str,
    pub credit: Option<String>,
}
