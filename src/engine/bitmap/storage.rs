//! Moves planes between memory and the store: loading, segments and checkpoints.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::BitmapEngine;
use super::encoded::{EncodedPlane, PlaneEncoder};
use super::plan::Placement;
use super::plane::{Balls, Plane};
use super::slab::Slab;
use crate::engine::context::Report;
use crate::engine::format::Search;
use crate::engine::memory::Spent;
use crate::engine::workers::{Parallelism, lock};
use crate::engine::{Engine, Error, Event, Limit, Log, LogFiles, SearchResult, SpillBuffer};

impl BitmapEngine<'_> {
    /// Connects the `planes` of a restored search to the store.
    pub fn adopt(&self, planes: Vec<&mut Plane>) -> Result<(), Error> {
        let Some(store) = &self.context.store else { return Ok(()) };
        let mut encoded = planes.into_iter().filter_map(|plane| plane.encoded.as_mut());
        encoded.try_for_each(|plane| plane.adopt(store, self.share))
    }

    /// Seals `logs`. Fails if they have outgrown the memory.
    pub fn seal(&self, logs: Vec<&mut Log>) -> SearchResult {
        logs.into_iter().try_for_each(|log| log.seal(&self.context))?;
        let is_full = !self.context.has_store() && self.side_table_bytes() == 0;
        if is_full { Err(Limit::Memory.into()) } else { self.context.cluster.agree() }
    }

    /// Writes to the store whichever of `planes` is not there. There must be a store.
    pub fn archive(&self, planes: &mut [&mut Plane]) -> SearchResult {
        let store = self.context.store.as_ref();
        for plane in planes {
            if let (None, Some(slab)) = (&plane.encoded, &plane.slab) {
                plane.encoded =
                    Some(self.encode(PlaneEncoder::new(store)?, slab, slab.shards())?.0);
            }
            if let (Some(store), Some(encoded), false) =
                (store, &mut plane.encoded, self.share.is_whole())
            {
                let own = encoded.addresses.iter().filter(|address| store.owns(address.file));
                encoded.addresses =
                    self.context.cluster.gather(Vec::from_iter(own.copied()))?.concat();
            }
        }
        Ok(())
    }

    /// Makes `search`, whose `planes` are all [archived](Self::archive), the checkpoint.
    pub fn commit(
        &mut self,
        search: Search,
        planes: &[&mut Plane],
        logs: LogFiles,
    ) -> Result<(), Error> {
        let files =
            planes.iter().flat_map(|plane| &plane.encoded).flat_map(|it| it.files()).cloned();
        self.context.commit(&[], search, files.chain(logs.0).collect())
    }

    pub fn report(&self) -> Report {
        Report {
            engine: Engine::Bitmap,
            threads: self.workers.size(),
            symmetry_order: 1,
            parallel_layers: self.parallel_layers.load(Relaxed),
            memory_needed: (!self.fits()).then_some(self.plan.needed),
            memory_needed_with_disk: self.plan.lacking,
        }
    }

    /// Gets the planes of `balls` ready for a layer.
    pub(super) fn load_planes(&self, balls: &mut Balls) -> SearchResult {
        self.load(balls.planes_mut())?;
        self.make_remote_window()
    }

    /// Frees the memory of `planes`, which are not read again. Large ones take long for one thread.
    pub fn free(&self, planes: Vec<&mut Plane>) {
        let spent =
            Vec::from_iter(planes.into_iter().filter_map(|it| it.slab.take()?.into_spent()));
        let parts = spent.iter().map(Spent::parts).max().unwrap_or(0);
        // The threads may fail to start, and dropping a map frees whatever is left of it.
        let _ = self.workers.for_each(Parallelism::AllWorkers, parts * spent.len(), &|_, task| {
            spent[task % spent.len()].discard(task / spent.len());
            Ok(())
        });
    }

    /// Makes `planes` resident, if that is where they belong.
    pub(super) fn load(&self, mut planes: Vec<&mut Plane>) -> SearchResult {
        match self.plan.placement {
            Placement::Resident => planes.retain(|plane| plane.slab.is_none()),
            Placement::Stored { .. } => return Ok(()),
            Placement::Nowhere => return Err(Limit::Memory.into()),
        }
        let mut slabs = Vec::new();
        for grid in planes.iter().map(|plane| self.grids[plane.colour]) {
            let shards = Vec::from_iter(self.share.of(grid.shards()));
            slabs.push_mut(Slab::new(grid, shards.len())?).assign(grid, &shards);
        }
        self.place_pages(&mut slabs)?;
        for (plane, mut slab) in planes.into_iter().zip(slabs) {
            if let Some(encoded) = &plane.encoded {
                self.decode(encoded, &mut slab, &|shard| encoded.has_shard(shard))?;
            }
            plane.slab = Some(slab);
        }
        Ok(())
    }

    /// Fills the shards of `slab` that are `wanted` from `encoded`.
    fn decode(
        &self,
        encoded: &EncodedPlane,
        slab: &mut Slab,
        wanted: &dyn Fn(usize) -> bool,
    ) -> SearchResult {
        let shards: Vec<_> = slab.shards_mut().filter(|shard| wanted(shard.number)).collect();
        self.workers.for_each_item(self.parallelism_for(shards.len()), shards, &|_, mut shard| {
            encoded.read(shard.number, shard.words)?;
            shard.recount(self.cpu);
            self.context.check_limits()
        })
    }

    /// Codes some `shards` of `slab`, and gives their bytes too. It is never halted by a limit.
    pub(super) fn encode(
        &self,
        encoder: PlaneEncoder,
        slab: &Slab,
        shards: &[usize],
    ) -> SearchResult<(EncodedPlane, u64)> {
        self.check_disk(shards.len());
        let bytes = self.put(&encoder, slab, shards)?;
        Ok((encoder.finish()?, bytes))
    }

    fn put(&self, encoder: &PlaneEncoder, slab: &Slab, shards: &[usize]) -> SearchResult<u64> {
        let total = Mutex::new(0);
        self.workers.for_each(
            self.parallelism_for(shards.len()),
            shards.len(),
            &|worker, index| {
                let words = slab.shard(shards[index]).unwrap_or_default();
                let bytes = encoder.put(shards[index], words, &mut worker.frames)?;
                *lock(&total) += bytes;
                Ok(())
            },
        )?;
        Ok(*lock(&total))
    }

    /// Lets `edit` change `plane`, all at once if it is resident.
    ///
    /// Otherwise the plane is made anew, a segment at a time, from `initial`. `edit` then sees only
    /// the shards that `initial` has or that are `wanted`, and a halt leaves the plane as it was.
    ///
    /// Every process of a cluster calls `edit` equally often, with an empty segment if it has no other.
    pub(super) fn rewrite(
        &self,
        plane: &mut Plane,
        initial: Option<EncodedPlane>,
        wanted: &dyn Fn(usize) -> bool,
        edit: &mut dyn FnMut(&mut Slab) -> SearchResult,
    ) -> SearchResult {
        let cluster = &self.context.cluster;
        if let Some(slab) = &mut plane.slab {
            cluster.agree()?;
            plane.encoded = None;
            return edit(slab);
        }
        let (Placement::Stored { segment: capacity, .. }, Some(store)) =
            (self.plan.placement, &self.context.store)
        else {
            unreachable!("a plane is loaded before it is changed");
        };
        let (grid, initial) = (self.grids[plane.colour], initial.unwrap_or_default());
        let shards: Vec<_> = self
            .share
            .of(grid.shards())
            .filter(|&shard| initial.has_shard(shard) || wanted(shard))
            .collect();
        self.check_disk(shards.len());
        let encoder = PlaneEncoder::new(Some(store))?;
        let mut room = lock(&self.segment);
        let segment = match &mut *room {
            Some(segment) => segment,
            none => none.insert(Slab::new(grid, capacity)?),
        };
        let mut segments = shards.chunks(capacity);
        while cluster.any(segments.len() > 0)? {
            let shards = segments.next().unwrap_or_default();
            segment.assign(grid, shards);
            self.decode(&initial, segment, &|_| true)?;
            edit(segment)?;
            store.count_spill(self.put(&encoder, segment, shards)?);
        }
        plane.encoded = Some(encoder.finish()?);
        Ok(())
    }

    /// Shows `visit` the shards of `plane` that `needed` lists, which this process holds: all at once
    /// if it is resident, and otherwise a window at a time.
    pub(super) fn for_each_window(
        &self,
        plane: &Plane,
        needed: impl FnOnce() -> SearchResult<Vec<usize>>,
        mut visit: impl FnMut(&Slab) -> SearchResult,
    ) -> SearchResult {
        let (Placement::Stored { window: capacity, .. }, Some(encoded)) =
            (self.plan.placement, &plane.encoded)
        else {
            return plane.slab.as_ref().map_or(Ok(()), visit);
        };
        let (grid, mut room) = (self.grids[plane.colour], lock(&self.window));
        let window = match &mut *room {
            Some(window) => window,
            none => none.insert(Slab::new(grid, capacity)?),
        };
        for shards in needed()?.chunks(capacity) {
            window.assign(grid, shards);
            self.decode(encoded, window, &|_| true)?;
            visit(window)?;
        }
        Ok(())
    }

    /// The bytes that are left for tables and spill buffers.
    pub fn side_table_bytes(&self) -> u64 {
        self.plan.spare.saturating_sub(self.snapshot_bytes.load(Relaxed) + self.context.log_bytes())
    }

    /// An empty spill buffer, which keeps at most `bytes` in memory.
    pub fn spill_buffer(&self, bytes: u64) -> SpillBuffer<'_> {
        SpillBuffer::new(self.context.store.as_ref(), bytes)
    }

    /// Warns if the disk is unlikely to take this many `shards`.
    fn check_disk(&self, shards: usize) {
        let Some(free) = self.context.store.as_ref().and_then(|store| store.free_bytes()) else {
            return;
        };
        let needed = shards as u64 * self.grids[0].shard_bytes();
        let is_low = free < 2 * needed;
        if !self.disk_is_low.swap(is_low, Relaxed) && is_low {
            self.context.notify(&Event::LowDisk { needed, free });
        }
    }
}
