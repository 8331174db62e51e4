//! Keys to anchors and back, one state at a time.

use super::cells::Cells;
use super::kind::Kind;
use super::layout::{Code, Layout};
use super::slot::Slot;
use super::{Board, MAX_PIECES, Terrain};
use crate::cpu::BitOps;
use crate::space::Key;

/// The anchors of each slot's pieces. Entries past the last slot mean nothing.
pub(super) type Anchors<C> = [C; MAX_PIECES];

/// The slots of a board, in the order of their fields.
pub(super) struct Codec<C, K> {
    pub slots: Vec<Slot<C, K>>,
    /// The cells that are not walls.
    pub floor: C,
    /// The slots from this one on are masked.
    pub first_mask: usize,
}

impl<C: Cells, K: Key> Codec<C, K> {
    pub fn new(board: &Board, kinds: &[Kind], layout: &Layout) -> Self {
        let slots = layout
            .fields
            .iter()
            .map(|&field| Slot::new(board, kinds[field.kind].clone(), field, layout.key));
        let floor = (0..board.terrain.len()).filter(|&cell| board.terrain[cell] != Terrain::Wall);
        let first_mask =
            layout.fields.partition_point(|field| matches!(field.code, Code::Listed(_)));
        Self { slots: slots.collect(), floor: C::from_cells(floor), first_mask }
    }

    #[inline(always)]
    pub fn encode(&self, anchors: &Anchors<C>, ops: impl BitOps) -> K {
        let (mut key, mut free) = (K::ZERO, self.floor);
        for (slot, &anchors) in self.slots.iter().zip(anchors) {
            key = key | slot.coder.encode(anchors, free, ops);
            free = free ^ slot.cover(anchors);
        }
        key
    }

    /// Fills `anchors` from `key`, and returns the empty cells.
    #[inline(always)]
    pub fn decode(&self, key: K, anchors: &mut Anchors<C>, ops: impl BitOps) -> C {
        let mut free = self.floor;
        for (slot, anchors) in self.slots.iter().zip(anchors) {
            *anchors = slot.coder.decode(key, free, ops);
            free = free ^ slot.cover(*anchors);
        }
        free
    }

    /// The anchors in `key`, and its empty cells, for code that is not hot.
    pub fn position(&self, key: K) -> (Anchors<C>, C) {
        let mut anchors = [C::NONE; MAX_PIECES];
        let empty = self.decode(key, &mut anchors, crate::cpu::Portable);
        (anchors, empty)
    }
}
