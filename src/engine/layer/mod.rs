//! A finished set of keys, in shards that are in memory, in the store, or both.

mod shard;
mod view;
mod writer;

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shard::Shard;
pub(super) use view::{Piece, View};
pub(super) use writer::{LayerWriter, archive};

use super::Error;
use super::store::{DataFile, Extent, Store};
use crate::space::Key;

/// An immutable set of keys. A clone is another handle to it, and the last one frees its blocks
/// and its file.
///
/// A key costs its own size in memory and a few bytes in the store. It serialises as its address
/// in the store, so it must be archived first, and adopted after it is read back.
#[derive(Clone)]
pub(crate) struct Layer<K>(Arc<Shared<K>>);

struct Shared<K> {
    len: u64,
    content: RwLock<Content<K>>,
}

struct Content<K> {
    /// The shards that have keys, in the order of their spans. `None` while the index in the store
    /// is the only record of them.
    shards: Option<Vec<Shard<K>>>,
    /// Where its stored shards are.
    file: Option<Arc<DataFile>>,
    /// Set once every shard, and the index of them, is in `file`.
    address: Option<Address>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Address {
    keys: u64,
    file: u64,
    index: Extent,
}

/// A handle that does not keep its layer alive.
pub(super) struct WeakLayer<K>(Weak<Shared<K>>);

impl<K> WeakLayer<K> {
    pub fn upgrade(&self) -> Option<Layer<K>> {
        self.0.upgrade().map(Layer)
    }
}

impl<K: Key> Layer<K> {
    fn new(len: u64, content: Content<K>) -> Self {
        Self(Arc::new(Shared { len, content: RwLock::new(content) }))
    }

    /// The number of keys.
    pub fn len(&self) -> u64 {
        self.0.len
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn downgrade(&self) -> WeakLayer<K> {
        WeakLayer(Arc::downgrade(&self.0))
    }

    /// The blocks of the pool that it holds.
    pub(super) fn blocks(&self) -> usize {
        self.read().shards.iter().flatten().map(Shard::blocks).sum()
    }

    pub(super) fn file(&self) -> Option<Arc<DataFile>> {
        self.read().file.clone()
    }

    /// Connects a layer that was read from a checkpoint to its file.
    pub(super) fn adopt(&self, store: &Store) -> Result<(), Error> {
        let mut content = self.write();
        content.file = content.address.map(|address| store.named_file(address.file)).transpose()?;
        Ok(())
    }

    /// Frees the memory of an archived layer.
    pub(super) fn unload(&self) {
        let mut content = self.write();
        assert!(content.address.is_some(), "only an archived layer can be unloaded");
        content.shards = None;
    }

    fn read(&self) -> RwLockReadGuard<'_, Content<K>> {
        self.0.content.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Content<K>> {
        self.0.content.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Key> Serialize for Layer<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unarchived = || serde::ser::Error::custom("the layer is not archived");
        self.read().address.ok_or_else(unarchived)?.serialize(serializer)
    }
}

impl<'de, K: Key> Deserialize<'de> for Layer<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let address = Address::deserialize(deserializer)?;
        Ok(Self::new(address.keys, Content { shards: None, file: None, address: Some(address) }))
    }
}
