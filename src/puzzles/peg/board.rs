//! A peg solitaire board, as a file gives it.

use crate::space::{Cell, Paint, Picture};

pub(crate) const MAX_HOLES: usize = 256;
/// The most rows, and the most columns.
pub(crate) const MAX_SIDE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub width: usize,
    /// The rectangle's cells in reading order.
    pub start: Vec<Spot>,
    /// The same for the goal, with the same cells off the board. Without it, any one peg left wins.
    pub goal: Option<Vec<Spot>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    Off,
    Hole,
    Peg,
}

impl Spot {
    /// Its character in a grid.
    pub fn symbol(self) -> char {
        match self {
            Self::Off => '#',
            Self::Hole => '.',
            Self::Peg => 'o',
        }
    }
}

impl Board {
    pub fn picture(&self) -> Picture {
        self.draw(&self.start)
    }

    pub fn goal_pictures(&self) -> Vec<Picture> {
        self.goal.iter().map(|goal| self.draw(goal)).collect()
    }

    fn draw(&self, spots: &[Spot]) -> Picture {
        let draw_cell = |(cell, spot): (usize, &Spot)| {
            let paint = match spot {
                Spot::Off => Paint::Void,
                Spot::Hole => Paint::Floor,
                Spot::Peg => Paint::KeyPiece(cell),
            };
            Cell { text: spot.symbol().to_string(), paint }
        };
        let cells: Vec<_> = spots.iter().enumerate().map(draw_cell).collect();
        Picture { rows: cells.chunks(self.width).map(<[_]>::to_vec).collect() }
    }
}
