//! Loops over the bits of words.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::cpu::{BitOps, Cpu, Kernel};

/// The places of the bits that are set in `word`, from the lowest.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| u64::from(word.trailing_zeros()));
        word &= word.wrapping_sub(1);
        place
    })
}

/// The number of bits that are set in a block.
#[inline]
pub(super) fn count_ones(cpu: Cpu, words: &[u64]) -> u32 {
    struct Count<'a>(&'a [u64], &'a mut u64);

    impl Kernel for Count<'_> {
        const GATHERS_BITS: bool = false;

        #[inline(always)]
        fn run(self, _: impl BitOps) {
            let mut count = 0;
            for word in self.0 {
                count += u64::from(word.count_ones());
            }
            *self.1 = count;
        }
    }

    let mut count = 0;
    cpu.run(Count(words, &mut count));
    count as u32
}

/// A set of blocks or shards, at a bit each, which workers may add to at once.
pub(super) struct Flags(Box<[AtomicU64]>);

impl Flags {
    /// An empty set of numbers below `end`.
    pub fn new(end: usize) -> Self {
        Self((0..end.div_ceil(64)).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    pub fn has(&self, number: usize) -> bool {
        self.0[number / 64].load(Relaxed) >> (number % 64) & 1 != 0
    }

    #[inline]
    pub fn add(&self, number: usize) {
        if !self.has(number) {
            self.0[number / 64].fetch_or(1 << (number % 64), Relaxed);
        }
    }

    /// The members that lie in `range`, from the least.
    #[inline]
    pub fn among(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let Range { start, end } = range;
        let members = move |index: usize| {
            let from_start = !0 << start.saturating_sub(64 * index);
            ones(self.0[index].load(Relaxed) & from_start).map(move |it| 64 * index + it as usize)
        };
        (start / 64..end.div_ceil(64)).flat_map(members).take_while(move |&number| number < end)
    }

    pub fn has_any(&self, range: Range<usize>) -> bool {
        self.among(range).next().is_some()
    }

    /// Its bits, 64 to a word.
    pub fn words(&self) -> Vec<u64> {
        self.0.iter().map(|word| word.load(Relaxed)).collect()
    }

    /// Adds the members of a set that has these `words`.
    pub fn add_words(&self, words: &[u64]) {
        for (own, &word) in self.0.iter().zip(words).filter(|it| *it.1 != 0) {
            own.fetch_or(word, Relaxed);
        }
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.load(Relaxed).count_ones() as usize).sum()
    }
}
