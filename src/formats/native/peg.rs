//! Peg solitaire: a grid of pegs and holes, and perhaps another for the goal.

use super::outline::{Lines, check_goal_size};
use crate::formats::fault::{Result, fail, quote};
use crate::formats::grid::Grid;
use crate::puzzles::peg::{Board, MAX_HOLES, MAX_SIDE, Spot};

/// Reads the start, and the goal if there is a second grid.
pub(super) fn read(grids: &[Lines]) -> Result<Board> {
    let grid = split(&grids[0])?;
    let start = spots(&grid)?;
    check_size(&grid, &start)?;
    let goal = grids.get(1).map(|lines| goal(lines, &grid, &start)).transpose()?;
    Ok(Board { width: grid.width(), start, goal })
}

/// Whether `grid` holds nothing but pegs, holes and cells off the board.
pub(super) fn resembles(grid: &Grid) -> bool {
    spots(grid).is_ok()
}

fn split<'a>(lines: &[&'a str]) -> Result<Grid<'a>> {
    let help = "make the rows equally long, with `#` for each cell that is off the board";
    Grid::split(lines)?.rectangular().map_err(|fault| fault.with_help(help))
}

fn spots(grid: &Grid) -> Result<Vec<Spot>> {
    let spot = |cell| match cell {
        "o" | "O" => Ok(Spot::Peg),
        "." => Ok(Spot::Hole),
        "#" => Ok(Spot::Off),
        _ => {
            let shown = quote(cell);
            fail!(
                cell,
                "{shown} is not a cell of peg solitaire",
                "use `o` for a peg, `.` for a hole and `#` for a cell off the board",
            )
        }
    };
    grid.cells().map(spot).collect()
}

fn check_size(grid: &Grid, spots: &[Spot]) -> Result<()> {
    let below = grid.rows().get(MAX_SIDE).map(|row| &row[0]);
    if let Some(excess) = grid.rows()[0].get(MAX_SIDE).or(below) {
        fail!(
            excess,
            "the board is larger than the limit of {MAX_SIDE} by {MAX_SIDE} cells",
            "make it smaller",
        );
    }
    let mut holes = grid.cells().zip(spots).filter(|&(_, &spot)| spot != Spot::Off);
    if holes.clone().next().is_none() {
        fail!(grid.origin(), "the board has no holes", "draw `o` for a peg and `.` for a hole");
    }
    if let Some((excess, _)) = holes.nth(MAX_HOLES) {
        fail!(excess, "the board has more than the limit of {MAX_HOLES} holes", "make it smaller");
    }
    Ok(())
}

/// Reads a goal, which may draw `.` where the board has no hole.
fn goal(lines: &[&str], board: &Grid, start: &[Spot]) -> Result<Vec<Spot>> {
    let grid = check_goal_size(split(lines)?, board)?;
    let cells = grid.cells().zip(spots(&grid)?).zip(start);
    let fit = |((at, wanted), &spot)| match (spot, wanted) {
        (Spot::Off, Spot::Peg) => {
            fail!(at, "this peg of the goal is off the board", "move it to a hole of the start")
        }
        (Spot::Off, _) => Ok(Spot::Off),
        (_, Spot::Off) => {
            fail!(at, "the start has a hole here, and the goal has none", "write `.` or `o`")
        }
        _ => Ok(wanted),
    };
    cells.map(fit).collect()
}

/// The grids of a file: the start, and the goal if there is one.
pub(super) fn write(board: &Board) -> Vec<Vec<String>> {
    let row = |spots: &[Spot]| spots.iter().map(|spot| spot.symbol()).collect();
    let grids = [&board.start].into_iter().chain(&board.goal);
    grids.map(|spots| spots.chunks(board.width).map(row).collect()).collect()
}
