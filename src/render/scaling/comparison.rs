//! Benchmarks that were saved as JSON, set side by side.

use serde::Deserialize;

use super::Spread;
use super::plot::{self, Curve, Mark};
use super::text::table;
use crate::render::escape::printable;
use crate::render::numbers::{counted, rate};

/// The parts of a benchmark's JSON that are compared. A field that the first release lacks is optional.
#[derive(Deserialize)]
pub struct Recorded {
    version: String,
    cpu: Option<String>,
    cpus: usize,
    build: String,
    date: Option<String>,
    score: Option<f64>,
    noisy: Option<bool>,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Run {
    puzzle: String,
    index: Option<usize>,
    metric: String,
    engine: String,
    states: u64,
    signature: String,
    symmetry: Option<String>,
    spilled_bytes: f64,
    threads: usize,
    oversubscribed: bool,
    states_per_second: f64,
    states_per_second_min: f64,
    states_per_second_max: f64,
}

/// Benchmarks, each with its name, that have some work in common.
pub struct Comparison(Vec<(String, Recorded)>);

impl Recorded {
    pub fn parse(text: &str) -> Result<Self, String> {
        let recorded: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let is_sound = |run: &Run| {
            let Spread { least, median, most } = run.rate();
            run.threads > 0 && [1e-6, least, median, most, 1e18].is_sorted()
        };
        let is_sound = recorded.runs.iter().all(is_sound);
        is_sound.then_some(recorded).ok_or_else(|| "a run has impossible figures".to_owned())
    }

    fn runs_of<'a>(&'a self, work: &'a Run) -> impl Iterator<Item = &'a Run> {
        self.runs.iter().filter(|run| run.is_same_work(work))
    }

    /// One run of each different work.
    fn works(&self) -> Vec<&Run> {
        let mut works = Vec::<&Run>::new();
        for run in &self.runs {
            works.extend((!works.iter().any(|work| work.is_same_work(run))).then_some(run));
        }
        works
    }
}

impl Run {
    /// The signature stands for the puzzle and the depth, whatever the puzzle's file was called.
    fn is_same_work(&self, other: &Self) -> bool {
        let symmetries = self.symmetry.as_ref().zip(other.symmetry.as_ref());
        (self.states, &self.signature, &self.metric, &self.engine)
            == (other.states, &other.signature, &other.metric, &other.engine)
            && symmetries.is_none_or(|(own, other)| own == other)
            && self.has_spilled() == other.has_spilled()
    }

    fn has_spilled(&self) -> bool {
        self.spilled_bytes > 0.0
    }

    fn rate(&self) -> Spread {
        let (least, most) = (self.states_per_second_min, self.states_per_second_max);
        Spread { least, median: self.states_per_second, most }
    }

    fn describe(&self) -> String {
        let Self { metric, engine, .. } = self;
        let (title, states) =
            (super::title(&self.puzzle, self.index), counted(self.states, "state"));
        let symmetry =
            self.symmetry.iter().filter(|it| *it != "auto").map(|it| format!(", symmetry {it}"));
        let spilled = if self.has_spilled() { ", spilled to disk" } else { "" };
        format!(
            "{title} ({states}, {metric} metric, {engine} engine{}{spilled})",
            String::from_iter(symmetry)
        )
    }
}

impl Comparison {
    /// Fails, with a list of the work of each, unless some work is in all.
    pub fn new(all: Vec<(String, Recorded)>) -> Result<Self, String> {
        let comparison = Self(all);
        if comparison.common().is_empty() {
            Err(comparison.others().join("; "))
        } else {
            Ok(comparison)
        }
    }

    fn is_common(&self, work: &Run) -> bool {
        self.0.iter().all(|(_, recorded)| recorded.runs_of(work).next().is_some())
    }

    fn common(&self) -> Vec<&Run> {
        self.0[0].1.works().into_iter().filter(|work| self.is_common(work)).collect()
    }

    /// For each benchmark that has work which some other lacks, a sentence that names it.
    fn others(&self) -> Vec<String> {
        let of_one = |(name, recorded): &(String, Recorded)| {
            let works = recorded.works().into_iter().filter(|work| !self.is_common(work));
            let works = Vec::from_iter(works.map(Run::describe));
            (!works.is_empty()).then(|| format!("{name} has {}", works.join(" and ")))
        };
        self.0.iter().filter_map(of_one).collect()
    }

    /// The machines, and a table of rates for each work in common.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for ((name, recorded), number) in self.0.iter().zip(1..) {
            let Recorded { version, cpu, cpus, build, date, score, noisy, .. } = recorded;
            let parts = [
                cpu.clone(),
                Some(format!("{}, statewave {version}, {build} build", counted(cpus, "CPU"))),
                date.clone(),
                score.map(|score| format!("score {score:.1}")),
                noisy.filter(|&noisy| noisy).map(|_| "noisy".to_owned()),
            ];
            let about = Vec::from_iter(parts.into_iter().flatten()).join(", ");
            text += &(printable(&format!("#{number} {name}: {about}")) + "\n");
        }
        for work in self.common() {
            text += &format!("\n{}\n{}", printable(&work.describe()), self.rates(work));
        }
        for others in self.others() {
            text += &format!("\nNot compared, as different work: {}.\n", printable(&others));
        }
        text
    }

    fn rates(&self, work: &Run) -> String {
        let runs = || self.0.iter().map(|(_, recorded)| recorded.runs_of(work));
        let mut threads = Vec::from_iter(runs().flatten().map(|run| Some(run.threads)));
        threads.sort_unstable();
        threads.dedup();
        let row = |threads: Option<usize>| {
            let rates = Vec::from_iter(runs().map(|runs| {
                let runs = runs.filter(|run| threads.is_none_or(|it| it == run.threads));
                runs.map(|run| run.states_per_second).reduce(f64::max)
            }));
            let ratios = rates[1..].iter().map(|it| Some(format!("{:.2}", (*it)? / rates[0]?)));
            let cells = rates.iter().map(|it| it.map(rate)).chain(ratios);
            let label = threads.map_or_else(|| "best".to_owned(), |it| it.to_string());
            [label]
                .into_iter()
                .chain(cells.map(|it| it.unwrap_or_else(|| "-".to_owned())))
                .collect()
        };
        let rates = (1..=self.0.len()).map(|number| format!("#{number} states/s"));
        let ratios = (2..=self.0.len()).map(|number| format!("#{number} ÷ #1"));
        let names = Vec::from_iter(["threads".to_owned()].into_iter().chain(rates).chain(ratios));
        table(
            &Vec::from_iter(names.iter().map(String::as_str)),
            threads.into_iter().chain([None]).map(row),
        )
    }

    /// A curve for each work in common on each machine.
    pub fn plot(&self) -> String {
        let mut curves = Vec::new();
        for work in self.common() {
            for (name, recorded) in &self.0 {
                let mark = |run: &Run| Mark {
                    threads: run.threads,
                    rate: run.rate(),
                    is_hollow: run.oversubscribed,
                };
                let mut marks = Vec::from_iter(recorded.runs_of(work).map(mark));
                marks.sort_by_key(|mark| mark.threads);
                let title = format!("{} in {name}", super::title(&work.puzzle, work.index));
                curves.push(Curve { title, marks, bounds: Vec::new() });
            }
        }
        let about = |(name, it): &(String, Recorded)| {
            format!(
                "{name}: {}, {}",
                it.cpu.as_deref().unwrap_or("unknown processor"),
                counted(it.cpus, "CPU")
            )
        };
        plot::document(&Vec::from_iter(self.0.iter().map(about)).join("; "), &curves)
    }
}
