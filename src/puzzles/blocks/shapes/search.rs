//! Breadth-first search over the layouts of one set of shapes.

use super::catalogue::{Catalogue, Layout, Mask, Shape, ones};
use super::seen::Seen;
use crate::cpu::{BitOps, Cpu, Kernel, retain};
use crate::puzzles::Metric;

/// The layouts whose moves are found side by side, and the most that are expanded at a time.
const LANES: usize = 8;
const BATCH: usize = 8 * LANES;

/// A search, in memory that the next one reuses.
pub(super) struct Search<'a> {
    catalogue: &'a Catalogue,
    metric: Metric,
    cpu: Cpu,
    pub seen: Seen,
    /// The newest layer.
    pub layer: Vec<Layout>,
    next: Vec<Layout>,
    moves: Vec<Move>,
}

/// A move, with the key that it leads to.
#[derive(Clone, Copy)]
struct Move {
    key: u64,
    /// The number of its layout in the batch.
    from: u8,
    piece: u8,
    anchor: u8,
}

impl<'a> Search<'a> {
    pub fn new(catalogue: &'a Catalogue, metric: Metric, cpu: Cpu) -> Self {
        let (seen, layer, next, moves) = Default::default();
        Self { catalogue, metric, cpu, seen, layer, next, moves }
    }

    /// Makes those of `sources` that it has not seen the newest layer.
    pub fn begin(&mut self, sources: &[Layout]) {
        self.seen.reserve(sources.len());
        self.layer.clear();
        self.layer.extend(
            sources
                .iter()
                .filter(|it| self.seen.insert(it.key))
                .map(|&it| Layout { moved: None, ..it }),
        );
    }

    /// About the most memory that it takes during the next layer.
    pub fn bytes(&self) -> usize {
        self.seen.bytes()
            + 2 * size_of::<Layout>() * self.layer.capacity().max(self.next.capacity())
    }

    /// Makes the next layer of layouts of these `pieces`.
    pub fn advance(&mut self, pieces: &[Shape]) {
        self.cpu.run(Advance { search: self, pieces });
        std::mem::swap(&mut self.layer, &mut self.next);
    }
}

struct Advance<'s, 'a> {
    search: &'s mut Search<'a>,
    pieces: &'s [Shape],
}

impl Kernel for Advance<'_, '_> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        let Self { search: Search { catalogue, metric, seen, layer, next, moves, .. }, pieces } =
            self;
        next.clear();
        for batch in layer.chunks(BATCH) {
            moves.clear();
            for (layouts, first) in batch.chunks(LANES).zip((0..).step_by(LANES)) {
                let lane = |lane: usize| &layouts[lane.min(layouts.len() - 1)];
                let covered = std::array::from_fn(|it| lane(it).covered);
                for (shape, piece) in pieces.iter().zip(0_u8..) {
                    let number = usize::from(piece);
                    let anchors = std::array::from_fn(|it| lane(it).anchors[number].into());
                    let reached = reach(catalogue, *metric, shape, anchors, covered);
                    // Two moves of one piece running would be one.
                    let is_new =
                        |it: usize| *metric != Metric::Move || lane(it).moved != Some(piece);
                    let moving = (0..LANES)
                        .fold(0, |all, it| all | Mask::from((reached[it] != 0) & is_new(it)) << it);
                    for at in ones(moving & ((1 << layouts.len()) - 1)) {
                        let rest =
                            layouts[at].key - catalogue.term(number, shape, anchors[at] as usize);
                        for anchor in ones(reached[at]) {
                            let key = rest + catalogue.term(number, shape, anchor);
                            seen.prefetch(key);
                            moves.push(Move {
                                key,
                                from: first + at as u8,
                                piece,
                                anchor: anchor as u8,
                            });
                        }
                    }
                }
            }
            seen.reserve(moves.len());
            retain(moves, |it| seen.insert(it.key));
            for &Move { key, from, piece, anchor } in &*moves {
                let (old, cells) = (&batch[usize::from(from)], pieces[usize::from(piece)].cells);
                let covered =
                    old.covered ^ cells << old.anchors[usize::from(piece)] ^ cells << anchor;
                next.push(Layout { key, covered, moved: Some(piece), anchors: old.anchors });
                next.last_mut().into_iter().for_each(|it| it.anchors[usize::from(piece)] = anchor);
            }
        }
    }
}

/// For each lane, the other anchors that one move takes a piece of this `shape` to.
#[inline(always)]
fn reach(
    catalogue: &Catalogue,
    metric: Metric,
    shape: &Shape,
    anchors: [u32; LANES],
    covered: [Mask; LANES],
) -> [Mask; LANES] {
    let free: [Mask; LANES] = std::array::from_fn(|it| !covered[it] | shape.cells << anchors[it]);
    let mut fits = [shape.anchors; LANES];
    for cell in ones(shape.cells) {
        fits = std::array::from_fn(|it| fits[it] & free[it] >> cell);
    }
    let own = anchors.map(|anchor| 1 << anchor);
    // A slide spreads along the row and along the column apart, and a move in all directions at once.
    let (mut across, mut down) = (own, own);
    loop {
        let (before, width) = ((across, down), catalogue.width);
        for it in 0..LANES {
            across[it] |= catalogue.beside(across[it]) & fits[it];
            down[it] |= (down[it] << width | down[it] >> width) & fits[it];
        }
        if metric == Metric::Move {
            across = std::array::from_fn(|it| across[it] | down[it]);
            down = across;
        }
        let gained = (0..LANES)
            .fold(0, |all, it| all | (across[it] ^ before.0[it]) | (down[it] ^ before.1[it]));
        if gained == 0 || metric == Metric::Step {
            return std::array::from_fn(|it| (across[it] | down[it]) ^ own[it]);
        }
    }
}
