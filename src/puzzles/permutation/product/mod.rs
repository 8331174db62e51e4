//! Patterns that are products of small [factors](factor), as in `twists(CORNERS) * places(EDGES:1-4)`.
//!
//! A state has a number in each factor, and a move changes each by one look-up. That makes these the
//! fastest patterns to build and to search with. The first factor counts within a block of ranks:
//!
//! ```text
//! rank = first + (count of first, rounded up to 64) * (second + count of second * (third + ...))
//! ```
//!
//! Where factors share an orbit, some ranks have two pieces in one cell, and are never reached.

pub(super) mod factor;
mod words;

use std::sync::Arc;

use self::factor::{Aspect, Factor, MOST_STATES, Sight};
use self::words::Columns;
use super::layout::{Cell, Layout};
use super::mover::{Direction, Mover};
use super::notation::turns;
use super::{Position, abstraction};
use crate::cpu::Cpu;
use crate::puzzles::{FamilySpace, Metric, Rules, SharedRules};
use crate::space::{Costs, GraphKind, KeyLayout, Predecessors, Ranking, Space, WordMoves};
use crate::syntax::fault::{Result, fail};

pub(super) const MOST_FACTORS: usize = 4;
/// The most ranks: far more than any machine holds.
const MOST_RANKS: f64 = 1e15;

/// A puzzle's cells and moves, as they are at its goal.
pub(super) struct Solved {
    pub position: Position,
    pub layout: Arc<Layout>,
    pub mover: Arc<Mover>,
    pub goal: Vec<Cell>,
}

impl Solved {
    /// No placement is illegal in it.
    pub fn new(whole: &Position, metric: Metric, cpu: Cpu) -> Self {
        let mut position = whole.clone();
        position.start = whole.goal().to_vec();
        let layout = Arc::new(Layout::new(whole.definition(), whole.goal()));
        let turns = turns(whole.definition(), metric);
        let transforms = turns.iter().map(|turn| &turn.transform);
        let mover = Arc::new(Mover::new(&layout, transforms, &[], whole.goal(), cpu));
        let goal = layout.cells_of(whole.goal()).expect("the layout is made for the goal");
        Self { position, layout, mover, goal }
    }

    /// The number of the set that `orbit` lies in.
    pub fn set_of(&self, orbit: usize) -> usize {
        let slot = self.layout.fields[self.layout.orbits[orbit].cells.start].slot;
        self.position.definition().ranges().take_while(|(_, slots)| slots.end <= slot).count()
    }

    /// The factor that `text` describes, such as `places(EDGES:1-4)`.
    pub fn factor(&self, text: &str) -> Result<Factor> {
        let Some((aspect, list)) = split(text) else {
            let names = Aspect::ALL.map(Aspect::name).join(", ");
            fail!(
                text,
                "this is not a factor",
                "write it as in `places(1-4)`, with one of: {names}"
            );
        };
        let numbers = abstraction::read(self.position.definition(), list)?;
        let is_listed = |orbit: usize, kind: usize| {
            numbers[self.set_of(orbit)].contains(&self.layout.orbits[orbit].kinds[kind].number)
        };
        let sight = Sight::new(&self.layout, aspect, &is_listed);
        match Factor::new(sight, &self.layout, &self.mover.effects, &self.goal) {
            Some(factor) => Ok(factor),
            None => fail!(
                text,
                "this factor has too many states",
                "divide its pieces among factors of at most {MOST_STATES} states"
            ),
        }
    }
}

/// The aspect and the list of one factor.
fn split(text: &str) -> Option<(Aspect, &str)> {
    let (name, list) = text.trim().strip_suffix(')')?.split_once('(')?;
    Some((Aspect::ALL.into_iter().find(|aspect| aspect.name() == name.trim())?, list))
}

/// Whether the pattern `list` is written as a product.
pub(super) fn is_product(list: &str) -> bool {
    list.split('*').any(|text| split(text).is_some())
}

/// What one state more in each factor adds to a rank, and then the number of ranks.
pub(super) fn strides(counts: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut strides = vec![1];
    for (index, count) in counts.enumerate() {
        let count = if index == 0 { count.next_multiple_of(64) } else { count };
        strides.push(strides[index] * count as u64);
    }
    strides
}

/// The graph of the pattern `list` of `whole`.
pub(super) fn space(whole: &Position, list: &str, metric: Metric, cpu: Cpu) -> Result<Product> {
    let solved = Solved::new(whole, metric, cpu);
    if let Some(extra) = list.split('*').nth(MOST_FACTORS) {
        fail!(extra, "a pattern has at most {MOST_FACTORS} factors", "leave this one out");
    }
    let factors: Vec<_> = list.split('*').map(|text| solved.factor(text)).collect::<Result<_>>()?;
    if factors.iter().map(|factor| factor.count() as f64).product::<f64>() > MOST_RANKS {
        fail!(list, "the pattern has too many states", "leave out a factor");
    }
    let strides = strides(factors.iter().map(Factor::count));
    let columns = factors.iter().map(|factor| Columns::new(factor, &solved.mover)).collect();
    let identity = format!("product 1 by {metric}, {}", list.replace(char::is_whitespace, ""));
    Ok(Product { solved, factors, strides, columns, identity, cpu })
}

/// A product as a state space. A key is a rank, and the goal is zero.
pub(super) struct Product {
    solved: Solved,
    factors: Vec<Factor>,
    strides: Vec<u64>,
    columns: Vec<Columns>,
    identity: String,
    cpu: Cpu,
}

impl Product {
    /// Passes on where each effect takes `rank` in `direction`. Only the factors from `first` on move.
    #[inline]
    fn for_each_image(
        &self,
        (rank, first): (u64, usize),
        direction: Direction,
        mut visit: impl FnMut(usize, u64),
    ) {
        let mut numbers = [0; MOST_FACTORS];
        for (number, pair) in numbers.iter_mut().zip(self.strides.windows(2)) {
            *number = (rank % pair[1] / pair[0]) as usize;
        }
        for effect in 0..self.solved.mover.effects.len() {
            let image = |index: usize| self.columns[index].of(direction, effect)[numbers[index]];
            let terms =
                (first..self.factors.len()).map(|it| u64::from(image(it)) * self.strides[it]);
            visit(effect, terms.sum());
        }
    }
}

impl Space for Product {
    type Key = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, state: u64, out: &mut Vec<u64>) {
        self.for_each_image((state, 0), Direction::Forward, |_, image| out.push(image));
    }

    fn is_goal(&self, state: u64) -> bool {
        state == 0
    }

    fn kind(&self) -> GraphKind {
        if self.solved.mover.has_inverses { GraphKind::Reversible } else { GraphKind::Directed }
    }

    fn goal_states(&self) -> Option<Vec<u64>> {
        Some(vec![0])
    }

    fn key_layout(&self) -> KeyLayout {
        KeyLayout::new(self.rank_count().next_power_of_two().ilog2(), 0)
    }

    fn identity(&self) -> Option<String> {
        let mut moves = crc32fast::Hasher::new();
        let rows = self.factors.iter().flat_map(|factor| &factor.rows);
        moves.update(&Vec::from_iter(rows.flat_map(|number| number.to_le_bytes())));
        Some(format!("{}, strides {:?}, moves {:x}", self.identity, self.strides, moves.finalize()))
    }

    fn predecessors(&self) -> Option<&dyn Predecessors<u64>> {
        (self.kind() == GraphKind::Directed).then_some(self)
    }

    fn ranking(&self) -> Option<&dyn Ranking<u64>> {
        Some(self)
    }
}

impl Predecessors<u64> for Product {
    fn predecessors(&self, state: u64, out: &mut Vec<u64>) {
        self.for_each_image((state, 0), Direction::Backward, |_, image| out.push(image));
    }

    fn is_exact(&self) -> bool {
        true
    }
}

impl Ranking<u64> for Product {
    fn rank_count(&self) -> u64 {
        self.strides[self.factors.len()]
    }

    fn rank(&self, state: u64) -> u64 {
        state
    }

    fn unrank(&self, rank: u64) -> Option<u64> {
        let has_state = rank % self.strides[1] < self.factors[0].count() as u64;
        (has_state && rank < self.rank_count()).then_some(rank)
    }

    fn word_moves(&self) -> Option<&dyn WordMoves<u64>> {
        Some(self)
    }

    fn has_directed_word_moves(&self) -> bool {
        true
    }

    fn costs(&self) -> Option<Costs> {
        let effects = self.solved.mover.effects.len() as f64;
        Some(Costs {
            table_state: 25.0 * effects,
            table_memory: 4.0 * effects,
            ranked_state: 20.0 + 15.0 * effects,
            word: 8.0 * effects,
            setup: 0.0,
            word_setup: 0.0,
            table_bytes: self.factors.iter().map(|factor| 2 * factor.bytes()).sum(),
        })
    }
}

impl FamilySpace for Product {
    /// A state is no position, so this is always the goal.
    fn rules_at(&self, _state: u64) -> SharedRules {
        Arc::new(self.solved.position.clone())
    }

    fn has_positions(&self) -> bool {
        false
    }

    fn key_of(&self, position: &dyn Rules) -> Option<u64> {
        let Solved { layout, position: solved, .. } = &self.solved;
        let pattern = position.downcast::<Position>()?.start();
        let cells = (pattern.len() == solved.start().len()).then(|| layout.cells_of(pattern))??;
        let term = |(factor, stride): (&Factor, &u64)| {
            Some(u64::from(factor.number(layout, &cells)?) * stride)
        };
        self.factors.iter().zip(&self.strides).map(term).sum()
    }

    fn is_one_component(&self) -> bool {
        true
    }
}
