//! Counts the partitions of some cells into polyominoes and empty cells, without listing them.
//!
//! Cells are decided one at a time, across the narrow side. What can follow depends only on the last
//! cell of each line: which of those are one piece so far, and which must never become one.

use hashbrown::HashMap;

/// The most cells across the narrow side, and one more for the new cell.
const LABELS: usize = 8;

/// The last cell of each line.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Edge {
    /// Zero for no piece. Pieces are numbered from one, in the order in which they appear here.
    labels: [u8; LABELS],
    /// For each label, a bit for each other whose piece touches it, and so must stay apart.
    apart: [u8; LABELS],
}

/// The partitions of the `free` cells of a board, whose narrow side has at most six.
pub(super) fn layouts([width, height]: [usize; 2], free: u64) -> u128 {
    let (narrow, is_by_rows) = (width.min(height), width <= height);
    let (mut edges, mut next) = (vec![(Edge::default(), 1)], HashMap::<Edge, u128>::new());
    for step in 0..width * height {
        let (line, along) = (step % narrow, step / narrow);
        let is_free = free >> if is_by_rows { step } else { line * width + along } & 1 == 1;
        for (edge, ways) in edges.drain(..) {
            let mut add = |edge: Edge| *next.entry(edge.renumbered()).or_default() += ways;
            let (behind, beside) =
                (edge.labels[line], line.checked_sub(1).map_or(0, |it| edge.labels[it]));
            let mut empty = edge;
            empty.labels[line] = 0;
            add(empty);
            for joined in [[false, false], [true, false], [false, true], [true, true]]
                .into_iter()
                .filter(|_| is_free)
            {
                edge.with_cell(line, [behind, beside], joined).into_iter().for_each(&mut add);
            }
        }
        edges.extend(next.drain());
    }
    edges.iter().map(|(_, ways)| ways).sum()
}

impl Edge {
    /// With a cell on `line` that is `joined` to some of its two `neighbours`, and apart from the rest.
    fn with_cell(mut self, line: usize, neighbours: [u8; 2], joined: [bool; 2]) -> Option<Self> {
        let new = LABELS - 1;
        let mut members = 1_u8 << new;
        for (label, is_joined) in neighbours.into_iter().zip(joined) {
            match (label, is_joined) {
                (0, true) => return None,
                (0, false) => {}
                (_, true) => {
                    members |= 1 << label;
                    self.apart[new] |= self.apart[usize::from(label)];
                }
                (_, false) => self.apart[new] |= 1 << label,
            }
        }
        (self.apart[new] & members == 0).then_some(())?;
        for label in 1..new {
            self.apart[label] |= (self.apart[new] >> label & 1) << new;
        }
        self.labels =
            self.labels.map(|label| if members >> label & 1 == 1 { new as u8 } else { label });
        self.labels[line] = new as u8;
        Some(self)
    }

    fn renumbered(self) -> Self {
        let (mut numbers, mut used) = ([0; LABELS], 0);
        let labels = self.labels.map(|label| {
            let number = &mut numbers[usize::from(label)];
            if label != 0 && *number == 0 {
                used += 1;
                *number = used;
            }
            *number
        });
        let mut apart = [0; LABELS];
        for (old, new) in numbers.into_iter().enumerate().filter(|it| it.1 != 0) {
            let others = numbers.into_iter().enumerate().filter(|it| it.1 != 0);
            apart[usize::from(new)] =
                others.map(|(other, it)| (self.apart[old] >> other & 1) << it).sum();
        }
        Self { labels, apart }
    }
}
