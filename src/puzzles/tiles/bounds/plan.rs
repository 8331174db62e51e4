//! Which additive tables a tray gets, from patterns of a few tiles to patterns of eight.

use std::sync::Arc;

use super::Bounds;
use super::entries::{Entries, MOST_TILES};
use super::partition::partition;
use super::tree::{Pattern, PatternTree};
use crate::puzzles::tiles::board::BLANK;
use crate::puzzles::tiles::positions;
use crate::puzzles::tiles::ranking::MAX_SETS;
use crate::puzzles::tiles::regions::{CellSet, Floor, each, first};
use crate::space::bound::{Codes, Plan, TableRequest};
use crate::space::tree::Tree;

/// The tiles of a pattern at the first level.
const FEWEST_TILES: usize = 3;
/// The nanoseconds that an entry takes to build, and a set of cells.
const ENTRY_TIME: f64 = 12.0;
const SET_TIME: f64 = 3000.0;
/// The bytes that each takes meanwhile, and that any search takes.
const ENTRY_BYTES: u64 = 2;
const SET_BYTES: u64 = 128;
const LEAST_BYTES: u64 = 4 << 20;

/// Each level has two *views*. A view is a partition of the tiles, and the sum of its tables is a bound.
pub(super) struct Partitions {
    bounds: Bounds,
    floor: Floor,
    /// The goal cell of the blank.
    blank: usize,
    /// The image of each cell under each turn or mirror of the tray, the identity first.
    images: Vec<Vec<usize>>,
    levels: Vec<[Vec<Pattern>; 2]>,
}

impl Partitions {
    /// `None` if the tray is a line, or is too large for additive tables.
    pub fn new(bounds: &Bounds) -> Option<Self> {
        let tray = Some(bounds.board.tray()).filter(|tray| !tray.is_line())?;
        Some(Self {
            bounds: bounds.clone(),
            floor: Floor::new(tray)?,
            blank: bounds.board.goal.iter().position(|&tile| tile == BLANK)?,
            images: [(0..tray.cells()).collect()].into_iter().chain(tray.symmetries()).collect(),
            levels: Vec::new(),
        })
    }

    /// The second view is a mirror image of the first, which needs no further tables, if one keeps the
    /// blank's cell. Otherwise one view has wide patterns, and the other tall ones.
    fn views(&self, size: usize) -> [Vec<CellSet>; 2] {
        let shape = (self.bounds.board.tray(), self.floor);
        let even = partition(shape, self.blank, size, [4, 4]);
        let mirrors = self.images.iter().filter(|image| image[self.blank] == self.blank);
        let mirrored = |image: &Vec<usize>| Vec::from_iter(even.iter().map(|&it| moved(it, image)));
        let shared = |other: &Vec<CellSet>| {
            let pairs = even.iter().flat_map(|one| other.iter().map(move |it| one & it));
            pairs.map(|cells| cells.count_ones().pow(2)).sum::<u32>()
        };
        match mirrors.map(mirrored).min_by_key(shared) {
            Some(other) if shared(&other) < shared(&even) => [even.clone(), other],
            _ => [[6, 2], [2, 6]].map(|weights| partition(shape, self.blank, size, weights)),
        }
    }

    /// The pattern whose goal is on `cells`. Patterns that are images of each other have one table,
    /// whatever their tiles, which is added to `requests` unless it is there.
    fn pattern(&self, cells: CellSet, requests: &mut Vec<TableRequest>) -> Pattern {
        let region = self.floor.region(1 << self.blank, cells);
        let form = |image: &&Vec<usize>| (moved(cells, image), first(moved(region, image)));
        let image = self.images.iter().min_by_key(form).expect("the identity is one");
        let (taken, blank) = form(&image);
        let number = |cell: usize| if cell == blank { 0 } else { cell + usize::from(cell < blank) };
        let mut goal = String::new();
        positions::write((0..image.len()).map(|cell| number(cell) as u8), &mut goal);
        let numbers = Vec::from_iter(each(taken).map(|cell| number(first(cell)).to_string()));
        let (sets, bytes) = Entries::count(image.len(), numbers.len());
        let request = TableRequest {
            goal,
            pattern: numbers.join(","),
            is_additive: true,
            bytes,
            building_bytes: ENTRY_BYTES * bytes + SET_BYTES * sets + LEAST_BYTES,
            building_time: ENTRY_TIME * bytes as f64 + SET_TIME * sets as f64,
        };
        let table = requests.iter().position(|it| *it == request).unwrap_or(requests.len());
        requests.extend((table == requests.len()).then_some(request));
        let home = |cell| image.iter().position(|&it| it == first(cell));
        let tiles = each(taken).filter_map(home).map(|cell| self.bounds.board.goal[cell]);
        Pattern { table, tiles: tiles.collect(), image: image.clone() }
    }
}

impl Plan for Partitions {
    fn next_level(&mut self, _spare: u64) -> Option<Vec<TableRequest>> {
        let (cells, size) = (self.images[0].len(), FEWEST_TILES + self.levels.len());
        // With fewer than two other tiles, the table would be that of the whole puzzle.
        if size > MOST_TILES.min(cells - 3) || Entries::count(cells, size).0 > MAX_SETS {
            return None;
        }
        let mut requests = Vec::new();
        let views = self.views(size).map(|view| {
            Vec::from_iter(view.into_iter().map(|cells| self.pattern(cells, &mut requests)))
        });
        self.levels.push(views);
        Some(requests)
    }

    fn tree(&self, level: usize, tables: Vec<Arc<dyn Codes>>) -> Arc<dyn Tree> {
        Arc::new(PatternTree::new(&self.bounds, self.floor, &self.levels[level], tables))
    }
}

fn moved(cells: CellSet, image: &[usize]) -> CellSet {
    each(cells).map(|cell| 1 << image[first(cell)]).sum()
}
