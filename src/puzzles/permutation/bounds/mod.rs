//! Lower bounds for permutation puzzles, from their definitions alone.
//!
//! Prefix reversals get the [gaps] between neighbours. Any other puzzle gets pattern databases, which
//! are [chosen](choice) by trial, and looked up through several [views].

mod choice;
mod gaps;
mod plan;
mod sequences;
mod tree;
mod views;

use std::sync::Arc;

use self::gaps::Gaps;
use self::plan::Products;
use super::chain::{Chain, Question};
use super::layout::{Cell, Layout};
use super::mover::Mover;
use super::product::Solved;
use super::space::Permutations;
use super::{Position, Transform};
use crate::cpu::Cpu;
use crate::puzzles::Metric;
use crate::space::bound::{Plan, Planner};
use crate::space::{Key, LowerBound, Space};

/// What the bounds of one puzzle need, for keys of any width.
pub(super) struct Bounds {
    position: Position,
    metric: Metric,
    cpu: Cpu,
    layout: Arc<Layout>,
    mover: Arc<Mover>,
    goal: Vec<Cell>,
    /// The most cells that one move changes.
    most_changed: usize,
}

impl Bounds {
    /// Whether some element of the group takes `start` to the goal, unless that is too hard to tell.
    fn is_solvable(&self, start: &[Cell]) -> Option<bool> {
        let Self { layout, mover, goal, .. } = self;
        if gaps::lengths(layout, mover).is_some_and(|lengths| gaps::are_all(layout, &lengths)) {
            return Some(true);
        }
        // Distinct pieces leave no choice, so a wrong choice among identical ones shows at once if
        // the distinct ones are placed first.
        let distinct = layout.orbits.iter().filter(|orbit| orbit.is_distinct());
        let first = Vec::from_iter(distinct.flat_map(|it| it.cells.clone()).map(Question::Place));
        let identity = layout.effect(&Transform::identity(&self.position.definition().sets));
        let solves = |group: Chain| {
            group.has_element(&|cell, from, twist| match twist {
                None => start[from].kind == goal[cell].kind,
                Some(twist) => layout.orbit_of(cell).twisted(start[from], twist) == goal[cell],
            })
        };
        // A sampled chain may lack some elements, so it can only show that there is one.
        if Chain::sampled(identity.clone(), &first, &mover.effects).and_then(solves) == Some(true) {
            return Some(true);
        }
        Chain::new(identity, &first, mover.effects.iter().cloned(), f64::INFINITY).and_then(solves)
    }
}

impl Planner for Bounds {
    fn identity(&self) -> String {
        format!("{} {:?} {:?}", self.metric, self.position.definition(), self.position.goal())
    }

    fn most_states(&self) -> f64 {
        let orbits = self.layout.orbits.iter().map(|orbit| (orbit, 0..orbit.kinds.len()));
        orbits.map(|(orbit, all)| orbit.placements(all.clone()) * orbit.twistings(all)).product()
    }

    fn is_strong(&self) -> bool {
        let lengths = gaps::lengths(&self.layout, &self.mover);
        lengths.is_some_and(|lengths| gaps::are_all(&self.layout, &lengths))
    }

    fn plan(&self) -> Option<Box<dyn Plan>> {
        let solved = Solved::new(&self.position, self.metric, self.cpu);
        match gaps::lengths(&solved.layout, &solved.mover).filter(|_| self.is_strong()) {
            Some(lengths) => Some(Box::new(Gaps::plan(&solved, lengths))),
            None => Some(Box::new(Products::new(solved)?)),
        }
    }
}

impl<K: Key> Permutations<K> {
    /// `None` if no key holds the goal.
    fn goal_bounds(&self) -> Option<&Bounds> {
        let changed = |effect: &Transform| {
            (0..).zip(&effect.0).filter(|(cell, it)| it.from != *cell || it.twist != 0).count()
        };
        let new = |goal| Bounds {
            position: self.position.clone(),
            metric: self.metric,
            cpu: self.cpu,
            layout: self.layout.clone(),
            mover: self.mover.clone(),
            goal: self.layout.unpack(goal),
            most_changed: self.mover.effects.iter().map(changed).fold(1, usize::max),
        };
        self.bounds.get_or_init(|| self.goal.map(new)).as_ref()
    }
}

impl<K: Key> LowerBound<K> for Permutations<K> {
    /// With illegal placements, the states that can be reached are no coset of the group.
    fn is_solvable(&self) -> Option<bool> {
        let bounds = self.goal_bounds().filter(|_| !self.mover.has_bans());
        let known = bounds.and_then(|bounds| bounds.is_solvable(&self.layout.unpack(self.start)));
        known.or_else(|| self.goal_states()?.is_empty().then_some(false))
    }

    /// Each move puts right at most the cells that it changes.
    fn bound(&self, state: K) -> usize {
        let Some((bounds, goal)) = self.goal_bounds().zip(self.goal) else { return 0 };
        let (difference, fields) = (state ^ goal, self.layout.fields.iter());
        let wrong = fields.filter(|field| field.value_in(difference.word(field.word)) != 0);
        wrong.count().div_ceil(bounds.most_changed)
    }

    fn planner(&self) -> Option<&dyn Planner> {
        Some(self.goal_bounds()?)
    }
}
