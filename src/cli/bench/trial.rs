//! One search in a process of its own, so that its peak memory and its threads are its own too.
//!
//! The child reads a [`Trial`] as a line of JSON, and writes the outcome as another. It stops when
//! its standard input closes, so it does not outlive a parent that is killed.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Stdio};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use super::{machine, topology};
use crate::analysis::{Engine, Enumeration, Limit};
use crate::cli::failure::Failure;
use crate::cli::flags::{EngineChoice, SymmetryChoice};
use crate::cli::memory;
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::cli::{invocation, launch, output, progress};
use crate::engine::pool;
use crate::engine::profile::{self, Clock};
use crate::render::numbers::bytes;
use crate::render::scaling::{Counts, Sample};
use crate::{Error, Options, Solver, State, formats};

/// How often the parent looks for a signal.
const TICK: Duration = Duration::from_millis(10);

/// A search to measure.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    /// The text of a puzzle file.
    pub puzzle: String,
    pub metric: String,
    pub symmetry: SymmetryChoice,
    pub engine: EngineChoice,
    pub memory: Option<u64>,
    /// Where to make a work directory.
    pub work_dir: Option<OsString>,
    pub max_depth: Option<usize>,
    pub time_limit: Option<Duration>,
    pub threads: usize,
    /// The CPU of each thread, if they are bound.
    pub cpus: Vec<usize>,
    /// Whether to time every task, which slows the search a little.
    pub times_tasks: bool,
}

/// Why a trial has no sample.
#[derive(Serialize, Deserialize)]
pub enum TrialError {
    Refused(String),
    OutOfMemory(String),
    /// It finished the layers up to this depth, on this engine.
    OutOfTime {
        depth: usize,
        engine: EngineChoice,
    },
    Failed(String),
    Interrupted,
}

impl Trial {
    /// Runs it in a child process.
    pub fn run(&self, signals: &Signals) -> Result<Sample, TrialError> {
        self.run_child(signals).map_err(|error| match signals.received() {
            Some(_) => TrialError::Interrupted,
            None => TrialError::Failed(format!("its process failed: {error}")),
        })?
    }

    fn run_child(&self, signals: &Signals) -> io::Result<Result<Sample, TrialError>> {
        let mut command = invocation::again()?;
        command.args(["bench", "--trial"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env(launch::SWITCH, "off");
        let mut child = command.spawn()?;
        if let Some(input) = &mut child.stdin {
            writeln!(input, "{}", serde_json::to_string(self)?)?;
        }
        while child.try_wait()?.is_none() && signals.received().is_none() {
            thread::sleep(TICK);
        }
        let output = child.wait_with_output()?;
        if !output.status.success() {
            return Err(io::Error::other(output.status.to_string()));
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Runs it here, in a work directory that it makes and removes.
    fn measure(&self, signals: &Signals) -> Result<Sample, TrialError> {
        let Some(parent) = self.work_dir.as_deref().map(Path::new) else {
            return self.search(None, signals);
        };
        let directory = parent.join(format!("bench-{}", process::id()));
        let cannot = |action, error| {
            TrialError::Failed(format!("cannot {action} {}: {error}", directory.display()))
        };
        let made = fs::create_dir_all(parent).and_then(|()| fs::create_dir(&directory));
        made.map_err(|error| cannot("create", error))?;
        let sample = self.search(Some(&directory), signals);
        let removed = fs::remove_dir_all(&directory).map_err(|error| cannot("remove", error));
        sample.and_then(|sample| removed.map(|()| sample))
    }

    fn search(&self, work_dir: Option<&Path>, signals: &Signals) -> Result<Sample, TrialError> {
        let puzzle = formats::parse(&self.puzzle).map_err(|it| TrialError::Refused(it.message))?;
        let solver = Solver::new(&puzzle, self.metric.parse().ok())?;
        let cap = memory::cap(self.memory, self.threads);
        let options = Options {
            threads: Some(self.threads),
            symmetry: self.symmetry.into(),
            engine: self.engine.into(),
            memory: Some(cap.budget()),
            work_dir: work_dir.map(Path::to_owned),
            checkpoint_every: Duration::MAX,
            max_depth: self.max_depth,
            time_limit: self.time_limit,
            interrupt: Some(signals.interrupt().clone()),
            ..Options::default()
        };
        if let Some(&first) = self.cpus.first() {
            let cpus = self.cpus.clone();
            topology::pin(first);
            pool::on_helper_start(move |number| topology::pin(cpus[number % cpus.len()]));
        }
        let clock = self.times_tasks.then_some(machine::thread_time as Clock);
        let (used_before, started) = (machine::process_time(), Instant::now());
        let (graph, breakdown, schedule) = profile::record(clock, || solver.enumerate(&options));
        let (elapsed, used) = (started.elapsed(), machine::process_time() - used_before);
        let graph = graph?;
        match graph.run.stopped_by {
            None | Some(Limit::Depth) => Ok(Sample {
                counts: counts(&graph),
                engine: graph.run.engine.name().to_owned(),
                seconds: elapsed.as_secs_f64(),
                cpu_seconds: used.as_secs_f64(),
                peak_memory_bytes: memory::peak_resident(),
                spilled_bytes: graph.run.spilled_bytes,
                breakdown,
                schedule,
            }),
            Some(Limit::Memory) => {
                Err(TrialError::OutOfMemory(format!("it does not fit in {}", bytes(cap.bytes()))))
            }
            Some(Limit::Time) => {
                let engine = match graph.run.engine {
                    Engine::Bitmap => EngineChoice::Bitmap,
                    _ => EngineChoice::Table,
                };
                Err(TrialError::OutOfTime { depth: graph.layers.len().saturating_sub(1), engine })
            }
            Some(Limit::Interrupt) => Err(TrialError::Interrupted),
        }
    }
}

/// What the child process runs.
pub fn serve(signals: &Signals) -> Result<Status, Failure> {
    let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    let trial: Trial = serde_json::from_str(&line)
        .map_err(|_| Failure::bad_input("--trial is only for statewave's own use"))?;
    progress::watch(signals, None);
    let interrupt = signals.interrupt().clone();
    // Without this thread the search merely runs to its end.
    let _ = thread::Builder::new().spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        interrupt.store(true, SeqCst);
    });
    output::print(&serde_json::json!(trial.measure(signals)).to_string())?;
    Ok(Status::Done)
}

fn counts(graph: &Enumeration<State>) -> Counts {
    let mut checksum = crc32fast::Hasher::new();
    let branching = graph.branching.as_deref().unwrap_or_default();
    for list in [&graph.layers, branching, graph.goal_states.as_slice()] {
        checksum.update(&(list.len() as u64).to_le_bytes());
        list.iter().for_each(|count| checksum.update(&count.to_le_bytes()));
    }
    Counts { states: graph.states, signature: checksum.finalize() }
}

impl From<Error> for TrialError {
    fn from(error: Error) -> Self {
        if let Error::TooLittleMemory { least } = error {
            return Self::Refused(format!("it needs --memory {}MiB", memory::least_cap_mib(least)));
        }
        let message = error.to_string();
        match Failure::from(error).status {
            Status::BadInput => Self::Refused(message),
            _ => Self::Failed(message),
        }
    }
}
