//! The census of sliding blocks, against the plain one and against known figures.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;
use std::{fs, io};

use statewave::analysis::{Findings, Limit, Totals};
use statewave::{Census, Error, Metric, Options, Puzzle, Record, Solver, formats};

use crate::cluster::on_ranks;
use crate::generate::blocks::Plan;
use crate::generate::{Dice, for_all};
use crate::reference::blocks::Blocks;
use crate::reference::census::{Component, Drawing, Universe, fewest_moves};
use crate::reference::{Point, add};
use crate::setting::Setting;

/// How many partial layouts the plain census may try, and the most layouts for a plain diameter.
const EFFORT: usize = 1500;
const DIAMETER_UP_TO: usize = 150;

/// The sets of a small Klotski: 5,000 layouts or so, with large components and small.
const SMALL: &str = "blocks:AAb./AAcc/d.e./d...,..../..../.AA./.AA.";

type Empty = Option<RangeInclusive<usize>>;

fn named(name: &str) -> Puzzle {
    formats::lookup(name).unwrap().get(0).unwrap()
}

pub fn with_records(
    census: &Census,
    options: &Options,
) -> Result<(Findings<Puzzle>, Vec<Record>), Error> {
    let mut records = Vec::new();
    Ok((census.run_with_records(options, 0, |record| records.push(record))?, records))
}

/// All that complete runs must agree in.
fn answer(found: &Findings<Puzzle>) -> impl PartialEq + std::fmt::Debug + use<> {
    let found = found.clone();
    (
        found.layouts,
        found.surveyed,
        found.totals,
        found.histogram,
        found.positions,
        found.piece_sets,
        (found.hardest_by_pieces, found.goals, found.diameter_puzzle),
    )
}

/// The length of a shortest solution of `puzzle`, once it has been written and read again.
pub fn shortest(puzzle: &Puzzle) -> Option<usize> {
    let solver = Solver::new(&formats::parse(&formats::write(puzzle)).unwrap(), None);
    solver.unwrap().solve(&Setting::PLAIN.options()).unwrap().length
}

fn drawing(puzzle: &Puzzle) -> Drawing {
    let mut pieces: BTreeMap<String, Vec<Point>> = BTreeMap::new();
    for (row, cells) in (0..).zip(puzzle.picture().rows) {
        for (column, cell) in (0..).zip(cells).filter(|(_, cell)| !".#-".contains(&cell.text)) {
            pieces.entry(cell.text).or_default().push((row, column));
        }
    }
    Vec::from_iter(BTreeSet::from_iter(pieces.into_values()))
}

fn histogram<'a>(components: impl IntoIterator<Item = &'a Component>) -> Vec<u64> {
    let mut histogram = Vec::new();
    for &(distance, _) in components.into_iter().flat_map(|component| &component.distances) {
        histogram.resize(histogram.len().max(distance + 1), 0);
        histogram[distance] += 1;
    }
    histogram
}

#[track_caller]
fn check_totals(totals: &Option<Totals>, components: &[&Component], has_goal: bool) {
    let (totals, histogram) = (totals.as_ref().unwrap(), histogram(components.iter().copied()));
    let solvable = components.iter().filter(|component| !component.distances.is_empty());
    assert_eq!(totals.components as usize, components.len());
    assert_eq!(Some(totals.largest as usize), components.iter().map(|it| it.size).max());
    assert_eq!(totals.solvable_layouts, has_goal.then(|| histogram.iter().sum()));
    assert_eq!(totals.solvable_components, has_goal.then(|| solvable.count() as u64));
    assert_eq!(totals.distance, histogram.len().checked_sub(1));
    assert_eq!(totals.count, histogram.last().copied());
    assert_eq!(totals.diameter, components.iter().filter_map(|it| it.diameter).max());
}

/// Checks the census of `blocks` against the plain one, and gives how it was run.
fn check(blocks: &Blocks, empty: &Empty, setting: Setting) -> statewave::analysis::Run {
    let universe = Universe::new(&blocks.board, empty.clone(), EFFORT).unwrap();
    let (has_goal, with_diameter) =
        (!blocks.board.goals.is_empty(), universe.len() <= DIAMETER_UP_TO);
    let components = universe.components(with_diameter);
    let mut census = Census::new(&formats::parse(&blocks.to_string()).unwrap(), None).unwrap();
    census = empty.iter().cloned().fold(census, Census::vary);
    census = if with_diameter { census.with_diameter() } else { census };
    let (found, records) = match has_goal {
        true => with_records(&census, &setting.options()).unwrap(),
        false => (census.run(&setting.options()).unwrap(), Vec::new()),
    };

    assert_eq!(found.layouts, Some(universe.len() as u64));
    check_totals(&found.totals, &Vec::from_iter(&components), has_goal);
    assert_eq!(found.histogram, has_goal.then(|| histogram(&components)));
    let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
    components.iter().for_each(|it| sets.entry(it.pieces.clone()).or_default().push(it));
    assert_eq!(found.piece_sets.as_ref().unwrap().len(), sets.len());
    for (set, (pieces, components)) in found.piece_sets.iter().flatten().zip(sets) {
        assert_eq!(Vec::from_iter(set.pieces.iter().map(|kind| kind.1)), pieces);
        assert_eq!(set.layouts as usize, components.iter().map(|it| it.size).sum::<usize>());
        check_totals(&set.totals, &components, has_goal);
    }

    let first = |&(distance, index): &(usize, usize)| (Reverse(distance), index);
    let mut hardest = Vec::from_iter(components.iter().flat_map(|it| &it.distances).map(first));
    hardest.sort_unstable();
    let expected = hardest.iter().take(setting.top).map(|it| (it.0.0, universe.drawing(it.1)));
    let positions = found.positions.as_ref().unwrap();
    let listed = positions.iter().map(|it| (it.distance, drawing(&it.state)));
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(expected));
    if let Some(position) = positions.first() {
        assert_eq!(shortest(&position.state), Some(position.distance));
    }
    if with_diameter {
        let diameter = found.totals.as_ref().unwrap().diameter;
        assert_eq!(found.diameter_puzzle.as_ref().and_then(shortest), diameter);
    }

    let mut expected = Vec::from_iter(components.iter().filter_map(|component| {
        let (Reverse(distance), index) = component.distances.iter().map(first).min()?;
        Some((distance, component.size as u64, universe.drawing(index)))
    }));
    let written = records.iter().map(|it| (it.distance, it.component, drawing(&it.puzzle)));
    let mut written = Vec::from_iter(written);
    expected.sort_unstable();
    written.sort_unstable();
    assert_eq!(written, expected);
    if has_goal {
        assert_eq!(with_records(&census, &Setting::PLAIN.options()).unwrap().1, records);
    }
    found.run
}

/// Checks puzzles to random plans. Gives the orders of symmetry used, and the layers shared.
fn check_plans(cases: u32, empty: Empty, plan: impl Fn(&mut Dice) -> Plan) -> (Vec<usize>, usize) {
    let generate = |dice: &mut Dice| {
        let blocks = plan(dice).build(dice)?;
        let layouts = Universe::new(&blocks.board, empty.clone(), EFFORT)?.len();
        (layouts > 0).then_some(blocks)
    };
    let (mut orders, mut shared) = (BTreeSet::new(), 0);
    for_all(cases, 1, generate, |case| {
        let run = check(&case.rules, &empty, case.setting);
        orders.insert(run.symmetry_order);
        shared += run.parallel_layers;
    });
    (Vec::from_iter(orders), shared)
}

fn few_pieces(dice: &mut Dice) -> Plan {
    Plan { max_pieces: dice.within(2..=9), ..Plan::small(dice) }
}

#[test]
fn small_boards() {
    let (_, shared) = check_plans(100, None, few_pieces);
    assert!(shared > 0, "no layer was shared among threads");
}

#[test]
fn symmetric_boards() {
    let plan = |dice: &mut Dice| Plan { symmetric: true, ..few_pieces(dice) };
    assert_eq!(check_plans(120, None, plan).0, [1, 2, 4, 8]);
}

#[test]
fn varied_pieces() {
    check_plans(40, Some(0..=usize::MAX), few_pieces);
    check_plans(40, Some(2..=3), few_pieces);
}

#[test]
fn every_goal_in_one_pass_agrees_with_a_plain_census_of_each() {
    for empty in [None, Some(1..=3)] {
        let generate = |dice: &mut Dice| {
            let plan = Plan { symmetric: dice.pick(&[false, true]), ..few_pieces(dice) };
            let blocks = plan.build(dice)?;
            let has_one_target = matches!(&blocks.board.goals[..], [goal] if goal.len() == 1);
            let is_named = blocks.board.pieces.iter().any(|it| blocks.board.is_named(it));
            let layouts = Universe::new(&blocks.board, empty.clone(), EFFORT)?.len();
            (has_one_target && is_named && layouts > 0).then_some(blocks)
        };
        for_all(30, 1, generate, |case| {
            let census = Census::new(&formats::parse(&case.rules.to_string()).unwrap(), None);
            let census = empty.iter().cloned().fold(census.unwrap(), Census::vary);
            let found = census.clone().with_goals().run(&case.setting.options()).unwrap();
            let alone = census.run(&case.setting.options()).unwrap();
            assert_eq!((&found.totals, &found.positions), (&alone.totals, &alone.positions));
            assert!(!found.goals.as_ref().unwrap().is_empty());
            for goal in found.goals.unwrap() {
                let mut board = case.rules.board.clone();
                let cells = &mut board.goals[0][0].1;
                let (top, left) = (cells[0].0, cells.iter().map(|it| it.1).min().unwrap());
                let offset = (goal.goal[0] as i32 - top, goal.goal[1] as i32 - left);
                cells.iter_mut().for_each(|cell| *cell = add(*cell, offset));
                let universe = Universe::new(&board, empty.clone(), EFFORT).unwrap();
                let histogram = histogram(&universe.components(false));
                assert_eq!(goal.distance, histogram.len().checked_sub(1));
                assert_eq!(goal.count, histogram.last().copied().unwrap_or(0));
                assert_eq!(goal.position.as_ref().and_then(shortest), goal.distance);
            }
        });
    }
}

#[test]
fn listed_shapes_give_the_census_of_a_board_that_shows_every_orientation() {
    let sizes = |census: Census| {
        let found = census.run(&Options::default()).unwrap();
        (found.layouts, found.totals, found.histogram)
    };
    let bare = Census::new(&named("blocks:A.../..../..../....,..../..../..../...A"), None).unwrap();
    let drawn =
        Census::new(&named("blocks:Abbb/c.../c.dd/c.dd,..../..../..../...A"), None).unwrap();
    assert_eq!(sizes(bare.clone().with_shapes("I3,O4")), sizes(drawn.vary(0..=usize::MAX)));
    assert_eq!(sizes(bare.clone().with_shapes("L3")), sizes(bare.with_shapes(".x/xx")));
}

#[test]
fn long_rows_are_scanned_by_columns() {
    check_plans(40, None, |dice| {
        let size = dice.pick(&[(2, 7), (3, 7), (2, 9)]);
        Plan { size, max_pieces: dice.within(2..=4), wall_rate: 35, ..Plan::small(dice) }
    });
}

/// By rows, its numbering would have a partial layout for nearly every layout.
#[test]
fn a_long_board_with_tall_pieces_takes_little_memory() {
    let row = |start: &str| format!("{start:.<24}");
    let rows = ["A.b.cc", "A.b.cc", "A.b", ""].map(row).join("/");
    let (census, mut options) =
        (Census::new(&named(&format!("blocks:{rows}")), None), Options::default());
    (options.memory, options.threads) = (Some(8 << 20), Some(1));
    let found = census.unwrap().run(&options).unwrap();
    assert!(found.run.is_complete() && found.layouts > Some(50_000));
}

#[test]
fn large_boards_with_few_pieces() {
    check_plans(20, None, |dice| {
        let size = dice.pick(&[(3, 11), (8, 8), (5, 13), (8, 16), (12, 12), (4, 128)]);
        Plan { max_pieces: dice.within(1..=2), wall_rate: 60, ..Plan::sparse(dice, size) }
    });
}

#[test]
fn known_censuses() {
    for (name, sizes, by_moves, by_steps) in [
        ("klotski", [65_880, 898, 25_955, 53_954], (93, 2), (126, 4)),
        ("bickford-4x4", [16_968, 419, 9_591, 13_584], (132, 1), (181, 1)),
    ] {
        for (metric, hardest) in [(Metric::Move, by_moves), (Metric::Step, by_steps)] {
            let census = Census::new(&named(name), Some(metric)).unwrap();
            let found = census.run(&Options::default()).unwrap();
            let Totals { components, largest, solvable_layouts, distance, count, .. } =
                found.totals.unwrap();
            assert_eq!([found.surveyed, components, largest, solvable_layouts.unwrap()], sizes);
            assert_eq!(distance.zip(count), Some(hardest));
        }
    }
}

#[test]
fn the_diameter_of_klotski() {
    for (metric, diameter) in [(Metric::Step, 190), (Metric::Slide, 156), (Metric::Move, 145)] {
        let census = Census::new(&named("klotski"), Some(metric)).unwrap().with_diameter();
        assert_eq!(
            census.run(&Options::default()).unwrap().totals.unwrap().diameter,
            Some(diameter)
        );
    }
}

#[test]
fn the_record_boards_need_as_many_moves_as_their_censuses_say() {
    for (name, size, (top, left), moves) in
        [("hardest-5x5", (5, 5), (3, 3), 175), ("hardest-4x6", (6, 4), (4, 1), 221)]
    {
        let solution = Solver::new(&named(name), None).unwrap().solve(&Options::default());
        assert_eq!(solution.unwrap().length, Some(moves));
        let mut pieces = drawing(&named(name));
        pieces.sort_by_key(|cells| Reverse(cells.len()));
        let goal = [(top, left), (top, left + 1), (top + 1, left), (top + 1, left + 1)];
        assert_eq!(fewest_moves(size, &pieces, &goal), Some(moves));
    }
}

#[test]
fn every_klotski_is_counted_before_any_is_searched() {
    let mut options = Options::default();
    options.max_depth = Some(0);
    let census = Census::new(&named("klotski"), None).unwrap().vary(2..=usize::MAX);
    let found = census.run(&options).unwrap();
    assert_eq!((found.layouts, found.piece_sets.unwrap().len()), (Some(29_334_498), 203));
    assert_eq!(found.run.stopped_by, Some(Limit::Depth));
    assert_eq!((found.totals, found.histogram, found.positions), (None, None, None));
}

#[test]
fn a_universe_that_cannot_fit_is_refused_with_its_size() {
    let census = Census::new(&named("blocks:ABCD/EFGH/IJ../....,JIHG/FEDC/BA../...."), None);
    let mut options = Options::default();
    options.memory = Some(1 << 30);
    let Err(Error::TooManyLayouts { layouts, is_exact, least, .. }) = census.unwrap().run(&options)
    else {
        panic!("it was not refused");
    };
    assert_eq!((layouts, is_exact), ((7..=16).product(), true));
    assert!(u128::from(least) < layouts, "it takes more than a byte a layout");
}

/// Options with every threshold low, which checkpoint in `directory`.
fn resumable(threads: usize, directory: &tempfile::TempDir) -> Options {
    let mut options = Setting { threads, ..Setting::FORCED }.options();
    options.work_dir = Some(directory.path().to_owned());
    options
}

/// Interrupts the census at the report of progress after so many `reports`.
fn interrupt_after(reports: usize, options: &mut Options) {
    let (flag, seen) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
    options.interrupt = Some(flag.clone());
    let observer = move |_: &_| flag.store(seen.fetch_add(1, SeqCst) >= reports, SeqCst);
    options.observer = Some(Arc::new(observer));
}

#[test]
fn an_interrupted_census_resumes_within_a_set_and_between_sets() {
    let fixed = Census::new(&named(SMALL), None).unwrap();
    let all = [(fixed.clone(), 3), (fixed.clone().with_goals(), 3), (fixed.vary(1..=2), 6)];
    for (census, stride) in all {
        let (expected, records) = with_records(&census, &Options::default()).unwrap();
        let directory = tempfile::tempdir().unwrap();
        for turn in 0.. {
            let mut options = resumable(1 + turn % 2, &directory);
            interrupt_after(stride, &mut options);
            let (found, written) = with_records(&census, &options).unwrap();
            assert_eq!(found.run.resumed_from.is_some(), turn > 0);
            assert_eq!(written, records[..written.len()]);
            if found.run.is_complete() {
                assert!(turn > 0, "it was never interrupted");
                assert_eq!((answer(&found), written), (answer(&expected), records));
                assert_eq!(found.best_so_far, None);
                break;
            } else if let Some(best) = found.best_so_far {
                assert_eq!(shortest(&best.state), Some(best.distance));
            }
        }
    }
}

/// The first release wrote these directories, one during each search of a component.
#[test]
fn a_half_done_set_of_format_1_resumes() {
    let census = Census::new(&named("bickford-4x4"), None).unwrap().with_diameter();
    let run = |options: &Options| {
        let mut records = Vec::new();
        (census.run_with_records(options, 1, |record| records.push(record)).unwrap(), records)
    };
    let (expected, records) = run(&Options::default());
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/format-1");
    for fixture in ["census-exploring", "census-measuring"] {
        let directory = tempfile::tempdir().unwrap();
        for file in fixtures.join(fixture).read_dir().unwrap().map(Result::unwrap) {
            fs::copy(file.path(), directory.path().join(file.file_name())).unwrap();
        }
        let mut options = Options::default();
        options.work_dir = Some(directory.path().to_owned());
        let (found, written) = run(&options);
        assert_eq!(found.run.resumed_from, Some(0));
        assert_eq!((answer(&found), &written), (answer(&expected), &records));
    }
}

#[test]
fn a_failure_of_the_disk_at_any_point_loses_nothing() {
    let census = Census::new(&named("blocks:Ab./.cc,.../..A"), None).unwrap().vary(1..=2);
    let (expected, records) = with_records(&census, &Options::default()).unwrap();
    for failing in 0.. {
        let directory = tempfile::tempdir().unwrap();
        let (mut options, calls) = (resumable(2, &directory), AtomicUsize::new(0));
        options.checkpoint_every = Duration::ZERO;
        options.tuning.fault =
            Some(Arc::new(move |_| match calls.fetch_add(1, SeqCst) == failing {
                true => Err(io::ErrorKind::StorageFull.into()),
                false => Ok(()),
            }));
        let first = with_records(&census, &options);
        let (found, written) = with_records(&census, &resumable(1, &directory)).unwrap();
        assert_eq!((answer(&found), &written), (answer(&expected), &records));
        if first.is_ok() || failing == 40 {
            assert!(failing > 10, "the disk was hardly used");
            break;
        }
    }
}

/// The census on so many `ranks`, of which only the last may be interrupted, after `batches`.
fn on_cluster(
    census: &Census,
    ranks: usize,
    directory: &tempfile::TempDir,
    batches: usize,
) -> (Findings<Puzzle>, Vec<Record>) {
    let mut all = on_ranks(ranks, |cluster| {
        let mut options = resumable(1 + cluster.rank() % 2, directory);
        if cluster.rank() + 1 == ranks {
            interrupt_after(batches, &mut options);
        }
        options.cluster = cluster;
        with_records(census, &options).unwrap()
    });
    let first = all.remove(0);
    for (found, records) in all {
        assert_eq!((answer(&found), records), (answer(&first.0), Vec::new()));
        assert_eq!((found.run.ranks, found.run.stopped_by), (ranks, first.0.run.stopped_by));
    }
    first
}

#[test]
fn ranks_share_a_census_and_any_number_of_them_resumes_it() {
    let fixed = Census::new(&named(SMALL), None).unwrap();
    let varied = fixed.clone().vary(1..=2).with_goals();
    for census in [varied, Census::rush(4, 1, None), Census::shapes(3, 3, None), fixed] {
        let (expected, records) = with_records(&census, &Options::default()).unwrap();
        let has_many_tasks = expected.piece_sets.as_ref().is_none_or(|sets| sets.len() > 1);
        let directory = tempfile::tempdir().unwrap();
        for (ranks, batches) in [(2, 1), (1, 2), (3, usize::MAX), (2, usize::MAX)] {
            let (found, written) = on_cluster(&census, ranks, &directory, batches);
            assert_eq!(written, records[..written.len()]);
            if batches == usize::MAX {
                assert_eq!((answer(&found), &written), (answer(&expected), &records));
            } else if has_many_tasks && ranks > 1 {
                assert_eq!(found.run.stopped_by, Some(Limit::Interrupt));
                assert!(found.surveyed > 0);
            }
        }
    }
}
