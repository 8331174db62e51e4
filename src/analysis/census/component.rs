//! The survey of one component and its symmetric images, by two searches. The first explores the
//! component to find its size and its goals. The second measures distances back from those goals.
//!
//! Both searches expand one layout of each class of symmetric ones, but only by real moves, so every
//! frontier lies in the seed's own component. If a move leads to an image of a layout that is already
//! reached, that symmetry maps the component onto itself. The number of such symmetries gives the
//! number of distinct components among the marked layouts.

use std::collections::VecDeque;
use std::mem::{replace, take};
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::frontier::Frontier;
use super::marks::Mark;
use super::set_results::SetResults;
use super::worker::{BATCH, MarkedSet, Worker};
use crate::cpu::retain;
use crate::engine::SearchResult;
use crate::space::piece_sets::Explorer;

/// Fails once it is time to stop.
pub(super) type Check<'a> = &'a dyn Fn() -> SearchResult;

/// For work that is too short to be worth halting.
pub(super) const UNCHECKED: Check<'static> = &|| Ok(());

/// Expanding a part of `current` twice does no harm, so it can be saved in the middle of a layer.
#[derive(Default)]
pub(super) struct Component {
    pub seed: u64,
    pub stage: Stage,
    /// The layouts explored, in the component and in its images.
    pub layouts: u64,
    /// A bit for each symmetry that is known to map the component onto itself.
    pub fixing: AtomicU8,
    pub histogram: Vec<u64>,
    pub goals: Frontier,
    /// The layers before `current` that may hold some of the hardest layouts.
    pub earlier: VecDeque<Frontier>,
    /// The layer to expand.
    pub current: Frontier,
    pub next: Frontier,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Exploring,
    /// `current` holds the goals, whose classes are being claimed as the first layer.
    Seeding,
    Measuring,
    Done,
}

impl Component {
    /// Begins at `seed`, which is unseen, while no other component is being surveyed.
    pub fn explore_from(seed: u64, set: &MarkedSet, worker: &mut Worker) -> Self {
        let component = Self { seed, ..Self::default() };
        worker.found.clear();
        worker.found.push(seed);
        component.add_explored(set, worker);
        component
    }

    /// Claims `members`, a whole component, unless another thread has claimed it or an image of it.
    pub fn claim_whole(members: &[u64], set: &MarkedSet, worker: &mut Worker) -> Option<Self> {
        let (seed, mut all) = (members[0], members.to_vec());
        let mut fixing = 0;
        for (symmetry, image) in worker.images(&[seed]).enumerate() {
            fixing |= u8::from(members.contains(&image[0])) << symmetry;
        }
        members.chunks(BATCH).for_each(|batch| worker.explorer.images(batch, &mut all));
        if !set.marks.claim(all.iter().copied().fold(seed, u64::min), Mark::Image) {
            return None;
        }
        all.iter().for_each(|&layout| set.marks.raise(layout, Mark::Image));
        let layouts = members.len() as u64 * set.images_under(fixing);
        let component = Self { seed, layouts, fixing: fixing.into(), ..Self::default() };
        for batch in members.chunks(BATCH) {
            component.note_goals(batch, set, &mut worker.spare, &mut *worker.explorer);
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

    /// The greatest distance to the goal so far.
    pub fn distance(&self) -> Option<usize> {
        self.histogram.len().checked_sub(1)
    }

    /// How many of its layouts to show as done, where each search is half the work.
    pub fn progress(&self) -> u64 {
        (self.layouts + self.histogram.iter().sum::<u64>()) / 2
    }

    /// How many components it stands for, and the size of each.
    pub fn copies_and_size(&self, set: &MarkedSet) -> (u64, u64) {
        let copies = set.images_under(self.fixing.load(Relaxed));
        (copies, self.layouts / copies)
    }

    /// Adds what one part of the current layer leads to, to the next layer.
    pub fn expand(
        &self,
        part: usize,
        set: &MarkedSet,
        worker: &mut Worker,
        check: Check,
    ) -> SearchResult {
        let mut members = take(&mut worker.members);
        self.current.read(part, &mut members);
        for batch in members.chunks(BATCH) {
            check()?;
            worker.found.clear();
            if self.stage == Stage::Exploring {
                worker.explorer.neighbours(batch, &mut worker.found);
                self.look_for_symmetry(set, worker);
                retain(&mut worker.found, |&mut layout| set.marks.is(layout, Mark::Unseen));
                self.add_explored(set, worker);
                continue;
            }
            match self.stage {
                Stage::Seeding => worker.found.extend_from_slice(batch),
                _ => worker.explorer.successors(batch, &mut worker.found),
            }
            retain(&mut worker.found, |&mut layout| !set.marks.is(layout, Mark::Measured));
            let claimed = worker.claim(set, Mark::Measured, Mark::Measured);
            self.next.push(&worker.found, claimed.layouts, set.capacity);
        }
        worker.members = members;
        Ok(())
    }

    fn add_explored(&self, set: &MarkedSet, worker: &mut Worker) {
        let claimed = worker.claim(set, Mark::Reached, Mark::Image);
        self.fixing.fetch_or(claimed.fixing, Relaxed);
        self.next.push(&worker.found, claimed.layouts, set.capacity);
        for batch in worker.found.chunks(BATCH) {
            self.note_goals(batch, set, &mut worker.spare, &mut *worker.explorer);
        }
    }

    fn note_goals(
        &self,
        layouts: &[u64],
        set: &MarkedSet,
        goals: &mut Vec<u64>,
        explorer: &mut dyn Explorer,
    ) {
        goals.clear();
        explorer.goals(layouts, goals);
        self.goals.push(goals, goals.len() as u64, set.capacity);
    }

    /// Notes each symmetry that maps a layout just found to one already reached.
    ///
    /// A mark that another thread is still setting may be missed. But every move is seen again from
    /// its other end, and in the later of the two layers both marks are set.
    fn look_for_symmetry(&self, set: &MarkedSet, worker: &mut Worker) {
        if set.images_under(self.fixing.load(Relaxed)) == 1 {
            return;
        }
        let mut mirrored = take(&mut worker.spare);
        mirrored.clone_from(&worker.found);
        retain(&mut mirrored, |&mut layout| set.marks.is(layout, Mark::Image));
        for batch in mirrored.chunks(BATCH) {
            for (symmetry, images) in worker.images(batch).enumerate() {
                if images.iter().any(|&image| set.marks.is(image, Mark::Reached)) {
                    self.fixing.fetch_or(1 << symmetry, Relaxed);
                }
            }
        }
        worker.spare = mirrored;
    }

    /// Moves on, once every part of the current layer is expanded.
    pub fn advance(&mut self, set: &MarkedSet, worker: &mut Worker, top: usize) {
        let next = take(&mut self.next);
        match (self.stage, next.layouts()) {
            (Stage::Exploring, 0) => {
                self.complete_symmetries(set, worker);
                self.current = take(&mut self.goals);
                self.stage = if self.current.layouts() == 0 { Stage::Done } else { Stage::Seeding };
            }
            (Stage::Exploring, layouts) => {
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

    /// Closes the symmetries found under composition. A symmetry belongs if it maps the seed into
    /// the orbit of the seed under those found.
    fn complete_symmetries(&mut self, set: &MarkedSet, worker: &mut Worker) {
        let fixing = self.fixing.get_mut();
        if *fixing == 0 || set.symmetries == 1 {
            return;
        }
        let (mut orbit, mut index) = (vec![self.seed], 0);
        while let Some(&layout) = orbit.get(index) {
            for (symmetry, image) in worker.images(&[layout]).enumerate() {
                if *fixing >> symmetry & 1 != 0 && !orbit.contains(&image[0]) {
                    orbit.push(image[0]);
                }
            }
            index += 1;
        }
        for (symmetry, image) in worker.images(&[self.seed]).enumerate() {
            *fixing |= u8::from(orbit.contains(&image[0])) << symmetry;
        }
    }

    /// Adds a finished component and its images to `results`. A halt leaves them incomplete.
    pub fn report(
        &self,
        set: &MarkedSet,
        worker: &mut Worker,
        results: &mut SetResults,
        check: Check,
    ) -> SearchResult {
        let (copies, size) = self.copies_and_size(set);
        results.tally.add_components(size, copies, self.distance().is_some());
        let Some(farthest) = self.distance() else { return Ok(()) };
        for (distance, &layouts) in self.histogram.iter().enumerate() {
            results.tally.add_distance(distance, layouts);
        }
        let layers = [&self.current].into_iter().chain(self.earlier.iter().rev());
        for (distance, layer) in (0..=farthest).rev().zip(layers) {
            results.list(distance, layer, worker, check)?;
        }
        results.record(farthest, size, &self.current, self.fixing.load(Relaxed), worker, check)
    }
}
