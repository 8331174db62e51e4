//! Maps of a puzzle onto itself.

/// The symmetries of a puzzle's rules.
pub trait Symmetries<K>: Sync {}
