//! A shortest solution.

use super::choice::{self, QuestionSpace, Workload};
use super::deepening::{self, Bounded, Tables};
use super::move_names::MoveNames;
use super::outcome::SolveOutcome;
use super::{Solution, bitmaps, symmetry, tables};
use crate::engine::{DynKey, Error, Limit, Log, Options, Question, Typed};
use crate::space::tree::KeyTree;
use crate::space::{Key, Notation, Space};

/// The moves that are named at a time, where the notation allows it.
const NAMED_MOVES: usize = 1024;
/// About the memory of a move's name as a `String`.
const NAME_BYTES: usize = 64;

/// Finds the shortest solution whose moves come first in the puzzle's order, or proves that there
/// is none.
///
/// Unless it is told otherwise, it searches breadth-first on the table engine: from both ends, if the
/// space lists its [goal states](Space::goal_states) and can be searched backwards. If the space has
/// a [lower bound](Space::lower_bound), iterative deepening takes over where that should be faster.
pub fn solve<K: Key>(space: &dyn Space<Key = K>, options: &Options) -> Result<Solution<K>, Error> {
    solve_with(space, None, options)
}

/// The same, with the pattern databases of `tables`.
pub(crate) fn solve_with<K: Key>(
    space: &dyn Space<Key = K>,
    tables: Option<Tables>,
    options: &Options,
) -> Result<Solution<K>, Error> {
    let mut options = options.clone();
    let in_parts = options.names_only && space.notation().is_some_and(Notation::is_history_free);
    if !in_parts && options.result_bytes_per_layer > 0 {
        options.result_bytes_per_layer += (size_of::<K>() + NAME_BYTES) as u64;
    }
    let tree = space.lower_bound().map(|bound| KeyTree { space, bound });
    let bounded = tree.as_ref().map(|tree| Bounded {
        tree,
        is_solvable: Box::new(|| tree.bound.is_solvable()),
        tables: tree.bound.planner().zip(tables),
    });
    let (solution, keys) = answer(&Typed(space), bounded, &options)?;
    let mut solution = solution.map(DynKey::into_typed);
    let Some(keys) = keys else { return Ok(solution) };
    let states = |first: usize, moves: usize| {
        let state = |index| keys.get(index).map(|words| K::from_words(|at| words[at]));
        (first..keys.len()).take(moves + 1).map(state).collect::<Result<Vec<K>, _>>()
    };
    if !options.names_only {
        let path = states(0, keys.len())?;
        solution.moves = space.notation().map(|notation| notation.name_moves(&path));
        solution.path = Some(path);
    } else if let Some(notation) = space.notation() {
        let names = solution.names.insert(MoveNames::default());
        let part = if in_parts { NAMED_MOVES } else { keys.len() };
        for first in (0..keys.len()).step_by(part) {
            notation.name_moves(&states(first, part)?).iter().for_each(|name| names.push(name));
        }
    }
    Ok(solution)
}

/// The solution without its path and its moves, and the keys of that path.
fn answer(
    space: &dyn QuestionSpace,
    bounded: Option<Bounded>,
    options: &Options,
) -> Result<(Solution<DynKey>, Option<Log>), Error> {
    let folding = symmetry::keeping_goal(space, "solve", options)?;
    let question = Question::Solve { count: options.count_solutions };
    let sources = || Some(vec![space.goal_states()?]);
    let workload =
        Workload { question, sources: &sources, folding: &folding, is_exhaustive: false };
    let breadth_first = &|options: &Options| {
        choice::with_engine(space, &workload, options, |engine, options| match engine {
            Some(engine) => bitmaps::solve::run(engine, options),
            None => {
                let group = folding.group.clone();
                tables::solve::run(space.table_engine(group, question, options)?, options)
            }
        })
    };
    let (outcome, mut run, effort) = deepening::solve(space, bounded, breadth_first, options)?;
    let SolveOutcome { mut lower_bound, answer: mut outcome, .. } = outcome;
    // A checkpoint may be deeper than this run was asked to go.
    let beyond = options.max_depth.map(|most| most.saturating_add(1));
    if let Some(beyond) = beyond.filter(|&beyond| lower_bound >= beyond) {
        (outcome, lower_bound, run.stopped_by) = (None, beyond, Some(Limit::Depth));
    }
    let solvable = outcome.as_ref().map(Option::is_some);
    let (path, solutions) = outcome.flatten().map(|answer| (answer.path, answer.solutions)).unzip();
    let solution = Solution {
        solvable,
        length: path.as_ref().map(|path| path.len() - 1),
        lower_bound: (solvable != Some(false)).then_some(lower_bound),
        moves: None,
        names: None,
        path: None,
        solutions: solutions.flatten(),
        nodes: effort.map(|effort| effort.nodes),
        table_time: effort.map(|effort| effort.table_time),
        run,
    };
    Ok((solution, path))
}
