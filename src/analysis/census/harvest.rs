//! What the finished components of a set have given.

use std::cmp::Reverse;
use std::mem::take;

use serde::{Deserialize, Serialize};

use super::Question;
use super::frontier::Frontier;
use super::scout::{BATCH, Scout};
use crate::space::universe::{Code, Record, Survey, Tally};

/// It serialises without its records.
#[derive(Serialize, Deserialize)]
pub(super) struct Harvest {
    pub tally: Tally,
    /// The distance, the size and the hardest layout of components, in no order.
    #[serde(skip)]
    pub records: Vec<[u64; 3]>,
    records_from: Option<usize>,
    top: usize,
    listed_from: usize,
}

impl Harvest {
    /// An empty one, which lists no layout nearer the goal than `listed_from`.
    pub fn new(question: &Question, listed_from: usize) -> Self {
        let Question { records_from, top, .. } = *question;
        Self { tally: Tally::default(), records: Vec::new(), records_from, top, listed_from }
    }

    /// An empty one, to be merged into this.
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
    pub fn list(&mut self, distance: usize, layer: &Frontier, scout: &mut Scout) {
        let Self { top, listed_from, .. } = *self;
        let tally = take(&mut self.tally);
        let mut survey =
            Survey { tally, records: Vec::new(), records_from: None, top, listed_from };
        if survey.lists(distance) {
            for_each_batch(layer, scout, |batch, scout| {
                let mut all = batch.to_vec();
                scout.explorer.images(batch, &mut all);
                all.sort_unstable();
                all.dedup();
                all.into_iter().for_each(|it| survey.list(distance, scout.explorer.code(it)));
            });
        }
        (self.tally, self.listed_from) = (survey.tally, survey.listed_from);
    }

    /// Records the first of the hardest layouts of a component and of each of its images. `last` is
    /// its last layer, and `fixing` has the symmetries that map it onto itself.
    pub fn record(
        &mut self,
        distance: usize,
        size: u64,
        last: &Frontier,
        fixing: u8,
        scout: &mut Scout,
    ) {
        if self.records_from.is_none_or(|least| distance < least) {
            return;
        }
        // For the identity and then for each symmetry, the first layout in that image.
        let mut firsts: [Option<(Code, u64)>; 8] = Default::default();
        for_each_batch(last, scout, |batch, scout| {
            let mut all = batch.to_vec();
            let images = scout.images(batch).enumerate();
            all.extend(images.filter(|(at, _)| fixing >> at & 1 != 0).flat_map(|(_, it)| it));
            let own = all.clone();
            scout.explorer.images(&own, &mut all);
            for (first, image) in firsts.iter_mut().zip(all.chunks(own.len())) {
                let coded = image.iter().map(|&layout| (scout.explorer.code(layout), layout));
                *first = coded.chain(first.take()).min();
            }
        });
        let mut layouts = Vec::from_iter(firsts.into_iter().flatten().map(|(_, layout)| layout));
        layouts.sort_unstable();
        layouts.dedup();
        self.records.extend(layouts.into_iter().map(|layout| [distance as u64, size, layout]));
    }

    /// Its tally, and its records: the hardest first, and then by rank.
    pub fn finish(mut self, mut scout: Scout) -> (Tally, impl Iterator<Item = Record>) {
        self.records.sort_unstable_by_key(|&[distance, _, layout]| (Reverse(distance), layout));
        let record = move |[distance, component, layout]: [u64; 3]| Record {
            distance: distance as usize,
            component,
            layout: scout.explorer.code(layout),
        };
        (self.tally, self.records.into_iter().map(record))
    }
}

fn for_each_batch(layer: &Frontier, scout: &mut Scout, mut visit: impl FnMut(&[u64], &mut Scout)) {
    let mut members = take(&mut scout.members);
    for part in 0..layer.parts() {
        layer.read(part, &mut members);
        members.chunks(BATCH).for_each(|batch| visit(batch, scout));
    }
    scout.members = members;
}
