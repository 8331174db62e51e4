//! `bench`. No test here depends on how long anything takes.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{CORRIDOR, Sandbox, assert_fields, pipe, run, rush_list};

const ONCE: &str = "--threads 1 --repeats 1 --no-bounds";

fn number(object: &Value, name: &str) -> f64 {
    object[name].as_f64().unwrap_or_else(|| panic!("no `{name}` in {object}"))
}

fn list<'a>(object: &'a Value, name: &str) -> &'a [Value] {
    object[name].as_array().unwrap()
}

#[test]
fn figures_follow_from_the_times() {
    let result = run("bench klotski --threads 4,2,4 --no-bounds --json").exits(0).json();
    assert_fields(&result, json!({"schema": 1, "repeats": 3, "complete": true, "bounds": []}));
    let runs = list(&result, "runs");
    assert_eq!(runs.len(), 2);
    for (run, threads) in runs.iter().zip([2, 4]) {
        let is_over = f64::from(threads) > number(&result, "cpus");
        assert_fields(run, json!({"threads": threads, "oversubscribed": is_over}));
        assert_fields(run, json!({"states": 25_955, "engine": "table", "baseline_threads": 2}));
        let is_near = |name, expected: f64| (number(run, name) / expected - 1.0).abs() < 1e-9;
        let speedup = number(&runs[0], "seconds") / number(run, "seconds");
        assert!(is_near("speedup", speedup), "{run}");
        assert!(is_near("efficiency", speedup * 2.0 / f64::from(threads)), "{run}");
        assert!(is_near("states_per_second", 25_955.0 / number(run, "seconds")), "{run}");
        for name in ["seconds", "speedup", "efficiency", "cpu_seconds", "peak_memory_bytes"] {
            let spread = ["_min", "", "_max"].map(|end| number(run, &format!("{name}{end}")));
            assert!(spread[0] > 0.0 && spread.is_sorted(), "`{name}` of {run}");
        }
        // No layer is wide enough to share.
        assert_fields(run, json!({"serial_share": 1.0, "expand_share": 0.0}));
    }
}

#[test]
fn both_engines_are_taken_apart() {
    for (puzzle, engine) in [("pancake:8", "table"), ("hanoi:11 --max-depth 5", "bitmap")] {
        let flags = format!("--engine {engine} --threads 1 --repeats 1 --no-bounds --json");
        let result = run(&format!("bench {puzzle} {flags}")).exits(0).json();
        let run = &result["runs"][0];
        assert_fields(run, json!({"engine": engine, "disk_share": 0.0}));
        let shares = ["expand", "settle", "waiting", "serial"];
        let shares = shares.map(|part| number(run, &format!("{part}_share")));
        assert!(shares[0] > 0.0 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{run}");
    }
}

#[test]
fn a_bound_obeys_amdahls_law() {
    let flags = "--engine table --threads 2 --repeats 1 --cores 1,8 --json";
    let result = run(&format!("bench pancake:8 {flags}")).exits(0).json();
    assert!(number(&result["runs"][0], "settle_share") > 0.0, "{result}");
    let [one, eight] = list(&result, "bounds") else { panic!("{result}") };
    assert!(number(one, "speedup") <= 1.0 + 1e-9, "{one}");
    let serial = number(eight, "serial_fraction");
    assert!(number(eight, "speedup") <= 1.0 / (serial + (1.0 - serial) / 8.0) + 1e-9, "{eight}");
    assert!(serial > 0.0 && number(eight, "tasks") > number(eight, "barriers"), "{eight}");
}

#[test]
fn both_engines_give_one_signature() {
    let [table, bitmap] = ["table", "bitmap"]
        .map(|engine| run(&format!("bench hanoi:6 --engine {engine} {ONCE} --json")).json());
    assert_eq!(table["signature"].as_str().unwrap(), bitmap["signature"]);
}

#[test]
fn the_signature_tells_depth_tables_of_one_size_apart() {
    let [step, slide] = ["step", "move"]
        .map(|metric| run(&format!("bench klotski --metric {metric} {ONCE} --json")).json());
    assert_eq!(step["runs"][0]["states"], slide["runs"][0]["states"]);
    assert_ne!(step["signature"], slide["signature"]);
}

#[test]
fn the_standard_set_covers_both_engines() {
    let result = run(&format!("bench --max-depth 2 {ONCE} --json")).exits(0).json();
    let engines = Vec::from_iter(list(&result, "runs").iter().map(|run| &run["engine"]));
    assert_eq!(engines, ["table", "table", "bitmap", "bitmap"]);
}

#[test]
fn tables_mark_threads_beyond_the_cpus_and_label_the_bound() {
    run("bench klotski --threads 1,1000 --repeats 2 --cores 16 --memory 8GiB")
        .exits(0)
        .prints("25,955 states")
        .prints("*1000")
        .prints("* More threads than")
        .prints("ignores memory bandwidth")
        .prints("gave the same counts");
}

#[test]
fn files_keep_a_name_as_text() {
    let sandbox = Sandbox::new().with("p", format!("name: =<b>,&\n{CORRIDOR}"));
    sandbox.run("bench p --threads 1,2 --repeats 1 --cores 4 --csv c --svg s").exits(0);
    let (csv, svg) = (sandbox.read("c"), sandbox.read("s"));
    let lines = Vec::from_iter(csv.lines());
    assert!(lines[0].starts_with("puzzle,index,metric,engine,threads,") && csv.contains("bound_4"));
    assert!(lines.len() == 3 && lines[2].starts_with("\"'=<b>,&\",,"), "{csv}");
    assert!(svg.contains(">=&lt;b&gt;,&amp;<") && !svg.contains("NaN") && !svg.contains("inf"));
}

#[test]
fn a_list_can_come_from_standard_input() {
    let result = pipe(rush_list(2).concat(), &format!("bench - {ONCE} --json")).exits(0).json();
    assert_fields(&result["runs"][0], json!({"index": 1, "states": 1247}));
    assert_fields(&result["runs"][1], json!({"index": 2, "states": 23}));
    pipe(rush_list(1001).concat(), "bench -").exits(2).says("--only");
}

#[test]
fn a_work_directory_is_timed_and_left_as_it_was() {
    let sandbox = Sandbox::new().with("mine", "kept");
    let result = sandbox.run(&format!("bench klotski --work-dir . {ONCE} --json")).exits(0).json();
    assert!(number(&result["runs"][0], "disk_share") > 0.0);
    assert_eq!(fs::read_dir(sandbox.path(".")).unwrap().count(), 1);
}

#[test]
fn a_bound_that_does_not_fit_is_left_out() {
    let arguments = "bench klotski --threads 1 --repeats 1 --cores 256 --memory 64MiB --json";
    let result = run(arguments).exits(0).says("no bound for 256 cores").json();
    assert_fields(&result["bounds"][0], json!({"cores": 256, "speedup": null}));
}

#[test]
fn puzzles_before_a_failure_are_reported() {
    let outcome = run(&format!("bench hanoi:3 bloxorz:1 --engine bitmap {ONCE} --json"));
    let result = outcome.exits(2).says("perfect ranking").json();
    assert_eq!((list(&result, "runs").len(), &result["complete"]), (1, &json!(false)));
    run(&format!("bench hanoi:16 --engine bitmap --memory 64MiB {ONCE}")).exits(3).says("not fit");
}

#[test]
fn bad_input_is_refused_before_any_run() {
    let sandbox = Sandbox::new().with("p", CORRIDOR);
    for arguments in [
        "--threads 0",
        "--threads 1,,2",
        "--repeats 0",
        "--cores 5000",
        "--engine table",
        "p klotsky",
        "p --metric quarter",
        "p --json --csv -",
        "p --csv out --svg out",
        "p --csv out --svg ./out",
        "klotski p --svg p",
        "p --svg missing/plot.svg",
        "--trial",
        "--budget -1",
        "--compare p",
        "--compare p p",
        "--compare p missing",
    ] {
        assert_eq!(sandbox.run(&format!("bench {arguments}")).exits(2).stdout, "", "{arguments}");
    }
    assert_eq!(sandbox.read("p"), CORRIDOR);
}

#[test]
fn the_machine_and_its_bandwidth_are_recorded() {
    let result = run("bench klotski --threads 1,2 --repeats 1 --no-bounds --pin --json").exits(0);
    let result = result.says("too small to measure 2 threads").json();
    assert_fields(&result, json!({"pinned": true, "score": null, "budget": null}));
    assert!(result["noisy"].is_boolean() && result["date"].as_str().unwrap().ends_with('Z'));
    for name in ["sockets", "cores", "threads_per_core", "numa_nodes", "memory_bytes"] {
        assert!(number(&result["machine"], name) >= 1.0);
    }
    for (run, bandwidth) in list(&result, "runs").iter().zip(list(&result, "bandwidth")) {
        assert_fields(
            bandwidth,
            json!({"threads": run["threads"], "bytes_per_second": run["bandwidth"]}),
        );
        assert!(number(run, "bandwidth") > 0.0);
    }
}

#[test]
fn a_budget_cuts_a_search_and_says_so() {
    let result =
        run("bench hanoi:24 --engine table --threads 1,2 --budget 0 --json").exits(0).json();
    assert_fields(
        &result["runs"][0],
        json!({"max_depth": 1, "threads": 2, "samples": 1, "states": 4}),
    );
    let sizing = result["sizing"].to_string();
    assert!(
        sizing.contains("only to depth 1") && sizing.contains("not run on 1 thread"),
        "{sizing}"
    );
    assert_eq!(run("bench --budget 0 --json").exits(0).json()["score"], Value::Null);
}

#[test]
fn a_search_that_is_cut_keeps_its_engine() {
    let result = run("bench hanoi:13 --threads 2 --budget 0 --json").exits(0).json();
    assert_fields(&result["runs"][0], json!({"max_depth": 1, "engine": "bitmap"}));
}

#[test]
#[ignore = "it takes several seconds"]
fn the_standard_set_has_a_score() {
    let result =
        run(&format!("bench --budget 100000 --memory 64MiB {ONCE} --json")).exits(0).json();
    assert!(number(&result, "score") > 0.0);
}

#[test]
fn runs_of_the_same_work_are_compared_and_others_are_refused() {
    let sandbox = Sandbox::new();
    let save = |name: &str, arguments: &str| {
        let result = sandbox.run(&format!("bench {arguments} {ONCE} --json")).exits(0).json();
        fs::write(sandbox.path(name), result.to_string()).unwrap();
        result
    };
    let mut released = save("a", "klotski hanoi:5");
    save("step", "klotski --metric step");
    save("cut", "klotski --max-depth 9");
    save("unfolded", "klotski --symmetry off");
    let mut spilled = released.clone();
    spilled["runs"] = json!([released["runs"][0]]);
    spilled["runs"][0]["spilled_bytes"] = json!(4096);
    fs::write(sandbox.path("spilled"), spilled.to_string()).unwrap();

    // The first release wrote none of these fields.
    let added =
        ["date", "machine", "bandwidth", "noisy", "score", "symmetry", "max_depth", "samples"];
    let mut klotski = released["runs"][0].clone();
    for name in ["states_per_second", "states_per_second_min", "states_per_second_max"] {
        klotski[name] = json!(2.0 * number(&klotski, name));
    }
    for object in [&mut released, &mut klotski] {
        object.as_object_mut().unwrap().retain(|name, _| !added.contains(&name.as_str()));
    }
    released["runs"] = json!([klotski]);
    fs::write(sandbox.path("<old>"), released.to_string()).unwrap();

    let compared = sandbox.run("bench --compare a <old> --svg plot").exits(0);
    compared.prints("25,955 states").prints(" 2.00\n").prints("different work: a has hanoi:5");
    assert!(sandbox.read("plot").contains("klotski in &lt;old&gt;"));
    for other in ["step", "cut", "unfolded", "spilled"] {
        assert_eq!(
            sandbox
                .run(&format!("bench --compare a {other}"))
                .exits(2)
                .says("different work")
                .stdout,
            ""
        );
    }
}
