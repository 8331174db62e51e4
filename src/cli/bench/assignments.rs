//! From the flags of `bench` to the puzzles that it measures.

use std::path::PathBuf;

use super::Flags;
use super::runner::Assignment;
use super::sizing::{Resources, Work};
use super::trial::Trial;
use crate::cli::failure::Failure;
use crate::cli::flags::{EngineChoice, Source};
use crate::cli::input::Input;
use crate::render::numbers::grouped;
use crate::{Solver, formats};

/// More puzzles than this in one input are a database, given by mistake.
const MOST_PUZZLES: usize = 1000;
/// The first run of a standard puzzle may take this part of its time. Only a very slow machine needs more.
const STANDARD_FIRST_RUN: f64 = 0.45;

/// Every puzzle to measure. All are read now, so that a bad one wastes no measurement.
pub fn all(flags: &Flags, resources: &Resources) -> Result<Vec<Assignment>, Failure> {
    let mut all = Vec::new();
    if flags.puzzles.is_empty() {
        flags.positions.refuse()?;
        for Work { puzzle, engine, max_depth, is_sized, share } in resources.standard_set() {
            let threads = if is_sized { resources.threads_for_large() } else { resources.threads };
            for mut work in of_input(flags, puzzle.into(), engine, threads)? {
                // Under a depth of the user's, the rates are not those that the score is made of.
                (work.is_scored, work.is_fixed) =
                    (is_sized && flags.max_depth.is_none(), !is_sized);
                (work.share, work.first_run_share) = (share, STANDARD_FIRST_RUN);
                work.trial.max_depth = max_depth.into_iter().chain(flags.max_depth).min();
                all.push(work);
            }
        }
    }
    let threads =
        if flags.budget.is_some() { resources.threads_for_large() } else { resources.threads };
    for puzzle in &flags.puzzles {
        let works =
            of_input(flags, puzzle.clone(), flags.engine.unwrap_or(EngineChoice::Auto), threads)?;
        // A run that is cut off costs one more.
        let share = resources.share_of_fastest_run();
        all.extend(
            works.into_iter().map(|it| Assignment { first_run_share: share / (1.0 + share), ..it }),
        );
    }
    Ok(all)
}

fn of_input(
    flags: &Flags,
    puzzle: PathBuf,
    engine: EngineChoice,
    threads: &[usize],
) -> Result<Vec<Assignment>, Failure> {
    let source = Source { puzzle, only: flags.only.clone(), positions: flags.positions.clone() };
    let input = Input::load(&source)?;
    if input.count() > MOST_PUZZLES {
        let (shown, count) = (source.puzzle.display(), grouped(input.count()));
        let message = format!("{shown} holds {count} puzzles, too many to measure");
        return Err(Failure::bad_input(message).help("pick one with --only N"));
    }
    let assignment = |turn| {
        let puzzle = input.puzzle(turn)?;
        let metric = Solver::new(&puzzle, flags.metric)?.metric();
        let trial = Trial {
            puzzle: formats::write(&puzzle),
            metric: metric.name().to_owned(),
            symmetry: flags.symmetry,
            engine,
            memory: flags.memory,
            work_dir: flags.work_dir.clone().map(PathBuf::into_os_string),
            max_depth: flags.max_depth,
            time_limit: None,
            threads: 1,
            cpus: Vec::new(),
            times_tasks: false,
        };
        let (subject, threads) = (input.subject(turn, &puzzle, metric), threads.to_vec());
        Ok(Assignment {
            subject,
            trial,
            threads,
            share: 1.0,
            first_run_share: 1.0,
            is_scored: false,
            is_fixed: false,
        })
    };
    (0..input.count()).map(assignment).collect()
}
