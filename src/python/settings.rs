//! The keywords of a search, which the package has checked, as [`Options`].

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use bytesize::ByteSize;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::{errors, watch};
use crate::analysis::{Engine, Symmetry};
use crate::{Metric, Options, Puzzle, Solver};

#[derive(FromPyObject)]
pub struct Settings {
    metric: Option<String>,
    threads: Option<usize>,
    symmetry: String,
    engine: String,
    memory: Option<String>,
    work_dir: Option<PathBuf>,
    checkpoint_every: Duration,
    max_depth: Option<usize>,
    time_limit: Option<Duration>,
    top: usize,
    count: bool,
    cache_dir: Option<PathBuf>,
    /// What takes the reports of progress.
    observer: Option<Py<PyAny>>,
    /// Whether it is to get them all, and not only the newest from time to time.
    every_layer: bool,
}

impl Settings {
    pub fn metric(&self) -> PyResult<Option<Metric>> {
        self.metric.as_deref().map(metric).transpose()
    }

    pub fn solver(&self, puzzle: &Puzzle) -> PyResult<Solver> {
        Solver::new(puzzle, self.metric()?).map_err(errors::of_search)
    }

    /// Runs `work` with its options. See [`watch::run`].
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Options) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        watch::run(py, self.options()?, self.observer.as_ref(), self.every_layer, work)
    }

    fn options(&self) -> PyResult<Options> {
        let engines = [Engine::Table, Engine::Bitmap, Engine::Ida].map(|it| (it.name(), Some(it)));
        let symmetries =
            [("auto", Symmetry::Auto), ("off", Symmetry::Off), ("full", Symmetry::Full)];
        let size = |text: &str| {
            let refusal = |_| {
                PyValueError::new_err(format!(
                    "memory={text:?} is no size, such as \"256MiB\" or \"8G\""
                ))
            };
            text.parse::<ByteSize>().map(|size| size.as_u64()).map_err(refusal)
        };
        // A search starts its own threads. Those of rayon's shared pool would be gone after a fork.
        let cpus = || thread::available_parallelism().map_or(1, usize::from);
        Ok(Options {
            threads: Some(self.threads.unwrap_or_else(cpus)),
            symmetry: choice("symmetry", &self.symmetry, &symmetries)?,
            engine: choice("engine", &self.engine, &[&[("auto", None)], &engines[..]].concat())?,
            memory: self.memory.as_deref().map(size).transpose()?,
            work_dir: self.work_dir.clone(),
            checkpoint_every: self.checkpoint_every,
            max_depth: self.max_depth,
            time_limit: self.time_limit,
            top: self.top,
            count_solutions: self.count,
            cache_dir: self.cache_dir.clone(),
            stop_if_far_too_large: self.memory.is_none(),
            ..Options::default()
        })
    }
}

pub fn metric(name: &str) -> PyResult<Metric> {
    name.parse().map_err(|error| PyValueError::new_err(format!("metric={name:?}: {error}")))
}

/// The one of `choices` that has this `name`, which was given for `keyword`.
pub fn choice<T: Copy>(keyword: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|it| it.0)).join(", ");
        PyValueError::new_err(format!("{keyword}={name:?} is none of: {names}"))
    })
}
