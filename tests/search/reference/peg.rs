//! Peg solitaire, with the board as a map from points to pegs.

use std::collections::BTreeMap;
use std::fmt;

use super::{DIRECTIONS, Family, Point, Rules, add, grid};

/// Whether each hole has a peg.
pub type Pegs = BTreeMap<Point, bool>;

pub struct Board {
    pub size: Point,
    pub start: Pegs,
    pub goal: Option<Pegs>,
}

/// Each jump's name, and where it leads.
fn jumps(pegs: &Pegs) -> Vec<(String, Pegs)> {
    let mut jumps = Vec::new();
    for (&from, _) in pegs.iter().filter(|&(_, &filled)| filled) {
        for (_, offset) in DIRECTIONS {
            let (over, to) = (add(from, offset), add(add(from, offset), offset));
            if pegs.get(&over) == Some(&true) && pegs.get(&to) == Some(&false) {
                let mut next = pegs.clone();
                next.extend([(from, false), (over, false), (to, true)]);
                jumps.push((format!("{},{}>{},{}", from.0, from.1, to.0, to.1), next));
            }
        }
    }
    jumps
}

impl Rules for Board {
    type State = Pegs;

    fn start(&self) -> Pegs {
        self.start.clone()
    }

    fn moves(&self, pegs: &Pegs) -> Vec<Pegs> {
        jumps(pegs).into_iter().map(|(_, next)| next).collect()
    }

    fn has_goal(&self) -> bool {
        true
    }

    fn is_goal(&self, pegs: &Pegs) -> bool {
        match &self.goal {
            Some(goal) => pegs == goal,
            None => pegs.values().filter(|&&filled| filled).count() == 1,
        }
    }
}

impl Family for Board {
    fn name_moves(&self, path: &[Pegs]) -> Vec<String> {
        let name = |step: &[Pegs]| {
            jumps(&step[0]).into_iter().find(|(_, next)| *next == step[1]).unwrap().0
        };
        path.windows(2).map(name).collect()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "kind: peg")?;
        std::iter::once(&self.start).chain(&self.goal).try_for_each(|pegs| {
            out.write_str(&grid(self.size, |point| match pegs.get(&point) {
                None => '#',
                Some(false) => '.',
                Some(true) => 'o',
            }))
        })
    }
}
