//! Gives the pages of a map back to the system, from several threads at once.

use super::huge_pages::{HUGE_PAGE, Map};

/// The bytes in one part.
const PART: usize = 2 * HUGE_PAGE;

/// A map that is no longer read. Dropping it frees whatever has not been discarded.
pub(in crate::engine) struct Spent(Map);

impl Spent {
    pub(super) fn new(map: Map) -> Self {
        Self(map)
    }

    pub fn parts(&self) -> usize {
        self.0.len() / PART
    }

    /// Frees the pages of one of its parts.
    pub fn discard(&self, part: usize) {
        assert!(part < self.parts());
        #[cfg(target_os = "linux")]
        {
            let (whole, start) = self.0.whole();
            // SAFETY: The range lies in the map. The advice changes its content, but this value owns
            // the map and gives out no reference to that content.
            let _ = unsafe {
                whole.unchecked_advise_range(
                    memmap2::UncheckedAdvice::DontNeed,
                    start + part * PART,
                    PART,
                )
            };
        }
    }
}
