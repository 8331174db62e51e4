//! Results as one JSON object a line. Scripts depend on every name here.

use serde::Serialize;

use super::{Answer, CensusReport, Listing, Report, Subject, escape};
use crate::analysis::{Limit, Position, Run, Verdict};

/// Rises when a field changes its meaning or goes away.
pub(super) const SCHEMA: u32 = 1;

/// What the user asked to add to a solution.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub solutions: bool,
    pub boards: bool,
}

/// A search's result. `files` holds the puzzle file of each listed position, or of each
/// position along the solution.
pub fn report<K>(report: &Report<K>, files: &[String], extras: Extras) -> String {
    let findings = Findings::new(report, files, extras);
    result(&report.subject, Search::new(report.answer.run(), report.peak_memory_bytes, findings))
}

/// A census's result. `files` holds the puzzle file of each listed layout.
pub fn census<P>(report: &CensusReport<P>, files: &[String]) -> String {
    /// A field that was not asked for, or that the universe lacks, is absent.
    #[derive(Serialize)]
    struct Fields<'a> {
        layouts: Option<u64>,
        surveyed_layouts: u64,
        piece_sets: Option<usize>,
        symmetry_order: usize,
        components: Option<u64>,
        largest: Option<u64>,
        solvable_layouts: Option<u64>,
        solvable_components: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        minimal: Option<Option<u64>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        diameter: Option<Option<usize>>,
        distance: Option<usize>,
        count: Option<u64>,
        histogram: Option<&'a [u64]>,
        #[serde(flatten)]
        farthest: Farthest<'a>,
    }
    let (found, totals) = (&report.findings, report.findings.totals.as_ref());
    let fields = Fields {
        layouts: found.layouts,
        surveyed_layouts: found.surveyed,
        piece_sets: found.piece_sets.as_ref().map(Vec::len),
        symmetry_order: found.run.symmetry_order,
        components: totals.map(|totals| totals.components),
        largest: totals.map(|totals| totals.largest),
        solvable_layouts: totals.and_then(|totals| totals.solvable_layouts),
        solvable_components: totals.and_then(|totals| totals.solvable_components),
        minimal: (!report.has_piece_sets).then(|| totals?.minimal),
        diameter: report.has_diameter.then(|| totals?.diameter),
        distance: totals.and_then(|totals| totals.distance),
        count: totals.and_then(|totals| totals.count),
        histogram: found.histogram.as_deref(),
        farthest: Farthest::new(found.positions.as_deref(), files),
    };
    result(&report.subject, Search::new(&found.run, report.peak_memory_bytes, fields))
}

/// What a written solution does.
pub fn verdict(subject: &Subject, verdict: &Verdict) -> String {
    #[derive(Serialize)]
    struct Fields<'a> {
        valid: bool,
        solved: bool,
        first_illegal: Option<usize>,
        illegal_reason: Option<&'a str>,
        length: usize,
    }
    let illegal = verdict.first_illegal.as_ref();
    let fields = Fields {
        valid: verdict.valid,
        solved: verdict.solved,
        first_illegal: illegal.map(|illegal| illegal.index + 1),
        illegal_reason: illegal.map(|illegal| illegal.reason.as_str()),
        length: verdict.length,
    };
    result(subject, fields)
}

/// What stands in the place of one of several puzzles that got no answer.
pub fn failure(index: usize, message: &str, line_and_column: Option<(usize, usize)>) -> String {
    #[derive(Serialize)]
    struct Failure<'a> {
        index: usize,
        error: Cause<'a>,
    }
    #[derive(Serialize)]
    struct Cause<'a> {
        message: &'a str,
        line: Option<usize>,
        column: Option<usize>,
    }
    let (line, column) = line_and_column.unzip();
    to_line(&Failure { index, error: Cause { message, line, column } })
}

/// The built-in puzzles.
pub fn catalogue(listings: &[Listing]) -> String {
    listings.iter().map(to_line).collect()
}

#[derive(Serialize)]
struct Search<T> {
    engine: &'static str,
    threads: usize,
    ranks: usize,
    complete: bool,
    stopped_by: Option<&'static str>,
    seconds: f64,
    peak_memory_bytes: u64,
    spilled_bytes: u64,
    resumed_from: Option<usize>,
    #[serde(flatten)]
    findings: T,
}

impl<T> Search<T> {
    fn new(run: &Run, peak_memory_bytes: u64, findings: T) -> Self {
        Self {
            engine: run.engine.name(),
            threads: run.threads,
            ranks: run.ranks,
            complete: run.is_complete(),
            stopped_by: run.stopped_by.map(limit_name),
            seconds: run.elapsed.as_secs_f64(),
            peak_memory_bytes,
            spilled_bytes: run.spilled_bytes,
            resumed_from: run.resumed_from,
            findings,
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Findings<'a> {
    Enumeration {
        states: u64,
        classes: u64,
        symmetry_order: usize,
        from_all_images: bool,
        radius: Option<usize>,
        widest: u64,
        widest_depth: usize,
        arcs: Option<u64>,
        branching: Option<&'a [u64]>,
        goal_states: Option<u64>,
        optimal: Option<usize>,
        layers: &'a [u64],
        #[serde(flatten)]
        farthest: Farthest<'a>,
    },
    /// A field that was not asked for is absent. One that has no value is null.
    Solution {
        solvable: Option<bool>,
        length: Option<usize>,
        lower_bound: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        solutions: Option<Option<&'a str>>,
        moves: Option<&'a [String]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        boards: Option<Option<&'a [String]>>,
    },
    Hardest {
        states: u64,
        distance: Option<usize>,
        count: Option<u64>,
        dead: Option<u64>,
        histogram: &'a [u64],
        #[serde(flatten)]
        farthest: Farthest<'a>,
    },
}

#[derive(Serialize)]
struct Farthest<'a> {
    position_distances: Option<Vec<usize>>,
    positions: Option<&'a [String]>,
}

impl<'a> Farthest<'a> {
    fn new<K>(listed: Option<&[Position<K>]>, files: &'a [String]) -> Self {
        Self {
            position_distances: listed.map(|all| all.iter().map(|one| one.distance).collect()),
            positions: listed.map(|_| files),
        }
    }
}

impl<'a> Findings<'a> {
    fn new<K>(report: &'a Report<K>, files: &'a [String], extras: Extras) -> Self {
        let farthest = Farthest::new(report.answer.positions(), files);
        match &report.answer {
            Answer::Enumeration(graph) => Self::Enumeration {
                states: graph.states,
                classes: graph.run.classes,
                symmetry_order: graph.run.symmetry_order,
                from_all_images: report.from_all_images,
                radius: graph.radius,
                widest: graph.widest,
                widest_depth: graph.widest_depth,
                arcs: graph.arcs,
                branching: graph.branching.as_deref(),
                goal_states: graph.goal_states,
                optimal: graph.optimal,
                layers: &graph.layers,
                farthest,
            },
            Answer::Solution(solution) => Self::Solution {
                solvable: solution.solvable,
                length: solution.length,
                lower_bound: solution.lower_bound,
                solutions: extras.solutions.then_some(solution.solutions.as_deref()),
                moves: solution.moves.as_deref(),
                boards: extras.boards.then(|| solution.path.as_ref().map(|_| files)),
            },
            Answer::Hardest(hardest) => Self::Hardest {
                states: hardest.states,
                distance: hardest.distance,
                count: hardest.count,
                dead: hardest.dead,
                histogram: &hardest.histogram,
                farthest,
            },
        }
    }
}

fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Depth => "depth",
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Interrupt => "signal",
    }
}

/// Puts the fields that every result has before `fields`.
fn result(subject: &Subject, fields: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        schema: u32,
        version: &'static str,
        #[serde(flatten)]
        subject: &'a Subject,
        #[serde(flatten)]
        fields: T,
    }
    to_line(&Envelope { schema: SCHEMA, version: env!("CARGO_PKG_VERSION"), subject, fields })
}

pub(super) fn to_line(object: &impl Serialize) -> String {
    let line = serde_json::to_string(object).expect("structs of plain values always serialise");
    escape::json(&line) + "\n"
}
