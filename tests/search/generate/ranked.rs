//! Random graphs with a [`Ranking`], as a user's own puzzle might have.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use statewave::space::{Link, Predecessors, Ranking, WordMoves};
use statewave::{GraphKind, Space};

use super::Dice;
use super::graphs::Toy;
use crate::reference::{Graph, Rules};

/// A [`Toy`] whose nodes are scattered over ranks, with gaps.
pub struct Ranked {
    toy: Toy<u64>,
    rank_count: u64,
    ranks: HashMap<u64, u64>,
    states: BTreeMap<u64, u64>,
    words: Option<Words>,
}

/// The [`WordMoves`] that a [`Ranked`] offers.
#[derive(Clone, Copy, Debug)]
struct Words {
    block_words: usize,
    is_coloured: bool,
    has_extras: bool,
}

impl Ranked {
    pub fn random(dice: &mut Dice, max_nodes: usize) -> Self {
        let toy = Toy::random(dice, max_nodes);
        let is_undirected = matches!(toy.kind, GraphKind::Reversible | GraphKind::Bipartite);
        let words = Words {
            block_words: dice.within(1..=3),
            is_coloured: toy.kind == GraphKind::Bipartite && dice.chance(80),
            has_extras: dice.chance(50),
        };
        let words = (is_undirected && dice.chance(70)).then_some(words);
        Self::new(toy, words, dice.pick(&[1, 7, 61]))
    }

    /// `toy` ranked a state at a time, or by coloured words if it is bipartite.
    pub fn spread(toy: Toy<u64>) -> Self {
        let words = Words { block_words: 1, is_coloured: true, has_extras: true };
        let words = (toy.kind == GraphKind::Bipartite).then_some(words);
        Self::new(toy, words, 23)
    }

    /// Ranks are `stride` apart. Without word moves, only reachable states have one of their own.
    fn new(toy: Toy<u64>, words: Option<Words>, stride: u64) -> Self {
        let sources = if words.is_some() { toy.keys() } else { &toy.keys()[..1] };
        let mut colours = BTreeMap::new();
        for &source in sources {
            if !colours.contains_key(&source) {
                let graph = Graph::explore(&toy, vec![source], usize::MAX).unwrap();
                let is_coloured = words.is_some_and(|words| words.is_coloured);
                let colour = |depth: &usize| u64::from(is_coloured && depth % 2 == 1);
                colours.extend(graph.states.iter().copied().zip(graph.depths.iter().map(colour)));
            }
        }
        let block = words.map_or(1, |words| 64 * words.block_words as u64);
        let half = (colours.len() as u64 * stride).next_multiple_of(block);
        let nodes = toy.keys().iter().filter_map(|key| colours.get_key_value(key)).zip(0..);
        let ranks: HashMap<_, _> =
            nodes.map(|((&key, colour), index)| (key, colour * half + index * stride)).collect();
        let states = ranks.iter().map(|(&key, &rank)| (rank, key)).collect();
        let rank_count = if words.is_some() { 2 * half } else { half };
        Self { toy, rank_count, ranks, states, words }
    }

    fn block_ranks(&self) -> u64 {
        64 * self.block_words() as u64
    }

    /// The ranks and states from `rank` to the end of its block.
    fn rest_of_block(&self, rank: u64) -> impl Iterator<Item = (u64, u64)> {
        let end = (rank + 1).next_multiple_of(self.block_ranks());
        self.states.range(rank..end).map(|(&rank, &state)| (rank, state))
    }

    /// The place of each state in `block`, and the ranks of its distinct neighbours.
    fn neighbours(&self, block: usize) -> impl Iterator<Item = (usize, BTreeSet<u64>)> {
        self.rest_of_block(block as u64 * self.block_ranks()).map(|(rank, state)| {
            let others = self.toy.moves(&state).into_iter().filter(|&next| next != state);
            ((rank % self.block_ranks()) as usize, others.map(|next| self.rank(next)).collect())
        })
    }
}

fn has(words: &[u64], place: usize) -> bool {
    words[place / 64] >> (place % 64) & 1 != 0
}

impl Ranking<u64> for Ranked {
    fn rank_count(&self) -> u64 {
        self.rank_count
    }

    fn rank(&self, state: u64) -> u64 {
        self.ranks.get(&state).copied().unwrap_or(state % (self.rank_count + 9))
    }

    fn unrank(&self, rank: u64) -> Option<u64> {
        self.states.get(&rank).copied()
    }

    fn word_moves(&self) -> Option<&dyn WordMoves<u64>> {
        self.words.map(|_| self as _)
    }
}

impl WordMoves<u64> for Ranked {
    fn block_words(&self) -> usize {
        self.words.unwrap().block_words
    }

    fn block_states(&self, block: usize) -> u32 {
        self.rest_of_block(block as u64 * self.block_ranks()).count() as u32
    }

    fn first_colour_blocks(&self) -> Option<usize> {
        self.words?.is_coloured.then_some((self.rank_count / 2 / self.block_ranks()) as usize)
    }

    fn links(&self, block: usize, links: &mut Vec<Link>) {
        let ranks = self.neighbours(block).flat_map(|(_, ranks)| ranks);
        let blocks: BTreeSet<_> = ranks.map(|rank| rank / self.block_ranks()).collect();
        links.extend(blocks.into_iter().map(|from| Link::new(from as usize, from)));
    }

    fn pull(&self, block: usize, sources: &[(Link, &[u64])], into: &mut [u64]) {
        for (place, ranks) in self.neighbours(block) {
            let is_given = |&rank: &u64| {
                let (from, place) = (rank / self.block_ranks(), rank % self.block_ranks());
                sources.iter().any(|(link, words)| link.label == from && has(words, place as usize))
            };
            into[place / 64] |= u64::from(ranks.iter().any(is_given)) << (place % 64);
        }
    }

    fn lower_bound(&self, rank: u64) -> Option<u64> {
        let least = self.rest_of_block(rank).map(|(_, state)| state).min();
        self.words?.has_extras.then_some(least.unwrap_or(u64::MAX))
    }

    fn count_degrees(
        &self,
        block: usize,
        states: &[u64],
        count: &mut dyn FnMut(usize, u64),
    ) -> bool {
        let has_extras = self.words.unwrap().has_extras;
        let present = self.neighbours(block).filter(|&(place, _)| has_extras && has(states, place));
        present.for_each(|(_, ranks)| count(ranks.len(), 1));
        has_extras
    }
}

impl Space for Ranked {
    type Key = u64;

    fn start(&self) -> u64 {
        Space::start(&self.toy)
    }

    fn successors(&self, state: u64, out: &mut Vec<u64>) {
        self.toy.successors(state, out);
    }

    fn is_goal(&self, state: u64) -> bool {
        Space::is_goal(&self.toy, state)
    }

    fn identity(&self) -> Option<String> {
        self.toy.identity()
    }

    fn kind(&self) -> GraphKind {
        self.toy.kind
    }

    fn goal_states(&self) -> Option<Vec<u64>> {
        self.toy.goal_states()
    }

    fn predecessors(&self) -> Option<&dyn Predecessors<u64>> {
        Space::predecessors(&self.toy)
    }

    fn ranking(&self) -> Option<&dyn Ranking<u64>> {
        Some(self)
    }
}

impl Rules for Ranked {
    type State = u64;

    fn start(&self) -> u64 {
        Space::start(self)
    }

    fn moves(&self, state: &u64) -> Vec<u64> {
        self.toy.moves(state)
    }

    fn has_goal(&self) -> bool {
        true
    }

    fn is_goal(&self, state: &u64) -> bool {
        Space::is_goal(self, *state)
    }
}

impl fmt::Display for Ranked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}, states by rank {:x?}\n{}", self.words, self.states, self.toy)
    }
}
