//! The tree of a permutation puzzle's moves, pruned by the greatest entry of several [views](super::views).
//!
//! Most children fail in the first view, so each further view sees few. A node is these words:
//!
//! ```text
//! | state of the sequences | the key | for each view of the state, its number in each factor |
//! ```

use std::sync::Arc;

use super::sequences::Sequences;
use super::views::{self, Entries, Pattern, View};
use crate::cpu::{prefetch, retain};
use crate::puzzles::permutation::layout::Cell;
use crate::puzzles::permutation::product::Solved;
use crate::puzzles::permutation::symmetry::Group;
use crate::space::tree::{Candidate, Children, Tree};

pub(super) struct ProductTree {
    solved: Arc<Solved>,
    goal: Vec<u64>,
    sequences: Arc<Sequences>,
    /// There is at least one. A move changes their numbers by look-ups.
    views: Vec<View>,
    /// Their numbers are worked out from the key, for the children that pass all other views.
    inverse_views: Vec<View>,
    /// An orbit whose parity every move changes.
    alternating: Option<usize>,
}

impl ProductTree {
    pub fn new(
        solved: &Arc<Solved>,
        group: Option<&Group>,
        sequences: Arc<Sequences>,
        patterns: &[Arc<Pattern>],
    ) -> Self {
        let Solved { layout, mover, goal, .. } = &**solved;
        let [views, inverse_views] = views::choose(solved, group, patterns);
        Self {
            solved: solved.clone(),
            goal: layout.pack_words(goal),
            sequences,
            views,
            inverse_views,
            alternating: layout.orbits.iter().position(|orbit| mover.swaps_parity(orbit)),
        }
    }

    /// The word at which a node's numbers begin.
    fn first_view(&self) -> usize {
        1 + self.goal.len()
    }
}

impl Tree for ProductTree {
    fn node_words(&self) -> usize {
        self.first_view() + self.views.len()
    }

    fn root(&self, key: &[u64], node: &mut [u64]) -> usize {
        let Solved { layout, goal, .. } = &*self.solved;
        let (head, numbers) = node.split_at_mut(self.first_view());
        head[1..].copy_from_slice(&key[..self.goal.len()]);
        numbers.iter_mut().zip(&self.views).for_each(|(it, view)| *it = view.numbers(key));
        let code = |view: &View| view.pattern.entries().code(view.pattern.entry(view.numbers(key)));
        let bound = self.views.iter().chain(&self.inverse_views).map(code).fold(1, usize::max) - 1;
        let Some(orbit) = self.alternating else { return bound };
        let inversions = |cells: &[Cell]| {
            let cells = &cells[layout.orbits[orbit].cells.clone()];
            let lesser_after =
                |at: usize| cells[at..].iter().filter(|it| it.kind < cells[at].kind).count();
            (0..cells.len()).map(lesser_after).sum::<usize>()
        };
        bound + (bound + inversions(&layout.unpack_words(key)) + inversions(goal)) % 2
    }

    fn key(&self, node: &[u64], key: &mut [u64]) {
        key[..self.goal.len()].copy_from_slice(&node[1..self.first_view()]);
    }

    fn expand(&self, parents: &[u64], left: usize, children: &mut Children) {
        let Children { nodes, parents: links, generated, candidates } = children;
        let (words, first_view) = (self.node_words(), self.first_view());
        let parent_of = |it: &Candidate| &parents[it.parent as usize * words..][..words];

        // 1. List the moves, and keep those that pass the first view. A candidate's `bound` is the place
        // of its move among those allowed.
        let (first, mut all) = (&self.views[0], vec![0; self.solved.mover.effects.len()]);
        let entries = first.pattern.entries();
        candidates.clear();
        for (node, parent) in parents.chunks_exact(words).zip(0..) {
            first.pattern.entries_after(node[first_view], &mut all);
            let allowed = self.sequences.after(node[0]).iter().enumerate();
            candidates.extend(allowed.map(|(place, &(action, _))| {
                let entry = all[first.effect(action)];
                prefetch(entries.bytes.as_ptr().wrapping_add(entry / 8), 1);
                Candidate { entry, parent, action, bound: place as u16 }
            }));
        }
        *generated += candidates.len() as u64;
        retain(candidates, |candidate| entries.code(candidate.entry) <= left + 1);

        // 2. Keep those that pass each other view.
        for (view, word) in self.views.iter().zip(first_view..).skip(1) {
            keep_within(view.pattern.entries(), left, candidates, |candidate| {
                view.entry_after(parent_of(candidate)[word], candidate.action)
            });
        }

        // 3. Make their keys, and keep those whose inverses pass. `parent` is then the number of a node.
        let mut made = vec![0; candidates.len() * first_view];
        let listed = candidates.clone();
        for ((head, candidate), number) in
            made.chunks_exact_mut(first_view).zip(&mut *candidates).zip(0..)
        {
            let parent = parent_of(candidate);
            head[0] = self.sequences.after(parent[0])[usize::from(candidate.bound)].1.into();
            self.solved.mover.step_words(candidate.action.into(), &parent[1..], &mut head[1..]);
            candidate.parent = number;
        }
        let head_of = |it: &Candidate| &made[it.parent as usize * first_view..][..first_view];
        if left == 0 {
            candidates.retain(|candidate| head_of(candidate)[1..] == self.goal);
        }
        for view in &self.inverse_views {
            keep_within(view.pattern.entries(), left, candidates, |candidate| {
                view.pattern.entry(view.numbers(&head_of(candidate)[1..]))
            });
        }

        // 4. Make their nodes.
        for candidate in &*candidates {
            let own = &listed[candidate.parent as usize];
            let before = self.views.iter().zip(&parent_of(own)[first_view..]);
            nodes.extend_from_slice(head_of(candidate));
            nodes.extend(before.map(|(view, &it)| view.after(it, own.action)));
            links.push(own.parent);
        }
    }

    fn step(&self) -> usize {
        1 + usize::from(self.alternating.is_some())
    }

    /// With few moves, more of the children pass, and go through every view.
    fn node_time(&self) -> f64 {
        20.0 + 300.0 / self.solved.mover.effects.len() as f64
    }
}

/// Fetches the `entry` of all `candidates`, and then keeps those whose distance is at most `left`.
#[inline(always)]
fn keep_within(
    entries: Entries,
    left: usize,
    candidates: &mut Vec<Candidate>,
    entry: impl Fn(&Candidate) -> usize,
) {
    for candidate in &mut *candidates {
        candidate.entry = entry(candidate);
        prefetch(entries.bytes.as_ptr().wrapping_add(candidate.entry / 8), 1);
    }
    retain(candidates, |candidate| entries.code(candidate.entry) <= left + 1);
}
