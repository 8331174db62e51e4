//! What the `kind:` line may say.

use crate::formats::fault::{Result, fail, one_of, quote};

/// A family of puzzles, or one of the cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Blocks,
    Rush,
    Bloxorz,
    Tiles,
    Peg,
    Hanoi,
    Pancake,
    BurntPancake,
    TopSpin,
    PocketCube,
    CubeCorners,
    Permutation,
}

impl Kind {
    /// The kinds that draw a position as a grid.
    const DRAWN: &[Self] = &[Self::Blocks, Self::Rush, Self::Bloxorz, Self::Tiles, Self::Peg];
    /// The kinds that give it on a line.
    pub const UNDRAWN: &[Self] = &[
        Self::Hanoi,
        Self::Pancake,
        Self::BurntPancake,
        Self::TopSpin,
        Self::PocketCube,
        Self::CubeCorners,
        Self::Permutation,
    ];

    /// Reads a name in any letter case, with or without its punctuation and a plural's `s`.
    pub fn read(value: &str) -> Result<Self> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            let name = name.strip_suffix(['s', 'S']).unwrap_or(name);
            name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
        }
        let all = Self::DRAWN.iter().chain(Self::UNDRAWN).copied();
        let Some(kind) = all.clone().find(|kind| letters(kind.name()).eq(letters(value))) else {
            let (shown, names) = (quote(value), one_of(all.map(Self::name)));
            fail!(value, "`kind` cannot be {shown}", "use {names}");
        };
        Ok(kind)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Blocks => "blocks",
            Self::Rush => "rush",
            Self::Bloxorz => "bloxorz",
            Self::Tiles => "tiles",
            Self::Peg => "peg",
            Self::Hanoi => "hanoi",
            Self::Pancake => "pancake",
            Self::BurntPancake => "burnt-pancake",
            Self::TopSpin => "topspin",
            Self::PocketCube => "cube:2x2x2",
            Self::CubeCorners => "cube:corners",
            Self::Permutation => "permutation",
        }
    }
}
