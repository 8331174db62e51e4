//! Working memory that is accessed at random.

use std::ops::{Deref, DerefMut};

use super::Spent;
use super::huge_pages::{HUGE_PAGE, Map};
use crate::space::Key;

/// From this size on, small pages would outnumber the entries of the first-level TLB.
const HUGE_FROM: usize = 256 << 10;

/// Keys on the heap while they are few, and in huge pages beyond that. Huge pages also lie evenly
/// over the sets of the cache, which small ones do only by luck.
pub(in crate::engine) enum Buffer<K> {
    Heap(Vec<K>),
    Mapped { map: Map, len: usize },
}

impl<K: Key> Buffer<K> {
    pub fn new() -> Self {
        Self::Heap(Vec::new())
    }

    /// `len` zero keys, if the system has room for them. Large ones take no memory until touched.
    pub fn zeroed(len: usize) -> Option<Self> {
        let bytes = len.checked_mul(size_of::<K>())?;
        if bytes < HUGE_FROM {
            return Some(Self::Heap(vec![K::ZERO; len]));
        }
        // The end of a map is in a huge page only if it fills that page.
        let size = if bytes < 2 * HUGE_PAGE { bytes } else { bytes.next_multiple_of(HUGE_PAGE) };
        Some(Self::Mapped { map: Map::new(size)?, len })
    }

    /// See [`Map::use_small_pages`].
    pub fn use_small_pages(&self) {
        if let Self::Mapped { map, .. } = self {
            map.use_small_pages();
        }
    }

    /// Its pages, unless it is on the heap.
    pub fn into_spent(self) -> Option<Spent> {
        if let Self::Mapped { map, .. } = self { Some(Spent::new(map)) } else { None }
    }

    /// Makes it `len` keys long, with any content. It takes no more than `budget` bytes or `len` keys.
    pub fn resize(&mut self, len: usize, budget: u64) {
        let bytes = len * size_of::<K>();
        match self {
            Self::Mapped { map, len: current } if bytes <= map.len() => *current = len,
            Self::Heap(keys) if len <= keys.capacity() => keys.resize(len, K::ZERO),
            _ => {
                *self = Self::new();
                let whole_pages = bytes.next_multiple_of(HUGE_PAGE);
                let size = if whole_pages as u64 <= budget { whole_pages } else { bytes };
                *self = match (bytes >= HUGE_FROM).then(|| Map::new(size)).flatten() {
                    Some(map) => Self::Mapped { map, len },
                    None => Self::Heap(vec![K::ZERO; len]),
                };
            }
        }
    }
}

impl<K: Key> Deref for Buffer<K> {
    type Target = [K];

    #[inline]
    fn deref(&self) -> &[K] {
        match self {
            Self::Heap(keys) => keys,
            Self::Mapped { map, len } => bytemuck::cast_slice(&map[..len * size_of::<K>()]),
        }
    }
}

impl<K: Key> DerefMut for Buffer<K> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [K] {
        match self {
            Self::Heap(keys) => keys,
            Self::Mapped { map, len } => {
                bytemuck::cast_slice_mut(&mut map[..*len * size_of::<K>()])
            }
        }
    }
}
