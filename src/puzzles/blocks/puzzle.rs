//! Sliding blocks as a [`Family`], and one puzzle's [`Rules`].

use std::sync::Arc;

use super::census::with_shapes;
use super::shapes::ShapeUniverse;
use super::text::{self, code, jeantimex, jimslide};
use super::{BlockUniverse, Board, editor, sketch, summary};
use crate::cpu::Cpu;
use crate::puzzles::census::{CensusSettings, CensusSpace, Layouts, PieceCensus};
use crate::puzzles::editor::{Editor, EditorBoard};
use crate::puzzles::family::{
    Document, Family, FileFormat, LineFormat, ObjectFormat, Reader, data_files,
};
use crate::puzzles::{AnySpace, Metric, Puzzle, ReadAs, Rules, SharedRules};
use crate::space::Picture;
use crate::space::sketch::Sketch;
use crate::syntax::claim::Claim;
use crate::syntax::fault::Result;
use crate::syntax::grid::Grid;
use crate::syntax::outline::{GridCount, GridSyntax, Outline};
use crate::syntax::page::Page;
use crate::syntax::position::write_rows;

const BUILT_IN: &[(&str, &str)] = data_files!("blocks":
    "klotski" "pennant" "century" "century-and-a-half" "super-century" "quzzle" "super-compo"
    "simplicity" "bickford-4x4" "maxi-ma" "climb-12" "climb-15" "climb-24" "dirty-dozen-12"
    "roomy-4x5" "gated-klotski" "wide-83m" "wide-246m" "named-7" "named-8" "hardest-5x5"
    "hardest-4x6"
);

pub(crate) struct SlidingBlocks;

impl Family for SlidingBlocks {
    fn kinds(&self) -> &'static [&'static str] {
        &["blocks"]
    }

    fn read(&self, document: &Document) -> Result<Puzzle> {
        text::read_document(document)
    }

    fn keys(&self, _kind: &str) -> &'static [&'static str] {
        &["disjoint", "empty", "horizontal", "vertical", "fixed", "gates", "groups"]
    }

    fn grid_syntax(&self) -> Option<&'static GridSyntax> {
        Some(&GridSyntax { grids: GridCount::StartAndGoals, has_labels: true, ..GridSyntax::PLAIN })
    }

    fn claim_grid<'a>(&self, outline: &Outline<'a>, start: &Grid<'a>) -> Option<Claim<'a>> {
        text::claim::claim(outline, start)
    }

    fn foreign_format(&self, rows: &[&str]) -> Option<&'static str> {
        let has_types = Grid::split(rows).is_ok_and(|grid| text::claim::has_domino_ends(&grid));
        has_types.then_some("a grid of piece types, where each piece needs a label of its own")
    }

    fn file_formats(&self) -> &'static [FileFormat] {
        &[jimslide::FORMAT]
    }

    fn line_formats(&self) -> &'static [LineFormat] {
        &[code::FORMAT]
    }

    fn object_formats(&self) -> &'static [ObjectFormat] {
        &[ObjectFormat { key: "blocks", description: "a block puzzle", read: jeantimex::read }]
    }

    fn forms(&self) -> &'static [(&'static str, Reader)] {
        &[("blocks", text::read_form), ("code", code::read)]
    }

    fn built_in(&self, name: &str) -> Option<Result<Vec<&'static str>>> {
        let (_, file) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Ok(vec![file]))
    }

    fn catalogue(&self) -> Vec<String> {
        BUILT_IN.iter().map(|&(name, _)| name.to_owned()).collect()
    }

    fn universe(
        &self,
        size: [usize; 2],
        _walls: usize,
        settings: &CensusSettings,
    ) -> std::result::Result<Box<dyn CensusSpace>, String> {
        Ok(Box::new(ShapeUniverse::new(size, settings)?))
    }

    fn editor(&self) -> Option<&'static Editor> {
        Some(&Editor {
            name: "blocks",
            blank: "kind: blocks\n\n.AA.\n.AA.\n....\n....\n....\n\n....\n....\n....\n.AA.\n.AA.\n",
            empty_parts: editor::empty_parts,
            unchecked_rules: |drawn| Ok(Arc::new(editor::unchecked(drawn)?)),
        })
    }
}

impl Rules for Board {
    fn kind(&self) -> &'static str {
        "blocks"
    }

    fn metrics(&self) -> &'static [Metric] {
        &[Metric::Move, Metric::Slide, Metric::Step]
    }

    fn space(&self, metric: Metric, cpu: Cpu) -> AnySpace {
        super::space(self, metric, |board| Arc::new(board), cpu)
    }

    fn picture(&self) -> Picture {
        Board::picture(self)
    }

    fn sketch(&self) -> Sketch {
        sketch::start(self)
    }

    fn write(&self, page: &mut Page) {
        text::write::write_board(self, page);
    }

    fn position_line(&self) -> String {
        write_rows(&self.picture())
    }

    fn started_at(&self, line: &str) -> Result<SharedRules> {
        Ok(Arc::new(text::position::started_at(self, line)?))
    }

    fn with_goal(&self, line: &str) -> Result<SharedRules> {
        Ok(Arc::new(text::goal_line::with_goal(self, line)?))
    }

    fn read_as(&self) -> ReadAs {
        summary::read_as(self)
    }

    fn has_goal(&self) -> bool {
        !self.goals.is_empty()
    }

    fn goal_pictures(&self) -> Vec<Picture> {
        Board::goal_pictures(self)
    }

    fn goal_sketches(&self) -> Vec<Sketch> {
        self.goals.iter().map(|goal| sketch::goal(self, goal)).collect()
    }

    fn single_steps(&self, word: &str) -> Option<(Metric, Vec<String>)> {
        let (label, way) = word.rsplit_once(':')?;
        Some((Metric::Step, way.chars().map(|step| format!("{label}:{step}")).collect()))
    }

    fn census(&self) -> Option<&dyn PieceCensus> {
        Some(self)
    }

    fn editor_board(&self) -> Option<EditorBoard> {
        Some(editor::drawn(self))
    }
}

impl PieceCensus for Board {
    fn layouts(
        &self,
        settings: &CensusSettings,
    ) -> std::result::Result<Box<dyn CensusSpace>, String> {
        layouts(self, settings, |board| Arc::new(board))
    }
}

/// The layouts of the pieces of `board`. `family` wraps the boards that they turn into.
pub(crate) fn layouts(
    board: &Board,
    settings: &CensusSettings,
    family: fn(Board) -> SharedRules,
) -> std::result::Result<Box<dyn CensusSpace>, String> {
    let CensusSettings { metric, ref empty, ref shapes, folds, cpu } = *settings;
    let extended = shapes.as_deref().map(|list| with_shapes(board, list)).transpose()?;
    let universe =
        BlockUniverse::new(extended.as_ref().unwrap_or(board), empty.clone(), metric, folds, cpu)?;
    Ok(Box::new(BoardLayouts { universe, family }))
}

struct BoardLayouts {
    universe: BlockUniverse,
    family: fn(Board) -> SharedRules,
}

impl CensusSpace for BoardLayouts {
    fn layouts(&self) -> Layouts<'_> {
        Layouts::Sets(&self.universe)
    }

    fn rules_at(&self, code: &[u8]) -> SharedRules {
        (self.family)(self.universe.board(code))
    }

    fn rules_between(&self, start: &[u8], goal: &[u8]) -> Option<SharedRules> {
        Some(Arc::new(self.universe.board_between(start, goal)?))
    }

    fn goals(&self) -> std::result::Result<Vec<[usize; 2]>, String> {
        self.universe.goals()
    }

    fn rules_for_goal(&self, code: &[u8], number: usize) -> SharedRules {
        Arc::new(self.universe.board_for_goal(code, number))
    }
}
