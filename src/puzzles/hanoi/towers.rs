//! Discs on pegs, as a file gives them.

use std::ops::RangeInclusive;

use crate::space::{Cell, Paint, Picture};

pub(crate) const PEGS: RangeInclusive<usize> = 3..=6;
pub(crate) const DISCS: RangeInclusive<usize> = 1..=40;

pub(super) const MAX_PEGS: usize = *PEGS.end();

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Towers {
    pub pegs: usize,
    /// The peg of each disc, the smallest disc first. Pegs count from zero.
    pub start: Vec<u8>,
    /// The same for the goal.
    pub goal: Vec<u8>,
}

impl Towers {
    pub fn picture(&self) -> Picture {
        self.draw(&self.start)
    }

    pub fn goal_pictures(&self) -> Vec<Picture> {
        vec![self.draw(&self.goal)]
    }

    /// A column for each peg, tall enough for every disc. The smallest disc is labelled 1.
    fn draw(&self, places: &[u8]) -> Picture {
        let bare = Cell { text: "|".to_owned(), paint: Paint::Floor };
        let mut rows = vec![vec![bare; self.pegs]; places.len()];
        let mut tops = [places.len(); MAX_PEGS];
        for (disc, &peg) in places.iter().enumerate().rev() {
            let peg = usize::from(peg);
            tops[peg] -= 1;
            rows[tops[peg]][peg] = Cell { text: (disc + 1).to_string(), paint: Paint::Piece(disc) };
        }
        Picture { rows }
    }
}
