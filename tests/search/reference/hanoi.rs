//! The Tower of Hanoi, with the discs as a plain list.

use std::fmt;

use super::{Family, Rules};

/// The peg of each disc, the largest disc first.
pub type Places = Vec<usize>;

#[derive(Clone)]
pub struct Towers {
    pub pegs: usize,
    pub start: Places,
    pub goal: Places,
}

impl Towers {
    /// `places` after the top disc of `from` has gone to `to`, if it may.
    fn play(places: &Places, from: usize, to: usize) -> Option<Places> {
        let disc = places.iter().rposition(|&peg| peg == from)?;
        let mut next = places.clone();
        next[disc] = to;
        (!places[disc..].contains(&to)).then_some(next)
    }

    fn write(&self, places: &Places) -> String {
        let stack = |peg| {
            let discs = (0..places.len()).filter(|&disc| places[disc] == peg);
            let sizes = Vec::from_iter(discs.map(|disc| (places.len() - disc).to_string()));
            if sizes.is_empty() { "-".to_owned() } else { sizes.join(" ") }
        };
        Vec::from_iter((0..self.pegs).map(stack)).join(" | ")
    }
}

impl Rules for Towers {
    type State = Places;

    fn start(&self) -> Places {
        self.start.clone()
    }

    fn moves(&self, places: &Places) -> Vec<Places> {
        let mut moves = Vec::new();
        for low in 0..self.pegs {
            for high in low + 1..self.pegs {
                moves.extend(Self::play(places, low, high));
                moves.extend(Self::play(places, high, low));
            }
        }
        moves
    }

    fn has_goal(&self) -> bool {
        true
    }

    fn is_goal(&self, places: &Places) -> bool {
        *places == self.goal
    }
}

impl Family for Towers {
    fn name_moves(&self, path: &[Places]) -> Vec<String> {
        let name = |step: &[Places]| {
            let (from, to) = step[0].iter().zip(&step[1]).find(|(from, to)| from != to).unwrap();
            format!("{from}>{to}")
        };
        path.windows(2).map(name).collect()
    }
}

impl fmt::Display for Towers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, goal) = (self.write(&self.start), self.write(&self.goal));
        writeln!(out, "kind: hanoi\nstate: {start}\ngoal: {goal}")
    }
}
