//! The survey of one component and its images: a flood that finds its size and its goals, and
//! then a search back from all those goals.
//!
//! Both searches expand one layout of each class of symmetric ones, but only by real moves, so every
//! frontier lies in the seed's own component. The symmetries that map that component onto itself
//! show when the flood steps on an image of a layout that it has reached. They tell how many
//! distinct components the marked layouts form.

use std::collections::VecDeque;
use std::mem::{replace, take};
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::frontier::Frontier;
use super::harvest::Harvest;
use super::marks::Mark;
use super::scout::{BATCH, Ground, Scout, sift};
use crate::space::piece_sets::Explorer;

/// Expanding a part of `current` twice does no harm, so it can be saved in the middle of a layer.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Component {
    pub seed: u64,
    stage: Stage,
    /// The layouts flooded, in it and in its images.
    layouts: u64,
    /// A bit for each symmetry that is known to map it onto itself.
    fixing: AtomicU8,
    histogram: Vec<u64>,
    goals: Frontier,
    /// The layers before `current` that may hold some of the hardest layouts.
    earlier: VecDeque<Frontier>,
    current: Frontier,
    next: Frontier,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Flooding,
    /// `current` holds the goals, whose classes are being claimed as the first layer.
    Seeding,
    Measuring,
    Done,
}

impl Component {
    /// Begins at `seed`, which is unseen, while no other component is being surveyed.
    pub fn flood_from(seed: u64, ground: &Ground, scout: &mut Scout) -> Self {
        let component = Self { seed, ..Self::default() };
        scout.found.clear();
        scout.found.push(seed);
        component.admit_to_flood(ground, scout);
        component
    }

    /// Takes over `members`, a whole component, unless another thread has taken it or an image.
    pub fn claim_whole(members: &[u64], ground: &Ground, scout: &mut Scout) -> Option<Self> {
        let (seed, mut all) = (members[0], members.to_vec());
        let mut fixing = 0;
        for (symmetry, image) in scout.images(&[seed]).enumerate() {
            fixing |= u8::from(members.contains(&image[0])) << symmetry;
        }
        members.chunks(BATCH).for_each(|batch| scout.explorer.images(batch, &mut all));
        if !ground.marks.claim(all.iter().copied().fold(seed, u64::min), Mark::Image) {
            return None;
        }
        all.iter().for_each(|&layout| ground.marks.raise(layout, Mark::Image));
        let layouts = members.len() as u64 * ground.images_under(fixing);
        let component = Self { seed, layouts, fixing: fixing.into(), ..Self::default() };
        for batch in members.chunks(BATCH) {
            component.note_goals(batch, ground, &mut scout.spare, &mut *scout.explorer);
        }
        Some(component)
    }

    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    /// Its frontiers, always in the same order.
    pub fn frontiers(&self) -> impl Iterator<Item = &Frontier> {
        [&self.goals, &self.current, &self.next].into_iter().chain(&self.earlier)
    }

    /// The layer to expand.
    pub fn current(&self) -> &Frontier {
        &self.current
    }

    /// The greatest distance to the goal so far.
    pub fn distance(&self) -> Option<usize> {
        self.histogram.len().checked_sub(1)
    }

    /// How many of its layouts to show as done, where each search is half the work.
    pub fn progress(&self) -> u64 {
        (self.layouts + self.histogram.iter().sum::<u64>()) / 2
    }

    /// How many components it stands for, and the size of each.
    pub fn copies_and_size(&self, ground: &Ground) -> (u64, u64) {
        let copies = ground.images_under(self.fixing.load(Relaxed));
        (copies, self.layouts / copies)
    }

    /// Adds what one part of the current layer leads to, to the next layer.
    pub fn expand(&self, part: usize, ground: &Ground, scout: &mut Scout) {
        let mut members = take(&mut scout.members);
        self.current.read(part, &mut members);
        for batch in members.chunks(BATCH) {
            scout.found.clear();
            if self.stage == Stage::Flooding {
                scout.explorer.neighbours(batch, &mut scout.found);
                self.look_for_symmetry(ground, scout);
                sift(&mut scout.found, |layout| ground.marks.is(layout, Mark::Unseen));
                self.admit_to_flood(ground, scout);
                continue;
            }
            match self.stage {
                Stage::Seeding => scout.found.extend_from_slice(batch),
                _ => scout.explorer.successors(batch, &mut scout.found),
            }
            sift(&mut scout.found, |layout| !ground.marks.is(layout, Mark::Measured));
            let claimed = scout.claim(ground, Mark::Measured, Mark::Measured);
            self.next.push(&scout.found, claimed.layouts, ground.capacity);
        }
        scout.members = members;
    }

    fn admit_to_flood(&self, ground: &Ground, scout: &mut Scout) {
        let claimed = scout.claim(ground, Mark::Reached, Mark::Image);
        self.fixing.fetch_or(claimed.fixing, Relaxed);
        self.next.push(&scout.found, claimed.layouts, ground.capacity);
        for batch in scout.found.chunks(BATCH) {
            self.note_goals(batch, ground, &mut scout.spare, &mut *scout.explorer);
        }
    }

    fn note_goals(
        &self,
        layouts: &[u64],
        ground: &Ground,
        goals: &mut Vec<u64>,
        explorer: &mut dyn Explorer,
    ) {
        goals.clear();
        explorer.goals(layouts, goals);
        self.goals.push(goals, goals.len() as u64, ground.capacity);
    }

    /// Notes each symmetry that maps a layout just found to one already reached.
    ///
    /// A mark that another thread is still setting may be missed. But every move is seen again from
    /// its other end, and in the later of the two layers both marks have settled.
    fn look_for_symmetry(&self, ground: &Ground, scout: &mut Scout) {
        if ground.images_under(self.fixing.load(Relaxed)) == 1 {
            return;
        }
        let mut mirrored = take(&mut scout.spare);
        mirrored.clone_from(&scout.found);
        sift(&mut mirrored, |layout| ground.marks.is(layout, Mark::Image));
        for batch in mirrored.chunks(BATCH) {
            for (symmetry, images) in scout.images(batch).enumerate() {
                if images.iter().any(|&image| ground.marks.is(image, Mark::Reached)) {
                    self.fixing.fetch_or(1 << symmetry, Relaxed);
                }
            }
        }
        scout.spare = mirrored;
    }

    /// Moves on, once every part of the current layer is expanded.
    pub fn advance(&mut self, ground: &Ground, scout: &mut Scout, top: usize) {
        let next = take(&mut self.next);
        match (self.stage, next.layouts()) {
            (Stage::Flooding, 0) => {
                self.complete_symmetries(ground, scout);
                self.current = take(&mut self.goals);
                self.stage = if self.current.layouts() == 0 { Stage::Done } else { Stage::Seeding };
            }
            (Stage::Flooding, layouts) => {
                (self.layouts, self.current) = (self.layouts + layouts, next)
            }
            (_, 0) => self.stage = Stage::Done,
            (stage, layouts) => {
                self.histogram.push(layouts);
                let before = replace(&mut self.current, next);
                self.earlier.extend((stage == Stage::Measuring).then_some(before));
                self.stage = Stage::Measuring;
                let mut later = 0;
                let farthest_first = self.histogram.iter().rev().take(self.earlier.len());
                let needed = farthest_first.take_while(|&layouts| {
                    later += layouts;
                    later < top as u64
                });
                self.earlier.drain(..self.earlier.len() - needed.count());
            }
        }
    }

    /// Adds the products of the symmetries found: those that take the seed where they can take it.
    fn complete_symmetries(&mut self, ground: &Ground, scout: &mut Scout) {
        let fixing = self.fixing.get_mut();
        if *fixing == 0 || ground.symmetries == 1 {
            return;
        }
        let (mut inside, mut index) = (vec![self.seed], 0);
        while let Some(&layout) = inside.get(index) {
            for (symmetry, image) in scout.images(&[layout]).enumerate() {
                if *fixing >> symmetry & 1 != 0 && !inside.contains(&image[0]) {
                    inside.push(image[0]);
                }
            }
            index += 1;
        }
        for (symmetry, image) in scout.images(&[self.seed]).enumerate() {
            *fixing |= u8::from(inside.contains(&image[0])) << symmetry;
        }
    }

    /// Adds a finished component and its images to `harvest`.
    pub fn report(&self, ground: &Ground, scout: &mut Scout, harvest: &mut Harvest) {
        let (copies, size) = self.copies_and_size(ground);
        harvest.tally.add_components(size, copies, self.distance().is_some());
        let Some(farthest) = self.distance() else { return };
        for (distance, &layouts) in self.histogram.iter().enumerate() {
            harvest.tally.add_distance(distance, layouts);
        }
        let layers = [&self.current].into_iter().chain(self.earlier.iter().rev());
        for (distance, layer) in (0..=farthest).rev().zip(layers) {
            harvest.list(distance, layer, scout);
        }
        harvest.record(farthest, size, &self.current, self.fixing.load(Relaxed), scout);
    }
}
