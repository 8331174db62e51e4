//! Finds the states whose image is the lesser, without computing most images.
//!
//! Keys compare by their leading fields, which hold the large pieces. Unless those stand
//! symmetrically they decide alone, and a table over the leading bits gives the verdict. The
//! successors of a lesser state are mostly lesser too, so only a few are left to be mapped.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::codec::Codec;
use super::cpu::{BitOps, Kernel};
use super::lanes::{self, Column, LANES, fill_lanes, lanes_where, update};
use super::layout::Code;
use super::symmetry::Symmetry;
use crate::space::Key;

/// The most leading bits that the table is over.
const TABLE_BITS: u32 = 12;

/// What folding by one symmetry needs. It is built on first use.
pub(super) struct Folding<C> {
    /// For each value of a key's bits from `shift` up, whether the image might not be greater.
    suspects: Box<[bool; 1 << TABLE_BITS]>,
    shift: u32,
    /// For each slot, how anchors are mapped into it: each set of anchors moves by one offset. A
    /// mirror has one set for each column.
    shifts: Vec<Vec<(i32, C)>>,
}

impl<C: Cells> Folding<C> {
    pub fn new<K: Key>(codec: &Codec<C, K>, symmetry: &Symmetry<K>, key_bits: u32) -> Self {
        // The longest run of leading slots that fits the table and maps onto itself.
        let (mut leading, mut shift, mut reach) = (Vec::new(), key_bits, 0);
        let mut closed = (0, 0);
        for (slot, image) in codec.slots.iter().zip(&symmetry.slots) {
            let Code::Listed(numbering) = slot.coder.code else { break };
            shift -= numbering.bits * slot.count as u32;
            if key_bits - shift > TABLE_BITS {
                break;
            }
            leading.push((slot, image, numbering));
            reach = reach.max(image.slot + 1);
            if reach == leading.len() && shift < key_bits {
                closed = (reach, shift);
            }
        }
        let (count, shift) = closed;
        let mut table = Box::new([true; 1 << TABLE_BITS]);
        let values = if count == 0 { 0 } else { 1 << (key_bits - shift) };
        for (value, suspect) in table[..values].iter_mut().enumerate() {
            let key = K::from_u64(value as u64) << shift;
            let image =
                leading[..count].iter().try_fold(K::ZERO, |image, (slot, map, numbering)| {
                    let anchors = slot.coder.listed_anchors(key, *numbering)?;
                    let other = &codec.slots[map.slot];
                    let Code::Listed(numbering) = other.coder.code else { return None };
                    Some(image | other.coder.encode_list(map.map(anchors, slot.count), numbering))
                });
            *suspect = image.is_none_or(|image| image <= key);
        }
        let mut shifts = vec![Vec::new(); codec.slots.len()];
        for (slot, image) in codec.slots.iter().zip(&symmetry.slots) {
            let mut sets = BTreeMap::new();
            for anchor in slot.places.iter() {
                let offset = i32::from(image.anchors[anchor as usize]) - anchor as i32;
                let set = sets.entry(offset).or_insert(C::NONE);
                *set = *set | C::only(anchor);
            }
            shifts[image.slot].extend(sets);
        }
        Self { suspects: table, shift, shifts }
    }

    #[inline(always)]
    fn suspects<K: Key>(&self, key: K) -> bool {
        self.suspects[(key >> self.shift).word(0) as usize % (1 << TABLE_BITS)]
    }
}

/// Appends the index and the image of each of `states` whose image is not greater than itself.
pub(super) struct FindLesserImages<'a, C, K> {
    pub codec: &'a Codec<C, K>,
    pub symmetry: &'a Symmetry<K>,
    pub folding: &'a Folding<C>,
    pub states: &'a [K],
    pub found: &'a mut Vec<(usize, K)>,
}

impl<C: Cells, K: Key> Kernel for FindLesserImages<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { codec, symmetry, folding, states, found } = self;
        let mut indexes = Vec::with_capacity(states.len());
        for (group, keys) in (0..).zip(states.chunks(LANES)) {
            let bit = |bits: u64, &key: &K| 2 * bits + u64::from(folding.suspects(key));
            for lane in keys.iter().rev().fold(0, bit).iter() {
                indexes.push(group * LANES as u32 + lane);
            }
        }
        let mut columns = vec![Column::BLANK; codec.slots.len()];
        let mut mapped = vec![[C::NONE; LANES]; codec.slots.len()];
        for indexes in indexes.chunks(LANES) {
            let (indexes, live) = fill_lanes(indexes);
            let mut keys = [K::ZERO; LANES];
            update(&mut keys, |lane, _| states[indexes[lane] as usize]);
            lanes::decode(codec, &keys, &mut columns, ops);
            for (image, column) in symmetry.slots.iter().zip(&columns) {
                let mut images = [C::NONE; LANES];
                for &(offset, from) in &folding.shifts[image.slot] {
                    update(&mut images, |lane, all| {
                        all | (column.anchors[lane] & from).moved(offset)
                    });
                }
                mapped[image.slot] = images;
            }
            let (mut images, mut free) = ([K::ZERO; LANES], [codec.floor; LANES]);
            for (slot, anchors) in codec.slots.iter().zip(&mapped) {
                let coder = slot.coder;
                for lane in 0..LANES {
                    images[lane] = images[lane] | coder.encode(anchors[lane], free[lane], ops);
                }
                lanes::uncover(slot, anchors, &mut free);
            }
            let lesser = live & lanes_where(|lane| images[lane] <= keys[lane]);
            let entry = |lane: u32| (indexes[lane as usize] as usize, images[lane as usize]);
            found.extend(lesser.iter().map(entry));
        }
    }
}
