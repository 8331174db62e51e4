//! The threads of a search.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use super::{Error, Halt, Step};

const LINGER: Duration = Duration::from_micros(500);

/// The calling thread and its helpers, each with a `W` of working memory.
pub(crate) struct Crew<W> {
    workers: Vec<CachePadded<Mutex<W>>>,
    /// Started on first use. It is `None` when the helpers are those of the current rayon pool.
    own_pool: Option<OnceLock<ThreadPool>>,
}

/// How many of the crew take part in a job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Staffing {
    CallingThread,
    Everyone,
}

impl<W: Send> Crew<W> {
    /// The size of the crew that [`Options::threads`](super::Options::threads) asks for.
    pub fn size_for(threads: Option<usize>) -> usize {
        threads.unwrap_or_else(rayon::current_num_threads).max(1)
    }

    pub fn new(threads: Option<usize>, worker: impl Fn() -> W) -> Self {
        let workers = (0..Self::size_for(threads)).map(|_| Mutex::new(worker()).into());
        Self { workers: workers.collect(), own_pool: threads.map(|_| OnceLock::new()) }
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// Runs `task` for each number below `count`, until one fails.
    pub fn for_each(
        &self,
        staffing: Staffing,
        count: usize,
        task: &(dyn Fn(&mut W, usize) -> Step + Sync),
    ) -> Step {
        self.share(staffing, &Tickets::new(count), &|worker, tickets| {
            std::iter::from_fn(|| tickets.take()).try_for_each(|number| task(worker, number))
        })
    }

    /// Runs `task` for each of `items`, until one fails.
    pub fn for_each_item<T: Send>(
        &self,
        staffing: Staffing,
        items: Vec<T>,
        task: &(dyn Fn(&mut W, T) -> Step + Sync),
    ) -> Step {
        let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
        self.for_each(staffing, items.len(), &|worker, number| {
            let item = lock(&items[number]).take();
            item.map_or(Ok(()), |item| task(worker, item))
        })
    }

    /// Shows `visit` every worker's memory, on this thread.
    pub fn visit_all(&self, mut visit: impl FnMut(&mut W)) {
        self.workers.iter().for_each(|worker| visit(&mut lock(worker)));
    }

    /// Runs `job` once on each worker that `tickets` can keep busy. A failure cancels the tickets.
    pub fn share(
        &self,
        staffing: Staffing,
        tickets: &Tickets,
        job: &(dyn Fn(&mut W, &Tickets) -> Step + Sync),
    ) -> Step {
        let staff = match staffing {
            Staffing::CallingThread => 1,
            Staffing::Everyone => self.size().min(tickets.left()),
        };
        if staff <= 1 {
            return job(&mut lock(&self.workers[0]), tickets);
        }
        let failure = Mutex::new(None);
        let work = |index: usize| {
            if let Err(halt) = job(&mut lock(&self.workers[index]), tickets) {
                tickets.cancelled.store(true, Ordering::Relaxed);
                // An error must not be hidden by a limit that another worker met.
                let mut failure = lock(&failure);
                if !matches!(*failure, Some(Halt::Error(_))) {
                    *failure = Some(halt);
                }
            }
        };
        let shift = Shift { working: staff.into(), present: staff.into() };
        match self.pool()? {
            Some(pool) => pool.in_place_scope(|scope| lead(scope, &shift, &work)),
            None => rayon::in_place_scope(|scope| lead(scope, &shift, &work)),
        }
        lock(&failure).take().map_or(Ok(()), Err)
    }

    fn pool(&self) -> Result<Option<&ThreadPool>, Error> {
        let Some(cell) = &self.own_pool else { return Ok(None) };
        if cell.get().is_none() {
            let pool = ThreadPoolBuilder::new().num_threads(self.size() - 1).build();
            let refusal = |error| format!("cannot start {} threads: {error}", self.size());
            let pool = pool.map_err(|error| Error::Unsupported(refusal(error)))?;
            cell.get_or_init(|| pool);
        }
        Ok(cell.get())
    }
}

/// Starts the helpers, and works beside them as number zero.
///
/// Nobody sleeps until all are done, or have waited a while. The next phase follows at once, and
/// waking a thread takes as long as the whole phase of a thin layer.
fn lead<'scope>(scope: &Scope<'scope>, shift: &'scope Shift, work: &'scope (dyn Fn(usize) + Sync)) {
    let staff = shift.working.load(Ordering::Relaxed);
    let take_part = move |index: usize| {
        work(index);
        shift.working.fetch_sub(1, Ordering::Relaxed);
        linger_until(|| shift.working.load(Ordering::Relaxed) == 0);
        shift.present.fetch_sub(1, Ordering::Relaxed);
    };
    (1..staff).for_each(|index| scope.spawn(move |_| take_part(index)));
    take_part(0);
    linger_until(|| shift.present.load(Ordering::Relaxed) == 0);
}

/// How many workers are still at a job, and how many have not yet left it.
struct Shift {
    working: AtomicUsize,
    present: AtomicUsize,
}

fn linger_until(is_over: impl Fn() -> bool) {
    let started = Instant::now();
    loop {
        std::thread::yield_now();
        if is_over() || started.elapsed() > LINGER {
            return;
        }
    }
}

/// Numbered tasks, which workers take in order.
pub(crate) struct Tickets {
    next: CachePadded<AtomicUsize>,
    end: usize,
    cancelled: AtomicBool,
}

impl Tickets {
    pub fn new(count: usize) -> Self {
        Self { next: AtomicUsize::new(0).into(), end: count, cancelled: AtomicBool::new(false) }
    }

    pub fn take(&self) -> Option<usize> {
        if self.cancelled.load(Ordering::Relaxed) {
            return None;
        }
        Some(self.next.fetch_add(1, Ordering::Relaxed)).filter(|&number| number < self.end)
    }

    pub fn left(&self) -> usize {
        self.end.saturating_sub(self.next.load(Ordering::Relaxed))
    }
}

/// Locks `mutex`. Poison is ignored: a worker's panic is on its way to the caller already.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
