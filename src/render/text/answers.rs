//! The answers in words, tables and boards.

use unicode_width::UnicodeWidthStr;

use super::board::gallery;
use super::histogram::{Rows, histogram};
use super::{FAINT, STRONG, Screen, generators, pad, reading};
use crate::analysis::{Answer, Enumeration, Hardest, Limit, Position, Run, Solution, Verdict};
use crate::puzzles::ReadAs;
use crate::render::escape::printable;
use crate::render::numbers::{self, bytes, counted, duration, grouped};
use crate::render::{Figure, Report, Subject};
use crate::space::Picture;

/// A search's result. `pictures` shows each listed position, or each one along the solution.
pub fn report<K>(
    report: &Report<K>,
    pictures: impl Iterator<Item = Picture>,
    rows: Rows,
    screen: Screen,
) -> String {
    let writer = Writer { metric: report.subject.metric, screen };
    let (headline, mut paragraphs) = match &report.answer {
        Answer::Enumeration(graph) => writer.enumeration(graph, rows, pictures),
        Answer::Solution(solution) => writer.solution(solution, pictures),
        Answer::Hardest(hardest) => writer.hardest(hardest, pictures),
    };
    let mut opening = heading(&report.subject, &headline, screen);
    if report.from_all_images {
        opening += "Searched from all images of the start under the board's symmetries:\n\
                    a depth is the distance from the nearest image.\n";
    }
    paragraphs.splice(..0, [opening, writer.facts(&explanation(report))]);
    paragraphs.push(writer.footer(report.answer.run(), report.peak_memory_bytes));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

/// The `solution` of `report` on one line, for a list of puzzles.
pub fn solution_line<K>(report: &Report<K>, solution: &Solution<K>, screen: Screen) -> String {
    let subject = &report.subject;
    let mut headline = solution_headline(solution, subject.metric);
    for (name, text) in explanation(report) {
        headline.extend(text.map(|text| format!("; {name}: {text}")));
    }
    if let Some(count) = &solution.solutions {
        headline += &format!(" ({})", counted(count, "shortest solution"));
    }
    for (index, name) in solution.move_names().into_iter().flatten().enumerate() {
        headline.extend([if index == 0 { ": " } else { " " }, name]);
    }
    title(subject, &headline, screen)
}

/// What puzzle `index` of a list was read as, which [`solution_line`] has no room for.
pub fn list_reading(index: usize, read_as: &ReadAs, metric: &str) -> String {
    let moves = generators(read_as, metric).map(|line| format!("; {line}")).unwrap_or_default();
    format!("puzzle {index} was read as {read_as}{moves} (`statewave show` describes each one)")
}

/// Which goal cannot be reached, why, and what to try, as far as these are known.
fn explanation<K>(report: &Report<K>) -> Vec<(&'static str, Option<String>)> {
    let Some(unreachable) = &report.unreachable else { return Vec::new() };
    vec![
        ("goal", report.subject.read_as.goal.as_deref().map(printable)),
        ("why", unreachable.obstacle.map(|obstacle| obstacle.to_string())),
        ("try", unreachable.advice.clone()),
    ]
}

/// What the written `moves` do. Unless they are valid, the `board` that they stopped at is drawn.
pub fn verdict(
    subject: &Subject,
    verdict: &Verdict,
    moves: &[&str],
    board: Picture,
    screen: Screen,
) -> String {
    let length = numbers::moves(verdict.length, subject.metric);
    let headline = match &verdict.first_illegal {
        Some(illegal) => {
            let written = moves.get(illegal.index).unwrap_or(&"");
            let written: String = written.chars().take(40).collect();
            format!("invalid: move {}, `{written}`: {}", illegal.index + 1, illegal.reason)
        }
        None if verdict.valid => format!("valid: solved in {length}"),
        None => format!("invalid: not solved after {length}"),
    };
    let opening = heading(subject, &headline, screen);
    if verdict.valid {
        return opening;
    }
    let figure = Figure { caption: format!("after {length}"), picture: board };
    opening + "\n" + &gallery([figure].into_iter(), screen)
}

/// The title, above the line that says what was read.
pub(super) fn heading(subject: &Subject, headline: &str, screen: Screen) -> String {
    title(subject, headline, screen) + &reading(&subject.read_as, subject.metric, screen)
}

/// `3. Klotski: solved in 81 moves`
fn title(subject: &Subject, headline: &str, screen: Screen) -> String {
    let number = subject.index.map(|index| format!("{index}. ")).unwrap_or_default();
    let name = screen.paint(STRONG, &printable(&subject.name));
    format!("{number}{name}: {}\n", printable(headline))
}

fn solution_headline<K>(solution: &Solution<K>, metric: &str) -> String {
    match (solution.run.stopped_by, solution.length) {
        (Some(limit), _) => {
            let bound = numbers::moves(solution.lower_bound.unwrap_or(0), metric);
            format!("{}; a solution needs at least {bound}", stopped(limit))
        }
        (None, Some(length)) => format!("solved in {}", numbers::moves(length, metric)),
        (None, None) => "no solution exists".to_owned(),
    }
}

pub fn stopped(limit: Limit) -> &'static str {
    match limit {
        Limit::Depth => "stopped at the depth limit",
        Limit::Time => "stopped at the time limit",
        Limit::Memory => "stopped at the memory limit",
        Limit::Interrupt => "interrupted",
    }
}

/// A headline, and the paragraphs under it. Empty ones are left out.
type Body = (String, Vec<String>);

/// The metric and the screen, which every part of the text depends on.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub metric: &'static str,
    pub screen: Screen,
}

impl Writer {
    fn enumeration<K>(
        self,
        graph: &Enumeration<K>,
        rows: Rows,
        pictures: impl Iterator<Item = Picture>,
    ) -> Body {
        let states = counted(graph.states, "state");
        let reach = self.moves(graph.layers.len().saturating_sub(1));
        let headline = match graph.run.stopped_by {
            Some(limit) => format!("{}, with {states} within {reach} of the start", stopped(limit)),
            None => format!("{states}, all within {reach} of the start"),
        };
        let widest = format!("{}, at depth {}", grouped(graph.widest), graph.widest_depth);
        let arcs = graph.arcs.map(|arcs| {
            format!("{}, or {:.2} a state", grouped(arcs), arcs as f64 / graph.states as f64)
        });
        let facts = self.facts(&[
            ("radius", graph.radius.map(|radius| self.moves(radius))),
            ("mean depth", graph.mean().map(|mean| format!("{mean:.3}"))),
            ("deviation", graph.deviation().map(|deviation| format!("{deviation:.3}"))),
            ("widest layer", Some(widest)),
            ("arcs", arcs),
            ("goal states", graph.goal_states.map(grouped)),
            ("nearest goal", graph.optimal.map(|depth| self.moves(depth))),
        ]);
        let chart = histogram(["depth", "states"], &graph.layers, rows, self.screen);
        let deepest =
            self.farthest("Farthest from the start", graph.positions.as_deref(), pictures);
        (headline, vec![facts, chart, deepest])
    }

    fn solution<K>(self, solution: &Solution<K>, pictures: impl Iterator<Item = Picture>) -> Body {
        let moves = solution.moves.as_deref().unwrap_or_default();
        let count = self.facts(&[
            ("shortest solutions", solution.solutions.as_ref().map(grouped)),
            ("nodes generated", solution.nodes.filter(|&nodes| nodes > 0).map(grouped)),
            ("time for tables", solution.table_time.filter(|it| !it.is_zero()).map(duration)),
        ]);
        // A notation may hold entries that are not moves. Then none can be paired with a board.
        let paired = if solution.length == Some(moves.len()) { moves } else { &[] };
        let figures = pictures.enumerate().map(|(number, picture)| {
            let caption = match number.checked_sub(1).map(|index| paired.get(index)) {
                None => "start".to_owned(),
                Some(Some(name)) => format!("{number}. {name}"),
                Some(None) => format!("{number}."),
            };
            Figure { caption, picture }
        });
        let listed = wrap(solution.move_names().into_iter().flatten(), self.screen.width);
        let paragraphs = vec![listed, count, gallery(figures, self.screen)];
        (solution_headline(solution, self.metric), paragraphs)
    }

    fn hardest<K>(self, hardest: &Hardest<K>, pictures: impl Iterator<Item = Picture>) -> Body {
        let headline = match (hardest.run.stopped_by, hardest.distance) {
            (Some(limit), _) => {
                format!("{}, before the hardest position was known", stopped(limit))
            }
            (None, Some(distance)) => {
                format!("the hardest position needs {}", self.moves(distance))
            }
            (None, None) => "no position can reach the goal".to_owned(),
        };
        let states = if hardest.run.is_complete() { "reachable states" } else { "states so far" };
        let facts = self.facts(&[
            ("hardest positions", hardest.count.map(grouped)),
            (states, Some(grouped(hardest.states))),
            ("dead states", hardest.dead.map(grouped)),
        ]);
        let chart =
            histogram(["distance", "states"], &hardest.histogram, Rows::Merged, self.screen);
        let boards =
            self.farthest("Farthest from the goal", hardest.positions.as_deref(), pictures);
        (headline, vec![facts, chart, boards])
    }

    /// A table of those facts that are known.
    pub fn facts(self, facts: &[(&str, Option<String>)]) -> String {
        let known = || facts.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let width = known().map(|(name, _)| name.len()).max().unwrap_or(0);
        let label = |name: &str| self.screen.paint(FAINT, &pad(name, width));
        known().map(|(name, value)| format!("{}  {value}\n", label(name))).collect()
    }

    pub fn farthest<K>(
        self,
        heading: &str,
        positions: Option<&[Position<K>]>,
        pictures: impl Iterator<Item = Picture>,
    ) -> String {
        let Some(positions @ [_, ..]) = positions else { return String::new() };
        let figures = positions
            .iter()
            .zip(pictures)
            .map(|(position, picture)| Figure { caption: self.moves(position.distance), picture });
        format!("{}\n\n{}", self.screen.paint(STRONG, heading), gallery(figures, self.screen))
    }

    /// How the search was run, and what it cost.
    pub fn footer(self, run: &Run, peak_memory_bytes: u64) -> String {
        let mut lines = vec![self.cost(run, peak_memory_bytes)];
        if run.symmetry_order > 1 {
            let stored = counted(run.classes, "state");
            lines.push(format!("{stored} stored, under {} symmetries", run.symmetry_order));
        }
        if run.spilled_bytes > 0 {
            lines.push(format!("{} spilled to disk", bytes(run.spilled_bytes)));
        }
        lines.extend(run.resumed_from.map(|depth| format!("resumed from depth {depth}")));
        lines.iter().map(|line| self.screen.paint(FAINT, line) + "\n").collect()
    }

    pub fn cost(self, run: &Run, peak_memory_bytes: u64) -> String {
        format!(
            "{} metric, {} engine, {}, {}, {} of memory",
            self.metric,
            run.engine.name(),
            match run.ranks {
                1 => counted(run.threads, "thread"),
                ranks => format!("{ranks} ranks of {}", counted(run.threads, "thread")),
            },
            duration(run.elapsed),
            bytes(peak_memory_bytes),
        )
    }

    pub fn moves(self, count: usize) -> String {
        numbers::moves(count, self.metric)
    }
}

/// Fills lines with `words`, breaking none of them.
fn wrap<'a>(words: impl Iterator<Item = &'a str>, width: usize) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for word in words.map(printable) {
        if !text.is_empty() && column + word.width() < width {
            text.pop();
            text.push(' ');
            column += 1;
        } else {
            column = 0;
        }
        column += word.width();
        text.extend([&word, "\n"]);
    }
    text
}
