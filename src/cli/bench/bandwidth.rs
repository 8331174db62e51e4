//! How fast some threads can read and write memory.

use std::hint::black_box;
use std::sync::Barrier;
use std::time::Instant;

use rayon::ThreadPoolBuilder;

use super::topology;
use crate::render::scaling::Cache;

/// The memory that is passed over is this many times that of all caches, and at least [`LEAST_BYTES`].
const OF_CACHES: u64 = 4;
const LEAST_BYTES: u64 = 128 << 20;
const PASSES: usize = 3;

/// The memory to pass over on a machine with these `caches`.
pub fn bytes_for(caches: &[Cache]) -> u64 {
    let cached: u64 = caches.iter().map(|cache| cache.bytes * cache.count as u64).sum();
    (OF_CACHES * cached).max(LEAST_BYTES)
}

/// The bytes a second of `a[i] |= b[i]` over `bytes` of memory, in the best of a few passes. That counts
/// as two reads and a write, and is the main work of the bitmap engine. Each thread has its own part,
/// and is bound to its own entry of `cpus`, if that has any.
pub fn measure(threads: usize, cpus: &[usize], bytes: u64) -> Option<f64> {
    let (words, barrier) = (bytes as usize / 16 / threads, Barrier::new(threads));
    let spans = ThreadPoolBuilder::new().num_threads(threads).build().ok()?.broadcast(|thread| {
        cpus.get(thread.index()).into_iter().for_each(|&cpu| topology::pin(cpu));
        let (mut into, from) = (vec![1_u64; words], vec![2_u64; words]);
        [(); PASSES].map(|()| {
            barrier.wait();
            let started = Instant::now();
            into.iter_mut().zip(black_box(&from)).for_each(|(word, other)| *word |= other);
            black_box(&mut into);
            (started, Instant::now())
        })
    });
    let time = |pass: usize| {
        let spans = spans.iter().map(|spans| spans[pass]);
        Some(spans.clone().map(|span| span.1).max()? - spans.map(|span| span.0).min()?)
    };
    let seconds = (0..PASSES).filter_map(time).min()?.as_secs_f64();
    Some((24 * words * threads) as f64 / seconds).filter(|rate| rate.is_normal())
}
