//! The work directory: spilled shards and outboxes, and checkpoints.
//!
//! `docs/work-directories.md` describes the format. The order of a checkpoint is what makes a
//! crash harmless: data is synced and closed, then the manifest that names it replaces the old one by a
//! rename, and only then are the files that it no longer names removed.
//!
//! On a cluster, process 0 writes the manifest. Of `n` processes, process `r` owns the data files
//! whose numbers are `r` modulo `n`: it alone creates, checks and removes them.

mod codec;
mod disk;
mod file;
mod journal;
mod lock;
mod log;
mod manifest;
mod records;
mod spill_buffer;
mod writer;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

pub(super) use codec::{decode_run, encode_run, pack_keys, run_keys, unpack_keys};
use disk::Disk;
pub(super) use file::{DataFile, Frames, OpenFile};
pub(crate) use journal::Journal;
use lock::{lock_as_first, lock_as_other};
pub(crate) use log::{Log, LogFiles};
pub(super) use manifest::Subject;
pub(crate) use manifest::engine_of;
use manifest::{Checkpoint, Manifest, StoredFile};
use serde::de::DeserializeOwned;
pub(crate) use spill_buffer::SpillBuffer;

use super::format::{Extent, Search};
use super::stop::StopCheck;
use super::{Cluster, Error, Options, SearchResult};

/// A work directory that this process has locked.
pub(super) struct Store {
    disk: Arc<Disk>,
    manifest: Manifest,
    cluster: Cluster,
    /// This process's files that the manifest names, by number.
    named: BTreeMap<u64, Arc<DataFile>>,
    next_number: AtomicU64,
    spilled_bytes: AtomicU64,
    is_checked: AtomicBool,
    _lock: File,
}

impl Store {
    /// Opens or starts the work directory of `subject`.
    pub fn open(
        path: &Path,
        subject: Subject,
        options: &Options,
        cluster: &Cluster,
    ) -> Result<Self, Error> {
        let disk = Arc::new(Disk::new(path, options.tuning.fault.clone()));
        let locked = (cluster.rank() == 0).then(|| lock_as_first(&disk, &subject)).transpose();
        let locked = cluster.agree_on_error(locked.map_err(Into::into))?;
        let opened = locked.map_or_else(|| lock_as_other(&disk, &subject), Ok);
        if let Some(observer) = &options.observer {
            disk.warnings().for_each(|warning| observer(&warning));
        }
        let store = opened.and_then(|(lock, manifest)| Self::adopt(disk, manifest, lock, cluster));
        cluster.agree_on_error(store.map_err(Into::into))
    }

    fn adopt(
        disk: Arc<Disk>,
        manifest: Manifest,
        lock: File,
        cluster: &Cluster,
    ) -> Result<Self, Error> {
        let (process, processes) = (cluster.rank() as u64, cluster.ranks() as u64);
        let (mut named, mut next) = (BTreeMap::new(), 0);
        for stored in manifest.checkpoint.iter().flat_map(|checkpoint| &checkpoint.files) {
            next = next.max(stored.number + 1);
            if stored.number % processes == process {
                named.insert(stored.number, DataFile::adopt(&disk, stored.number, stored.bytes)?);
            }
        }
        let next = DataFile::numbers_in(disk.path())?.into_iter().fold(next, |a, b| a.max(b + 1));
        Ok(Self {
            disk,
            manifest,
            cluster: cluster.clone(),
            named,
            next_number: (next.next_multiple_of(processes) + process).into(),
            spilled_bytes: 0.into(),
            is_checked: false.into(),
            _lock: lock,
        })
    }

    /// Whether this process owns the file with this number.
    pub fn owns(&self, number: u64) -> bool {
        number % self.cluster.ranks() as u64 == self.cluster.rank() as u64
    }

    /// Checks every byte of the checkpoint, and then removes the files that a crash left beside it.
    /// It must come before any file is created, and does nothing once it has passed.
    pub fn check(&self, stop: &StopCheck) -> SearchResult {
        if self.is_checked.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.named.values().try_for_each(|file| file.check(stop))?;
        let path = self.disk.path();
        for number in DataFile::numbers_in(path)? {
            if self.owns(number) && !self.named.contains_key(&number) {
                self.disk.remove(&DataFile::path_of(path, number))?;
            }
        }
        self.is_checked.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// The error for a checkpoint that is whole, but not of this search.
    pub fn refusal(&self, reason: &str) -> Error {
        Error::WorkDirRefused { path: self.disk.path().to_owned(), reason: reason.to_owned() }
    }

    /// The checkpoint's symmetries and search state, if there is a checkpoint.
    pub fn saved<T: DeserializeOwned>(&self) -> Result<Option<(Vec<usize>, T)>, Error> {
        let Some(checkpoint) = &self.manifest.checkpoint else { return Ok(None) };
        let search = serde_json::from_str(checkpoint.search.0.get());
        let search = search.map_err(|error| self.bad_manifest(error.to_string()))?;
        Ok(Some((checkpoint.symmetries.clone(), search)))
    }

    /// The file of the checkpoint that has this number.
    pub fn named_file(&self, number: u64) -> Result<Arc<DataFile>, Error> {
        let file = self.named.get(&number).cloned();
        file.ok_or_else(|| self.bad_manifest(format!("it does not list file {number}")))
    }

    /// The same for reading only, whichever process owns it.
    pub fn listed_file(&self, number: u64) -> Result<Arc<DataFile>, Error> {
        let mut listed = self.manifest.checkpoint.iter().flat_map(|checkpoint| &checkpoint.files);
        match listed.find(|stored| stored.number == number && !self.owns(number)) {
            Some(stored) => DataFile::adopt(&self.disk, number, stored.bytes),
            None => self.named_file(number),
        }
    }

    pub fn bad_manifest(&self, reason: String) -> Error {
        Error::damaged(&Manifest::path(self.disk.path()), reason)
    }

    /// A new, empty file. It is removed when the last user drops it, unless a manifest names it.
    pub fn create_file(&self) -> Result<OpenFile, Error> {
        let stride = self.cluster.ranks() as u64;
        DataFile::create(&self.disk, self.next_number.fetch_add(stride, Ordering::Relaxed))
    }

    /// Opens `file` to add frames to it. If there is none yet, it is created.
    pub fn extend_or_create(&self, file: &mut Option<Arc<DataFile>>) -> Result<OpenFile, Error> {
        let open = file.as_ref().map_or_else(|| self.create_file(), DataFile::open)?;
        *file = Some(Arc::clone(&open.file));
        Ok(open)
    }

    /// Makes `search`, whose layers lie in `files`, the checkpoint.
    pub fn commit(
        &mut self,
        symmetries: &[usize],
        search: Search,
        files: Vec<Arc<DataFile>>,
    ) -> Result<(), Error> {
        let own = files.into_iter().filter(|file| self.owns(file.number()));
        let named: BTreeMap<_, _> = own.map(|file| (file.number(), file)).collect();
        let listed = self.cluster.agree_on_error(self.sync_and_list(&named))?;
        let mut written = Ok(());
        if self.cluster.rank() == 0 {
            let symmetries = symmetries.to_vec();
            self.manifest.checkpoint = Some(Checkpoint { symmetries, files: listed, search });
            written = self.manifest.write(&self.disk);
        }
        self.cluster.agree_on_error(written.map_err(Into::into))?;
        for (number, file) in std::mem::replace(&mut self.named, named) {
            file.set_named(self.named.contains_key(&number));
        }
        Ok(())
    }

    /// Makes `files` durable, and lists them with those of the other processes.
    fn sync_and_list(&self, files: &BTreeMap<u64, Arc<DataFile>>) -> SearchResult<Vec<StoredFile>> {
        files.values().try_for_each(|file| file.sync())?;
        self.disk.check_nothing_lost()?;
        self.disk.sync_directory()?;
        // If the manifest's write fails, either one may be on disk: both sets of files stay.
        files.values().for_each(|file| file.set_named(true));
        let listed = |file: &Arc<DataFile>| StoredFile { number: file.number(), bytes: file.len() };
        let listed = self.cluster.gather(Vec::from_iter(files.values().map(listed)))?;
        Ok(listed.into_iter().flatten().collect())
    }

    /// Notes that `bytes` were written because they did not fit in memory.
    pub fn count_spill(&self, bytes: u64) {
        self.spilled_bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn spilled_bytes(&self) -> u64 {
        self.spilled_bytes.load(Ordering::Relaxed)
    }

    /// The bytes in the data files.
    pub fn used_bytes(&self) -> u64 {
        self.disk.used_bytes.load(Ordering::Relaxed)
    }

    /// The bytes free on the directory's disk, if the system tells.
    pub fn free_bytes(&self) -> Option<u64> {
        fs4::available_space(self.disk.path()).ok()
    }
}
