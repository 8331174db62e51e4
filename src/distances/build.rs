//! Making a table of a puzzle.

use std::io::Write;
use std::path::Path;

use crate::analysis::distances::Target;
use crate::analysis::{Error, Options, Tabulation};
use crate::cpu::Cpu;
use crate::draft::{Draft, place};
use crate::engine::distances::{Keep, Origin, Subject, TablePlan};
use crate::puzzles::AnySpace;
use crate::{Solver, formats};

/// Which distances a table has. The default is each reachable state's distance to the goal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableKind {
    /// Whether it has each state's depth from the start instead. So it does if there is no goal.
    pub from_start: bool,
    /// For a pattern database, the pieces that keep their identity: `1,4,5`, `1-7` or `EDGES:1-6`.
    pub pattern: Option<String>,
    /// Whether only the moves of the pattern's tiles count, so that tables of other tiles may be added
    /// to it. An entry is then the least over the cells of the blank.
    pub additive: bool,
}

impl Solver {
    /// Searches, and writes a [distance table](crate::DistanceTable) to `path`. The file appears
    /// whole, or not at all.
    ///
    /// With [`Options::max_depth`] the table is partial: it has only the states within that distance.
    /// Any other limit stops the search, and a work directory lets it resume.
    pub fn save_table(
        &self,
        kind: &TableKind,
        path: &Path,
        options: &Options,
    ) -> Result<Tabulation, Error> {
        let mut draft = Draft::new(&place(path)).map_err(Error::io("write", path))?;
        let tabulation = self.write_table(kind, (&mut draft.file, path), options)?;
        if tabulation.table.is_some() {
            draft
                .finish()
                .and_then(|whole| whole.put_in_place())
                .map_err(Error::io("write", path))?;
        }
        Ok(tabulation)
    }

    /// The same, to a stream with the name that errors give it.
    pub(crate) fn write_table(
        &self,
        kind: &TableKind,
        out: (&mut dyn Write, &Path),
        options: &Options,
    ) -> Result<Tabulation, Error> {
        let keep = match kind {
            TableKind { additive: true, .. } => Keep::Least,
            TableKind { pattern: Some(_), .. } => Keep::Whole,
            _ => Keep::Smallest,
        };
        self.write_kept(kind, keep, out, options)
    }

    pub(super) fn write_kept(
        &self,
        kind: &TableKind,
        keep: Keep,
        (out, path): (&mut dyn Write, &Path),
        options: &Options,
    ) -> Result<Tabulation, Error> {
        let (pattern_space, own) = (self.pattern_space(kind)?, self.space_for(options));
        let space = pattern_space.as_ref().unwrap_or(&own);
        let origin =
            if kind.from_start || !space.has_goal() { Origin::Start } else { Origin::Goal };
        let plan = TablePlan { origin, keep, is_one_component: false };
        space.write_table(plan, Target { subject: self.subject(kind), out, path }, options)
    }

    /// What its table of this `kind` says that it is of.
    pub(super) fn subject(&self, kind: &TableKind) -> Subject {
        Subject {
            puzzle: formats::write(self.puzzle()),
            metric: self.metric().name().to_owned(),
            pattern: kind.pattern.clone(),
            additive: kind.additive,
        }
    }

    /// The space of the pattern of `kind`, if it has one.
    pub(super) fn pattern_space(&self, kind: &TableKind) -> Result<Option<AnySpace>, Error> {
        let refuse = |message: String| Err(Error::Unsupported(message));
        let list = match kind {
            TableKind { pattern: None, additive: false, .. } => return Ok(None),
            TableKind { pattern: None, .. } => {
                return refuse("only a pattern's table is additive".into());
            }
            TableKind { from_start: true, .. } => {
                return refuse("a pattern's table measures to the goal, not from the start".into());
            }
            TableKind { pattern: Some(list), .. } => list,
        };
        let puzzle = self.puzzle();
        match puzzle.rules.pattern(list, kind.additive, self.metric(), Cpu::fastest()) {
            Some(Ok(space)) => Ok(Some(space)),
            Some(Err(fault)) => {
                let formats::Error { message, help, .. } =
                    crate::syntax::fault::Source::new(list.clone()).report(fault);
                let help = help.map(|help| format!(": {help}")).unwrap_or_default();
                refuse(format!("in the pattern `{list}`, {message}{help}"))
            }
            None => refuse(format!(
                "a {} puzzle has no patterns: only tiles and permutation puzzles do",
                puzzle.kind()
            )),
        }
    }
}
