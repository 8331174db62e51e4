//! A board as a state space.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use super::board::{BLANK, Board, MAX_CELLS};
use super::bounds::Bounds;
use super::packing::Packing;
use super::positions::{self, Positions};
use super::ranking;
use super::symmetry::Symmetry;
use super::tray::Hop;
use crate::cpu::Cpu;
use crate::puzzles::{FamilySpace, Metric, Rules, SharedRules};
use crate::space::{
    Batch, GraphKind, Key, KeyLayout, LowerBound, Notation, Ranking, Space, Symmetries,
};

/// The graph of a board whose cells fit `K`, at `BITS` bits each.
pub(super) struct Tiles<K, const BITS: u32> {
    pub board: Board,
    pub metric: Metric,
    pub packing: Packing<K, BITS>,
    positions: Positions<K, BITS>,
    start: K,
    goal: K,
    /// For each cell of the blank, its moves, and then padding up to `max_degree`.
    hops: Vec<Hop>,
    degrees: Vec<usize>,
    max_degree: usize,
    /// The number of each cell along the snake.
    places: Vec<usize>,
    /// The blank and the tiles, in the order in which states are compared by them.
    precedence: Vec<u8>,
    has_alike: bool,
    symmetries: Vec<Symmetry<K, BITS>>,
    ranking: Option<Box<dyn Ranking<K> + Send>>,
    pub bounds: OnceLock<Bounds>,
    pub cpu: Cpu,
}

impl<K: Key, const BITS: u32> Tiles<K, BITS> {
    /// `board` is `whole`, or a pattern of it.
    pub fn new(whole: &Board, board: &Board, metric: Metric, cpu: Cpu) -> Self {
        let tray = board.tray();
        let hops = Vec::from_iter((0..tray.cells()).map(|cell| tray.hops(cell, metric)));
        let max_degree = hops.iter().map(Vec::len).max().unwrap_or(0);
        Self {
            board: board.clone(),
            metric,
            packing: Packing::new(tray.cells()),
            positions: Positions::new(whole, board),
            start: Packing::<K, BITS>::pack(&board.start),
            goal: Packing::<K, BITS>::pack(&board.goal),
            hops: hops
                .iter()
                .flat_map(|hops| hops.iter().cycle().take(max_degree))
                .copied()
                .collect(),
            degrees: hops.iter().map(Vec::len).collect(),
            max_degree,
            places: tray.places(),
            symmetries: Symmetry::detect(board),
            ranking: ranking::new::<K, BITS>(board, metric, cpu),
            bounds: OnceLock::new(),
            cpu,
            precedence: [vec![BLANK], board.train(&board.start)].concat(),
            has_alike: !board.alike().is_empty(),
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
            places[usize::from(tile)] = place as u8;
        }
        places
    }

    /// The places along the snake of all tiles with each number, in the order of `precedence`.
    fn places_of_alike(&self, state: K) -> impl Iterator<Item = usize> {
        self.precedence.iter().flat_map(move |&tile| {
            let is_there =
                move |&(_, cell): &(usize, usize)| Packing::<K, BITS>::tile(state, cell) == tile;
            self.board.tray().snake().enumerate().filter(is_there).map(|(place, _)| place)
        })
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
            if self.has_alike {
                return self.places_of_alike(first).cmp(self.places_of_alike(second));
            }
            let places = |state| {
                let places = self.places_of_tiles(state);
                self.precedence.iter().map(move |&tile| places[usize::from(tile)])
            };
            places(first).cmp(places(second))
        })
    }

    /// The places of as many of the first tiles as fit.
    fn order_prefix(&self, state: K) -> u64 {
        let places = self.places_of_tiles(state);
        let first = self.precedence.iter().take((u64::BITS / BITS) as usize);
        first.fold(0, |prefix, &tile| prefix << BITS | u64::from(places[usize::from(tile)]))
    }

    fn key_layout(&self) -> KeyLayout {
        KeyLayout::new(self.packing.used_bits(), 0)
    }

    fn identity(&self) -> Option<String> {
        let Board { width, start, goal } = &self.board;
        Some(format!("tiles 1, by {}, {width} columns, from {start:?} to {goal:?}", self.metric))
    }

    fn symmetries(&self) -> Option<&dyn Symmetries<Key = K>> {
        Some(self)
    }

    fn ranking(&self) -> Option<&dyn Ranking<K>> {
        Some(self.ranking.as_deref()?)
    }

    fn lower_bound(&self) -> Option<&dyn LowerBound<K>> {
        Some(self)
    }

    fn notation(&self) -> Option<&dyn Notation<K>> {
        Some(self)
    }
}

impl<K: Key, const BITS: u32> Symmetries for Tiles<K, BITS> {
    fn symmetry_count(&self) -> usize {
        self.symmetries.len()
    }

    fn image(&self, symmetry: usize, state: K) -> K {
        self.symmetries[symmetry].image(state)
    }

    fn keeps_goal(&self, symmetry: usize) -> bool {
        self.image(symmetry, self.goal) == self.goal
    }

    fn find_lesser_images(&self, symmetry: usize, states: &[K], found: &mut Vec<(usize, K)>) {
        // Whether an image is the lesser is a coin toss, so it is kept or dropped without a branch.
        let (symmetry, mut end) = (&self.symmetries[symmetry], found.len());
        found.resize(end + states.len(), (0, K::ZERO));
        for (index, &state) in states.iter().enumerate() {
            let image = symmetry.image(state);
            found[end] = (index, image);
            end += usize::from(image <= state);
        }
        found.truncate(end);
    }

    fn find_goal_images(&self, symmetry: usize, states: &[K], found: &mut Vec<K>) {
        // The state that a symmetry solves comes just before the goal on the goal's own cycle.
        let mut source = self.goal;
        while self.image(symmetry, source) != self.goal {
            source = self.image(symmetry, source);
        }
        found.extend(states.iter().filter(|&&state| state == source));
    }
}

impl<K: Key, const BITS: u32> FamilySpace for Tiles<K, BITS> {
    fn rules_at(&self, state: K) -> SharedRules {
        Arc::new(Board { start: self.packing.unpack(state).collect(), ..self.board.clone() })
    }

    fn key_of(&self, position: &dyn Rules) -> Option<K> {
        self.positions.key_of(position)
    }

    fn read_key(&self, line: &str) -> Option<K> {
        self.positions.read(line)
    }

    fn write_line(&self, state: K, line: &mut String) {
        positions::write(self.packing.unpack(state), line);
    }

    fn is_one_component(&self) -> bool {
        self.board.is_solvable()
    }
}
