//! The commands that do not search.

use serde_json::json;

use crate::harness::{CARD_1, CORRIDOR, Sandbox, assert_fields, pipe, run};

#[test]
fn verify_tells_illegal_from_unfinished() {
    let verify = |moves: &str, flags: &str| {
        let sandbox = Sandbox::new().with("puzzle", CORRIDOR).with("moves", moves);
        sandbox.run(&format!("verify puzzle moves --metric step {flags}"))
    };
    for (moves, code, solved, first_illegal, length) in [
        ("\u{feff}A:R\r\n\tA:R ", 0, true, None, 2),
        ("A:R", 1, false, None, 1),
        ("", 1, false, None, 0),
        ("A:R nonsense A:R", 1, false, Some(2), 1),
        ("A:R A:R A:R", 1, true, Some(3), 2),
    ] {
        let verdict = verify(moves, "--json").exits(code).json();
        assert_fields(&verdict, json!({"valid": code == 0, "solved": solved, "length": length}));
        assert_fields(&verdict, json!({"first_illegal": first_illegal, "metric": "step"}));
        assert_eq!(verdict["illegal_reason"].is_string(), first_illegal.is_some());
    }
    verify("A:R A:U", "").exits(1).prints("invalid: move 2, `A:U`");
    verify("A:R", "").exits(1).prints("not solved after 1 step");
}

#[test]
fn list_names_puzzles_that_can_be_shown() {
    let listings = run("list --json").exits(0).json_lines();
    let klotski = listings.iter().find(|listing| listing["name"] == "klotski").unwrap();
    assert_fields(klotski, json!({"kind": "blocks", "rows": 5, "columns": 4, "metric": "move"}));

    let table = run("list").exits(0).prints("Damien Clarke").stdout;
    assert_eq!(table.lines().count(), 1 + listings.len());
    for row in table.lines().skip(1) {
        run(&format!("show {}", row.split(' ').next().unwrap())).exits(0).prints("start");
    }
}

#[test]
fn show_draws_the_start_beside_the_goal() {
    run("show klotski").exits(0).prints("start   goal\naAAb    ....\n").prints("h..i    .AA.\n");
}

#[test]
fn svg_holds_users_text_as_text() {
    let sandbox = Sandbox::new().with("puzzle", "kind: blocks\nname: \"<b> & \\u0007co\"\n\n<&.\n");
    sandbox.run("show puzzle --svg board.svg").exits(0);
    let svg = sandbox.read("board.svg");
    assert!(svg.starts_with("<svg xmlns=") && svg.ends_with("</svg>\n"), "{svg}");
    for text in ["<title>&lt;b&gt; &amp; ␇co</title>", ">&lt;</text>", ">&amp;</text>"] {
        assert!(svg.contains(text), "no {text} in {svg}");
    }
}

#[test]
fn convert_keeps_the_puzzle() {
    for (arguments, length) in [
        ("code:1A9BF0C00", 81),
        (&format!("rush:{CARD_1} --to statewave"), 8),
        ("bloxorz:1 --to cells", 7),
    ] {
        let converted = run(&format!("convert {arguments}")).exits(0).stdout;
        assert_eq!(pipe(&converted, "solve - --json").exits(0).json()["length"], length);

        let sandbox = Sandbox::new();
        sandbox.run(&format!("convert {arguments} -o copy")).exits(0);
        assert_eq!(sandbox.read("copy"), converted);
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        run(&format!("completions {shell}")).exits(0).prints("checkpoint-every");
    }
}

#[test]
fn help_and_version_are_no_errors() {
    run("--help").exits(0).prints("hardest");
    run("solve --help").exits(0).prints("--work-dir");
    run("--version").exits(0).prints(env!("CARGO_PKG_VERSION"));
}
