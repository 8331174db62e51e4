//! A census in words, a table and boards.

use super::answers::{Writer, heading, stopped};
use super::board::gallery;
use super::histogram::{Rows, histogram};
use super::{FAINT, STRONG, Screen};
use crate::analysis::Position;
use crate::render::numbers::{counted, grouped};
use crate::render::{CensusKind, CensusReport, Figure};
use crate::space::Picture;

/// A census's result. `draw` gives the picture of a layout, and those of its goals.
pub fn census<P>(
    report: &CensusReport<P>,
    draw: &dyn Fn(&P) -> (Picture, Vec<Picture>),
    screen: Screen,
) -> String {
    let (writer, found) = (Writer { metric: report.subject.metric, screen }, &report.findings);
    let (run, totals) = (&found.run, found.totals.as_ref());
    let layouts = counted(found.layouts.unwrap_or_default(), "layout");
    let headline = match (run.stopped_by, totals.and_then(|totals| totals.distance)) {
        (Some(limit), _) if found.layouts.is_none() => {
            format!("{}, before the layouts were counted", stopped(limit))
        }
        (Some(limit), _) => {
            format!("{}, with {} of {layouts} done", stopped(limit), grouped(found.surveyed))
        }
        (None, Some(distance)) => {
            format!("{layouts}; the hardest needs {}", writer.moves(distance))
        }
        (None, None) if found.histogram.is_some() => format!("{layouts}; none can reach the goal"),
        (None, None) => layouts,
    };
    let sets = found.piece_sets.as_ref().map(Vec::len).filter(|&sets| sets > 1);
    let facts = totals.map(|totals| {
        let counted = Some(totals).filter(|_| report.kind != CensusKind::Shapes);
        writer.facts(&[
            ("hardest layouts", totals.count.map(grouped)),
            ("sets of pieces", sets.map(grouped)),
            ("components", counted.map(|it| grouped(it.components))),
            ("largest component", counted.map(|it| grouped(it.largest))),
            ("solvable layouts", totals.solvable_layouts.map(grouped)),
            ("solvable components", totals.solvable_components.map(grouped)),
            ("minimal puzzles", totals.minimal.map(grouped)),
            ("diameter", totals.diameter.map(|diameter| writer.moves(diameter))),
        ])
    });
    let resumed = run.resumed_from.map(|tasks| format!("resumed after {}", counted(tasks, "task")));
    let footer = [writer.cost(run, report.peak_memory_bytes)].into_iter().chain(resumed);
    let distances = found.histogram.as_deref().unwrap_or_default();
    let section = |heading: &str, figures: Vec<Figure>| match figures.is_empty() {
        true => String::new(),
        false => {
            format!("{}\n\n{}", screen.paint(STRONG, heading), gallery(figures.into_iter(), screen))
        }
    };
    let figure = |caption: String, layout: &P| Figure { caption, picture: draw(layout).0 };
    let best = found.best_so_far.iter().map(|it| figure(writer.moves(it.distance), &it.state));
    let by_pieces =
        found.hardest_by_pieces.iter().flatten().zip(1..).filter_map(|(hardest, pieces)| {
            let Position { state, distance } = hardest.as_ref()?;
            Some(figure(format!("{pieces}: {}", writer.moves(*distance)), state))
        });
    let goals = found.goals.iter().flatten().filter_map(|it| {
        let ([row, column], length) = (it.goal, writer.moves(it.distance?));
        Some(figure(
            format!("{row},{column}: {length} ({})", grouped(it.count)),
            it.position.as_ref()?,
        ))
    });
    let ends = found
        .diameter_puzzle
        .iter()
        .map(draw)
        .flat_map(|(start, goals)| [start].into_iter().chain(goals));
    let ends = ["from", "to"]
        .into_iter()
        .zip(ends)
        .map(|(caption, picture)| Figure { caption: caption.into(), picture });
    let pictures = found.positions.iter().flatten().map(|it| draw(&it.state).0);
    let mut paragraphs = vec![
        heading(&report.subject, &headline, screen),
        facts.unwrap_or_default(),
        histogram(["distance", "layouts"], distances, Rows::Merged, screen),
        writer.farthest("Farthest from the goal", found.positions.as_deref(), pictures),
        section("The hardest for each number of pieces", by_pieces.collect()),
        section(
            "The hardest for each goal (row,column), and how many are as hard",
            goals.collect(),
        ),
        section("The ends of the diameter", ends.collect()),
        section("Not final: the hardest so far", best.collect()),
        footer.map(|line| screen.paint(FAINT, &line) + "\n").collect(),
    ];
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}
