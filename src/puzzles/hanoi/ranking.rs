//! Ranks: three numbers in base `pegs`, each with a digit for some of the discs.
//!
//! ```text
//! |        block         |    word of the block    |   bit of the word    |
//!  largest ... large      smallest ... small        middling, largest first
//! ```
//!
//! A disc can move only where all smaller discs are out of the way, so nearly every move is one of
//! a small disc. Those index words, not bits, so that their moves copy runs of words with no shift
//! and no mask. A block still holds states that lie close together, and is idle in most layers.

use std::ops::Range;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::packing::{Digits, Packing};
use super::words::Words;
use crate::cpu::Cpu;
use crate::space::{Ranking, WordMoves};

/// The most words in a block. Larger blocks stay busy for more layers, and smaller ones cost more
/// in links.
const MAX_BLOCK_WORDS: usize = 2048;

/// The ranks of one puzzle.
pub(super) struct Ranks<K> {
    layout: Layout<K>,
    count: u64,
    cpu: Cpu,
    words: OnceLock<Words<K>>,
}

/// Which discs make up each part of a rank.
#[derive(Clone, Copy)]
pub(super) struct Layout<K> {
    pub packing: Packing<K>,
    /// How many discs choose the word.
    pub small: usize,
    /// How many choose the bit.
    pub middling: usize,
}

impl<K: Digits> Ranks<K> {
    /// The ranks, unless there are too many to number.
    pub fn new(packing: Packing<K>, cpu: Cpu) -> Option<Self> {
        let Packing { pegs, discs, .. } = packing;
        // Few discs are shared out evenly, so that there are still blocks to skip.
        let small = discs.div_ceil(3).min(MAX_BLOCK_WORDS.ilog(pegs) as usize);
        let middling = (discs - small).div_ceil(2).min(64_usize.ilog(pegs) as usize);
        let layout = Layout { packing, small, middling };
        let count = pegs.checked_pow((discs - middling) as u32)?.checked_mul(64)? as u64;
        Some(Self { layout, count, cpu, words: OnceLock::new() })
    }
}

impl<K: Digits> Layout<K> {
    /// The discs that choose the word, from its lowest digit.
    pub fn word_discs(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.small).rev()
    }

    /// The discs that choose the bit, from its lowest digit.
    pub fn bit_discs(self) -> Range<usize> {
        self.small..self.small + self.middling
    }

    /// The discs that choose the block, from its lowest digit.
    pub fn block_discs(self) -> Range<usize> {
        self.small + self.middling..self.packing.discs
    }

    /// The ways to place `discs` discs.
    pub fn placings(self, discs: usize) -> usize {
        self.packing.pegs.pow(discs as u32)
    }

    /// The pegs of `discs` in `state`, as the digits of a number.
    fn number(self, state: K, discs: impl DoubleEndedIterator<Item = usize>) -> usize {
        discs.rfold(0, |number, disc| number * self.packing.pegs + self.packing.peg_of(state, disc))
    }

    /// The digits of `number`, from the lowest and without end.
    #[inline]
    pub fn digits(self, mut number: usize) -> impl Iterator<Item = usize> {
        std::iter::repeat_with(move || {
            let digit = number % self.packing.pegs;
            number /= self.packing.pegs;
            digit
        })
    }

    /// The state with `discs` where the digits of `number` say, and every other disc on peg 0.
    pub fn place(self, number: usize, discs: impl Iterator<Item = usize>) -> K {
        let digits = discs.zip(self.digits(number));
        digits.fold(K::ZERO, |state, (disc, peg)| state | self.packing.digit(disc, peg))
    }
}

impl<K: Digits> Ranking<K> for Ranks<K> {
    fn rank_count(&self) -> u64 {
        self.count
    }

    fn rank(&self, state: K) -> u64 {
        let layout = self.layout;
        let first_word = layout.number(state, layout.block_discs()) * layout.placings(layout.small);
        let word = first_word + layout.number(state, layout.word_discs());
        (64 * word + layout.number(state, layout.bit_discs())) as u64
    }

    fn unrank(&self, rank: u64) -> Option<K> {
        let (layout, word, bit) = (self.layout, (rank / 64) as usize, (rank % 64) as usize);
        (rank < self.count && bit < layout.placings(layout.middling)).then(|| {
            let outer_discs = layout.word_discs().chain(layout.block_discs());
            layout.place(word, outer_discs) | layout.place(bit, layout.bit_discs())
        })
    }

    fn reachable(&self) -> RangeInclusive<u64> {
        let states = self.layout.placings(self.layout.packing.discs) as u64;
        states..=states
    }

    fn word_moves(&self) -> Option<&dyn WordMoves<K>> {
        Some(self.words.get_or_init(|| Words::new(self.layout, self.cpu)))
    }
}
