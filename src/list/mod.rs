//! One question, asked of every puzzle of a list.

mod searcher;

use std::ops::ControlFlow;

pub(crate) use searcher::Searcher;

use crate::analysis::{Answer, Error, Options};
use crate::engine::MemorySize;
use crate::memory_cap::Cap;
use crate::{Metric, Puzzle, Solver, State};

/// What to ask of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// [`Solver::enumerate`].
    Enumerate,
    /// [`Solver::solve`].
    Solve,
    /// [`Solver::hardest`].
    Hardest,
}

/// Asks `question` of each of `puzzles`, under `metric` or each one's default, and passes the
/// answers to `deliver` in order, each with its index. Returns how many were passed.
///
/// A long list is searched one puzzle to a thread, each in its share of the memory. A puzzle that
/// does not fit in its share is searched again with all the threads and all the memory. Puzzles with
/// the same rules and goal share the pattern databases of `solve`.
///
/// The threads, the memory and the time limit of `options` are for the whole list. Once the time is
/// up, the interrupt flag is set or `deliver` breaks, no more searches start. Of several puzzles,
/// the first has the work directory `1` within [`Options::work_dir`], the next `2`, and so on.
/// `deliver` and the observer are called on any of the threads.
///
/// ```
/// use std::ops::ControlFlow;
/// use statewave::analysis::Answer;
/// use statewave::{Options, Question, formats, search_list};
///
/// let levels = formats::lookup("bloxorz:all")?;
/// let puzzles = (0..3).map(|index| levels.get(index)).collect::<Result<Vec<_>, _>>()?;
/// let mut lengths = Vec::new();
/// search_list(&puzzles, None, Question::Solve, &Options::default(), |_index, answer| {
///     if let Ok(Answer::Solution(solution)) = answer {
///         lengths.push(solution.length);
///     }
///     ControlFlow::Continue(())
/// });
/// assert_eq!(lengths, [Some(7), Some(17), Some(19)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn search_list(
    puzzles: &[Puzzle],
    metric: Option<Metric>,
    question: Question,
    options: &Options,
    mut deliver: impl FnMut(usize, Result<Answer<State>, Error>) -> ControlFlow<()> + Send,
) -> usize {
    let cap = Cap::on_searches(options.memory_budget());
    let searcher = Searcher::new(options.clone(), cap, puzzles.len());
    let search = |index: usize| {
        let number = (puzzles.len() > 1).then_some(index + 1);
        searcher.search(&Solver::new(&puzzles[index], metric)?, question, number)
    };
    let deliver = |index, answer| deliver(index, answer).continue_value().ok_or(index + 1);
    searcher.for_each(search, deliver).unwrap_or_else(|delivered| delivered)
}

impl MemorySize for Result<Answer<State>, Error> {
    fn bytes(&self) -> usize {
        /// Enough for a state of any width, with the name of a move.
        const STATE_BYTES: usize = 256;
        let (counts, states) = match self {
            Ok(Answer::Enumeration(it)) => (it.layers.len(), it.positions.as_ref().map(Vec::len)),
            Ok(Answer::Solution(it)) => (0, it.path.as_ref().map(Vec::len)),
            Ok(Answer::Hardest(it)) => (it.histogram.len(), it.positions.as_ref().map(Vec::len)),
            Err(_) => (0, None),
        };
        size_of::<Self>() + counts * size_of::<u64>() + states.unwrap_or(0) * STATE_BYTES
    }
}
