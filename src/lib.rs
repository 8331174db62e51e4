//! Enumerates a puzzle's whole state graph by parallel breadth-first search: exact depth tables,
//! shortest solutions, and the hardest positions.
//!
//! # A puzzle of your own
//!
//! Pack a state into an integer and implement [`Space`]. Here are two jugs, of 3 and 5 litres, with
//! which to measure 4:
//!
//! ```
//! use statewave::{Options, Space};
//!
//! struct Jugs;
//!
//! fn key(small: u64, large: u64) -> u64 {
//!     small << 8 | large
//! }
//!
//! impl Space for Jugs {
//!     type Key = u64;
//!
//!     fn start(&self) -> u64 {
//!         key(0, 0)
//!     }
//!
//!     fn successors(&self, state: u64, out: &mut Vec<u64>) {
//!         let (small, large) = (state >> 8, state & 0xFF);
//!         let (up, down) = (small.min(5 - large), large.min(3 - small));
//!         out.extend([key(3, large), key(small, 5)]); // fill one
//!         out.extend([key(0, large), key(small, 0)]); // empty one
//!         out.extend([key(small - up, large + up), key(small + down, large - down)]); // pour
//!     }
//!
//!     fn is_goal(&self, state: u64) -> bool {
//!         state & 0xFF == 4
//!     }
//! }
//!
//! let options = Options::default();
//! let graph = statewave::enumerate(&Jugs, &options)?;
//! assert_eq!(graph.layers, [1, 2, 3, 2, 2, 2, 2, 2]);
//! assert_eq!(statewave::solve(&Jugs, &options)?.length, Some(6));
//! assert_eq!(statewave::hardest(&Jugs, &options)?.dead, Some(0));
//! # Ok::<(), statewave::Error>(())
//! ```
//!
//! That is all it takes to use every core within a budget of [memory](Options::memory). Give the
//! space an [identity](Space::identity), and it can spill to disk and resume too. To go faster,
//! declare the graph's [kind](Space::kind) and its [symmetries](Space::symmetries). With a
//! [ranking](Space::ranking), a state costs a bit or two.
//!
//! # The built-in puzzles
//!
//! [`formats`] reads sliding blocks, Rush Hour, Bloxorz, sliding tiles, the Tower of Hanoi, peg
//! solitaire and permutation puzzles, and a [`Solver`] asks the same questions of them. A [`Census`]
//! covers every layout of a board, reachable or not. [`search_list`] searches many puzzles in
//! parallel, and [`Solver::graph`] numbers every state. A [`DistanceTable`] keeps every state's
//! distance in a file.
//!
//! # Results as JSON
//!
//! Results implement `serde::Serialize`, with the field names of the command line's JSON:
//!
//! ```
//! use statewave::{Options, Solver, formats};
//!
//! let solver = Solver::new(&formats::lookup("klotski")?.get(0)?, None)?;
//! let json = serde_json::to_value(solver.solve(&Options::default())?)?;
//! assert!(json["length"] == 81 && json["complete"] == true);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! - `cli`, on by default, builds the `statewave` command. The library needs none of it.
//! - `render`, which `cli` turns on, adds drawings, graph files and the report page.
//! - `mpi` lets a search be shared by a [cluster](analysis::Cluster) of processes.
//! - `python` builds the extension module of the Python package.

pub mod analysis;
mod census;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod distances;
mod draft;
mod engine;
mod file_system;
pub mod formats;
mod graph;
mod list;
mod memory_cap;
#[cfg(feature = "render")]
mod output;
pub mod puzzles;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "render")]
pub mod render;
mod solver;
mod sort;
pub mod space;
mod syntax;

pub use analysis::{Error, Options, enumerate, hardest, solve, verify};
pub use census::{Census, Record};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use distances::{
    CachedTable, DistanceTable, ListedState, QueryError, Reply, StateFilter, StateSelection,
    TableCache, TableKind,
};
pub use graph::{Graph, GraphError};
pub use list::{Question, search_list};
pub use puzzles::{Metric, Puzzle};
pub use solver::{Solver, State};
pub use space::{GraphKind, Space};

/// Runs the Rust example of the guide.
#[cfg(doctest)]
#[doc = include_str!("../docs/guide.md")]
struct Guide;
