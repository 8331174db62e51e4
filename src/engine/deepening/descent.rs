//! Depth-first search, a batch of nodes at a time.
//!
//! Bounds are looked up in tables far larger than the cache. So the search keeps a list of nodes for
//! each depth, and expands the next batch of the deepest list: the tree then fetches the entries of a
//! whole batch at once. Nodes are still reached in the order of moves.

use crate::engine::{Limit, SearchResult};
use crate::space::tree::{Children, Tree};

/// The most nodes that are expanded together.
const BATCH: usize = 256;
/// About the most nodes that are generated from one batch.
const BATCH_CHILDREN: u64 = 2048;
/// The nodes that are generated between two looks at the limits.
const CHECK_EVERY: u64 = 1 << 14;

/// The nodes that a worker holds, from the roots down.
#[derive(Default)]
pub(super) struct Stack {
    lists: Vec<List>,
    /// What the tree works in. Its nodes and parents are swapped with those of a list.
    children: Children,
}

/// The children of one batch.
#[derive(Default)]
struct List {
    nodes: Vec<u64>,
    parents: Vec<u32>,
    /// Where that batch begins in the list above.
    first_parent: usize,
    /// How many of them have been expanded.
    expanded: usize,
}

/// The number of a root, and the nodes from that root to a goal.
type Found = (usize, Vec<u64>);

impl Stack {
    pub fn nodes_at(&self, depth: usize) -> &[u64] {
        &self.lists[depth].nodes
    }

    /// The path to node `number` of the list at `depth`.
    pub fn path_to(&self, depth: usize, mut number: usize, words: usize) -> Found {
        let mut path = vec![0; (depth + 1) * words];
        for (node, list) in path.chunks_mut(words).zip(&self.lists).rev() {
            node.copy_from_slice(&list.nodes[number * words..][..words]);
            number = list.parents.get(number).map_or(number, |&it| list.first_parent + it as usize);
        }
        (number, path)
    }

    fn begin(&mut self, roots: &[u64]) {
        self.lists.resize_with(self.lists.len().max(1), List::default);
        self.lists[0] = List { nodes: roots.to_vec(), ..List::default() };
    }

    fn bytes(&self) -> u64 {
        let bytes = |list: &List| 8 * list.nodes.capacity() + 4 * list.parents.capacity();
        self.lists.iter().map(|list| (size_of::<List>() + bytes(list)) as u64).sum()
    }

    /// Makes the children of the next `count` nodes at `depth` the list below, and gives how many were
    /// generated.
    fn expand(&mut self, tree: &dyn Tree, depth: usize, count: usize, left: usize) -> u64 {
        let Self { lists, children } = self;
        lists.resize_with(lists.len().max(depth + 2), List::default);
        let ([.., above], [below, ..]) = lists.split_at_mut(depth + 1) else {
            unreachable!("there are lists down to one below the depth");
        };
        let mut swap = |children: &mut Children| {
            std::mem::swap(&mut children.nodes, &mut below.nodes);
            std::mem::swap(&mut children.parents, &mut below.parents);
        };
        swap(children);
        children.nodes.clear();
        children.parents.clear();
        let words = tree.node_words();
        tree.expand(&above.nodes[above.expanded * words..][..count * words], left, children);
        swap(children);
        (below.first_parent, below.expanded) = (above.expanded, 0);
        above.expanded += count;
        std::mem::take(&mut children.generated)
    }
}

/// Searches of one tree, each in a stack of limited size.
pub(super) struct Descent<'a> {
    tree: &'a dyn Tree,
    words: usize,
    stack_bytes: u64,
}

impl<'a> Descent<'a> {
    pub fn new(tree: &'a dyn Tree, stack_bytes: u64) -> Self {
        Self { tree, words: tree.node_words(), stack_bytes }
    }

    /// Expands whole layers from `root`, of a path whose first move leaves `left` more. It stops
    /// before the last move, or at a layer of `width` nodes, or once it has generated `most_nodes`.
    /// Gives the depth of that layer, and the nodes that it generated.
    pub fn spread(
        &self,
        stack: &mut Stack,
        root: &[u64],
        left: usize,
        (width, most_nodes): (usize, u64),
    ) -> (usize, u64) {
        stack.begin(root);
        let (mut depth, mut nodes, mut branching) = (0, 0, 1);
        loop {
            let count = stack.nodes_at(depth).len() / self.words;
            let next_bytes = (16 * self.words * count) as u64 * branching;
            let is_enough = count >= width || nodes >= most_nodes || count == 0;
            if depth == left || is_enough || stack.bytes() + next_bytes > self.stack_bytes {
                return (depth, nodes);
            }
            let generated = stack.expand(self.tree, depth, count, left - depth);
            (depth, nodes, branching) =
                (depth + 1, nodes + generated, generated / count as u64 + 1);
        }
    }

    /// The first path of `length` moves from one of `roots` to a goal. `go_on` is told of the nodes
    /// that are generated, and ends the search by giving false.
    pub fn search(
        &self,
        stack: &mut Stack,
        roots: &[u64],
        length: usize,
        go_on: &dyn Fn(u64) -> SearchResult<bool>,
    ) -> SearchResult<Option<Found>> {
        stack.begin(roots);
        // A list may have twice the room that it needs.
        let room = self.stack_bytes / (length as u64 * (16 * self.words as u64 + 64));
        let (mut depth, mut nodes, mut batch) = (0, 0, 1);
        let found = loop {
            let list = &stack.lists[depth];
            let count = (list.nodes.len() / self.words - list.expanded).min(batch);
            if count == 0 && depth == 0 {
                break None;
            } else if count == 0 {
                depth -= 1;
                continue;
            } else if depth == length {
                break Some(stack.path_to(depth, 0, self.words));
            }
            let generated = stack.expand(self.tree, depth, count, length - depth - 1);
            let fitting = room.min(BATCH_CHILDREN) * count as u64 / generated.max(count as u64);
            batch = (fitting as usize).clamp(1, BATCH);
            (depth, nodes) = (depth + 1, nodes + generated);
            if nodes >= CHECK_EVERY {
                if stack.bytes() > self.stack_bytes {
                    return Err(Limit::Memory.into());
                } else if !go_on(std::mem::take(&mut nodes))? {
                    return Ok(None);
                }
            }
        };
        // A path that is found stands, whatever limit has been reached since.
        go_on(nodes).map_or_else(|halt| found.as_ref().map(drop).ok_or(halt), |_| Ok(()))?;
        Ok(found)
    }
}
