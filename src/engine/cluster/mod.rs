//! The processes that share a search, and the one way in which they talk.
//!
//! Every process runs the same question, and so makes the same calls here in the same order. The one
//! exception is a halt: a limit or an error, which may happen on one process
//! alone. That process unwinds to [`Cluster::agree_on`], and sends the halt in place of whatever the
//! others expect next. They then return it from their own call, and all end the same way.
//!
//! For all to be left in the same state, any step that can halt must end with a call here before
//! its caller changes anything that a checkpoint holds.

mod halt_message;
#[cfg(feature = "mpi")]
mod mpi;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use halt_message::HaltMessage;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, Halt, SearchResult};

/// The last byte of a message that is not empty says what the rest is.
const DATA: u8 = 0;
const HALT: u8 = 1;

/// The processes that run a search together, each called a *rank*. The default is this one alone.
///
/// All ranks must ask the same questions in the same order, one at a time, with options that differ
/// at most in threads, memory, time limit, interrupt and observer. Each gets the whole answer. A
/// work directory must be one that they all see.
#[derive(Clone, Default)]
pub struct Cluster(Option<Arc<Shared>>);

struct Shared {
    transport: Box<dyn Transport>,
    /// Whether a halt came from the others, and is still on its way up to `agree_on`.
    has_received_halt: AtomicBool,
    sent_bytes: AtomicU64,
}

/// What carries messages between ranks. It is public for tests, and no part of the stable interface.
#[doc(hidden)]
pub trait Transport: Send + Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Sends a message to each rank, this one included, and gives the message from each.
    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>>;

    /// Waits for the others, and then shuts down.
    fn close(&self) {}
}

impl Cluster {
    /// Joins the other processes of this MPI job. A process may do so only once.
    ///
    /// One that ends without [`leave`](Self::leave), as after a panic, has the launcher end them all.
    #[cfg(feature = "mpi")]
    pub fn join() -> Result<Self, Error> {
        Ok(Self::over(Box::new(mpi::World::start()?)))
    }

    #[doc(hidden)]
    pub fn over(transport: Box<dyn Transport>) -> Self {
        Self(Some(Arc::new(Shared {
            transport,
            has_received_halt: false.into(),
            sent_bytes: 0.into(),
        })))
    }

    /// Waits until every rank has left. No clone of this cluster may be used afterwards.
    pub fn leave(self) {
        self.0.iter().for_each(|shared| shared.transport.close());
    }

    /// The number of this process, from zero.
    pub fn rank(&self) -> usize {
        self.0.as_ref().map_or(0, |shared| shared.transport.rank())
    }

    /// How many processes there are.
    pub fn ranks(&self) -> usize {
        self.0.as_ref().map_or(1, |shared| shared.transport.ranks())
    }

    pub(crate) fn is_alone(&self) -> bool {
        self.ranks() == 1
    }

    /// The bytes that this process has sent to others.
    pub(crate) fn sent_bytes(&self) -> u64 {
        self.0.as_ref().map_or(0, |shared| shared.sent_bytes.load(Relaxed))
    }

    /// Sends a message to each process and gives the message from each, unless one of them has
    /// halted.
    pub(crate) fn exchange(&self, mut messages: Vec<Vec<u8>>) -> SearchResult<Vec<Vec<u8>>> {
        let Some(shared) = self.0.as_ref().filter(|_| !self.is_alone()) else {
            return Ok(messages);
        };
        messages.iter_mut().filter(|message| !message.is_empty()).for_each(|it| it.push(DATA));
        let sent = messages.iter().map(Vec::len).sum::<usize>() - messages[self.rank()].len();
        shared.sent_bytes.fetch_add(sent as u64, Relaxed);
        let mut received = shared.transport.exchange(messages);
        if let Some(first) = overriding_halt(&mut received) {
            shared.has_received_halt.store(true, Relaxed);
            return Err(first.into_halt());
        }
        Ok(received)
    }

    /// The `value` of each process.
    pub(crate) fn gather<T: Serialize + DeserializeOwned>(&self, value: T) -> SearchResult<Vec<T>> {
        if self.is_alone() {
            return Ok(vec![value]);
        }
        let message = serde_json::to_vec(&value).expect("ranks share plain data");
        let received = self.exchange(vec![message; self.ranks()])?;
        let read = |message: &Vec<u8>| serde_json::from_slice(message).map_err(|_| mismatch());
        Ok(received.iter().map(read).collect::<Result<_, _>>()?)
    }

    /// Whether `holds` on any process.
    pub(crate) fn any(&self, holds: bool) -> SearchResult<bool> {
        if self.is_alone() {
            return Ok(holds);
        }
        let received = self.exchange(vec![vec![1; usize::from(holds)]; self.ranks()])?;
        Ok(received.iter().any(|message| !message.is_empty()))
    }

    /// Fails if any process has halted.
    pub(crate) fn agree(&self) -> SearchResult {
        self.any(false).map(drop)
    }

    /// Gives `outcome` if no process has halted, and otherwise the same halt on every process. An
    /// error keeps its own form on the process that met it.
    pub(crate) fn agree_on<T>(&self, outcome: SearchResult<T>) -> SearchResult<T> {
        let Some(shared) = self.0.as_ref().filter(|_| !self.is_alone()) else { return outcome };
        let outcome = outcome.and_then(|value| self.agree().map(|()| value));
        let halt = match outcome {
            Err(halt) if !shared.has_received_halt.swap(false, Relaxed) => halt,
            settled => return settled,
        };
        let mut message = serde_json::to_vec(&HaltMessage::of(&halt, self.rank()))
            .expect("a halt message is plain data");
        message.push(HALT);
        let mut received = shared.transport.exchange(vec![message; self.ranks()]);
        Err(match overriding_halt(&mut received) {
            Some(HaltMessage::Failure { process, .. }) if process == self.rank() => halt,
            first => first.map_or(halt, HaltMessage::into_halt),
        })
    }

    /// The same for work that no limit can stop.
    pub(crate) fn agree_on_error<T>(&self, outcome: SearchResult<T>) -> Result<T, Error> {
        self.agree_on(outcome).map_err(|halt| match halt {
            Halt::Error(error) => error,
            Halt::Limit(_) => mismatch(),
        })
    }
}

/// Takes the last byte off each message, and gives the halt that takes precedence, if any is a halt.
fn overriding_halt(messages: &mut [Vec<u8>]) -> Option<HaltMessage> {
    let halts = messages.iter_mut().enumerate().filter_map(|(process, message)| {
        let garbled = |_| HaltMessage::of(&mismatch().into(), process);
        (message.pop() == Some(HALT))
            .then(|| serde_json::from_slice(message).unwrap_or_else(garbled))
    });
    halts.min_by_key(HaltMessage::precedence)
}

/// The error for a message that is not what this process expects.
pub(super) fn mismatch() -> Error {
    Error::Unsupported("the ranks are not all asking the same question".to_owned())
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "rank {} of {}", self.rank(), self.ranks())
    }
}
