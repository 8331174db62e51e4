//! `solve` on the table engine.

use super::TableStage;
use super::count::count_paths;
use super::search::{Search, Window};
use super::shortest::ShortestPaths;
use crate::analysis::Run;
use crate::analysis::job::{Status, check_depth};
use crate::analysis::outcome::{SolveOutcome, Solved};
use crate::engine::format::{self, TableSolve as Saved};
use crate::engine::{
    Advance, Error, Goals, Layer, Log, Moves, Options, Phase, SearchResult, StateCounts,
    TableEngine,
};

pub fn run(engine: TableEngine, options: &Options) -> Result<(SolveOutcome, Run), Error> {
    let (stage, run) = super::run::<Stage>(engine, options)?;
    let (lower_bound, states) = (stage.lower_bound(), stage.status().states);
    let answer = if let Stage::Done { answer, .. } = stage { Some(answer) } else { None };
    Ok((SolveOutcome { lower_bound, answer, states }, run))
}

#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "a question has only one")]
enum Stage {
    #[default]
    Unstarted,
    /// No solution is as short as the depths of the two searches together.
    Searching {
        forward: Search,
        backward: Option<Search>,
    },
    Tracing {
        searched: Searched,
        paths: ShortestPaths,
    },
    Done {
        searched: Searched,
        answer: Option<Solved>,
    },
}

/// The extent of a search that has ended.
#[derive(Clone, Copy)]
struct Searched {
    /// The length of the solutions, or else the depth beyond which there was nothing.
    depth: usize,
    total: StateCounts,
}

impl Searched {
    fn save(self) -> format::Searched {
        format::Searched { depth: self.depth, total: self.total.into() }
    }

    fn restore(format::Searched { depth, total }: format::Searched) -> Self {
        Self { depth, total: total.into() }
    }
}

impl TableStage for Stage {
    type Saved = Saved;

    fn step(&mut self, engine: &TableEngine, options: &Options) -> SearchResult {
        match self {
            Self::Unstarted => *self = Self::begin(engine)?,
            Self::Searching { .. } => {
                check_depth(self.searched().depth, options)?;
                self.add_layer(engine)?;
            }
            Self::Tracing { searched, paths } => {
                if !paths.extend(engine)? {
                    let count = || count_paths(engine, paths);
                    let solutions = options.count_solutions.then(count).transpose()?;
                    let path = paths.first_path(engine)?;
                    let answer = Some(Solved { path, solutions });
                    *self = Self::Done { searched: *searched, answer };
                }
            }
            Self::Done { .. } => {}
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        matches!(self, Self::Done { .. })
    }

    fn status(&self) -> Status {
        let Searched { depth, total: StateCounts { states, classes, .. } } = self.searched();
        let phase =
            if matches!(self, Self::Tracing { .. }) { Phase::Tracing } else { Phase::Forward };
        Status { phase, depth, states, total: None, classes }
    }

    fn layers(&self) -> Vec<&Layer> {
        match self {
            Self::Unstarted | Self::Done { .. } => Vec::new(),
            Self::Searching { forward, backward } => {
                std::iter::once(forward).chain(backward).flat_map(Search::layers).collect()
            }
            Self::Tracing { paths, .. } => paths.layers(),
        }
    }

    fn logs(&mut self) -> Vec<&mut Log> {
        match self {
            Self::Unstarted | Self::Done { answer: None, .. } => Vec::new(),
            Self::Searching { forward, backward } => {
                std::iter::once(forward).chain(backward).flat_map(Search::logs).collect()
            }
            Self::Tracing { paths, .. } => paths.logs(),
            Self::Done { answer: Some(answer), .. } => vec![&mut answer.path],
        }
    }

    fn save(&self) -> Saved {
        match self {
            Self::Unstarted => Saved::Unstarted,
            Self::Searching { forward, backward } => Saved::Searching {
                forward: forward.save(),
                backward: backward.as_ref().map(Search::save),
            },
            Self::Tracing { searched, paths } => {
                Saved::Tracing { searched: searched.save(), paths: paths.save() }
            }
            Self::Done { searched, answer } => {
                Saved::Done { searched: searched.save(), answer: answer.as_ref().map(Solved::save) }
            }
        }
    }

    fn restore(saved: Saved) -> Self {
        match saved {
            Saved::Unstarted => Self::Unstarted,
            Saved::Searching { forward, backward } => Self::Searching {
                forward: Search::restore(forward),
                backward: backward.map(Search::restore),
            },
            Saved::Tracing { searched, paths } => Self::Tracing {
                searched: Searched::restore(searched),
                paths: ShortestPaths::restore(paths),
            },
            Saved::Done { searched, answer } => Self::Done {
                searched: Searched::restore(searched),
                answer: answer.map(Solved::restore),
            },
        }
    }
}

impl Stage {
    fn begin(engine: &TableEngine) -> SearchResult<Self> {
        let space = engine.space;
        let start = engine.first_layer(&[space.start()], Goals::Ignore)?;
        let forward = Search::new(engine, Window::for_level_sources(space.kind()), &start)?;
        let is_solved = space.is_goal(&space.start());
        let goals = (!is_solved && space.can_move_back()).then(|| space.goal_states()).flatten();
        let sources = goals.map(|goals| engine.first_layer(&goals, Goals::Ignore)).transpose()?;
        let backward = sources.map(|sources| {
            let window = match sources.count.states {
                1 => Window::for_level_sources(space.kind()),
                _ => Window::for_any_sources(space.kind()),
            };
            Search::new(engine, window, &sources)
        });
        let mut stage = Self::Searching { forward, backward: backward.transpose()? };
        if is_solved {
            stage.start_tracing(start.layer);
        }
        Ok(stage)
    }

    /// Adds a layer to one of the searches, and moves on if that settles the length.
    fn add_layer(&mut self, engine: &TableEngine) -> SearchResult {
        let Self::Searching { forward, backward } = self else { return Ok(()) };
        // The side that will have done less work goes next. Real states decide, so that the turns
        // are the same with and without symmetry.
        let effort =
            |search: &Search| search.counts.total().states + search.counts.last_two()[1].states;
        let (search, moves, other) = match backward {
            Some(backward) if effort(backward) < effort(forward) => {
                (backward, Moves::Backward, Some(forward))
            }
            _ => (forward, Moves::Forward, backward.as_mut()),
        };
        search.set_aside(engine)?;
        let goals = if other.is_some() { Goals::Ignore } else { Goals::Collect };
        let found = engine.advance(&Advance { goals, ..search.next(engine, moves)? })?;
        if found.layer.is_empty() {
            *self = Self::Done { searched: self.searched(), answer: None };
            return Ok(());
        }
        let meeting = match other {
            Some(other) => Some(engine.intersection(&found.layer, other.frontier())?),
            None => found.goals.clone(),
        };
        search.push(&found);
        if let Some(meeting) = meeting.filter(|meeting| !meeting.is_empty()) {
            self.start_tracing(meeting);
        }
        Ok(())
    }

    /// Moves on from a search whose frontiers share `meeting`, or whose frontier has those goals.
    fn start_tracing(&mut self, meeting: Layer) {
        let searched = self.searched();
        if let Self::Searching { mut forward, backward } = std::mem::take(self) {
            let from_goal = backward.map(|mut search| search.take_kept()).unwrap_or_default();
            let paths = ShortestPaths::new(forward.take_kept(), meeting, from_goal);
            *self = Self::Tracing { searched, paths };
        }
    }

    fn searched(&self) -> Searched {
        match self {
            Self::Unstarted => Searched { depth: 0, total: StateCounts::default() },
            Self::Searching { forward, backward } => {
                let searches = || std::iter::once(forward).chain(backward);
                let total = searches().map(|search| search.counts.total()).sum();
                Searched { depth: searches().map(Search::depth).sum(), total }
            }
            Self::Tracing { searched, .. } | Self::Done { searched, .. } => *searched,
        }
    }

    /// No solution is shorter than this.
    fn lower_bound(&self) -> usize {
        let is_ruled_out = matches!(self, Self::Searching { .. } | Self::Done { answer: None, .. });
        self.searched().depth + usize::from(is_ruled_out)
    }
}
