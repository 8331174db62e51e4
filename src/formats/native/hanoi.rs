//! The Tower of Hanoi: the discs of each peg, as in `state: 4 3 | 1 | 2`.

use crate::formats::fault::{Result, counted, fail, quote};
use crate::formats::text::{end_of, items};
use crate::puzzles::hanoi::{DISCS, PEGS, Towers};

/// What parts two pegs.
const BARS: [char; 3] = ['|', '/', '｜'];
/// What may stand on a peg that has no discs.
const EMPTY: [&str; 3] = ["-", ".", "_"];

/// Reads the values of `state:` and `goal:`.
pub(super) fn read(state: &str, goal: Option<&str>) -> Result<Towers> {
    let (pegs, start) = stacks(state)?;
    let Some(text) = goal else {
        return Ok(Towers { pegs, goal: vec![pegs as u8 - 1; start.len()], start });
    };
    let (goal_pegs, goal) = stacks(text)?;
    if (goal_pegs, goal.len()) != (pegs, start.len()) {
        let (found, wanted) = (counted(goal.len(), "disc"), counted(start.len(), "disc"));
        fail!(
            text,
            "the goal has {found} on {goal_pegs} pegs, and the state {wanted} on {pegs}",
            "give both the same discs and pegs",
        );
    }
    Ok(Towers { pegs, start, goal })
}

/// The number of pegs, and the peg of each disc.
fn stacks(text: &str) -> Result<(usize, Vec<u8>)> {
    let pegs = text.split(BARS).count();
    if !PEGS.contains(&pegs) {
        let (found, (least, most)) = (counted(pegs, "peg"), PEGS.into_inner());
        fail!(
            text.split(BARS).nth(most).map_or(end_of(text), str::trim_start),
            "this has {found}, and the limits are {least} to {most}",
            "list the discs of each peg with `|` between pegs, as in `3 2 | 1 | -`",
        );
    }
    let mut peg_of = Vec::new();
    for (stack, peg) in text.split(BARS).zip(0..) {
        let mut discs: Vec<usize> = Vec::new();
        for at in items(stack).filter(|item| !EMPTY.contains(item)) {
            let disc = disc(at)?;
            peg_of.resize(peg_of.len().max(disc), None);
            if peg_of[disc - 1].replace(peg).is_some() {
                fail!(at, "disc {disc} appears twice", "give each disc a size of its own");
            }
            // A legal stack has only one order, so it may be listed from either end.
            if matches!(discs[..], [.., a, b] if (a < b) != (b < disc)) {
                fail!(at, "disc {disc} is out of order", "no disc may lie on a smaller one");
            }
            discs.push(disc);
        }
    }
    match peg_of.iter().position(Option::is_none).or(peg_of.is_empty().then_some(0)) {
        None => Ok((pegs, peg_of.into_iter().flatten().collect())),
        Some(index) => {
            let disc = index + 1;
            fail!(text, "disc {disc} is missing", "number the discs from 1, the smallest, upwards")
        }
    }
}

fn disc(at: &str) -> Result<usize> {
    let Some(disc) = at.parse().ok().filter(|disc| DISCS.contains(disc)) else {
        let (shown, most) = (quote(at), DISCS.end());
        fail!(
            at,
            "{shown} is not a disc",
            "number the discs from 1 to at most {most}, and write `-` for an empty peg",
        );
    };
    Ok(disc)
}

/// The values of `state:` and, unless it has every disc on the last peg, of `goal:`.
pub(super) fn write(towers: &Towers) -> (String, Option<String>) {
    let spell = |peg_of: &[u8]| {
        let stack = |peg| {
            let discs = (1..=peg_of.len()).rev().filter(|disc| peg_of[disc - 1] == peg);
            let discs: Vec<_> = discs.map(|disc| disc.to_string()).collect();
            if discs.is_empty() { EMPTY[0].to_owned() } else { discs.join(" ") }
        };
        (0..towers.pegs as u8).map(stack).collect::<Vec<_>>().join(" | ")
    };
    let is_usual = towers.goal.iter().all(|&peg| usize::from(peg) + 1 == towers.pegs);
    (spell(&towers.start), (!is_usual).then(|| spell(&towers.goal)))
}
