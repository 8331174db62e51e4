//! Which steps of the blank may follow the last few.
//!
//! A sequence of steps is *redundant* if a shorter one, or an equally long one that comes earlier in
//! the order of moves, does the same to the tiles and strays no farther in any direction. That one can
//! be played wherever this one can, so the first shortest solution contains no redundant sequence.
//! An automaton that knows the short ones leaves them out (Taylor and Korf, 1993).

use hashbrown::HashMap;

use crate::puzzles::tiles::tray::{Direction, Tray};

/// The rows and the columns that each of [`Direction::ALL`] adds.
const OFFSETS: [[i8; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

type Place = [i8; 2];

/// The steps on one tray. The state of the automaton is zero before the first step.
pub(super) struct Steps {
    /// For each cell, its neighbour in each direction or else itself, and a bit for each that it has.
    neighbours: Vec<([u8; 4], u8)>,
    automaton: Vec<State>,
}

#[derive(Clone, Copy, Default)]
struct State {
    next: [u16; 4],
    /// A bit for each direction that ends no redundant sequence.
    allowed: u8,
}

impl Steps {
    /// It knows the redundant sequences of up to `longest` steps.
    pub fn new(tray: Tray, longest: usize) -> Self {
        let neighbours = (0..tray.cells()).map(|cell| {
            let all = Direction::ALL.map(|direction| tray.neighbour(cell, direction));
            let present = all.iter().rev().fold(0, |bits, it| 2 * bits + u8::from(it.is_some()));
            (all.map(|neighbour| neighbour.unwrap_or(cell) as u8), present)
        });
        let automaton = automaton(&redundant_sequences(longest));
        Self { neighbours: neighbours.collect(), automaton }
    }

    /// The neighbours of `cell`, and a bit for each to which the blank may step in `state`.
    #[inline(always)]
    pub fn from(&self, cell: usize, state: u16) -> ([u8; 4], u8) {
        let (neighbours, present) = self.neighbours[cell];
        (neighbours, present & self.automaton[usize::from(state)].allowed)
    }

    #[inline(always)]
    pub fn after(&self, state: u16, direction: usize) -> u16 {
        self.automaton[usize::from(state)].next[direction]
    }
}

/// The shortest redundant sequences, on a tray with no edge.
fn redundant_sequences(longest: usize) -> Vec<Vec<u8>> {
    let mut reaches = HashMap::<_, Vec<[i8; 4]>>::new();
    reaches.insert(effect(&[]).0, vec![[0; 4]]);
    let (mut layer, mut redundant) = (vec![Vec::new()], Vec::<Vec<u8>>::new());
    for _ in 0..longest {
        let (mut next, known) = (Vec::new(), redundant.len());
        for sequence in
            layer.iter().flat_map(|it| (0..4).map(move |step| [&it[..], &[step]].concat()))
        {
            if redundant[..known].iter().any(|part| sequence.ends_with(part)) {
                continue;
            }
            let (effect, reach) = effect(&sequence);
            let earlier = reaches.entry(effect).or_default();
            if earlier.iter().any(|other| other.iter().zip(reach).all(|(&it, own)| it <= own)) {
                redundant.push(sequence);
            } else {
                earlier.push(reach);
                next.push(sequence);
            }
        }
        layer = next;
    }
    redundant
}

/// Each place whose content `sequence` changes, with where that comes from, and how far the blank
/// strays in each direction.
fn effect(sequence: &[u8]) -> (Vec<i8>, [i8; 4]) {
    let (mut blank, mut reach, mut sources) = ([0; 2], [0; 4], Vec::<[Place; 2]>::new());
    for [rows, columns] in sequence.iter().map(|&step| OFFSETS[usize::from(step)]) {
        let next = [blank[0] + rows, blank[1] + columns];
        let known = sources.iter().position(|&[place, _]| place == next);
        let source = known.map_or(next, |index| sources.swap_remove(index)[1]);
        sources.extend((source != blank).then_some([blank, source]));
        blank = next;
        reach = std::array::from_fn(|it| {
            reach[it].max(OFFSETS[it][0] * next[0] + OFFSETS[it][1] * next[1])
        });
    }
    sources.sort_unstable();
    sources.push([blank, [0; 2]]);
    (sources.into_flattened().into_flattened(), reach)
}

/// A state is the longest end of the steps so far that begins one of the `redundant` sequences.
fn automaton(redundant: &[Vec<u8>]) -> Vec<State> {
    let mut numbers = HashMap::<&[u8], Option<u16>>::new();
    let mut beginnings = Vec::new();
    for sequence in redundant {
        for beginning in (0..sequence.len()).map(|length| &sequence[..length]) {
            numbers.entry(beginning).or_insert_with(|| {
                beginnings.push(beginning);
                Some(beginnings.len() as u16 - 1)
            });
        }
        numbers.insert(sequence, None);
    }
    let state = |beginning: &&[u8]| {
        let mut state = State::default();
        for step in 0..4 {
            let steps = [beginning, &[step as u8][..]].concat();
            let ends =
                || (0..=steps.len()).filter_map(|first| numbers.get(&steps[first..]).copied());
            state.allowed |= u8::from(ends().all(|end| end.is_some())) << step;
            state.next[step] = ends().flatten().next().unwrap_or(0);
        }
        state
    };
    beginnings.iter().map(state).collect()
}
