//! The library's answers against plain searches, and against known figures.
//!
//! [`generate`] makes seeded random puzzles, [`reference`] answers them in the plainest way, and
//! [`check`] compares those answers with the library's under each [`setting`]. Set
//! `PROPTEST_CASES` or `PROPTEST_RNG_SEED` to try more puzzles, or others.

mod check;
mod generate;
mod reference;
mod setting;

mod answers;
mod blocks;
mod bloxorz;
mod graphs;
mod limits;
mod recovery;
mod spilling;
