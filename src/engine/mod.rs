//! Layers from a space.
//!
//! A search is a sequence of layers, and a layer is a set of shards. The engine makes one layer
//! from others, and keeps each shard in memory or in the store. It knows no puzzle, and of
//! a question only what a work directory records.

mod bitmap;
mod cluster;
mod context;
mod counts;
mod deepening;
pub(crate) mod distances;
mod dyn_space;
mod error;
pub(crate) mod format;
pub(crate) mod keys;
mod layer;
mod memory;
mod options;
mod order;
mod ordered;
pub(crate) mod pool;
pub(crate) mod profile;
mod question;
mod quotient;
mod searchable;
mod stop;
mod store;
mod table;
mod threads;
mod workers;

pub(crate) use bitmap::{
    Balls, BitmapEngine, CodePlanes, Direction, Plane, Summary, SummaryRequest,
    coding as bitmap_coding,
};
pub use cluster::{Cluster, Transport};
pub(crate) use context::{Context, Report};
pub(crate) use counts::StateCounts;
pub(crate) use deepening::{Deepening, Finding, Iteration};
pub(crate) use dyn_space::{DynKey, DynRanking, DynSpace, Typed};
pub use error::Error;
pub(crate) use error::{Halt, SearchResult};
pub(crate) use layer::Layer;
pub(crate) use memory::AnyBuffers;
pub use options::{Engine, Event, Limit, Options, Phase, Progress, Symmetry, Tuning};
pub(crate) use order::{Span, hash as key_hash};
pub(crate) use ordered::{MemorySize, OrderedMap};
pub(crate) use question::Question;
pub(crate) use searchable::Searchable;
pub(crate) use stop::StopCheck;
pub(crate) use store::{Journal, Log, LogFiles, SpillBuffer, engine_of};
pub(crate) use table::{
    Advance, CodedLayers, Found, Goals, KeySet, LayerUnion, Moves, TableEngine, Within, add_counts,
};
pub(crate) use threads::Threads;
pub(crate) use workers::{Parallelism, Workers, lock};
