//! The census of all polyominoes, against the plain one and against known figures.

use std::collections::BTreeMap;

use statewave::analysis::Findings;
use statewave::{Census, Metric, Options, Puzzle};

use crate::census::{shortest, with_records};
use crate::reference::shapes;
use crate::setting::Setting;

/// The greatest distance for each number of pieces, each confirmed by a search of its puzzle.
fn hardest_by_pieces(found: &Findings<Puzzle>) -> Vec<Option<usize>> {
    let hardest = found.hardest_by_pieces.as_ref().unwrap();
    hardest.iter().flatten().for_each(|it| assert_eq!(shortest(&it.state), Some(it.distance)));
    hardest.iter().map(|it| Some(it.as_ref()?.distance)).collect()
}

#[test]
fn small_boards_agree_with_the_plain_census() {
    for (width, height) in [(2, 1), (1, 5), (2, 2), (3, 2), (2, 3), (4, 2), (2, 4), (7, 1)] {
        for metric in [Metric::Move, Metric::Slide, Metric::Step] {
            let (layouts, puzzles) = shapes::census((height as i32, width as i32), metric);
            let census = Census::shapes(width, height, Some(metric));
            let (found, records) = with_records(&census, &Setting::FORCED.options()).unwrap();
            assert_eq!((found.layouts, found.surveyed), (Some(layouts as u64), layouts as u64));

            let hardest = |pieces| puzzles.iter().filter(|it| it.0 == pieces).map(|it| it.1).max();
            assert_eq!(hardest_by_pieces(&found), Vec::from_iter((1..width * height).map(hardest)));
            let mut histogram = BTreeMap::new();
            puzzles.iter().for_each(|it| *histogram.entry(it.1).or_insert(0) += 1);
            let counted = found.histogram.iter().flatten().copied().enumerate();
            assert_eq!(BTreeMap::from_iter(counted.filter(|it| it.1 > 0)), histogram);

            records.iter().for_each(|it| assert_eq!(shortest(&it.puzzle), Some(it.distance)));
            let (plain, written) = with_records(&census, &Setting::PLAIN.options()).unwrap();
            assert_eq!((plain.hardest_by_pieces, written), (found.hardest_by_pieces, records));
        }
    }
}

#[track_caller]
fn check_known([width, height]: [usize; 2], layouts: u64, hardest: &[usize]) {
    let found = Census::shapes(width, height, None).run(&Options::default()).unwrap();
    assert_eq!((found.layouts, found.surveyed), (Some(layouts), layouts));
    assert_eq!(Vec::from_iter(hardest_by_pieces(&found).into_iter().flatten()), hardest);
}

#[test]
fn known_censuses() {
    check_known([3, 3], 13_329, &[1, 2, 5, 10, 14, 22, 18, 13]);
    check_known([4, 3], 451_551, &[1, 2, 6, 18, 29, 30, 37, 43, 28, 24, 17]);
}

#[test]
#[ignore = "slow"]
fn bickfords_census() {
    let hardest = [1, 4, 9, 19, 36, 51, 62, 89, 132, 81, 64, 73, 61, 25, 21];
    check_known([4, 4], 55_807_716, &hardest);
}

#[test]
fn the_winners_in_the_docs_need_as_many_moves_as_they_say() {
    for (board, moves) in [
        ("AAab/cdaa/cefg/.eh.,..../..../..../..AA", 132),
        ("Aab.c/deffc/dgggh,...../...../....A", 144),
        ("A.abbbc/ddeefgh,......./......A", 95),
        ("A.abbccd/eeeffghi,......../.......A", 133),
    ] {
        let puzzle = statewave::formats::lookup(&format!("blocks:{board}")).unwrap().get(0);
        assert_eq!(shortest(&puzzle.unwrap()), Some(moves));
    }
}
