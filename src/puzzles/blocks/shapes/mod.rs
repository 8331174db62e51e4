//! Neil Bickford's universe: every partition of a board into polyominoes and empty cells.
//!
//! In a puzzle, the *key piece* covers the top left cell, and must come to cover the bottom right one.
//!
//! A task [lists](runner) sets of shapes, with the layouts of each that have its key piece at the bottom
//! right. One [search] back from all of those gives the distance of every puzzle of that set. Most sets
//! have a handful of layouts, so nothing is prepared for a set: its moves need only the masks of its shapes.

mod catalogue;
mod count;
mod runner;
mod search;
mod seen;
mod tasks;

use std::sync::Arc;

use self::catalogue::{Catalogue, MOST_CELLS};
use self::runner::ShapeRunner;
use self::tasks::Task;
use super::census::LETTERS;
use super::{Board, Goal, Lock, Piece, Target, Terrain, Wanted};
use crate::cpu::Cpu;
use crate::puzzles::census::{CensusSettings, CensusSpace, Layouts};
use crate::puzzles::{Metric, SharedRules};
use crate::space::universe::{TaskRunner, Universe};

/// In a code, which has a byte for each cell, the byte of an empty one. Any other is the number of its
/// piece, in reading order from zero.
const EMPTY: u8 = u8::MAX;
/// The size of a board that is too large is told from a part of it with at most this narrow side, and
/// these cells.
const COUNTED_SIDE: usize = 5;
const COUNTED_CELLS: usize = 60;

pub(super) struct ShapeUniverse {
    catalogue: Catalogue,
    tasks: Vec<Task>,
    layouts: u64,
    metric: Metric,
    cpu: Cpu,
}

impl ShapeUniverse {
    /// The layouts of a board of this `width` and `height`, or why a census cannot take them.
    pub fn new([width, height]: [usize; 2], settings: &CensusSettings) -> Result<Self, String> {
        let CensusSettings { metric, cpu, .. } = *settings;
        let cells = width.saturating_mul(height);
        if !matches!(metric, Metric::Slide | Metric::Step | Metric::Move) {
            return Err(format!(
                "sliding blocks have no `{metric}` metric: use move, slide or step"
            ));
        } else if settings.empty.is_some() {
            return Err(
                "a census of shapes has every set of pieces already: it cannot be varied".into()
            );
        } else if cells < 2 {
            return Err(format!(
                "a board of {width}x{height} has no room for a piece and an empty cell"
            ));
        } else if cells > MOST_CELLS {
            let sides = [width.min(height), width.max(height)];
            let narrow = sides[0].min(COUNTED_SIDE);
            let long = sides[1].min(COUNTED_CELLS / narrow);
            let about = if [narrow, long] == sides { "" } else { "more than " };
            let layouts = count::layouts([narrow, long], u64::MAX);
            return Err(format!(
                "a board of {width}x{height} has {about}{layouts} layouts: a census of shapes takes at \
                 most {MOST_CELLS} cells"
            ));
        }
        let catalogue = Catalogue::new(width, height);
        let layouts = count::layouts([width, height], catalogue.all.into()) as u64;
        Ok(Self { tasks: tasks::all(&catalogue), catalogue, layouts, metric, cpu })
    }
}

impl Universe for ShapeUniverse {
    fn identity(&self) -> String {
        let Catalogue { width, height, .. } = self.catalogue;
        format!("shape census 1: {width}x{height}, metric {}", self.metric)
    }

    fn layouts(&self) -> u64 {
        self.layouts
    }

    fn tasks(&self) -> u64 {
        self.tasks.len() as u64
    }

    fn symmetry_order(&self) -> usize {
        1
    }

    /// The largest set grows more slowly than the universe.
    fn runner_bytes(&self) -> u64 {
        (1 << 20) + (32.0 * (self.layouts as f64).powf(0.72)) as u64
    }

    fn counts_components(&self) -> bool {
        false
    }

    fn runner(&self) -> Box<dyn TaskRunner + '_> {
        Box::new(ShapeRunner::new(self))
    }
}

impl CensusSpace for ShapeUniverse {
    fn layouts(&self) -> Layouts<'_> {
        Layouts::Tasks(self)
    }

    fn rules_at(&self, code: &[u8]) -> SharedRules {
        let piece = |(number, label): (u8, char)| Piece {
            label: label.into(),
            cells: (0..code.len()).filter(|&cell| code[cell] == number).collect(),
            lock: Lock::Free,
            group: 0,
        };
        let pieces = (0..).zip(['A'].into_iter().chain(LETTERS.chars())).map(piece);
        let pieces = Vec::from_iter(pieces.take_while(|piece| !piece.cells.is_empty()));
        let Piece { label, cells, .. } = pieces[0].clone();
        let offset = code.len() - 1 - cells[cells.len() - 1];
        let target = Target {
            label,
            cells: cells.iter().map(|it| it + offset).collect(),
            wanted: Wanted::Named,
        };
        Arc::new(Board {
            rows: self.catalogue.height,
            columns: self.catalogue.width,
            terrain: vec![Terrain::Floor; code.len()],
            pieces,
            goals: vec![Goal { targets: vec![target] }],
        })
    }

    fn most_pieces(&self) -> Option<usize> {
        Some(self.catalogue.cells - 1)
    }
}
