//! Sorts the lines outside the header into a title, grids and Bloxorz's directives.

use super::bloxorz::DIRECTIVES;
use super::family::is_all_tiles;
use super::kind::Kind;
use super::title;
use crate::formats::fault::{Result, counted, fail};
use crate::formats::grid::{Grid, too_large};
use crate::formats::text::{end_of, fields, is_number, is_separator, key_value, keyword, lines};
use crate::puzzles::blocks::MAX_CELLS;

/// The most goal grids in a file.
const MAX_GOALS: usize = 1024;
/// The most lines that wire a Bloxorz level: four for each cell of the largest.
const MAX_DIRECTIVES: usize = 16384;

/// The lines of a grid. There is at least one.
pub(super) type Lines<'a> = Vec<&'a str>;

/// The parts of a file.
pub(super) struct Outline<'a> {
    pub title: Option<&'a str>,
    /// There is at least one.
    pub grids: Vec<Lines<'a>>,
    /// Lines such as `switch 1,8 toggle 4,10`.
    pub directives: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    /// Outlines `text`, whose header gives `kind`. It stops at the first line past a limit.
    pub fn read(text: &'a str, kind: Option<Kind>) -> Result<Self> {
        let (mut grids, mut directives) = (Vec::<Lines>::new(), Vec::new());
        // The number of other lines above each grid.
        let (mut gaps, mut gap) = (Vec::new(), 0);
        for line in lines(text) {
            if line.is_empty() || key_value(line).is_some() {
                gap += 1;
            } else if is_directive(line, kind, !grids.is_empty()) {
                if directives.len() == MAX_DIRECTIVES {
                    fail!(
                        line,
                        "the level has more than the limit of {MAX_DIRECTIVES} lines of wiring",
                        "list several bridges on one line",
                    );
                }
                directives.push(line);
                gap += 1;
            } else {
                if gap > 0 || grids.is_empty() {
                    grids.push(Lines::new());
                    gaps.push(std::mem::take(&mut gap));
                }
                add_row(&mut grids, line)?;
            }
        }
        let title = title::take(&mut grids, kind)?;
        if grids.is_empty() {
            let at = end_of(text.trim_end());
            fail!(at, "the file holds no grid", "draw the start, one character for each cell");
        }
        let gaps = &gaps[gaps.len() - grids.len() + 1..];
        if let Some(height) = double_spaced_height(&grids, gaps, kind) {
            grids = grids.chunks(height).map(<[_]>::concat).collect();
        }
        Ok(Self { title, grids, directives })
    }

    /// Refuses more grids than a puzzle of this `kind` has.
    pub fn check_count(&self, kind: Kind) -> Result<()> {
        let (most, ordinal, allowed) = match kind {
            Kind::Rush | Kind::Bloxorz => (1, "second", "one"),
            Kind::Tiles | Kind::Peg => (2, "third", "a start and a goal"),
            _ => return Ok(()),
        };
        let Some(excess) = self.grids.get(most) else { return Ok(()) };
        let kind = kind.name();
        fail!(
            excess[0],
            "a {ordinal} grid starts here, but a {kind} puzzle has only {allowed}",
            "remove the blank line above if this belongs to the grid before, or make it a `;` comment",
        )
    }
}

/// The `goal`, if it has as many rows and columns as the `start`.
pub(super) fn check_goal_size<'a>(goal: Grid<'a>, start: &Grid) -> Result<Grid<'a>> {
    let [found, wanted] = [&goal, start].map(|grid| {
        format!("{} and {}", counted(grid.height(), "row"), counted(grid.width(), "column"))
    });
    if found != wanted {
        fail!(
            goal.origin(),
            "the goal has {found}, and the start {wanted}",
            "draw both on the same board, with a blank line only between them",
        );
    }
    Ok(goal)
}

/// The grids of the `blocks:` form.
pub(super) fn one_line(form: &str) -> Result<Vec<Lines<'_>>> {
    let mut grids = Vec::new();
    for grid in form.split(',') {
        grids.push(Lines::new());
        for row in grid.split('/').map(str::trim) {
            if row.is_empty() {
                fail!(
                    row,
                    "a row is missing",
                    "write the start and the goal as in `blocks:Ab/..,../.A`"
                );
            }
            add_row(&mut grids, row)?;
        }
    }
    Ok(grids)
}

/// Adds a row to the last grid, within limits that leave room for a title.
fn add_row<'a>(grids: &mut [Lines<'a>], row: &'a str) -> Result<()> {
    if grids.len() > MAX_GOALS + 1 {
        fail!(row, "the file has more than the limit of {MAX_GOALS} goal grids", "remove some");
    }
    match grids.last_mut() {
        Some(grid) if grid.len() <= MAX_CELLS => grid.push(row),
        _ => return Err(too_large(row)),
    }
    Ok(())
}

/// Whether `line` is a word followed by coordinates. Only a file that says it is Bloxorz may
/// misspell the word or lack the coordinates, and have that reported as such.
fn is_directive(line: &str, kind: Option<Kind>, below_a_grid: bool) -> bool {
    let mut words = fields(line);
    let known = words.next().is_some_and(|word| keyword(word, DIRECTIVES).is_some());
    let has_point =
        words.take(2).filter(|word| is_number(word.trim_matches(['(', ')']))).count() == 2;
    match kind {
        Some(Kind::Bloxorz) => known && has_point || below_a_grid && (known || has_point),
        Some(_) => false,
        None => known && has_point,
    }
}

/// The height of the grids, if a blank line follows every row, as in text pasted from a web page.
/// Wider `gaps` then part the grids. Without any, a block board has one row and several goals.
fn double_spaced_height(grids: &[Lines], gaps: &[usize], kind: Option<Kind>) -> Option<usize> {
    let narrow = *gaps.first()?;
    if grids.iter().any(|grid| grid.len() > 1) {
        return None;
    }
    let Some(first_wide) = gaps.iter().position(|&gap| gap != narrow) else {
        let is_rush_row =
            |row: &str| row.chars().filter(|&c| !is_separator(c)).count() == grids.len();
        let has_one_grid = match kind {
            Some(kind) => kind != Kind::Blocks,
            None => {
                grids.iter().all(|grid| is_all_tiles(grid[0]))
                    || grids.iter().all(|grid| is_rush_row(grid[0]) && !grid[0].contains('.'))
            }
        };
        return (has_one_grid && grids.len() > 2).then_some(grids.len());
    };
    let height = first_wide + 1;
    let regular = gaps.iter().zip(1..).all(|(&gap, row)| (gap > narrow) == (row % height == 0));
    (regular && grids.len().is_multiple_of(height)).then_some(height)
}
