//! The census.

use pyo3::prelude::*;
use serde_json::json;

use super::errors::of_search;
use super::puzzle::NativePuzzle;
use super::questions::file_of;
use super::settings::Settings;
use crate::analysis::PieceSet;
use crate::{Census, Record, formats};

/// Which layouts it covers.
#[derive(FromPyObject)]
pub enum Boards<'py> {
    Pieces(PyRef<'py, NativePuzzle>),
    /// `shapes` with a width and a height, or `rush` with a side and the most walls.
    Universe(String, usize, usize),
}

/// What it asks of them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Scope {
    /// The fewest and the most empty cells, if the pieces are varied.
    empty: Option<(usize, usize)>,
    shapes: Option<String>,
    goals: bool,
    diameter: bool,
    /// The least distance of a record, if any are wanted.
    min_distance: Option<usize>,
}

/// The findings as JSON, with their `metric`, `read_as`, `sets` and `records`. Layouts are puzzle files.
#[pyfunction]
pub fn census(
    py: Python<'_>,
    boards: Boards,
    scope: Scope,
    settings: Settings,
) -> PyResult<String> {
    let metric = settings.metric()?;
    let mut census = match boards {
        Boards::Pieces(puzzle) => Census::new(&puzzle.0, metric).map_err(of_search)?,
        Boards::Universe(name, side, walls) if name == "rush" => Census::rush(side, walls, metric),
        Boards::Universe(_, width, height) => Census::shapes(width, height, metric),
    };
    census = scope.empty.into_iter().fold(census, |it, (least, most)| it.vary(least..=most));
    census = scope.shapes.iter().fold(census, |it, list| it.with_shapes(list));
    census = if scope.goals { census.with_goals() } else { census };
    census = if scope.diameter { census.with_diameter() } else { census };
    settings.run(py, |options| {
        let mut records = Vec::new();
        let keep = |it: Record| records.push((formats::write(&it.puzzle), it.distance, it.component));
        let found = match scope.min_distance {
            Some(least) => census.run_with_records(options, least, keep),
            None => census.run(options),
        };
        let found = found.map_err(of_search)?.map(|puzzle| file_of(options, || puzzle));
        let figures = |PieceSet { pieces, empty_cells, layouts, totals, .. }: &PieceSet| {
            json!({"pieces": pieces, "empty": empty_cells, "layouts": layouts, "totals": totals})
        };
        let mut fields = json!(found);
        fields["metric"] = census.metric().name().into();
        fields["read_as"] = json!(census.read_as());
        fields["sets"] = json!(found.piece_sets.map(|sets| Vec::from_iter(sets.iter().map(figures))));
        fields["records"] = json!(scope.min_distance.map(|_| records));
        Ok(fields.to_string())
    })
}
