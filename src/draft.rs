//! A new file that is written beside an old one, and replaces it only once it is safely on the disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::file_system::{close, is_unsupported, sync_directory};

/// A draft that is being written. Dropping it removes it.
pub struct Draft {
    pub file: File,
    whole: WholeDraft,
}

/// A draft that has been synced and closed. Dropping it removes it.
pub struct WholeDraft {
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    /// An empty file beside `target`, with its permissions if it exists, and else those of any new file.
    /// It fails if `target` is a device, a pipe or anything else that a file must not replace.
    pub fn new(target: &Path) -> io::Result<Self> {
        let old = fs::metadata(target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a plain file"));
        }
        // The name is cut short, since it may already be as long as a name can be.
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let prefix = format!("{}.", &name[..name.floor_char_boundary(200)]);
        let mut builder = tempfile::Builder::new();
        builder.prefix(&prefix).suffix(".partial");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let (file, path) = builder.tempfile_in(directory_of(target))?.into_parts();
        if let Some(old) = old {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, whole: WholeDraft { path, target: target.to_owned() } })
    }

    pub fn finish(self) -> io::Result<WholeDraft> {
        sync_and_close(self.file).map(|()| self.whole)
    }
}

impl WholeDraft {
    /// Renames it over its target.
    pub fn put_in_place(self) -> io::Result<()> {
        self.path.persist(&self.target)?;
        match sync_directory(directory_of(&self.target)) {
            // A directory that may be written but not read cannot be synced.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(()),
            outcome => where_supported(outcome),
        }
    }
}

/// Gives any error of the writes to `file` that the system has held back.
pub fn sync_and_close(file: File) -> io::Result<()> {
    if file.metadata()?.is_file() {
        where_supported(file.sync_all())?;
    }
    close(file)
}

fn where_supported(synced: io::Result<()>) -> io::Result<()> {
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

fn directory_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Where a write to `path` ends up, past any links, whether or not a file is there yet.
pub fn place(path: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&path) else { break };
        path = path.with_file_name("").join(link);
    }
    let directory = path.parent().and_then(|parent| parent.canonicalize().ok());
    directory.zip(path.file_name()).map_or(path.clone(), |(directory, name)| directory.join(name))
}
