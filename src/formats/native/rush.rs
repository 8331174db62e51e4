//! Rush Hour: one grid, from which the locks and the goal follow.

use std::ops::RangeInclusive;

use super::blocks::STAND_INS;
use crate::formats::builder::Builder;
use crate::formats::fault::{Result, fail, quote};
use crate::formats::grid::{Grid, Region};
use crate::puzzles::blocks::{Board, Lock, Piece, Target, Terrain, Wanted};

/// The sides of the square boards that are known without a `kind:` line.
pub(in crate::formats) const SIDES: RangeInclusive<usize> = 4..=7;

/// The label of the car that must reach the right edge.
pub(super) const RED_CAR: &str = "A";

/// Reads a board from a rectangular grid.
pub(in crate::formats) fn read(grid: &Grid) -> Result<Board> {
    let columns = grid.width();
    let mut builder = Builder::new(grid.height(), columns, grid.origin())?;
    let is_wall = |cell: &str| matches!(cell, "x" | "#");
    for (cell, _) in grid.cells().enumerate().filter(|(_, text)| is_wall(text)) {
        *builder.terrain(cell) = Terrain::Wall;
    }
    let usual = [".", "o"];
    let empty = if grid.cells().any(|cell| usual.contains(&cell)) { usual } else { STAND_INS };
    let cars = grid.regions(|cell| is_wall(cell) || empty.contains(&cell))?;
    let Some(red) = cars.iter().find(|car| car.label == RED_CAR) else {
        fail!(grid.origin(), "the board has no red car", "label the car that must get out `A`");
    };
    builder.add_goal(vec![(exit(grid, red)?, red.at)]);
    for car in cars {
        let lock = axis(&car, columns)?;
        builder.add_piece(Piece { label: car.label, cells: car.cells, lock, group: 0 }, car.at)?;
    }
    builder.finish()
}

/// The red car's place at the right edge.
fn exit(grid: &Grid, red: &Region) -> Result<Target> {
    let columns = grid.width();
    if axis(red, columns)? != Lock::Horizontal {
        fail!(red.at, "the red car `A` is vertical", "it leaves by the right edge: turn the board");
    }
    let end = (red.cells[0] / columns + 1) * columns;
    let cells = (end - red.cells.len()..end).collect();
    Ok(Target { label: red.label.clone(), cells, wanted: Wanted::Named })
}

/// The long axis of a car.
fn axis(car: &Region, columns: usize) -> Result<Lock> {
    let steps_by = |step| car.cells.windows(2).all(|pair| pair[1] - pair[0] == step);
    let in_one_row = car.cells[0] % columns + car.cells.len() <= columns;
    match car.cells.len() {
        2.. if in_one_row && steps_by(1) => Ok(Lock::Horizontal),
        2.. if steps_by(columns) => Ok(Lock::Vertical),
        _ => {
            let label = quote(&car.label);
            fail!(
                car.at,
                "car {label} is not one straight line of two cells or more",
                "give each car its own label; `o` or `.` is an empty cell, and `x` a wall",
            )
        }
    }
}
