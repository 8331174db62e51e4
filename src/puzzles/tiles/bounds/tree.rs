//! The tree of steps, pruned by the greater of two sums of additive tables.
//!
//! A step moves one tile, so it changes one entry of each sum. A node is these words:
//!
//! ```text
//! | sum of view 1: 16 | sum of view 0: 16 | last steps: 16 | blank: 16 |
//! | entry: 8 | 8 unused | the cell of each tile: 6 each |      for each pattern of each view
//! | the tile on each cell: 8 each |
//! ```

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Bounds;
use super::entries::{CELL_BITS, Entries, MOST_TILES, Size};
use super::steps::Steps;
use crate::cpu::{BitOps, Cpu, Kernel, prefetch, retain};
use crate::puzzles::tiles::board::BLANK;
use crate::puzzles::tiles::regions::{CellSet, Floor};
use crate::space::bound::Codes;
use crate::space::tree::{Candidate, Children, Tree};

/// The most cells of a tray with additive tables.
const CELLS: usize = CellSet::BITS as usize;
/// Where a pattern's word has its entry.
const ENTRY_SHIFT: u32 = 56;
/// Patterns of up to this many tiles get a shorter loop.
const FEW_TILES: usize = 6;
/// For patterns of each size, the longest redundant sequences that are worth the time to find.
const STEPS_FOR_TILES: [usize; MOST_TILES + 1] = [2, 2, 2, 2, 6, 6, 8, 10, 10];

/// One term of a sum.
pub(super) struct Pattern {
    /// The number of its table.
    pub table: usize,
    /// Its tiles, in the order of the table's.
    pub tiles: Vec<u8>,
    /// The cell of the table's tray that stands for each cell.
    pub image: Vec<usize>,
}

/// What a step of one tile changes in one view.
#[derive(Clone, Copy)]
struct Member {
    /// The word of its pattern in a node.
    word: usize,
    table: usize,
    /// The lowest bit of each place where that word has the tile's cell.
    places: u64,
    size: Size,
    image: [u8; CELLS],
}

pub(super) struct PatternTree {
    /// For each view and each tile.
    members: [Vec<Member>; 2],
    /// The patterns of a view. An entry is one more than its distance, so this comes off each sum.
    patterns: usize,
    most_tiles: usize,
    tables: Vec<Arc<dyn Codes>>,
    entries: Entries,
    steps: Steps,
    cells: usize,
    cell_bits: usize,
    cpu: Cpu,
}

impl PatternTree {
    pub fn new(
        bounds: &Bounds,
        floor: Floor,
        views: &[Vec<Pattern>; 2],
        tables: Vec<Arc<dyn Codes>>,
    ) -> Self {
        let (entries, patterns) = (Entries::new(floor), views[0].len());
        let unused =
            Member { word: 0, table: 0, places: 0, size: entries.size(0), image: [0; CELLS] };
        let members = std::array::from_fn(|view| {
            let mut members = vec![unused; CELLS];
            for (pattern, word) in views[view].iter().zip(1 + view * patterns..) {
                let (table, size) = (pattern.table, entries.size(pattern.tiles.len()));
                let image =
                    std::array::from_fn(|cell| *pattern.image.get(cell).unwrap_or(&0) as u8);
                for (place, &tile) in
                    pattern.tiles.iter().rev().cycle().take(MOST_TILES).enumerate()
                {
                    let member = &mut members[usize::from(tile)];
                    let places = member.places | 1 << (CELL_BITS * place);
                    *member = Member { word, table, places, size, image };
                }
            }
            members
        });
        let most_tiles = views[0].iter().map(|pattern| pattern.tiles.len()).max().unwrap_or(0);
        Self {
            members,
            patterns,
            most_tiles,
            tables,
            entries,
            steps: Steps::new(bounds.board.tray(), STEPS_FOR_TILES[most_tiles]),
            cells: bounds.board.goal.len(),
            cell_bits: bounds.cell_bits as usize,
            cpu: bounds.cpu,
        }
    }

    /// The word at which a node's tiles begin.
    #[inline(always)]
    fn first_tiles(&self) -> usize {
        1 + 2 * self.patterns
    }
}

impl Tree for PatternTree {
    fn node_words(&self) -> usize {
        self.first_tiles() + self.cells.div_ceil(8)
    }

    fn root(&self, key: &[u64], node: &mut [u64]) -> usize {
        let bit = |bit: usize| (key[bit / 64] >> (bit % 64) & 1) as u8;
        let (head, tiles) = node.split_at_mut(self.first_tiles());
        for (cell, tile) in cast_slice_mut::<_, u8>(tiles)[..self.cells].iter_mut().enumerate() {
            *tile = (0..self.cell_bits).map(|it| bit(cell * self.cell_bits + it) << it).sum();
            for member in self.members.iter().map(|members| &members[usize::from(*tile)]) {
                head[member.word] |= member.places * u64::from(member.image[cell]);
            }
            head[0] |= if *tile == BLANK { cell as u64 } else { 0 };
        }
        let sums = self.members.each_ref().map(|members| {
            // Each pattern has one tile in its first place.
            let terms = members.iter().filter(|member| member.places & 1 != 0).map(|member| {
                let entry = self.entries.entry::<MOST_TILES>(&member.size, head[member.word]);
                let code = u64::from(self.tables[member.table].bytes()[entry]);
                head[member.word] |= code << ENTRY_SHIFT;
                code
            });
            terms.sum::<u64>()
        });
        head[0] |= sums[0] << 32 | sums[1] << 48;
        (sums[0].max(sums[1]) as usize).saturating_sub(self.patterns)
    }

    fn key(&self, node: &[u64], key: &mut [u64]) {
        let tiles: &[u8] = cast_slice(&node[self.first_tiles()..]);
        for bit in 0..self.cells * self.cell_bits {
            let is_set = tiles[bit / self.cell_bits] >> (bit % self.cell_bits) & 1;
            key[bit / 64] |= u64::from(is_set) << (bit % 64);
        }
    }

    fn expand(&self, parents: &[u64], left: usize, children: &mut Children) {
        match self.most_tiles {
            ..=FEW_TILES => {
                self.cpu.run(Expand::<FEW_TILES> { tree: self, parents, left, children })
            }
            _ => self.cpu.run(Expand::<MOST_TILES> { tree: self, parents, left, children }),
        }
    }

    /// A step changes the colour of one tile's cell.
    fn step(&self) -> usize {
        2
    }

    fn node_time(&self) -> f64 {
        35.0
    }
}

/// [`Tree::expand`], for patterns of at most `TILES` tiles.
struct Expand<'a, const TILES: usize> {
    tree: &'a PatternTree,
    parents: &'a [u64],
    left: usize,
    children: &'a mut Children,
}

/// A candidate's step.
struct Step<'a> {
    parent: &'a [u64],
    /// The cell that the tile leaves, and the one that it goes to.
    from: usize,
    to: usize,
    tile: usize,
}

impl Step<'_> {
    /// The word of the tile's pattern after the step, with its old entry.
    #[inline(always)]
    fn moved(&self, member: &Member) -> u64 {
        let change = member.image[self.from % CELLS] ^ member.image[self.to % CELLS];
        self.parent[member.word] ^ (member.places * u64::from(change))
    }
}

impl<const TILES: usize> Kernel for Expand<'_, TILES> {
    const GATHERS_BITS: bool = false;

    #[inline(always)]
    fn run(self, _ops: impl BitOps) {
        let Self { tree, parents, left, children } = self;
        let Children { nodes, parents: links, generated, candidates } = children;
        let (words, first_tiles) = (tree.node_words(), tree.first_tiles());
        let mut tables: [&[u8]; CELLS] = [&[]; CELLS];
        tables.iter_mut().zip(&tree.tables).for_each(|(bytes, table)| *bytes = table.bytes());
        let step_of = |candidate: &Candidate| {
            let parent = &parents[candidate.parent as usize * words..][..words];
            let [from, tile] = candidate.action.to_le_bytes().map(usize::from);
            Step { parent, from: from % CELLS, to: parent[0] as usize % CELLS, tile: tile % CELLS }
        };

        // 1. List the steps. Every direction is written, and only the allowed ones are kept.
        candidates.resize(4 * (parents.len() / words), Candidate::default());
        let mut count = 0;
        for (node, parent) in parents.chunks_exact(words).zip(0..) {
            let tiles: &[u8] = cast_slice(&node[first_tiles..]);
            let (neighbours, allowed) =
                tree.steps.from(node[0] as usize % CELLS, (node[0] >> 16) as u16);
            for (direction, cell) in neighbours.into_iter().enumerate() {
                let action = [cell | (direction as u8) << 6, tiles[usize::from(cell)]];
                let action = u16::from_le_bytes(action);
                candidates[count] = Candidate { entry: 0, parent, action, bound: 0 };
                count += usize::from(allowed >> direction & 1);
            }
        }
        candidates.truncate(count);
        *generated += count as u64;

        // 2. In each view, fetch all their entries, and then keep those whose sum is low enough.
        for (view, members) in tree.members.iter().enumerate() {
            let members = &members[..CELLS];
            for candidate in &mut *candidates {
                let step = step_of(candidate);
                let member = &members[step.tile];
                candidate.entry = tree.entries.entry::<TILES>(&member.size, step.moved(member));
                prefetch(tables[member.table % CELLS].as_ptr().wrapping_add(candidate.entry), 1);
            }
            retain(candidates, |candidate| {
                let step = step_of(candidate);
                let member = &members[step.tile];
                let code = tables[member.table % CELLS][candidate.entry];
                let old_sum = step.parent[0] >> (32 + 16 * view) & 0xFFFF;
                let sum = old_sum - (step.parent[member.word] >> ENTRY_SHIFT) + u64::from(code);
                candidate.bound |= u16::from(code) << (8 * view);
                sum as usize <= left + tree.patterns
            });
        }

        // 3. Make their nodes.
        links.extend(candidates.iter().map(|candidate| candidate.parent));
        for candidate in &*candidates {
            let (step, first) = (step_of(candidate), nodes.len());
            let (old, direction) = (step.parent[0], usize::from(candidate.action >> 6 & 3));
            let last = tree.steps.after((old >> 16) as u16, direction);
            let mut first_word = old >> 32 << 32 | u64::from(last) << 16 | step.from as u64;
            let changed: [_; 2] = std::array::from_fn(|view| {
                let (member, code) =
                    (&tree.members[view][step.tile], candidate.bound.to_le_bytes()[view]);
                let moved = step.moved(member);
                let change = u64::from(code).wrapping_sub(moved >> ENTRY_SHIFT);
                first_word = first_word.wrapping_add(change << (32 + 16 * view));
                (member.word, moved << 8 >> 8 | u64::from(code) << ENTRY_SHIFT)
            });
            nodes.extend_from_slice(step.parent);
            let (head, tiles) = nodes[first..].split_at_mut(first_tiles);
            head[0] = first_word;
            changed.into_iter().for_each(|(word, value)| head[word] = value);
            let tiles: &mut [u8] = cast_slice_mut(tiles);
            (tiles[step.from], tiles[step.to]) = (BLANK, step.tile as u8);
        }
    }
}
