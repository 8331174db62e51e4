//! Discs of rising width on top of each other, seen from the side.

use super::{Grid, RIM};
use crate::puzzles::permutation::Piece;
use crate::space::sketch::{Mark, Outline, Sketch, Tone};
use crate::space::{Paint, Picture};

/// The height of a disc, with the gap above it.
const LEVEL: i32 = 18;
const NARROWEST: i32 = 26;
const BASE: i32 = 6;

/// Room for `columns` stacks of all the `discs`.
struct Stand {
    discs: usize,
    columns: usize,
    /// How much wider each disc is than the one before.
    growth: i32,
}

impl Stand {
    fn new(discs: usize, columns: usize, widest: i32) -> Self {
        Self { discs, columns, growth: (widest / discs.max(1) as i32 / 2 * 2).clamp(2, 24) }
    }

    fn width_of(&self, disc: usize) -> i32 {
        NARROWEST + self.growth * disc as i32
    }

    /// The middle of the disc at `row`, counted from the top of a full stack.
    fn place(&self, column: usize, row: usize) -> [i32; 2] {
        let pitch = self.width_of(self.discs);
        [RIM + pitch * column as i32 + pitch / 2, 2 * RIM + LEVEL * row as i32 + LEVEL / 2]
    }

    fn base(&self) -> Sketch {
        let width = self.width_of(self.discs) * self.columns as i32 + 2 * RIM;
        let height = LEVEL * self.discs as i32 + 3 * RIM + BASE;
        let outline = Outline::Box { width, height: BASE, radius: BASE / 2 };
        let base = Mark::new(outline, Tone::Frame, [width / 2, height - RIM]);
        Sketch { width, height, ground: vec![base], ..Sketch::default() }
    }

    fn disc(&self, disc: usize, place: [i32; 2]) -> Mark {
        let outline = Outline::Box { width: self.width_of(disc), height: LEVEL - 4, radius: 7 };
        Mark::new(outline, Tone::ranked(disc, self.discs), place).labelled(disc + 1)
    }
}

/// A stack on a rod for each column of `picture`.
pub fn towers(picture: &Picture) -> Sketch {
    let Grid { rows, columns } = Grid::of(picture);
    let stand = Stand::new(rows, columns, 64);
    let mut sketch = stand.base();
    let rod = Outline::Box { width: BASE, height: sketch.height - RIM, radius: BASE / 2 };
    for column in 0..columns {
        let place = [stand.place(column, 0)[0], (sketch.height - RIM) / 2];
        sketch.ground.push(Mark::new(rod.clone(), Tone::Frame, place));
        for (row, cells) in picture.rows.iter().enumerate() {
            if let Paint::Piece(disc) = cells[column].paint {
                sketch.pieces.push(stand.disc(disc, stand.place(column, row)));
            }
        }
    }
    sketch
}

/// One stack from the top down. A disc that `has_sides` is dark below, unless it is turned over.
pub fn pile(pattern: &[Piece], has_sides: bool) -> Sketch {
    let stand = Stand::new(pattern.len(), 1, 150);
    let mut sketch = stand.base();
    for (row, piece) in pattern.iter().enumerate() {
        let (disc, [x, y]) = (usize::from(piece.number), stand.place(0, row));
        sketch.pieces.push(stand.disc(disc, [x, y]));
        if has_sides {
            let side = if piece.orientation == Some(1) { -6 } else { 6 };
            let crust = Outline::Box { width: stand.width_of(disc) - 6, height: 3, radius: 1 };
            sketch.pieces.push(Mark::new(crust, Tone::Ink, [x, y + side]));
        }
    }
    sketch
}
