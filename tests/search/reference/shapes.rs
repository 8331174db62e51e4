//! Bickford's census: label the cells in every way, and search from each puzzle on its own.

use std::collections::{BTreeSet, HashSet};

use statewave::Metric;

use super::{DIRECTIONS, Point, add, points};

/// The cells of each piece. The key piece is the first, and the others are sorted.
type Layout = Vec<BTreeSet<Point>>;

/// The number of layouts of a board of `size`, and the pieces and the distance of each solvable puzzle.
pub fn census(size: Point, metric: Metric) -> (usize, Vec<(usize, usize)>) {
    let mut layouts = partitions(size);
    layouts.retain(|layout| layout.iter().all(is_connected));
    let has_empty_cell = |it: &&Layout| it.iter().flatten().count() < points(size).count();
    let has_key = |it: &&Layout| it.first().is_some_and(|key| key.contains(&(0, 0)));
    let puzzles = layouts.iter().filter(has_empty_cell).filter(has_key);
    (
        layouts.len(),
        puzzles.filter_map(|it| Some((it.len(), distance(size, metric, it)?))).collect(),
    )
}

/// Every way to leave some cells empty and to divide the rest into sets.
fn partitions(size: Point) -> Vec<Layout> {
    points(size).fold(vec![Vec::new()], |partials, cell| {
        let mut grown = partials.clone();
        for partial in partials {
            for piece in 0..=partial.len() {
                let mut next = partial.clone();
                next.resize(next.len().max(piece + 1), BTreeSet::new());
                next[piece].insert(cell);
                grown.push(next);
            }
        }
        grown
    })
}

fn is_connected(piece: &BTreeSet<Point>) -> bool {
    let mut joined = Vec::from_iter(piece.first().copied());
    for done in 0..piece.len() {
        let Some(&cell) = joined.get(done) else { return false };
        for next in DIRECTIONS.map(|(_, offset)| add(cell, offset)) {
            if piece.contains(&next) && !joined.contains(&next) {
                joined.push(next);
            }
        }
    }
    true
}

fn distance(size: Point, metric: Metric, start: &Layout) -> Option<usize> {
    let (mut layer, mut seen) = (vec![start.clone()], HashSet::from([start.clone()]));
    for depth in 0.. {
        if layer.iter().any(|layout| layout[0].contains(&(size.0 - 1, size.1 - 1))) {
            return Some(depth);
        }
        let next = layer.iter().flat_map(|layout| moves(size, metric, layout));
        layer = next.filter(|layout| seen.insert(layout.clone())).collect();
        layer.first()?;
    }
    None
}

fn moves(size: Point, metric: Metric, layout: &Layout) -> Vec<Layout> {
    let mut moves = Vec::new();
    for (index, piece) in layout.iter().enumerate() {
        let is_free = |cell: &Point| {
            let is_taken = !piece.contains(cell) && layout.iter().any(|it| it.contains(cell));
            (0..size.0).contains(&cell.0) && (0..size.1).contains(&cell.1) && !is_taken
        };
        let (mut reached, mut open) = (vec![piece.clone()], vec![(piece.clone(), None)]);
        while let Some((from, came)) = open.pop() {
            for (_, offset) in DIRECTIONS {
                let may_go_on = match (metric, came) {
                    (Metric::Step, Some(_)) => false,
                    (Metric::Slide, Some(came)) => came == offset,
                    _ => true,
                };
                let to = BTreeSet::from_iter(from.iter().map(|&cell| add(cell, offset)));
                if may_go_on && to.iter().all(is_free) && !reached.contains(&to) {
                    reached.push(to.clone());
                    open.push((to, Some(offset)));
                }
            }
        }
        for place in reached {
            let mut next = layout.clone();
            next[index] = place;
            next[1..].sort();
            moves.push(next);
        }
    }
    moves
}
