//! Processes that a launcher starts. The module `mpirun` needs `--features mpi`, and Open MPI.

use crate::harness::{CORRIDOR, Outcome, Sandbox};

/// Runs with the `variables` that a launcher would set.
fn launched(variables: &str, arguments: &str) -> Outcome {
    let sandbox = Sandbox::new().with("puzzle", CORRIDOR).with("nonsense", "A:L");
    sandbox.shell(&format!("{variables} \"$0\" {arguments}"))
}

#[test]
fn every_task_of_a_job_farm_does_its_own_work() {
    let mut farms = vec!["SLURM_PROCID=0", "SLURM_PROCID=5"];
    if !cfg!(feature = "mpi") {
        farms.extend(["SLURM_PROCID=5 PMIX_RANK=5", "SLURM_PROCID=5 PMI_RANK=5 PMI_SIZE=8"]);
    }
    for task in farms {
        let task = format!("SLURM_STEP_NUM_TASKS=8 {task}");
        launched(&task, "solve puzzle").exits(0).prints("1 move").says("8 tasks works alone");
        assert_eq!(launched(&task, "verify puzzle nonsense").exits(1).stderr, "");
        launched(&task, "solve missing.txt").exits(2).says("cannot read");
        launched(&task, "solve --bogus").exits(2).says("unexpected argument");
    }
}

#[test]
fn a_process_that_is_meant_to_be_alone_gets_no_warning() {
    for variables in [
        "SLURM_NTASKS=8 SLURM_PROCID=0 SLURM_ARRAY_TASK_ID=3",
        "SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0",
        "SLURM_STEP_NUM_TASKS=8 OMPI_COMM_WORLD_SIZE=1",
        "SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=5 PMIX_RANK=5 STATEWAVE_MPI=off",
        "OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_RANK=2 STATEWAVE_MPI=off",
    ] {
        assert_eq!(launched(variables, "solve puzzle -q").exits(0).prints("1 move").stderr, "");
    }
}

#[test]
fn help_and_version_work_on_every_task() {
    for variables in [
        "SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=5 PMIX_RANK=5",
        "OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_RANK=2",
    ] {
        launched(variables, "--help").exits(0).prints("Usage");
        launched(variables, "solve --help").exits(0).prints("Usage");
        launched(variables, "--version").exits(0).prints("statewave");
    }
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_refuses_a_search_on_every_rank() {
    for variables in [
        "OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_RANK=0",
        "OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_RANK=2",
        "PMI_SIZE=3 PMI_RANK=1",
        "SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=1 STATEWAVE_MPI=on",
    ] {
        let outcome = launched(variables, "solve puzzle").exits(2);
        assert_eq!(outcome.says("3 ranks").says("--features mpi").stdout, "");
        launched(variables, "verify puzzle nonsense").exits(1);
    }
}

#[cfg(feature = "mpi")]
mod mpirun {
    use std::fs;

    use serde_json::{Value, json};

    use crate::harness::{BLOCKED, CORRIDOR, Outcome, Sandbox, assert_fields, rush_list};

    /// The fields that may differ between complete runs of one question.
    const MAY_VARY: [&str; 9] = [
        "seconds",
        "threads",
        "ranks",
        "engine",
        "classes",
        "symmetry_order",
        "peak_memory_bytes",
        "spilled_bytes",
        "resumed_from",
    ];

    /// A launcher that keeps to this machine, and that fails a job which hangs.
    const MPIRUN: &str = "mpirun --timeout 300 --oversubscribe --bind-to none \
        --mca mpi_yield_when_idle 1 --mca oob_tcp_if_include lo --mca btl self,vader \
        $([ $(id -u) = 0 ] && echo --allow-run-as-root)";

    fn job(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Outcome {
        sandbox.shell(&format!("{MPIRUN} -np {ranks} \"$0\" {arguments}"))
    }

    fn answers(outcome: &Outcome) -> Vec<Value> {
        let mut lines = outcome.json_lines();
        for line in lines.iter_mut().filter_map(Value::as_object_mut) {
            line.retain(|field, _| !MAY_VARY.contains(&field.as_str()));
        }
        lines
    }

    #[test]
    fn every_number_of_ranks_prints_what_one_process_does() {
        let sandbox = Sandbox::new().with("list", rush_list(3).concat() + "no puzzle\n");
        let questions = [
            ("enumerate klotski --metric step", 0),
            ("solve klotski --count --boards", 0),
            ("hardest bloxorz:12", 0),
            ("enumerate hanoi:6", 0),
            ("enumerate hanoi:9 --engine bitmap", 0),
            ("hardest tiles:3x3 --engine bitmap", 0),
            ("census shapes:3x3", 0),
            ("census rush:4x4", 0),
            ("census bickford-4x4", 0),
            ("solve list", 2),
        ];
        for (index, (question, code)) in questions.into_iter().enumerate() {
            let arguments = format!("{question} --json --threads 2");
            let alone = answers(&sandbox.run(&arguments).exits(code));
            for ranks in if index == 0 { 1..4 } else { 2 + index % 2..3 + index % 2 } {
                let shared = job(&sandbox, ranks, &arguments).exits(code);
                assert_eq!(answers(&shared), alone, "{question} on {ranks} ranks");
                assert_eq!(shared.json_lines()[0]["ranks"], ranks);
            }
        }
    }

    #[test]
    fn rank_0_alone_reads_and_writes() {
        let sandbox = Sandbox::new().with("puzzle", CORRIDOR);
        let outcome = job(&sandbox, 3, "enumerate - --metric step --csv table < puzzle").exits(0);
        assert_eq!(outcome.says("3 ranks sent").stdout.matches("3 ranks of").count(), 1);
        assert_eq!(sandbox.read("table").lines().count(), 4);

        // The second rank is where there is no such file.
        fs::create_dir(sandbox.path("away")).unwrap();
        let arguments = "solve puzzle --quiet : -np 1 --wdir away \"$0\" solve puzzle --quiet";
        job(&sandbox, 1, arguments).exits(0).prints("1 move");
        assert_eq!(job(&sandbox, 2, "convert puzzle").exits(0).stdout.matches("kind").count(), 1);
    }

    #[test]
    fn ranks_with_commands_of_their_own_work_alone() {
        let sandbox =
            Sandbox::new().with("puzzle", CORRIDOR).with("good", "A:RR").with("bad", "A:L");
        let farm = job(&sandbox, 1, "solve puzzle : -np 1 \"$0\" solve hanoi:3,3");
        farm.exits(0).prints("1 move").prints("7 moves").says("commands differ");
        job(&sandbox, 1, "verify puzzle good : -np 1 \"$0\" verify puzzle bad").exits(1);

        fs::create_dir(sandbox.path("away")).unwrap();
        fs::write(sandbox.path("away/puzzle"), "hanoi:3,3").unwrap();
        let farm = job(&sandbox, 1, "solve puzzle : -np 1 --wdir away \"$0\" solve puzzle");
        farm.exits(0).prints("1 move").prints("7 moves");

        let unequal =
            "solve puzzle --json --threads 1 : -np 1 \"$0\" solve puzzle --json --threads=2";
        assert_eq!(job(&sandbox, 1, unequal).exits(0).json()["ranks"], 2);
    }

    #[test]
    fn a_job_ends_with_the_code_and_the_one_message_of_a_process() {
        let sandbox = Sandbox::new();
        for (arguments, code, text) in [
            (&*format!("solve {BLOCKED}"), 1, ""),
            ("solve klotsky", 2, "did you mean"),
            ("solve missing.txt", 2, "cannot read"),
            ("solve klotski --csv no/such/folder", 2, "cannot write"),
            ("solve klotski --bogus", 2, "unexpected argument"),
            ("solve hanoi:6 --engine bitmap", 2, "one process"),
            ("table hanoi:6 -o no/such/folder", 2, "cannot write"),
            ("solve klotski --max-depth 9", 3, ""),
        ] {
            let outcome = job(&sandbox, 2, arguments).exits(code);
            assert!(text.is_empty() || outcome.stderr.matches(text).count() == 1, "{outcome:#?}");
        }
    }

    #[test]
    fn a_killed_rank_ends_the_job_and_other_ranks_resume_it() {
        let sandbox = Sandbox::new();
        // It has 4^24 states, so it cannot end before the kill.
        let question = "enumerate hanoi:24 --engine table --json --threads 1 --memory 128MiB";
        let saving = format!("{question} --work-dir work --checkpoint-every 0");
        // Rank 1 is a shell, which kills its own child once a few layers are saved.
        let victim = "\"$@\" & until grep -qs '\"recorded\"' work/*.json && \
            [ $(grep -o classes work/*.json | wc -l) -gt 8 ]; do sleep 0.01; done; kill -9 $!; wait $!";
        fs::write(sandbox.path("victim"), victim).unwrap();
        let killed = job(&sandbox, 2, &format!("{saving} : -np 1 sh victim \"$0\" {saving}"));
        assert_eq!(killed.exits(137).stdout, "");

        // The manifest has this word at least once for each saved layer.
        let beyond = sandbox.read("work/statewave-manifest.json").matches("classes").count() + 5;
        let resumed = job(&sandbox, 2, &format!("{saving} --max-depth {beyond}")).exits(3);
        assert!(resumed.json()["resumed_from"].as_u64() >= Some(7), "{resumed:#?}");
        let alone = sandbox.run(&format!("{question} --max-depth {beyond}"));
        assert_eq!(answers(&resumed), answers(&alone));
    }

    #[test]
    fn a_killed_rank_ends_a_search_on_bitmaps_and_other_ranks_resume_it() {
        let sandbox = Sandbox::new();
        let question = "enumerate hanoi:17 --engine bitmap --json --threads 1 --memory 256MiB";
        let saving = format!("{question} --work-dir work --checkpoint-every 0");
        let victim = "\"$@\" & until [ $(cat work/*.json | grep -o classes | wc -l) -gt 8 ]; \
            do sleep 0.01; done 2>/dev/null; kill -9 $!; wait $!";
        fs::write(sandbox.path("victim"), victim).unwrap();
        let killed = job(&sandbox, 2, &format!("{saving} : -np 1 sh victim \"$0\" {saving}"));
        assert_eq!(killed.exits(137).stdout, "");

        let beyond = sandbox.read("work/statewave-manifest.json").matches("classes").count() + 2;
        let resumed = job(&sandbox, 2, &format!("{saving} --max-depth {beyond}")).exits(3);
        assert!(resumed.json()["resumed_from"].as_u64() >= Some(7), "{resumed:#?}");
        let alone = sandbox.run(&format!("enumerate hanoi:17 --json --max-depth {beyond}"));
        assert_eq!(answers(&resumed), answers(&alone));
    }

    #[test]
    fn a_job_writes_the_table_that_one_process_does() {
        let sandbox = Sandbox::new();
        for (ranks, question) in
            [(2, "tiles:3x3 --engine bitmap"), (3, "hanoi:9 --engine bitmap"), (2, "bloxorz:2")]
        {
            let alone = sandbox.run(&format!("table {question} -o alone --json")).exits(0);
            let shared =
                job(&sandbox, ranks, &format!("table {question} -o shared --json")).exits(0);
            assert_eq!(answers(&shared), answers(&alone));
            let [alone, shared] = ["alone", "shared"].map(|it| fs::read(sandbox.path(it)).unwrap());
            assert!(alone == shared, "{question}");
        }
    }

    #[test]
    fn any_number_of_ranks_resumes_a_stopped_job() {
        let sandbox = Sandbox::new();
        let question = "enumerate maxi-ma --metric step --json --threads 1 --memory 128MiB";
        let saving = format!("{question} --work-dir work --checkpoint-every 0");
        job(&sandbox, 3, &format!("{saving} --max-depth 10")).exits(3);
        for (from, to) in [(10, 60), (60, 70)] {
            let further = job(&sandbox, 2, &format!("{saving} --max-depth {to}")).exits(3).json();
            assert_fields(&further, json!({"resumed_from": from, "ranks": 2}));
        }
        let last = sandbox.run(&format!("{question} --work-dir work")).exits(0);
        assert_eq!(last.json()["resumed_from"], 70);
        assert_eq!(answers(&last), answers(&sandbox.run(question)));
    }
}
