//! The bitmap engine, for spaces with a [`Ranking`](crate::space::Ranking):  one or two bits for each rank.
//!
//! A search is two [`Balls`]. The next is made by [`words`] where the space has word moves, and by
//! [`states`] elsewhere or where those are known to be slower. Both work on a slab of shards, which is the whole plane if that fits in
//! memory, and one segment after another if not; [`storage`] hides the difference. On a cluster each process
//! holds a [`share`] of the shards, and reads the blocks of the others through [`remote`].
//!
//! The engine is not generic over the key type. The [`loops`] that touch keys are.

mod bits;
mod codec;
mod codes;
mod distances;
mod encoded;
mod grid;
mod listing;
mod loops;
mod parts;
mod passes;
mod plan;
mod plane;
mod remote;
mod share;
mod slab;
mod snapshot;
mod states;
mod storage;
mod summary;
mod words;

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bits::Flags;
pub(crate) use codes::{CodePlanes, coding};
use encoded::{EncodedPlane, PlaneEncoder};
use grid::{Grid, MOST_SHARD_WORDS};
use listing::{Frontier, Listing};
use loops::{KeyLoops, Loops, broken_ranking};
use plan::{Placement, Plan};
pub(crate) use plane::{Balls, Plane};
use share::Share;
use slab::Slab;
use states::StateStep;
pub(crate) use summary::{Summary, SummaryRequest};
use words::WordStep;

use super::context::Context;
use super::dyn_space::{DynRanking, DynWordMoves};
use super::memory::AnyBuffers;
use super::store::{DataFile, Frames, Subject};
use super::workers::{Parallelism, Workers};
use super::{DynKey, DynSpace, Engine, Error, Options, Question, SearchResult};
use crate::cpu::Cpu;
use crate::space::{Costs, Key, Link, Space};

/// How many states are handed to the space at a time.
const BATCH: usize = 256;
/// Following the links of a block, however small, takes about as long as expanding this many states.
const BLOCK_WORK: u64 = 8;
/// The nanoseconds for each word of the frontier's blocks, in a layer that is made a state at a time.
const SCAN_TIME: f64 = 6.0;

/// Makes balls from balls, within a budget of memory.
pub(crate) struct BitmapEngine<'a> {
    pub space: &'a dyn DynSpace,
    loops: Box<dyn KeyLoops + 'a>,
    ranking: Box<dyn DynRanking + 'a>,
    word_moves: Option<Box<dyn DynWordMoves + 'a>>,
    costs: Option<Costs>,
    /// Whether layers alternate between two grids. If not, the two are the same.
    is_coloured: bool,
    grids: [Grid; 2],
    share: Share,
    plan: Plan,
    /// Whether the search is expected to write to most pages of its planes.
    fills_planes: bool,
    /// The room for the shards in hand, while the planes are in the store.
    segment: Mutex<Option<Slab>>,
    window: Mutex<Option<Slab>>,
    /// The room for blocks of other processes.
    remote_window: Mutex<Option<Slab>>,
    snapshot_bytes: AtomicU64,
    /// The file that snapshots share. It is declared before `context`, so that it is removed while
    /// the directory is still locked.
    snapshot_file: Mutex<Option<Arc<DataFile>>>,
    cpu: Cpu,
    workers: Workers<Worker>,
    parallel_from: u64,
    pub context: Context,
    disk_is_low: AtomicBool,
    parallel_layers: AtomicUsize,
}

/// A thread's working memory.
#[derive(Default)]
struct Worker {
    /// What it has found of the layer, except for the first states, which are in `keys`.
    summary: Summary,
    keys: AnyBuffers,
    links: Vec<Link>,
    buffer: Vec<u64>,
    /// The words of some blocks, on their way to another process.
    gathered: Vec<u64>,
    /// The ranks of the states to expand next.
    ranks: Vec<u64>,
    /// The word and the bit of each of their successors.
    successors: Vec<(usize, u64)>,
    frames: Frames,
}

/// Which way a search follows moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    /// In a space that cannot move back, every state not yet seen is expanded to see if it has a move
    /// into the frontier. The search must then have [turned back](BitmapEngine::turn_back).
    Backward,
}

impl Direction {
    fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

impl<'a> BitmapEngine<'a> {
    /// See [`Searchable::bitmap_engine`](super::Searchable::bitmap_engine). `space` and `typed` are
    /// the same space.
    pub(super) fn with_keys<K: Key>(
        space: &'a dyn DynSpace,
        typed: &'a dyn Space<Key = K>,
        sources: Option<&[Vec<DynKey>]>,
        options: &Options,
    ) -> Result<Self, Error> {
        Self::new(space, Loops::new(typed).map(|loops| Box::new(loops) as _), sources, options)
    }

    fn new(
        space: &'a dyn DynSpace,
        loops: Option<Box<dyn KeyLoops + 'a>>,
        sources: Option<&[Vec<DynKey>]>,
        options: &Options,
    ) -> Result<Self, Error> {
        let (loops, ranking) = loops.zip(space.ranking()).ok_or_else(|| {
            let need = "the bitmap engine needs a perfect ranking of the states";
            let lack = "this puzzle has none, or too many states to number";
            Error::Unsupported(format!("{need}, and {lack}: use the table engine"))
        })?;
        let word_moves = loops.has_word_moves().then(|| space.word_moves()).flatten();
        let block_words = word_moves.as_deref().map(DynWordMoves::block_words);
        if block_words.is_some_and(|words| !(1..=MOST_SHARD_WORDS).contains(&words)) {
            return Err(Error::Unsupported("the space's blocks have no usable size".to_owned()));
        }
        let whole = Grid::new(ranking.rank_count(), block_words);
        let split =
            word_moves.as_deref().and_then(DynWordMoves::first_colour_blocks).filter(|&block| {
                let has_one_colour = |states: &Vec<DynKey>| {
                    let ranks = states.iter().filter_map(|state| ranking.checked_rank(state));
                    let colours: Vec<_> =
                        ranks.map(|rank| rank < whole.first_rank(block)).collect();
                    colours.windows(2).all(|pair| pair[0] == pair[1])
                };
                sources.is_some_and(|sources| sources.iter().all(has_one_colour))
            });
        let grids = split.map_or([whole; 2], |block| whole.split_at(block));
        let costs = ranking.costs();
        let table_bytes = word_moves.as_deref().map_or(0, DynWordMoves::table_bytes)
            + costs.map_or(0, |costs| costs.table_bytes);
        let code_bits = options.table.map_or(0, |plan| {
            codes::bits_per_rank(coding(plan.keep, space.kind().is_undirected()), split.is_some())
        });
        let workers = Workers::new(options.threads, Worker::default);
        let share = Share::new(&options.cluster, grids[0].shards());
        Ok(Self {
            share,
            fills_planes: options.max_depth.is_none(),
            remote_window: Mutex::default(),
            space,
            loops,
            ranking,
            word_moves,
            costs,
            is_coloured: split.is_some(),
            grids,
            plan: Plan::new(
                (&grids, share, code_bits),
                space.key_words(),
                table_bytes,
                workers.size(),
                options,
            ),
            segment: Mutex::default(),
            window: Mutex::default(),
            snapshot_bytes: 0.into(),
            snapshot_file: Mutex::default(),
            cpu: if options.tuning.portable { Cpu::Portable } else { Cpu::fastest() },
            workers,
            parallel_from: options.tuning.parallel_from,
            context: Context::default(),
            disk_is_low: false.into(),
            parallel_layers: 0.into(),
        })
    }

    /// Whether a search back from reached states finds only reached ones.
    pub fn stays_within_reach(&self) -> bool {
        self.space.kind().is_undirected() || self.has_word_moves()
    }

    /// Whether its planes fit in memory.
    pub fn fits(&self) -> bool {
        self.plan.placement == Placement::Resident
    }

    /// Locks the work directory for `question`, if the options give one.
    pub fn open(mut self, question: Question, options: &Options) -> Result<Self, Error> {
        // A halt leaves resident planes and stored ones in different states, so all have the same kind.
        let cluster = &options.cluster;
        let checked = self.plan.check().map_err(Into::into);
        if cluster.agree_on_error(checked.and_then(|()| cluster.any(!self.fits())))? {
            self.plan.evict();
        }
        self.fills_planes &= !matches!(question, Question::Solve { .. });
        let subject = || Subject::new(question, self.space, Engine::Bitmap);
        self.context = Context::new(options, subject)?;
        if let Some(moves) = &self.word_moves {
            // `solve` needs the spare memory for its snapshots.
            let share = if matches!(question, Question::Solve { .. }) { 8 } else { 2 };
            self.plan.spare -= moves.take_spare_bytes(self.plan.spare / share);
        }
        Ok(self)
    }

    pub fn threads(&self) -> usize {
        self.workers.size()
    }

    pub fn has_word_moves(&self) -> bool {
        self.word_moves.is_some()
    }

    /// The blocks of one plane, and the words in each.
    pub fn plane_size(&self) -> (usize, usize) {
        (self.grids[0].blocks().len(), self.grids[0].block_words)
    }

    /// The nanoseconds that the space expects for a layer from `width` states in so many `blocks`:
    /// a state at a time, and by word moves. A way that is not open takes forever.
    pub fn layer_times(&self, costs: &Costs, width: f64, blocks: f64) -> [f64; 2] {
        let words = blocks * self.grids[0].block_words as f64;
        let may_alternate = self.fits() && !self.is_coloured && self.share.is_whole();
        let may_use_states = !self.has_word_moves() || may_alternate;
        [
            may_use_states.then_some(width * costs.ranked_state + words * SCAN_TIME),
            self.has_word_moves().then_some(words * costs.word),
        ]
        .map(|time| time.unwrap_or(f64::INFINITY))
    }

    /// The most states that a search is expected to find.
    pub fn expected_states(&self) -> u64 {
        *self.ranking.reachable().end()
    }

    /// The rank of `state`, unless it has none and so is out of reach.
    pub fn rank(&self, state: &DynKey) -> Option<u64> {
        self.ranking.checked_rank(state)
    }

    /// The state with `rank`, which the search has reached.
    pub fn unrank(&self, rank: u64) -> Result<DynKey, Error> {
        self.ranking.unrank(rank).ok_or_else(|| broken_ranking(rank))
    }

    /// Replaces `ranks` by those of the distinct successors of the state with `rank`.
    pub fn successor_ranks(
        &self,
        buffers: &mut AnyBuffers,
        rank: u64,
        ranks: &mut Vec<u64>,
    ) -> Result<(), Error> {
        self.loops.successor_ranks(buffers, rank, ranks)
    }

    /// The beginning of a search from the ascending `ranks`. It takes little memory until it
    /// advances.
    pub fn first_balls(&self, ranks: &[u64]) -> SearchResult<Balls> {
        let in_second = ranks.first().is_some_and(|&rank| self.grids[0].locate(rank).is_none());
        let (colour, encoder) =
            (usize::from(in_second), PlaneEncoder::new(self.context.store.as_ref())?);
        let grid = &self.grids[colour];
        let places: Vec<_> =
            ranks.iter().filter_map(|&r| Some((grid.locate(r)?, r % 64))).collect();
        let shards = places.chunk_by(|first, second| first.0.0 == second.0.0);
        for places in shards.filter(|places| self.share.has(places[0].0.0)) {
            let mut words = vec![0; grid.shard_words()];
            places.iter().for_each(|&((_, word), place)| words[word] |= 1 << place);
            encoder.put(places[0].0.0, &words, &mut Frames::default())?;
        }
        let inner = Plane::new(colour ^ usize::from(self.is_coloured), EncodedPlane::default());
        Ok(Balls::new(inner, Plane::new(colour, encoder.finish()?)))
    }

    /// Adds a layer to `balls`, whose frontier has `width` states. If it is halted they are as they
    /// were, unless there is no store to save them in.
    pub fn advance(
        &self,
        balls: &mut Balls,
        width: u64,
        direction: Direction,
        request: SummaryRequest,
    ) -> SearchResult<Summary> {
        self.load_planes(balls)?;
        let in_use = || self.unite(self.blocks_in_use(&balls.outer));
        let frontier = &balls.frontier.take().map_or_else(in_use, Ok)?;
        let (engine, gained, blocks) = (self, self.no_blocks(), frontier.count());
        let word_moves = self.word_moves.as_deref().filter(|_| {
            let times = |costs| self.layer_times(costs, width as f64, blocks as f64);
            self.costs.as_ref().map(times).is_none_or(|[by_states, by_words]| by_words <= by_states)
        });
        let work = match word_moves {
            Some(_) => blocks as u64 * (BLOCK_WORK + self.grids[0].block_words as u64 / 8),
            None => width,
        };
        let parallelism = self.parallelism(work);
        let (top, listing) = (request.top, self.listing(balls, request.top)?);
        let request =
            SummaryRequest { top: if listing == Listing::During { top } else { 0 }, ..request };
        let mut summary = self.summarise(request.top, || match word_moves {
            Some(moves) => {
                let gained = &gained;
                WordStep { engine, moves, direction, request, parallelism, frontier, gained }
                    .run(balls, blocks)
            }
            None => {
                StateStep { engine, direction, request, parallelism, frontier, gained: &gained }
                    .run(balls)
            }
        })?;
        std::mem::swap(&mut balls.inner, &mut balls.outer);
        balls.frontier = Some(self.unite(gained)?);
        balls.unreached.iter_mut().for_each(|it| it[balls.outer.colour] -= summary.states);
        let is_early = balls.unreached.is_some_and(|it| it[0] >= top as u64);
        if listing == Listing::Afterwards && !is_early {
            summary.first =
                Frontier::new(self, balls).first_states(summary.states, direction, top)?;
        }
        self.parallel_layers.fetch_add((parallelism == Parallelism::AllWorkers).into(), Relaxed);
        Ok(summary)
    }

    /// Those of the ascending `ranks` that the search of `balls` has reached, in order.
    pub fn reached(&self, balls: &Balls, ranks: &[u64]) -> SearchResult<Vec<u64>> {
        let mut reached = Vec::new();
        for plane in self.planes_of(balls) {
            reached.extend(plane.select(&self.grids[plane.colour], ranks)?);
        }
        let mut reached = self.context.cluster.gather(reached)?.concat();
        reached.sort_unstable();
        Ok(reached)
    }

    /// Those of `ranks` that `snapshot` has, in the same order. It is quickest if they ascend.
    pub fn recorded(&self, snapshot: &Plane, ranks: &[u64]) -> Result<Vec<u64>, Error> {
        snapshot.select(&self.grids[snapshot.colour], ranks)
    }

    /// The planes that together hold every state reached.
    fn planes_of<'b>(&self, balls: &'b Balls) -> impl Iterator<Item = &'b Plane> + use<'b> {
        std::iter::once(&balls.outer).chain(self.is_coloured.then_some(&balls.inner))
    }

    /// Checks the limits in the middle of a layer of word moves. Part of such a layer cannot be undone
    /// in resident planes, so with a store the layer is finished, which is quicker than saving it.
    fn check_limits_midway(&self) -> SearchResult {
        if self.fits() && self.context.has_store() { Ok(()) } else { self.context.check_limits() }
    }

    fn no_blocks(&self) -> Flags {
        Flags::new(self.grids[1].blocks().end)
    }

    /// Whether another process holds `block` of `grid`.
    #[inline]
    fn is_remote(&self, grid: &Grid, block: usize) -> bool {
        !self.share.has(grid.locate_block(block).0)
    }

    /// This process's blocks of `plane` that can have a bit set.
    fn blocks_in_use(&self, plane: &Plane) -> Flags {
        let (grid, blocks) = (&self.grids[plane.colour], self.no_blocks());
        let shards = (0..grid.shards()).filter(|&shard| plane.may_have(shard));
        shards.flat_map(|shard| grid.blocks_of(shard)).for_each(|block| blocks.add(block));
        blocks
    }

    /// Who takes part in about as much `work` as expanding that many states.
    fn parallelism(&self, work: u64) -> Parallelism {
        let is_shared = self.workers.size() > 1 && work >= self.parallel_from;
        if is_shared { Parallelism::AllWorkers } else { Parallelism::CallingThread }
    }

    /// Who takes part in a pass over this many `shards`.
    fn parallelism_for(&self, shards: usize) -> Parallelism {
        self.parallelism((shards * self.grids[0].shard_words()) as u64 / 8)
    }
}
