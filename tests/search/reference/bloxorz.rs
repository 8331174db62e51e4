//! Bloxorz, tile by tile.

use std::collections::BTreeMap;
use std::fmt;

use super::{DIRECTIONS, Family, Point, Rules, add, coordinates, grid};

/// A level as it is drawn.
pub struct Level {
    pub size: Point,
    /// The character of each tile. The start and the goal lie on top of them.
    pub tiles: BTreeMap<Point, char>,
    /// A switch, `toggle`, `extend` or `retract`, and the bridges.
    pub wires: Vec<(Point, &'static str, Vec<Point>)>,
    pub splits: BTreeMap<Point, [Point; 2]>,
    /// The cell under each half. Of two cubes, the first is active.
    pub start: [Point; 2],
    /// In reading order.
    pub goal: Option<[Point; 2]>,
    pub undercut_falls: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// In reading order.
    halves: [Point; 2],
    /// Whether each bridge is present.
    bridges: BTreeMap<Point, bool>,
}

/// The steps from one point to the other: 0 under a standing block, 1 under a lying one.
pub fn gap([one, other]: [Point; 2]) -> i32 {
    (one.0 - other.0).abs() + (one.1 - other.1).abs()
}

pub fn sorted([one, other]: [Point; 2]) -> [Point; 2] {
    [one.min(other), one.max(other)]
}

impl Level {
    pub fn tile(&self, cell: Point) -> char {
        self.tiles.get(&cell).copied().unwrap_or('.')
    }

    fn is_there(&self, cell: Point, state: &State) -> bool {
        state.bridges.get(&cell).copied().unwrap_or(self.tile(cell) != '.')
    }

    /// Presses an arrow key with the cube on `active` in hand. Gives the next state and the cube
    /// in hand, unless the move loses.
    fn play(&self, state: &State, active: Point, offset: Point) -> Option<(State, Point)> {
        // Roll.
        let [first, second] = state.halves;
        let next = |cell| add(cell, offset);
        let (mut landed, resting) = match gap(state.halves) {
            0 => (vec![next(first), next(next(first))], None),
            1 if next(first) == second => (vec![next(second)], None),
            1 if next(second) == first => (vec![next(first)], None),
            1 => (vec![next(first), next(second)], None),
            _ => (vec![next(active)], Some(if active == first { second } else { first })),
        };
        let stands = landed.len() == 1 && resting.is_none();

        // Check the support.
        let holds =
            |&cell: &Point| self.is_there(cell, state) && !(stands && self.tile(cell) == 'f');
        if !landed.iter().all(holds) {
            return None;
        }

        // Press: the lower switch first, then the left one.
        let mut bridges = state.bridges.clone();
        landed.sort_by_key(|&(row, column)| (-row, column));
        for &cell in landed.iter().filter(|&&cell| self.tile(cell) == 's' || stands) {
            for (_, action, targets) in self.wires.iter().filter(|wire| wire.0 == cell) {
                for target in targets {
                    let present = *action == "extend" || (*action == "toggle" && !bridges[target]);
                    bridges.insert(*target, present);
                }
            }
        }

        // Split. Cubes need no rejoining here, because neighbours *are* a lying block.
        let halves = match self.splits.get(&landed[0]) {
            Some(&targets) if stands => targets,
            _ => [landed[0], resting.unwrap_or(landed[landed.len() - 1])],
        };
        let after = State { halves: sorted(halves), bridges };
        let is_undercut =
            |&cell: &Point| self.is_there(cell, state) && !self.is_there(cell, &after);
        let loses = self.undercut_falls && halves.iter().any(is_undercut);
        (!loses).then_some((after, halves[0]))
    }
}

impl Rules for Level {
    type State = State;

    fn start(&self) -> State {
        let bridges = self.tiles.iter().filter(|(_, tile)| "=-".contains(**tile));
        let bridges = bridges.map(|(&cell, &tile)| (cell, tile == '=')).collect();
        State { halves: sorted(self.start), bridges }
    }

    fn moves(&self, state: &State) -> Vec<State> {
        if self.is_goal(state) {
            return Vec::new();
        }
        let movers = if gap(state.halves) > 1 { &state.halves[..] } else { &state.halves[..1] };
        let keys = movers.iter().flat_map(|&mover| DIRECTIONS.map(|(_, offset)| (mover, offset)));
        keys.filter_map(|(mover, offset)| Some(self.play(state, mover, offset)?.0)).collect()
    }

    fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    fn is_goal(&self, state: &State) -> bool {
        self.goal == Some(state.halves)
    }
}

impl Family for Level {
    fn name_moves(&self, path: &[State]) -> Vec<String> {
        let (mut keys, mut active) = (Vec::new(), self.start[0]);
        for pair in path.windows(2) {
            let (state, next) = (&pair[0], &pair[1]);
            if gap(state.halves) > 1 && next.halves.contains(&active) {
                keys.push("S".to_owned());
                active = state.halves[usize::from(state.halves[0] == active)];
            }
            let arrives = |(letter, offset)| {
                let (after, in_hand) = self.play(state, active, offset)?;
                (after == *next).then_some((letter, in_hand))
            };
            let (letter, in_hand) = DIRECTIONS.into_iter().find_map(arrives).unwrap();
            keys.push(letter.to_string());
            active = in_hand;
        }
        keys
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let block = |halves: [Point; 2]| coordinates(&halves[usize::from(gap(halves) == 0)..]);
        let hovers = self.start.iter().any(|&cell| ".-".contains(self.tile(cell)))
            || (gap(self.start) == 0 && self.tile(self.start[0]) == 'f');

        writeln!(out, "kind: bloxorz")?;
        if self.undercut_falls {
            writeln!(out, "undercut: fall")?;
        }
        writeln!(out, "{}", grid(self.size, |cell| self.tile(cell)))?;
        writeln!(out, "start{}{}", block(self.start), if hovers { " hovering" } else { "" })?;
        if let Some(goal) = self.goal {
            writeln!(out, "goal{}", block(goal))?;
        }
        for (switch, action, bridges) in &self.wires {
            writeln!(out, "switch{} {action}{}", coordinates(&[*switch]), coordinates(bridges))?;
        }
        for (tile, targets) in &self.splits {
            writeln!(out, "split{} ->{}", coordinates(&[*tile]), coordinates(targets))?;
        }
        Ok(())
    }
}
