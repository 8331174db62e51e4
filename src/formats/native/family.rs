//! The family of a file that has no `kind:` line.
//!
//! Almost any grid is a valid block board, so that reading comes last, and is refused wherever
//! the grid could well mean something else.

use super::bloxorz::is_tile;
use super::header::Header;
use super::kind::Kind;
use super::outline::Outline;
use super::{peg, rush, tiles};
use crate::formats::fault::{Result, fail, quote};
use crate::formats::foreign::cells;
use crate::formats::grid::Grid;
use crate::formats::text::{is_number, is_separator};
use crate::puzzles::blocks::{Board, Terrain};

/// No notation has more kinds of tile, or types of piece, than this.
const MAX_TYPES: usize = 7;

/// The family whose start `grid` draws.
pub(super) fn infer(header: &Header, outline: &Outline, grid: &Grid) -> Result<Kind> {
    if !outline.directives.is_empty() || cells::recognises(grid) {
        return Ok(Kind::Bloxorz);
    }
    if let Some(kind) = header.implied_kind() {
        return Ok(kind);
    }
    if outline.grids.len() == 1 && is_rush(grid)? {
        Ok(Kind::Rush)
    } else if outline.grids.len() == 1 && tiles::recognises(grid) {
        Ok(Kind::Tiles)
    } else if is_level(outline, grid)? {
        Ok(Kind::Bloxorz)
    } else {
        Ok(Kind::Blocks)
    }
}

/// Whether a line holds nothing but Bloxorz tiles, in our notation or the Scala course's.
pub(super) fn is_all_tiles(line: &str) -> bool {
    line.matches(|c| !is_separator(c)).all(is_any_tile)
}

fn is_any_tile(cell: &str) -> bool {
    is_tile(cell) || cell == "T"
}

/// Whether the grid is surely a Bloxorz level. It is a fault if it only resembles one.
fn is_level(outline: &Outline, grid: &Grid) -> Result<bool> {
    let drawn = grid.cells().filter(|&cell| !matches!(cell, "." | "-" | "#"));
    let mut symbols: Vec<_> = drawn.clone().collect();
    symbols.sort_unstable();
    symbols.dedup();
    let has = |symbol| symbols.contains(&symbol);
    let has_ends = has("S") && (has("G") || has("T"));
    let has_one_grid = outline.grids.len() == 1;
    let foreign = grid.cells().find(|cell| !is_any_tile(cell));
    if has_ends && has_one_grid && foreign.is_none() {
        return Ok(true);
    }

    let tiles = drawn.clone().filter(|cell| is_any_tile(cell)).count();
    let mostly_tiles = tiles * 4 >= drawn.count() * 3;
    let resembles_level = if has_one_grid {
        has_ends && symbols.len() <= MAX_TYPES || mostly_tiles && (has("o") || has("S") || has("G"))
    } else {
        let mut later_rows = outline.grids[1..].iter().flatten();
        mostly_tiles && has("o") && later_rows.any(|row| row.contains('o'))
    };
    if !resembles_level {
        return Ok(false);
    }
    if peg::resembles(grid) {
        fail!(
            grid.origin(),
            "this could be peg solitaire, a Bloxorz level with no start `S`, or a block board",
            "add a line `kind: peg`, `kind: bloxorz` or `kind: blocks`",
        );
    }
    let (at, flaw) = match (foreign, outline.grids.get(1)) {
        (Some(cell), _) => (cell, format!("the unknown tile {}", quote(cell))),
        (None, Some(second)) => (second[0], "a blank line in it".to_owned()),
        (None, None) if has("S") => (grid.origin(), "no goal `G`".to_owned()),
        (None, None) => (grid.origin(), "no start `S`".to_owned()),
    };
    fail!(
        at,
        "this could be a Bloxorz level with {flaw}, or a block board",
        "add a line `kind: bloxorz` or `kind: blocks`",
    )
}

/// Whether the grid is surely a Rush Hour board. It is a fault if it only could be one.
fn is_rush(grid: &Grid) -> Result<bool> {
    let side = grid.height();
    let is_square = grid.rows().iter().all(|row| row.len() == side);
    if !is_square || !rush::SIDES.contains(&side) || grid.find(rush::RED_CAR).is_none() {
        return Ok(false);
    }
    let empty_is_o = grid.find(".").is_none() && grid.cells().filter(|&c| c == "o").count() > 1;
    match rush::read(grid) {
        Ok(_) if empty_is_o => Ok(true),
        // So much `o` is no piece: this is a Rush Hour board, and its reader will name the mistake.
        Err(_) => Ok(empty_is_o && grid.cells().filter(|&cell| cell == "o").count() > side),
        Ok(_) => fail!(
            grid.origin(),
            "this could be a Rush Hour board, or a block board with no goal",
            "add a line `kind: rush` or `kind: blocks`",
        ),
    }
}

/// Refuses a grid that reads as a block board, but may not be meant as this one.
pub(super) fn check_board(board: &Board, at: &str) -> Result<()> {
    let covered: usize = board.pieces.iter().map(|piece| piece.cells.len()).sum();
    if board.goals.is_empty() && covered == board.terrain.len() {
        fail!(
            at,
            "this is no puzzle that statewave knows: as a block board it has no empty cell and no goal",
            "write `.` for each empty cell, or add a line `kind: blocks` if the board is full",
        );
    }
    if board.pieces.iter().all(|piece| is_number(&piece.label)) {
        check_numbers(board, at)?;
    }
    Ok(())
}

/// Refuses numbers that could be tiles to put in order, or types of piece.
fn check_numbers(board: &Board, at: &str) -> Result<()> {
    let singles = board.pieces.iter().filter(|piece| piece.cells.len() == 1).count();
    let is_open = board.terrain.iter().all(|&terrain| terrain == Terrain::Floor);
    if board.goals.is_empty() && is_open && singles + 1 == board.terrain.len() && singles > 2 {
        fail!(
            at,
            "this could be a puzzle of numbered tiles with a wrong number, or a block board",
            "add a line `kind: tiles` or `kind: blocks`",
        );
    }
    // Only one type is single cells. Once it is seen, the least region that could hide two pieces
    // is a pair of dominoes. Two such numbers are labels, unless a region is as large as a floor.
    let least_doubtful = match singles {
        _ if board.pieces.len() > MAX_TYPES => return Ok(()),
        0 => 2,
        1 => 4,
        _ => 5,
    };
    let mut unnamed = board.pieces.iter().filter(|piece| !board.is_named(piece));
    if let Some(piece) = unnamed.find(|piece| piece.cells.len() >= least_doubtful) {
        let label = quote(&piece.label);
        fail!(
            at,
            "the digits could be labels or piece types: {label} could be one piece or several",
            "give each piece a label of its own, and add a line `kind: blocks`",
        );
    }
    Ok(())
}
