//! Progress on standard error: a live bar on a terminal, and elsewhere a line now and then.
//!
//! Searches only record where they are. The drawing is done by whoever calls [`Meter::tick`], so
//! it goes on through a long layer, and a short run never sets up a bar.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::signals::Signals;
use super::{failure, memory, process};
use crate::analysis::{Event, Options, Phase, Progress};
use crate::render::numbers::{bytes, counted, duration, grouped, rate};

/// How often progress and signals are looked at.
const TICK: Duration = Duration::from_millis(60);
/// How long a run lasts before it gets a bar.
const BAR_AFTER: Duration = Duration::from_millis(200);
/// The time before the first plain line. The gaps double up to [`LONGEST_GAP`].
const FIRST_GAP: Duration = Duration::from_secs(2);
const LONGEST_GAP: Duration = Duration::from_secs(60);
/// The steps of a full bar.
const BAR_STEPS: u64 = 1000;

/// Starts the thread that draws progress and polls the signals. The process exits without
/// joining it.
pub fn watch(signals: &Signals, meter: Option<Arc<Meter>>) {
    let (polled, meter) = (signals.clone(), meter.filter(|_| process::is_first()));
    let watcher = thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(TICK);
            polled.poll();
            meter.iter().for_each(|meter| meter.tick());
        }
    });
    if watcher.is_ok() {
        signals.stop_gracefully();
    }
}

/// How far a command has come.
pub struct Meter {
    began: Instant,
    puzzles: usize,
    state: Mutex<State>,
}

struct State {
    puzzles_done: usize,
    /// When the last of those was done, counted from the start.
    last_done: Duration,
    /// Those that have been given.
    warnings: Vec<&'static str>,
    search: Option<Search>,
    /// When to draw next, counted from the start.
    due: Duration,
    /// The bar, while it is on the screen.
    bar: Option<ProgressBar>,
}

/// The running search's current phase.
struct Search {
    latest: Progress,
    /// When the phase first reported, and its states then, which a resumed run did not find.
    first: (Instant, u64),
    /// States a second, between the first report and the latest.
    rate: Option<f64>,
}

impl Meter {
    /// A meter for a command that runs on this many `puzzles`.
    pub fn new(puzzles: usize) -> Self {
        let state = State {
            puzzles_done: 0,
            last_done: Duration::ZERO,
            search: None,
            due: BAR_AFTER,
            bar: None,
            warnings: Vec::new(),
        };
        Self { began: Instant::now(), puzzles, state: Mutex::new(state) }
    }

    /// Makes the searches with `options` report to this meter.
    pub fn attach(self: &Arc<Self>, options: &mut Options) {
        let meter = self.clone();
        options.observer = Some(Arc::new(move |event| meter.observe(event)));
    }

    /// Records what a search tells its observer.
    fn observe(&self, event: &Event) {
        match event {
            Event::Progress(progress) => self.lock().record(progress),
            Event::LowDisk { needed, free } => self.without_bar(|| {
                let (needed, free) = (bytes(*needed), bytes(*free));
                failure::warn(&format!(
                    "the next layer needs about {needed} of disk, and only {free} is free"
                ));
            }),
            Event::NoLocks => self.warn_once(
                "the work directory's file system has no locks: make sure that no other run uses \
                 the directory while this one does",
            ),
            Event::NoDirectorySync => self.warn_once(
                "the work directory's file system cannot sync a directory: a checkpoint may not \
                 survive a power cut",
            ),
        }
    }

    /// Gives a warning, unless the search of another puzzle has given it.
    fn warn_once(&self, message: &'static str) {
        let mut state = self.lock();
        if !state.warnings.contains(&message) {
            state.warnings.push(message);
            drop(state);
            self.without_bar(|| failure::warn(message));
        }
    }

    /// Records that a puzzle is done with.
    pub fn finish_puzzle(&self) {
        let mut state = self.lock();
        state.puzzles_done += 1;
        state.last_done = self.began.elapsed();
        state.search = None;
        if state.puzzles_done == self.puzzles {
            state.hide();
        }
    }

    /// Clears the bar, and shows nothing more.
    pub fn close(&self) {
        self.lock().hide();
    }

    /// Keeps the bar off the screen while `print` runs.
    pub fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut state = self.lock();
        state.clear_bar();
        print()
    }

    /// Shows the progress, if it is time to and nothing else is being printed.
    pub fn tick(&self) {
        let Ok(mut state) = self.state.try_lock() else { return };
        let elapsed = self.began.elapsed();
        if elapsed < state.due {
            return;
        }
        let (line, fraction) = self.describe(&state, elapsed);
        if ProgressDrawTarget::stderr().is_hidden() {
            if elapsed >= FIRST_GAP {
                let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
            }
            state.due = (elapsed + elapsed.min(LONGEST_GAP)).max(FIRST_GAP);
        } else {
            state.draw_bar(line, fraction);
        }
    }

    /// The progress in words, and the fraction that is done if the total is known.
    fn describe(&self, state: &State, elapsed: Duration) -> (String, Option<f64>) {
        let mut parts = Vec::new();
        let (mut fraction, mut left) = (None, None);
        if let Some(Search { latest, rate: speed, .. }) = &state.search {
            let depth =
                |phase| format!("{phase} {}, {}", latest.depth, counted(latest.states, "state"));
            parts.push(match latest.phase {
                Phase::Forward => depth("depth"),
                Phase::Backward => depth("back from the goal, depth"),
                Phase::Tracing => depth("tracing, depth"),
                Phase::Building => depth("building a pattern database, depth"),
                Phase::Deepening => {
                    format!("trying length {}, {}", latest.depth, counted(latest.states, "node"))
                }
                Phase::Surveying => {
                    let all = counted(latest.total.unwrap_or_default(), "layout");
                    format!("{} of {all}", grouped(latest.states))
                }
            });
            parts.extend(latest.hardest.map(|length| format!("hardest so far {length}")));
            parts.extend(speed.map(rate));
            parts.extend(
                (latest.disk_bytes > 0).then(|| format!("disk {}", bytes(latest.disk_bytes))),
            );
            if let Some(total) = latest.total {
                let (done, total) = (latest.states as f64, total as f64);
                fraction = Some(done / total);
                left = speed.and_then(|it| Duration::try_from_secs_f64((total - done) / it).ok());
            }
        }
        if self.puzzles > 1 {
            let done = state.puzzles_done;
            parts.insert(0, format!("{} of {} puzzles", grouped(done), grouped(self.puzzles)));
            let share = done as f64 / self.puzzles as f64;
            (fraction, left) = (Some(share), time_left_in_list(share, state.last_done, elapsed));
        }
        parts.push(format!("memory {}", bytes(memory::resident())));
        parts.push(match left {
            Some(left) => format!("{} left", duration(left.max(Duration::from_secs(1)))),
            None => duration(elapsed),
        });
        (parts.join(", "), fraction)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The time left in a list, of which a `share` was done at the time `last_done`. It is unknown once
/// a slow puzzle has taken longer than all the rest were expected to.
fn time_left_in_list(share: f64, last_done: Duration, elapsed: Duration) -> Option<Duration> {
    Duration::try_from_secs_f64(last_done.as_secs_f64() / share).ok()?.checked_sub(elapsed)
}

impl State {
    fn record(&mut self, progress: &Progress) {
        let now = Instant::now();
        let same_phase = self.search.take().filter(|Search { latest, .. }| {
            latest.phase == progress.phase && latest.states <= progress.states
        });
        let first = same_phase.map_or((now, progress.states), |search| search.first);
        let (seconds, found) =
            ((now - first.0).as_secs_f64(), progress.states.saturating_sub(first.1));
        let rate = (seconds > 0.0).then(|| found as f64 / seconds);
        self.search = Some(Search { latest: progress.clone(), first, rate });
    }

    fn draw_bar(&mut self, line: String, fraction: Option<f64>) {
        let template = match fraction {
            Some(_) => "{spinner:.cyan} {wide_msg}\n  {bar:40.cyan} {percent}%",
            None => "{spinner:.cyan} {wide_msg}",
        };
        let Ok(style) = ProgressStyle::with_template(template) else { return };
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(BAR_STEPS));
        bar.set_style(style.progress_chars("━╸─"));
        bar.set_message(line);
        bar.update(|bar| bar.set_pos((fraction.unwrap_or(0.0) * BAR_STEPS as f64) as u64));
    }

    fn clear_bar(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn hide(&mut self) {
        self.clear_bar();
        self.due = Duration::MAX;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_that_a_slow_puzzle_has_outlasted_is_dropped() {
        let seconds = Duration::from_secs;
        assert_eq!(time_left_in_list(0.5, seconds(4), seconds(5)), Some(seconds(3)));
        assert_eq!(time_left_in_list(0.9, seconds(1), seconds(2)), None);
        assert_eq!(time_left_in_list(0.0, seconds(0), seconds(2)), None);
    }
}
