//! The questions, asked of a [`Puzzle`] whose key width is known only once it is loaded.

use std::sync::Arc;

use state::Origin;
pub use state::State;

use crate::analysis::deepening::{Bounds, Tables};
use crate::analysis::{self, Enumeration, Error, Hardest, Options, Solution, Verdict};
use crate::cpu::Cpu;
use crate::distances::PatternSource;
use crate::puzzles::{AnySpace, Metric, Obstacle, Puzzle, ReadAs, SharedRules};
use crate::space::{Key, Space};

/// What a method that cannot return an error says when it is given another solver's state.
const FOREIGN_STATE: &str = "a solver takes only its own states";

/// A [`Puzzle`] under one metric, ready to be searched.
///
/// ```
/// use statewave::{Metric, Options, Solver, formats};
///
/// let klotski = formats::lookup("klotski")?.get(0)?;
/// let solution = Solver::new(&klotski, Some(Metric::Move))?.solve(&Options::default())?;
/// assert_eq!(solution.length, Some(81));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    puzzle: Puzzle,
    metric: Metric,
    space: Arc<AnySpace>,
    /// What its states carry, so that they can be told from those of another solver.
    origin: Arc<Origin>,
}

/// Whether a search of a list has all threads and all memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Company {
    Alone,
    BesideOthers,
}

/// Evaluates `$body` with `$space` bound to the space in `$any`, at whatever width it has.
macro_rules! with_space {
    ($any:expr, |$space:ident| $body:expr) => {{
        let any: &AnySpace = $any;
        match any {
            AnySpace::Bits64($space) => $body,
            AnySpace::Bits128($space) => $body,
            AnySpace::Bits256($space) => $body,
            AnySpace::Bits1152($space) => $body,
        }
    }};
}

pub(crate) use with_space;

/// Asks `$question` of `$any`, and turns the keys in its answer into states of `$solver`.
macro_rules! ask {
    ($solver:expr, $any:expr, $question:path, $options:expr) => {
        with_space!($any, |space| Ok($question(&**space, $options)?.map(|key| $solver.state(key))))
    };
}

mod after;
pub(crate) mod graph;
#[cfg(feature = "cli")]
pub(crate) mod play;
mod size;
mod state;

impl Solver {
    /// Prepares `puzzle` under `metric`, or under its default. Fails if it lacks that metric.
    pub fn new(puzzle: &Puzzle, metric: Option<Metric>) -> Result<Self, Error> {
        Ok(Self::under(puzzle, checked_metric(puzzle, metric)?))
    }

    /// `metric` is one that `puzzle` has.
    fn under(puzzle: &Puzzle, metric: Metric) -> Self {
        let space = Arc::new(puzzle.space(metric, Cpu::fastest()));
        let origin = Arc::new(Origin::new(puzzle.rules.clone(), metric, space.clone()));
        Self { puzzle: puzzle.clone(), metric, space, origin }
    }

    /// See [`Puzzle::read_as`].
    pub fn read_as(&self) -> ReadAs {
        self.puzzle.read_as()
    }

    /// See [`Puzzle::obstacle`].
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.puzzle.obstacle()
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// See [`enumerate`](crate::enumerate).
    pub fn enumerate(&self, options: &Options) -> Result<Enumeration<State>, Error> {
        ask!(self, &self.space_for(options), analysis::enumerate, &self.for_whole_graph(options))
    }

    /// See [`solve`](crate::solve).
    pub fn solve(&self, options: &Options) -> Result<Solution<State>, Error> {
        self.solve_sharing(&Bounds::default(), Company::Alone, options)
    }

    /// The same, with the pattern databases in `bounds`, to which it may add.
    pub(crate) fn solve_sharing(
        &self,
        bounds: &Bounds,
        company: Company,
        options: &Options,
    ) -> Result<Solution<State>, Error> {
        let cpu = if options.tuning.portable { Cpu::Portable } else { Cpu::fastest() };
        let pruned = self.puzzle.rules.solving_space(self.metric, cpu);
        let space = pruned.map_or_else(|| self.space_for(options), Arc::new);
        let source = &PatternSource::new(self, options);
        let tables = Some(Tables { bounds, source, is_alone: company == Company::Alone });
        with_space!(&space, |space| {
            Ok(analysis::solve_with(&**space, tables, options)?.map(|key| self.state(key)))
        })
    }

    /// See [`hardest`](crate::hardest).
    pub fn hardest(&self, options: &Options) -> Result<Hardest<State>, Error> {
        ask!(self, &self.space_for(options), analysis::hardest, &self.for_whole_graph(options))
    }

    /// See [`verify`](crate::verify).
    pub fn verify(&self, moves: &[&str]) -> Result<Verdict, Error> {
        with_space!(&self.space, |space| analysis::verify(&**space, moves))
    }

    /// The start.
    pub fn start(&self) -> State {
        with_space!(&self.space, |space| self.state(space.start()))
    }

    /// The states one move from `state`, in the family's order of moves. Fails if `state` is of a
    /// solver with other rules, another start or another metric.
    pub fn try_successors(&self, state: &State) -> Result<Vec<State>, Error> {
        self.check(state)?;
        with_space!(&self.space, |space| {
            let mut successors = Vec::new();
            space.successors(state.key(), &mut successors);
            Ok(successors.into_iter().map(|key| self.state(key)).collect())
        })
    }

    /// The same puzzle, under this solver's metric, started from `state`. Fails as
    /// [`Solver::try_successors`] does.
    pub fn try_puzzle_at(&self, state: &State) -> Result<Puzzle, Error> {
        self.check(state)?;
        Ok(self.with_rules(state.rules()))
    }

    /// The same for each state of a solution's path. Pieces keep their labels along it.
    pub fn try_puzzles_along(&self, path: &[State]) -> Result<Vec<Puzzle>, Error> {
        path.iter().try_for_each(|state| self.check(state))?;
        let rules = with_space!(&self.space, |space| {
            space.rules_along(&Vec::from_iter(path.iter().map(State::key)))
        });
        Ok(rules.into_iter().map(|rules| self.with_rules(rules)).collect())
    }

    /// [`Solver::try_successors`] for a state that is known to be this solver's.
    ///
    /// # Panics
    ///
    /// If `state` is of a solver with another puzzle or metric.
    #[track_caller]
    pub fn successors(&self, state: &State) -> Vec<State> {
        self.try_successors(state).expect(FOREIGN_STATE)
    }

    /// [`Solver::try_puzzle_at`] for a state that is known to be this solver's.
    ///
    /// # Panics
    ///
    /// If `state` is of a solver with another puzzle or metric.
    #[track_caller]
    pub fn puzzle_at(&self, state: &State) -> Puzzle {
        self.try_puzzle_at(state).expect(FOREIGN_STATE)
    }

    /// [`Solver::try_puzzles_along`] for states that are known to be this solver's.
    ///
    /// # Panics
    ///
    /// If a state is of a solver with another puzzle or metric.
    #[track_caller]
    pub fn puzzles_along(&self, path: &[State]) -> Vec<Puzzle> {
        self.try_puzzles_along(path).expect(FOREIGN_STATE)
    }

    pub(crate) fn has_lower_bound(&self) -> bool {
        with_space!(&self.space, |space| space.lower_bound().is_some())
    }

    /// The puzzle itself.
    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub(crate) fn space(&self) -> &AnySpace {
        &self.space
    }

    fn state<K: Key>(&self, key: K) -> State {
        State::new(key, self.origin.clone())
    }

    /// Refuses a state whose key could mean something else to this solver.
    fn check(&self, state: &State) -> Result<(), Error> {
        if state.is_of(&self.origin) {
            return Ok(());
        }
        Err(Error::Unsupported("the state is of another puzzle or another metric".to_owned()))
    }

    /// Its space, built again without special instructions if `options` ask for that.
    pub(crate) fn space_for(&self, options: &Options) -> Arc<AnySpace> {
        if options.tuning.portable {
            return Arc::new(self.puzzle.space(self.metric, Cpu::Portable));
        }
        self.space.clone()
    }

    fn with_rules(&self, rules: SharedRules) -> Puzzle {
        let Puzzle { name, credit, .. } = &self.puzzle;
        Puzzle {
            name: name.clone(),
            credit: credit.clone(),
            metric: Some(self.metric),
            ..Puzzle::of(rules)
        }
    }

    /// The raw space, so that a benchmark can run another search on the same moves.
    #[doc(hidden)]
    pub fn as_u64_space(&self) -> Option<&dyn Space<Key = u64>> {
        if let AnySpace::Bits64(space) = &*self.space { Some(&**space) } else { None }
    }
}

/// `metric`, or the default of `puzzle`. Fails if the puzzle lacks that metric, or is past the
/// limits under it.
pub(crate) fn checked_metric(puzzle: &Puzzle, metric: Option<Metric>) -> Result<Metric, Error> {
    let metric = metric.unwrap_or_else(|| puzzle.default_metric());
    if !puzzle.metrics().contains(&metric) {
        let known: Vec<_> = puzzle.metrics().iter().map(|metric| metric.name()).collect();
        let (kind, known) = (puzzle.kind(), known.join(", "));
        let message = format!("a {kind} puzzle has no `{metric}` metric; it has: {known}");
        return Err(Error::Unsupported(message));
    }
    puzzle.rules.refusal(metric).map_or(Ok(metric), |cause| Err(Error::Unsupported(cause)))
}
