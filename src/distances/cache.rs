//! The folder in which `solve` keeps pattern databases from one run to the next.
//!
//! A file is written under a name of its own and then renamed, so processes that fill the cache at
//! once never see part of one. It is not synced: every byte is checked as it is read, and a table that
//! fails is built again. No failure to read or write here is an error of the search.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;

use crate::analysis::Error;
use crate::engine::distances::{Subject, TableFile, TableImage};
use crate::formats;
use crate::sort::ColdSort;

/// How the name of each of its files begins. It touches no other file of the folder.
const PREFIX: &str = "statewave-pattern-";
const TABLE: &str = ".table";
const DRAFT: &str = ".partial";
/// A draft that is older than this was left by a process that died.
const DRAFT_LIFETIME: Duration = Duration::from_secs(3600);

/// A folder of pattern databases. See [`Options::cache_dir`](crate::Options::cache_dir).
#[derive(Clone, Debug)]
pub struct TableCache {
    directory: PathBuf,
}

/// A file in a [`TableCache`]. [`DistanceTable::open`](crate::DistanceTable::open) reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CachedTable {
    /// Where it is.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// The family of its puzzle and its size, such as `tiles, 4x4`. `None` if the file is damaged.
    pub puzzle: Option<String>,
    /// The pieces of its pattern. `None` if the file is damaged.
    pub pattern: Option<String>,
}

/// A file of the cache, with the time of its last use and its size.
type Stored = (SystemTime, u64, PathBuf);

impl TableCache {
    /// The most bytes that its tables take together. Those used least recently make room for a new one.
    pub const MOST_BYTES: u64 = 8 << 30;

    /// The cache in `directory`, which is made when a table is first kept there.
    pub fn new(directory: PathBuf) -> Self {
        Self { directory }
    }

    /// The folder `statewave` within the user's cache folder, if the system has one.
    pub fn default_directory() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("statewave"))
    }

    /// Its tables, the one used last first.
    pub fn list(&self) -> Result<Vec<CachedTable>, Error> {
        let describe = |(_, bytes, path): Stored| {
            let subject = TableFile::open(&path).ok().map(|file| file.description.subject);
            let read = subject.as_ref().and_then(|it| formats::parse(&it.puzzle).ok());
            let puzzle =
                read.map(|it| it.read_as()).map(|it| format!("{}, {}", it.family, it.size));
            CachedTable { path, bytes, puzzle, pattern: subject.and_then(|it| it.pattern) }
        };
        Ok(self.files(TABLE)?.into_iter().rev().map(describe).collect())
    }

    /// Removes its tables, and any that are half written. Gives the tables.
    pub fn clear(&self) -> Result<Vec<CachedTable>, Error> {
        let tables = self.list()?;
        for (.., path) in [self.files(TABLE)?, self.files(DRAFT)?].concat() {
            let removed = fs::remove_file(&path).map_err(Error::io("remove", &path));
            removed.or_else(|error| if path.exists() { Err(error) } else { Ok(()) })?;
        }
        Ok(tables)
    }

    pub(super) fn has(&self, subject: &Subject) -> bool {
        self.path_of(subject).is_file()
    }

    /// The bytes of the file for `subject`, unchecked, if there are no more than `most_bytes`.
    pub(super) fn read(&self, subject: &Subject, most_bytes: u64) -> Option<TableImage> {
        let mut file = File::open(Some(self.path_of(subject)).filter(|it| it.is_file())?).ok()?;
        let bytes = Some(file.metadata().ok()?.len()).filter(|&bytes| bytes <= most_bytes)?;
        let _ = file.set_modified(SystemTime::now());
        TableImage::read(&mut file, bytes).ok()
    }

    /// Keeps the table of `subject`, if it can.
    pub(super) fn keep(&self, subject: &Subject, content: &[u8]) {
        let write = || {
            self.make_room(Self::MOST_BYTES.checked_sub(content.len() as u64)?).ok()?;
            fs::create_dir_all(&self.directory).ok()?;
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut draft =
                builder.prefix(PREFIX).suffix(DRAFT).tempfile_in(&self.directory).ok()?;
            draft.write_all(content).ok()?;
            draft.persist(self.path_of(subject)).ok()
        };
        write();
    }

    /// Removes the drafts of dead processes, and old tables until the rest take at most `bytes`.
    fn make_room(&self, bytes: u64) -> Result<(), Error> {
        let is_dead = |(time, ..): &Stored| time.elapsed().is_ok_and(|age| age > DRAFT_LIFETIME);
        let (tables, mut kept) = (self.files(TABLE)?, 0);
        let old = tables.into_iter().rev().filter(|(_, size, _)| {
            kept += size;
            kept > bytes
        });
        for (.., path) in self.files(DRAFT)?.into_iter().filter(is_dead).chain(old) {
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    /// Its files whose names have this `ending`, the one used last at the end.
    fn files(&self, ending: &str) -> Result<Vec<Stored>, Error> {
        let entries = match fs::read_dir(&self.directory) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(Error::io("read", &self.directory))?,
        };
        let is_own = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(PREFIX) && name.ends_with(ending)
        };
        let stored = |path: PathBuf| {
            let metadata = fs::metadata(&path).ok().filter(|it| it.is_file() && is_own(&path))?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        };
        let mut files = Vec::from_iter(entries.filter_map(|entry| stored(entry.ok()?.path())));
        files.cold_sort();
        Ok(files)
    }

    /// Two subjects may share a name, since a table is checked against its subject as it is read.
    fn path_of(&self, subject: &Subject) -> PathBuf {
        let text = serde_json::to_vec(subject).expect("a subject is plain data");
        self.directory.join(format!("{PREFIX}{:08x}{TABLE}", crc32fast::hash(&text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_used_least_recently_make_room() {
        let directory = tempfile::tempdir().unwrap();
        let cache = TableCache::new(directory.path().to_owned());
        let subjects =
            ["a", "b", "c"].map(|it| Subject { puzzle: it.into(), ..Subject::default() });
        for (subject, age) in subjects.iter().zip([30, 20, 10]) {
            cache.keep(subject, &[0; 100]);
            let time = SystemTime::now() - Duration::from_secs(age);
            File::open(cache.path_of(subject)).unwrap().set_modified(time).unwrap();
        }
        assert!(cache.read(&subjects[0], 100).is_some());
        cache.make_room(250).unwrap();
        assert_eq!(subjects.map(|subject| cache.has(&subject)), [true, false, true]);
    }
}
