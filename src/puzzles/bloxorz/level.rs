//! A Bloxorz level as its designer draws it.

use crate::space::Picture;

/// The most rows, and the most columns, of a level.
pub(crate) const MAX_SIDE: usize = 64;
/// The most sets of bridges that switch independently.
pub(crate) const MAX_BRIDGE_GROUPS: usize = 64;

/// The tiles, their wiring, the start and the goal. Cell (r, c) is number `r * columns + c`.
///
/// Whoever builds one keeps it within the limits and the rules that its fields state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub rows: usize,
    pub columns: usize,
    pub tiles: Vec<Tile>,
    /// In the order of the file, which is the order in which one switch's wires act.
    pub wires: Vec<Wire>,
    /// One for each split tile, in reading order.
    pub splits: Vec<Split>,
    /// It may hover. The two cubes of a split start are not neighbours, and the first is active.
    pub start: Block,
    /// Never split.
    pub goal: Option<Block>,
    pub undercut: Undercut,
}

/// One square of the ground. The start and the goal lie on tiles like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tile {
    Void,
    Floor,
    Fragile,
    SoftSwitch,
    HeavySwitch,
    Split,
    /// A bridge, and whether it is there at the start.
    Bridge {
        present: bool,
    },
}

/// One thing that a switch does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Wire {
    /// A soft or heavy switch.
    pub switch: usize,
    pub action: Action,
    /// Distinct bridges.
    pub bridges: Vec<usize>,
}

/// What a [`Wire`] does to its bridges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Toggle,
    Extend,
    Retract,
}

/// Where a split tile sends the two cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub tile: usize,
    /// Apart from each other, on tiles that are always there. The first cube is active.
    pub targets: [usize; 2],
}

/// Where the block is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Standing(usize),
    /// On two neighbours, the lesser first.
    Lying(usize, usize),
    Split(usize, usize),
}

/// What happens to a piece whose bridge is taken from under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undercut {
    /// It stays, and may move off.
    Hover,
    /// The move that took the bridge loses.
    Fall,
}

impl Level {
    /// The wired bridges, in sets that always switch together. A level may have
    /// [`MAX_BRIDGE_GROUPS`] of them.
    pub fn bridge_groups(&self) -> Vec<Vec<usize>> {
        unimplemented!()
    }

    /// Whether the tiles, with the bridges as drawn, hold `block` up.
    pub fn supports(&self, _block: Block) -> bool {
        unimplemented!()
    }

    /// A drawing of the level, with the block at its start.
    pub fn picture(&self) -> Picture {
        unimplemented!()
    }
}
