//! Seeded random puzzles and graphs.

pub mod blocks;
pub mod bloxorz;
pub mod graphs;
pub mod ranked;

use std::cell::RefCell;
use std::fmt;
use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};

use crate::reference::{Graph, Rules};
use crate::setting::Setting;

/// The most arcs of a case, which keeps the plain search quick.
pub const MAX_ARCS: usize = 8000;

/// A puzzle with its plain answers, and a way to run the library on it.
pub struct Case<R: Rules> {
    pub rules: R,
    pub graph: Graph<R::State>,
    pub setting: Setting,
}

impl<R: Rules> Case<R> {
    /// The case for `rules`, however large its graph.
    pub fn new(rules: R, setting: Setting) -> Self {
        let graph = Graph::explore(&rules, vec![rules.start()], usize::MAX).unwrap();
        Self { rules, graph, setting }
    }
}

impl<R: Rules + fmt::Display> fmt::Debug for Case<R> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}\n{}", self.setting, self.rules)
    }
}

/// Runs `test` on `cases` puzzles from `generate`, each of at least `min_states` states and at
/// most [`MAX_ARCS`] arcs. A failure is shrunk, and shown as the puzzle's text.
pub fn for_all<R: Rules + fmt::Display>(
    cases: u32,
    min_states: usize,
    generate: impl Fn(&mut Dice) -> Option<R>,
    test: impl FnMut(&Case<R>),
) {
    let strategy = vec(any::<u32>(), 128).prop_filter_map("too small or too large", |tape| {
        let dice = &mut Dice { tape, used: 0 };
        let (setting, rules) = (Setting::random(dice), generate(dice)?);
        let graph = Graph::explore(&rules, vec![rules.start()], MAX_ARCS)?;
        (graph.states.len() >= min_states).then_some(Case { rules, graph, setting })
    });
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_time: 10_000,
        max_local_rejects: u32::MAX,
        failure_persistence: None,
        ..Config::default()
    };
    let test = RefCell::new(test);
    let outcome = TestRunner::new(contextualize_config(config)).run(&strategy, |case| {
        test.borrow_mut()(&case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Random choices, read from a tape that proptest makes and shrinks. A smaller number on the tape
/// makes an earlier choice, so generators list the simplest first.
pub struct Dice {
    tape: Vec<u32>,
    used: usize,
}

impl Dice {
    /// Any number. Past its end the tape is read again, scrambled differently on each lap.
    pub fn bits(&mut self) -> u32 {
        let (lap, index) = (self.used / self.tape.len(), self.used % self.tape.len());
        self.used += 1;
        (0..lap).fold(self.tape[index], |bits, _| bits.wrapping_mul(0x9E37_79B1).rotate_left(13))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.bits()) * bound as u64) >> 32) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) + percent >= 100
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// The same as [`Dice::pick`], for choices that may be empty.
    pub fn try_pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        for index in 0..items.len() {
            let other = index + self.below(items.len() - index);
            items.swap(index, other);
        }
        items
    }
}
