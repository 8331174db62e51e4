//! A set of keys that is filled and searched a batch at a time, without a branch.
//!
//! About every second successor is a duplicate, so a general hash set mispredicts on most of them.
//! Here a pass probes one slot for each key, and notes the outcomes as bits. The few keys that met
//! another key try the next slot in the next pass. No address in a pass depends on a value that it
//! loads, so the processor overlaps the cache misses of many keys.
//!
//! A slot costs one key. The table takes keys until it is three quarters full, and never grows by
//! itself. Zero marks an empty slot, so the key zero is kept beside the slots.

use std::hint::select_unpredictable;

use crate::cpu::prefetch;
use crate::engine::memory::{Blocks, Buffer};
use crate::engine::order::fold_multiply;
use crate::space::Key;

/// The keys in one pass.
const CHUNK: usize = 512;
const LEAST_SLOTS: usize = 16;

/// Open addressing with linear probing, over a power of two of `S`'s slots.
pub(in crate::engine) struct KeyTable<K, S> {
    slots: S,
    bits: u32,
    len: usize,
    has_zero: bool,
    /// The bits that tell keys apart. Of keys that agree in them, it keeps the first.
    mask: K,
}

/// A table has no room for more keys.
#[derive(Debug)]
pub(in crate::engine) struct Full;

/// Why [`Full`] cannot happen.
pub(super) const FITS: &str = "the table was sized for these keys";

/// Where a table's slots are. There is a power of two of them, and an index wraps around.
pub(in crate::engine) trait Slots<K> {
    /// Gives the key in a slot.
    fn reader(&self) -> impl Fn(usize) -> K;

    /// Puts a key in a slot if that is free, and gives what was there.
    fn claimer(&mut self) -> impl FnMut(usize, K) -> K;
}

impl<K: Key> Slots<K> for Buffer<K> {
    #[inline(always)]
    fn reader(&self) -> impl Fn(usize) -> K {
        let (slots, last) = (&**self, self.len().checked_sub(1).expect("it was reset"));
        move |index| slots[index & last]
    }

    #[inline(always)]
    fn claimer(&mut self) -> impl FnMut(usize, K) -> K {
        let (last, slots) = (self.len().checked_sub(1).expect("it was reset"), &mut **self);
        move |index, key| claim(&mut slots[index & last], key)
    }
}

impl<K: Key> Slots<K> for Blocks {
    #[inline(always)]
    fn reader(&self) -> impl Fn(usize) -> K {
        let (bits, last) = (self.block_bits(), self.count() - 1);
        move |index| self.block(index >> bits & last)[index % (1 << bits)]
    }

    #[inline(always)]
    fn claimer(&mut self) -> impl FnMut(usize, K) -> K {
        let (bits, last) = (self.block_bits(), self.count() - 1);
        move |index, key| claim(&mut self.block_mut(index >> bits & last)[index % (1 << bits)], key)
    }
}

#[inline(always)]
fn claim<K: Key>(slot: &mut K, key: K) -> K {
    std::mem::replace(slot, select_unpredictable(*slot == K::ZERO, key, *slot))
}

/// The fewest slots that take `keys` keys.
pub(super) fn least_slots(keys: usize) -> usize {
    (keys * 4).div_ceil(3).next_power_of_two().max(LEAST_SLOTS)
}

/// The slots in which `keys` keys seldom collide.
pub(super) fn slots_for(keys: u64) -> usize {
    ((keys * 5 / 2) as usize).next_power_of_two().max(LEAST_SLOTS)
}

impl<K: Key> KeyTable<K, Buffer<K>> {
    /// A table with no room until it is reset.
    pub fn new() -> Self {
        Self::over(Buffer::new(), 0)
    }

    /// Empties the table and gives it `slots` slots, which is a power of two. It may round its
    /// memory up to `budget` bytes.
    pub fn reset(&mut self, slots: usize, budget: u64) {
        self.reset_masked(slots, budget, !K::ZERO);
    }

    /// The same, for keys that differ only if they do in `mask`. If it lacks a bit, no key is zero.
    pub fn reset_masked(&mut self, slots: usize, budget: u64, mask: K) {
        self.mask = mask;
        self.slots.resize(slots, budget);
        self.slots.fill(K::ZERO);
        (self.bits, self.len, self.has_zero) = (slots.ilog2(), 0, false);
    }
}

impl<K: Key> KeyTable<K, Blocks> {
    /// An empty table over a power of two of `blocks`.
    pub fn in_blocks(mut blocks: Blocks) -> Self {
        (0..blocks.count()).for_each(|index| blocks.block_mut(index).fill(K::ZERO));
        let bits = blocks.count().ilog2() + blocks.block_bits();
        Self::over(blocks, bits)
    }

    pub fn blocks(&self) -> usize {
        self.slots.count()
    }

    /// Up to `count` of its keys.
    pub fn first_keys(&self, count: usize) -> Vec<K> {
        let slots = (0..1 << self.bits).map(self.slots.reader());
        slots.filter(|&key| key != K::ZERO).take(count).collect()
    }

    /// Starts to fetch the slots of `keys`. A table in blocks is seldom in cache.
    pub fn warm(&self, keys: &[K]) {
        let bits = self.slots.block_bits();
        for slot in keys.iter().map(|&key| home(key, self.bits)) {
            prefetch(
                self.slots.block::<K>(slot >> bits).as_ptr().wrapping_add(slot % (1 << bits)),
                1,
            );
        }
    }

    /// Passes all its keys to `visit`, some at a time.
    pub fn visit(&self, visit: &mut dyn FnMut(&[K])) {
        let mut keys = [K::ZERO; CHUNK];
        let blocks = (0..self.slots.count()).map(|index| self.slots.block::<K>(index));
        for chunk in blocks.flat_map(|block| block.chunks(CHUNK)) {
            let mut count = 0;
            for &key in chunk {
                keys[count % CHUNK] = key;
                count += usize::from(key != K::ZERO);
            }
            visit(&keys[..count]);
        }
        if self.has_zero {
            visit(&[K::ZERO]);
        }
    }
}

impl<K: Key, S: Slots<K>> KeyTable<K, S> {
    fn over(slots: S, bits: u32) -> Self {
        Self { slots, bits, len: 0, has_zero: false, mask: !K::ZERO }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The most keys that it takes.
    pub fn capacity(&self) -> usize {
        (1 << self.bits) / 4 * 3
    }

    /// Adds `keys`, none of which it has, and no two of which are equal.
    pub fn load(&mut self, keys: &[K]) -> Result<(), Full> {
        if keys.len() > self.capacity() - self.len {
            return Err(Full);
        }
        self.len += keys.len();
        let mut claim = self.slots.claimer();
        probe(keys, (self.bits, self.mask), &mut Vec::new(), |slot, key| {
            (false, claim(slot, key) != K::ZERO)
        });
        self.has_zero |= keys.contains(&K::ZERO);
        Ok(())
    }

    /// Adds `keys`, and appends those that were new to `fresh`.
    pub fn insert(&mut self, mut keys: &[K], fresh: &mut Vec<K>) -> Result<(), Full> {
        while !keys.is_empty() {
            let room = self.capacity() - self.len;
            let fitting =
                keys.split_off(..keys.len().min(room)).filter(|_| room > 0).ok_or(Full)?;
            let (first, mut claim) = (fresh.len(), self.slots.claimer());
            let mask = self.mask;
            probe(fitting, (self.bits, mask), fresh, |slot, key| {
                let seen = claim(slot, key);
                let held = select_unpredictable(seen == K::ZERO, key, seen);
                (seen == K::ZERO, (held ^ key) & mask != K::ZERO)
            });
            // Every zero finds a free slot, and leaves it free.
            if remove_zeros(fresh, first) && !std::mem::replace(&mut self.has_zero, true) {
                fresh.push(K::ZERO);
            }
            self.len += fresh.len() - first;
        }
        Ok(())
    }

    /// Appends those of the distinct `keys` that are in the table, or else those that are not.
    pub fn sift<const PRESENT: bool>(&self, keys: &[K], out: &mut Vec<K>) {
        let (first, read) = (out.len(), self.slots.reader());
        debug_assert!(self.mask == !K::ZERO);
        probe(keys, (self.bits, !K::ZERO), out, |slot, key| {
            let seen = read(slot);
            (seen == if PRESENT { key } else { K::ZERO }, (seen != K::ZERO) & (seen != key))
        });
        // Either way zero is picked, at the first free slot.
        if remove_zeros(out, first) && self.has_zero == PRESENT {
            out.push(K::ZERO);
        }
    }
}

/// Calls `try_slot` with each key and the home of its `mask` among 2 to the `bits` slots. That answers
/// whether to append the key to `picked`, and whether to call again with the next slot.
#[inline(always)]
fn probe<K: Key>(
    keys: &[K],
    (bits, mask): (u32, K),
    picked: &mut Vec<K>,
    mut try_slot: impl FnMut(usize, K) -> (bool, bool),
) {
    let mut buffers = [[K::ZERO; CHUNK]; 2];
    for chunk in keys.chunks(CHUNK) {
        let [unsettled, spare] = &mut buffers;
        let (mut unsettled, mut spare) = (unsettled, spare);
        let mut left = pass(chunk, picked, unsettled, |key| try_slot(home(key & mask, bits), key));
        let mut distance = 0;
        while left > 0 {
            distance += 1;
            let try_key = |key| try_slot(home(key & mask, bits) + distance, key);
            left = pass(&unsettled[..left], picked, spare, try_key);
            std::mem::swap(&mut unsettled, &mut spare);
        }
    }
}

/// Sorts `keys` by the two answers of `try_key`, and returns how many went into `unsettled`.
#[inline(always)]
fn pass<K: Key>(
    keys: &[K],
    picked: &mut Vec<K>,
    unsettled: &mut [K; CHUNK],
    mut try_key: impl FnMut(K) -> (bool, bool),
) -> usize {
    let mut left = 0;
    for group in keys.chunks(64) {
        prefetch(group.as_ptr().wrapping_add(128), size_of_val(group));
        // A bit for each key, the last key's lowest.
        let (mut picks, mut retries) = (0_u64, 0_u64);
        for &key in group {
            let (pick, retry) = try_key(key);
            (picks, retries) = (2 * picks + u64::from(pick), 2 * retries + u64::from(retry));
        }
        let take = |bits: &mut u64| {
            let key = group[group.len() - 1 - bits.trailing_zeros() as usize];
            *bits &= *bits - 1;
            key
        };
        picked.extend((0..picks.count_ones()).map(|_| take(&mut picks)));
        while retries != 0 {
            unsettled[left % CHUNK] = take(&mut retries);
            left += 1;
        }
    }
    left
}

/// The first slot that `key` tries.
#[inline(always)]
fn home<K: Key>(key: K, bits: u32) -> usize {
    const MULTIPLIER: u64 = 0xD6E8_FEB8_6659_FD93;
    let upper =
        (1..K::WORDS).fold(0, |hash, index| fold_multiply(hash ^ key.word(index), MULTIPLIER));
    ((upper ^ key.word(0)).wrapping_mul(MULTIPLIER) >> (64 - bits)) as usize
}

/// Removes the zeros from `keys[first..]`, and returns whether there were any.
#[inline(always)]
fn remove_zeros<K: Key>(keys: &mut Vec<K>, first: usize) -> bool {
    keys[first..].contains(&K::ZERO) && keys.extract_if(first.., |key| *key == K::ZERO).count() > 0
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
            table.reset(1024, 0);
            table.insert(&keys, &mut fresh).unwrap();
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
        table.reset(16, 0);
        assert!(table.insert(&Vec::from_iter(1..=13_u64), &mut Vec::new()).is_err());
    }
}
