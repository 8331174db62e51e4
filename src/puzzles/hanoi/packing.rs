//! Keys: a digit for each disc, which names its peg.
//!
//! ```text
//! | largest disc | ... | smallest disc |    2 bits each, or 3 for five or six pegs
//! ```

use std::ops::Mul;

use super::towers::Towers;
use crate::space::Key;

/// A key that is a machine integer.
pub(super) trait Digits: Key + Mul<Output = Self> {
    /// The place of the lowest set bit, or [`Key::BITS`] if there is none.
    fn lowest_bit(self) -> u32;

    /// `digit` wherever `self` has the digit 1. Its other digits are zero.
    #[inline(always)]
    fn times(self, digit: usize) -> Self {
        self * Self::from_u64(digit as u64)
    }
}

impl Digits for u64 {
    #[inline(always)]
    fn lowest_bit(self) -> u32 {
        self.trailing_zeros()
    }
}

impl Digits for u128 {
    #[inline(always)]
    fn lowest_bit(self) -> u32 {
        self.trailing_zeros()
    }
}

fn digit_bits(pegs: usize) -> u32 {
    pegs.next_power_of_two().ilog2()
}

/// The bits in a key of `towers`.
pub(super) fn used_bits(towers: &Towers) -> u32 {
    digit_bits(towers.pegs) * towers.start.len() as u32
}

/// Reads and writes the keys of one puzzle. Discs count from zero, the smallest first.
#[derive(Clone, Copy)]
pub(super) struct Packing<K> {
    pub pegs: usize,
    pub discs: usize,
    pub digit_bits: u32,
    /// The digit 1 for every disc.
    ones: K,
}

impl<K: Digits> Packing<K> {
    pub fn new(towers: &Towers) -> Self {
        let (pegs, discs) = (towers.pegs, towers.start.len());
        let empty = Self { pegs, discs, digit_bits: digit_bits(pegs), ones: K::ZERO };
        Self { ones: empty.pack(&vec![1; discs]), ..empty }
    }

    /// The key that has only `disc` on `peg`, and every other on peg 0.
    #[inline(always)]
    pub fn digit(self, disc: usize, peg: usize) -> K {
        K::from_u64(peg as u64) << (disc as u32 * self.digit_bits)
    }

    #[inline(always)]
    pub fn peg_of(self, key: K, disc: usize) -> usize {
        (key >> (disc as u32 * self.digit_bits)).word(0) as usize & ((1 << self.digit_bits) - 1)
    }

    pub fn pack(self, places: &[u8]) -> K {
        let digits = places.iter().enumerate().map(|(disc, &peg)| self.digit(disc, peg.into()));
        digits.fold(K::ZERO, K::bitor)
    }

    pub fn unpack(self, key: K) -> Vec<u8> {
        (0..self.discs).map(|disc| self.peg_of(key, disc) as u8).collect()
    }

    /// The digit 1 for each disc on `peg`.
    #[inline(always)]
    pub fn stack(self, key: K, peg: usize) -> K {
        let differs = key ^ self.ones.times(peg);
        self.ones & !(differs | differs >> 1 | differs >> (self.digit_bits - 1))
    }

    /// The smallest disc on `peg`.
    pub fn top(self, key: K, peg: usize) -> Option<usize> {
        let stack = self.stack(key, peg);
        (stack != K::ZERO).then(|| (stack.lowest_bit() / self.digit_bits) as usize)
    }
}
