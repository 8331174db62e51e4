//! Figures as an SVG drawing.

use unicode_width::UnicodeWidthStr;

use super::{Figure, escape, shapes};
use crate::space::sketch::Sketch;

/// The room around and between figures, and for a line of text. All lengths are in pixels.
pub const MARGIN: i32 = 24;
/// A generous width for one column of a title or caption.
pub const LETTER: i32 = 10;

/// Draws `figures` side by side under `title`.
pub fn drawing(title: &str, figures: &[Figure<Sketch>]) -> String {
    let mut body = String::new();
    let (mut width, mut tallest) = (MARGIN, 0);
    for Figure { caption, picture } in figures {
        body += &format!("<g transform=\"translate({width} {})\">\n", 3 * MARGIN);
        body += &format!("<text y=\"-8\">{}</text>\n", escape::xml(caption));
        body += &format!("<g font-weight=\"bold\">\n{}</g>\n</g>\n", shapes::all(picture));
        width += picture.width.max(caption.width() as i32 * LETTER) + MARGIN;
        tallest = tallest.max(picture.height);
    }
    document(title, (width, tallest + 4 * MARGIN), &body)
}

/// A white page with `title` above `body`. It is made wider if the title needs that.
pub fn document(title: &str, (width, height): (i32, i32), body: &str) -> String {
    // Bold capitals are wider still.
    let capitals = title.chars().filter(|it| it.is_uppercase()).count();
    let width = width.max((title.width() + capitals / 2) as i32 * LETTER + 2 * MARGIN);
    let (title, baseline) = (escape::xml(title), MARGIN + 8);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"16\">\n\
         <title>{title}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n\
         <text x=\"{MARGIN}\" y=\"{baseline}\" font-weight=\"bold\">{title}</text>\n\
         {body}</svg>\n"
    )
}
