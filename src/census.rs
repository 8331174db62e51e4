//! The census, asked of a [`Puzzle`]'s pieces, of all shapes, or of all Rush Hour.

use std::ops::RangeInclusive;

use crate::analysis::census::{self, Survey, Wanted};
use crate::analysis::{Error, Findings, GoalFindings, Options, Position, Symmetry};
use crate::cpu::Cpu;
use crate::puzzles::census::{CensusSettings, CensusSpace, Layouts, PieceCensus};
use crate::puzzles::{Metric, Puzzle, ReadAs, family_of};
use crate::solver::checked_metric;
use crate::space::universe;

/// A survey of every layout of a board, reachable or not, which finds the hardest that it can hold.
///
/// ```
/// use statewave::{Census, Options, formats};
///
/// let klotski = formats::lookup("klotski")?.get(0)?;
/// let found = Census::new(&klotski, None)?.run(&Options::default())?;
/// assert_eq!(found.layouts, Some(65_880));
/// assert_eq!(found.totals.and_then(|totals| totals.distance), Some(93));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Census {
    scope: Scope,
    metric: Metric,
    empty: Option<RangeInclusive<usize>>,
    shapes: Option<String>,
    diameter: bool,
    goals: bool,
}

#[derive(Clone, Debug)]
enum Scope {
    /// The pieces of a puzzle on its board.
    Pieces(Puzzle),
    /// All boards of the family of `kind` that have this width and height.
    Universe { kind: &'static str, size: [usize; 2], walls: usize },
}

/// The hardest layout of one component: of several, the first in the family's order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The puzzle that starts from it.
    pub puzzle: Puzzle,
    /// Its distance to the goal.
    pub distance: usize,
    /// The number of layouts in the component.
    pub component: u64,
}

impl Census {
    /// The layouts of the pieces of `puzzle` on its board, under `metric` or its default. A locked
    /// piece may lie in any row or column. Fails unless it is sliding blocks or Rush Hour.
    pub fn new(puzzle: &Puzzle, metric: Option<Metric>) -> Result<Self, Error> {
        piece_census(puzzle)?;
        Ok(Self::of(Scope::Pieces(puzzle.clone()), checked_metric(puzzle, metric)?))
    }

    /// Neil Bickford's universe, under `metric` or by moves: every partition of a board into polyominoes
    /// and empty cells. The piece that covers the top left cell must come to cover the bottom right one.
    ///
    /// ```
    /// let found = statewave::Census::shapes(3, 3, None).run(&statewave::Options::default())?;
    /// let by_pieces = found.hardest_by_pieces.into_iter().flatten().flatten();
    /// assert!(by_pieces.map(|it| it.distance).eq([1, 2, 5, 10, 14, 22, 18, 13]));
    /// # Ok::<(), statewave::Error>(())
    /// ```
    pub fn shapes(width: usize, height: usize, metric: Option<Metric>) -> Self {
        let scope = Scope::Universe { kind: "blocks", size: [width, height], walls: 0 };
        Self::of(scope, metric.unwrap_or(Metric::Move))
    }

    /// Michael Fogleman's universe of Rush Hour boards of side `size` with at most `walls` walls,
    /// under `metric` or by slides.
    pub fn rush(size: usize, walls: usize, metric: Option<Metric>) -> Self {
        Self::of(
            Scope::Universe { kind: "rush", size: [size; 2], walls },
            metric.unwrap_or(Metric::Slide),
        )
    }

    fn of(scope: Scope, metric: Metric) -> Self {
        Self { scope, metric, empty: None, shapes: None, diameter: false, goals: false }
    }

    /// Keeps the pieces that the goal names, and takes any numbers of the other kinds that leave a
    /// number of cells within `empty` uncovered.
    #[must_use]
    pub fn vary(self, empty: RangeInclusive<usize>) -> Self {
        Self { empty: Some(empty), ..self }
    }

    /// Also [varies](Self::vary) the shapes of `list`, in every orientation. It has names such as `1`,
    /// `2`, `I3`, `L3`, `O4` or `T4`, or drawings such as `xx/x.`, separated by commas.
    #[must_use]
    pub fn with_shapes(self, list: &str) -> Self {
        Self { shapes: Some(list.to_owned()), empty: self.empty.or(Some(0..=usize::MAX)), ..self }
    }

    /// Also takes every place of the one piece that the goal names as a goal, in the same pass.
    #[must_use]
    pub fn with_goals(self) -> Self {
        Self { goals: true, ..self }
    }

    /// Also finds the longest of all shortest paths, and its two ends.
    #[must_use]
    pub fn with_diameter(self) -> Self {
        Self { diameter: true, ..self }
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// What its puzzle was read as, or else its universe in words.
    pub fn read_as(&self) -> ReadAs {
        match self.scope {
            Scope::Pieces(ref puzzle) => puzzle.read_as(),
            Scope::Universe { kind: "rush", size: [side, _], walls } => {
                ReadAs::of_rush_universe(side, walls)
            }
            Scope::Universe { size: [width, height], .. } => {
                ReadAs::of_shape_universe(width, height)
            }
        }
    }

    /// Takes the census. A universe that cannot fit is refused as [`Error::TooManyLayouts`].
    pub fn run(&self, options: &Options) -> Result<Findings<Puzzle>, Error> {
        self.take(options, None, &mut |_| ())
    }

    /// The same, passing `sink` a record of each solvable component whose hardest layout is at least
    /// `min_distance` from the goal; for [`Census::rush`], of each minimal one. For [`Census::shapes`],
    /// only layouts whose key piece is at the top left count as hardest.
    ///
    /// Records come one at a time from any thread, in an order that the options do not change. A
    /// resumed census passes them all again, from the first. Of several ranks, only rank 0 gets any.
    pub fn run_with_records(
        &self,
        options: &Options,
        min_distance: usize,
        mut sink: impl FnMut(Record) + Send,
    ) -> Result<Findings<Puzzle>, Error> {
        self.take(options, Some(min_distance), &mut sink)
    }

    fn take(
        &self,
        options: &Options,
        records_from: Option<usize>,
        sink: &mut (dyn FnMut(Record) + Send),
    ) -> Result<Findings<Puzzle>, Error> {
        let space = self.space(options)?;
        let (name, credit) = match &self.scope {
            Scope::Pieces(puzzle) => (puzzle.name.clone(), puzzle.credit.clone()),
            Scope::Universe { .. } => (None, None),
        };
        let titled = |rules| Puzzle {
            name: name.clone(),
            credit: credit.clone(),
            metric: Some(self.metric),
            ..Puzzle::of(rules)
        };
        let puzzle = |code: &[u8]| titled(space.rules_at(code));
        let goals = self.goals.then(|| space.goals()).transpose().map_err(Error::Unsupported)?;
        let wanted = Wanted { records_from, diameter: self.diameter, goals: self.goals };
        let mut pass = |universe::Record { distance, component, layout }| {
            sink(Record { puzzle: puzzle(&layout), distance, component });
        };
        let Survey { findings, classes, diameter_ends } = match space.layouts() {
            Layouts::Sets(sets) => census::of_sets(sets, wanted, options, &mut pass),
            Layouts::Tasks(tasks) => census::of_tasks(tasks, wanted, options, &mut pass),
        }?;

        let class = |number: usize| classes.get(number).and_then(Option::as_ref);
        let for_goal = |(number, goal)| GoalFindings {
            goal,
            distance: class(number).map(|it| it.distance),
            count: class(number).map_or(0, |it| it.count),
            position: class(number).map(|it| titled(space.rules_for_goal(&it.first, number))),
        };
        let of_pieces = |number| {
            class(number).map(|it| Position { state: puzzle(&it.first), distance: it.distance })
        };
        let is_complete = findings.run.is_complete();
        Ok(Findings {
            hardest_by_pieces: space
                .most_pieces()
                .filter(|_| is_complete)
                .map(|most| (0..most).map(of_pieces).collect()),
            goals: goals
                .filter(|_| is_complete)
                .map(|all| all.into_iter().enumerate().map(for_goal).collect()),
            diameter_puzzle: diameter_ends
                .and_then(|[start, goal]| space.rules_between(&start, &goal))
                .map(titled),
            ..findings.map(|code| puzzle(&code))
        })
    }

    fn space(&self, options: &Options) -> Result<Box<dyn CensusSpace>, Error> {
        let settings = CensusSettings {
            metric: self.metric,
            empty: self.empty.clone(),
            shapes: self.shapes.clone(),
            folds: options.symmetry != Symmetry::Off,
            cpu: if options.tuning.portable { Cpu::Portable } else { Cpu::fastest() },
        };
        let space = match self.scope {
            Scope::Pieces(ref puzzle) => piece_census(puzzle)?.layouts(&settings),
            Scope::Universe { kind, size, walls } => {
                let family = family_of(kind).expect("the constructor names a listed family");
                family.universe(size, walls, &settings)
            }
        };
        space.map_err(Error::Unsupported)
    }
}

fn piece_census(puzzle: &Puzzle) -> Result<&dyn PieceCensus, Error> {
    puzzle.rules.census().ok_or_else(|| {
        let kind = puzzle.kind();
        Error::Unsupported(format!("a census is of sliding blocks or Rush Hour, not of {kind}"))
    })
}
