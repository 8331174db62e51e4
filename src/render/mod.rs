//! The settings of drawings and graph files. It needs the feature `render`.
//!
//! [`Puzzle::draw_text`](crate::Puzzle::draw_text) and [`Puzzle::draw_svg`](crate::Puzzle::draw_svg)
//! draw a puzzle, [`Graph::export`](crate::Graph::export) writes a graph for other programs, and
//! [`Solver::report`](crate::Solver::report) makes a web page.

// Every function in this folder returns a string. None searches, prints or names a puzzle.

pub(crate) mod animation;
pub(crate) mod chart;
#[cfg(feature = "cli")]
pub(crate) mod csv;
pub(crate) mod escape;
pub(crate) mod graph;
#[cfg(feature = "cli")]
pub(crate) mod json;
pub(crate) mod numbers;
pub(crate) mod page;
#[cfg(feature = "cli")]
mod results;
mod rgb;
#[cfg(feature = "cli")]
pub(crate) mod scaling;
mod shapes;
pub(crate) mod svg;
pub(crate) mod text;

pub use graph::GraphFormat;
#[cfg(feature = "cli")]
pub(crate) use results::{CensusKind, CensusReport, Listing, Report, Subject, Unreachable};
pub use text::Screen;

use crate::space::Picture;

/// A picture with its caption.
pub(crate) struct Figure<P = Picture> {
    pub caption: String,
    pub picture: P,
}
