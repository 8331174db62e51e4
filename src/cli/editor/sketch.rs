//! A board as the page holds it. It may be half drawn, so it is only ever turned into text, and
//! becomes a puzzle when that text is read.

use serde::{Deserialize, Serialize};

use crate::formats::{self, Location};
use crate::puzzles::blocks::{self, Board, Goal, Lock, MAX_CELLS, Terrain, Wanted};
use crate::puzzles::bloxorz::{self, Action, Block, Level, MAX_SIDE, Tile, Undercut};
use crate::puzzles::{Puzzle, Rules};

/// These keep the text of a sketch to a modest size. The reader's own limits are no higher.
const MAX_GOALS: usize = 1024;
const MAX_LABEL_BYTES: usize = 128;

const TERRAIN: &[(&str, Terrain)] =
    &[("floor", Terrain::Floor), ("wall", Terrain::Wall), ("gate", Terrain::Gate)];
const TILES: &[(&str, Tile)] = &[
    ("void", Tile::Void),
    ("floor", Tile::Floor),
    ("fragile", Tile::Fragile),
    ("soft", Tile::SoftSwitch),
    ("heavy", Tile::HeavySwitch),
    ("split", Tile::Split),
    ("bridge", Tile::Bridge { present: true }),
    ("gap", Tile::Bridge { present: false }),
];
const LOCKS: &[(&str, Lock)] = &[
    ("free", Lock::Free),
    ("horizontal", Lock::Horizontal),
    ("vertical", Lock::Vertical),
    ("fixed", Lock::Fixed),
];
const ACTIONS: &[(&str, Action)] =
    &[("toggle", Action::Toggle), ("extend", Action::Extend), ("retract", Action::Retract)];

/// `page/sketch.js` describes the fields. Those of the other family are empty.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sketch {
    kind: String,
    name: Option<String>,
    credit: Option<String>,
    metric: Option<String>,
    metrics: Vec<String>,
    rows: usize,
    columns: usize,
    ground: Vec<String>,

    pieces: Vec<Piece>,
    goals: Vec<Vec<Target>>,

    wires: Vec<Wire>,
    splits: Vec<Split>,
    start: Vec<usize>,
    cubes: bool,
    hole: Vec<usize>,
    falls: bool,
}

#[derive(Serialize, Deserialize)]
struct Piece {
    label: String,
    cells: Vec<usize>,
    lock: String,
    /// In decimal, since it may be too large for a number of JavaScript's.
    group: String,
}

#[derive(Serialize, Deserialize)]
struct Target {
    label: String,
    cells: Vec<usize>,
    group: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Wire {
    switch: usize,
    action: String,
    bridges: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Split {
    tile: usize,
    targets: [usize; 2],
}

impl Sketch {
    /// Fails for a family that the editor does not draw.
    pub fn of(puzzle: &Puzzle) -> Result<Self, String> {
        let kind = puzzle.kind().to_owned();
        let sketch = match &puzzle.rules {
            Rules::Blocks(board) | Rules::Rush(board) => Self::of_board(board),
            Rules::Bloxorz(level) => Self::of_level(level),
            _ => return Err(format!("the editor takes blocks, Rush Hour and Bloxorz, not {kind}")),
        };
        Ok(Self {
            kind,
            name: puzzle.name.clone(),
            credit: puzzle.credit.clone(),
            metric: puzzle.metric.map(|metric| metric.to_string()),
            metrics: puzzle.metrics().iter().map(ToString::to_string).collect(),
            ..sketch
        })
    }

    fn of_board(board: &Board) -> Self {
        let piece = |piece: &blocks::Piece| Piece {
            label: piece.label.clone(),
            cells: piece.cells.clone(),
            lock: name(LOCKS, piece.lock),
            group: piece.group.to_string(),
        };
        let target = |target: &blocks::Target| Target {
            label: target.label.clone(),
            cells: target.cells.clone(),
            group: match target.wanted {
                Wanted::Group(group) => Some(group.to_string()),
                Wanted::Named | Wanted::Any => None,
            },
        };
        let goal = |goal: &Goal| goal.targets.iter().map(target).collect();
        Self {
            rows: board.rows,
            columns: board.columns,
            ground: board.terrain.iter().map(|&terrain| name(TERRAIN, terrain)).collect(),
            pieces: board.pieces.iter().map(piece).collect(),
            goals: board.goals.iter().map(goal).collect(),
            ..Self::default()
        }
    }

    fn of_level(level: &Level) -> Self {
        let cells = |block| match block {
            Block::Standing(cell) => vec![cell],
            _ => block.halves().to_vec(),
        };
        let wire = |wire: &bloxorz::Wire| Wire {
            switch: wire.switch,
            action: name(ACTIONS, wire.action),
            bridges: wire.bridges.clone(),
        };
        let split = |&bloxorz::Split { tile, targets }: &_| Split { tile, targets };
        Self {
            rows: level.rows,
            columns: level.columns,
            ground: level.tiles.iter().map(|&tile| name(TILES, tile)).collect(),
            wires: level.wires.iter().map(wire).collect(),
            splits: level.splits.iter().map(split).collect(),
            start: cells(level.start),
            cubes: matches!(level.start, Block::Split(..)),
            hole: level.goal.map(cells).unwrap_or_default(),
            falls: level.undercut == Undercut::Fall,
            ..Self::default()
        }
    }

    /// Its text in our format, whether or not it is a puzzle yet. It fails only if no text could
    /// show it.
    pub fn write(&self) -> Result<String, String> {
        let cells = self.rows.saturating_mul(self.columns);
        if self.kind == "bloxorz" && self.rows.max(self.columns) > MAX_SIDE {
            return Err(format!("a level has at most {MAX_SIDE} rows and {MAX_SIDE} columns"));
        } else if self.kind != "bloxorz" && cells > MAX_CELLS {
            return Err(format!("a board has at most {MAX_CELLS} cells"));
        }
        let puzzle = self.unchecked().filter(|_| cells > 0 && cells == self.ground.len());
        Ok(formats::write(&puzzle.ok_or("this is not a board that the editor draws")?))
    }

    /// The cell at a place in the `text` that [`Sketch::write`] gave, if that is in a grid.
    pub fn cell_at(&self, text: &str, place: &Location) -> Option<usize> {
        let header = text.lines().position(str::is_empty)? + 1;
        let below = place.line.checked_sub(header + 1)?;
        let (grid, row) = (below / (self.rows + 1), below % (self.rows + 1));
        let column = if place.text.contains(' ') {
            let through: String = place.text.chars().take(place.column).collect();
            through.split_whitespace().count()
        } else {
            place.column
        };
        let is_drawn = grid <= self.goals.len() && row < self.rows;
        (is_drawn && (1..=self.columns).contains(&column)).then(|| row * self.columns + column - 1)
    }

    /// A puzzle that is fit to be written, and for nothing else.
    fn unchecked(&self) -> Option<Puzzle> {
        let rules = match self.kind.as_str() {
            "blocks" => Rules::Blocks(self.board()?),
            "rush" => Rules::Rush(self.board()?),
            "bloxorz" => Rules::Bloxorz(self.level()?),
            _ => return None,
        };
        let metric = self.metric.as_deref().map(str::parse).transpose().ok()?;
        Some(Puzzle { name: self.name.clone(), credit: self.credit.clone(), metric, rules })
    }

    fn board(&self) -> Option<Board> {
        let piece = |Piece { label, cells, lock, group }: &Piece| {
            let (lock, group) = (named(LOCKS, lock)?, group.parse().ok()?);
            Some(blocks::Piece { label: label.clone(), cells: cells.clone(), lock, group })
        };
        let target = |Target { label, cells, group }: &Target| {
            // In text, the label alone tells whether a target names its piece.
            let wanted = match group {
                Some(group) => Wanted::Group(group.parse().ok()?),
                None => Wanted::Any,
            };
            Some(blocks::Target { label: label.clone(), cells: cells.clone(), wanted })
        };
        let goal = |targets: &Vec<Target>| {
            self.check_grid(targets.iter().map(|target| (&target.label, &target.cells)))?;
            Some(Goal { targets: targets.iter().map(target).collect::<Option<_>>()? })
        };
        self.check_grid(self.pieces.iter().map(|piece| (&piece.label, &piece.cells)))?;
        (self.goals.len() <= MAX_GOALS).then_some(())?;
        Some(Board {
            rows: self.rows,
            columns: self.columns,
            terrain: self.ground.iter().map(|name| named(TERRAIN, name)).collect::<Option<_>>()?,
            pieces: self.pieces.iter().map(piece).collect::<Option<_>>()?,
            goals: self.goals.iter().map(goal).collect::<Option<_>>()?,
        })
    }

    /// Checks that one grid can show these labelled cells.
    fn check_grid<'a>(
        &self,
        regions: impl Iterator<Item = (&'a String, &'a Vec<usize>)>,
    ) -> Option<()> {
        let mut taken = vec![false; self.ground.len()];
        for (label, cells) in regions {
            (label.len() <= MAX_LABEL_BYTES && !cells.is_empty()).then_some(())?;
            for &cell in cells {
                (!std::mem::replace(taken.get_mut(cell)?, true)).then_some(())?;
            }
        }
        Some(())
    }

    fn level(&self) -> Option<Level> {
        // Two cells are written alike whether the block lies on them or is split.
        let block = |cells: &[usize]| match *cells {
            _ if cells.iter().any(|&cell| cell >= self.ground.len()) => None,
            [cell] => Some(Block::Standing(cell)),
            [first, second] => Some(Block::Split(first, second)),
            _ => None,
        };
        let wire = |Wire { switch, action, bridges }: &Wire| {
            let action = named(ACTIONS, action)?;
            Some(bloxorz::Wire { switch: *switch, action, bridges: bridges.clone() })
        };
        let split = |&Split { tile, targets }: &_| bloxorz::Split { tile, targets };
        Some(Level {
            rows: self.rows,
            columns: self.columns,
            tiles: self.ground.iter().map(|name| named(TILES, name)).collect::<Option<_>>()?,
            wires: self.wires.iter().map(wire).collect::<Option<_>>()?,
            splits: self.splits.iter().map(split).collect(),
            start: block(&self.start)?,
            goal: if self.hole.is_empty() { None } else { Some(block(&self.hole)?) },
            undercut: if self.falls { Undercut::Fall } else { Undercut::Hover },
        })
    }
}

fn name<T: PartialEq>(table: &[(&str, T)], value: T) -> String {
    table.iter().find(|(_, listed)| *listed == value).map_or("", |(name, _)| name).to_owned()
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(listed, _)| *listed == name).map(|&(_, value)| value)
}
