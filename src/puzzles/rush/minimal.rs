//! Decides which components are minimal.
//!
//! Taking a piece out of a layout never lengthens its solution, and leaves a layout of another
//! family. So the test needs no search of its own. It leaves a *query* with that family, "is this
//! layout still so far from the goal?", which costs one look at a bit when the family is searched.
//! Families are surveyed from the fullest columns to the barest, so the queries about vertical
//! pieces are answered on the way. Few candidates outlive those, and only for them are families
//! with other rows searched.
//!
//! A piece that moves on some shortest solution needs no query. Without the piece, the other moves
//! of that solution are still legal, and there are fewer of them.

use super::code::Image;
use super::components::Bundle;
use super::family::Places;
use super::frames::Frames;
use super::lines::Line;
use super::rules::{Choice, Layout, Rules, spread};

/// The farthest layout of a component.
pub(super) struct Candidate {
    pub layout: Layout,
    pub image: Image,
    pub distance: usize,
    pub component: u32,
    /// The cells that stay [blocked](Frames::blocked) all along one shortest solution.
    pub always_blocked: u64,
}

impl Candidate {
    /// What `row` is left with without each of its walls and pieces that the solution never moves.
    fn doubts(&self, rules: &Rules, row: usize) -> impl Iterator<Item = Line> {
        let removals = rules.kinds_of_row(row).place(self.layout.rows[row]).removals.iter();
        // A piece's first move clears one of its cells.
        let is_idle = move |cells| spread(cells) << row & !self.always_blocked == 0;
        removals.filter(move |removal| is_idle(removal.cells)).map(|removal| removal.leaves)
    }
}

/// A candidate with one piece or wall taken out.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub layout: Bundle,
    /// The candidate's.
    pub distance: usize,
    candidate: u32,
}

pub(super) struct Candidates<'a> {
    rules: &'a Rules,
    /// Each until it is found to have something that it can do without.
    list: Vec<Option<Candidate>>,
    /// The queries that wait for each choice of columns.
    waiting: Vec<Vec<Query>>,
}

impl<'a> Candidates<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let choices = rules.columns.len().pow(rules.size as u32);
        Self { rules, list: Vec::new(), waiting: vec![Vec::new(); choices] }
    }

    /// Adds a candidate, with the queries about its vertical pieces.
    pub fn add(&mut self, frames: &Frames, whole: Candidate) {
        let Candidate { layout, distance, .. } = whole;
        let (frame, candidate) = (frames.id(&layout.rows), self.list.len() as u32);
        for (column, &line) in layout.columns.iter().enumerate() {
            for removal in &self.rules.columns.place(line).removals {
                let mut columns = layout.columns;
                columns[column] = removal.leaves;
                let layout = Bundle { places: Places::of(&columns), frame };
                let slot = self.slot(columns.map(|line| line.kind));
                self.waiting[slot].push(Query { layout, distance, candidate });
            }
        }
        self.list.push(Some(whole));
    }

    /// Takes the open queries for a choice of columns.
    pub fn take_queries(&mut self, columns: Choice) -> Vec<Query> {
        let slot = self.slot(columns);
        let mut queries = std::mem::take(&mut self.waiting[slot]);
        queries.retain(|query| self.list[query.candidate as usize].is_some());
        queries
    }

    /// Notes that the layout of `query` is as far from the goal as its candidate.
    pub fn refute(&mut self, query: &Query) {
        self.list[query.candidate as usize] = None;
    }

    pub fn standing(&self) -> impl Iterator<Item = &Candidate> {
        self.list.iter().flatten()
    }

    /// The kinds that `row` is left with when something is taken out of a standing candidate.
    pub fn kinds_left_in(&self, row: usize) -> Vec<u8> {
        let lines = self.standing().flat_map(|candidate| candidate.doubts(self.rules, row));
        let mut kinds: Vec<_> = lines.map(|line| line.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// Leaves the queries that turn `row` into `kind`, as it is in `frames`. Returns their columns.
    pub fn ask_about(&mut self, frames: &Frames, row: usize, kind: u8) -> Vec<Choice> {
        self.list.retain(Option::is_some);
        let mut asked = Vec::new();
        for (candidate, whole) in (0..).zip(self.list.iter().flatten()) {
            let Candidate { layout: Layout { mut rows, columns }, distance, .. } = *whole;
            let kinds = columns.map(|line| line.kind);
            let slot = self.slot(kinds);
            for line in whole.doubts(self.rules, row).filter(|line| line.kind == kind) {
                rows[row] = line;
                let layout = Bundle { places: Places::of(&columns), frame: frames.id(&rows) };
                if self.waiting[slot].is_empty() {
                    asked.push(kinds);
                }
                self.waiting[slot].push(Query { layout, distance, candidate });
            }
        }
        asked
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.waiting.iter_mut().for_each(Vec::clear);
    }

    fn slot(&self, columns: Choice) -> usize {
        columns.iter().rev().fold(0, |slot, &kind| slot * self.rules.columns.len() + kind as usize)
    }
}
