//! `export`. scripts/check_exports.py also loads its files in NetworkX and Graphviz.

use std::collections::{HashMap, VecDeque};
use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;
use statewave::{Solver, formats};

use crate::harness::{BLOCKED, CORRIDOR, Outcome, Sandbox, assert_fields, run};

/// Labels that a spreadsheet would run, and that would end a string or an element.
const HOSTILE: &str = "kind: blocks\nname: \"</graph> \\\" \\\\\"\n\n=1+1 . a\"&<\\\n";

/// The rows of a table, none of whose fields but the last of an edge holds a comma.
fn rows(table: &str, fields: usize) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.splitn(fields, ',').collect()).collect()
}

/// The edges and the nodes of `puzzle`.
fn tables(puzzle: &str) -> [String; 2] {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("export {puzzle} --format csv -o edges --nodes nodes")).exits(0);
    ["edges", "nodes"].map(|name| sandbox.read(name))
}

fn files(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("")).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn each_format_holds_the_whole_graph() {
    let sandbox = Sandbox::new().with("puzzle", CORRIDOR);
    let export = |flags| sandbox.run(&format!("export puzzle --metric step {flags}")).exits(0);
    export("-o edges --nodes nodes").says("3 nodes and 4 edges");
    assert_eq!(sandbox.read("edges"), "source,target,move\n0,1,A:R\n1,0,A:L\n1,2,A:R\n2,1,A:L\n");
    assert_eq!(sandbox.read("nodes"), "id,board,depth,distance\n0,A..,0,2\n1,.A.,1,1\n2,..A,2,0\n");
    export("--format aut -o -").prints("des (0, 4, 3)\n(0, \"A:R\", 1)\n(1, \"A:L\", 0)\n");
    export("--format dot -o -").prints(
        "  2 [label=\"..A\", board=\"..A\", depth=2, distance=0];\n  0 -> 1 [label=\"A:R\"];",
    );
    export("-o graph.GraphML");
    let graphml = sandbox.read("graph.GraphML");
    assert!(graphml.contains(r#"<edge source="2" target="1"><data key="move">A:L</data></edge>"#));
    assert!(graphml.ends_with("</graphml>\n"));
}

/// Numbers each puzzle with a plain queue, and plays every edge's move on its source's board.
#[test]
fn every_family_agrees_with_a_plain_search() {
    for name in [
        "simplicity",
        "rush:oooooooooooBAAoooBoooooooooooooooooo",
        "bloxorz:9",
        "bloxorz:5",
        "tiles:3x2",
        "hanoi:4,3",
        "burnt-pancake:3",
        "topspin:5",
    ] {
        let solver = Solver::new(&formats::lookup(name).unwrap().get(0).unwrap(), None).unwrap();
        let (mut states, mut depths, mut arcs) = (vec![solver.start()], vec![0], Vec::new());
        let mut numbers = HashMap::from([(solver.start(), 0)]);
        for source in 0.. {
            let Some(state) = states.get(source) else { break };
            for next in solver.successors(state) {
                let target = *numbers.entry(next.clone()).or_insert_with(|| {
                    states.push(next);
                    depths.push(depths[source] + 1);
                    states.len() - 1
                });
                if target != source && !arcs.contains(&(source, target)) {
                    arcs.push((source, target));
                }
            }
        }
        let from_each = states.iter().map(|state| Solver::new(&solver.puzzle_at(state), None));
        let from_each: Vec<_> = from_each.map(Result::unwrap).collect();
        let is_goal = Vec::from_iter(from_each.iter().map(|it| it.verify(&[]).unwrap().solved));
        let mut distances = Vec::from_iter(is_goal.iter().map(|&is_goal| is_goal.then_some(0)));
        let mut queue = VecDeque::from_iter((0..states.len()).filter(|&node| is_goal[node]));
        while let Some(node) = queue.pop_front() {
            for &(source, _) in arcs.iter().filter(|arc| arc.1 == node) {
                if distances[source].is_none() {
                    distances[source] = distances[node].map(|distance| distance + 1);
                    queue.push_back(source);
                }
            }
        }

        let [edges, nodes] = tables(name);
        let (edges, nodes) = (rows(&edges, 3), rows(&nodes, 4));
        let found = nodes.iter().map(|row| (row[2].parse().unwrap(), row[3].parse().ok()));
        assert!(found.eq(depths.into_iter().zip(distances)), "{name}");
        assert_eq!(edges.len(), arcs.len(), "{name}");
        for (row, (source, target)) in edges.iter().zip(arcs) {
            assert_eq!(row[..2], [source.to_string(), target.to_string()], "{name}");
            let verdict = from_each[source].verify(&[row[2]]).unwrap();
            assert_eq!((verdict.length, verdict.solved), (1, is_goal[target]), "{name} {row:?}");
        }
    }
}

#[test]
fn a_move_names_the_piece_as_its_source_is_labelled() {
    let [edges, nodes] = tables("pennant");
    let boards = Vec::from_iter(rows(&nodes, 4).into_iter().map(|row| row[1].as_bytes()));
    // The sets of cells that the pieces cover, whatever their labels.
    let pieces = |board: &[u8], moved: u8, offset: isize| {
        let mut pieces = HashMap::<u8, u32>::new();
        for (cell, &label) in board.iter().enumerate().filter(|it| it.1.is_ascii_alphabetic()) {
            let cell = cell.wrapping_add_signed(if label == moved { offset } else { 0 });
            *pieces.entry(label).or_default() |= 1 << cell;
        }
        std::collections::BTreeSet::from_iter(pieces.into_values())
    };
    for row in rows(&edges, 3) {
        let [source, target] = [0, 1].map(|end| boards[row[end].parse::<usize>().unwrap()]);
        let offset = row[2][2..].chars().map(|step| [-5, 5, -1, 1]["UDLR".find(step).unwrap()]);
        assert_eq!(pieces(source, row[2].as_bytes()[0], offset.sum()), pieces(target, 0, 0));
    }
    assert_eq!(boards.len(), 1398);
}

#[test]
fn the_files_are_the_same_however_the_search_is_run() {
    let expected = tables("hanoi:6 --threads 1 --engine table");
    for flags in ["--threads 3 --engine bitmap", "--symmetry off --memory 64MiB", "--work-dir work"]
    {
        assert!(tables(&format!("hanoi:6 {flags}")) == expected, "{flags}");
    }
}

#[test]
fn a_state_with_no_way_to_a_goal_has_no_distance() {
    let nodes = |puzzle| tables(puzzle)[1].lines().skip(1).collect::<Vec<_>>().join(" ");
    assert_eq!(nodes("blocks:a."), "0,a.,0, 1,.a,1,");
    assert_eq!(nodes(BLOCKED), "0,Ab.,0, 1,A.b,1, 2,.Ab,2,");
    assert_eq!(
        tables("blocks:A,A"),
        ["source,target,move\n", "id,board,depth,distance\n0,A,0,0\n"]
    );
}

#[test]
fn names_and_labels_stay_text() {
    let sandbox = Sandbox::new().with("puzzle", HOSTILE);
    let export =
        |format| sandbox.run(&format!("export puzzle --format {format} -o - --nodes nodes"));
    export("csv").exits(0).prints("0,1,'=1+1:R\n").prints(r#"0,2,"a""&<\:L""#);
    assert!(sandbox.read("nodes").contains(r#"0,"'=1+1 . a""&<\",0,"#));
    export("graphml").prints(r#">&lt;/graph&gt; " \</data>"#).prints(r#">a"&amp;&lt;\:L</data>"#);
    export("dot").prints(r#"digraph "</graph> \" \\" {"#).prints(r#"[label="a\"&amp;<\\:L"];"#);
    export("aut").prints(r#"(0, "a%22&<\:L", 2)"#);
}

#[test]
fn a_stopped_or_failed_export_changes_no_file() {
    let sandbox = Sandbox::new().with("edges", "good").with("nodes", "good");
    let export = |flags: &str| sandbox.run(&format!("export {flags} -o edges --nodes nodes"));
    export("klotski --max-depth 5").exits(3).says("no file was changed").says("--max-depth");
    let result = export("klotski --time-limit 0 --json").exits(3).says("time limit").json();
    assert_fields(&result, json!({"complete": false, "stopped_by": "time"}));
    export("tiles:4x4 --memory 48MiB --threads 1").exits(3).says("--memory");
    export("hanoi:11 --memory 40MiB --threads 1").exits(3).says("the graph of at least");
    export("bloxorz:all").exits(2).says("--only");
    // The edges fit in 51 KB, and the nodes do not.
    let script = "ulimit -f 100; \"$0\" export bloxorz:5 -o edges --nodes nodes";
    sandbox.shell(script).exits(4).says("cannot write nodes");
    assert_eq!(files(&sandbox), ["edges", "nodes"]);
    assert_eq!(["edges", "nodes"].map(|name| sandbox.read(name)), ["good"; 2]);
}

#[test]
fn a_signal_while_it_writes_leaves_no_draft() {
    let sandbox = Sandbox::new().with("edges", "good");
    let mut child = sandbox.command("export hanoi:7 -o edges --nodes -").spawn().unwrap();
    // The draft of the edges is whole, and the nodes are more than a pipe holds.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(files(&sandbox).len(), 2);
    kill(Pid::from_raw(child.id().try_into().unwrap()), Signal::SIGTERM).unwrap();
    Outcome::of(child).exits(143).says("interrupted");
    assert_eq!((files(&sandbox), sandbox.read("edges")), (vec!["edges".to_owned()], "good".into()));
}

#[test]
fn a_file_is_replaced_behind_its_link_and_keeps_its_mode() {
    let sandbox = Sandbox::new().with("puzzle", CORRIDOR).with("old", "old\n".repeat(99));
    fs::set_permissions(sandbox.path("old"), Permissions::from_mode(0o600)).unwrap();
    symlink("old", sandbox.path("link")).unwrap();
    sandbox.run("export puzzle --format aut -o link").exits(0);
    assert!(sandbox.path("link").is_symlink() && sandbox.read("old").starts_with("des "));
    assert_eq!(fs::metadata(sandbox.path("old")).unwrap().permissions().mode() & 0o777, 0o600);
    sandbox.run("export puzzle -o old --nodes link").exits(2).says("two outputs");
    sandbox.run("export puzzle -o puzzle").exits(2).says("own file");
    run("export climb-24 -o missing/edges").exits(2).says("cannot write missing/edges");
    run("export klotski -o - --json").exits(2).says("standard output");
}
