//! The runs of one puzzle, within its time.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use super::topology::Topology;
use super::trial::{Trial, TrialError};
use crate::cli::failure::{self, Failure};
use crate::cli::signals::Signals;
use crate::cli::status::Status;
use crate::render::Subject;
use crate::render::numbers::{counted, grouped, listed};
use crate::render::scaling::{Bound, Counts, Point, Sample, Series};

/// A depth limit that no search reaches.
const ANY_DEPTH: usize = u32::MAX as usize;

/// Runs the same trials on each puzzle.
pub struct Runner<'a> {
    /// The numbers of cores to find a bound for.
    pub cores: &'a [usize],
    pub repeats: usize,
    pub cpus: usize,
    /// The CPUs to bind threads to, if they are to be bound.
    pub pinning: Option<&'a Topology>,
    pub quiet: bool,
    pub signals: &'a Signals,
}

/// A puzzle to measure.
pub struct Assignment {
    pub subject: Subject,
    pub trial: Trial,
    /// Ascending, and not empty.
    pub threads: Vec<usize>,
    /// Its share of any budget, and the part of that share which its first run may take.
    pub share: f64,
    pub first_run_share: f64,
    pub is_scored: bool,
    /// Whether it is the same on every machine, however small that makes it.
    pub is_fixed: bool,
}

/// One run of a puzzle after its first.
#[derive(Clone, Copy)]
enum Turn {
    /// On the threads of the point at this place.
    Repeat {
        point: usize,
        repeat: usize,
    },
    Bound {
        cores: usize,
    },
}

impl Runner<'_> {
    /// Measures `work`, and leaves out the runs that would not end within `time`. The repeats take turns
    /// with the numbers of threads, so that a machine whose speed drifts treats all alike.
    pub fn measure(&self, work: Assignment, time: Option<Duration>) -> Result<Series, Failure> {
        let Assignment { subject, mut trial, threads, first_run_share, is_scored, .. } = work;
        let (name, started, asked_depth) = (subject.name.clone(), Instant::now(), trial.max_depth);
        let left = || time.map(|time| time.saturating_sub(started.elapsed()));

        // 1. Run on the most threads. If that takes too long, search only as deep as it came.
        let (last, most) = (threads.len() - 1, threads[threads.len() - 1]);
        (trial.threads, trial.time_limit) = (most, time.map(|it| it.mul_f64(first_run_share)));
        let first = self.run_first(&mut trial).map_err(|it| self.explain(&name, most, it))?;
        let (counts, fastest) = (first.counts, first.seconds);
        let mut points =
            Vec::from_iter(threads.iter().map(|&threads| Point { threads, samples: Vec::new() }));
        points[last].samples.push(first);

        // 2. Make the other runs, the most valuable first.
        let round = |repeat| (0..=last).rev().map(move |point| Turn::Repeat { point, repeat });
        let bounds = self.cores.iter().map(|&cores| Turn::Bound { cores });
        let turns = round(1).skip(1).chain(bounds).chain((2..=self.repeats).flat_map(round));
        let mut bounds = Vec::new();
        for turn in turns {
            let (threads, purpose, known) = match turn {
                Turn::Repeat { point, repeat } => {
                    let known = points[point].samples.first().map(|it| it.seconds);
                    (threads[point], format!("run {repeat} of {}", self.repeats), known)
                }
                Turn::Bound { cores } => (cores, "timing each task".to_owned(), None),
            };
            let slowdown = most.min(self.cpus) as f64 / threads.min(self.cpus) as f64;
            let times_tasks = matches!(turn, Turn::Bound { .. });
            let trial = Trial { threads, times_tasks, time_limit: left(), ..trial.clone() };
            let expected = known.unwrap_or(fastest * slowdown.max(1.0));
            let has_time = trial.time_limit.is_none_or(|left| left.as_secs_f64() >= expected);
            let sample = match has_time.then(|| self.run(&trial, &purpose)).transpose() {
                Ok(Some(sample)) => {
                    check(&name, (most, counts), (threads, sample.counts)).map(|()| Some(sample))?
                }
                Ok(None) | Err(TrialError::OutOfTime { .. }) => None,
                Err(TrialError::Refused(cause) | TrialError::OutOfMemory(cause)) if times_tasks => {
                    failure::note(&format!(
                        "{name} has no bound for {}: {cause}",
                        counted(threads, "core")
                    ));
                    None
                }
                Err(error) => return Err(self.explain(&name, threads, error)),
            };
            match turn {
                Turn::Repeat { point, .. } => points[point].samples.extend(sample),
                Turn::Bound { cores } => {
                    bounds.push(Bound { cores, schedule: sample.map(|it| it.schedule) })
                }
            }
        }

        let cut = trial.max_depth.filter(|&depth| Some(depth) != asked_depth);
        let sizing = self.economies(cut, &points);
        points.retain(|point| !point.samples.is_empty());
        Ok(Series {
            subject,
            max_depth: trial.max_depth,
            is_scored,
            is_cut: cut.is_some(),
            sizing,
            counts,
            points,
            bounds,
        })
    }

    /// Runs `trial`. If it runs out of time, changes it to go only as deep as it came, and runs that.
    fn run_first(&self, trial: &mut Trial) -> Result<Sample, TrialError> {
        let mut outcome = self.run(trial, "run 1");
        if let Err(TrialError::OutOfTime { depth: 0, engine }) = outcome
            && trial.max_depth.is_none()
        {
            // The time went on touching every page of the bitmaps. A search with a depth limit does not.
            outcome =
                self.run(&Trial { max_depth: Some(ANY_DEPTH), engine, ..trial.clone() }, "run 1");
        }
        let Err(TrialError::OutOfTime { depth, engine }) = outcome else { return outcome };
        (trial.max_depth, trial.engine, trial.time_limit) = (Some(depth.max(1)), engine, None);
        self.run(trial, "run 1")
    }

    /// What was given up for want of time: the depth at which the search was `cut`, and runs of `points`.
    fn economies(&self, cut: Option<usize>, points: &[Point]) -> Vec<String> {
        let with = |runs: std::ops::Range<usize>| {
            let points = points.iter().filter(|point| runs.contains(&point.samples.len()));
            Some(Vec::from_iter(points.map(|point| point.threads))).filter(|it| !it.is_empty())
        };
        let economies = [
            cut.map(|depth| format!("searched only to depth {depth}")),
            with(0..1).map(|threads| format!("not run on {}", listed(&threads, "thread"))),
            with(1..self.repeats)
                .map(|threads| format!("fewer runs on {}", listed(&threads, "thread"))),
        ];
        economies.into_iter().flatten().map(|it| it + ", to keep to the budget").collect()
    }

    /// Runs `trial`, with a line about it on a terminal for as long as it lasts.
    fn run(&self, trial: &Trial, purpose: &str) -> Result<Sample, TrialError> {
        let line = format!("{}, {purpose}", counted(trial.threads, "thread"));
        let show = |text: &str| {
            if !self.quiet && io::stderr().is_terminal() {
                let _ = write!(io::stderr(), "{text}\r");
            }
        };
        show(&line);
        let cpus = self.pinning.map(|topology| topology.spread(trial.threads)).unwrap_or_default();
        let outcome = Trial { cpus, ..trial.clone() }.run(self.signals);
        show(&" ".repeat(line.len()));
        outcome
    }

    fn explain(&self, name: &str, threads: usize, error: TrialError) -> Failure {
        let about = |cause: &str| format!("{name} on {}: {cause}", counted(threads, "thread"));
        match error {
            TrialError::Refused(cause) => Failure::bad_input(about(&cause)),
            TrialError::OutOfMemory(cause) => Failure::new(Status::Stopped, about(&cause))
                .help("raise --memory, or add --work-dir DIR or --max-depth N"),
            TrialError::OutOfTime { .. } => {
                Failure::new(Status::Stopped, about("it takes too long"))
            }
            TrialError::Failed(cause) => Failure::new(Status::Failed, about(&cause)),
            TrialError::Interrupted => {
                Failure::new(self.signals.received().unwrap_or(Status::Interrupted), "")
            }
        }
    }
}

/// Fails unless two runs, each given by its threads and its counts, agree.
fn check(name: &str, first: (usize, Counts), second: (usize, Counts)) -> Result<(), Failure> {
    if first.1 == second.1 {
        return Ok(());
    }
    let [first, second] = [first, second].map(|(threads, Counts { states, signature })| {
        format!("{} states ({signature:08x}) on {}", grouped(states), counted(threads, "thread"))
    });
    Err(Failure::new(Status::Refuted, format!("two runs of {name} disagree: {first}, {second}"))
        .help("this is a fault of statewave or of this machine: please report it"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_disagree_are_a_failure() {
        let counts = Counts { states: 5, signature: 1 };
        assert!(check("a", (1, counts), (2, counts)).is_ok());
        for other in [Counts { states: 6, ..counts }, Counts { signature: 2, ..counts }] {
            assert_eq!(check("a", (1, counts), (2, other)).unwrap_err().status, Status::Refuted);
        }
    }
}
