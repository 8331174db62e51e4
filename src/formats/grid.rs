//! Rows of text cut into cells.

use unicode_segmentation::UnicodeSegmentation;

use super::fault::{Fault, Result, counted, fail};
use super::label;
use super::text::{end_of, fields, is_separator, unquote};
use crate::puzzles::blocks::MAX_CELLS;
use crate::puzzles::bloxorz::MAX_SIDE;

/// The most cells in a grid of any family.
pub(super) const MAX_GRID_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// Rows of cells, each a slice of the source. There is a row, and each row has a cell.
pub(super) struct Grid<'a> {
    rows: Vec<Vec<&'a str>>,
}

/// The cells of a grid that bear one label.
pub(super) struct Region<'a> {
    pub label: String,
    /// Its first cell in the source.
    pub at: &'a str,
    /// Ascending.
    pub cells: Vec<usize>,
}

impl<'a> Grid<'a> {
    /// Cuts `lines`, of which there is at least one, into cells: at spaces, tabs and commas if
    /// any line has them, and otherwise at every character as a reader sees characters.
    pub fn split(lines: &[&'a str]) -> Result<Self> {
        if !is_parted(lines) {
            return Self::collect(lines.iter().map(|&line| (line, line.graphemes(true))));
        }
        lines.iter().try_for_each(|line| check_no_gap(line))?;
        Self::collect(lines.iter().map(|&line| (line, fields(line))))
    }

    /// Gathers at least one row, each given as its place and its cells.
    pub fn collect<Cells: Iterator<Item = &'a str>>(
        rows: impl Iterator<Item = (&'a str, Cells)>,
    ) -> Result<Self> {
        let mut room = MAX_GRID_CELLS;
        let gather = |(at, mut cells): (&str, Cells)| {
            let row: Vec<_> = cells.by_ref().take(room).collect();
            room -= row.len();
            if let Some(excess) = cells.next() {
                return Err(too_large(excess));
            }
            if row.is_empty() {
                fail!(at, "this row has no cells", "draw every cell of the grid");
            }
            Ok(row)
        };
        rows.map(gather).collect::<Result<_>>().map(|rows| Self { rows })
    }

    /// The same grid, if its rows are equally long.
    pub fn rectangular(self) -> Result<Self> {
        // The odd row out is the one to blame, even if it is the first.
        let rows_as_long =
            |row: &&Vec<_>| self.rows.iter().filter(|r| r.len() == row.len()).count();
        let width = self.rows.iter().rev().max_by_key(rows_as_long).map_or(0, Vec::len);
        let Some(row) = self.rows.iter().find(|row| row.len() != width) else { return Ok(self) };
        let at = row.get(width).copied().unwrap_or(end_of(row[row.len() - 1]));
        let found = counted(row.len(), "cell");
        fail!(
            at,
            "the grid is ragged: this row has {found}, and another has {width}",
            "make the rows equally long, with `.` for each empty cell, and space them alike",
        )
    }

    pub fn rows(&self) -> &[Vec<&'a str>] {
        &self.rows
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The length of the longest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The first cell.
    pub fn origin(&self) -> &'a str {
        self.rows[0][0]
    }

    /// The cells in reading order.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.rows.iter().flatten().copied()
    }

    /// The first cell that reads `text`.
    pub fn find(&self, text: &str) -> Option<&'a str> {
        self.cells().find(|&cell| cell == text)
    }

    /// Groups the cells of a rectangular grid by label, leaving out those that are `ground`.
    pub fn regions(&self, ground: impl Fn(&str) -> bool) -> Result<Vec<Region<'a>>> {
        let mut regions: Vec<Region> = Vec::new();
        for (cell, at) in self.cells().enumerate().filter(|(_, text)| !ground(text)) {
            let label = label::read(at)?;
            match regions.iter_mut().find(|region| region.label == label) {
                Some(region) => region.cells.push(cell),
                None => regions.push(Region { label, at, cells: vec![cell] }),
            }
        }
        Ok(regions)
    }
}

/// Whether the cells of these rows are parted by separators, and so may be longer than a character.
pub(super) fn is_parted(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.contains(is_separator))
        || lines.iter().all(|line| unquote(line).is_some())
}

/// Refuses a field that a spreadsheet left blank: skipping it would shift the rest of its row.
fn check_no_gap(line: &str) -> Result<()> {
    let blank = line.split([',', '，']).find(|field| field.trim().is_empty());
    match blank.or_else(|| line.find("\t\t").map(|tab| &line[tab + 1..])) {
        Some(at) => fail!(at, "a cell is left blank here", "write `.` for an empty cell"),
        None => Ok(()),
    }
}

/// The fault of a grid that no family could hold.
pub(super) fn too_large(at: &str) -> Fault {
    let message = format!(
        "the grid is too large: the limits are {MAX_CELLS} cells for a block board, and \
         {MAX_SIDE} by {MAX_SIDE} for a Bloxorz level"
    );
    Fault::new(at, message, "make it smaller")
}

/// Whether two cells of a grid with `columns` share a side.
pub(super) fn are_neighbours(a: usize, b: usize, columns: usize) -> bool {
    (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns) == 1
}

/// The first of the ascending `cells` that no chain of neighbours joins to the first of all.
pub(super) fn first_stray(cells: &[usize], columns: usize) -> Option<usize> {
    let (&first, others) = cells.split_first()?;
    let (mut reached, mut apart) = (vec![first], others.to_vec());
    while let Some(cell) = reached.pop() {
        reached.extend(apart.extract_if(.., |other| are_neighbours(cell, *other, columns)));
    }
    apart.first().copied()
}
