//! A file that takes its place whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;

use super::failure::Failure;
use super::input::is_dash;
use super::output::{OutputFile, place};

/// Text goes to a draft beside the file, which [`commit`](Self::commit) renames, and which is
/// removed if it is dropped first. A pipe or a device is written directly.
pub enum StagedFile {
    Stream(OutputFile),
    Draft(Draft),
}

pub struct Draft {
    /// As the user typed it.
    shown: String,
    target: PathBuf,
    path: PathBuf,
    /// It is made by the first write, so that a search which is killed leaves nothing.
    file: Option<File>,
}

impl StagedFile {
    /// See [`OutputFile::reserve`].
    pub fn reserve(path: &Path, input: &Path) -> Result<Self, Failure> {
        let direct = OutputFile::reserve(path, input)?;
        if is_dash(path) || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Ok(Self::Stream(direct));
        }
        let (shown, target) = (path.display().to_string(), place(path));
        // The name is cut short, since it may be as long as a name can be.
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let name = &name[..name.floor_char_boundary(200)];
        let path = target.with_file_name(format!("{name}.{}.partial", process::id()));
        File::create_new(&path).and_then(|_| fs::remove_file(&path)).map_err(|error| {
            Failure::bad_input(format!("cannot write a draft beside {shown}: {error}"))
        })?;
        Ok(Self::Draft(Draft { shown, target, path, file: None }))
    }

    /// Appends `text`.
    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        match self {
            Self::Stream(stream) => stream.write(text),
            Self::Draft(draft) => draft.with_file(|file| file.write_all(text.as_bytes())),
        }
    }

    /// Puts all of `files` in their places, once all of them are safely on the disk.
    pub fn commit(files: impl IntoIterator<Item = Self>) -> Result<(), Failure> {
        let mut drafts = Vec::from_iter(files.into_iter().filter_map(|file| match file {
            Self::Draft(draft) => Some(draft),
            Self::Stream(_) => None,
        }));
        drafts.iter_mut().try_for_each(|draft| draft.with_file(|file| file.sync_all()))?;
        drafts.iter().try_for_each(|draft| {
            fs::rename(&draft.path, &draft.target)
                .map_err(|error| Failure::writing(&draft.shown, &error))
        })
    }
}

impl Draft {
    fn with_file(&mut self, act: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Failure> {
        let acted = match &mut self.file {
            Some(file) => act(file),
            absent => File::create_new(&self.path).and_then(|file| {
                let file = absent.insert(file);
                if let Ok(old) = fs::metadata(&self.target) {
                    // Some file systems have no permissions to keep.
                    let _ = file.set_permissions(old.permissions());
                }
                act(file)
            }),
        };
        acted.map_err(|error| Failure::writing(&self.shown, &error))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.file.is_some() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
