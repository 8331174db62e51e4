//! A census of toy sets, whose explorers check which threads they run on.

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::*;
use crate::space::piece_sets::{Allowance, Counted, Explorer, LowerBound, Ranked, Scan};

/// The numbers of levels: small sets that run in parallel, and one that all threads share.
const LEVELS: [usize; 9] = [8, 8, 8, 8, 8, 8, 8, 8, 14];

/// Sets that are complete binary trees, with the goal at the root.
struct Trees<'a>(&'a ThreadPool);

/// Layout `n` has the children `2n + 1` and `2n + 2`.
#[derive(Clone, Copy)]
struct Tree<'a> {
    layouts: u64,
    pool: &'a ThreadPool,
}

impl PieceSets for Trees<'_> {
    fn identity(&self) -> String {
        "trees".to_owned()
    }

    fn has_goal(&self) -> bool {
        true
    }

    fn kinds(&self) -> Vec<String> {
        vec!["levels".to_owned()]
    }

    fn count(&self, _: u64, _: Allowance) -> Result<Vec<Counted>, LowerBound> {
        let set =
            |levels| Counted { pieces: vec![levels], empty_cells: 0, layouts: (1 << levels) - 1 };
        Ok(LEVELS.map(set).into())
    }

    fn rank(&self, set: &Counted, _: Scan, _: Allowance) -> Option<Box<dyn Ranked + '_>> {
        Some(Box::new(Tree { layouts: set.layouts as u64, pool: self.0 }))
    }

    fn best_scan(&self) -> Scan {
        Scan::Rows
    }
}

impl Ranked for Tree<'_> {
    fn symmetries(&self) -> usize {
        0
    }

    fn scan(&self) -> Scan {
        Scan::Rows
    }

    fn bytes(&self) -> u64 {
        0
    }

    fn explorer_bytes(&self) -> u64 {
        0
    }

    fn explorer(&self) -> Box<dyn Explorer + '_> {
        Box::new(*self)
    }
}

impl Explorer for Tree<'_> {
    fn successors(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        assert!(self.pool.current_thread_index().is_some(), "a thread is not of the pool");
        for &layout in layouts {
            out.extend(layout.checked_sub(1).map(|it| it / 2));
            out.extend([2 * layout + 1, 2 * layout + 2].iter().filter(|&&it| it < self.layouts));
        }
    }

    fn neighbours(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        self.successors(layouts, out);
    }

    fn images(&mut self, _: &[u64], _: &mut Vec<u64>) {}

    fn goals(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        out.extend(layouts.iter().filter(|&&layout| layout == 0));
    }

    fn named_places(&mut self, layouts: &[u64], out: &mut Vec<u64>) {
        out.extend(layouts.iter().map(|&layout| layout.min(1)));
    }

    fn code(&mut self, layout: u64) -> Code {
        layout.to_be_bytes().into()
    }

    fn compare(&mut self, first: u64, second: u64) -> std::cmp::Ordering {
        first.cmp(&second)
    }
}

#[test]
fn sets_are_searched_only_on_the_callers_pool() {
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let mut options = Options::default();
    options.tuning.parallel_from = 4;
    let wanted = Wanted { records_from: None, diameter: true, goals: true };
    let found =
        pool.install(|| of_sets(&Trees(&pool), wanted, &options, &mut drop)).unwrap().findings;
    let totals = found.totals.unwrap();
    assert_eq!((totals.components, totals.distance, totals.diameter), (9, Some(13), Some(26)));
    assert_eq!(found.run.threads, 3);
    assert!(found.run.parallel_layers > 0);
}
