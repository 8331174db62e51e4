//! Moves the bits of a key anywhere, by a table lookup for every few of them.

use std::marker::PhantomData;
use std::ops::BitXor;

use crate::space::Key;

/// A map from keys of type `K` that gives the exclusive or of what it gives for each set bit.
pub(super) struct LinearMap<K, T> {
    /// For each digit of a key from the lowest, the result for each of its values.
    table: Vec<T>,
    zero: T,
    key: PhantomData<K>,
}

impl<K: Key, T: Copy + BitXor<Output = T>> LinearMap<K, T> {
    /// Wider keys have more digits and larger results, so their digits are shorter.
    const DIGIT_BITS: usize = if K::WORDS == 1 { 7 } else { 4 };
    const VALUES: usize = 1 << Self::DIGIT_BITS;

    /// The map that takes no bits to `zero`, and each bit to its entry of `images`.
    pub fn new(zero: T, images: &[T]) -> Self {
        let mut table = Vec::new();
        for images in images.chunks(Self::DIGIT_BITS) {
            let first = table.len();
            table.push(zero);
            for &image in images {
                for without in first..table.len() {
                    table.push(table[without] ^ image);
                }
            }
            table.resize(first + Self::VALUES, zero);
        }
        Self { table, zero, key: PhantomData }
    }

    #[inline(always)]
    pub fn apply(&self, mut key: K) -> T {
        let mut image = self.zero;
        for entries in self.table.chunks_exact(Self::VALUES) {
            image = image ^ entries[key.word(0) as usize % Self::VALUES];
            key = key >> Self::DIGIT_BITS as u32;
        }
        image
    }
}
