//! Tasks on the threads of one process, one thread for each, added up in their own order.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::accumulator::Accumulator;
use crate::engine::{Context, MemorySize, OrderedMap, SearchResult, Threads, lock};
use crate::space::universe::TaskResult;

/// How many finished tasks for each thread may wait for an earlier one. A stop loses their work.
const BACKLOG_TASKS: usize = 256;
/// About the memory of a waiting task, and of each of its records and listed layouts beside its code.
const TASK_BYTES: u64 = 2048;
const ENTRY_BYTES: u64 = 96;

/// Fills in the result of the task with a given number. It owns one thread's working memory.
pub(super) type Runner<'a> = Box<dyn FnMut(u64, &mut TaskResult) -> SearchResult + Send + 'a>;

/// The tasks from the first unfinished one up to `end`, and how to run them.
pub(super) struct Tasks<'a> {
    pub end: u64,
    pub threads: Threads,
    /// The memory for finished tasks that wait to be added.
    pub backlog_bytes: u64,
    pub new_runner: &'a (dyn Fn() -> Runner<'a> + Sync),
    pub context: &'a Context,
}

/// Runs `tasks` and adds them to `sum`, up to the first that fails.
pub(super) fn run(
    sum: &mut Accumulator,
    &Tasks { end, threads, backlog_bytes, new_runner, context }: &Tasks,
) -> SearchResult {
    let (first, caller) = (sum.finished.tasks, thread::current().id());
    let map = OrderedMap {
        count: (end - first) as usize,
        threads,
        backlog_bytes: usize::try_from(backlog_bytes).unwrap_or(usize::MAX),
        backlog_tasks: BACKLOG_TASKS * threads.count(),
    };
    let (sum, has_failed) = (Mutex::new(sum), AtomicBool::new(false));
    let work = |runner: &mut Runner, index| {
        // The observer is only ever called on the calling thread.
        if thread::current().id() == caller {
            lock(&sum).report(None, context);
        }
        let mut result = lock(&sum).blank_result();
        let outcome =
            context.check_limits().and_then(|()| runner(first + index as u64, &mut result));
        has_failed.fetch_or(outcome.is_err(), Relaxed);
        outcome.map(|()| result)
    };
    let add = |_, result: SearchResult<TaskResult>| -> SearchResult {
        let (TaskResult { tally, records, .. }, mut sum) = (result?, lock(&sum));
        sum.add(tally, &mut records.into_iter())?;
        Ok(sum.checkpoint_if_due(None)?)
    };
    map.run_with(new_runner, |_| !has_failed.load(Relaxed), work, add)?;
    lock(&sum).report(None, context);
    Ok(())
}

impl MemorySize for SearchResult<TaskResult> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(TASK_BYTES, bytes) as usize
    }
}

/// About the memory that `result` takes.
pub(super) fn bytes(result: &TaskResult) -> u64 {
    let listed = result.tally.hardest.iter().map(|(_, code)| code);
    let codes = listed.chain(result.records.iter().map(|record| &record.layout));
    TASK_BYTES + codes.map(|code| ENTRY_BYTES + code.len() as u64).sum::<u64>()
}
