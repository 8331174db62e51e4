//! Moves as a label and a path, such as `f:DL`, and the labels that keys leave out.

use std::collections::VecDeque;

use super::cells::Cells;
use super::slot::{DIRECTIONS, Slot};
use super::space::BlockSpace;
use super::{Board, MAX_PIECES};
use crate::cpu::Portable;
use crate::puzzles::Metric;
use crate::space::{IllegalMove, Key, Notation, Replay};

/// A state in which every piece is told apart: the anchor of each of [`Board::pieces`].
pub(super) struct Labelled<'a, C, K> {
    space: &'a BlockSpace<C, K>,
    anchors: Vec<u32>,
}

impl<'a, C: Cells, K: Key> Labelled<'a, C, K> {
    pub fn at_start(space: &'a BlockSpace<C, K>) -> Self {
        Self {
            space,
            anchors: space.board.pieces.iter().map(|piece| piece.cells[0] as u32).collect(),
        }
    }

    pub fn key(&self) -> K {
        let mut anchors = [C::NONE; MAX_PIECES];
        for (slot, anchors) in self.space.codec.slots.iter().zip(&mut anchors) {
            *anchors = self.anchors_of(slot);
        }
        self.space.codec.encode(&anchors, Portable)
    }

    fn anchors_of(&self, slot: &Slot<C, K>) -> C {
        C::from_cells(slot.kind.pieces.iter().map(|&piece| self.anchors[piece] as usize))
    }

    fn empty(&self) -> C {
        let slots = self.space.codec.slots.iter();
        slots.fold(self.space.codec.floor, |empty, slot| empty ^ slot.cover(self.anchors_of(slot)))
    }

    /// Becomes `state`, moving as few pieces as it can. Returns the last piece that it moved, with
    /// its slot and its former anchor.
    pub fn go_to(&mut self, state: K) -> Option<(usize, &'a Slot<C, K>, u32)> {
        let mut last = None;
        for (slot, after) in self.space.codec.slots.iter().zip(self.space.codec.position(state).0) {
            let mut arrivals = (after & !self.anchors_of(slot)).iter();
            for &piece in &slot.kind.pieces {
                if !after.has(self.anchors[piece])
                    && let Some(anchor) = arrivals.next()
                {
                    last = Some((piece, slot, std::mem::replace(&mut self.anchors[piece], anchor)));
                }
            }
        }
        last
    }

    /// The puzzle that starts here.
    pub fn board(&self) -> Board {
        let mut board = self.space.board.clone();
        for (piece, &anchor) in board.pieces.iter_mut().zip(&self.anchors) {
            let home = piece.cells[0];
            piece.cells.iter_mut().for_each(|cell| *cell = *cell - home + anchor as usize);
        }
        board.pieces.sort_by_key(|piece| piece.cells[0]);
        board
    }

    /// Plays one written move, or says why it cannot be played.
    fn play(&mut self, written: &str) -> Result<(), String> {
        let BlockSpace { board, codec, metric, .. } = self.space;
        let (label, path) = written
            .rsplit_once(':')
            .filter(|(_, path)| !path.is_empty())
            .ok_or("a move is a piece's label, a colon and its path, such as `f:DL`")?;
        let piece = board.pieces.iter().position(|piece| piece.label == label);
        let slot =
            codec.slots.iter().find(|slot| piece.is_some_and(|p| slot.kind.pieces.contains(&p)));
        let (piece, slot) =
            piece.zip(slot).ok_or_else(|| format!("no piece is labelled `{label}`"))?;
        let from = self.anchors[piece];
        let (fits, mut anchor) = (slot.room_for(from, self.empty()), from);
        let path = path.to_ascii_uppercase();
        for (index, letter) in path.chars().enumerate() {
            if DIRECTIONS.iter().all(|direction| direction.0 != letter) {
                return Err(format!("`{letter}` is not a direction: use U, D, L and R"));
            }
            let step = slot.steps.iter().find(|step| DIRECTIONS[step.direction].0 == letter);
            anchor = step
                .filter(|step| step.from.has(anchor))
                .map(|step| anchor.wrapping_add_signed(step.offset))
                .filter(|&next| fits.has(next))
                .ok_or_else(|| {
                    format!("`{label}` cannot go {letter} at step {} of its path", index + 1)
                })?;
        }
        let is_straight = path.bytes().all(|letter| letter == path.as_bytes()[0]);
        match metric {
            Metric::Step if path.len() > 1 => Err("by steps, a move is one cell".to_owned()),
            Metric::Slide if !is_straight => Err("by slides, a move is a straight line".to_owned()),
            _ if anchor == from => Err(format!("`{label}` ends where it began")),
            _ => {
                self.anchors[piece] = anchor;
                Ok(())
            }
        }
    }
}

impl<C: Cells, K: Key> Notation<K> for BlockSpace<C, K> {
    fn name_moves(&self, path: &[K]) -> Vec<String> {
        let mut position = Labelled::at_start(self);
        path.first().and_then(|&first| position.go_to(first));
        let name = |&state: &K| {
            let empty = position.empty();
            let (piece, slot, from) = position.go_to(state)?;
            let route = route(slot, from, position.anchors[piece], empty);
            Some(format!("{}:{route}", self.board.pieces[piece].label))
        };
        path.iter().filter_map(name).collect()
    }

    fn replay(&self, moves: &[&str]) -> Replay<K> {
        let mut position = Labelled::at_start(self);
        let mut path = vec![position.key()];
        for (index, written) in moves.iter().enumerate() {
            if let Err(reason) = position.play(written) {
                return Replay::new(path, Some(IllegalMove::new(index, reason)));
            }
            path.push(position.key());
        }
        Replay::new(path, None)
    }
}

/// The shortest path of a piece between two anchors that comes first in the order U, D, L, R.
fn route<C: Cells, K: Key>(slot: &Slot<C, K>, from: u32, to: u32, empty: C) -> String {
    let mut unseen = slot.room_for(from, empty) ^ C::only(from);
    let mut queue = VecDeque::from([(from, String::new())]);
    while let Some((anchor, path)) = queue.pop_front() {
        if anchor == to {
            return path;
        }
        for step in slot.steps.iter().filter(|step| step.from.has(anchor)) {
            let next = anchor.wrapping_add_signed(step.offset);
            if unseen.has(next) {
                unseen = unseen ^ C::only(next);
                let mut longer = path.clone();
                longer.push(DIRECTIONS[step.direction].0);
                queue.push_back((next, longer));
            }
        }
    }
    String::new()
}
