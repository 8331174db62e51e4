//! How much of the CPUs other programs take while a benchmark runs.

use std::fs;
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use super::machine;

/// The unit of `/proc/stat`.
const TICKS_PER_SECOND: f64 = 100.0;
/// Over a shorter time, those ticks are too coarse.
const LEAST_SECONDS: f64 = 0.5;

/// The clocks at one moment.
pub struct Load {
    cpus: Vec<usize>,
    wall: Instant,
    others: Option<f64>,
}

impl Load {
    /// Starts to watch the CPUs with these numbers.
    pub fn watch(cpus: Vec<usize>) -> Self {
        Self { wall: Instant::now(), others: others_seconds(&cpus), cpus }
    }

    /// The share of their time that went to other programs since the last answer, if that can be told.
    pub fn take(&mut self) -> Option<f64> {
        let seconds = Some(self.wall.elapsed().as_secs_f64()).filter(|&it| it >= LEAST_SECONDS)?;
        let before = std::mem::replace(self, Self::watch(self.cpus.clone()));
        Some((self.others? - before.others?) / seconds / self.cpus.len() as f64)
    }
}

/// The time that `cpus` have been busy, less that of this process and its finished children.
fn others_seconds(cpus: &[usize]) -> Option<f64> {
    let children = getrusage(UsageWho::RUSAGE_CHILDREN).ok()?;
    let children = (children.user_time() + children.system_time()).num_microseconds() as f64 / 1e6;
    let busy = busy_seconds(&fs::read_to_string("/proc/stat").ok()?, cpus);
    Some(busy - children - machine::process_time().as_secs_f64()).filter(|_| !cpus.is_empty())
}

/// The time that a host gave to other guests counts as busy.
fn busy_seconds(stat: &str, cpus: &[usize]) -> f64 {
    /// The columns of the idle time, and of the time spent waiting for a disk.
    const IDLE: [usize; 2] = [3, 4];
    let ticks = |line: &str| {
        let (id, columns) = line.strip_prefix("cpu")?.split_once(' ')?;
        let columns = columns.split_whitespace().take(8).enumerate();
        let busy =
            columns.filter(|it| !IDLE.contains(&it.0)).filter_map(|it| it.1.parse::<f64>().ok());
        cpus.contains(&id.parse().ok()?).then(|| busy.sum::<f64>())
    };
    stat.lines().filter_map(ticks).sum::<f64>() / TICKS_PER_SECOND
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_busy_time_of_the_watched_cpus_counts() {
        let stat = "cpu  9 9 9 9 9 9 9 9 0 0\ncpu0 100 0 50 7 7 0 0 50 9 0\ncpu1 900 0 0 0 0 0 0 0 0 0\nintr 5";
        assert_eq!([busy_seconds(stat, &[0]), busy_seconds(stat, &[0, 1])], [2.0, 11.0]);
    }
}
