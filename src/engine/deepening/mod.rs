//! Iterative deepening: finds the first path of a given length in a [`Tree`].
//!
//! The top of the tree is cut into tasks, in the order of moves. A path counts only once every
//! earlier task has failed, so any number of threads gives the same one.

mod descent;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use self::descent::{Descent, Stack};
use super::{DynKey, Options, Parallelism, SearchResult, StopCheck, Workers, lock};
use crate::space::tree::Tree;

/// An iteration that is expected to generate fewer nodes runs on the calling thread.
const PARALLEL_FROM: u64 = 50_000;
/// Subtrees differ greatly in size, so each thread needs many tasks, of many subtrees.
const TASKS_PER_THREAD: usize = 128;
const SUBTREES_PER_TASK: usize = 16;
/// The most of an iteration's expected nodes, as a fraction, that go into cutting it into tasks.
const SERIAL_SHARE: u64 = 200;

/// The workers of one question, and the nodes that they have generated.
pub(crate) struct Deepening {
    workers: Workers<Stack>,
    stop: StopCheck,
    key_words: usize,
    /// The memory of each worker's stack, and of the top of the tree.
    stack_bytes: u64,
    parallel_from: u64,
    nodes: AtomicU64,
}

/// One search for a path.
pub(crate) struct Iteration<'a> {
    pub tree: &'a dyn Tree,
    pub from: &'a DynKey,
    /// Its moves, of which there is at least one. No path to a goal is shorter.
    pub length: usize,
    /// About how many nodes it will generate.
    pub expected: u64,
    /// Told of the nodes that were generated since it was last called, on any thread. If it gives
    /// true, the iteration is abandoned.
    pub spend: &'a (dyn Fn(u64) -> bool + Sync),
    /// Called on the calling thread every so often.
    pub report: &'a (dyn Fn() + Sync),
}

/// How an iteration ended.
pub(crate) enum Finding {
    /// The states of the path whose moves come first, with both its ends.
    Path(Vec<DynKey>),
    Nothing,
    Abandoned,
}

impl Deepening {
    /// Its stacks take at most `bytes` together.
    pub fn new(options: &Options, stop: StopCheck, key_words: usize, bytes: u64) -> Self {
        let workers = Workers::new(options.threads, Stack::default);
        let stack_bytes = bytes / (workers.size() as u64 + 1);
        // Tests lower the engines' threshold, and mean this one too.
        let parallel_from = PARALLEL_FROM.min(options.tuning.parallel_from.saturating_mul(25));
        Self { workers, stop, key_words, stack_bytes, parallel_from, nodes: 0.into() }
    }

    pub fn threads(&self) -> usize {
        self.workers.size()
    }

    /// The nodes generated so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The bound that `tree` has for `state`.
    pub fn bound(tree: &dyn Tree, state: &DynKey) -> usize {
        tree.root(state.words(), &mut vec![0; tree.node_words()])
    }

    pub fn run(&self, iteration: &Iteration) -> SearchResult<Finding> {
        let &Iteration { tree, from, length, expected, spend, report } = iteration;
        let (words, caller) = (tree.node_words(), std::thread::current().id());
        let descent = Descent::new(tree, self.stack_bytes);
        // Tasks from this one on need not be finished.
        let needless = AtomicUsize::new(usize::MAX);
        let go_on = |task: usize, nodes: u64| {
            self.nodes.fetch_add(nodes, Relaxed);
            if spend(nodes) {
                needless.store(0, Relaxed);
            }
            (std::thread::current().id() == caller).then(report);
            self.stop.check().map(|()| task < needless.load(Relaxed))
        };

        // 1. Expand whole layers, until there are enough subtrees to share out.
        let (mut root, mut top) = (vec![0; words], Stack::default());
        tree.root(from.words(), &mut root);
        let tasks = TASKS_PER_THREAD * self.threads();
        let (width, nodes) = match self.threads() > 1 && expected >= self.parallel_from {
            true => (tasks * SUBTREES_PER_TASK, (expected / SERIAL_SHARE).max(tasks as u64)),
            false => (1, 0),
        };
        let (depth, nodes) = descent.spread(&mut top, &root, length - 1, (width, nodes));
        self.nodes.fetch_add(nodes, Relaxed);
        spend(nodes);
        let subtrees = top.nodes_at(depth);
        let size = (subtrees.len() / words).div_ceil(tasks).max(1);
        let tasks = Vec::from_iter(subtrees.chunks(size * words));

        // 2. Search each part of them.
        let first = Mutex::new(None);
        self.workers.for_each(Parallelism::AllWorkers, tasks.len(), &|stack, task| {
            if task >= needless.load(Relaxed) {
                return Ok(());
            }
            let go_on = &|nodes| go_on(task, nodes);
            if let Some(found) = descent.search(stack, tasks[task], length - depth, go_on)? {
                let mut first = lock(&first);
                if first.as_ref().is_none_or(|(earlier, _)| task < *earlier) {
                    *first = Some((task, found));
                    needless.fetch_min(task + 1, Relaxed);
                }
            }
            Ok(())
        })?;

        // 3. Join the path within the task to the path that leads to it.
        let is_abandoned = needless.into_inner() == 0;
        let first = lock(&first).take().filter(|(task, _)| *task == 0 || !is_abandoned);
        let Some((task, (subtree, below))) = first else {
            return Ok(if is_abandoned { Finding::Abandoned } else { Finding::Nothing });
        };
        let (_, above) = top.path_to(depth, task * size + subtree, words);
        let key = |node: &[u64]| {
            let mut key = vec![0; self.key_words];
            tree.key(node, &mut key);
            DynKey::from_words(&key)
        };
        Ok(Finding::Path(above.chunks(words).chain(below.chunks(words).skip(1)).map(key).collect()))
    }

    /// Fails once the time is up or the search is interrupted.
    pub fn check_limits(&self) -> SearchResult {
        self.stop.check()
    }
}
