//! A group as a chain of stabilisers, by the Schreier-Sims method in Knuth's form.
//!
//! An element is a [`Transform`], read as a map from each point to a point and a twist, so that
//! `a.then(b)` maps by `b` first. Each level asks an element one [`Question`], and holds one
//! element for each possible answer among those that give the identity's answer to every earlier
//! question. Every element is then a product of one from each level, in exactly one way, and the
//! choices are the digits of its index.

use std::ops::Range;

use super::reach::jumble;
use super::transform::{Arrival, Transform, is_odd};
use crate::sort::ColdSort;

/// Points mapped before a chain is given up: about a tenth of a second.
const MAX_WORK: u64 = 50_000_000;
/// The most points in all the choices of a [sampled](Chain::sampled) chain, at 12 bytes each.
const MOST_SAMPLED_POINTS: usize = 1 << 20;
/// Sampling mixes at least so many elements. It ends once so many more than it mixes are known in a row.
const SAMPLES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// Is the permutation of the points from the first up to the second odd?
    Parity(usize, usize),
    /// Where does this point go?
    Place(usize),
    /// How is it twisted? Asked only once every place is known.
    Twist(usize),
}

pub(super) struct Chain {
    /// Only those with a choice.
    pub levels: Vec<Level>,
    identity: Transform,
}

pub(super) struct Level {
    pub question: Question,
    /// The identity first.
    choices: Vec<Transform>,
    inverses: Vec<Transform>,
    /// The choice that gives each answer.
    digits: Vec<Option<u16>>,
    generators: Vec<Transform>,
}

impl Question {
    #[inline]
    fn answer(self, arrival: impl Fn(usize) -> Arrival) -> usize {
        match self {
            Self::Parity(first, end) => is_odd(first..end, arrival).into(),
            Self::Place(point) => arrival(point).from.into(),
            Self::Twist(point) => arrival(point).twist.into(),
        }
    }
}

impl Level {
    fn new(question: Question) -> Self {
        let (choices, inverses, generators) = Default::default();
        Self { question, choices, inverses, digits: Vec::new(), generators }
    }

    pub fn radix(&self) -> u64 {
        self.choices.len() as u64
    }

    #[inline]
    fn digit(&self, element: &Transform) -> Option<usize> {
        let answer = self.question.answer(|point| element.0[point]);
        self.digits.get(answer)?.map(usize::from)
    }

    /// Takes this level's choice off `element`, and gives its digit.
    #[inline]
    fn strip(&self, element: &mut Transform) -> Option<usize> {
        let digit = self.digit(element)?;
        if digit != 0 {
            let inverse = &self.inverses[digit];
            element.0.iter_mut().for_each(|arrival| *arrival = inverse.follow(*arrival));
        }
        Some(digit)
    }

    fn push(&mut self, choice: Transform) {
        let answer = self.question.answer(|point| choice.0[point]);
        self.digits.resize(self.digits.len().max(answer + 1), None);
        self.digits[answer] = Some(self.choices.len() as u16);
        self.inverses.push(choice.inverse());
        self.choices.push(choice);
    }

    /// Adds `generator`, with a choice for each answer that its generators then lead to. Gives how
    /// many choices are new.
    fn extend(&mut self, generator: Transform) -> usize {
        self.generators.push(generator);
        let (before, mut digit) = (self.choices.len(), 0);
        while digit < self.choices.len() {
            for generator in 0..self.generators.len() {
                let product = self.generators[generator].then(&self.choices[digit]);
                if self.digit(&product).is_none() {
                    self.push(product);
                }
            }
            digit += 1;
        }
        self.choices.len() - before
    }
}

/// The levels of the group that has only the `identity`. See [`Chain::new`] for their questions.
fn trivial_levels(identity: &Transform, first: &[Question]) -> Vec<Level> {
    let points = 0..identity.0.len();
    let twisted = points.clone().filter(|&point| identity.0[point].modulus > 1);
    let rest = points.map(Question::Place).chain(twisted.map(Question::Twist));
    let mut levels = Vec::from_iter(first.iter().copied().chain(rest).map(Level::new));
    levels.iter_mut().for_each(|level| level.push(identity.clone()));
    levels
}

impl Chain {
    /// The group of `generators`, unless its order passes `most` or it is too much work. After the
    /// questions `first` come the place of each point, and then the twist of each.
    pub fn new(
        identity: Transform,
        first: &[Question],
        generators: impl IntoIterator<Item = Transform>,
        most: f64,
    ) -> Option<Self> {
        let mut builder = Builder { levels: trivial_levels(&identity, first), room: most, work: 0 };
        generators.into_iter().try_for_each(|generator| builder.add(0, generator))?;
        builder.levels.retain(|level| level.radix() > 1);
        Some(Self { levels: builder.levels, identity })
    }

    /// The same from random products of `generators`, which is far less work for a large group. Its
    /// elements all belong to the group, and are very likely all of it.
    pub fn sampled(
        identity: Transform,
        first: &[Question],
        generators: &[Transform],
    ) -> Option<Self> {
        let (mut levels, points) = (trivial_levels(&identity, first), identity.0.len());
        let cycled = generators.iter().chain([&identity]).cycle();
        let mut mixed = Vec::from_iter(cycled.take(generators.len().max(SAMPLES)).cloned());
        let (mut sample, mut known, mut choices) = (identity.clone(), 0, 0);
        for random in (0..).map(jumble) {
            let one = random as u32 as usize % mixed.len();
            let other = (one + 1 + (random >> 32) as usize % (mixed.len() - 1)) % mixed.len();
            mixed[one] = mixed[one].then(&mixed[other]);
            sample = sample.then(&mixed[one]);
            let mut rest = sample.clone();
            match levels.iter_mut().find(|level| level.strip(&mut rest).is_none()) {
                Some(level) => (choices, known) = (choices + level.extend(rest), 0),
                None if known == mixed.len() + SAMPLES => break,
                None => known += 1,
            }
            if choices * points > MOST_SAMPLED_POINTS {
                return None;
            }
        }
        levels.retain(|level| level.radix() > 1);
        Some(Self { levels, identity })
    }

    /// Makes each choice the least that could stand for it, and sorts them. In a full symmetric
    /// group, indices then rise with the answers, and a move disturbs few later digits.
    pub fn sort(&mut self) {
        for index in (0..self.levels.len()).rev() {
            let question = self.levels[index].question;
            let choices = std::mem::take(&mut self.levels[index].choices).into_iter();
            let mut choices = Vec::from_iter(choices.map(|choice| self.least(choice, index + 1)));
            choices.cold_sort_by_key(|choice| question.answer(|point| choice.0[point]));
            // Digit zero is always the identity, which lets products skip it.
            choices.retain(|choice| self.levels[index].digit(choice) != Some(0));
            self.levels[index] = Level::new(question);
            let choices = std::iter::once(self.identity.clone()).chain(choices);
            choices.for_each(|choice| self.levels[index].push(choice));
        }
    }

    /// How many products `levels` have. The group's order must fit.
    pub fn size(&self, levels: Range<usize>) -> u64 {
        self.levels[levels].iter().map(Level::radix).product()
    }

    pub fn order(&self) -> u64 {
        self.size(0..self.levels.len())
    }

    pub fn contains(&self, mut element: Transform) -> bool {
        self.levels.iter().all(|level| level.strip(&mut element).is_some()) && element.is_identity()
    }

    /// Whether an element has arrivals that `fit`, unless that is too much work to tell. `fit` is asked
    /// about a point with its source, and with its twist once that is settled too.
    pub fn has_element(&self, fit: &dyn Fn(usize, usize, Option<u16>) -> bool) -> Option<bool> {
        // For each number of levels, the points whose source or twist no later level changes.
        let mut settled = vec![Vec::new(); self.levels.len() + 1];
        for (point, &own) in self.identity.0.iter().enumerate() {
            for has_twist in [false, true] {
                let differs = |it: Arrival| if has_twist { it != own } else { it.from != own.from };
                let changes = |level: &Level| level.choices.iter().any(|it| differs(it.0[point]));
                let levels = self.levels.iter().rposition(changes).map_or(0, |last| last + 1);
                settled[levels].push((point, has_twist));
            }
        }
        let (mut waiting, mut work) = (vec![(0, self.identity.clone())], 0);
        while let Some((levels, element)) = waiting.pop() {
            let fits = |&(point, has_twist): &(usize, bool)| {
                let Arrival { from, twist, .. } = element.0[point];
                fit(point, from.into(), has_twist.then_some(twist))
            };
            if !settled[levels].iter().all(fits) {
                continue;
            }
            let Some(level) = self.levels.get(levels) else { return Some(true) };
            waiting.extend(level.choices.iter().map(|choice| (levels + 1, element.then(choice))));
            work += level.radix() * element.0.len() as u64;
            if work > MAX_WORK {
                return None;
            }
        }
        Some(false)
    }

    /// The index of a member of the group. For anything else it is some index.
    pub fn index(&self, mut element: Transform) -> u64 {
        let mut digit = |level: &Level| level.strip(&mut element).unwrap_or(0) as u64;
        self.levels.iter().fold(0, |index, level| index * level.radix() + digit(level))
    }

    pub fn element(&self, mut index: u64) -> Transform {
        let mut element = self.identity.clone();
        for level in self.levels.iter().rev() {
            let digit = (index % level.radix()) as usize;
            index /= level.radix();
            if digit != 0 {
                let choice = &level.choices[digit];
                element.0.iter_mut().for_each(|arrival| *arrival = choice.follow(*arrival));
            }
        }
        element
    }

    /// Of the products of `element` with the levels from `first` on, the one with the least answers.
    pub fn least(&self, element: Transform, first: usize) -> Transform {
        self.levels[first..].iter().fold(element, |element, level| {
            let answer = |choice: &&Transform| {
                level.question.answer(|point| element.follow(choice.0[point]))
            };
            element.then(level.choices.iter().min_by_key(answer).unwrap_or(&self.identity))
        })
    }
}

struct Builder {
    levels: Vec<Level>,
    /// The factor by which the order may still grow.
    room: f64,
    work: u64,
}

impl Builder {
    /// Adds `generator` to the subgroup that begins at level `first`.
    fn add(&mut self, first: usize, generator: Transform) -> Option<()> {
        let mut rest = generator.clone();
        let mut passes = 2;
        let is_known = self.levels[first..].iter().all(|level| {
            level.strip(&mut rest).inspect(|&digit| passes += u64::from(digit != 0)).is_some()
        });
        self.work += passes * generator.0.len() as u64 + self.levels.len() as u64;
        if self.work > MAX_WORK {
            return None;
        }
        if is_known {
            return Some(());
        }
        let level = &mut self.levels[first];
        let newest = level.generators.len();
        let mut waiting = Vec::from_iter((0..level.choices.len()).map(|digit| (newest, digit)));
        level.generators.push(generator);
        while let Some((generator, digit)) = waiting.pop() {
            let level = &mut self.levels[first];
            let mut product = level.generators[generator].then(&level.choices[digit]);
            if level.strip(&mut product).is_some() {
                self.add(first + 1, product)?;
                continue;
            }
            let digit = level.choices.len();
            waiting.extend((0..=newest).map(|generator| (generator, digit)));
            level.push(product);
            self.room *= digit as f64 / (digit + 1) as f64;
            if self.room < 1.0 {
                return None;
            }
        }
        Some(())
    }
}
