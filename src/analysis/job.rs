//! The one loop that runs every question: resume, step, report, checkpoint.

use std::time::Instant;

use super::Run;
use super::layer_sizes::LayerSizes;
use crate::engine::{
    Context, Error, Event, Halt, Limit, Options, Phase, Progress, Report, SearchResult, StateCounts,
};

/// A question in progress, with the engine that works on it.
pub(super) trait Job {
    fn context(&self) -> &Context;

    fn context_mut(&mut self) -> &mut Context;

    /// Takes up the work directory's checkpoint, and returns whether there was one.
    fn restore(&mut self) -> SearchResult<bool>;

    /// Does about a layer's work. If that is halted, the job can still be saved and resumed.
    fn step(&mut self, options: &Options) -> SearchResult;

    /// Makes its state the checkpoint, if there is a work directory.
    fn checkpoint(&mut self) -> SearchResult;

    /// Whether it holds its answer.
    fn is_done(&self) -> bool;

    /// Does what still needs the engine, once the job is done and saved.
    fn conclude(&mut self) -> SearchResult;

    fn status(&self) -> Status;

    /// Frees the engine's memory and the work directory, and says how the engine worked.
    fn finish(self: Box<Self>) -> Report;
}

/// How far a [`Job`] has come.
pub(super) struct Status {
    pub phase: Phase,
    pub depth: usize,
    pub states: u64,
    pub total: Option<u64>,
    /// The classes stored on the way from the start.
    pub classes: u64,
}

impl Status {
    /// That of a search which is not running, and whose layers have these `counts`.
    pub fn after(phase: Phase, counts: &LayerSizes) -> Self {
        let StateCounts { states, classes, .. } = counts.total();
        Self { phase, depth: counts.len().saturating_sub(1), states, total: None, classes }
    }
}

/// Runs `job`, from its checkpoint if it has one, to its end or to a limit.
pub(super) fn run(mut job: Box<dyn Job + '_>, options: &Options) -> Result<Run, Error> {
    let (started, cluster) = (Instant::now(), &options.cluster);
    let sent_before = cluster.sent_bytes();
    let resumed_from = cluster.agree_on_error(job.restore())?.then(|| job.status().depth);
    let was_done = job.is_done();
    let begun = if resumed_from.is_some() {
        job.context_mut().start_limits(options, started);
        job.context().check_store()
    } else {
        // However soon a search is stopped, it has its start to show.
        let begun = job.context().check_store().and_then(|()| job.step(options));
        job.context_mut().start_limits(options, started);
        begun
    };
    let outcome = begun.and_then(|()| work(&mut *job, options));
    let mut stopped_by = limit_of(cluster.agree_on(outcome))?;
    if !was_done {
        limit_of(cluster.agree_on(job.checkpoint()))?;
    }
    if stopped_by.is_none() {
        stopped_by = limit_of(cluster.agree_on(job.conclude()))?;
    }
    let traffic = [job.context().spilled_bytes(), cluster.sent_bytes() - sent_before];
    let traffic = cluster.agree_on_error(cluster.gather(traffic))?;
    let classes = job.status().classes;
    let report = job.finish();
    Ok(Run {
        stopped_by,
        engine: report.engine,
        threads: report.threads,
        symmetry_order: report.symmetry_order,
        classes,
        elapsed: started.elapsed(),
        spilled_bytes: traffic.iter().map(|[spilled, _]| spilled).sum(),
        ranks: cluster.ranks(),
        sent_bytes: traffic.iter().map(|[_, sent]| sent).sum(),
        resumed_from,
        memory_needed: report.memory_needed,
        memory_needed_with_disk: report.memory_needed_with_disk,
        parallel_layers: report.parallel_layers,
    })
}

fn work(job: &mut dyn Job, options: &Options) -> SearchResult {
    let (mut last_checkpoint, memory) = (Instant::now(), options.memory_budget());
    while !job.is_done() {
        let is_due = || options.cluster.any(last_checkpoint.elapsed() >= options.checkpoint_every);
        if job.context().has_store() && is_due()? {
            job.checkpoint()?;
            last_checkpoint = Instant::now();
        }
        let (Status { phase, depth, states, total, .. }, context) = (job.status(), job.context());
        let progress = Progress::new(phase, depth, states, total);
        context.notify(&Event::Progress(Progress { disk_bytes: context.disk_bytes(), ..progress }));
        context.check_limits()?;
        let result_bytes = (depth as u64).saturating_mul(options.result_bytes_per_layer);
        let has_too_many = states > options.max_states && phase != Phase::Tracing;
        if has_too_many || result_bytes > memory.saturating_sub(context.log_bytes()) {
            return Err(Limit::Memory.into());
        }
        options.cluster.agree()?;
        job.step(options)?;
    }
    Ok(())
}

/// The limit that halted a search, unless an error did.
pub(super) fn limit_of(outcome: SearchResult) -> Result<Option<Limit>, Error> {
    match outcome {
        Ok(()) => Ok(None),
        Err(Halt::Limit(limit)) => Ok(Some(limit)),
        Err(Halt::Error(error)) => Err(error),
    }
}

/// Fails if the options allow no layer beyond `depth`.
pub(super) fn check_depth(depth: usize, options: &Options) -> SearchResult {
    if options.max_depth.is_some_and(|most| depth >= most) {
        Err(Limit::Depth.into())
    } else {
        Ok(())
    }
}
