//! Moves for a block of states at once.
//!
//! A move between two pegs is made by the smallest disc on either. If that is a small disc, it
//! takes a run of words to another. In the few words where no small disc is on those pegs, a
//! middling disc shifts bits within the word. In the few bits of those words where no middling disc
//! is on them either, a large disc takes each state to the same bit of another block.

use std::ops::Range;

use super::degrees::Degrees;
use super::packing::Digits;
use super::ranking::Layout;
use super::towers::MAX_PEGS;
use crate::cpu::{BitOps, Cpu, Kernel};
use crate::space::{Link, WordMoves};

/// The label of a block's link to itself. Any other is the index of a pair of pegs.
const WITHIN: u64 = u64::MAX;
/// The most discs that choose a bit.
const MAX_MIDDLING: usize = 3;
/// Words that lie apart are gathered this many at a time, to be shifted side by side.
const GATHERED: usize = 16;

/// The tables for the moves of one puzzle.
pub(super) struct Words<K> {
    layout: Layout<K>,
    /// Entry `n` is for the small disc whose moves exchange runs of `pegs` to the `n` words, and
    /// has the first words of each two such runs.
    exchanges: Vec<Vec<[u16; 2]>>,
    pairs: Vec<Pair>,
    degrees: Degrees,
    cpu: Cpu,
}

/// The moves between two pegs that no small disc makes.
struct Pair {
    pegs: [usize; 2],
    /// The words in which no small disc is on either peg.
    clear_words: Vec<u16>,
    /// The bits in which no middling disc is.
    clear_bits: u64,
    /// For each middling disc, the bits from which it moves to the higher peg, and by how many bits.
    shifts: [(u64, u32); MAX_MIDDLING],
}

impl<K: Digits> Words<K> {
    pub fn new(layout: Layout<K>, cpu: Cpu) -> Self {
        let count = layout.packing.pegs;
        let mut exchanges = vec![Vec::new(); layout.small];
        let mut pairs = Vec::new();
        for pegs in (0..count).flat_map(|low| (low + 1..count).map(move |high| [low, high])) {
            // The disc of `discs` that moves between the pegs in `state`, and the peg that it is on.
            let mover = |state: K, mut discs: Range<usize>| {
                let peg_of = |disc| layout.packing.peg_of(state, disc);
                discs.find(|&disc| pegs.contains(&peg_of(disc))).map(|disc| (disc, peg_of(disc)))
            };
            let [low, high] = pegs;
            let mut pair =
                Pair { pegs, clear_words: Vec::new(), clear_bits: 0, shifts: Default::default() };
            for word in 0..layout.placings(layout.small) {
                match mover(layout.place(word, layout.word_discs()), 0..layout.small) {
                    None => pair.clear_words.push(word as u16),
                    Some((disc, peg)) => {
                        let digit = layout.small - 1 - disc;
                        let run = layout.placings(digit);
                        if peg == low && word % run == 0 {
                            exchanges[digit]
                                .push([word, word + (high - low) * run].map(|word| word as u16));
                        }
                    }
                }
            }
            for bit in 0..layout.placings(layout.middling) {
                match mover(layout.place(bit, layout.bit_discs()), layout.bit_discs()) {
                    None => pair.clear_bits |= 1 << bit,
                    Some((disc, peg)) => {
                        let (mask, distance) = &mut pair.shifts[disc - layout.small];
                        *mask |= u64::from(peg == low) << bit;
                        *distance = ((high - low) * layout.placings(disc - layout.small)) as u32;
                    }
                }
            }
            pairs.push(pair);
        }
        Self { layout, exchanges, pairs, degrees: Degrees::new(layout), cpu }
    }
}

impl<K: Digits> WordMoves<K> for Words<K> {
    fn block_words(&self) -> usize {
        self.layout.placings(self.layout.small)
    }

    fn block_states(&self, _block: usize) -> u32 {
        self.layout.placings(self.layout.small + self.layout.middling) as u32
    }

    fn is_connected(&self) -> bool {
        true
    }

    fn links(&self, block: usize, links: &mut Vec<Link>) {
        // For each peg, the value of the digit of its smallest large disc.
        let (mut tops, mut value) = ([usize::MAX; MAX_PEGS], 1);
        for peg in self.layout.digits(block).take(self.layout.block_discs().len()) {
            tops[peg] = tops[peg].min(value);
            value *= self.layout.packing.pegs;
        }
        links.push(Link::new(block, WITHIN));
        for (label, &Pair { pegs: [low, high], .. }) in (0..).zip(&self.pairs) {
            if tops[low] < tops[high] {
                links.push(Link::new(block + (high - low) * tops[low], label));
            } else if tops[high] < tops[low] {
                links.push(Link::new(block - (high - low) * tops[high], label));
            }
        }
    }

    fn pull(&self, _block: usize, sources: &[(Link, &[u64])], into: &mut [u64]) {
        self.cpu.run(Pull { words: self, sources, into });
    }

    fn lower_bound(&self, rank: u64) -> Option<K> {
        let block = (rank / 64) as usize / self.block_words();
        Some(self.layout.place(block, self.layout.block_discs()))
    }

    fn count_degrees(
        &self,
        block: usize,
        states: &[u64],
        count: &mut dyn FnMut(usize, u64),
    ) -> bool {
        let large = self.layout.digits(block).take(self.layout.block_discs().len());
        self.degrees.count(self.cpu, large, states, count);
        true
    }
}

struct Pull<'a, K> {
    words: &'a Words<K>,
    sources: &'a [(Link, &'a [u64])],
    into: &'a mut [u64],
}

impl<K: Digits> Kernel for Pull<'_, K> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        let Self { words, sources, into } = self;
        for &(link, from) in sources {
            if link.label != WITHIN {
                words.pairs[link.label as usize].move_large(from, into);
                continue;
            }
            match words.layout.packing.pegs {
                3 => move_small::<3>(&words.exchanges, from, into),
                4 => move_small::<4>(&words.exchanges, from, into),
                5 => move_small::<5>(&words.exchanges, from, into),
                _ => move_small::<MAX_PEGS>(&words.exchanges, from, into),
            }
            for pair in &words.pairs {
                pair.move_middling(from, into);
            }
        }
    }
}

#[inline(always)]
fn move_small<const PEGS: usize>(exchanges: &[Vec<[u16; 2]>], from: &[u64], into: &mut [u64]) {
    for (digit, starts) in (0..).zip(exchanges) {
        // Short runs are many, and as constants they need no loop.
        match digit {
            0 => exchange(1, starts, from, into),
            1 => exchange(PEGS, starts, from, into),
            2 => exchange(PEGS * PEGS, starts, from, into),
            _ => exchange(PEGS.pow(digit), starts, from, into),
        }
    }
}

/// For each two runs of `length` words, adds the states of each to the other.
#[inline(always)]
fn exchange(length: usize, starts: &[[u16; 2]], from: &[u64], into: &mut [u64]) {
    for &[first, second] in starts {
        for (source, target) in [(first, second), (second, first)] {
            let (source, target) = (usize::from(source), usize::from(target));
            let source = &from[source..source + length];
            for (word, states) in into[target..target + length].iter_mut().zip(source) {
                *word |= states;
            }
        }
    }
}

impl Pair {
    #[inline(always)]
    fn move_middling(&self, from: &[u64], into: &mut [u64]) {
        for words in self.clear_words.chunks(GATHERED) {
            let mut gathered = [0; GATHERED];
            for (states, &word) in gathered.iter_mut().zip(words) {
                *states = from[usize::from(word)];
            }
            for states in &mut gathered {
                let before = std::mem::take(states);
                for (mask, distance) in self.shifts {
                    *states |= (before & mask) << distance | before >> distance & mask;
                }
            }
            for (states, &word) in gathered.iter().zip(words) {
                into[usize::from(word)] |= states;
            }
        }
    }

    #[inline(always)]
    fn move_large(&self, from: &[u64], into: &mut [u64]) {
        for &word in &self.clear_words {
            into[usize::from(word)] |= from[usize::from(word)] & self.clear_bits;
        }
    }
}
