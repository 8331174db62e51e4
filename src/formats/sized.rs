//! The classic puzzles that a name gives in any size, such as `tiles:4x3`.

use std::ops::RangeInclusive;

use super::fault::{Result, fail, quote};
use super::native::tiles::in_order;
use super::text::{end_of, is_number};
use crate::puzzles::hanoi::{DISCS, PEGS, Towers};
use crate::puzzles::tiles::{self, MAX_CELLS};
use crate::puzzles::{Puzzle, Rules};

/// The pegs of `hanoi:N`.
const USUAL_PEGS: usize = 4;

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
