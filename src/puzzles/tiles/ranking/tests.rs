//! Sampled blocks of boards that are too large to search in a test, against moves on single states.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::cpu::Cpu;
use crate::puzzles::tiles::Board;
use crate::puzzles::{AnySpace, Metric, tiles};
use crate::space::{Key, Space};

/// Every shape that has blocks, in both orientations, with any start.
fn boards() -> impl Strategy<Value = Board> {
    let shapes = (2..=10).flat_map(|width| (2..=20 / width).map(move |height| (width, height)));
    prop::sample::select(Vec::from_iter(shapes)).prop_flat_map(|(width, height): (u8, u8)| {
        let starts = Just(Vec::from_iter(0..width * height)).prop_shuffle();
        starts.prop_map(move |start| Board { width: width.into(), goal: start.clone(), start })
    })
}

/// Words that look random, with about one bit in 32 set.
fn sparse_words(count: usize, seed: &mut u64) -> Vec<u64> {
    let mut next = || {
        *seed = (*seed ^ *seed >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
        *seed
    };
    (0..count).map(|_| (0..5).fold(u64::MAX, |word, _| word & next())).collect()
}

fn successors<K: Key>(space: &dyn Space<Key = K>, state: K) -> Vec<K> {
    let mut successors = Vec::new();
    space.successors(state, &mut successors);
    successors
}

/// The ranks of a block ascend in the order of states, and each is that of its state.
fn check_ranks<K: Key>(space: &dyn Space<Key = K>, block: usize) {
    let ranking = space.ranking().unwrap();
    let moves = ranking.word_moves().unwrap();
    let length = 64 * moves.block_words() as u64;
    let ranks = block as u64 * length..(block as u64 + 1) * length;
    let states = Vec::from_iter(ranks.filter_map(|rank| Some((rank, ranking.unrank(rank)?))));
    assert_eq!(states.len(), moves.block_states(block) as usize);
    for pair in states.windows(2).step_by(7) {
        let [(rank, state), (_, next)] = [pair[0], pair[1]];
        assert_eq!(ranking.rank(state), rank);
        assert!(space.compare(state, next).is_lt());
        assert!(space.compare(moves.lower_bound(rank + 1).unwrap(), next).is_le());
    }
    assert_eq!(ranking.unrank(ranking.rank(space.start())), Some(space.start()));
    assert_eq!(ranking.unrank(ranking.rank_count()), None);
}

/// Pulling random states from the linked blocks adds just their successors in `block`.
fn check_pull<K: Key>(space: &dyn Space<Key = K>, block: usize, mut seed: u64) {
    let ranking = space.ranking().unwrap();
    let moves = ranking.word_moves().unwrap();
    let length = 64 * moves.block_words();
    let block_of = |state| ranking.rank(state) as usize / length;
    let state_at = |block: usize, bit: usize| ranking.unrank((block * length + bit) as u64);
    let mut random_states = |block| {
        let mut words = sparse_words(moves.block_words(), &mut seed);
        let mut states = Vec::new();
        for bit in 0..length {
            if words[bit / 64] >> (bit % 64) & 1 == 1 {
                match state_at(block, bit) {
                    Some(state) => states.push(state),
                    None => words[bit / 64] ^= 1 << (bit % 64),
                }
            }
        }
        (words, states)
    };

    let mut links = Vec::new();
    moves.links(block, &mut links);
    let neighbours = successors(space, state_at(block, 0).unwrap());
    let linked = BTreeSet::from_iter(links.iter().map(|link| link.from));
    assert_eq!(linked, neighbours.iter().map(|&state| block_of(state)).collect());
    if let Some(first) = moves.first_colour_blocks() {
        assert!(linked.iter().all(|&from| (from < first) != (block < first)));
    }

    let (mut into, own) = random_states(block);
    let mut degrees = Vec::new();
    assert!(moves.count_degrees(block, &into, &mut |degree, count| degrees.push((degree, count))));
    assert_eq!(degrees, [(neighbours.len(), own.len() as u64)]);

    let (words, states): (Vec<_>, Vec<_>) =
        links.iter().map(|link| random_states(link.from)).unzip();
    let mut expected = into.clone();
    for next in states.iter().flatten().flat_map(|&state| successors(space, state)) {
        if let Some(bit) =
            (ranking.rank(next) as usize).checked_sub(block * length).filter(|&bit| bit < length)
        {
            expected[bit / 64] |= 1 << (bit % 64);
        }
    }
    let sources = Vec::from_iter(links.into_iter().zip(words.iter().map(Vec::as_slice)));
    moves.pull(block, &sources, &mut into);
    assert_eq!(into, expected);
}

fn check<K: Key>(space: &dyn Space<Key = K>, block: prop::sample::Index, seed: u64) {
    let ranking = space.ranking().unwrap();
    let words = ranking.word_moves().unwrap().block_words();
    let block = block.index(ranking.rank_count() as usize / 64 / words);
    check_ranks(space, block);
    check_pull(space, block, seed);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn blocks_keep_their_contract(
        board in boards(),
        metric in prop::sample::select(&[Metric::Step, Metric::Slide][..]),
        portable: bool,
        block: prop::sample::Index,
        seed: u64,
    ) {
        match tiles::space(&board, metric, if portable { Cpu::Portable } else { Cpu::fastest() }) {
            AnySpace::Bits64(space) => check(&*space, block, seed),
            AnySpace::Bits128(space) => check(&*space, block, seed),
            _ => panic!("twenty cells fit in 128 bits"),
        }
    }
}

#[test]
fn boards_are_ranked_while_their_count_fits() {
    let states = |width: u8, height: u8| {
        let start = Vec::from_iter(0..width * height);
        let board = Board { width: width.into(), goal: start.clone(), start };
        Some(*super::new::<u128, 5>(&board, Metric::Step, Cpu::Portable)?.reachable().end())
    };
    assert_eq!(states(4, 4), Some(10_461_394_944_000));
    assert_eq!(states(5, 4), Some((3..=20).product()));
    assert_eq!(states(7, 3), None);
}
