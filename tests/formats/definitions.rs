//! twsearch files and KPuzzle JSON, and the definitions that our own format embeds.

use statewave::formats::write;
use statewave::{Metric, Options, Solver};

use crate::round_trip::check_positions;
use crate::{anonymous, answer, check_marked, puzzle};

/// Three pieces that turn three ways, solved in order.
const OPENING: &str = "Set X 3 3\nSolved\nEnd\n";
/// Cycles the pieces and twists the first as it leaves.
const CYCLE: &str = "Move A\nX\n2 3 1\n1 0 0\nEnd\n";
const SWAP: &str = "Move B\nX\n2 1 3\nEnd\n";

const ORBITS: &str = "orbits: [{orbitName: 'X', numPieces: 3, numOrientations: 3}]";
const MOVES: &str = "moves: {A: {X: {permutation: [1, 2, 0], orientationDelta: [0, 0, 1]}}, \
                     B: {X: {permutation: [1, 0, 2]}}}";

/// The puzzle of [`CYCLE`] and [`SWAP`], with `more` lines.
fn twsearch(more: &str) -> String {
    format!("{OPENING}{CYCLE}{SWAP}{more}")
}

/// The same as KPuzzle, with `more` members.
fn kpuzzle(more: &str) -> String {
    format!("{{{ORBITS}, defaultPattern: {{}}, {MOVES},\n{more}}}")
}

/// The value of the `state:` line, once `text` is read and written.
#[track_caller]
fn state(text: &str) -> String {
    let written = write(&puzzle(text));
    written.lines().find_map(|line| line.strip_prefix("state: ")).unwrap().to_owned()
}

fn layers(text: &str, metric: Metric) -> Vec<u64> {
    let solver = Solver::new(&puzzle(text), Some(metric)).unwrap();
    solver.enumerate(&Options::default()).unwrap().layers
}

#[test]
fn a_twist_belongs_to_the_piece_that_leaves_or_to_the_one_that_arrives() {
    assert_eq!(state(&twsearch("scramble: A")), "2 3 1 / 0 0 1");
    let arriving = "MoveTransformation C\nX\n1 2 0\n1 0 0\nEnd\nscramble: C";
    assert_eq!(state(&twsearch(arriving)), "2 3 1 / 1 0 0");
    assert_eq!(state(&twsearch("scramble: A B")), "3 2 1 / 0 0 1");
}

#[test]
fn every_spelling_gives_the_same_puzzle() {
    let clean = anonymous(&puzzle(&twsearch("")));
    assert_eq!(
        clean,
        format!(
            "format: 1\nkind: permutation\nstate: 1 2 3\n\nSet X 3 3\n\nSolved\nX\n1 2 3\nEnd\n\n{CYCLE}\n{}",
            SWAP.trim_end()
        )
    );
    let spellings = [
        format!("Set X 3 3\nStartState\nX\n0 1 2\n0 0 0\nEnd\nMoveTransformation A\nX\n1 2 0\n0 0 1\nEnd\n{SWAP}"),
        format!("# A note: here\nName Two words\n\n  SET X 3 3 # three\nsolved\nX\n1,\t2, 3\nEND\n{CYCLE}{SWAP}").replace('\n', "\r\n"),
        format!("name: Keys first\n{}", twsearch("")),
        format!("My puzzle\n{}", twsearch("")),
        kpuzzle("'$schema': 'elsewhere', notes: [1, {a: null}], derivedMoves: null"),
        kpuzzle("derivedMoves: {A: 'hidden by the move of this name'}"),
        kpuzzle("").replace("B: {", "'\\u0042': {STRUCK: {permutation: [0]}, "),
        format!("export const definition = {};", kpuzzle("")),
    ];
    for text in spellings {
        assert_eq!(anonymous(&puzzle(&text)), clean, "{text}");
    }
}

#[test]
fn a_definition_names_its_puzzle() {
    assert_eq!(puzzle(&format!("Name Two words\n{}", twsearch(""))).name(), Some("Two words"));
    assert_eq!(puzzle(&kpuzzle("name: 'Coins'")).name(), Some("Coins"));
}

#[test]
fn algorithms_mean_their_moves_written_out() {
    let cases = [
        ("[A: B]", "A B A'"),
        ("[A, B]", "A B A' B'"),
        ("[A, B]'", "B A B' A'"),
        ("(A B)2 A", "A B A B A"),
        ("(A B)2'", "B' A' B' A'"),
        ("[A2: [B, A']]", "A A B A' B' A A' A'"),
        ("A2' . B0 // B \\n A13", "A A"),
        ("A\\u0027", "A A A A A A A A"),
        ("Later' A", "B' A' A"),
    ];
    for (algorithm, words) in cases {
        let derived = kpuzzle(&format!("derivedMoves: {{C: \"{algorithm}\", Later: 'A B'}}"));
        let sequences = twsearch(&format!("MoveSequence C {words}\nMoveSequence Later A, B"));
        assert_eq!(puzzle(&derived), puzzle(&sequences), "{algorithm}");
    }
}

#[test]
fn the_longest_name_wins_but_a_move_is_not_made_of_itself() {
    assert_eq!(state(&twsearch("MoveSequence A2 B\nscramble: A2")), "2 1 3");
    assert_eq!(state(&twsearch("MoveSequence A3 A3\nscramble: A3")), "1 2 3 / 1 1 1");
}

#[test]
fn sequences_are_moves_and_aliases_and_rotations_are_not() {
    let swap = |more: &str| format!("{OPENING}{SWAP}Move y\nX\n2 3 1\nEnd\n{more}");
    for no_move in ["", "MoveAlias C y", "MoveSequence U_Fv y B", "MoveSequence z' y B"] {
        assert_eq!(layers(&swap(no_move), Metric::Half), [1, 1], "{no_move}");
        check_positions(&puzzle(&swap(no_move)), 2);
    }
    assert_eq!(layers(&swap("MoveSequence C y B y'"), Metric::Half), [1, 2, 2, 1]);
}

#[test]
fn powers_count_as_one_move_unless_by_quarters() {
    let dial = "Set X 1 5\nSolved\nEnd\nMove A\nX\n1\n1\nEnd";
    assert_eq!(layers(dial, Metric::Half), [1, 4]);
    assert_eq!(layers(dial, Metric::Quarter), [1, 2, 2]);
}

#[test]
fn identical_pieces_ignored_orientations_and_illegal_slots_shrink_the_graph() {
    let solved = |rows: &str| format!("Set X 3 3\nSolved\nX\n{rows}\nEnd\n{CYCLE}{SWAP}");
    let states = |text: &str| answer(&puzzle(text)).1;
    assert_eq!(states(&solved("1 2 3")), 6 * 27);
    assert_eq!(states(&solved("1 1 2")), 3 * 27);
    assert_eq!(states(&solved("1 2 3\n? ? 0")), 6 * 3);
    assert_eq!(states(&(solved("1 2 3\n? ? ?") + "Illegal X 3 1 2")), 2);

    let pattern = "{X: {pieces: [0, 0, 1], orientation: [0, 0, 2], orientationMod: [1, 1, 0]}}";
    assert_eq!(puzzle(&kpuzzle("").replace("{}", pattern)), puzzle(&solved("1 1 2\n? ? 2")));
}

#[test]
fn pieces_with_high_numbers_are_renumbered_in_order() {
    let file = |[a, b, c]: [u8; 3]| {
        format!(
            "Set X 3 3\nSolved\nX\n{b} {a} {c}\nEnd\n{CYCLE}Illegal X 1 {c}\nstate: {a} {c} {b}"
        )
    };
    assert_eq!(puzzle(&file([2, 7, 40])), puzzle(&file([1, 2, 3])));
}

#[test]
fn a_state_without_orientations_keeps_those_that_are_ignored() {
    let text =
        format!("Set X 3 3\nSet Y 2 1\nSolved\nX\n1 2 3\n0 ? 0\nEnd\n{CYCLE}state: 2 3 1 | 2 1");
    assert_eq!(state(&text), "2 3 1 / ? 0 0 | 2 1");
}

#[test]
fn mistakes_before_the_moves() {
    let cases = [
        ("Set X 3 3^", "no solved state"),
        ("kind: permutation\n^Solved\nEnd", "needs a set"),
        ("Set X 3^\nSolved", "the number of orientations is missing"),
        ("Set X ^-3 1\nSolved", "cannot be `-3`"),
        ("Set X 3 3 ^3\nSolved", "`3` is not expected here"),
        ("Set X 3 3\nSet ^X 2 1", "declared twice"),
        ("Set X 3 3\n^Move A", "comes before the solved state"),
        ("Set X 3 3\n^Solved\nX\n1 2 3", "never closed"),
        ("Set X 3 3\nSolved\nX\n1 ^0 2\nEnd", "a piece cannot be `0`"),
        ("Set X 3 3\nSolved\nX\n1 ^? 2\nEnd", "`?` cannot stand for a piece"),
        ("Set X 3 3\n^Solved\nEnd\nMove x\nEnd", "has no move"),
    ];
    for (text, cause) in cases {
        check_marked(text, cause);
    }
}

#[test]
fn mistakes_among_the_moves() {
    let cases = [
        ("^Mvoe C", "unknown keyword `Mvoe`"),
        ("^Ignore\nX\n1 1 0\nEnd", "`Ignore` is not supported"),
        ("^ForbiddenPairs", "`ForbiddenPairs` is not supported"),
        ("^Scramble mine", "`Scramble` is not supported"),
        ("^Set Y 2 1", "comes after the solved state"),
        ("Move^", "the name of the move is missing"),
        ("Move ^A\nEnd", "defined twice"),
        ("^Move C\nX\n1 2 3\nMove D\nEnd", "never closed"),
        ("Move C\n^Y\n1 2 3\nEnd", "no set is named `Y`"),
        ("Move C\n^X\nEnd", "no row of pieces"),
        ("Move C\n^1 2 3\nEnd", "belongs to no set"),
        ("Move C\nX\n1 2 3\n0 0 0\n^0 0 0\nEnd", "belongs to no set"),
        ("Move C\nX\n1 2 3\n^X\n1 2 3\nEnd", "lists `X` twice"),
        ("Move C\nX\n1 2^\nEnd", "this row has 2 numbers"),
        ("Move C\nX\n1 2 3 ^4 5\nEnd", "this row has 5 numbers"),
        ("Move C\nX\n1 2 ^2\nEnd", "not a permutation"),
        ("Move C\nX\n^0 1 2\nEnd", "a slot cannot be `0`"),
        ("MoveTransformation C\nX\n1 2 ^3\nEnd", "a slot cannot be `3`"),
        ("Move C\nX\n1 2 3\n0 ^? 0\nEnd", "an orientation cannot be `?`"),
        ("MoveSequence C^", "has no moves"),
        ("MoveSequence C A ^Q2", "no move is named `Q2`"),
        ("MoveAlias C A ^B", "`B` is not expected here"),
        ("MoveSequence ^C A C", "`C` is made of itself"),
        (
            "MoveSequence C D\nMoveAlias ^D E\nMoveSequence E A D'",
            "`D` is made of itself, by way of `E`",
        ),
        ("Illegal X ^4 1", "a slot cannot be `4`"),
        ("Illegal X 1^", "a piece is missing"),
        ("state: 1 2 ^2", "appears more often"),
    ];
    for (more, cause) in cases {
        check_marked(&twsearch(more), cause);
    }
}

#[test]
fn mistakes_in_algorithms() {
    let cases = [
        ("{C: 'A ^Q'}", "no move is named `Q`"),
        ("{C: '[A B^]'}", "`:` or `,` is expected"),
        ("{C: '[A: B^'}", "`]` is expected"),
        ("{C: '(A^, B)'}", "`)` is expected"),
        ("{C: 'A^) B'}", "outside any brackets"),
        ("{C: '(A)^B'}", "`B` is not a count"),
        ("{C: '^A++'}", "no move is named `A++`"),
        ("{^C: 'A\\' Q'}", "no move is named `Q`"),
        ("{C: ^3}", "a string is expected"),
        ("{^C: '[A: D]', D: 'C2'}", "made of itself"),
        ("{C: 'A', ^C: 'B'}", "defined twice"),
        ("{'^C D': 'A'}", "must be one word"),
    ];
    for (derived, cause) in cases {
        check_marked(&kpuzzle(&format!("derivedMoves: {derived}")), cause);
    }
}

#[test]
fn mistakes_in_a_kpuzzle() {
    let cases = [
        ("numPieces: 3", "numPieces: ^2.5", "cannot be `2.5`"),
        ("{orbitName: 'X', ", "^{", "has no `orbitName`"),
        (ORBITS, "orbits: ^{X: {}}", "a list is expected"),
        (ORBITS, "orbits: ^[]", "needs a set"),
        ("B: {X:", "B: {^Y:", "no set is named `Y`"),
        ("orientationDelta", "^orientation", "unknown key `orientation`"),
        ("[1, 0, 2]", "[1, 0^]", "this row has 2 numbers"),
        ("[1, 0, 2]", "[1, 0, ^1]", "not a permutation"),
        ("[0, 0, 1]", "[0, 0, ^-1]", "cannot be `-1`"),
        ("{}", "{X: {pieces: [0, 1, 2], orientationMod: [0, ^2, 0]}}", "of 2 is not supported"),
    ];
    for (old, new, cause) in cases {
        check_marked(&kpuzzle("").replace(old, new), cause);
    }
    check_marked(&format!("^{{{ORBITS}, {MOVES}}}"), "has no `defaultPattern`");
}
