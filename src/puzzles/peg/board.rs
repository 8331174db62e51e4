//! A peg solitaire board, as a file gives it.

pub(crate) const MAX_HOLES: usize = 256;
/// The most rows, and the most columns.
pub(crate) const MAX_SIDE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub width: usize,
    /// The rectangle's cells in reading order.
    pub start: Vec<Spot>,
    /// The same for the goal, with the same cells off the board. Without it, any one peg left wins.
    pub goal: Option<Vec<Spot>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    Off,
    Hole,
    Peg,
}

impl Board {
    pub fn picture(&self) -> crate::space::Picture {
        unimplemented!()
    }

    pub fn goal_pictures(&self) -> Vec<crate::space::Picture> {
        unimplemented!()
    }
}
