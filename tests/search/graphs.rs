//! The engine on graphs that are no puzzle: toys to check by eye, and random ones of every kind.

use statewave::GraphKind::{self, Bipartite, Directed, Graded, Reversible};
use statewave::space::{Key, Wide};

use crate::check;
use crate::generate::graphs::{KINDS, REWINDS, Toy};
use crate::generate::{Case, for_all};
use crate::setting::Setting;

/// Checks a graph with and without each optional trait, and that its solution is `path`.
fn check_toy(kind: GraphKind, arcs: &[(usize, usize)], goals: &[usize], path: Option<&[usize]>) {
    for rewind in REWINDS {
        for lists_goals in [false, true] {
            let mut toy = Toy::numbered(kind, arcs, goals);
            (toy.rewind, toy.lists_goals) = (rewind, lists_goals);
            let case = Case::new(toy, Setting::FORCED);
            let number = |node: usize| case.graph.states[node] as usize;
            let plain =
                case.graph.solution().map(|nodes| Vec::from_iter(nodes.into_iter().map(number)));
            assert_eq!(plain.as_deref(), path);
            check::toy(&case);
        }
    }
}

#[test]
fn a_start_that_is_solved() {
    for kind in KINDS {
        check_toy(kind, &[], &[0], Some(&[0]));
        check_toy(kind, &[(0, 1), (1, 2)], &[0, 2], Some(&[0]));
    }
}

#[test]
fn a_goal_out_of_reach() {
    for kind in KINDS {
        check_toy(kind, &[(0, 1), (2, 3)], &[3], None);
        check_toy(kind, &[(0, 1)], &[], None);
    }
}

#[test]
fn the_earliest_move_wins_a_tie() {
    for kind in KINDS {
        check_toy(kind, &[(0, 2), (0, 1), (1, 3), (2, 4), (2, 3)], &[3, 4], Some(&[0, 2, 4]));
    }
}

#[test]
fn repeats_and_loops_are_not_arcs() {
    for kind in KINDS {
        check_toy(kind, &[(0, 0), (0, 1), (0, 1), (1, 1), (1, 2)], &[2], Some(&[0, 1, 2]));
    }
}

#[test]
fn a_directed_cycle_returns_to_an_old_layer() {
    let arcs = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (4, 5), (2, 6)];
    check_toy(Directed, &arcs, &[1], Some(&[0, 1]));
}

#[test]
fn an_odd_cycle_has_an_arc_within_a_layer() {
    check_toy(Reversible, &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)], &[3], Some(&[0, 4, 3]));
}

#[test]
fn goals_of_both_colours() {
    check_toy(Bipartite, &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)], &[2, 5], Some(&[0, 1, 2]));
}

#[test]
fn goals_of_several_grades() {
    let arcs = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 5), (5, 6), (6, 3), (7, 2)];
    check_toy(Graded, &arcs, &[2, 4], Some(&[0, 1, 2]));
}

#[test]
fn a_path_of_twenty_thousand_moves() {
    let arcs: Vec<_> = (0..20_000).map(|node| (node, node + 1)).collect();
    for kind in KINDS {
        let mut toy = Toy::numbered(kind, &arcs, &[20_000]);
        toy.rewind = REWINDS[1];
        let case = Case::new(toy, Setting::PLAIN);
        check::Pairing::of_toy(&case).check_all(|| case.setting.options());
    }
}

fn check_random<K: Key>(cases: u32, max_nodes: usize) {
    for_all(
        cases,
        1,
        |dice| Some(Toy::<K>::random(dice, max_nodes)),
        |case| drop(check::toy(case)),
    );
}

#[test]
fn random_graphs_of_a_few_nodes() {
    check_random::<u64>(300, 24);
}

#[test]
fn random_graphs_with_64_bit_keys() {
    check_random::<u64>(120, 2000);
}

#[test]
fn random_graphs_with_128_bit_keys() {
    check_random::<u128>(40, 1000);
}

#[test]
fn random_graphs_with_wide_keys() {
    check_random::<Wide<3>>(40, 1000);
}

#[test]
fn one_state_may_be_the_successor_of_a_whole_layer() {
    let fan = (1..=2000).flat_map(|node| [(0, node), (node, 2001)]);
    let toy = Toy::numbered(GraphKind::Graded, &Vec::from_iter(fan), &[2001]);
    let case = Case::new(toy, Setting::FORCED);
    let runs = check::Pairing::of_toy(&case).check_all(|| case.setting.options());
    assert!(runs.iter().all(|run| run.is_complete()));
}
