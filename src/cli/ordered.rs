//! Runs numbered jobs on several threads, and hands their results over in order.
//!
//! A parallel iterator would keep every result until the end, or idle its workers between
//! chunks. Here a worker runs ahead of a slow job for as long as the waiting results fit.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// Jobs `0..count`, and the means to run them.
pub struct Jobs {
    pub count: usize,
    /// The threads to use, the calling one included.
    pub workers: usize,
    /// No job starts while the results that wait for an earlier one take more than this.
    pub backlog_bytes: usize,
}

/// A result that knows what it costs to keep.
pub trait Weighed {
    /// The memory that it holds.
    fn bytes(&self) -> usize;
}

impl Jobs {
    /// Calls `work` for each job and `deliver` with each result, one at a time and in order.
    ///
    /// `may_start` is asked before each job, and ends the list by refusing one. The result is the
    /// number of jobs delivered, or the first error of `deliver`, which also ends the list.
    pub fn run<T: Weighed + Send, E: Send>(
        &self,
        may_start: impl Fn(usize) -> bool + Sync,
        work: impl Fn(usize) -> T + Sync,
        deliver: impl FnMut(usize, T) -> Result<(), E> + Send,
    ) -> Result<usize, E> {
        let queue = Mutex::new(Queue {
            started: 0,
            delivered: 0,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            is_closed: false,
            error: None,
            deliver,
        });
        let has_room = Condvar::new();
        let worker = || {
            // Whatever ends one worker, even a panic, ends the list and wakes the others.
            let _closer = OnDrop(|| {
                lock(&queue).is_closed = true;
                has_room.notify_all();
            });
            loop {
                let mut next = has_room
                    .wait_while(lock(&queue), |queue| queue.is_full(self.backlog_bytes))
                    .unwrap_or_else(PoisonError::into_inner);
                let job = next.started;
                if next.is_closed || job == self.count || !may_start(job) {
                    return;
                }
                next.started += 1;
                drop(next);

                let result = work(job);
                lock(&queue).finish(job, result);
                has_room.notify_all();
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.workers {
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, worker);
            }
            worker();
        });
        let mut queue = lock(&queue);
        queue.error.take().map_or(Ok(queue.delivered), Err)
    }
}

struct Queue<T, E, D> {
    started: usize,
    delivered: usize,
    /// Results that are ahead of their turn.
    waiting: BTreeMap<usize, T>,
    waiting_bytes: usize,
    /// Whether no more jobs may start.
    is_closed: bool,
    error: Option<E>,
    deliver: D,
}

impl<T: Weighed, E, D: FnMut(usize, T) -> Result<(), E>> Queue<T, E, D> {
    fn is_full(&self, backlog_bytes: usize) -> bool {
        !self.is_closed && self.waiting_bytes > backlog_bytes
    }

    /// Takes the result of `job`, and delivers all those whose turn has come.
    fn finish(&mut self, job: usize, result: T) {
        self.waiting_bytes += result.bytes();
        self.waiting.insert(job, result);
        while self.error.is_none()
            && let Some(result) = self.waiting.remove(&self.delivered)
        {
            self.waiting_bytes -= result.bytes();
            self.error = (self.deliver)(self.delivered, result).err();
            self.delivered += 1;
        }
        self.is_closed |= self.error.is_some();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    impl Weighed for usize {
        fn bytes(&self) -> usize {
            1
        }
    }

    const JOBS: Jobs = Jobs { count: 1000, workers: 4, backlog_bytes: 50 };

    #[test]
    fn workers_pass_a_slow_job_as_far_as_the_backlog_allows() {
        let (meeting, started) = (Barrier::new(2), AtomicUsize::new(0));
        let work = |job| {
            started.fetch_add(1, SeqCst);
            if job == 0 || job == JOBS.backlog_bytes {
                meeting.wait();
            }
            job * job
        };
        let mut results = Vec::new();
        let deliver = |job, result| {
            assert!(started.load(SeqCst) <= job + JOBS.backlog_bytes + JOBS.workers + 1);
            results.push(result);
            Ok::<(), ()>(())
        };
        assert_eq!(JOBS.run(|_| true, work, deliver), Ok(1000));
        assert!(results.into_iter().eq((0..1000).map(|job| job * job)));
    }

    #[test]
    fn a_refused_job_ends_the_list_after_those_before_it() {
        assert_eq!(JOBS.run(|job| job != 70, |job| job, |_, _| Ok::<(), ()>(())), Ok(70));
    }

    #[test]
    fn nothing_is_delivered_after_an_error() {
        let deliver = |job, _| if job < 70 { Ok(()) } else { Err(job) };
        assert_eq!(JOBS.run(|_| true, |job| job, deliver), Err(70));
    }
}
