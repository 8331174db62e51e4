//! A Bloxorz level as its designer draws it.

use crate::space::{Cell, Paint, Picture};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

impl Tile {
    /// The character that stands for it in a grid.
    pub fn symbol(self) -> char {
        match self {
            Self::Void => '.',
            Self::Floor => 'o',
            Self::Fragile => 'f',
            Self::SoftSwitch => 's',
            Self::HeavySwitch => 'h',
            Self::Split => 't',
            Self::Bridge { present: true } => '=',
            Self::Bridge { present: false } => '-',
        }
    }

    /// Whether it holds up a cube, or half of the lying block.
    pub fn is_there(self) -> bool {
        !matches!(self, Self::Void | Self::Bridge { present: false })
    }

    fn paint(self) -> Paint {
        match self {
            Self::Void => Paint::Void,
            Self::Floor => Paint::Floor,
            Self::Fragile | Self::Bridge { .. } => Paint::Restricted,
            Self::SoftSwitch | Self::HeavySwitch | Self::Split => Paint::Trigger,
        }
    }
}

impl Block {
    /// The cell under each half, in the order of the fields.
    pub fn halves(self) -> [usize; 2] {
        match self {
            Self::Standing(cell) => [cell, cell],
            Self::Lying(first, second) | Self::Split(first, second) => [first, second],
        }
    }
}

impl Level {
    /// Whether the tiles, with the bridges as drawn, hold `block` up.
    pub fn supports(&self, block: Block) -> bool {
        let breaks = matches!(block, Block::Standing(cell) if self.tiles[cell] == Tile::Fragile);
        !breaks && block.halves().iter().all(|&cell| self.tiles[cell].is_there())
    }

    /// A drawing of the level, with the block at its start: `B`, and `b` for a cube that waits.
    pub fn picture(&self) -> Picture {
        let mut cells: Vec<_> =
            self.tiles.iter().map(|tile| (tile.symbol(), tile.paint())).collect();
        for cell in self.goal.into_iter().flat_map(Block::halves) {
            cells[cell] = ('G', Paint::Goal);
        }
        for cell in self.start.halves() {
            cells[cell] = ('B', Paint::KeyPiece(0));
        }
        if let Block::Split(_, waiting) = self.start {
            cells[waiting] = ('b', Paint::Piece(1));
        }
        let draw_row = |row: &[(char, Paint)]| {
            row.iter().map(|&(symbol, paint)| Cell { text: symbol.to_string(), paint }).collect()
        };
        Picture { rows: cells.chunks(self.columns).map(draw_row).collect() }
    }
}
