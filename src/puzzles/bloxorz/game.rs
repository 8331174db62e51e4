//! The rules of one move: roll, check the support, press, rejoin.

use super::ground::{Bridges, Direction, Effect, Ground, Spot, Standing};
use super::level::{Level, Undercut};

/// A level, ready to be played.
pub(super) struct Game {
    pub ground: Ground,
    pub start: Turn,
    pub goal: Option<Pair>,
    undercut: Undercut,
}

/// The cells under the two halves of the block, which alone tell its [`Posture`]: cubes join as
/// soon as they are neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    pub first: Spot,
    /// No earlier than `first` in reading order.
    pub second: Spot,
}

/// How the block rests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Posture {
    Standing,
    AlongRow,
    AlongColumn,
    Split,
}

/// A node of the graph. Swapping is free, so it does not say which cube is active.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State {
    pub pair: Pair,
    pub bridges: Bridges,
}

/// A state as a player meets it.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub state: State,
    /// The cube that the arrow keys move, if the block is split.
    pub active: Spot,
}

/// Where an arrow key leads.
///
/// This is not an `Option`, so that a caller can drop the moves that fall without a branch.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// It means nothing after a fall.
    pub turn: Turn,
    pub falls: bool,
}

impl Pair {
    #[inline(always)]
    pub fn new(one: Spot, other: Spot) -> Self {
        Self { first: Spot(one.0.min(other.0)), second: Spot(one.0.max(other.0)) }
    }

    /// The half that is not on `spot`.
    pub fn other(self, spot: Spot) -> Spot {
        if spot == self.first { self.second } else { self.first }
    }
}

impl Turn {
    #[inline(always)]
    fn new([active, other]: [Spot; 2], bridges: Bridges) -> Self {
        Self { state: State { pair: Pair::new(active, other), bridges }, active }
    }
}

impl Outcome {
    /// Whether the move is legal and ends at `state`.
    #[inline(always)]
    pub fn leads_to(self, state: State) -> bool {
        !self.falls && self.turn.state == state
    }
}

impl Game {
    pub fn new(level: &Level) -> Self {
        let ground = Ground::new(level);
        let start = level.start.halves().map(|cell| ground.spot(cell));
        let goal = level.goal.map(|goal| goal.halves().map(|cell| ground.spot(cell)));
        Self {
            start: Turn::new(start, ground.read_bridges(&level.tiles)),
            goal: goal.map(|[one, other]| Pair::new(one, other)),
            undercut: level.undercut,
            ground,
        }
    }

    #[inline(always)]
    pub fn is_won(&self, pair: Pair) -> bool {
        self.goal == Some(pair)
    }

    #[inline(always)]
    pub fn posture(&self, Pair { first, second }: Pair) -> Posture {
        if second == first {
            Posture::Standing
        } else if second == self.ground.next(first, Direction::Right) {
            Posture::AlongRow
        } else if second == self.ground.next(first, Direction::Down) {
            Posture::AlongColumn
        } else {
            Posture::Split
        }
    }

    /// Where an arrow key leads from `turn`, which is not won.
    pub fn play(&self, turn: Turn, direction: Direction) -> Outcome {
        let Turn { state, active } = turn;
        if self.posture(state.pair) != Posture::Split {
            return self.roll(state, direction);
        }
        self.land([self.ground.next(active, direction), state.pair.other(active)], state.bridges)
    }

    /// Where each of [`Direction::ALL`] leads the first of two cubes.
    #[inline(always)]
    pub fn steps(&self, cubes: [Spot; 2], bridges: Bridges, mut visit: impl FnMut(Outcome)) {
        let [mover, waiting] = cubes;
        let (square, void) = (&self.ground[mover], self.ground.void());
        if square.is_calm {
            for landing in square.neighbours {
                visit(Outcome {
                    turn: Turn::new([landing, waiting], bridges),
                    falls: landing == void,
                });
            }
        } else {
            for landing in square.neighbours {
                visit(self.land([landing, waiting], bridges));
            }
        }
    }

    /// What follows when the first of two cubes has just stepped to where it is.
    #[inline(always)]
    pub fn land(&self, cubes: [Spot; 2], before: Bridges) -> Outcome {
        let [landing, waiting] = cubes;
        let square = &self.ground[landing];
        let after = square.touch.apply(before);
        let falls = !square.is_there(before) | self.is_undercut(waiting, before, after);
        Outcome { turn: Turn::new([landing, waiting], after), falls }
    }

    /// Rolls the whole block.
    pub fn roll(&self, state: State, direction: Direction) -> Outcome {
        let landing = self.landing(state.pair, direction);
        let (before, after) = (state.bridges, self.effect(landing).apply(state.bridges));
        let mut halves = [landing.first, landing.second];
        let mut falls = halves.iter().any(|&half| {
            !self.ground[half].is_there(before) || self.is_undercut(half, before, after)
        });
        if landing.first == landing.second {
            match self.ground[landing.first].standing {
                Standing::Stays => {}
                Standing::Breaks => falls = true,
                Standing::Splits(targets) => halves = targets,
            }
        }
        Outcome { turn: Turn::new(halves, after), falls }
    }

    /// The cells that the whole block rolls onto, whether or not they hold it.
    pub fn landing(&self, pair: Pair, direction: Direction) -> Pair {
        use Direction::{Down, Left, Right, Up};
        let next = |spot| self.ground.next(spot, direction);
        let upright = |spot| Pair::new(spot, spot);
        match (self.posture(pair), direction) {
            (Posture::Standing, _) => Pair::new(next(pair.first), next(next(pair.first))),
            (Posture::AlongRow, Left) | (Posture::AlongColumn, Up) => upright(next(pair.first)),
            (Posture::AlongRow, Right) | (Posture::AlongColumn, Down) => upright(next(pair.second)),
            _ => Pair::new(next(pair.first), next(pair.second)),
        }
    }

    /// What the whole block does to the bridges by landing on `pair`. Of two switches, the lower
    /// fires first, or else the left one.
    pub fn effect(&self, pair: Pair) -> Effect {
        let (first, second) = (&self.ground[pair.first], &self.ground[pair.second]);
        match self.posture(pair) {
            Posture::Standing => first.press,
            Posture::AlongColumn => second.touch.then(first.touch),
            Posture::AlongRow | Posture::Split => first.touch.then(second.touch),
        }
    }

    /// Whether a change of the bridges loses, by taking one from under a piece on `spot`.
    #[inline(always)]
    fn is_undercut(&self, spot: Spot, before: Bridges, after: Bridges) -> bool {
        let square = &self.ground[spot];
        let at_stake = self.undercut == Undercut::Fall && square.is_there(before);
        (before ^ after) & if at_stake { square.group } else { 0 } != 0
    }
}
