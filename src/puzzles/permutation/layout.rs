//! What can change in a pattern, and where that lies in a key.
//!
//! Each slot whose content can change is a *cell*, with a field that lies within one word:
//!
//! ```text
//! | kind | flag | twist |
//! ```
//!
//! The kind counts only the pieces of the slot's orbit. The flag says that the piece's orientation
//! counts. It is there only if some of the orbit's do not, or if the kind takes no bits: twisting
//! needs a bit to carry into.

use std::cmp::Ordering;
use std::ops::Range;

use super::definition::Definition;
use super::transform::{Arrival, Pattern, Piece, Transform};
use crate::sort::ColdSort;
use crate::space::Key;

pub(super) struct Layout {
    pub orbits: Vec<Orbit>,
    /// One for each cell, orbit by orbit.
    pub fields: Vec<Field>,
    pub used_bits: u32,
    start: Pattern,
}

/// Cells between which pieces can travel.
pub(super) struct Orbit {
    pub cells: Range<usize>,
    /// Its different pieces in order, each as it is with no twist.
    pub kinds: Vec<Piece>,
    /// How many there are of each.
    pub counts: Vec<usize>,
    /// How many twists a piece can have: one, if no orientation that counts can change.
    pub modulus: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub slot: usize,
    pub orbit: usize,
    pub word: usize,
    pub shift: u32,
    pub twist_bits: u32,
    pub has_flag: bool,
    pub bits: u32,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell {
    /// An index into [`Orbit::kinds`].
    pub kind: usize,
    pub twist: u16,
}

impl Layout {
    pub fn new(definition: &Definition, start: &[Piece]) -> Self {
        let mut layout =
            Self { orbits: Vec::new(), fields: Vec::new(), used_bits: 0, start: start.to_vec() };
        let moves = Vec::from_iter(definition.moves().map(|named| &named.transform));
        let mut is_taken = vec![false; start.len()];
        for (first, Arrival { modulus, .. }) in (0..).zip(Transform::identity(&definition.sets).0) {
            let slots = claim_orbit(first, &moves, &mut is_taken);
            if !slots.is_empty() {
                let twists = |turn: &&Transform| slots.iter().any(|&slot| turn.0[slot].twist != 0);
                layout.add_orbit(&slots, modulus, moves.iter().any(twists));
            }
        }
        layout
    }

    fn add_orbit(&mut self, slots: &[usize], modulus: u16, is_twisted: bool) {
        let mut pieces = Vec::from_iter(slots.iter().map(|&slot| self.start[slot]));
        pieces.cold_sort();
        let differ = |pair: &[Piece]| pair[0].kind() == pair[1].kind() && pair[0] != pair[1];
        let varies = (is_twisted || pieces.windows(2).any(differ))
            && pieces.iter().any(|piece| piece.orientation.is_some());
        let runs = pieces.chunk_by(|first, second| first.kind() == second.kind());
        let (kinds, counts) =
            runs.map(|run| (if varies { untwisted(run[0]) } else { run[0] }, run.len())).unzip();
        let cells = self.fields.len()..self.fields.len() + slots.len();
        let orbit = Orbit { cells, kinds, counts, modulus: if varies { modulus } else { 1 } };

        let (kind_bits, twist_bits) = (bits_for(orbit.kinds.len()), bits_for(orbit.modulus.into()));
        let has_flag = varies && (kind_bits == 0 || !orbit.twists_alike());
        let bits = kind_bits + u32::from(has_flag) + twist_bits;
        if bits == 0 {
            return;
        }
        for &slot in slots {
            if self.used_bits % 64 + bits > 64 {
                self.used_bits = self.used_bits.next_multiple_of(64);
            }
            let (word, shift) = (self.used_bits as usize / 64, self.used_bits % 64);
            let orbit = self.orbits.len();
            self.fields.push(Field { slot, orbit, word, shift, twist_bits, has_flag, bits });
            self.used_bits += bits;
        }
        self.orbits.push(orbit);
    }

    /// The cells of `pattern`, unless it has moved a piece out of its orbit or changed what no
    /// move changes.
    pub fn cells_of(&self, pattern: &[Piece]) -> Option<Vec<Cell>> {
        let mut cells = Vec::with_capacity(self.fields.len());
        for orbit in &self.orbits {
            let mut left = orbit.counts.clone();
            for field in &self.fields[orbit.cells.clone()] {
                let piece = pattern[field.slot];
                let kind = orbit.kinds.iter().position(|kind| kind.kind() == piece.kind())?;
                left[kind] = left[kind].checked_sub(1)?;
                cells.push(Cell { kind, twist: piece.orientation.unwrap_or(0) % orbit.modulus });
            }
        }
        (self.pattern_of(&cells) == pattern).then_some(cells)
    }

    pub fn pattern_of(&self, cells: &[Cell]) -> Pattern {
        let mut pattern = self.start.clone();
        for (field, cell) in self.fields.iter().zip(cells) {
            let kind = self.orbits[field.orbit].kinds[cell.kind];
            let orientation = kind.orientation.map(|untwisted| untwisted + cell.twist);
            pattern[field.slot] = Piece { orientation, ..kind };
        }
        pattern
    }

    /// Whether `transform` keeps every cell within its orbit, as products of moves do.
    pub fn keeps_orbits(&self, transform: &Transform) -> bool {
        let mut orbit_of = vec![None; self.start.len()];
        self.fields.iter().for_each(|field| orbit_of[field.slot] = Some(field.orbit));
        let source = |field: &Field| usize::from(transform.0[field.slot].from);
        self.fields.iter().all(|field| orbit_of[source(field)] == Some(field.orbit))
    }

    /// What `effect` makes of `cells`.
    pub fn apply(&self, effect: &Transform, cells: &[Cell]) -> Vec<Cell> {
        let arrive = |arrival: &Arrival| {
            let from = usize::from(arrival.from);
            self.orbit_of(from).twisted(cells[from], arrival.twist)
        };
        effect.0.iter().map(arrive).collect()
    }

    /// What `transform`, a product of moves, does to the cells.
    pub fn effect(&self, transform: &Transform) -> Transform {
        let mut cell_of = vec![0; self.start.len()];
        (0..).zip(&self.fields).for_each(|(cell, field)| cell_of[field.slot] = cell);
        let arrival = |field: &Field| {
            let (Arrival { from, twist, .. }, modulus) =
                (transform.0[field.slot], self.orbits[field.orbit].modulus);
            Arrival { from: cell_of[usize::from(from)], twist: twist % modulus, modulus }
        };
        Transform(self.fields.iter().map(arrival).collect())
    }

    pub fn pack<K: Key>(&self, cells: &[Cell]) -> K {
        let mut pairs = self.fields.iter().zip(cells).peekable();
        K::from_words(|index| {
            let mut word = 0;
            while let Some((field, cell)) = pairs.next_if(|(field, _)| field.word == index) {
                word |= self.value(field, *cell) << field.shift;
            }
            word
        })
    }

    /// The bits of `field` when it holds `cell`.
    #[inline]
    pub fn value(&self, field: &Field, cell: Cell) -> u64 {
        let flag = field.has_flag && self.orbits[field.orbit].is_twisted(cell.kind);
        (cell.kind as u64) << field.kind_shift()
            | u64::from(flag) << field.twist_bits
            | u64::from(cell.twist)
    }

    #[inline]
    pub fn orbit_of(&self, cell: usize) -> &Orbit {
        &self.orbits[self.fields[cell].orbit]
    }

    pub fn unpack<K: Key>(&self, key: K) -> Vec<Cell> {
        self.fields.iter().map(|field| field.read(key)).collect()
    }

    /// The words that a key uses.
    pub fn words(&self) -> usize {
        self.used_bits.div_ceil(64) as usize
    }

    /// [`Layout::pack`], to the words of a key.
    pub fn pack_words(&self, cells: &[Cell]) -> Vec<u64> {
        let mut words = vec![0; self.words()];
        for (field, &cell) in self.fields.iter().zip(cells) {
            words[field.word] |= self.value(field, cell) << field.shift;
        }
        words
    }

    /// [`Layout::unpack`], from the words of a key.
    pub fn unpack_words(&self, words: &[u64]) -> Vec<Cell> {
        self.fields.iter().map(|field| field.cell(field.value_in(words[field.word]))).collect()
    }

    /// The digits that [`compare`](Self::compare) goes by, as many as fit: the cell of each piece
    /// of each orbit, and then the twist of each if the pieces are distinct.
    pub fn order_prefix<K: Key>(&self, key: K) -> u64 {
        let (mut prefix, mut room) = (0, u64::BITS);
        let mut push = |digit: usize, digits: usize| {
            let bits = digits.next_power_of_two().ilog2();
            room = room.checked_sub(bits)?;
            prefix |= (digit as u64).unbounded_shl(room);
            Some(())
        };
        let (mut pieces, mut twists) = (Vec::new(), Vec::new());
        let are_all_placed = self.orbits.iter().all(|orbit| {
            let cells = self.fields[orbit.cells.clone()].iter().map(|field| field.read(key));
            pieces.clear();
            pieces
                .extend(cells.enumerate().map(|(cell, it)| (it.kind, cell, usize::from(it.twist))));
            pieces.sort_unstable();
            twists.extend(pieces.iter().map(|piece| (piece.2, usize::from(orbit.modulus))));
            pieces.iter().all(|piece| push(piece.1, orbit.cells.len()).is_some())
        });
        if are_all_placed {
            twists.into_iter().try_for_each(|(twist, modulus)| push(twist, modulus));
        }
        prefix
    }

    /// The family's order of states.
    pub fn compare<K: Key>(&self, first: K, second: K) -> Ordering {
        let mut by_twists = Ordering::Equal;
        for orbit in &self.orbits {
            // The least kind that differs in its slots, and in its twists, and how it first does.
            let (mut moved, mut twisted) = ((usize::MAX, Ordering::Equal), (usize::MAX, by_twists));
            for field in &self.fields[orbit.cells.clone()] {
                let (one, other) = (field.read(first), field.read(second));
                if one.kind != other.kind && one.kind.min(other.kind) < moved.0 {
                    moved = (one.kind.min(other.kind), one.kind.cmp(&other.kind));
                    if moved.0 == 0 {
                        break;
                    }
                }
                if one.twist != other.twist && one.kind < twisted.0 {
                    twisted = (one.kind, one.twist.cmp(&other.twist));
                }
            }
            if moved.1.is_ne() {
                return moved.1;
            }
            by_twists = by_twists.then(twisted.1);
        }
        by_twists
    }
}

impl Orbit {
    pub fn is_twisted(&self, kind: usize) -> bool {
        self.modulus > 1 && self.kinds[kind].orientation.is_some()
    }

    /// All that one of its cells can hold, in the order of their values.
    pub fn contents(&self) -> impl DoubleEndedIterator<Item = Cell> {
        (0..self.kinds.len()).flat_map(|kind| {
            let twists = if self.is_twisted(kind) { self.modulus } else { 1 };
            (0..twists).map(move |twist| Cell { kind, twist })
        })
    }

    /// `cell` after a further `twist`, which is less than the modulus.
    #[inline]
    pub fn twisted(&self, cell: Cell, twist: u16) -> Cell {
        let sum = if self.is_twisted(cell.kind) { cell.twist + twist } else { 0 };
        Cell { twist: sum.min(sum.wrapping_sub(self.modulus)), ..cell }
    }

    /// The ways to place the pieces of these `kinds`, whatever their twists.
    pub fn placements(&self, kinds: impl Iterator<Item = usize>) -> f64 {
        let turns = kinds.flat_map(|kind| 1..=self.counts[kind]);
        turns
            .zip((1..=self.cells.len()).rev())
            .map(|(turn, free)| free as f64 / turn as f64)
            .product()
    }

    /// The ways to twist the pieces of these `kinds`.
    pub fn twistings(&self, kinds: impl Iterator<Item = usize>) -> f64 {
        let twisted = kinds.filter(|&kind| self.is_twisted(kind)).map(|kind| self.counts[kind]);
        f64::from(self.modulus).powi(twisted.sum::<usize>() as i32)
    }

    /// Whether all of its pieces can be twisted, or none.
    pub fn twists_alike(&self) -> bool {
        (0..self.kinds.len()).all(|kind| self.is_twisted(kind) == self.is_twisted(0))
    }

    pub fn is_distinct(&self) -> bool {
        self.kinds.len() == self.cells.len()
    }

    /// Whether whatever a move does here can be seen.
    pub fn shows_all(&self) -> bool {
        self.is_distinct() && self.twists_alike()
    }
}

impl Field {
    #[inline]
    fn read<K: Key>(&self, key: K) -> Cell {
        self.cell(self.value_in(key.word(self.word)))
    }

    /// Its bits, out of its `word` of a key.
    #[inline(always)]
    pub fn value_in(&self, word: u64) -> u64 {
        word >> self.shift & ((1 << self.bits) - 1)
    }

    #[inline]
    fn cell(&self, value: u64) -> Cell {
        let twist = (value & ((1 << self.twist_bits) - 1)) as u16;
        Cell { kind: (value >> self.kind_shift()) as usize, twist }
    }

    #[inline]
    pub fn kind_shift(&self) -> u32 {
        self.twist_bits + u32::from(self.has_flag)
    }

    /// Its place in the whole key.
    pub fn first_bit(&self) -> u32 {
        64 * self.word as u32 + self.shift
    }

    /// Its bits `range`, as they lie in its word.
    pub fn mask(&self, range: Range<u32>) -> u64 {
        ((1 << range.end) - (1 << range.start)) << self.shift
    }
}

/// The orbit of slot `first` in order, or nothing if it is taken already.
fn claim_orbit(first: usize, moves: &[&Transform], is_taken: &mut [bool]) -> Vec<usize> {
    let (mut slots, mut waiting) = (Vec::new(), vec![first]);
    while let Some(slot) = waiting.pop() {
        if !std::mem::replace(&mut is_taken[slot], true) {
            slots.push(slot);
            waiting.extend(moves.iter().map(|turn| usize::from(turn.0[slot].from)));
        }
    }
    slots.sort_unstable();
    slots
}

fn untwisted(piece: Piece) -> Piece {
    Piece { orientation: piece.orientation.map(|_| 0), ..piece }
}

fn bits_for(values: usize) -> u32 {
    values.next_power_of_two().ilog2()
}
