//! Sliding tiles: a grid of numbers, and perhaps another for the goal.

use super::outline::{Lines, check_goal_size};
use crate::formats::fault::{Result, fail, quote};
use crate::formats::grid::{Grid, is_parted};
use crate::formats::text::is_number;
use crate::puzzles::tiles::{Board, MAX_CELLS};

/// What may stand for the blank, besides `0`.
const BLANKS: [&str; 2] = [".", "_"];

/// Reads the start, and the goal if there is a second grid.
pub(super) fn read(grids: &[Lines]) -> Result<Board> {
    let grid = split(&grids[0])?;
    // Sizes come first: a stray blank line would otherwise be blamed on the numbers above it.
    let goal = grids.get(1).map(|lines| check_goal_size(split(lines)?, &grid)).transpose()?;
    let start = numbers(&grid)?;
    let goal = goal.map_or_else(|| Ok(in_order(start.len())), |goal| numbers(&goal))?;
    Ok(Board { width: grid.width(), start, goal })
}

/// Whether `grid` has every tile once, and enough of them to show that they are not labels.
pub(super) fn recognises(grid: &Grid) -> bool {
    let count = grid.cells().count();
    count > 3 && count == grid.width() * grid.height() && numbers(grid).is_ok()
}

/// The tiles in reading order, with the blank last.
pub(in crate::formats) fn in_order(cells: usize) -> Vec<u8> {
    (1..cells as u8).chain([0]).collect()
}

fn split<'a>(lines: &[&'a str]) -> Result<Grid<'a>> {
    // Over ten rows have numbers of two digits, so without spaces they are a single column.
    if lines.len() > 10 && !is_parted(lines) {
        return Grid::collect(lines.iter().map(|&line| (line, [line].into_iter())));
    }
    Grid::split(lines)?.rectangular()
}

/// The tile on each cell.
fn numbers(grid: &Grid) -> Result<Vec<u8>> {
    let count = grid.cells().count();
    if count < 2 {
        fail!(grid.origin(), "the grid has only one cell", "part the numbers of a row by spaces");
    }
    if let Some(excess) = grid.cells().nth(MAX_CELLS) {
        fail!(excess, "the tray has more than the limit of {MAX_CELLS} cells", "make it smaller");
    }
    let tiles = grid.cells().map(|cell| number(cell, count)).collect::<Result<Vec<_>>>()?;
    let repeat = grid.cells().enumerate().find(|&(cell, _)| tiles[..cell].contains(&tiles[cell]));
    let Some((cell, at)) = repeat else { return Ok(tiles) };
    let missing = (0..count as u8).find(|tile| !tiles.contains(tile)).unwrap_or_default();
    let [twice, missing] = [tiles[cell], missing].map(|tile| match tile {
        0 => "the blank".to_owned(),
        _ => format!("tile {tile}"),
    });
    fail!(at, "{twice} appears twice", "make one of them {missing}, which is missing")
}

fn number(cell: &str, count: usize) -> Result<u8> {
    match cell.parse::<u8>() {
        _ if BLANKS.contains(&cell) => Ok(0),
        Ok(tile) if is_number(cell) && usize::from(tile) < count => Ok(tile),
        _ => {
            let (shown, last) = (quote(cell), count - 1);
            fail!(
                cell,
                "{shown} is not a tile of a tray with {count} cells",
                "use each number from 1 to {last} once, and `0` or `.` for the blank",
            )
        }
    }
}

/// The grids of a file: the start, and the goal unless it is reading order.
pub(super) fn write(board: &Board) -> Vec<Vec<String>> {
    let digits = (board.start.len() - 1).to_string().len();
    let spell = |&tile: &u8| match tile {
        0 => format!("{:>digits$}", BLANKS[0]),
        _ => format!("{tile:>digits$}"),
    };
    let row = |tiles: &[u8]| tiles.iter().map(spell).collect::<Vec<_>>().join(" ");
    let goal = Some(&board.goal).filter(|&goal| *goal != in_order(goal.len()));
    let grids = [&board.start].into_iter().chain(goal);
    grids.map(|tiles| tiles.chunks(board.width).map(row).collect()).collect()
}
