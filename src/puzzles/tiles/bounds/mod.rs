//! Lower bounds for sliding tiles: the Manhattan distance, and additive pattern databases.

mod entries;
mod partition;
mod plan;
mod steps;
mod tree;

use self::plan::Partitions;
use super::board::{BLANK, Board};
use super::space::Tiles;
use crate::cpu::Cpu;
use crate::puzzles::Metric;
use crate::space::bound::{Plan, Planner};
use crate::space::{Key, LowerBound};

/// What the bounds of one puzzle need, for keys of any width.
#[derive(Clone)]
pub(super) struct Bounds {
    board: Board,
    metric: Metric,
    /// The bits of a cell in a key.
    cell_bits: u32,
    cpu: Cpu,
    /// For each tile and each cell, the least rows, columns and steps to a goal cell of that tile.
    gaps: Vec<[u8; 3]>,
}

impl Bounds {
    fn new(board: &Board, metric: Metric, cell_bits: u32, cpu: Cpu) -> Self {
        let (width, cells) = (board.width, board.goal.len());
        let mut gaps = vec![[u8::MAX; 3]; cells * cells];
        for (home, &tile) in board.goal.iter().enumerate() {
            for (cell, least) in gaps[usize::from(tile) * cells..][..cells].iter_mut().enumerate() {
                let rows = (cell / width).abs_diff(home / width) as u8;
                let columns = (cell % width).abs_diff(home % width) as u8;
                let own = if tile == BLANK { [0; 3] } else { [rows, columns, rows + columns] };
                *least = std::array::from_fn(|index| least[index].min(own[index]));
            }
        }
        Self { board: board.clone(), metric, cell_bits, cpu, gaps }
    }

    /// A step moves one tile by one cell. A slide moves at most all tiles of a row or a column.
    fn manhattan(&self, tiles: impl Iterator<Item = u8>) -> usize {
        let (tray, mut sums) = (self.board.tray(), [0; 3]);
        for (cell, tile) in tiles.enumerate() {
            let gaps = self.gaps[usize::from(tile) * self.board.goal.len() + cell];
            sums = std::array::from_fn(|index| sums[index] + usize::from(gaps[index]));
        }
        let [rows, columns, steps] = sums;
        let slides = |steps: usize, side: usize| steps.div_ceil((side - 1).max(1));
        match self.metric {
            Metric::Step => steps,
            _ => slides(rows, tray.height) + slides(columns, tray.width),
        }
    }
}

impl Planner for Bounds {
    fn identity(&self) -> String {
        format!("tiles by {}, {} columns, to {:?}", self.metric, self.board.width, self.board.goal)
    }

    fn most_states(&self) -> f64 {
        let factorial = |count: usize| (1..=count).map(|it| it as f64).product::<f64>();
        let orders = factorial(self.board.goal.len());
        match self.board.in_order().chunk_by(u8::eq).map(|run| factorial(run.len())).product() {
            _ if self.board.tray().is_line() => self.board.goal.len() as f64,
            alike => orders / f64::max(alike, 2.0),
        }
    }

    fn is_strong(&self) -> bool {
        self.metric == Metric::Step && self.board.alike().is_empty()
    }

    fn plan(&self) -> Option<Box<dyn Plan>> {
        Some(Box::new(Partitions::new(Some(self).filter(|it| it.is_strong())?)?))
    }
}

impl<K: Key, const BITS: u32> Tiles<K, BITS> {
    fn bounds(&self) -> &Bounds {
        self.bounds.get_or_init(|| Bounds::new(&self.board, self.metric, BITS, self.cpu))
    }
}

impl<K: Key, const BITS: u32> LowerBound<K> for Tiles<K, BITS> {
    fn is_solvable(&self) -> Option<bool> {
        Some(self.board.is_solvable())
    }

    fn bound(&self, state: K) -> usize {
        self.bounds().manhattan(self.packing.unpack(state))
    }

    fn planner(&self) -> Option<&dyn Planner> {
        Some(self.bounds())
    }
}
