//! Random sliding-block puzzles, symmetric and not.

use std::collections::BTreeSet;

use statewave::Metric;

use super::{Dice, MAX_ARCS};
use crate::reference::blocks::{Blocks, Board, Piece, Target, Transform, place, shape};
use crate::reference::{DIRECTIONS, Graph, Point, Rules, add, points};

/// The outline of a puzzle. Rates are in percent.
#[derive(Clone, Copy)]
pub struct Plan {
    pub size: Point,
    /// Whether the walls and gates have a symmetry. The start and the goal may each share it.
    pub symmetric: bool,
    pub wall_rate: usize,
    pub max_pieces: usize,
    /// The least and the most cells of a piece.
    pub piece_cells: (usize, usize),
    pub lock_rate: usize,
    /// Pieces are added, and then walls, until no more cells than this are empty.
    pub room: usize,
    /// Whether a piece is then taken out again, to loosen a board that is packed solid.
    pub loosened: bool,
    /// How many pieces a goal places. With none, the puzzle has no goal.
    pub targets: usize,
    /// How many of those it names.
    pub named_rate: usize,
}

impl Plan {
    /// A crowded board of at most 25 cells.
    pub fn small(dice: &mut Dice) -> Self {
        let rows = dice.pick(&[2, 3, 4, 4, 5, 1]);
        let columns = if dice.chance(40) { rows.max(2) } else { dice.pick(&[3, 4, 5]) };
        Self {
            size: (rows, columns),
            symmetric: dice.chance(30),
            wall_rate: dice.pick(&[0, 0, 10]),
            max_pieces: 12,
            piece_cells: (1, dice.within(1..=4)),
            lock_rate: dice.pick(&[0, 0, 20, 70]),
            room: dice.within(1..=7),
            loosened: false,
            targets: dice.pick(&[1, 1, 1, 2, 3, 0]),
            named_rate: dice.pick(&[100, 60, 0]),
        }
    }

    /// A few pieces among walls, on a board of `size`.
    pub fn sparse(dice: &mut Dice, size: Point) -> Self {
        let (wall_rate, max_pieces) = (dice.pick(&[5, 25, 40]), dice.within(1..=4));
        Self { size, wall_rate, max_pieces, room: usize::MAX, ..Self::small(dice) }
    }

    /// A board of `size` full of pieces, few of which can move. Each named one widens the key.
    pub fn jammed(dice: &mut Dice, size: Point) -> Self {
        Self {
            size,
            wall_rate: 0,
            max_pieces: 128,
            piece_cells: (dice.within(1..=2), 4),
            lock_rate: dice.pick(&[0, 10]),
            room: dice.within(0..=8),
            loosened: true,
            targets: dice.pick(&[1, 12, 30, usize::MAX]),
            named_rate: dice.pick(&[100, 100, 50, 0]),
            symmetric: dice.chance(30),
        }
    }

    /// A puzzle to this plan, unless it would have no pieces or too many states.
    pub fn build(self, dice: &mut Dice) -> Option<Blocks> {
        let metric = dice.pick(&[Metric::Step, Metric::Slide, Metric::Move]);
        let group = if self.symmetric { random_group(dice, self.size) } else { vec![IDENTITY] };
        let (walls, gates) = (BTreeSet::new(), BTreeSet::new());
        let board = Board { size: self.size, walls, gates, pieces: vec![], goals: vec![], metric };
        let mut builder = Builder { plan: self, dice, group, board };
        builder.add_walls();
        builder.add_pieces();
        if builder.board.pieces.is_empty() {
            return None;
        }
        builder.add_goals()?;
        // A start that is already solved tests little, so few of them are kept.
        let blocks = Blocks::new(builder.board);
        (!blocks.is_goal(&blocks.start()) || !dice.chance(90)).then_some(blocks)
    }
}

const IDENTITY: Transform = Transform { transpose: false, flip_rows: false, flip_columns: false };

/// The group that one or two random maps of the board generate.
fn random_group(dice: &mut Dice, size: Point) -> Vec<Transform> {
    let all = Transform::all(size);
    let generators: Vec<_> = (0..dice.pick(&[1, 1, 2])).map(|_| dice.pick(&all[1..])).collect();
    // No map but the identity fixes this cell of a 4x4 board, so its orbit tells the group.
    let image = |transform: Transform, cell| transform.cells((4, 4), &[cell])[0];
    let mut orbit = BTreeSet::from([(0, 1)]);
    for _ in 0..all.len() {
        for cell in orbit.clone() {
            orbit.extend(generators.iter().map(|&transform| image(transform, cell)));
        }
    }
    all.into_iter().filter(|&transform| orbit.contains(&image(transform, (0, 1)))).collect()
}

/// Distinct labels: small letters, then capitals, then as many more as a board can need.
fn label(number: usize) -> char {
    ('a'..='z').chain('A'..='Z').chain('一'..).nth(number).unwrap()
}

struct Builder<'a> {
    plan: Plan,
    dice: &'a mut Dice,
    /// The symmetries of the walls and gates.
    group: Vec<Transform>,
    board: Board,
}

impl Builder<'_> {
    fn orbit(&self, cell: Point) -> Vec<Point> {
        self.group.iter().map(|transform| transform.cells(self.plan.size, &[cell])[0]).collect()
    }

    fn add_walls(&mut self) {
        for cell in points(self.plan.size) {
            let orbit = self.orbit(cell);
            if orbit.iter().min() == Some(&cell) && self.dice.chance(self.plan.wall_rate) {
                self.board.walls.extend(orbit);
            }
        }
    }

    fn add_pieces(&mut self) {
        let Plan { size, max_pieces, room, .. } = self.plan;
        let group = if self.dice.chance(30) { vec![IDENTITY] } else { self.group.clone() };
        let mut free: BTreeSet<_> =
            points(size).filter(|&cell| self.board.is_ground(cell)).collect();
        let mut orbits: Vec<Vec<Piece>> = Vec::new();
        let mut count = 0;
        for seed in self.dice.shuffled(points(size).chain(points(size))) {
            let Some(piece) = self.random_piece(seed, &free) else { continue };
            let mut orbit: Vec<_> = group.iter().map(|map| map.piece(size, &piece)).collect();
            orbit.sort_by_key(|piece| piece.cells.clone());
            orbit.dedup_by_key(|piece| piece.cells.clone());
            let cells: Vec<_> = orbit.iter().flat_map(|piece| piece.cells.clone()).collect();
            let rest = &free - &BTreeSet::from_iter(cells.iter().copied());
            let fits = rest.len() + cells.len() == free.len() && count + orbit.len() <= max_pieces;
            if fits && (room == usize::MAX || rest.len() >= room) {
                (free, count) = (rest, count + orbit.len());
                orbits.push(orbit);
            }
        }
        if self.plan.loosened {
            for cell in self.dice.shuffled(free.clone()) {
                let orbit = self.orbit(cell);
                if free.len() > room && orbit.iter().all(|cell| free.contains(cell)) {
                    free.retain(|cell| !orbit.contains(cell));
                    self.board.walls.extend(orbit);
                }
            }
            orbits = orbits.split_off(orbits.len().min(self.dice.within(1..=2)));
        }
        let pieces = orbits.into_iter().flatten().enumerate();
        self.board.pieces =
            pieces.map(|(number, piece)| Piece { label: label(number), ..piece }).collect();
    }

    /// Grows a piece from `seed` over `free` cells, now and then across a gap.
    fn random_piece(&mut self, seed: Point, free: &BTreeSet<Point>) -> Option<Piece> {
        let (least, most) = self.plan.piece_cells;
        let mut cells = vec![*free.get(&seed)?];
        for _ in 1..self.dice.within(least..=most) {
            let reach = if self.dice.chance(4) { 2 } else { 1 };
            let offsets = DIRECTIONS.map(|(_, (rows, columns))| (rows * reach, columns * reach));
            let around = cells.iter().flat_map(|&cell| offsets.map(|offset| add(cell, offset)));
            let open: Vec<_> =
                around.filter(|cell| free.contains(cell) && !cells.contains(cell)).collect();
            cells.extend(self.dice.try_pick(&open));
        }
        cells.sort_unstable();
        let is_locked = self.dice.chance(self.plan.lock_rate);
        let horizontal_only = is_locked && self.dice.chance(50);
        let vertical_only = is_locked && (!horizontal_only || self.dice.chance(10));
        (cells.len() >= least).then_some(Piece {
            label: '?',
            cells,
            horizontal_only,
            vertical_only,
        })
    }

    /// Chooses the pieces that goals are about, and sets each goal far from the start.
    fn add_goals(&mut self) -> Option<()> {
        let mut chosen = self.dice.shuffled(self.board.pieces.clone());
        if self.dice.chance(50) {
            // Naming a piece that is its own image keeps the start's symmetry.
            let size = self.plan.size;
            let is_fixed =
                |cells: &[Point]| self.group.iter().all(|map| map.cells(size, cells) == cells);
            chosen.sort_by_key(|piece| !is_fixed(&piece.cells));
        }
        chosen.truncate(self.plan.targets);
        if chosen.is_empty() {
            return Some(());
        }
        let named = chosen.iter().filter(|_| self.dice.chance(self.plan.named_rate));
        self.board.goals = vec![named.map(|piece| (piece.label, piece.cells.clone())).collect()];
        self.add_gates();

        let blocks = Blocks::new(self.board.clone());
        let graph = Graph::explore(&blocks, vec![blocks.start()], MAX_ARCS)?;
        let mut goals = Vec::new();
        for _ in 0..self.dice.pick(&[1, 1, 1, 2, 3]) {
            let last = graph.states.len() - 1;
            let mut pieces = blocks.pieces_after(&graph.path_to(self.dice.within(last / 2..=last)));
            pieces.retain(|piece| chosen.iter().any(|wanted| wanted.label == piece.label));
            goals.push(self.goal_from(pieces));
        }
        if self.dice.chance(60) {
            goals = goals.iter().flat_map(|goal| self.images(goal)).collect();
        }
        self.board.goals = goals;
        Some(())
    }

    fn add_gates(&mut self) {
        let board = &self.board;
        let unnamed = board.pieces.iter().filter(|piece| !board.is_named(piece));
        let taken: Vec<_> = unnamed.flat_map(|piece| piece.cells.clone()).collect();
        for _ in 0..self.dice.pick(&[0, 0, 1, 3]) {
            let cell = self.dice.pick(&Vec::from_iter(points(self.plan.size)));
            let orbit = self.orbit(cell);
            if orbit.iter().all(|&cell| self.board.is_ground(cell) && !taken.contains(&cell)) {
                self.board.gates.extend(orbit);
            }
        }
    }

    /// The goal of having `pieces` where they are, or now and then with one of them elsewhere.
    fn goal_from(&mut self, mut pieces: Vec<Piece>) -> Vec<Target> {
        if self.dice.chance(20) {
            self.displace(&mut pieces);
        }
        let target = |(number, piece): (usize, Piece)| {
            let unused = label(self.board.pieces.len() + number);
            (if self.board.is_named(&piece) { piece.label } else { unused }, piece.cells)
        };
        pieces.into_iter().enumerate().map(target).collect()
    }

    /// Exchanges two pieces of one shape, or lifts one to free ground. Either may be impossible
    /// to do by moves.
    fn displace(&mut self, pieces: &mut [Piece]) {
        let (moved, others) = pieces.split_first_mut().unwrap();
        let outline = shape(&moved.cells);
        let is_plain =
            |cell: &Point| self.board.is_ground(*cell) && !self.board.gates.contains(cell);
        let twin = others.iter().position(|other| shape(&other.cells) == outline);
        if let Some(twin) =
            twin.filter(|&twin| moved.cells.iter().chain(&others[twin].cells).all(is_plain))
        {
            return std::mem::swap(&mut moved.cells, &mut others[twin].cells);
        }
        let is_free =
            |cell| is_plain(&cell) && others.iter().all(|other| !other.cells.contains(&cell));
        let places = points(self.plan.size).map(|first| place(&outline, first));
        let places: Vec<_> =
            places.filter(|cells| cells.iter().all(|&cell| is_free(cell))).collect();
        if let Some(cells) = self.dice.try_pick(&places) {
            moved.cells = cells;
        }
    }

    /// The distinct images of `goal` in which every target keeps its shape.
    fn images(&self, goal: &[Target]) -> BTreeSet<Vec<Target>> {
        let image = |map: &Transform| {
            let target = |(label, cells): &Target| {
                let image = map.cells(self.plan.size, cells);
                (shape(&image) == shape(cells)).then_some((*label, image))
            };
            goal.iter().map(target).collect()
        };
        self.group.iter().filter_map(image).collect()
    }
}
