//! Which moves may follow the last few.
//!
//! A sequence of moves is *redundant* if a shorter one has the same effect, or an equally long one that
//! comes earlier in the order of moves: `R R`, or `D U` after `U D`. The first shortest solution contains
//! none. A breadth-first search of the group finds those of a few moves.

use hashbrown::HashSet;

use crate::puzzles::permutation::transform::Transform;

/// The cells that the search may map, to find the pairs and to find longer sequences.
const PAIR_WORK: usize = 1 << 23;
const LONGER_WORK: usize = 1 << 19;

/// An automaton whose state is the last moves, as many as were searched less one. It begins at zero.
pub(super) struct Sequences {
    /// For each state, each move that may follow, with the next state.
    rows: Vec<Vec<(u16, u32)>>,
}

impl Sequences {
    /// There is at least one of the `effects`.
    pub fn new(effects: &[Transform]) -> Self {
        let identity = effects[0].power(0);
        let (mut seen, mut rows) =
            (HashSet::<Transform>::from_iter([identity.clone()]), Vec::new());
        // Each sequence of the last length, with the state of the same without its first move.
        let (mut layer, mut work) = (vec![(identity, 0)], 0);
        while !layer.is_empty() {
            let (first, mut next) = (rows.len(), Vec::new());
            for (transform, end) in &layer {
                let mut row = Vec::new();
                for (effect, number) in effects.iter().zip(0..) {
                    let allowed: Option<&Vec<(u16, u32)>> =
                        rows.get(*end as usize).filter(|_| first > 0);
                    let end = allowed.map_or(Some(0), |row| {
                        Some(row[row.binary_search_by_key(&number, |it| it.0).ok()?].1)
                    });
                    let Some(end) = end else { continue };
                    let product = transform.then(effect);
                    if seen.insert(product.clone()) {
                        row.push((number, (first + layer.len() + next.len()) as u32));
                        next.push((product, end));
                    }
                }
                rows.push(row);
            }
            work += next.len() * effects.len() * effects[0].0.len();
            if work > if first == 0 { PAIR_WORK } else { LONGER_WORK } {
                let states = rows.len();
                for (_, state) in rows[first..].iter_mut().flatten() {
                    *state = next[*state as usize - states].1;
                }
                break;
            }
            layer = next;
        }
        Self { rows }
    }

    #[inline(always)]
    pub fn after(&self, state: u64) -> &[(u16, u32)] {
        &self.rows[state as usize]
    }
}
