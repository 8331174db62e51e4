//! A level's tiles as a table, which answers each question of a move with one look-up.

use std::ops::Index;

use super::level::{Action, Block, Level, Tile};
use super::wiring::{self, Group};

/// The cells that the block can ever be over, numbered densely in reading order.
///
/// It takes 64 bytes a cell. Nothing is kept for each *pair* of cells, so a level of thousands of
/// tiles is set up in microseconds and stays in cache.
pub(super) struct Ground {
    /// One for each [`Spot`], and a last one that stands for all the void.
    squares: Vec<Square>,
    /// The level's cell for each [`Spot`], ascending.
    cells: Vec<usize>,
    /// The bridges of each bit of [`Bridges`].
    groups: Vec<Group>,
}

/// A cell's number in its [`Ground`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot(pub u16);

/// A bit for each group of bridges, set while the group's first bridge is present.
pub(super) type Bridges = u64;

/// What one cell does.
#[derive(Clone)]
pub(super) struct Square {
    /// In the order of [`Direction::ALL`].
    pub neighbours: [Spot; 4],
    /// Whether each neighbour is the void or, to a cube, plain floor.
    pub is_calm: bool,
    /// The bit of its group, if it is a bridge that can change.
    pub group: Bridges,
    /// It is there when `bridges & group` has this value. For the void that is never.
    there_if: Bridges,
    /// What a cube, or half of the lying block, does by landing here.
    pub touch: Effect,
    /// What the standing block does by landing here.
    pub press: Effect,
    pub standing: Standing,
}

const _: () = assert!(size_of::<Square>() == 64);

/// What becomes of the block that lands upright on a cell.
#[derive(Clone, Copy)]
pub(super) enum Standing {
    Stays,
    Breaks,
    /// Into cubes on these cells, the first one active.
    Splits([Spot; 2]),
}

/// A change to the bridges: some bits are cleared, and then some are flipped.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    /// The bits that are not cleared. The others are forgotten.
    pub keep: Bridges,
    pub flip: Bridges,
}

/// The way that an arrow key points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Ground {
    pub fn new(level: &Level) -> Self {
        // A start that hovers may be over the void.
        let blocks = [Some(level.start), level.goal].into_iter().flatten();
        let marked: Vec<_> = blocks.flat_map(Block::halves).collect();
        let is_used = |cell: &usize| level.tiles[*cell] != Tile::Void || marked.contains(cell);
        let cells = (0..level.tiles.len()).filter(is_used).collect();

        let mut ground = Self { squares: Vec::new(), cells, groups: wiring::groups(level) };
        let squares = ground.cells.iter().map(|&cell| ground.unwired_square(level, cell));
        ground.squares = squares.chain([Square::new(Tile::Void, [ground.void(); 4])]).collect();
        for split in &level.splits {
            let standing = Standing::Splits(split.targets.map(|cell| ground.spot(cell)));
            ground.square_mut(split.tile).standing = standing;
        }
        ground.wire(level);
        ground.mark_calm(level);
        ground
    }

    fn unwired_square(&self, level: &Level, cell: usize) -> Square {
        let column = cell % level.columns;
        let neighbours = Direction::ALL.map(|direction| match direction {
            Direction::Up => cell.checked_sub(level.columns),
            Direction::Down => Some(cell + level.columns),
            Direction::Left => (column > 0).then(|| cell - 1),
            Direction::Right => (column + 1 < level.columns).then(|| cell + 1),
        });
        let spots = neighbours.map(|cell| cell.map_or(self.void(), |cell| self.spot(cell)));
        Square::new(level.tiles[cell], spots)
    }

    /// Ties each bridge, and each switch that acts on it, to the bit of its group.
    fn wire(&mut self, level: &Level) {
        let groups = std::mem::take(&mut self.groups);
        for (index, group) in groups.iter().enumerate() {
            let bit = 1 << index;
            for &bridge in &group.bridges {
                let follows_first = level.tiles[bridge] == level.tiles[group.bridges[0]];
                let square = self.square_mut(bridge);
                (square.group, square.there_if) = (bit, if follows_first { bit } else { 0 });
            }
            for &(switch, action) in &group.responses {
                let square = self.square_mut(switch.into());
                square.press = square.press.then(Effect::new(action, bit));
                if level.tiles[usize::from(switch)] == Tile::SoftSwitch {
                    square.touch = square.press;
                }
            }
        }
        self.groups = groups;
    }

    fn mark_calm(&mut self, level: &Level) {
        for index in 0..self.cells.len() {
            let is_floor = |spot| {
                let tile = level.tiles[self.cell(spot)];
                tile.is_there() && tile != Tile::SoftSwitch && self[spot].group == 0
            };
            let mut neighbours = self.squares[index].neighbours.into_iter();
            self.squares[index].is_calm =
                neighbours.all(|next| next == self.void() || is_floor(next));
        }
    }

    fn square_mut(&mut self, cell: usize) -> &mut Square {
        let spot = self.spot(cell);
        &mut self.squares[usize::from(spot.0)]
    }

    /// The spot for everywhere that the block can never be. It is greater than all the others.
    pub fn void(&self) -> Spot {
        Spot(self.cells.len() as u16)
    }

    /// Every spot but the void.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        (0..self.void().0).map(Spot)
    }

    /// The spot of a level's cell.
    pub fn spot(&self, cell: usize) -> Spot {
        self.cells.binary_search(&cell).map_or(self.void(), |index| Spot(index as u16))
    }

    /// The level's cell of a spot other than the void.
    pub fn cell(&self, spot: Spot) -> usize {
        self.cells[usize::from(spot.0)]
    }

    /// The neighbour of `spot` that way.
    #[inline(always)]
    pub fn next(&self, spot: Spot, direction: Direction) -> Spot {
        self[spot].neighbours[direction as usize]
    }

    /// The bits of [`Bridges`] that are in use.
    pub fn bridge_bits(&self) -> u32 {
        self.groups.len() as u32
    }

    /// The bridges as `tiles` draws them.
    pub fn read_bridges(&self, tiles: &[Tile]) -> Bridges {
        let drawn = self.groups.iter().map(|group| tiles[group.bridges[0]].is_there());
        drawn.enumerate().map(|(index, present)| Bridges::from(present) << index).sum()
    }

    /// Draws `bridges` on `tiles`.
    pub fn draw_bridges(&self, bridges: Bridges, tiles: &mut [Tile]) {
        for &bridge in self.groups.iter().flat_map(|group| &group.bridges) {
            tiles[bridge] = Tile::Bridge { present: self[self.spot(bridge)].is_there(bridges) };
        }
    }
}

impl Index<Spot> for Ground {
    type Output = Square;

    #[inline(always)]
    fn index(&self, spot: Spot) -> &Square {
        &self.squares[usize::from(spot.0)]
    }
}

impl Square {
    fn new(tile: Tile, neighbours: [Spot; 4]) -> Self {
        Self {
            neighbours,
            is_calm: false,
            group: 0,
            there_if: Bridges::from(!tile.is_there()),
            touch: Effect::NONE,
            press: Effect::NONE,
            standing: if tile == Tile::Fragile { Standing::Breaks } else { Standing::Stays },
        }
    }

    /// Whether it holds up a cube, or half of the lying block.
    #[inline(always)]
    pub fn is_there(&self, bridges: Bridges) -> bool {
        bridges & self.group == self.there_if
    }
}

impl Effect {
    pub const NONE: Self = Self { keep: !0, flip: 0 };

    fn new(action: Action, bit: Bridges) -> Self {
        match action {
            Action::Toggle => Self { keep: !0, flip: bit },
            Action::Extend => Self { keep: !bit, flip: bit },
            Action::Retract => Self { keep: !bit, flip: 0 },
        }
    }

    #[inline(always)]
    pub fn apply(self, bridges: Bridges) -> Bridges {
        (bridges & self.keep) ^ self.flip
    }

    /// This effect followed by `later`.
    #[inline(always)]
    pub fn then(self, later: Self) -> Self {
        Self { keep: self.keep & later.keep, flip: later.apply(self.flip) }
    }
}

impl Direction {
    /// In the order of moves.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}
