//! The frame of a table's file: its version, its description and its checksums.
//!
//! ```text
//! | header | body | histogram | description | a CRC-32 for each page of all those | trailer |
//!
//! header   | "statewave table\n" | version: u32 | CRC-32 of those 20 bytes |
//! trailer  | offset of the description: u64 | offset of the checksums: u64 | CRC-32 of those 16 |
//! ```
//!
//! A page is checked when it is first read, so that opening takes the same time at any size.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::Mmap;

use super::description::{Body, Contents, Description, Subject};
use super::image::TableImage;
use crate::cpu::prefetch;
use crate::engine::Error;

const MAGIC: &[u8; 16] = b"statewave table\n";
/// The version that is written, and the newest that is read.
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;
const TRAILER_BYTES: usize = 20;
const PAGE_BYTES: usize = 16 << 10;

/// Whether `path` is a plain file that begins as a table does.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) fn is_table(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC
}

/// Writes a table from its first byte to its last.
pub(crate) struct FileWriter<'a> {
    out: &'a mut dyn Write,
    /// What errors call the file.
    path: &'a Path,
    offset: u64,
    page: crc32fast::Hasher,
    checksums: Vec<u32>,
}

impl<'a> FileWriter<'a> {
    pub fn new(out: &'a mut dyn Write, path: &'a Path) -> Result<Self, Error> {
        let mut writer = Self { out, path, offset: 0, page: Default::default(), checksums: vec![] };
        writer.write(&with_checksum([MAGIC, &VERSION.to_le_bytes()[..]].concat()))?;
        Ok(writer)
    }

    /// Where the next byte goes.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        self.out.write_all(bytes).map_err(Error::io("write", self.path))?;
        while !bytes.is_empty() {
            let room = PAGE_BYTES - self.offset as usize % PAGE_BYTES;
            let (now, later) = bytes.split_at(room.min(bytes.len()));
            self.page.update(now);
            self.offset += now.len() as u64;
            if now.len() == room {
                self.checksums.push(std::mem::take(&mut self.page).finalize());
            }
            bytes = later;
        }
        Ok(())
    }

    pub fn write_words(&mut self, words: &[u64]) -> Result<(), Error> {
        self.write(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
    }

    /// Ends the file after its `body`, and gives its size.
    pub fn finish(
        mut self,
        (subject, contents, body): (Subject, Contents, Body),
        counts: &[u64],
    ) -> Result<u64, Error> {
        let histogram = self.offset;
        self.write_words(counts)?;
        let (start, description) =
            (self.offset, Description { subject, contents, histogram, body });
        self.write(&serde_json::to_vec(&description).expect("a description is plain data"))?;
        if !(self.offset as usize).is_multiple_of(PAGE_BYTES) {
            self.checksums.push(self.page.finalize());
        }
        let mut end = Vec::from_iter(self.checksums.iter().flat_map(|sum| sum.to_le_bytes()));
        end.extend(with_checksum([start, self.offset].map(u64::to_le_bytes).concat()));
        let written = self.out.write_all(&end).and_then(|()| self.out.flush());
        written.map_err(Error::io("write", self.path))?;
        Ok(self.offset + end.len() as u64)
    }
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The inverse of [`with_checksum`].
fn without_checksum(bytes: &[u8]) -> Option<&[u8]> {
    let (content, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(content) == u32::from_le_bytes(*checksum)).then_some(content)
}

/// A table's file, mapped.
pub(crate) struct TableFile {
    pub description: Description,
    pages: Pages,
}

struct Pages {
    map: Mmap,
    /// The bytes of the file, which are the first of the map.
    len: usize,
    path: PathBuf,
    /// Where the pages end and their checksums begin.
    end: usize,
    /// A bit for each page that has been checked.
    checked: Vec<AtomicU64>,
}

impl TableFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::of_file(&File::open(path).map_err(Error::io("read", path))?, path)
    }

    /// `path` is what errors call `file`.
    pub fn of_file(file: &File, path: &Path) -> Result<Self, Error> {
        let refuse = |reason: &str| Err(Error::Unsupported(format!("{} {reason}", path.display())));
        if !file.metadata().map_err(Error::io("read", path))?.is_file() {
            return refuse("is not a plain file, which a distance table must be");
        }
        Self::of_map(map(file).map_err(Error::io("map", path))?, None, path)
    }

    /// The table that was written to `image`.
    pub fn of_image(image: TableImage, path: &Path) -> Result<Self, Error> {
        let map = image.map.make_read_only().map_err(Error::io("map", path))?;
        Self::of_map(map, Some(image.len), path)
    }

    /// The table in the first `len` bytes of `whole`, or in all of them.
    fn of_map(whole: Mmap, len: Option<usize>, path: &Path) -> Result<Self, Error> {
        let refuse = |reason: &str| Err(Error::Unsupported(format!("{} {reason}", path.display())));
        let len = len.unwrap_or(whole.len());
        let map = &whole[..len];
        let damaged = |reason: &str| Error::damaged(path, reason);
        if map.is_empty() || !MAGIC.starts_with(&map[..map.len().min(MAGIC.len())]) {
            return refuse("is not a distance table");
        }
        let cut_short = || damaged("it is cut short, or its end is not what was written");
        let header = map.get(..HEADER_BYTES).ok_or_else(cut_short)?;
        let header = without_checksum(header).ok_or_else(|| damaged("its header is malformed"))?;
        let version = header.last_chunk().copied().map_or(0, u32::from_le_bytes);
        if version > VERSION {
            return refuse(&format!(
                "is a distance table of version {version}, and this statewave reads only up to \
                 version {VERSION}: use a newer one"
            ));
        }
        let (start, end) = description_span(map).ok_or_else(cut_short)?;
        let checked = (0..end.div_ceil(64 * PAGE_BYTES)).map(|_| AtomicU64::new(0)).collect();
        let pages = Pages { map: whole, len, path: path.to_owned(), end, checked };
        let description = serde_json::from_slice(pages.read(start..end)?);
        let description = description.map_err(|_| damaged("its description is malformed"))?;
        Ok(Self { description, pages })
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.pages.len as u64
    }

    /// All its bytes, whether they have been checked or not.
    pub fn content(&self) -> &[u8] {
        &self.pages.map[..self.pages.len]
    }

    /// The `count` bytes at `offset`, once they are known to be those that were written.
    #[inline]
    pub fn read(&self, offset: u64, count: usize) -> Result<&[u8], Error> {
        self.pages.read(offset as usize..(offset as usize).saturating_add(count))
    }

    /// The `count` little-endian words at `offset`.
    pub fn words(&self, offset: u64, count: usize) -> Result<impl Iterator<Item = u64>, Error> {
        let bytes = self.read(offset, count.saturating_mul(8))?;
        Ok(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes))
    }

    /// Starts to fetch the byte at `offset` into the cache.
    #[inline]
    pub fn prefetch(&self, offset: u64) {
        prefetch(self.pages.map.as_ptr().wrapping_add(offset as usize), 1);
    }

    /// Lets go of the pages that were read, so that they no longer count as this process's memory.
    /// A table that was made [of an image](Self::of_image) would be lost.
    pub fn release(&self) {
        release(&self.pages.map);
    }

    /// The number of states at each distance.
    pub fn histogram(&self) -> Result<Vec<u64>, Error> {
        Ok(self.words(self.description.histogram, self.description.contents.layers)?.collect())
    }

    pub fn damaged(&self, reason: &str) -> Error {
        Error::damaged(&self.pages.path, reason)
    }
}

/// Where the description begins and ends, if the trailer is whole and fits the size of the file.
fn description_span(file: &[u8]) -> Option<(usize, usize)> {
    let (rest, trailer) = file.split_last_chunk::<TRAILER_BYTES>()?;
    let &[start, end] = without_checksum(trailer)?.as_chunks().0 else { return None };
    let [start, end] = [start, end].map(|word| u64::from_le_bytes(word) as usize);
    let is_whole = end.checked_add(4 * end.div_ceil(PAGE_BYTES)) == Some(rest.len());
    (is_whole && start <= end).then_some((start, end))
}

impl Pages {
    #[inline]
    fn read(&self, range: Range<usize>) -> Result<&[u8], Error> {
        let Some(bytes) = self.map[..self.end].get(range.clone()) else {
            return Err(Error::damaged(&self.path, "it points past its own end"));
        };
        for page in range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES) {
            if self.checked[page / 64].load(Relaxed) >> (page % 64) & 1 == 0 {
                self.check(page)?;
            }
        }
        Ok(bytes)
    }

    #[cold]
    fn check(&self, page: usize) -> Result<(), Error> {
        let bytes = page * PAGE_BYTES..self.end.min((page + 1) * PAGE_BYTES);
        if crc32fast::hash(&self.map[bytes.clone()]).to_le_bytes()
            != self.map[self.end + 4 * page..][..4]
        {
            let reason = format!("bytes {} to {} fail their checksum", bytes.start, bytes.end - 1);
            return Err(Error::damaged(&self.path, reason));
        }
        self.checked[page / 64].fetch_or(1 << (page % 64), Relaxed);
        Ok(())
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: a mapping is sound while nobody changes the file. Statewave never writes to a table
    // that has its name: it replaces one by a rename. `DistanceTable::open` asks the same of others.
    unsafe { Mmap::map(file) }
}

#[allow(unsafe_code)]
fn release(map: &Mmap) {
    // SAFETY: the mapping is read-only and shared, so its pages come back from the file unchanged.
    #[cfg(unix)]
    let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
}
