//! A plane that no longer changes: its shards coded, in a file of the store or on the heap.

use std::sync::{Arc, Mutex};

use super::codec::{decode, encode};
use super::share::Share;
use crate::engine::Error;
use crate::engine::format::{self, Extent, PlaneAddress, PlanePlace};
use crate::engine::store::{DataFile, Frames, OpenFile, Store};
use crate::engine::workers::lock;
use crate::sort::ColdSort;

/// The shards that a frame of the index lists.
const INDEX_FRAME: usize = 4096;

/// This process's shards of a plane that are not empty. The default has none.
#[derive(Clone, Default)]
pub(super) struct EncodedPlane {
    /// Where it is stored. Of a plane that several processes have written, each knows only its own
    /// address until a checkpoint.
    pub(super) addresses: Vec<PlaneAddress>,
    content: Arc<Content>,
}

#[derive(Default)]
struct Content {
    /// From the least shard.
    shards: Vec<(usize, Code)>,
    files: Vec<Arc<DataFile>>,
}

enum Code {
    Heap(Box<[u8]>),
    /// In the file that has this place in the list.
    Frame(usize, Extent),
}

impl EncodedPlane {
    pub(super) fn save(&self) -> format::EncodedPlane {
        let place = match self.addresses[..] {
            [] => None,
            [whole] => Some(PlanePlace::Whole(whole)),
            _ => Some(PlanePlace::Shares(self.addresses.clone())),
        };
        format::EncodedPlane { place }
    }

    /// The plane that `saved` names. It reads as empty until it is [adopted](Self::adopt).
    pub(super) fn restore(saved: format::EncodedPlane) -> Self {
        let addresses = match saved.place {
            None => Vec::new(),
            Some(PlanePlace::Whole(address)) => vec![address],
            Some(PlanePlace::Shares(addresses)) => addresses,
        };
        Self { addresses, content: Arc::default() }
    }

    /// Finds the shards of `share` in one that came from a checkpoint, whichever process wrote them.
    pub(super) fn adopt(&mut self, store: &Store, share: Share) -> Result<(), Error> {
        let Content { mut shards, mut files } = Content::default();
        for &PlaneAddress { file, index } in &self.addresses {
            let file = store.listed_file(file)?;
            file.open()?.read(index, |payload| {
                for entry in payload.as_chunks::<8>().0.as_chunks::<3>().0 {
                    let [shard, offset, bytes] = entry.map(u64::from_le_bytes);
                    let code = Code::Frame(files.len(), Extent { offset, bytes });
                    shards.extend(share.has(shard as usize).then_some((shard as usize, code)));
                }
                Ok::<_, Error>(())
            })?;
            files.push(file);
        }
        shards.cold_sort_by_key(|&(shard, _)| shard);
        self.content = Arc::new(Content { shards, files });
        Ok(())
    }

    pub(super) fn files(&self) -> &[Arc<DataFile>] {
        &self.content.files
    }

    fn code(&self, shard: usize) -> Option<&Code> {
        let shards = &self.content.shards;
        Some(&shards[shards.binary_search_by_key(&shard, |&(shard, _)| shard).ok()?].1)
    }

    pub(super) fn has_shard(&self, shard: usize) -> bool {
        self.code(shard).is_some()
    }

    /// Fills `words` with `shard`.
    pub(super) fn read(&self, shard: usize, words: &mut [u64]) -> Result<(), Error> {
        match self.code(shard) {
            Some(Code::Heap(bytes)) => decode(bytes, words).expect("it was coded here"),
            Some(&Code::Frame(file, extent)) => {
                let file = self.files()[file].open()?;
                let misfit = || file.damaged(format!("shard {shard} has the wrong size"));
                file.read(extent, |bytes| decode(bytes, words).ok_or_else(misfit))?;
            }
            None => words.fill(0),
        }
        Ok(())
    }
}

/// An [`EncodedPlane`] being written, which workers add shards to in any order.
pub(super) struct PlaneEncoder {
    file: Option<OpenFile>,
    shards: Mutex<Vec<(usize, Code)>>,
}

impl PlaneEncoder {
    /// It writes to `store`, if there is one.
    pub fn new(store: Option<&Store>) -> Result<Self, Error> {
        Self::sharing(store, &mut None)
    }

    /// The same, but it adds to a `file` that may hold other planes.
    pub fn sharing(store: Option<&Store>, file: &mut Option<Arc<DataFile>>) -> Result<Self, Error> {
        let file = store.map(|store| store.extend_or_create(file)).transpose()?;
        Ok(Self { file, shards: Mutex::default() })
    }

    /// Adds `shard`, unless it is empty. Returns the bytes that it takes.
    pub fn put(&self, shard: usize, words: &[u64], frames: &mut Frames) -> Result<u64, Error> {
        if words.iter().all(|&word| word == 0) {
            return Ok(0);
        }
        let (bytes, code) = if let Some(file) = &self.file {
            frames.push(|payload| encode(words, payload));
            (frames.len(), Code::Frame(0, file.append(frames)?))
        } else {
            let mut bytes = Vec::new();
            encode(words, &mut bytes);
            (bytes.len() as u64, Code::Heap(bytes.as_slice().into()))
        };
        lock(&self.shards).push((shard, code));
        Ok(bytes)
    }

    pub fn finish(self) -> Result<EncodedPlane, Error> {
        let mut shards = std::mem::take(&mut *lock(&self.shards));
        shards.cold_sort_by_key(|&(shard, _)| shard);
        let address = self.file.as_ref().map(|file| write_index(file, &shards)).transpose()?;
        let content = Content { shards, files: Vec::from_iter(self.file.map(|open| open.file)) };
        Ok(EncodedPlane { addresses: Vec::from_iter(address), content: Arc::new(content) })
    }
}

fn write_index(file: &OpenFile, shards: &[(usize, Code)]) -> Result<PlaneAddress, Error> {
    let (offset, mut frames) = (file.file.len(), Frames::default());
    for entries in shards.chunks(INDEX_FRAME) {
        frames.push(|payload| {
            for (shard, code) in entries {
                if let Code::Frame(_, Extent { offset, bytes }) = *code {
                    payload.extend([*shard as u64, offset, bytes].map(u64::to_le_bytes).concat());
                }
            }
        });
        file.append(&mut frames)?;
    }
    Ok(PlaneAddress {
        file: file.number(),
        index: Extent { offset, bytes: file.file.len() - offset },
    })
}
