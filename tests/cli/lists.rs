//! Several puzzles in one input.

use std::io::Read;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Outcome, Sandbox, assert_fields, pipe, run, rush_list};

#[test]
fn all_bloxorz_levels_come_in_order() {
    for threads in [1, 2, 64] {
        let results = run(&format!("solve bloxorz:all --json --threads {threads}")).exits(0);
        let field = |name: &str| -> Vec<u64> {
            results.json_lines().iter().map(|result| result[name].as_u64().unwrap()).collect()
        };
        assert_eq!(field("index"), Vec::from_iter(1..=33));
        assert_eq!(field("length").iter().sum::<u64>(), 1999);
    }
}

#[test]
fn text_gives_each_solution_one_line() {
    let output = run("solve bloxorz:all").exits(0).stdout;
    assert_eq!(output.lines().count(), 33);
    let second = output.lines().nth(1).unwrap();
    assert!(second.starts_with("2. ") && second.contains("solved in 17 moves: "), "{second}");
}

#[test]
fn a_note_says_what_a_list_was_read_as() {
    let list = "1 2 3 4 5 0 7 8 6\n1 2 3 4 5 6 7 0 8\n";
    pipe(list, "solve -").exits(0).says("puzzle 1 was read as tiles, 3x3").says("blank last");
    assert_eq!(pipe(list, "solve - --quiet").exits(0).stderr, "");
}

#[test]
fn a_warning_about_the_puzzles_is_printed_once() {
    let board = "1 AA..........CC......................\n";
    let outcome = pipe(board.repeat(3), "solve - --json").exits(0);
    assert_eq!(outcome.json_lines().len(), 3);
    assert_eq!(outcome.stderr.matches("`A` is read as the red car").count(), 1);
}

#[test]
fn only_picks_one() {
    let result = run("solve bloxorz:all --only 4 --json").exits(0).json();
    assert_fields(&result, json!({"index": 4, "length": 28}));
    let picked = run("convert bloxorz:all --only 4").exits(0).stdout;
    assert_eq!(picked, run("convert bloxorz:4").exits(0).stdout);
}

#[test]
fn a_bad_line_loses_no_other() {
    let mut lines = rush_list(500);
    lines[200] = "02 oooooooooooBAAoooBooooooooooooooooo 23\n".to_owned();
    let sandbox = Sandbox::new().with("list", lines.concat());
    let outcome = sandbox.run("solve list --json --threads 4");
    let results = outcome.exits(2).says("puzzle 201").says("list:201:").json_lines();
    assert_eq!(results.len(), 500);
    for (index, result) in (1..).zip(&results) {
        assert_eq!(result["index"], index);
        if index == 201 {
            assert_eq!(result["error"]["line"], 201);
            assert!(result["error"]["message"].is_string() && result["error"]["column"].is_u64());
        } else {
            assert_eq!(result["length"], [2, 8][index % 2]);
        }
    }
    assert_eq!(sandbox.run("solve list").exits(2).stdout.lines().count(), 499);
    sandbox.run("show list").exits(2).prints("\n500. ");
}

#[test]
fn the_exit_code_is_the_highest() {
    let levels =
        "[{data: ['N4 N0 N1']}, {data: ['N4 N0 N0 N1']}, {data: ['N4 N0 N0 N0 N0 N0 N1']}]";
    pipe(levels, "solve -").exits(1).prints("no solution");
    pipe(levels, "solve - --max-depth 3").exits(3).prints("no solution").prints("solved in 2");
}

#[test]
fn threads_go_across_a_long_list_and_into_a_short_one() {
    for (count, threads) in [(2, 2), (40, 1)] {
        let results = pipe(rush_list(count).concat(), "solve - --threads 2 --json").exits(0);
        assert_eq!(results.json_lines()[0]["threads"], threads);
    }
}

#[test]
fn a_puzzle_too_large_for_its_share_runs_again_alone() {
    let game = |pieces: usize| {
        let block = |row| json!({"shape": [1, 1 + row % 3], "position": [row, 0]});
        let blocks: Vec<_> = (0..pieces).map(block).collect();
        json!({"blocks": blocks, "boardSize": [8, 8], "escapePoint": [7, 7], "singleMove": true})
    };
    let mut games = vec![game(1); 16];
    games[5] = game(8);
    let outcome = pipe(json!(games).to_string(), "enumerate - --threads 4 --memory 64MiB --json");
    let results = outcome.exits(3).json_lines();
    assert_fields(&results[15], json!({"states": 64, "threads": 1}));
    assert_fields(&results[5], json!({"stopped_by": "memory", "threads": 4}));
    // It had more than a quarter of the memory, and the cap still held.
    let peaks = results.iter().map(|result| result["peak_memory_bytes"].as_u64().unwrap());
    let peak = peaks.max().unwrap();
    assert!((32 << 20..=64 << 20).contains(&peak), "{peak}");
}

#[test]
fn the_time_limit_covers_the_whole_list() {
    let sandbox = Sandbox::new().with("list", rush_list(20_000).concat());
    for threads in [1, 2] {
        let command = format!("enumerate list --threads {threads} --memory 64MiB --json");
        // Neither the pipe nor the memory cap holds all the results, so the list cannot end while
        // nobody reads. Its clock started before the first byte came, and runs out during the sleep.
        let mut child = sandbox.command(&format!("{command} --time-limit 0.2")).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        thread::sleep(Duration::from_millis(200));
        let done = Outcome::of(child).exits(3).says("of 20,000 puzzles").stdout.lines().count();
        assert!((1..20_000).contains(&done), "{done}");

        let at_once = sandbox.run(&format!("{command} --time-limit 0")).exits(3);
        assert_eq!(at_once.says("after 1 of 20,000 puzzles").json()["stopped_by"], "time");
    }
}

#[test]
fn each_puzzle_has_a_work_directory_named_by_its_index() {
    let sandbox = Sandbox::new().with("list", rush_list(3).concat());
    let made = || ["work/1", "work/2", "work/3"].map(|name| sandbox.path(name).is_dir());
    sandbox.run("solve list --work-dir work --only 2").exits(0);
    assert_eq!(made(), [false, true, false]);
    sandbox.run("solve list --work-dir work").exits(0);
    assert_eq!(made(), [true; 3]);
}

#[test]
fn only_takes_lists_and_ranges() {
    let solved = run("solve bloxorz:all --only 32-,4,1-2,2 --json").exits(0).json_lines();
    assert_eq!(Vec::from_iter(solved.iter().map(|it| it["index"].clone())), [1, 2, 4, 32, 33]);
    run("solve bloxorz:all --only 3-1").exits(2).says("backwards");
    run("solve bloxorz:all --only 30-34").exits(2).says("33");
}
