//! The question and the checkpoint of a census in the manifest of work directory format 1.
//!
//! Every name here is stored, and must never change. The conversions say what each one means.

use serde::{Deserialize, Serialize};

use crate::analysis::census::Question;

/// The text by which a work directory recognises its question: the settings that change what a
/// checkpoint holds.
pub(in crate::analysis::census) fn question(question: &Question) -> String {
    let mut text = format!("census --top {}", question.top);
    text.extend(question.records_from.map(|least| format!(" -o FILE --min-distance {least}")));
    text.extend(question.diameter.then_some(" --diameter"));
    text.extend(question.goals.then_some(" --goals"));
    text.extend((!question.folds).then_some(" --symmetry off"));
    text
}

/// The finished tasks, and the next one if it is a half-done set.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint(pub FinishedTasks, pub Option<SetState>);

#[derive(Serialize, Deserialize)]
pub struct FinishedTasks {
    pub tasks: u64,
    pub tally: Tally,
    pub rows: Vec<Totals>,
    pub symmetry_order: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Tally {
    pub layouts: u64,
    pub components: u64,
    pub largest: u64,
    pub solvable_components: u64,
    pub histogram: Vec<u64>,
    pub minimal: u64,
    pub diameter: usize,
    pub hardest: Vec<(usize, Vec<u8>)>,
    /// The distance, the count and the first of the hardest layouts of each. Format 1 has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<Option<(usize, u64, Vec<u8>)>>,
    /// Format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diameter_ends: Option<[Vec<u8>; 2]>,
}

#[derive(Serialize, Deserialize)]
pub struct Totals {
    pub components: u64,
    pub largest: u64,
    pub solvable_layouts: Option<u64>,
    pub solvable_components: Option<u64>,
    pub distance: Option<usize>,
    pub count: Option<u64>,
    pub diameter: Option<usize>,
    pub minimal: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct SetState {
    /// Whether its ranks are those of a scan by columns. Format 1 has none such.
    #[serde(default)]
    pub by_columns: bool,
    pub cursor: u64,
    pub component: Option<Component>,
    #[serde(rename = "harvest")]
    pub results: SetResults,
}

/// Its records are in the snapshot.
#[derive(Serialize, Deserialize)]
pub struct SetResults {
    pub tally: Tally,
    pub records_from: Option<usize>,
    pub top: usize,
    pub listed_from: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Component {
    pub seed: u64,
    pub stage: Stage,
    pub layouts: u64,
    pub fixing: u8,
    pub histogram: Vec<u64>,
    pub goals: Frontier,
    pub earlier: Vec<Frontier>,
    pub current: Frontier,
    pub next: Frontier,
}

#[derive(Serialize, Deserialize)]
pub enum Stage {
    #[serde(rename = "Flooding")]
    Exploring,
    Seeding,
    Measuring,
    Done,
}

/// Its members are in the snapshot.
#[derive(Serialize, Deserialize)]
pub struct Frontier {
    pub layouts: u64,
}
