//! Sets of bits that are worked on a vector register at a time.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Vector(pub [u64; 4]);

impl Vector {
    pub const BITS: usize = 256;
    pub const NONE: Self = Self([0; 4]);
    pub const ALL: Self = Self([u64::MAX; 4]);

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn has(self, bit: usize) -> bool {
        self.0[bit / 64 % 4] >> (bit % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, bit: usize) {
        self.0[bit / 64 % 4] |= 1 << (bit % 64);
    }

    /// Visits its set bits, the least first.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for index in 0..4 {
            for bit in ones(self.0[index]) {
                visit(64 * index + bit);
            }
        }
    }

    /// The same as an iterator, which is slower.
    pub fn ones(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |index| ones(self.0[index]).map(move |bit| 64 * index + bit))
    }
}

impl BitAnd for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl BitOr for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitOrAssign for Vector {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for Vector {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|index| !self.0[index]))
    }
}

/// The numbers of a word's set bits, the least first.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The first `length` items of a buffer that only grows. They hold whatever they held before.
#[inline(always)]
pub(super) fn room<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.reserve_exact(length - buffer.len());
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}
