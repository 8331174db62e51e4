//! The sum of the finished tasks, which are added in order, and its checkpoints.
//!
//! With a work directory each record goes to the journal's log as well as to the caller. A resumed
//! census gives the caller the logged records again, so its output is complete even if the output
//! of the earlier run was lost.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::format::{self, log, snapshot};
use super::results::Totals;
use super::set_search::{SetSearch, SetState};
use super::{Question, Sink};
use crate::engine::{Context, Error, Event, Halt, Journal, Options, Phase, Progress, SearchResult};
use crate::space::universe::{Code, Record, Tally, TaskResult};

/// The bytes of records that make a frame of the log.
const FRAME_BYTES: usize = 64 << 10;

pub(super) struct Accumulator<'a> {
    pub question: &'a Question,
    pub finished: FinishedTasks,
    /// The checkpoint's half-done task, until a search resumes it.
    pub unfinished: Option<SetState>,
    /// The tasks that the checkpoint had finished.
    pub resumed_from: Option<u64>,
    /// The hardest layout of a task that was stopped half done.
    pub hardest_unfinished: Option<(usize, Code)>,
    /// The layouts of the whole universe.
    total: u64,
    sink: Sink<'a>,
    journal: Option<Journal>,
    /// Records on their way to the log.
    frame: Vec<u8>,
    checkpoint_every: Duration,
    last_checkpoint: Instant,
    is_saved: bool,
}

#[derive(Default)]
pub(super) struct FinishedTasks {
    pub tasks: u64,
    pub tally: Tally,
    /// The totals of each task, if they are sets of pieces.
    pub rows: Vec<Totals>,
    pub symmetry_order: usize,
}

impl<'a> Accumulator<'a> {
    /// Locks the work directory for the universe with this `identity`, if the options give one.
    /// Of several processes, only the first does.
    pub fn open(
        question: &'a Question,
        (identity, total): (String, u64),
        options: &Options,
        sink: Sink<'a>,
    ) -> Result<Self, Error> {
        let journal = match options.cluster.rank() {
            0 => Journal::open(options, format::question(question), identity),
            _ => Ok(None),
        };
        let journal = options.cluster.agree_on_error(journal.map_err(Halt::from))?;
        Ok(Self {
            question,
            finished: FinishedTasks::default(),
            unfinished: None,
            resumed_from: None,
            hardest_unfinished: None,
            total,
            sink,
            journal,
            frame: Vec::new(),
            checkpoint_every: options.checkpoint_every,
            last_checkpoint: Instant::now(),
            is_saved: true,
        })
    }

    /// Loads the checkpoint, if there is one, and passes its records to the caller.
    pub fn resume(&mut self, context: &Context) -> SearchResult {
        self.read_journal(context)?;
        let own = (format::FinishedTasks::from(&self.finished), self.resumed_from);
        let (finished, resumed_from) = context.cluster.gather(own)?.swap_remove(0);
        (self.finished, self.resumed_from) = (finished.into(), resumed_from);
        self.report(None, context);
        Ok(())
    }

    fn read_journal(&mut self, context: &Context) -> SearchResult {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        let Some(format::Checkpoint(finished, unfinished)) = journal.restore(context)? else {
            return Ok(());
        };
        (self.finished, self.unfinished) = (finished.into(), unfinished.map(Into::into));
        self.resumed_from = Some(self.finished.tasks);
        Ok(journal.read_log(|mut frame| {
            while !frame.is_empty() {
                (self.sink)(log::read(&mut frame)?);
            }
            Some(())
        })?)
    }

    /// Gives `search`, which has just begun, the checkpoint's half-done task if there is one.
    pub fn restore(&mut self, search: &mut SetSearch) -> Result<(), Error> {
        let Some((state, journal)) = self.unfinished.take().zip(self.journal.as_ref()) else {
            return Ok(());
        };
        search.state = state;
        journal.read_snapshot(|frame| snapshot::read(search, frame))
    }

    /// The least distance that could still enter the list of the hardest layouts.
    pub fn listed_from(&self) -> usize {
        self.finished.tally.listed_from(self.question.top)
    }

    /// An empty result for a later task to fill in.
    pub fn blank_result(&self) -> TaskResult {
        let (&Question { records_from, top, .. }, listed_from) =
            (self.question, self.listed_from());
        TaskResult { records_from, top, listed_from, ..TaskResult::default() }
    }

    /// Adds the next task.
    pub fn add(&mut self, tally: Tally, records: &mut dyn Iterator<Item = Record>) -> SearchResult {
        self.question.check_distances(tally.histogram.len())?;
        self.is_saved = false;
        for record in records {
            if let Some(journal) = &mut self.journal {
                log::write(&record, &mut self.frame);
                if self.frame.len() >= FRAME_BYTES {
                    journal.append(&std::mem::take(&mut self.frame))?;
                }
            }
            (self.sink)(record);
        }
        if self.question.has_piece_sets {
            self.finished.rows.push(Totals::of(&tally, self.question));
        }
        self.finished.tally.merge(tally, self.question.top);
        self.finished.tasks += 1;
        Ok(())
    }

    /// Notes that a task used a group of this many symmetries.
    pub fn note_symmetry_order(&mut self, order: usize) {
        self.finished.symmetry_order = self.finished.symmetry_order.max(order);
    }

    /// Tells the observer of the finished tasks, and of the half-done `search` of the next one.
    pub fn report(&self, search: Option<&SetSearch>, context: &Context) {
        let FinishedTasks { tasks, tally, .. } = &self.finished;
        let layouts = tally.layouts + search.map_or(0, SetSearch::progress);
        context.notify(&Event::Progress(Progress {
            disk_bytes: self.journal.as_ref().map_or(0, Journal::disk_bytes),
            hardest: tally.histogram.len().checked_sub(1).max(search.and_then(SetSearch::distance)),
            ..Progress::new(Phase::Surveying, *tasks as usize, layouts, Some(self.total))
        }));
    }

    /// The first of the hardest layouts so far, with its distance.
    pub fn hardest_so_far(&self) -> Option<(usize, Code)> {
        let all = self.finished.tally.hardest.iter().chain(&self.hardest_unfinished);
        all.min_by_key(|(distance, layout)| (Reverse(distance), layout)).cloned()
    }

    pub fn checkpoint_if_due(&mut self, search: Option<&SetSearch>) -> Result<(), Error> {
        let is_due =
            self.journal.is_some() && self.last_checkpoint.elapsed() >= self.checkpoint_every;
        if is_due { self.checkpoint(search) } else { Ok(()) }
    }

    /// Saves the finished tasks, and the half-done `search` of the next one, if there is a work directory.
    pub fn checkpoint(&mut self, search: Option<&SetSearch>) -> Result<(), Error> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        if self.is_saved && search.is_none() {
            return Ok(());
        }
        if !self.frame.is_empty() {
            journal.append(&std::mem::take(&mut self.frame))?;
        }
        let unfinished = search.map(|search| (&search.state).into());
        journal.commit(&format::Checkpoint((&self.finished).into(), unfinished), |writer| {
            search.map_or(Ok(()), |search| snapshot::write(search, writer))
        })?;
        (self.last_checkpoint, self.is_saved) = (Instant::now(), true);
        Ok(())
    }
}
