//! States as numbers, so that a search needs only a bit or two for each.

use std::ops::RangeInclusive;

/// A numbering of states with few gaps. A space that has one can use the bitmap engine.
pub trait Ranking<K>: Sync {
    /// Every rank is less than this. A search takes two bits for each.
    fn rank_count(&self) -> u64;

    /// The number of `state`. No two reachable states may share one. It is also asked about the
    /// [listed goals](super::Space::goal_states), and may be anything for one that is out of reach.
    fn rank(&self, state: K) -> u64;

    /// The state numbered `rank`, if there is one. It need not be reachable, but it must have that
    /// rank. With [word moves](Self::word_moves), so must every state that a move leads to from it.
    fn unrank(&self, rank: u64) -> Option<K>;

    /// About the fewest and the most states that can be reached from the start. It only guides the
    /// choice of an engine. By default every rank is taken to be reached.
    fn reachable(&self) -> RangeInclusive<u64> {
        self.rank_count()..=self.rank_count()
    }

    /// Moves for a whole word of states at once. They are used only in a graph whose moves can be
    /// undone, unless it [has directed ones](Self::has_directed_word_moves). They are only asked for
    /// once the bitmap engine is chosen, so they may be built lazily.
    fn word_moves(&self) -> Option<&dyn WordMoves<K>> {
        None
    }

    /// True to have the word moves used in a directed graph too. They must then give
    /// [`WordMoves::links_out`], and every move must be undone by some sequence of moves, as it is in
    /// a finite group.
    fn has_directed_word_moves(&self) -> bool {
        false
    }

    /// The time that each engine takes, if the space can tell.
    #[doc(hidden)]
    fn costs(&self) -> Option<Costs> {
        None
    }

    /// A closer guess than [`reachable`](Self::reachable), which may take longer. Any number above
    /// `enough` will do if the states are more.
    #[doc(hidden)]
    fn estimate_reachable(&self, _enough: u64) -> u64 {
        *self.reachable().end()
    }
}

/// About how many nanoseconds of one thread a search takes. It is not stable.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Costs {
    /// To expand a state on the table engine, with no symmetry.
    pub table_state: f64,
    /// To get fresh memory for its successors, if it is in the widest layer.
    pub table_memory: f64,
    /// To expand a state on bitmaps, by rank and unrank.
    pub ranked_state: f64,
    /// For word moves to follow all links out of one word.
    pub word: f64,
    /// To prepare the ranks, and for whatever else every search does once.
    pub setup: f64,
    /// To prepare the word moves of all blocks.
    pub word_setup: f64,
    /// The memory that the ranks take, in bytes.
    pub table_bytes: u64,
}

/// What [`Space::prepare_ranking`](super::Space::prepare_ranking) is asked. It is not stable.
#[non_exhaustive]
pub struct RankingRequest<'a> {
    /// Whether the bitmap engine must be used. If not, a ranking is wanted only if it is faster than
    /// the table engine, and its bitmaps fit in `bytes` too.
    pub is_required: bool,
    /// The most memory that it may take.
    pub bytes: u64,
    /// Whether to give up, because the search is interrupted or its time is up.
    pub is_stopped: &'a dyn Fn() -> bool,
    /// Searches for whether more than so many states can be reached.
    pub has_more_states: &'a dyn Fn(usize) -> bool,
}

/// What came of a [`RankingRequest`]. It is not stable.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preparation {
    /// The space has its ranking.
    Ready,
    /// It has no such ranking, or one that would not pay.
    Declined,
    /// The ranking would take more than the bytes allowed.
    TooLittleMemory,
    /// It gave up when it was told to.
    Stopped,
}

/// Moves made on bitmaps, in which rank `r` is bit `r % 64` of word `r / 64`.
///
/// The ranks are cut into equal *blocks*, so that a move takes the states of one block to few
/// others. The engine skips a block that is full, or whose neighbours have gained nothing.
pub trait WordMoves<K>: Sync {
    /// The words in a block: best from a few dozen to a few thousand, and at most 2^18.
    /// [`Ranking::rank_count`] is a whole number of blocks.
    fn block_words(&self) -> usize;

    /// How many ranks of `block` have a state.
    fn block_states(&self, block: usize) -> u32;

    /// `Some(n)` if every move leads from a block below `n` to one from `n` on, or back. A search
    /// then takes one bit for each rank.
    fn first_colour_blocks(&self) -> Option<usize> {
        None
    }

    /// Where a distance table keeps `block`. The numbers start at 0, never decrease and skip none.
    /// Blocks with one number share their entries, bit for bit, and the least distance is kept.
    #[doc(hidden)]
    fn entry_block(&self, block: usize) -> usize {
        block
    }

    /// Whether every rank that has a state can surely be reached from every other.
    #[doc(hidden)]
    fn is_connected(&self) -> bool {
        false
    }

    /// The most memory that its own tables take, which the engine leaves out of its budget.
    fn table_bytes(&self) -> u64 {
        0
    }

    /// Allows its tables up to so many more `bytes`, and gives how many they will take.
    #[doc(hidden)]
    fn take_spare_bytes(&self, _bytes: u64) -> u64 {
        0
    }

    /// Appends a link for each way in which moves lead into `block`, from others or from itself.
    fn links(&self, block: usize, links: &mut Vec<Link>);

    /// Appends the links that `block` would have if every move were reversed. Given those,
    /// [`pull`](Self::pull) sets the states that have a move to a state of the sources. The default is
    /// right where moves can be undone.
    fn links_out(&self, block: usize, links: &mut Vec<Link>) {
        self.links(block, links);
    }

    /// Sets in `into`, the words of `block`, every state that a move leads to from a state of
    /// `sources`. They are some of its links, in order, each with the words of the linked block.
    /// It must leave the other bits of `into` as they are, and must not depend on them.
    fn pull(&self, block: usize, sources: &[(Link, &[u64])], into: &mut [u64]);

    /// A lower bound for the states from `rank` to the end of its block, in the space's
    /// [order](super::Space::compare). Without it, listing the farthest positions unranks them all.
    fn lower_bound(&self, _rank: u64) -> Option<K> {
        None
    }

    /// Calls `count` with a number of distinct successors and how many of `states`, the words of
    /// `block`, have that many, until all are counted. Returns false to have them expanded instead.
    fn count_degrees(
        &self,
        _block: usize,
        _states: &[u64],
        _count: &mut dyn FnMut(usize, u64),
    ) -> bool {
        false
    }

    /// False if `block` surely has no goal state.
    fn may_have_goals(&self, _block: usize) -> bool {
        true
    }

    /// The goal states in the word that starts at `first_rank`. Returns `None` to have each state
    /// tested instead.
    fn goals(&self, _first_rank: u64) -> Option<u64> {
        None
    }
}

/// One way in which moves lead into a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The block that they come from.
    pub from: usize,
    /// The space's own note of which moves they are.
    pub label: u64,
}

impl Link {
    /// The moves from block `from` that the space calls `label`.
    #[inline]
    pub fn new(from: usize, label: u64) -> Self {
        Self { from, label }
    }
}
