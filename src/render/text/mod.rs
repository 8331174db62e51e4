//! Output for people.

mod answers;
mod board;
mod census;
mod histogram;
mod palette;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

pub use answers::{report, solution_line, verdict};
pub use census::census;

use super::escape::printable;
use super::{Figure, Listing};

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// What the reader's screen can show.
#[derive(Clone, Copy)]
pub struct Screen {
    pub colour: bool,
    /// Its width in columns.
    pub width: usize,
}

impl Screen {
    fn paint(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

/// A puzzle as it is set: its name, a line about it, and its start and goals.
pub fn puzzle(name: &str, about: &str, figures: Vec<Figure>, screen: Screen) -> String {
    let (name, about) = (screen.paint(STRONG, &printable(name)), printable(about));
    format!("{name}\n{about}\n\n{}", board::gallery(figures.into_iter(), screen))
}

/// The built-in puzzles, as a table.
pub fn catalogue(listings: &[Listing], screen: Screen) -> String {
    let width = listings.iter().map(|listing| listing.name.len()).max().unwrap_or(0);
    let kinds = listings.iter().map(|listing| listing.kind.len()).max().unwrap_or(0);
    let row = |name: &str, kind: &str, size: &str, metric: &str, credit: &str| {
        format!("{name:width$}  {kind:kinds$}  {size:5}  {metric:6}  {credit}")
            .trim_end()
            .to_owned()
    };
    let mut table = screen.paint(STRONG, &row("name", "kind", "size", "metric", "credit")) + "\n";
    for Listing { name, kind, rows, columns, metric, credit, .. } in listings {
        let credit = credit.as_deref().unwrap_or_default();
        table += &row(name, kind, &format!("{columns}x{rows}"), metric, credit);
        table.push('\n');
    }
    table
}

/// Pads `text` on the right to `width` columns of a terminal.
fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// Fills lines with `words`, breaking none of them.
fn wrap(words: &[String], width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words.iter().map(|word| printable(word)) {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < width => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
