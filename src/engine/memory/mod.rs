//! Where keys live in memory, and how much of it each use may take.

mod aligned;
mod any_buffers;
#[allow(unsafe_code)]
mod atomic;
mod budget;
mod buffer;
#[allow(unsafe_code)]
mod discard;
mod huge_pages;
mod list;
#[allow(unsafe_code)]
mod pool;

pub(super) use aligned::KeyBox;
pub(crate) use any_buffers::AnyBuffers;
pub(super) use atomic::as_atomic;
pub(super) use budget::Budget;
pub(super) use buffer::Buffer;
pub(super) use discard::Spent;
pub(super) use huge_pages::HUGE_PAGE;
pub(super) use list::{KeyList, Resident};
pub(super) use pool::{Blocks, Pool};
