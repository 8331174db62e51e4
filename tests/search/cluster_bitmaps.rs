//! The bitmap engine on several ranks, which are threads here.

use std::fs;
use std::path::Path;

use statewave::analysis::{Cluster, Engine, Enumeration, Error, Hardest, Run, Solution};
use statewave::{Options, Solver, TableKind, formats};

use crate::check::{Pairing, Subject};
use crate::cluster::{Shared, on_ranks};
use crate::generate::ranked::Ranked;
use crate::generate::{Case, for_all};
use crate::setting::Setting;
use crate::{limits, recovery, spilling};

/// It solves in one process, as the bitmap engine must.
struct SharedPlanes<'a>(Shared<'a, Ranked>, &'a Ranked);

impl Subject for SharedPlanes<'_> {
    type State = u64;

    fn enumerate(&self, options: &Options) -> Result<Enumeration<u64>, Error> {
        self.0.enumerate(options)
    }

    fn solve(&self, options: &Options) -> Result<Solution<u64>, Error> {
        self.1.solve(options)
    }

    fn hardest(&self, options: &Options) -> Result<Hardest<u64>, Error> {
        self.0.hardest(options)
    }
}

fn for_graphs(
    [cases, least_nodes, most_nodes]: [usize; 3],
    sizes: &[usize],
    mut check: impl FnMut(&Pairing<SharedPlanes, u64>, Setting),
) {
    let generate = |dice: &mut _| Some(Ranked::random(dice, most_nodes));
    for_all(cases as u32, least_nodes, generate, |Case { rules, graph, setting }| {
        let subject = &SharedPlanes(Shared::new(rules, sizes, graph.states.len()), rules);
        check(&Pairing { subject, graph, states: &graph.states }, *setting);
    });
}

#[test]
fn random_graphs_in_memory() {
    for size in [[40, 1, 24], [40, 100, 1500]] {
        for_graphs(size, &[2, 3, 5], |pairing, setting| {
            let runs = pairing.check_all(|| setting.options());
            assert!(runs[0].engine == Engine::Bitmap && runs[0].sent_bytes > 0);
        });
    }
    #[allow(clippy::redundant_closure, reason = "the function alone has too narrow a lifetime")]
    for_graphs([12, 1, 120], &[3, 2], |pairing, setting| limits::check_depths(pairing, setting));
}

#[test]
fn random_graphs_in_segments() {
    let mut spilled = 0;
    for_graphs([16, 300, 1500], &[2, 3], |pairing, setting| {
        spilled += spilling::spilled(pairing, setting)
    });
    assert!(spilled > 0);
}

#[test]
fn an_interrupt_of_one_rank_stops_all_and_any_number_resume() {
    let mut resumed = 0;
    for_graphs([8, 100, 900], &[3, 3, 2, 1, 2, 2, 4], |pairing, setting| {
        resumed += recovery::check_interrupts(pairing, setting);
    });
    assert!(resumed > 30);
}

/// With word moves: of two colours and of one, directed, with costs, and with a goal apart from the start.
const PUZZLES: [&str; 6] = [
    "tiles:3x3",
    "hanoi:9",
    "lx:8",
    "pancake:8",
    "cube:2x2x2",
    "blocks:Abc./de../f...,..../..../...A",
];

fn solver(name: &str) -> Solver {
    Solver::new(&formats::lookup(name).unwrap().get(0).unwrap(), None).unwrap()
}

/// Options for one rank. With a `directory`, the last rank has too little memory for its planes.
fn on_bitmaps(cluster: Cluster, directory: Option<&Path>) -> Options {
    let mut options = Setting { threads: 1 + cluster.rank() % 2, ..Setting::FORCED }.options();
    let is_cramped = directory.is_some() && cluster.rank() + 1 == cluster.ranks();
    options.tuning.pool_bytes = is_cramped.then_some(1 << 10);
    (options.engine, options.cluster) = (Some(Engine::Bitmap), cluster);
    options.work_dir = directory.map(Path::to_owned);
    options
}

/// The JSON of a result, without what tells how it was found.
fn answer(result: impl serde::Serialize, run: &Run) -> serde_json::Value {
    let (mut result, run) = (serde_json::json!(result), serde_json::json!(run));
    let is_kept =
        |name: &str| run.get(name).is_none() && !["classes", "symmetry_order"].contains(&name);
    result.as_object_mut().unwrap().retain(|name, _| is_kept(name));
    result
}

#[test]
fn puzzles_give_the_answers_of_the_table_engine() {
    for (name, turn) in PUZZLES.into_iter().filter(|&it| it != "cube:2x2x2").zip(0..) {
        let (solver, mut plain) = (solver(name), Setting::PLAIN.options());
        plain.engine = Some(Engine::Table);
        let ask = |enumerating: &Options, measuring: &Options| {
            let (graph, hardest) =
                (solver.enumerate(enumerating).unwrap(), solver.hardest(measuring).unwrap());
            ([answer(&graph, &graph.run), answer(&hardest, &hardest.run)], graph.run.spilled_bytes)
        };
        let expected = ask(&plain, &plain).0;
        for (ranks, spills) in [(2 + turn % 3, false), (3 - turn % 2, true)] {
            let directories = [(); 2].map(|()| spills.then(|| tempfile::tempdir().unwrap()));
            on_ranks(ranks, |cluster| {
                let [first, second] = directories
                    .each_ref()
                    .map(|it| on_bitmaps(cluster.clone(), it.as_ref().map(|it| it.path())));
                let (found, spilled) = ask(&first, &second);
                assert_eq!(found, expected, "{name} on {ranks} ranks");
                assert!(spills || spilled == 0);
                assert!(
                    !spills || spilled > 0 || name.starts_with("blocks"),
                    "{name} did not spill"
                );
            });
        }
    }
}

#[test]
fn a_table_is_the_file_that_one_process_writes() {
    let (whole, mut pattern, mut additive) = <(TableKind, TableKind, TableKind)>::default();
    (pattern.pattern, additive.pattern) = (Some("1-5".to_owned()), Some("1-4".to_owned()));
    additive.additive = true;
    let kinds = PUZZLES[..5].iter().map(|&name| (name, &whole));
    let kinds = kinds.chain([("tiles:4x3", &pattern), ("tiles:4x4", &additive)]);
    for ((name, kind), turn) in kinds.zip(0..) {
        let (solver, directory) = (solver(name), tempfile::tempdir().unwrap());
        let [alone, shared, work] = ["alone", "shared", "work"].map(|it| directory.path().join(it));
        let expected =
            solver.save_table(kind, &alone, &on_bitmaps(Cluster::default(), None)).unwrap();
        let work = (turn % 2 == 0 && name != "cube:2x2x2").then_some(&*work);
        // A partial table comes first, so that the whole one resumes on another number of ranks.
        for (ranks, max_depth) in [(2, Some(4)), (3, None)] {
            let tables = on_ranks(ranks, |cluster| {
                let mut options = on_bitmaps(cluster, work);
                options.max_depth = max_depth;
                solver.save_table(kind, &shared, &options).unwrap().table
            });
            assert!(max_depth.is_some() || tables == [expected.table.clone(), None, None]);
        }
        assert!(
            fs::read(alone).unwrap() == fs::read(shared).unwrap(),
            "the tables of {name} differ"
        );
    }
}

#[test]
fn the_first_rank_makes_a_table_that_needs_the_table_engine() {
    let (solver, directory) = (solver("bloxorz:2"), tempfile::tempdir().unwrap());
    let save = |name: &str, cluster| {
        let (path, mut options) = (directory.path().join(name), Options::default());
        options.cluster = cluster;
        solver
            .save_table(&TableKind::default(), &path, &options)
            .unwrap()
            .table
            .map(|_| fs::read(path).unwrap())
    };
    assert_eq!(
        on_ranks(2, |cluster| save("shared", cluster)),
        [save("alone", Cluster::default()), None]
    );
}
