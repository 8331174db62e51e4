//! Moves, images and goals by rank: unrank to keys, run the family's kernels, and rank again.
//!
//! Most moves keep their skeleton, and a search meets the same few again and again. So both
//! directions go through a small cache of skeletons, and only a miss walks the automaton.

use std::cmp::{Ordering, Reverse};

use super::picture;
use super::set::{Numbering, Set};
use crate::cpu::{LANES, Lanes};
use crate::puzzles::Metric;
use crate::puzzles::blocks::MAX_PIECES;
use crate::puzzles::blocks::cells::Cells;
use crate::puzzles::blocks::model::Anchors;
use crate::sort::ColdSort;
use crate::space::piece_sets::{Explorer, Scan};
use crate::space::universe::Code;
use crate::space::{Batch, Key, Selection};

/// The most memory of each cache.
const CACHE_BYTES: usize = 512 << 10;

pub(super) struct SetExplorer<'a, K> {
    set: &'a Set<'a, K>,
    /// Skeletons and their ranks, placed by a hash of the one and by the low bits of the other.
    by_key: Vec<(K, u64)>,
    by_rank: Vec<(K, u64)>,
    /// The indexes of the keys that the cache lacked.
    misses: Vec<usize>,
    skeletons: Skeletons,
    keys: Vec<K>,
    batch: Batch<K>,
}

impl<'a, K: Key> SetExplorer<'a, K> {
    pub fn new(set: &'a Set<'a, K>) -> Self {
        // Every entry is always true, so a cache needs no mark for an unused one.
        let cache = vec![(skeleton(set, 0), 0); Self::cache_entries(set)];
        Self {
            set,
            by_key: cache.clone(),
            by_rank: cache,
            misses: Vec::new(),
            skeletons: Skeletons::new(&set.numbering),
            keys: Vec::new(),
            batch: Batch::new(),
        }
    }

    fn cache_entries(set: &Set<K>) -> usize {
        let most = 1_u64 << (CACHE_BYTES / size_of::<(K, u64)>()).ilog2();
        set.numbering.automaton.tilings.saturating_mul(4).min(most).next_power_of_two() as usize
    }

    /// The caches, and the successors of a full set of lanes.
    pub fn bytes(set: &Set<K>) -> u64 {
        let model = set.generator.model();
        let entries =
            2 * Self::cache_entries(set) + 8 * LANES * model.pieces() * model.empty_cells();
        (entries * size_of::<(K, u64)>()) as u64
    }

    /// Replaces the keys by those of `layouts`.
    fn unrank(&mut self, layouts: &[u64]) {
        let Self { set, by_rank, keys, .. } = self;
        let (last, masks) = (by_rank.len() - 1, &set.numbering.masks);
        keys.resize(layouts.len(), K::ZERO);
        for (key, &layout) in keys.iter_mut().zip(layouts) {
            let (rank, mask) = (layout / masks.count, layout % masks.count);
            let entry = &mut by_rank[rank as usize & last];
            if entry.1 != rank {
                *entry = (skeleton(set, rank), rank);
            }
            *key = entry.0 | K::from_u64(masks.unrank(mask as u32).into());
        }
    }

    /// Appends the ranks of the batch's successors to `out`, and empties it.
    fn rank_batch(&mut self, out: &mut Vec<u64>) {
        let Self { set, by_key, by_rank, misses, skeletons, batch, .. } = self;
        batch.successors.append(&mut batch.nearby);
        let (keys, masks) = (&batch.successors[..], &set.numbering.masks);
        let (entries, mask_bits) = (by_key.len(), set.mask_bits);
        let (count, rank_mask) = (masks.count, masks.ranker());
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
            let (mut missed, pieces) = ([K::ZERO; LANES], set.numbering.choices.len());
            missed.iter_mut().zip(indexes).for_each(|(key, &index)| *key = keys[index]);
            let anchors = &mut skeletons.anchors[..indexes.len() * pieces];
            set.generator.decode(&missed[..indexes.len()], pieces, anchors);
            let ranks = skeletons.rank(&set.numbering, indexes.len());
            for (&index, rank) in indexes.iter().zip(ranks) {
                let entry = (keys[index] & !mask_bits, rank);
                by_key[place_of(entry.0, entries)] = entry;
                by_rank[rank as usize & (entries - 1)] = entry;
                out[index] = whole(keys[index], rank);
            }
        }
        batch.clear();
    }

    fn expand(&mut self, layouts: &[u64], metric: Metric, out: &mut Vec<u64>) {
        self.unrank(layouts);
        self.set.generator.expand(metric, Selection::All, &self.keys, &mut self.batch);
        self.rank_batch(out);
    }
}

impl<K: Key> Explorer for SetExplorer<'_, K> {
    fn successors(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        let has_one_gap = self.set.generator.model().empty_cells() == 1;
        let metric = if has_one_gap { Metric::Step } else { self.set.numbering.universe.metric };
        self.expand(layouts, metric, out);
    }

    fn neighbours(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        self.expand(layouts, Metric::Step, out);
    }

    fn images(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        let Set { numbering, generator, .. } = self.set;
        if numbering.symmetries.is_empty() {
            return;
        }
        self.unrank(layouts);
        for &symmetry in &numbering.symmetries {
            generator.find_images(symmetry, &self.keys, &mut self.batch.successors);
        }
        self.rank_batch(out);
    }

    fn goals(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        self.unrank(layouts);
        self.set.goal.find(&*self.set.generator, &self.keys, &mut self.batch.successors);
        self.rank_batch(out);
    }

    fn named_places(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        self.unrank(layouts);
        let Set { numbering, generator, .. } = self.set;
        let named = numbering.universe.named_kind().expect("the goals have been listed");
        let (places, pieces) = (&numbering.universe.kinds[named].places, numbering.choices.len());
        for keys in self.keys.chunks(LANES) {
            let anchors = &mut self.skeletons.anchors[..keys.len() * pieces];
            generator.decode(keys, pieces, anchors);
            let own = anchors.iter().skip(numbering.first_pieces[named]).step_by(pieces);
            out.extend(own.map(|&anchor| places.partition_point(|&it| it < anchor.into()) as u64));
        }
    }

    fn code(&mut self, layout: u64) -> Code {
        self.unrank(&[layout]);
        picture::code(&self.set.generator.anchors(self.keys[0]), &self.set.numbering.kinds)
    }

    /// By rows, skeletons are ordered by the first cell at which they differ: no anchor comes before
    /// one, and an earlier kind before a later.
    fn compare(&mut self, first: u64, second: u64) -> Ordering {
        let numbering = &self.set.numbering;
        if numbering.scan == Scan::Rows {
            return first.cmp(&second);
        }
        let [first, second] = [first, second].map(|layout| {
            let (rank, mask) = (layout / numbering.masks.count, layout % numbering.masks.count);
            let mut pieces = Vec::new();
            numbering.automaton.unrank(rank, |kind, anchor| pieces.push((Reverse(anchor), kind)));
            pieces.cold_sort_by_key(|&(Reverse(anchor), _)| anchor);
            (pieces, mask)
        });
        first.cmp(&second)
    }
}

/// Room to rank a skeleton in each lane.
struct Skeletons {
    /// The pieces of each in turn.
    anchors: Vec<u16>,
    /// The automaton's choices, by cell. They are all zero between uses.
    choices: Vec<Lanes<u8>>,
}

impl Skeletons {
    fn new(numbering: &Numbering) -> Self {
        let choices = vec![[0; LANES]; numbering.universe.board.terrain.len()];
        Self { anchors: vec![0; LANES * numbering.choices.len()], choices }
    }

    /// The ranks of the first `count`.
    fn rank(&mut self, numbering: &Numbering, count: usize) -> Lanes<u64> {
        let pieces = numbering.choices.len();
        for (piece, choice_at) in numbering.choices.iter().enumerate() {
            for lane in 0..count {
                let (cell, choice) = choice_at[usize::from(self.anchors[lane * pieces + piece])];
                self.choices[usize::from(cell)][lane] = choice;
            }
        }
        let mut ranks = [0; LANES];
        numbering.automaton.rank(&mut self.choices, &mut ranks[..count]);
        ranks
    }
}

/// The key of skeleton `rank`, with no fillers.
fn skeleton<K: Key>(set: &Set<K>, rank: u64) -> K {
    set.generator.encode(&pieces_of(&set.numbering, rank)[..set.numbering.choices.len()])
}

/// The pieces of skeleton `rank`.
fn pieces_of(numbering: &Numbering, rank: u64) -> Anchors {
    let (mut anchors, mut placed) = ([0; MAX_PIECES], [0_u8; MAX_PIECES]);
    numbering.automaton.unrank(rank, |kind, cell| {
        anchors[numbering.first_pieces[kind] + usize::from(placed[kind])] = cell as u16;
        placed[kind] += 1;
    });
    anchors
}

/// Where a cache of `entries`, a power of two, keeps `skeleton`.
#[inline(always)]
fn place_of<K: Key>(skeleton: K, entries: usize) -> usize {
    let mix = |hash: u64, index| (hash ^ skeleton.word(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((0..K::WORDS).fold(0, mix) >> 48) as usize & (entries - 1)
}
