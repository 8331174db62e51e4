//! Turns a cap on the whole process into a budget for its searches.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use super::failure::Failure;
use super::launch;
pub use system::{peak_resident, resident};

const MIB: u64 = 1 << 20;
/// Kept back for pages of code that have not run yet, and for the output.
const MARGIN: u64 = 3 * MIB;
/// How much the size of a fresh process differs from one run to the next.
const JITTER: u64 = MIB / 2;
/// The addresses that the C allocator and a stack take for each thread, used or not.
const THREAD_ADDRESSES: u64 = 66 * MIB;
/// What is taken to be free on a system that does not say.
const PRESUMED_FREE: u64 = 2048 * MIB;
/// No machine has this much memory, so there is no point in asking for it.
const BEYOND_REACH_MIB: u64 = 32 << 20;

/// The most resident memory that the process may have.
#[derive(Clone, Copy)]
pub struct Cap {
    bytes: u64,
    is_tight: bool,
}

impl Cap {
    /// The cap that the user asks for, or else most of this rank's share of what is free. Either is lowered to fit a
    /// limit on the address space of a process with this many `threads`.
    pub fn new(asked: Option<u64>, threads: usize) -> Self {
        let most_of = |room: u64| resident() + room / 8 * 7;
        let usual = most_of(system::free().unwrap_or(PRESUMED_FREE) / launch::ranks_here());
        let wanted = asked.unwrap_or(usual);
        let addressable = system::free_addresses()
            .map(|room| most_of(room - (threads as u64 * THREAD_ADDRESSES).min(room / 2)));
        Self { bytes: wanted.min(addressable.unwrap_or(u64::MAX)), is_tight: wanted < usual }
    }

    /// The cap itself.
    pub fn bytes(self) -> u64 {
        self.bytes
    }

    /// Whether the user asked for less than the machine has to give.
    pub fn is_tight(self) -> bool {
        self.is_tight
    }

    /// What the process, as large as it is now, can give to searches.
    pub fn budget(self) -> u64 {
        self.bytes.saturating_sub(resident() + MARGIN)
    }
}

/// The greatest [`peak_resident`] of any rank.
pub fn greatest_peak() -> Result<u64, Failure> {
    Ok(launch::gather(peak_resident())?.into_iter().max().unwrap_or(0))
}

/// The least cap, in whole MiB, under which another run would have this `budget`.
pub fn least_cap_mib(budget: u64) -> u64 {
    budget.saturating_add(resident() + MARGIN + JITTER).div_ceil(MIB)
}

/// The flag for a cap of at least `mib` MiB, unless no machine has that much.
pub fn flag_for(mib: u64) -> Option<String> {
    match mib {
        ..10_000 => Some(format!("--memory {mib}MiB")),
        10_000..BEYOND_REACH_MIB => Some(format!("--memory {}GiB", mib.div_ceil(1024))),
        _ => None,
    }
}
