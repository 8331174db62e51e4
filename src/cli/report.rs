//! `statewave report`

use std::path::PathBuf;

use clap::ValueHint;
use rayon::prelude::*;

use super::args::{SearchFlags, Source};
use super::failure::Failure;
use super::graphing::{Graphing, POSITIONS, Stop};
use super::searcher::Question;
use super::signals::Signals;
use super::staged::StagedFile;
use super::status::Status;
use crate::State;
use crate::analysis::graph::layout;
use crate::analysis::{Enumeration, Hardest, Solution};
use crate::render::Answer;
use crate::render::json::Extras;
use crate::render::numbers::{bytes, counted};
use crate::render::page::{self, Map, Page};

/// What laying out a graph and writing it into a page take, for each state, piece on a board and arc.
const STATE_BYTES: u64 = 400;
const PIECE_BYTES: u64 = 16;
const ARC_BYTES: u64 = 48;

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    source: Source,
    /// The HTML file to write, or - for standard output
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(flags: &Flags, signals: &Signals) -> Result<Status, Failure> {
    let command = Graphing::new(&flags.source, &flags.search, &[&flags.output], signals)?;
    let mut file = StagedFile::reserve(&flags.output, &flags.source.puzzle)?;
    command.run(|command, enumeration| {
        let html = html(command, enumeration)?;
        file.write(&html)?;
        StagedFile::commit([file])?;
        let (size, states) = (bytes(html.len() as u64), counted(enumeration.states, "state"));
        let left_out = if page::has_map(enumeration) { "" } else { ", too many to draw the graph" };
        Ok(format!("wrote a page of {size} about {states}{left_out}"))
    })
}

fn html(command: &Graphing, enumeration: &Enumeration<State>) -> Result<String, Stop> {
    let Graphing { puzzle, solver, subject, .. } = command;
    let answers = enumeration.goal_states.map(|_| answers(command)).transpose()?;
    let hardest = answers.as_ref().and_then(|(_, hardest)| hardest.positions.as_ref());
    let farthest = hardest.filter(|list| !list.is_empty()).or(enumeration.positions.as_ref());
    let positions = Vec::from_iter(
        farthest
            .into_iter()
            .flatten()
            .map(|position| (solver.puzzle_at(&position.state).rules.sketch(), position.distance)),
    );
    let (moves, boards) = solver.playback(answers.as_ref().map(|both| &both.0), page::MOST_MOVES);
    let (start, goals) = (puzzle.rules.sketch(), puzzle.goal_sketches());

    let check = command.check_limits();
    let write = |map: Option<Map>| {
        let page = Page {
            subject,
            kind: puzzle.kind(),
            credit: puzzle.credit(),
            enumeration,
            answers: answers.as_ref(),
            frames: &mut boards.iter().map(|board| board.rules.sketch()),
            moves: &moves,
            start: &start,
            goals: &goals,
            positions: &positions,
            map: map.as_ref(),
        };
        page::html(page, &check)
    };
    if !page::has_map(enumeration) {
        return Ok(write(None)?);
    }
    let for_states = enumeration.states * (STATE_BYTES + PIECE_BYTES * start.pieces.len() as u64);
    let extra = for_states + enumeration.arcs.unwrap_or(0) * ARC_BYTES;
    let (graph, pool) = command.graph(enumeration, extra)?;
    // What is left takes seconds, and has no depth to report.
    command.meter().close();
    Ok(pool.install(|| {
        let nodes = (0..graph.nodes()).into_par_iter();
        let targets: Vec<_> = nodes.map(|node| graph.targets(node)).collect();
        let points = layout::lay_out(&targets, graph.mirror().as_deref(), &check)?;
        write(Some(Map { graph: &*graph, targets: &targets, points: &points }))
    })?)
}

fn answers(command: &Graphing) -> Result<(Solution<State>, Hardest<State>), Stop> {
    let solve = Question::Solve(Extras { solutions: true, ..Extras::default() });
    match (command.ask(solve)?, command.ask(Question::Hardest { top: POSITIONS })?) {
        (Answer::Solution(solution), Answer::Hardest(hardest)) => Ok((solution, hardest)),
        _ => unreachable!("an answer is of the kind of its question"),
    }
}
