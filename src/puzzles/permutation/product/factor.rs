//! One aspect of a few pieces, with so few states that all are listed, and every move is a look-up.

use hashbrown::{HashMap, HashTable};

use crate::puzzles::permutation::layout::{Cell, Layout};
use crate::puzzles::permutation::reach::jumble;
use crate::puzzles::permutation::transform::Transform;

/// The most states of a factor.
pub(in crate::puzzles::permutation) const MOST_STATES: usize = 1 << 16;
/// The most that they come to when multiplied by its cells and the moves, which is the work of listing them.
pub(in crate::puzzles::permutation) const MOST_WORK: usize = 1 << 28;

/// What a factor sees of its pieces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::puzzles::permutation) enum Aspect {
    /// Where each is, and how it is twisted.
    Pieces,
    /// Where each is.
    Places,
    /// Which cells they are in.
    Set,
    /// Which cells they are in, and the twist in each of those.
    Twists,
}

impl Aspect {
    pub const ALL: [Self; 4] = [Self::Pieces, Self::Places, Self::Set, Self::Twists];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pieces => "pieces",
            Self::Places => "places",
            Self::Set => "set",
            Self::Twists => "twists",
        }
    }
}

/// What a factor sees in a cell: zero, or a class of pieces above a flag that its twist counts and
/// that twist.
type Symbol = u32;
const COUNTS: Symbol = 1 << 8;
const CLASS_SHIFT: u32 = 9;

/// What a factor sees of each kind of piece of each orbit, as a symbol with no twist.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::puzzles::permutation) struct Sight(Vec<Vec<Symbol>>);

impl Sight {
    /// That of the pieces that are `listed`, by their orbit and their kind.
    pub fn new(layout: &Layout, aspect: Aspect, listed: &dyn Fn(usize, usize) -> bool) -> Self {
        let symbols = layout.orbits.iter().enumerate().map(|(index, orbit)| {
            let symbol = |kind| {
                let is_apart = matches!(aspect, Aspect::Pieces | Aspect::Places);
                let counts =
                    matches!(aspect, Aspect::Pieces | Aspect::Twists) && orbit.is_twisted(kind);
                let class = if is_apart { kind as Symbol + 1 } else { 1 };
                if listed(index, kind) {
                    class << CLASS_SHIFT | (COUNTS * Symbol::from(counts))
                } else {
                    0
                }
            };
            (0..orbit.kinds.len()).map(symbol).collect()
        });
        Self(symbols.collect())
    }

    fn symbol(&self, layout: &Layout, cell: usize, content: Cell) -> Symbol {
        let symbol = self.0[layout.fields[cell].orbit][content.kind];
        if symbol & COUNTS == 0 { symbol } else { symbol | Symbol::from(content.twist) }
    }

    /// What a cell with this `content` adds to the *sum* of a state, which is a hash of what is seen.
    pub fn term(&self, layout: &Layout, cell: usize, content: Cell) -> u64 {
        term(cell, self.symbol(layout, cell, content))
    }
}

#[inline]
fn term(cell: usize, symbol: Symbol) -> u64 {
    if symbol == 0 { 0 } else { jumble((cell as u64) << 32 | u64::from(symbol)) }
}

/// The states that can be reached from the goal, numbered from zero as breadth-first search finds them.
/// Tables are stored in that order, so it must never change.
pub(in crate::puzzles::permutation) struct Factor {
    pub sight: Sight,
    /// The cells of the orbits that it sees anything in.
    cells: Vec<usize>,
    /// The symbols of each state in turn.
    states: Vec<Symbol>,
    /// The number of the state with each sum. No two have the same.
    numbers: HashMap<u64, u16>,
    /// For each state in turn, where each effect takes it.
    pub rows: Vec<u16>,
}

impl Factor {
    /// `None` if it has too many states.
    pub fn new(
        sight: Sight,
        layout: &Layout,
        effects: &[Transform],
        goal: &[Cell],
    ) -> Option<Self> {
        let is_seen = |cell: &usize| sight.0[layout.fields[*cell].orbit].iter().any(|&it| it != 0);
        let cells = Vec::from_iter((0..goal.len()).filter(is_seen));
        // For each effect and each place in `cells`: where its piece goes, and how that twists it.
        let departures = Vec::from_iter(effects.iter().map(|effect| {
            let mut departures = vec![(0, 0, 0); cells.len()];
            for (to, arrival) in cells.iter().map(|&cell| effect.0[cell]).enumerate() {
                let from = cells.partition_point(|&cell| cell < usize::from(arrival.from));
                departures[from] = (to, Symbol::from(arrival.twist), Symbol::from(arrival.modulus));
            }
            departures
        }));
        let mut states = Vec::from_iter(cells.iter().map(|&it| sight.symbol(layout, it, goal[it])));
        let terms = cells.iter().zip(&states).map(|(&cell, &symbol)| term(cell, symbol));
        let (size, mut sums) = (cells.len(), vec![terms.fold(0, u64::wrapping_add)]);
        let most = MOST_STATES.min(MOST_WORK / (size * effects.len()).max(1));
        let (mut table, mut rows, mut done) = (HashTable::<u16>::new(), Vec::new(), 0);
        let (mut pieces, mut next) = (Vec::<(Symbol, usize)>::new(), vec![0; size]);
        table.insert_unique(sums[0], 0, |_| sums[0]);
        while done < sums.len() {
            // Most factors see few of their cells filled.
            pieces.clear();
            pieces.extend(
                states[done * size..][..size].iter().copied().zip(0..).filter(|it| it.0 != 0),
            );
            for departures in &departures {
                let mut sum = 0_u64;
                next.fill(0);
                for &(symbol, from) in &pieces {
                    let (to, twist, modulus) = departures[from];
                    let total = symbol % COUNTS + twist;
                    let twisted = symbol - symbol % COUNTS + total.min(total.wrapping_sub(modulus));
                    next[to] = if symbol & COUNTS == 0 { symbol } else { twisted };
                    sum = sum.wrapping_add(term(cells[to], next[to]));
                }
                let is_next = |&number: &u16| states[usize::from(number) * size..][..size] == next;
                let known = table.find(sum, is_next).copied();
                rows.push(known.unwrap_or(sums.len() as u16));
                if known.is_none() {
                    (sums.len() < most).then_some(())?;
                    table.insert_unique(sum, sums.len() as u16, |&it| sums[usize::from(it)]);
                    sums.push(sum);
                    states.extend(&next);
                }
            }
            done += 1;
        }
        let numbers = HashMap::from_iter(sums.iter().copied().zip(0..=u16::MAX));
        (numbers.len() == sums.len()).then_some(Self { sight, cells, states, numbers, rows })
    }

    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> u64 {
        (self.count() * Self::state_bytes(self.cells.len(), self.rows.len() / self.count())) as u64
    }

    /// The same for each state of a factor that has so many `cells` and `moves`.
    pub fn state_bytes(cells: usize, moves: usize) -> usize {
        size_of::<Symbol>() * cells + size_of::<u16>() * moves + 32
    }

    /// The number of the state with this `sum`, if that is one of its states.
    #[inline(always)]
    pub fn number_of_sum(&self, sum: u64) -> Option<u16> {
        self.numbers.get(&sum).copied()
    }

    /// The number of what it sees in any `cells`, unless that is out of reach.
    pub fn number(&self, layout: &Layout, cells: &[Cell]) -> Option<u16> {
        let seen = || self.cells.iter().map(|&it| (it, self.sight.symbol(layout, it, cells[it])));
        let sum = seen().fold(0_u64, |sum, (cell, symbol)| sum.wrapping_add(term(cell, symbol)));
        self.number_of_sum(sum).filter(|&number| {
            let state = &self.states[usize::from(number) * self.cells.len()..];
            seen().zip(state).all(|((_, symbol), &own)| symbol == own)
        })
    }
}
