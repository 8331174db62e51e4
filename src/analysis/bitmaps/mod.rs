//! The questions on the bitmap engine, which keeps balls where the table engine keeps layers.

pub(super) mod distances;
pub(super) mod enumerate;
pub(super) mod hardest;
mod kept;
mod path;
mod search;
pub(super) mod solve;

use super::Run;
use super::job::{self, Job, Status};
use crate::engine::{
    BitmapEngine, Context, Error, Log, LogFiles, Options, Plane, Report, SearchResult, format,
};

/// The state of a question between two layers. Its default is the question not yet begun.
trait BitmapStage: Default {
    /// Its form in a checkpoint.
    type Saved: format::Stage;

    /// See [`Job::step`].
    fn step(&mut self, engine: &BitmapEngine, options: &Options) -> SearchResult;

    fn is_done(&self) -> bool;

    fn status(&self) -> Status;

    /// Every plane in it.
    fn planes(&mut self) -> Vec<&mut Plane>;

    /// Every log in it.
    fn logs(&mut self) -> Vec<&mut Log>;

    /// Its planes must be in the store.
    fn save(&self) -> Self::Saved;

    fn restore(saved: Self::Saved) -> Self;
}

/// Runs a question to its end or to a limit, and gives the stage that it came to.
fn run<S: BitmapStage>(engine: BitmapEngine, options: &Options) -> Result<(S, Run), Error> {
    run_and_conclude(engine, options, &mut |_, _| Ok(()))
}

/// The same. If the question comes to its end, `conclude` sees its last stage while the engine lives.
fn run_and_conclude<S: BitmapStage>(
    engine: BitmapEngine,
    options: &Options,
    conclude: Conclude<S>,
) -> Result<(S, Run), Error> {
    let mut stage = S::default();
    let run = job::run(Box::new(BitmapJob { engine, stage: &mut stage, conclude }), options)?;
    Ok((stage, run))
}

type Conclude<'a, S> = &'a mut dyn FnMut(&BitmapEngine, &S) -> SearchResult;

struct BitmapJob<'a, S> {
    engine: BitmapEngine<'a>,
    stage: &'a mut S,
    conclude: Conclude<'a, S>,
}

impl<S: BitmapStage> Job for BitmapJob<'_, S> {
    fn context(&self) -> &Context {
        &self.engine.context
    }

    fn context_mut(&mut self) -> &mut Context {
        &mut self.engine.context
    }

    fn restore(&mut self) -> SearchResult<bool> {
        let saved = self.engine.context.saved(self.engine.space.key_words())?;
        let Some((_, saved)) = saved else { return Ok(false) };
        *self.stage = S::restore(saved);
        self.engine.context.adopt(self.stage.logs())?;
        self.engine.adopt(self.stage.planes())?;
        Ok(true)
    }

    fn step(&mut self, options: &Options) -> SearchResult {
        self.engine.seal(self.stage.logs())?;
        self.stage.step(&self.engine, options)
    }

    fn checkpoint(&mut self) -> SearchResult {
        if self.engine.context.has_store() {
            self.engine.archive(&mut self.stage.planes())?;
            let logs = LogFiles::of(self.stage.logs());
            self.engine.commit(
                format::Search::of(&self.stage.save()),
                &self.stage.planes(),
                logs,
            )?;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.stage.is_done()
    }

    fn conclude(&mut self) -> SearchResult {
        (self.conclude)(&self.engine, self.stage)
    }

    fn status(&self) -> Status {
        self.stage.status()
    }

    fn finish(self: Box<Self>) -> Report {
        self.engine.free(self.stage.planes());
        self.engine.report()
    }
}
