//! Work directories, as the real binary leaves and finds them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Outcome, Sandbox, assert_fields, run};

const MANIFEST: &str = "work/statewave-manifest.json";

/// The fields of a result that every complete run must agree on.
fn answer(outcome: Outcome) -> Value {
    let mut result = outcome.exits(0).json();
    let varying =
        "seconds threads classes symmetry_order peak_memory_bytes spilled_bytes resumed_from";
    varying.split(' ').for_each(|field| _ = result.as_object_mut().unwrap().remove(field));
    result
}

fn contents(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// A sandbox whose `work` holds `enumerate klotski` up to depth 40.
fn half_done() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("enumerate klotski --work-dir work --max-depth 40").exits(3);
    sandbox
}

#[test]
fn a_process_killed_at_random_moments_resumes() {
    let mut random = 0x2545_F491_4F6C_DD1D_u64;
    for question in ["enumerate super-compo", "solve century --count", "hardest bloxorz:23"] {
        let sandbox = Sandbox::new();
        let command = format!("{question} --json --work-dir work --checkpoint-every 0");
        // The waits lengthen, so that the first kills land in the set-up and the last run finishes.
        let mut kills = 0;
        loop {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let mut child =
                sandbox.command(&format!("{command} --threads {}", 1 + kills % 3)).spawn().unwrap();
            thread::sleep(Duration::from_micros((random >> 33) % (1 + 3000 * kills)));
            child.kill().unwrap();
            let outcome = Outcome::of(child);
            if outcome.code.is_some() {
                outcome.exits(0);
                break;
            }
            kills += 1;
        }
        assert!(kills > 0);
        assert_eq!(answer(sandbox.run(&command)), answer(run(&format!("{question} --json"))));
    }
}

#[test]
#[ignore = "slow"]
fn a_layer_beyond_the_cap_goes_to_disk_with_few_descriptors() {
    let sandbox = Sandbox::new();
    let wide = "enumerate wide-246m --metric step --max-depth 48 --threads 2 --json";
    let cap = run(&format!("{wide} --memory 1MiB")).exits(2).least_cap_mib() + 5;
    sandbox.run(&format!("{wide} --memory {cap}MiB")).exits(3).says("--work-dir");
    let script = format!("ulimit -n 64 && \"$0\" {wide} --memory {cap}MiB --work-dir work");
    let spilled = sandbox.shell(&script).exits(3).json();
    assert_fields(&spilled, json!({"stopped_by": "depth", "layers": run(wide).json()["layers"]}));
    assert!(spilled["spilled_bytes"].as_u64().unwrap() > 0);
    assert!(spilled["peak_memory_bytes"].as_u64().unwrap() <= cap << 20);
}

#[test]
#[ignore = "slow"]
fn a_solve_that_keeps_a_thousand_layers_needs_few_descriptors() {
    let script = "ulimit -n 32 && \"$0\" solve maxi-ma --work-dir work --checkpoint-every 0 --json";
    assert_fields(&Sandbox::new().shell(script).exits(0).json(), json!({"length": 683}));
}

#[test]
fn a_finished_search_keeps_only_its_answer_and_the_users_files() {
    let sandbox = half_done().with("work/notes.txt", "mine").with("work/statewave-1.keys", "mine");
    let first = sandbox.run("enumerate klotski --work-dir work --json");
    assert_fields(&first.json(), json!({"resumed_from": 40, "spilled_bytes": 0}));
    let names = ["notes.txt", "statewave-1.keys", "statewave-manifest.json", "statewave.lock"];
    assert!(contents(&sandbox.path("work")).keys().map(|path| path.file_name().unwrap()).eq(names));
    let again = sandbox.run("enumerate klotski --work-dir work --json --time-limit 0");
    assert_eq!(answer(again), answer(first));
}

#[test]
fn another_search_is_refused_and_changes_nothing() {
    let sandbox = half_done();
    let before = contents(&sandbox.path("work"));
    for (command, reason) in [
        ("enumerate pennant", "another puzzle"),
        ("enumerate klotski --metric step", "another puzzle or metric"),
        ("enumerate blocks:aAAb/aAAb/cdde/cfge/h..i,..../..../..../AA../AA..", "another puzzle"),
        ("enumerate klotski --symmetry full", "another question"),
        ("enumerate klotski --top 3", "`enumerate` with the top 10 positions"),
        ("solve klotski", "another question"),
    ] {
        sandbox.run(&format!("{command} --work-dir work")).exits(2).says(reason);
        assert_eq!(contents(&sandbox.path("work")), before);
    }
}

#[test]
fn a_goal_that_names_other_pieces_is_another_puzzle() {
    // The keys and the goal are the same, but named pieces are not mirror images of each other.
    let (sandbox, start) = (Sandbox::new(), "enumerate blocks:aa..bb/a....b/....../......");
    let flags = "--work-dir work --max-depth 2";
    sandbox.run(&format!("{start},....../....../xx..yy/x....y {flags}")).exits(3);
    sandbox
        .run(&format!("{start},....../....../aa..bb/a....b {flags}"))
        .exits(2)
        .says("another puzzle");
}

#[test]
fn a_newer_format_is_refused_and_changes_nothing() {
    let sandbox = half_done().with(MANIFEST, r#"{"format": 3, "of": "the future"}"#);
    let before = contents(&sandbox.path("work"));
    sandbox.run("enumerate klotski --work-dir work").exits(2).says("newer format 3");
    assert_eq!(contents(&sandbox.path("work")), before);
}

#[test]
fn a_directory_in_use_is_refused_and_changes_nothing() {
    let sandbox = half_done();
    let before = contents(&sandbox.path("work"));
    let lock = fs::File::open(sandbox.path("work/statewave.lock")).unwrap();
    lock.lock().unwrap();
    sandbox.run("enumerate klotski --work-dir work").exits(2).says("in use");
    assert_eq!(contents(&sandbox.path("work")), before);
}

#[test]
fn damage_to_any_file_is_named() {
    let sandbox = half_done();
    let files = contents(&sandbox.path("work"));
    assert_eq!(files.values().filter(|bytes| !bytes.is_empty()).count(), 2);
    for (path, good) in files.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        let flipped = (0..40).map(|part| {
            let mut bytes = good.clone();
            bytes[good.len() * part / 40] ^= 1 << (part % 8);
            Some(bytes)
        });
        let cut = [0, good.len() / 2, good.len() - 1].map(|len| Some(good[..len].to_vec()));
        for bad in flipped.chain(cut).chain([None]) {
            bad.map_or_else(|| fs::remove_file(path), |bytes| fs::write(path, bytes)).unwrap();
            let name = path.file_name().unwrap().to_str().unwrap();
            sandbox.run("enumerate klotski --work-dir work").exits(4).says(name).says("damaged");
        }
        fs::write(path, good).unwrap();
    }
    sandbox.run("enumerate klotski --work-dir work").exits(0).prints("25,955");
}

#[test]
fn a_failed_write_leaves_a_checkpoint_that_resumes() {
    let sandbox = Sandbox::new();
    let search = "enumerate roomy-4x5 --engine table --json";
    let script = format!("ulimit -f 40 && \"$0\" {search} --work-dir work --checkpoint-every 0");
    sandbox.shell(&script).exits(4).says("cannot write").says("too large");
    let resumed = sandbox.run(&format!("{search} --work-dir work"));
    assert!(resumed.json()["resumed_from"].as_u64().unwrap() > 0);
    assert_eq!(answer(resumed), answer(run(search)));
}

#[test]
fn each_of_several_puzzles_has_a_subdirectory() {
    let sandbox = Sandbox::new();
    sandbox.run("solve bloxorz:all --work-dir work --max-depth 20").exits(3);
    assert!(sandbox.path("work/33/statewave-manifest.json").exists());
    let results = sandbox.run("solve bloxorz:all --work-dir work --json").exits(0).json_lines();
    assert_fields(&results[32], json!({"resumed_from": 20, "length": 65}));
}

/// The directories in `format-1` were written by the first release. They are never written again:
/// a change that breaks this test needs a new format version and a migration.
#[test]
fn work_directories_of_format_1_resume() {
    for (fixture, question, depth) in [
        ("enumerate", "enumerate klotski", 30),
        ("solve", "solve century-and-a-half --metric step --count", 16),
        ("hardest", "hardest bloxorz:7", 50),
        ("finished", "solve bloxorz:10 --count", 57),
        ("tiles", "enumerate tiles:4x2 --engine bitmap", 12),
        ("hanoi", "hardest hanoi:6 --engine bitmap", 8),
        ("permutation", "enumerate burnt-pancake:5 --engine bitmap", 4),
        ("census", "census bickford-4x4 --vary --min-empty 9", 9),
    ] {
        check_fixture(&format!("format-1/{fixture}"), question, depth);
    }
}

/// That release numbered identical pieces in another way, and folded no permutation puzzle.
#[test]
fn work_directories_of_format_1_resume_for_identical_pieces() {
    check_fixture("format-1/coset-bitmap", "hardest coset.tws --engine bitmap", 9);
    check_fixture("format-1/coset-table", "enumerate coset.tws --engine table", 9);
}

/// Those in `format-2` have logs, and are never written again either.
#[test]
fn work_directories_of_format_2_resume() {
    check_fixture("format-2/enumerate", "enumerate hanoi:11,3", 1100);
    check_fixture("format-2/solve", "solve hanoi:9,3 --count", 500);
    check_fixture("format-2/solve-bitmap", "solve hanoi:9,3 --engine bitmap", 300);
    check_fixture("format-2/bitmap-shares", "enumerate hanoi:9 --engine bitmap", 12);
    check_fixture("format-2/census-shapes", "census shapes:3x3", 55);
}

/// Checks that a copy of `fixture` resumes from `depth`, and gives the answer to `question`.
fn check_fixture(fixture: &str, question: &str, depth: usize) {
    let sandbox = Sandbox::new().with("coset.tws", include_str!("format-1/coset.tws"));
    fs::create_dir(sandbox.path("work")).unwrap();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli").join(fixture);
    for (path, bytes) in contents(&stored) {
        fs::write(sandbox.path("work").join(path.file_name().unwrap()), bytes).unwrap();
    }
    let resumed = sandbox.run(&format!("{question} --work-dir work --json"));
    assert_fields(&resumed.json(), json!({"resumed_from": depth}));
    assert_eq!(answer(resumed), answer(sandbox.run(&format!("{question} --json"))));
}
