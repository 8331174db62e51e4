//! The classic puzzles that a name gives in any size, such as `tiles:4x3`.

use std::ops::RangeInclusive;

use super::definition::refuse;
use super::fault::{Result, fail, quote};
use super::native::tiles::in_order;
use super::text::{end_of, is_number, keyword};
use crate::puzzles::hanoi::{DISCS, PEGS, Towers};
use crate::puzzles::permutation::{Design, MAX_SIZE, Position};
use crate::puzzles::tiles::{self, MAX_CELLS};
use crate::puzzles::{Puzzle, Rules};

/// The pegs of `hanoi:N`.
const USUAL_PEGS: usize = 4;
/// Top-Spin reverses this many.
const FEWEST_TOKENS: usize = 4;

/// Reads what follows `tiles:`: the width and the height.
pub(super) fn tiles(size: &str) -> Result<Puzzle> {
    let example = "tiles:4x3";
    let (width, height) = size.split_once(['x', 'X', '×']).unwrap_or((size, end_of(size)));
    let width = number(width, "the width", 1..=MAX_CELLS, example)?;
    let height = number(height, "the height", 1..=MAX_CELLS, example)?;
    let cells = width * height;
    if !(2..=MAX_CELLS).contains(&cells) {
        fail!(
            size,
            "a tray has 2 to {MAX_CELLS} cells, and this one {cells}",
            "give the width and the height, as in `{example}`",
        );
    }
    let board = tiles::Board { width, start: in_order(cells), goal: in_order(cells) };
    Ok(classic(format!("tiles:{width}x{height}"), "traditional", Rules::Tiles(board)))
}

/// Reads what follows `hanoi:`: the discs, and perhaps the pegs.
pub(super) fn hanoi(size: &str) -> Result<Puzzle> {
    let (discs, pegs) = size.split_once(',').map_or((size, None), |(a, b)| (a, Some(b)));
    let discs = number(discs, "the number of discs", DISCS, "hanoi:14")?;
    let pegs = pegs.map(|pegs| number(pegs, "the number of pegs", PEGS, "hanoi:14,5"));
    let (name, pegs) = match pegs.transpose()? {
        None | Some(USUAL_PEGS) => (format!("hanoi:{discs}"), USUAL_PEGS),
        Some(pegs) => (format!("hanoi:{discs},{pegs}"), pegs),
    };
    let towers = Towers { pegs, start: vec![0; discs], goal: vec![pegs as u8 - 1; discs] };
    Ok(classic(name, "Édouard Lucas", Rules::Hanoi(towers)))
}

/// Reads what follows `pancake:`.
pub(super) fn pancake(size: &str) -> Result<Puzzle> {
    let count = number(size, "the number of pancakes", 1..=MAX_SIZE, "pancake:11")?;
    built_in(format!("pancake:{count}"), "Jacob E. Goodman", Design::Pancake(count), size)
}

/// Reads what follows `burnt-pancake:`.
pub(super) fn burnt_pancake(size: &str) -> Result<Puzzle> {
    let count = number(size, "the number of pancakes", 1..=MAX_SIZE, "burnt-pancake:8")?;
    let credit = "William Gates and Christos Papadimitriou";
    built_in(format!("burnt-pancake:{count}"), credit, Design::BurntPancake(count), size)
}

/// Reads what follows `topspin:`.
pub(super) fn top_spin(size: &str) -> Result<Puzzle> {
    let count = number(size, "the number of tokens", FEWEST_TOKENS..=MAX_SIZE, "topspin:10")?;
    built_in(format!("topspin:{count}"), "Ferdinand Lammertink", Design::TopSpin(count), size)
}

/// Reads what follows `cube:`.
pub(super) fn cube(which: &str) -> Result<Puzzle> {
    let (name, design) = match keyword(which, &["2x2x2", "corners"]) {
        Some(name @ "corners") => (name, Design::CubeCorners),
        Some(name) => (name, Design::PocketCube),
        None => {
            let shown = quote(which);
            fail!(
                which,
                "no built-in cube is named {shown}",
                "use `cube:2x2x2` or `cube:corners`, or define another in a twsearch or KPuzzle file",
            );
        }
    };
    built_in(format!("cube:{name}"), "Ernő Rubik", design, which)
}

fn built_in(name: String, credit: &str, design: Design, at: &str) -> Result<Puzzle> {
    let position = Position::built_in(design).map_err(|flaw| refuse(&flaw, at))?;
    Ok(classic(name, credit, Rules::Permutation(position)))
}

fn classic(name: String, credit: &str, rules: Rules) -> Puzzle {
    Puzzle { name: Some(name), credit: Some(credit.to_owned()), metric: None, rules }
}

/// Reads a number that the messages call `what`.
fn number(text: &str, what: &str, range: RangeInclusive<usize>, example: &str) -> Result<usize> {
    let text = text.trim();
    let (shown, least, most) = (quote(text), range.start(), range.end());
    match text.parse() {
        Ok(number) if is_number(text) && range.contains(&number) => Ok(number),
        _ if text.is_empty() => fail!(text, "{what} is missing", "write it as in `{example}`"),
        _ => fail!(text, "{what} cannot be {shown}", "use {least} to {most}, as in `{example}`"),
    }
}
