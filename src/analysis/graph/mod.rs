//! The state graph itself, with a number for each state.
//!
//! States are numbered in breadth-first order: the start is 0, and the new successors of each state
//! in turn follow in the puzzle's order of moves. So the numbers do not depend on threads, engines,
//! symmetry or keys. Edges are not stored: they are generated again when they are asked for.

mod distances;
mod index;
pub mod layout;
mod states;

use std::ops::Range;
use std::time::Instant;

use rayon::prelude::*;

use self::index::Index;
use self::states::{Edges, KeyedStates, States};
use super::{Event, Limit, Options, Phase, Progress};
use crate::engine::{SearchResult, StopCheck};
use crate::space::sketch::Sketch;
use crate::space::{Key, Picture, Space};

/// The number of a state.
pub type Node = u32;

/// The states that one worker expands at a time.
const CHUNK: usize = 256;
/// The most successors that wait for their numbers, at the greatest degree seen so far.
const WAITING_SUCCESSORS: usize = 1 << 16;
/// The distance of a state that cannot reach the goal.
const UNSOLVABLE: u32 = u32::MAX;

/// A numbered graph, whatever its keys are.
pub trait StateGraph: Send + Sync {
    /// How many states it has.
    fn nodes(&self) -> Node;

    /// The fewest moves from the start.
    fn depth(&self, node: Node) -> usize;

    /// The fewest moves to the goal, if it can be reached. The graph must have been measured.
    fn distance(&self, node: Node) -> Option<u32>;

    /// The distinct successors other than `node` itself, in the order of moves.
    fn targets(&self, node: Node) -> Vec<Node>;

    /// Passes each edge out of `nodes` to `visit`, in the order of [`targets`](Self::targets): its two
    /// ends, and its [`move_name`](Self::move_name).
    fn visit_edges(&self, nodes: Range<Node>, visit: &mut dyn FnMut(Node, Node, &str));

    /// Each node's image under a symmetry that mirrors the graph onto itself, if there is one.
    fn mirror(&self) -> Option<Vec<Node>>;

    /// The move along an edge, as it is played on the board of `source`.
    fn move_name(&self, source: Node, target: Node) -> String;

    fn picture(&self, node: Node) -> Picture;

    /// Turns `picture`, which is that of another node, into that of `node`.
    fn redraw(&self, node: Node, picture: &mut Picture);

    fn sketch(&self, node: Node) -> Sketch;

    /// The board that the first move of `path` leaves, and the second move, if there is one, as it
    /// is played there. It is `None` if that board is just the one that the state has on its own.
    fn arrival(&self, path: &[Node]) -> Option<(Sketch, String)>;
}

/// Every reachable state of a space. Beside its [`Index`], a state costs 4 bytes.
pub struct Graph<'a, K> {
    states: KeyedStates<'a, K>,
    /// The first node past each layer.
    layer_ends: Vec<Node>,
    distances: Vec<u32>,
}

/// What a graph of so many `states` and `layers` takes, or `None` if they are too many to number.
pub fn bytes_for<K: Key>(states: u64, layers: usize) -> Option<u64> {
    let waiting = 4 * WAITING_SUCCESSORS * size_of::<K>();
    let fixed = (waiting + layers * size_of::<Node>()) as u64;
    (states < u64::from(UNSOLVABLE))
        .then(|| fixed + Index::<K>::bytes_for(states) + 4 * states + states / 8)
}

impl<'a, K: Key> Graph<'a, K> {
    /// Numbers `space` on the current rayon pool. An enumeration has found these `layers`, so all
    /// the memory is taken at once, and [`bytes_for`] tells how much.
    pub fn new(
        space: &'a dyn Space<Key = K>,
        layers: &[u64],
        options: &Options,
    ) -> SearchResult<Self> {
        let count = layers.iter().sum();
        let bytes = bytes_for::<K>(count, layers.len()).ok_or(Limit::Memory)?;
        if bytes > options.memory_budget() {
            return Err(Limit::Memory.into());
        }
        let mut index = Index::with_capacity(count as usize).ok_or(Limit::Memory)?;
        index.insert_all(&[space.start()]);
        let (mut states, layer_ends) = (KeyedStates { space, index }, layer_ends(layers));
        let watch = Watch::new(options, &layer_ends);
        number(&mut states, &layer_ends, &|depth, done| watch.report(Phase::Forward, depth, done))?;
        assert_eq!(states.count() as u64, count, "the enumeration found as many states");
        Ok(Self { states, layer_ends, distances: Vec::new() })
    }

    /// Finds each state's distance to the goal, on the current rayon pool.
    pub fn measure(&mut self, options: &Options) -> SearchResult {
        let watch = Watch::new(options, &self.layer_ends);
        let report = |depth, done| watch.report(Phase::Backward, depth, done);
        self.distances = distances::to_goal(&self.states, &report)?;
        Ok(())
    }

    pub fn nodes(&self) -> Node {
        self.states.count() as Node
    }

    pub fn key(&self, node: Node) -> K {
        self.states.key(node)
    }

    pub fn depth(&self, node: Node) -> usize {
        self.layer_ends.partition_point(|&end| end <= node)
    }

    pub fn distance(&self, node: Node) -> Option<u32> {
        Some(self.distances[node as usize]).filter(|&distance| distance != UNSOLVABLE)
    }

    pub fn targets(&self, node: Node) -> Vec<Node> {
        self.states.targets(node)
    }

    pub fn visit_edges(&self, nodes: Range<Node>, visit: &mut dyn FnMut(Edges<K>)) {
        self.states.visit_edges(nodes, visit);
    }

    pub fn mirror(&self) -> Option<Vec<Node>> {
        self.states.mirror()
    }
}

/// Reports the depth reached and the number of states done, and fails once it is time to stop.
type Report<'a> = &'a dyn Fn(usize, usize) -> SearchResult;

fn layer_ends(layers: &[u64]) -> Vec<Node> {
    let ends = layers.iter().scan(0, |end, &width| {
        *end += width as Node;
        Some(*end)
    });
    ends.collect()
}

/// The observer and the limits of a pass over all the states.
struct Watch<'a> {
    options: &'a Options,
    stop: StopCheck,
    total: Option<u64>,
}

impl<'a> Watch<'a> {
    fn new(options: &'a Options, layer_ends: &[Node]) -> Self {
        let total = layer_ends.last().map(|&end| u64::from(end));
        Self { options, stop: StopCheck::new(options, Instant::now()), total }
    }

    /// See [`Report`].
    fn report(&self, phase: Phase, depth: usize, done: usize) -> SearchResult {
        let (states, total) = (done as u64, self.total);
        let event = Event::Progress(Progress::new(phase, depth, states, total));
        self.options.observer.iter().for_each(|observer| observer(&event));
        self.stop.check()
    }
}

/// Workers find the successors that are new, and the calling thread numbers them in order.
fn number(states: &mut dyn States, layer_ends: &[Node], report: Report) -> SearchResult {
    let (mut expanded, mut degree) = (0, 1);
    while expanded < states.count() {
        let end = states.count().min(expanded + WAITING_SUCCESSORS.div_ceil(degree));
        let expand = |chunk| {
            let first = expanded + chunk * CHUNK;
            states.unnumbered_successors(first..end.min(first + CHUNK))
        };
        let found: Vec<_> =
            (0..(end - expanded).div_ceil(CHUNK)).into_par_iter().map(expand).collect();
        report(layer_ends.partition_point(|&end| end as usize <= expanded), expanded)?;
        expanded = end;
        for successors in found {
            degree = degree.max(successors.most_moves);
            states.number(&successors);
        }
    }
    Ok(())
}
