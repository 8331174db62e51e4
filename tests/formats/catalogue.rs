//! Built-in names and one-line forms.

use statewave::formats::{self, lookup};

use crate::{anonymous, check_error, entries, named, puzzle};

#[test]
fn every_built_in_puzzle_bears_its_own_name_and_a_credit() {
    for name in formats::catalogue() {
        let puzzle = named(&name);
        assert_eq!(puzzle.name(), Some(name.as_str()));
        assert!(puzzle.credit().is_some(), "{name}");
    }
}

#[test]
fn every_data_file_is_built_in() {
    let folder = |name| format!("{}/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let files = ["blocks", "bloxorz"].map(|name| std::fs::read_dir(folder(name)).unwrap().count());
    assert_eq!(formats::catalogue().len(), files.iter().sum::<usize>());
}

#[test]
fn all_levels_come_in_order() {
    let one_by_one: Vec<_> = (1..=33).map(|n| Ok(named(&format!("bloxorz:{n}")))).collect();
    assert_eq!(entries(&lookup("bloxorz:all").unwrap()), one_by_one);
}

#[test]
fn names_take_any_letter_case() {
    assert_eq!(named("Klotski"), named("klotski"));
    assert_eq!(named("BLOXORZ:07"), named("bloxorz:7"));
}

#[test]
fn forms_spell_a_puzzle_with_no_name() {
    assert_eq!(named("blocks:aA/.A,.A/.A,A./A."), puzzle("aA\n.A\n\n.A\n.A\n\nA.\nA."));
    assert_eq!(named("rush:oooBAAoBxooooooo"), puzzle("kind: rush\n...B\nAA.B\n#...\n...."));
    assert_eq!(named("code:1a9bf0c").name(), None);
    assert_eq!(anonymous(&named("code:1A9BF0C00")), anonymous(&named("klotski")));
}

#[test]
fn an_unknown_name_gets_the_nearest_ones() {
    let cases = [
        ("klotsky", "did you mean `klotski`"),
        ("climb", "`climb-12`, `climb-15` or `climb-24`"),
        ("bloxors:12", "did you mean `bloxorz:12`"),
        ("bloxorz:34", "`bloxorz:1` to `bloxorz:33`"),
        ("bloxorz:0", "`bloxorz:1` to `bloxorz:33`"),
        ("bloxorz", "`bloxorz:all`"),
        ("xxxxx", "such as `klotski`"),
    ];
    for (name, hint) in cases {
        let help = lookup(name).unwrap_err().help.unwrap();
        assert!(help.contains(hint), "{name}: {help}");
    }
}

#[test]
fn a_bad_form_is_marked_in_the_argument() {
    let cases = [
        ("blocks:", 8, "a row is missing"),
        ("blocks:aA/.A/.", 15, "ragged"),
        ("blocks:aA/.A,AA/..", 14, "another shape"),
        ("rush:AAoo", 6, "its length is 4"),
        ("rush:oooBAAoooooooooo", 9, "car `B` is not one straight line"),
        ("rush:oooAAooooooooooo", 9, "car `A` is not one straight line"),
        ("code:", 6, "not a layout code"),
        ("code:1A9G", 9, "not a layout code"),
        ("code:1A9BF0C000", 15, "not a layout code"),
        ("code:3", 6, "off the board"),
        ("code:14", 7, "overlaps another"),
        ("code:1A9BF0C03", 14, "after the board is full"),
    ];
    for (name, column, cause) in cases {
        check_error(lookup(name), (1, column), cause);
    }
}
