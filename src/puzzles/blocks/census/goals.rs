//! Layouts with other goals than the puzzle's own: a place of its named piece, or another layout.

use super::BlockUniverse;
use crate::puzzles::Rules;
use crate::puzzles::blocks::text::goal_line::with_goal;
use crate::puzzles::blocks::{Board, Goal, Target, Wanted};

impl BlockUniverse {
    /// The kind of the named piece, if there is exactly one.
    pub(super) fn named_kind(&self) -> Option<usize> {
        let mut named = (0..self.kinds.len()).filter(|&kind| self.kinds[kind].is_named);
        named.next().filter(|_| named.next().is_none())
    }

    /// The top row and the left column of each place of that piece.
    pub fn goals(&self) -> Result<Vec<[usize; 2]>, String> {
        let Some(kind) = self.named_kind().map(|kind| &self.kinds[kind]) else {
            let named = self.kinds.iter().filter(|kind| kind.is_named).count();
            return Err(format!(
                "to try every goal, the puzzle's own goal must name exactly one piece, and it names {named}"
            ));
        };
        let left = kind.shape.iter().map(|point| point.1).min().unwrap_or(0);
        let corners = kind.places.iter().map(|&anchor| self.board.coordinates(anchor));
        Ok(corners.map(|(row, column)| [row as usize, (column + left) as usize]).collect())
    }

    /// The puzzle that starts at `layout`, and whose goal is the one with this `number`.
    pub fn board_for_goal(&self, layout: &[u8], number: usize) -> Board {
        let kind = &self.kinds[self.named_kind().expect("the goals have been listed")];
        let target = Target {
            label: self.board.pieces[kind.pieces[0]].label.clone(),
            cells: kind.cells_at(kind.places[number], self.board.columns).collect(),
            wanted: Wanted::Named,
        };
        Board { goals: vec![Goal { targets: vec![target] }], ..self.board(layout) }
    }

    /// The puzzle that starts at one layout, and whose goal is the whole of another. `None` if they have no piece.
    pub fn board_between(&self, start: &[u8], goal: &[u8]) -> Option<Board> {
        let kinds =
            |layout: &[u8]| Vec::from_iter(layout.as_chunks::<3>().0.iter().map(|it| it[2]));
        let (own, mut other) = (self.board(start), self.board(goal));
        // Each piece of the goal takes the label of one of its kind in the start.
        let mut unused = Vec::from_iter(kinds(start).into_iter().zip(&own.pieces));
        for (kind, piece) in kinds(goal).into_iter().zip(&mut other.pieces) {
            let (_, model) = unused.remove(unused.iter().position(|it| it.0 == kind)?);
            piece.label.clone_from(&model.label);
        }
        with_goal(&own, &other.position_line()).ok()
    }
}
