//! The pegs are all alike, so every way to relabel them is a symmetry.

use super::packing::Digits;
use super::space::Hanoi;
use super::towers::MAX_PEGS;
use crate::space::Symmetries;

/// The new label of each peg.
#[derive(Clone, Copy)]
pub(super) struct Relabelling([u8; MAX_PEGS]);

impl Relabelling {
    /// Every relabelling of `pegs` pegs but the identity.
    pub fn all(pegs: usize) -> Vec<Self> {
        let mut all = vec![Self(std::array::from_fn(|peg| peg as u8))];
        for peg in 1..pegs {
            for index in 0..all.len() {
                for earlier in 0..peg {
                    let mut labels = all[index].0;
                    labels.swap(earlier, peg);
                    all.push(Self(labels));
                }
            }
        }
        all.split_off(1)
    }

    fn inverse(self) -> Self {
        let mut labels = [0; MAX_PEGS];
        for (peg, &label) in self.0.iter().enumerate() {
            labels[usize::from(label)] = peg as u8;
        }
        Self(labels)
    }
}

impl<K: Digits> Hanoi<K> {
    fn relabel(&self, Relabelling(labels): Relabelling, state: K) -> K {
        let moved = |peg: usize| self.packing.stack(state, peg).times(labels[peg].into());
        (0..self.packing.pegs).map(moved).fold(K::ZERO, K::bitor)
    }
}

impl<K: Digits> Symmetries for Hanoi<K> {
    fn symmetry_count(&self) -> usize {
        self.relabellings.len()
    }

    fn image(&self, symmetry: usize, state: K) -> K {
        self.relabel(self.relabellings[symmetry], state)
    }

    fn keeps_goal(&self, symmetry: usize) -> bool {
        self.image(symmetry, self.goal) == self.goal
    }

    fn find_goal_images(&self, symmetry: usize, states: &[K], found: &mut Vec<K>) {
        let source = self.relabel(self.relabellings[symmetry].inverse(), self.goal);
        if states.contains(&source) {
            found.extend(states.iter().filter(|&&state| state == source));
        }
    }
}
