//! `report`, as far as its text shows. tests/browser/report.test.js runs the page.

use crate::harness::{BLOCKED, Outcome, Sandbox, pipe, run};

fn page(puzzle: &str) -> Outcome {
    run(&format!("report {puzzle} -o -")).exits(0)
}

#[test]
fn the_page_holds_the_known_figures_and_needs_no_other_file() {
    let page = page("quzzle")
        .prints("<strong>888</strong>")
        .prints("<dt>Shortest solution</dt><dd><strong>84 moves</strong>")
        .prints("<dt>Radius</dt><dd><strong>90 moves</strong>")
        .prints("Hardest positions")
        .prints("<canvas");
    assert!(["http:", "https:", " src=", "\nimport "].iter().all(|it| !page.stdout.contains(it)));
}

#[test]
fn the_page_is_the_same_however_the_search_is_run() {
    let expected = page("hanoi:4 --threads 1 --engine table").stdout;
    for flags in ["--threads 3 --engine bitmap", "--symmetry off --work-dir work"] {
        assert!(page(&format!("hanoi:4 {flags}")).stdout == expected, "{flags}");
    }
}

#[test]
fn a_puzzle_with_nothing_to_play_says_why() {
    page("blocks:a.").prints("has no goal").prints("Deepest positions");
    page(BLOCKED).prints("There is no solution").prints("3 dead states");
    page("tiles:2x2 --start 2,1,3,0")
        .prints("tiles, 2x2, 3 tiles; goal: the tiles in order, blank last")
        .prints("There is no solution: the start and the goal differ in parity");
    page("blocks:A,A").prints("already solved");
}

#[test]
fn the_goal_is_drawn_whether_or_not_it_can_be_reached() {
    for puzzle in ["hanoi:3", "quzzle", BLOCKED] {
        page(puzzle).prints("<figcaption>Goal</figcaption>");
    }
}

#[test]
fn a_file_is_called_by_its_name_without_its_folders() {
    let sandbox = Sandbox::new().with("mine.txt", "kind: blocks\n\nA.\n\n.A\n");
    let page = sandbox
        .shell("mkdir private; mv mine.txt private; \"$0\" report \"$PWD/private/mine.txt\" -o -");
    assert!(!page.exits(0).prints("<h1>mine.txt</h1>").stdout.contains("private"));
    run("report blocks:a./.. -o -").exits(0).prints("<h1>blocks:a./..</h1>");
}

#[test]
fn a_large_graph_is_left_out_with_a_note() {
    let page = page("hanoi:9").prints("it has 262,144 states, and a page draws at most 200,000");
    assert!(!page.prints("41 moves").stdout.contains("<canvas"));
}

#[test]
fn names_and_labels_stay_text() {
    let puzzle =
        "kind: blocks\nname: </script>{json}\ncredit: <!--\n\n</script> .\n\n. </script>\n";
    let page = pipe(puzzle, "report - -o -").exits(0).prints("<h1>&lt;/script&gt;{json}</h1>");
    assert_eq!(page.stdout.matches("</script>").count(), 2);
    assert!(!page.stdout.contains("<!--"));
}

#[test]
fn a_stopped_report_changes_no_file() {
    let sandbox = Sandbox::new().with("page", "good");
    for limit in ["--max-depth 100", "--time-limit 0", "--memory 36MiB --threads 1"] {
        sandbox
            .run(&format!("report century -o page {limit}"))
            .exits(3)
            .says("no file was changed");
    }
    sandbox.shell("ulimit -f 1; \"$0\" report blocks:a. -o page").exits(4);
    assert_eq!(sandbox.read("page"), "good");
}

#[test]
fn a_solution_of_every_family_is_an_animation_without_a_script() {
    for puzzle in [
        "simplicity",
        "rush:BBoooCDooEoCDAAEoCDooEooFoooGGFoHHHo",
        "bloxorz:2",
        "tiles:3x3 --start 1,2,3,4,5,6,0,7,8",
        "hanoi:3",
        "cube:2x2x2 --after R",
    ] {
        let drawing = run(&format!("solve {puzzle} --svg -")).exits(0).stdout;
        assert!(drawing.starts_with("<svg") && drawing.contains("<animate"), "{drawing}");
        assert!(!drawing.contains("<script"));
    }
}
