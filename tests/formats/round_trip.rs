//! Every reachable position can be written and read back as the same puzzle.

use std::collections::HashSet;

use statewave::formats::{self, write, write_cells};
use statewave::{Puzzle, Solver};

use crate::{FIXTURES, named, puzzle, puzzles};

/// Checks `start` and the first `limit` positions reached from it, and returns their texts.
#[track_caller]
pub fn check_positions(start: &Puzzle, limit: usize) -> Vec<String> {
    assert_eq!(&puzzle(&write(start)), start);
    let solver = Solver::new(start, None).unwrap();
    let mut states = vec![solver.start()];
    let mut seen: HashSet<_> = states.iter().cloned().collect();
    let mut texts = Vec::new();
    while let Some(state) = states.get(texts.len()).filter(|_| texts.len() < limit) {
        let position = solver.puzzle_at(state);
        let text = write(&position);
        assert_eq!(puzzle(&text), position, "{text}");
        texts.push(text);
        states
            .extend(solver.successors(state).into_iter().filter(|next| seen.insert(next.clone())));
    }
    texts
}

#[test]
fn built_in_puzzles_and_fixtures() {
    let built_in = formats::catalogue().into_iter().map(|name| named(&name));
    for puzzle in built_in.chain(FIXTURES.into_iter().flat_map(puzzles)) {
        check_positions(&puzzle, 40);
    }
}

#[test]
fn awkward_boards() {
    let boards = [
        "disjoint: yes\na.a.\n.b..\n\n.X.X\n....",
        "0-.\n_-#\n\n.0.\n._.",
        "gates: 0,0\n0.\n\n0.",
        "a;.\n.:\"\n\n\";\" . .\n. . .",
        "horizontal: \";\" \"a:\"\ngroups: ==2\n. \";\" .\n. \"a:\" =",
        "So.\n.G.",
        "Soo.\noo.G",
        "112.\n33..",
        "123\n45.",
        "ab\ncd",
        "Tiny\nbccd\nb..d",
        "aA..\n\n...A\n\n..A.\n\nA...",
        "a\n.\n.\n\n.\n.\na",
        "\"long\"\n\".\"\n\n\".\"\n\"long\"",
        "start 1 2 .\ngoal 3 4 .",
        "N4 N0\n#1 .",
        "[{.\n}].",
        "```.",
        "🇫 🇷 .\n\u{301} e .",
    ];
    for board in boards {
        check_positions(&puzzle(&format!("kind: blocks\n{board}")), 400);
    }
}

#[test]
fn a_piece_that_hides_a_gate_lists_it() {
    let texts = check_positions(&puzzle("A-.\n\n..A"), 3);
    assert!(texts.iter().any(|text| text.contains("gates: 0,1\n\n.A.\n")), "{texts:?}");
}

#[test]
fn rush_hour_positions_solved_or_not() {
    let texts = check_positions(&puzzle("kind: rush\nA A bus\nx . bus\n. . ."), 9);
    assert_eq!(texts.len(), 3);
    assert!(texts[2].contains("\n.   A   A\nx   .   bus\n"), "{texts:?}");
}

#[test]
fn bloxorz_positions_of_every_sort() {
    let levels = [5, 10, 15, 16].map(|number| named(&format!("bloxorz:{number}")));
    let texts: String = levels.iter().flat_map(|level| check_positions(level, 9000)).collect();
    for sort in ["\nstart ", " hovering\n", "S", "="] {
        assert!(texts.contains(sort), "{sort}");
    }
    let odd_ends =
        ["sooh\nstart 0,0\ngoal 0,3", "undercut: fall\nSoo=\ngoal 0,2 0,3", "kind: bloxorz\nS"];
    for text in odd_ends {
        check_positions(&puzzle(text), 10);
    }
}

#[test]
fn the_smallest_and_the_largest_of_each_size() {
    let names = "tiles:2x1 tiles:1x2 tiles:1x10 tiles:1x11 tiles:144x1 tiles:1x144 tiles:12x12 \
        hanoi:1,3 hanoi:40,6 pancake:1 pancake:128 burnt-pancake:1 burnt-pancake:128 topspin:4 \
        topspin:128";
    for name in names.split(' ') {
        check_positions(&named(name), 12);
    }
}

#[test]
fn narrow_boards_with_and_without_goals() {
    let texts = [
        "kind: tiles\n1 0 2\n\n0 1 2",
        "kind: tiles\n1\n0\n2\n\n0\n1\n2",
        "kind: peg\no",
        "kind: peg\noo.o",
        "kind: peg\n#oo.\n\n#..o",
        "kind: peg\no\no\n.\n\n.\n.\no",
        "kind: peg\n###\noo.\n###",
    ];
    for text in texts {
        check_positions(&puzzle(text), 10);
    }
}

#[test]
fn names_and_credits_with_any_character() {
    for name in
        ["a\nb\r", "\0\u{1B}\u{7F}\u{85}", " a ", "a,", "\"a\"", "\"", "; a: b", "a\u{2028}b"]
    {
        let string = serde_json::to_string(name).unwrap().replace('\u{7F}', "\\u007f");
        let level = puzzle(&format!("name: {string}\ncredit: {string}\nSooG"));
        assert_eq!((level.name(), level.credit()), (Some(name), Some(name)));
        assert_eq!(puzzle(&write(&level)), level);
        assert_eq!(puzzle(&write_cells(&level).unwrap()).name(), Some(name));
    }
}
