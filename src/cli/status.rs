//! Exit codes.

/// How a command ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// There is no solution, or the one given is wrong.
    Refuted = 1,
    BadInput = 2,
    /// A limit of depth, time or memory was reached.
    Stopped = 3,
    /// A disk failed, or stored data is damaged.
    Failed = 4,
    /// By SIGINT.
    Interrupted = 130,
    /// By SIGTERM.
    Terminated = 143,
}

impl Status {
    /// What the process exits with.
    pub fn code(self) -> u8 {
        self as u8
    }
}
