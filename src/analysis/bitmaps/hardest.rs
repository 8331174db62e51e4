//! `hardest` on the bitmap engine.

use super::BitmapStage;
use super::search::Search;
use crate::analysis::Run;
use crate::analysis::job::{Status, check_depth};
use crate::analysis::layer_sizes::LayerSizes;
use crate::analysis::outcome::{HardestOutcome, restore_farthest, save_farthest};
use crate::engine::format::BitmapHardest as Saved;
use crate::engine::{
    BitmapEngine, Error, Log, Options, Phase, Plane, SearchResult, SummaryRequest,
};

pub fn run(engine: BitmapEngine, options: &Options) -> Result<(HardestOutcome, Run), Error> {
    let (stage, run) = super::run(engine, options)?;
    let (reached, distances) = match stage {
        Stage::Unstarted => Default::default(),
        Stage::Forward(search) => (search.counts, LayerSizes::default()),
        Stage::Backward { reached, search } => (reached, search.counts),
        Stage::Done(outcome) => return Ok((outcome, run)),
    };
    Ok((HardestOutcome { reached, distances, farthest: None }, run))
}

#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "a question has only one")]
enum Stage {
    #[default]
    Unstarted,
    Forward(Box<Search>),
    Backward {
        /// The sizes of the layers from the start.
        reached: LayerSizes,
        search: Box<Search>,
    },
    Done(HardestOutcome),
}

impl BitmapStage for Stage {
    type Saved = Saved;

    fn step(&mut self, engine: &BitmapEngine, options: &Options) -> SearchResult {
        let space = engine.space;
        // If the start is the only goal and moves can be undone, one search gives both distances.
        let is_same_both_ways =
            || space.kind().is_undirected() && space.goal_states() == Some(vec![space.start()]);
        let done = |reached: &LayerSizes, search: &mut Search| {
            engine.free(search.balls.planes_mut());
            let (distances, farthest) = (search.counts.clone(), Some(search.farthest.clone()));
            Self::Done(HardestOutcome { reached: reached.clone(), distances, farthest })
        };
        match self {
            Self::Unstarted => {
                *self = Self::Forward(
                    Search::from_states(engine, &[space.start()], options.top)?.into(),
                );
            }
            Self::Forward(search) if !search.has_ended => {
                check_depth(search.depth(), options)?;
                let top = if is_same_both_ways() { options.top } else { 0 };
                search.advance(engine, SummaryRequest { top, goals: false })?;
            }
            Self::Forward(search) if is_same_both_ways() => {
                *self = done(&search.counts.clone(), search)
            }
            Self::Forward(search) => {
                let reached = search.turn_back(engine, options.top)?;
                if let Self::Forward(search) = std::mem::take(self) {
                    *self = Self::Backward { reached, search };
                }
            }
            Self::Backward { reached, search } if search.has_ended => *self = done(reached, search),
            Self::Backward { search, .. } => {
                check_depth(search.depth(), options)?;
                search.advance_backward(engine, options.top)?;
            }
            Self::Done(_) => {}
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        matches!(self, Self::Done(_))
    }

    fn status(&self) -> Status {
        match self {
            Self::Unstarted => Status::after(Phase::Forward, &LayerSizes::default()),
            Self::Forward(search) => search.status(Phase::Forward),
            Self::Backward { search, .. } => search.status(Phase::Backward),
            Self::Done(outcome) => Status::after(Phase::Backward, &outcome.distances),
        }
    }

    fn planes(&mut self) -> Vec<&mut Plane> {
        match self {
            Self::Forward(search) | Self::Backward { search, .. } => search.balls.planes_mut(),
            Self::Unstarted | Self::Done(_) => Vec::new(),
        }
    }

    fn logs(&mut self) -> Vec<&mut Log> {
        match self {
            Self::Unstarted => Vec::new(),
            Self::Forward(search) => vec![&mut search.counts.log],
            Self::Backward { reached, search } => vec![&mut reached.log, &mut search.counts.log],
            Self::Done(outcome) => vec![&mut outcome.reached.log, &mut outcome.distances.log],
        }
    }

    fn save(&self) -> Saved {
        match self {
            Self::Unstarted => Saved::Unstarted,
            Self::Forward(search) => Saved::Forward(search.save()),
            Self::Backward { reached, search } => {
                Saved::Backward { reached: reached.save(), search: search.save() }
            }
            Self::Done(HardestOutcome { reached, distances, farthest }) => Saved::Done {
                reached: reached.save(),
                distances: distances.save(),
                farthest: farthest.as_ref().map(save_farthest),
            },
        }
    }

    fn restore(saved: Saved) -> Self {
        match saved {
            Saved::Unstarted => Self::Unstarted,
            Saved::Forward(search) => Self::Forward(Search::restore(*search)),
            Saved::Backward { reached, search } => Self::Backward {
                reached: LayerSizes::restore(reached),
                search: Search::restore(*search),
            },
            Saved::Done { reached, distances, farthest } => Self::Done(HardestOutcome {
                reached: LayerSizes::restore(reached),
                distances: LayerSizes::restore(distances),
                farthest: farthest.map(restore_farthest),
            }),
        }
    }
}
