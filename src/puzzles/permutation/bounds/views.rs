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

    /// The bit at which the entry of a state with these `numbers` begins.
    #[inline(always)]
    pub fn entry(&self, numbers: [u16; MOST_FACTORS]) -> usize {
        self.factors.iter().zip(numbers).map(|((_, stride), it)| stride * usize::from(it)).sum()
    }

    /// The numbers of the state that has these `sums`, and can reach the goal.
    #[inline(always)]
    fn numbers(&self, sums: [u64; MOST_FACTORS]) -> [u16; MOST_FACTORS] {
        let mut numbers = [0; MOST_FACTORS];
        for ((number, (factor, _)), sum) in numbers.iter_mut().zip(&self.factors).zip(sums) {
            *number = factor.number_of_sum(sum).expect("the state can reach the goal");
        }
        numbers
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
    pub fn numbers(&self, key: &[u64]) -> [u16; MOST_FACTORS] {
        let mut sums = [0_u64; MOST_FACTORS];
        for (field, first) in &self.fields {
            let terms = self.terms[first + field.value_in(key[field.word]) as usize];
            sums = std::array::from_fn(|index| sums[index].wrapping_add(terms[index]));
        }
        self.pattern.numbers(sums)
    }

    /// The numbers of the image after `effect`, where they were `numbers` before.
    #[inline(always)]
    pub fn after(&self, mut numbers: [u16; MOST_FACTORS], effect: u16) -> [u16; MOST_FACTORS] {
        let (effects, effect) =
            (self.effects.len(), usize::from(self.effects[usize::from(effect)]));
        for (number, (factor, _)) in numbers.iter_mut().zip(&self.pattern.factors) {
            *number = factor.rows[usize::from(*number) * effects + effect];
        }
        numbers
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
