//! Moves the bits of a key anywhere, by a table lookup for every few of them.

use crate::space::Key;

/// `N` maps of keys, each of which gives the exclusive or of what it gives for each set bit. They
/// are looked up together, so that vector instructions apply them side by side.
pub(super) struct LinearMaps<K, const N: usize> {
    /// For each digit of a key from the lowest, the result for each of its values.
    rows: Vec<[K; N]>,
}

impl<K: Key, const N: usize> LinearMaps<K, N> {
    /// Wider keys have more digits and longer rows, so their digits are shorter.
    const DIGIT_BITS: usize = if K::WORDS == 1 { 7 } else { 4 };
    const VALUES: usize = 1 << Self::DIGIT_BITS;

    /// The maps of keys of `bits` bits that turn each bit into `images(bit)`.
    pub fn new(bits: usize, images: impl Fn(usize) -> [K; N]) -> Self {
        let mut rows = Vec::new();
        for lowest in (0..bits).step_by(Self::DIGIT_BITS) {
            let first = rows.len();
            rows.push([K::ZERO; N]);
            for bit in lowest..lowest + Self::DIGIT_BITS {
                let images = if bit < bits { images(bit) } else { [K::ZERO; N] };
                for without in first..rows.len() {
                    rows.push(xor(rows[without], images));
                }
            }
        }
        Self { rows }
    }

    #[inline(always)]
    pub fn apply(&self, mut key: K) -> [K; N] {
        let mut images = [K::ZERO; N];
        for rows in self.rows.chunks_exact(Self::VALUES) {
            images = xor(images, rows[key.word(0) as usize % Self::VALUES]);
            key = key >> Self::DIGIT_BITS as u32;
        }
        images
    }
}

#[inline(always)]
fn xor<K: Key, const N: usize>(mut keys: [K; N], others: [K; N]) -> [K; N] {
    for (key, other) in keys.iter_mut().zip(others) {
        *key = *key ^ other;
    }
    keys
}
