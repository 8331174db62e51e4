//! A file that takes its place whole, or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::input::is_dash;
use super::output::OutputFile;
use super::{launch, process};
use crate::draft::{Draft, WholeDraft, place};

/// Text goes to a draft beside the file. [`commit`](Self::commit) renames the draft, and a drop
/// before that removes it. A pipe or a device is written directly.
pub struct StagedFile {
    output: OutputFile,
    /// The file to replace, with links resolved. It is `None` for a pipe or a device.
    target: Option<PathBuf>,
    /// It is made by the first write, so that a search which is killed leaves nothing.
    draft: Option<Draft>,
}

impl StagedFile {
    /// See [`OutputFile::reserve`].
    pub fn reserve(path: &Path, input: &Path) -> Result<Self, Failure> {
        let output = OutputFile::reserve(path, input)?;
        let is_stream = is_dash(path) || fs::metadata(path).is_ok_and(|found| !found.is_file());
        let target = (!is_stream && process::is_first()).then(|| place(path));
        launch::together(target.as_deref().map(Draft::new).transpose().map_err(|error| {
            Failure::bad_input(format!("cannot write a draft beside {}: {error}", path.display()))
        }))?;
        Ok(Self { output, target, draft: None })
    }

    /// What to tell the user about an `error` in writing this file.
    pub fn failure(&self, error: &io::Error) -> Failure {
        self.output.failure(error)
    }

    /// Puts all of `files` in their places, once all of them are safely on the disk.
    pub fn commit(files: &mut [Self]) -> Result<(), Failure> {
        let mut drafts = Vec::new();
        for file in &mut *files {
            file.output.close()?;
            let draft = file.draft.take().map(Draft::finish).transpose();
            drafts.push(draft.map_err(|error| file.failure(&error))?);
        }
        for (file, draft) in files.iter().zip(drafts) {
            draft.map_or(Ok(()), WholeDraft::put_in_place).map_err(|error| file.failure(&error))?;
        }
        Ok(())
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match (&self.target, &mut self.draft) {
            (None, _) => self.output.append(bytes).map(|()| bytes.len()),
            (_, Some(draft)) => draft.file.write(bytes),
            (Some(target), absent) => absent.insert(Draft::new(target)?).file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
