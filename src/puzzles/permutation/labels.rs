//! The *lone* pieces, each the only one of its kind in its orbit, as an element of a group.
//!
//! A state has two parts. Its skeleton says where the identical pieces are, and which cells hold
//! lone ones. Its labelling says which lone piece is in the first of those cells, which in the
//! second, and so on, and how each is twisted. Relabelling pieces commutes with every move.
//!
//! Where an orbit [shows all](Orbit::shows_all), the labellings that can occur are those of the
//! moves' own group, with whatever parities and sums it keeps. Elsewhere any is taken to occur.

use std::ops::Range;

use super::chain::{Chain, Question};
use super::layout::{Cell, Layout, Orbit};
use super::transform::{Arrival, Transform};

pub(super) struct Labels {
    parts: Vec<Part>,
    /// The orbit and the kind of each lone piece. Its place here is its *point*.
    pub pieces: Vec<(usize, usize)>,
    identity: Transform,
    generators: Vec<Transform>,
    /// The start's labelling.
    pub start: Transform,
}

/// What is known of one orbit.
#[derive(Clone)]
pub(super) struct Part {
    pub cells: Range<usize>,
    pub modulus: u16,
    /// The point of each kind that has one.
    pub points: Vec<Option<usize>>,
    /// The points that cannot be twisted, and those that can. The cells of each lot are counted
    /// apart, and the nth is called by the nth point.
    pub lots: [Vec<usize>; 2],
    /// The sum of all twists, if no move changes it.
    pub sum: Option<u16>,
}

impl Labels {
    pub fn new(layout: &Layout, effects: &[Transform], start: &[Cell]) -> Self {
        let (mut parts, mut pieces, mut identity) = (Vec::new(), Vec::new(), Vec::new());
        for (index, orbit) in layout.orbits.iter().enumerate() {
            let mut part = Part::new(orbit, effects, start);
            for kind in (0..orbit.kinds.len()).filter(|&kind| orbit.counts[kind] == 1) {
                let modulus = if orbit.is_twisted(kind) { orbit.modulus } else { 1 };
                part.points[kind] = Some(pieces.len());
                part.lots[usize::from(modulus > 1)].push(pieces.len());
                identity.push(Arrival { from: pieces.len() as u16, twist: 0, modulus });
                pieces.push((index, kind));
            }
            parts.push(part);
        }
        let (identity, generators) = (Transform(identity), Vec::new());
        let mut labels = Self { parts, pieces, start: identity.clone(), identity, generators };
        labels.start = labels.read(start);
        labels.generators = labels.find_generators(layout, effects, start);
        labels
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The labelling of `cells`: where each point is, and its twist.
    pub fn read(&self, cells: &[Cell]) -> Transform {
        let mut labelling = self.identity.clone();
        for part in &self.parts {
            let (mut seen, mut carried) = ([0; 2], 0);
            for cell in &cells[part.cells.clone()] {
                let Some(point) = part.points[cell.kind] else {
                    carried += usize::from(cell.twist);
                    continue;
                };
                let arrival = &mut labelling.0[point];
                let lot = usize::from(arrival.modulus > 1);
                (arrival.from, arrival.twist) = (part.lots[lot][seen[lot]] as u16, cell.twist);
                seen[lot] += 1;
            }
            part.twist_last(&mut labelling, carried);
        }
        labelling
    }

    /// Fills in the lone pieces of a skeleton, in which any lone kind stands for its lot.
    pub fn write(&self, mut labelling: Transform, cells: &mut [Cell]) {
        for part in &self.parts {
            let identical = cells[part.cells.clone()].iter().map(|cell| usize::from(cell.twist));
            part.twist_last(
                &mut labelling,
                identical.sum::<usize>() * usize::from(part.modulus - 1),
            );
        }
        let holders = labelling.inverse();
        for part in &self.parts {
            let mut seen = [0; 2];
            for cell in &mut cells[part.cells.clone()] {
                if let Some(point) = part.points[cell.kind] {
                    let lot = usize::from(labelling.0[point].modulus > 1);
                    let point = usize::from(holders.0[part.lots[lot][seen[lot]]].from);
                    *cell = Cell { kind: self.pieces[point].1, twist: labelling.0[point].twist };
                    seen[lot] += 1;
                }
            }
        }
    }

    /// The relabellings that take the start's labelling to all that can occur. See [`Chain::new`].
    pub fn chain(&self, first: &[Question], most: f64) -> Option<Chain> {
        Chain::new(self.identity.clone(), first, self.generators.iter().cloned(), most)
    }

    /// False only if no moves lead from the start to `cells`.
    pub fn may_reach(&self, cells: &[Cell]) -> bool {
        let keeps_sum = |part: &Part| part.sum.is_none_or(|sum| sum == part.sum_of(cells));
        let relabelling = self.start.inverse().then(&self.read(cells));
        self.parts.iter().all(keeps_sum)
            && self.chain(&[], f64::INFINITY).is_none_or(|chain| chain.contains(relabelling))
    }

    fn find_generators(
        &self,
        layout: &Layout,
        effects: &[Transform],
        start: &[Cell],
    ) -> Vec<Transform> {
        let shows_all = Vec::from_iter(layout.orbits.iter().map(Orbit::shows_all));
        let unlabel = self.start.inverse();
        let relabelling = |effect: &Transform| {
            let mut cells = start.to_vec();
            for ((cell, arrival), field) in cells.iter_mut().zip(&effect.0).zip(&layout.fields) {
                if shows_all[field.orbit] {
                    let Cell { kind, twist } = start[usize::from(arrival.from)];
                    *cell = Cell { kind, twist: (twist + arrival.twist) % arrival.modulus };
                }
            }
            unlabel.then(&self.read(&cells))
        };
        let mut generators = Vec::from_iter(effects.iter().map(relabelling));
        for (part, _) in self.parts.iter().zip(&shows_all).filter(|(_, shows_all)| !**shows_all) {
            for pair in part.lots.iter().flat_map(|lot| lot.windows(2)) {
                let mut swap = self.identity.clone();
                swap.0.swap(pair[0], pair[1]);
                generators.push(swap);
            }
            if let (Some(&first), Some(&last)) = (part.lots[1].first(), part.lots[1].last()) {
                let mut twist = self.identity.clone();
                twist.0[first].twist = 1;
                if part.sum.is_some() {
                    twist.0[last].twist = (twist.0[last].twist + part.modulus - 1) % part.modulus;
                }
                generators.push(twist);
            }
        }
        generators
    }
}

impl Part {
    fn new(orbit: &Orbit, effects: &[Transform], start: &[Cell]) -> Self {
        let (cells, modulus) = (orbit.cells.clone(), orbit.modulus);
        let keeps_sum = |effect: &Transform| {
            let twists = effect.0[cells.clone()].iter().map(|arrival| usize::from(arrival.twist));
            twists.sum::<usize>() % usize::from(modulus) == 0
        };
        let has_sum = modulus > 1 && orbit.twists_alike() && effects.iter().all(keeps_sum);
        let points = vec![None; orbit.kinds.len()];
        let part = Self { cells, modulus, points, lots: Default::default(), sum: None };
        Self { sum: has_sum.then(|| part.sum_of(start)), ..part }
    }

    pub fn sum_of(&self, cells: &[Cell]) -> u16 {
        let twists = cells[self.cells.clone()].iter().map(|cell| usize::from(cell.twist));
        (twists.sum::<usize>() % usize::from(self.modulus)) as u16
    }

    /// Whether the last lone piece carries the twists of identical ones. That gives all labellings
    /// one sum, so that they need one digit less.
    pub fn carries(&self) -> bool {
        self.sum.is_some() && !self.lots[1].is_empty() && self.lots[1].len() < self.cells.len()
    }

    fn twist_last(&self, labelling: &mut Transform, twist: usize) {
        if self.carries() {
            let last = self.lots[1][self.lots[1].len() - 1] as u16;
            for arrival in labelling.0.iter_mut().filter(|arrival| arrival.from == last) {
                let sum = usize::from(arrival.twist) + twist;
                arrival.twist = (sum % usize::from(self.modulus)) as u16;
            }
        }
    }
}
