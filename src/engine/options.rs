//! How a search is run, and what it tells its caller on the way.

use std::fmt;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::Cluster;
use super::distances::TablePlan;

/// The settings of a search. Start from [`Options::default`] and set the fields that you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// How many workers to use, the calling thread included. They start when a layer is wide
    /// enough for them. `None` uses the current rayon pool, which a caller can supply by
    /// `ThreadPool::install`.
    pub threads: Option<usize>,
    /// Whether to store one state for each class of symmetric ones.
    pub symmetry: Symmetry,
    /// The engine to use. `None` picks the one that is expected to be faster, or the one that began
    /// the search in the work directory.
    pub engine: Option<Engine>,
    /// The bytes that the search may keep in memory, its workers' stacks and buffers included.
    ///
    /// `None` takes seven eighths of the memory that is free as the search begins, within the limits
    /// of the process's control group, address space and data size. Searches that run at the same time on one
    /// machine should each be given their share.
    pub memory: Option<u64>,
    /// Where to spill what does not fit in memory, to checkpoint, and to resume from. The space
    /// must have an [identity](crate::Space::identity).
    pub work_dir: Option<PathBuf>,
    /// The least time between checkpoints. Zero means after every layer.
    pub checkpoint_every: Duration,
    /// The last depth to search. For `solve`, the longest solution.
    pub max_depth: Option<usize>,
    /// How long to search.
    pub time_limit: Option<Duration>,
    /// A flag that stops the search when it is set, as by a signal handler.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// Called on the calling thread after every layer, and with warnings.
    pub observer: Option<Observer>,
    /// How many of the farthest positions `enumerate` and `hardest` list. The list belongs to the
    /// caller, and is not counted in [`memory`](Self::memory).
    pub top: usize,
    /// Whether `solve` also counts the shortest solutions.
    pub count_solutions: bool,
    /// Where `solve` keeps the pattern databases that took more than a moment to build, for later
    /// runs. With `None` it neither reads nor writes any.
    pub cache_dir: Option<PathBuf>,
    /// Whether `enumerate` and `hardest` of a [`Solver`](crate::Solver) stop at once, with
    /// [`Limit::Memory`], if the graph is [known](crate::Puzzle::state_count) to have over 1,024
    /// states for each byte of [`memory`](Self::memory). It is ignored if the options have a limit
    /// on depth or time, a work directory, an engine or several processes.
    pub stop_if_far_too_large: bool,
    /// The processes that share the search. [`memory`](Self::memory) and [`threads`](Self::threads)
    /// are those of this one.
    pub cluster: Cluster,
    #[doc(hidden)]
    pub tuning: Tuning,
    /// The search stops with [`Limit::Memory`] after the layer that takes it past so many states.
    pub(crate) max_states: u64,
    /// The memory that the result will take for each layer, once the engine has freed its own. The
    /// search stops with [`Limit::Memory`] before that outgrows [`memory`](Self::memory). With
    /// zero, the result belongs to the caller and is not counted.
    pub(crate) result_bytes_per_layer: u64,
    /// Whether `solve` gives no path, and its moves only as
    /// [`move_names`](crate::Solution::move_names), which take far less memory.
    pub(crate) names_only: bool,
    /// What the search keeps, if it is for a distance table.
    pub(crate) table: Option<TablePlan>,
}

impl Options {
    /// The plan of a search that is for a distance table.
    pub(crate) fn table_plan(&self) -> TablePlan {
        self.table.expect("the question is for a table")
    }

    /// [`memory`](Self::memory), or else its default.
    pub(crate) fn memory_budget(&self) -> u64 {
        self.memory.unwrap_or_else(|| crate::memory_cap::default_budget(self.threads))
    }

    /// The least [`memory`](Self::memory) with which the table engine takes any puzzle at all.
    #[cfg(feature = "cli")]
    pub(crate) fn least_memory(&self) -> u64 {
        let threads = super::Threads::new(self.threads).count();
        match super::memory::Budget::new(&Self { memory: Some(0), ..self.clone() }, 1, threads) {
            Err(super::Error::TooLittleMemory { least }) => least,
            _ => 0,
        }
    }
}

pub(crate) type Observer = Arc<dyn Fn(&Event) + Send + Sync>;

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: None,
            symmetry: Symmetry::Auto,
            engine: None,
            memory: None,
            work_dir: None,
            checkpoint_every: Duration::from_secs(60),
            max_depth: None,
            time_limit: None,
            interrupt: None,
            observer: None,
            top: 10,
            count_solutions: false,
            cache_dir: None,
            stop_if_far_too_large: false,
            cluster: Cluster::default(),
            tuning: Tuning::default(),
            max_states: u64::MAX,
            result_bytes_per_layer: 0,
            names_only: false,
            table: None,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Options")
            .field("threads", &self.threads)
            .field("symmetry", &self.symmetry)
            .field("engine", &self.engine)
            .field("memory", &self.memory)
            .field("work_dir", &self.work_dir)
            .field("checkpoint_every", &self.checkpoint_every)
            .field("max_depth", &self.max_depth)
            .field("time_limit", &self.time_limit)
            .field("top", &self.top)
            .field("count_solutions", &self.count_solutions)
            .field("cache_dir", &self.cache_dir)
            .field("stop_if_far_too_large", &self.stop_if_far_too_large)
            .field("cluster", &self.cluster)
            .finish_non_exhaustive()
    }
}

/// Which symmetries a search folds by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// Those that change no answer.
    Auto,
    /// None.
    Off,
    /// All, searching from every image of the start. Only `enumerate` takes it.
    Full,
}

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Sharded tables of keys, for any puzzle.
    Table,
    /// One or two bits for each rank, for a space with a [`Ranking`](crate::space::Ranking).
    Bitmap,
    /// Iterative deepening, for a space with a [`LowerBound`](crate::space::LowerBound). Only `solve`
    /// takes it, in one process and with no work directory.
    Ida,
}

impl Engine {
    /// The name that flags and results use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Bitmap => "bitmap",
            Self::Ida => "ida",
        }
    }
}

/// What stopped a search before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::max_depth`].
    Depth,
    /// [`Options::time_limit`].
    Time,
    /// [`Options::memory`], with no [`Options::work_dir`] to spill to.
    Memory,
    /// [`Options::interrupt`].
    Interrupt,
}

/// What a running search tells [`Options::observer`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A layer is complete.
    Progress(Progress),
    /// The next layer is unlikely to fit on the work directory's disk.
    #[non_exhaustive]
    LowDisk {
        /// The bytes that it is expected to take.
        needed: u64,
        /// The bytes that are free.
        free: u64,
    },
    /// The work directory's file system has no locks. The search goes on, and the caller must see
    /// to it that no other search uses the directory meanwhile.
    NoLocks,
    /// The work directory's file system cannot sync a directory. The search goes on, and its
    /// checkpoints outlast the process, but perhaps not a power cut.
    NoDirectorySync,
}

/// How far a search has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What the search is doing.
    pub phase: Phase,
    /// The depth reached in this phase.
    pub depth: usize,
    /// The states found in this phase, those before a resumed checkpoint included.
    pub states: u64,
    /// The most that `states` can become, where that is known.
    pub total: Option<u64>,
    /// The bytes in the work directory.
    pub disk_bytes: u64,
    /// In a census, the greatest distance to the goal that has been found.
    pub hardest: Option<usize>,
}

impl Progress {
    /// That of a search with nothing on disk.
    pub(crate) fn new(phase: Phase, depth: usize, states: u64, total: Option<u64>) -> Self {
        Self { phase, depth, states, total, disk_bytes: 0, hardest: None }
    }
}

/// A stage of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Searching from the start, or from both ends.
    Forward,
    /// Searching back from the goal states.
    Backward,
    /// Recovering the shortest solutions from the kept layers.
    Tracing,
    /// Working through a census, whose states are layouts and whose depth counts finished tasks.
    Surveying,
    /// Building a pattern database, whose states these are.
    Building,
    /// Looking for a solution of `depth` moves by iterative deepening. Its states are the nodes
    /// generated.
    Deepening,
}

/// The engine's thresholds, which tests lower to reach every path on small puzzles.
///
/// They change no answer, and are no part of the stable interface.
#[doc(hidden)]
#[derive(Clone)]
#[non_exhaustive]
pub struct Tuning {
    /// A layer with fewer states is expanded on the calling thread.
    pub parallel_from: u64,
    /// How many keys a shard's table should hold, so that it stays in cache.
    pub shard_keys: u64,
    /// The bytes in a block of memory.
    pub block_bytes: usize,
    /// The bytes for layers and outboxes, in place of what `Options::memory` leaves for them.
    /// Tables and other buffers shrink with it. The bitmap engine takes it for its planes.
    pub pool_bytes: Option<u64>,
    /// Whether to leave AVX2 and BMI2 unused.
    pub portable: bool,
    /// Called with `lock`, `create`, `write`, `sync`, `close`, `rename` or `remove` before each such
    /// operation in the work directory. An error from it stands for the operation's own.
    pub fault: Option<Fault>,
    /// Has iterative deepening build its tables at once, up to this level from zero.
    pub table_level: Option<usize>,
}

pub(crate) type Fault = Arc<dyn Fn(&'static str) -> io::Result<()> + Send + Sync>;

impl Default for Tuning {
    fn default() -> Self {
        Self {
            parallel_from: 2000,
            shard_keys: 24_000,
            block_bytes: 8192,
            pool_bytes: None,
            portable: false,
            fault: None,
            table_level: None,
        }
    }
}
