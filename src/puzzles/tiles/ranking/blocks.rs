//! The ranks of a board that is not a line, and its moves on whole blocks.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::order::{self, Cells};
use super::pattern::{MAX_CELLS, Patterns};
use super::shuffle::{Shuffle, Shuffles};
use crate::cpu::{BitOps, Cpu, Kernel};
use crate::puzzles::Metric;
use crate::puzzles::tiles::board::Board;
use crate::puzzles::tiles::packing::Packing;
use crate::puzzles::tiles::tray::Hop;
use crate::space::{Key, Link, Ranking, WordMoves};

/// Room for the tiles and the blank. It is a power of two, so that an index needs no check.
const TILE_ROOM: usize = MAX_CELLS.next_power_of_two();

/// Here cells are numbered along the snake, except in keys.
pub(super) struct Blocks<K, const BITS: u32> {
    /// The number in reading order of each cell.
    snake: Vec<usize>,
    /// The outer tiles, the word tiles and the bit tiles.
    train: Vec<u8>,
    /// Where each tile is in the train. The blank has the last index that there is room for.
    indexes: [u8; TILE_ROOM],
    /// Each cell of a key, as a set of one.
    cells: Vec<Cells>,
    /// The moves of a blank on each cell.
    hops: Vec<Vec<Hop>>,
    patterns: Patterns,
    words: usize,
    /// The bits of a word that have a state.
    bits: usize,
    shuffles: OnceLock<Shuffles>,
    cpu: Cpu,
    key: PhantomData<K>,
}

impl<K: Key, const BITS: u32> Blocks<K, BITS> {
    pub fn new(board: &Board, metric: Metric, cpu: Cpu) -> Option<Self> {
        let tray = board.tray();
        if tray.cells() > MAX_CELLS {
            return None;
        }
        let (snake, places) = (Vec::from_iter(tray.snake()), tray.places());
        let along_snake = |hop: Hop| Hop { from: places[hop.from], to: places[hop.to], ..hop };
        let hops = |&cell| tray.hops(cell, metric).into_iter().map(along_snake).collect();
        let patterns = Patterns::new(tray.cells(), metric == Metric::Step);
        let (train, mut indexes) = (board.train(&board.start), [TILE_ROOM as u8 - 1; TILE_ROOM]);
        train.iter().zip(0..).for_each(|(&tile, index)| indexes[usize::from(tile)] = index);
        Some(Self {
            hops: snake.iter().map(hops).collect(),
            snake,
            train,
            indexes,
            cells: places.iter().map(|place| 1 << place).collect(),
            words: order::count(patterns.word_tiles, patterns.word_tiles),
            bits: order::count(patterns.bit_tiles, patterns.bit_tiles) / 2,
            patterns,
            shuffles: OnceLock::new(),
            cpu,
            key: PhantomData,
        })
    }

    fn shuffles(&self) -> &Shuffles {
        self.shuffles.get_or_init(Shuffles::new)
    }

    /// Parts the cells of all tiles into those of the outer, the word and the bit tiles.
    #[inline(always)]
    fn groups<'a>(&self, tiles: &'a mut [Cells]) -> [&'a mut [Cells]; 3] {
        let (outer, inner) = tiles.split_at_mut(self.patterns.outer_tiles);
        let (word_tiles, bit_tiles) = inner.split_at_mut(self.patterns.word_tiles);
        [outer, word_tiles, bit_tiles]
    }
}

impl<K: Key, const BITS: u32> Ranking<K> for Blocks<K, BITS> {
    fn rank_count(&self) -> u64 {
        64 * (self.patterns.count() * self.words) as u64
    }

    fn rank(&self, state: K) -> u64 {
        let mut rank = 0;
        self.cpu.run(Rank { blocks: self, state, rank: &mut rank });
        rank
    }

    fn unrank(&self, rank: u64) -> Option<K> {
        let (word, bit) = (rank as usize / 64, rank as usize % 64);
        (bit < self.bits && rank < self.rank_count()).then(|| {
            let mut state = K::ZERO;
            self.cpu.run(Unrank { blocks: self, word, bit, state: &mut state });
            state
        })
    }

    fn reachable(&self) -> RangeInclusive<u64> {
        let states = (self.patterns.count() * self.words * self.bits) as u64;
        states..=states
    }

    fn word_moves(&self) -> Option<&dyn WordMoves<K>> {
        Some(self)
    }
}

impl<K: Key, const BITS: u32> WordMoves<K> for Blocks<K, BITS> {
    fn block_words(&self) -> usize {
        self.words
    }

    fn block_states(&self, _block: usize) -> u32 {
        (self.words * self.bits) as u32
    }

    fn first_colour_blocks(&self) -> Option<usize> {
        self.patterns.first_colour()
    }

    fn is_connected(&self) -> bool {
        true
    }

    fn links(&self, block: usize, links: &mut Vec<Link>) {
        let Self { patterns, hops, .. } = self;
        self.cpu.run(Links { patterns, hops, shuffles: self.shuffles(), block, links });
    }

    fn pull(&self, _block: usize, sources: &[(Link, &[u64])], into: &mut [u64]) {
        self.cpu.run(Pull { shuffles: self.shuffles(), sources, into });
    }

    /// Within a block, ranks ascend in the order of states.
    fn lower_bound(&self, rank: u64) -> Option<K> {
        self.unrank(rank.min(rank / 64 * 64 + self.bits as u64 - 1))
    }

    fn count_degrees(
        &self,
        block: usize,
        states: &[u64],
        count: &mut dyn FnMut(usize, u64),
    ) -> bool {
        let (blank, _) = self.patterns.blank_and_layout(block);
        let mut total = 0;
        self.cpu.run(CountBits { words: states, total: &mut total });
        count(self.hops[blank].len(), total);
        true
    }
}

struct Rank<'a, K, const BITS: u32> {
    blocks: &'a Blocks<K, BITS>,
    state: K,
    rank: &'a mut u64,
}

impl<K: Key, const BITS: u32> Kernel for Rank<'_, K, BITS> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { blocks, mut state, rank } = self;
        let mut tiles = [0; TILE_ROOM];
        for &cell in &blocks.cells {
            let tile = usize::from(Packing::<K, BITS>::tile(state, 0));
            tiles[usize::from(blocks.indexes[tile % TILE_ROOM]) % TILE_ROOM] = cell;
            state = state >> BITS;
        }
        let blank = tiles[TILE_ROOM - 1].trailing_zeros() as usize;
        let [outer, word_tiles, bit_tiles] = blocks.groups(&mut tiles[..blocks.train.len()]);
        let (word, word_cells) = order::rank_among_own(word_tiles);
        let (order, bit_cells) = order::rank_among_own(bit_tiles);
        let block = blocks.patterns.block_of(ops, blank, outer, [word_cells, bit_cells]);
        *rank = (64 * (block * blocks.words + word) + order / 2) as u64;
    }
}

struct Unrank<'a, K, const BITS: u32> {
    blocks: &'a Blocks<K, BITS>,
    word: usize,
    bit: usize,
    state: &'a mut K,
}

impl<K: Key, const BITS: u32> Kernel for Unrank<'_, K, BITS> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { blocks, word, bit, state } = self;
        let pattern = blocks.patterns.pattern(ops, word / blocks.words);
        let tiles = &mut [0; MAX_CELLS][..blocks.train.len()];
        let [outer, word_tiles, bit_tiles] = blocks.groups(tiles);
        outer.copy_from_slice(&pattern.outer[..outer.len()]);
        order::unrank(ops, word % blocks.words, word_tiles, pattern.word_cells);
        order::unrank(ops, 2 * bit, bit_tiles, pattern.bit_cells);
        if order::is_odd(tiles) {
            tiles.swap(tiles.len() - 2, tiles.len() - 1);
        }
        for (cell, &tile) in tiles.iter().zip(&blocks.train) {
            let cell = blocks.snake[cell.trailing_zeros() as usize];
            *state = *state | Packing::<K, BITS>::field(cell, tile);
        }
    }
}

/// Every move can be undone, so the links into a block are the moves out of it. The label of each
/// holds the shuffle of the words, and above it that of the bits.
struct Links<'a> {
    patterns: &'a Patterns,
    hops: &'a [Vec<Hop>],
    shuffles: &'a Shuffles,
    block: usize,
    links: &'a mut Vec<Link>,
}

impl Kernel for Links<'_> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { patterns, hops, shuffles, block, links } = self;
        let unmoved = (patterns.pattern(ops, block), Shuffle::NONE, Shuffle::NONE);
        let (mut pattern, mut words, mut bits) = unmoved;
        for hop in &hops[pattern.blank] {
            if hop.length == 1 {
                (pattern, words, bits) = unmoved;
            }
            words = shuffles.then(words, pattern.word_cells, 1 << hop.to, 1 << hop.from);
            bits = shuffles.then(bits, pattern.bit_cells, 1 << hop.to, 1 << hop.from);
            pattern.step(hop.to);
            let label = u64::from(words.0) | u64::from(bits.0) << u16::BITS;
            links.push(Link::new(patterns.block(ops, &pattern), label));
        }
    }
}

struct Pull<'a> {
    shuffles: &'a Shuffles,
    sources: &'a [(Link, &'a [u64])],
    into: &'a mut [u64],
}

impl Kernel for Pull<'_> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        for &(Link { label, .. }, source) in self.sources {
            let (words, bits) = (Shuffle(label as u16), Shuffle((label >> u16::BITS) as u16));
            self.shuffles.pull(words, bits, source, self.into);
        }
    }
}

struct CountBits<'a> {
    words: &'a [u64],
    total: &'a mut u64,
}

impl Kernel for CountBits<'_> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        for word in self.words {
            *self.total += u64::from(word.count_ones());
        }
    }
}
