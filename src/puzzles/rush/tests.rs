//! Single tasks of universes that are too large for the plain census as a whole.

#[path = "../../../tests/search/reference/rush.rs"]
mod reference;

use reference::{Census, Game};

use super::bits::ones;
use super::lines::Kind;
use super::*;
use crate::space::universe::{Tally, TaskResult};

const TOP: usize = 25;

/// Compares `samples` tasks, of those whose rows cover a number of cells in `covered`, with the
/// plain census. Returns how many minimal puzzles they hold.
fn check_tasks(
    (size, walls, metric): (usize, usize, Metric),
    covered: std::ops::Range<u32>,
    samples: usize,
) -> usize {
    let folded = RushUniverse::new(size, walls, metric, true, Cpu::fastest()).unwrap();
    let portable = RushUniverse::new(size, walls, metric, false, Cpu::Portable).unwrap();
    let (mut runner, mut twin) = (folded.runner(), portable.runner());
    let kinds = |task| folded.rules.row_kinds(folded.tasks.rows(&folded.rules, task));
    let cells = |kind: &Kind| (kind.walls | kind.places[0].cells).count_ones();
    let scattered = (0..folded.tasks()).map(|task| task * 1_000_003 % folded.tasks());
    let tasks = scattered.filter(|&task| covered.contains(&kinds(task).map(cells).iter().sum()));
    // The task of a mirror image is empty.
    let surveys = tasks.map(|task| (task, survey(&mut *runner, task)));
    let surveys: Vec<_> = surveys.filter(|(_, found)| found.layouts > 0).take(samples).collect();
    assert_eq!(surveys.len(), samples);

    for (task, found) in &surveys {
        let upright: Vec<_> = kinds(*task)[..size].iter().map(|kind| name(kind)).collect();
        let mirrored: Vec<_> = upright.iter().rev().cloned().collect();
        let wanted = |rows: &[String]| {
            upright.starts_with(rows) || size % 2 == 1 && mirrored.starts_with(rows)
        };
        let expected = Game { size, by_steps: metric == Metric::Step }.census(walls, TOP, wanted);
        assert_eq!(*found, expected, "{upright:?}");
        assert_eq!(survey(&mut *twin, *task), expected, "{upright:?}");
    }
    surveys.iter().map(|(_, found)| found.minimal.len()).sum()
}

fn name(kind: &Kind) -> String {
    let walls = ones(kind.walls.into()).map(|column| b'a' + column as u8);
    let pieces = kind.places[0].pieces.iter().map(|piece| b'0' + piece.count_ones() as u8);
    walls.chain(pieces).map(char::from).collect()
}

fn blank_survey() -> TaskResult {
    let (tally, records) = (Tally::default(), Vec::new());
    TaskResult { tally, records, records_from: Some(0), top: TOP, ..TaskResult::default() }
}

fn survey(runner: &mut dyn TaskRunner, task: u64) -> Census {
    let mut survey = blank_survey();
    runner.run(task, &mut survey, &|| false);
    survey.tally.trim(TOP);
    let TaskResult { tally, records, .. } = survey;
    let text = |code| String::from_utf8(code).unwrap();
    let mut minimal: Vec<_> =
        records.into_iter().map(|at| (at.distance, text(at.layout), at.component)).collect();
    minimal.sort();
    assert_eq!(tally.minimal, minimal.len() as u64);
    Census {
        layouts: tally.layouts,
        components: tally.components,
        largest: tally.largest,
        solvable_components: tally.solvable_components,
        histogram: tally.histogram,
        hardest: tally.hardest.into_iter().map(|(far, code)| (far, text(code))).collect(),
        minimal,
    }
}

#[test]
fn tasks_of_5x5() {
    assert!(check_tasks((5, 0, Metric::Slide), 9..13, 3) > 0);
    assert!(check_tasks((5, 0, Metric::Step), 10..13, 2) > 0);
    assert!(check_tasks((5, 2, Metric::Slide), 11..14, 8) > 0);
}

#[test]
fn tasks_of_6x6() {
    let by_slides = check_tasks((6, 0, Metric::Slide), 24..25, 1);
    assert!(by_slides + check_tasks((6, 2, Metric::Step), 25..27, 2) > 0);
}

#[test]
fn a_runner_that_was_stopped_carries_nothing_over() {
    let universe = RushUniverse::new(5, 0, Metric::Slide, true, Cpu::fastest()).unwrap();
    let (mut runner, mut stopped) = (universe.runner(), blank_survey());
    runner.run(165, &mut stopped, &|| true);
    let whole = survey(&mut *universe.runner(), 165);
    assert!((1..whole.layouts).contains(&stopped.tally.layouts));
    assert_eq!(survey(&mut *runner, 165), whole);
}

#[test]
fn the_6x6_count_is_the_one_in_foglemans_source() {
    let universe = RushUniverse::new(6, 0, Metric::Slide, true, Cpu::Portable).unwrap();
    assert_eq!(universe.layouts(), 27_103_652_326);
}
