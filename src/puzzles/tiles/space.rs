//! A board as a state space.

use std::cmp::Ordering;

use super::board::{BLANK, Board, MAX_CELLS};
use super::packing::Packing;
use super::tray::Hop;
use crate::puzzles::{FamilySpace, Metric, Rules};
use crate::space::{Batch, GraphKind, Key, KeyLayout, Notation, Space};

/// The graph of a board whose cells fit `K`, at `BITS` bits each.
pub(super) struct Tiles<K, const BITS: u32> {
    pub board: Board,
    pub metric: Metric,
    pub packing: Packing<K, BITS>,
    start: K,
    goal: K,
    /// For each cell of the blank, its moves, and then padding up to `max_degree`.
    hops: Vec<Hop>,
    degrees: Vec<usize>,
    max_degree: usize,
    /// The number of each cell along the snake.
    places: Vec<u8>,
    /// The blank and the tiles, in the order in which states are compared by them.
    precedence: Vec<u8>,
}

impl<K: Key, const BITS: u32> Tiles<K, BITS> {
    pub fn new(board: &Board, metric: Metric) -> Self {
        let tray = board.tray();
        let hops = Vec::from_iter((0..tray.cells()).map(|cell| tray.hops(cell, metric)));
        let max_degree = hops.iter().map(Vec::len).max().unwrap_or(0);
        let mut places = vec![0; tray.cells()];
        tray.snake().zip(0..).for_each(|(cell, place)| places[cell] = place);
        Self {
            board: board.clone(),
            metric,
            packing: Packing::new(tray.cells()),
            start: Packing::<K, BITS>::pack(&board.start),
            goal: Packing::<K, BITS>::pack(&board.goal),
            hops: hops
                .iter()
                .flat_map(|hops| hops.iter().cycle().take(max_degree))
                .copied()
                .collect(),
            degrees: hops.iter().map(Vec::len).collect(),
            max_degree,
            places,
            precedence: [vec![BLANK], board.train(&board.start)].concat(),
        }
    }

    /// The moves of a blank on `cell`, in the order of moves.
    pub fn hops(&self, cell: usize) -> &[Hop] {
        &self.hops[cell * self.max_degree..][..self.degrees[cell]]
    }

    /// Writes the successors of `state` to the front of `room`, and counts them. It always fills
    /// all `max_degree` places, because a branch on the blank's cell would mispredict.
    #[inline(always)]
    fn moves(&self, state: K, room: &mut [K]) -> usize {
        let blank = self.packing.blank(state);
        let hops = &self.hops[blank * self.max_degree..][..self.max_degree];
        let mut last = state;
        for (successor, hop) in room.iter_mut().zip(hops) {
            let before = std::hint::select_unpredictable(hop.length == 1, state, last);
            last = Packing::<K, BITS>::step(before, hop.from, hop.to);
            *successor = last;
        }
        self.degrees[blank]
    }

    /// The place along the snake of the blank and of each tile, by its number.
    fn places_of_tiles(&self, state: K) -> [u8; MAX_CELLS] {
        let mut places = [0; MAX_CELLS];
        for (tile, &place) in self.packing.unpack(state).zip(&self.places) {
            places[usize::from(tile)] = place;
        }
        places
    }
}

impl<K: Key, const BITS: u32> Space for Tiles<K, BITS> {
    type Key = K;

    fn start(&self) -> K {
        self.start
    }

    fn successors(&self, state: K, out: &mut Vec<K>) {
        let first = out.len();
        out.resize(first + self.max_degree, K::ZERO);
        let count = self.moves(state, &mut out[first..]);
        out.truncate(first + count);
    }

    fn is_goal(&self, state: K) -> bool {
        state == self.goal
    }

    /// A step changes the colour of the blank's cell on a chessboard.
    fn kind(&self) -> GraphKind {
        if self.metric == Metric::Step { GraphKind::Bipartite } else { GraphKind::Reversible }
    }

    fn goal_states(&self) -> Option<Vec<K>> {
        Some(Vec::from_iter(self.board.is_solvable().then_some(self.goal)))
    }

    fn expand(&self, states: &[K], batch: &mut Batch<K>) {
        let Batch { successors, degrees, .. } = batch;
        let mut end = successors.len();
        successors.resize(end + self.max_degree * states.len(), K::ZERO);
        degrees.extend(states.iter().map(|&state| {
            let count = self.moves(state, &mut successors[end..]);
            end += count;
            count as u32
        }));
        successors.truncate(end);
    }

    fn compare(&self, first: K, second: K) -> Ordering {
        let by_blank = |state| self.places[self.packing.blank(state)];
        by_blank(first).cmp(&by_blank(second)).then_with(|| {
            let places = |state| {
                let places = self.places_of_tiles(state);
                self.precedence.iter().map(move |&tile| places[usize::from(tile)])
            };
            places(first).cmp(places(second))
        })
    }

    fn key_layout(&self) -> KeyLayout {
        KeyLayout::new(self.packing.used_bits(), 0)
    }

    fn identity(&self) -> Option<String> {
        let Board { width, start, goal } = &self.board;
        Some(format!("tiles 1, by {}, {width} columns, from {start:?} to {goal:?}", self.metric))
    }

    fn notation(&self) -> Option<&dyn Notation<K>> {
        Some(self)
    }
}

impl<K: Key, const BITS: u32> FamilySpace for Tiles<K, BITS> {
    fn rules_at(&self, state: K) -> Rules {
        Rules::Tiles(Board { start: self.packing.unpack(state).collect(), ..self.board.clone() })
    }
}
