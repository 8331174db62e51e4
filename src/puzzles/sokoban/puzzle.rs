//! Sokoban as a family, and a level as a puzzle.

use std::sync::Arc;

use super::floor::Floor;
use super::level::{Level, Terrain};
use super::space::{Extent, Graph};
use super::{KIND, METRICS, keys, sketch, text};
use crate::cpu::Cpu;
use crate::puzzles::family::{Document, Family, FileFormat, data_files, name_within};
use crate::puzzles::{AnySpace, FamilySpace, Metric, Puzzle, ReadAs, Rules, SharedRules};
use crate::space::sketch::Sketch;
use crate::space::{Key, Picture};
use crate::syntax::fault::{Fault, Result, counted, quote};
use crate::syntax::page::Page;

const LEVELS: &[(&str, &str)] = data_files!("sokoban": "1" "2" "3" "4" "5");

/// The family.
pub(crate) struct Sokoban;

impl Family for Sokoban {
    fn kinds(&self) -> &'static [&'static str] {
        &[KIND]
    }

    fn read(&self, document: &Document) -> Result<Puzzle> {
        text::read(document.text)
    }

    fn file_formats(&self) -> &'static [FileFormat] {
        &[text::XSB]
    }

    fn built_in(&self, name: &str) -> Option<Result<Vec<&'static str>>> {
        let which = name_within(KIND, name)?;
        let is_named = |number: &str| which == number || which.eq_ignore_ascii_case("all");
        let named = LEVELS.iter().filter(|(number, _)| is_named(number));
        let files = Vec::from_iter(named.map(|&(_, file)| file));
        let message = match which {
            _ if !files.is_empty() => return Some(Ok(files)),
            "" => "`sokoban` needs the number of a level".to_owned(),
            _ => format!("Sokoban has no level {}", quote(which)),
        };
        let help = format!("use `sokoban:1` to `sokoban:{}`, or `sokoban:all`", LEVELS.len());
        Some(Err(Fault::new(which, message, help)))
    }

    fn catalogue(&self) -> Vec<String> {
        LEVELS.iter().map(|(number, _)| format!("{KIND}:{number}")).collect()
    }
}

impl Rules for Level {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn metrics(&self) -> &'static [Metric] {
        METRICS
    }

    fn space(&self, metric: Metric, _cpu: Cpu) -> AnySpace {
        narrowest(self, metric, Extent::Whole)
    }

    fn solving_space(&self, metric: Metric, _cpu: Cpu) -> Option<AnySpace> {
        Some(narrowest(self, metric, Extent::Pruned))
    }

    fn picture(&self) -> Picture {
        sketch::picture(self)
    }

    fn single_steps(&self, word: &str) -> Option<(Metric, Vec<String>)> {
        Some((Metric::Move, word.chars().map(String::from).collect()))
    }

    fn sketch(&self) -> Sketch {
        sketch::sketch(self)
    }

    fn write(&self, page: &mut Page) {
        page.paragraph(self.lines());
    }

    fn position_line(&self) -> String {
        self.lines().join("/").replace(' ', "-")
    }

    fn started_at(&self, line: &str) -> Result<SharedRules> {
        Ok(Arc::new(text::read_position(self, line)?))
    }

    /// The cells of the boxes on `line` become the goal squares.
    fn with_goal(&self, line: &str) -> Result<SharedRules> {
        let mut level = self.clone();
        let boxes = text::read_position(self, line)?.boxes;
        for terrain in level.terrain.iter_mut().filter(|terrain| terrain.is_inside()) {
            *terrain = Terrain::Floor;
        }
        boxes.into_iter().for_each(|cell| level.terrain[cell] = Terrain::Goal);
        Ok(Arc::new(level))
    }

    fn read_as(&self) -> ReadAs {
        let floor = self.terrain.iter().filter(|terrain| terrain.is_inside()).count();
        let noun = if self.boxes.len() == 1 { "box" } else { "boxes" };
        let pieces = format!("{} {noun} on {}", self.boxes.len(), counted(floor, "floor cell"));
        let goal = Some("a box on every goal square".to_owned());
        ReadAs::on_board(KIND, (self.columns, self.terrain.len()), pieces, goal)
    }
}

/// The graph of `level`, with the narrowest keys that hold its states.
fn narrowest(level: &Level, metric: Metric, extent: Extent) -> AnySpace {
    let floor = Floor::new(level);
    match keys::width(&floor) {
        ..=64 => AnySpace::Bits64(Box::new(Graph::new(level, floor, metric, extent))),
        65..=128 => AnySpace::Bits128(Box::new(Graph::new(level, floor, metric, extent))),
        129..=256 => AnySpace::Bits256(Box::new(Graph::new(level, floor, metric, extent))),
        257.. => AnySpace::Bits1152(Box::new(Graph::new(level, floor, metric, extent))),
    }
}

impl<K: Key> FamilySpace for Graph<K> {
    fn rules_at(&self, state: K) -> SharedRules {
        self.rules_along(&[state]).remove(0)
    }

    /// The player stands where the written moves leave them, and not just in that region.
    fn rules_along(&self, path: &[K]) -> Vec<SharedRules> {
        self.levels_along(path).into_iter().map(|level| Arc::new(level) as SharedRules).collect()
    }

    fn rules_after(&self, moves: &[&str]) -> SharedRules {
        Arc::new(self.level_after(moves))
    }

    fn key_of(&self, position: &dyn Rules) -> Option<K> {
        let (Level { columns, terrain, boxes, player }, own) = (position.downcast()?, &self.level);
        ((*columns, terrain, boxes.len()) == (own.columns, &own.terrain, own.boxes.len())).then(
            || {
                let floor = &self.keys.floor;
                let boxes = self.keys.bits(boxes.iter().map(|&place| floor.cell_at(place)));
                self.state(boxes, floor.cell_at(*player))
            },
        )
    }
}
