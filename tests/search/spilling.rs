//! Searches with so little memory that they go to disk, against the plain search.

use std::fmt::Display;
use std::hash::Hash;

use statewave::space::Key;

use crate::check::{self, Pairing, Subject};
use crate::generate::blocks::Plan;
use crate::generate::graphs::Toy;
use crate::generate::{Case, Dice, bloxorz, for_all};
use crate::reference::Rules;
use crate::setting::Setting;

/// Checks every question, each in a work directory of its own, and gives the bytes spilled.
pub fn spilled<T: Subject, S: Clone + Ord + Hash>(
    pairing: &Pairing<T, S>,
    setting: Setting,
) -> u64 {
    let mut directories = Vec::new();
    let runs = pairing.check_all(|| {
        directories.push(tempfile::tempdir().unwrap());
        setting.spilling_options(directories[directories.len() - 1].path())
    });
    runs.iter().map(|run| run.spilled_bytes).sum()
}

fn check_puzzles<R: Rules + Display>(cases: u32, generate: impl Fn(&mut Dice) -> Option<R>) {
    let mut total = 0;
    for_all(cases, 200, generate, |Case { rules, graph, setting }| {
        let solver = check::solver(&rules.to_string());
        let states = check::match_states(&solver, graph);
        total += spilled(&Pairing { subject: &solver, graph, states: &states }, *setting);
    });
    assert!(total > 0, "nothing was spilled");
}

fn check_graphs<K: Key>(cases: u32) {
    let mut total = 0;
    let generate = |dice: &mut Dice| Some(Toy::<K>::random(dice, 3000));
    for_all(cases, 200, generate, |case| total += spilled(&Pairing::of_toy(case), case.setting));
    assert!(total > 0, "nothing was spilled");
}

#[test]
fn blocks() {
    check_puzzles(20, |dice| {
        Plan { targets: dice.pick(&[1, 2, usize::MAX]), ..Plan::small(dice) }.build(dice)
    });
}

#[test]
fn bloxorz() {
    check_puzzles(12, bloxorz::small);
}

#[test]
fn graphs_of_every_kind() {
    check_graphs::<u64>(30);
    check_graphs::<u128>(8);
}
