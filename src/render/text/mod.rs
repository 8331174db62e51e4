//! Output for people.

#[cfg(feature = "cli")]
mod answers;
mod board;
#[cfg(feature = "cli")]
mod cache;
#[cfg(feature = "cli")]
mod catalogue;
#[cfg(feature = "cli")]
mod census;
#[cfg(feature = "cli")]
mod histogram;
mod palette;
#[cfg(feature = "cli")]
mod table;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

#[cfg(feature = "cli")]
pub use answers::{list_reading, report, solution_line, stopped, verdict};
#[cfg(feature = "cli")]
pub use cache::{cache, cleared_cache};
#[cfg(feature = "cli")]
pub use catalogue::catalogue;
#[cfg(feature = "cli")]
pub use census::census;
#[cfg(feature = "cli")]
pub use histogram::Rows;
#[cfg(feature = "cli")]
pub use table::{table, tabulation, write_reply};

use super::Figure;
use super::escape::printable;
use crate::puzzles::{Metric, ReadAs};

/// The most generators that are named.
const MAX_GENERATORS: usize = 16;

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// What the reader's screen can show. The default is 80 columns with no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screen {
    /// Whether it takes the escape sequences of a 256-colour terminal.
    pub colour: bool,
    /// Its width in columns.
    pub width: usize,
}

impl Default for Screen {
    fn default() -> Self {
        Self { colour: false, width: 80 }
    }
}

impl Screen {
    fn paint(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

/// A puzzle's name, a line about it, what it was read as, and its start and goals.
pub fn puzzle(
    name: &str,
    about: &str,
    read_as: &ReadAs,
    metric: &str,
    figures: Vec<Figure>,
    screen: Screen,
) -> String {
    let (name, about) = (screen.paint(STRONG, &printable(name)), printable(about));
    let boards = board::gallery(figures.into_iter(), screen);
    format!("{name}\n{about}\n{}\n{boards}", reading(read_as, metric, screen))
}

/// The line that says what was read, and one for the generators if there are any.
fn reading(read_as: &ReadAs, metric: &str, screen: Screen) -> String {
    let lines = [format!("read as {read_as}")].into_iter().chain(generators(read_as, metric));
    lines.map(|line| screen.paint(FAINT, &printable(&line)) + "\n").collect()
}

/// Which moves a permutation puzzle has under the `metric` with this name.
fn generators(read_as: &ReadAs, metric: &str) -> Option<String> {
    let mut names = Vec::from_iter(read_as.generator_names.iter().map(String::as_str));
    if read_as.generators? > MAX_GENERATORS {
        names.splice(MAX_GENERATORS - 2..names.len() - 1, ["..."]);
    }
    let remark = match metric.parse() {
        Ok(Metric::Half) => ", and all their powers",
        Ok(Metric::Quarter) => ", and their inverses",
        _ if read_as.is_directed(metric) => ", with no inverses added: the graph is directed",
        _ => "",
    };
    Some(format!("generators: {}{remark}", names.join(" ")))
}

/// Pads `text` on the right to `width` columns of a terminal.
fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}
