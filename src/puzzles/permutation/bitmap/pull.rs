//! Brings the states of linked blocks into a block.

use bytemuck::{cast_slice, cast_slice_mut};

use super::gather::{Gather, Gatherer, Task, Unit};
use super::routes::{Hop, Route, Routes};
use super::shape::Shape;
use crate::cpu::{BitOps, Cpu, Kernel};
use crate::puzzles::permutation::chain::Chain;
use crate::space::Link;

/// A source is sparse if it has fewer words with states than its units over this.
const SPARSE: usize = 3;

pub(super) struct Puller {
    shape: Shape,
    routes: Routes,
    gatherer: Gatherer,
}

impl Puller {
    pub fn new(chain: &Chain, shape: Shape, cpu: Cpu) -> Self {
        let routes = Routes::new(chain, shape);
        Self { shape, gatherer: Gatherer::new(&routes.shuffles, cpu), routes }
    }

    pub fn pull(&self, chain: &Chain, sources: &[(Link, &[u64])], into: &mut [u64]) {
        let route = |(link, _): &(Link, _)| self.routes.get(chain, link.label as usize);
        let routes = Vec::from_iter(sources.iter().map(route));
        let sources = routes.iter().zip(sources).map(|(route, &(_, words))| (&**route, words));
        self.gatherer.run(Pull { shape: self.shape, sources, into: cast_slice_mut(into) });
    }
}

struct Pull<'a, I> {
    shape: Shape,
    sources: I,
    into: &'a mut [u8],
}

impl<'a, I: Iterator<Item = (&'a Route, &'a [u64])>> Task for Pull<'_, I> {
    #[inline(always)]
    fn run(self, gather: impl Gather) {
        let Self { shape, sources, into } = self;
        let (unit_bytes, full) = (shape.unit_bytes(), u128::MAX >> (128 - shape.unit_states));

        // The few units of a sparse source go out one by one.
        let mut dense: Vec<(&[Hop], &[u8])> = Vec::with_capacity(sources.size_hint().0);
        for (route, words) in sources {
            let bytes = cast_slice(words);
            if words.iter().filter(|&&word| word != 0).count() * SPARSE >= shape.units {
                dense.push((&route.hops, bytes));
                continue;
            }
            for (chunk, targets) in route.targets.chunks(64).enumerate() {
                let mut occupied = 0_u64;
                for index in 0..targets.len() {
                    let states = read(bytes, (64 * chunk + index) * unit_bytes) & full;
                    occupied |= u64::from(states != 0) << index;
                }
                while occupied != 0 {
                    let target = usize::from(targets[occupied.trailing_zeros() as usize]);
                    occupied &= occupied - 1;
                    let states = gather.gather([follow(route.hops[target], bytes)].into_iter());
                    add(into, target * unit_bytes, states);
                }
            }
        }
        if dense.is_empty() {
            return;
        }

        // The others are gathered together, into the units that are not full.
        for first in (0..shape.units).step_by(64) {
            let mut open = 0_u64;
            for index in 0..(shape.units - first).min(64) {
                let states = read(into, (first + index) * unit_bytes) & full;
                open |= u64::from(states != full) << index;
            }
            while open != 0 {
                let unit = first + open.trailing_zeros() as usize;
                open &= open - 1;
                let states =
                    gather.gather(dense.iter().map(|&(hops, bytes)| follow(hops[unit], bytes)));
                add(into, unit * unit_bytes, states);
            }
        }
    }
}

#[inline(always)]
fn follow(hop: Hop, bytes: &[u8]) -> (&Unit, u16) {
    (unit_at(bytes, hop.offset.into()), hop.shuffle)
}

#[inline(always)]
fn unit_at(bytes: &[u8], offset: usize) -> &Unit {
    bytes[offset..offset + 16].try_into().expect("the slice has the length of a unit")
}

/// The unit at `offset`, below what follows it.
#[inline(always)]
fn read(bytes: &[u8], offset: usize) -> u128 {
    u128::from_le_bytes(*unit_at(bytes, offset))
}

#[inline(always)]
fn add(bytes: &mut [u8], offset: usize, states: u128) {
    let merged = read(bytes, offset) | states;
    bytes[offset..offset + 16].copy_from_slice(&merged.to_le_bytes());
}

pub(super) fn count_bits(cpu: Cpu, words: &[u64]) -> u64 {
    struct Count<'a>(&'a [u64], &'a mut u64);

    impl Kernel for Count<'_> {
        #[inline(always)]
        fn run(self, _ops: impl BitOps) {
            for word in self.0 {
                *self.1 += u64::from(word.count_ones());
            }
        }
    }
    let mut count = 0;
    cpu.run(Count(words, &mut count));
    count
}
