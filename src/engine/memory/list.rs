//! Sequences of keys in memory.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Blocks, KeyBox, Pool};
use crate::cpu::prefetch;
use crate::space::Key;

/// Keys in blocks of the pool, every block full but the last.
pub(in crate::engine) struct KeyList {
    blocks: Blocks,
    len: usize,
}

impl KeyList {
    /// An empty list that will fill `blocks`.
    pub fn new(blocks: Blocks) -> Self {
        Self { blocks, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Appends `keys`, with more blocks from `spare`. Returns those that found no room.
    #[inline]
    pub fn extend<'a, K: Key>(&mut self, mut keys: &'a [K], spare: &mut Blocks) -> &'a [K] {
        loop {
            keys = self.fill(keys);
            if keys.is_empty() || !self.blocks.take_one(spare) {
                return keys;
            }
        }
    }

    /// Appends as many of `keys` as fit in the blocks that the list has. Returns the rest.
    #[inline]
    fn fill<'a, K: Key>(&mut self, mut keys: &'a [K]) -> &'a [K] {
        let bits = self.blocks.block_bits();
        while !keys.is_empty() && self.len >> bits < self.blocks.count() {
            let room = &mut self.blocks.block_mut(self.len >> bits)[self.len % (1 << bits)..];
            let (now, later) = keys.split_at(keys.len().min(room.len()));
            room[..now.len()].copy_from_slice(now);
            self.len += now.len();
            keys = later;
        }
        keys
    }

    /// The keys in `range`, a block at a time.
    pub fn slices<K: Key>(&self, range: Range<usize>) -> impl Iterator<Item = &[K]> {
        let bits = self.blocks.block_bits();
        (range.start >> bits..range.end.div_ceil(1 << bits)).map(move |index| {
            if index + 1 < self.blocks.count() {
                prefetch(self.blocks.block::<K>(index + 1).as_ptr(), 1 << 10);
            }
            let first = index << bits;
            let end = (range.end - first).min(1 << bits);
            &self.blocks.block(index)[range.start.saturating_sub(first)..end]
        })
    }

    /// Empties the list and gives its blocks back.
    pub fn clear(&mut self) {
        self.blocks.release();
        self.len = 0;
    }
}

/// The keys of a finished shard, in memory.
pub(in crate::engine) enum Resident {
    Pooled(KeyList),
    /// A whole layer of a few keys. A million such layers must not take a million blocks.
    Thin(KeyBox, Arc<Pool>),
}

/// What a thin layer costs beside its keys.
const THIN_OVERHEAD: usize = 320;

impl Resident {
    /// A copy of `keys` in blocks, if the pool can keep them.
    pub fn pooled<K: Key>(keys: &[K], pool: &Arc<Pool>) -> Option<Self> {
        let mut list = KeyList::new(pool.keep(pool.blocks_for(keys.len() as u64))?);
        list.fill(keys);
        Some(Self::Pooled(list))
    }

    /// A copy of `keys` on the heap, if they are few and the allowance for that is not used up.
    pub fn thin<K: Key>(keys: &[K], pool: &Arc<Pool>) -> Option<Self> {
        if keys.len() > pool.block_keys() / 2 {
            return None;
        }
        let spend = |left: u64| left.checked_sub(thin_cost(size_of_val(keys)));
        pool.thin_bytes_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).ok()?;
        let mut copy = KeyBox::zeroed(size_of_val(keys));
        copy.keys_mut().copy_from_slice(keys);
        Some(Self::Thin(copy, Arc::clone(pool)))
    }

    /// Drops `all`, and takes the pool's lock only once.
    pub fn free(all: impl Iterator<Item = Self>) {
        let blocks = all.filter_map(|mut resident| match &mut resident {
            Self::Pooled(list) => Some(list.blocks.take()),
            Self::Thin(..) => None,
        });
        drop(blocks.reduce(Blocks::join));
    }

    /// The blocks of the pool that it holds.
    pub fn blocks(&self) -> usize {
        match self {
            Self::Pooled(list) => list.blocks.count(),
            Self::Thin(..) => 0,
        }
    }

    pub fn append_to<K: Key>(&self, keys: &mut Vec<K>) {
        match self {
            Self::Pooled(list) => {
                list.slices(0..list.len).for_each(|slice| keys.extend_from_slice(slice))
            }
            Self::Thin(thin, _) => keys.extend_from_slice(thin.keys()),
        }
    }

    /// Passes the keys in `range` to `visit`, some at a time.
    pub fn visit<K: Key, E>(
        &self,
        range: Range<usize>,
        mut visit: impl FnMut(&[K]) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Pooled(list) => list.slices(range).try_for_each(visit),
            Self::Thin(keys, _) => visit(&keys.keys()[range]),
        }
    }
}

impl Drop for Resident {
    fn drop(&mut self) {
        if let Self::Thin(keys, pool) = self {
            pool.thin_bytes_left.fetch_add(thin_cost(keys.bytes()), Ordering::Relaxed);
        }
    }
}

fn thin_cost(key_bytes: usize) -> u64 {
    (key_bytes + THIN_OVERHEAD) as u64
}
