//! The searches and the layout behind the report page.

use std::time::Instant;

use rayon::prelude::*;

use crate::analysis::graph::{StateGraph, layout};
use crate::analysis::{Answer, Enumeration, Hardest, Options, Solution};
use crate::engine::StopCheck;
use crate::graph::GraphSearches;
use crate::render::page::{self, DrawnGraph, Page};
use crate::{Graph, GraphError, Question, Solver, State};

/// What laying out a graph and writing it into a page take, for each state, piece on a board and arc.
const STATE_BYTES: u64 = 400;
const PIECE_BYTES: u64 = 16;
const ARC_BYTES: u64 = 48;

impl Solver {
    /// A web page about the puzzle that needs no other file: its statistics, a solution to play,
    /// its hardest positions and, up to 200,000 states, its graph.
    ///
    /// It takes several searches, and the limits of `options` cover them all. The observer may be
    /// called on any of the threads.
    ///
    /// ```
    /// use statewave::{Options, Solver, formats};
    ///
    /// let solver = Solver::new(&formats::lookup("hanoi:3,3")?.get(0)?, None)?;
    /// let html = solver.report("Three discs", &Options::default())?;
    /// assert!(html.contains("Three discs") && html.contains("7 moves"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn report(&self, title: &str, options: &Options) -> Result<String, GraphError> {
        let searches = GraphSearches::with_options(self, options);
        Contents::search(&searches, &searches.enumerate(u64::MAX)?)?.html(title)
    }
}

/// The results of all the searches that a page shows.
pub struct Contents<'a> {
    searches: &'a GraphSearches<'a>,
    enumeration: &'a Enumeration<State>,
    /// `None` if the puzzle has no goal.
    answers: Option<(Solution<State>, Hardest<State>)>,
    /// `None` if it is too large to draw.
    graph: Option<Graph<'a>>,
}

impl<'a> Contents<'a> {
    /// Runs the searches that come after `enumeration`. It fails if any of them is stopped.
    pub fn search(
        searches: &'a GraphSearches<'a>,
        enumeration: &'a Enumeration<State>,
    ) -> Result<Self, GraphError> {
        if let Some(limit) = enumeration.run.stopped_by {
            return Err(GraphError::Stopped(limit));
        }
        let answers = enumeration.goal_states.map(|_| answers(searches)).transpose()?;
        let graph = page::draws_graph(enumeration).then(|| {
            let pieces = searches.solver.puzzle().rules.sketch().pieces.len() as u64;
            let for_states = enumeration.states * (STATE_BYTES + PIECE_BYTES * pieces);
            searches.number(enumeration, for_states + enumeration.arcs.unwrap_or(0) * ARC_BYTES)
        });
        Ok(Self { searches, enumeration, answers, graph: graph.transpose()? })
    }

    /// Lays the graph out, and writes the page. It tells the observer nothing.
    pub fn html(&self, title: &str) -> Result<String, GraphError> {
        let stop = StopCheck::new(&self.searches.searcher.options(), Instant::now());
        let Some(graph) = &self.graph else { return self.write(title, None, &stop) };
        let graph: &dyn StateGraph = &*graph.numbered;
        self.searches.on_pool(|| {
            let nodes = (0..graph.nodes()).into_par_iter();
            let targets: Vec<_> = nodes.map(|node| graph.targets(node)).collect();
            let points = layout::lay_out(&targets, graph.mirror().as_deref(), &|| stop.check());
            let points = points.map_err(GraphError::of_halt)?;
            self.write(
                title,
                Some(&DrawnGraph { graph, targets: &targets, points: &points }),
                &stop,
            )
        })
    }

    fn write(
        &self,
        title: &str,
        graph: Option<&DrawnGraph>,
        stop: &StopCheck,
    ) -> Result<String, GraphError> {
        let (solver, answers) = (self.searches.solver, self.answers.as_ref());
        let hardest = answers.and_then(|(_, hardest)| hardest.positions.as_ref());
        let farthest = hardest.filter(|it| !it.is_empty()).or(self.enumeration.positions.as_ref());
        let positions = farthest.into_iter().flatten();
        let positions =
            positions.map(|it| (solver.puzzle_at(&it.state).rules.sketch(), it.distance));
        let solution = answers.and_then(|(it, _)| it.path.as_deref().zip(it.moves.as_deref()));
        let (moves, boards) = solver.playback(solution, page::MOST_MOVES);
        let puzzle = solver.puzzle();
        let page = Page {
            title,
            metric: solver.metric().name(),
            read_as: &puzzle.read_as(),
            obstacle: puzzle.obstacle(),
            credit: puzzle.credit(),
            enumeration: self.enumeration,
            answers,
            frames: &mut boards.iter().map(|board| board.rules.sketch()),
            moves: &moves,
            start: &puzzle.rules.sketch(),
            goals: &puzzle.goal_sketches(),
            positions: &Vec::from_iter(positions),
            graph,
        };
        page::html(page, &|| stop.check()).map_err(GraphError::of_halt)
    }
}

fn answers(searches: &GraphSearches) -> Result<(Solution<State>, Hardest<State>), GraphError> {
    let ask = |question, directory_name| {
        let answer = searches.searcher.search_alone(searches.solver, question, &|options| {
            options.work_dir.iter_mut().for_each(|directory| directory.push(directory_name));
            options.count_solutions = question == Question::Solve;
        })?;
        answer.run().stopped_by.map_or(Ok(answer), |limit| Err(GraphError::Stopped(limit)))
    };
    match (ask(Question::Solve, "solve")?, ask(Question::Hardest, "hardest")?) {
        (Answer::Solution(solution), Answer::Hardest(hardest)) => Ok((solution, hardest)),
        _ => unreachable!("an answer is of the kind of its question"),
    }
}
