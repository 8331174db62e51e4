//! Divides the tiles into the patterns of additive tables.
//!
//! A table is better the more its tiles get in each other's way. So each pattern is as compact at
//! the goal as it can be, and one of them has all tiles beside the blank: its table then also knows that
//! the last move must free the blank's cell.

use crate::puzzles::tiles::regions::{CellSet, Floor, each, first};
use crate::puzzles::tiles::tray::Tray;

/// What it costs to part two tiles that lie beside the blank, in the units of [`spread`].
const PARTING_COST: usize = 40;

/// The goal cells of each pattern: as many of `size` tiles as there can be, and one of the rest.
/// `weights` are the costs of a row and of a column between two tiles of a pattern.
pub(super) fn partition(
    (tray, floor): (Tray, Floor),
    blank: usize,
    size: usize,
    weights: [usize; 2],
) -> Vec<CellSet> {
    let beside = floor.around(1 << blank);
    let cost = |pattern: CellSet| {
        let parted = (pattern & beside).count_ones() * (!pattern & beside).count_ones();
        spread(tray, pattern, weights)
            + PARTING_COST * parted as usize / beside.count_ones() as usize
    };
    let columns = (0..tray.width).flat_map(|x| (0..tray.height).map(move |y| y * tray.width + x));
    let orders = [Vec::from_iter(0..tray.cells()), columns.collect(), tray.snake().collect()];
    let images = [Vec::from_iter(0..tray.cells())].into_iter().chain(tray.symmetries());
    let mut best: Option<(usize, Vec<CellSet>)> = None;
    for image in images {
        for order in &orders {
            let cells = order.iter().map(|&cell| image[cell]).filter(|&cell| cell != blank);
            let cells = Vec::from_iter(cells.map(|cell| 1 << cell));
            let mut patterns = Vec::from_iter(cells.chunks(size).map(|it| it.iter().sum()));
            while improve(&mut patterns, &cost) {}
            let total = patterns.iter().map(|&pattern| cost(pattern)).sum();
            if best.as_ref().is_none_or(|(least, _)| total < *least) {
                best = Some((total, patterns));
            }
        }
    }
    best.map(|(_, patterns)| patterns).unwrap_or_default()
}

/// The weighted distances between all pairs of `cells`.
fn spread(tray: Tray, cells: CellSet, [row, column]: [usize; 2]) -> usize {
    let (mut places, mut count, mut sum) = ([(0, 0); CellSet::BITS as usize], 0, 0);
    for cell in each(cells).map(first) {
        let (y, x) = (cell / tray.width, cell % tray.width);
        let distance = |it: &(usize, usize)| row * y.abs_diff(it.0) + column * x.abs_diff(it.1);
        sum += places[..count].iter().map(distance).sum::<usize>();
        (places[count], count) = ((y, x), count + 1);
    }
    sum
}

/// Exchanges cells between patterns where that lowers their cost. Returns whether it did.
fn improve(patterns: &mut [CellSet], cost: &dyn Fn(CellSet) -> usize) -> bool {
    let mut has_improved = false;
    for later in 0..patterns.len() {
        for earlier in 0..later {
            let (one, other) = (patterns[earlier], patterns[later]);
            let pairs = each(one).flat_map(|cell| each(other).map(move |it| cell | it));
            let best =
                [0].into_iter().chain(pairs).min_by_key(|it| cost(one ^ it) + cost(other ^ it));
            let exchanged = best.unwrap_or(0);
            (patterns[earlier], patterns[later]) = (one ^ exchanged, other ^ exchanged);
            has_improved |= exchanged != 0;
        }
    }
    has_improved
}
