//! CSV, the files that results go to, and writes that fail.

use std::io;

use crate::harness::{CORRIDOR, Outcome, Sandbox, run};

const WRITERS: [&str; 3] = ["solve {} --csv", "convert {} -o", "show {} --svg"];

#[test]
fn csv_holds_the_table_and_replaces_an_old_file() {
    for (command, table) in [
        ("enumerate", "depth,states\n0,1\n1,2\n"),
        ("hardest", "distance,states\n0,1\n1,2\n"),
        ("solve", "number,move\n1,A:RR\n"),
    ] {
        let sandbox = Sandbox::new().with("puzzle", CORRIDOR).with("table", "old\n".repeat(99));
        sandbox.run(&format!("{command} puzzle --csv table")).exits(0).prints("table engine");
        assert_eq!(sandbox.read("table"), table);
        assert_eq!(sandbox.run(&format!("{command} puzzle --csv -")).exits(0).stdout, table);
    }
}

#[test]
fn csv_of_several_puzzles_names_each_as_text() {
    let level = |name: &str| format!("{{name: '{name}', data: ['N4 N0 N0 N1']}}");
    let levels = format!("[{}, {}]", level("=SUM(1,2)"), level("plain"));
    let table = Sandbox::new().with("levels", levels).run("solve levels --csv -").exits(0).stdout;
    let expected = "index,puzzle,number,move\n\
                    1,\"'=SUM(1,2)\",1,R\n1,\"'=SUM(1,2)\",2,R\n\
                    2,plain,1,R\n2,plain,2,R\n";
    assert_eq!(table, expected);
}

#[test]
fn an_unwritable_path_is_found_before_the_search() {
    let outcome = run("enumerate climb-24 --time-limit 5 --csv missing/table");
    assert_eq!(outcome.exits(2).says("cannot write missing/table").stdout, "");
}

#[test]
fn the_puzzle_is_never_overwritten() {
    let sandbox = Sandbox::new().with("puzzle", CORRIDOR);
    std::os::unix::fs::symlink("puzzle", sandbox.path("link")).unwrap();
    for writer in WRITERS {
        sandbox.run(&(writer.replace("{}", "puzzle") + " link")).exits(2).says("own file");
        let redirected = format!("\"$0\" {} puzzle < puzzle", writer.replace("{}", "-"));
        sandbox.shell(&redirected).exits(2).says("own file");
    }
    assert_eq!(sandbox.read("puzzle"), CORRIDOR);
}

#[test]
fn a_run_that_fails_on_bad_input_touches_no_file() {
    let sandbox = Sandbox::new().with("old", "precious");
    let unreadable = WRITERS.map(|writer| writer.replace("{}", "blocks:a.a"));
    let unanswerable = ["solve blocks:a.. --csv", "convert klotski --to cells -o"];
    for command in unreadable.iter().map(String::as_str).chain(unanswerable) {
        sandbox.run(&format!("{command} old")).exits(2);
        sandbox.run(&format!("{command} new")).exits(2);
    }
    assert_eq!(sandbox.read("old"), "precious");
    assert!(!sandbox.path("new").exists());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in ["solve klotski -q", "hardest bloxorz:all -q", "list", "completions zsh", "-h"]
    {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let sandbox = Sandbox::new();
        let outcome = Outcome::of(sandbox.command(arguments).stdout(writer).spawn().unwrap());
        assert_eq!(outcome.exits(0).stderr, "", "{arguments}");
    }
}

#[test]
fn any_other_failed_write_is_exit_4() {
    let without_room =
        |arguments| Sandbox::new().shell(&format!("ulimit -f 0; \"$0\" {arguments}"));
    without_room("solve klotski > out").exits(4).says("cannot write to standard output");
    without_room("convert klotski -o out").exits(4).says("cannot write out");
    without_room("solve klotski --csv out").exits(4).says("cannot write out").prints("81 moves");
}
