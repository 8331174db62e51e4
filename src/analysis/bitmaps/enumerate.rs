//! `enumerate` on the bitmap engine.

use super::BitmapStage;
use super::search::Search;
use crate::analysis::Run;
use crate::analysis::job::{Status, check_depth};
use crate::analysis::layer_sizes::LayerSizes;
use crate::analysis::outcome::{EnumerateOutcome, restore_farthest, save_farthest};
use crate::engine::format::BitmapEnumerate as Saved;
use crate::engine::{
    BitmapEngine, DynKey, DynSpace, Error, Log, Options, Phase, Plane, SearchResult,
    SummaryRequest, Symmetry,
};

/// The start, and its images if the search is from all of them.
pub fn sources(space: &dyn DynSpace, options: &Options) -> Vec<DynKey> {
    let symmetries = if options.symmetry == Symmetry::Full { space.symmetry_count() } else { 0 };
    let start = space.start();
    let images = (0..symmetries).map(|symmetry| space.image(symmetry, &start));
    std::iter::once(start.clone()).chain(images).collect()
}

pub fn run(engine: BitmapEngine, options: &Options) -> Result<(EnumerateOutcome, Run), Error> {
    let (stage, run) = super::run(engine, options)?;
    let outcome = match stage {
        Stage::Unstarted => EnumerateOutcome { counts: LayerSizes::default(), whole: None },
        Stage::Searching(search) => EnumerateOutcome { counts: search.counts, whole: None },
        Stage::Done(outcome) => outcome,
    };
    Ok((outcome, run))
}

#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "a question has only one")]
enum Stage {
    #[default]
    Unstarted,
    Searching(Box<Search>),
    Done(EnumerateOutcome),
}

impl BitmapStage for Stage {
    type Saved = Saved;

    fn step(&mut self, engine: &BitmapEngine, options: &Options) -> SearchResult {
        match self {
            Self::Unstarted => {
                let sources = sources(engine.space, options);
                *self = Self::Searching(Search::from_states(engine, &sources, options.top)?.into());
            }
            Self::Searching(search) if search.has_ended => {
                let branching = engine.branching(&search.balls)?;
                engine.free(search.balls.planes_mut());
                let whole =
                    (branching.unwrap_or(search.branching.clone()), search.farthest.clone());
                *self = Self::Done(EnumerateOutcome {
                    counts: search.counts.clone(),
                    whole: Some(whole),
                });
            }
            Self::Searching(search) => {
                check_depth(search.depth(), options)?;
                search.advance(
                    engine,
                    SummaryRequest { top: options.top, goals: engine.space.has_goal() },
                )?;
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
            Self::Searching(search) => search.status(Phase::Forward),
            Self::Done(outcome) => Status::after(Phase::Forward, &outcome.counts),
        }
    }

    fn planes(&mut self) -> Vec<&mut Plane> {
        if let Self::Searching(search) = self { search.balls.planes_mut() } else { Vec::new() }
    }

    fn logs(&mut self) -> Vec<&mut Log> {
        match self {
            Self::Unstarted => Vec::new(),
            Self::Searching(search) => vec![&mut search.counts.log],
            Self::Done(outcome) => vec![&mut outcome.counts.log],
        }
    }

    fn save(&self) -> Saved {
        match self {
            Self::Unstarted => Saved::Unstarted,
            Self::Searching(search) => Saved::Searching(search.save()),
            Self::Done(EnumerateOutcome { counts, whole }) => Saved::Done {
                counts: counts.save(),
                whole: whole
                    .as_ref()
                    .map(|(branching, farthest)| (branching.clone(), save_farthest(farthest))),
            },
        }
    }

    fn restore(saved: Saved) -> Self {
        match saved {
            Saved::Unstarted => Self::Unstarted,
            Saved::Searching(search) => Self::Searching(Search::restore(*search)),
            Saved::Done { counts, whole } => Self::Done(EnumerateOutcome {
                counts: LayerSizes::restore(counts),
                whole: whole.map(|(branching, farthest)| (branching, restore_farthest(farthest))),
            }),
        }
    }
}
