//! Depth, time and memory: exit 3, with the layers that are complete.

use std::fs;

use serde_json::json;

use crate::harness::{Outcome, Sandbox, assert_fields, counts, run, rush_list};

#[test]
fn a_depth_limit_keeps_the_first_layers() {
    let whole = counts(&run("enumerate klotski --json").exits(0).json()["layers"]);
    let result = run("enumerate klotski --max-depth 5 --json").exits(3).json();
    assert_fields(&result, json!({"complete": false, "stopped_by": "depth", "radius": null}));
    assert_fields(&result, json!({"layers": whole[..6], "states": whole[..6].iter().sum::<u64>()}));
    run("enumerate klotski --max-depth 5").exits(3).prints("stopped at the depth limit");

    let result = run("hardest klotski --max-depth 5 --json").exits(3).json();
    assert_fields(&result, json!({"distance": null, "dead": null, "positions": null}));
}

#[test]
fn a_depth_limit_bounds_the_whole_solution() {
    let result = run("solve klotski --max-depth 80 --json").exits(3).json();
    assert_fields(&result, json!({"solvable": null, "length": null, "lower_bound": 81}));
    run("solve klotski --max-depth 80").exits(3).prints("at least 81 moves");
    run("solve klotski --max-depth 81").exits(0).prints("solved in 81 moves");
}

#[test]
fn a_time_limit_stops_every_search() {
    for (command, seconds) in [("enumerate", 0.2), ("solve", 0.2), ("hardest", 0.0)] {
        let result = run(&format!("{command} climb-24 --time-limit {seconds} --json")).exits(3);
        assert_fields(&result.json(), json!({"complete": false, "stopped_by": "time"}));
    }
    run("enumerate klotski --time-limit 0").exits(3).prints("with 1 state within 0 moves");
}

#[test]
fn a_search_stops_under_the_cap_and_suggests_a_work_directory() {
    let outcome = run("enumerate climb-24 --memory 64MiB --threads 2 --json");
    let result = outcome.exits(3).says("--work-dir").json();
    assert_eq!(result["stopped_by"], "memory");
    let peak = result["peak_memory_bytes"].as_u64().unwrap();
    assert!((16 << 20..=64 << 20).contains(&peak), "{peak}");
}

#[test]
fn a_cap_that_is_too_small_names_one_that_does() {
    let least = run("solve simplicity --memory 1MiB").exits(2).least_cap_mib();
    let result = run(&format!("solve simplicity --memory {least}MiB --json")).exits(0).json();
    assert!(result["peak_memory_bytes"].as_u64().unwrap() <= least << 20, "{result}");
}

/// A cap includes the pages of the binary that the system has mapped, which differ between runs. So
/// the refused cap and the named one that are compared both come from one run.
#[test]
fn the_named_cap_is_near_one_that_is_too_small() {
    let capped = |mib| run(&format!("solve simplicity --memory {mib}MiB"));
    let excess = |cap| {
        let outcome = capped(cap);
        (outcome.code != Some(0)).then(|| outcome.exits(2).says("too little").least_cap_mib() - cap)
    };
    let least = capped(1).exits(2).least_cap_mib();
    let excesses = Vec::from_iter((1..least + 8).filter_map(excess));
    assert!(excesses.iter().any(|&mib| mib <= 3), "{excesses:?}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux enforces this limit")]
fn the_default_cap_fits_a_limit_on_the_address_space_or_the_data_size() {
    for limit in ["-v 150000", "-d 40000"] {
        let script = format!("ulimit {limit}; \"$0\" enumerate climb-24 --threads 2 --json");
        assert_eq!(Sandbox::new().shell(&script).exits(3).json()["stopped_by"], "memory");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux enforces this limit")]
fn advice_names_a_limit_that_would_lower_the_cap() {
    let limited =
        |flags| Sandbox::new().shell(&format!("ulimit -d 30000; \"$0\" enumerate {flags}"));
    limited("tiles:4x3 --threads 1").exits(3).says("MiB (with room for it under `ulimit");
    limited("tiles:4x3 --threads 1 --memory 1GiB").exits(3).says("--memory is lowered");
    assert!(!run("enumerate tiles:4x3 --memory 1MiB").stderr.contains("ulimit"));
}

#[test]
fn the_cap_covers_the_listed_positions() {
    run("enumerate klotski --top 30000 --threads 1 --memory 24MiB").exits(2).says("too little");
}

#[test]
fn the_cap_holds_when_a_state_has_thousands_of_successors() {
    let pieces = "abcdefghijklmn";
    let rows = format!("/{}", ".".repeat(32)).repeat(15);
    let board = format!("blocks:{pieces:.<32}{rows},{pieces:.>32}{rows}");
    let capped = |mib| run(&format!("enumerate {board} --threads 1 --memory {mib}MiB --json"));
    let cap = capped(1).exits(2).least_cap_mib() + 4;
    let result = capped(cap).exits(3).json();
    assert_fields(&result, json!({"stopped_by": "memory"}));
    assert!(result["peak_memory_bytes"].as_u64().unwrap() <= cap << 20);
}

/// Two reflections of polygons with these `sides`, which make a ring of states. The start is
/// `turns` from the goal.
fn ring(sides: &[usize], turns: usize) -> String {
    let reflection = |axis: usize| {
        let mut slots = Vec::new();
        for &side in sides {
            let first = slots.len() + 1;
            slots.extend((0..side).map(|slot| (first + (side + axis - slot) % side).to_string()));
        }
        slots.join(" ")
    };
    format!(
        "kind: permutation\nscramble: (A B){}\nSet S {} 1\nSolved\nEnd\n\
         Move A\nS\n{}\nEnd\nMove B\nS\n{}\nEnd\n",
        turns / 2,
        sides.iter().sum::<usize>(),
        reflection(0),
        reflection(1),
    )
}

/// The result of a command that must have finished under a cap of `mib`.
#[track_caller]
fn finished_under(mib: u64, outcome: Outcome) -> serde_json::Value {
    let result = outcome.exits(0).json();
    let peak = result["peak_memory_bytes"].as_u64().unwrap();
    assert!(peak <= mib << 20, "{peak} bytes under a cap of {mib} MiB");
    result
}

#[test]
fn thousands_of_thin_layers_fit_under_the_least_cap() {
    let sandbox = Sandbox::new().with("ring.tws", ring(&[3, 4, 5, 7, 11], 4620));
    let flags = "ring.tws --threads 1 --json --memory";
    let cap = sandbox.run(&format!("enumerate {flags} 1MiB")).exits(2).least_cap_mib() + 1;
    for (question, expected) in [
        ("solve --count", json!({"length": 4620, "solutions": "2"})),
        ("solve --work-dir work", json!({"length": 4620})),
        ("enumerate", json!({"radius": 4620, "states": 9240})),
    ] {
        let result = finished_under(cap, sandbox.run(&format!("{question} {flags} {cap}MiB")));
        assert_fields(&result, expected);
        if let Some(moves) = result["moves"].as_array() {
            assert!(moves.iter().eq(["A", "B"].iter().cycle().take(4620)));
        }
    }
}

#[test]
fn a_deep_search_on_bitmaps_keeps_few_files() {
    let sandbox = Sandbox::new();
    let solve = "solve hanoi:9,3 --engine bitmap --work-dir work --json";
    sandbox.run(&format!("{solve} --max-depth 500")).exits(3);
    assert!(fs::read_dir(sandbox.path("work")).unwrap().count() < 8);
    assert_eq!(sandbox.run(solve).exits(0).json()["length"], 511);
}

#[test]
fn a_search_stops_before_its_output_outgrows_the_cap() {
    let sandbox = Sandbox::new().with("ring.tws", ring(&[3, 4, 5, 7, 11], 4620));
    let solve = "solve ring.tws --boards --threads 1 --memory";
    let cap = sandbox.run(&format!("{solve} 1MiB")).exits(2).least_cap_mib();
    sandbox.run(&format!("{solve} {cap}MiB --work-dir work")).exits(3).says("raise --memory");
}

#[test]
fn each_remedy_for_bitmaps_that_do_not_fit_works() {
    for (question, remedies) in [("enumerate", 2), ("hardest", 2), ("solve", 1)] {
        let command = format!("{question} hanoi:7 --engine bitmap --json");
        let refusal = run(&format!("{command} --memory 1MiB")).exits(3);
        let offered = Vec::from_iter(refusal.stderr.split("give --memory ").skip(1));
        assert_eq!(offered.len(), remedies, "{}", refusal.stderr);
        for remedy in offered {
            let mib = remedy.split("MiB").next().unwrap().parse().unwrap();
            let disk = if remedy.contains("and add --work-dir") { "--work-dir work" } else { "" };
            finished_under(mib, run(&format!("{command} --memory {mib}MiB {disk}")));
        }
    }
}

#[test]
fn the_cap_that_a_census_names_works() {
    // One piece with room to roam needs few marks, but large buffers for its moves.
    let rows = format!("/{}", ".".repeat(32)).repeat(15);
    let census =
        format!("census blocks:{:.<32}{rows},{:.>32}{rows} --metric step --json", "A", "A");
    let cap = run(&format!("{census} --memory 1MiB")).exits(2).least_cap_mib();
    assert_eq!(finished_under(cap, run(&format!("{census} --memory {cap}MiB")))["layouts"], 512);
}

#[test]
fn a_list_under_too_small_a_cap_gets_one_error_whose_advice_works() {
    for length in [3, 30_000] {
        let sandbox = Sandbox::new().with("list.txt", rush_list(length).concat());
        let refusal = sandbox.run("solve list.txt --memory 1MiB").exits(2);
        assert_eq!(refusal.stderr.matches("too little").count(), 1, "{}", refusal.stderr);
        let cap = refusal.least_cap_mib();
        finished_under(
            cap,
            sandbox.run(&format!("solve list.txt --memory {cap}MiB --only 2 --json")),
        );
    }
}

#[test]
fn a_time_limit_stops_a_census_whose_layouts_have_a_thousand_moves() {
    let rows = format!("/{}", ".".repeat(22)).repeat(21);
    let board = format!("blocks:{:.<22}{rows},{:.>22}{rows}", "Ab", "A");
    let result = run(&format!("census {board} --time-limit 0.3 --json")).exits(3).json();
    assert_fields(&result, json!({"complete": false, "stopped_by": "time"}));
}

#[test]
fn solve_keeps_to_the_cap_with_hundreds_of_generators() {
    let far = Vec::from_iter((1..=32).map(|slot| (slot * 13 % 33).to_string())).join(",");
    let questions = [
        "reversals:45 --start r2-9".to_owned(),
        format!("reversals:32 --start {far} --engine ida --time-limit 2"),
    ];
    for question in questions {
        let result = run(&format!("solve {question} --memory 48MiB --threads 2 --json")).json();
        assert!(result["peak_memory_bytes"].as_u64().unwrap() <= 48 << 20, "{question}: {result}");
        assert_ne!(result["stopped_by"], "memory");
    }
}

#[test]
fn solve_deepens_where_breadth_first_search_has_no_room_to_begin() {
    let upside_down = Vec::from_iter((1..=60).rev().map(|it| it.to_string())).join(",");
    let flags = "--memory 32MiB --threads 16 --json";
    let result = run(&format!("solve pancake:60 --start {upside_down} {flags}")).exits(0).json();
    assert_fields(&result, json!({"engine": "ida", "length": 1}));
}

#[test]
fn solve_stops_where_memory_is_short_and_its_bounds_are_far_too_weak() {
    let question =
        "solve lrx:30 --start 2,2,1,2,1,1,1,1,1,2,1,2,1,1,2,1,2,2,2,1,2,1,1,2,2,2,1,1,2,2";
    let result = run(&format!("{question} --memory 48MiB --threads 2 --json")).exits(3);
    assert_fields(
        &result.says("--work-dir").json(),
        json!({"stopped_by": "memory", "solvable": null}),
    );
}

#[test]
fn solutions_are_counted_breadth_first_where_iterative_deepening_has_no_room() {
    let sandbox = Sandbox::new();
    let definition = "Set A 5 3;Set B 4 4;Solved;A;4 1 5 2 3;0 2 1 2 1;B;2 3 4 1;0 0 0 0;End;\
        Move P;A;1 3 2 4 5;0 1 0 0 0;B;4 3 1 2;3 1 2 1;End;\
        Move Q;A;1 2 4 3 5;0 0 1 0 0;B;3 1 4 2;1 3 1 2;End;\
        Move R;A;1 2 3 5 4;0 0 0 1 0;B;3 4 2 1;2 1 3 1;End;\
        Move S;A;5 2 3 4 1;0 0 0 0 1;B;2 4 1 3;1 2 1 3;End;";
    fs::write(sandbox.path("tws"), definition.replace(';', "\n")).unwrap();
    // The second search of the list begins by iterative deepening.
    fs::write(sandbox.path("starts"), "5 4 2 3 1 / 1 0 1 1 1 | 2 1 3 4 / 0 1 0 3\n".repeat(2))
        .unwrap();
    let question = "solve tws --starts starts --metric generator --count --memory 100MiB --json";
    let results = sandbox.run(question).exits(0).json_lines();
    assert_fields(&results[1], json!({"length": 20, "solutions": results[0]["solutions"]}));
}
