//! From the cells of a pattern's tiles to its entry in an additive table, with no branch.
//!
//! It is the numbering that [`ranking`](crate::puzzles::tiles::ranking) defines, computed faster.

use crate::puzzles::tiles::regions::{CellSet, Floor};

/// The most tiles of a pattern.
pub(super) const MOST_TILES: usize = 8;
/// The bits of a cell in a list of them.
pub(super) const CELL_BITS: usize = 6;

/// A set of cells is numbered this many cells at a time.
const CHUNK_BITS: usize = 9;
/// The orders of five tiles, and the entries that they take.
const GROUP_ORDERS: u32 = 120;
const GROUP_ENTRIES: usize = 128;

/// For each count of cells before a chunk, whether an odd number of those are odd, and the content of
/// the chunk: how many sets are as large, of the same colour, and less in that chunk.
type Chunk = [[[u32; 1 << CHUNK_BITS]; 2]; (MOST_TILES + 1).next_power_of_two()];

/// What the tables of one tray share.
pub(super) struct Entries {
    chunks: Vec<Chunk>,
    odd: CellSet,
    /// For each size, how many sets have an even and an odd number of odd cells.
    sets: [[u64; 2]; MOST_TILES + 1],
    /// The place of each order of five tiles among their entries.
    places: [u8; GROUP_ENTRIES],
}

/// What depends on the number of tiles.
#[derive(Clone, Copy)]
pub(super) struct Size {
    /// The factorial of each place in the list of cells, and zero past the last tile.
    weights: [u32; MOST_TILES],
    even_sets: usize,
    set_entries: usize,
}

impl Entries {
    /// The sets of cells, and the entries, of a table of so many `tiles` on so many `cells`.
    pub fn count(cells: usize, tiles: usize) -> (u64, u64) {
        let sets = (0..tiles).fold(1, |sets, it| sets * (cells - it) as u64 / (it as u64 + 1));
        (sets, sets * set_entries(tiles) as u64)
    }

    pub fn new(floor: Floor) -> Self {
        // The sets among the cells before the chunk.
        let (mut chunks, mut sets) = (Vec::new(), [[0_u64; 2]; MOST_TILES + 1]);
        sets[0][0] = 1;
        for shift in (0..floor.all.count_ones() as usize).step_by(CHUNK_BITS) {
            let (mut chunk, mut less): (Box<Chunk>, _) =
                (bytemuck::zeroed_box(), [[0; 2]; MOST_TILES + 1]);
            for content in 0..=(floor.all >> shift) as usize % (1 << CHUNK_BITS) {
                let size = content.count_ones() as usize;
                let colour = (content as CellSet & floor.odd >> shift).count_ones() as usize % 2;
                for (before, total) in (size..=MOST_TILES).enumerate() {
                    for parity in 0..2 {
                        chunk[before][parity][content] = less[total][parity ^ colour] as u32;
                        less[total][parity ^ colour] += sets[before][parity];
                    }
                }
            }
            chunks.push(*chunk);
            sets = less;
        }
        let parity = |order: usize| (order % 2 + order / 2 % 3 + order / 6 % 4 + order / 24) % 2;
        let places = std::array::from_fn(|order| (64 * parity(order) + order / 2) as u8);
        Self { chunks, odd: floor.odd, sets, places }
    }

    pub fn size(&self, tiles: usize) -> Size {
        let weight = |place: usize| if place < tiles { (1..=place as u32).product() } else { 0 };
        let (weights, even_sets) = (std::array::from_fn(weight), self.sets[tiles][0] as usize);
        Size { weights, even_sets, set_entries: set_entries(tiles) }
    }

    /// `cells` lists the cell of each tile from its low bits, the greatest tile first. It then repeats
    /// one of them, until there are `TILES`.
    #[inline(always)]
    pub fn entry<const TILES: usize>(&self, size: &Size, cells: u64) -> usize {
        let (mut taken, mut order): (CellSet, _) = (1 << (cells & 63), 0);
        for place in 1..TILES {
            let cell = cells >> (CELL_BITS * place) & 63;
            order += (taken & ((1 << cell) - 1)).count_ones() * size.weights[place];
            taken |= 1 << cell;
        }
        let (mut rest, mut odd) = (taken, taken & self.odd);
        let (mut set, mut before, mut colour) = (0, 0, 0);
        for chunk in &self.chunks {
            let content = rest as usize % (1 << CHUNK_BITS);
            set += chunk[before % chunk.len()][colour % 2][content] as usize;
            before += content.count_ones() as usize;
            colour += (odd % (1 << CHUNK_BITS)).count_ones() as usize;
            (rest, odd) = (rest >> CHUNK_BITS, odd >> CHUNK_BITS);
        }
        let place = usize::from(self.places[(order % GROUP_ORDERS) as usize]);
        let within = (order / GROUP_ORDERS) as usize * GROUP_ENTRIES + place;
        (set + colour % 2 * size.even_sets) * size.set_entries + within
    }
}

fn set_entries(tiles: usize) -> usize {
    (1..=tiles as u32).product::<u32>().div_ceil(GROUP_ORDERS) as usize * GROUP_ENTRIES
}
