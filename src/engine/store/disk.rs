//! Every change to the work directory goes through here, so that tests can make each one fail.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;

use crate::engine::Error;
use crate::engine::options::Fault;
use crate::engine::profile::on_disk;

/// The work directory's file system.
pub(super) struct Disk {
    path: PathBuf,
    fault: Option<Fault>,
    /// The total length of the data files.
    pub used_bytes: AtomicU64,
}

impl Disk {
    pub fn new(path: &Path, fault: Option<Fault>) -> Self {
        Self { path: path.to_owned(), fault, used_bytes: AtomicU64::new(0) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn attempt<T>(
        &self,
        action: &'static str,
        path: &Path,
        operation: impl FnOnce() -> io::Result<T>,
    ) -> Result<T, Error> {
        let allowed = self.fault.as_ref().map_or(Ok(()), |fault| fault(action));
        allowed.and_then(|()| on_disk(operation)).map_err(Error::io(action, path))
    }

    pub fn create(&self, path: &Path) -> Result<File, Error> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(true);
        self.attempt("create", path, || options.open(path))
    }

    pub fn write(&self, file: &File, path: &Path, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        self.attempt("write", path, || system::write_all_at(file, bytes, offset))
    }

    pub fn sync(&self, file: &File, path: &Path) -> Result<(), Error> {
        self.attempt("sync", path, || file.sync_all())
    }

    /// Makes the directory's list of names durable.
    pub fn sync_directory(&self) -> Result<(), Error> {
        self.attempt("sync", &self.path, || system::sync_directory(&self.path))
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<(), Error> {
        self.attempt("rename", from, || fs::rename(from, to))
    }

    pub fn remove(&self, path: &Path) -> Result<(), Error> {
        self.attempt("remove", path, || fs::remove_file(path))
    }
}

pub(super) fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    on_disk(|| system::read_exact_at(file, bytes, offset))
}

/// Asks the system to start reading a range that will be needed soon. It is only advice.
pub(super) fn read_ahead(file: &File, offset: u64, bytes: u64) {
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fadvise(file, offset, bytes.try_into().ok(), rustix::fs::Advice::WillNeed);
    #[cfg(not(target_os = "linux"))]
    let _ = (file, offset, bytes);
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::FileExt;

    use super::{File, Path, io};

    pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(bytes, offset)
    }

    pub fn sync_directory(path: &Path) -> io::Result<()> {
        File::open(path)?.sync_all()
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::FileExt;

    use super::{File, Path, io};

    pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        let whole = file.seek_write(bytes, offset)? == bytes.len();
        if whole { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
    }

    pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        let whole = file.seek_read(bytes, offset)? == bytes.len();
        if whole { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    /// Windows has no such call: its file systems journal their directories.
    pub fn sync_directory(_path: &Path) -> io::Result<()> {
        Ok(())
    }
}
