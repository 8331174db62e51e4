//! Layouts as codes and as boards, and kinds in words.

use super::BlockUniverse;
use crate::puzzles::blocks::kind::Kind;
use crate::puzzles::blocks::summary::outline;
use crate::puzzles::blocks::{Board, Goal, Piece, Wanted};
use crate::sort::ColdSort;
use crate::space::universe::Code;

/// The letters of new labels. `o` and `x` are left out, since Rush Hour gives them a meaning.
pub(in crate::puzzles::blocks) const LETTERS: &str =
    "abcdefghijklmnpqrstuvwyzBCDEFGHIJKLMNPQRSTUVWYZ";

/// The code of the pieces with these anchors and kinds: three bytes each, in reading order, and
/// then one that puts a cell without a piece after a cell with one.
pub(super) fn code(anchors: &[u16], kinds: &[usize]) -> Code {
    let pieces = anchors.iter().zip(kinds);
    let mut pieces =
        Vec::from_iter(pieces.map(|(&cell, &kind)| [(cell >> 8) as u8, cell as u8, kind as u8]));
    pieces.cold_sort();
    [pieces.as_flattened(), &[u8::MAX]].concat()
}

impl BlockUniverse {
    /// The puzzle that starts at `layout`. Pieces take their kind's labels, while those last.
    pub fn board(&self, layout: &[u8]) -> Board {
        let Board { rows, columns, terrain, pieces: models, goals } = &self.board;
        let (mut used, mut fresh) = (vec![0; self.kinds.len()], unused_labels(&self.board));
        let piece = |&[high, low, index]: &[u8; 3]| {
            let (kind, used) = (&self.kinds[usize::from(index)], &mut used[usize::from(index)]);
            let label = kind.pieces.get(*used).map(|&model| models[model].label.clone());
            *used += 1;
            Piece {
                label: label.or_else(|| fresh.next()).unwrap_or_default(),
                cells: kind.cells_at(u16::from_be_bytes([high, low]).into(), *columns).collect(),
                lock: kind.lock,
                group: kind.group,
            }
        };
        let pieces = layout.as_chunks().0.iter().map(piece).collect();
        let goals =
            goals.iter().filter(|goal| self.can_fill(goal, used.clone())).cloned().collect();
        Board { rows: *rows, columns: *columns, terrain: terrain.clone(), pieces, goals }
    }

    /// Whether these numbers of pieces are enough for `goal`. A board may have no other goal.
    fn can_fill(&self, goal: &Goal, mut spare: Vec<usize>) -> bool {
        let mut open = Vec::from_iter(goal.targets.iter().filter(|t| t.wanted != Wanted::Named));
        open.cold_sort_by_key(|target| target.wanted == Wanted::Any);
        open.into_iter().all(|target| {
            let shape = self.board.shape(&target.cells);
            let fits = |kind: &Kind| {
                let wanted = [Wanted::Any, Wanted::Group(kind.group)];
                !kind.is_named && kind.shape == shape && wanted.contains(&target.wanted)
            };
            let mut kinds = self.kinds.iter().zip(&mut spare);
            kinds
                .find(|(kind, left)| **left > 0 && fits(kind))
                .map(|(_, left)| *left -= 1)
                .is_some()
        })
    }

    /// A name for each kind: a named piece's label, or else its shape, lock and group.
    pub(super) fn kind_names(&self) -> Vec<String> {
        let name = |kind: &Kind| {
            if kind.is_named {
                return self.board.pieces[kind.pieces[0]].label.clone();
            }
            let lock = kind.lock.adjective().map(str::to_owned);
            let group = (kind.group != 0).then(|| format!("group {}", kind.group));
            Vec::from_iter([Some(outline(&kind.shape)), lock, group].into_iter().flatten())
                .join(" ")
        };
        self.kinds.iter().map(name).collect()
    }
}

/// The labels that neither a piece nor a goal of `board` has.
pub(super) fn unused_labels(board: &Board) -> impl Iterator<Item = String> {
    let suffixes = [String::new()].into_iter().chain((2..).map(|round: u32| round.to_string()));
    let labels =
        suffixes.flat_map(|suffix| LETTERS.chars().map(move |letter| format!("{letter}{suffix}")));
    labels.filter(|label| {
        let mut targets = board.goals.iter().flat_map(|goal| &goal.targets);
        board.pieces.iter().all(|piece| piece.label != *label)
            && targets.all(|target| target.label != *label)
    })
}
