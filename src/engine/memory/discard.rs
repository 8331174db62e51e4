//! Gives the pages of a map back to the system, from several threads at once.

use super::huge_pages::{HUGE_PAGE, Map};

/// A map that is no longer read. Dropping it frees whatever has not been discarded.
pub(in crate::engine) struct Spent(Map);

impl Spent {
    pub(super) fn new(map: Map) -> Self {
        Self(map)
    }

    /// A part is one huge page.
    pub fn parts(&self) -> usize {
        self.0.len() / HUGE_PAGE
    }

    /// Frees the pages of `part`, if it has so many.
    pub fn discard(&self, part: usize) {
        #[cfg(target_os = "linux")]
        if part < self.parts() {
            let (whole, start) = self.0.whole();
            // SAFETY: The range lies in the map. The advice changes its content, but this value owns
            // the map and gives out no reference to that content.
            let _ = unsafe {
                whole.unchecked_advise_range(
                    memmap2::UncheckedAdvice::DontNeed,
                    start + part * HUGE_PAGE,
                    HUGE_PAGE,
                )
            };
        }
    }
}
