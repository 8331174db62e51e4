//! Moves of a product on bitmaps. A move takes a block to a block, and permutes its bits.

use super::Product;
use super::factor::Factor;
use crate::cpu::{BitOps, Kernel, lanes_where};
use crate::puzzles::permutation::mover::{Direction, Mover};
use crate::space::{Link, WordMoves};

/// Looking for a state's neighbour takes about as long as sending on this many states.
const LOOKING_COST: f64 = 1.5;

/// For each direction and each effect, where each state of a factor goes.
pub(super) struct Columns([Vec<Vec<u16>>; 2]);

impl Columns {
    pub fn new(factor: &Factor, mover: &Mover) -> Self {
        let effects = mover.effects.len();
        let mut columns = [0; 2].map(|_| vec![vec![0; factor.count()]; effects]);
        for (index, &image) in factor.rows.iter().enumerate() {
            let (state, effect) = (index / effects, index % effects);
            columns[Direction::Forward as usize][effect][state] = image;
            columns[Direction::Backward as usize][effect][usize::from(image)] = state as u16;
        }
        Self(columns)
    }

    #[inline(always)]
    pub fn of(&self, direction: Direction, effect: usize) -> &[u16] {
        &self.0[direction as usize][effect]
    }
}

impl Product {
    /// A label is twice an effect, and the direction in which it leads from the block to its source.
    fn links_by(&self, block: usize, direction: Direction, links: &mut Vec<Link>) {
        self.for_each_image((block as u64 * self.strides[1], 1), direction, |effect, rank| {
            let label = 2 * effect + direction as usize;
            links.push(Link::new((rank / self.strides[1]) as usize, label as u64));
        });
    }
}

impl WordMoves<u64> for Product {
    fn block_words(&self) -> usize {
        self.strides[1] as usize / 64
    }

    fn block_states(&self, _block: usize) -> u32 {
        self.factors[0].count() as u32
    }

    fn links(&self, block: usize, links: &mut Vec<Link>) {
        self.links_by(block, Direction::Backward, links);
    }

    fn links_out(&self, block: usize, links: &mut Vec<Link>) {
        self.links_by(block, Direction::Forward, links);
    }

    fn pull(&self, _block: usize, sources: &[(Link, &[u64])], into: &mut [u64]) {
        let states = self.factors[0].count();
        self.cpu.run(Pull { columns: &self.columns[0], states, sources, into });
    }
}

struct Pull<'a> {
    columns: &'a Columns,
    states: usize,
    sources: &'a [(Link, &'a [u64])],
    into: &'a mut [u64],
}

impl Kernel for Pull<'_> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        let mut counts = [0, 0];
        for word in self.sources.iter().flat_map(|(_, words)| *words) {
            counts[0] += word.count_ones();
        }
        for word in &*self.into {
            counts[1] += word.count_ones();
        }
        let ([present, reached], sources) = (counts.map(f64::from), self.sources.len() as f64);
        let tries = sources.min(sources * self.states as f64 / present);
        if present < LOOKING_COST * tries * (self.states as f64 - reached) {
            self.send_on();
        } else {
            self.look_for();
        }
    }
}

impl Pull<'_> {
    /// The column of `link` that leads to its source, or back from there.
    #[inline(always)]
    fn column(&self, link: &Link, is_back: bool) -> &[u16] {
        let label = link.label as usize ^ usize::from(is_back);
        self.columns.of(Direction::BOTH[label % 2], label / 2)
    }

    /// Takes each state of each source to its image. That is faster while they are few.
    #[inline(always)]
    fn send_on(self) {
        // A byte is set without reading it first.
        let mut flags = vec![0_u8; 64 * self.into.len()];
        for (link, words) in self.sources {
            for (&word, images) in words.iter().zip(self.column(link, true).chunks(64)) {
                let mut left = word;
                while left != 0 {
                    flags[usize::from(images[left.trailing_zeros() as usize])] = 1;
                    left &= left - 1;
                }
            }
        }
        for (word, flags) in self.into.iter_mut().zip(flags.as_chunks::<64>().0) {
            *word |= lanes_where(|lane| flags[lane] != 0);
        }
    }

    /// Looks in one source after another for a neighbour of each state that is still missing.
    #[inline(always)]
    fn look_for(self) {
        let mut missing = Vec::with_capacity(self.states);
        for (word, first) in self.into.iter().zip((0..self.states).step_by(64)) {
            let mut left = !word & u64::MAX >> (first + 64).saturating_sub(self.states);
            while left != 0 {
                missing.push(first as u16 + left.trailing_zeros() as u16);
                left &= left - 1;
            }
        }
        for (link, words) in self.sources {
            let (neighbours, mut kept) = (self.column(link, false), 0);
            for index in 0..missing.len() {
                let state = missing[index];
                let neighbour = usize::from(neighbours[usize::from(state)]);
                missing[kept] = state;
                kept += (!words[neighbour / 64] >> (neighbour % 64) & 1) as usize;
            }
            missing.truncate(kept);
        }
        for (word, first) in self.into.iter_mut().zip((0..self.states).step_by(64)) {
            *word = u64::MAX >> (first + 64).saturating_sub(self.states);
        }
        for state in missing.into_iter().map(usize::from) {
            self.into[state / 64] ^= 1 << (state % 64);
        }
    }
}
