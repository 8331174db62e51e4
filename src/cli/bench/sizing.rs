//! The standard set of puzzles, sized to a machine and a budget of time.
//!
//! The sizes follow from nominal costs, and from no measurement. So machines with the same CPUs and memory
//! do the same work, and their results can be compared.

use crate::cli::flags::EngineChoice;

/// On many cores, a large puzzle is not run on fewer than this part of the threads.
const FEWEST_THREADS: usize = 8;
/// The shares of the budget for the puzzles that every machine runs, and for each sized one.
const FIXED_SHARES: [f64; 2] = [0.14, 0.04];
const SIZED_SHARE: f64 = 0.41;
/// The part of its share that a sized puzzle is meant to fill, which leaves room for a slower machine.
const FILL: f64 = 0.85;

/// A series of ever larger searches.
struct Ladder {
    /// The least and the greatest size.
    sizes: [usize; 2],
    /// A size, with its nominal seconds on one core and its bytes.
    known: (usize, f64, f64),
    /// How many times more of both the next size takes.
    growth: f64,
}

/// climb-24 by its depth, and four-peg Hanoi by its discs.
const CLIMB: Ladder = Ladder { sizes: [30, 140], known: (70, 6.5, 3.2e8), growth: 1.14 };
const HANOI: Ladder = Ladder { sizes: [10, 22], known: (15, 2.3, 2.9e8), growth: 4.2 };

/// What a benchmark may use, and what it has been asked for.
pub struct Resources<'a> {
    pub seconds: f64,
    pub memory: u64,
    pub cpus: usize,
    /// Ascending, and not empty.
    pub threads: &'a [usize],
    /// Whether the user has listed the threads, so that none should be left out.
    pub keeps_threads: bool,
    pub repeats: usize,
    /// The numbers of cores to find a bound for.
    pub cores: &'a [usize],
}

/// One puzzle of the standard set.
pub struct Work {
    pub puzzle: String,
    pub engine: EngineChoice,
    pub max_depth: Option<usize>,
    /// Whether it grows with the machine. The score is made of those that do.
    pub is_sized: bool,
    /// Its share of the budget.
    pub share: f64,
}

impl Resources<'_> {
    /// The numbers of threads to run a large puzzle on.
    pub fn threads_for_large(&self) -> &[usize] {
        let most = self.threads[self.threads.len() - 1];
        let fewest = if self.keeps_threads { 0 } else { most / FEWEST_THREADS };
        &self.threads[self.threads.partition_point(|&threads| threads < fewest)..]
    }

    /// The seconds of all runs of a large puzzle that takes one second on one core, at an ideal speed-up.
    fn cost(&self) -> f64 {
        let time =
            |counts: &[usize]| counts.iter().map(|&it| 1.0 / it.min(self.cpus) as f64).sum::<f64>();
        self.repeats as f64 * time(self.threads_for_large()) + time(self.cores)
    }

    /// The part of a large puzzle's time that goes to one run on the most threads.
    pub fn share_of_fastest_run(&self) -> f64 {
        FILL / self.cost() / self.threads[self.threads.len() - 1].min(self.cpus) as f64
    }

    /// The greatest size of `ladder` that fits, or else the least.
    fn size_on(&self, Ladder { sizes: [least, most], known, growth }: Ladder) -> usize {
        let affordable = FILL * SIZED_SHARE * self.seconds / self.cost();
        let factor = (affordable / known.1).min(self.memory as f64 / known.2);
        ((known.0 as f64 + factor.log(growth)) as usize).clamp(least, most)
    }

    /// For each engine, a puzzle that every machine runs and one that is sized.
    pub fn standard_set(&self) -> [Work; 4] {
        use EngineChoice::{Bitmap, Table};
        let fixed = |puzzle: &str, engine, share| Work {
            puzzle: puzzle.to_owned(),
            engine,
            max_depth: None,
            is_sized: false,
            share,
        };
        let sized =
            |puzzle: &str, engine| Work { is_sized: true, ..fixed(puzzle, engine, SIZED_SHARE) };
        [
            fixed("climb-12", Table, FIXED_SHARES[0]),
            Work { max_depth: Some(self.size_on(CLIMB)), ..sized("climb-24", Table) },
            fixed("tiles:4x3", Bitmap, FIXED_SHARES[1]),
            sized(&format!("hanoi:{}", self.size_on(HANOI)), Bitmap),
        ]
    }
}

/// The powers of two below `most`, and `most` itself.
pub fn doublings(most: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&count| count < most).chain([most]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The depth of climb-24, the Hanoi puzzle and the fewest threads for them.
    fn sizes(cpus: usize, gib: u64, seconds: f64) -> (usize, String, usize) {
        let (threads, memory) = (&doublings(cpus), gib << 30);
        let resources = Resources {
            seconds,
            memory,
            cpus,
            threads,
            keeps_threads: false,
            repeats: 3,
            cores: &[256],
        };
        let [_, climb, _, hanoi] = resources.standard_set();
        (climb.max_depth.unwrap(), hanoi.puzzle, resources.threads_for_large()[0])
    }

    #[test]
    fn the_default_threads_double_up_to_all_the_cpus() {
        assert_eq!([1, 4, 6].map(doublings), [vec![1], vec![1, 2, 4], vec![1, 2, 4, 6]]);
    }

    #[test]
    fn the_work_grows_with_the_cores_and_the_budget_as_far_as_the_memory_allows() {
        assert_eq!(sizes(2, 8, 60.0), (66, "hanoi:15".to_owned(), 1));
        assert_eq!(sizes(128, 256, 60.0), (86, "hanoi:17".to_owned(), 16));
        assert_eq!(sizes(128, 256, 1200.0), (109, "hanoi:19".to_owned(), 16));
        assert_eq!(sizes(128, 2, 1200.0), (84, "hanoi:16".to_owned(), 16));
        assert_eq!(sizes(2, 8, 0.0), (30, "hanoi:10".to_owned(), 1));
    }
}
