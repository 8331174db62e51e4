//! What a census stores in a work directory: a checkpoint in the manifest ([`v1`]), a [`log`] of
//! records, and a [`snapshot`] of a half-done set.
//!
//! The stored types are separate from those that the census works with, so that a change to the
//! latter cannot change the format. This file converts between the two.

pub mod log;
pub mod snapshot;
mod v1;

use std::sync::atomic::Ordering::Relaxed;

pub(super) use v1::{Checkpoint, FinishedTasks, Tally, question};

use super::accumulator;
use super::component::{Component, Stage};
use super::frontier::Frontier;
use super::results::Totals;
use super::set_results::SetResults;
use super::set_search::SetState;
use crate::space::piece_sets::Scan;
use crate::space::universe::{self, Hardest};

/// Converts both ways between two structs that have the same fields. A last field may differ, and comes
/// with the functions that store and restore it.
macro_rules! convert_fields {
    ($working:ty, $stored:ty: $($field:ident),* $(; $other:ident: $store:expr, $restore:expr)?) => {
        impl From<&$working> for $stored {
            fn from(working: &$working) -> Self {
                Self { $($field: working.$field.clone(),)* $($other: $store(&working.$other))? }
            }
        }

        impl From<$stored> for $working {
            fn from(stored: $stored) -> Self {
                Self { $($field: stored.$field,)* $($other: $restore(stored.$other))? }
            }
        }
    };
}

convert_fields!(universe::Tally, v1::Tally:
    layouts, components, largest, solvable_components, histogram, minimal, diameter, hardest,
    diameter_ends; classes: store_classes, restore_classes);
convert_fields!(Totals, v1::Totals:
    components, largest, solvable_layouts, solvable_components, distance, count, diameter, minimal);

type StoredClass = Option<(usize, u64, Vec<u8>)>;

fn store_classes(classes: &[Option<Hardest>]) -> Vec<StoredClass> {
    let store = |Hardest { distance, count, first }| (distance, count, first);
    classes.iter().map(|class| class.clone().map(store)).collect()
}

fn restore_classes(classes: Vec<StoredClass>) -> Vec<Option<Hardest>> {
    let restore = |(distance, count, first)| Hardest { distance, count, first };
    classes.into_iter().map(|class| class.map(restore)).collect()
}

impl From<&accumulator::FinishedTasks> for v1::FinishedTasks {
    fn from(finished: &accumulator::FinishedTasks) -> Self {
        Self {
            tasks: finished.tasks,
            tally: (&finished.tally).into(),
            rows: finished.rows.iter().map(Into::into).collect(),
            symmetry_order: finished.symmetry_order,
        }
    }
}

impl From<v1::FinishedTasks> for accumulator::FinishedTasks {
    fn from(stored: v1::FinishedTasks) -> Self {
        Self {
            tasks: stored.tasks,
            tally: stored.tally.into(),
            rows: stored.rows.into_iter().map(Into::into).collect(),
            symmetry_order: stored.symmetry_order,
        }
    }
}

impl From<&SetState> for v1::SetState {
    fn from(SetState { scan, cursor, component, results }: &SetState) -> Self {
        let SetResults { ref tally, records: _, records_from, top, listed_from } = *results;
        let results = v1::SetResults { tally: tally.into(), records_from, top, listed_from };
        let (by_columns, component) = (*scan == Scan::Columns, component.as_ref().map(Into::into));
        Self { by_columns, cursor: *cursor, component, results }
    }
}

impl From<v1::SetState> for SetState {
    fn from(v1::SetState { by_columns, cursor, component, results }: v1::SetState) -> Self {
        let v1::SetResults { tally, records_from, top, listed_from } = results;
        let (tally, records) = (tally.into(), Vec::new());
        let results = SetResults { tally, records, records_from, top, listed_from };
        let scan = if by_columns { Scan::Columns } else { Scan::Rows };
        Self { scan, cursor, component: component.map(Into::into), results }
    }
}

impl From<&Component> for v1::Component {
    fn from(component: &Component) -> Self {
        let frontier = |frontier: &Frontier| v1::Frontier { layouts: frontier.layouts() };
        Self {
            seed: component.seed,
            stage: match component.stage {
                Stage::Exploring => v1::Stage::Exploring,
                Stage::Seeding => v1::Stage::Seeding,
                Stage::Measuring => v1::Stage::Measuring,
                Stage::Done => v1::Stage::Done,
            },
            layouts: component.layouts,
            fixing: component.fixing.load(Relaxed),
            histogram: component.histogram.clone(),
            goals: frontier(&component.goals),
            earlier: component.earlier.iter().map(frontier).collect(),
            current: frontier(&component.current),
            next: frontier(&component.next),
        }
    }
}

impl From<v1::Component> for Component {
    fn from(stored: v1::Component) -> Self {
        let frontier = |stored: v1::Frontier| Frontier::unfilled(stored.layouts);
        Self {
            seed: stored.seed,
            stage: match stored.stage {
                v1::Stage::Exploring => Stage::Exploring,
                v1::Stage::Seeding => Stage::Seeding,
                v1::Stage::Measuring => Stage::Measuring,
                v1::Stage::Done => Stage::Done,
            },
            layouts: stored.layouts,
            fixing: stored.fixing.into(),
            histogram: stored.histogram,
            goals: frontier(stored.goals),
            earlier: stored.earlier.into_iter().map(frontier).collect(),
            current: frontier(stored.current),
            next: frontier(stored.next),
        }
    }
}
