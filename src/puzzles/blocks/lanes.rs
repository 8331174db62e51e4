//! The move generator that searches use: 64 states at a time, a lane for each.
//!
//! One state at a time, the branch on whether a piece can move is a coin toss. Here each question
//! is put to all lanes in a flat loop, which the compiler turns into vector code, and the answers
//! are walked as bits. For each kind of piece:
//!
//! 1. Find the pieces that can step in each direction.
//! 2. List the moves. Under the slide and move metrics, flood from each of those pieces first.
//! 3. Make the keys: rewrite the kind's own field, then each mask that comes after it.

use std::array;

use super::cells::Cells;
use super::codec::Codec;
use super::cpu::{BitOps, Kernel};
use super::layout::Code;
use super::slot::{Slot, Stepping};
use crate::puzzles::Metric;
use crate::space::{Batch, Key};

pub(super) const LANES: usize = 64;

/// One value for each lane.
pub(super) type Lanes<T> = [T; LANES];

/// Records the successors of `states` in `batch`.
pub(super) struct Expand<'a, C, K> {
    pub codec: &'a Codec<C, K>,
    pub metric: Metric,
    pub states: &'a [K],
    pub batch: &'a mut Batch<K>,
}

/// One piece of the state in a lane going from one anchor to another.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Move {
    lane: u8,
    from: u8,
    to: u8,
}

/// A list that hands out its room as a slice. `Vec::extend` would do, but it is not always inlined,
/// and then its loop is compiled without the kernel's instructions.
#[derive(Default)]
struct Moves {
    room: Vec<Move>,
    len: usize,
}

impl Moves {
    /// Adds `count` moves, for the caller to write.
    #[inline(always)]
    fn grow(&mut self, count: usize) -> &mut [Move] {
        self.len += count;
        if self.room.len() < self.len {
            self.room.resize(2 * self.len, Move::default());
        }
        &mut self.room[self.len - count..self.len]
    }

    #[inline(always)]
    fn as_slice(&self) -> &[Move] {
        &self.room[..self.len]
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.len = 0;
    }
}

/// One slot in all lanes.
#[derive(Clone)]
pub(super) struct Column<C> {
    pub anchors: Lanes<C>,
    /// The cells that the slots before it leave.
    free: Lanes<C>,
}

impl<C: Cells> Column<C> {
    pub const BLANK: Self = Self { anchors: [C::NONE; LANES], free: [C::NONE; LANES] };
}

struct Scratch<C> {
    columns: Vec<Column<C>>,
    movable: Moves,
    moves: Moves,
}

impl<C: Cells, K: Key> Kernel for Expand<'_, C, K> {
    #[inline(always)]
    fn run(self, ops: impl BitOps) {
        let Self { codec, metric, states, batch } = self;
        let fresh = || {
            Box::new(Scratch {
                columns: Vec::new(),
                movable: Moves::default(),
                moves: Moves::default(),
            })
        };
        let kept = batch.scratch.take().and_then(|scratch| scratch.downcast().ok());
        let mut scratch: Box<Scratch<C>> = kept.unwrap_or_else(fresh);
        let Scratch { columns, movable, moves } = &mut *scratch;
        columns.resize(codec.slots.len(), Column::BLANK);
        for states in states.chunks(LANES) {
            let (keys, live) = fill_lanes(states);
            let empty = decode(codec, &keys, columns, ops);
            let mut degrees = [0; LANES];
            for (index, (slot, column)) in codec.slots.iter().zip(&*columns).enumerate() {
                moves.clear();
                if metric == Metric::Step {
                    list_steps(slot, &column.anchors, &empty, live, moves);
                } else {
                    list_movable(slot, &column.anchors, &empty, live, movable);
                    for pieces in movable.as_slice().chunks(LANES) {
                        list_paths(slot, metric, pieces, &empty, moves);
                    }
                }
                moves.as_slice().iter().for_each(|next| degrees[next.lane()] += 1);
                let (slots, columns) = (&codec.slots[index..], &columns[index..]);
                make_keys(slots, columns, &keys, moves.as_slice(), &mut batch.successors, ops);
            }
            batch.degrees.extend_from_slice(&degrees[..states.len()]);
        }
        batch.scratch = Some(scratch);
    }
}

impl Move {
    #[inline(always)]
    fn lane(self) -> usize {
        usize::from(self.lane) % LANES
    }

    /// The cells that change when a piece with this `body` makes the move.
    #[inline(always)]
    fn flip<C: Cells>(self, body: C) -> C {
        body << self.from.into() ^ body << self.to.into()
    }
}

/// `items` in lanes, and a bit for each lane in use. The spare lanes repeat the first item.
#[inline(always)]
pub(super) fn fill_lanes<T: Copy>(items: &[T]) -> (Lanes<T>, u64) {
    if let Some(full) = items.first_chunk() {
        return (*full, u64::MAX);
    }
    let mut lanes = [items[0]; LANES];
    lanes[..items.len()].copy_from_slice(items);
    (lanes, (1 << items.len()) - 1)
}

/// Replaces each lane's value by `update` of the lane's number and that value.
#[inline(always)]
pub(super) fn update<T: Copy>(lanes: &mut Lanes<T>, update: impl Fn(usize, T) -> T) {
    for (lane, value) in lanes.iter_mut().enumerate() {
        *value = update(lane, *value);
    }
}

/// Fills `columns` from `keys`, and returns the empty cells.
#[inline(always)]
pub(super) fn decode<C: Cells, K: Key>(
    codec: &Codec<C, K>,
    keys: &Lanes<K>,
    columns: &mut [Column<C>],
    ops: impl BitOps,
) -> Lanes<C> {
    let mut left = [codec.floor; LANES];
    for (slot, Column { anchors, free }) in codec.slots.iter().zip(columns) {
        let coder = slot.coder;
        match coder.code {
            Code::Listed(numbering) => {
                update(anchors, |lane, _| coder.decode_listed(keys[lane], 0, numbering));
                for piece in 1..slot.count {
                    update(anchors, |lane, all| {
                        all | coder.decode_listed(keys[lane], piece, numbering)
                    });
                }
            }
            Code::Masked => {
                *free = left;
                update(anchors, |lane, _| coder.decode_mask(keys[lane], left[lane], ops));
            }
        }
        uncover(slot, anchors, &mut left);
    }
    left
}

/// Takes the cells of the pieces at `anchors` out of `free`.
#[inline(always)]
pub(super) fn uncover<C: Cells, K: Key>(
    slot: &Slot<C, K>,
    anchors: &Lanes<C>,
    free: &mut Lanes<C>,
) {
    for &offset in &slot.offsets {
        update(free, |lane, free| free ^ anchors[lane] << offset);
    }
}

/// Those of `anchors` that can take `step`.
#[inline(always)]
fn can_step<C: Cells>(step: &Stepping<C>, anchors: &Lanes<C>, empty: &Lanes<C>) -> Lanes<C> {
    let mut able = *anchors;
    update(&mut able, |_, anchors| anchors & step.from);
    for &offset in &step.leading {
        update(&mut able, |lane, able| able & empty[lane].moved(-offset));
    }
    able
}

#[inline(always)]
fn list_steps<C: Cells, K: Key>(
    slot: &Slot<C, K>,
    anchors: &Lanes<C>,
    empty: &Lanes<C>,
    live: u64,
    moves: &mut Moves,
) {
    for step in &slot.steps {
        let offset = step.offset as u8;
        let step_from = |lane, from: u8| Move { lane, from, to: from.wrapping_add(offset) };
        list_cells(can_step(step, anchors, empty), live, moves, step_from);
    }
}

/// Replaces `movable` by the pieces that can take any step, each as a move to where it is.
#[inline(always)]
fn list_movable<C: Cells, K: Key>(
    slot: &Slot<C, K>,
    anchors: &Lanes<C>,
    empty: &Lanes<C>,
    live: u64,
    movable: &mut Moves,
) {
    let mut any = [C::NONE; LANES];
    for step in &slot.steps {
        let able = can_step(step, anchors, empty);
        update(&mut any, |lane, any| any | able[lane]);
    }
    movable.clear();
    list_cells(any, live, movable, |lane, from| Move { lane, from, to: from });
}

/// Lists every slide or move of `pieces`. Here a lane is a piece.
#[inline(always)]
fn list_paths<C: Cells, K: Key>(
    slot: &Slot<C, K>,
    metric: Metric,
    pieces: &[Move],
    empty: &Lanes<C>,
    moves: &mut Moves,
) {
    let (pieces, live) = fill_lanes(pieces);
    let (mut start, mut room) = ([C::NONE; LANES], [C::NONE; LANES]);
    update(&mut start, |lane, _| C::only(pieces[lane].from.into()));
    update(&mut room, |lane, _| empty[pieces[lane].lane()] | slot.body << pieces[lane].from.into());
    let mut fits = [slot.places; LANES];
    for &offset in &slot.offsets {
        update(&mut fits, |lane, fits| fits & room[lane] >> offset);
    }
    // A move may turn corners. A slide keeps to an axis, whose two steps are neighbours in the list.
    let together = if metric == Metric::Move { 4 } else { 2 };
    let mut reached = [C::NONE; LANES];
    for steps in slot.steps.chunks(together) {
        let flooded = flood(steps, &start, &fits);
        update(&mut reached, |lane, reached| reached | flooded[lane] ^ start[lane]);
    }
    list_cells(reached, live, moves, |lane, to| Move { to, ..pieces[usize::from(lane) % LANES] });
}

/// The anchors that `steps` lead to from `start`, over anchors that `fits` allows.
#[inline(always)]
fn flood<C: Cells>(steps: &[Stepping<C>], start: &Lanes<C>, fits: &Lanes<C>) -> Lanes<C> {
    let mut reached = *start;
    loop {
        let before = reached;
        for step in steps {
            update(&mut reached, |lane, all| {
                all | (all & step.from).moved(step.offset) & fits[lane]
            });
        }
        if (0..LANES).fold(C::NONE, |grown, lane| grown | reached[lane] ^ before[lane]) == C::NONE {
            return reached;
        }
    }
}

/// Appends `make` of the lane and the cell, for each cell of `sets` in the `live` lanes. A round
/// takes one cell from every lane that has any, so that a loop ends once a round and not once a lane.
#[inline(always)]
fn list_cells<C: Cells>(
    mut sets: Lanes<C>,
    live: u64,
    moves: &mut Moves,
    make: impl Fn(u8, u8) -> Move,
) {
    let mut waiting = live & lanes_where(|lane| sets[lane] != C::NONE);
    while waiting != 0 {
        let mut round = std::mem::take(&mut waiting);
        for slot in moves.grow(round.count_ones() as usize) {
            let lane = round.trailing_zeros() as usize % LANES;
            round &= round - 1;
            let set = sets[lane];
            sets[lane] = set.without_first();
            waiting |= u64::from(set.without_first() != C::NONE) << lane;
            *slot = make(lane as u8, set.first() as u8);
        }
    }
}

/// A bit for each lane that passes `test`.
#[inline(always)]
pub(super) fn lanes_where(test: impl Fn(usize) -> bool) -> u64 {
    let mut flags = [0; LANES];
    update(&mut flags, |lane, _| u8::from(test(lane)));
    // The product gathers the low bits of eight bytes in its top byte.
    let gather =
        |bytes| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(array::from_fn(|index| gather(flags.as_chunks().0[index])))
}

/// Appends the key after each of `moves`, which are those of the first of `slots`.
#[inline(always)]
fn make_keys<C: Cells, K: Key>(
    slots: &[Slot<C, K>],
    columns: &[Column<C>],
    keys: &Lanes<K>,
    moves: &[Move],
    out: &mut Vec<K>,
    ops: impl BitOps,
) {
    let (mover, Column { anchors, free }) = (&slots[0], &columns[0]);
    let masks = slots
        .iter()
        .zip(columns)
        .skip(1)
        .filter(|(slot, _)| matches!(slot.coder.code, Code::Masked));
    let unchanged =
        !masks.clone().fold(mover.coder.mask, |fields, (slot, _)| fields | slot.coder.mask);
    let moved = |next: Move| anchors[next.lane()] ^ next.flip(C::only(0));
    let rest = |next: Move| keys[next.lane()] & unchanged;
    let first = out.len();
    out.resize(first + moves.len(), K::ZERO);
    let out = &mut out[first..];
    let (coder, body) = (mover.coder, mover.body);
    match coder.code {
        Code::Listed(numbering) if mover.count == 1 => rewrite(out, moves, |_, next| {
            rest(next) | K::from_u64(numbering.number(next.to.into())) << coder.shift
        }),
        Code::Listed(numbering) => {
            rewrite(out, moves, |_, next| rest(next) | coder.encode_list(moved(next), numbering));
        }
        Code::Masked => rewrite(out, moves, |_, next| {
            rest(next) | coder.encode_mask(moved(next), free[next.lane()], ops)
        }),
    }
    for (slot, Column { anchors, free }) in masks {
        let coder = slot.coder;
        rewrite(out, moves, |key, next| {
            let free = free[next.lane()] ^ next.flip(body);
            key | coder.encode_mask(anchors[next.lane()], free, ops)
        });
    }
}

/// Replaces each of `keys` by `change` of it and its move.
#[inline(always)]
fn rewrite<K: Key>(keys: &mut [K], moves: &[Move], change: impl Fn(K, Move) -> K) {
    for (key, &next) in keys.iter_mut().zip(moves) {
        *key = change(*key, next);
    }
}
