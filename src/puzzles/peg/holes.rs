//! Keys: a bit for each hole, set where it has a peg.
//!
//! The first hole in reading order has the highest bit, so keys sort in the order of states.

use super::board::{Board, Spot};
use crate::space::Key;

/// A row and a column.
pub(super) type Point = (isize, isize);

/// Where the holes of a board are.
pub(super) struct Holes {
    /// The point of each bit, from the lowest.
    pub points: Vec<Point>,
    width: usize,
    /// The bit of each cell of the rectangle.
    bits: Vec<Option<usize>>,
}

impl Holes {
    pub fn new(Board { width, start, .. }: &Board) -> Self {
        let (mut points, mut bits) = (Vec::new(), vec![None; start.len()]);
        for cell in (0..start.len()).rev().filter(|&cell| start[cell] != Spot::Off) {
            bits[cell] = Some(points.len());
            points.push(((cell / width) as isize, (cell % width) as isize));
        }
        Self { points, width: *width, bits }
    }

    pub fn count(&self) -> usize {
        self.points.len()
    }

    /// The bit of the hole at a point, if there is one.
    pub fn at(&self, (row, column): Point) -> Option<usize> {
        let column = usize::try_from(column).ok().filter(|&column| column < self.width)?;
        let first = usize::try_from(row).ok()?.checked_mul(self.width)?;
        *self.bits.get(first..)?.get(column)?
    }

    /// The key with a peg in each hole that passes `test`.
    pub fn mask<K: Key>(&self, test: impl Fn(Point) -> bool) -> K {
        (0..self.count()).filter(|&hole| test(self.points[hole])).map(bit).fold(K::ZERO, K::bitor)
    }

    pub fn pack<K: Key>(&self, spots: &[Spot]) -> K {
        self.mask(|(row, column)| spots[row as usize * self.width + column as usize] == Spot::Peg)
    }

    pub fn unpack<K: Key>(&self, key: K) -> Vec<Spot> {
        let spot = |hole: &Option<usize>| match *hole {
            None => Spot::Off,
            Some(hole) if has(key, hole) => Spot::Peg,
            Some(_) => Spot::Hole,
        };
        self.bits.iter().map(spot).collect()
    }
}

/// The key with one peg, in `hole`.
pub(super) fn bit<K: Key>(hole: usize) -> K {
    K::from_u64(1) << hole as u32
}

pub(super) fn has<K: Key>(key: K, hole: usize) -> bool {
    key.word(hole / 64) >> (hole % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn count_pegs<K: Key>(key: K) -> u32 {
    (0..K::WORDS).map(|index| key.word(index).count_ones()).sum()
}
