//! A tray of numbered tiles, as a file gives it.

/// The most cells: a byte for each fills the widest key.
pub(crate) const MAX_CELLS: usize = 144;

/// A rectangle of at least two cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub width: usize,
    /// The tile on each cell in reading order: every number from 1 once, and 0 for the blank.
    pub start: Vec<u8>,
    /// The same for the goal.
    pub goal: Vec<u8>,
}

impl Board {
    pub fn picture(&self) -> crate::space::Picture {
        unimplemented!()
    }

    pub fn goal_pictures(&self) -> Vec<crate::space::Picture> {
        unimplemented!()
    }
}
