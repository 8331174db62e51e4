//! Files of several puzzles, where a bad one costs no other.

use statewave::formats::{self, read};

use crate::{check_error, entries, named, puzzles};

const BOARD: &str = "oooooooooBooAAoBoooooooooooooooooooo";

#[test]
fn a_bad_line_is_reported_wherever_it_stands() {
    let good = format!("02 {BOARD} 17");
    let bad_lines = [
        ("garbage".to_owned(), 1, "its length is 7"),
        (format!("02 {} 17", &BOARD[1..]), 4, "its length is 35"),
        (good.replace("AA", "CC"), 4, "no red car"),
        (good.clone() + " more", 44, "`more` is not expected"),
        (good.replace('B', "\0"), 13, "invisible or damaged"),
    ];
    for (bad, column, cause) in bad_lines {
        for position in 0..3 {
            let mut lines = [good.as_str(); 3];
            lines[position] = &bad;
            let mut found = entries(&read(lines.join("\n").as_bytes()).unwrap());
            check_error(found.remove(position), (position + 1, column), cause);
            assert_eq!(found, vec![Ok(named(&format!("rush:{BOARD}"))); 2]);
        }
    }
}

#[test]
fn bytes_that_are_not_text_spoil_only_their_line() {
    let line = format!("02 {BOARD} 17\n");
    let found =
        entries(&read(&[line.as_bytes(), b"\xFF\xFF\n", line.as_bytes()].concat()).unwrap());
    assert_eq!(found.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn a_long_database_keeps_its_line_numbers() {
    let line = format!("02 {BOARD} 17\n");
    let list = read((line.repeat(99_998) + "\n07 oo 1\n" + &line).as_bytes()).unwrap();
    assert_eq!(list.count(), 100_000);
    check_error(list.get(99_998), (100_000, 4), "its length is 2");
    assert_eq!(list.get(99_999), list.get(0));
    assert!(list.get(100_000).is_err());
}

#[test]
fn lines_of_boards_in_every_dress() {
    let expected = vec![named(&format!("rush:{BOARD}")); 2];
    let files = [
        "@\n@",
        "2 @\n2 @",
        "rush:@\nrush:@",
        "kind: rush\n@\n@",
        "moves,board,size\n2,\"@\",17\n2,\"@\",17",
        "Rush Hour, by hand\n2\t@\t17\n\n2\t@\t17",
        "Mine\n\n# easy\n2 @ 17\n; easier\n// easiest\n2 @ 17",
    ];
    for file in files {
        assert_eq!(puzzles(file.replace('@', BOARD)), expected, "{file}");
    }
}

#[test]
fn lines_of_codes() {
    let codes =
        |codes: &[&str]| codes.iter().map(|c| named(&format!("code:{c}"))).collect::<Vec<_>>();
    assert_eq!(puzzles("1A9BF0C00\n"), codes(&["1A9BF0C"]));
    assert_eq!(puzzles("1A9BF0C00\n4fea134\n5"), codes(&["1A9BF0C", "4FEA134", "5"]));
    assert_eq!(puzzles("kind: code\n50\n40"), codes(&["5", "4"]));
    assert_eq!(puzzles("code:5\ncode:4"), codes(&["5", "4"]));

    let list = read(b"1A9BF0CXX\n4FEA13400").unwrap();
    check_error(list.get(0), (1, 8), "not a layout code");
    assert_eq!(list.get(1), Ok(named("code:4FEA134")));
}

#[test]
fn a_bad_item_of_a_json_list_spoils_no_other() {
    let list = read(b"[{data: ['N4' 'N1']},\n{data: ['N4 ?1']},\n{data: ['N4 N1']}]").unwrap();
    check_error(list.get(0), (1, 15), "not valid JSON");
    check_error(list.get(1), (2, 13), "unknown cell");
    assert_eq!(list.get(2), formats::parse("SG"));
}

#[test]
fn written_puzzles_can_be_joined_into_one_file() {
    let all: Vec<_> = formats::catalogue().iter().map(|name| named(name)).collect();
    let text: Vec<_> = all.iter().map(formats::write).collect();
    assert_eq!(puzzles(text.join("\n")), all);
    let refusal = formats::parse(&text.concat()).unwrap_err().message;
    assert!(refusal.contains(&format!("{} puzzles", all.len())));
}
