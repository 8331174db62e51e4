//! The `census` command.

use std::fs;
use std::io::Read;

use nix::sys::signal::Signal::{self, SIGINT, SIGKILL};
use nix::sys::signal::kill;
use nix::unistd::Pid;
use serde_json::json;

use crate::harness::{
    BLOCKED, EASY_RUSH, Outcome, Sandbox, assert_fields, counts, pipe, run, strings,
};

/// Many sets of pieces, whose records are more than a pipe and a buffer hold.
const VARIED: &str = "census klotski --vary --min-empty 1 --max-empty 1";

#[test]
fn json_has_every_field() {
    let result = run("census klotski --top 3 --json").exits(0).json();
    let expected = json!({
        "schema": 1, "puzzle": "klotski", "metric": "move", "complete": true, "stopped_by": null,
        "layouts": 65_880, "components": 898, "largest": 25_955, "solvable_layouts": 53_954,
        "distance": 93, "count": 2, "piece_sets": 1, "position_distances": [93, 93, 92],
    });
    assert_fields(&result, expected);
    assert_eq!(counts(&result["histogram"]).iter().sum::<u64>(), 53_954);
    assert!(result.get("diameter").is_none() && result.get("minimal").is_none());
    assert_eq!(pipe(&strings(&result["positions"])[0], "solve - --json").json()["length"], 93);
}

#[test]
fn text_gives_the_headline_and_the_boards() {
    run("census bickford-4x4 --diameter --metric step")
        .exits(0)
        .prints("bickford-4x4: 16,968 layouts; the hardest needs 181 steps")
        .prints("largest component    9,591")
        .prints("diameter  ")
        .prints("Farthest from the goal");
}

#[test]
fn a_puzzle_without_a_goal_has_only_components() {
    let result = run("census blocks:aa./... --json").exits(0).json();
    let expected =
        json!({"layouts": 4, "components": 1, "solvable_layouts": null, "distance": null});
    assert_fields(&result, expected);
    run("census blocks:aa./... -o out").exits(2).says("no goal");
}

#[test]
fn a_locked_piece_may_lie_in_any_row() {
    // The red car has 30 places and so has the other, and 100 of the pairs cross.
    let result = run(&format!("census rush:{EASY_RUSH} --json")).exits(0).json();
    assert_fields(&result, json!({"layouts": 800, "components": 36, "metric": "slide"}));
    let hardest = &strings(&result["positions"])[0];
    assert_eq!(pipe(hardest, "solve - --json").json()["length"], result["distance"]);
}

#[test]
fn csv_has_a_row_for_each_set_of_pieces() {
    let expected = r#"pieces,empty,layouts,components,largest,solvable_layouts,solvable_components,distance,count
"1 A; 0 1x1",2,3,1,3,3,1,1,2
"1 A; 1 1x1",1,6,2,3,3,1,1,1
"1 A; 2 1x1",0,3,3,1,1,1,0,1
"#;
    let printed = run(&format!("census {BLOCKED} --vary --metric move --csv -")).exits(0).stdout;
    assert_eq!(printed, expected);
}

#[test]
fn the_output_file_is_a_list_of_puzzles_that_solve_confirms() {
    let sandbox = Sandbox::new();
    let result = sandbox.run("census bickford-4x4 -o all --json").exits(0).json();
    let solved = sandbox.run("solve all --json").exits(0).json_lines();
    assert_eq!(result["solvable_components"], solved.len());
    let lengths = Vec::from_iter(solved.iter().map(|it| it["length"].as_u64().unwrap()));
    assert!(lengths[0] == 132 && lengths.is_sorted_by(|first, second| first >= second));

    sandbox.run("census bickford-4x4 -o hard --min-distance 5").exits(0);
    let hard = sandbox.read("hard");
    assert!(sandbox.read("all").starts_with(&hard) && hard.contains("; 132 moves from the goal"));
    assert_eq!(hard.matches("format:").count(), lengths.iter().filter(|&&it| it >= 5).count());
    sandbox.run("census bickford-4x4 -o hard --min-distance 133").exits(0);
    assert_eq!(sandbox.read("hard"), "");
}

#[test]
fn the_rush_hour_universe_is_written_as_a_database() {
    let sandbox = Sandbox::new();
    let result = sandbox.run("census rush:4x4 -o db --json").exits(0).json();
    let expected = json!({
        "layouts": 9_304, "components": 880, "solvable_components": 493, "minimal": 32,
        "distance": 7, "piece_sets": null,
    });
    assert_fields(&result, expected);
    let (database, graphs) = (sandbox.read("db"), sandbox.run("enumerate db --json").json_lines());
    assert_eq!((database.lines().count(), graphs.len()), (32, 32));
    for (line, graph) in database.lines().zip(graphs) {
        let (moves, size) = (graph["optimal"].as_u64().unwrap(), &graph["states"]);
        assert_eq!(line, format!("{moves:02} {} {size}", &line[3..19]));
    }
}

#[test]
fn threads_and_symmetry_change_no_byte_of_the_files() {
    let sandbox = Sandbox::new();
    let files = ["--threads 1", "--threads 3", "--symmetry off"].map(|flags| {
        sandbox.run(&format!("{VARIED} -o out --csv table {flags}")).exits(0);
        (sandbox.read("out"), sandbox.read("table"))
    });
    assert!(files[0] == files[1] && files[0] == files[2] && !files[0].0.is_empty());
}

#[test]
fn a_stopped_census_claims_nothing() {
    for (flag, limit) in [("--time-limit 0", "time"), ("--max-depth 20", "depth")] {
        let result = run(&format!("census klotski --diameter --json {flag}")).exits(3).json();
        assert_fields(&result, json!({"complete": false, "stopped_by": limit}));
        for field in ["components", "largest", "distance", "count", "positions", "diameter"] {
            assert_eq!(result.get(field), Some(&json!(null)), "{field}");
        }
    }
}

#[test]
fn a_universe_that_cannot_fit_is_refused_with_its_size() {
    run("census blocks:ABCD/EFGH/IJ../....,JIHG/FEDC/BA../.... --memory 1G")
        .exits(2)
        .says("has 29,059,430,400 layouts")
        .says("give --memory ");
}

#[test]
fn min_empty_bounds_the_counting_of_a_large_board() {
    let rows = ["AAbbcd..", "AA..c..."].into_iter().chain(["........"; 6]);
    let board = Vec::from_iter(rows).join("/");
    let goal = ["........"; 6].join("/") + "/......AA/......AA";
    let found =
        run(&format!("census blocks:{board},{goal} --vary --min-empty 58 --memory 48MiB --json"));
    assert_fields(&found.exits(0).json(), json!({"piece_sets": 5, "layouts": 94_675}));
}

#[test]
fn a_census_that_never_began_changes_no_file() {
    let sandbox = Sandbox::new().with("records", "old").with("sets", "old");
    sandbox.run("census klotski -o records --csv sets --time-limit 0").exits(3);
    assert_eq!([sandbox.read("records"), sandbox.read("sets")], ["old", "old"]);
}

#[test]
fn two_spellings_of_a_new_file_are_one_place() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("below")).unwrap();
    sandbox.run("census klotski -o below/../same --csv same").exits(2).says("cannot both go to");
}

#[test]
fn the_smallest_database_reads_back() {
    let lines = run("census rush:3x3 -o -").exits(0).stdout;
    assert_eq!(pipe(lines, "solve - --json").exits(0).json()["length"], 1);
}

#[test]
fn flags_that_do_not_apply_are_refused() {
    for (arguments, message) in [
        ("bloxorz:1", "not of bloxorz"),
        ("klotski --walls 1", "--walls is for"),
        ("klotski --min-empty 2", "--vary"),
        ("klotski --vary --min-empty 17", "no set of these pieces"),
        ("klotski --symmetry full", "--symmetry full"),
        ("klotski --json -o -", "standard output"),
        ("klotski -o same --csv ./same", "cannot both go to"),
        ("rush:4x5", "not square"),
        ("rush:4x4 --vary", "cannot be varied"),
        ("rush:4x4 --diameter", "diameter"),
    ] {
        run(&format!("census {arguments}")).exits(2).says(message);
    }
}

/// Signals a census once it has written more records than it buffers. Nobody reads the rest until
/// then, so it cannot have finished.
fn signal_midway(sandbox: &Sandbox, signal: Signal) -> Outcome {
    let arguments = format!("{VARIED} -o - --work-dir work --checkpoint-every 0");
    let mut child = sandbox.command(&arguments).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut vec![0; 200_000]).unwrap();
    kill(Pid::from_raw(child.id().try_into().unwrap()), signal).unwrap();
    Outcome::of(child)
}

#[test]
fn no_record_is_lost_or_doubled_after_a_kill_or_an_interrupt() {
    let whole = run(&format!("{VARIED} -o -")).exits(0).stdout;
    for signal in [SIGKILL, SIGINT] {
        let sandbox = Sandbox::new().with("out", "left by the run that was killed");
        assert_eq!(signal_midway(&sandbox, signal).code, (signal == SIGINT).then_some(130));
        for _ in 0..2 {
            let result = sandbox.run(&format!("{VARIED} -o out --work-dir work --json")).exits(0);
            assert!(result.json()["resumed_from"].as_u64() > Some(0));
            assert!(sandbox.read("out") == whole);
        }
    }
}

#[test]
fn a_work_directory_serves_one_census_and_shows_damage() {
    let sandbox = Sandbox::new();
    sandbox.run("census klotski -o out --work-dir work").exits(0);
    sandbox.run("census klotski --work-dir work").exits(2).says("records from distance 0");
    sandbox.run("census pennant -o out --work-dir work").exits(2).says("another puzzle");
    sandbox.run("hardest klotski --work-dir work").exits(2).says("another question");

    let (before, log) = (sandbox.read("out"), sandbox.path("work/statewave-00000000.keys"));
    let mut bytes = fs::read(&log).unwrap();
    bytes[40] ^= 1;
    fs::write(&log, bytes).unwrap();
    sandbox.run("census klotski -o out --work-dir work").exits(4).says("is damaged");
    assert_eq!(sandbox.read("out"), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_the_output_is_a_failure() {
    run("census klotski -o /dev/full").exits(4).says("cannot write /dev/full");
}

#[test]
fn a_census_of_shapes_gives_the_hardest_for_each_number_of_pieces() {
    let sandbox = Sandbox::new();
    let result = sandbox.run("census shapes:3x3 -o hard --min-distance 20 --json").exits(0).json();
    let hardest = [1, 2, 5, 10, 14, 22, 18, 13];
    assert_fields(
        &result,
        json!({"layouts": 13_329, "distance": 22, "hardest_by_pieces": hardest}),
    );
    let solved = sandbox.run("solve hard --json").exits(0).json_lines();
    assert_eq!(solved.iter().filter_map(|it| it["length"].as_u64()).max(), Some(22));
    run("census shapes:3x3").exits(0).prints("the hardest needs 22 moves");
}

#[test]
fn shapes_and_universes_that_cannot_be_are_refused() {
    run("census klotski --vary --shapes Q9").exits(2).says("`Q9`");
    run("census klotski --vary --shapes xxxxxx").exits(2).says("nowhere");
    let pentominoes = "1,2,I3,L3,O4,T4,L4,S4,F5,L5,N5,P5,T5,U5,V5,W5,X5,Y5,Z5";
    run(&format!("census klotski --vary --shapes {pentominoes}")).exits(2).says("kinds of piece");
    for spaced in ["'xx./ .xx'", "'1, x x/xxx'"] {
        let script = format!("\"$0\" census klotski --vary --shapes {spaced}");
        Sandbox::new().shell(&script).exits(2).says("has a space");
    }
    run("census shapes:5x5").exits(2).says("layouts");
    run("census shapes:1000x1000").exits(2).says("more than");
    run("census blocks:AB.,.AB --goals").exits(2).says("one");
}

#[test]
fn the_ends_of_the_diameter_and_each_goal_are_puzzles_that_solve_confirms() {
    let length = |puzzle: &serde_json::Value| {
        pipe(puzzle.as_str().unwrap(), "solve - --json").json()["length"].clone()
    };
    let result = run("census bickford-4x4 --diameter --goals --json").exits(0).json();
    assert_eq!(length(&result["diameter_puzzle"]), result["diameter"]);
    let goals = result["goals"].as_array().unwrap();
    assert_eq!(goals.iter().filter_map(|it| it["distance"].as_u64()).max(), Some(132));
    goals.iter().for_each(|it| assert_eq!(length(&it["position"]), it["distance"]));
}

#[test]
fn a_stopped_census_gives_the_hardest_so_far() {
    let arguments = "census klotski --vary --min-empty 2 --max-empty 2 --max-depth 30 --threads 1";
    let result = run(&format!("{arguments} --json")).exits(3).json();
    let best = &result["best_so_far"];
    let solved = pipe(best["position"].as_str().unwrap(), "solve - --json").json();
    assert_eq!((&solved["length"], &result["distance"]), (&best["distance"], &json!(null)));
    run(arguments).exits(3).prints("so far");
}
