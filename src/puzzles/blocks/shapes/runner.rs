//! Lists the sets of a task with their solved layouts, and surveys each.
//!
//! The solved layouts of a set are those of the set without its last shape, each with that shape added in
//! every way. So a depth-first walk over sets keeps one list for each piece.

use std::cmp::Reverse;

use super::catalogue::{Catalogue, Layout, Shape, ones};
use super::search::Search;
use super::tasks::{Task, following};
use super::{EMPTY, ShapeUniverse, count};
use crate::space::universe::{Code, Hardest, Record, TaskResult, TaskRunner};

/// The layouts between two looks at the limits.
const CHECK_EVERY: usize = 1 << 16;
/// About the memory of a record.
const RECORD_BYTES: usize = 160;

pub(super) struct ShapeRunner<'a> {
    universe: &'a ShapeUniverse,
    /// The set in hand, as numbers and as shapes.
    numbers: Vec<usize>,
    pieces: Vec<Shape>,
    /// For each count of its first pieces, their solved layouts.
    solved: Vec<Vec<Layout>>,
    search: Search<'a>,
    /// The puzzles that may become records, with their distances.
    puzzles: Vec<(usize, Layout)>,
    unchecked: usize,
}

/// Where a task's findings go, and whether it must stop.
struct Output<'a> {
    result: &'a mut TaskResult,
    must_stop: &'a dyn Fn() -> bool,
}

impl TaskRunner for ShapeRunner<'_> {
    fn run(&mut self, task: u64, result: &mut TaskResult, must_stop: &dyn Fn() -> bool) {
        let Task { first, next } = &self.universe.tasks[task as usize];
        let output = &mut Output { result, must_stop };
        (self.numbers, self.pieces) = Default::default();
        first.iter().for_each(|&shape| self.push(shape));
        if next.is_empty() {
            self.survey(output);
        } else {
            next.clone().try_for_each(|shape| self.survey_all_with(shape, output));
        }
    }
}

impl<'a> ShapeRunner<'a> {
    pub fn new(universe: &'a ShapeUniverse) -> Self {
        let ShapeUniverse { catalogue, metric, cpu, .. } = universe;
        let mut solved = vec![Vec::new(); catalogue.cells + 1];
        solved[0].push(Layout::default());
        let (numbers, pieces, puzzles) = Default::default();
        let search = Search::new(catalogue, *metric, *cpu);
        Self { universe, numbers, pieces, solved, search, puzzles, unchecked: 0 }
    }

    fn catalogue(&self) -> &'a Catalogue {
        &self.universe.catalogue
    }

    /// Adds a piece of the shape with this `number` to the set.
    fn push(&mut self, number: usize) {
        let (catalogue, piece) = (self.catalogue(), self.pieces.len());
        let (shape, is_repeated) =
            (&catalogue.shapes[number], piece > 1 && self.numbers[piece - 1] == number);
        let ([.., before], [after, ..]) = self.solved.split_at_mut(piece + 1) else {
            unreachable!("there is a list for each count of pieces");
        };
        after.clear();
        for layout in &*before {
            let anchors = match piece {
                0 => 1 << shape.last_anchor(),
                // Equal pieces are laid in the order of their anchors, so that no layout comes twice.
                _ if is_repeated => shape.fits(!layout.covered) & !1 << layout.anchors[piece - 1],
                _ => shape.fits(!layout.covered),
            };
            after.extend(ones(anchors).map(|it| catalogue.with_piece(*layout, piece, shape, it)));
        }
        self.numbers.push(number);
        self.pieces.push(*shape);
    }

    /// Surveys every set that goes on from the one in hand with the shape of this `number`. Gives `None`
    /// if it must stop.
    fn survey_all_with(&mut self, number: usize, output: &mut Output) -> Option<()> {
        let (catalogue, shape) = (self.catalogue(), &self.catalogue().shapes[number]);
        if self.pieces.is_empty() && !catalogue.can_be_key(shape) {
            // The layouts with this piece at the bottom right are only counted.
            let free = catalogue.all ^ shape.cells << shape.last_anchor();
            output.result.tally.layouts +=
                if catalogue.can_end(shape) { self.count(free) } else { 0 };
            return Some(());
        }
        self.push(number);
        if let Some(layout) = self.solved[self.pieces.len()].first() {
            let free = catalogue.cells - layout.covered.count_ones() as usize;
            self.survey(output)?;
            following(catalogue, &self.numbers, free)
                .try_for_each(|it| self.survey_all_with(it, output))?;
        }
        self.numbers.pop();
        self.pieces.pop().map(drop)
    }

    fn count(&self, free: u32) -> u64 {
        count::layouts([self.catalogue().width, self.catalogue().height], free.into()) as u64
    }

    /// Surveys the set in hand. With no piece, it stands for the layouts whose bottom right cell is empty.
    fn survey(&mut self, output: &mut Output) -> Option<()> {
        let (all, solved) = (self.catalogue().all, &self.solved[self.pieces.len()]);
        if self.pieces.is_empty() {
            output.result.tally.layouts += self.count(all >> 1);
            return Some(());
        }
        output.result.tally.layouts += solved.len() as u64;
        if solved.first().is_none_or(|layout| layout.covered == all) {
            return Some(());
        }
        self.search.seen.clear(solved.len());
        self.search.begin(solved);
        self.puzzles.clear();
        for distance in 0.. {
            self.note_puzzles(distance, output.result);
            if !self.advance(output)? {
                break;
            }
        }
        self.record(output)
    }

    /// Makes the next layer, and gives whether it has any layout.
    fn advance(&mut self, output: &mut Output) -> Option<bool> {
        self.unchecked += self.search.layer.len();
        if self.unchecked >= CHECK_EVERY {
            self.unchecked = 0;
            let listed =
                self.solved.iter().map(Vec::capacity).sum::<usize>() + 2 * self.puzzles.capacity();
            let records = RECORD_BYTES * output.result.records.len();
            let bytes = self.search.bytes() + size_of::<Layout>() * listed + records;
            output.result.lacks_room = bytes as u64 > output.result.room;
            (!output.result.lacks_room && !(output.must_stop)()).then_some(())?;
        }
        self.search.advance(&self.pieces);
        Some(!self.search.layer.is_empty())
    }

    /// Counts the puzzles of the newest layer: the layouts whose key piece is at the top left.
    fn note_puzzles(&mut self, distance: usize, result: &mut TaskResult) {
        let puzzles = || self.search.layer.iter().filter(|layout| layout.anchors[0] == 0);
        let (count, class) = (puzzles().count() as u64, self.pieces.len() - 1);
        if count == 0 {
            return;
        }
        result.tally.add_distance(distance, count);
        if result.tally.is_hardest_of(class, distance) {
            let first = puzzles().map(|layout| self.code(layout)).min().unwrap_or_default();
            result.tally.add_to_class(class, Hardest { distance, count, first });
        }
        if result.lists(distance) {
            puzzles().for_each(|layout| result.list(distance, self.code(layout)));
        }
        if result.records(distance) {
            self.puzzles.extend(puzzles().map(|&layout| (distance, layout)));
        }
    }

    /// Records the first of the hardest puzzles of each component, which a search from it then marks.
    fn record(&mut self, output: &mut Output) -> Option<()> {
        let coded =
            self.puzzles.iter().map(|&(distance, it)| ((Reverse(distance), self.code(&it)), it));
        let mut puzzles = Vec::from_iter(coded);
        puzzles.sort_unstable_by(|first, second| first.0.cmp(&second.0));
        if !puzzles.is_empty() {
            self.search.seen.clear(1);
        }
        for ((Reverse(distance), layout), puzzle) in puzzles {
            let before = self.search.seen.count();
            self.search.begin(&[puzzle]);
            if !self.search.layer.is_empty() {
                while self.advance(output)? {}
                let component = (self.search.seen.count() - before) as u64;
                output.result.records.push(Record { distance, component, layout });
            }
        }
        Some(())
    }

    fn code(&self, layout: &Layout) -> Code {
        let placed =
            || self.pieces.iter().zip(layout.anchors).map(|(shape, anchor)| shape.cells << anchor);
        let firsts: u32 = placed().map(|cells| cells & cells.wrapping_neg()).sum();
        let mut code = vec![EMPTY; self.catalogue().cells];
        for cells in placed() {
            let number = (firsts & !cells & (cells - 1)).count_ones() as u8;
            ones(cells).for_each(|cell| code[cell] = number);
        }
        code
    }
}
