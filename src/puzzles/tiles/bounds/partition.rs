//! Divides the tiles into the patterns of additive tables.
//!
//! A table is better the more its tiles get in each other's way. So each pattern is as compact at
//! the goal as it can be, and one of them has all tiles beside the blank: its table then also knows that
//! the last move must free the blank's cell.

use super::entries::MOST_TILES;
use crate::puzzles::tiles::regions::{CellSet, Floor, each, first};
use crate::puzzles::tiles::tray::Tray;

/// What it costs to part two tiles that lie beside the blank, in the units of [`spread`].
const PARTING_COST: usize = 40;
/// For patterns of each size, the attempts that are worth their time.
const ATTEMPTS: [usize; MOST_TILES + 1] = [1, 1, 1, 4, 8, 16, 100, 100, 100];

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
    // Each attempt begins with another fixed shuffle, and ends at a local optimum.
    let (mut cells, mut random) = (Vec::from_iter(each(floor.all ^ 1 << blank)), 0_u64);
    let attempts = (0..ATTEMPTS[size]).map(|_| {
        let mut patterns = Vec::from_iter(cells.chunks(size).map(|it| it.iter().sum()));
        while improve(&mut patterns, &cost) {}
        for last in 1..cells.len() {
            random = random.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
            cells.swap(last, (random >> 32) as usize % (last + 1));
        }
        patterns
    });
    attempts.min_by_key(|all| all.iter().map(|&it| cost(it)).sum::<usize>()).unwrap_or_default()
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
