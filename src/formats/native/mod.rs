//! Statewave's own format: `key: value` lines, then grids parted by blank lines.
//!
//! Reading takes four steps: the [`header`], the [`outline`] of the other lines, the [`family`]
//! if the header does not give it, and that family's own reader. A family that is not drawn in
//! grids needs only the first and the last.

mod blocks;
pub(super) mod bloxorz;
mod family;
mod hanoi;
mod header;
mod kind;
mod outline;
mod pattern;
mod peg;
mod permutation;
pub(super) mod rush;
pub(super) mod tiles;
mod title;
mod words;
mod write;

pub(super) use header::is_key;
pub(super) use write::write;

use super::fault::{Result, fail, one_of};
use super::foreign::{cells, scala, twsearch};
use super::grid::Grid;
use super::text::{key_values, offset_in};
use super::untitled;
use crate::puzzles::{Puzzle, Rules};
use header::Header;
use kind::Kind;
use outline::Outline;

/// The version of the format that is written, and the newest that is read.
const VERSION: u32 = 1;

/// The text of each puzzle in a file: every `format:` line but the first starts another.
pub(super) fn entries(text: &str) -> impl Iterator<Item = &str> {
    let keys = key_values(text).map(|(key, _)| key);
    let starts = keys.filter(|key| key.eq_ignore_ascii_case("format")).skip(1);
    let ends = starts.map(|key| offset_in(text, key)).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

/// Reads one puzzle.
pub(super) fn read(text: &str) -> Result<Puzzle> {
    let header = Header::read(text)?;
    let kind = header.kind.or_else(|| twsearch::recognises(text).then_some(Kind::Permutation));
    if let (None, Some(state)) = (kind, header.get("state").or(header.get("scramble"))) {
        let kinds = one_of(Kind::UNDRAWN.iter().map(|kind| kind.name()));
        fail!(
            state,
            "the file does not say which puzzle this is",
            "add a line `kind:` with {kinds}"
        );
    }
    let (title, rules) = match kind {
        Some(kind) if Kind::UNDRAWN.contains(&kind) => read_undrawn(text, &header, kind)?,
        _ => read_drawn(text, &header)?,
    };
    let name = header.text("name").or(title.map(str::to_owned));
    let mut puzzle = Puzzle { name, credit: header.text("credit"), metric: None, rules };
    puzzle.metric = header.metric(&puzzle)?;
    Ok(puzzle)
}

/// The title and the rules of a puzzle that is drawn in grids.
fn read_drawn<'a>(text: &'a str, header: &Header) -> Result<(Option<&'a str>, Rules)> {
    let outline = Outline::read(text, header.kind)?;
    let grid = Grid::split(&outline.grids[0])?;
    let kind = match header.kind {
        Some(kind) => kind,
        None => family::infer(header, &outline, &grid)?,
    };
    header.check_keys(kind)?;
    outline.check_count(kind)?;
    let rules = match kind {
        Kind::Rush => Rules::Rush(rush::read(&grid.rectangular()?)?),
        Kind::Bloxorz => {
            let drawing = draw_level(text, grid)?;
            Rules::Bloxorz(drawing.finish(&outline.directives, header.undercut()?)?)
        }
        Kind::Tiles => Rules::Tiles(tiles::read(&outline.grids)?),
        Kind::Peg => Rules::Peg(peg::read(&outline.grids)?),
        _ => {
            let board = blocks::read(header, grid, &outline.grids[1..])?;
            if header.kind.is_none() {
                family::check_board(&board, outline.grids[0][0])?;
            }
            Rules::Blocks(board)
        }
    };
    Ok((outline.title, rules))
}

/// The same for a puzzle whose positions stand in `state:` and `goal:` lines.
fn read_undrawn<'a>(
    text: &'a str,
    header: &Header,
    kind: Kind,
) -> Result<(Option<&'a str>, Rules)> {
    header.check_keys(kind)?;
    if kind == Kind::Hanoi {
        let title = title::alone(text, kind)?;
        let towers = hanoi::read(header.state(text, "3 2 | 1 | -")?, header.get("goal"))?;
        return Ok((title, Rules::Hanoi(towers)));
    }
    let (title, position) = permutation::read(text, header, kind)?;
    Ok((title, Rules::Permutation(position)))
}

/// Reads the grid of a Bloxorz level in whichever notation it is.
fn draw_level<'a>(text: &str, grid: Grid<'a>) -> Result<bloxorz::Drawing<'a>> {
    if cells::recognises(&grid) {
        cells::draw(grid)
    } else if scala::recognises(&grid) {
        scala::draw(text, &grid)
    } else {
        bloxorz::draw(grid)
    }
}

/// Reads what follows `blocks:`: grids parted by commas, with rows parted by slashes.
pub(super) fn read_blocks_form(form: &str) -> Result<Puzzle> {
    let grids = outline::one_line(form)?;
    let board = blocks::read(&Header::default(), Grid::split(&grids[0])?, &grids[1..])?;
    Ok(untitled(Rules::Blocks(board)))
}
