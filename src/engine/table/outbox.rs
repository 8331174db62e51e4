//! Successors on their way from the expand phase to the settle phase.
//!
//! There is one outbox for each shard, whatever the number of threads. Each worker fills them through
//! a [router](super::router).
//!
//! On a cluster there is also an outbox for each process, after those of the shards. It holds the
//! keys that are to be sent there.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

use crossbeam_utils::CachePadded;

use super::TableEngine;
use crate::cpu::prefetch;
use crate::engine::format::Extent;
use crate::engine::memory::{Blocks, KeyBox, KeyList, Pool};
use crate::engine::order::Order;
use crate::engine::store::{Frames, OpenFile, pack_keys, unpack_keys};
use crate::engine::workers::lock;
use crate::engine::{Error, Limit, SearchResult, Span};
use crate::space::Key;

/// The fewest and the most keys that a worker stages for one shard.
pub(super) const LEAST_STAGED: usize = 8;
pub(super) const MOST_STAGED: usize = 256;
/// The workers whose leftovers for a shard are read as one batch.
const GATHERED_LEFTOVERS: usize = 16;
/// How many bytes of frames make a write.
const WRITE_BYTES: u64 = 128 << 10;

/// The outboxes of all the shards of one layer.
pub(super) struct Outboxes<'a> {
    pub engine: &'a TableEngine<'a>,
    /// The order of their keys, and the bytes of those that can be other than zero.
    pub order: Order,
    pub key_bytes: usize,
    pub bits: u32,
    /// The keys that a worker stages for each. It is a power of two.
    pub staged: usize,
    boxes: Vec<CachePadded<Mutex<Outbox>>>,
    leftovers: RwLock<Vec<Leftover>>,
    /// The outbox to spill next. Taking them in turn finds each at its fullest.
    next_to_spill: AtomicUsize,
    /// How much of each scratch file is given out as regions.
    scratch_ends: Mutex<Vec<u64>>,
}

struct Outbox {
    resident: KeyList,
    /// Where its spilled keys are. Each region is reserved larger than the last, so that an outbox
    /// is read back in a few long runs however many times it was spilled.
    regions: Vec<Extent>,
    /// The bytes reserved after the last region.
    room: u64,
    spilled_keys: u64,
}

/// A worker's staging area as it ended.
pub(super) struct Leftover {
    pub staging: Arc<KeyBox>,
    /// Where in `staging` each shard's keys end.
    pub ends: Vec<u32>,
    pub keys: u64,
}

impl Outbox {
    fn new(pool: &Arc<Pool>) -> Self {
        Self { resident: KeyList::new(pool.none()), regions: Vec::new(), room: 0, spilled_keys: 0 }
    }
}

impl<'a> Outboxes<'a> {
    /// Empty outboxes for the shards that fix `bits` bits.
    pub fn new(engine: &'a TableEngine<'a>, order: Order, bits: u32, staged: usize) -> Self {
        let cluster = &engine.context.cluster;
        let count = (1 << bits) + if cluster.is_alone() { 0 } else { cluster.ranks() };
        let boxes = (0..count).map(|_| Mutex::new(Outbox::new(&engine.pool)).into()).collect();
        let (leftovers, next_to_spill, scratch_ends) = Default::default();
        let key_bytes = engine.key_bytes(order.tag_bits);
        Self {
            engine,
            order,
            key_bytes,
            bits,
            staged,
            boxes,
            leftovers,
            next_to_spill,
            scratch_ends,
        }
    }

    /// How many outboxes there are, for shards and for processes.
    pub fn count(&self) -> usize {
        self.boxes.len()
    }

    /// Adds the keys of `leftover` to those of their shards, where they lie.
    pub fn leave(&self, leftover: Leftover) {
        self.leftovers.write().unwrap_or_else(PoisonError::into_inner).push(leftover);
    }

    /// The shard that holds all of `span`, if one does.
    pub fn shard_around(&self, span: Span) -> Option<usize> {
        (span.bits >= self.bits).then(|| Span::index_of(span.first, self.bits))
    }

    /// The keys for `shard`.
    pub fn len(&self, shard: usize) -> u64 {
        let left = self.leftovers().iter().map(|it| self.left_for(shard, it).len()).sum::<usize>();
        self.delivered(shard) + left as u64
    }

    /// The keys for all shards.
    pub fn total(&self) -> u64 {
        let left: u64 = self.leftovers().iter().map(|leftover| leftover.keys).sum();
        left + (0..1 << self.bits).map(|shard| self.delivered(shard)).sum::<u64>()
    }

    /// The keys for all other processes.
    pub fn outgoing_keys(&self) -> u64 {
        (1 << self.bits..self.boxes.len()).map(|index| self.delivered(index)).sum()
    }

    fn delivered(&self, index: usize) -> u64 {
        let outbox = lock(&self.boxes[index]);
        outbox.resident.len() as u64 + outbox.spilled_keys
    }

    fn leftovers(&self) -> RwLockReadGuard<'_, Vec<Leftover>> {
        self.leftovers.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the keys for `shard` lie in the staging area of `leftover`.
    fn left_for(&self, shard: usize, leftover: &Leftover) -> Range<usize> {
        shard * self.staged..leftover.ends[shard] as usize
    }

    /// Empties the outbox of `process`, and passes its keys to `visit`, which may deliver others.
    pub fn take_outgoing<K: Key>(
        &self,
        process: usize,
        visit: &mut dyn FnMut(&[K]) -> SearchResult,
    ) -> SearchResult {
        let index = (1 << self.bits) + process;
        let outgoing =
            std::mem::replace(&mut *lock(&self.boxes[index]), Outbox::new(&self.engine.pool));
        self.read_outbox((index, &outgoing), &mut Vec::new(), visit)
    }

    /// Passes the keys of `shard` to `visit`, some at a time. `buffer` takes spilled keys.
    pub fn read<K: Key>(
        &self,
        shard: usize,
        buffer: &mut Vec<K>,
        visit: &mut dyn FnMut(&[K]) -> SearchResult,
    ) -> SearchResult {
        for leftovers in self.leftovers().chunks(GATHERED_LEFTOVERS) {
            let slices =
                leftovers.iter().map(|it| &it.staging.keys::<K>()[self.left_for(shard, it)]);
            slices.clone().for_each(|keys| prefetch(keys.as_ptr(), size_of_val(keys)));
            buffer.clear();
            slices.for_each(|keys| buffer.extend_from_slice(keys));
            visit(buffer)?;
        }
        self.read_outbox((shard, &lock(&self.boxes[shard])), buffer, visit)
    }

    fn read_outbox<K: Key>(
        &self,
        (shard, outbox): (usize, &Outbox),
        buffer: &mut Vec<K>,
        visit: &mut dyn FnMut(&[K]) -> SearchResult,
    ) -> SearchResult {
        outbox.resident.slices(0..outbox.resident.len()).try_for_each(&mut *visit)?;
        for &region in &outbox.regions {
            self.scratch_file(shard)?.1.read(region, |bytes| {
                unpack_keys(bytes, self.key_bytes, buffer);
                visit(buffer)
            })?;
        }
        Ok(())
    }

    /// Has the system fetch the spilled keys of `shard`, if there is such a shard.
    pub fn read_ahead(&self, shard: usize) -> SearchResult {
        if let Some(Ok(outbox)) = self.boxes.get(shard).map(|outbox| outbox.try_lock()) {
            for &region in &outbox.regions {
                self.scratch_file(shard)?.1.read_ahead(region);
            }
        }
        Ok(())
    }

    /// Frees the memory of an outbox that will not be read again.
    pub fn release(&self, shard: usize) {
        lock(&self.boxes[shard]).resident.clear();
    }

    /// Adds `keys` to the outbox of `shard`. When the pool has run dry it spills the next outbox in turn,
    /// and if another worker takes the blocks so freed, it spills `keys` themselves.
    pub fn deliver<K: Key>(
        &self,
        shard: usize,
        keys: &[K],
        spare: &mut Blocks,
        frames: &mut Frames,
    ) -> SearchResult {
        let mut keys = self.deliver_in_memory(shard, keys, spare);
        if !keys.is_empty() {
            let spilled = self.next_to_spill.fetch_add(1, Ordering::Relaxed) % self.boxes.len();
            self.spill::<K>(spilled, &[], frames)?;
            keys = self.deliver_in_memory(shard, keys, spare);
        }
        if keys.is_empty() { Ok(()) } else { self.spill(shard, keys, frames) }
    }

    /// Returns the keys that found no room.
    #[inline]
    fn deliver_in_memory<'k, K: Key>(
        &self,
        shard: usize,
        keys: &'k [K],
        spare: &mut Blocks,
    ) -> &'k [K] {
        let mut keys = lock(&self.boxes[shard]).resident.extend(keys, spare);
        while !keys.is_empty()
            && let Some(blocks) =
                borrow_some(&self.engine.pool, self.engine.workers.size(), self.bits)
        {
            *spare = blocks;
            keys = lock(&self.boxes[shard]).resident.extend(keys, spare);
        }
        keys
    }

    /// Moves the outbox of `shard`, and `more` keys for it, to disk.
    fn spill<K: Key>(&self, shard: usize, more: &[K], frames: &mut Frames) -> SearchResult {
        let (file_index, file) = self.scratch_file(shard)?;
        let Outbox { resident, regions, room, spilled_keys } = &mut *lock(&self.boxes[shard]);
        let pending = resident.slices(0..resident.len()).chain(more.chunks(MOST_STAGED));
        let mut pending = pending.peekable();
        while let Some(keys) = pending.next() {
            self.check_width(keys)?;
            frames.push(|payload| pack_keys(keys, self.key_bytes, payload));
            *spilled_keys += keys.len() as u64;
            let bytes = frames.len();
            if bytes < WRITE_BYTES && pending.peek().is_some() {
                continue;
            }
            if bytes > *room {
                *room = bytes + regions.iter().map(|region| region.bytes).sum::<u64>() / 2;
                regions.push(Extent { offset: self.reserve(file_index, *room), bytes: 0 });
            }
            let region = regions.last_mut().expect("room was just made");
            file.write_at(region.offset + region.bytes, frames)?;
            self.engine.context.store.iter().for_each(|store| store.count_spill(bytes));
            region.bytes += bytes;
            *room -= bytes;
        }
        drop(pending);
        resident.clear();
        Ok(())
    }

    /// Fails if packing would cut bits off `keys`.
    pub fn check_width<K: Key>(&self, keys: &[K]) -> Result<(), Error> {
        let (used, kept) =
            (keys.iter().fold(K::ZERO, |all, &key| all | key), 8 * self.key_bytes as u32);
        if kept < K::BITS && used >> kept != K::ZERO {
            return Err(Error::Unsupported(
                "a key is wider than `Space::key_layout` says".to_owned(),
            ));
        }
        Ok(())
    }

    /// The offset of `bytes` unused bytes in a scratch file.
    fn reserve(&self, file_index: usize, bytes: u64) -> u64 {
        let mut ends = lock(&self.scratch_ends);
        if ends.len() <= file_index {
            ends.resize(file_index + 1, 0);
        }
        ends[file_index] += bytes;
        ends[file_index] - bytes
    }

    /// The file that `shard` spills to, and its index among such files.
    fn scratch_file(&self, shard: usize) -> SearchResult<(usize, &OpenFile)> {
        let files = self.engine.scratch_files()?.ok_or(Limit::Memory)?;
        Ok((shard % files.len(), &files[shard % files.len()]))
    }
}

/// A few blocks, to spare the pool's lock, but never so many that workers hoard a small pool.
fn borrow_some(pool: &Arc<Pool>, threads: usize, bits: u32) -> Option<Blocks> {
    let few = (pool.capacity() / 64 / threads).min(1 << bits).clamp(1, 16);
    pool.borrow(few).or_else(|| pool.borrow(1))
}
