//! Writes any position so that reading it gives the same puzzle.

use std::collections::BTreeMap;

use super::blocks::{LOCKS, STAND_INS};
use super::bloxorz::ACTIONS;
use super::{VERSION, hanoi, peg, permutation, tiles};
use crate::formats::foreign::json;
use crate::formats::grid::first_stray;
use crate::formats::text::{COLONS, is_separator};
use crate::puzzles::blocks::{Board, Terrain, Wanted};
use crate::puzzles::bloxorz::{Action, Block, Level, Tile, Undercut};
use crate::puzzles::{Puzzle, Rules};
use crate::space::Picture;

/// The paragraphs of a file, the header first. Each is a list of lines.
struct Page(Vec<Vec<String>>);

impl Page {
    /// Adds a line to the header, unless it has no `values`.
    fn key(&mut self, key: &str, values: impl IntoIterator<Item = impl ToString>) {
        let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
        if !values.is_empty() {
            self.0[0].push(format!("{key}: {}", values.join(" ")));
        }
    }

    /// Adds the state, and the goal if it is not the usual one.
    fn positions(&mut self, (state, goal): (String, Option<String>)) {
        self.key("state", [state]);
        self.key("goal", goal);
    }

    /// Adds a paragraph, unless it has no `lines`.
    fn paragraph(&mut self, lines: Vec<String>) {
        self.0.extend(Some(lines).filter(|lines| !lines.is_empty()));
    }
}

/// See [`crate::formats::write()`].
pub(in crate::formats) fn write(puzzle: &Puzzle) -> String {
    let mut page = Page(vec![Vec::new()]);
    page.key("format", [VERSION]);
    match &puzzle.rules {
        Rules::Permutation(position) => page.key("kind", [permutation::kind(position)]),
        _ => page.key("kind", [puzzle.kind()]),
    }
    page.key("name", puzzle.name().map(free_text));
    page.key("credit", puzzle.credit().map(free_text));
    page.key("metric", puzzle.metric);
    match &puzzle.rules {
        Rules::Blocks(board) => write_blocks(board, &mut page),
        Rules::Rush(board) => write_grids(&[board.picture()], "x", &mut page),
        Rules::Bloxorz(level) => write_level(level, &mut page),
        Rules::Tiles(board) => page.0.extend(tiles::write(board)),
        Rules::Peg(board) => page.0.extend(peg::write(board)),
        Rules::Hanoi(towers) => page.positions(hanoi::write(towers)),
        Rules::Permutation(position) => {
            page.positions(permutation::write(position));
            page.0.extend(permutation::write_definition(position));
        }
    }
    let paragraphs: Vec<_> = page.0.iter().map(|lines| lines.join("\n") + "\n").collect();
    paragraphs.join("\n")
}

/// A name or credit: as it is if that reads back the same, else as a JSON string.
fn free_text(text: &str) -> String {
    let is_plain = !text.is_empty()
        && !text.starts_with(|c: char| c == '"' || c.is_whitespace())
        && !text.ends_with(is_separator)
        && !text.contains(char::is_control);
    if is_plain { text.to_owned() } else { json::string(text) }
}

fn write_blocks(board: &Board, page: &mut Page) {
    let targets = board.goals.iter().flat_map(|goal| &goal.targets);
    let pieces = board.pieces.iter();
    let mut regions = (pieces.clone().map(|piece| (&piece.label, &piece.cells)))
        .chain(targets.clone().map(|target| (&target.label, &target.cells)));
    if regions.clone().any(|(_, cells)| first_stray(cells, board.columns).is_some()) {
        page.key("disjoint", ["yes"]);
    }
    if regions.any(|(label, _)| STAND_INS.contains(&label.as_str())) {
        page.key("empty", ["."]);
    }
    for (key, lock) in LOCKS {
        let locked = pieces.clone().filter(|piece| piece.lock == lock);
        page.key(key, locked.map(|piece| field(&piece.label)));
    }
    let covered = pieces.clone().flat_map(|piece| &piece.cells);
    let hidden_gates = covered.filter(|&&cell| board.terrain[cell] == Terrain::Gate);
    page.key("gates", hidden_gates.map(|&cell| point(cell, board.columns)));

    let mut groups: BTreeMap<_, _> =
        pieces.filter(|piece| piece.group != 0).map(|piece| (&piece.label, piece.group)).collect();
    groups.extend(targets.filter_map(|target| match target.wanted {
        Wanted::Group(group) => Some((&target.label, group)),
        Wanted::Named | Wanted::Any => None,
    }));
    page.key("groups", groups.iter().map(|(label, group)| field(&format!("{label}={group}"))));

    write_grids(&[vec![board.picture()], board.goal_pictures()].concat(), "#", page);
}

/// Writes the grids of a block board alike: tight if each cell is one plain character, and
/// otherwise in columns.
fn write_grids(pictures: &[Picture], wall: &str, page: &mut Page) {
    let rows = pictures.iter().flat_map(|picture| &picture.rows);
    let texts = rows.clone().flatten().map(|cell| cell.text.as_str());
    let is_tight = texts.clone().all(|text| text.len() == 1 && is_plain(text));
    // A lone column has no spaces to show that its cells are whole labels, so quotes do.
    let is_lone_column = !is_tight && rows.clone().all(|row| row.len() == 1);
    let spell = |text: &str| {
        let text = if text == "#" { wall } else { text };
        if is_lone_column { format!("\"{text}\"") } else { field(text) }
    };
    let widest = texts.map(|text| spell(text).chars().count()).max().unwrap_or(0);
    let width = widest + usize::from(!is_tight);
    for picture in pictures {
        let lines = picture.rows.iter().map(|row| {
            let cells = row.iter().map(|cell| format!("{:width$}", spell(&cell.text)));
            cells.collect::<String>().trim_end().to_owned()
        });
        page.paragraph(lines.collect());
    }
}

/// Whether a label can be taken for neither a comment, a key nor a quotation.
fn is_plain(label: &str) -> bool {
    !label.contains([';', '"']) && !label.contains(COLONS)
}

/// A label as one field of a line.
fn field(label: &str) -> String {
    if is_plain(label) { label.to_owned() } else { format!("\"{label}\"") }
}

fn point(cell: usize, columns: usize) -> String {
    format!("{},{}", cell / columns, cell % columns)
}

fn write_level(level: &Level, page: &mut Page) {
    page.key("undercut", (level.undercut == Undercut::Fall).then_some("fall"));
    let points = |cells: &[usize]| {
        cells.iter().map(|&cell| point(cell, level.columns)).collect::<Vec<_>>().join(" ")
    };
    let mut cells: Vec<_> = level.tiles.iter().map(|tile| tile.symbol()).collect();
    let mut lines = Vec::new();

    // A letter in the grid can stand only for a standing block on plain floor.
    let mut mark = |block, letter| match block {
        Block::Standing(cell) if cells[cell] == Tile::Floor.symbol() => {
            cells[cell] = letter;
            None
        }
        Block::Standing(cell) => Some(points(&[cell])),
        _ => Some(points(&block.halves())),
    };
    let goal = level.goal.and_then(|goal| mark(goal, 'G'));
    let hovering = if level.supports(level.start) { "" } else { " hovering" };
    lines.extend(mark(level.start, 'S').map(|place| format!("start {place}{hovering}")));
    lines.extend(goal.map(|place| format!("goal {place}")));

    for wire in &level.wires {
        let (switch, action) = (points(&[wire.switch]), action_word(wire.action));
        lines.push(format!("switch {switch} {action} {}", points(&wire.bridges)));
    }
    for split in &level.splits {
        lines.push(format!("split {} -> {}", points(&[split.tile]), points(&split.targets)));
    }
    page.paragraph(cells.chunks(level.columns).map(String::from_iter).collect());
    page.paragraph(lines);
}

fn action_word(action: Action) -> &'static str {
    ACTIONS.iter().find(|(_, listed)| *listed == action).map_or("", |(word, _)| word)
}
