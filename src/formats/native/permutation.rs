//! Permutation puzzles: a built-in design or an embedded definition, with a state and a goal.

use super::header::Header;
use super::kind::Kind;
use super::{pattern, title};
use crate::formats::definition::{Sets, refuse, scramble};
use crate::formats::fault::{Result, fail};
use crate::formats::foreign::twsearch;
use crate::formats::text::items;
use crate::puzzles::permutation::{Design, Position};

/// Reads the title and the position of a puzzle of this `kind`.
pub(super) fn read<'a>(
    text: &'a str,
    header: &Header,
    kind: Kind,
) -> Result<(Option<&'a str>, Position)> {
    let (title, sets, mut position) = if kind == Kind::Permutation {
        let file = twsearch::read(text)?;
        (file.name.map(title::undecorated), file.sets, file.position)
    } else {
        let title = title::alone(text, kind)?;
        let position = built_in(text, header, kind)?;
        (title, Sets::of(position.definition()), position)
    };
    if let Some(goal) = header.get("goal") {
        let pattern = pattern::read(goal, &sets, &position)?;
        position = position.with_goal(pattern).map_err(|flaw| refuse(&flaw, goal))?;
    }
    if let Some(state) = header.get("state") {
        let pattern = pattern::read(state, &sets, &position)?;
        position = position.with_start(pattern).map_err(|flaw| refuse(&flaw, state))?;
    }
    if let Some(moves) = header.get("scramble") {
        let pattern = scramble(moves, position.definition())?.apply(position.start());
        position = position.with_start(pattern).map_err(|flaw| refuse(&flaw, moves))?;
    }
    Ok((title, position))
}

/// The solved puzzle of a built-in `kind`, as large as its state.
fn built_in(text: &str, header: &Header, kind: Kind) -> Result<Position> {
    let sized = |design: fn(usize) -> Design, example| {
        header.state(text, example).map(|state| (design(items(state).count()), state))
    };
    let (design, at) = match kind {
        Kind::Pancake => sized(Design::Pancake, "3 1 4 2")?,
        Kind::BurntPancake => sized(Design::BurntPancake, "3 -1 4 -2")?,
        Kind::TopSpin => sized(Design::TopSpin, "2 1 3 4 5 6")?,
        Kind::PocketCube => (Design::PocketCube, text),
        _ => (Design::CubeCorners, text),
    };
    match Position::built_in(design) {
        Ok(position) => Ok(position),
        Err(flaw) => fail!(at, "{flaw}", "list each by its number, with spaces between them"),
    }
}

/// What the `kind:` line says of `position`. For a cube that is more than the family.
pub(super) fn kind(position: &Position) -> &'static str {
    match position.design() {
        Design::PocketCube => Kind::PocketCube.name(),
        Design::CubeCorners => Kind::CubeCorners.name(),
        _ => position.kind(),
    }
}

/// The values of `state:` and, unless it is the solved state, of `goal:`.
pub(super) fn write(position: &Position) -> (String, Option<String>) {
    let goal = Some(position.goal()).filter(|&goal| goal != position.definition().solved);
    (pattern::write(position.start(), position), goal.map(|goal| pattern::write(goal, position)))
}

/// The paragraphs that define the puzzle, unless it is built in.
pub(super) fn write_definition(position: &Position) -> Vec<Vec<String>> {
    match position.design() {
        Design::Custom => twsearch::write(position.definition()),
        _ => Vec::new(),
    }
}
