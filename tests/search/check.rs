//! Compares the library's answers with the plain ones.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use statewave::analysis::{Enumeration, Error, Hardest, Position, Run, Solution};
use statewave::space::Key;
use statewave::{Options, Solver, State, formats};

use crate::generate::Case;
use crate::generate::graphs::Toy;
use crate::reference::{Family, Graph, Rules};
use crate::setting::Setting;

/// The library's side of a [`Case`].
pub trait Subject {
    type State: Clone + Debug + PartialEq;

    fn enumerate(&self, options: &Options) -> Result<Enumeration<Self::State>, Error>;
    fn solve(&self, options: &Options) -> Result<Solution<Self::State>, Error>;
    fn hardest(&self, options: &Options) -> Result<Hardest<Self::State>, Error>;
}

impl Subject for Solver {
    type State = State;

    fn enumerate(&self, options: &Options) -> Result<Enumeration<State>, Error> {
        self.enumerate(options)
    }

    fn solve(&self, options: &Options) -> Result<Solution<State>, Error> {
        self.solve(options)
    }

    fn hardest(&self, options: &Options) -> Result<Hardest<State>, Error> {
        self.hardest(options)
    }
}

impl<K: Key> Subject for Toy<K> {
    type State = K;

    fn enumerate(&self, options: &Options) -> Result<Enumeration<K>, Error> {
        statewave::enumerate(self, options)
    }

    fn solve(&self, options: &Options) -> Result<Solution<K>, Error> {
        statewave::solve(self, options)
    }

    fn hardest(&self, options: &Options) -> Result<Hardest<K>, Error> {
        statewave::hardest(self, options)
    }
}

/// Checks everything about a built-in puzzle, plainly and under the case's own setting. Gives the
/// runs of the latter.
pub fn puzzle<R: Family>(case: &Case<R>) -> Vec<Run> {
    let solver = solver(&case.rules.to_string());
    let states = match_states(&solver, &case.graph);
    written_moves(case, &solver);
    round_trips(&solver, &case.graph, &states);
    both_ways(&Pairing { subject: &solver, graph: &case.graph, states: &states }, case.setting)
}

/// The same for a graph.
pub fn toy<K: Key>(case: &Case<Toy<K>>) -> Vec<Run> {
    both_ways(&Pairing::of_toy(case), case.setting)
}

fn both_ways<T: Subject, S: Clone + Ord + Hash>(
    pairing: &Pairing<T, S>,
    setting: Setting,
) -> Vec<Run> {
    let mut plain = Setting::PLAIN.options();
    plain.count_solutions = false;
    pairing.check_all(|| plain.clone());
    let runs = pairing.check_all(|| setting.options());
    if setting.forces_parallel() && pairing.graph.layers().iter().any(|&layer| layer >= 32) {
        assert!(runs[0].parallel_layers > 0, "the parallel path did not run");
    }
    runs
}

/// Reads a puzzle that must be good.
pub fn solver(text: &str) -> Solver {
    let puzzle = formats::parse(text).unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    Solver::new(&puzzle, None).unwrap()
}

/// The solver's state for each node of `graph`, found by walking both in step. This checks every
/// move, the order of moves, and that two states are equal exactly when their keys are.
pub fn match_states<S>(solver: &Solver, graph: &Graph<S>) -> Vec<State> {
    let mut states = vec![solver.start()];
    for (node, targets) in graph.successors.iter().enumerate() {
        let successors = solver.successors(&states[node]);
        assert_eq!(successors.len(), targets.len(), "the number of moves from node {node}");
        for (successor, &target) in successors.into_iter().zip(targets) {
            match states.get(target) {
                Some(known) => assert_eq!(successor, *known, "a move from node {node}"),
                None => states.push(successor),
            }
        }
    }
    assert_eq!(HashSet::<&State>::from_iter(&states).len(), states.len(), "states share a key");
    states
}

/// Checks the names of the solution's moves, and what `verify` makes of them.
fn written_moves<R: Family>(Case { rules, graph, .. }: &Case<R>, solver: &Solver) {
    let Some(nodes) = graph.solution() else { return };
    let path: Vec<_> = nodes.iter().map(|&node| graph.states[node].clone()).collect();
    let moves = rules.name_moves(&path);
    assert_eq!(solver.solve(&Setting::PLAIN.options()).unwrap().moves.as_ref(), Some(&moves));

    let verdict = |moves: &[&str]| {
        let verdict = solver.verify(moves).unwrap();
        let illegal = verdict.first_illegal.map(|illegal| illegal.index);
        (verdict.valid, verdict.solved, illegal, verdict.length)
    };
    let (moves, length) = (Vec::from_iter(moves.iter().map(String::as_str)), path.len() - 1);
    assert_eq!(verdict(&moves), (true, true, None, length));
    assert_eq!(verdict(&[&moves, &["?"][..]].concat()), (false, true, Some(moves.len()), length));
    if let Some((_, unfinished)) = moves.split_last() {
        assert_eq!(verdict(unfinished), (false, false, None, length - 1));
    }
}

/// Checks that a few states, written and read again, are still the same puzzle from there on.
fn round_trips<S: Clone + Ord + Hash>(solver: &Solver, graph: &Graph<S>, states: &[State]) {
    for node in [states.len() / 3, states.len() - 1] {
        let puzzle = solver.puzzle_at(&states[node]);
        let text = formats::write(&puzzle);
        assert_eq!(formats::parse(&text), Ok(puzzle), "{text}");
        let found = self::solver(&text).enumerate(&Setting::PLAIN.options()).unwrap();
        assert_eq!(found.layers, graph.layers_from(node), "layers of\n{text}");
        assert_eq!(found.optimal, graph.to_goal[node], "optimal length of\n{text}");
    }
}

/// Checks the counts of a complete enumeration.
pub fn counts<K, S: Clone + Ord + Hash>(found: &Enumeration<K>, graph: &Graph<S>) {
    let layers = graph.layers();
    let widest = *layers.iter().max().unwrap();
    let arcs = graph.successors.iter().map(|targets| targets.len() as u64).sum();
    let goals = graph.histogram().first().copied().unwrap_or(0);
    assert_eq!(found.run.stopped_by, None);
    assert_eq!(found.layers, layers, "layers");
    assert_eq!(found.states, graph.states.len() as u64, "states");
    assert_eq!(found.radius, Some(layers.len() - 1), "radius");
    assert_eq!(found.widest, widest, "widest");
    assert_eq!(Some(found.widest_depth), layers.iter().position(|&layer| layer == widest));
    assert_eq!(found.arcs, Some(arcs), "arcs");
    assert_eq!(found.branching, Some(graph.branching()), "branching");
    assert_eq!(found.goal_states, graph.has_goal.then_some(goals), "goal states");
    assert_eq!(found.optimal, graph.optimal(), "optimal");
    let Run { classes, symmetry_order, .. } = found.run;
    assert!((classes..=classes * symmetry_order as u64).contains(&found.states), "classes");
}

/// A subject, its plain graph, and the subject's state for each node.
pub struct Pairing<'a, T: Subject, S> {
    pub subject: &'a T,
    pub graph: &'a Graph<S>,
    pub states: &'a [T::State],
}

impl<'a, K: Key> Pairing<'a, Toy<K>, <Toy<K> as Rules>::State> {
    pub fn of_toy(case: &'a Case<Toy<K>>) -> Self {
        Self { subject: &case.rules, graph: &case.graph, states: &case.graph.states }
    }
}

impl<T: Subject, S: Clone + Ord + Hash> Pairing<'_, T, S> {
    /// Asks `enumerate`, `solve` and `hardest`, each with fresh `options`, and checks the answers.
    pub fn check_all(&self, mut options: impl FnMut() -> Options) -> Vec<Run> {
        let [first, second, third] = [options(), options(), options()];
        let enumeration = self.subject.enumerate(&first).unwrap();
        self.check_enumeration(&enumeration, &first);
        let (solution, hardest) = (self.subject.solve(&second), self.subject.hardest(&third));
        if !self.graph.has_goal {
            assert!(matches!(solution, Err(Error::Unsupported(_))), "{solution:?}");
            assert!(matches!(hardest, Err(Error::Unsupported(_))), "{hardest:?}");
            return vec![enumeration.run];
        }
        let (solution, hardest) = (solution.unwrap(), hardest.unwrap());
        self.check_solution(&solution, &second);
        self.check_hardest(&hardest, &third);
        vec![enumeration.run, solution.run, hardest.run]
    }

    pub fn check_enumeration(&self, found: &Enumeration<T::State>, options: &Options) {
        counts(found, self.graph);
        let deepest = self.graph.farthest(options.top, |node| Some(self.graph.depths[node]));
        assert_eq!(self.nodes(&found.positions), deepest, "the deepest positions");
    }

    pub fn check_solution(&self, found: &Solution<T::State>, options: &Options) {
        let length = self.graph.optimal();
        let path = found
            .path
            .as_ref()
            .map(|path| Vec::from_iter(path.iter().map(|state| self.node(state))));
        let solutions = self.graph.solutions().filter(|_| options.count_solutions);
        assert_eq!(found.run.stopped_by, None);
        assert_eq!(found.solvable, Some(length.is_some()), "solvable");
        assert_eq!((found.length, found.lower_bound), (length, length), "length and lower bound");
        assert_eq!(path, self.graph.solution(), "path");
        assert_eq!(found.solutions, solutions.map(|count| count.to_string()), "solutions");
    }

    pub fn check_hardest(&self, found: &Hardest<T::State>, options: &Options) {
        let (states, histogram) = (self.states.len() as u64, self.graph.histogram());
        let hardest = self.graph.farthest(options.top, |node| self.graph.to_goal[node]);
        assert_eq!(found.run.stopped_by, None);
        assert_eq!(found.states, states, "states");
        assert_eq!(found.histogram, histogram, "histogram");
        assert_eq!(found.distance, histogram.len().checked_sub(1), "distance");
        assert_eq!(found.count, histogram.last().copied(), "count");
        assert_eq!(found.dead, Some(states - histogram.iter().sum::<u64>()), "dead");
        assert_eq!(self.nodes(&found.positions), hardest, "the hardest positions");
    }

    fn node(&self, state: &T::State) -> usize {
        self.states.iter().position(|known| known == state).expect("a reachable state")
    }

    fn nodes(&self, positions: &Option<Vec<Position<T::State>>>) -> Vec<(usize, usize)> {
        let positions = positions.as_ref().expect("the positions of a complete run");
        positions.iter().map(|position| (self.node(&position.state), position.distance)).collect()
    }
}
