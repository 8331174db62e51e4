//! The fixed-width integers that hold states.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::{Pod, Zeroable};

/// An unsigned integer that holds a whole state: `u64`, `u128` or [`Wide`].
///
/// The trait is sealed, because stored data depends on how each width is laid out.
pub trait Key:
    sealed::Sealed
    + Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The width in 64-bit words.
    const WORDS: usize;
    /// The width in bits.
    const BITS: u32 = 64 * Self::WORDS as u32;
    /// The key with no bit set.
    const ZERO: Self;

    /// Word `index`, counted from the least significant.
    fn word(self, index: usize) -> u64;

    /// The key whose words `word` gives. It is called with 0 first, for the least significant.
    fn from_words(word: impl FnMut(usize) -> u64) -> Self;

    /// The key with the value `low`.
    #[inline(always)]
    fn from_u64(low: u64) -> Self {
        Self::from_words(|index| if index == 0 { low } else { 0 })
    }
}

mod sealed {
    pub trait Sealed: bytemuck::Pod {}
    impl Sealed for u64 {}
    impl Sealed for u128 {}
    impl<const N: usize> Sealed for super::Wide<N> {}
}

impl Key for u64 {
    const WORDS: usize = 1;
    const ZERO: Self = 0;

    #[inline(always)]
    fn word(self, _index: usize) -> u64 {
        self
    }

    #[inline(always)]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> Self {
        word(0)
    }
}

impl Key for u128 {
    const WORDS: usize = 2;
    const ZERO: Self = 0;

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        (self >> (64 * index)) as u64
    }

    #[inline(always)]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> Self {
        u128::from(word(0)) | u128::from(word(1)) << 64
    }
}

/// An unsigned integer of `N` 64-bit words, for states that do not fit in 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Wide<const N: usize>(
    /// The most significant word first, so that the derived order is the numeric one.
    [u64; N],
);

impl<const N: usize> Key for Wide<N> {
    const WORDS: usize = N;
    const ZERO: Self = Self([0; N]);

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0[N - 1 - index]
    }

    #[inline(always)]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> Self {
        let mut words = [0; N];
        for index in 0..N {
            words[N - 1 - index] = word(index);
        }
        Self(words)
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Wide<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_words(|index| self.word(index).$method(other.word(index)))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_words(|index| !self.word(index))
    }
}

impl<const N: usize> Wide<N> {
    /// Words `low` and `low + 1` as one number. Words outside the key are zero.
    #[inline(always)]
    fn pair(&self, low: usize) -> u128 {
        let word = |index: usize| if index < N { u128::from(self.0[N - 1 - index]) } else { 0 };
        word(low) | word(low.wrapping_add(1)) << 64
    }
}

impl<const N: usize> Shl<u32> for Wide<N> {
    type Output = Self;

    #[inline]
    fn shl(self, bits: u32) -> Self {
        let skipped = bits as usize / 64 + 1;
        Self::from_words(|index| {
            (self.pair(index.wrapping_sub(skipped)) << (bits % 64) >> 64) as u64
        })
    }
}

impl<const N: usize> Shr<u32> for Wide<N> {
    type Output = Self;

    #[inline]
    fn shr(self, bits: u32) -> Self {
        Self::from_words(|index| (self.pair(index + bits as usize / 64) >> (bits % 64)) as u64)
    }
}

/// How the keys of a space use their bits.
///
/// ```text
/// | always zero | choose the shard | clustered |
///               |<----------- used ---------->|
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyLayout {
    /// Every key is less than 2 to this power.
    pub used_bits: u32,
    /// States that differ only in this many low bits share a shard, where they compress well.
    /// No more than a few thousand states may do so.
    pub clustered_bits: u32,
}

impl KeyLayout {
    /// Keys below 2 to the power `used_bits`, which cluster in their low `clustered_bits`.
    pub fn new(used_bits: u32, clustered_bits: u32) -> Self {
        Self { used_bits, clustered_bits }
    }

    /// Keys that may take any value.
    pub fn full<K: Key>() -> Self {
        Self::new(K::BITS, 0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn wide(value: u128) -> Wide<2> {
        Wide::from_words(|index| value.word(index))
    }

    proptest! {
        #[test]
        fn two_words_behave_as_u128(first: u128, second: u128, bits in 0..128_u32) {
            prop_assert_eq!(wide(first) << bits, wide(first << bits));
            prop_assert_eq!(wide(first) >> bits, wide(first >> bits));
            prop_assert_eq!(wide(first) & !wide(second), wide(first & !second));
            prop_assert_eq!(wide(first).cmp(&wide(second)), first.cmp(&second));
        }
    }
}
