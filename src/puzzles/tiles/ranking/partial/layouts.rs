//! What the states of a block have in common, and the order of the blocks.

use super::orders::MAX_TILES;
use crate::puzzles::tiles::regions::{CellSet, Floor, each, first};

/// The most sets of cells in an additive pattern. Each takes about 35 bytes before a search begins.
pub(in crate::puzzles::tiles) const MAX_SETS: u64 = 1 << 23;
const MAX_BLOCKS: u64 = u32::MAX as u64;

/// A position in which the distinct tiles look alike too.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The cells of the distinct tiles.
    pub taken: CellSet,
    /// The cell of the blank or, in an additive pattern, its region.
    pub blank: CellSet,
}

/// Numbers the layouts of a tray, as the [parent module](super) says.
pub(super) struct Layouts {
    pub floor: Floor,
    pub cells: usize,
    pub tiles: usize,
    /// The blocks of the first colour.
    pub first_colour: usize,
    /// The ways to choose each count of tiles among each count of cells.
    choices: Vec<[u64; MAX_TILES + 1]>,
    blanks: Blanks,
}

/// What a layout knows of the blank.
enum Blanks {
    Cell {
        /// The even cells, and then the odd ones.
        cells: Vec<CellSet>,
        /// Where each cell is in that list.
        places: Vec<usize>,
    },
    Region {
        layouts: Vec<Layout>,
        /// For each block, how many sets come before its own.
        entry_blocks: Vec<u32>,
        /// The first block of each set, by rising sets.
        first_blocks: Vec<u32>,
    },
}

impl Layouts {
    /// A block for each cell of the blank, unless they are too many.
    pub fn by_cell(floor: Floor, tiles: usize) -> Option<Self> {
        let (count, choices) = (floor.all.count_ones() as usize, choices(floor));
        let sets =
            Some(choices[count - 1][tiles]).filter(|sets| sets * count as u64 <= MAX_BLOCKS)?;
        let cells = Vec::from_iter(each(floor.all ^ floor.odd).chain(each(floor.odd)));
        let mut places = vec![0; count];
        cells.iter().enumerate().for_each(|(place, &cell)| places[first(cell)] = place);
        let (first_colour, blanks) =
            (count.div_ceil(2) * sets as usize, Blanks::Cell { cells, places });
        Some(Self { floor, cells: count, tiles, first_colour, choices, blanks })
    }

    /// A block for each region of the blank, unless they are too many.
    pub fn by_region(floor: Floor, tiles: usize) -> Option<Self> {
        let (cells, choices) = (floor.all.count_ones() as usize, choices(floor));
        let sets = Some(choices[cells][tiles]).filter(|&sets| sets <= MAX_SETS)? as usize;
        let (mut layouts, mut entry_blocks) = (Vec::with_capacity(sets), Vec::with_capacity(sets));
        let (mut first_blocks, mut listed, mut first_colour) = (vec![0; sets], 0, 0);
        for colour in [0, 1] {
            first_colour = layouts.len();
            for (first_block, taken) in first_blocks.iter_mut().zip(rising_sets(tiles)) {
                if (taken & floor.odd).count_ones() % 2 != colour {
                    continue;
                }
                *first_block = layouts.len() as u32;
                let mut free = floor.all ^ taken;
                while free != 0 {
                    let blank = floor.region(1 << first(free), taken);
                    layouts.push(Layout { taken, blank });
                    entry_blocks.push(listed);
                    free ^= blank;
                }
                listed += 1;
            }
        }
        let blanks = Blanks::Region { layouts, entry_blocks, first_blocks };
        Some(Self { floor, cells, tiles, first_colour, choices, blanks })
    }

    pub fn count(&self) -> usize {
        match &self.blanks {
            Blanks::Cell { .. } => self.cells * self.sets_beside_blank(),
            Blanks::Region { layouts, .. } => layouts.len(),
        }
    }

    /// The moves out of all blocks together.
    pub fn moves(&self) -> u64 {
        let steps = each(self.floor.all).map(|cell| self.floor.around(cell).count_ones());
        let sets_for_step = match self.blanks {
            Blanks::Cell { .. } => self.sets_beside_blank() as u64,
            Blanks::Region { .. } => self.choices[self.cells - 2][self.tiles - 1],
        };
        u64::from(steps.sum::<u32>()) * sets_for_step
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        let Blanks::Region { layouts, entry_blocks, first_blocks } = &self.blanks else { return 0 };
        let numbers = size_of_val(&entry_blocks[..]) + size_of_val(&first_blocks[..]);
        (size_of_val(&layouts[..]) + numbers) as u64
    }

    pub fn entry_block(&self, block: usize) -> usize {
        match &self.blanks {
            Blanks::Cell { .. } => block,
            Blanks::Region { entry_blocks, .. } => entry_blocks[block] as usize,
        }
    }

    /// The block with the distinct tiles on `taken` and the blank on `blank`, a set of one.
    #[inline(always)]
    pub fn block(&self, taken: CellSet, blank: CellSet) -> usize {
        match &self.blanks {
            Blanks::Cell { places, .. } => {
                let before = taken & (blank - 1);
                let set = self.sets_below(before | (taken ^ before) >> 1);
                places[first(blank)] * self.sets_beside_blank() + set
            }
            Blanks::Region { layouts, first_blocks, .. } => {
                let mut block = first_blocks[self.sets_below(taken)] as usize;
                while layouts[block].blank & blank == 0 {
                    block += 1;
                }
                block
            }
        }
    }

    #[inline(always)]
    pub fn layout(&self, block: usize) -> Layout {
        match &self.blanks {
            Blanks::Cell { cells, .. } => {
                let sets = self.sets_beside_blank();
                let (blank, set) = (cells[block / sets], self.set_above(block % sets));
                let before = set & (blank - 1);
                Layout { taken: before | (set ^ before) << 1, blank }
            }
            Blanks::Region { layouts, .. } => layouts[block],
        }
    }

    #[inline(always)]
    fn sets_beside_blank(&self) -> usize {
        self.choices[self.cells - 1][self.tiles] as usize
    }

    /// How many sets of as many cells are less than `set`.
    #[inline(always)]
    fn sets_below(&self, set: CellSet) -> usize {
        let terms = each(set).zip(1..).map(|(cell, count)| self.choices[first(cell)][count]);
        terms.sum::<u64>() as usize
    }

    /// Undoes [`Layouts::sets_below`].
    #[inline(always)]
    fn set_above(&self, below: usize) -> CellSet {
        let (mut below, mut left, mut set) = (below as u64, self.tiles, 0);
        for (cell, choices) in self.choices[..self.cells].iter().enumerate().rev() {
            let is_taken = choices[left] <= below;
            below -= choices[left] * u64::from(is_taken);
            left -= usize::from(is_taken);
            set |= CellSet::from(is_taken) << cell;
        }
        set
    }
}

/// Pascal's triangle, down to the row for all cells of `floor`.
fn choices(floor: Floor) -> Vec<[u64; MAX_TILES + 1]> {
    let top = std::array::from_fn(|count| u64::from(count == 0));
    let next = |above: &[u64; MAX_TILES + 1]| {
        Some(std::array::from_fn(
            |count| if count == 0 { 1 } else { above[count - 1] + above[count] },
        ))
    };
    std::iter::successors(Some(top), next).take(floor.all.count_ones() as usize + 1).collect()
}

/// The sets of `count` cells in rising order, by Gosper's method. `count` is not zero.
fn rising_sets(count: usize) -> impl Iterator<Item = CellSet> {
    std::iter::successors(Some((1 << count) - 1), |&set: &CellSet| {
        let carried = set.checked_add(set & set.wrapping_neg())?;
        Some(carried | (set ^ carried) >> 2 >> first(set))
    })
}
