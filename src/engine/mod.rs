//! Layers from a space.
//!
//! A search is a sequence of layers, and a layer is a set of shards. The engine makes one layer
//! from others, and keeps each shard in memory or in the store. It knows no puzzle and no question.

mod base;
mod bitmap;
mod cluster;
mod crew;
mod error;
mod layer;
mod memory;
mod options;
mod order;
pub(crate) mod profile;
mod quotient;
mod store;
mod table;
mod watch;
mod worker;

pub(crate) use base::{Base, Runner};
pub(crate) use bitmap::{Balls, BitmapEngine, Direction, Inquiry, Kept, Snapshot, Survey};
pub use cluster::{Cluster, Transport};
pub(crate) use crew::{Crew, Staffing, lock};
pub use error::Error;
pub(crate) use error::{Halt, Step};
pub(crate) use layer::Layer;
pub use options::{Engine, Event, Limit, Options, Phase, Progress, Symmetry, Tuning};
pub(crate) use order::Span;
pub(crate) use quotient::{Headcount, Quotient};
pub(crate) use store::{Journal, Tape, engine_of};
pub(crate) use table::{
    Advance, Found, Goals, KeySet, Moves, Pile, Saved, TableEngine, Within, add_counts,
};
#[cfg(feature = "cli")]
pub(crate) use watch::Watch;
