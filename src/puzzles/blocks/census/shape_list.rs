//! More shapes for a census to vary, as in `1,2,L3` or `xx/x.`.

use super::picture::unused_labels;
use crate::puzzles::blocks::{Board, Lock, MAX_CELLS, Piece, Terrain};
use crate::sort::ColdSort;
use crate::syntax::fault::quote;

/// The polyominoes that have names, beside the bars `I1`, `I2` and so on.
const NAMED: [(&str, &str); 21] = [
    ("1", "x"),
    ("2", "xx"),
    ("L3", "x./xx"),
    ("V3", "x./xx"),
    ("O4", "xx/xx"),
    ("T4", "xxx/.x."),
    ("L4", "x./x./xx"),
    ("J4", "x./x./xx"),
    ("S4", ".xx/xx."),
    ("Z4", ".xx/xx."),
    ("F5", ".xx/xx./.x."),
    ("L5", "x./x./x./xx"),
    ("N5", ".x/.x/xx/x."),
    ("P5", "xx/xx/x."),
    ("T5", "xxx/.x./.x."),
    ("U5", "x.x/xxx"),
    ("V5", "x../x../xxx"),
    ("W5", "x../xx./.xx"),
    ("X5", ".x./xxx/.x."),
    ("Y5", ".x/xx/.x/.x"),
    ("Z5", "xx./.x./.xx"),
];
/// A code has one byte for a kind, and keeps the last value for its end.
const MOST_KINDS: usize = 255;

/// The row and the column of each cell in reading order, from any origin.
type Shape = Vec<(isize, isize)>;

/// `board` with one more piece for each turn and mirror image of each shape of `list` that fits on its
/// floor. These pieces may overlap any others, so the board serves only to list kinds.
pub(in crate::puzzles::blocks) fn with_shapes(board: &Board, list: &str) -> Result<Board, String> {
    let (mut extended, mut labels, mut known) = (board.clone(), unused_labels(board), Vec::new());
    let has_spaced_drawing = |item: &&str| item.contains('/') && item.contains(char::is_whitespace);
    if let Some(item) = list.split(',').map(str::trim).find(has_spaced_drawing) {
        return Err(format!(
            "the drawing {} has a space: write `.` for an empty cell, and `,` between shapes",
            quote(item)
        ));
    }
    let items = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty());
    for item in items {
        let placed =
            orientations(&read(item)?).into_iter().filter_map(|it| first_place(board, &it));
        let placed = Vec::from_iter(placed);
        if placed.is_empty() {
            return Err(format!("the shape {} fits nowhere on this board", quote(item)));
        }
        for cells in placed {
            if !known.contains(&cells) {
                known.push(cells.clone());
                let label = labels.next().unwrap_or_default();
                extended.pieces.push(Piece { label, cells, lock: Lock::Free, group: 0 });
            }
        }
        if extended.pieces.len() > MOST_KINDS {
            return Err(format!(
                "these shapes and the puzzle's pieces are more than {MOST_KINDS}, the limit"
            ));
        }
    }
    if known.is_empty() {
        return Err("the list of shapes is empty: write it as in `1,2,L3` or `xx/x.`".to_owned());
    }
    Ok(extended)
}

/// A name, a rectangle such as `3x2`, or a drawing.
fn read(item: &str) -> Result<Shape, String> {
    let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(item));
    let drawing = named.map_or(item, |(_, drawing)| drawing);
    let side = |text: &str| {
        Some(text.parse::<usize>().ok()?.min(MAX_CELLS + 1) as isize).filter(|&it| it > 0)
    };
    let bar = item.strip_prefix(['I', 'i']).map(|length| (length, "1"));
    let rectangle = bar
        .or(item.split_once(['x', 'X']))
        .and_then(|(width, height)| side(width).zip(side(height)));
    let mut shape = Shape::new();
    if let Some((width, height)) = rectangle {
        shape.extend((0..height).flat_map(|row| (0..width).map(move |column| (row, column))));
    } else if drawing.chars().all(|c| "xX#./".contains(c)) {
        for (row, cells) in (0..).zip(drawing.split('/')) {
            shape.extend((0..).zip(cells.chars()).filter(|it| it.1 != '.').map(|it| (row, it.0)));
        }
    }
    if shape.is_empty() {
        let names = Vec::from_iter(NAMED.iter().map(|(name, _)| *name)).join(", ");
        return Err(format!(
            "there is no shape {}: use {names}, a bar such as I3, a rectangle such as 3x2, or a drawing such as `xx/x.`",
            quote(item)
        ));
    }
    Ok(shape)
}

fn orientations(shape: &Shape) -> Vec<Shape> {
    let image = |flips: usize| {
        let sign = |bit: usize| if flips >> bit & 1 == 0 { 1 } else { -1 };
        let turned = shape
            .iter()
            .map(|&(row, column)| if flips & 4 == 0 { (row, column) } else { (column, row) });
        let mut image =
            Vec::from_iter(turned.map(|(row, column)| (sign(0) * row, sign(1) * column)));
        image.cold_sort();
        let (top, left) = image[0];
        image.into_iter().map(|(row, column)| (row - top, column - left)).collect()
    };
    (0..8).map(image).collect()
}

/// The cells of `shape` at the first place where it lies on the floor.
fn first_place(board: &Board, shape: &Shape) -> Option<Vec<usize>> {
    (0..board.terrain.len()).map(|anchor| board.coordinates(anchor)).find_map(|(row, column)| {
        let cell = |(down, right): &(isize, isize)| board.cell_at((row + down, column + right));
        shape
            .iter()
            .map(|point| cell(point).filter(|&it| board.terrain[it] == Terrain::Floor))
            .collect()
    })
}
