//! The marks of a sketch as SVG elements, for drawings and pages alike.

use unicode_width::UnicodeWidthStr;

use super::escape;
use super::rgb::Rgb;
use crate::space::sketch::{CELL, Form, Mark, Outline, Sketch, Tone};

/// How far a piece's edge shows below it.
const DEPTH: i32 = 2;
/// The radius of the corners of joined cells, and how far they are inset from their squares.
const ROUNDING: i32 = 6;
const INSET: i32 = 2;

/// Every mark of `sketch`.
pub fn all(sketch: &Sketch) -> String {
    marks(&sketch.ground) + &marks(&sketch.pieces)
}

pub fn marks(marks: &[Mark]) -> String {
    let draw = |mark: &Mark| {
        let label = match escape::xml(&mark.label) {
            text if text.is_empty() => text,
            text => {
                format!("<text font-size=\"{}\" {}>{text}</text>", font_size(mark), ink(&mark.form))
            }
        };
        format!(
            "<g transform=\"translate({} {})\">{}{label}</g>\n",
            mark.x,
            mark.y,
            body(&mark.form)
        )
    };
    marks.iter().map(draw).collect()
}

/// Whether `form` is shown and hidden at once between positions. Any other slides.
pub fn is_flat(form: &Form) -> bool {
    matches!(form.tone, Tone::Floor | Tone::Restricted | Tone::Trigger | Tone::Side(_))
}

/// A form at the origin, with an empty label.
pub fn blank(form: &Form) -> String {
    let class = if is_flat(form) { " class=\"flat\"" } else { "" };
    format!("<g{class}>{}<text {}></text></g>\n", body(form), ink(form))
}

/// The size at which the label of `mark` fits it.
pub fn font_size(mark: &Mark) -> i32 {
    let (width, height) = match mark.form.outline {
        Outline::Box { width, height, .. } => (width, height),
        _ => (CELL - 2 * INSET, CELL - 2 * INSET),
    };
    (3 * width / 2 / mark.label.width().max(1) as i32).clamp(1, 16.min(height - 3).max(1))
}

fn ink(form: &Form) -> String {
    let ground = class(form.tone).map_or(String::new(), |name| format!(" class=\"on-{name}\""));
    format!("dy=\".35em\" text-anchor=\"middle\" fill=\"{}\"{ground}", Rgb::ink(form.tone))
}

fn body(Form { outline, tone }: &Form) -> String {
    let colour = Rgb::of(*tone);
    let class = class(*tone).map_or(String::new(), |name| format!(" class=\"{name}\""));
    match tone {
        Tone::Piece(_) | Tone::KeyPiece(_) | Tone::Ranked(_) => {
            let edge = shape(
                outline,
                colour.shaded(),
                &format!(" transform=\"translate(0 {})\"", DEPTH / 2),
            );
            edge + &shape(outline, colour, &format!(" transform=\"translate(0 -{})\"", DEPTH / 2))
        }
        Tone::Absent => {
            let dashes = " fill-opacity=\".12\" stroke-width=\"1.5\" stroke-dasharray=\"4 4\"";
            shape(outline, colour, &format!(" stroke=\"{colour}\"{dashes}"))
        }
        Tone::Target => shape(outline, colour, " opacity=\".25\""),
        _ => shape(outline, colour, &class),
    }
}

/// The CSS class of a tone whose colour changes on a dark page.
fn class(tone: Tone) -> Option<&'static str> {
    match tone {
        Tone::Frame => Some("frame"),
        Tone::Floor => Some("floor"),
        Tone::Wall => Some("wall"),
        _ => None,
    }
}

fn shape(outline: &Outline, colour: Rgb, more: &str) -> String {
    let stroked = |path: &str, width: i32| {
        format!(
            "<path d=\"{path}\" fill=\"{colour}\" stroke=\"{colour}\" stroke-width=\"{width}\" \
             stroke-linejoin=\"round\" stroke-linecap=\"round\"{more}/>"
        )
    };
    match outline {
        &Outline::Box { width, height, radius } => {
            let [x, y] = [width, height].map(|length| -f64::from(length) / 2.0);
            format!(
                "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" \
                 fill=\"{colour}\"{more}/>"
            )
        }
        Outline::Cells(cells) => stroked(&joined(cells), 2 * ROUNDING),
        Outline::Cross => stroked("M-8-8 8 8M8-8-8 8", 6),
    }
}

/// Rectangles that merge into one shape under a thick round stroke: from each cell to the next on its
/// right, to the next below, and over any square of four.
fn joined(cells: &[[i32; 2]]) -> String {
    let half = CELL / 2 - INSET - ROUNDING;
    let mut path = String::new();
    for &[x, y] in cells {
        let has = |across, down| cells.contains(&[x + across, y + down]);
        let (right, below) = (i32::from(has(1, 0)), i32::from(has(0, 1)));
        let is_whole = right * below == 0 || has(1, 1);
        let spans = if is_whole { vec![[right, below]] } else { vec![[1, 0], [0, 1]] };
        for [width, height] in spans.into_iter().map(|span| span.map(|far| 2 * half + far * CELL)) {
            path += &format!("M{} {}h{width}v{height}h-{width}z", x * CELL - half, y * CELL - half);
        }
    }
    path
}
