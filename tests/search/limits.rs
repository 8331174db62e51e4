//! A search that is cut off reports what it has proved, and no more.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use statewave::analysis::Limit;
use statewave::{GraphKind, Options};

use crate::check::{self, Pairing, Subject};
use crate::generate::blocks::Plan;
use crate::generate::graphs::Toy;
use crate::generate::{Case, Dice, for_all};
use crate::setting::Setting;

/// Checks each question under `options`, whether or not `limit` stops it. Gives the layers that
/// `enumerate` kept, and the lower bound from `solve`, for those that it does stop.
fn check_limited<T: Subject, S: Clone + Ord + Hash>(
    pairing: &Pairing<T, S>,
    options: &Options,
    limit: Limit,
) -> (Option<usize>, Option<usize>) {
    let Pairing { subject, graph, .. } = pairing;

    let found = subject.enumerate(options).unwrap();
    let kept = (found.run.stopped_by == Some(limit)).then_some(found.layers.len());
    if let Some(kept) = kept {
        assert_eq!(found.layers, graph.layers()[..kept]);
        assert_eq!(found.states, found.layers.iter().sum::<u64>());
        assert_eq!(found.optimal, graph.optimal().filter(|&optimal| optimal < kept));
        assert_eq!((found.radius, found.arcs, found.positions), (None, None, None));
    } else {
        pairing.check_enumeration(&found, options);
    }

    let found = subject.hardest(options).unwrap();
    if found.run.stopped_by == Some(limit) {
        assert!(graph.histogram().starts_with(&found.histogram));
        assert!(found.states <= graph.states.len() as u64);
        assert_eq!((found.distance, found.count, found.dead), (None, None, None));
    } else {
        pairing.check_hardest(&found, options);
    }

    let found = subject.solve(options).unwrap();
    if found.run.stopped_by != Some(limit) {
        pairing.check_solution(&found, options);
        return (kept, None);
    }
    let bound = found.lower_bound.expect("a lower bound");
    assert_eq!((found.solvable, found.length, found.path), (None, None, None));
    assert!(
        graph.optimal().is_none_or(|optimal| bound <= optimal),
        "the bound {bound} is too high"
    );
    (kept, Some(bound))
}

/// Checks the depths on either side of the radius and of the optimal length.
pub fn check_depths<T: Subject, S: Clone + Ord + Hash>(pairing: &Pairing<T, S>, setting: Setting) {
    let (radius, optimal) = (pairing.graph.layers().len() - 1, pairing.graph.optimal());
    let around = |depth: usize| depth.saturating_sub(1)..=depth + 1;
    for depth in around(radius).chain(around(optimal.unwrap_or(1))).chain([0]) {
        let mut options = setting.options();
        options.max_depth = Some(depth);
        let (kept, bound) = check_limited(pairing, &options, Limit::Depth);
        if depth != radius {
            assert_eq!(kept, (depth < radius).then_some(depth + 1), "layers to depth {depth}");
        }
        if let Some(optimal) = optimal {
            assert_eq!(bound.is_some(), depth < optimal, "whether depth {depth} stops `solve`");
        }
        assert!(bound.is_none_or(|bound| bound > depth), "the bound from depth {depth}");
    }
}

#[test]
fn max_depth_on_random_graphs() {
    let generate = |dice: &mut Dice| Some(Toy::<u64>::random(dice, 120));
    for_all(100, 1, generate, |case| check_depths(&Pairing::of_toy(case), case.setting));
}

#[test]
fn max_depth_on_symmetric_boards() {
    let generate = |dice: &mut Dice| {
        let targets = dice.pick(&[1, usize::MAX]);
        Plan { symmetric: true, targets, ..Plan::small(dice) }.build(dice)
    };
    for_all(30, 10, generate, |case| {
        let solver = check::solver(&case.rules.to_string());
        let states = check::match_states(&solver, &case.graph);
        check_depths(
            &Pairing { subject: &solver, graph: &case.graph, states: &states },
            case.setting,
        );
    });
}

/// Checks that `limit`, which `impose` sets, stops a search for a goal that is out of reach.
fn check_stops(limit: Limit, impose: impl Fn(&mut Options)) {
    let tree: Vec<_> = (1..30_000).map(|node| ((node - 1) / 2, node)).collect();
    let case = Case::new(Toy::numbered(GraphKind::Directed, &tree, &[30_000]), Setting::FORCED);
    let mut options = case.setting.options();
    impose(&mut options);
    let (kept, bound) = check_limited(&Pairing::of_toy(&case), &options, limit);
    assert!(kept.is_some() && bound.is_some(), "{limit:?} did not stop the search");
}

#[test]
fn a_time_limit_stops_a_search() {
    check_stops(Limit::Time, |options| options.time_limit = Some(Duration::ZERO));
}

#[test]
fn an_interrupt_stops_a_search() {
    check_stops(Limit::Interrupt, |options| options.interrupt = Some(Arc::new(true.into())));
}

#[test]
fn running_out_of_memory_stops_a_search() {
    check_stops(Limit::Memory, |options| options.tuning.pool_bytes = Some(16 << 10));
}
