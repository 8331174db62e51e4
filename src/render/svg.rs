//! Figures as an SVG drawing.

use unicode_width::UnicodeWidthStr;

use super::palette::Colour;
use super::{Figure, escape};
use crate::space::{Cell, Paint, Picture};

/// The side of a cell. All lengths are in pixels.
const CELL: usize = 40;
/// The room around and between figures, and for a line of text.
const MARGIN: usize = 24;
/// How far a piece stands back from the edge of its cells.
const INSET: usize = 2;
/// A generous width for one column of a title or caption.
const LETTER: usize = 10;

/// Draws `figures` side by side under `title`.
pub fn drawing(title: &str, figures: &[Figure]) -> String {
    let mut body = String::new();
    let (mut width, mut tallest) = (MARGIN, 0);
    for Figure { caption, picture } in figures {
        body += &format!("<g transform=\"translate({width} {})\">\n", 3 * MARGIN);
        body += &format!("<text y=\"-8\">{}</text>\n", escape::xml(caption));
        body += &board(picture);
        body += "</g>\n";
        let columns = picture.rows.first().map_or(0, Vec::len);
        width += (columns * CELL).max(caption.width() * LETTER) + MARGIN;
        tallest = tallest.max(picture.rows.len());
    }
    let width = width.max(title.width() * LETTER + 2 * MARGIN);
    let height = tallest * CELL + 4 * MARGIN;
    let (title, baseline) = (escape::xml(title), MARGIN + 8);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"16\" \
         shape-rendering=\"crispEdges\">\n\
         <title>{title}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n\
         <text x=\"{MARGIN}\" y=\"{baseline}\" font-weight=\"bold\">{title}</text>\n\
         {body}</svg>\n"
    )
}

fn board(picture: &Picture) -> String {
    let mut shapes = String::new();
    for (row, cells) in picture.rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let Some(colour) = Colour::behind(cell) else { continue };
            let [left, top, right, bottom] = insets(picture, row, column);
            let (x, y) = (column * CELL, row * CELL);
            shapes += &format!(
                "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"{}\"/>\n",
                x + left,
                y + top,
                CELL - left - right,
                CELL - top - bottom,
                colour.hex(),
            );
            let is_corner = left > 0 && top > 0;
            if is_corner && has_label(cell) {
                shapes += &label(cell, x, y);
            }
        }
    }
    shapes
}

/// Whether a cell's text says more than its colour. On plain ground only an orientation does.
fn has_label(cell: &Cell) -> bool {
    !matches!(cell.paint, Paint::Floor | Paint::Wall)
        || cell.text.starts_with(|c: char| c.is_ascii_digit() || c == '?')
}

/// The gap to the left of, above, right of and below a cell: none towards the rest of its piece.
fn insets(picture: &Picture, row: usize, column: usize) -> [usize; 4] {
    let paint = picture.rows[row][column].paint;
    if !matches!(paint, Paint::Piece(_) | Paint::KeyPiece(_)) {
        return [1; 4];
    }
    [(0, -1), (-1, 0), (0, 1), (1, 0)].map(|(down, across)| {
        let cells = picture.rows.get(row.wrapping_add_signed(down));
        let neighbour = cells.and_then(|cells| cells.get(column.wrapping_add_signed(across)));
        if neighbour.is_some_and(|cell| cell.paint == paint) { 0 } else { INSET }
    })
}

/// The text of the cell whose top left corner is at `x`, `y`, shrunk until it fits.
fn label(cell: &Cell, x: usize, y: usize) -> String {
    let size = (3 * CELL / 2 / cell.text.width().max(1)).clamp(1, CELL / 2);
    format!(
        "<text x=\"{}\" y=\"{}\" font-size=\"{size}\" text-anchor=\"middle\" fill=\"{}\">{}</text>\n",
        x + CELL / 2,
        y + CELL / 2 + size / 3,
        Colour::ink(cell).hex(),
        escape::xml(&cell.text),
    )
}
