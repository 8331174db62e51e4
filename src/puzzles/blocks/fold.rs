//! Finds the states whose image is the lesser, without computing most images.
//!
//! Keys compare by their leading fields, which hold the large pieces. Unless those stand
//! symmetrically they decide alone, and a table over the leading bits gives the verdict. The
//! successors of a lesser state are mostly lesser too, so only a few are left to be mapped.

use super::cells::Cells;
use super::codec::Codec;
use super::cpu::{BitOps, Kernel};
use super::lanes::{self, Column, LANES, fill_lanes, lanes_where, update};
use super::layout::Code;
use super::symmetry::Symmetry;
use crate::space::Key;

/// The most leading bits that the table is over.
const TABLE_BITS: u32 = 12;

/// For each value of a key's leading bits, whether the image might not be greater.
pub(super) struct Suspects {
    shift: u32,
    table: Box<[bool; 1 << TABLE_BITS]>,
}

impl Suspects {
    pub fn new<C: Cells, K: Key>(
        codec: &Codec<C, K>,
        symmetry: &Symmetry<K>,
        key_bits: u32,
    ) -> Self {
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
        Self { shift, table }
    }

    #[inline(always)]
    fn includes<K: Key>(&self, key: K) -> bool {
        self.table[(key >> self.shift).word(0) as usize % (1 << TABLE_BITS)]
    }
}

/// Appends the index and the image of each of `states` whose image is not greater than itself.
pub(super) struct FindLesserImages<'a, C, K> {
    pub codec: &'a Codec<C, K>,
    pub symmetry: &'a Symmetry<K>,
    pub suspects: &'a Suspects,
    pub states: &'a [K],
    pub found: &'a mut Vec<(usize, K)>,
}

impl<C: Cells, K: Key> Kernel for FindLesserImages<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { codec, symmetry, suspects, states, found } = self;
        let mut indexes = vec![0; states.len() + 1];
        let mut count = 0;
        for (index, &key) in states.iter().enumerate() {
            indexes[count] = index as u32;
            count += usize::from(suspects.includes(key));
        }
        let mut columns = vec![Column::BLANK; codec.slots.len()];
        let mut mapped = vec![[C::NONE; LANES]; codec.slots.len()];
        for indexes in indexes[..count].chunks(LANES) {
            let (indexes, live) = fill_lanes(indexes);
            let mut keys = [K::ZERO; LANES];
            update(&mut keys, |lane, _| states[indexes[lane] as usize]);
            lanes::decode(codec, &keys, &mut columns, ops);
            for ((slot, image), column) in codec.slots.iter().zip(&symmetry.slots).zip(&columns) {
                update(&mut mapped[image.slot], |lane, _| {
                    image.map(column.anchors[lane], slot.count)
                });
            }
            let (mut images, mut free) = ([K::ZERO; LANES], [codec.floor; LANES]);
            for (slot, anchors) in codec.slots.iter().zip(&mapped) {
                update(&mut images, |lane, key| {
                    key | slot.coder.encode(anchors[lane], free[lane], ops)
                });
                lanes::uncover(slot, anchors, &mut free);
            }
            let lesser = live & lanes_where(|lane| images[lane] <= keys[lane]);
            let entry = |lane: u32| (indexes[lane as usize] as usize, images[lane as usize]);
            found.extend(lesser.iter().map(entry));
        }
    }
}
