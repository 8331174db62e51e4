//! Fogleman's census of Rush Hour, one layout at a time.
//!
//! The library's own tests of single tasks use this file too, so it imports nothing.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

/// The cells of each piece and wall, ascending. Cell (r, c) is bit `r * size + c`.
type Layout = Vec<u64>;

#[derive(Clone, Copy)]
pub struct Game {
    pub size: usize,
    /// Whether a move is one step, and not a slide of any length.
    pub by_steps: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub layouts: u64,
    pub components: u64,
    pub largest: u64,
    pub solvable_components: u64,
    pub histogram: Vec<u64>,
    /// The distances and boards of the hardest layouts, in order.
    pub hardest: Vec<(usize, String)>,
    /// The distance, board and component size of each minimal puzzle, ascending.
    pub minimal: Vec<(usize, String, u64)>,
}

impl Game {
    /// The census of the layouts that `wanted` allows. It is shown the [names](Self::name) of the
    /// first row, then of the first two, and so on.
    pub fn census(self, walls: usize, top: usize, wanted: impl Fn(&[String]) -> bool) -> Census {
        let mut census = Census::default();
        let (mut seen, mut solvable) = (HashSet::new(), Vec::new());
        for layout in self.layouts(walls, wanted) {
            census.layouts += 1;
            if seen.contains(&layout) {
                continue;
            }
            let component = self.distances(vec![layout], usize::MAX);
            let size = component.len() as u64;
            census.components += 1;
            census.largest = census.largest.max(size);
            let goals = component.keys().filter(|layout| self.is_goal(layout)).cloned().collect();
            let distances = self.distances(goals, usize::MAX);
            let farthest = distances.iter().min_by_key(|&(at, far)| (Reverse(far), self.masks(at)));
            if let Some((layout, &distance)) = farthest {
                census.solvable_components += 1;
                if self.is_minimal(layout, distance) {
                    census.minimal.push((distance, self.spell(layout), size));
                }
            }
            seen.extend(component.into_keys());
            solvable.extend(distances);
        }
        for &(_, distance) in &solvable {
            census.histogram.resize(census.histogram.len().max(distance + 1), 0);
            census.histogram[distance] += 1;
        }
        solvable.sort_by_key(|&(_, distance)| Reverse(distance));
        let least = solvable.get(top).map_or(0, |&(_, distance)| distance);
        solvable.retain(|&(_, distance)| distance >= least);
        census.hardest = solvable.iter().map(|(at, far)| (*far, self.spell(at))).collect();
        census.hardest.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        census.hardest.truncate(top);
        census.minimal.sort();
        census
    }

    fn layouts(self, walls: usize, wanted: impl Fn(&[String]) -> bool) -> Vec<Layout> {
        let size = self.size;
        let mut with_rows = vec![(Layout::new(), Vec::new())];
        for row in 0..size {
            let mut longer = Vec::new();
            for line in self.lines(row * size, 1, &[1, 2, 3]) {
                let lengths: Vec<_> = line.iter().map(|piece| piece.count_ones()).collect();
                let red_is_last = lengths.split_last().is_some_and(|(&last, others)| {
                    last == 2 && others.iter().all(|&length| length == 1)
                });
                for (layout, names) in &with_rows {
                    let layout = [&layout[..], &line].concat();
                    let names = [&names[..], &[self.name(&line)]].concat();
                    if (row != self.red_row() || red_is_last)
                        && layout.iter().filter(|piece| piece.count_ones() == 1).count() <= walls
                        && wanted(&names)
                    {
                        longer.push((layout, names));
                    }
                }
            }
            with_rows = longer;
        }
        let mut layouts: Vec<_> = with_rows.into_iter().map(|(layout, _)| layout).collect();
        for column in 0..size {
            let lines = self.lines(column, size, &[2, 3]);
            let extend = |layout: &Layout| -> Vec<Layout> {
                let fitting = lines.iter().filter(|line| cells(line) & cells(layout) == 0);
                fitting.map(|line| [&layout[..], line].concat()).collect()
            };
            layouts = layouts.iter().flat_map(extend).collect();
        }
        layouts.iter_mut().for_each(|layout| layout.sort());
        layouts
    }

    /// The ways to put pieces of these lengths on a line without filling it.
    fn lines(self, first: usize, stride: usize, lengths: &[usize]) -> Vec<Layout> {
        let (mut lines, mut open) = (Vec::new(), vec![(0, Layout::new())]);
        while let Some((next, pieces)) = open.pop() {
            if next == self.size {
                lines.push(pieces);
                continue;
            }
            for length in lengths.iter().filter(|&length| next + length <= self.size) {
                let piece = (next..next + length).map(|cell| 1 << (first + cell * stride)).sum();
                open.push((next + length, [&pieces[..], &[piece]].concat()));
            }
            open.push((next + 1, pieces));
        }
        lines.retain(|line| (cells(line).count_ones() as usize) < self.size);
        lines
    }

    /// A row's walls as `a` to `f` by their columns, and then the lengths of its pieces.
    fn name(self, row: &[u64]) -> String {
        let symbol = |piece: &u64| match piece.count_ones() {
            1 => char::from(b'a' + (piece.trailing_zeros() as usize % self.size) as u8),
            length => char::from(b'0' + length as u8),
        };
        let mut symbols: Vec<_> = row.iter().map(symbol).collect();
        symbols.sort_by_key(|symbol| symbol.is_ascii_digit());
        symbols.into_iter().collect()
    }

    fn distances(self, sources: Vec<Layout>, most: usize) -> HashMap<Layout, usize> {
        let mut distances: HashMap<_, _> = sources.iter().map(|at| (at.clone(), 0)).collect();
        let (mut layer, mut distance) = (sources, 0);
        while !layer.is_empty() && distance < most {
            distance += 1;
            layer = layer.iter().flat_map(|layout| self.moves(layout)).collect();
            layer.retain(|at| {
                !distances.contains_key(at) && distances.insert(at.clone(), distance).is_none()
            });
        }
        distances
    }

    fn moves(self, layout: &Layout) -> Vec<Layout> {
        let size = self.size as i32;
        let mut moves = Vec::new();
        for (index, &piece) in layout.iter().enumerate().filter(|(_, at)| at.count_ones() > 1) {
            let (first, length) = (piece.trailing_zeros() as i32, piece.count_ones() as i32);
            let (stride, along) =
                if is_horizontal(piece) { (1, first % size) } else { (size, first / size) };
            for direction in [-1, 1] {
                for steps in (1..if self.by_steps { 2 } else { size }).map(|far| far * direction) {
                    let moved = piece.rotate_left((steps * stride).rem_euclid(64) as u32);
                    let is_on_board = (0..=size - length).contains(&(along + steps));
                    if !is_on_board || moved & (cells(layout) ^ piece) != 0 {
                        break;
                    }
                    let mut next = layout.clone();
                    next[index] = moved;
                    next.sort();
                    moves.push(next);
                }
            }
        }
        moves
    }

    fn is_minimal(self, layout: &Layout, distance: usize) -> bool {
        layout.iter().filter(|&&piece| !self.is_red(piece)).all(|piece| {
            let without = layout.iter().copied().filter(|other| other != piece).collect();
            distance > 0
                && self.distances(vec![without], distance - 1).keys().any(|at| self.is_goal(at))
        })
    }

    fn red_row(self) -> usize {
        (self.size - 1) / 2
    }

    fn is_red(self, piece: u64) -> bool {
        is_horizontal(piece) && piece.trailing_zeros() as usize / self.size == self.red_row()
    }

    fn is_goal(self, layout: &Layout) -> bool {
        layout.contains(&(0b11 << ((self.red_row() + 1) * self.size - 2)))
    }

    /// The cells under horizontal pieces, and under vertical ones.
    fn masks(self, layout: &Layout) -> (u64, u64) {
        let pieces = layout.iter().copied().filter(|piece| piece.count_ones() > 1);
        let horizontal: u64 = pieces.clone().filter(|&piece| is_horizontal(piece)).sum();
        (horizontal, pieces.sum::<u64>() - horizontal)
    }

    /// The board as a line of the database has it.
    fn spell(self, layout: &Layout) -> String {
        let mut lettered = layout.clone();
        lettered.retain(|piece| piece.count_ones() > 1);
        lettered.sort_by_key(|&piece| (!self.is_red(piece), piece.trailing_zeros()));
        let symbol = |cell: usize| match lettered.iter().position(|at| at >> cell & 1 == 1) {
            Some(number) => char::from(b'A' + number as u8),
            None if cells(layout) >> cell & 1 == 1 => 'x',
            None => 'o',
        };
        (0..self.size * self.size).map(symbol).collect()
    }
}

fn cells(layout: &[u64]) -> u64 {
    layout.iter().sum()
}

fn is_horizontal(piece: u64) -> bool {
    piece & piece >> 1 != 0
}
