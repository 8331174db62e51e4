//! The pattern databases that `solve` asks for: read from the cache, or built.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{DistanceTable, TableCache, TableKind};
use crate::analysis::deepening::TableSource;
use crate::analysis::{Engine, Error, Event, Limit, Options, Phase, Progress, Symmetry};
use crate::engine::SearchResult;
use crate::engine::distances::{Body, Subject, TableFile, TableImage};
use crate::space::bound::{Codes, TableRequest};
use crate::{Puzzle, Solver};

/// A table that was built faster than this, in the time of one thread, is not cached.
const MOMENT: Duration = Duration::from_millis(200);
/// What errors call a table that is in memory alone.
const NAME: &str = "a pattern database";

/// The tables of the rules of one solver.
pub(crate) struct PatternSource<'a> {
    solver: &'a Solver,
    cache: Option<TableCache>,
}

impl<'a> PatternSource<'a> {
    pub fn new(solver: &'a Solver, options: &Options) -> Self {
        Self { solver, cache: options.cache_dir.clone().map(TableCache::new) }
    }

    /// The puzzle that is solved at the goal of `request`, and the kind of its table.
    fn subject(&self, request: &TableRequest) -> Result<(Solver, TableKind), Error> {
        let TableRequest { goal, pattern, is_additive, .. } = request;
        let puzzle = Puzzle::of(self.solver.puzzle().rules.clone());
        let puzzle = puzzle.with_start(goal).and_then(|puzzle| puzzle.with_goal(goal));
        let puzzle = puzzle.map_err(|error| Error::Unsupported(error.to_string()))?;
        let kind =
            TableKind { from_start: false, pattern: Some(pattern.clone()), additive: *is_additive };
        Ok((Solver::new(&puzzle, Some(self.solver.metric()))?, kind))
    }

    /// The cached table of `subject`, if it is whole and is the one that would be built now.
    fn read(&self, subject: &Subject, most_bytes: u64) -> Option<Entries> {
        let image = self.cache.as_ref()?.read(subject, most_bytes)?;
        let file = TableFile::of_image(image, Path::new(NAME)).ok()?;
        let is_wanted = file.description.subject == *subject && file.description.contents.complete;
        let entries = Entries::of(DistanceTable::of_file(is_wanted.then_some(file)?).ok()?.file)?;
        entries.file.read(entries.first as u64, entries.len).is_ok().then_some(entries)
    }
}

impl TableSource for PatternSource<'_> {
    fn is_cached(&self, request: &TableRequest) -> bool {
        self.cache.as_ref().is_some_and(|cache| {
            self.subject(request).is_ok_and(|(solver, kind)| cache.has(&solver.subject(&kind)))
        })
    }

    fn table(&self, request: &TableRequest, options: &Options) -> SearchResult<Arc<dyn Codes>> {
        let (solver, kind) = self.subject(request)?;
        let subject = solver.subject(&kind);
        // Beside its entries, a file has its puzzle and a checksum for each page.
        let most_bytes = 2 * request.bytes + 2 * subject.puzzle.len() as u64 + (64 << 10);
        if let Some(entries) = self.read(&subject, most_bytes) {
            return Ok(Arc::new(entries));
        }
        let mut image = TableImage::new(most_bytes).map_err(|_| Limit::Memory)?;
        let options = building_options(options, request);
        let run = match solver.write_table(&kind, (&mut image, Path::new(NAME)), &options) {
            // A pattern whose distances are too great for a table is no use either.
            Err(Error::TooLittleMemory { .. } | Error::Unsupported(_)) => Err(Limit::Memory)?,
            written => written?.run,
        };
        run.stopped_by.map_or(Ok(()), Err)?;
        let file = TableFile::of_image(image, Path::new(NAME))?;
        if let Some(cache) = &self.cache
            && run.elapsed * run.threads as u32 >= MOMENT
        {
            cache.keep(&subject, file.content());
        }
        Ok(Arc::new(Entries::of(file).expect("the bitmap engine writes a code for each rank")))
    }
}

/// The options with which a search under `options` builds a table.
fn building_options(options: &Options, request: &TableRequest) -> Options {
    let observer = options.observer.clone().map(|observer| {
        Arc::new(move |event: &Event| match event {
            Event::Progress(progress) => {
                observer(&Event::Progress(Progress { phase: Phase::Building, ..progress.clone() }));
            }
            other => observer(other),
        }) as _
    });
    Options {
        threads: options.threads,
        symmetry: Symmetry::Off,
        engine: Some(Engine::Bitmap),
        memory: Some(options.memory_budget().saturating_sub(request.bytes)),
        time_limit: options.time_limit,
        interrupt: options.interrupt.clone(),
        observer,
        ..Options::default()
    }
}

/// A table of ranks, and where its codes lie.
struct Entries {
    file: TableFile,
    first: usize,
    len: usize,
    bits: u32,
}

impl Entries {
    fn of(file: TableFile) -> Option<Self> {
        let Body::Ranked { codes, count, code_bits: bits } = file.description.body else {
            return None;
        };
        let len = count.checked_mul(bits.into())? as usize / 8;
        (bits <= 8).then_some(Self { file, first: codes as usize, len, bits })
    }
}

impl Codes for Entries {
    fn bytes(&self) -> &[u8] {
        &self.file.content()[self.first..][..self.len]
    }

    fn bits(&self) -> u32 {
        self.bits
    }
}
