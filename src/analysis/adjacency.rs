//! A graph in memory as adjacency lists, and the distances in it.

use super::breadth_first::BreadthFirst;
use crate::engine::SearchResult;

/// The nodes that are expanded together.
const BATCH: usize = 256;
/// A list of at most so many neighbours is copied as if it had just so many, which takes no call.
const SHORT: usize = 32;

/// A graph whose nodes are numbered from zero. It takes eight bytes a node and four an edge.
pub(crate) struct Adjacency {
    /// Where each node's neighbours begin, and where the last node's end.
    pub starts: Vec<usize>,
    pub neighbours: Vec<u32>,
}

impl Adjacency {
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// The neighbours of `node`.
    #[inline]
    pub fn of(&self, node: usize) -> &[u32] {
        &self.neighbours[self.starts[node]..self.starts[node + 1]]
    }

    #[inline]
    fn append_neighbours(&self, node: usize, out: &mut Vec<u32>) {
        let count = self.of(node).len();
        match self.neighbours[self.starts[node]..].first_chunk::<SHORT>() {
            Some(padded) if count <= SHORT => {
                out.extend_from_slice(padded);
                out.truncate(out.len() - SHORT + count);
            }
            _ => out.extend_from_slice(self.of(node)),
        }
    }
}

/// The distances from one node, in memory that the next search reuses.
#[derive(Default)]
pub(crate) struct Distances {
    /// The distance of each node, or `u32::MAX` if it cannot be reached.
    pub to: Vec<u32>,
    search: BreadthFirst<u32>,
}

impl Distances {
    /// Finds the distances from `source`, and returns the greatest. `check` can stop the search.
    pub fn measure(
        &mut self,
        graph: &Adjacency,
        source: usize,
        check: &dyn Fn() -> SearchResult,
    ) -> SearchResult<u32> {
        self.measure_from(graph, &[source as u32], check)
    }

    /// The same from the nearest of some distinct `sources`.
    pub fn measure_from(
        &mut self,
        graph: &Adjacency,
        sources: &[u32],
        check: &dyn Fn() -> SearchResult,
    ) -> SearchResult<u32> {
        self.to.clear();
        self.to.resize(graph.nodes(), u32::MAX);
        let (distances, search) = (self.to.as_mut_slice(), &mut self.search);
        sources.iter().for_each(|&source| distances[source as usize] = 0);
        search.restart(sources);
        for batch in 0_usize.. {
            if batch % 16 == 0 {
                check()?;
            }
            let further = search.depth() + 1;
            let neighbours = |nodes: &[u32], out: &mut Vec<u32>| {
                nodes.iter().for_each(|&node| graph.append_neighbours(node as usize, out));
            };
            let found = search.expand(BATCH, neighbours, |node| {
                let known = distances[node as usize];
                distances[node as usize] = known.min(further);
                known == u32::MAX
            });
            // In a shallow graph most nodes lie in the last layers, which then need not be expanded.
            if found > 0 && search.nodes().len() == graph.nodes() {
                return Ok(further);
            } else if search.is_done() {
                break;
            }
        }
        Ok(search.depth() - 1)
    }
}
