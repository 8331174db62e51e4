//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::{PyErr, import_exception};

use crate::analysis::Limit;
use crate::{Error, GraphError, formats};

import_exception!(statewave._errors, PuzzleError);
import_exception!(statewave._errors, StoppedError);

/// Text that is no puzzle, position or list of moves.
pub fn in_text(formats::Error { message, help, location, .. }: formats::Error) -> PyErr {
    let (line, column) = location.map(|it| (it.line, it.column)).unzip();
    PuzzleError::new_err((message, line, column, help))
}

pub fn of_search(error: Error) -> PyErr {
    match &error {
        Error::Io { source, path, .. } => match source.raw_os_error() {
            Some(number) => {
                PyOSError::new_err((number, error.to_string(), path.clone().into_os_string()))
            }
            None => PyOSError::new_err(error.to_string()),
        },
        Error::Damaged { .. } => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub fn of_graph(error: GraphError) -> PyErr {
    let message = error.to_string();
    match error {
        GraphError::Stopped(limit) => StoppedError::new_err((message, name_of(limit))),
        GraphError::Search(error) => of_search(error),
        GraphError::Write(error) => error.into(),
        _ => PyValueError::new_err(message),
    }
}

/// What the JSON calls `limit`.
pub fn name_of(limit: Limit) -> Option<String> {
    serde_json::json!(limit).as_str().map(str::to_owned)
}
