//! The turns and reflections that map a board onto itself.

use super::holes::{Holes, Point, bit};
use super::linear::LinearMaps;
use super::space::Solitaire;
use crate::space::{Key, Space, Symmetries};

/// The symmetries of a square, with the identity.
const MOST: usize = 8;

/// A board's symmetries.
pub(super) struct Mirrors<K> {
    count: usize,
    /// The image of a key under each of them, and then the key itself as often as there is room.
    images: LinearMaps<K, MOST>,
}

impl<K: Key> Mirrors<K> {
    pub fn new(holes: &Holes) -> Self {
        // On a board of one row, some of the eight do the same.
        let mut maps = vec![Vec::from_iter(0..holes.count())];
        for map in (1..MOST).filter_map(|symmetry| map_holes(holes, symmetry)) {
            if !maps.contains(&map) {
                maps.push(map);
            }
        }
        let maps = &maps[1..];
        let images = |hole: usize| {
            std::array::from_fn(|index| bit(maps.get(index).map_or(hole, |map| map[hole])))
        };
        Self { count: maps.len(), images: LinearMaps::new(holes.count(), images) }
    }

    /// How many there are, without the identity.
    pub fn count(&self) -> usize {
        self.count
    }
}

/// Where each hole goes under one of the [`MOST`] symmetries, if that maps holes to holes. Its
/// three bits ask for a transposition and for the two reflections.
fn map_holes(holes: &Holes, symmetry: usize) -> Option<Vec<usize>> {
    let turn = |&(row, column): &Point| {
        let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
        let sign = |bit: usize| if symmetry & bit == 0 { 1 } else { -1 };
        (sign(2) * row, sign(1) * column)
    };
    // A shift keeps reading order, so it must take the first of the turned points to the first hole.
    let (first, turned) = (holes.points.last()?, holes.points.iter().map(turn));
    let least = turned.clone().min()?;
    let shift = |(row, column): Point| (row - least.0 + first.0, column - least.1 + first.1);
    turned.map(|point| holes.at(shift(point))).collect()
}

impl<K: Key> Symmetries for Solitaire<K> {
    fn symmetry_count(&self) -> usize {
        self.mirrors.count
    }

    #[inline]
    fn image(&self, symmetry: usize, state: K) -> K {
        self.mirrors.images.apply(state)[symmetry]
    }

    fn keeps_goal(&self, symmetry: usize) -> bool {
        self.goal.is_none_or(|goal| self.image(symmetry, goal) == goal)
    }

    fn find_goal_images(&self, symmetry: usize, states: &[K], found: &mut Vec<K>) {
        let Some(goal) = self.goal else { return self.find_goals(states, found) };
        let images = self.mirrors.images.apply(goal);
        let source = images.into_iter().find(|&image| self.image(symmetry, image) == goal);
        let source = source.expect("a group has the inverse of each member");
        if states.contains(&source) {
            found.extend(states.iter().filter(|&&state| state == source));
        }
    }
}
