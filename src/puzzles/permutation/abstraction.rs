//! Patterns: puzzles in which only the listed pieces keep their identity.
//!
//! The other pieces of a set all take the least of their numbers, and their orientations are ignored.
//! No placement is illegal. So every solution of the whole puzzle also solves its pattern.

use std::cmp::Ordering;

use super::{Definition, Piece, Position, product};
use crate::cpu::Cpu;
use crate::puzzles::{AnySpace, FamilySpace, Metric, Rules, SharedRules, piece_list};
use crate::space::{Batch, GraphKind, Key, KeyLayout, Notation, Predecessors, Ranking, Space};
use crate::syntax::fault::{Fault, Result, fail, one_of, quote};

/// The graph of the pattern of `list`, such as `1-7` or `EDGES:1-6,CORNERS:1,2`.
pub(super) fn space(
    whole: &Position,
    list: &str,
    is_additive: bool,
    metric: Metric,
    cpu: Cpu,
) -> Result<AnySpace> {
    if is_additive {
        fail!(
            list,
            "one move may move the pieces of several patterns, so their distances cannot be added",
            "only sliding tiles have additive patterns",
        );
    }
    if product::is_product(list) {
        return Ok(AnySpace::Bits64(Box::new(product::space(whole, list, metric, cpu)?)));
    }
    let renaming = Renaming::new(whole.definition(), &read(whole.definition(), list)?);
    let (solved, illegal) = (renaming.apply(whole.goal()), Vec::new());
    let own = Position::custom(Definition { solved, illegal, ..whole.definition().clone() })
        .map_err(|flaw| Fault::new(list, flaw.to_string(), "list fewer pieces"))?;
    Ok(match super::space(&own, metric, cpu) {
        AnySpace::Bits64(space) => AnySpace::Bits64(Box::new(Abstraction { space, own, renaming })),
        AnySpace::Bits128(space) => {
            AnySpace::Bits128(Box::new(Abstraction { space, own, renaming }))
        }
        AnySpace::Bits256(space) => {
            AnySpace::Bits256(Box::new(Abstraction { space, own, renaming }))
        }
        AnySpace::Bits1152(space) => {
            AnySpace::Bits1152(Box::new(Abstraction { space, own, renaming }))
        }
    })
}

/// The [`Piece::number`]s that `list` gives for each set. A set's name holds until the next name, and
/// with no colon it stands for all of its pieces.
pub(super) fn read(definition: &Definition, list: &str) -> Result<Vec<Vec<u16>>> {
    let sets = Vec::from_iter(definition.ranges());
    let names = one_of(sets.iter().map(|(set, _)| &set.name));
    let find = |name: &str| {
        let exact = sets.iter().position(|(set, _)| set.name == name);
        exact.or_else(|| sets.iter().position(|(set, _)| set.name.eq_ignore_ascii_case(name)))
    };
    let (mut listed, mut current) = (vec![Vec::new(); sets.len()], (sets.len() == 1).then_some(0));
    let mut items = piece_list::items(list)?;
    while let Some(item) = items.next() {
        let is_name = !item.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let (name, numbers) = match item.rsplit_once(':') {
            Some((name, "")) => (Some(name), Some(items.next().unwrap_or(item))),
            Some((name, numbers)) => (Some(name), Some(numbers)),
            None if is_name => (Some(item), None),
            None => (None, Some(item)),
        };
        if let Some(name) = name {
            current = find(name);
            if current.is_none() {
                let shown = quote(name);
                fail!(name, "the puzzle has no set {shown}", "use {names}");
            }
        }
        let Some(index) = current else {
            let example = &sets[0].0.name;
            fail!(item, "the puzzle has several sets", "name {names}, as in `{example}:1-4`");
        };
        let (pieces, set) = (&definition.solved[sets[index].1.clone()], quote(&sets[index].0.name));
        let Some(numbers) = numbers else {
            listed[index].extend(pieces.iter().map(|piece| piece.number));
            continue;
        };
        for number in piece_list::numbers(numbers)? {
            match pieces.iter().find(|piece| usize::from(piece.number) + 1 == number) {
                None => fail!(numbers, "{set} has no piece {number}", "pieces count from 1"),
                Some(piece) if listed[index].contains(&piece.number) => {
                    fail!(
                        numbers,
                        "piece {number} of {set} is listed twice",
                        "list each piece once"
                    )
                }
                Some(piece) => listed[index].push(piece.number),
            }
        }
    }
    Ok(listed)
}

/// Turns an arrangement of the whole puzzle into one of the pattern, and leaves those as they are.
struct Renaming {
    /// The set of each slot.
    sets: Vec<usize>,
    /// For each set and each number, the piece that takes its place unless it is listed.
    substitutes: Vec<Vec<Option<Piece>>>,
}

impl Renaming {
    fn new(definition: &Definition, listed: &[Vec<u16>]) -> Self {
        let (mut sets, mut substitutes) = (Vec::new(), Vec::new());
        for (index, ((set, slots), listed)) in definition.ranges().zip(listed).enumerate() {
            let is_other = |number: &u16| !listed.contains(number);
            let numbers = definition.solved[slots.clone()].iter().map(|piece| piece.number);
            let orientation = (set.orientations == 1).then_some(0);
            let other = numbers.filter(is_other).min().map(|number| Piece { number, orientation });
            let substitute = |number| other.filter(|_| is_other(&number));
            substitutes.push((0..set.slots as u16).map(substitute).collect());
            sets.resize(slots.end, index);
        }
        Self { sets, substitutes }
    }

    fn apply(&self, pieces: &[Piece]) -> Vec<Piece> {
        let rename = |(&piece, &set): (&Piece, &usize)| {
            self.substitutes[set].get(usize::from(piece.number)).and_then(|&it| it).unwrap_or(piece)
        };
        pieces.iter().zip(&self.sets).map(rename).collect()
    }
}

/// The `space` of the pattern `own`, which also takes the positions of the whole puzzle.
struct Abstraction<K: Key> {
    space: Box<dyn FamilySpace<Key = K>>,
    own: Position,
    renaming: Renaming,
}

impl<K: Key> Space for Abstraction<K> {
    type Key = K;

    fn start(&self) -> K {
        self.space.start()
    }

    fn successors(&self, state: K, out: &mut Vec<K>) {
        self.space.successors(state, out);
    }

    fn is_goal(&self, state: K) -> bool {
        self.space.is_goal(state)
    }

    fn kind(&self) -> GraphKind {
        self.space.kind()
    }

    fn goal_states(&self) -> Option<Vec<K>> {
        Some(vec![self.start()])
    }

    fn expand(&self, states: &[K], batch: &mut Batch<K>) {
        self.space.expand(states, batch);
    }

    fn find_goals(&self, states: &[K], goals: &mut Vec<K>) {
        self.space.find_goals(states, goals);
    }

    fn compare(&self, first: K, second: K) -> Ordering {
        self.space.compare(first, second)
    }

    fn key_layout(&self) -> KeyLayout {
        self.space.key_layout()
    }

    fn identity(&self) -> Option<String> {
        Some(format!("pattern of {}", self.space.identity()?))
    }

    fn predecessors(&self) -> Option<&dyn Predecessors<K>> {
        self.space.predecessors()
    }

    fn ranking(&self) -> Option<&dyn Ranking<K>> {
        self.space.ranking()
    }

    fn notation(&self) -> Option<&dyn Notation<K>> {
        self.space.notation()
    }
}

impl<K: Key> FamilySpace for Abstraction<K> {
    fn rules_at(&self, state: K) -> SharedRules {
        self.space.rules_at(state)
    }

    fn key_of(&self, position: &dyn Rules) -> Option<K> {
        let whole = position.downcast::<Position>()?.start();
        let mut own = Some(&self.own).filter(|own| own.start.len() == whole.len())?.clone();
        own.start = self.renaming.apply(whole);
        self.space.key_of(&own)
    }

    fn is_one_component(&self) -> bool {
        true
    }
}
