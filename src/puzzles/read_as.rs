//! A puzzle in words: what was read, and why it has no solution.

use std::fmt;

use super::Puzzle;
use crate::syntax::fault::counted;

/// What a puzzle was taken to be, so that a misread file shows beside its result. It displays and
/// serialises as one line, whose wording is for people and may change.
///
/// ```
/// let read_as = statewave::formats::lookup("tiles:4x3")?.get(0)?.read_as();
/// assert_eq!(read_as.to_string(), "tiles, 4x3, 11 tiles; goal: the tiles in order, blank last");
/// # Ok::<(), statewave::formats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadAs {
    /// See [`Puzzle::kind`].
    pub family: &'static str,
    /// A board's width by its height, or the number of pegs or of sets.
    pub size: String,
    /// How many pieces there are, and of what kinds.
    pub pieces: String,
    /// The number of moves that a permutation puzzle defines, without their powers.
    pub generators: Option<usize>,
    /// The names of those moves, in order.
    pub generator_names: Vec<String>,
    /// Whether the inverse of one of those moves is not among them. The graph is then directed,
    /// under a metric that adds no inverses.
    pub lacks_inverses: bool,
    /// The goal, whether the file gave it or it was assumed. Rows and columns count from zero.
    pub goal: Option<String>,
}

/// Why a puzzle has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Every move keeps a parity in which the start and the goal differ.
    #[non_exhaustive]
    Parity {
        /// A goal that can be reached, by the name that [`Puzzle::with_goal`] takes.
        solvable_goal: Option<&'static str>,
    },
    /// The tiles lie in one line, so their order never changes.
    Order,
    /// The goal is outside the group that the moves generate.
    Group,
}

impl Puzzle {
    /// Its family, size, pieces and goal, in words.
    pub fn read_as(&self) -> ReadAs {
        self.rules.read_as()
    }

    /// Why it has no solution, if that is known without a search. A puzzle with no obstacle may
    /// still have no solution.
    ///
    /// ```
    /// use statewave::puzzles::Obstacle;
    ///
    /// let solved = statewave::formats::lookup("tiles:3x3")?.get(0)?;
    /// let swapped = solved.with_start("2 1 3 4 5 6 7 8 0")?;
    /// assert!(matches!(swapped.obstacle(), Some(Obstacle::Parity { .. })));
    /// # Ok::<(), statewave::formats::Error>(())
    /// ```
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.rules.obstacle()
    }
}

impl ReadAs {
    /// A puzzle with no generators.
    pub(crate) fn new(
        family: &'static str,
        size: String,
        pieces: String,
        goal: Option<String>,
    ) -> Self {
        Self {
            family,
            size,
            pieces,
            generators: None,
            generator_names: Vec::new(),
            lacks_inverses: false,
            goal,
        }
    }

    /// A puzzle on a board of `cells` cells in rows of `width`.
    pub(crate) fn on_board(
        family: &'static str,
        (width, cells): (usize, usize),
        pieces: String,
        goal: Option<String>,
    ) -> Self {
        Self::new(family, format!("{width}x{}", cells / width), pieces, goal)
    }

    /// Whether some generator cannot be undone by one move of the metric with this name.
    pub fn is_directed(&self, metric: &str) -> bool {
        self.lacks_inverses
            && !matches!(metric.parse(), Ok(super::Metric::Quarter | super::Metric::Half))
    }

    /// Every Rush Hour board of this `side` with at most `walls` walls.
    pub(crate) fn of_rush_universe(side: usize, walls: usize) -> Self {
        let pieces = format!("any cars and trucks, up to {}", counted(walls, "wall"));
        let goal = Some("the red car at the right edge".to_owned());
        Self::new("rush", format!("{side}x{side}"), pieces, goal)
    }

    /// Every board of this `width` and `height` with any polyominoes.
    pub(crate) fn of_shape_universe(width: usize, height: usize) -> Self {
        let goal = Some("the piece on the top left cell covers the bottom right one".to_owned());
        Self::new("blocks", format!("{width}x{height}"), "any polyominoes".to_owned(), goal)
    }
}

/// Where `cell` is on a board of this `width`.
pub(super) fn place(cell: usize, width: usize) -> String {
    format!("row {}, column {}", cell / width, cell % width)
}

impl fmt::Display for ReadAs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, {}, {}", self.family, self.size, self.pieces)?;
        if let Some(count) = self.generators {
            write!(formatter, ", {}", counted(count, "generator"))?;
        }
        match &self.goal {
            Some(goal) => write!(formatter, "; goal: {goal}"),
            None => formatter.write_str("; no goal"),
        }
    }
}

impl serde::Serialize for ReadAs {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Parity { .. } => "the start and the goal differ in parity, which no move changes",
            Self::Order => "tiles in one line cannot pass each other",
            Self::Group => "the goal is outside the group that the moves generate",
        })
    }
}
