//! Searches shared by several ranks, which are threads here, against the plain search.

use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use statewave::analysis::{Cluster, Enumeration, Error, Hardest, Limit, Run, Solution, Transport};
use statewave::{GraphKind, Options};

use crate::check::{self, Pairing, Subject};
use crate::generate::blocks::Plan;
use crate::generate::graphs::Toy;
use crate::generate::{Case, Dice, for_all};
use crate::reference::Rules;
use crate::setting::Setting;
use crate::{limits, recovery, spilling};

/// One rank's ends of a channel to each rank, and from each.
struct Wires {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Mutex<Vec<Receiver<Vec<u8>>>>,
}

impl Transport for Wires {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        self.to.iter().zip(messages).for_each(|(to, message)| to.send(message).unwrap());
        self.from.lock().unwrap().iter().map(|from| from.recv().expect("a rank has left")).collect()
    }
}

/// Runs `work` on each of so many `ranks`. One that is left waiting for another panics.
pub fn on_ranks<T: Send>(ranks: usize, work: impl Fn(Cluster) -> T + Sync) -> Vec<T> {
    let mut all: Vec<_> =
        (0..ranks).map(|rank| Wires { rank, to: Vec::new(), from: Mutex::default() }).collect();
    for (sender, receiver) in (0..ranks * ranks).map(|pair| (pair / ranks, pair % ranks)) {
        let (to, from) = channel();
        all[sender].to.push(to);
        all[receiver].from.get_mut().unwrap().push(from);
    }
    thread::scope(|scope| {
        let start = |wires| scope.spawn(|| work(Cluster::over(Box::new(wires))));
        let threads: Vec<_> = all.into_iter().map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// A subject that takes each question to a cluster of the next size in a list.
pub struct Shared<'a, T> {
    subject: &'a T,
    sizes: &'a [usize],
    asked: AtomicUsize,
}

impl<'a, T: Sync> Shared<'a, T> {
    /// Its first question goes to entry `first` of `sizes`, counted round.
    pub fn new(subject: &'a T, sizes: &'a [usize], first: usize) -> Self {
        Self { subject, sizes, asked: first.into() }
    }

    /// Gives the answer that all ranks agree on. Only the last is told of any interrupt, time limit
    /// or fault, and rank 0 has another number of threads.
    fn ask<A: Clone + PartialEq + Send>(
        &self,
        options: &Options,
        question: impl Fn(&T, &Options) -> Result<A, Error> + Sync,
        run: impl Fn(&mut A) -> &mut Run,
    ) -> Result<A, Error> {
        let ranks = self.sizes[self.asked.fetch_add(1, Relaxed) % self.sizes.len()];
        let mut answers = on_ranks(ranks, |cluster| {
            let mut options = options.clone();
            options.threads = options.threads.map(|threads| threads.min(2 + cluster.rank() % 2));
            if cluster.rank() + 1 < ranks {
                (options.interrupt, options.time_limit, options.observer) = (None, None, None);
                options.tuning.fault = None;
            }
            options.cluster = cluster;
            question(self.subject, &options)
        });
        let last = answers.pop().unwrap();
        let Ok(mut last) = last else {
            assert!(answers.iter().all(Result::is_err));
            return last;
        };
        assert_eq!(run(&mut last).ranks, ranks);
        for mut other in answers.into_iter().map(Result::unwrap) {
            assert_eq!(run(&mut other).stopped_by, run(&mut last).stopped_by);
            *run(&mut other) = run(&mut last).clone();
            assert!(other == last, "the ranks disagree");
        }
        Ok(last)
    }
}

impl<T: Subject<State: Send> + Sync> Subject for Shared<'_, T> {
    type State = T::State;

    fn enumerate(&self, options: &Options) -> Result<Enumeration<T::State>, Error> {
        self.ask(options, T::enumerate, |found| &mut found.run)
    }

    fn solve(&self, options: &Options) -> Result<Solution<T::State>, Error> {
        self.ask(options, T::solve, |found| &mut found.run)
    }

    fn hardest(&self, options: &Options) -> Result<Hardest<T::State>, Error> {
        self.ask(options, T::hardest, |found| &mut found.run)
    }
}

type Toys<'a> = Pairing<'a, Shared<'a, Toy<u64>>, u64>;

fn with_toy(case: &Case<Toy<u64>>, sizes: &[usize], check: impl FnOnce(&Toys)) {
    let subject = &Shared::new(&case.rules, sizes, case.graph.states.len());
    check(&Pairing { subject, graph: &case.graph, states: &case.graph.states });
}

fn graphs(max_nodes: usize) -> impl Fn(&mut Dice) -> Option<Toy<u64>> {
    move |dice| Some(Toy::random(dice, max_nodes))
}

#[test]
fn random_graphs() {
    for (cases, max_nodes) in [(60, 24), (40, 2000)] {
        for_all(cases, 1, graphs(max_nodes), |case| {
            with_toy(case, &[2, 3, 5, 4], |pairing| {
                let runs = pairing.check_all(|| case.setting.options());
                assert!(runs.iter().all(|run| run.sent_bytes > 0));
            });
        });
    }
}

fn check_puzzles<R: Rules + Display>(cases: u32, generate: impl Fn(&mut Dice) -> Option<R>) {
    for_all(cases, 50, generate, |Case { rules, graph, setting }| {
        let solver = check::solver(&rules.to_string());
        let states = &check::match_states(&solver, graph);
        let subject = &Shared::new(&solver, &[2, 3], states.len());
        Pairing { subject, graph, states }.check_all(|| setting.options());
    });
}

#[test]
#[ignore = "slow"]
fn symmetric_boards_and_bloxorz() {
    check_puzzles(20, |dice| {
        let targets = dice.pick(&[1, usize::MAX]);
        Plan { symmetric: true, targets, ..Plan::small(dice) }.build(dice)
    });
    check_puzzles(10, crate::generate::bloxorz::small);
}

#[test]
fn ranks_spill() {
    let mut spilled = 0;
    for_all(16, 200, graphs(3000), |case| {
        let mut setting = case.setting;
        setting.top = 100;
        with_toy(case, &[2, 3], |pairing| spilled += spilling::spilled(pairing, setting));
    });
    assert!(spilled > 0);
}

#[test]
fn max_depth() {
    for_all(20, 1, graphs(120), |case| {
        with_toy(case, &[3, 2], |pairing| limits::check_depths(pairing, case.setting));
    });
}

#[test]
fn an_interrupt_of_one_rank_stops_all_and_any_number_resume() {
    let mut resumed = 0;
    for_all(10, 100, graphs(1200), |case| {
        with_toy(case, &[3, 3, 2, 1, 2, 2, 4], |pairing| {
            resumed += recovery::check_interrupts(pairing, case.setting);
        });
    });
    assert!(resumed > 50);
}

#[test]
fn a_deep_search_resumes_on_another_number_of_ranks() {
    let case = Case::new(crate::deep::ring(GraphKind::Bipartite), Setting::PLAIN);
    #[allow(clippy::redundant_closure, reason = "the function alone has too narrow a lifetime")]
    with_toy(&case, &[2, 1, 3, 2, 1], |pairing| crate::deep::check_deep(pairing));
}

#[test]
#[ignore = "slow"]
fn a_rank_may_fail_at_any_operation() {
    let case = recovery::small_case(GraphKind::Directed);
    for rank in [0, 1] {
        let failed = (0..40).take_while(|&victim| fails_and_resumes(&case, rank, victim));
        assert!(failed.count() >= 15);
    }
}

/// Fails every operation of one of two ranks from number `victim` on. False if it has too few.
fn fails_and_resumes(case: &Case<Toy<u64>>, rank: usize, victim: usize) -> bool {
    let directory = tempfile::tempdir().unwrap();
    let mut options = Setting::PLAIN.spilling_options(directory.path());
    options.checkpoint_every = Duration::ZERO;
    let (mut failing, failed) = (options.clone(), Arc::new(Mutex::new(Vec::new())));
    let (count, log) = (AtomicUsize::new(0), Arc::clone(&failed));
    failing.tuning.fault = Some(Arc::new(move |operation| {
        if count.fetch_add(1, Relaxed) < victim {
            return Ok(());
        }
        log.lock().unwrap().push(operation);
        Err(std::io::ErrorKind::StorageFull.into())
    }));
    let outcomes = on_ranks(2, |cluster| {
        let mut options = if cluster.rank() == rank { failing.clone() } else { options.clone() };
        options.cluster = cluster;
        case.rules.hardest(&options)
    });
    // Only a file that cannot be removed is no reason to stop.
    let is_fatal = failed.lock().unwrap().iter().any(|&operation| operation != "remove");
    if is_fatal {
        assert!(matches!(outcomes[rank], Err(Error::Io { .. })), "{outcomes:?}");
        assert!(matches!(outcomes[1 - rank], Err(Error::OnRank { is_storage: true, .. })));
    }
    with_toy(case, &[1 + victim % 3], |pairing| {
        pairing.check_hardest(&pairing.subject.hardest(&options).unwrap(), &options);
    });
    is_fatal
}

#[test]
fn one_rank_that_runs_out_of_memory_stops_all() {
    let tree: Vec<_> = (1..30_000).map(|node| ((node - 1) / 2, node)).collect();
    let toy = Toy::numbered(GraphKind::Directed, &tree, &[30_000]);
    let answers = on_ranks(3, |cluster| {
        let mut options = Setting::FORCED.options();
        options.tuning.pool_bytes = Some(16 << 10).filter(|_| cluster.rank() == 1);
        options.cluster = cluster;
        toy.solve(&options).unwrap()
    });
    for found in answers {
        assert_eq!((found.run.stopped_by, found.solvable), (Some(Limit::Memory), None));
    }
}

#[test]
fn ranks_settle_early_when_there_is_no_store() {
    // Each of 200 states leads to the same 200 others, so the outboxes would be 40,000 keys.
    let middle = (1..=200).flat_map(|from| (201..=400).map(move |to| (from, to)));
    let arcs: Vec<_> = (1..=200).map(|to| (0, to)).chain(middle).collect();
    let case = Case::new(Toy::<u64>::numbered(GraphKind::Graded, &arcs, &[400]), Setting::FORCED);
    with_toy(&case, &[2], |pairing| {
        pairing.check_all(|| {
            let mut options = case.setting.options();
            options.tuning.pool_bytes = Some(96 << 10);
            options
        });
    });
}
