//! Words that several threads write at once.

use std::sync::atomic::AtomicU64;

/// Lends `words` out as atomics.
pub(in crate::engine) fn as_atomic(words: &mut [u64]) -> &[AtomicU64] {
    let (start, len) = (words.as_mut_ptr().cast::<AtomicU64>(), words.len());
    assert!(start.is_aligned());
    // SAFETY: an `AtomicU64` has the size and the bits of a `u64`, and the alignment was checked.
    // The borrow is exclusive, so there is no other access while the atomics live.
    unsafe { std::slice::from_raw_parts(start, len) }
}
