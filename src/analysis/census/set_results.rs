//! The counts, hardest layouts and records of the finished components of one set.

use std::mem::take;

use super::Question;
use super::component::Check;
use super::frontier::Frontier;
use super::worker::{BATCH, Worker};
use crate::engine::SearchResult;
use crate::space::universe::{Code, Record, Tally, TaskResult};

pub(super) struct SetResults {
    pub tally: Tally,
    /// The distance, the size and the hardest layout of components, in no order.
    pub records: Vec<[u64; 3]>,
    /// These three are as in a [`TaskResult`].
    pub records_from: Option<usize>,
    pub top: usize,
    pub listed_from: usize,
}

impl SetResults {
    /// Empty results, which list no layout nearer the goal than `listed_from`.
    pub fn new(question: &Question, listed_from: usize) -> Self {
        let Question { records_from, top, .. } = *question;
        Self { tally: Tally::default(), records: Vec::new(), records_from, top, listed_from }
    }

    /// Empty results for one thread to fill, which are then merged into these.
    pub fn branch(&self) -> Self {
        let tally = Tally { diameter: self.tally.diameter, ..Tally::default() };
        Self { tally, records: Vec::new(), ..*self }
    }

    pub fn merge(&mut self, branch: Self) {
        self.tally.merge(branch.tally, self.top);
        self.records.extend(branch.records);
        self.listed_from = self.listed_from.max(branch.listed_from);
    }

    /// Offers every layout that `layer` stands for to the list of the hardest.
    pub fn list(
        &mut self,
        distance: usize,
        layer: &Frontier,
        worker: &mut Worker,
        check: Check,
    ) -> SearchResult {
        let Self { top, listed_from, .. } = *self;
        let tally = take(&mut self.tally);
        let mut list = TaskResult { tally, top, listed_from, ..TaskResult::default() };
        if list.lists(distance) {
            for_each_batch(layer, worker, check, |batch, worker| {
                let mut all = batch.to_vec();
                worker.explorer.images(batch, &mut all);
                all.sort_unstable();
                all.dedup();
                all.into_iter().for_each(|it| list.list(distance, worker.explorer.code(it)));
            })?;
        }
        (self.tally, self.listed_from) = (list.tally, list.listed_from);
        Ok(())
    }

    /// Records the first of the hardest layouts of a component and of each of its images. `last` is
    /// its last layer, and `fixing` has the symmetries that map it onto itself.
    pub fn record(
        &mut self,
        distance: usize,
        size: u64,
        last: &Frontier,
        fixing: u8,
        worker: &mut Worker,
        check: Check,
    ) -> SearchResult {
        if self.records_from.is_none_or(|least| distance < least) {
            return Ok(());
        }
        // For the identity and then for each symmetry, the first layout in that image.
        let mut firsts: [Option<(Code, u64)>; 8] = Default::default();
        for_each_batch(last, worker, check, |batch, worker| {
            let mut all = batch.to_vec();
            let images = worker.images(batch).enumerate();
            all.extend(images.filter(|(at, _)| fixing >> at & 1 != 0).flat_map(|(_, it)| it));
            let own = all.clone();
            worker.explorer.images(&own, &mut all);
            for (first, image) in firsts.iter_mut().zip(all.chunks(own.len())) {
                let coded = image.iter().map(|&layout| (worker.explorer.code(layout), layout));
                *first = coded.chain(first.take()).min();
            }
        })?;
        let mut layouts = Vec::from_iter(firsts.into_iter().flatten().map(|(_, layout)| layout));
        layouts.sort_unstable();
        layouts.dedup();
        self.records.extend(layouts.into_iter().map(|layout| [distance as u64, size, layout]));
        Ok(())
    }

    /// Its tally, and its records: the hardest first, and then in the explorer's order.
    pub fn finish(mut self, mut worker: Worker) -> (Tally, impl Iterator<Item = Record>) {
        self.records.sort_unstable_by(|&[distance, _, first], &[other, _, second]| {
            other.cmp(&distance).then_with(|| worker.explorer.compare(first, second))
        });
        let record = move |[distance, component, layout]: [u64; 3]| Record {
            distance: distance as usize,
            component,
            layout: worker.explorer.code(layout),
        };
        (self.tally, self.records.into_iter().map(record))
    }
}

fn for_each_batch(
    layer: &Frontier,
    worker: &mut Worker,
    check: Check,
    mut visit: impl FnMut(&[u64], &mut Worker),
) -> SearchResult {
    let mut members = take(&mut worker.members);
    for part in 0..layer.parts() {
        layer.read(part, &mut members);
        members.chunks(BATCH).try_for_each(|batch| check().map(|()| visit(batch, worker)))?;
    }
    worker.members = members;
    Ok(())
}
