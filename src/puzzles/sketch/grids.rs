//! The boards whose pieces each fill one cell of their picture.

use super::Grid;
use crate::space::sketch::{CELL, Mark, Outline, Sketch, Tone};
use crate::space::{Cell, Paint, Picture};

/// Numbered tiles in a tray.
pub fn tiles(picture: &Picture) -> Sketch {
    let grid = Grid::of(picture);
    let mut sketch = grid.tray();
    for (place, cell) in cells(picture) {
        sketch.ground.push(grid.square(place, Tone::Floor));
        if let Paint::Piece(number) = cell.paint {
            let tone = Tone::ranked(number, grid.rows * grid.columns - 1);
            sketch.pieces.push(grid.square(place, tone).labelled(&cell.text));
        }
    }
    sketch
}

/// Pegs in the holes of a board.
pub fn pegs(picture: &Picture) -> Sketch {
    let grid = Grid::of(picture);
    let mut sketch = grid.blank();
    let holes = cells(picture).filter(|(_, cell)| cell.paint != Paint::Void);
    let places = Vec::from_iter(holes.clone().map(|(place, _)| place));
    sketch.ground.extend((!places.is_empty()).then(|| grid.slab(&places, Tone::Frame)));
    for (place, cell) in holes {
        sketch.ground.push(Mark::new(Outline::disc(12), Tone::Floor, grid.centre(place)));
        if cell.paint != Paint::Floor {
            let outline = Outline::disc(CELL - 14);
            sketch.pieces.push(Mark::new(outline, Tone::KeyPiece(0), grid.centre(place)));
        }
    }
    sketch
}

/// Rows of numbered pieces, and of figures about them, which hang just below their pieces.
pub fn rows(picture: &Picture) -> Sketch {
    let grid = Grid::of(picture);
    let mut sketch = grid.tray();
    for (place, cell) in cells(picture) {
        let figure = |tone| {
            let [x, y] = grid.centre(place);
            Mark::new(Outline::disc(CELL / 2), tone, [x, y - CELL / 4 + 2])
        };
        let mark = match cell.paint {
            Paint::Void => continue,
            Paint::Piece(_) => {
                let number = cell.text.parse().unwrap_or(1_usize);
                grid.square(place, Tone::ranked(number.saturating_sub(1), grid.columns))
            }
            Paint::Restricted => figure(Tone::Restricted),
            _ => figure(Tone::Floor),
        };
        sketch.pieces.push(mark.labelled(&cell.text));
    }
    sketch
}

fn cells(picture: &Picture) -> impl Iterator<Item = (usize, &Cell)> + Clone {
    picture.rows.iter().flatten().enumerate()
}
