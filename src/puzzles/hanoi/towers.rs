//! Discs on pegs, as a file gives them.

use std::ops::RangeInclusive;

pub(crate) const PEGS: RangeInclusive<usize> = 3..=6;
pub(crate) const DISCS: RangeInclusive<usize> = 1..=40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Towers {
    pub pegs: usize,
    /// The peg of each disc, the smallest disc first. Pegs count from zero.
    pub start: Vec<u8>,
    /// The same for the goal.
    pub goal: Vec<u8>,
}

impl Towers {
    pub fn picture(&self) -> crate::space::Picture {
        unimplemented!()
    }

    pub fn goal_pictures(&self) -> Vec<crate::space::Picture> {
        unimplemented!()
    }
}
