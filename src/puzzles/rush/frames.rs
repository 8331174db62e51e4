//! *Frames*: the ways to place all horizontal pieces, once every row has its kind.

use std::array::from_fn;
use std::ops::{Index, IndexMut};

use super::bits::Vector;
use super::family::{Column, Places, SETS};
use super::lines::{Line, MAX_SIZE, Place};
use super::links::Links;
use super::rules::{Choice, Rules, spread};
use crate::cpu::lanes_where;

/// A frame's number, whose digits are the rows' places. There are at most 5 × 6⁵ frames.
pub(super) type FrameId = u16;

const IDS: usize = 1 << FrameId::BITS;

/// Every frame of one choice of rows, with its moves.
#[derive(Default)]
pub(super) struct Frames {
    rows: Choice,
    /// The number of places in each row.
    radices: [usize; MAX_SIZE],
    blocked: ByFrame<u64>,
    cells: ByFrame<u64>,
    gaps: ByFrame<u8>,
    steps_back: Links,
    moves: Links,
    /// For each column and kind, the frames that leave room for it.
    room: [Vec<Vec<Vector>>; MAX_SIZE],
}

/// A value for every possible number of a frame, so that looking one up needs no check.
pub(super) struct ByFrame<T>(Box<[T; IDS]>);

impl Frames {
    pub fn build(&mut self, rules: &Rules, columns: &[Column], rows: Choice) {
        let kinds = rules.row_kinds(rows);
        (self.rows, self.radices) = (rows, kinds.map(|kind| kind.places.len()));
        let count = self.radices.iter().product();
        let long_moves = kinds.map(|kind| kind.most_moves(|slide| slide.to != slide.via));
        let long = long_moves.iter().sum();
        let moves: usize = kinds.iter().map(|kind| kind.most_moves(|_| true)).sum();
        self.moves.reset(count, long, moves - long);
        let pieces = kinds.iter().map(|kind| kind.places[0].pieces.len()).sum();
        self.steps_back.reset(count, 0, pieces);
        for id in 0..count as FrameId {
            let lines = self.lines(id);
            let places = from_fn(|row| &kinds[row].places[usize::from(lines[row].place)]);
            self.link(id, lines, places, long_moves);
            let blocked = |row: usize| spread(kinds[row].walls | places[row].cells) << row;
            self.blocked[id] = (0..MAX_SIZE).map(blocked).sum();
            self.cells[id] = places.iter().rev().fold(0, |all, at| all << 8 | u64::from(at.cells));
            self.gaps[id] = (rules.size - 1) as u8 - places[rules.red_row].cells.ilog2() as u8;
        }
        self.find_room(columns, count);
    }

    /// Each row has `long_moves` of the list's room for long moves, and fills it up with short ones.
    fn link(
        &mut self,
        id: FrameId,
        lines: [Line; MAX_SIZE],
        places: [&Place; MAX_SIZE],
        long_moves: [usize; MAX_SIZE],
    ) {
        let mut steps_back = self.steps_back.get_mut(id.into()).1.iter_mut();
        let (long, short) = self.moves.get_mut(id.into());
        let (mut long, mut short, mut stride) = (long.iter_mut(), short.iter_mut(), 1);
        for (row, place) in places.into_iter().enumerate() {
            let moved =
                |to| id - FrameId::from(lines[row].place) * stride + FrameId::from(to) * stride;
            for (&to, slot) in place.steps_back.iter().zip(&mut steps_back) {
                *slot = moved(to);
            }
            let (first, rest) = place.moves.split_at(long_moves[row].min(place.moves.len()));
            for (slide, slot) in first.iter().zip(&mut long) {
                *slot = [moved(slide.to), moved(slide.via)];
            }
            for (slide, slot) in rest.iter().zip(&mut short) {
                *slot = moved(slide.to);
            }
            stride *= self.radices[row] as FrameId;
        }
    }

    fn find_room(&mut self, columns: &[Column], count: usize) {
        let fitting: [u8; SETS] = from_fn(|blocked| {
            let fits = |column: &Column| u8::from(column.parts[blocked][0] != 0);
            columns.iter().rev().fold(0, |kinds, column| kinds << 1 | fits(column))
        });
        for (column, room) in self.room.iter_mut().enumerate() {
            *room = vec![vec![Vector::NONE; count.div_ceil(Vector::BITS)]; columns.len()];
            for (word, frames) in self.blocked.0[..count].chunks(64).enumerate() {
                let mut kinds = [0; 64];
                for (kinds, &blocked) in kinds.iter_mut().zip(frames) {
                    *kinds = fitting[Places(blocked).in_column(column)];
                }
                for (kind, room) in room.iter_mut().enumerate() {
                    room[word / 4].0[word % 4] = lanes_where(|lane| kinds[lane] >> kind & 1 != 0);
                }
            }
        }
    }

    pub fn rows(&self) -> Choice {
        self.rows
    }

    /// A byte for each column, with a bit for each cell under a horizontal piece or a wall.
    #[inline(always)]
    pub fn blocked(&self, id: FrameId) -> u64 {
        self.blocked[id]
    }

    /// A byte for each row, with a bit for each cell under a horizontal piece.
    pub fn cells(&self, id: FrameId) -> u64 {
        self.cells[id]
    }

    /// The number of cells between the red car and the right edge.
    #[inline(always)]
    pub fn gap(&self, id: FrameId) -> u8 {
        self.gaps[id]
    }

    /// The frames one step to the left, which are earlier ones, and [`Links::PADDING`].
    #[inline(always)]
    pub fn steps_back(&self, id: FrameId) -> &[FrameId] {
        self.steps_back.get(id.into()).1
    }

    #[inline(always)]
    pub fn moves(&self) -> &Links {
        &self.moves
    }

    /// The frames that leave room in `column` for `kind`.
    pub fn with_room_for(&self, column: usize, kind: u8) -> &[Vector] {
        &self.room[column][usize::from(kind)]
    }

    pub fn lines(&self, id: FrameId) -> [Line; MAX_SIZE] {
        let mut rest = id;
        from_fn(|row| {
            let radix = self.radices[row] as FrameId;
            let place = (rest % radix) as u8;
            rest /= radix;
            Line { kind: self.rows[row], place }
        })
    }

    /// The inverse of [`lines`](Self::lines).
    pub fn id(&self, lines: &[Line; MAX_SIZE]) -> FrameId {
        let digits = lines.iter().zip(self.radices).rev();
        digits.fold(0, |id, (line, radix)| id * radix as FrameId + FrameId::from(line.place))
    }
}

impl<T> ByFrame<T> {
    #[inline(always)]
    pub fn as_array(&self) -> &[T; IDS] {
        &self.0
    }
}

impl<T: Clone + Default> Default for ByFrame<T> {
    fn default() -> Self {
        Self(vec![T::default(); IDS].try_into().ok().expect("the lengths agree"))
    }
}

impl<T> Index<FrameId> for ByFrame<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: FrameId) -> &T {
        &self.0[usize::from(id)]
    }
}

impl<T> IndexMut<FrameId> for ByFrame<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: FrameId) -> &mut T {
        &mut self.0[usize::from(id)]
    }
}
