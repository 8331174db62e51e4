//! Works through sets of pieces: several small ones at once, and each large one on all threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::accumulator::Accumulator;
use super::parallel::{self, Runner, Tasks};
use super::set_results::SetResults;
use super::set_search::{SetSearch, Thresholds};
use super::worker::Worker;
use super::{Question, Resources, distributed, how_many};
use crate::engine::{Context, Error, Halt, Limit, Options, SearchResult, Threads};
use crate::space::piece_sets::{Allowance, Counted, LowerBound, PieceSets, Ranked, Scan};
use crate::space::universe::TaskResult;

/// A set with more layouts than this takes long enough to be worth saving half done.
const LARGE_SET: u64 = 1 << 22;
/// The memory that a set is given beyond its marks and frontiers: for its ranking and one worker.
const SET_BYTES: u64 = Worker::BYTES + (3 << 20);
/// A census that is refused ranks its largest set in this much memory, to learn what that set needs.
const MOST_TRIAL_BYTES: u64 = 64 << 20;
/// The memory of a record with its code.
const RECORD_BYTES: u64 = 512;

/// The counted sets, and what is needed to survey them.
pub(super) struct Plan<'a> {
    universe: &'a dyn PieceSets,
    pub sets: Vec<Counted>,
    pub layouts: u64,
    question: &'a Question,
    thresholds: Thresholds,
    resources: Resources<'a>,
}

impl<'a> Plan<'a> {
    /// Counts the sets. Fails with the size of the universe if one of them cannot fit.
    pub fn new(
        universe: &'a dyn PieceSets,
        question: &'a Question,
        options: &Options,
        context: &'a Context,
    ) -> SearchResult<Self> {
        let (thresholds, bytes) = (Thresholds::new(&options.tuning), options.memory_budget());
        let needs = |layouts: u128| {
            let layouts = u64::try_from(layouts).ok().filter(|&layouts| layouts < 1 << 62);
            layouts.map_or(u64::MAX, |layouts| SET_BYTES + thresholds.bytes_for(layouts))
        };
        let must_stop = || context.check_limits().is_err();
        let allowance = Allowance { bytes: bytes.max(SET_BYTES), must_stop: &must_stop };
        let counted = universe.count(bytes.saturating_mul(2), allowance);
        if counted.is_err() {
            context.check_limits()?;
        }
        let sets = counted.map_err(|LowerBound { layouts, largest }| {
            if needs(largest) > bytes {
                return Error::TooManyLayouts { layouts, is_exact: false, least: needs(largest) };
            }
            let kinds = universe.kinds().len();
            let size = match layouts {
                0 => String::new(),
                _ => format!(", and at least {layouts} layouts"),
            };
            Error::Unsupported(format!(
                "this universe is too varied to count: it has {kinds} kinds of piece{size}"
            ))
        })?;
        if sets.is_empty() {
            let message = "no set of these pieces leaves that many cells empty";
            return Err(Error::Unsupported(message.to_owned()).into());
        }
        let all = sets.iter().map(|set| set.layouts);
        let (total, least) =
            (all.clone().fold(0, u128::saturating_add), needs(all.max().unwrap_or(0)));
        let Some(layouts) = u64::try_from(total).ok().filter(|_| least <= bytes) else {
            let largest = sets.iter().max_by_key(|set| set.layouts).filter(|_| least < u64::MAX);
            let trial = Allowance { bytes: allowance.bytes.min(MOST_TRIAL_BYTES), ..allowance };
            let ranked = largest.and_then(|set| universe.rank(set, universe.best_scan(), trial));
            context.check_limits()?;
            let own = ranked.map_or(0, |set| Worker::BYTES + set.bytes() + set.explorer_bytes());
            let least = least.saturating_add(own.saturating_sub(SET_BYTES));
            let is_exact = total < u128::MAX;
            return Err(Error::TooManyLayouts { layouts: total, is_exact, least }.into());
        };
        let resources = Resources { context, threads: Threads::new(options.threads), bytes };
        Ok(Self { universe, sets, layouts, question, thresholds, resources })
    }

    /// Surveys the sets that `sum` lacks. Adds the layers that threads shared to `shared`.
    pub fn work(&self, sum: &mut Accumulator, shared: &mut usize) -> SearchResult {
        let Resources { context, threads, bytes } = self.resources;
        // An eighth of the memory is for finished sets that wait for their turn.
        let threads = threads.at_most(how_many(bytes / 8 * 7, 2 * SET_BYTES));
        let count = threads.count() as u64;
        let share =
            Resources { context, threads: threads.at_most(1), bytes: bytes / 8 * 7 / count };
        let is_small = |set: &Counted| {
            let layouts = set.layouts as u64;
            layouts <= LARGE_SET.min(self.layouts / (2 * count))
                && SET_BYTES + self.thresholds.bytes_for(layouts) <= share.bytes
        };
        let order = AtomicUsize::new(1);
        let if_small = |task: u64, result: &mut _| match is_small(&self.sets[task as usize]) {
            true => self.survey_whole(task, share, result, &order),
            false => Err(Limit::Memory.into()),
        };
        let new_runner = &|| Box::new(if_small) as Runner;
        let tasks = |end| Tasks { end, threads, backlog_bytes: bytes / 8, new_runner, context };
        if !context.cluster.is_alone() {
            let alone =
                |task, result: &mut _| self.survey_whole(task, self.resources, result, &order);
            let outcome = distributed::run(sum, &tasks(self.sets.len() as u64), &alone);
            sum.note_symmetry_order(order.load(Relaxed));
            return outcome;
        }
        while let Some(rest @ [_, ..]) = self.sets.get(sum.finished.tasks as usize..) {
            let small = rest.iter().take_while(|set| is_small(set)).count() as u64;
            if small > 0 && sum.unfinished.is_none() {
                let outcome = parallel::run(sum, &tasks(sum.finished.tasks + small));
                sum.note_symmetry_order(order.load(Relaxed));
                match outcome {
                    Ok(()) => continue,
                    // The set outgrew its share of the memory, but may fit in all of it.
                    Err(Halt::Limit(Limit::Memory)) => {}
                    Err(halt) => return Err(halt),
                }
            }
            self.survey_alone(sum, shared)?;
        }
        Ok(())
    }

    fn rank(
        &self,
        task: u64,
        scan: Scan,
        resources: Resources,
    ) -> SearchResult<(Box<dyn Ranked + 'a>, u64)> {
        let set = &self.sets[task as usize];
        let (layouts, must_stop) =
            (set.layouts as u64, || resources.context.check_limits().is_err());
        let ranked = self.universe.rank(
            set,
            scan,
            Allowance { bytes: resources.bytes, must_stop: &must_stop },
        );
        resources.context.check_limits()?;
        Ok((ranked.ok_or(Limit::Memory)?, layouts))
    }

    /// Surveys a set from start to end, or not at all.
    fn survey_whole(
        &self,
        task: u64,
        resources: Resources,
        result: &mut TaskResult,
        order: &AtomicUsize,
    ) -> SearchResult {
        let (set, layouts) = self.rank(task, self.universe.best_scan(), resources)?;
        order.fetch_max(1 + set.symmetries(), Relaxed);
        let results = SetResults::new(self.question, result.listed_from);
        let mut search =
            SetSearch::new((&*set, layouts), self.question, results, self.thresholds, resources)?;
        while !search.is_done() {
            resources.context.check_limits()?;
            search.step()?;
        }
        if search.state.results.records.len() as u64 * RECORD_BYTES > resources.bytes / 2 {
            return Err(Limit::Memory.into());
        }
        let (tally, records) = search.finish();
        (result.tally, result.records) = (tally, records.collect());
        Ok(())
    }

    /// Surveys the next set, and saves it half done if it is halted.
    fn survey_alone(&self, sum: &mut Accumulator, shared: &mut usize) -> SearchResult {
        let scan = sum.unfinished.as_ref().map_or(self.universe.best_scan(), |state| state.scan);
        let (set, layouts) = self.rank(sum.finished.tasks, scan, self.resources)?;
        sum.note_symmetry_order(1 + set.symmetries());
        let results = SetResults::new(self.question, sum.listed_from());
        let mut search = SetSearch::new(
            (&*set, layouts),
            self.question,
            results,
            self.thresholds,
            self.resources,
        )?;
        sum.restore(&mut search)?;
        while !search.is_done() {
            sum.report(Some(&search), self.resources.context);
            let stepped = self.resources.context.check_limits().and_then(|()| search.step());
            *shared += std::mem::take(&mut search.parallel_layers);
            if let Err(Halt::Limit(_)) = stepped {
                sum.hardest_unfinished = search.hardest_so_far();
                sum.checkpoint(Some(&search))?;
            }
            stepped?;
            sum.checkpoint_if_due(Some(&search))?;
        }
        let (tally, mut records) = search.finish();
        sum.add(tally, &mut records)
    }
}
