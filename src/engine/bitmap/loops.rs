//! The bitmap engine's operations on keys. They are the part that is compiled for each key type.

use std::sync::OnceLock;

use super::Direction;
use super::bits::ones;
use super::grid::Grid;
use super::slab::Slab;
use super::states::Marks;
use crate::engine::keys::{checked_rank, expand_one, keep_first, move_back};
use crate::engine::memory::AnyBuffers;
use crate::engine::{DynKey, Error};
use crate::space::{Batch, Key, Ranking, Space, WordMoves};

/// What the engine asks of the code that knows the key type. `keys` are a worker's buffers.
pub(super) trait KeyLoops: Sync {
    /// Whether the space has word moves that its kind of graph may use.
    fn has_word_moves(&self) -> bool;

    /// Expands the states with these `ranks`, and gives the number of successors of each.
    fn expand<'k>(
        &self,
        keys: &'k mut AnyBuffers,
        ranks: &[u64],
        direction: Direction,
    ) -> Result<&'k [u32], Error>;

    /// Appends the word and the bit in `marks` of each successor from the last expansion.
    fn locate_successors(
        &self,
        keys: &mut AnyBuffers,
        marks: &Marks,
        found: &mut Vec<(usize, u64)>,
    ) -> Result<(), Error>;

    /// The ranks of the successors from the last expansion.
    fn rank_successors(&self, keys: &mut AnyBuffers) -> Vec<u64>;

    /// Replaces `ranks` by those of the distinct successors of the state with `rank`.
    fn successor_ranks(
        &self,
        keys: &mut AnyBuffers,
        rank: u64,
        ranks: &mut Vec<u64>,
    ) -> Result<(), Error>;

    /// The bits of `word`, which starts at `first_rank`, whose states have a move into `window`.
    fn parents_among(
        &self,
        keys: &mut AnyBuffers,
        first_rank: u64,
        word: u64,
        window: &Slab,
    ) -> Result<u64, Error>;

    /// The bits of `word`, which starts at `first_rank`, whose states are goals.
    fn goals_among(&self, first_rank: u64, word: u64) -> Result<u64, Error>;

    /// Whether any state of `shard` could be among the first `top` of the layer.
    fn wants_shard(
        &self,
        keys: &mut AnyBuffers,
        top: usize,
        colour: usize,
        grid: &Grid,
        shard: usize,
    ) -> bool;

    /// Notes the first `top` of the states that are in the words `after` but not in `before`, which
    /// start at `first_rank` and lie in one block.
    fn note_first(
        &self,
        keys: &mut AnyBuffers,
        top: usize,
        first_rank: u64,
        after: &[u64],
        before: &[u64],
    ) -> Result<(), Error>;

    /// The first `top` states that were noted since the last call.
    fn take_first(&self, keys: &mut AnyBuffers, top: usize) -> Vec<DynKey>;
}

/// The loops for keys of type `K`.
pub(super) struct Loops<'a, K> {
    space: &'a dyn Space<Key = K>,
    ranking: &'a dyn Ranking<K>,
    word_moves: Option<&'a dyn WordMoves<K>>,
    /// For each shard of each colour, a state that none of the shard's comes before.
    shard_bounds: [OnceLock<Vec<OnceLock<Option<K>>>>; 2],
}

/// One worker's keys.
struct Buffers<K> {
    states: Vec<K>,
    batch: Batch<K>,
    /// The states noted that may be among the first in the space's order.
    first: Vec<K>,
    /// The last of the first states so far, once there are enough. No later state can be listed.
    last_listed: Option<K>,
}

impl<K: Key> Default for Buffers<K> {
    fn default() -> Self {
        Self { states: Vec::new(), batch: Batch::new(), first: Vec::new(), last_listed: None }
    }
}

impl<'a, K: Key> Loops<'a, K> {
    /// `None` if the space has no ranking.
    pub fn new(space: &'a dyn Space<Key = K>) -> Option<Self> {
        let ranking = space.ranking()?;
        let may_use_words = space.kind().is_undirected() || ranking.has_directed_word_moves();
        let word_moves = may_use_words.then(|| ranking.word_moves()).flatten();
        Some(Self { space, ranking, word_moves, shard_bounds: Default::default() })
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Result<K, Error> {
        self.ranking.unrank(rank).ok_or_else(|| broken_ranking(rank))
    }

    /// Whether a state that does not come before `bound()` could be among the first.
    #[inline]
    fn may_list(&self, buffers: &Buffers<K>, bound: impl FnOnce() -> Option<K>) -> bool {
        let is_before = |last| bound().is_none_or(|bound| self.space.compare(bound, last).is_lt());
        buffers.last_listed.is_none_or(is_before)
    }

    #[inline]
    fn wants(&self, buffers: &Buffers<K>, top: usize, rank: u64) -> bool {
        let bound = || self.word_moves?.lower_bound(rank);
        top > 0 && self.may_list(buffers, bound)
    }
}

impl<K: Key> KeyLoops for Loops<'_, K> {
    fn has_word_moves(&self) -> bool {
        self.word_moves.is_some()
    }

    fn expand<'k>(
        &self,
        keys: &'k mut AnyBuffers,
        ranks: &[u64],
        direction: Direction,
    ) -> Result<&'k [u32], Error> {
        let Buffers { states, batch, .. } = keys.get::<Buffers<K>>();
        states.clear();
        for &rank in ranks {
            states.push(self.unrank(rank)?);
        }
        batch.clear();
        match direction {
            Direction::Forward => self.space.expand(states, batch),
            Direction::Backward => move_back(self.space, states, batch),
        }
        if direction == Direction::Backward && !self.space.kind().is_undirected() {
            // A predecessor may be out of reach, and then its rank may be another state's.
            batch.successors.retain(|&state| checked_rank(self.ranking, state).is_some());
        }
        Ok(&batch.degrees)
    }

    fn locate_successors(
        &self,
        keys: &mut AnyBuffers,
        marks: &Marks,
        found: &mut Vec<(usize, u64)>,
    ) -> Result<(), Error> {
        let (batch, rank_count) = (&keys.get::<Buffers<K>>().batch, self.ranking.rank_count());
        for rank in batch.successors().map(|state| self.ranking.rank(state)) {
            if rank >= rank_count {
                return Err(broken_ranking(rank));
            }
            if let Some(index) = marks.prefetch_word(rank) {
                found.push((index, 1 << (rank % 64)));
            }
        }
        Ok(())
    }

    fn rank_successors(&self, keys: &mut AnyBuffers) -> Vec<u64> {
        keys.get::<Buffers<K>>().batch.successors().map(|state| self.ranking.rank(state)).collect()
    }

    fn successor_ranks(
        &self,
        keys: &mut AnyBuffers,
        rank: u64,
        ranks: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let batch = &mut keys.get::<Buffers<K>>().batch;
        expand_one(self.space, self.unrank(rank)?, batch);
        ranks.clear();
        ranks.extend(batch.successors.iter().filter_map(|&it| checked_rank(self.ranking, it)));
        Ok(())
    }

    fn parents_among(
        &self,
        keys: &mut AnyBuffers,
        first_rank: u64,
        word: u64,
        window: &Slab,
    ) -> Result<u64, Error> {
        let (onward, mut parents) = (&mut keys.get::<Buffers<K>>().states, 0);
        for place in ones(word) {
            onward.clear();
            self.space.successors(self.unrank(first_rank + place)?, onward);
            let is_parent =
                onward.iter().any(|&next| window.get(self.ranking.rank(next)) == Some(true));
            parents |= u64::from(is_parent) << place;
        }
        Ok(parents)
    }

    fn goals_among(&self, first_rank: u64, word: u64) -> Result<u64, Error> {
        if let Some(goals) = self.word_moves.and_then(|moves| moves.goals(first_rank)) {
            return Ok(word & goals);
        }
        let mut goals = 0;
        for place in ones(word) {
            goals |= u64::from(self.space.is_goal(self.unrank(first_rank + place)?)) << place;
        }
        Ok(goals)
    }

    fn wants_shard(
        &self,
        keys: &mut AnyBuffers,
        top: usize,
        colour: usize,
        grid: &Grid,
        shard: usize,
    ) -> bool {
        let least = || {
            let (moves, mut least) = (self.word_moves?, None);
            for block in grid.blocks_of(shard) {
                let bound = moves.lower_bound(grid.first_rank(block))?;
                if least.is_none_or(|least| self.space.compare(bound, least).is_lt()) {
                    least = Some(bound);
                }
            }
            least
        };
        let bounds =
            || self.shard_bounds[colour].get_or_init(|| vec![OnceLock::new(); grid.shards()]);
        let bound = || *bounds().get(shard)?.get_or_init(least);
        top > 0 && self.may_list(keys.get(), bound)
    }

    fn note_first(
        &self,
        keys: &mut AnyBuffers,
        top: usize,
        first_rank: u64,
        after: &[u64],
        before: &[u64],
    ) -> Result<(), Error> {
        let buffers = keys.get::<Buffers<K>>();
        let new = after.iter().zip(before).map(|(after, before)| after & !before);
        for (rank, word) in (first_rank..).step_by(64).zip(new).filter(|&(_, word)| word != 0) {
            if !self.wants(buffers, top, rank) {
                break;
            }
            for place in ones(word) {
                let state = self.unrank(rank + place)?;
                if self.may_list(buffers, || Some(state)) {
                    buffers.first.push(state);
                }
            }
            let Buffers { first, last_listed, .. } = buffers;
            if first.len() >= top && (last_listed.is_none() || first.len() / 2 >= top) {
                keep_first(self.space, first, top);
                *last_listed = first.get(top - 1).copied();
            }
        }
        Ok(())
    }

    fn take_first(&self, keys: &mut AnyBuffers, top: usize) -> Vec<DynKey> {
        let Buffers { first, last_listed, .. } = keys.get::<Buffers<K>>();
        keep_first(self.space, first, top);
        *last_listed = None;
        DynKey::all(&std::mem::take(first))
    }
}

#[cold]
pub(super) fn broken_ranking(rank: u64) -> Error {
    Error::Unsupported(format!("the space's ranking has no state for rank {rank}, which it gave"))
}
