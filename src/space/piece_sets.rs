//! A universe whose tasks are sets of pieces, each with its layouts numbered.
//!
//! The family only counts, numbers and moves. The census does the searching, and so can share a
//! large set among threads and save it half done.

use std::cmp::Ordering;

use super::universe::Code;

/// The sets of pieces that a board may hold.
pub(crate) trait PieceSets: Sync {
    /// Text that differs whenever the rules, the sets, the ranks of a scan or the meaning of a [`Code`] differ.
    fn identity(&self) -> String;

    fn has_goal(&self) -> bool;

    /// A name for each kind of piece.
    fn kinds(&self) -> Vec<String>;

    /// Each set that has a layout, always in the same order.
    ///
    /// It may return a lower bound once it knows that a set has more than `fitting` layouts.
    fn count(&self, fitting: u64, allowance: Allowance) -> Result<Vec<Counted>, LowerBound>;

    /// Numbers the layouts of `set`, unless that takes more than `allowance`.
    fn rank(&self, set: &Counted, scan: Scan, allowance: Allowance)
    -> Option<Box<dyn Ranked + '_>>;

    /// The scan that numbers its sets in the least time and memory.
    fn best_scan(&self) -> Scan;
}

/// The order in which a numbering takes the cells of the board. It decides the ranks, and no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scan {
    Rows,
    Columns,
}

/// The memory and time that counting or ranking may take.
#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    pub bytes: u64,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
}

/// A set of pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counted {
    /// How many it has of each kind.
    pub pieces: Vec<usize>,
    pub empty_cells: usize,
    /// Its layouts, or `u128::MAX` if they are more.
    pub layouts: u128,
}

/// What was found by a count that could not be finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LowerBound {
    /// The layouts of all sets.
    pub layouts: u128,
    /// Those of the largest set.
    pub largest: u128,
}

/// The layouts of one set, numbered from zero without gaps. Every move can be undone by one move.
pub(crate) trait Ranked: Sync {
    /// How many symmetries map the layouts and the goal onto themselves. With the identity, which
    /// is not counted, they form a group of at most eight.
    fn symmetries(&self) -> usize;

    fn scan(&self) -> Scan;

    /// The memory that it holds.
    fn bytes(&self) -> u64;

    /// The memory that each explorer takes.
    fn explorer_bytes(&self) -> u64;

    fn explorer(&self) -> Box<dyn Explorer + '_>;
}

/// One thread's view of a [`Ranked`] set. Each method appends to `out`.
pub(crate) trait Explorer: Send {
    /// The layouts one move from any of `layouts`.
    fn successors(&mut self, layouts: &[u64], out: &mut Vec<u64>);

    /// The same by single steps, which connect the same components and are faster to generate.
    fn neighbours(&mut self, layouts: &[u64], out: &mut Vec<u64>);

    /// The image of each of `layouts` under the first symmetry, then under the second, and so on.
    fn images(&mut self, layouts: &[u64], out: &mut Vec<u64>);

    /// Those of `layouts` that are solved.
    fn goals(&mut self, layouts: &[u64], out: &mut Vec<u64>);

    /// For each of `layouts`, the number of the place of its one named piece.
    fn named_places(&mut self, layouts: &[u64], out: &mut Vec<u64>);

    fn code(&mut self, layout: u64) -> Code;

    /// The order of two layouts, which is that of their ranks under [`Scan::Rows`].
    fn compare(&mut self, first: u64, second: u64) -> Ordering;
}
