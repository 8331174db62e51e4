//! A benchmark for people, in parts that can be printed as they are measured.

use std::time::Duration;

use super::{Benchmark, Bound, Hardware, Machine, PARTS, Point, Series, Spread};
use crate::render::escape::printable;
use crate::render::numbers::{bytes, counted, grouped, rate};

/// The machine and the build.
pub fn heading(Benchmark { machine, repeats, budget, is_pinned, .. }: &Benchmark) -> String {
    let (version, Machine { build, instructions, .. }) = (env!("CARGO_PKG_VERSION"), machine);
    let method = match repeats {
        1 => "Each figure is of one run.".to_owned(),
        _ => format!("Each figure is the median of {repeats} runs, ± the farthest from it."),
    };
    let (hardware, machine) = (hardware(&machine.hardware), printable(&machine.describe()));
    let budget = budget.map_or_else(String::new, |seconds| format!(" The budget is {seconds} s."));
    let pinned = if *is_pinned { " Threads are pinned." } else { "" };
    format!(
        "statewave {version}, {build} build, {instructions} code\n{machine}\n{hardware}{method}{budget}{pinned}\n"
    )
}

/// A line about it, if anything is known.
fn hardware(hardware: &Hardware) -> String {
    let parts = [
        hardware.sockets.map(|it| counted(it, "socket")),
        hardware.cores.zip(hardware.threads_per_core).map(|(cores, threads)| {
            format!("{} of {}", counted(cores, "core"), counted(threads, "thread"))
        }),
        hardware.numa_nodes.map(|it| counted(it, "memory node")),
        hardware.memory_bytes.map(|it| format!("{} of memory", bytes(it))),
        hardware
            .caches
            .last()
            .map(|it| format!("{} × {} of L{} cache", it.count, bytes(it.bytes), it.level)),
    ];
    let line = Vec::from_iter(parts.into_iter().flatten()).join(", ");
    if line.is_empty() { line } else { line + "\n" }
}

/// The tables of one puzzle.
pub fn series(benchmark: &Benchmark, series: &Series) -> String {
    let machine = &benchmark.machine;
    let mut engines: Vec<_> = series.points.iter().map(Point::engine).collect();
    engines.dedup();
    let mut text = format!(
        "\n{}: {}, {} metric, {} engine\n",
        printable(&series.title()),
        counted(series.counts.states, "state"),
        series.subject.metric,
        engines.join(", then ")
    );
    series.sizing.iter().for_each(|note| text += &format!("  ({note})\n"));
    let bandwidth = |point: &Point| {
        let (own, first) =
            (benchmark.bandwidth_of(point)?, benchmark.bandwidth_of(series.baseline())?);
        Some(format!("{:.1} GB/s ({:.2})", own / 1e9, own / first))
    };
    let threads = |point: &Point| {
        let mark = if machine.is_oversubscribed_by(point) { "*" } else { "" };
        format!("{mark}{}", point.threads)
    };
    let speed = |point: &Point| {
        let (seconds, memory) = (point.seconds(), point.spread(|it| it.peak_memory_bytes as f64));
        let with_spread = |figure: String, spread: Spread| match point.samples.len() {
            1 => figure,
            _ => format!("{figure} {:>4}", format!("±{:.0}%", 100.0 * spread.deviation())),
        };
        vec![
            threads(point),
            with_spread(time(seconds.median), seconds),
            rate(series.rate(point).median),
            format!("{:.2}", series.speedup(point).median),
            bandwidth(point).unwrap_or_else(|| "-".to_owned()),
            format!("{:.0}%", 100.0 * series.efficiency(point).median),
            with_spread(bytes(memory.median as u64), memory),
        ]
    };
    let names =
        ["threads", "time", "states/s", "speed-up", "bandwidth", "efficiency", "peak memory"];
    text += &table(&names, series.points.iter().map(speed));

    let parts = |point: &Point| {
        let shares = point.shares().map(|share| format!("{:.1}%", 100.0 * share));
        let processor = time(point.spread(|sample| sample.cpu_seconds).median);
        [threads(point)].into_iter().chain(shares).chain([processor]).collect()
    };
    let names = [&["threads"][..], &PARTS, &["CPU time"]].concat();
    text += &table(&names, series.points.iter().map(parts));
    if !series.bounds.is_empty() {
        let names = ["cores", "projected bound", "serial work", "tasks"];
        text += &table(&names, series.bounds.iter().map(bound));
    }
    text
}

fn bound(Bound { cores, schedule }: &Bound) -> Vec<String> {
    let figures = schedule.map(|it| {
        let serial = format!("{:.2}%", 100.0 * it.serial_fraction());
        [format!("{:.1}", it.speedup()), serial, grouped(it.tasks)]
    });
    [cores.to_string()].into_iter().chain(figures.unwrap_or(["-"; 3].map(String::from))).collect()
}

/// The notes, and the signature of the counts.
pub fn ending(benchmark: &Benchmark) -> String {
    let Benchmark { machine, series, .. } = benchmark;
    let Some(first) = series.first() else { return String::new() };
    let mut text = "\n".to_owned();
    if first.points.iter().any(|point| machine.is_oversubscribed_by(point)) {
        text += &format!("* More threads than the {} here.\n", counted(machine.cpus, "CPU"));
    }
    if series.iter().any(|series| series.baseline().threads > 1) {
        text += "Speed-up and efficiency are measured against the first row of each table.\n";
    }
    text += "Bandwidth is that of the machine's memory, with its own speed-up in brackets.\n";
    if !first.bounds.is_empty() {
        text += "A bound is the best speed-up for the tasks of a run on that many threads.\n\
                 It ignores memory bandwidth.\n";
    }
    text += &format!("Every run of a puzzle gave the same counts: {}\n", benchmark.signature());
    let doubt = if benchmark.is_noisy { ", on a noisy machine" } else { "" };
    text.extend(benchmark.score().map(|score| format!("Score: {score:.1}{doubt}\n")));
    text
}

/// A time with about three significant figures.
pub(super) fn time(seconds: f64) -> String {
    match seconds {
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        ..60.0 => format!("{seconds:.2} s"),
        _ => crate::render::numbers::duration(Duration::from_secs_f64(seconds)),
    }
}

/// A blank line, and then right-aligned columns.
pub(super) fn table(names: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let names = Vec::from_iter(names.iter().map(|&name| name.to_owned()));
    let rows: Vec<_> = [names].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let line = |row: &Vec<String>| {
        let cell = |(column, cell)| format!("  {cell:>0$}", width(column).unwrap_or(0).max(7));
        row.iter().enumerate().map(cell).collect::<String>() + "\n"
    };
    "\n".to_owned() + &rows.iter().map(line).collect::<String>()
}
