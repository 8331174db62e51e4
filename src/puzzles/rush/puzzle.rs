//! Rush Hour as a [`Family`], and one puzzle's [`Rules`].

use std::sync::Arc;

use super::RushUniverse;
use super::text::{self, claim, fogleman};
use crate::cpu::Cpu;
use crate::puzzles::blocks::text::position::started_at;
use crate::puzzles::blocks::{self, Board, editor};
use crate::puzzles::census::{CensusSettings, CensusSpace, Layouts, PieceCensus};
use crate::puzzles::editor::{Editor, EditorBoard};
use crate::puzzles::family::{Document, Family, LineFormat, Reader};
use crate::puzzles::{AnySpace, Metric, Puzzle, ReadAs, Rules, SharedRules};
use crate::space::Picture;
use crate::space::sketch::Sketch;
use crate::syntax::claim::Claim;
use crate::syntax::fault::Result;
use crate::syntax::fault::fail;
use crate::syntax::grid::Grid;
use crate::syntax::outline::{GridCount, GridSyntax, Outline};
use crate::syntax::page::Page;

pub(crate) struct RushHour;

impl Family for RushHour {
    fn kinds(&self) -> &'static [&'static str] {
        &["rush"]
    }

    fn read(&self, document: &Document) -> Result<Puzzle> {
        text::read_document(document)
    }

    fn keys(&self, _kind: &str) -> &'static [&'static str] {
        &["red", "empty"]
    }

    fn grid_syntax(&self) -> Option<&'static GridSyntax> {
        Some(&GridSyntax {
            grids: GridCount::One,
            has_labels: true,
            is_one_grid: claim::is_square,
            ..GridSyntax::PLAIN
        })
    }

    fn claim_grid<'a>(&self, outline: &Outline<'a>, start: &Grid<'a>) -> Option<Claim<'a>> {
        claim::claim(outline, start)
    }

    fn foreign_format(&self, rows: &[&str]) -> Option<&'static str> {
        claim::is_vehicle_list(rows).then_some("a list of Rush Hour vehicles, and not a grid")
    }

    fn line_formats(&self) -> &'static [LineFormat] {
        &[fogleman::FORMAT]
    }

    fn forms(&self) -> &'static [(&'static str, Reader)] {
        &[("rush", fogleman::read_board)]
    }

    fn editor(&self) -> Option<&'static Editor> {
        Some(&Editor {
            name: "Rush Hour",
            blank: "kind: rush\n\n......\n......\nAA....\n......\n......\n......\n",
            empty_parts: editor::empty_parts,
            unchecked_rules: |drawn| editor::unchecked(drawn).map(RushBoard::shared),
        })
    }

    fn universe(
        &self,
        [size, _]: [usize; 2],
        walls: usize,
        settings: &CensusSettings,
    ) -> std::result::Result<Box<dyn CensusSpace>, String> {
        let CensusSettings { metric, ref empty, folds, cpu, .. } = *settings;
        if empty.is_some() {
            let why =
                "the Rush Hour universe has every number of cars already: it cannot be varied";
            return Err(why.to_owned());
        }
        Ok(Box::new(RushUniverse::new(size, walls, metric, folds, cpu)?))
    }
}

/// Sliding blocks with every piece locked to its long axis, and the red car's goal.
#[derive(Debug, PartialEq)]
pub(super) struct RushBoard(pub Board);

impl RushBoard {
    fn shared(board: Board) -> SharedRules {
        Arc::new(Self(board))
    }
}

impl Rules for RushBoard {
    fn kind(&self) -> &'static str {
        "rush"
    }

    fn metrics(&self) -> &'static [Metric] {
        &[Metric::Slide, Metric::Step, Metric::Move]
    }

    fn space(&self, metric: Metric, cpu: Cpu) -> AnySpace {
        blocks::space(&self.0, metric, Self::shared, cpu)
    }

    fn wrapped(&self) -> Option<&dyn Rules> {
        Some(&self.0)
    }

    fn picture(&self) -> Picture {
        self.0.picture()
    }

    fn sketch(&self) -> Sketch {
        self.0.sketch()
    }

    fn write(&self, page: &mut Page) {
        text::write(&self.0, page);
    }

    fn position_line(&self) -> String {
        self.0.position_line()
    }

    fn started_at(&self, line: &str) -> Result<SharedRules> {
        let board = started_at(&self.0, line)?;
        let red_row = |board: &Board| text::red_car(board).map(|it| it.cells[0] / board.columns);
        if red_row(&board) != red_row(&self.0) {
            fail!(line, "the red car is not in the row of the exit", "keep it in its own row");
        }
        Ok(Self::shared(board))
    }

    /// A Rush Hour file has no room for a goal, so this gives sliding blocks with the same locks.
    fn with_goal(&self, line: &str) -> Result<SharedRules> {
        self.0.with_goal(line)
    }

    fn read_as(&self) -> ReadAs {
        let red = self.0.goals.iter().flat_map(|goal| &goal.targets).next();
        let goal = red.map(|red| format!("the red car {} at the right edge", red.label));
        ReadAs { family: self.kind(), goal, ..self.0.read_as() }
    }

    fn goal_pictures(&self) -> Vec<Picture> {
        self.0.goal_pictures()
    }

    fn goal_sketches(&self) -> Vec<Sketch> {
        self.0.goal_sketches()
    }

    fn census(&self) -> Option<&dyn PieceCensus> {
        Some(self)
    }

    fn editor_board(&self) -> Option<EditorBoard> {
        self.0.editor_board()
    }
}

impl PieceCensus for RushBoard {
    fn layouts(
        &self,
        settings: &CensusSettings,
    ) -> std::result::Result<Box<dyn CensusSpace>, String> {
        match settings.shapes {
            // Other pieces than cars make it a puzzle of sliding blocks.
            Some(_) => self.0.layouts(settings),
            None => blocks::puzzle::layouts(&self.0, settings, Self::shared),
        }
    }
}

impl CensusSpace for RushUniverse {
    fn layouts(&self) -> Layouts<'_> {
        Layouts::Tasks(self)
    }

    fn rules_at(&self, code: &[u8]) -> SharedRules {
        RushBoard::shared(self.board(code))
    }
}
