//! `solve` on the bitmap engine.
//!
//! It searches back from the goals until it meets the start, and keeps a snapshot of each ball. From
//! the start, a move is then on a shortest solution if it leads into the next smaller ball.

use super::BitmapStage;
use super::path::{count_paths, first_path};
use super::search::{Search, goal_ranks, rank_of};
use crate::analysis::Run;
use crate::analysis::job::{Status, check_depth};
use crate::analysis::kept::Kept;
use crate::analysis::outcome::{SolveOutcome, Solved};
use crate::engine::format::{BitmapSolve as Saved, BitmapSolveStage as SavedStage};
use crate::engine::{
    BitmapEngine, Error, Log, Options, Phase, Plane, SearchResult, SummaryRequest,
};

pub fn run(engine: BitmapEngine, options: &Options) -> Result<(SolveOutcome, Run), Error> {
    let (Solving { lower_bound, stage, states }, run) = super::run(engine, options)?;
    let answer = if let Stage::Done(answer) = stage { Some(answer) } else { None };
    Ok((SolveOutcome { lower_bound, answer, states }, run))
}

#[derive(Default)]
struct Solving {
    /// No solution is shorter than this.
    lower_bound: usize,
    /// The states that its searches have found.
    states: u64,
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    Unstarted,
    /// It looks for the nearest goals, where a search cannot simply begin at all of them.
    Forward(Box<Search>),
    Backward {
        search: Box<Search>,
        /// A snapshot of each ball so far, except perhaps the last.
        snapshots: Kept<Plane>,
    },
    /// The balls within which a solution lies after its first move, the smallest first.
    Tracing(Kept<Plane>),
    Done(Option<Solved>),
}

impl BitmapStage for Solving {
    type Saved = Saved;

    fn step(&mut self, engine: &BitmapEngine, options: &Options) -> SearchResult {
        let Self { lower_bound, states, stage } = self;
        let start = engine.space.start();
        match stage {
            Stage::Unstarted if engine.space.is_goal(&start) => {
                *stage = Stage::Tracing(Kept::default())
            }
            Stage::Unstarted => {
                // Word moves hold for every rank, so a goal out of reach can do no harm.
                *stage = match goal_ranks(engine).filter(|_| engine.has_word_moves()) {
                    Some(goals) => Stage::backward(Search::from_ranks(engine, &goals, 0)?.into()),
                    None => Stage::Forward(Search::from_states(engine, &[start], 0)?.into()),
                };
                *lower_bound = 1;
            }
            Stage::Forward(search) | Stage::Backward { search, .. } if search.has_ended => {
                *stage = Stage::Done(None);
            }
            Stage::Forward(search) if search.counts.total().goal_states > 0 => {
                search.turn_back(engine, 0)?;
                if let Stage::Forward(search) = std::mem::take(stage) {
                    *stage = Stage::backward(search);
                }
            }
            Stage::Forward(search) => {
                check_depth(search.depth(), options)?;
                search.advance(engine, SummaryRequest { top: 0, goals: true })?;
                *lower_bound = search.depth() + usize::from(search.counts.total().goal_states == 0);
                *states = search.counts.total().states;
            }
            Stage::Backward { search, snapshots } => {
                check_depth(search.depth(), options)?;
                if snapshots.len() == search.depth() {
                    snapshots.add(engine, search)?;
                }
                search.advance_backward(engine, 0)?;
                let has_met =
                    !engine.reached(&search.balls, &[rank_of(engine, &start)?])?.is_empty();
                *lower_bound = (search.depth() + usize::from(!has_met)).max(*lower_bound);
                *states = search.counts.total().states.max(*states);
                if has_met {
                    *stage = Stage::Tracing(std::mem::take(snapshots));
                }
            }
            Stage::Tracing(snapshots) => {
                let count = || count_paths(engine, snapshots);
                let solutions = options.count_solutions.then(count).transpose()?;
                let path = first_path(engine, snapshots)?;
                *stage = Stage::Done(Some(Solved { path, solutions }));
            }
            Stage::Done(_) => {}
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done(_))
    }

    fn status(&self) -> Status {
        let (depth, states) = (self.lower_bound, self.states);
        match &self.stage {
            Stage::Forward(search) => Status { total: None, ..search.status(Phase::Forward) },
            Stage::Backward { search, .. } => {
                Status { total: None, ..search.status(Phase::Backward) }
            }
            _ => Status { phase: Phase::Tracing, depth, states, total: None, classes: states },
        }
    }

    fn planes(&mut self) -> Vec<&mut Plane> {
        match &mut self.stage {
            Stage::Forward(search) => search.balls.planes_mut(),
            Stage::Backward { search, snapshots } => {
                search.balls.planes_mut().into_iter().chain(snapshots.whole_planes()).collect()
            }
            Stage::Tracing(snapshots) => snapshots.whole_planes().collect(),
            Stage::Unstarted | Stage::Done(_) => Vec::new(),
        }
    }

    fn logs(&mut self) -> Vec<&mut Log> {
        match &mut self.stage {
            Stage::Unstarted | Stage::Done(None) => Vec::new(),
            Stage::Forward(search) => vec![&mut search.counts.log],
            Stage::Backward { search, snapshots } => {
                vec![&mut search.counts.log, &mut snapshots.log]
            }
            Stage::Tracing(snapshots) => vec![&mut snapshots.log],
            Stage::Done(Some(answer)) => vec![&mut answer.path],
        }
    }

    fn save(&self) -> Saved {
        let save_all = |planes: &Kept<Plane>| planes.save(Plane::save);
        let stage = match &self.stage {
            Stage::Unstarted => SavedStage::Unstarted,
            Stage::Forward(search) => SavedStage::Forward(search.save()),
            Stage::Backward { search, snapshots } => {
                SavedStage::Backward { search: search.save(), snapshots: save_all(snapshots) }
            }
            Stage::Tracing(snapshots) => SavedStage::Tracing(save_all(snapshots)),
            Stage::Done(answer) => SavedStage::Done(answer.as_ref().map(Solved::save)),
        };
        Saved { lower_bound: self.lower_bound, states: self.states, stage }
    }

    fn restore(saved: Saved) -> Self {
        let restore_all = |planes| Kept::restore(planes, Plane::restore);
        let stage = match saved.stage {
            SavedStage::Unstarted => Stage::Unstarted,
            SavedStage::Forward(search) => Stage::Forward(Search::restore(*search)),
            SavedStage::Backward { search, snapshots } => Stage::Backward {
                search: Search::restore(*search),
                snapshots: restore_all(snapshots),
            },
            SavedStage::Tracing(snapshots) => Stage::Tracing(restore_all(snapshots)),
            SavedStage::Done(answer) => Stage::Done(answer.map(Solved::restore)),
        };
        Self { lower_bound: saved.lower_bound, states: saved.states, stage }
    }
}

impl Stage {
    fn backward(search: Box<Search>) -> Self {
        Self::Backward { search, snapshots: Kept::default() }
    }
}
