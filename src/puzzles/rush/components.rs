//! Finds a family's components without visiting its layouts.
//!
//! While the horizontal pieces stand still, the columns do not affect each other. So the layouts
//! that vertical moves connect are a frame and a set of places for each column: a *bundle*. Two
//! bundles are joined if their frames are a step apart and their sets meet in every column.

use std::hint::select_unpredictable;

use super::bits::Vector;
use super::family::{Family, Places};
use super::frames::{ByFrame, FrameId, Frames};
use super::lines::MAX_SIZE;

#[derive(Clone, Copy, Default)]
pub(super) struct Bundle {
    pub places: Places,
    pub frame: FrameId,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Component {
    pub layouts: u32,
    /// Those with the red car at the right edge.
    pub goals: u32,
    /// Its range in `Components::sorted`.
    start: u32,
    end: u32,
}

#[derive(Default)]
pub(super) struct Components {
    components: Vec<Component>,
    /// By component, and then by frame.
    sorted: Vec<Bundle>,
    /// By frame, after one that meets no other.
    bundles: Vec<Bundle>,
    /// For each bundle, itself or an earlier one of its component. At the end, its component.
    parents: Vec<u32>,
    heads: ByFrame<Head>,
}

/// A frame's bundles. It is all zeros if there are none.
#[derive(Clone, Copy, Default)]
struct Head {
    /// Those of the first.
    places: Places,
    /// Their range in `Components::bundles`.
    start: u32,
    end: u32,
}

impl Components {
    /// `live` has a bit for each frame that leaves room for all of the family's columns.
    #[inline(always)]
    pub fn find(&mut self, frames: &Frames, family: &Family, live: &[Vector]) {
        for bundle in &self.bundles {
            self.heads[bundle.frame] = Head::default();
        }
        self.bundles.clear();
        self.bundles.push(Bundle::default());
        for (index, vector) in live.iter().enumerate().filter(|(_, vector)| vector.any()) {
            vector.for_each(
                #[inline(always)]
                |bit| self.add_bundles(frames, family, (Vector::BITS * index + bit) as FrameId),
            );
        }
        self.join(frames);
        self.sort(frames);
    }

    #[inline(always)]
    pub fn all(&self) -> &[Component] {
        &self.components
    }

    /// In the order of their frames.
    #[inline(always)]
    pub fn bundles(&self, component: &Component) -> &[Bundle] {
        &self.sorted[component.start as usize..component.end as usize]
    }

    /// The number of a layout's component.
    pub fn number_of(&self, layout: Bundle) -> usize {
        let Head { start, end, .. } = self.heads[layout.frame];
        let bundle = (start as usize..end as usize)
            .find(|&index| self.bundles[index].places.meets(layout.places));
        self.parents[bundle.expect("the layout is in the family")] as usize
    }

    #[inline(always)]
    fn add_bundles(&mut self, frames: &Frames, family: &Family, frame: FrameId) {
        let (blocked, mut first, mut second) = (Places(frames.blocked(frame)), 0, 0);
        for column in 0..MAX_SIZE {
            let parts = family.columns[column].parts[blocked.in_column(column)];
            first |= u64::from(parts[0]) << (8 * column);
            second |= u64::from(parts[1]) << (8 * column);
        }
        let start = self.bundles.len();
        self.bundles.push(Bundle { places: Places(first), frame });
        while second != 0 {
            let byte = 0xFF << (second.trailing_zeros() & !7);
            for index in start..self.bundles.len() {
                let places = Places(self.bundles[index].places.0 & !byte | second & byte);
                self.bundles.push(Bundle { places, frame });
            }
            second &= !byte;
        }
        let (start, end) = (start as u32, self.bundles.len() as u32);
        self.heads[frame] = Head { places: Places(first), start, end };
    }

    #[inline(always)]
    fn join(&mut self, frames: &Frames) {
        self.parents.clear();
        self.parents.extend(0..self.bundles.len() as u32);
        let (bundles, parents) = (&self.bundles[..], &mut self.parents[..]);
        let heads = self.heads.as_array();
        for (index, bundle) in (0..).zip(bundles).skip(1) {
            // Nearly always the bundles that it meets have one parent, which is found without a
            // branch on whether they meet.
            let (mut least, mut most) = (index, 0);
            let mut note = |other: u32, places: Places| {
                let (meets, parent) = (places.meets(bundle.places), parents[other as usize]);
                least = least.min(select_unpredictable(meets, parent, index));
                most = most.max(select_unpredictable(meets, parent, 0));
            };
            for &frame in frames.steps_back(bundle.frame) {
                let Head { places, start, end } = heads[usize::from(frame)];
                note(start, places);
                (start + 1..end).for_each(|other| note(other, bundles[other as usize].places));
            }
            parents[index as usize] = least;
            if least < most {
                for &frame in frames.steps_back(bundle.frame) {
                    let Head { start, end, .. } = heads[usize::from(frame)];
                    for other in start..end {
                        if bundles[other as usize].places.meets(bundle.places) {
                            unite(parents, index, other);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn sort(&mut self, frames: &Frames) {
        self.components.clear();
        for (index, bundle) in self.bundles.iter().enumerate().skip(1) {
            let parent = self.parents[index] as usize;
            if parent == index {
                self.parents[index] = self.components.len() as u32;
                self.components.push(Component::default());
            } else {
                self.parents[index] = self.parents[parent];
            }
            let component = &mut self.components[self.parents[index] as usize];
            let layouts = bundle.places.count();
            component.layouts += layouts;
            component.goals += layouts * u32::from(frames.gap(bundle.frame) == 0);
            component.end += 1;
        }
        let mut start = 0;
        for component in &mut self.components {
            (component.start, component.end, start) = (start, start, start + component.end);
        }
        self.sorted.resize(start as usize, Bundle::default());
        for (&bundle, &number) in self.bundles.iter().zip(&self.parents).skip(1) {
            let end = &mut self.components[number as usize].end;
            self.sorted[*end as usize] = bundle;
            *end += 1;
        }
    }
}

/// Puts two bundles, and all above them, right under one root.
fn unite(parents: &mut [u32], one: u32, other: u32) {
    let root_of = |mut bundle: u32| {
        while parents[bundle as usize] != bundle {
            bundle = parents[bundle as usize];
        }
        bundle
    };
    let root = root_of(one).min(root_of(other));
    for mut bundle in [one, other] {
        while bundle != root {
            let parent = std::mem::replace(&mut parents[bundle as usize], root);
            bundle = if parent == bundle { root } else { parent };
        }
    }
}
