//! The ways to run a search, none of which may change an answer.

use std::path::Path;

use statewave::Options;
use statewave::analysis::Symmetry;

use crate::generate::Dice;

/// What [`Options`] a case runs under.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub threads: usize,
    pub symmetry: Symmetry,
    pub portable: bool,
    /// A tiny shard, if the engine's thresholds are lowered. Small graphs then take the parallel
    /// path, and their shard count changes as layers grow and shrink.
    pub shard_keys: Option<u64>,
    pub top: usize,
}

/// A block holds one key of the greatest width, and 32 of the least.
const BLOCK_BYTES: usize = 256;

impl Setting {
    /// What a user gets, but on one thread.
    pub const PLAIN: Self =
        Self { threads: 1, symmetry: Symmetry::Auto, portable: false, shard_keys: None, top: 10 };

    /// The parallel path, with as many shards as it will make.
    pub const FORCED: Self = Self { threads: 2, shard_keys: Some(4), ..Self::PLAIN };

    pub fn random(dice: &mut Dice) -> Self {
        Self {
            threads: dice.pick(&[1, 1, 2, 2, 2, 64]),
            symmetry: dice.pick(&[Symmetry::Off, Symmetry::Auto, Symmetry::Auto]),
            portable: dice.chance(50),
            shard_keys: Some(dice.pick(&[64, 16, 4])),
            top: dice.pick(&[10, 1, 0, 100]),
        }
    }

    /// Whether a layer of a few dozen states must be shared among workers.
    pub fn forces_parallel(self) -> bool {
        self.threads > 1 && self.shard_keys.is_some()
    }

    pub fn options(self) -> Options {
        let mut options = Options::default();
        options.threads = Some(self.threads);
        options.symmetry = self.symmetry;
        options.top = self.top;
        options.count_solutions = true;
        options.tuning.portable = self.portable;
        if let Some(shard_keys) = self.shard_keys {
            options.tuning.parallel_from = 3;
            options.tuning.shard_keys = shard_keys;
            options.tuning.block_bytes = BLOCK_BYTES;
        }
        options
    }

    /// The same, with a few dozen blocks of memory and `work_dir` for all the rest.
    pub fn spilling_options(self, work_dir: &Path) -> Options {
        let mut options = self.options();
        options.work_dir = Some(work_dir.to_owned());
        options.tuning.block_bytes = BLOCK_BYTES;
        options.tuning.pool_bytes = Some(48 * BLOCK_BYTES as u64);
        options
    }
}
