//! Positions as keys.

use crate::space::Key;

/// Keys of type `K` that give `BITS` bits to the tile on each cell, from the low end in reading
/// order.
#[derive(Clone, Copy)]
pub(super) struct Packing<K, const BITS: u32> {
    cells: usize,
    /// The lowest bit of each cell.
    low_bits: K,
}

impl<K: Key, const BITS: u32> Packing<K, BITS> {
    pub fn new(cells: usize) -> Self {
        Self { cells, low_bits: Self::pack(&vec![1; cells]) }
    }

    pub fn used_bits(&self) -> u32 {
        self.cells as u32 * BITS
    }

    /// The key in which all cells but `cell` are zero.
    #[inline(always)]
    pub fn field(cell: usize, tile: u8) -> K {
        K::from_u64(tile.into()) << (cell as u32 * BITS)
    }

    #[inline(always)]
    pub fn tile(key: K, cell: usize) -> u8 {
        ((key >> (cell as u32 * BITS)).word(0) & ((1 << BITS) - 1)) as u8
    }

    pub fn pack(tiles: &[u8]) -> K {
        tiles.iter().enumerate().fold(K::ZERO, |key, (cell, &tile)| key | Self::field(cell, tile))
    }

    pub fn unpack(&self, key: K) -> impl Iterator<Item = u8> {
        (0..self.cells).map(move |cell| Self::tile(key, cell))
    }

    /// The cell of the blank.
    #[inline(always)]
    pub fn blank(&self, key: K) -> usize {
        let mark = !(1..BITS).fold(key, |any, bit| any | key >> bit) & self.low_bits;
        let word = (1..K::WORDS).find(|&word| mark.word(word) != 0).unwrap_or(0);
        (64 * word + mark.word(word).trailing_zeros() as usize) / BITS as usize
    }

    /// `key` with its blank moved from cell `from` to cell `to`.
    #[inline(always)]
    pub fn step(key: K, from: usize, to: usize) -> K {
        let tile = Self::tile(key, to);
        key ^ Self::field(to, tile) ^ Self::field(from, tile)
    }
}
