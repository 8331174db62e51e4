//! Graphs given arc by arc, which implement [`Space`] as a user's own puzzle would.

use std::collections::HashMap;
use std::fmt;

use statewave::space::{Key, Predecessors};
use statewave::{GraphKind, Space};

use super::Dice;
use crate::reference::Rules;

pub const KINDS: [GraphKind; 4] =
    [GraphKind::Directed, GraphKind::Reversible, GraphKind::Bipartite, GraphKind::Graded];

/// A graph whose start is node 0.
pub struct Toy<K> {
    pub kind: GraphKind,
    pub rewind: Rewind,
    /// Whether it offers [`Space::goal_states`].
    pub lists_goals: bool,
    goals: Vec<usize>,
    keys: Vec<K>,
    nodes: HashMap<K, usize>,
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

/// The [`Predecessors`] that a [`Toy`] offers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rewind {
    None,
    Exact,
    /// With repeats, the state itself, and states that have no move to it.
    Loose,
}

pub const REWINDS: [Rewind; 3] = [Rewind::None, Rewind::Exact, Rewind::Loose];

impl Toy<u64> {
    /// A graph in which each node's key is its number.
    pub fn numbered(kind: GraphKind, arcs: &[(usize, usize)], goals: &[usize]) -> Self {
        let nodes = arcs.iter().flat_map(|&(from, to)| [from, to]).chain(goals.iter().copied());
        Self::new(kind, (0..=nodes.max().unwrap_or(0) as u64).collect(), arcs, goals)
    }
}

impl<K: Key> Toy<K> {
    /// If `kind` is undirected, each of `arcs` is also added in reverse.
    pub fn new(kind: GraphKind, keys: Vec<K>, arcs: &[(usize, usize)], goals: &[usize]) -> Self {
        let is_undirected = matches!(kind, GraphKind::Reversible | GraphKind::Bipartite);
        let reversed = arcs.iter().filter(|_| is_undirected).map(|&(from, to)| (to, from));
        let mut successors = vec![Vec::new(); keys.len()];
        let mut predecessors = successors.clone();
        for (from, to) in arcs.iter().copied().chain(reversed) {
            successors[from].push(to);
            if from != to && !predecessors[to].contains(&from) {
                predecessors[to].push(from);
            }
        }
        let (nodes, goals) = (keys.iter().copied().zip(0..).collect(), goals.to_vec());
        let (rewind, lists_goals) = (Rewind::None, false);
        Self { kind, rewind, lists_goals, goals, keys, nodes, successors, predecessors }
    }

    /// A graph of up to `max_nodes` nodes, not all reachable, with repeated arcs and loops.
    pub fn random(dice: &mut Dice, max_nodes: usize) -> Self {
        let kind = dice.pick(&KINDS);
        let nodes = dice.within(max_nodes / 8..=max_nodes).max(2);
        // Nodes stand in rows, and most arcs join neighbouring rows, so that the graph is deep.
        let width = nodes.div_ceil(dice.pick(&[2, 4, 9, 30]));
        let leaps: &[isize] = match kind {
            GraphKind::Graded => &[1],
            GraphKind::Bipartite => &[1, 1, -1, 3],
            _ => &[1, 1, 1, 0, -1, -5],
        };
        let mut arcs = Vec::new();
        let degree = dice.within(2..=5);
        for from in 0..nodes {
            for _ in 0..if from == 0 { 6 } else { dice.within(0..=degree) } {
                let row = (from / width).checked_add_signed(dice.pick(leaps));
                let to = row.map(|row| row * width + dice.below(width)).filter(|&to| to < nodes);
                arcs.extend(to.map(|to| (from, to)));
            }
            match dice.below(20) {
                18 => arcs.push((from, from)),
                19 => arcs.extend(arcs.last().copied()),
                _ => {}
            }
        }
        let mut goals = dice.shuffled(0..nodes);
        goals.truncate(dice.pick(&[1, 2, 5, nodes / 4]));
        let toy = Self::new(kind, random_keys(dice, nodes), &arcs, &goals);
        Self { rewind: dice.pick(&REWINDS), lists_goals: dice.chance(50), ..toy }
    }

    /// The key of each node.
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    fn keys_of(&self, nodes: &[usize]) -> Vec<K> {
        nodes.iter().map(|&node| self.keys[node]).collect()
    }
}

/// Distinct keys that include the least and the greatest. The rest are spread evenly, or differ
/// only in their lowest bits, or only in their highest.
fn random_keys<K: Key>(dice: &mut Dice, count: usize) -> Vec<K> {
    let style = dice.below(3);
    let key = |number: u64| match style {
        0 => K::from_u64(number),
        1 => K::from_u64(number) << (K::BITS - 20),
        _ => K::from_words(|word| number.wrapping_mul(0x9E37_79B9_7F4A_7C15 + 2 * word as u64)),
    };
    dice.shuffled((0..count as u64 - 1).map(key).chain([!K::ZERO]))
}

impl<K: Key> Space for Toy<K> {
    type Key = K;

    fn start(&self) -> K {
        self.keys[0]
    }

    fn successors(&self, state: K, out: &mut Vec<K>) {
        out.extend(self.moves(&state));
    }

    fn is_goal(&self, state: K) -> bool {
        self.goals.contains(&self.nodes[&state])
    }

    fn identity(&self) -> Option<String> {
        Some(format!("a toy of {} nodes with goals {:?}", self.keys.len(), self.goals))
    }

    fn kind(&self) -> GraphKind {
        self.kind
    }

    fn goal_states(&self) -> Option<Vec<K>> {
        self.lists_goals.then(|| self.keys_of(&self.goals))
    }

    fn predecessors(&self) -> Option<&dyn Predecessors<K>> {
        (self.rewind != Rewind::None).then_some(self)
    }
}

impl<K: Key> Predecessors<K> for Toy<K> {
    fn predecessors(&self, state: K, out: &mut Vec<K>) {
        let node = self.nodes[&state];
        let exact = self.keys_of(&self.predecessors[node]);
        out.extend(&exact);
        if self.rewind == Rewind::Loose {
            out.extend(exact.first());
            out.extend(
                [node, node / 2, node + 1, node * 7]
                    .map(|other| self.keys[other % self.keys.len()]),
            );
        }
    }

    fn is_exact(&self) -> bool {
        self.rewind == Rewind::Exact
    }
}

impl<K: Key> Rules for Toy<K> {
    type State = K;

    fn start(&self) -> K {
        Space::start(self)
    }

    fn moves(&self, state: &K) -> Vec<K> {
        self.keys_of(&self.successors[self.nodes[state]])
    }

    fn has_goal(&self) -> bool {
        Space::has_goal(self)
    }

    fn is_goal(&self, state: &K) -> bool {
        Space::is_goal(self, *state)
    }
}

impl<K: Key> fmt::Display for Toy<K> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, rewind, lists_goals, goals, keys, successors, .. } = self;
        writeln!(out, "{kind:?}, predecessors {rewind:?}, goals {goals:?}, listed: {lists_goals}")?;
        let mut nodes = keys.iter().zip(successors).enumerate();
        nodes.try_for_each(|(node, (key, targets))| writeln!(out, "{node} ({key:x?}): {targets:?}"))
    }
}
