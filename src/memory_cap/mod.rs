//! How much memory the machine has to give, and the budget that a cap leaves for searches.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
pub mod system;

use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const MIB: u64 = 1 << 20;
/// Kept back for pages of code that have not run yet, and for the output.
pub const MARGIN: u64 = 3 * MIB;
/// The addresses that the C allocator and a stack take for each thread, used or not.
const THREAD_ADDRESSES: u64 = 66 * MIB;
/// The part of those that is writable: the stack, and the start of the thread's heap.
const THREAD_DATA: u64 = 3 * MIB;
/// What is taken to be free on a system that does not say.
const PRESUMED_FREE: u64 = 2048 * MIB;
/// How long a reading of the free memory is reused. Taking one costs more than a tiny search.
const READING_LIFETIME: Duration = Duration::from_millis(100);

/// The most memory that searches may use.
#[derive(Clone, Copy)]
pub struct Cap {
    bytes: u64,
    /// Whether `bytes` also has to cover the rest of the process.
    covers_process: bool,
    is_tight: bool,
}

impl Cap {
    /// A cap on searches alone. What the rest of the process holds is not counted.
    pub fn on_searches(bytes: u64) -> Self {
        Self { bytes, covers_process: false, is_tight: false }
    }

    /// A cap on the resident size of a process that has this many `threads`, and is one of
    /// `processes` on its machine. It is the size `asked` for, or else most of this process's share
    /// of the free memory. A limit on the address space or the data size lowers either.
    #[cfg(feature = "cli")]
    pub fn on_process(asked: Option<u64>, threads: usize, processes: u64) -> Self {
        let (free, resident) = (Free::read(), system::resident());
        let usual = resident + most_of(free.memory / processes);
        let wanted = asked.unwrap_or(usual);
        let bytes = wanted.min(resident.saturating_add(free.mappable(Some(threads))));
        Self { bytes, covers_process: true, is_tight: wanted < usual }
    }

    /// The cap itself.
    #[cfg(feature = "cli")]
    pub fn bytes(self) -> u64 {
        self.bytes
    }

    /// Whether it is a cap on the process, and below what the machine has to give.
    pub fn is_tight(self) -> bool {
        self.is_tight
    }

    /// What searches may take, given the present size of the process.
    pub fn budget(self) -> u64 {
        self.budget_with(0)
    }

    /// The same, together with the bytes that searches have `kept` for later ones.
    pub fn budget_with(self, kept: u64) -> u64 {
        let others = || system::resident().saturating_sub(kept) + MARGIN;
        self.bytes.saturating_sub(if self.covers_process { others() } else { 0 })
    }
}

/// The budget of a search that was given none: most of the free memory. With `threads` unknown, it
/// allows for one on each CPU.
pub fn default_budget(threads: Option<usize>) -> u64 {
    static LATEST: Mutex<Option<(Instant, Free)>> = Mutex::new(None);
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    latest.take_if(|(taken, _)| taken.elapsed() > READING_LIFETIME);
    let (_, free) = *latest.get_or_insert_with(|| (Instant::now(), Free::read()));
    most_of(free.memory).min(free.mappable(threads)).saturating_sub(MARGIN)
}

/// What the system could still give to this process.
#[derive(Clone, Copy)]
struct Free {
    memory: u64,
    /// `None` if the address space has no limit.
    addresses: Option<u64>,
    /// `None` if the writable part of it has no limit.
    data: Option<u64>,
}

impl Free {
    fn read() -> Self {
        Self {
            memory: system::free().unwrap_or(PRESUMED_FREE),
            addresses: system::free_addresses(),
            data: system::free_data(),
        }
    }

    /// Most of what can be mapped once `threads` threads have started.
    fn mappable(self, threads: Option<usize>) -> u64 {
        let cpus = || thread::available_parallelism().map_or(1, usize::from);
        let left = |room: Option<u64>, for_each_thread: u64| {
            let Some(room) = room else { return u64::MAX };
            let threads = threads.unwrap_or_else(cpus) as u64;
            most_of(room - threads.saturating_mul(for_each_thread).min(room / 2))
        };
        left(self.addresses, THREAD_ADDRESSES).min(left(self.data, THREAD_DATA))
    }
}

fn most_of(bytes: u64) -> u64 {
    bytes / 8 * 7
}
