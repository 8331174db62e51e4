//! A set of keys that is filled and searched a batch at a time, without a branch.
//!
//! About every second successor is a duplicate, so a general hash set mispredicts on most of them.
//! Here each pass probes one slot for every key, and sorts the keys into settled and unsettled by
//! arithmetic alone. The few that met another key try the next slot in the next pass.
//!
//! A slot costs one key. The table takes keys until it is three quarters full, and never grows by
//! itself. Zero marks an empty slot, so the key zero is kept beside the slots.

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use crate::engine::memory::Blocks;
use crate::engine::order::mix;
use crate::space::Key;

/// The keys in one pass.
const CHUNK: usize = 256;
const LEAST_SLOTS: usize = 16;

/// Open addressing with linear probing, over a power of two of `S`'s slots.
pub(in crate::engine) struct KeyTable<K, S> {
    slots: S,
    bits: u32,
    len: usize,
    has_zero: bool,
    key: PhantomData<K>,
}

/// A table has no room for more keys.
#[derive(Debug)]
pub(in crate::engine) struct Full;

/// Where a table's slots are.
pub(in crate::engine) trait Slots<K> {
    fn slot(&self, index: usize) -> &K;
    fn slot_mut(&mut self, index: usize) -> &mut K;
}

impl<K> Slots<K> for Vec<K> {
    #[inline(always)]
    fn slot(&self, index: usize) -> &K {
        &self[index]
    }

    #[inline(always)]
    fn slot_mut(&mut self, index: usize) -> &mut K {
        &mut self[index]
    }
}

impl<K: Key> Slots<K> for Blocks<K> {
    #[inline(always)]
    fn slot(&self, index: usize) -> &K {
        let bits = self.block_bits();
        &self.block(index >> bits)[index % (1 << bits)]
    }

    #[inline(always)]
    fn slot_mut(&mut self, index: usize) -> &mut K {
        let bits = self.block_bits();
        &mut self.block_mut(index >> bits)[index % (1 << bits)]
    }
}

/// The slots in which `keys` keys seldom collide.
pub(super) fn slots_for(keys: u64) -> usize {
    ((keys * 5 / 2) as usize).next_power_of_two().max(LEAST_SLOTS)
}

impl<K: Key> KeyTable<K, Vec<K>> {
    /// A table with no room until it is reset.
    pub fn new() -> Self {
        Self::over(Vec::new(), 0)
    }

    /// Empties the table and gives it `slots` slots, which is a power of two.
    pub fn reset(&mut self, slots: usize) {
        let mut memory = std::mem::take(&mut self.slots);
        memory.clear();
        memory.reserve_exact(slots);
        memory.resize(slots, K::ZERO);
        *self = Self::over(memory, slots.ilog2());
    }
}

impl<K: Key> KeyTable<K, Blocks<K>> {
    /// An empty table over a power of two of `blocks`.
    pub fn in_blocks(mut blocks: Blocks<K>) -> Self {
        (0..blocks.count()).for_each(|index| blocks.block_mut(index).fill(K::ZERO));
        let bits = blocks.count().ilog2() + blocks.block_bits();
        Self::over(blocks, bits)
    }

    /// Passes all its keys to `visit`, some at a time.
    pub fn visit(&self, mut visit: impl FnMut(&[K])) {
        let mut keys = Picked::new();
        for chunk in (0..self.slots.count()).flat_map(|index| self.slots.block(index).chunks(CHUNK))
        {
            keys.len = 0;
            chunk.iter().for_each(|&key| keys.push_if(key, key != K::ZERO));
            visit(keys.as_slice());
        }
        if self.has_zero {
            visit(&[K::ZERO]);
        }
    }
}

impl<K: Key, S: Slots<K>> KeyTable<K, S> {
    fn over(slots: S, bits: u32) -> Self {
        Self { slots, bits, len: 0, has_zero: false, key: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The most keys that it takes.
    pub fn capacity(&self) -> usize {
        (1 << self.bits) / 4 * 3
    }

    /// Adds `keys`, and passes those that were new to `fresh`, some at a time.
    pub fn insert(&mut self, mut keys: &[K], mut fresh: impl FnMut(&[K])) -> Result<(), Full> {
        let (mut added, mut unsettled) = (Picked::new(), Picked::new());
        while !keys.is_empty() {
            let room = self.capacity() - self.len;
            if room == 0 {
                return Err(Full);
            }
            let chunk = keys.split_off(..keys.len().min(room).min(CHUNK)).unwrap_or_default();
            added.len = 0;
            unsettled.probe_all(chunk, |key, distance| {
                let slot = self.slots.slot_mut(slot_of(key, distance, self.bits));
                let (seen, is_free) = (*slot, *slot == K::ZERO);
                *slot = select_unpredictable(is_free, key, seen);
                added.push_if(key, is_free);
                !is_free & (seen != key)
            });
            // Every zero finds a free slot, and leaves it free.
            if added.remove_zeros() && !std::mem::replace(&mut self.has_zero, true) {
                added.push_if(K::ZERO, true);
            }
            self.len += added.len;
            fresh(added.as_slice());
        }
        Ok(())
    }

    /// Appends those of the distinct `keys` that are in the table, or else those that are not.
    pub fn sift<const PRESENT: bool>(&self, keys: &[K], out: &mut Vec<K>) {
        let (mut chosen, mut unsettled) = (Picked::new(), Picked::new());
        for chunk in keys.chunks(CHUNK) {
            chosen.len = 0;
            unsettled.probe_all(chunk, |key, distance| {
                let seen = *self.slots.slot(slot_of(key, distance, self.bits));
                chosen.push_if(key, seen == if PRESENT { key } else { K::ZERO });
                (seen != K::ZERO) & (seen != key)
            });
            // Either way zero is chosen, at the first free slot.
            if chosen.remove_zeros() && self.has_zero == PRESENT {
                chosen.push_if(K::ZERO, true);
            }
            out.extend_from_slice(chosen.as_slice());
        }
    }
}

/// The slot that `key` tries after it has met `distance` other keys.
#[inline(always)]
fn slot_of<K: Key>(key: K, distance: usize, bits: u32) -> usize {
    let home = mix(key, 0xD6E8_FEB8_6659_FD93) >> (64 - bits);
    (home as usize + distance) % (1 << bits)
}

/// Keys picked out of one chunk.
struct Picked<K> {
    /// One spare, for the write that follows a whole chunk's worth of picks.
    keys: [K; CHUNK + 1],
    len: usize,
}

impl<K: Key> Picked<K> {
    #[inline(always)]
    fn new() -> Self {
        Self { keys: [K::ZERO; CHUNK + 1], len: 0 }
    }

    #[inline(always)]
    fn push_if(&mut self, key: K, condition: bool) {
        self.keys[self.len] = key;
        self.len += usize::from(condition);
    }

    #[inline(always)]
    fn as_slice(&self) -> &[K] {
        &self.keys[..self.len]
    }

    /// Calls `probe` on each key of `chunk` at distance 0, 1, ... for as long as it returns true.
    #[inline(always)]
    fn probe_all(&mut self, chunk: &[K], mut probe: impl FnMut(K, usize) -> bool) {
        self.len = 0;
        chunk.iter().for_each(|&key| self.push_if(key, probe(key, 0)));
        let mut distance = 0;
        while self.len > 0 {
            distance += 1;
            for index in 0..std::mem::take(&mut self.len) {
                let key = self.keys[index];
                self.push_if(key, probe(key, distance));
            }
        }
    }

    /// Returns whether there were any.
    #[inline(always)]
    fn remove_zeros(&mut self) -> bool {
        let any = self.as_slice().contains(&K::ZERO);
        if any {
            for index in 0..std::mem::take(&mut self.len) {
                self.push_if(self.keys[index], self.keys[index] != K::ZERO);
            }
        }
        any
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_agrees_with_a_plain_set(keys in vec(0..700_u64, 0..1500), asked in btree_set(0..900_u64, 0..600)) {
            let (mut table, mut fresh) = (KeyTable::new(), Vec::new());
            table.reset(1024);
            table.insert(&keys, |keys| fresh.extend_from_slice(keys)).unwrap();
            let (mut present, mut absent) = (Vec::new(), Vec::new());
            table.sift::<true>(&Vec::from_iter(asked.clone()), &mut present);
            table.sift::<false>(&Vec::from_iter(asked.clone()), &mut absent);
            [&mut fresh, &mut present, &mut absent].into_iter().for_each(|keys| keys.sort());
            let plain = BTreeSet::from_iter(keys);
            prop_assert!(fresh.iter().eq(&plain));
            prop_assert!(present.iter().eq(asked.intersection(&plain)));
            prop_assert!(absent.iter().eq(asked.difference(&plain)));
        }
    }

    #[test]
    fn a_full_table_says_so() {
        let mut table = KeyTable::new();
        table.reset(16);
        assert!(table.insert(&Vec::from_iter(1..=13_u64), |_| ()).is_err());
    }
}
