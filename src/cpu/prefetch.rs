//! A hint to the cache.

/// Starts to fetch the `bytes` from `start` on, which need not be in use or even mapped.
///
/// The processor's own prefetcher starts afresh at every block, and a table's random accesses
/// crowd it out.
#[inline(always)]
pub(crate) fn prefetch<T>(start: *const T, bytes: usize) {
    for line in (0..bytes).step_by(64).map(|offset| start.cast::<i8>().wrapping_add(offset)) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch accesses no memory that a program can observe, and never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line);
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = line;
    }
}
