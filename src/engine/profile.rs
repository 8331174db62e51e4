//! Where the time of a search goes, and how far its tasks could be spread.
//!
//! A *job* is what a [`Workers`](super::Workers) does between two barriers, and a *task* is one numbered
//! part of it. [`record`] times the jobs that its own thread starts. Without it, a job or a task
//! costs one look at a thread-local variable.

// Only the command line records.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::lock;

/// Gives the processor time that the calling thread has used.
pub(crate) type Clock = fn() -> Duration;

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
    static IS_EXPANDING: Cell<bool> = const { Cell::new(false) };
    static TASK_TIMES: RefCell<Option<TaskTimes>> = const { RefCell::new(None) };
    /// How long this thread has ever spent in the file system.
    static ON_DISK: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// The seconds of a search, by what the average worker was doing. They add up to the whole.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Breakdown {
    /// In tasks that make successors.
    pub expand: f64,
    /// In all other tasks.
    pub settle: f64,
    pub disk: f64,
    /// With no task, in a job that others were still at.
    pub waiting: f64,
    /// Between jobs, and in those too small to share.
    pub serial: f64,
}

/// The seconds of processor time in a search, and how they would fall if each worker had a core.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// On the calling thread alone.
    pub serial: f64,
    /// In the tasks of shared jobs.
    pub shared: f64,
    /// From the start to the end of those jobs.
    pub span: f64,
    pub jobs: u64,
    pub tasks: u64,
}

impl Schedule {
    /// How many times faster those cores are than one core that does the same tasks.
    pub fn speedup(&self) -> f64 {
        (self.serial + self.shared) / (self.serial + self.span)
    }

    /// The serial part of the work, as in Amdahl's law.
    pub fn serial_fraction(&self) -> f64 {
        self.serial / (self.serial + self.shared)
    }
}

struct Recorder {
    clock: Option<Clock>,
    breakdown: Breakdown,
    schedule: Schedule,
    /// When the calling thread was last left alone.
    alone_since: Moment,
}

/// Runs `search` and measures it. Only with a `clock` is each task timed, and the schedule filled in.
pub(crate) fn record<T>(
    clock: Option<Clock>,
    search: impl FnOnce() -> T,
) -> (T, Breakdown, Schedule) {
    let (breakdown, schedule) = Default::default();
    RECORDER.set(Some(Recorder { clock, breakdown, schedule, alone_since: Moment::now(clock) }));
    let outcome = search();
    let mut recorder = RECORDER.take().expect("every job gives the recorder back");
    recorder.count_serial(Moment::now(clock));
    (outcome, recorder.breakdown, recorder.schedule)
}

impl Recorder {
    fn count_serial(&mut self, until: Moment) {
        let spent = until.since(self.alone_since);
        self.breakdown.serial += spent.busy;
        self.breakdown.disk += spent.disk;
        self.schedule.serial += spent.processor;
    }
}

/// Counts the jobs that this thread starts as expansion, for as long as it lives.
pub(super) struct Expanding(bool);

impl Expanding {
    pub fn begin() -> Self {
        Self(IS_EXPANDING.replace(true))
    }
}

impl Drop for Expanding {
    fn drop(&mut self) {
        IS_EXPANDING.set(self.0);
    }
}

/// Counts `operation` as time on disk.
pub(super) fn on_disk<T>(operation: impl FnOnce() -> T) -> T {
    let (started, outcome) = (Instant::now(), operation());
    ON_DISK.set(ON_DISK.get() + started.elapsed());
    outcome
}

/// Notes that this thread starts `task`, or has found none left.
pub(super) fn start_task(task: Option<usize>) {
    TASK_TIMES.with_borrow_mut(|times| times.iter_mut().for_each(|times| times.start_task(task)));
}

/// Times one job, if it is being recorded.
pub(super) struct Stopwatch(Option<TimedJob>);

struct TimedJob {
    recorder: Recorder,
    /// When the calling thread began its own part.
    started: Mutex<Moment>,
    workers: Mutex<Vec<(Spent, Option<TaskTimes>)>>,
}

impl Stopwatch {
    /// It does nothing unless this thread is recording.
    pub fn new() -> Self {
        Self(RECORDER.take().map(|recorder| {
            let started = Mutex::new(recorder.alone_since);
            TimedJob { recorder, started, workers: Mutex::default() }
        }))
    }

    /// Ends the serial part, which includes calling the helpers. The calling thread must do it.
    pub fn start(&self) {
        if let Some(job) = &self.0 {
            *lock(&job.started) = Moment::now(job.recorder.clock);
        }
    }

    /// Runs one worker's part of the job.
    pub fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(TimedJob { recorder, workers, .. }) = &self.0 else { return work() };
        let began = Moment::now(None);
        TASK_TIMES.set(recorder.clock.map(TaskTimes::new));
        let outcome = work();
        start_task(None);
        let worker = (Moment::now(None).since(began), TASK_TIMES.take());
        lock(workers).push(worker);
        outcome
    }

    /// Accounts for the job, which `size` workers have finished.
    pub fn stop(self, size: usize) {
        let Some(TimedJob { mut recorder, started, workers }) = self.0 else { return };
        let (started, workers) = (*lock(&started), lock(&workers));
        recorder.count_serial(started);

        let mean = |part: fn(&Spent) -> f64| {
            workers.iter().map(|(spent, _)| part(spent)).sum::<f64>() / size as f64
        };
        let (busy, disk) = (mean(|spent| spent.busy), mean(|spent| spent.disk));
        let Breakdown { expand, settle, .. } = &mut recorder.breakdown;
        *(if IS_EXPANDING.get() { expand } else { settle }) += busy;
        recorder.breakdown.disk += disk;
        recorder.breakdown.waiting += (started.wall.elapsed().as_secs_f64() - busy - disk).max(0.0);

        let times = workers.iter().filter_map(|(_, times)| times.as_ref());
        recorder.schedule.add(&Vec::from_iter(times.filter(|times| !times.tasks.is_empty())), size);
        recorder.alone_since = Moment::now(recorder.clock);
        RECORDER.set(Some(recorder));
    }
}

impl Schedule {
    /// Adds a job on `cores` cores, from the `times` of the workers that took part.
    ///
    /// With fewer real cores, few workers get a task. So each core is charged what those few spent,
    /// on average, in getting ready and in clearing up.
    fn add(&mut self, times: &[&TaskTimes], cores: usize) {
        let mut tasks: Vec<_> = times.iter().flat_map(|times| &times.tasks).collect();
        tasks.sort_unstable();
        let sizes = tasks.iter().map(|&&(_, size)| size);
        let overhead: Duration = times.iter().map(|times| times.overhead).sum();
        self.shared += sizes.clone().sum::<Duration>().as_secs_f64();
        self.span += (span(sizes, cores) + overhead / times.len().max(1) as u32).as_secs_f64();
        self.jobs += 1;
        self.tasks += tasks.len() as u64;
    }
}

/// How long `tasks` take if each in turn goes to the first of `cores` cores to be free.
fn span(tasks: impl Iterator<Item = Duration>, cores: usize) -> Duration {
    let mut free_at = BinaryHeap::from(vec![Reverse(Duration::ZERO); cores]);
    for task in tasks {
        free_at.peek_mut().into_iter().for_each(|mut first| first.0 += task);
    }
    free_at.into_iter().map(|Reverse(time)| time).max().unwrap_or_default()
}

/// The processor time of one worker in one job.
struct TaskTimes {
    clock: Clock,
    /// What one reading of the clock costs, which is no part of any task.
    reading: Duration,
    /// The task in hand, and the time when it was taken.
    current: (Option<usize>, Duration),
    /// Each task's number, with its time.
    tasks: Vec<(usize, Duration)>,
    /// The time with no task in hand.
    overhead: Duration,
}

impl TaskTimes {
    fn new(clock: Clock) -> Self {
        let readings = [(); 4].map(|()| clock());
        let reading = readings.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or_default();
        Self {
            clock,
            reading,
            current: (None, clock()),
            tasks: Vec::new(),
            overhead: Duration::ZERO,
        }
    }

    fn start_task(&mut self, task: Option<usize>) {
        let now = (self.clock)();
        match std::mem::replace(&mut self.current, (task, now)) {
            (Some(done), since) => {
                self.tasks.push((done, now.saturating_sub(since + self.reading)))
            }
            (None, since) => self.overhead += now.saturating_sub(since),
        }
    }
}

/// The clocks of one thread.
#[derive(Clone, Copy)]
struct Moment {
    wall: Instant,
    disk: Duration,
    processor: Duration,
}

/// The seconds between two moments. `busy` and `disk` add up to those of the wall clock.
struct Spent {
    busy: f64,
    disk: f64,
    processor: f64,
}

impl Moment {
    fn now(clock: Option<Clock>) -> Self {
        let processor = clock.map_or(Duration::ZERO, |clock| clock());
        Self { wall: Instant::now(), disk: ON_DISK.get(), processor }
    }

    fn since(self, earlier: Self) -> Spent {
        let disk = self.disk - earlier.disk;
        Spent {
            busy: (self.wall - earlier.wall).saturating_sub(disk).as_secs_f64(),
            disk: disk.as_secs_f64(),
            processor: self.processor.saturating_sub(earlier.processor).as_secs_f64(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Parallelism, Workers};

    thread_local! {
        static USED: Cell<u64> = const { Cell::new(0) };
    }

    fn spend(seconds: u64) {
        USED.set(USED.get() + seconds);
    }

    #[test]
    fn tasks_go_in_order_to_the_first_free_core() {
        let on = |cores, tasks: [u64; 4]| span(tasks.map(Duration::from_secs).into_iter(), cores);
        assert_eq!([1, 2, 9].map(|cores| on(cores, [3, 1, 1, 1]).as_secs()), [6, 3, 3]);
        assert_eq!(on(2, [1, 1, 1, 3]).as_secs(), 4);
    }

    #[test]
    fn a_schedule_is_that_of_a_core_for_each_worker() {
        let workers = Workers::new(Some(4), || ());
        let job = |parallelism, tasks: &[u64]| {
            let task = |(): &mut (), number: usize| {
                spend(tasks[number]);
                Ok(())
            };
            assert!(workers.for_each(parallelism, tasks.len(), &task).is_ok());
        };
        let ((), _, schedule) = record(Some(|| Duration::from_secs(USED.get())), || {
            spend(1);
            job(Parallelism::AllWorkers, &[2; 9]);
            job(Parallelism::CallingThread, &[1, 1]);
            job(Parallelism::AllWorkers, &[1, 7]);
            job(Parallelism::AllWorkers, &[1]);
        });
        assert_eq!((schedule.serial, schedule.shared, schedule.span), (4.0, 26.0, 13.0));
        assert_eq!((schedule.jobs, schedule.tasks), (2, 11));
        assert_eq!((schedule.speedup(), schedule.serial_fraction()), (30.0 / 17.0, 4.0 / 30.0));
    }
}
