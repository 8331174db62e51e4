//! The built-in definitions.

use super::definition::{Definition, Flaw, Role};
use super::transform::{Set, Transform};

/// The most pancakes, or tokens of Top-Spin.
pub(crate) const MAX_SIZE: usize = 128;

/// How many tokens Top-Spin's turntable reverses.
const TURNTABLE: usize = 4;

/// For each face, the corner slots that a clockwise turn cycles, and whether it twists them.
/// The slots are URF, UFL, ULB, UBR, DFR, DLF, DBL, DRB. A corner's orientation is how many
/// clockwise thirds of a turn its top or bottom colour is from facing up or down.
const FACES: [(&str, [usize; 4], bool); 6] = [
    ("U", [0, 1, 2, 3], false),
    ("R", [0, 3, 7, 4], true),
    ("F", [1, 0, 4, 5], true),
    ("D", [4, 7, 6, 5], false),
    ("L", [2, 1, 5, 6], true),
    ("B", [3, 2, 6, 7], true),
];

/// Which puzzle a definition describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Design {
    Pancake(usize),
    BurntPancake(usize),
    TopSpin(usize),
    /// Turns U, R and F, so that the corner DBL stays still.
    PocketCube,
    CubeCorners,
    /// From a file.
    Custom,
}

impl Design {
    /// The definition of a built-in design. A custom one has no sets.
    pub fn definition(self) -> Result<Definition, Flaw> {
        match self {
            Self::Pancake(size) => pancakes(size, 1),
            Self::BurntPancake(size) => pancakes(size, 2),
            Self::TopSpin(size) => top_spin(size),
            Self::PocketCube => cube(3),
            Self::CubeCorners => cube(6),
            Self::Custom => Err(Flaw::NoSets),
        }
    }
}

fn one_set(name: &str, slots: usize, least: usize, orientations: u16) -> Result<Definition, Flaw> {
    if !(least..=MAX_SIZE).contains(&slots) {
        return Err(Flaw::Size { least, most: MAX_SIZE });
    }
    Definition::new(vec![Set { name: name.to_owned(), slots, orientations }])
}

/// Reverses the first `length` slots, and adds `twist` to each.
fn reversal(definition: &Definition, length: usize, twist: u16) -> Transform {
    let mut transform = Transform::identity(&definition.sets);
    transform.0[..length].reverse();
    transform.0[..length].iter_mut().for_each(|arrival| arrival.twist = twist);
    transform
}

fn pancakes(size: usize, sides: u16) -> Result<Definition, Flaw> {
    let mut definition = one_set("PANCAKES", size, 1, sides)?;
    let shortest = if sides == 1 { 2 } else { 1 };
    for length in shortest..=size {
        let flip = reversal(&definition, length, sides - 1);
        definition.add(&length.to_string(), Role::Move, flip)?;
    }
    Ok(definition)
}

fn top_spin(size: usize) -> Result<Definition, Flaw> {
    let mut definition = one_set("TOKENS", size, TURNTABLE, 1)?;
    let mut left = Transform::identity(&definition.sets);
    left.0.rotate_left(1);
    let (right, spin) = (left.inverse(), reversal(&definition, TURNTABLE, 0));
    for (name, transform) in [("L", left), ("R", right), ("X", spin)] {
        definition.add(name, Role::Move, transform)?;
    }
    Ok(definition)
}

fn cube(faces: usize) -> Result<Definition, Flaw> {
    let mut definition = one_set("CORNERS", 8, 8, 3)?;
    for &(name, cycle, twists) in &FACES[..faces] {
        let mut turn = Transform::identity(&definition.sets);
        for (step, from) in cycle.into_iter().enumerate() {
            let arrival = &mut turn.0[cycle[(step + 1) % 4]];
            arrival.from = from as u16;
            arrival.twist = if twists { 1 + step as u16 % 2 } else { 0 };
        }
        definition.add(name, Role::Move, turn)?;
    }
    Ok(definition)
}
