//! Where keys live in memory, and how much of it each use may take.

mod budget;
mod list;
#[allow(unsafe_code)]
mod pool;

pub(super) use budget::Budget;
pub(super) use list::{KeyList, Resident};
pub(super) use pool::{Blocks, Pool};
