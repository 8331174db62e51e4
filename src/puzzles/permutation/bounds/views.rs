//! The ways in which a table is looked up.
//!
//! A symmetric image of a state is as far from the goal as the state is. So is its inverse, if the
//! pieces are distinct and every move can be undone. A *view* looks up one such image in one table.

use std::sync::Arc;

use crate::puzzles::permutation::layout::{Cell, Field};
use crate::puzzles::permutation::product::factor::Factor;
use crate::puzzles::permutation::product::{MOST_FACTORS, Solved, strides};
use crate::puzzles::permutation::reach::jumble;
use crate::puzzles::permutation::symmetry::Group;
use crate::space::bound::Codes;

/// The most views of states, and of their inverses.
const MOST_VIEWS: [usize; 2] = [8, 6];
/// The states on which views are compared, and the first of them that tell a view from its equals.
const SAMPLES: usize = 96;
const FIRST_SAMPLES: usize = 16;
/// The most views of one table that are compared.
const MOST_COMPARED: usize = 16;

/// A state's number in each factor, at 16 bits each from the low end.
pub(super) type Numbers = u64;

/// A product of factors, with its table.
pub(super) struct Pattern {
    /// Each with what one more in it adds to the bit at which an entry begins.
    pub factors: Vec<(Arc<Factor>, usize)>,
    table: Arc<dyn Codes>,
}

impl Pattern {
    pub fn new(factors: Vec<Arc<Factor>>, table: Arc<dyn Codes>) -> Self {
        let strides = strides(factors.iter().map(|factor| factor.count()));
        let bits = strides.into_iter().map(|stride| stride as usize * table.bits() as usize);
        Self { factors: factors.into_iter().zip(bits).collect(), table }
    }

    /// Each factor with its stride, and its part of `numbers`.
    #[inline(always)]
    fn parts(&self, numbers: Numbers) -> impl Iterator<Item = (&Factor, usize, usize)> {
        let parts = self.factors.iter().enumerate();
        parts.map(move |(at, (factor, stride))| {
            (&**factor, *stride, (numbers >> (16 * at)) as u16 as usize)
        })
    }

    /// The bit at which the entry of a state with these `numbers` begins.
    #[inline(always)]
    pub fn entry(&self, numbers: Numbers) -> usize {
        self.parts(numbers).map(|(_, stride, number)| stride * number).sum()
    }

    /// The same after each effect.
    #[inline(always)]
    pub fn entries_after(&self, numbers: Numbers, entries: &mut [usize]) {
        entries.fill(0);
        for (factor, stride, number) in self.parts(numbers) {
            let row = &factor.rows[number * entries.len()..];
            entries.iter_mut().zip(row).for_each(|(it, &next)| *it += stride * usize::from(next));
        }
    }

    /// The numbers of the state that has these `sums`, and can reach the goal.
    #[inline(always)]
    fn numbers(&self, sums: [u64; MOST_FACTORS]) -> Numbers {
        self.factors.iter().zip(sums).rev().fold(0, |numbers, ((factor, _), sum)| {
            numbers << 16 | u64::from(factor.number_of_sum(sum).expect("it can reach the goal"))
        })
    }

    pub fn entries(&self) -> Entries<'_> {
        Entries { bytes: self.table.bytes(), mask: (1 << self.table.bits()) - 1 }
    }
}

/// The entries of a table.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    pub bytes: &'a [u8],
    mask: usize,
}

impl Entries<'_> {
    /// One more than the distance of the entry that begins at `bit`.
    #[inline(always)]
    pub fn code(self, bit: usize) -> usize {
        usize::from(self.bytes[bit / 8]) >> (bit % 8) & self.mask
    }
}

pub(super) struct View {
    pub pattern: Arc<Pattern>,
    /// For each effect, the one that it is in the image. An inverse has none.
    effects: Vec<u16>,
    /// Each field, with where its values begin in `terms`.
    fields: Vec<(Field, usize)>,
    /// What each value adds to the sum of each factor.
    terms: Vec<[u64; MOST_FACTORS]>,
}

impl View {
    /// The numbers of the image of the state with the words `key`.
    #[inline(always)]
    pub fn numbers(&self, key: &[u64]) -> Numbers {
        let mut sums = [0_u64; MOST_FACTORS];
        for (field, first) in &self.fields {
            let terms = self.terms[first + field.value_in(key[field.word]) as usize];
            sums = std::array::from_fn(|index| sums[index].wrapping_add(terms[index]));
        }
        self.pattern.numbers(sums)
    }

    /// What `effect` is in the image.
    #[inline(always)]
    pub fn effect(&self, effect: u16) -> usize {
        self.effects[usize::from(effect)].into()
    }

    /// Each stride of an image with these `numbers`, with its number after `effect`.
    #[inline(always)]
    fn moved(&self, numbers: Numbers, effect: u16) -> impl Iterator<Item = (usize, u16)> {
        let (effects, effect) = (self.effects.len(), self.effect(effect));
        let parts = self.pattern.parts(numbers);
        parts.map(move |(factor, stride, number)| (stride, factor.rows[number * effects + effect]))
    }

    /// The numbers of the image after `effect`, where they were `numbers` before.
    #[inline(always)]
    pub fn after(&self, numbers: Numbers, effect: u16) -> Numbers {
        self.moved(numbers, effect)
            .enumerate()
            .map(|(at, (_, it))| u64::from(it) << (16 * at))
            .sum()
    }

    /// Their [entry](Pattern::entry).
    #[inline(always)]
    pub fn entry_after(&self, numbers: Numbers, effect: u16) -> usize {
        self.moved(numbers, effect).map(|(stride, number)| stride * usize::from(number)).sum()
    }
}

/// Where a view takes a cell with its content, and what that becomes.
type Placing<'a> = Box<dyn Fn(usize, Cell) -> (usize, Cell) + 'a>;

/// A view that may be chosen.
struct Candidate<'a> {
    pattern: &'a Arc<Pattern>,
    symmetry: Option<usize>,
    is_inverse: bool,
    /// Its entry for each sample.
    codes: Vec<usize>,
}

/// The views of states, the best first, and those of their inverses. Each in turn is the one that
/// raises the bounds of some sample states the most.
pub(super) fn choose(
    solved: &Solved,
    group: Option<&Group>,
    patterns: &[Arc<Pattern>],
) -> [Vec<View>; 2] {
    let (samples, mut best) = (samples(solved), [0; SAMPLES]);
    let has_inverses = solved.mover.has_inverses && solved.mover.is_free;
    let (mut seen, mut views) = (Vec::<Vec<usize>>::new(), [Vec::new(), Vec::new()]);
    for is_inverse in [false, true].into_iter().filter(|&it| !it || has_inverses) {
        let mut candidates = Vec::new();
        for pattern in patterns {
            let symmetries = [None].into_iter().chain((0..group.map_or(0, Group::count)).map(Some));
            let distinct = symmetries.filter_map(|symmetry| {
                let placing = placing(solved, group.zip(symmetry), is_inverse);
                let mut codes = samples.iter().map(|cells| code(solved, pattern, &placing, cells));
                let first = Vec::from_iter(codes.by_ref().take(FIRST_SAMPLES));
                (!seen.contains(&first)).then(|| seen.push(first.clone()))?;
                Some(Candidate {
                    pattern,
                    symmetry,
                    is_inverse,
                    codes: first.into_iter().chain(codes).collect(),
                })
            });
            candidates.extend(distinct.take(MOST_COMPARED));
        }
        let views = &mut views[usize::from(is_inverse)];
        while views.len() < MOST_VIEWS[usize::from(is_inverse)] {
            let gain = |it: &&Candidate| -> usize {
                it.codes.iter().zip(best).map(|(code, best)| code.saturating_sub(best)).sum()
            };
            let Some(next) = candidates.iter().max_by_key(gain).filter(|it| gain(it) > 0) else {
                break;
            };
            best = std::array::from_fn(|sample| best[sample].max(next.codes[sample]));
            views.push(next.view(solved, group));
        }
    }
    views
}

impl Candidate<'_> {
    fn view(&self, solved: &Solved, group: Option<&Group>) -> View {
        let (Solved { layout, mover, .. }, symmetry) = (solved, group.zip(self.symmetry));
        let (placing, mut fields) = (placing(solved, symmetry, self.is_inverse), Vec::new());
        let mut all_terms = Vec::new();
        for (cell, field) in layout.fields.iter().enumerate() {
            let mut own = vec![[0; MOST_FACTORS]; 1 << field.bits];
            for content in layout.orbit_of(cell).contents() {
                own[layout.value(field, content) as usize] =
                    terms(solved, self.pattern, placing(cell, content));
            }
            if own.iter().any(|terms| *terms != [0; MOST_FACTORS]) {
                fields.push((*field, all_terms.len()));
                all_terms.append(&mut own);
            }
        }
        let effects = match symmetry {
            _ if self.is_inverse => Vec::new(),
            Some((group, symmetry)) => group.effects_under(symmetry),
            None => (0..mover.effects.len() as u16).collect(),
        };
        View { pattern: self.pattern.clone(), effects, fields, terms: all_terms }
    }
}

fn placing<'a>(
    solved: &'a Solved,
    symmetry: Option<(&'a Group, usize)>,
    is_inverse: bool,
) -> Placing<'a> {
    let Solved { layout, goal, .. } = solved;
    let image = symmetry.map(|(group, symmetry)| group.placing(symmetry));
    let mut homes = vec![0; goal.len()];
    (0..goal.len())
        .for_each(|cell| homes[layout.orbit_of(cell).cells.start + goal[cell].kind] = cell);
    Box::new(move |mut cell, mut content| {
        if is_inverse {
            let orbit = layout.orbit_of(cell);
            let home = homes[orbit.cells.start + content.kind];
            let untwist = (goal[home].twist + orbit.modulus - content.twist) % orbit.modulus;
            (cell, content) = (home, orbit.twisted(goal[cell], untwist));
        }
        image.as_ref().map_or((cell, content), |image| image(cell, content))
    })
}

/// What a cell of an image adds to the sum of each factor.
fn terms(
    solved: &Solved,
    pattern: &Pattern,
    (cell, content): (usize, Cell),
) -> [u64; MOST_FACTORS] {
    let term = |(factor, _): &(Arc<Factor>, _)| factor.sight.term(&solved.layout, cell, content);
    std::array::from_fn(|index| pattern.factors.get(index).map_or(0, term))
}

fn code(solved: &Solved, pattern: &Pattern, placing: &Placing, cells: &[Cell]) -> usize {
    let all = cells.iter().enumerate().map(|(cell, &it)| terms(solved, pattern, placing(cell, it)));
    let sums = all.fold([0_u64; MOST_FACTORS], |sums, terms| {
        std::array::from_fn(|index| sums[index].wrapping_add(terms[index]))
    });
    pattern.entries().code(pattern.entry(pattern.numbers(sums)))
}

/// The ends of random walks from the goal, the longest first. The states that a search cannot prune are
/// closer to the goal than most.
fn samples(Solved { layout, mover, goal, .. }: &Solved) -> Vec<Vec<Cell>> {
    let walk = |sample: usize| {
        let turns = (0..4 + (SAMPLES - sample).pow(2) / 64)
            .map(|turn| jumble((sample << 16 | turn) as u64));
        let effects = turns.map(|random| &mover.effects[random as usize % mover.effects.len()]);
        effects.fold(goal.clone(), |cells, effect| layout.apply(effect, &cells))
    };
    (0..SAMPLES).map(walk).collect()
}
