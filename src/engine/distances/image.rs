//! A table's file in memory of its own, which is in huge pages where the system gives them.
//!
//! A search looks up entries all over its tables. In the small pages of a mapped file, nearly every
//! look-up would also miss the cache of addresses.

use std::io::{self, Read, Write};

use memmap2::MmapMut;

use crate::engine::memory::HUGE_PAGE;

/// Room for a file, and the bytes so far. Room that is not used takes no memory.
pub(crate) struct TableImage {
    pub(super) map: MmapMut,
    pub(super) len: usize,
}

impl TableImage {
    /// Room for at least so many `bytes`.
    pub fn new(bytes: u64) -> io::Result<Self> {
        let bytes = usize::try_from(bytes).map_err(|_| io::ErrorKind::OutOfMemory)?;
        let is_large = bytes >= 2 * HUGE_PAGE;
        let size = if is_large { bytes.next_multiple_of(HUGE_PAGE) } else { bytes.max(1) };
        let map = MmapMut::map_anon(size)?;
        #[cfg(target_os = "linux")]
        let _ = is_large.then(|| map.advise(memmap2::Advice::HugePage));
        Ok(Self { map, len: 0 })
    }

    /// The next `bytes` bytes of `source`.
    pub fn read(source: &mut dyn Read, bytes: u64) -> io::Result<Self> {
        let mut image = Self { len: bytes as usize, ..Self::new(bytes)? };
        source.read_exact(&mut image.map[..image.len]).map(|()| image)
    }
}

impl Write for TableImage {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = (&mut self.map[self.len..]).write(bytes)?;
        self.len += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
