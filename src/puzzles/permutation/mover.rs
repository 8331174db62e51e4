//! Moves as masks and rotations of a key's words, made for many keys side by side.

use std::collections::{BTreeMap, HashSet};

use super::definition::Placement;
use super::layout::{Field, Layout, Orbit};
use super::transform::{Piece, Transform, is_odd};
use crate::cpu::{BitOps, Cpu, Kernel};
use crate::space::{Batch, Key};

/// Keys in one pass: enough to hide the loop over a move's terms, and few enough for registers.
const LANES: usize = 32;

/// The table that finds a state's repeated successors is so empty that a probe seldom mispredicts.
const SLOTS_PER_IMAGE: usize = 16;

pub(super) struct Mover {
    /// What each move does to the cells, less repeats and moves that do nothing.
    pub effects: Vec<Transform>,
    /// For each effect, how it makes each word of the new key.
    recipes: Vec<Vec<Recipe>>,
    /// The same for the inverse of each effect.
    inverse_recipes: Vec<Vec<Recipe>>,
    /// Whether the inverse of every effect is an effect too.
    pub has_inverses: bool,
    bans: Vec<Ban>,
    /// Whether every effect gives every state a successor of its own.
    pub is_free: bool,
    cpu: Cpu,
}

/// Whether an effect is made or undone.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// In the order of their numbers.
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];
}

#[derive(Clone, Default)]
struct Recipe {
    terms: Vec<Term>,
    twists: Vec<Twist>,
}

/// The fields that come from one word by one rotation.
#[derive(Clone, Copy)]
struct Term {
    word: usize,
    rotation: u32,
    mask: u64,
}

/// Modular addition in all fields of a word whose twists take the same number of `bits`. Every
/// other member has a part for each such field.
#[derive(Clone, Copy, Default)]
struct Twist {
    bits: u32,
    mask: u64,
    addends: u64,
    moduli: u64,
    /// The bit above each twist.
    carries: u64,
    /// Those of the carries that are not flags.
    unflagged: u64,
}

/// The keys that have `value` under `mask` in one word are illegal.
struct Ban {
    word: usize,
    mask: u64,
    value: u64,
}

impl Mover {
    pub fn new<'a>(
        layout: &Layout,
        turns: impl Iterator<Item = &'a Transform>,
        illegal: &[Placement],
        start: &[Piece],
        cpu: Cpu,
    ) -> Self {
        let mut seen = HashSet::new();
        let effects = turns.map(|turn| layout.effect(turn));
        let effects: Vec<_> =
            effects.filter(|effect| !effect.is_identity() && seen.insert(effect.clone())).collect();
        let inverses = Vec::from_iter(effects.iter().map(Transform::inverse));
        let has_inverses = inverses.iter().all(|inverse| seen.contains(inverse));
        let inverse_recipes = inverses.iter().map(|inverse| recipes(layout, inverse)).collect();
        let recipes = effects.iter().map(|effect| recipes(layout, effect)).collect();
        let illegal = HashSet::<&Placement>::from_iter(illegal).into_iter();
        let bans = Vec::from_iter(illegal.flat_map(|&placement| bans(layout, placement, start)));
        let is_free = bans.is_empty() && layout.orbits.iter().all(Orbit::shows_all);
        Self { effects, recipes, inverse_recipes, has_inverses, bans, is_free, cpu }
    }

    #[inline]
    pub fn is_legal<K: Key>(&self, key: K) -> bool {
        self.bans.iter().all(|ban| key.word(ban.word) & ban.mask != ban.value)
    }

    /// Whether `field` may legally have `value`.
    pub fn allows(&self, field: &Field, value: u64) -> bool {
        let is_own =
            |ban: &&Ban| ban.word == field.word && ban.mask & field.mask(0..field.bits) != 0;
        self.bans.iter().filter(is_own).all(|ban| value << field.shift & ban.mask != ban.value)
    }

    /// The direction in which effects lead to a state's predecessors. It is forward if that will do.
    pub fn backward(&self) -> Direction {
        if self.has_inverses { Direction::Forward } else { Direction::Backward }
    }

    /// The masked rotations and the twists that all effects take together.
    pub fn terms(&self) -> usize {
        let terms = |recipe: &Recipe| recipe.terms.len() + 3 * recipe.twists.len();
        self.recipes.iter().flatten().map(terms).sum()
    }

    /// Where one `effect` takes `key` in `direction`. Each field of `key` is moved on its own, so the
    /// others may be left empty.
    #[inline]
    pub fn step<K: Key>(&self, direction: Direction, effect: usize, key: K) -> K {
        image(&[&self.recipes, &self.inverse_recipes][direction as usize][effect], key)
    }

    /// Writes to `new` where `effect` takes the key with the words `old`.
    #[inline(always)]
    pub fn step_words(&self, effect: usize, old: &[u64], new: &mut [u64]) {
        for (word, recipe) in new.iter_mut().zip(&self.recipes[effect]) {
            [*word] = recipe.make(|word| [old[word]]);
        }
    }

    pub fn has_bans(&self) -> bool {
        !self.bans.is_empty()
    }

    /// Whether the pieces of `orbit` are distinct, and every move changes their parity.
    pub fn swaps_parity(&self, orbit: &Orbit) -> bool {
        let swaps = |effect: &Transform| is_odd(orbit.cells.clone(), |cell| effect.0[cell]);
        orbit.is_distinct() && self.effects.iter().all(swaps)
    }

    /// Where each effect takes `key`, legally or not.
    pub fn images<K: Key>(&self, key: K) -> impl Iterator<Item = K> {
        self.recipes.iter().map(move |recipes| image(recipes, key))
    }

    /// From where each effect leads to `key`, legally or not.
    pub fn preimages<K: Key>(&self, key: K) -> impl Iterator<Item = K> {
        self.inverse_recipes.iter().map(move |recipes| image(recipes, key))
    }

    /// Appends the distinct successors of `state`, in the order of moves.
    pub fn successors<K: Key>(&self, state: K, out: &mut Vec<K>) {
        let first = out.len();
        for key in self.images(state) {
            if self.is_free || key != state && self.is_legal(key) && !out[first..].contains(&key) {
                out.push(key);
            }
        }
    }

    pub fn expand<K: Key>(&self, states: &[K], batch: &mut Batch<K>) {
        let degree = self.effects.len();
        if self.is_free || degree == 0 {
            self.cpu.run(Images { mover: self, states, out: &mut batch.successors });
            batch.degrees.extend(std::iter::repeat_n(degree as u32, states.len()));
            return;
        }
        let mut images = Vec::<K>::new();
        self.cpu.run(Images { mover: self, states, out: &mut images });
        // A hash table of places in the batch, each plus one. Those of earlier states count as free.
        let mut places = vec![0_usize; (SLOTS_PER_IMAGE * degree).next_power_of_two()];
        let (out, last_slot) = (&mut batch.successors, places.len() - 1);
        for (&state, images) in states.iter().zip(images.chunks(degree)) {
            let first = out.len();
            for &key in images.iter().filter(|&&key| key != state && self.is_legal(key)) {
                let mut slot = hash(key) & last_slot;
                while places[slot] > first && out[places[slot] - 1] != key {
                    slot = (slot + 1) & last_slot;
                }
                if places[slot] <= first {
                    out.push(key);
                    places[slot] = out.len();
                }
            }
            batch.degrees.push((out.len() - first) as u32);
        }
    }
}

/// Some bits that depend on all of `key`.
#[inline(always)]
fn hash<K: Key>(key: K) -> usize {
    let mix = |hash: u64, word: u64| (hash ^ hash >> 32 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix((0..K::WORDS).map(|word| key.word(word)).fold(0, mix), 0) >> 40) as usize
}

/// What the `recipes` of one effect make of `key`.
#[inline]
fn image<K: Key>(recipes: &[Recipe], key: K) -> K {
    let make = |recipe: &Recipe| recipe.make(|word| [key.word(word)])[0];
    K::from_words(|word| recipes.get(word).map_or(0, make))
}

/// Appends [`Mover::images`] of each state.
struct Images<'a, K> {
    mover: &'a Mover,
    states: &'a [K],
    out: &'a mut Vec<K>,
}

impl<K: Key> Kernel for Images<'_, K> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        let Self { mover, states, out } = self;
        let degree = mover.recipes.len();
        let (mut old, mut new) = (vec![[0; LANES]; K::WORDS], vec![[0; LANES]; K::WORDS]);
        for states in states.chunks(LANES) {
            for (word, lanes) in old.iter_mut().enumerate() {
                for (lane, state) in lanes.iter_mut().zip(states) {
                    *lane = state.word(word);
                }
            }
            let first = out.len();
            out.resize(first + states.len() * degree, K::ZERO);
            for (turn, recipes) in mover.recipes.iter().enumerate() {
                for (lanes, recipe) in new.iter_mut().zip(recipes) {
                    *lanes = recipe.make(|word| old[word]);
                }
                for lane in 0..states.len() {
                    out[first + lane * degree + turn] = K::from_words(|word| new[word][lane]);
                }
            }
        }
    }
}

impl Recipe {
    #[inline(always)]
    fn make<const N: usize>(&self, old: impl Fn(usize) -> [u64; N]) -> [u64; N] {
        let mut new = [0; N];
        for &Term { word, rotation, mask } in &self.terms {
            let old = old(word);
            for lane in 0..N {
                new[lane] |= old[lane].rotate_left(rotation) & mask;
            }
        }
        for twist in &self.twists {
            for word in &mut new {
                *word = twist.add_to(*word);
            }
        }
        new
    }
}

impl Twist {
    #[inline(always)]
    fn add_to(&self, word: u64) -> u64 {
        let below = |carries: u64| carries - (carries >> self.bits);
        let counted = (word | self.unflagged) & self.carries;
        let sums = (word & self.mask) + (self.addends & below(counted));
        let wrapped = (sums + (self.carries - self.moduli)) & self.carries;
        word & !self.mask | (sums - (self.moduli & (wrapped | below(wrapped))))
    }
}

fn recipes(layout: &Layout, effect: &Transform) -> Vec<Recipe> {
    let mut masks = BTreeMap::<_, u64>::new();
    let mut twists = BTreeMap::<_, Twist>::new();
    for (field, arrival) in layout.fields.iter().zip(&effect.0) {
        let source = &layout.fields[usize::from(arrival.from)];
        let rotation = (64 + field.shift - source.shift) % 64;
        *masks.entry((field.word, source.word, rotation)).or_default() |= field.mask(0..field.bits);
        if arrival.twist != 0 {
            let bits = field.twist_bits;
            let twist = twists.entry((field.word, bits)).or_default();
            let carry = field.mask(bits..bits + 1);
            twist.bits = bits;
            twist.mask |= field.mask(0..bits);
            twist.addends |= u64::from(arrival.twist) << field.shift;
            twist.moduli |= u64::from(arrival.modulus) << field.shift;
            twist.carries |= carry;
            twist.unflagged |= if field.has_flag { 0 } else { carry };
        }
    }
    let mut recipes = vec![Recipe::default(); layout.used_bits.div_ceil(64) as usize];
    for ((target, word, rotation), mask) in masks {
        recipes[target].terms.push(Term { word, rotation, mask });
    }
    for ((target, _), twist) in twists {
        recipes[target].twists.push(twist);
    }
    recipes
}

fn bans(layout: &Layout, Placement { slot, number }: Placement, start: &[Piece]) -> Vec<Ban> {
    let Some(field) = layout.fields.iter().find(|field| field.slot == slot) else {
        // The slot always holds what it starts with.
        let everything = Ban { word: 0, mask: 0, value: 0 };
        return Vec::from_iter((start[slot].number == number).then_some(everything));
    };
    let kinds = (0..).zip(&layout.orbits[field.orbit].kinds);
    let ban = |(kind, _): (u64, _)| Ban {
        word: field.word,
        mask: field.mask(field.kind_shift()..field.bits),
        value: kind << field.kind_shift() << field.shift,
    };
    kinds.filter(|(_, piece)| piece.number == number).map(ban).collect()
}
