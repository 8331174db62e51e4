//! Starts the helper threads of a search.

use std::io;
use std::sync::OnceLock;
use std::thread::Builder;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

type Hook = Box<dyn Fn(usize) + Send + Sync>;

static ON_START: OnceLock<Hook> = OnceLock::new();

/// Has every later helper of this process call `hook` as it starts, with its number from one.
#[cfg(feature = "cli")]
pub(crate) fn on_helper_start(hook: impl Fn(usize) + Send + Sync + 'static) {
    ON_START.get_or_init(|| Box::new(hook));
}

/// A pool of so many `helpers`. The calling thread starts only one, and they start the others.
pub(super) fn start(helpers: usize) -> io::Result<ThreadPool> {
    let mut threads = Vec::new();
    let pool = ThreadPoolBuilder::new()
        .num_threads(helpers)
        .start_handler(|index| ON_START.get().into_iter().for_each(|hook| hook(index + 1)))
        .spawn_handler(|thread| {
            threads.push(thread);
            Ok(())
        });
    let pool = pool.build().map_err(io::Error::other)?;
    start_all(threads).map(|()| pool)
}

/// Starts one of `threads`, which starts each half of the rest in the same way.
fn start_all(mut threads: Vec<ThreadBuilder>) -> io::Result<()> {
    let Some(own) = threads.pop() else { return Ok(()) };
    let run = move || {
        let half = threads.split_off(threads.len() / 2);
        // If the system refuses a thread, the others do its share.
        let _ = [threads, half].map(start_all);
        own.run();
    };
    Builder::new().spawn(run).map(drop)
}
