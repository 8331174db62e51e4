//! The state graph: as lists, as a file, and as the report page.

use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;

use pyo3::prelude::*;

use super::errors::of_graph;
use super::puzzle::NativePuzzle;
use super::settings::{self, Settings};
use crate::GraphError;
use crate::analysis::Limit;
use crate::render::GraphFormat;

/// Each node's position line, depth and distance, and each edge's source, target and move.
#[derive(Default, IntoPyObject)]
pub struct Lists {
    positions: Vec<String>,
    depths: Vec<usize>,
    distances: Vec<Option<usize>>,
    sources: Vec<u32>,
    targets: Vec<u32>,
    moves: Vec<String>,
}

#[pyfunction]
pub fn graph(py: Python<'_>, puzzle: &NativePuzzle, settings: Settings) -> PyResult<Lists> {
    settings.run(py, |options| {
        let (solver, mut lists) = (settings.solver(&puzzle.0)?, Lists::default());
        let graph = solver.graph(options).map_err(of_graph)?;
        for node in 0..graph.node_count() {
            if options.interrupt.as_ref().is_some_and(|flag| flag.load(SeqCst)) {
                return Err(of_graph(GraphError::Stopped(Limit::Interrupt)));
            }
            lists.positions.push(graph.state(node).position_line());
            lists.depths.push(graph.depth(node));
            lists.distances.push(graph.distance(node));
            for target in graph.successors(node) {
                lists.sources.push(node);
                lists.targets.push(target);
                lists.moves.push(graph.move_name(node, target).unwrap_or_default());
            }
        }
        Ok(lists)
    })
}

#[pyfunction]
pub fn export(
    py: Python<'_>,
    puzzle: &NativePuzzle,
    path: PathBuf,
    format: &str,
    title: &str,
    settings: Settings,
) -> PyResult<()> {
    use GraphFormat::{Aldebaran, Dot, EdgeCsv, GraphMl, NodeCsv};
    let formats = [
        ("csv", EdgeCsv),
        ("nodes", NodeCsv),
        ("graphml", GraphMl),
        ("dot", Dot),
        ("gv", Dot),
        ("aut", Aldebaran),
    ];
    let format = settings::choice("format", format, &formats)?;
    settings.run(py, |options| {
        let (solver, mut file) = (settings.solver(&puzzle.0)?, File::create(path)?);
        solver
            .graph(options)
            .and_then(|it| it.export(format, title, &mut file, options))
            .map_err(of_graph)?;
        // A pipe or a device has nothing to sync.
        if file.metadata()?.is_file() {
            file.sync_all()?;
        }
        Ok(())
    })
}

#[pyfunction]
pub fn report(
    py: Python<'_>,
    puzzle: &NativePuzzle,
    title: &str,
    settings: Settings,
) -> PyResult<String> {
    settings.run(py, |options| settings.solver(&puzzle.0)?.report(title, options).map_err(of_graph))
}
