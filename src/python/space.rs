//! A [`Space`] whose moves and goal are Python functions on arrays of keys.

use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::json;

use super::errors::of_search;
use super::questions::question;
use super::settings::{self, Settings};
use crate::space::Batch;
use crate::{GraphKind, Question, Space};

/// A batch has at most so many states, and about so many successors.
const MOST_STATES: usize = 1 << 14;
const MOST_SUCCESSORS: usize = 1 << 18;

/// The package wraps the user's functions, so that they take the bytes of keys and give checked arrays.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Definition {
    start: u64,
    /// It gives a row of successors for each key.
    successors: Py<PyAny>,
    /// It gives the keys that are solved.
    goals_among: Option<Py<PyAny>>,
    /// All the goals, if they were listed. They ascend.
    goals: Option<Vec<u64>>,
    kind: String,
    identity: String,
}

struct PythonSpace {
    definition: Definition,
    kind: GraphKind,
    /// The length of the last row of successors.
    moves: AtomicUsize,
    /// The first exception of either function.
    failure: OnceLock<PyErr>,
}

/// The answer as JSON, in which positions are keys. That of `solve` has a `path`.
#[pyfunction]
pub fn ask_space(
    py: Python<'_>,
    definition: Definition,
    name: &str,
    settings: Settings,
) -> PyResult<String> {
    use GraphKind::{Bipartite, Directed, Graded, Reversible};
    let kinds = [
        ("directed", Directed),
        ("reversible", Reversible),
        ("bipartite", Bipartite),
        ("graded", Graded),
    ];
    let kind = settings::choice("kind", &definition.kind, &kinds)?;
    let space = &PythonSpace { definition, kind, moves: 1.into(), failure: OnceLock::new() };
    settings.run(py, |options| {
        let fields = match question(name)? {
            Question::Enumerate => crate::enumerate(space, options).map(|graph| {
                let mut fields = json!(graph);
                fields["chart"] = graph.draw_svg("States at each depth").into();
                fields
            }),
            Question::Hardest => crate::hardest(space, options).map(|it| json!(it)),
            Question::Solve => crate::solve(space, options).map(|solution| {
                let mut fields = json!(solution);
                fields["path"] = json!(solution.path);
                fields
            }),
        };
        Ok(fields.map_err(of_search)?.to_string())
    })
}

impl PythonSpace {
    /// What `function` gives for `keys`, in one list.
    ///
    /// An exception unwinds the search, which a space has no other way to fail. So no checkpoint can hold a
    /// layer that lacks some successors. The other workers then unwind without another call.
    fn call(&self, function: &Py<PyAny>, keys: &[u64]) -> Vec<u64> {
        if keys.is_empty() {
            return Vec::new();
        }
        let outcome = Python::attach(|py| {
            if let Some(error) = self.failure.get() {
                return Err(error.clone_ref(py));
            }
            let array =
                function.bind(py).call1((PyByteArray::new(py, bytemuck::cast_slice(keys)),));
            let found = array.and_then(|array| PyBuffer::<u64>::get(&array)?.to_vec(py));
            found.map_err(|error| self.failure.get_or_init(|| error).clone_ref(py))
        });
        outcome.unwrap_or_else(|error| resume_unwind(Box::new(error)))
    }
}

impl Space for PythonSpace {
    type Key = u64;

    fn start(&self) -> u64 {
        self.definition.start
    }

    fn successors(&self, state: u64, out: &mut Vec<u64>) {
        out.extend(self.call(&self.definition.successors, &[state]));
    }

    fn expand(&self, states: &[u64], batch: &mut Batch<u64>) {
        let rows = self.call(&self.definition.successors, states);
        let moves = rows.len() / states.len().max(1);
        self.moves.store(moves, Relaxed);
        for (index, &state) in states.iter().enumerate() {
            batch.push_with(state, |out| out.extend_from_slice(&rows[index * moves..][..moves]));
        }
    }

    fn batch_size(&self) -> Option<usize> {
        Some((MOST_SUCCESSORS / self.moves.load(Relaxed).max(1)).clamp(1, MOST_STATES))
    }

    fn is_goal(&self, state: u64) -> bool {
        let mut goals = Vec::new();
        self.find_goals(&[state], &mut goals);
        !goals.is_empty()
    }

    fn find_goals(&self, states: &[u64], goals: &mut Vec<u64>) {
        match &self.definition {
            Definition { goals_among: Some(function), .. } => {
                goals.extend(self.call(function, states))
            }
            Definition { goals: Some(all), .. } => {
                goals.extend(states.iter().filter(|it| all.binary_search(it).is_ok()))
            }
            _ => {}
        }
    }

    fn has_goal(&self) -> bool {
        self.definition.goals_among.is_some() || self.definition.goals.is_some()
    }

    fn goal_states(&self) -> Option<Vec<u64>> {
        self.definition.goals.clone()
    }

    fn kind(&self) -> GraphKind {
        self.kind
    }

    fn identity(&self) -> Option<String> {
        Some(self.definition.identity.clone())
    }
}
