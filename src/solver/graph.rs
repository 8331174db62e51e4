//! The numbered graph of a [`Solver`], with its boards and the names of its moves.

use std::ops::Range;

use super::{Solver, State};
use crate::analysis::Options;
use crate::analysis::graph::{self, Graph, Node, StateGraph};
use crate::engine::SearchResult;
#[cfg(feature = "render")]
use crate::puzzles::Puzzle;
use crate::puzzles::{AnySpace, FamilySpace};
use crate::space::sketch::Sketch;
use crate::space::{Key, Picture};

impl Solver {
    /// See [`Graph::new`].
    pub(crate) fn number(
        &self,
        layers: &[u64],
        options: &Options,
    ) -> SearchResult<Box<dyn SolverGraph + '_>> {
        with_space!(&self.space, |space| {
            let graph = Graph::new(&**space, layers, options)?;
            Ok(Box::new(FamilyGraph { space: &**space, graph }))
        })
    }

    /// Up to `most` of the moves of a solution, from its `path` and its `words`, and the start and the
    /// position after each. A word that does not count as a move, such as a swap of cubes, is run
    /// together with the next.
    #[cfg(feature = "render")]
    pub(crate) fn playback(
        &self,
        solution: Option<(&[State], &[String])>,
        most: usize,
    ) -> (Vec<String>, Vec<Puzzle>) {
        let Some((path, words)) = solution else { return (Vec::new(), vec![self.puzzle.clone()]) };
        let counts = |word: &String| self.puzzle.rules.is_counted(word);
        let moves = Vec::from_iter(words.split_inclusive(counts).take(most).map(<[_]>::concat));
        let boards = self.puzzles_along(&path[..=moves.len()]);
        (moves, boards)
    }

    /// The start, and the position after each single step of `moves`, with the number of steps of each.
    /// `None` if the family has no finer steps than its moves.
    #[cfg(feature = "render")]
    pub(crate) fn steps_along(&self, moves: &[String]) -> Option<(Vec<usize>, Vec<Puzzle>)> {
        let steps = moves.iter().map(|word| self.puzzle.rules.single_steps(word));
        let (metrics, steps): (Vec<_>, Vec<_>) = steps.collect::<Option<_>>()?;
        let solver = Self::under(&self.puzzle, *metrics.first()?);
        let words = Vec::from_iter(steps.iter().flatten().map(String::as_str));
        let path = solver.path_of(&words)?;
        (path.len() == words.len() + 1)
            .then(|| (steps.iter().map(Vec::len).collect(), solver.puzzles_along(&path)))
    }

    /// The start and the state after each of `moves`, if they are all legal.
    #[cfg(feature = "render")]
    pub(crate) fn path_of(&self, moves: &[&str]) -> Option<Vec<State>> {
        with_space!(&self.space, |space| {
            let replay = space.notation()?.replay(moves);
            replay
                .illegal
                .is_none()
                .then(|| replay.path.into_iter().map(|key| self.state(key)).collect())
        })
    }

    /// See [`graph::bytes_for`].
    pub(crate) fn graph_bytes(&self) -> fn(u64, usize) -> Option<u64> {
        fn at_width<K: Key>(_: &dyn FamilySpace<Key = K>) -> fn(u64, usize) -> Option<u64> {
            graph::bytes_for::<K>
        }
        with_space!(&self.space, |space| at_width(&**space))
    }
}

/// A numbered graph whose nodes are states of a [`Solver`].
pub(crate) trait SolverGraph: StateGraph {
    fn state(&self, solver: &Solver, node: Node) -> State;

    /// See [`Graph::measure`].
    fn measure(&mut self, options: &Options) -> SearchResult;
}

impl<K: Key> SolverGraph for FamilyGraph<'_, K> {
    fn state(&self, solver: &Solver, node: Node) -> State {
        solver.state(self.graph.key(node))
    }

    fn measure(&mut self, options: &Options) -> SearchResult {
        self.graph.measure(options)
    }
}

struct FamilyGraph<'a, K> {
    space: &'a dyn FamilySpace<Key = K>,
    graph: Graph<'a, K>,
}

impl<K: Key> FamilyGraph<'_, K> {
    /// The words of the moves along `path`, run together.
    fn name_moves(&self, path: &[K]) -> String {
        self.space.notation().map(|notation| notation.name_moves(path).concat()).unwrap_or_default()
    }
}

impl<K: Key> StateGraph for FamilyGraph<'_, K> {
    fn nodes(&self) -> Node {
        self.graph.nodes()
    }

    fn depth(&self, node: Node) -> usize {
        self.graph.depth(node)
    }

    fn distance(&self, node: Node) -> Option<u32> {
        self.graph.distance(node)
    }

    fn targets(&self, node: Node) -> Vec<Node> {
        self.graph.targets(node)
    }

    fn visit_edges(&self, nodes: Range<Node>, visit: &mut dyn FnMut(Node, Node, &str)) {
        self.graph.visit_edges(nodes, &mut |edges| {
            let (state, source) = (self.graph.key(edges.source), edges.source);
            let mut visit = |index: usize, name: &str| visit(source, edges.targets[index], name);
            self.space.name_moves_from(state, edges.states, &mut visit);
        });
    }

    fn mirror(&self) -> Option<Vec<Node>> {
        self.graph.mirror()
    }

    fn move_name(&self, source: Node, target: Node) -> String {
        self.name_moves(&[source, target].map(|node| self.graph.key(node)))
    }

    fn picture(&self, node: Node) -> Picture {
        let rules = self.space.rules_at(self.graph.key(node));
        rules.exported_picture()
    }

    fn redraw(&self, node: Node, picture: &mut Picture) {
        self.space.redraw(self.graph.key(node), picture);
    }

    fn sketch(&self, node: Node) -> Sketch {
        self.space.rules_at(self.graph.key(node)).sketch()
    }

    fn arrival(&self, path: &[Node]) -> Option<(Sketch, String)> {
        let path = Vec::from_iter(path.iter().map(|&node| self.graph.key(node)));
        let first_move = path.get(..2)?;
        let reached = self.space.rules_along(first_move).pop()?;
        (*reached != *self.space.rules_at(path[1])).then(|| {
            let second_move = self.name_moves(&path).split_off(self.name_moves(first_move).len());
            (reached.sketch(), second_move)
        })
    }
}
