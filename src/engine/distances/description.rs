//! What a table says about itself. Every field and variant name here is part of the format.

use serde::{Deserialize, Serialize};

/// What a table knows of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// It is this many moves from the goal, or from the start if the table measures from there.
    Found(usize),
    /// It can be reached from the start, but cannot reach the goal.
    Dead,
    /// It cannot be reached from the start.
    Absent,
    /// It is not within the depth of a partial table.
    Beyond,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Description {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten)]
    pub contents: Contents,
    /// The offset of the number of states at each distance, as `layers` words.
    pub histogram: u64,
    pub body: Body,
}

/// The space whose states a table holds.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Subject {
    /// A puzzle file.
    pub puzzle: String,
    pub metric: String,
    pub pattern: Option<String>,
    pub additive: bool,
}

/// Which states it holds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub origin: Origin,
    /// See [`fingerprint`](super::fingerprint).
    pub fingerprint: u32,
    /// The number of distances, from zero.
    pub layers: usize,
    /// Whether the search went on to its end.
    pub complete: bool,
    pub dead: u64,
    pub coding: Coding,
}

/// What distances are measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    Start,
    Goal,
}

/// What a code other than zero means.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Coding {
    /// One more than the distance. One more than the number of layers is a dead state.
    Whole,
    /// One more than the distance modulo 3. Every move can be undone.
    Modulo3,
    /// The state is in the last layer.
    Last,
    /// The state is dead.
    Dead,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    Keyed {
        /// The offset of the offsets of the parts, of which there are 2 to the `part_bits`.
        parts: u64,
        part_bits: u32,
        /// It holds one state of each class under these.
        symmetries: Vec<usize>,
    },
    Ranked {
        /// The offset of the codes, their number, and the bits of each.
        codes: u64,
        count: u64,
        code_bits: u32,
    },
}

impl Coding {
    /// The code of a state at `distance`, if the table holds it.
    pub fn code(self, distance: usize) -> u32 {
        match self {
            Self::Whole => distance as u32 + 1,
            Self::Modulo3 => distance as u32 % 3 + 1,
            Self::Last | Self::Dead => 1,
        }
    }
}

impl Contents {
    /// The code of a dead state under [`Coding::Whole`].
    pub fn dead_code(&self) -> u32 {
        Coding::Whole.code(self.layers)
    }

    /// What `code` says, unless that takes a walk to the origin.
    pub fn entry(&self, code: u32) -> Option<Entry> {
        Some(match self.coding {
            _ if code == 0 && self.complete => Entry::Absent,
            _ if code == 0 => Entry::Beyond,
            Coding::Whole if code < self.dead_code() => Entry::Found(code as usize - 1),
            Coding::Whole | Coding::Dead => Entry::Dead,
            Coding::Last => Entry::Found(self.layers.saturating_sub(1)),
            Coding::Modulo3 => return None,
        })
    }
}
