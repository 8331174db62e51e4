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
mod bitmap;
mod blocks;
mod bloxorz;
mod census;
mod cluster;
mod cluster_bitmaps;
mod deep;
mod deepening;
mod distances;
mod generators;
mod graphs;
mod hanoi;
mod limits;
mod peg;
mod permutation;
mod recovery;
mod rush;
mod shapes;
mod sokoban;
mod spilling;
mod tiles;
