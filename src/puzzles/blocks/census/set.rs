//! One set of pieces, with its keys and its ranks.
//!
//! The fillers are the last field of a key, as a mask over the cells that the other pieces leave.
//! The rest of the key is the *skeleton*, which the automaton numbers:
//!
//! ```text
//! rank = rank of the skeleton * number of masks + rank of the mask
//! ```

use super::BlockUniverse;
use super::automaton::Automaton;
use super::explorer::SetExplorer;
use super::subsets::{self, Subsets};
use super::tiler::Tiler;
use crate::puzzles::blocks::cells::Cells;
use crate::puzzles::blocks::codec::Codec;
use crate::puzzles::blocks::fold::Folding;
use crate::puzzles::blocks::goal::{self, GoalTest};
use crate::puzzles::blocks::kind::Kind;
use crate::puzzles::blocks::layout::Layout;
use crate::puzzles::blocks::symmetry::{self, Symmetry};
use crate::space::piece_sets::{Allowance, Explorer, Ranked};
use crate::space::{Key, Wide};

pub(super) struct Set<'a, C, K> {
    pub universe: &'a BlockUniverse,
    pub codec: Codec<C, K>,
    pub goal: GoalTest<K>,
    pub symmetries: Vec<(Symmetry<K>, Folding<C>)>,
    pub automaton: Automaton,
    pub masks: Subsets,
    /// The bits of a key that hold the fillers.
    pub mask_bits: K,
    /// For each slot, its kind's index in the universe.
    pub kinds: Vec<usize>,
    /// For each of the universe's kinds that the set has, its slot.
    pub slots: Vec<usize>,
    /// For each slot of the skeleton, the automaton's choice at each cell.
    pub choices: Vec<Vec<u8>>,
    pub empty_cells: usize,
}

/// What is known about a set before the widths of its cell sets and keys are chosen.
struct Plan<'a> {
    universe: &'a BlockUniverse,
    /// The kinds that it has pieces of, and the index of each in the universe.
    kinds: Vec<Kind>,
    indexes: Vec<usize>,
    layout: Layout,
    automaton: Automaton,
    fillers: usize,
    empty_cells: usize,
}

/// Numbers the layouts of these `pieces`, unless that takes more than `allowance`.
pub(super) fn rank<'a>(
    universe: &'a BlockUniverse,
    pieces: &[usize],
    allowance: Allowance,
) -> Option<Box<dyn Ranked + 'a>> {
    let (cells, empty_cells) = (universe.board.terrain.len(), universe.empty_cells(pieces));
    let filler = universe.filler().filter(|&filler| {
        pieces[filler] > 0 && pieces[filler] + empty_cells <= subsets::MOST_BITS as usize
    });
    let mut wanted = Vec::from_iter(pieces.iter().map(|&count| count..=count));
    let fillers = filler.map_or(0, |filler| *std::mem::replace(&mut wanted[filler], 0..=0).end());
    let bare = empty_cells + fillers;
    let automaton = match cells {
        ..=64 => Automaton::new(&Tiler::<u64>::new(universe, wanted, bare)?, allowance),
        _ => Automaton::new(&Tiler::<Wide<8>>::new(universe, wanted, bare)?, allowance),
    }?;

    let indexes = Vec::from_iter((0..pieces.len()).filter(|&index| pieces[index] > 0));
    let kinds = Vec::from_iter(indexes.iter().map(|&index| {
        let model = &universe.kinds[index];
        Kind { pieces: vec![model.pieces[0]; pieces[index]], ..model.clone() }
    }));
    let last = indexes.iter().position(|&index| Some(index) == filler);
    let layout = Layout::new(&kinds, universe.floor.len(), last);
    let plan = Plan { universe, kinds, indexes, layout, automaton, fillers, empty_cells };
    Some(match (cells, plan.layout.key.used_bits) {
        (..=32, ..=64) => Box::new(Set::<u32, u64>::new(plan)),
        (..=64, ..=64) => Box::new(Set::<u64, u64>::new(plan)),
        (..=128, ..=128) => Box::new(Set::<u128, u128>::new(plan)),
        (_, ..=128) => Box::new(Set::<Wide<8>, u128>::new(plan)),
        _ => Box::new(Set::<Wide<8>, Wide<18>>::new(plan)),
    })
}

impl<'a, C: Cells, K: Key> Set<'a, C, K> {
    fn new(plan: Plan<'a>) -> Self {
        let Plan { universe, kinds, indexes, layout, automaton, fillers, empty_cells } = plan;
        let board = &universe.board;
        let codec = Codec::<C, K>::new(board, &kinds, &layout);
        let demands = goal::demands_of(board, &codec);
        let mut symmetries = symmetry::detect(board, &codec, &demands);
        symmetries.retain(|symmetry| universe.folds && symmetry.keeps_goal);
        let symmetries = symmetries.into_iter().map(|symmetry| {
            let folding = Folding::new(&codec, &symmetry, layout.key.used_bits);
            (symmetry, folding)
        });
        let kinds = Vec::from_iter(codec.slots.iter().map(|slot| indexes[slot.rank]));
        let mut slots = vec![0; universe.kinds.len()];
        kinds.iter().enumerate().for_each(|(slot, &kind)| slots[kind] = slot);
        let skeleton = &kinds[..kinds.len() - usize::from(fillers > 0)];
        let choices = skeleton.iter().map(|&kind| automaton.choices_of(kind, board.terrain.len()));
        let mask_width = if fillers > 0 { fillers + empty_cells } else { 0 };
        Self {
            universe,
            goal: GoalTest::new(&demands, &codec),
            symmetries: symmetries.collect(),
            masks: Subsets::new(mask_width as u32, fillers as u32),
            mask_bits: K::from_u64((1 << mask_width) - 1),
            choices: choices.collect(),
            codec,
            automaton,
            kinds,
            slots,
            empty_cells,
        }
    }
}

impl<C: Cells, K: Key> Ranked for Set<'_, C, K> {
    fn symmetries(&self) -> usize {
        self.symmetries.len()
    }

    fn bytes(&self) -> u64 {
        let foldings = self.symmetries.iter().map(|(_, folding)| folding.bytes());
        self.automaton.bytes() + self.masks.bytes() + foldings.sum::<u64>()
    }

    fn explorer_bytes(&self) -> u64 {
        SetExplorer::bytes(self)
    }

    fn explorer(&self) -> Box<dyn Explorer + '_> {
        Box::new(SetExplorer::new(self))
    }
}
