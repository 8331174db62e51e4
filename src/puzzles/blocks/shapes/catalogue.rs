//! Every polyomino that fits on the board, as masks, and layouts as keys.
//!
//! A key has a digit in base 5 for each cell: 0 if it is empty, and otherwise 1, plus 1 if its piece goes on
//! to the right, plus 2 if its piece goes on below. Above those is the anchor of the key piece. So a key is a sum
//! over the pieces, and is the same whichever of two equal pieces is which.

use std::cmp::Reverse;

/// The most cells of a board. With one more, the universe would take a processor years.
pub(super) const MOST_CELLS: usize = 24;

/// A bit for each cell, in reading order.
pub(super) type Mask = u32;

/// A polyomino in one orientation. Its *anchor* is the top left cell of its bounding box.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// Its cells, and what it adds to a key, if its anchor is the first cell.
    pub cells: Mask,
    digits: u64,
    /// The anchors at which it lies within the board.
    pub anchors: Mask,
}

/// The pieces of a set at their places.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub key: u64,
    pub covered: Mask,
    /// The piece whose move led here.
    pub moved: Option<u8>,
    /// The anchor of each piece, the key piece first.
    pub anchors: [u8; MOST_CELLS],
}

pub(super) struct Catalogue {
    pub width: usize,
    pub height: usize,
    pub cells: usize,
    pub all: Mask,
    /// All but the first column.
    pub right_part: Mask,
    /// The largest first. Work directories depend on this order.
    pub shapes: Vec<Shape>,
    /// Five to the power of each cell, and of one more.
    powers: [u64; MOST_CELLS + 1],
}

impl Shape {
    pub fn size(&self) -> usize {
        self.cells.count_ones() as usize
    }

    /// The anchor at which it is farthest down and right.
    pub fn last_anchor(&self) -> usize {
        self.anchors.ilog2() as usize
    }

    /// The anchors at which it lies on `free` cells only.
    #[inline(always)]
    pub fn fits(&self, free: Mask) -> Mask {
        ones(self.cells).fold(self.anchors, |anchors, cell| anchors & free >> cell)
    }
}

impl Catalogue {
    pub fn new(width: usize, height: usize) -> Self {
        let cells = width * height;
        let mask = |test: &dyn Fn(usize) -> bool| {
            (0..cells).filter(|&it| test(it)).map(|it| 1 << it).sum()
        };
        let (all, right_part) = (mask(&|_| true), mask(&|cell| cell % width > 0));
        let powers = std::array::from_fn(|cell| 5_u64.pow(cell as u32));
        let mut board = Self { width, height, cells, all, right_part, shapes: Vec::new(), powers };
        let top_row: Mask = mask(&|cell| cell < width);
        for shape in (1..=all).filter(|it| it & top_row != 0 && it & !right_part != 0) {
            let (mut part, mut before) = (shape & shape.wrapping_neg(), 0);
            while part != before {
                (before, part) = (part, part | board.around(part) & shape);
            }
            if part == shape {
                let (bottom, right) =
                    (shape.ilog2() as usize / width, ones(shape).map(|it| it % width).max());
                let fits = |it: usize| {
                    it / width + bottom < height && it % width + right.unwrap_or(0) < width
                };
                let (goes_right, goes_down) = ((shape & right_part) >> 1, shape >> width);
                let digit = |it| {
                    u64::from(1 + (goes_right >> it & 1) + 2 * (goes_down >> it & 1)) * powers[it]
                };
                board.shapes.push(Shape {
                    cells: shape,
                    digits: ones(shape).map(digit).sum(),
                    anchors: mask(&fits),
                });
            }
        }
        board.shapes.sort_unstable_by_key(|shape| (Reverse(shape.size()), shape.cells));
        board
    }

    /// The neighbours of `cells`, and perhaps some bits past the board.
    #[inline(always)]
    pub fn around(&self, cells: Mask) -> Mask {
        self.beside(cells) | cells << self.width | cells >> self.width
    }

    /// Their neighbours in the same row.
    #[inline(always)]
    pub fn beside(&self, cells: Mask) -> Mask {
        (cells << 1 & self.right_part) | (cells & self.right_part) >> 1
    }

    /// The number of the first shape that has at most so many `cells`.
    pub fn first_within(&self, cells: usize) -> usize {
        self.shapes.partition_point(|shape| shape.size() > cells)
    }

    /// Whether `shape` can cover the bottom right cell.
    pub fn can_end(&self, shape: &Shape) -> bool {
        shape.cells << shape.last_anchor() >> (self.cells - 1) == 1
    }

    /// Whether it can also cover the top left cell, and leave a cell empty.
    pub fn can_be_key(&self, shape: &Shape) -> bool {
        self.can_end(shape) && shape.cells & 1 == 1 && shape.size() < self.cells
    }

    /// What piece number `piece`, of this `shape`, adds to a key at `anchor`.
    #[inline(always)]
    pub fn term(&self, piece: usize, shape: &Shape, anchor: usize) -> u64 {
        let mark = if piece == 0 { anchor as u64 * self.powers[self.cells] } else { 0 };
        shape.digits * self.powers[anchor] + mark
    }

    /// `layout` with one more piece, whose number is `piece`.
    #[inline(always)]
    pub fn with_piece(
        &self,
        mut layout: Layout,
        piece: usize,
        shape: &Shape,
        anchor: usize,
    ) -> Layout {
        layout.key += self.term(piece, shape, anchor);
        layout.covered |= shape.cells << anchor;
        layout.anchors[piece] = anchor as u8;
        layout
    }
}

/// The number of each bit that is set.
#[inline(always)]
pub(super) fn ones(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        first
    })
}
