//! How each family looks in a drawing.

mod blocks;
mod bloxorz;
mod grids;
mod permutation;
mod stacks;

use super::{Puzzle, Rules};
use crate::space::Picture;
use crate::space::sketch::{CELL, Mark, Outline, Sketch, Tone};

/// The room around the cells of a board.
const RIM: i32 = 6;

impl Rules {
    /// A drawing of the start.
    pub(crate) fn sketch(&self) -> Sketch {
        match self {
            Self::Blocks(board) | Self::Rush(board) => blocks::start(board),
            Self::Bloxorz(level) => bloxorz::start(level),
            Self::Tiles(board) => grids::tiles(&board.picture()),
            Self::Hanoi(towers) => stacks::towers(&towers.picture()),
            Self::Peg(board) => grids::pegs(&board.picture()),
            Self::Permutation(position) => {
                permutation::draw(position.design(), position.start(), || position.picture())
            }
        }
    }
}

impl Puzzle {
    /// A drawing of each of [`Puzzle::goal_pictures`].
    pub(crate) fn goal_sketches(&self) -> Vec<Sketch> {
        let draw = |(index, picture): (usize, Picture)| match &self.rules {
            Rules::Blocks(board) | Rules::Rush(board) => blocks::goal(board, &board.goals[index]),
            Rules::Bloxorz(level) => bloxorz::start(level),
            Rules::Tiles(_) => grids::tiles(&picture),
            Rules::Hanoi(_) => stacks::towers(&picture),
            Rules::Peg(_) => grids::pegs(&picture),
            Rules::Permutation(position) => {
                permutation::draw(position.design(), position.goal(), || picture)
            }
        };
        self.goal_pictures().into_iter().enumerate().map(draw).collect()
    }
}

/// The squares of a board, numbered in reading order.
#[derive(Clone, Copy)]
struct Grid {
    rows: usize,
    columns: usize,
}

impl Grid {
    fn of(picture: &Picture) -> Self {
        Self { rows: picture.rows.len(), columns: picture.rows.first().map_or(0, Vec::len) }
    }

    fn centre(self, cell: usize) -> [i32; 2] {
        [cell % self.columns, cell / self.columns].map(|step| RIM + CELL / 2 + CELL * step as i32)
    }

    fn blank(self) -> Sketch {
        let [width, height] = [self.columns, self.rows].map(|count| 2 * RIM + CELL * count as i32);
        Sketch { width, height, ..Sketch::default() }
    }

    fn tray(self) -> Sketch {
        let mut sketch = self.blank();
        let Sketch { width, height, .. } = sketch;
        let outline = Outline::Box { width, height, radius: 11 };
        sketch.ground.push(Mark::new(outline, Tone::Frame, [width / 2, height / 2]));
        sketch
    }

    fn square(self, cell: usize, tone: Tone) -> Mark {
        Mark::new(Outline::square(CELL - 4, 6), tone, self.centre(cell))
    }

    /// One piece that covers `cells`, which ascend.
    fn slab(self, cells: &[usize], tone: Tone) -> Mark {
        let [first, last] = [cells[0], cells[cells.len() - 1]].map(|cell| self.centre(cell));
        let [across, down] = [0, 1].map(|axis| (last[axis] - first[axis]) / CELL + 1);
        let offsets = self.offsets(cells);
        let is_inside = |&[column, _]: &[i32; 2]| (0..across).contains(&column);
        if across * down == cells.len() as i32 && offsets.iter().all(is_inside) {
            let outline =
                Outline::Box { width: across * CELL - 4, height: down * CELL - 4, radius: 6 };
            Mark::new(outline, tone, [0, 1].map(|axis| first[axis].midpoint(last[axis])))
        } else {
            Mark::new(Outline::Cells(offsets), tone, first)
        }
    }

    /// How far across and down each of `cells` is from the first.
    fn offsets(self, cells: &[usize]) -> Vec<[i32; 2]> {
        let first = self.centre(cells[0]);
        let offset = |&cell| [0, 1].map(|axis| (self.centre(cell)[axis] - first[axis]) / CELL);
        cells.iter().map(offset).collect()
    }
}
