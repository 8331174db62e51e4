//! Every layout of a board's pieces, or of any numbers of them.
//!
//! A [`tiler`] lays pieces cell by cell. It [counts](count) the layouts of all sets at once, and
//! gives one set the [`automaton`] that numbers them. Free single cells are left out of both: they
//! fill any [subset](subsets) of what the other pieces leave.
//!
//! Layouts are listed in the family's order of states, with kinds ordered as the puzzle shows them.

mod automaton;
mod count;
mod explorer;
mod goals;
mod picture;
mod set;
mod shape_list;
mod subsets;
mod tiler;

use std::fmt::Write;
use std::ops::RangeInclusive;

pub(super) use self::picture::LETTERS;
pub(super) use self::shape_list::with_shapes;
use super::kind::{self, Kind, Reach};
use super::{Board, Lock, MAX_PIECES, Terrain, Wanted};
use crate::cpu::Cpu;
use crate::puzzles::Metric;
use crate::space::piece_sets::{Allowance, Counted, LowerBound, PieceSets, Ranked, Scan};

/// The partial layouts that are handled between two checks of the limits.
const CHECK_EVERY: usize = 1 << 16;

/// A board whose rows are no longer than this is always scanned by rows.
const SHORT_ROW: usize = 6;

/// The layouts of a board. A horizontal piece moves only sideways, but lies in every row in turn,
/// and likewise for the other locks.
pub(crate) struct BlockUniverse {
    board: Board,
    /// In the order in which the start first shows them.
    kinds: Vec<Kind>,
    /// The cells that are not walls.
    floor: Vec<usize>,
    /// How many cells a set may leave empty, if the numbers of unnamed pieces vary.
    empty: Option<RangeInclusive<usize>>,
    metric: Metric,
    folds: bool,
    cpu: Cpu,
}

impl BlockUniverse {
    /// The layouts of `board`'s own pieces or, given a range of `empty` cells, of any numbers of
    /// its unnamed ones. Fails with a message if a set could pass the limit on a board's pieces.
    pub fn new(
        board: &Board,
        empty: Option<RangeInclusive<usize>>,
        metric: Metric,
        folds: bool,
        cpu: Cpu,
    ) -> Result<Self, String> {
        let cells = 0..board.terrain.len();
        let floor: Vec<_> = cells.filter(|&cell| board.terrain[cell] != Terrain::Wall).collect();
        let empty = empty.map(|empty| *empty.start()..=floor.len().min(*empty.end()));
        let kinds = kind::kinds_of(board, Reach::Anywhere);
        if let Some(empty) = &empty {
            let area = |kind: &Kind| kind.shape.len();
            let (named, others): (Vec<_>, Vec<_>) = kinds.iter().partition(|kind| kind.is_named);
            let room = floor.len() - named.iter().copied().map(area).sum::<usize>();
            let smallest = others.into_iter().map(area).min().unwrap_or(usize::MAX);
            if named.len() + room.saturating_sub(*empty.start()) / smallest > MAX_PIECES {
                return Err(format!(
                    "this board has room for more than {MAX_PIECES} pieces, the limit"
                ));
            }
        }
        Ok(Self { board: board.clone(), kinds, floor, empty, metric, folds, cpu })
    }

    /// The cells that these numbers of pieces leave empty.
    fn empty_cells(&self, pieces: &[usize]) -> usize {
        let areas = self.kinds.iter().zip(pieces).map(|(kind, count)| kind.shape.len() * count);
        self.floor.len() - areas.sum::<usize>()
    }

    /// The most cells that the pieces of a set may cover.
    fn most_area(&self) -> usize {
        self.floor.len().saturating_sub(self.empty.as_ref().map_or(0, |empty| *empty.start()))
    }

    /// The kind whose pieces can fill any cell that the others leave.
    fn filler(&self) -> Option<usize> {
        let fills = |kind: &Kind| {
            !kind.is_named && kind.shape.len() == 1 && kind.places.len() == self.floor.len()
        };
        let fillers = (0..self.kinds.len()).filter(|&index| fills(&self.kinds[index]));
        fillers.max_by_key(|&index| self.kinds[index].pieces.len())
    }

    /// How many pieces of `kind` a set may have.
    fn numbers_of(&self, kind: &Kind) -> RangeInclusive<usize> {
        match self.empty {
            Some(_) if !kind.is_named => {
                0..=kind.places.len().min(self.most_area() / kind.shape.len())
            }
            _ => kind.pieces.len()..=kind.pieces.len(),
        }
    }
}

impl PieceSets for BlockUniverse {
    /// Labels, names and the places of the start are left out: they change no layout.
    fn identity(&self) -> String {
        let mut text = format!("block census 1, by {}, ", self.metric);
        let _ = write!(text, "{} columns, ", self.board.columns);
        text.extend(self.board.terrain.iter().map(|terrain| terrain.symbol()));
        if let Some(empty) = &self.empty {
            let _ = write!(text, ", {} to {} empty", empty.start(), empty.end());
        }
        let list = |cells: &[usize]| Vec::from_iter(cells.iter().map(usize::to_string)).join(" ");
        for kind in &self.kinds {
            let body = list(&Vec::from_iter(kind.cells_at(kind.places[0], self.board.columns)));
            let (named, lock) = (u8::from(kind.is_named), kind.lock as u8);
            let count = self.numbers_of(kind).into_inner().1;
            let _ = write!(text, "; {count} of {body} as {named} {lock} {}", kind.group);
        }
        for goal in &self.board.goals {
            text.push_str("; goal");
            for target in &goal.targets {
                let is_named =
                    |kind: &Kind| self.board.pieces[kind.pieces[0]].label == target.label;
                let wanted = match target.wanted {
                    Wanted::Named => {
                        format!("kind {}", self.kinds.iter().position(is_named).unwrap_or_default())
                    }
                    Wanted::Any => "any".to_owned(),
                    Wanted::Group(group) => format!("group {group}"),
                };
                let _ = write!(text, " {wanted} at {}", list(&target.cells));
            }
        }
        text
    }

    fn has_goal(&self) -> bool {
        !self.board.goals.is_empty()
    }

    fn kinds(&self) -> Vec<String> {
        self.kind_names()
    }

    fn count(&self, fitting: u64, allowance: Allowance) -> Result<Vec<Counted>, LowerBound> {
        count::count(self, fitting, allowance)
    }

    fn rank(
        &self,
        set: &Counted,
        scan: Scan,
        allowance: Allowance,
    ) -> Option<Box<dyn Ranked + '_>> {
        set::rank(self, &set.pieces, scan, allowance)
    }

    /// The partial layouts of a scan grow with the cells that pieces can cover ahead of it.
    fn best_scan(&self) -> Scan {
        let Board { rows, columns, .. } = self.board;
        let cells = || self.kinds.iter().flat_map(|kind| &kind.shape);
        let by_rows = if cells().any(|&(down, _)| down != 0) { columns } else { 1 };
        let by_columns = if cells().any(|&(_, right)| right != 0) { rows } else { 1 };
        if by_rows > by_columns.max(SHORT_ROW) { Scan::Columns } else { Scan::Rows }
    }
}

impl Lock {
    /// The word for it in a puzzle file.
    fn adjective(self) -> Option<&'static str> {
        match self {
            Self::Free => None,
            Self::Horizontal => Some("horizontal"),
            Self::Vertical => Some("vertical"),
            Self::Fixed => Some("fixed"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::any::Any;

    use super::*;
    use crate::formats;

    #[test]
    fn both_scans_list_the_same_layouts_in_the_same_order() {
        let text = "kind: blocks\n\n.ab.c.#\naab...d\n";
        let rules = formats::parse(text).unwrap().rules;
        let board = (&*rules as &dyn Any).downcast_ref::<Board>().unwrap();
        let universe = BlockUniverse::new(board, None, Metric::Step, false, Cpu::Portable).unwrap();
        assert_eq!(universe.best_scan(), Scan::Columns);
        let allowance = Allowance { bytes: 1 << 30, must_stop: &|| false };
        let [set] = &universe.count(u64::MAX, allowance).unwrap()[..] else { panic!("one set") };
        let [by_rows, by_columns] = [Scan::Rows, Scan::Columns].map(|scan| {
            let ranked = universe.rank(set, scan, allowance).unwrap();
            let (mut explorer, mut ranks) =
                (ranked.explorer(), Vec::from_iter(0..set.layouts as u64));
            ranks.sort_by(|&first, &second| explorer.compare(first, second));
            Vec::from_iter(ranks.into_iter().map(|rank| explorer.code(rank)))
        });
        assert!(by_rows.len() > 100);
        assert_eq!(by_rows, by_columns);
    }
}
