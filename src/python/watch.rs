//! Runs a search on a thread of its own, while the calling thread looks after signals and progress.

use std::any::Any;
use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crossbeam_channel::RecvTimeoutError;
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning};
use pyo3::prelude::*;

use crate::Options;
use crate::analysis::{Event, Progress};

/// How often Python's signal handlers run, and progress is passed on.
const TICK: Duration = Duration::from_millis(50);
/// The stack that the command line's search has.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` without the GIL, and passes its progress to `observer`: all of it if `every_layer`.
///
/// An exception from a signal handler or from `observer` interrupts the search, and is raised once that
/// has saved its checkpoint. A panic becomes an exception too: the [`PyErr`] that it carries, if any.
pub fn run<T: Send>(
    py: Python<'_>,
    mut options: Options,
    observer: Option<&Py<PyAny>>,
    every_layer: bool,
    work: impl FnOnce(&Options) -> PyResult<T> + Send,
) -> PyResult<T> {
    let (interrupt, events) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let queue = Arc::clone(&events);
    options.interrupt = Some(Arc::clone(&interrupt));
    options.observer = Some(Arc::new(move |event| {
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        queue.pop_if(|last| !every_layer && matches!(last, Event::Progress(_)));
        queue.push(event.clone());
    }));
    let attend = || {
        let events = std::mem::take(&mut *events.lock().unwrap_or_else(PoisonError::into_inner));
        py.check_signals().and_then(|()| events.iter().try_for_each(|it| pass_on(py, it, observer)))
    };
    thread::scope(|scope| {
        let (running, ended) = crossbeam_channel::bounded::<()>(0);
        let search =
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _running = running;
                work(&options)
            })?;
        let (mut attended, mut is_running) = (Ok(()), true);
        while is_running && attended.is_ok() {
            is_running = py.detach(|| ended.recv_timeout(TICK)) == Err(RecvTimeoutError::Timeout);
            attended = attend();
        }
        interrupt.store(true, SeqCst);
        let outcome = py.detach(|| search.join());
        attended.and(outcome.unwrap_or_else(|panic| Err(exception(panic))))
    })
}

fn pass_on(py: Python<'_>, event: &Event, observer: Option<&Py<PyAny>>) -> PyResult<()> {
    let warning = match *event {
        Event::Progress(Progress { phase, depth, states, total, disk_bytes, hardest, .. }) => {
            let report =
                (format!("{phase:?}").to_lowercase(), depth, states, total, disk_bytes, hardest);
            return observer.map_or(Ok(()), |observer| observer.call1(py, report).map(drop));
        }
        Event::LowDisk { needed, free, .. } => {
            format!("the next layer may need {needed} bytes of disk, and {free} are free")
        }
        Event::NoLocks => {
            "the work directory cannot be locked: let no other search use it".to_owned()
        }
        Event::NoDirectorySync => {
            "checkpoints in this work directory may not outlast a power cut".to_owned()
        }
    };
    PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(warning)?, 1)
}

fn exception(panic: Box<dyn Any + Send>) -> PyErr {
    panic.downcast::<PyErr>().map(|error| *error).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        PyRuntimeError::new_err(format!("statewave has a fault, please report it: {cause}"))
    })
}
