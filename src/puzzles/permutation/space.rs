//! A permutation puzzle as a state space.

use std::cmp::Ordering;
use std::fmt::Write;
use std::sync::Arc;
use std::sync::OnceLock;

use super::bounds::Bounds;
use super::definition::Definition;
use super::labels::Labels;
use super::layout::Layout;
use super::mover::Mover;
use super::notation::{Turn, turns};
use super::position::Position;
use super::ranking::Numbering;
use super::rows::Rows;
use super::symmetry::Group;
use super::transform::{Pattern, Piece};
use crate::cpu::Cpu;
use crate::puzzles::{FamilySpace, Metric, Rules, SharedRules};
use crate::space::{
    Batch, GraphKind, Key, KeyLayout, LowerBound, Notation, Predecessors, Ranking, Space,
    Symmetries,
};

/// The graph of a position, with keys of type `K`.
pub(super) struct Permutations<K> {
    pub position: Position,
    pub metric: Metric,
    pub layout: Arc<Layout>,
    pub turns: Vec<Turn>,
    pub mover: Arc<Mover>,
    pub cpu: Cpu,
    pub start: K,
    /// `None` if no key holds the goal, which is then out of reach.
    pub goal: Option<K>,
    kind: GraphKind,
    /// The name of each of the mover's effects.
    pub effect_names: OnceLock<Vec<String>>,
    numbering: OnceLock<Option<Numbering<K>>>,
    /// They take the place of `numbering` where they are better.
    rows: OnceLock<Option<Rows>>,
    group: OnceLock<Option<Group>>,
    pub bounds: OnceLock<Option<Bounds>>,
    /// The same space with no rows.
    former: OnceLock<Box<Self>>,
}

impl<K: Key> Permutations<K> {
    /// `layout` is that of `position`, and fits in `K`.
    pub fn new(position: &Position, layout: Arc<Layout>, metric: Metric, cpu: Cpu) -> Self {
        let definition = position.definition();
        let turns = turns(definition, metric);
        let transforms = turns.iter().map(|turn| &turn.transform);
        let mover = Mover::new(&layout, transforms, &definition.illegal, position.start(), cpu);
        let key_of = |pattern| layout.cells_of(pattern).map(|cells| layout.pack(&cells));
        let start = key_of(position.start()).expect("the layout is made for the start");
        let goal = key_of(position.goal());
        let kind = if !mover.has_inverses || !mover.is_legal(start) {
            // An illegal start can be left, but not entered again.
            GraphKind::Directed
        } else if layout.orbits.iter().any(|orbit| mover.swaps_parity(orbit)) {
            GraphKind::Bipartite
        } else {
            GraphKind::Reversible
        };
        Self {
            position: position.clone(),
            metric,
            layout,
            turns,
            mover: Arc::new(mover),
            cpu,
            start,
            goal,
            kind,
            effect_names: OnceLock::new(),
            numbering: OnceLock::new(),
            rows: OnceLock::new(),
            group: OnceLock::new(),
            bounds: OnceLock::new(),
            former: OnceLock::new(),
        }
    }

    pub fn pattern_at(&self, key: K) -> Pattern {
        self.layout.pattern_of(&self.layout.unpack(key))
    }

    pub fn numbering(&self) -> Option<&Numbering<K>> {
        self.numbering.get_or_init(|| Numbering::new(self)).as_ref()
    }

    /// Its symmetries, which are looked for on the first call.
    pub fn group(&self) -> Option<&Group> {
        let (definition, start) = (self.position.definition(), || self.layout.unpack(self.start));
        self.group
            .get_or_init(|| Group::new(definition, &self.layout, &self.mover, start()))
            .as_ref()
    }

    fn rows(&self) -> Option<&Rows> {
        self.rows.get_or_init(|| self.numbering()?.better_rows(self)).as_ref()
    }

    /// False only if no moves lead from the start to `key`.
    fn may_reach(&self, key: K) -> bool {
        let (start, cells) = (self.layout.unpack(self.start), self.layout.unpack(key));
        let labels = || Labels::new(&self.layout, &self.mover.effects, &start);
        key == self.start || self.mover.is_legal(key) && labels().may_reach(&cells)
    }
}

impl<K: Key> Space for Permutations<K> {
    type Key = K;

    fn start(&self) -> K {
        self.start
    }

    fn successors(&self, state: K, out: &mut Vec<K>) {
        self.mover.successors(state, out);
    }

    #[inline]
    fn is_goal(&self, state: K) -> bool {
        self.goal == Some(state)
    }

    fn kind(&self) -> GraphKind {
        self.kind
    }

    fn goal_states(&self) -> Option<Vec<K>> {
        Some(Vec::from_iter(self.goal.filter(|&goal| self.may_reach(goal))))
    }

    fn expand(&self, states: &[K], batch: &mut Batch<K>) {
        self.mover.expand(states, batch);
    }

    fn compare(&self, first: K, second: K) -> Ordering {
        self.layout.compare(first, second)
    }

    fn order_prefix(&self, state: K) -> u64 {
        self.layout.order_prefix(state)
    }

    fn key_layout(&self) -> KeyLayout {
        KeyLayout::new(self.layout.used_bits.max(1), 0)
    }

    fn identity(&self) -> Option<String> {
        let Definition { sets, solved: _, names, illegal } = self.position.definition();
        let mut text = format!("permutation 1 {}", self.metric);
        for set in sets {
            write!(text, " {}x{}", set.slots, set.orientations).ok()?;
        }
        for Piece { number, orientation } in
            self.position.start().iter().chain(self.position.goal())
        {
            write!(text, " {number}:{}", orientation.map_or(-1, i32::from)).ok()?;
        }
        for named in names {
            write!(text, " {:?} {:?}", named.role, named.name).ok()?;
            for arrival in &named.transform.0 {
                write!(text, " {}:{}", arrival.from, arrival.twist).ok()?;
            }
        }
        for placement in illegal {
            write!(text, " {}!{}", placement.slot, placement.number).ok()?;
        }
        Some(text)
    }

    fn predecessors(&self) -> Option<&dyn Predecessors<K>> {
        (self.kind == GraphKind::Directed).then_some(self)
    }

    fn symmetries(&self) -> Option<&dyn Symmetries<Key = K>> {
        self.group().map(|_| self as _)
    }

    fn has_slow_ranking(&self) -> bool {
        true
    }

    fn ranking(&self) -> Option<&dyn Ranking<K>> {
        self.numbering().map(|_| self.rows().map_or(self as _, |rows| rows as _))
    }

    fn with_former_ranking(&self) -> Option<&dyn Space<Key = K>> {
        self.rows()?;
        Some(&**self.former.get_or_init(|| {
            let same = Self::new(&self.position, Arc::clone(&self.layout), self.metric, self.cpu);
            Box::new(Self { rows: OnceLock::from(None), ..same })
        }))
    }

    fn lower_bound(&self) -> Option<&dyn LowerBound<K>> {
        Some(self)
    }

    fn notation(&self) -> Option<&dyn Notation<K>> {
        Some(self)
    }
}

impl<K: Key> Predecessors<K> for Permutations<K> {
    fn predecessors(&self, state: K, out: &mut Vec<K>) {
        if self.mover.is_legal(state) {
            let is_state = |key: K| key == self.start || self.mover.is_legal(key);
            out.extend(self.mover.preimages(state).filter(|&key| key != state && is_state(key)));
        }
    }

    fn is_exact(&self) -> bool {
        true
    }
}

impl<K: Key> FamilySpace for Permutations<K> {
    fn rules_at(&self, state: K) -> SharedRules {
        let mut position = self.position.clone();
        position.start = self.pattern_at(state);
        Arc::new(position)
    }

    fn key_of(&self, position: &dyn Rules) -> Option<K> {
        let pattern = position.downcast::<Position>()?.start();
        let fits = pattern.len() == self.position.start().len();
        Some(self.layout.pack(&fits.then(|| self.layout.cells_of(pattern))??))
    }

    /// Moves generate a finite group, so each can be undone by repeating it. Whether the goal can be
    /// reached is known for certain only if the pieces are distinct.
    fn is_one_component(&self) -> bool {
        let is_group_known = || {
            let start = self.layout.unpack(self.start);
            let labels = Labels::new(&self.layout, &self.mover.effects, &start);
            self.layout.orbits.iter().all(|orbit| orbit.shows_all())
                && labels.chain(&[], f64::INFINITY).is_some()
        };
        let is_reached = |goal| goal == self.start || is_group_known() && self.may_reach(goal);
        self.position.definition().illegal.is_empty() && self.goal.is_some_and(is_reached)
    }

    fn name_moves_from(&self, state: K, successors: &[K], visit: &mut dyn FnMut(usize, &str)) {
        // Successors come in the order of the effects that first lead to them.
        let mut moves = self.mover.images(state).zip(self.effect_names());
        for (index, &next) in successors.iter().enumerate() {
            visit(index, moves.find(|&(image, _)| image == next).expect("it is a successor").1);
        }
    }
}
