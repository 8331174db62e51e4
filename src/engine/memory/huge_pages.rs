//! Zeroed memory that starts on a huge page.
//!
//! Linux gives huge pages only to the aligned parts of a map, and older kernels do not align one. There
//! the map is made one huge page longer. That part is never touched, so it takes only addresses.

use std::ops::{Deref, DerefMut, Range};

use memmap2::MmapMut;

pub(in crate::engine) const HUGE_PAGE: usize = 2 << 20;

/// The part of an anonymous map that is used.
pub(in crate::engine) struct Map {
    whole: MmapMut,
    used: Range<usize>,
}

impl Map {
    /// `bytes` of memory, in huge pages where the system gives them, if it has room.
    pub fn new(bytes: usize) -> Option<Self> {
        let exact = || Some(Self { whole: MmapMut::map_anon(bytes).ok()?, used: 0..bytes });
        let is_aligned =
            |map: &Self| bytes < HUGE_PAGE || map.as_ptr().addr().is_multiple_of(HUGE_PAGE);
        // A limit on addresses may leave room for the exact size alone.
        let map = exact().filter(is_aligned).or_else(|| Self::padded(bytes)).or_else(exact)?;
        #[cfg(target_os = "linux")]
        let _ = map.whole.advise_range(memmap2::Advice::HugePage, map.used.start, bytes);
        Some(map)
    }

    /// Has the system give it small pages after all. It must not have been touched.
    pub(super) fn use_small_pages(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.whole.advise(memmap2::Advice::NoHugePage);
    }

    /// The whole map, and where the used part begins.
    #[cfg(target_os = "linux")]
    pub(super) fn whole(&self) -> (&MmapMut, usize) {
        (&self.whole, self.used.start)
    }

    fn padded(bytes: usize) -> Option<Self> {
        let whole = MmapMut::map_anon(bytes.checked_add(HUGE_PAGE)?).ok()?;
        let start = whole.as_ptr().addr().next_multiple_of(HUGE_PAGE) - whole.as_ptr().addr();
        Some(Self { whole, used: start..start + bytes })
    }
}

impl Deref for Map {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.whole[self.used.clone()]
    }
}

impl DerefMut for Map {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.whole[self.used.clone()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_that_can_hold_a_huge_page_is_aligned_and_zeroed() {
        for bytes in [HUGE_PAGE, HUGE_PAGE + 1, 3 * HUGE_PAGE - 4096, 5_000_000] {
            for mut map in [Map::new(bytes).unwrap(), Map::padded(bytes).unwrap()] {
                assert_eq!((map.as_ptr().addr() % HUGE_PAGE, map.len()), (0, bytes));
                assert_eq!((map[0], map[bytes - 1]), (0, 0));
                map.fill(1);
            }
        }
        assert!(Map::new(usize::MAX).is_none());
    }
}
