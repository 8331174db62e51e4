//! The threads of a search.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;
use rayon::{Scope, ThreadPool};

use super::profile::{self, Stopwatch};
use super::{Error, Halt, SearchResult, Threads, pool};

/// How long a thread with nothing to do spins before it goes to sleep.
const LONGEST_SPIN: Duration = Duration::from_micros(500);

/// The calling thread and its helper threads, each with a `W` of working memory.
pub(crate) struct Workers<W> {
    scratch: Vec<CachePadded<Mutex<W>>>,
    scheduler: Scheduler,
}

/// Which workers take part in a job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Parallelism {
    CallingThread,
    AllWorkers,
}

impl<W: Send> Workers<W> {
    /// The workers that this value of [`Options::threads`](super::Options::threads) asks for.
    pub fn new(threads: Option<usize>, worker: impl Fn() -> W) -> Self {
        Self::on(Threads::new(threads), worker)
    }

    pub fn on(threads: Threads, worker: impl Fn() -> W) -> Self {
        let scratch = (0..threads.count()).map(|_| Mutex::new(worker()).into()).collect();
        Self { scratch, scheduler: Scheduler::new(threads) }
    }

    pub fn size(&self) -> usize {
        self.scratch.len()
    }

    /// Runs `task` for each number below `count`, until one fails.
    pub fn for_each(
        &self,
        parallelism: Parallelism,
        count: usize,
        task: &(dyn Fn(&mut W, usize) -> SearchResult + Sync),
    ) -> SearchResult {
        self.share(parallelism, &TaskQueue::new(count), &|worker, tasks| {
            std::iter::from_fn(|| tasks.take()).try_for_each(|number| task(worker, number))
        })
    }

    /// Runs `task` for each of `items`, until one fails.
    pub fn for_each_item<T: Send>(
        &self,
        parallelism: Parallelism,
        items: Vec<T>,
        task: &(dyn Fn(&mut W, T) -> SearchResult + Sync),
    ) -> SearchResult {
        let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
        self.for_each(parallelism, items.len(), &|worker, number| {
            let item = lock(&items[number]).take();
            item.map_or(Ok(()), |item| task(worker, item))
        })
    }

    /// Runs `task` for each item of each of `homes`, until one fails. With several homes, a worker takes
    /// the items of the home that has its number, and then helps with the homes that follow.
    pub fn for_each_at_home<I: Iterator + Send>(
        &self,
        homes: Vec<I>,
        task: &(dyn Fn(&mut W, I::Item) -> SearchResult + Sync),
    ) -> SearchResult {
        let (count, tasks) = (homes.len(), TaskQueue::new(homes.len()));
        let is_empty = Vec::from_iter(homes.iter().map(|_| AtomicBool::new(false)));
        let homes = homes.into_iter().map(|home| CachePadded::new(Mutex::new(home.enumerate())));
        let homes = Vec::from_iter(homes);
        self.scheduler.run(Parallelism::AllWorkers, &tasks, &|worker| {
            let scratch = &mut *lock(&self.scratch[worker]);
            for home in (worker..count).chain(0..worker.min(count)) {
                let take = || lock(&homes[home]).next();
                while !is_empty[home].load(Ordering::Relaxed) && !tasks.is_cancelled() {
                    if let Some((place, item)) = take() {
                        // The homes advance side by side, and the tasks are numbered in that order.
                        profile::start_task(Some(place * count + home));
                        task(scratch, item)?;
                    } else {
                        is_empty[home].store(true, Ordering::Relaxed);
                    }
                }
            }
            // No further helper need be woken.
            tasks.next.store(count, Ordering::Relaxed);
            Ok(())
        })
    }

    /// Passes every worker's memory to `visit`, on this thread.
    pub fn visit_all(&self, mut visit: impl FnMut(&mut W)) {
        self.scratch.iter().for_each(|worker| visit(&mut lock(worker)));
    }

    /// Runs `job` on as many workers as `tasks` can keep busy. A failure cancels the tasks left.
    pub fn share(
        &self,
        parallelism: Parallelism,
        tasks: &TaskQueue,
        job: &(dyn Fn(&mut W, &TaskQueue) -> SearchResult + Sync),
    ) -> SearchResult {
        self.scheduler
            .run(parallelism, tasks, &|worker| job(&mut lock(&self.scratch[worker]), tasks))
    }
}

/// The part of [`Workers`] that does not depend on the type of their memory.
struct Scheduler {
    /// A lock for each worker's number, held by the thread that is using that number.
    numbers: Vec<CachePadded<Mutex<()>>>,
    /// Started on first use. It is `None` when the helpers are those of the current rayon pool.
    own_pool: Option<OnceLock<ThreadPool>>,
}

impl Scheduler {
    fn new(threads: Threads) -> Self {
        let numbers = (0..threads.count()).map(|_| CachePadded::default()).collect();
        Self { numbers, own_pool: (!threads.uses_current_pool()).then(OnceLock::new) }
    }

    fn size(&self) -> usize {
        self.numbers.len()
    }

    /// Calls `job` on each thread that takes part, with a worker's number that no other is using.
    fn run(
        &self,
        parallelism: Parallelism,
        tasks: &TaskQueue,
        job: &(dyn Fn(usize) -> SearchResult + Sync),
    ) -> SearchResult {
        let threads = match parallelism {
            Parallelism::CallingThread => 1,
            Parallelism::AllWorkers => self.size().min(tasks.left()),
        };
        if threads <= 1 && self.size() > 1 {
            return job(0);
        }
        let pool = if threads > 1 { self.pool()? } else { None };
        let (stopwatch, failure) = (Stopwatch::new(), Mutex::new(None));
        let work = |worker: usize| {
            if let Err(halt) = stopwatch.time(|| job(worker)) {
                tasks.cancelled.store(true, Ordering::Relaxed);
                // An error must not be hidden by a limit that another worker met.
                let mut failure = lock(&failure);
                if !matches!(*failure, Some(Halt::Error(_))) {
                    *failure = Some(halt);
                }
            }
        };
        let _own_number = lock(&self.numbers[0]);
        let mut lead = || {
            stopwatch.start();
            work(0);
        };
        let help = &|| {
            let (worker, _in_use) = self.free_number();
            work(worker);
        };
        let shared = ParallelJob { threads, tasks, help, working: 1.into(), present: 1.into() };
        match pool {
            _ if threads <= 1 => lead(),
            Some(pool) => pool.in_place_scope(|scope| shared.lead(scope, &mut lead)),
            None => rayon::in_place_scope(|scope| shared.lead(scope, &mut lead)),
        }
        stopwatch.stop(self.size());
        lock(&failure).take().map_or(Ok(()), Err)
    }

    /// A worker's number for a helper thread. A thread gets the same number every time if that is
    /// free, as it is in a pool of our own, so a worker's pages stay with one thread.
    fn free_number(&self) -> (usize, MutexGuard<'_, ()>) {
        let usual = rayon::current_thread_index().map_or(0, |index| index + 1);
        let try_lock = |number: usize| match self.numbers[number].try_lock() {
            Ok(guard) => Some((number, guard)),
            Err(TryLockError::Poisoned(guard)) => Some((number, guard.into_inner())),
            Err(TryLockError::WouldBlock) => None,
        };
        let mut numbers = (usual..).map(|number| number % self.size());
        numbers.find_map(try_lock).expect("a job has no more threads than there are workers")
    }

    fn pool(&self) -> Result<Option<&ThreadPool>, Error> {
        let Some(cell) = &self.own_pool else { return Ok(None) };
        if cell.get().is_none() {
            let pool = pool::start(self.size() - 1);
            let refusal = |error| format!("cannot start {} threads: {error}", self.size());
            let pool = pool.map_err(|error| Error::Unsupported(refusal(error)))?;
            cell.get_or_init(|| pool);
        }
        Ok(cell.get())
    }
}

/// The threads of one job. They are numbered as a binary tree, in which each wakes two more, so
/// that no thread spends long in waking others.
struct ParallelJob<'a> {
    threads: usize,
    tasks: &'a TaskQueue,
    help: &'a (dyn Fn() + Sync),
    /// The threads that have been woken and have not finished their tasks.
    working: AtomicUsize,
    /// The threads that are working, or spinning while others work.
    present: AtomicUsize,
}

impl ParallelJob<'_> {
    /// Takes part as number zero.
    ///
    /// A thread that finishes early spins for a while before it sleeps. The next phase follows at
    /// once, and waking a thread takes as long as a whole phase of a thin layer.
    fn lead<'scope>(&'scope self, scope: &Scope<'scope>, work: &mut dyn FnMut()) {
        self.take_part(scope, 0, work);
        spin_until(|| self.present.load(Ordering::Relaxed) == 0);
    }

    fn take_part<'scope>(
        &'scope self,
        scope: &Scope<'scope>,
        number: usize,
        work: &mut dyn FnMut(),
    ) {
        for helper in [2 * number + 1, 2 * number + 2] {
            if helper < self.threads && self.tasks.left() > 0 {
                self.working.fetch_add(1, Ordering::Relaxed);
                self.present.fetch_add(1, Ordering::Relaxed);
                scope.spawn(move |scope| self.take_part(scope, helper, &mut || (self.help)()));
            }
        }
        work();
        self.working.fetch_sub(1, Ordering::Relaxed);
        spin_until(|| self.working.load(Ordering::Relaxed) == 0);
        self.present.fetch_sub(1, Ordering::Relaxed);
    }
}

fn spin_until(is_over: impl Fn() -> bool) {
    let started = Instant::now();
    loop {
        std::thread::yield_now();
        if is_over() || started.elapsed() > LONGEST_SPIN {
            return;
        }
    }
}

/// Numbered tasks, which workers take in order.
pub(crate) struct TaskQueue {
    next: CachePadded<AtomicUsize>,
    end: usize,
    cancelled: AtomicBool,
}

impl TaskQueue {
    pub fn new(count: usize) -> Self {
        Self { next: AtomicUsize::new(0).into(), end: count, cancelled: AtomicBool::new(false) }
    }

    pub fn take(&self) -> Option<usize> {
        if self.is_cancelled() {
            return None;
        }
        let task = Some(self.next.fetch_add(1, Ordering::Relaxed)).filter(|&it| it < self.end);
        profile::start_task(task);
        task
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn left(&self) -> usize {
        self.end.saturating_sub(self.next.load(Ordering::Relaxed))
    }
}

/// Locks `mutex`. Poison is ignored: a worker's panic is on its way to the caller already.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
