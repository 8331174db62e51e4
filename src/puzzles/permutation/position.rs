//! A permutation puzzle with its start and goal.

use crate::puzzles::Metric;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {}

impl Position {
    /// The family, as the `kind:` line of a file spells it.
    pub fn kind(&self) -> &'static str {
        unimplemented!()
    }

    /// Its metrics, the default first.
    pub fn metrics(&self) -> &'static [Metric] {
        unimplemented!()
    }
}

impl Position {
    pub fn picture(&self) -> crate::space::Picture {
        unimplemented!()
    }

    pub fn goal_pictures(&self) -> Vec<crate::space::Picture> {
        unimplemented!()
    }
}
