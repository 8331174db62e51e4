//! From numbers to states and back.

use super::Node;
use crate::cpu::prefetch;
use crate::engine::key_hash;
use crate::space::Key;

/// The states whose first slots are fetched together.
const GROUP: usize = 64;

/// States in the order of their insertion. Each costs its key and 6 bytes.
///
/// A large graph's table is never in cache, and a general hash table would wait for one miss after
/// another. This one fetches the slots of a group of states at once.
///
/// ```text
/// | bits of the state's hash | its number + 1 |     a slot; zero if it is free
/// ```
pub(super) struct Index<K> {
    keys: Vec<K>,
    slots: Vec<u32>,
    /// The bits of a slot that hold the number.
    number_mask: u32,
}

impl<K: Key> Index<K> {
    pub fn bytes_for(states: u64) -> u64 {
        states * size_of::<K>() as u64 + slots_for(states) * size_of::<u32>() as u64
    }

    /// An index for at most this many `states`. Gives `None` if the system refuses the memory.
    pub fn with_capacity(states: usize) -> Option<Self> {
        let mut keys = Vec::new();
        keys.try_reserve_exact(states).ok()?;
        let slots = bytemuck::allocation::try_zeroed_vec(slots_for(states as u64) as usize).ok()?;
        Some(Self { keys, slots, number_mask: u32::MAX >> (states as u32 | 1).leading_zeros() })
    }

    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    pub fn find(&self, state: K) -> Option<Node> {
        self.probe(state, hash(state)).ok()
    }

    /// Passes each of `states` in turn to `visit`, with its number.
    pub fn find_all(&self, states: &[K], mut visit: impl FnMut(K, Option<Node>)) {
        for group in states.chunks(GROUP) {
            let hashes = self.fetch(group);
            group.iter().zip(hashes).for_each(|(&it, hash)| visit(it, self.probe(it, hash).ok()));
        }
    }

    /// Gives the next numbers to those of `states` that have none.
    pub fn insert_all(&mut self, states: &[K]) {
        for group in states.chunks(GROUP) {
            for (&state, hash) in group.iter().zip(self.fetch(group)) {
                if let Err(free) = self.probe(state, hash) {
                    assert!(self.keys.len() < self.keys.capacity(), "the states were counted");
                    self.keys.push(state);
                    self.slots[free] = hash as u32 & !self.number_mask | self.keys.len() as u32;
                }
            }
        }
    }

    /// Starts to fetch the first slots of `group`, and gives its hashes.
    fn fetch(&self, group: &[K]) -> [u64; GROUP] {
        let mut hashes = [0; GROUP];
        for (slot, &state) in hashes.iter_mut().zip(group) {
            *slot = hash(state);
            prefetch(self.slots.as_ptr().wrapping_add(self.home(*slot)), 1);
        }
        hashes
    }

    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// The number of `state`, or else the slot that would take it.
    #[inline]
    fn probe(&self, state: K, hash: u64) -> Result<Node, usize> {
        let mut index = self.home(hash);
        while let slot @ 1.. = self.slots[index] {
            let node = (slot & self.number_mask) - 1;
            if (slot ^ hash as u32) & !self.number_mask == 0 && self.keys[node as usize] == state {
                return Ok(node);
            }
            index = if index + 1 == self.slots.len() { 0 } else { index + 1 };
        }
        Err(index)
    }
}

fn slots_for(states: u64) -> u64 {
    states * 3 / 2 + 16
}

fn hash<K: Key>(state: K) -> u64 {
    key_hash(key_hash(state, 0x9E37_79B9_7F4A_7C15), 0xD6E8_FEB8_6659_FD93)
}
