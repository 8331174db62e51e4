//! `statewave bench`: from its flags to its reports. `docs/scaling.md` has the method.

mod assignments;
mod bandwidth;
mod compare;
mod flags;
mod load;
mod machine;
mod runner;
mod sizing;
mod topology;
mod trial;

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use clap::ValueEnum;
pub use flags::Flags;
use load::Load;
use runner::{Assignment, Runner};
use sizing::{Resources, doublings};
use topology::Topology;

use super::ending::{self, Content};
use super::failure::{self, Failure};
use super::input::is_dash;
use super::output::{self, OutputFile};
use super::signals::Signals;
use super::status::Status;
use super::{memory, progress};
use crate::render::numbers::listed;
use crate::render::scaling::{self, Bandwidth, Benchmark, Series, text};

const STANDARD_BUDGET: Duration = Duration::from_secs(60);
const STANDARD_CORES: [usize; 3] = [16, 64, 256];
/// The machine is busy if other programs take more than this share of its CPUs.
const QUIET_LOAD: f64 = 0.1;
/// To measure the bandwidth takes little of a budget if it passes over at most so many bytes for each second.
const BANDWIDTH_BYTES_PER_SECOND: f64 = 3e7;

/// Measures every puzzle. If one fails, those before it are still reported.
pub fn run(flags: &Flags, signals: &Signals) -> Result<Status, Failure> {
    if flags.trial {
        return trial::serve(signals);
    }
    let (started, paths) = (Instant::now(), flags.csv.iter().chain(&flags.svg));
    output::check_apart(paths.clone(), flags.json)?;
    let shows_tables = !flags.json && !paths.into_iter().any(|path| is_dash(path));
    let [csv, svg] = [(&flags.csv, ending::CSV), (&flags.svg, ending::SVG)]
        .map(|(path, content)| path.as_deref().map(|it| flags.reserve(it, content)));
    let (csv, svg) = (csv.transpose()?, svg.transpose()?);
    let show = |tables: String| if shows_tables { output::print(&tables) } else { Ok(()) };
    if !flags.compare.is_empty() {
        flags.positions.refuse()?;
        let comparison = compare::read(&flags.compare)?;
        svg.map_or(Ok(()), |mut file| file.write_whole(&comparison.plot()))?;
        return show(comparison.text()).map(|()| Status::Done);
    }

    // 1. Size the work.
    let topology = Topology::of_this_process();
    if flags.pin && topology.cpus.is_empty() {
        return Err(Failure::bad_input("this system does not let threads be pinned"));
    }
    let mut benchmark = flags.empty_benchmark(&topology);
    let (cpus, repeats) = (benchmark.machine.cpus, benchmark.repeats);
    let (threads, cores) = (flags.thread_counts(cpus), flags.core_counts(cpus));
    // The free memory is rounded, so that the work is the same from one run to the next.
    let memory =
        flags.memory.unwrap_or_else(|| memory::cap(None, 1).budget().next_power_of_two() / 4);
    let seconds = benchmark.budget.unwrap_or(f64::INFINITY);
    let keeps_threads = !flags.threads.is_empty();
    let resources = Resources {
        seconds,
        memory,
        cpus,
        threads: &threads,
        keeps_threads,
        repeats,
        cores: &cores,
    };
    let assignments = assignments::all(flags, &resources)?;

    // 2. Measure.
    if cfg!(debug_assertions) && !flags.quiet {
        failure::warn("this is a debug build: measure one that was built with --release");
    }
    progress::watch(signals, None);
    show(text::heading(&benchmark))?;
    let pinning = flags.pin.then_some(&topology);
    let mut load = Load::watch(topology.cpus.iter().map(|cpu| cpu.id).collect());
    benchmark.bandwidth = bandwidths(&resources, &topology, flags.pin);
    let runner = Runner { cores: &cores, repeats, cpus, pinning, quiet: flags.quiet, signals };
    let mut shares: f64 = assignments.iter().map(|work| work.share).sum();
    let outcome = assignments.into_iter().try_for_each(|work| {
        let left = flags.budget().map(|budget| budget.saturating_sub(started.elapsed()));
        let time = left.map(|left| left.mul_f64(work.share / shares.max(work.share)));
        shares -= work.share;
        let (plan, is_fixed) = (planned_sizing(&work, &threads), work.is_fixed);
        let mut series = runner.measure(work, time)?;
        series.sizing.splice(..0, plan);
        let shown = show(text::series(&benchmark, &series));
        add(&mut benchmark, series, is_fixed, load.take());
        shown
    });

    // 3. Report.
    benchmark.is_complete = outcome.is_ok();
    if benchmark.series.is_empty() {
        return outcome.map(|()| Status::Done);
    }
    let written = [
        csv.map_or(Ok(()), |mut file| file.write_whole(&scaling::csv(&benchmark))),
        svg.map_or(Ok(()), |mut file| file.write_whole(&scaling::plot(&benchmark))),
        if flags.json {
            output::print(&scaling::json(&benchmark))
        } else {
            show(text::ending(&benchmark))
        },
    ];
    let failures = written.into_iter().chain([outcome]).filter_map(Result::err);
    Ok(failures.inspect(Failure::print).map(|it| it.status).max().unwrap_or(Status::Done))
}

/// The bandwidth of each number of threads. More threads than CPUs have that of the CPUs.
fn bandwidths(resources: &Resources, topology: &Topology, is_pinned: bool) -> Vec<Bandwidth> {
    let affordable =
        (resources.memory / 2).min((resources.seconds * BANDWIDTH_BYTES_PER_SECOND) as u64);
    let bytes = bandwidth::bytes_for(&topology.caches).min(affordable);
    let of = |&threads: &usize| {
        let running = threads.min(resources.cpus);
        let cpus = if is_pinned { topology.spread(running) } else { Vec::new() };
        Bandwidth { threads, bytes_per_second: bandwidth::measure(running, &cpus, bytes) }
    };
    resources.threads.iter().map(of).collect()
}

/// How `work` was fitted to the machine beforehand, where `threads` are all that were asked for.
fn planned_sizing(work: &Assignment, threads: &[usize]) -> Vec<String> {
    let depth = work.trial.max_depth.map(|depth| format!(": to depth {depth}")).unwrap_or_default();
    let skipped = &threads[..threads.len() - work.threads.len()];
    let notes = [
        work.is_scored.then(|| format!("sized to this machine and the budget{depth}")),
        work.is_fixed.then(|| "the same on every machine".to_owned()),
        skipped
            .first()
            .map(|_| format!("not run on {}, which would be slow", listed(skipped, "thread"))),
    ];
    notes.into_iter().flatten().collect()
}

/// Adds `series`, during which other programs took this share of the CPUs, and warns of any doubt.
fn add(benchmark: &mut Benchmark, series: Series, is_fixed: bool, load: Option<f64>) {
    let busy = load.filter(|&load| load > QUIET_LOAD).map(|load| {
        format!("the machine is busy: other programs took {:.0}% of its CPUs", 100.0 * load)
    });
    let noise = busy.or_else(|| series.unsteadiness()).filter(|_| !benchmark.is_noisy);
    benchmark.is_noisy |= noise.is_some();
    for warning in noise.into_iter().chain(series.smallness().filter(|_| !is_fixed)) {
        failure::warn(&warning);
        benchmark.warnings.push(warning);
    }
    benchmark.series.push(series);
}

impl Flags {
    fn budget(&self) -> Option<Duration> {
        self.budget.or(self.puzzles.is_empty().then_some(STANDARD_BUDGET))
    }

    fn thread_counts(&self, cpus: usize) -> Vec<usize> {
        if self.threads.is_empty() { doublings(cpus) } else { ascending(self.threads.clone()) }
    }

    fn core_counts(&self, cpus: usize) -> Vec<usize> {
        if self.no_bounds || !self.cores.is_empty() {
            return ascending(self.cores.clone());
        }
        STANDARD_CORES
            .into_iter()
            .filter(|&cores| cores > cpus || !self.puzzles.is_empty())
            .collect()
    }

    fn empty_benchmark(&self, topology: &Topology) -> Benchmark {
        let symmetry = self.symmetry.to_possible_value().map(|it| it.get_name().to_owned());
        Benchmark {
            machine: machine::describe(topology),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            budget: self.budget().map(|budget| budget.as_secs_f64()),
            is_pinned: self.pin,
            symmetry: symmetry.unwrap_or_default(),
            repeats: self.repeats.into(),
            bandwidth: Vec::new(),
            is_noisy: false,
            warnings: Vec::new(),
            series: Vec::new(),
            is_complete: false,
        }
    }

    /// Checks that `path` suits its `content`, can be written, and is none of the input files.
    fn reserve(&self, path: &Path, content: Content) -> Result<OutputFile, Failure> {
        content.check_name(path)?;
        let mut file = OutputFile::reserve(path, Path::new(""))?;
        for input in self.puzzles.iter().chain(&self.positions.starts).chain(&self.compare) {
            file = OutputFile::reserve(path, input)?;
        }
        Ok(file)
    }
}

fn ascending(mut counts: Vec<usize>) -> Vec<usize> {
    counts.sort_unstable();
    counts.dedup();
    counts
}
