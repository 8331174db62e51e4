//! The limits that can be reached in the middle of a layer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{Limit, Options, SearchResult};

/// The clock and the interrupt flag, which workers look at between batches.
#[derive(Clone, Default)]
pub(crate) struct StopCheck {
    deadline: Option<Instant>,
    interrupt: Option<Arc<AtomicBool>>,
}

impl StopCheck {
    /// The limits of a search that began at `started`. The default has none.
    pub fn new(options: &Options, started: Instant) -> Self {
        Self {
            deadline: options.time_limit.and_then(|limit| started.checked_add(limit)),
            interrupt: options.interrupt.clone(),
        }
    }

    /// Fails once it is time to stop.
    pub fn check(&self) -> SearchResult {
        if self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Limit::Interrupt.into());
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Limit::Time.into());
        }
        Ok(())
    }
}
