//! Ranks for a tray in which up to ten tiles are distinct and all the others are alike.
//!
//! Pattern databases are stored in this order, so it must never change. Cells are numbered from 0 in
//! reading order, a set of cells is the number with those bits, and a cell is *odd* if its row and
//! column have an odd sum. Of `n` cells, the `k` distinct tiles take the set `S`.
//!
//! ```text
//! rank = (block * ceil(k! / 120) + order / 120) * 128 + parity * 64 + order % 120 / 2
//! ```
//!
//! **Order.** Take the distinct tiles by rising number. The digit of each is how many later tiles lie
//! on a lesser cell. `order` is the sum of digit `i`, from 0, times `(k - 1 - i)!`. `parity` is the
//! sum of the last five digits, or of all if there are fewer, modulo 2.
//!
//! **Block, where every move counts.** List the even cells and then the odd ones, and let the blank
//! be on number `b` of that list, from 0. Number the other cells from 0 to `n - 2`, and let `S` be
//! `c1 < c2 < ... < ck` among them. The block is `b * C(n - 1, k) + C(c1, 1) + ... + C(ck, k)`.
//!
//! **Block, in an additive pattern.** List the sets of `k` cells with an even count of odd cells in
//! rising order, and then the other sets in rising order. Each set has a block for each connected
//! region of the cells that it leaves free, in the order of their least cells. A table merges the
//! blocks of one set, so there the number of `S` in the list, from 0, takes the place of the block.

mod layouts;
mod links;
mod orders;

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use self::layouts::Layouts;
pub(in crate::puzzles::tiles) use self::layouts::MAX_SETS;
use self::links::LinkTable;
use self::orders::{MAX_TILES, Orders, Pull};
use crate::cpu::{BitOps, Cpu, Kernel};
use crate::puzzles::Metric;
use crate::puzzles::tiles::board::{BLANK, Board};
use crate::puzzles::tiles::packing::Packing;
use crate::puzzles::tiles::regions::{self, CellSet, Floor};
use crate::space::{Key, Link, Ranking, WordMoves};

/// The most distinct tiles.
pub(in crate::puzzles::tiles) const MAX_DISTINCT: usize = MAX_TILES;

/// Where the cell of the blank, and that of an alike tile, go in a list of the distinct tiles' cells.
const BLANK_INDEX: usize = MAX_TILES;
const ALIKE_INDEX: usize = MAX_TILES + 1;

/// The ranks, for keys of any width.
pub(in crate::puzzles::tiles) struct Numbering {
    layouts: Layouts,
    orders: Orders,
    /// The distinct tiles, by rising number.
    tiles: Vec<u8>,
    /// The number of all other tiles.
    alike: u8,
    /// Where each number is in `tiles`.
    indexes: [u8; 1 << u8::BITS],
    reachable: RangeInclusive<u64>,
    /// A slide reorders the tiles in ways that [`Orders`] does not list.
    has_word_moves: bool,
    links: OnceLock<Option<LinkTable>>,
    cpu: Cpu,
}

impl Numbering {
    /// The ranks of `board`, unless it has several kinds of alike tiles or is too large.
    pub fn plain(board: &Board, metric: Metric, cpu: Cpu) -> Option<Self> {
        let [alike] = board.alike()[..] else { return None };
        let mut tiles = board.in_order();
        tiles.retain(|&tile| tile != BLANK && tile != alike);
        let floor = Floor::new(board.tray()).filter(|_| tiles.len() <= MAX_TILES)?;
        let layouts = Layouts::by_cell(floor, tiles.len())?;
        Some(Self {
            has_word_moves: metric == Metric::Step,
            ..Self::new(board, tiles, layouts, cpu)
        })
    }

    /// The ranks of the additive pattern of `tiles`, unless it is too large. They ascend, and all the
    /// other tiles of `board` have one number.
    pub fn additive(board: &Board, tiles: Vec<u8>, cpu: Cpu) -> Option<Self> {
        let floor = Floor::new(board.tray()).filter(|_| tiles.len() <= MAX_TILES)?;
        let layouts = Layouts::by_region(floor, tiles.len())?;
        Some(Self::new(board, tiles, layouts, cpu))
    }

    fn new(board: &Board, tiles: Vec<u8>, layouts: Layouts, cpu: Cpu) -> Self {
        let mut indexes = [ALIKE_INDEX as u8; 1 << u8::BITS];
        indexes[usize::from(BLANK)] = BLANK_INDEX as u8;
        tiles.iter().zip(0..).for_each(|(&tile, index)| indexes[usize::from(tile)] = index);
        let is_alike = |&tile: &u8| usize::from(indexes[usize::from(tile)]) == ALIKE_INDEX;
        let orders = Orders::new(tiles.len());
        let states = layouts.count() as u64 * u64::from(orders.count);
        // Exchanging two alike tiles changes the parity and nothing else.
        let fewest = match board.alike().is_empty() {
            _ if board.tray().is_line() => 1,
            true => states / 2,
            false => states,
        };
        Self {
            alike: board.start.iter().copied().find(is_alike).unwrap_or(BLANK),
            layouts,
            orders,
            tiles,
            indexes,
            reachable: fewest..=states,
            has_word_moves: true,
            links: OnceLock::new(),
            cpu,
        }
    }

    pub fn floor(&self) -> Floor {
        self.layouts.floor
    }

    /// Whether `tile` is one of the distinct ones.
    #[inline(always)]
    pub fn is_distinct(&self, tile: u8) -> bool {
        usize::from(self.indexes[usize::from(tile)]) < MAX_TILES
    }

    fn block_ranks(&self) -> u64 {
        64 * self.orders.words() as u64
    }
}

/// The ranks of keys that give `BITS` bits to each cell. In an additive pattern, the key of a rank
/// has the blank on the least cell of its region.
pub(in crate::puzzles::tiles) struct Partial<K, const BITS: u32> {
    pub numbering: Numbering,
    key: PhantomData<K>,
}

impl<K: Key, const BITS: u32> Partial<K, BITS> {
    pub fn new(numbering: Numbering) -> Self {
        Self { numbering, key: PhantomData }
    }
}

impl<K: Key, const BITS: u32> Ranking<K> for Partial<K, BITS> {
    fn rank_count(&self) -> u64 {
        self.numbering.layouts.count() as u64 * self.numbering.block_ranks()
    }

    fn rank(&self, state: K) -> u64 {
        let (numbering, mut rank) = (&self.numbering, 0);
        let mut cells = [0; ALIKE_INDEX + 1];
        for cell in 0..numbering.layouts.cells {
            let tile = Packing::<K, BITS>::tile(state, cell);
            cells[usize::from(numbering.indexes[usize::from(tile)])] = 1 << cell;
        }
        numbering.cpu.run(Rank { numbering, cells: &cells, rank: &mut rank });
        rank
    }

    fn unrank(&self, rank: u64) -> Option<K> {
        let Numbering { layouts, orders, tiles, alike, .. } = &self.numbering;
        let ranks = self.numbering.block_ranks();
        let layout = (rank < self.rank_count()).then(|| layouts.layout((rank / ranks) as usize))?;
        let cells = orders.unrank((rank % ranks) as usize, layout.taken)?;
        let others = layouts.floor.all ^ layout.taken ^ 1 << regions::first(layout.blank);
        let others = regions::each(others).map(|cell| (cell, *alike));
        let all = cells.into_iter().zip(tiles.iter().copied()).chain(others);
        Some(all.fold(K::ZERO, |key, (cell, tile)| {
            key | Packing::<K, BITS>::field(regions::first(cell), tile)
        }))
    }

    fn reachable(&self) -> RangeInclusive<u64> {
        self.numbering.reachable.clone()
    }

    fn word_moves(&self) -> Option<&dyn WordMoves<K>> {
        self.numbering.has_word_moves.then_some(&self.numbering)
    }
}

impl<K> WordMoves<K> for Numbering {
    fn block_words(&self) -> usize {
        self.orders.words()
    }

    fn block_states(&self, _block: usize) -> u32 {
        self.orders.count
    }

    fn first_colour_blocks(&self) -> Option<usize> {
        Some(self.layouts.first_colour)
    }

    fn entry_block(&self, block: usize) -> usize {
        self.layouts.entry_block(block)
    }

    fn table_bytes(&self) -> u64 {
        self.layouts.bytes() + self.orders.bytes() + LinkTable::bytes(&self.layouts).unwrap_or(0)
    }

    fn links(&self, block: usize, links: &mut Vec<Link>) {
        match self.links.get_or_init(|| LinkTable::new(&self.layouts, self.cpu)) {
            Some(table) => links.extend(table.links(block)),
            None => links::find(&self.layouts, block, links, self.cpu),
        }
    }

    fn pull(&self, _block: usize, sources: &[(Link, &[u64])], into: &mut [u64]) {
        self.cpu.run(Pull { orders: &self.orders, sources, into });
    }

    fn count_degrees(
        &self,
        block: usize,
        states: &[u64],
        count: &mut dyn FnMut(usize, u64),
    ) -> bool {
        let degree = self.floor().exits(self.layouts.layout(block).blank).count();
        count(degree, states.iter().map(|word| u64::from(word.count_ones())).sum());
        true
    }
}

struct Rank<'a> {
    numbering: &'a Numbering,
    cells: &'a [CellSet; ALIKE_INDEX + 1],
    rank: &'a mut u64,
}

impl Kernel for Rank<'_> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        let Self { numbering, cells, rank } = self;
        let tiles = &cells[..numbering.tiles.len()];
        let taken = tiles.iter().sum();
        let block = numbering.layouts.block(taken, cells[BLANK_INDEX]);
        *rank = block as u64 * numbering.block_ranks() + Orders::rank(tiles, taken) as u64;
    }
}
