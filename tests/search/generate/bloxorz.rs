//! Random Bloxorz levels, thick with switches.

use std::collections::BTreeMap;

use super::Dice;
use crate::reference::bloxorz::{Level, gap, sorted};
use crate::reference::{Point, add, points};

/// The most columns of the part of a level that holds the start and the goal.
const WIDEST: i32 = 6;

/// A level of at most 36 tiles.
pub fn small(dice: &mut Dice) -> Option<Level> {
    let size = (dice.pick(&[3, 4, 5, 6, 1]), dice.pick(&[4, 5, 6, 3]));
    let palette = dice.pick(&[
        "oooooooooooofsh=-.",
        "oooooooooooofsht=-.",
        "ooooooosss==-",
        "ooooooossttt==-",
    ]);
    let tiles = random_tiles(dice, size, palette);
    furnish(dice, size, tiles)
}

/// A small level beside dozens of bridges that all switch differently, so that keys pass 64 bits
/// and one switch may retract too many groups to be undone.
pub fn with_many_groups(dice: &mut Dice) -> Option<Level> {
    let mut tiles = random_tiles(dice, (4, 4), "oooooooooo=");
    for cell in dice.shuffled(points((4, 4))).into_iter().take(3) {
        tiles.insert(cell, dice.pick(&['s', 'h']));
    }
    let spare = 64 - tiles.values().filter(|&&tile| tile == '=').count();
    let annex: Vec<_> = points((4, 16)).take(spare).map(|cell| add(cell, (0, WIDEST))).collect();
    tiles.extend(annex.iter().map(|&cell| (cell, dice.pick(&['=', '-']))));
    let mut level = furnish(dice, (5, WIDEST + 16), tiles)?;
    // Switches that are out of reach tell the bridges apart, and add no states.
    for bit in 0..6 {
        let switch = (4, WIDEST + bit);
        let wired = annex.iter().zip(0..).filter(|(_, number)| number >> bit & 1 == 1);
        level.tiles.insert(switch, 'h');
        level.wires.push((switch, "toggle", wired.map(|(&bridge, _)| bridge).collect()));
    }
    Some(level)
}

/// A level of the greatest size, with thousands of tiles and one small, isolated part in play.
pub fn in_a_far_corner(dice: &mut Dice) -> Option<Level> {
    let level = small(dice)?;
    let corner = (64 - level.size.0, 64 - level.size.1);
    let shift = |cell| add(cell, corner);
    let backdrop = points((64, 64)).filter(|cell| cell.0 < corner.0 - 2 || cell.1 < corner.1 - 2);
    let tiles = level.tiles.into_iter().map(|(cell, tile)| (shift(cell), tile));
    let wires = level.wires.into_iter().map(|(switch, action, bridges)| {
        (shift(switch), action, bridges.into_iter().map(shift).collect())
    });
    Some(Level {
        size: (64, 64),
        tiles: backdrop.map(|cell| (cell, 'o')).chain(tiles).collect(),
        wires: wires.collect(),
        splits: level.splits.into_iter().map(|(tile, to)| (shift(tile), to.map(shift))).collect(),
        start: level.start.map(shift),
        goal: level.goal.map(|goal| goal.map(shift)),
        undercut_falls: level.undercut_falls,
    })
}

fn random_tiles(dice: &mut Dice, size: Point, palette: &str) -> BTreeMap<Point, char> {
    let palette: Vec<_> = palette.chars().collect();
    points(size).map(|cell| (cell, dice.pick(&palette))).collect()
}

/// Wires the switches and split tiles, and places the start and the goal.
fn furnish(dice: &mut Dice, size: Point, tiles: BTreeMap<Point, char>) -> Option<Level> {
    let cells = |symbols: &str| -> Vec<Point> {
        tiles.iter().filter(|(_, tile)| symbols.contains(**tile)).map(|(&cell, _)| cell).collect()
    };
    let (bridges, solid) = (cells("=-"), cells("ofsht"));

    let actions = dice.pick(&[&["toggle"][..], &["toggle", "extend", "retract"]]);
    let mut wires = Vec::new();
    for switch in cells("sh") {
        for _ in 0..dice.pick(&[1, 1, 2, 3]) {
            let first = dice.try_pick(&bridges)?;
            let wired = bridges.iter().filter(|&&bridge| bridge == first || dice.chance(45));
            let wired = wired.copied().collect();
            wires.push((switch, dice.pick(actions), wired));
        }
    }
    let wires = dice.shuffled(wires);

    let mut splits = BTreeMap::new();
    for tile in cells("t") {
        let fresh = [dice.pick(&solid), dice.pick(&solid)];
        let reused = splits.values().next().filter(|_| dice.chance(50));
        let targets = reused.map_or(fresh, |&[first, second]: &[Point; 2]| [second, first]);
        splits.insert(tile, (gap(targets) > 1).then_some(targets)?);
    }

    let in_play =
        |symbols| Vec::from_iter(cells(symbols).into_iter().filter(|cell| cell.1 < WIDEST));
    let anywhere = in_play("ofsht=-.");
    let start = match dice.below(4) {
        0..=2 => whole_block(dice, &anywhere)?,
        _ => [dice.pick(&anywhere), dice.pick(&anywhere)],
    };
    let goal =
        if dice.chance(5) { None } else { Some(sorted(whole_block(dice, &in_play("osh=-"))?)) };
    Some(Level { size, tiles, wires, splits, start, goal, undercut_falls: dice.chance(50) })
}

/// The block standing or lying on some of `cells`.
fn whole_block(dice: &mut Dice, cells: &[Point]) -> Option<[Point; 2]> {
    let first = dice.try_pick(cells)?;
    let second = add(first, dice.pick(&[(0, 0), (0, 0), (0, 1), (1, 0)]));
    cells.contains(&second).then_some([first, second])
}
