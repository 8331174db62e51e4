//! Files as people save and type them read the same as clean ones.

use crate::{FIXTURES, anonymous, answer, named, puzzle, puzzles};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_format_in_every_encoding_and_layout() {
    for text in FIXTURES {
        let marked = format!("\u{FEFF}{text}");
        let variants = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', "\r\r\n").into_bytes(),
            text.replace('\n', "\n\n").into_bytes(),
            text.trim_end().into(),
            format!("\n \n{}\n\t\n\u{1A}", text.replace("\n\n", "\n\n  \n\n")).into_bytes(),
            format!("```text\n{text}```\n").into_bytes(),
            each_line(text, |line| format!("\t  {line} \u{A0}")).into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            marked.into_bytes(),
        ];
        for variant in variants {
            assert_eq!(puzzles(&variant), puzzles(text), "{}", String::from_utf8_lossy(&variant));
        }
    }
}

#[test]
fn every_format_under_a_title() {
    let unnamed = |text: &str| puzzles(text).iter().map(anonymous).collect::<Vec<_>>();
    for text in FIXTURES {
        for title in ["My puzzles, part 2\n", "华容道\n\n", "# Level 3\n"] {
            assert_eq!(unnamed(&format!("{title}{text}")), unnamed(text), "{title}{text}");
        }
    }
}

#[test]
fn a_title_becomes_the_name() {
    let grids =
        ["aAAb\naAAb\nc..d\n\n....\n.AA.\n.AA.", "a A b\n. A .", "Soo.\n.ooG", "aA..\n\n...A"];
    let titles = ["Klotski", "Level 1", "Dad's Puzzle", "climb-12", "横刀立马之二", "Über alles"];
    for (grid, title) in grids.iter().flat_map(|grid| titles.map(|title| (grid, title))) {
        for heading in [format!("{title}\n"), format!("=== {title} ===\n\n")] {
            assert_eq!(puzzle(&(heading + grid)), puzzle(&format!("name: {title}\n{grid}")));
        }
    }
    assert_eq!(puzzle("Tiny\nbccd\nb..d\n\n....\n.cc.").name(), Some("Tiny"));
    assert_eq!(puzzle("kind: blocks\nTiny\nbccd\nb..d").picture().rows.len(), 3);
}

#[test]
fn cells_parted_by_spaces_tabs_or_commas() {
    let grids = ["aA#\n.A.\n\n...\nX..", "Sos\n-oG", "Sooo\n-oT", "oooB\nAAoB\noooo\noooo"];
    for grid in grids {
        for separator in [" ", "   ", "\t", ",", ", ", "\u{3000}", "，"] {
            let part = |line: &str| line.matches(|_| true).collect::<Vec<_>>().join(separator);
            assert_eq!(puzzle(&each_line(grid, part)), puzzle(grid), "{separator:?}");
        }
    }
    let spreadsheet = "KIND: Blocks,,\n,,\n\"a\",\"A\",\n\".\",\"A\",\n,,\nA,.,\nA,.,";
    assert_eq!(puzzle(spreadsheet), puzzle("aA\n.A\n\nA.\nA."));
}

#[test]
fn keys_and_words_in_any_case_and_spacing() {
    let typed = "Kind : BLOXORZ\nUNDERCUT:Fall\nSst-G\nSWITCH (0, 1) Toggle (0, 3) ; opens\nSplit 0,2->0,0 0,4";
    let clean = "undercut: fall\n\nSst-G\n\nswitch 0,1 toggle 0,3\nsplit 0,2 -> 0,0 0,4";
    assert_eq!(puzzle(typed), puzzle(clean));
}

#[test]
fn zero_or_underscore_is_empty_only_where_no_dot_is() {
    let clean = puzzle("aA\n.A\n\nA.\nA.");
    for text in ["aA\n0A\n\nA0\nA0", "aA\n_A\n\nA_\nA_", "aA\n.A\n\nA0\nA0", "aA\n0A\n\nA0\nA."] {
        assert_eq!(puzzle(text), clean, "{text}");
    }
    assert_eq!(answer(&puzzle("0a.\n\n.0.")), (Some(2), 3));
    assert_eq!(answer(&puzzle("empty: _\n0a_\n\n_0_")), (Some(2), 3));
    assert_eq!(puzzle("kind: rush\nAA0\n000"), puzzle("kind: rush\nAA.\n..."));
    assert_eq!(answer(&puzzle("kind: rush\nAA.\n00.")), (Some(1), 4));
}

#[test]
fn klotski_under_any_labels() {
    let spellings = [
        "2 1 1 3\n2 1 1 3\n4 5 5 6\n4 7 8 6\n9 0 0 10\n\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 1 1 0\n0 1 1 0",
        "飞王王超\n飞王王超\n忠羽羽云\n忠一二云\n三..四\n\n....\n....\n....\n.王王.\n.王王.",
        "é🇫🇷🇫🇷ß\ne\u{301}🇫🇷🇫🇷ß\nжकिकिω\nж👍🏽אω\no..S\n\n....\n....\n....\n.🇫🇷🇫🇷.\n.🇫🇷🇫🇷.",
    ];
    let expected = answer(&named("klotski"));
    for text in spellings {
        assert_eq!(answer(&puzzle(text)), expected, "{text}");
    }
}

#[test]
fn digits_that_can_only_be_labels_need_no_kind() {
    let text = "1 1 2 0\n1 1 3 0\n4 4 0 0";
    assert_eq!(puzzle(text), puzzle(&format!("kind: blocks\n{text}")));
}

#[test]
fn every_level_is_bloxorz_without_its_header() {
    for number in 1..=33 {
        let level = anonymous(&named(&format!("bloxorz:{number}")));
        let (_header, body) = level.split_once("\n\n").unwrap();
        assert_eq!(anonymous(&puzzle(body)), level);
    }
}

#[test]
fn every_board_is_blocks_without_its_header() {
    for name in statewave::formats::catalogue().iter().filter(|name| !name.contains(':')) {
        let board = anonymous(&named(name));
        let (_header, body) = board.split_once("\n\n").unwrap();
        assert_eq!(anonymous(&puzzle(body)), board);
    }
}
