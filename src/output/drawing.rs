//! Drawings of a puzzle's start and goals, of a solution, and of a depth table.

use std::iter;

use crate::analysis::Enumeration;
use crate::render::animation::{self, Move};
use crate::render::{Figure, Screen, chart, page, svg, text};
use crate::{Puzzle, Solver};

impl Puzzle {
    /// Draws the start and the goals under `title`, for a terminal.
    ///
    /// ```
    /// use statewave::{formats, render::Screen};
    ///
    /// let text = formats::lookup("tiles:3x3")?.get(0)?.draw_text("Eight", Screen::default());
    /// assert!(text.starts_with("Eight\ntiles, step metric"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn draw_text(&self, title: &str, screen: Screen) -> String {
        let credit = self.credit().map(|credit| format!("; credit: {credit}")).unwrap_or_default();
        let about = format!("{}, {} metric{credit}", self.kind(), self.default_metric());
        let figures = figures(self.picture(), self.goal_pictures());
        text::puzzle(title, &about, &self.read_as(), self.default_metric().name(), figures, screen)
    }

    /// Draws the start and the goals under `title`, as an SVG document.
    ///
    /// ```
    /// let svg = statewave::formats::lookup("klotski")?.get(0)?.draw_svg("Klotski");
    /// assert!(svg.starts_with("<svg ") && svg.contains("<title>Klotski</title>"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn draw_svg(&self, title: &str) -> String {
        svg::drawing(title, &figures(self.rules.sketch(), self.goal_sketches()))
    }
}

impl Solver {
    /// Draws a solution's `moves` under `title`, as an SVG document that plays them with no script. Of a
    /// very long one it has the first 20,000 moves. `None` if a move is illegal.
    ///
    /// ```
    /// use statewave::{Options, Solver, formats};
    ///
    /// let solver = Solver::new(&formats::lookup("simplicity")?.get(0)?, None)?;
    /// let moves = solver.solve(&Options::default())?.moves.unwrap_or_default();
    /// let svg = solver.animate_svg(&moves, "Simplicity");
    /// assert!(svg.is_some_and(|svg| svg.contains("<animateTransform")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn animate_svg(&self, moves: &[String], title: &str) -> Option<String> {
        let path = self.path_of(&Vec::from_iter(moves.iter().map(String::as_str)))?;
        let (length, (names, boards)) =
            (path.len() - 1, self.playback(Some((&path, moves)), page::MOST_MOVES));
        let (counts, boards) = self.steps_along(&names).unwrap_or((vec![1; names.len()], boards));
        let mut sketches = boards.iter().map(|board| board.rules.sketch());
        let start = sketches.next()?;
        let moves = names.iter().zip(counts);
        let mut moves = moves
            .map(|(name, count)| Move { name, steps: sketches.by_ref().take(count).collect() });
        Some(animation::document(title, &start, length, &mut moves))
    }
}

impl<K> Enumeration<K> {
    /// Draws the states at each depth as a bar chart under `title`, as an SVG document.
    ///
    /// ```
    /// use statewave::{Options, Solver, formats};
    ///
    /// let solver = Solver::new(&formats::lookup("hanoi:2,3")?.get(0)?, None)?;
    /// let svg = solver.enumerate(&Options::default())?.draw_svg("Two discs");
    /// assert!(svg.contains("<title>4 states at depth 3</title>"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn draw_svg(&self, title: &str) -> String {
        chart::depths(title, &self.layers, self.mean().zip(self.deviation()))
    }
}

/// The start, then each goal.
fn figures<P>(start: P, goals: Vec<P>) -> Vec<Figure<P>> {
    let captions = ["start", "goal"].into_iter().chain(iter::repeat("or"));
    let figure = |(caption, picture): (&str, P)| Figure { caption: caption.to_owned(), picture };
    captions.zip(iter::once(start).chain(goals)).map(figure).collect()
}
