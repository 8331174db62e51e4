//! Goals as tests on keys.

use super::cells::Cells;
use super::codec::{Anchors, Codec};
use super::lanes::{LANES, fill_lanes, lanes_where};
use super::layout::Code;
use super::slot::Slot;
use super::{Board, MAX_PIECES, Target, Wanted};
use crate::cpu::{BitOps, Kernel, Portable};
use crate::space::Key;

/// A search from both ends pays while the goal is no more states than this.
const FEW_STATES: usize = 64;
/// How many pieces may be tried in listing them, before they are taken to be many.
const LISTING_EFFORT: usize = 20_000;

/// An anchor that a piece of one of some slots must have.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Demand {
    pub anchor: u32,
    /// Ascending, and all of one shape.
    pub slots: Vec<usize>,
}

/// Alternative lists of demands. Sorted throughout, so that equal goals are equal values.
pub(super) type Demands = Vec<Vec<Demand>>;

/// The demands of `board`'s goals, but for those that no piece could meet.
pub(super) fn demands_of<C: Cells, K: Key>(board: &Board, codec: &Codec<C, K>) -> Demands {
    let demand = |target: &Target| {
        let (anchor, shape) = (target.cells[0] as u32, board.shape(&target.cells));
        let can_fill = |Slot { kind, places, .. }: &Slot<C, K>| {
            let is_wanted = match target.wanted {
                Wanted::Named => board.pieces[kind.pieces[0]].label == target.label,
                Wanted::Any => !kind.is_named,
                Wanted::Group(group) => !kind.is_named && kind.group == group,
            };
            is_wanted && kind.shape == shape && places.has(anchor)
        };
        let slots: Vec<_> = (0..codec.slots.len()).filter(|&i| can_fill(&codec.slots[i])).collect();
        (!slots.is_empty()).then_some(Demand { anchor, slots })
    };
    sorted(
        board.goals.iter().filter_map(|goal| goal.targets.iter().map(demand).collect()).collect(),
    )
}

pub(super) fn sorted(mut goals: Demands) -> Demands {
    goals.iter_mut().flatten().for_each(|demand| demand.slots.sort_unstable());
    goals.iter_mut().for_each(|goal| goal.sort_unstable());
    goals.sort_unstable();
    goals.dedup();
    goals
}

/// Whether a key is solved.
pub(super) struct GoalTest<K> {
    alternatives: Vec<Alternative<K>>,
}

/// One goal. What it asks of pieces that are alone in their kind shows in the key's bits as they
/// are, so nearly every state is judged without decoding it.
struct Alternative<K> {
    mask: K,
    value: K,
    others: Vec<Demand>,
}

impl<K: Key> GoalTest<K> {
    pub fn new<C: Cells>(goals: &Demands, codec: &Codec<C, K>) -> Self {
        let alternative = |goal: &Vec<Demand>| {
            let (mut mask, mut value, mut others) = (K::ZERO, K::ZERO, Vec::new());
            for demand in goal {
                let slot = &codec.slots[demand.slots[0]];
                match slot.coder.code {
                    Code::Listed(numbering)
                        if (demand.slots.len(), slot.count) == (1, 1)
                            && mask & slot.coder.mask == K::ZERO =>
                    {
                        mask = mask | slot.coder.mask;
                        value = value | slot.coder.encode_one(demand.anchor, numbering);
                    }
                    _ => others.push(demand.clone()),
                }
            }
            Alternative { mask, value, others }
        };
        Self { alternatives: goals.iter().map(alternative).collect() }
    }

    pub fn passes<C: Cells>(&self, codec: &Codec<C, K>, key: K) -> bool {
        self.alternatives.iter().any(|goal| {
            key & goal.mask == goal.value
                && (goal.others.is_empty() || meets(&codec.position(key).0, &goal.others))
        })
    }
}

#[inline(always)]
fn meets<C: Cells>(anchors: &Anchors<C>, demands: &[Demand]) -> bool {
    demands.iter().all(|demand| demand.slots.iter().any(|&slot| anchors[slot].has(demand.anchor)))
}

/// Appends those of `states` that pass `test` to `found`.
pub(super) struct FindGoals<'a, C, K> {
    pub codec: &'a Codec<C, K>,
    pub test: &'a GoalTest<K>,
    pub states: &'a [K],
    pub found: &'a mut Vec<K>,
}

impl<C: Cells, K: Key> Kernel for FindGoals<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let mut anchors = [C::NONE; MAX_PIECES];
        for states in self.states.chunks(LANES) {
            let ((keys, live), mut solved) = (fill_lanes(states), 0);
            for goal in &self.test.alternatives {
                let mut passing = live & lanes_where(|lane| keys[lane] & goal.mask == goal.value);
                if !goal.others.is_empty() {
                    for lane in passing.iter() {
                        self.codec.decode(keys[lane as usize], &mut anchors, ops);
                        passing ^= u64::from(!meets(&anchors, &goal.others)) << lane;
                    }
                }
                solved |= passing;
            }
            self.found.extend(solved.iter().map(|lane| keys[lane as usize]));
        }
    }
}

/// Every state that meets one of `goals`, perhaps with repeats, if they are few.
pub(super) fn list_goal_states<C: Cells, K: Key>(
    goals: &Demands,
    codec: &Codec<C, K>,
) -> Option<Vec<K>> {
    let mut listing = Listing {
        codec,
        anchors: [C::NONE; MAX_PIECES],
        unplaced: codec.slots.iter().map(|slot| slot.count).collect(),
        effort_left: LISTING_EFFORT,
        states: Vec::new(),
    };
    goals.iter().try_for_each(|goal| listing.meet(goal, codec.floor))?;
    Some(listing.states)
}

/// A depth-first walk over the ways to place the pieces. `None` means that it gave up.
struct Listing<'a, C, K> {
    codec: &'a Codec<C, K>,
    anchors: Anchors<C>,
    unplaced: Vec<usize>,
    effort_left: usize,
    states: Vec<K>,
}

impl<C: Cells, K: Key> Listing<'_, C, K> {
    /// Fills each of `demands` in every way, and then places the other pieces.
    fn meet(&mut self, demands: &[Demand], free: C) -> Option<()> {
        let Some((demand, later)) = demands.split_first() else {
            return self.complete(0, !C::NONE, free);
        };
        demand.slots.iter().try_for_each(|&slot| {
            self.with_piece(slot, demand.anchor, free, |listing, free| listing.meet(later, free))
        })
    }

    /// Places the pieces left from `slot` on. Those of `slot` go at `allowed` anchors, ascending.
    fn complete(&mut self, slot: usize, allowed: C, free: C) -> Option<()> {
        let Some(&unplaced) = self.unplaced.get(slot) else {
            self.states.push(self.codec.encode(&self.anchors, Portable));
            return (self.states.len() <= FEW_STATES).then_some(());
        };
        if unplaced == 0 {
            return self.complete(slot + 1, !C::NONE, free);
        }
        let mut later = self.codec.slots[slot].places & allowed & free;
        // The last few anchors cannot start a list that is long enough.
        for anchor in later.iter().take((later.iter().count() + 1).saturating_sub(unplaced)) {
            later = later.without_first();
            self.with_piece(slot, anchor, free, |listing, free| {
                listing.complete(slot, later, free)
            })?;
        }
        Some(())
    }

    /// Runs `then` with one more piece of `slot` at `anchor`, if there is one and it fits.
    fn with_piece(
        &mut self,
        slot: usize,
        anchor: u32,
        free: C,
        then: impl FnOnce(&mut Self, C) -> Option<()>,
    ) -> Option<()> {
        self.effort_left = self.effort_left.checked_sub(1)?;
        let body = self.codec.slots[slot].body << anchor;
        if self.unplaced[slot] == 0 || body & free != body {
            return Some(());
        }
        self.unplaced[slot] -= 1;
        self.anchors[slot] = self.anchors[slot] ^ C::only(anchor);
        let outcome = then(self, free ^ body);
        self.anchors[slot] = self.anchors[slot] ^ C::only(anchor);
        self.unplaced[slot] += 1;
        outcome
    }
}
