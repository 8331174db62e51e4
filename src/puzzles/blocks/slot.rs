//! A kind of piece as masks: where it fits, and how it moves.

use super::Board;
use super::cells::Cells;
use super::coder::Coder;
use super::kind::Kind;
use super::layout::Field;
use crate::puzzles::Metric;
use crate::space::{Key, KeyLayout};

/// The directions, in the order that breaks ties between paths: letter, rows and columns.
pub(super) const DIRECTIONS: [(char, isize, isize); 4] =
    [('U', -1, 0), ('D', 1, 0), ('L', 0, -1), ('R', 0, 1)];

/// One kind, ready for the hot loops. Slots are in the order of their fields in a key.
pub(super) struct Slot<C, K> {
    pub kind: Kind,
    /// Its number in the order in which the start first shows the kinds.
    pub rank: usize,
    pub count: usize,
    /// The offsets of a piece's cells from its anchor, which is the first.
    pub offsets: Vec<u32>,
    /// The cells of a piece anchored at cell zero.
    pub body: C,
    pub places: C,
    /// The directions in which it can ever move.
    pub steps: Vec<Stepping<C>>,
    pub coder: Coder<C, K>,
    /// Whether its moves stay within a cluster of keys.
    pub is_clustered: bool,
}

/// A move by one cell in one direction.
pub(super) struct Stepping<C> {
    /// An index into [`DIRECTIONS`].
    pub direction: usize,
    /// What it adds to the number of a cell.
    pub offset: i32,
    /// The places from which it leads to another place.
    pub from: C,
    /// The offsets from the anchor of the cells that it newly covers.
    pub leading: Vec<i32>,
}

impl<C: Cells> Stepping<C> {
    /// Those of `anchors` that can take it when `empty` cells are empty.
    #[inline(always)]
    pub fn able(&self, anchors: C, empty: C) -> C {
        self.leading.iter().fold(anchors & self.from, |able, &offset| able & empty.moved(-offset))
    }
}

impl<C: Cells, K: Key> Slot<C, K> {
    pub fn new(board: &Board, kind: Kind, field: Field, key: KeyLayout) -> Self {
        let offsets: Vec<u32> = kind.cells_at(0, board.columns).map(|cell| cell as u32).collect();
        let places = C::from_cells(kind.places.iter().copied());
        let linear = |(down, right): (isize, isize)| (down * board.columns as isize + right) as i32;
        let stepping = |(direction, &(_, down, right)): (usize, &(char, isize, isize))| {
            let leads_to_place = |&anchor: &usize| {
                let (row, column) = board.coordinates(anchor);
                board.cell_at((row + down, column + right)).is_some_and(|to| places.has(to as u32))
            };
            let from = C::from_cells(kind.places.iter().copied().filter(leads_to_place));
            let moved = kind.shape.iter().map(|(row, column)| (row + down, column + right));
            let leading = moved.filter(|point| !kind.shape.contains(point)).map(linear);
            let offset = linear((down, right));
            let is_allowed =
                if down == 0 { kind.lock.allows_horizontal() } else { kind.lock.allows_vertical() };
            (is_allowed && from != C::NONE).then(|| Stepping {
                direction,
                offset,
                from,
                leading: leading.collect(),
            })
        };
        Self {
            rank: field.kind,
            count: kind.pieces.len(),
            body: C::from_cells(kind.cells_at(0, board.columns)),
            offsets,
            places,
            steps: DIRECTIONS.iter().enumerate().filter_map(stepping).collect(),
            coder: Coder::new(field, kind.pieces.len(), places),
            is_clustered: field.width > 0 && field.shift + field.width <= key.clustered_bits,
            kind,
        }
    }

    /// The cells of the pieces at `anchors`.
    #[inline(always)]
    pub fn cover(&self, anchors: C) -> C {
        self.offsets[1..].iter().fold(anchors, |cover, &offset| cover | anchors << offset)
    }

    /// The anchors at which the piece at `from` would fit if it were lifted.
    #[inline(always)]
    pub fn room_for(&self, from: u32, empty: C) -> C {
        let room = empty | self.body << from;
        self.offsets.iter().fold(self.places, |fits, &offset| fits & room >> offset)
    }

    /// The anchors that the piece at `from` can reach in one move.
    #[inline(always)]
    pub fn destinations(&self, from: u32, empty: C, metric: Metric) -> C {
        let (fits, start) = (self.room_for(from, empty), C::only(from));
        let take = |step: &Stepping<C>, anchors: C| (anchors & step.from).moved(step.offset) & fits;
        let (mut reached, mut edge) = (C::NONE, start);
        if metric == Metric::Move {
            while edge != C::NONE {
                reached = reached | edge;
                edge =
                    self.steps.iter().fold(C::NONE, |all, step| all | take(step, edge)) & !reached;
            }
            return reached ^ start;
        }
        for step in &self.steps {
            edge = take(step, start);
            while edge != C::NONE {
                reached = reached | edge;
                edge = if metric == Metric::Slide { take(step, edge) } else { C::NONE };
            }
        }
        reached
    }
}
