//! A space whose key type is hidden, for the code that runs once a layer or less.
//!
//! Code that is generic over the key is compiled once for each width. Only the loops over states
//! need that, so everything else goes through [`DynSpace`] and [`DynKey`].

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::format;
use super::keys::{can_move_back, checked_rank};
use crate::space::{
    Costs, FoldingPlan, GraphKind, Key, KeyLayout, Link, Preparation, Ranking, RankingRequest,
    Space, WordMoves,
};

/// A key of any width: its words from the least significant, on the heap.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct DynKey(Box<[u64]>);

impl DynKey {
    pub fn of<K: Key>(key: K) -> Self {
        Self((0..K::WORDS).map(|index| key.word(index)).collect())
    }

    pub fn all<K: Key>(keys: &[K]) -> Vec<Self> {
        keys.iter().map(|&key| Self::of(key)).collect()
    }

    /// The key that it was made of.
    pub fn typed<K: Key>(&self) -> K {
        K::from_words(|index| self.0[index])
    }

    pub fn into_typed<K: Key>(self) -> K {
        self.typed()
    }

    pub fn from_words(words: &[u64]) -> Self {
        Self(words.into())
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn save(&self) -> format::Key {
        self.0.to_vec()
    }

    pub fn restore(words: format::Key) -> Self {
        Self(words.into())
    }
}

/// A [`Space`] of any key type. Methods with no comment are those of the space and its symmetries.
pub(crate) trait DynSpace: Sync {
    /// The 64-bit words in a key.
    fn key_words(&self) -> usize;
    fn key_layout(&self) -> KeyLayout;
    fn batch_size(&self) -> Option<usize>;
    fn identity(&self) -> Option<String>;
    fn kind(&self) -> GraphKind;
    fn start(&self) -> DynKey;
    fn successors(&self, state: &DynKey) -> Vec<DynKey>;
    fn has_goal(&self) -> bool;
    fn is_goal(&self, state: &DynKey) -> bool;
    fn goal_states(&self) -> Option<Vec<DynKey>>;
    fn compare(&self, first: &DynKey, second: &DynKey) -> Ordering;
    /// Whether the moves into a state can be found from the state alone.
    fn can_move_back(&self) -> bool;
    fn has_symmetries(&self) -> bool;
    fn symmetry_count(&self) -> usize;
    fn image(&self, symmetry: usize, state: &DynKey) -> DynKey;
    fn keeps_goal(&self, symmetry: usize) -> bool;
    fn plan_folding(&self, group: &[usize]) -> Option<FoldingPlan>;
    fn prepare_ranking(&self, request: &RankingRequest) -> Preparation;
    fn ranking(&self) -> Option<Box<dyn DynRanking + '_>>;
    /// The word moves of its ranking. A space may build them on the first call.
    fn word_moves(&self) -> Option<Box<dyn DynWordMoves + '_>>;
}

/// A [`Ranking`] of any key type.
pub(crate) trait DynRanking: Sync {
    fn rank_count(&self) -> u64;
    fn reachable(&self) -> RangeInclusive<u64>;
    fn estimate_reachable(&self, enough: u64) -> u64;
    fn costs(&self) -> Option<Costs>;
    fn rank(&self, state: &DynKey) -> u64;
    fn unrank(&self, rank: u64) -> Option<DynKey>;
    /// See [`checked_rank`].
    fn checked_rank(&self, state: &DynKey) -> Option<u64>;
}

/// The methods of [`WordMoves`] that do not involve a key.
pub(crate) trait DynWordMoves: Sync {
    fn block_words(&self) -> usize;
    fn block_states(&self, block: usize) -> u32;
    fn first_colour_blocks(&self) -> Option<usize>;
    fn table_bytes(&self) -> u64;
    fn may_have_goals(&self, block: usize) -> bool;
    fn take_spare_bytes(&self, bytes: u64) -> u64;
    fn is_connected(&self) -> bool;
    fn entry_block(&self, block: usize) -> usize;
    fn links(&self, block: usize, links: &mut Vec<Link>);
    fn links_out(&self, block: usize, links: &mut Vec<Link>);
    fn pull(&self, block: usize, sources: &[(Link, &[u64])], into: &mut [u64]);
    fn count_degrees(
        &self,
        block: usize,
        states: &[u64],
        count: &mut dyn FnMut(usize, u64),
    ) -> bool;
}

/// Gives a space, a ranking or word moves the matching trait of this module.
pub(crate) struct Typed<'a, T: ?Sized>(pub &'a T);

impl<K: Key> DynSpace for Typed<'_, dyn Space<Key = K> + '_> {
    fn key_words(&self) -> usize {
        K::WORDS
    }

    fn batch_size(&self) -> Option<usize> {
        self.0.batch_size()
    }

    fn key_layout(&self) -> KeyLayout {
        self.0.key_layout()
    }

    fn identity(&self) -> Option<String> {
        self.0.identity()
    }

    fn kind(&self) -> GraphKind {
        self.0.kind()
    }

    fn start(&self) -> DynKey {
        DynKey::of(self.0.start())
    }

    fn successors(&self, state: &DynKey) -> Vec<DynKey> {
        let mut successors = Vec::new();
        self.0.successors(state.typed(), &mut successors);
        DynKey::all(&successors)
    }

    fn has_goal(&self) -> bool {
        self.0.has_goal()
    }

    fn is_goal(&self, state: &DynKey) -> bool {
        self.0.is_goal(state.typed())
    }

    fn goal_states(&self) -> Option<Vec<DynKey>> {
        Some(DynKey::all(&self.0.goal_states()?))
    }

    fn compare(&self, first: &DynKey, second: &DynKey) -> Ordering {
        self.0.compare(first.typed(), second.typed())
    }

    fn can_move_back(&self) -> bool {
        can_move_back(self.0)
    }

    fn has_symmetries(&self) -> bool {
        self.0.symmetries().is_some()
    }

    fn symmetry_count(&self) -> usize {
        self.0.symmetries().map_or(0, |all| all.symmetry_count())
    }

    fn image(&self, symmetry: usize, state: &DynKey) -> DynKey {
        let all = self.0.symmetries().expect("the symmetry is one of the space's");
        DynKey::of(all.image(symmetry, state.typed()))
    }

    fn keeps_goal(&self, symmetry: usize) -> bool {
        self.0.symmetries().is_some_and(|all| all.keeps_goal(symmetry))
    }

    fn plan_folding(&self, group: &[usize]) -> Option<FoldingPlan> {
        self.0.symmetries()?.plan_folding(group)
    }

    fn prepare_ranking(&self, request: &RankingRequest) -> Preparation {
        self.0.prepare_ranking(request)
    }

    fn ranking(&self) -> Option<Box<dyn DynRanking + '_>> {
        Some(Box::new(Typed(self.0.ranking()?)))
    }

    fn word_moves(&self) -> Option<Box<dyn DynWordMoves + '_>> {
        Some(Box::new(Typed(self.0.ranking()?.word_moves()?)))
    }
}

impl<K: Key> DynRanking for Typed<'_, dyn Ranking<K> + '_> {
    fn rank_count(&self) -> u64 {
        self.0.rank_count()
    }

    fn reachable(&self) -> RangeInclusive<u64> {
        self.0.reachable()
    }

    fn estimate_reachable(&self, enough: u64) -> u64 {
        self.0.estimate_reachable(enough)
    }

    fn costs(&self) -> Option<Costs> {
        self.0.costs()
    }

    fn rank(&self, state: &DynKey) -> u64 {
        self.0.rank(state.typed())
    }

    fn unrank(&self, rank: u64) -> Option<DynKey> {
        self.0.unrank(rank).map(DynKey::of)
    }

    fn checked_rank(&self, state: &DynKey) -> Option<u64> {
        checked_rank(self.0, state.typed())
    }
}

impl<K: Key> DynWordMoves for Typed<'_, dyn WordMoves<K> + '_> {
    fn block_words(&self) -> usize {
        self.0.block_words()
    }

    fn block_states(&self, block: usize) -> u32 {
        self.0.block_states(block)
    }

    fn first_colour_blocks(&self) -> Option<usize> {
        self.0.first_colour_blocks()
    }

    fn table_bytes(&self) -> u64 {
        self.0.table_bytes()
    }

    fn entry_block(&self, block: usize) -> usize {
        self.0.entry_block(block)
    }

    fn may_have_goals(&self, block: usize) -> bool {
        self.0.may_have_goals(block)
    }

    fn links(&self, block: usize, links: &mut Vec<Link>) {
        self.0.links(block, links);
    }

    fn links_out(&self, block: usize, links: &mut Vec<Link>) {
        self.0.links_out(block, links);
    }

    fn is_connected(&self) -> bool {
        self.0.is_connected()
    }

    fn take_spare_bytes(&self, bytes: u64) -> u64 {
        self.0.take_spare_bytes(bytes)
    }

    fn pull(&self, block: usize, sources: &[(Link, &[u64])], into: &mut [u64]) {
        self.0.pull(block, sources, into);
    }

    fn count_degrees(
        &self,
        block: usize,
        states: &[u64],
        count: &mut dyn FnMut(usize, u64),
    ) -> bool {
        self.0.count_degrees(block, states, count)
    }
}
