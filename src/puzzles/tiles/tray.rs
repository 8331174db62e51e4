//! The cells of a board, and the ways in which the blank can go.

use crate::puzzles::Metric;

/// A rectangle whose cells are numbered in reading order.
#[derive(Clone, Copy)]
pub(super) struct Tray {
    pub width: usize,
    pub height: usize,
}

/// Where the blank goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// In the order of moves.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
}

/// The last step of a move of the blank.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub direction: Direction,
    /// The steps of the whole move. If there are several, it goes on from the move listed before.
    pub length: usize,
    pub from: usize,
    pub to: usize,
}

impl Tray {
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// Whether no tile can ever pass another.
    pub fn is_line(self) -> bool {
        self.width == 1 || self.height == 1
    }

    /// The cells in their order along the snake.
    pub fn snake(self) -> impl Iterator<Item = usize> {
        let Self { width, height } = self;
        let (side, along, across) =
            if width <= height { (width, 1, width) } else { (height, width, 1) };
        (0..self.cells()).map(move |index| {
            let (lap, offset) = (index / side, index % side);
            lap * across + along * if lap % 2 == 0 { offset } else { side - 1 - offset }
        })
    }

    /// The number along the snake of each cell.
    pub fn places(self) -> Vec<usize> {
        let mut places = vec![0; self.cells()];
        self.snake().enumerate().for_each(|(place, cell)| places[cell] = place);
        places
    }

    /// The image of each cell, under each turn or mirror of the rectangle but the identity.
    pub fn symmetries(self) -> impl Iterator<Item = Vec<usize>> {
        let Self { width, height } = self;
        (1..if width == height { 8 } else { 4 }).map(move |flips| {
            let image = |cell| {
                let (row, column) = (cell / width, cell % width);
                let row = if flips & 1 == 0 { row } else { height - 1 - row };
                let column = if flips & 2 == 0 { column } else { width - 1 - column };
                if flips & 4 == 0 { row * width + column } else { column * width + row }
            };
            (0..self.cells()).map(image).collect()
        })
    }

    /// The moves of a blank on `cell`, in the order of moves.
    pub fn hops(self, cell: usize, metric: Metric) -> Vec<Hop> {
        let reach = if metric == Metric::Step { 1 } else { self.cells() };
        let mut hops = Vec::new();
        for direction in Direction::ALL {
            let mut from = cell;
            for length in 1..=reach {
                let Some(to) = self.neighbour(from, direction) else { break };
                hops.push(Hop { direction, length, from, to });
                from = to;
            }
        }
        hops
    }

    pub fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        let (row, column) = (cell / self.width, cell % self.width);
        match direction {
            Direction::Up => (row > 0).then(|| cell - self.width),
            Direction::Down => (row + 1 < self.height).then(|| cell + self.width),
            Direction::Left => (column > 0).then(|| cell - 1),
            Direction::Right => (column + 1 < self.width).then(|| cell + 1),
        }
    }
}
