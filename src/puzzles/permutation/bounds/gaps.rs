//! The gap bound for prefix reversals (Helmert, 2010).
//!
//! A *gap* lies between two neighbours that do not touch in the same way at the goal, or between the
//! last piece and the plate. A reversal changes the neighbours at one place only, so it closes at most
//! one gap. This stack has three:
//!
//! ```text
//! 3 2 | 5 4 | 1 | plate
//! ```

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::puzzles::permutation::layout::{Cell, Layout};
use crate::puzzles::permutation::mover::Mover;
use crate::puzzles::permutation::product::Solved;
use crate::puzzles::permutation::transform::Transform;
use crate::space::bound::{Codes, Plan, TableRequest};
use crate::space::tree::{Children, Tree};

/// The pieces that each effect reverses, if all are prefix reversals of distinct pieces. Pieces with two
/// sides must be turned over.
pub(super) fn lengths(layout: &Layout, mover: &Mover) -> Option<Vec<usize>> {
    let [orbit] = &layout.orbits[..] else { return None };
    let length = |effect: &Transform| {
        let length = usize::from(effect.0[0].from) + 1;
        let wanted =
            |cell| if cell < length { (length - 1 - cell, orbit.modulus - 1) } else { (cell, 0) };
        let mut arrivals = effect.0.iter().enumerate();
        arrivals.all(|(cell, it)| (it.from.into(), it.twist) == wanted(cell)).then_some(length)
    };
    (orbit.shows_all() && orbit.modulus <= 2).then(|| mover.effects.iter().map(length).collect())?
}

/// Whether every prefix is among the `lengths`, so that every stack can be sorted.
pub(super) fn are_all(layout: &Layout, lengths: &[usize]) -> bool {
    lengths.len() + 2 == layout.fields.len() + usize::from(layout.orbits[0].modulus)
}

/// The tree of reversals. A node is a list of 16-bit numbers: its gaps, the length of the last reversal,
/// the pieces and the plate. A piece is its place at the goal from 1, and negative if it is upside down.
pub(super) struct Gaps {
    layout: Arc<Layout>,
    goal: Vec<Cell>,
    lengths: Vec<usize>,
    /// What turning over multiplies a piece by.
    sign: i16,
}

/// The numbers before a node's pieces.
const HEAD: usize = 2;

/// A plan of one level, which has no tables.
pub(super) struct GapPlan {
    tree: Arc<Gaps>,
    is_given: bool,
}

impl Plan for GapPlan {
    fn next_level(&mut self, _spare: u64) -> Option<Vec<TableRequest>> {
        (!std::mem::replace(&mut self.is_given, true)).then(Vec::new)
    }

    fn tree(&self, _level: usize, _tables: Vec<Arc<dyn Codes>>) -> Arc<dyn Tree> {
        self.tree.clone()
    }
}

impl Gaps {
    pub fn plan(solved: &Solved, lengths: Vec<usize>) -> GapPlan {
        let sign = if solved.layout.orbits[0].modulus == 2 { -1 } else { 1 };
        let tree = Self { layout: solved.layout.clone(), goal: solved.goal.clone(), lengths, sign };
        GapPlan { tree: Arc::new(tree), is_given: false }
    }

    /// One if there is a gap between a piece and the one below it.
    #[inline(always)]
    fn gap(&self, upper: i16, lower: i16) -> i16 {
        i16::from((lower - upper != 1) & (lower - upper != -self.sign))
    }
}

impl Tree for Gaps {
    fn node_words(&self) -> usize {
        (HEAD + self.goal.len() + 1).div_ceil(4)
    }

    fn root(&self, key: &[u64], node: &mut [u64]) -> usize {
        let (head, stack) = cast_slice_mut::<_, i16>(node).split_at_mut(HEAD);
        for (piece, cell) in stack.iter_mut().zip(self.layout.unpack_words(key)) {
            let home = self.goal.iter().position(|it| it.kind == cell.kind).unwrap_or(0);
            *piece = (home as i16 + 1) * if cell == self.goal[home] { 1 } else { -1 };
        }
        stack[self.goal.len()] = self.goal.len() as i16 + 1;
        head[0] = stack[..=self.goal.len()].windows(2).map(|it| self.gap(it[0], it[1])).sum();
        head[0] as usize
    }

    fn key(&self, node: &[u64], key: &mut [u64]) {
        let pieces = cast_slice::<_, i16>(node)[HEAD..][..self.goal.len()].iter().map(|&piece| {
            let cell = self.goal[usize::from(piece.unsigned_abs()) - 1];
            Cell { twist: cell.twist ^ u16::from(piece < 0), ..cell }
        });
        key[..self.layout.words()]
            .copy_from_slice(&self.layout.pack_words(&Vec::from_iter(pieces)));
    }

    fn expand(&self, parents: &[u64], left: usize, children: &mut Children) {
        let (mut after, size) = (vec![0; self.goal.len()], self.goal.len());
        for (node, parent) in parents.chunks_exact(self.node_words()).zip(0..) {
            let (head, stack) = cast_slice::<_, i16>(node).split_at(HEAD);
            let top = self.sign * stack[0];
            for (gaps, (&upper, &lower)) in after.iter_mut().zip(stack.iter().zip(&stack[1..=size]))
            {
                *gaps = head[0] - self.gap(upper, lower) + self.gap(top, lower);
            }
            children.generated += self.lengths.len() as u64;
            for &length in &self.lengths {
                if after[length - 1] as usize > left || length == head[1] as usize {
                    continue;
                }
                let first = children.nodes.len();
                children.nodes.extend_from_slice(node);
                let child = cast_slice_mut::<_, i16>(&mut children.nodes[first..]);
                (child[0], child[1]) = (after[length - 1], length as i16);
                let reversed = stack[..length].iter().rev();
                child[HEAD..].iter_mut().zip(reversed).for_each(|(it, old)| *it = self.sign * old);
                children.parents.push(parent);
            }
        }
    }

    fn node_time(&self) -> f64 {
        2.5
    }
}
