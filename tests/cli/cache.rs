//! `solve` by iterative deepening, and its cache of pattern databases.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox, assert_fields, run};

/// The 88th of Korf's positions, which is hard enough for tables of six tiles. It needs 65 moves.
const HARD: &str =
    "solve tiles:4x4 --goal blank-first --start 15,2,12,11,14,13,9,5,1,3,8,7,0,10,6,4";
/// His 12th, which needs 45.
const EASY: &str =
    "solve tiles:4x4 --goal blank-first --start 14,1,9,6,4,8,12,5,7,2,3,0,10,11,13,15";

fn tables(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    sandbox.run(&format!("cache --json {flags}")).exits(0).json_lines()
}

#[test]
fn a_result_has_its_nodes_and_the_moves_of_breadth_first_search() {
    let [auto, table] =
        ["auto", "table"].map(|it| run(&format!("{EASY} --count --json --engine {it}")).json());
    assert_fields(
        &auto,
        json!({"engine": "ida", "length": 45, "moves": table["moves"], "solutions": table["solutions"]}),
    );
    assert!(auto["nodes"].as_u64() > Some(0) && auto["table_seconds"].is_f64());
    assert!(table.get("nodes").is_none());
    run(EASY).exits(0).prints("nodes generated").prints("ida engine");
    run(&format!("{EASY} --max-depth 43")).exits(3).prints("needs at least 44");
}

#[test]
fn what_iterative_deepening_cannot_do_is_refused() {
    run("solve klotski --engine ida").exits(2).says("needs a lower bound");
    run("solve tiles:3x3 --engine ida --work-dir w").exits(2).says("takes no work directory");
    for command in
        ["enumerate tiles:3x3", "hardest tiles:3x3", "census klotski", "table tiles:3x3 -o t"]
    {
        run(&format!("{command} --engine ida")).exits(2).says("for solve only");
    }
}

#[test]
fn tables_stay_within_the_cap() {
    let result = run(&format!("{HARD} --memory 40MiB --json")).exits(0).json();
    assert!(
        result["length"] == 65 && result["peak_memory_bytes"].as_u64() < Some(40 << 20),
        "{result}"
    );
}

#[test]
#[ignore = "slow"]
fn the_cache_is_filled_by_two_at_once_repaired_and_cleared() {
    let sandbox = Sandbox::new().with("blocked", "a file, where a folder is wanted");
    let solve = "solve cube:3x3x3 --json --start F2,R,U',F',U',B2,U,L2,U',R',U',L2,U";
    let solve = solve.replace(',', "\t");
    sandbox.run(&format!("{solve} --no-cache")).exits(0);
    let expected = sandbox.run(&format!("{solve} --cache-dir blocked/cache")).exits(0).json();
    assert!(!sandbox.path(".cache").exists());

    let both = [0; 2].map(|_| sandbox.command(&solve).spawn().unwrap());
    for child in both {
        assert_eq!(Outcome::of(child).exits(0).json()["moves"], expected["moves"]);
    }
    let cached = tables(&sandbox, "");
    let paths = Vec::from_iter(cached.iter().map(|table| table["path"].as_str().unwrap()));
    assert!(!paths.is_empty());
    sandbox.run(&format!("show {}", paths[0])).exits(0).prints("distance to the goal");

    // Zeros in place of entries would prune too little, and ones too much.
    let originals = Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()));
    for (path, original) in paths.iter().zip(&originals) {
        let mut damaged = original.clone();
        damaged[100..original.len() / 2].fill(0xFF);
        fs::write(path, damaged).unwrap();
    }
    assert_eq!(sandbox.run(&solve).exits(0).json()["moves"], expected["moves"]);
    assert!(paths.iter().zip(&originals).any(|(path, it)| fs::read(path).unwrap() == *it));

    fs::write(sandbox.path(".cache/statewave/notes.table"), "not one of its own").unwrap();
    sandbox.run("cache").exits(0).prints("pattern").prints("the limit is 8");
    sandbox.run("cache --clear").exits(0).prints("removed");
    assert!(
        tables(&sandbox, "").is_empty() && sandbox.path(".cache/statewave/notes.table").exists()
    );
}

#[test]
fn an_easy_position_leaves_no_cache() {
    let sandbox = Sandbox::new();
    sandbox.run(EASY).exits(0);
    assert!(
        tables(&sandbox, "").is_empty() && tables(&sandbox, "--cache-dir none --clear").is_empty()
    );
    assert!(!sandbox.path(".cache").exists());
}
