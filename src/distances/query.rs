//! Looking positions up.

use std::sync::Mutex;

use super::DistanceTable;
use crate::analysis::{Entry, Error, Options};
use crate::cpu::Cpu;
use crate::engine::distances::{Lookup, Origin};
use crate::engine::{Halt, Parallelism, Workers, lock};
use crate::formats;

/// The lines that one worker looks up side by side.
const BATCH: usize = 128;

/// What a table says of one position line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// Its distance, or why it has none.
    pub entry: Entry,
    /// A shortest way, if one was asked for and the position has a distance.
    pub moves: Option<Vec<String>>,
}

/// Why a position got no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// The line is no position of the table's puzzle.
    #[error(transparent)]
    Line(#[from] formats::Error),
    /// The table is damaged, or cannot answer such a question.
    #[error(transparent)]
    Table(#[from] Error),
}

/// The reply to each line, or what is wrong with that line.
type Replies = Vec<Result<Reply, formats::Error>>;

/// What to find for each line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Distance,
    Path,
}

impl DistanceTable {
    /// What it knows of the position on `line`. A pattern's table takes a whole position.
    pub fn query(&self, line: &str) -> Result<Entry, QueryError> {
        Ok(self.reply_to_batch(&*self.lookup()?, &[line], Wanted::Distance)?.remove(0)?.entry)
    }

    /// The same for many lines, in order, on the [threads](Options::threads) of `options`. A bad
    /// line is an error in its own place.
    pub fn query_all(&self, lines: &[&str], options: &Options) -> Result<Replies, Error> {
        self.reply(lines, Wanted::Distance, options)
    }

    /// The same, with the shortest way that [`Solver::solve`](crate::Solver::solve) gives: from each
    /// position to the goal, or from the start to it if the table measures from there.
    pub fn query_paths(&self, lines: &[&str], options: &Options) -> Result<Replies, Error> {
        if self.file.description.subject.additive {
            let message =
                "an additive table has no paths: its entries count only some of the moves";
            return Err(Error::Unsupported(message.to_owned()));
        } else if !self.space().has_positions() {
            let message = "the table of a product has no paths: its entries are no positions";
            return Err(Error::Unsupported(message.to_owned()));
        }
        self.reply(lines, Wanted::Path, options)
    }

    fn reply(&self, lines: &[&str], wanted: Wanted, options: &Options) -> Result<Replies, Error> {
        let (lookup, batches) = (self.lookup()?, Vec::from_iter(lines.chunks(BATCH)));
        let replies = Vec::from_iter(batches.iter().map(|_| Mutex::new(Vec::new())));
        let workers = Workers::new(options.threads, || ());
        let outcome = workers.for_each(Parallelism::AllWorkers, batches.len(), &|(), index| {
            *lock(&replies[index]) = self.reply_to_batch(&*lookup, batches[index], wanted)?;
            Ok(())
        });
        if let Err(Halt::Error(error)) = outcome {
            return Err(error);
        }
        Ok(replies.iter().flat_map(|batch| std::mem::take(&mut *lock(batch))).collect())
    }

    fn reply_to_batch(
        &self,
        lookup: &dyn Lookup,
        lines: &[&str],
        wanted: Wanted,
    ) -> Result<Replies, Error> {
        let (space, mut states) = (self.space(), Vec::new());
        let mut read = |line: &str| -> Result<bool, formats::Error> {
            Ok(space.read_state(line, &mut states)
                || space.push_state(&*self.puzzle().with_listed_start(line)?.rules, &mut states))
        };
        let has_keys = Vec::from_iter(lines.iter().map(|line| read(line)));
        let mut found = states.chunks(lookup.key_words()).zip(lookup.entries(&states)?);
        let mut replies = Vec::with_capacity(lines.len());
        for (line, has_key) in lines.iter().zip(has_keys) {
            replies.push(match has_key.map(|has_key| has_key.then(|| found.next()).flatten()) {
                Ok(Some((state, entry @ Entry::Found(distance)))) if wanted == Wanted::Path => {
                    Ok(Reply { entry, moves: Some(self.moves(lookup, line, state, distance)?) })
                }
                other => other
                    .map(|it| Reply { entry: it.map_or(Entry::Absent, |it| it.1), moves: None }),
            });
        }
        Ok(replies)
    }

    /// The written moves between `state`, which is on `line`, and the table's origin.
    fn moves(
        &self,
        lookup: &dyn Lookup,
        line: &str,
        state: &[u64],
        distance: usize,
    ) -> Result<Vec<String>, Error> {
        let space = self.space();
        let moves = match self.file.description.contents.origin {
            Origin::Start => space.name_moves(&lookup.path_from_start(state, distance)?),
            Origin::Goal if space.is_history_free() => {
                space.name_moves(&lookup.path_to_goal(state, distance)?)
            }
            Origin::Goal => {
                let path = lookup.path_to_goal(state, distance)?;
                self.name_from(line, path.chunks(lookup.key_words()))
            }
        };
        moves.ok_or_else(|| Error::Unsupported("this table's moves cannot be written".to_owned()))
    }

    /// Names the moves of `path` in the puzzle that starts at `line`, whose labels they depend on.
    fn name_from<'a>(
        &self,
        line: &str,
        mut path: impl Iterator<Item = &'a [u64]>,
    ) -> Option<Vec<String>> {
        let own = self.puzzle().with_listed_start(line).ok()?.space(self.metric(), Cpu::fastest());
        let mut states = Vec::new();
        path.all(|state| own.push_state(&*self.space().rules_at(state), &mut states))
            .then_some(())?;
        own.name_moves(&states)
    }
}
