//! Moves, images and goals by rank: unrank to keys, run the family's kernels, and rank again.
//!
//! Most moves keep their skeleton, and a search meets the same few again and again. So both
//! directions go through a small cache of skeletons, and only a miss walks the automaton.

use super::picture;
use super::set::Set;
use crate::cpu::{BitOps, Kernel, LANES, Lanes};
use crate::puzzles::Metric;
use crate::puzzles::blocks::MAX_PIECES;
use crate::puzzles::blocks::cells::Cells;
use crate::puzzles::blocks::fold::FindImages;
use crate::puzzles::blocks::goal::FindGoals;
use crate::puzzles::blocks::lanes::LANES_FROM;
use crate::puzzles::blocks::moves::{Expand, Successors};
use crate::space::piece_sets::Explorer;
use crate::space::universe::Code;
use crate::space::{Batch, Key};

/// The most memory of each cache.
const CACHE_BYTES: usize = 512 << 10;

pub(super) struct SetExplorer<'a, C, K> {
    set: &'a Set<'a, C, K>,
    ranker: Ranker<K>,
    keys: Vec<K>,
    batch: Batch<K>,
}

/// The working memory of ranking and unranking.
struct Ranker<K> {
    /// Skeletons and their ranks, placed by a hash of the one and by the low bits of the other.
    by_key: Vec<(K, u64)>,
    by_rank: Vec<(K, u64)>,
    /// The indexes of the keys that the cache lacked.
    misses: Vec<usize>,
    /// The automaton's choices for those, by cell. They are all zero between uses.
    choices: Vec<Lanes<u8>>,
}

impl<'a, C: Cells, K: Key> SetExplorer<'a, C, K> {
    pub fn new(set: &'a Set<'a, C, K>) -> Self {
        // Every entry is always true, so a cache needs no mark for an unused one.
        let first = (skeleton(set, 0, &mut [C::NONE; MAX_PIECES], crate::cpu::Portable), 0);
        let cache = vec![first; Self::cache_entries(set)];
        let choices = vec![[0; LANES]; set.universe.board.terrain.len()];
        let ranker = Ranker { by_key: cache.clone(), by_rank: cache, misses: Vec::new(), choices };
        Self { set, ranker, keys: Vec::new(), batch: Batch::new() }
    }

    fn cache_entries(set: &Set<C, K>) -> usize {
        let most = 1_u64 << (CACHE_BYTES / size_of::<(K, u64)>()).ilog2();
        set.automaton.tilings.saturating_mul(4).min(most).next_power_of_two() as usize
    }

    /// The caches, and the successors of a full set of lanes.
    pub fn bytes(set: &Set<C, K>) -> u64 {
        let pieces: usize = set.codec.slots.iter().map(|slot| slot.count).sum();
        let entries = 2 * Self::cache_entries(set) + 8 * LANES * pieces * set.empty_cells;
        (entries * size_of::<(K, u64)>()) as u64
    }

    fn unrank(&mut self, layouts: &[u64]) {
        let Self { set, ranker, keys, .. } = self;
        set.universe.cpu.run(Unrank { set, ranker, layouts, keys });
    }

    /// Ranks the batch's successors, and empties it.
    fn rank_batch(&mut self, out: &mut Vec<u64>) {
        let Self { set, ranker, batch, .. } = self;
        for keys in [&batch.successors, &batch.nearby] {
            if !keys.is_empty() {
                set.universe.cpu.run(Rank { set, ranker, keys, out });
            }
        }
        batch.clear();
    }

    fn expand(&mut self, layouts: &[u64], metric: Metric, out: &mut Vec<u64>) {
        self.unrank(layouts);
        let (codec, cpu, batch) = (&self.set.codec, self.set.universe.cpu, &mut self.batch);
        if C::USES_LANES && layouts.len() >= LANES_FROM {
            cpu.run(Expand { codec, metric, states: &self.keys, batch });
        } else {
            for &state in &self.keys {
                cpu.run(Successors { codec, metric, state, out: &mut batch.successors });
            }
        }
        self.rank_batch(out);
    }
}

impl<C: Cells, K: Key> Explorer for SetExplorer<'_, C, K> {
    fn successors(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        let metric =
            if self.set.empty_cells == 1 { Metric::Step } else { self.set.universe.metric };
        self.expand(layouts, metric, out);
    }

    fn neighbours(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        self.expand(layouts, Metric::Step, out);
    }

    fn images(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        if self.set.symmetries.is_empty() {
            return;
        }
        self.unrank(layouts);
        let (codec, states, found) = (&self.set.codec, &self.keys, &mut self.batch.successors);
        for (symmetry, folding) in &self.set.symmetries {
            if C::USES_LANES && states.len() >= LANES_FROM {
                self.set.universe.cpu.run(FindImages { codec, folding, states, found });
            } else {
                found.extend(states.iter().map(|&state| symmetry.image(codec, state)));
            }
        }
        self.rank_batch(out);
    }

    fn goals(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        self.unrank(layouts);
        let Set { codec, goal: test, universe, .. } = self.set;
        let found = &mut self.batch.successors;
        universe.cpu.run(FindGoals { codec, test, states: &self.keys, found });
        self.rank_batch(out);
    }

    fn code(&mut self, layout: u64) -> Code {
        self.unrank(&[layout]);
        let slots = self.set.kinds.iter().zip(self.set.codec.position(self.keys[0]).0);
        picture::code(slots.flat_map(|(&kind, all)| all.iter().map(move |cell| (cell, kind))))
    }
}

/// The key of skeleton `rank`, with no fillers.
#[inline(always)]
fn skeleton<C: Cells, K: Key>(
    set: &Set<C, K>,
    rank: u64,
    anchors: &mut [C; MAX_PIECES],
    ops: impl BitOps,
) -> K {
    anchors[..set.kinds.len()].fill(C::NONE);
    set.automaton.unrank(rank, |kind, cell| {
        let anchors = &mut anchors[set.slots[kind]];
        *anchors = *anchors | C::only(cell as u32);
    });
    set.codec.encode(anchors, ops)
}

/// Where a cache of `entries`, a power of two, keeps `skeleton`.
#[inline(always)]
fn place_of<K: Key>(skeleton: K, entries: usize) -> usize {
    let mix = |hash: u64, index| (hash ^ skeleton.word(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((0..K::WORDS).fold(0, mix) >> 48) as usize & (entries - 1)
}

/// Replaces `keys` by those of `layouts`.
struct Unrank<'a, C, K> {
    set: &'a Set<'a, C, K>,
    ranker: &'a mut Ranker<K>,
    layouts: &'a [u64],
    keys: &'a mut Vec<K>,
}

impl<C: Cells, K: Key> Kernel for Unrank<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { set, ranker: Ranker { by_rank, .. }, layouts, keys } = self;
        let (last, mut anchors) = (by_rank.len() - 1, None);
        keys.resize(layouts.len(), K::ZERO);
        for (key, &layout) in keys.iter_mut().zip(layouts) {
            let (rank, mask) = (layout / set.masks.count, layout % set.masks.count);
            let entry = &mut by_rank[rank as usize & last];
            if entry.1 != rank {
                let anchors = anchors.get_or_insert([C::NONE; MAX_PIECES]);
                *entry = (skeleton(set, rank, anchors, ops), rank);
            }
            *key = entry.0 | K::from_u64(set.masks.unrank(mask as u32).into());
        }
    }
}

/// Appends the ranks of `keys` to `out`.
struct Rank<'a, C, K> {
    set: &'a Set<'a, C, K>,
    ranker: &'a mut Ranker<K>,
    keys: &'a [K],
    out: &'a mut Vec<u64>,
}

impl<C: Cells, K: Key> Kernel for Rank<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { set, ranker: Ranker { by_key, by_rank, misses, choices }, keys, out } = self;
        let (entries, mask_bits) = (by_key.len(), set.mask_bits);
        let (count, rank_mask) = (set.masks.count, set.masks.ranker());
        let whole = move |key: K, skeleton: u64| {
            skeleton * count + rank_mask((key & mask_bits).word(0) as u32)
        };
        let (first, by_key) = (out.len(), &mut by_key[..]);
        out.resize(first + keys.len(), 0);
        let out = &mut out[first..];
        misses.clear();
        for (group, (keys, out)) in keys.chunks(LANES).zip(out.chunks_mut(LANES)).enumerate() {
            let mut missed = 0_u64;
            for (&key, rank) in keys.iter().zip(out).rev() {
                let entry = by_key[place_of(key & !mask_bits, entries)];
                *rank = whole(key, entry.1);
                missed = 2 * missed + u64::from(entry.0 != key & !mask_bits);
            }
            misses.extend(missed.iter().map(|lane| group * LANES + lane as usize));
        }
        for indexes in misses.chunks(LANES) {
            for (lane, &index) in indexes.iter().enumerate() {
                let mut free = set.codec.floor;
                for (slot, choice_at) in set.codec.slots.iter().zip(&set.choices) {
                    let mut anchors = slot.coder.decode(keys[index], free, ops);
                    free = free ^ slot.cover(anchors);
                    for _ in 0..slot.count {
                        let cell = anchors.first() as usize;
                        choices[cell][lane] = choice_at[cell];
                        anchors = anchors.without_first();
                    }
                }
            }
            let mut ranks = [0; LANES];
            set.automaton.rank(choices, &mut ranks[..indexes.len()]);
            for (&index, rank) in indexes.iter().zip(ranks) {
                let entry = (keys[index] & !mask_bits, rank);
                by_key[place_of(entry.0, entries)] = entry;
                by_rank[rank as usize & (entries - 1)] = entry;
                out[index] = whole(keys[index], rank);
            }
        }
    }
}
