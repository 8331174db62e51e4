//! Every answer about a graph that is small enough to hold whole.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use num_bigint::BigUint;

use super::Rules;

/// The reachable states, numbered in the order in which a breadth-first search meets them.
pub struct Graph<S> {
    pub states: Vec<S>,
    /// Each state's distinct successors other than itself, in the order of moves.
    pub successors: Vec<Vec<usize>>,
    /// Each state's distance from the nearest source.
    pub depths: Vec<usize>,
    /// Each state's distance to the nearest goal.
    pub to_goal: Vec<Option<usize>>,
    pub has_goal: bool,
}

impl<S: Clone + Ord + std::hash::Hash> Graph<S> {
    /// The graph from the distinct `sources`, unless it has more than `max_arcs` arcs.
    pub fn explore(
        rules: &impl Rules<State = S>,
        sources: Vec<S>,
        max_arcs: usize,
    ) -> Option<Self> {
        let mut numbers: HashMap<S, usize> = sources.iter().cloned().zip(0..).collect();
        let mut depths = vec![0; sources.len()];
        let (mut states, mut successors, mut arcs) = (sources, Vec::new(), 0);
        while successors.len() < states.len() {
            let node = successors.len();
            let mut targets = Vec::new();
            for state in rules.moves(&states[node]) {
                let target = *numbers.entry(state.clone()).or_insert_with(|| {
                    states.push(state);
                    depths.push(depths[node] + 1);
                    states.len() - 1
                });
                if target != node && !targets.contains(&target) {
                    targets.push(target);
                }
            }
            arcs += targets.len();
            if arcs > max_arcs {
                return None;
            }
            successors.push(targets);
        }
        let goals = (0..states.len()).filter(|&node| rules.is_goal(&states[node]));
        let to_goal = distances(&reversed(&successors), goals.collect());
        Some(Self { states, successors, depths, to_goal, has_goal: rules.has_goal() })
    }

    /// The number of states at each depth.
    pub fn layers(&self) -> Vec<u64> {
        tally(self.depths.iter().copied())
    }

    /// The number of states at each distance from `node`.
    pub fn layers_from(&self, node: usize) -> Vec<u64> {
        tally(distances(&self.successors, vec![node]).into_iter().flatten())
    }

    /// The number of states at each distance to the goal.
    pub fn histogram(&self) -> Vec<u64> {
        tally(self.to_goal.iter().flatten().copied())
    }

    /// The number of states with each number of successors.
    pub fn branching(&self) -> Vec<u64> {
        tally(self.successors.iter().map(Vec::len))
    }

    /// The depth of the nearest goal.
    pub fn optimal(&self) -> Option<usize> {
        self.to_goal.iter().position(|&distance| distance == Some(0)).map(|node| self.depths[node])
    }

    /// The `top` states with the greatest `distance`, each with that distance.
    pub fn farthest(
        &self,
        top: usize,
        distance: impl Fn(usize) -> Option<usize>,
    ) -> Vec<(usize, usize)> {
        let mut all: Vec<_> =
            (0..self.states.len()).filter_map(|node| Some((node, distance(node)?))).collect();
        all.sort_by_key(|&(node, distance)| (Reverse(distance), &self.states[node]));
        all.truncate(top);
        all
    }

    /// The states along a shortest path from a source to `node`.
    pub fn path_to(&self, node: usize) -> Vec<S> {
        let predecessors = self.predecessors();
        let parent = |&node: &usize| (self.depths[node] > 0).then(|| predecessors[node][0]);
        let nodes: Vec<_> = std::iter::successors(Some(node), parent).collect();
        nodes.iter().rev().map(|&node| self.states[node].clone()).collect()
    }

    /// The shortest solution that takes the earliest move at every turn.
    pub fn solution(&self) -> Option<Vec<usize>> {
        self.to_goal[0]?;
        Some(std::iter::successors(Some(0), |&node| self.best_moves(node).next()).collect())
    }

    /// The number of shortest solutions.
    pub fn solutions(&self) -> Option<BigUint> {
        self.to_goal[0]?;
        let mut nearest_first: Vec<_> = (0..self.states.len()).collect();
        nearest_first.sort_by_key(|&node| self.to_goal[node]);
        let mut ways = vec![BigUint::from(0_u8); self.states.len()];
        for node in nearest_first {
            ways[node] = match self.to_goal[node] {
                Some(0) => BigUint::from(1_u8),
                _ => self.best_moves(node).map(|next| &ways[next]).sum(),
            };
        }
        Some(ways.swap_remove(0))
    }

    /// The successors of `node` that are nearer to the goal.
    fn best_moves(&self, node: usize) -> impl Iterator<Item = usize> {
        let is_nearer = move |&next: &usize| {
            self.to_goal[next].is_some_and(|distance| Some(distance + 1) == self.to_goal[node])
        };
        self.successors[node].iter().copied().filter(is_nearer)
    }

    /// Each state's distinct predecessors other than itself.
    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        reversed(&self.successors)
    }
}

fn reversed(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (node, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&target| predecessors[target].push(node));
    }
    predecessors
}

fn distances(arcs: &[Vec<usize>], sources: Vec<usize>) -> Vec<Option<usize>> {
    let mut distances = vec![None; arcs.len()];
    let mut queue: VecDeque<_> = sources.into_iter().map(|node| (node, 0)).collect();
    while let Some((node, distance)) = queue.pop_front() {
        if distances[node].is_none() {
            distances[node] = Some(distance);
            queue.extend(arcs[node].iter().map(|&next| (next, distance + 1)));
        }
    }
    distances
}

/// How often each value occurs, up to the greatest.
fn tally(values: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut counts = Vec::new();
    for value in values {
        counts.resize(counts.len().max(value + 1), 0);
        counts[value] += 1;
    }
    counts
}
