//! The keys that a search has met.
//!
//! It takes 8 bytes a slot, and is at most half full. A general hash set would cost its whole size to clear
//! for each of millions of tiny sets, or an allocation.

use crate::cpu::{prefetch, retain};

/// Open addressing with linear probing. No key is zero, which marks a free slot.
#[derive(Default)]
pub(super) struct Seen {
    slots: Vec<u64>,
    count: usize,
    /// What a hash is shifted right by, to give a slot.
    shift: u32,
}

impl Seen {
    /// Empties it, and makes it just large enough for a search that begins with so many `keys`.
    pub fn clear(&mut self, keys: usize) {
        let size = (8 * keys).next_power_of_two().max(64);
        self.slots.clear();
        self.slots.resize(size, 0);
        (self.count, self.shift) = (0, u64::BITS - size.ilog2());
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The most memory that it takes as it next grows.
    pub fn bytes(&self) -> usize {
        8 * self.slots.capacity().max(3 * self.slots.len())
    }

    /// Makes room for so many `more` keys.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        while 2 * (self.count + more) > self.slots.len() {
            self.grow();
        }
    }

    #[inline(never)]
    fn grow(&mut self) {
        let (mut keys, size) = (self.slots.clone(), 2 * self.slots.len());
        retain(&mut keys, |key| *key != 0);
        self.clear(size / 8);
        keys.into_iter().for_each(|key| _ = self.insert(key));
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.slot(key)), 1);
    }

    /// Adds `key`, for which there is room. Returns whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, key: u64) -> bool {
        let mut slot = self.slot(key);
        // One test that is seldom true, in place of two that cannot be predicted.
        while self.slots[slot].min(self.slots[slot] ^ key) != 0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        let is_new = std::mem::replace(&mut self.slots[slot], key) == 0;
        self.count += usize::from(is_new);
        is_new
    }
}
