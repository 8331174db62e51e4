//! The passes over all the states that a search has reached.

use super::bits::ones;
use super::encoded::EncodedPlane;
use super::plane::{Balls, Plane};
use super::summary::Summary;
use super::{BATCH, BitmapEngine, Direction, Worker};
use crate::engine::SearchResult;
use crate::engine::profile::Expanding;

impl BitmapEngine<'_> {
    /// Counts the states of a search that has ended, by their number of successors. Gives `None` if
    /// its layers were counted as they were made, as they are unless the space has word moves.
    pub fn branching(&self, balls: &Balls) -> SearchResult<Option<Vec<u64>>> {
        let Some(moves) = &self.word_moves else { return Ok(None) };
        let _expanding = Expanding::begin();
        let count_plane = |plane: &Plane| {
            let grid = &self.grids[plane.colour];
            self.workers.for_each(
                self.parallelism_for(grid.shards()),
                grid.shards(),
                &|worker, shard| {
                    if !plane.may_have(shard) {
                        return Ok(());
                    }
                    let mut buffer = std::mem::take(&mut worker.buffer);
                    let blocks =
                        plane.shard(grid, shard, &mut buffer)?.chunks_exact(grid.block_words);
                    for (block, words) in grid.blocks_of(shard).zip(blocks) {
                        let count =
                            &mut |degree, states| worker.summary.count_degree(degree, states);
                        if !moves.count_degrees(block, words, count) {
                            self.expand_block(worker, grid.first_rank(block), words)?;
                        }
                    }
                    worker.buffer = buffer;
                    self.context.check_limits()
                },
            )
        };
        let summary = self.summarise(0, || self.planes_of(balls).try_for_each(count_plane))?;
        Ok(Some(summary.branching))
    }

    fn expand_block(&self, worker: &mut Worker, first_rank: u64, words: &[u64]) -> SearchResult {
        let Worker { ranks, keys, summary, .. } = worker;
        for (rank, words) in (first_rank..).step_by(BATCH).zip(words.chunks(BATCH / 64)) {
            ranks.clear();
            for (rank, &word) in (rank..).step_by(64).zip(words) {
                ranks.extend(ones(word).map(|place| rank + place));
            }
            summary.count_degrees(self.loops.expand(keys, ranks, Direction::Forward)?);
        }
        Ok(())
    }

    /// Makes `balls` the beginning of a search back from the goal states in the outer one, and
    /// summarises those. The planes must not be coloured. After a halt it can only be tried again.
    ///
    /// Where moves back can lead out of reach, every rank that was not reached is put in both new balls. The
    /// search then takes those as seen, and keeps to the reached states without a third plane.
    pub fn turn_back(&self, balls: &mut Balls, top: usize) -> SearchResult<Summary> {
        self.load_planes(balls)?;
        let Balls { inner, outer, frontier, unreached } = balls;
        let (grid, is_directed) = (&self.grids[0], !self.stays_within_reach());
        let excluded = |reached: u64| if is_directed { !reached } else { 0 };
        let parallelism = self.parallelism_for(grid.shards());
        let summary = self.summarise(top, || {
            self.rewrite(inner, None, &|_| true, &mut |segment| {
                self.workers.for_each_item(
                    parallelism,
                    segment.shards_mut().collect(),
                    &|worker, mut shard| {
                        let reached = outer.shard(grid, shard.number, &mut worker.buffer)?;
                        let ranks =
                            (grid.first_rank(grid.blocks_of(shard.number).start)..).step_by(64);
                        for ((word, &reached), rank) in
                            shard.words.iter_mut().zip(reached).zip(ranks)
                        {
                            let goals = if reached == 0 {
                                0
                            } else {
                                self.loops.goals_among(rank, reached)?
                            };
                            worker.summary.states += u64::from(goals.count_ones());
                            self.loops.note_first(&mut worker.keys, top, rank, &[goals], &[0])?;
                            *word = excluded(reached) | goals;
                        }
                        shard.recount(self.cpu);
                        self.context.check_limits()
                    },
                )
            })
        })?;
        let initial: Option<EncodedPlane> = outer.encoded.clone();
        self.rewrite(outer, initial, &|_| is_directed, &mut |segment| {
            self.workers.for_each_item(
                parallelism,
                segment.shards_mut().collect(),
                &|_, mut shard| {
                    shard.words.iter_mut().for_each(|word| *word = excluded(*word));
                    shard.recount(self.cpu);
                    Ok(())
                },
            )
        })?;
        std::mem::swap(inner, outer);
        (*frontier, *unreached) = (None, None);
        Ok(summary)
    }
}
