//! Iterative deepening: the plain search's solution and count, on every bound and every level of tables.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use statewave::analysis::{Answer, Engine, Error, Event, Limit, Phase, Solution};
use statewave::space::LowerBound;
use statewave::{
    DistanceTable, Metric, Options, Puzzle, Question, Solver, Space, State, TableKind, formats,
    search_list,
};

use crate::check::{self, Pairing};
use crate::generate::{Case, Dice, for_all};
use crate::reference::Rules;
use crate::reference::tiles::Tiles;
use crate::{permutation, tiles};

/// A search without tables is tried only on solutions up to this length, since it is exponential.
const SHORT: usize = 9;

fn deepening(mut options: Options, level: Option<usize>) -> Options {
    options.engine = Some(Engine::Ida);
    options.tuning.table_level = level;
    options
}

fn named(name: &str) -> Puzzle {
    formats::lookup(name).unwrap().get(0).unwrap()
}

fn solve_all(
    puzzles: &[Puzzle],
    metric: Option<Metric>,
    options: &Options,
) -> Vec<Solution<State>> {
    let mut solutions = Vec::new();
    search_list(puzzles, metric, Question::Solve, options, |_, answer| {
        let Answer::Solution(solution) = answer.unwrap() else { panic!("another answer") };
        solutions.push(solution);
        ControlFlow::Continue(())
    });
    solutions
}

/// Checks the solution and the count from the start. A bound that exceeded the distance of a state would
/// give it a longer solution, so the length is then checked from states all over the graph.
fn check_levels<R: Rules + Display>(case: &Case<R>, levels: &[Option<usize>], longest: usize) {
    let solver = check::solver(&case.rules.to_string());
    let states = check::match_states(&solver, &case.graph);
    let pairing = Pairing { subject: &solver, graph: &case.graph, states: &states };
    for &level in levels {
        let most = if level.is_none() { SHORT } else { longest };
        let is_short = |node: &usize| case.graph.to_goal[*node].is_none_or(|it| it <= most);
        let mut options = deepening(case.setting.options(), level);
        if is_short(&0) {
            pairing.check_solution(&solver.solve(&options).unwrap(), &options);
        }
        let nodes =
            (0..states.len()).filter(|&it| case.graph.to_goal[it].is_some()).filter(is_short);
        let nodes = Vec::from_iter(nodes.clone().step_by(nodes.count() / 40 + 1));
        let puzzles = Vec::from_iter(nodes.iter().map(|&node| solver.puzzle_at(&states[node])));
        options.count_solutions = false;
        let lengths = solve_all(&puzzles, None, &options).into_iter().map(|it| it.length);
        assert!(lengths.eq(nodes.iter().map(|&node| case.graph.to_goal[node])), "level {level:?}");
    }
}

#[test]
fn random_trays() {
    let generate = |dice: &mut Dice| {
        let size = dice.pick(&[(2, 2), (2, 3), (2, 3), (2, 3), (1, 5)]);
        Some(tiles::random(dice, size))
    };
    let check = |case: &Case<Tiles>| {
        let longest = if case.rules.slides { SHORT } else { usize::MAX };
        check_levels(case, &[None, Some(0), Some(2)], longest);
    };
    for_all(24, 2, generate, check);
    for_all(4, 2, generate, |case| {
        let (start, shift) = (Vec::from_iter(0..8), case.rules.start[0]);
        let goal = start.iter().map(|tile| (tile + 2 * shift) % 8).collect();
        check(&Case::new(Tiles { size: (2, 4), start, goal, slides: false }, case.setting));
    });
}

#[test]
fn random_definitions() {
    for_all(120, 4, permutation::small, |case| check_levels(case, &[None, Some(0), Some(1)], 24));
}

/// `puzzle` after each of some fixed random walks of `moves`.
fn walks(puzzle: &Puzzle, metric: Option<Metric>, moves: usize) -> Vec<Puzzle> {
    let solver = Solver::new(puzzle, metric).unwrap();
    let walk = |seed: u64| {
        let (mut state, mut before, mut random) = (solver.start(), solver.start(), seed);
        for _ in 0..moves {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let mut onward = solver.successors(&state);
            onward.retain(|next| *next != before);
            let next = onward.swap_remove((random >> 33) as usize % onward.len());
            before = std::mem::replace(&mut state, next);
        }
        solver.puzzle_at(&state)
    };
    (1..=8).map(walk).collect()
}

#[track_caller]
fn agrees_with_the_table_engine(
    puzzle: &Puzzle,
    metric: Option<Metric>,
    moves: usize,
    level: usize,
) {
    let (puzzles, mut options) = (walks(puzzle, metric, moves), Options::default());
    options.count_solutions = true;
    options.engine = Some(Engine::Table);
    let answers = |options: &Options| {
        let solutions = solve_all(&puzzles, metric, options);
        assert!(solutions.iter().all(|solution| Some(solution.run.engine) == options.engine));
        Vec::from_iter(solutions.into_iter().map(|it| (it.moves.unwrap(), it.solutions.unwrap())))
    };
    let expected = answers(&options);
    for threads in [1, 3] {
        let mut options = deepening(options.clone(), Some(level));
        (options.threads, options.tuning.parallel_from) = (Some(threads), 0);
        assert_eq!(answers(&options), expected, "on {threads} threads");
    }
}

#[test]
fn trays_of_many_sizes_and_goals() {
    let centre = named("tiles:3x3").with_goal("1 2 3 8 0 4 7 6 5").unwrap();
    agrees_with_the_table_engine(&centre.with_start("1 2 3 8 0 4 7 6 5").unwrap(), None, 60, 3);
    let edge = "5 0 3 4 1 2 7 8 9 10 6 11";
    let edge = named("tiles:4x3").with_goal(edge).unwrap().with_start(edge).unwrap();
    agrees_with_the_table_engine(&edge, None, 36, 4);
    for (name, level) in
        [("tiles:4x4", 2), ("tiles:5x5", 1), ("tiles:7x4", 0), ("tiles:8x8", 0), ("tiles:9x9", 0)]
    {
        agrees_with_the_table_engine(&named(name), None, 20, level);
    }
}

#[test]
fn permutation_puzzles_with_symmetries_inverses_and_gaps() {
    for (name, metric, moves, level) in [
        ("cube:3x3x3", Metric::Half, 7, 2),
        ("cube:3x3x3", Metric::Quarter, 8, 2),
        ("cube:2x2x2", Metric::Half, 20, 2),
        ("cube:2x2x2", Metric::Generator, 9, 2),
        ("pancake:9", Metric::Move, 30, 0),
        ("burnt-pancake:7", Metric::Move, 30, 0),
        ("topspin:12", Metric::Move, 20, 2),
        ("lx:8", Metric::Generator, 18, 1),
        ("coxeter:8", Metric::Generator, 10, 1),
        ("signed-reversals:6", Metric::Generator, 9, 1),
    ] {
        agrees_with_the_table_engine(&named(name), Some(metric), moves, level);
    }
    let alike = named("lrx:14").with_start("1 1 1 2 2 2 3 3 3 4 4 5 6 7").unwrap();
    agrees_with_the_table_engine(&alike, None, 20, 2);
}

/// The positions of a list in `data/benchmarks`, with their lengths.
fn listed(puzzle: &Puzzle, text: &str) -> (Vec<Puzzle>, Vec<Option<usize>>) {
    let lines = text.lines().zip(text.lines().skip(1));
    let lines = lines.filter_map(|(line, next)| Some((line, next.strip_prefix("; length ")?)));
    let position = |line: &str| puzzle.with_start(line.rsplit(". ").next().unwrap()).unwrap();
    lines.map(|(line, length)| (position(line), length.parse().ok())).unzip()
}

fn has_published_lengths(puzzle: &Puzzle, text: &str, count: usize) {
    let (puzzles, lengths) = listed(puzzle, text);
    let solutions = solve_all(&puzzles[..count], None, &Options::default());
    assert_eq!(Vec::from_iter(solutions.iter().map(|it| it.length)), lengths[..count]);
    for (puzzle, solution) in puzzles.iter().zip(solutions) {
        let moves = Vec::from_iter(solution.moves.iter().flatten().map(String::as_str));
        assert!(Solver::new(puzzle, None).unwrap().verify(&moves).unwrap().valid);
    }
}

fn blank_first(name: &str) -> Puzzle {
    named(name).with_goal("blank-first").unwrap()
}

const KORF: &str = include_str!("../../data/benchmarks/korf-100.txt");

#[test]
fn the_first_of_korfs_positions() {
    has_published_lengths(&blank_first("tiles:4x4"), KORF, 10);
}

#[test]
#[ignore = "slow"]
fn published_positions() {
    has_published_lengths(&blank_first("tiles:4x4"), KORF, 100);
    has_published_lengths(
        &named("cube:3x3x3"),
        include_str!("../../data/benchmarks/cube-14.txt"),
        2,
    );
}

#[test]
fn a_stop_gives_a_bound_and_no_verdict() {
    let (puzzles, _) = listed(&blank_first("tiles:4x4"), KORF);
    let solver = Solver::new(&puzzles[0], None).unwrap();
    let stopped = |options: &Options| {
        let solution = solver.solve(options).unwrap();
        assert_eq!((solution.solvable, solution.length), (None, None));
        (solution.run.stopped_by.unwrap(), solution.lower_bound.unwrap())
    };
    let mut options = deepening(Options::default(), None);
    options.max_depth = Some(48);
    assert_eq!(stopped(&options), (Limit::Depth, 49));

    for phase in [Phase::Building, Phase::Deepening] {
        let (flag, mut options) =
            (Arc::new(AtomicBool::new(false)), deepening(Options::default(), None));
        options.interrupt = Some(flag.clone());
        options.observer = Some(Arc::new(move |event| {
            flag.fetch_or(
                matches!(event, Event::Progress(it) if it.phase == phase),
                Ordering::Relaxed,
            );
        }));
        let (limit, bound) = stopped(&options);
        assert!(limit == Limit::Interrupt && (41..=57).contains(&bound), "{bound}");
    }
}

#[test]
fn an_unsolvable_position_is_recognised_at_once() {
    let flipped = "1 2 3 4 5 6 7 8 | 1 2 3 4 5 6 7 8 9 10 11 12 / 1 0 0 0 0 0 0 0 0 0 0 0";
    let swapped = "2 1 3 4 5 6 7 8 9 10 11 12 13 14 15 0";
    for (name, start) in [("cube:3x3x3", flipped), ("tiles:4x4", swapped)] {
        let solver = Solver::new(&named(name).with_start(start).unwrap(), None).unwrap();
        for options in [Options::default(), deepening(Options::default(), None)] {
            assert_eq!(solver.solve(&options).unwrap().solvable, Some(false));
        }
    }
}

#[test]
fn a_position_in_a_huge_group_is_known_to_be_solvable() {
    let puzzle = named("lrx:90").after("L L X R X R R X").unwrap();
    let solution = Solver::new(&puzzle, None).unwrap().solve(&deepening(Options::default(), None));
    let solution = solution.unwrap();
    assert_eq!((solution.run.engine, solution.length), (Engine::Ida, Some(8)));
}

/// A ring of 101 states, whose goal may lie outside it.
struct Ring {
    goal: u64,
    is_solvable: Option<bool>,
}

impl Space for Ring {
    type Key = u64;

    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, state: u64, out: &mut Vec<u64>) {
        out.extend([1, 10, 1, 0].map(|step| (state + step) % 101));
    }

    fn is_goal(&self, state: u64) -> bool {
        state == self.goal
    }

    fn lower_bound(&self) -> Option<&dyn LowerBound<u64>> {
        Some(self)
    }
}

impl LowerBound<u64> for Ring {
    fn is_solvable(&self) -> Option<bool> {
        self.is_solvable
    }

    fn bound(&self, state: u64) -> usize {
        ((self.goal + 101 - state) % 101).div_ceil(10) as usize
    }
}

#[test]
fn a_bound_of_ones_own() {
    let mut options = deepening(Options::default(), None);
    options.count_solutions = true;
    let found = statewave::solve(&Ring { goal: 32, is_solvable: Some(true) }, &options).unwrap();
    assert_eq!(
        (found.path.unwrap(), found.solutions.unwrap()),
        (vec![0, 1, 2, 12, 22, 32], "10".into())
    );
    assert!(found.run.engine == Engine::Ida && found.nodes > Some(0));

    let unknown = statewave::solve(&Ring { goal: 200, is_solvable: None }, &options).unwrap();
    assert_eq!((unknown.solvable, unknown.run.engine), (Some(false), Engine::Table));
    let refused = statewave::enumerate(&Ring { goal: 1, is_solvable: None }, &options);
    assert!(matches!(refused, Err(Error::Unsupported(_))));
}

#[test]
fn a_product_has_the_distances_of_the_plain_pattern() {
    let directory = tempfile::tempdir().unwrap();
    for (name, metric, plain, product) in [
        ("cube:3x3x3", Metric::Half, "EDGES:1-3", "pieces(EDGES:1,2) * pieces(EDGES:3)"),
        ("cube:2x2x2", Metric::Generator, "CORNERS:1-3", "pieces(CORNERS:1,2)*pieces(CORNERS:3)"),
        ("lx:7", Metric::Generator, "1-7", "places(1-2) * places(3-7)"),
    ] {
        let (puzzle, path) = (named(name), directory.path().join("t"));
        let lines =
            Vec::from_iter(walks(&puzzle, Some(metric), 30).iter().map(Puzzle::position_line));
        let [expected, found] = [plain, product].map(|pattern| {
            let mut kind = TableKind::default();
            kind.pattern = Some(pattern.to_owned());
            let mut options = Options::default();
            options.engine = (pattern == product).then_some(Engine::Bitmap);
            Solver::new(&puzzle, Some(metric)).unwrap().save_table(&kind, &path, &options).unwrap();
            let table = DistanceTable::open(&path).unwrap();
            let entries = Vec::from_iter(lines.iter().map(|line| table.query(line).unwrap()));
            (table.summary().unwrap().histogram, entries)
        });
        assert_eq!(found, expected, "{product}");
    }
}
