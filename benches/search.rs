//! Each question, and each stage before it, on puzzles that take milliseconds.
//!
//! Every benchmark asserts the count that it finds, so a speed-up that changes an answer fails.

use criterion::{Criterion, Throughput};
use statewave::analysis::Symmetry;
use statewave::{Metric, Options, Puzzle, Solver, formats};

const LARGE_LEVEL: &str = include_str!("../data/benchmarks/four-halls.txt");

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    enumerate(&mut criterion);
    solve(&mut criterion);
    hardest(&mut criterion);
    prepare(&mut criterion);
    criterion.final_summary();
}

fn built_in(name: &str) -> Puzzle {
    formats::lookup(name).and_then(|puzzles| puzzles.get(0)).expect("a built-in puzzle")
}

fn solver(name: &str, metric: Metric) -> Solver {
    Solver::new(&built_in(name), Some(metric)).expect("a metric of the puzzle")
}

fn enumerate(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("enumerate");
    let mut options = Options::default();
    options.symmetry = Symmetry::Off;
    let mut measure = |name: String, solver: Solver, options: &Options, states: u64| {
        group.throughput(Throughput::Elements(states)).bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(solver.enumerate(options).unwrap().states, states));
        });
    };
    for (name, metric, states) in [
        ("klotski", Metric::Step, 25_955),
        ("maxi-ma", Metric::Move, 497_872),
        ("roomy-4x5", Metric::Step, 964_656),
        ("roomy-4x5", Metric::Slide, 964_656),
        ("roomy-4x5", Metric::Move, 964_656),
        ("rush:BBoCoooDoCEEoDAAFGHoIIFGHoJKKoLLJooo", Metric::Slide, 541_934),
        ("bloxorz:23", Metric::Move, 23_598),
    ] {
        measure(format!("{name}/{metric}"), solver(name, metric), &options, states);
    }
    options.max_depth = Some(80);
    let level = Solver::new(&formats::parse(LARGE_LEVEL).unwrap(), None).unwrap();
    measure("four-halls/80 moves deep".to_owned(), level, &options, 525_381);
}

fn solve(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("solve");
    let options = Options::default();
    for (name, length) in [("klotski", 81), ("century-and-a-half", 148), ("bloxorz:23", 75)] {
        let solver = solver(name, Metric::Move);
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(solver.solve(&options).unwrap().length, Some(length)));
        });
    }
}

fn hardest(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("hardest");
    let options = Options::default();
    for (name, distance) in [("klotski", 93), ("bloxorz:23", 79)] {
        let solver = solver(name, Metric::Move);
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(solver.hardest(&options).unwrap().distance, Some(distance)));
        });
    }
}

/// Reading a puzzle and building its tables, which a file of many small puzzles pays each time.
fn prepare(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("prepare");
    for (name, moves) in
        [("klotski", 8), ("rush:BBoooCDooEoCDAAEoCDooEooFoooGGFoHHHo", 11), ("bloxorz:1", 2)]
    {
        let text = formats::write(&built_in(name));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let solver = Solver::new(&formats::parse(&text).unwrap(), None).unwrap();
                assert_eq!(solver.successors(&solver.start()).len(), moves);
            });
        });
    }
}
