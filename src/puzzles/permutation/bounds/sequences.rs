//! Which moves may follow the last few.
//!
//! A sequence of moves is *redundant* if a shorter one has the same effect, or an equally long one that
//! comes earlier in the order of moves: `R R`, or `D U` after `U D`. The first shortest solution contains
//! none. A breadth-first search of the group finds those of a few moves.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::puzzles::permutation::transform::Transform;

/// The cells that the search may map, to find the pairs and to find longer sequences.
const PAIR_WORK: usize = 1 << 23;
const LONGER_WORK: usize = 1 << 19;
/// The most sequences that it tries. Each takes about 50 bytes during the search, and eight afterwards.
const MOST_TRIED: usize = 1 << 16;

/// An automaton whose state is the last moves, as many as were searched less one. It begins at zero.
pub(super) struct Sequences {
    /// For each state, each move that may follow, with the next state.
    rows: Vec<Vec<(u16, u32)>>,
}

/// A sequence that is not redundant.
#[derive(Clone, Copy)]
struct Sequence {
    /// The state of the same without its last move, and without its first.
    beginning: u32,
    end: u32,
    last_move: u16,
    /// That of its transform.
    hash: u64,
}

impl Sequences {
    /// There is at least one of the `effects`.
    pub fn new(effects: &[Transform]) -> Self {
        // The transform of each state. The far more numerous sequences of the last length keep none.
        let mut transforms = vec![effects[0].power(0)];
        let (mut rows, mut ends) = (Vec::<Vec<(u16, u32)>>::new(), vec![0]);
        let (hasher, mut seen, mut tried) = (DefaultHashBuilder::default(), HashTable::new(), 0);
        while !ends.is_empty() {
            let (first, mut next) = (rows.len(), Vec::new());
            let transform_of = |it: &Sequence| {
                transforms[it.beginning as usize].then(&effects[usize::from(it.last_move)])
            };
            for (&end, beginning) in ends.iter().zip(first as u32..) {
                let allowed = match first {
                    0 => Vec::from_iter((0..).take(effects.len()).map(|number| (number, 0))),
                    _ => rows[end as usize].clone(),
                };
                let mut row = Vec::new();
                for (last_move, end) in allowed {
                    let mut sequence = Sequence { beginning, end, last_move, hash: 0 };
                    let transform = transform_of(&sequence);
                    sequence.hash = hasher.hash_one(&transform);
                    let is_equal =
                        |it: &Sequence| it.hash == sequence.hash && transform_of(it) == transform;
                    if !transform.is_identity() && seen.find(sequence.hash, is_equal).is_none() {
                        seen.insert_unique(sequence.hash, sequence, |it| it.hash);
                        row.push((last_move, (transforms.len() + next.len()) as u32));
                        next.push(sequence);
                    }
                }
                rows.push(row);
            }
            tried += next.len() * effects.len();
            let most_work = if first == 0 { PAIR_WORK } else { LONGER_WORK };
            if tried > MOST_TRIED.min(most_work / effects[0].0.len()) {
                for (_, state) in rows[first..].iter_mut().flatten() {
                    *state = next[*state as usize - transforms.len()].end;
                }
                break;
            }
            ends = next.iter().map(|it| it.end).collect();
            let longer = Vec::from_iter(next.iter().map(transform_of));
            transforms.extend(longer);
        }
        Self { rows }
    }

    #[inline(always)]
    pub fn after(&self, state: u64) -> &[(u16, u32)] {
        &self.rows[state as usize]
    }
}
