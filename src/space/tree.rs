//! The tree of move sequences that iterative deepening searches, a batch of nodes at a time.

use super::{Key, LowerBound, Space};

/// A puzzle's moves, pruned by a lower bound.
///
/// A *node* is a state with whatever makes the bounds of its children quick to find. It is a fixed
/// number of words, and a list of nodes is their words one after another. A key is given as its
/// words, from the least significant.
pub trait Tree: Send + Sync {
    fn node_words(&self) -> usize;

    /// Writes the node of a state that can reach the goal into `node`, which is zeroed, and gives
    /// its bound.
    fn root(&self, key: &[u64], node: &mut [u64]) -> usize;

    /// Writes the key of `node` into `key`, which is zeroed.
    fn key(&self, node: &[u64], key: &mut [u64]);

    /// Appends to `children` those whose bound is at most `left`, by parent and then in the order of
    /// moves. With no moves left, only goals pass. It may leave out a child if a shorter sequence of
    /// moves from the root has the same effect, or an equally long one that comes earlier.
    fn expand(&self, parents: &[u64], left: usize, children: &mut Children);

    /// 2 if every solution's length has the parity of the root's bound, and otherwise 1.
    fn step(&self) -> usize {
        1
    }

    /// About the nanoseconds that it spends on each node that it generates.
    fn node_time(&self) -> f64;
}

/// What [`Tree::expand`] fills in.
#[derive(Default)]
pub struct Children {
    pub nodes: Vec<u64>,
    /// For each, the number of its parent in the batch.
    pub parents: Vec<u32>,
    /// The children whose bound was looked at, whether they passed or not.
    pub generated: u64,
    /// Working memory, with any content.
    pub candidates: Vec<Candidate>,
}

/// A child whose bound is being looked up.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    /// The entry that is being fetched.
    pub entry: usize,
    pub parent: u32,
    /// The tree's own note of the move, and of the bound so far.
    pub action: u16,
    pub bound: u16,
}

/// The tree of any space with a bound. A node is a key, its parent's key and its bound.
pub(crate) struct KeyTree<'a, K> {
    pub space: &'a dyn Space<Key = K>,
    pub bound: &'a dyn LowerBound<K>,
}

fn read<K: Key>(words: &[u64]) -> K {
    K::from_words(|index| words[index])
}

fn node_of<K: Key>(state: K, parent: K, bound: usize) -> impl Iterator<Item = u64> {
    let words = |key: K| (0..K::WORDS).map(move |index| key.word(index));
    words(state).chain(words(parent)).chain([bound as u64])
}

impl<K: Key> Tree for KeyTree<'_, K> {
    fn node_words(&self) -> usize {
        2 * K::WORDS + 1
    }

    fn root(&self, key: &[u64], node: &mut [u64]) -> usize {
        let state = read(key);
        let bound = self.bound.bound(state);
        node.iter_mut().zip(node_of(state, state, bound)).for_each(|(it, word)| *it = word);
        bound
    }

    fn key(&self, node: &[u64], key: &mut [u64]) {
        key.copy_from_slice(&node[..K::WORDS]);
    }

    fn expand(&self, parents: &[u64], left: usize, children: &mut Children) {
        let mut successors = Vec::new();
        for (node, parent) in parents.chunks_exact(self.node_words()).zip(0..) {
            let (state, before): (K, K) = (read(node), read(&node[K::WORDS..]));
            self.space.successors(state, &mut successors);
            for next in successors.drain(..).filter(|&next| next != state && next != before) {
                children.generated += 1;
                let bound = self.bound.bound_after(state, node[2 * K::WORDS] as usize, next);
                if bound <= left && (left > 0 || self.space.is_goal(next)) {
                    children.nodes.extend(node_of(next, state, bound));
                    children.parents.push(parent);
                }
            }
        }
    }

    fn node_time(&self) -> f64 {
        30.0 + 20.0 * K::WORDS as f64
    }
}
