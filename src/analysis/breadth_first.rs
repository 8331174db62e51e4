//! A small breadth-first search on one thread, for graphs that need no engine.

/// The nodes found so far, in breadth-first order. The caller remembers which nodes it has seen, in
/// a hash table or an array as suits the graph.
#[derive(Default)]
pub(crate) struct BreadthFirst<N> {
    nodes: Vec<N>,
    /// How many of the nodes are expanded.
    expanded: usize,
    /// The depth of the next node to expand, and where its layer ends.
    depth: u32,
    layer_end: usize,
    successors: Vec<N>,
}

impl<N: Copy> BreadthFirst<N> {
    /// A search from `start`, which the caller must count as seen.
    pub fn new(start: N) -> Self {
        Self { nodes: vec![start], expanded: 0, depth: 0, layer_end: 1, successors: Vec::new() }
    }

    /// Begins another search in the same memory, from all of `sources`.
    pub fn restart(&mut self, sources: &[N]) {
        self.nodes.clear();
        self.nodes.extend_from_slice(sources);
        (self.expanded, self.depth, self.layer_end) = (0, 0, sources.len());
    }

    pub fn into_nodes(self) -> Vec<N> {
        self.nodes
    }

    /// Every node found, the nearest first.
    pub fn nodes(&self) -> &[N] {
        &self.nodes
    }

    /// The distance from the start of the next node to expand.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn is_done(&self) -> bool {
        self.expanded == self.nodes.len()
    }

    /// Expands the rest of the current layer, or the next `most` nodes of it, and returns how many
    /// new nodes that found.
    ///
    /// `successors` appends the successors of a batch of nodes. `is_new` is then called with each
    /// in turn: it marks the node as seen, and says whether it was unseen.
    #[inline]
    pub fn expand(
        &mut self,
        most: usize,
        successors: impl FnOnce(&[N], &mut Vec<N>),
        mut is_new: impl FnMut(N) -> bool,
    ) -> usize {
        let count = most.min(self.layer_end - self.expanded);
        self.successors.clear();
        successors(&self.nodes[self.expanded..][..count], &mut self.successors);
        // Whether a node is new is hard to predict, so the loop does not branch on it.
        let (found, mut new) = (self.successors.as_mut_slice(), 0);
        for index in 0..found.len() {
            let node = found[index];
            found[new] = node;
            new += usize::from(is_new(node));
        }
        self.nodes.extend_from_slice(&found[..new]);
        self.expanded += count;
        if self.expanded == self.layer_end {
            (self.depth, self.layer_end) = (self.depth + 1, self.nodes.len());
        }
        new
    }
}
