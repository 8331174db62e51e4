//! Brings the states of linked blocks into a block.

use bytemuck::{cast_slice, cast_slice_mut};

use super::gather::{Gather, Gatherer, Task, Unit};
use super::routes::{Hop, Route, Routes};
use super::shape::{MAX_UNITS, Shape};
use crate::cpu::{BitOps, Cpu, Kernel, LANES};
use crate::puzzles::permutation::chain::Chain;
use crate::space::Link;

/// To scatter a word's states costs about as much as to gather this many units.
const SPARSE: usize = 5;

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
    fn run(self, gather: impl Gather, ops: impl BitOps) {
        let Self { shape, sources, into } = self;
        let (unit_bytes, full) = (shape.unit_bytes(), u128::MAX >> (128 - shape.unit_states));

        // 1. Find the units that are not full.
        let mut open = [0; MAX_UNITS as usize];
        let mut count = 0;
        for unit in 0..shape.units {
            open[count] = unit as u16;
            count += usize::from(read(into, unit * unit_bytes) & full != full);
        }

        // 2. Send the few units of each sparse source out one by one.
        let mut dense: Vec<(&[Hop], &[u8])> = Vec::with_capacity(sources.size_hint().0);
        let mut occupied = [0; MAX_UNITS as usize * size_of::<Unit>() / 8 / LANES];
        for (route, words) in sources {
            let is_worth_a_look = count * SPARSE > shape.units;
            if is_worth_a_look && find_occupied(ops, words, &mut occupied) * SPARSE < count {
                scatter(gather, (shape, route), (words, &occupied), into);
            } else {
                dense.push((&route.hops, cast_slice(words)));
            }
        }

        // 3. Gather the others together.
        if !dense.is_empty() {
            for &unit in &open[..count] {
                let unit = usize::from(unit);
                let units = dense.iter().map(|&(hops, bytes)| follow(hops[unit], bytes));
                add(into, unit * unit_bytes, gather.gather(units));
            }
        }
    }
}

/// Sets a bit of `occupied` for each of `words` that is not zero, and counts them.
#[inline(always)]
fn find_occupied(ops: impl BitOps, words: &[u64], occupied: &mut [u64]) -> usize {
    let (chunks, rest) = words.as_chunks();
    for (bits, chunk) in occupied.iter_mut().zip(chunks) {
        *bits = ops.nonzero_u64(chunk);
    }
    if !rest.is_empty() {
        occupied[chunks.len()] = match words.last_chunk() {
            Some(last) => ops.nonzero_u64(last) >> (LANES - rest.len()),
            None => rest.iter().rfold(0, |bits, &word| bits << 1 | u64::from(word != 0)),
        };
    }
    let mut count = 0;
    for bits in &occupied[..words.len().div_ceil(LANES)] {
        count += bits.count_ones() as usize;
    }
    count
}

/// Adds the units that hold the states of the `occupied` ones of `words`.
#[inline(always)]
fn scatter(
    gather: impl Gather,
    (shape, route): (Shape, &Route),
    (words, occupied): (&[u64], &[u64]),
    into: &mut [u8],
) {
    let unit_bytes = shape.unit_bytes();
    // Exact for offsets below 2^28.
    let reciprocal = (1_u64 << 32).div_ceil(unit_bytes as u64);
    for (first, &bits) in (0..words.len()).step_by(LANES).zip(occupied) {
        let mut bits = bits;
        while bits != 0 {
            let index = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            let unit_of =
                |bit: u32| (((8 * index as u64 + u64::from(bit / 8)) * reciprocal) >> 32) as usize;
            for unit in unit_of(words[index].trailing_zeros())..unit_of(words[index].ilog2()) + 1 {
                let target = usize::from(route.targets[unit]);
                let unit = follow(route.hops[target], cast_slice(words));
                add(into, target * unit_bytes, gather.gather([unit].into_iter()));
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
