//! Plain searches, written from the rules of each puzzle. They share no code with the library.

pub mod blocks;
pub mod bloxorz;
pub mod census;
pub mod generators;
mod graph;
pub mod hanoi;
pub mod peg;
pub mod permutation;
pub mod rush;
pub mod shapes;
pub mod sokoban;
pub mod tiles;

use std::fmt::{Debug, Display};
use std::hash::Hash;

pub use graph::Graph;

/// A row and a column. Points sort in reading order.
pub type Point = (i32, i32);

/// The letter and the offset of each direction, in the order of moves.
pub const DIRECTIONS: [(char, Point); 4] =
    [('U', (-1, 0)), ('D', (1, 0)), ('L', (0, -1)), ('R', (0, 1))];

pub fn add(point: Point, offset: Point) -> Point {
    (point.0 + offset.0, point.1 + offset.1)
}

/// The points of a rectangle, in reading order.
pub fn points((rows, columns): Point) -> impl Iterator<Item = Point> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

/// A blank line, and then a grid of one character a cell.
pub fn grid((rows, columns): Point, symbol: impl Fn(Point) -> char) -> String {
    let line = |row| (0..columns).map(|column| symbol((row, column))).collect::<String>() + "\n";
    format!("\n{}", (0..rows).map(line).collect::<String>())
}

/// Points as a file lists them, each after a space.
pub fn coordinates(points: &[Point]) -> String {
    points.iter().map(|(row, column)| format!(" {row},{column}")).collect()
}

/// A puzzle's rules.
pub trait Rules {
    /// It sorts in the puzzle's documented order of states.
    type State: Clone + Debug + Hash + Ord;

    fn start(&self) -> Self::State;

    /// The states one move away, in the documented order of moves.
    fn moves(&self, state: &Self::State) -> Vec<Self::State>;

    fn has_goal(&self) -> bool;

    fn is_goal(&self, state: &Self::State) -> bool;
}

/// The rules of a built-in family, which display as a file in statewave's format.
pub trait Family: Rules + Display {
    /// The written moves that lead along `path` from the start.
    fn name_moves(&self, path: &[Self::State]) -> Vec<String>;
}
