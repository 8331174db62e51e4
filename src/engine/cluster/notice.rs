//! A halt, as one rank tells it to the others.

use serde::{Deserialize, Serialize};

use crate::engine::{Error, Halt, Limit};

/// When several ranks halt at once, the first of these that any has is the one that counts.
const LIMITS: [Limit; 4] = [Limit::Interrupt, Limit::Depth, Limit::Memory, Limit::Time];

#[derive(Serialize, Deserialize)]
pub(super) enum Notice {
    /// `rank` is the one that met it, which may not be the one that tells it.
    Failure {
        rank: usize,
        message: String,
        is_storage: bool,
    },
    TooLittleMemory {
        least: u64,
    },
    /// An index into [`LIMITS`].
    Limit(usize),
}

impl Notice {
    /// The notice of a `halt` on `rank`.
    pub fn of(halt: &Halt, rank: usize) -> Self {
        match halt {
            Halt::Limit(limit) => {
                Self::Limit(LIMITS.iter().take_while(|&known| known != limit).count())
            }
            Halt::Error(Error::TooLittleMemory { least }) => {
                Self::TooLittleMemory { least: *least }
            }
            Halt::Error(Error::OnRank { rank, message, is_storage }) => {
                Self::Failure { rank: *rank, message: message.clone(), is_storage: *is_storage }
            }
            Halt::Error(error) => Self::Failure {
                rank,
                message: error.to_string(),
                is_storage: matches!(error, Error::Io { .. } | Error::Damaged { .. }),
            },
        }
    }

    /// The least is the gravest.
    pub fn urgency(&self) -> usize {
        match self {
            Self::Failure { .. } | Self::TooLittleMemory { .. } => 0,
            Self::Limit(index) => 1 + index,
        }
    }

    pub fn into_halt(self) -> Halt {
        match self {
            Self::Failure { rank, message, is_storage } => {
                Error::OnRank { rank, message, is_storage }.into()
            }
            Self::TooLittleMemory { least } => Error::TooLittleMemory { least }.into(),
            Self::Limit(index) => LIMITS[index % LIMITS.len()].into(),
        }
    }
}
