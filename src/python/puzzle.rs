//! Reading, changing and writing puzzles.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;

use super::errors::in_text;
use super::settings;
use crate::formats::{self, Collection};
use crate::render::Screen;
use crate::{Metric, Puzzle};

#[pyclass(name = "Collection", module = "statewave._native", frozen)]
pub struct NativeCollection(Collection);

#[pyclass(name = "Puzzle", module = "statewave._native", frozen)]
pub struct NativePuzzle(pub Puzzle);

#[pyfunction]
pub fn read(py: Python<'_>, bytes: &[u8]) -> PyResult<NativeCollection> {
    py.detach(|| formats::read(bytes)).map(NativeCollection).map_err(in_text)
}

#[pyfunction]
pub fn lookup(name: &str) -> PyResult<NativeCollection> {
    formats::lookup(name).map(NativeCollection).map_err(in_text)
}

#[pyfunction]
pub fn catalogue() -> Vec<String> {
    formats::catalogue()
}

#[pymethods]
impl NativeCollection {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn get(&self, index: usize) -> PyResult<NativePuzzle> {
        self.0.get(index).map(NativePuzzle).map_err(in_text)
    }
}

#[pymethods]
impl NativePuzzle {
    /// What is known of it without a search, as JSON. `metric` decides whether it is `directed`.
    fn describe(&self, metric: Option<&str>) -> PyResult<String> {
        let Self(puzzle) = self;
        let metric = metric.map_or_else(|| Ok(puzzle.default_metric()), settings::metric)?;
        let read_as = puzzle.read_as();
        let description = json!({
            "name": puzzle.name(),
            "credit": puzzle.credit(),
            "kind": puzzle.kind(),
            "metric": metric.name(),
            "metrics": Vec::from_iter(puzzle.metrics().iter().copied().map(Metric::name)),
            "read_as": read_as,
            "generators": read_as.generators.map(|_| &read_as.generator_names),
            "directed": read_as.is_directed(metric.name()),
        });
        Ok(description.to_string())
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    fn position(&self) -> String {
        self.0.position_line()
    }

    fn state_count(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| self.0.state_count())
    }

    fn obstacle(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| self.0.obstacle()).map(|obstacle| obstacle.to_string())
    }

    /// The puzzle as the flag of this `name` would change it.
    fn changed(&self, name: &str, text: &str) -> PyResult<Self> {
        type Change = fn(&Puzzle, &str) -> Result<Puzzle, formats::Error>;
        let changes: [(_, Change); 4] = [
            ("moves", Puzzle::with_moves),
            ("start", Puzzle::with_start),
            ("goal", Puzzle::with_goal),
            ("after", Puzzle::after),
        ];
        settings::choice("change", name, &changes)?(&self.0, text).map(Self).map_err(in_text)
    }

    fn with_starts(&self, bytes: &[u8]) -> PyResult<NativeCollection> {
        self.0.with_starts(bytes).map(NativeCollection).map_err(in_text)
    }

    fn write(&self, format: &str) -> PyResult<String> {
        match format {
            "statewave" => Ok(formats::write(&self.0)),
            "cells" => formats::write_cells(&self.0).map_err(in_text),
            _ => Err(PyValueError::new_err(format!(
                "format={format:?} is none of: statewave, cells"
            ))),
        }
    }

    fn draw_text(&self, title: &str) -> String {
        self.0.draw_text(title, Screen::default())
    }

    fn draw_svg(&self, title: &str) -> String {
        self.0.draw_svg(title)
    }
}
