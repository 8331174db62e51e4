//! Finds the states whose image is the lesser, without computing most images.
//!
//! Keys compare by their leading fields, which hold the large pieces. Unless those stand
//! symmetrically they decide alone, and a table over the leading bits gives the verdict. The
//! successors of a lesser state are mostly lesser too, so only a few are left to be mapped.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::codec::Codec;
use super::lanes::{self, Column, LANES, Lanes, fill_lanes, lanes_where, update, update_moved};
use super::layout::Code;
use super::symmetry::Symmetry;
use crate::cpu::{BitOps, Kernel, Portable};
use crate::space::Key;

/// The most leading bits that the tables are over.
const TABLE_BITS: u32 = 12;

/// What folding by one symmetry needs. It is built on first use.
pub(super) struct Folding<C> {
    /// The slots that the bits of a key from `shift` up hold. It may be none.
    leading_slots: usize,
    shift: u32,
    /// For each value of those bits, whether the image might not be greater.
    is_suspect: Box<[bool; 1 << TABLE_BITS]>,
    /// For each value that the image shares, the cells that those slots leave. Otherwise no cells.
    free_if_tied: Vec<C>,
    /// For each slot, the slot that maps to it and how: each set of anchors comes from one offset
    /// away. A mirror has one set for each column.
    sources: Vec<(usize, Vec<(i32, C)>)>,
}

impl<C: Cells> Folding<C> {
    pub fn new<K: Key>(codec: &Codec<C, K>, symmetry: &Symmetry<K>, key_bits: u32) -> Self {
        let (leading_slots, shift) = leading_slots(codec, symmetry, key_bits);
        let mut is_suspect = Box::new([true; 1 << TABLE_BITS]);
        let mut free_if_tied = vec![codec.floor; 1 << TABLE_BITS];
        for value in 0..if leading_slots == 0 { 0 } else { 1 << (key_bits - shift) } {
            let key = K::from_u64(value as u64) << shift;
            let mut slots = codec.slots[..leading_slots].iter().zip(&symmetry.slots);
            let mapped = slots.try_fold((K::ZERO, codec.floor), |(image, free), (slot, map)| {
                let anchors = slot.coder.listed_anchors(key)?;
                let field = codec.slots[map.slot].coder.encode(
                    map.map(anchors, slot.count),
                    free,
                    Portable,
                );
                Some((image | field, free ^ slot.cover(anchors)))
            });
            if let Some((image, free)) = mapped {
                is_suspect[value] = image <= key;
                free_if_tied[value] = if image == key { free } else { C::NONE };
            }
        }
        let mut sources = vec![(0, Vec::new()); codec.slots.len()];
        for (index, (slot, image)) in codec.slots.iter().zip(&symmetry.slots).enumerate() {
            let mut sets = BTreeMap::new();
            for from in slot.places.iter() {
                let to = u32::from(image.anchors[from as usize]);
                let set = sets.entry(to as i32 - from as i32).or_insert(C::NONE);
                *set = *set | C::only(to);
            }
            sources[image.slot] = (index, sets.into_iter().collect());
        }
        Self { leading_slots, shift, is_suspect, free_if_tied, sources }
    }

    #[inline(always)]
    fn leading_bits<K: Key>(&self, key: K) -> usize {
        (key >> self.shift).word(0) as usize % (1 << TABLE_BITS)
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.is_suspect) + size_of_val(&*self.free_if_tied)) as u64
    }

    /// The image of each of `keys`. `columns` is working memory.
    #[inline(always)]
    fn images<K: Key>(
        &self,
        codec: &Codec<C, K>,
        keys: &Lanes<K>,
        columns: &mut Vec<Column<C>>,
        ops: impl BitOps,
    ) -> Lanes<K> {
        columns.resize(codec.slots.len(), Column::BLANK);
        lanes::decode(codec, keys, columns, ops);
        let (mut images, mut free) = ([K::ZERO; LANES], [codec.floor; LANES]);
        for (index, (slot, (source, _))) in codec.slots.iter().zip(&self.sources).enumerate() {
            let (coder, anchors) = (slot.coder, self.map(index, &columns[*source].anchors));
            for lane in 0..LANES {
                images[lane] = images[lane] | coder.encode(anchors[lane], free[lane], ops);
            }
            lanes::uncover(slot, &anchors, &mut free);
        }
        images
    }

    /// The anchors that the images have in slot `index`, from the anchors of its source.
    #[inline(always)]
    fn map(&self, index: usize, source: &Lanes<C>) -> Lanes<C> {
        let mut anchors = [C::NONE; LANES];
        for &(offset, to) in &self.sources[index].1 {
            update_moved(&mut anchors, source, offset, |all, moved| all | moved & to);
        }
        anchors
    }
}

/// The longest run of leading lists that fits the tables and maps onto itself, and its lowest bit.
fn leading_slots<C: Cells, K: Key>(
    codec: &Codec<C, K>,
    symmetry: &Symmetry<K>,
    key_bits: u32,
) -> (usize, u32) {
    let (mut shift, mut reach, mut longest) = (key_bits, 0, (0, 0));
    for (count, (slot, image)) in (1..).zip(codec.slots.iter().zip(&symmetry.slots)) {
        let Code::Listed(numbering) = slot.coder.code else { break };
        shift -= numbering.bits * slot.count as u32;
        reach = reach.max(image.slot + 1);
        if reach == count && (1..=TABLE_BITS).contains(&(key_bits - shift)) {
            longest = (count, shift);
        }
    }
    longest
}

/// Appends the image of each of `states`.
pub(super) struct FindImages<'a, C, K> {
    pub codec: &'a Codec<C, K>,
    pub folding: &'a Folding<C>,
    pub states: &'a [K],
    pub found: &'a mut Vec<K>,
}

impl<C: Cells, K: Key> Kernel for FindImages<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let mut columns = Vec::new();
        for states in self.states.chunks(LANES) {
            let images = self.folding.images(self.codec, &fill_lanes(states).0, &mut columns, ops);
            self.found.extend_from_slice(&images[..states.len()]);
        }
    }
}

/// Appends the index and the image of each of `states` whose image is not greater than itself.
pub(super) struct FindLesserImages<'a, C, K> {
    pub codec: &'a Codec<C, K>,
    pub folding: &'a Folding<C>,
    pub states: &'a [K],
    pub found: &'a mut Vec<(usize, K)>,
}

impl<C: Cells, K: Key> Kernel for FindLesserImages<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { codec, folding, states, found } = self;
        // 1. Ask the table.
        let mut suspects = Vec::with_capacity(states.len());
        for (group, keys) in (0..).zip(states.chunks(LANES)) {
            let (keys, live) = fill_lanes(keys);
            for lane in (live
                & lanes_where(|lane| folding.is_suspect[folding.leading_bits(keys[lane])]))
            .iter()
            {
                suspects.push(group * LANES as u32 + lane);
            }
        }

        // 2. Break its ties by the next slot alone, if that is a mask that maps onto itself. Both
        // masks are then packed over the same cells, so they compare as their anchors do. A state
        // that is not tied is given no anchors, and stays a suspect.
        let next = folding.leading_slots;
        if next == codec.first_mask
            && folding.sources.get(next).is_some_and(|source| source.0 == next)
        {
            let (coder, mut kept) = (codec.slots[next].coder, 0);
            for first in (0..suspects.len()).step_by(LANES) {
                let ((indexes, live), mut own) = (fill_lanes(&suspects[first..]), [C::NONE; LANES]);
                for (anchors, &index) in own.iter_mut().zip(&indexes) {
                    let key = states[index as usize];
                    *anchors = coder.decode_mask(
                        key,
                        folding.free_if_tied[folding.leading_bits(key)],
                        ops,
                    );
                }
                let image = folding.map(next, &own);
                for lane in (live & lanes_where(|lane| image[lane] <= own[lane])).iter() {
                    suspects[kept] = indexes[lane as usize];
                    kept += 1;
                }
            }
            suspects.truncate(kept);
        }

        // 3. Map the rest in full.
        let mut columns = Vec::new();
        for indexes in suspects.chunks(LANES) {
            let ((indexes, live), mut keys) = (fill_lanes(indexes), [K::ZERO; LANES]);
            update(&mut keys, |lane, _| states[indexes[lane] as usize]);
            let images = folding.images(codec, &keys, &mut columns, ops);
            let lesser = live & lanes_where(|lane| images[lane] <= keys[lane]);
            let entry = |lane: u32| (indexes[lane as usize] as usize, images[lane as usize]);
            found.extend(lesser.iter().map(entry));
        }
    }
}
