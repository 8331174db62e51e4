//! The work directory: spilled shards and outboxes, and checkpoints.
//!
//! `docs/work-directories.md` describes the format. The order of a checkpoint is what makes a
//! crash harmless: data is synced, then the manifest that names it replaces the old one by a
//! rename, and only then are the files that it no longer names removed.

mod codec;
mod disk;
mod file;
mod journal;
mod manifest;
mod tape;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(super) use codec::{decode_run, encode_run, pack_keys, run_keys, unpack_keys};
use disk::Disk;
pub(super) use file::{DataFile, Extent, Frames, OpenFile};
pub(crate) use journal::Journal;
pub(super) use manifest::Subject;
pub(crate) use manifest::engine_of;
use manifest::{Checkpoint, Manifest, StoredFile};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use tape::Tape;

use super::watch::Watch;
use super::{Error, Step};

const LOCK_NAME: &str = "statewave.lock";

/// A work directory that this process has locked.
pub(super) struct Store {
    disk: Arc<Disk>,
    manifest: Manifest,
    /// The files that the manifest names, by number.
    named: BTreeMap<u64, Arc<DataFile>>,
    next_number: AtomicU64,
    spilled_bytes: AtomicU64,
    _lock: File,
}

impl Store {
    /// Opens or starts the work directory of `subject`.
    pub fn open(
        path: &Path,
        subject: Subject,
        fault: Option<super::options::Fault>,
    ) -> Result<Self, Error> {
        // A refusal must leave no trace, so look before making the lock file, and again after.
        Manifest::read(path, &subject)?;
        fs::create_dir_all(path).map_err(Error::io("create", path))?;
        let lock = lock_directory(path)?;
        let disk = Arc::new(Disk::new(path, fault));
        let manifest = match Manifest::read(path, &subject)? {
            Some(manifest) => manifest,
            None => {
                let manifest = Manifest::new(subject);
                manifest.write(&disk)?;
                manifest
            }
        };
        let mut named = BTreeMap::new();
        for stored in manifest.checkpoint.iter().flat_map(|checkpoint| &checkpoint.files) {
            named.insert(stored.number, DataFile::adopt(&disk, stored.number, stored.bytes)?);
        }
        let last = DataFile::numbers_in(path)?.into_iter().chain(named.keys().copied()).max();
        let next_number = last.map_or(0, |last| last + 1).into();
        Ok(Self { disk, manifest, named, next_number, spilled_bytes: 0.into(), _lock: lock })
    }

    /// Checks every byte of the checkpoint, and then removes the files that a crash left beside it.
    /// It must come before any file is created.
    pub fn check(&self, watch: &Watch) -> Step {
        self.named.values().try_for_each(|file| file.check(watch))?;
        let path = self.disk.path();
        for number in DataFile::numbers_in(path)? {
            if !self.named.contains_key(&number) {
                self.disk.remove(&DataFile::path_of(path, number))?;
            }
        }
        Ok(())
    }

    /// The error for a checkpoint that is whole, but not of this search.
    pub fn refusal(&self, reason: &str) -> Error {
        Error::WorkDirRefused { path: self.disk.path().to_owned(), reason: reason.to_owned() }
    }

    /// The checkpoint's symmetries and search state, if there is a checkpoint.
    pub fn saved<T: DeserializeOwned>(&self) -> Result<Option<(Vec<usize>, T)>, Error> {
        let Some(checkpoint) = &self.manifest.checkpoint else { return Ok(None) };
        let search = serde_json::from_str(checkpoint.search.get());
        let search = search.map_err(|error| self.bad_manifest(error.to_string()))?;
        Ok(Some((checkpoint.symmetries.clone(), search)))
    }

    /// The file of the checkpoint that has this number.
    pub fn named_file(&self, number: u64) -> Result<Arc<DataFile>, Error> {
        let file = self.named.get(&number).cloned();
        file.ok_or_else(|| self.bad_manifest(format!("it does not list file {number}")))
    }

    fn bad_manifest(&self, reason: String) -> Error {
        Error::damaged(&Manifest::path(self.disk.path()), reason)
    }

    /// A new, empty file. It is removed when the last user drops it, unless a manifest names it.
    pub fn create_file(&self) -> Result<OpenFile, Error> {
        DataFile::create(&self.disk, self.next_number.fetch_add(1, Ordering::Relaxed))
    }

    /// Makes `search`, whose layers lie in `files`, the checkpoint.
    pub fn commit(
        &mut self,
        symmetries: &[usize],
        search: &impl Serialize,
        files: impl IntoIterator<Item = Arc<DataFile>>,
    ) -> Result<(), Error> {
        let named: BTreeMap<_, _> = files.into_iter().map(|file| (file.number(), file)).collect();
        named.values().try_for_each(|file| file.sync())?;
        self.disk.sync_directory()?;
        let listed = |file: &Arc<DataFile>| StoredFile { number: file.number(), bytes: file.len() };
        self.manifest.checkpoint = Some(Checkpoint {
            symmetries: symmetries.to_vec(),
            files: named.values().map(listed).collect(),
            search: manifest::to_json(search),
        });
        // If the write fails, either manifest may be the one on disk: both sets of files stay.
        named.values().for_each(|file| file.set_named(true));
        self.manifest.write(&self.disk)?;
        for (number, file) in std::mem::replace(&mut self.named, named) {
            file.set_named(self.named.contains_key(&number));
        }
        Ok(())
    }

    /// Notes that `bytes` were written for want of memory.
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

/// Takes the directory's lock, which the system releases when the process ends in any way.
fn lock_directory(directory: &Path) -> Result<File, Error> {
    let path = directory.join(LOCK_NAME);
    let file = File::options().create(true).append(true).open(&path);
    let file = file.map_err(Error::io("create", &path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::WorkDirRefused {
            path: directory.to_owned(),
            reason: "it is in use by another process".to_owned(),
        }),
        Err(TryLockError::Error(error)) => Err(Error::io("lock", &path)(error)),
    }
}
