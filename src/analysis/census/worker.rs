//! What one thread does to a batch of layouts.

use super::frontier::Capacity;
use super::marks::{Mark, Marks};
use crate::space::piece_sets::Explorer;

/// The layouts that are expanded together.
pub(super) const BATCH: usize = 256;

/// One set of pieces with the marks of its layouts, which all workers share.
pub(super) struct MarkedSet {
    pub layouts: u64,
    /// The number of symmetries other than the identity.
    pub symmetries: usize,
    pub marks: Marks,
    pub capacity: Capacity,
}

/// One thread's explorer, with its buffers.
pub(super) struct Worker<'a> {
    pub explorer: Box<dyn Explorer + 'a>,
    /// Part of a frontier.
    pub members: Vec<u64>,
    /// The layouts that moves lead to from `members`.
    pub found: Vec<u64>,
    pub spare: Vec<u64>,
    images: Vec<u64>,
}

/// The result of [`Worker::claim`].
pub(super) struct Claimed {
    /// The real layouts in the classes that were claimed.
    pub layouts: u64,
    /// A bit for each symmetry that maps one of those layouts onto itself.
    pub fixing: u8,
}

impl<'a> Worker<'a> {
    /// The memory of its buffers, beside the explorer's.
    pub const BYTES: u64 = 768 << 10;

    pub fn new(explorer: Box<dyn Explorer + 'a>) -> Self {
        let [members, found, spare, images] = Default::default();
        Self { explorer, members, found, spare, images }
    }

    /// The images of `layouts` under each symmetry in turn, a slice for each.
    pub fn images(&mut self, layouts: &[u64]) -> std::slice::Chunks<'_, u64> {
        self.images.clear();
        self.explorer.images(layouts, &mut self.images);
        self.images.chunks(layouts.len().max(1))
    }

    /// Keeps those of `found` whose class of symmetric layouts this worker is the first to claim,
    /// and raises them to `own` and their images to `others`.
    ///
    /// A class belongs to the thread that claims the mark of its least rank. Images are computed
    /// only for new layouts, which is cheaper than finding a representative after every move.
    pub fn claim(&mut self, set: &MarkedSet, own: Mark, others: Mark) -> Claimed {
        let (mut claimed, mut kept) = (Claimed { layouts: 0, fixing: 0 }, 0);
        for first in (0..self.found.len()).step_by(BATCH) {
            let count = BATCH.min(self.found.len() - first);
            self.images.clear();
            self.explorer.images(&self.found[first..][..count], &mut self.images);
            for index in 0..count {
                let layout = self.found[first + index];
                let images = (0..set.symmetries).map(|at| self.images[at * count + index]);
                let least = images.clone().fold(layout, u64::min);
                if !set.marks.claim(least, if least == layout { own } else { others }) {
                    continue;
                }
                let mut fixing = 0_u8;
                for (symmetry, image) in images.enumerate() {
                    fixing |= u8::from(image == layout) << symmetry;
                    if image != least {
                        set.marks.raise(image, if image == layout { own } else { others });
                    }
                }
                if least != layout {
                    set.marks.raise(layout, own);
                }
                claimed.layouts += set.images_under(fixing);
                claimed.fixing |= fixing;
                self.found[kept] = layout;
                kept += 1;
            }
        }
        self.found.truncate(kept);
        claimed
    }
}

impl MarkedSet {
    /// The number of distinct images, itself included, of a layout or component that exactly the
    /// `fixing` symmetries map onto itself.
    #[inline]
    pub fn images_under(&self, fixing: u8) -> u64 {
        // A subgroup's order is a power of two.
        (self.symmetries as u64 + 1) >> (fixing.count_ones() + 1).ilog2()
    }
}
