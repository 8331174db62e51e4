//! The extension module `statewave._native`, under the Python package in `statewave/`.
//!
//! It turns Python's values into calls of the public API, and gives results back as the JSON that they
//! serialise to. The package makes objects of those. `statewave/_native.pyi` has the types.

mod census;
mod errors;
mod graph;
mod puzzle;
mod questions;
mod settings;
mod space;
mod table;
mod watch;

use std::ffi::OsString;

use pyo3::prelude::*;

#[cfg(panic = "abort")]
compile_error!(
    "a panic must not end the interpreter: build with pip or maturin, which set panic=unwind"
);

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        census::census,
        graph::{export, graph, report},
        puzzle::{NativeCollection, NativePuzzle, catalogue, lookup, read},
        questions::{animate, ask, solve_all, verify},
        run_command,
        space::ask_space,
        table::{NativeTable, cached_tables, default_cache_dir, list_states, save_table},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_FILE_BYTES: usize = crate::formats::MAX_FILE_BYTES;
}

/// Runs the `statewave` command with these `arguments`. `program` is how to start it again.
#[pyfunction]
fn run_command(py: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run_within(program, arguments))
}
