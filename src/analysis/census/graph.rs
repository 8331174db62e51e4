//! A component written out as lists of neighbours, for the questions that search it many times: its
//! [diameter](super::diameter), and its distances to [every goal](super::goals).

use hashbrown::HashMap;

use super::worker::{MarkedSet, Worker};
use super::{Question, Resources, diameter, goals};
use crate::analysis::adjacency::Adjacency;
use crate::analysis::breadth_first::BreadthFirst;
use crate::engine::{Limit, SearchResult};
use crate::space::piece_sets::Explorer;
use crate::space::universe::Tally;

/// The memory of a layout without its moves, and what each thread adds to that.
const LAYOUT_BYTES: u64 = 72;
const THREAD_BYTES: u64 = 8;
/// The memory of a move, in a list that doubles.
const MOVE_BYTES: u64 = 8;
/// A component with at least one layout in so many of its set is numbered by an array, not by hashing.
const DENSE: u64 = 8;
/// The layouts between two checks of the limits.
const BATCH: usize = 1 << 12;

pub(super) struct Graph {
    pub adjacency: Adjacency,
    /// The layout of each node.
    pub layouts: Vec<u64>,
    /// For the identity and then each symmetry, whether it maps the component onto itself.
    pub fixing: Vec<bool>,
}

/// What `question` asks of the component of `seed`, which has `size` layouts, and of its symmetric
/// images. Whatever cannot match the figures that are `known` may be left out.
pub(super) fn survey(
    (set, worker): (&MarkedSet, &mut Worker),
    (seed, size): (u64, u64),
    question: &Question,
    known: &Tally,
    resources: Resources,
) -> SearchResult<Tally> {
    let (mut found, has_diameter) =
        (Tally::default(), question.diameter && size > known.diameter as u64);
    if has_diameter || question.goals {
        let threads = resources.threads.at_most(size as usize / BATCH + 1);
        let resources = Resources { threads, ..resources };
        let graph = Graph::new(&mut *worker.explorer, set.layouts, (seed, size), resources)?;
        if has_diameter {
            diameter::find(&graph, known, worker, resources, &mut found)?;
        }
        if question.goals {
            goals::measure(&graph, known, worker, resources, &mut found)?;
        }
    }
    Ok(found)
}

impl Graph {
    fn new(
        explorer: &mut dyn Explorer,
        set_layouts: u64,
        (seed, size): (u64, u64),
        resources: Resources,
    ) -> SearchResult<Self> {
        let fixed =
            size.saturating_mul(LAYOUT_BYTES + THREAD_BYTES * resources.threads.count() as u64);
        let room = resources.bytes.checked_sub(fixed).filter(|_| size < u32::MAX.into());
        let most_moves = room.ok_or(Limit::Memory)? / MOVE_BYTES;
        let (mut search, mut numbers) = (BreadthFirst::new(seed), Numbers::new(size, set_layouts));
        *numbers.of(seed) = 0;
        let mut unused = 1;
        let mut adjacency = Adjacency { starts: vec![0], neighbours: Vec::new() };
        while !search.is_done() {
            if adjacency.nodes().is_multiple_of(BATCH) {
                resources.context.check_limits()?;
            }
            let successors = |layout: &[u64], out: &mut _| explorer.successors(layout, out);
            search.expand(1, successors, |layout| {
                let number = numbers.of(layout);
                *number = unused.min(*number);
                adjacency.neighbours.push(*number);
                let is_new = *number == unused;
                unused += u32::from(is_new);
                is_new
            });
            adjacency.starts.push(adjacency.neighbours.len());
            if adjacency.neighbours.len() as u64 > most_moves {
                return Err(Limit::Memory.into());
            }
        }
        let mut images = vec![seed];
        explorer.images(&[seed], &mut images);
        let fixing = images.iter().map(|&image| *numbers.of(image) != u32::MAX).collect();
        Ok(Self { adjacency, layouts: search.into_nodes(), fixing })
    }

    /// The layouts that lie at `distance`, where each node has one of `distances`.
    pub fn layouts_at(&self, distances: &[u32], distance: u32) -> Vec<u64> {
        self.layouts.iter().zip(distances).filter(|it| *it.1 == distance).map(|it| *it.0).collect()
    }
}

/// The node of each layout of a component, and `u32::MAX` for any other layout.
enum Numbers {
    Array(Vec<u32>),
    Hashed(HashMap<u64, u32>),
}

impl Numbers {
    fn new(size: u64, set_layouts: u64) -> Self {
        match size * DENSE >= set_layouts {
            true => Self::Array(vec![u32::MAX; set_layouts as usize]),
            false => Self::Hashed(HashMap::with_capacity(size as usize + 8)),
        }
    }

    #[inline]
    fn of(&mut self, layout: u64) -> &mut u32 {
        match self {
            Self::Array(numbers) => &mut numbers[layout as usize],
            Self::Hashed(numbers) => numbers.entry(layout).or_insert(u32::MAX),
        }
    }
}
