//! A kind of piece as masks: how it moves, and how it enters and leaves a key.

use super::Board;
use super::cells::Cells;
use super::cpu::BitOps;
use super::kind::Kind;
use super::layout::{Code, Field, Numbering};
use crate::puzzles::Metric;
use crate::space::Key;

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
    pub code: Code,
    pub shift: u32,
    /// Its bits of a key.
    pub field: K,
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

impl<C: Cells, K: Key> Slot<C, K> {
    pub fn new(board: &Board, kind: Kind, field: Field) -> Self {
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
            (from != C::NONE).then(|| Stepping {
                direction,
                offset,
                from,
                leading: leading.collect(),
            })
        };
        let ones = if field.width == 0 { K::ZERO } else { !K::ZERO >> (K::BITS - field.width) };
        Self {
            rank: field.kind,
            count: kind.pieces.len(),
            body: C::from_cells(kind.cells_at(0, board.columns)),
            offsets,
            places,
            steps: DIRECTIONS.iter().enumerate().filter_map(stepping).collect(),
            code: field.code,
            shift: field.shift,
            field: ones << field.shift,
            kind,
        }
    }

    /// The cells of the pieces at `anchors`.
    #[inline(always)]
    pub fn cover(&self, anchors: C) -> C {
        self.offsets[1..].iter().fold(anchors, |cover, &offset| cover | anchors << offset)
    }

    /// The field for pieces at `anchors`, where the slots before this one leave `free` cells.
    #[inline(always)]
    pub fn encode(&self, anchors: C, free: C, ops: impl BitOps) -> K {
        match self.code {
            Code::Listed(numbering) => self.encode_list(anchors, numbering),
            Code::Masked => self.encode_mask(anchors, free, ops),
        }
    }

    #[inline(always)]
    pub fn encode_list(&self, mut anchors: C, numbering: Numbering) -> K {
        let mut list = K::ZERO;
        for _ in 0..self.count {
            list = list << numbering.bits | K::from_u64(numbering.number(anchors.first()));
            anchors = anchors.without_first();
        }
        list << self.shift
    }

    #[inline(always)]
    pub fn encode_mask(&self, anchors: C, free: C, ops: impl BitOps) -> K {
        anchors.pack::<K>(free & self.places, ops) << self.shift
    }

    /// The inverse of [`encode`](Self::encode), from a whole key.
    #[inline(always)]
    pub fn decode(&self, key: K, free: C, ops: impl BitOps) -> C {
        match self.code {
            Code::Listed(numbering) => (0..self.count).fold(C::NONE, |anchors, piece| {
                anchors | self.decode_listed(key, piece, numbering)
            }),
            Code::Masked => self.decode_mask(key, free, ops),
        }
    }

    /// The anchor of one piece, counted from the low end of the list.
    #[inline(always)]
    pub fn decode_listed(&self, key: K, piece: usize, numbering: Numbering) -> C {
        C::only(numbering.cell((key >> (self.shift + piece as u32 * numbering.bits)).word(0)))
    }

    /// The anchors that a list holds, unless its bits are those of no state.
    pub fn listed_anchors(&self, key: K, numbering: Numbering) -> Option<C> {
        (0..self.count as u32).try_fold(C::NONE, |anchors, piece| {
            let cell = numbering.cell((key >> (self.shift + piece * numbering.bits)).word(0));
            let is_free_place = (cell as usize) < C::CAPACITY && (self.places & !anchors).has(cell);
            is_free_place.then(|| anchors | C::only(cell))
        })
    }

    #[inline(always)]
    pub fn decode_mask(&self, key: K, free: C, ops: impl BitOps) -> C {
        C::unpack((key & self.field) >> self.shift, free & self.places, ops)
    }

    /// Those of `anchors` that can take `step` when `empty` cells are empty.
    #[inline(always)]
    pub fn can_step(step: &Stepping<C>, anchors: C, empty: C) -> C {
        step.leading.iter().fold(anchors & step.from, |able, &offset| able & empty.moved(-offset))
    }

    /// The anchors at which the piece at `from` would fit if it were lifted.
    pub fn room_for(&self, from: u32, empty: C) -> C {
        let room = empty | self.body << from;
        self.offsets.iter().fold(self.places, |fits, &offset| fits & room >> offset)
    }

    /// The anchors that the piece at `from` can reach in one move.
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
