//! `enumerate`, `solve`, `hardest` and `verify`, asked of a puzzle.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::SeqCst;

use pyo3::prelude::*;
use serde_json::json;

use super::errors::of_search;
use super::puzzle::NativePuzzle;
use super::settings::{self, Settings};
use crate::analysis::Answer;
use crate::{Options, Puzzle, Question, Solver, State, formats, search_list};

pub fn question(name: &str) -> PyResult<Question> {
    use Question::{Enumerate, Hardest, Solve};
    settings::choice(
        "question",
        name,
        &[("enumerate", Enumerate), ("solve", Solve), ("hardest", Hardest)],
    )
}

/// The answer as JSON, in which positions are puzzle files. That of `enumerate` has a `chart` under
/// `title`, and that of `solve` has `boards` if they are wanted.
#[pyfunction]
pub fn ask(
    py: Python<'_>,
    puzzle: &NativePuzzle,
    name: &str,
    title: &str,
    boards: bool,
    settings: Settings,
) -> PyResult<String> {
    settings.run(py, |options| {
        let solver = settings.solver(&puzzle.0)?;
        let file = |state: State| file_of(options, || solver.puzzle_at(&state));
        let mut fields;
        match question(name)? {
            Question::Enumerate => {
                let graph = solver.enumerate(options).map_err(of_search)?;
                let chart = graph.draw_svg(title);
                fields = json!(graph.map(file));
                fields["chart"] = chart.into();
            }
            Question::Hardest => {
                fields = json!(solver.hardest(options).map_err(of_search)?.map(file))
            }
            Question::Solve => {
                let solution = solver.solve(options).map_err(of_search)?;
                fields = json!(solution);
                if boards {
                    let boards = solution.path.map(|path| solver.puzzles_along(&path));
                    let file = |board| file_of(options, || board);
                    fields["boards"] =
                        json!(boards.map(|all| Vec::from_iter(all.into_iter().map(file))));
                }
            }
        }
        Ok(fields.to_string())
    })
}

/// The file of a `puzzle`. After an interrupt it is empty, as an exception replaces the answer.
pub fn file_of(options: &Options, puzzle: impl FnOnce() -> Puzzle) -> String {
    let is_interrupted = options.interrupt.as_ref().is_some_and(|flag| flag.load(SeqCst));
    if is_interrupted { String::new() } else { formats::write(&puzzle()) }
}

/// The JSON of each solution, as far as the time limit lets searches begin.
#[pyfunction]
pub fn solve_all(
    py: Python<'_>,
    puzzles: Vec<PyRef<'_, NativePuzzle>>,
    settings: Settings,
) -> PyResult<Vec<String>> {
    let puzzles = Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.0.clone()));
    settings.run(py, |options| {
        let mut answers = Vec::new();
        search_list(&puzzles, settings.metric()?, Question::Solve, options, |_, answer| {
            let flow =
                if answer.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            answers.push(answer.map(|answer: Answer<State>| json!(answer).to_string()));
            flow
        });
        answers.into_iter().collect::<Result<_, _>>().map_err(of_search)
    })
}

fn solver(puzzle: &NativePuzzle, metric: Option<&str>) -> PyResult<Solver> {
    Solver::new(&puzzle.0, metric.map(settings::metric).transpose()?).map_err(of_search)
}

#[pyfunction]
pub fn verify(
    py: Python<'_>,
    puzzle: &NativePuzzle,
    moves: &str,
    metric: Option<&str>,
) -> PyResult<String> {
    py.detach(|| {
        let (solver, moves) = (solver(puzzle, metric)?, Vec::from_iter(moves.split_whitespace()));
        let mut fields = json!(solver.verify(&moves).map_err(of_search)?);
        fields["position"] = solver.puzzle_after(&moves).position_line().into();
        Ok(fields.to_string())
    })
}

#[pyfunction]
pub fn animate(
    py: Python<'_>,
    puzzle: &NativePuzzle,
    moves: Vec<String>,
    metric: &str,
    title: &str,
) -> PyResult<Option<String>> {
    py.detach(|| Ok(solver(puzzle, Some(metric))?.animate_svg(&moves, title)))
}
