//! How speed grows with threads: as a table, JSON, CSV and a plot.

mod comparison;
mod plot;
mod records;
pub mod text;

use serde::{Deserialize, Serialize};

pub use comparison::{Comparison, Recorded};
pub use plot::plot;
pub use records::{csv, json};

use super::Subject;
use crate::analysis::profile::{Breakdown, Schedule};
use crate::sort::ColdSort;

/// All that one `bench` command measured.
pub struct Benchmark {
    pub machine: Machine,
    /// When it began, in RFC 3339.
    pub date: String,
    /// The seconds that it was to keep to.
    pub budget: Option<f64>,
    pub is_pinned: bool,
    /// `auto`, `off` or `full`.
    pub symmetry: String,
    pub repeats: usize,
    pub bandwidth: Vec<Bandwidth>,
    /// Whether other programs, or a speed that varied, have made its figures unsure.
    pub is_noisy: bool,
    pub warnings: Vec<String>,
    pub series: Vec<Series>,
    /// Whether every puzzle that was asked for was measured.
    pub is_complete: bool,
}

/// The computer and the build.
#[derive(Serialize)]
pub struct Machine {
    /// The processor's name, where the system tells it.
    pub cpu: Option<String>,
    /// The CPUs that this process may use.
    pub cpus: usize,
    pub os: &'static str,
    pub arch: &'static str,
    /// `release` or `debug`.
    pub build: &'static str,
    /// `avx2` or `portable`.
    pub instructions: &'static str,
    #[serde(rename = "machine")]
    pub hardware: Hardware,
}

/// The parts of the computer that this process may use. Each is `None` where the system does not tell.
#[derive(Serialize)]
pub struct Hardware {
    pub sockets: Option<usize>,
    pub cores: Option<usize>,
    pub threads_per_core: Option<usize>,
    pub numa_nodes: Option<usize>,
    pub memory_bytes: Option<u64>,
    pub caches: Vec<Cache>,
}

/// So many equal caches.
#[derive(Clone, Serialize)]
pub struct Cache {
    pub level: u32,
    /// `data`, `instruction` or `unified`.
    pub kind: String,
    pub bytes: u64,
    pub count: usize,
}

/// How fast so many threads read and write memory.
#[derive(Serialize)]
pub struct Bandwidth {
    pub threads: usize,
    pub bytes_per_second: Option<f64>,
}

/// The runs of one puzzle, which all gave the same counts.
pub struct Series {
    pub subject: Subject,
    pub max_depth: Option<usize>,
    /// Whether it is part of the score.
    pub is_scored: bool,
    /// Whether the budget let it go less deep than was planned.
    pub is_cut: bool,
    /// How it was fitted to the machine and the budget, in words.
    pub sizing: Vec<String>,
    pub counts: Counts,
    /// From the fewest threads to the most. There is at least one.
    pub points: Vec<Point>,
    pub bounds: Vec<Bound>,
}

/// What a search counted.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub states: u64,
    /// A checksum of the depth table, the branching and the goal states.
    pub signature: u32,
}

/// The repeats with one number of threads. There is at least one.
pub struct Point {
    pub threads: usize,
    pub samples: Vec<Sample>,
}

/// One search, in a process of its own.
#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub counts: Counts,
    pub engine: String,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_memory_bytes: u64,
    pub spilled_bytes: u64,
    pub breakdown: Breakdown,
    pub schedule: Schedule,
}

/// The bound on the speed-up for a number of cores.
pub struct Bound {
    pub cores: usize,
    /// The task timings of a run with one thread for each core, if that run was possible.
    pub schedule: Option<Schedule>,
}

/// One measurement, summarised over the repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Spread {
    least: f64,
    median: f64,
    most: f64,
}

/// A run that is shorter than this measures mostly the cost of starting threads and of barriers.
const BRIEF_SECONDS: f64 = 0.1;
/// Longer runs whose repeats differ by more than this share were disturbed.
const STEADY_DEVIATION: f64 = 0.2;

impl Benchmark {
    /// The geometric mean of the best rates of the scored puzzles, in millions of states a second.
    fn score(&self) -> Option<f64> {
        let best = |series: &Series| {
            series.points.iter().map(|it| series.rate(it).median).fold(0.0, f64::max)
        };
        let scored = self.series.iter().filter(|series| series.is_scored);
        let is_as_planned = self.is_complete && !scored.clone().any(|series| series.is_cut);
        let logs = Vec::from_iter(scored.map(|series| (best(series) / 1e6).ln()));
        (is_as_planned && !logs.is_empty())
            .then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    }

    fn bandwidth_of(&self, point: &Point) -> Option<f64> {
        self.bandwidth.iter().find(|it| it.threads == point.threads)?.bytes_per_second
    }

    /// One checksum of the counts of all its puzzles.
    fn signature(&self) -> String {
        let bytes = self.series.iter().flat_map(|series| series.counts.signature.to_le_bytes());
        format!("{:08x}", crc32fast::hash(&Vec::from_iter(bytes)))
    }
}

impl Machine {
    fn is_oversubscribed_by(&self, point: &Point) -> bool {
        point.threads > self.cpus
    }

    /// `AMD EPYC 7B13, 2 CPUs, linux x86_64`
    fn describe(&self) -> String {
        let name = self.cpu.as_ref().map(|name| format!("{name}, ")).unwrap_or_default();
        format!("{name}{}, {} {}", super::numbers::counted(self.cpus, "CPU"), self.os, self.arch)
    }
}

impl Series {
    /// The point that the others are compared with.
    fn baseline(&self) -> &Point {
        &self.points[0]
    }

    fn rate(&self, point: &Point) -> Spread {
        point.seconds().dividing(self.counts.states as f64)
    }

    fn speedup(&self, point: &Point) -> Spread {
        point.seconds().dividing(self.baseline().seconds().median)
    }

    fn efficiency(&self, point: &Point) -> Spread {
        let share = self.baseline().threads as f64 / point.threads as f64;
        point.seconds().dividing(self.baseline().seconds().median * share)
    }

    fn title(&self) -> String {
        title(&self.subject.name, self.subject.index)
    }

    /// A warning, if it is too small for several threads to show their speed.
    pub fn smallness(&self) -> Option<String> {
        let point = self
            .points
            .last()
            .filter(|it| it.threads > 1 && it.seconds().median < BRIEF_SECONDS)?;
        let (title, threads, time) =
            (self.title(), point.threads, text::time(point.seconds().median));
        Some(format!(
            "{title} is too small to measure {threads} threads, which take {time}: use a larger puzzle or budget"
        ))
    }

    /// A warning, if the times of its repeats differ too much.
    pub fn unsteadiness(&self) -> Option<String> {
        let long =
            self.points.iter().map(Point::seconds).filter(|it| it.least >= 2.0 * BRIEF_SECONDS);
        let worst = long.map(Spread::deviation).fold(0.0, f64::max);
        let (title, percent) = (self.title(), 100.0 * worst);
        (worst > STEADY_DEVIATION)
            .then(|| format!("the machine's speed varies: runs of {title} differ by {percent:.0}%"))
    }
}

/// The `name` of a puzzle, and its place if it is one of a list.
fn title(name: &str, index: Option<usize>) -> String {
    index.map_or_else(|| name.to_owned(), |index| format!("{name} (puzzle {index})"))
}

impl Point {
    fn spread(&self, figure: impl Fn(&Sample) -> f64) -> Spread {
        Spread::of(self.samples.iter().map(figure).collect())
    }

    fn seconds(&self) -> Spread {
        self.spread(|sample| sample.seconds)
    }

    fn engine(&self) -> &str {
        &self.samples[0].engine
    }

    /// The share of the time that went to each of [`PARTS`], over all the repeats.
    fn shares(&self) -> [f64; 5] {
        let seconds = |&Sample { breakdown: it, .. }: &Sample| {
            [it.expand, it.settle, it.disk, it.waiting, it.serial]
        };
        let whole: f64 = self.samples.iter().flat_map(seconds).sum();
        std::array::from_fn(|part| {
            self.samples.iter().map(|sample| seconds(sample)[part]).sum::<f64>() / whole
        })
    }
}

const PARTS: [&str; 5] = ["expand", "settle", "disk", "waiting", "serial"];

impl Spread {
    fn of(mut values: Vec<f64>) -> Self {
        values.cold_sort_by(f64::total_cmp);
        let last = values.len() - 1;
        let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
        Self { least: values[0], median, most: values[last] }
    }

    /// `amount` divided by this figure.
    fn dividing(self, amount: f64) -> Self {
        Self { least: amount / self.most, median: amount / self.median, most: amount / self.least }
    }

    /// How far the farthest repeat is from the median, as a share of it.
    fn deviation(self) -> f64 {
        (self.most - self.median).max(self.median - self.least) / self.median
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_is_the_median_and_the_extremes() {
        let odd = Spread::of(vec![8.0, 1.0, 2.0]);
        assert_eq!(odd, Spread { least: 1.0, median: 2.0, most: 8.0 });
        assert_eq!(odd.dividing(8.0), Spread { least: 1.0, median: 4.0, most: 8.0 });
        assert_eq!(odd.deviation(), 3.0);
        assert_eq!(Spread::of(vec![4.0, 1.0, 2.0, 9.0]).median, 3.0);
    }
}
