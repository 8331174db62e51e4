//! The symmetries of a permutation puzzle, from its definition alone.
//!
//! A symmetry rearranges the cells, perhaps as a mirror does, so that every move becomes a move. It
//! then renames the pieces so that the start is as it was. That covers declared rotations, the 48
//! of a cube, and any relabelling of points that permutes the generators.
//!
//! A reachable state is some moves from the start, and its image is the images of those moves. So
//! what a symmetry does to the moves, its *action*, says all about it, and the group is one of actions.

mod colours;
mod fold;
mod images;
mod map;
mod search;

use std::sync::{Arc, OnceLock};

use hashbrown::HashSet;

use self::fold::{Folding, Job, MAX_ORDER, MAX_PLAIN_ORDER, PASS_LANES, Signatures};
use self::images::{Chunk, Images};
use self::map::{Map, Rules};
use self::search::{Action, Actions, Search, product};
use super::definition::Definition;
use super::layout::{Cell, Layout};
use super::mover::Mover;
use super::reach::RandomElements;
use super::space::Permutations;
use super::timing;
use crate::space::{FoldingPlan, Key, Symmetries};

/// The memory for the tables of all symmetries. A puzzle with more has a subgroup of them.
const MAX_TABLE_BYTES: usize = 2 << 20;

/// The random states by which the size of classes is judged.
const SAMPLES: usize = 8;

/// Symmetries are numbered from zero, without the identity.
pub(super) struct Group {
    layout: Arc<Layout>,
    mover: Arc<Mover>,
    start: Vec<Cell>,
    actions: Actions,
    maps: Vec<Map>,
    chunks: Vec<Chunk>,
    /// These are made when they are first needed.
    images: Vec<OnceLock<Images>>,
    signatures: OnceLock<Signatures>,
    keeping_goal: OnceLock<Vec<bool>>,
}

impl Group {
    /// `None` if it finds no symmetry.
    pub fn new(
        definition: &Definition,
        layout: &Arc<Layout>,
        mover: &Arc<Mover>,
        start: Vec<Cell>,
    ) -> Option<Self> {
        let chunks = Chunk::all(layout);
        let most = most_symmetries(layout, &chunks);
        if most < 2 || mover.effects.len() < 2 {
            return None;
        }
        let rules = Rules { layout, mover, start: &start };
        let mut search = Search::new(&rules, definition);
        let actions = search.run(definition, most);
        let map = |action: &Action| search.map(&|effect| Some(action[effect].into()));
        let maps: Vec<_> = actions.elements[1..].iter().map(map).collect::<Option<_>>()?;
        drop(search);
        (!maps.is_empty()).then(|| Self {
            layout: Arc::clone(layout),
            mover: Arc::clone(mover),
            start,
            actions,
            chunks,
            images: maps.iter().map(|_| OnceLock::new()).collect(),
            maps,
            signatures: OnceLock::new(),
            keeping_goal: OnceLock::new(),
        })
    }

    /// How many symmetries it has, beside the identity.
    pub fn count(&self) -> usize {
        self.maps.len()
    }

    /// For each effect, the one that `symmetry` turns it into.
    pub fn effects_under(&self, symmetry: usize) -> Vec<u16> {
        let mut effects = vec![0; self.mover.effects.len()];
        let befores = self.actions.elements[symmetry + 1].iter();
        befores.zip(0..).for_each(|(&before, after)| effects[usize::from(before)] = after);
        effects
    }

    /// Where `symmetry` takes a cell with its content, and what that becomes.
    pub fn placing(&self, symmetry: usize) -> impl Fn(usize, Cell) -> (usize, Cell) {
        let (map, targets) = (&self.maps[symmetry], self.maps[symmetry].cells.inverse());
        move |cell, content| {
            let target = usize::from(targets.0[cell].from);
            (target, map.bring(&self.layout, target, content))
        }
    }

    #[inline]
    fn images(&self, symmetry: usize) -> &Images {
        let new = || Images::new(&self.layout, &self.chunks, &self.maps[symmetry]);
        self.images[symmetry].get_or_init(new)
    }

    fn signatures(&self) -> &Signatures {
        self.signatures.get_or_init(|| Signatures::new(self))
    }

    fn inverse(&self, symmetry: usize) -> usize {
        let actions = &self.actions.elements[1..];
        let undoes = |other: &Action| {
            other.iter().zip(0..).all(|(&it, effect)| actions[symmetry][usize::from(it)] == effect)
        };
        actions.iter().position(undoes).expect("the symmetries are a group")
    }

    /// For each symmetry, whether it fixes `goal`. Those that fix a goal out of reach need not be a
    /// group, and then none is said to.
    fn find_keeping(&self, goal: &[Cell]) -> Vec<bool> {
        let keeping = Vec::from_iter(self.maps.iter().map(|map| map.fixes(&self.layout, goal)));
        let actions = self.actions.elements.iter().zip([&true].into_iter().chain(&keeping));
        let kept: HashSet<_> = actions.filter(|(_, keeps)| **keeps).map(|it| it.0).collect();
        let is_group = kept.len() == self.actions.elements.len()
            || kept.iter().all(|first| kept.iter().all(|it| kept.contains(&product(first, it))));
        keeping.iter().map(|&keeps| keeps && is_group).collect()
    }

    /// The subgroup of `allowed` under which the table engine is fastest. A larger one has larger
    /// classes, but takes longer to fold by, above all if many of its symmetries fix a state.
    fn plan(&self, allowed: &[usize]) -> FoldingPlan {
        let (layout, mut elements) = (&*self.layout, RandomElements::new(&self.mover.effects));
        let samples =
            Vec::from_iter((0..SAMPLES).map(|_| layout.apply(elements.next(), &self.start)));
        let share_fixed = |&symmetry: &usize| {
            let fixed = samples.iter().filter(|cells| self.maps[symmetry].fixes(layout, cells));
            fixed.count() as f64 / SAMPLES as f64
        };
        let shares = Vec::from_iter(allowed.iter().map(share_fixed));
        let (plain, degree) = (timing::table_state(layout, &self.mover), self.mover.effects.len());
        let plan = |&order: &usize| {
            let others = allowed.partition_point(|&symmetry| symmetry + 1 < order);
            let fixing = 1.0 + shares[..others].iter().sum::<f64>();
            let chunks = self.chunks.len() as f64;
            let look_ups = match others {
                ..MAX_PLAIN_ORDER => others as f64 * chunks,
                // Finding the least signature takes about as long as eight chunks.
                _ => 1.5 * order.div_ceil(PASS_LANES) as f64 * (chunks + 8.0) + fixing * chunks,
            };
            // Each successor is folded, and each class is measured twice.
            let folding = timing::look_ups(layout, look_ups) * (degree + 2) as f64;
            let class_size = (others + 1) as f64 / fixing;
            let speed_up = class_size * plain / (plain + folding);
            FoldingPlan { group: allowed[..others].to_vec(), class_size, speed_up }
        };
        let best = self.actions.orders.iter().map(plan);
        best.max_by(|first, second| first.speed_up.total_cmp(&second.speed_up))
            .expect("there is one")
    }
}

/// The greatest order whose tables fit.
fn most_symmetries(layout: &Layout, chunks: &[Chunk]) -> usize {
    let image_bytes = |chunk: &Chunk| 8 * chunk.values() * Images::most_tables(layout, chunk);
    let image_bytes = chunks.iter().map(image_bytes).sum::<usize>();
    let pass_bytes = 2 * PASS_LANES * chunks.iter().map(Chunk::values).sum::<usize>();
    let fits = |&order: &usize| {
        let passes = if order > MAX_PLAIN_ORDER { order.div_ceil(PASS_LANES) } else { 0 };
        (order - 1) * image_bytes + passes * pass_bytes <= MAX_TABLE_BYTES
    };
    (1..=MAX_ORDER).rfind(fits).unwrap_or(1)
}

impl<K: Key> Permutations<K> {
    fn symmetric(&self) -> &Group {
        self.group().expect("symmetries are offered only with a group")
    }
}

impl<K: Key> Symmetries for Permutations<K> {
    fn symmetry_count(&self) -> usize {
        self.symmetric().maps.len()
    }

    fn image(&self, symmetry: usize, state: K) -> K {
        if state == self.start { state } else { self.symmetric().images(symmetry).of(state) }
    }

    fn keeps_goal(&self, symmetry: usize) -> bool {
        let group = self.symmetric();
        self.goal.is_none_or(|goal| {
            group.keeping_goal.get_or_init(|| group.find_keeping(&self.layout.unpack(goal)))
                [symmetry]
        })
    }

    fn plan_folding(&self, group: &[usize]) -> Option<FoldingPlan> {
        Some(self.symmetric().plan(group))
    }

    fn fold(&self, subgroup: &[usize], states: &mut [K]) -> bool {
        self.cpu.run(Folding { group: self.symmetric(), subgroup, job: Job::Fold(states) });
        true
    }

    fn class_sizes(&self, subgroup: &[usize], states: &[K], sizes: &mut [u32]) -> bool {
        self.cpu.run(Folding {
            group: self.symmetric(),
            subgroup,
            job: Job::Measure(states, sizes),
        });
        true
    }

    fn find_goal_images(&self, symmetry: usize, states: &[K], found: &mut Vec<K>) {
        if let Some(goal) = self.goal {
            let solved = self.image(self.symmetric().inverse(symmetry), goal);
            found.extend(states.iter().filter(|&&state| state == solved));
        }
    }
}
