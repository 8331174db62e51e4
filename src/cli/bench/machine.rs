//! What the system says of its processor, and of the time spent on it.

use std::time::Duration;
use std::{env, fs, thread};

use nix::time::{ClockId, clock_gettime};

use super::topology::Topology;
use crate::cpu::Cpu;
use crate::render::scaling::Machine;

pub fn describe(topology: &Topology) -> Machine {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let memory = field(&read("/proc/meminfo"), "MemTotal");
    let kib = memory.and_then(|it| it.strip_suffix(" kB")?.parse::<u64>().ok());
    Machine {
        cpu: field(&read("/proc/cpuinfo"), "model name"),
        hardware: topology.describe(kib.map(|kib| kib << 10)),
        cpus: thread::available_parallelism().map_or(1, usize::from),
        os: env::consts::OS,
        arch: env::consts::ARCH,
        build: if cfg!(debug_assertions) { "debug" } else { "release" },
        instructions: if matches!(Cpu::fastest(), Cpu::Portable) { "portable" } else { "avx2" },
    }
}

/// The value in the first line of `text` that has this `name`.
fn field(text: &str, name: &str) -> Option<String> {
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|field| field.0.trim() == name).map(|(_, value)| value.trim().to_owned())
}

/// The processor time that the calling thread has used.
pub fn thread_time() -> Duration {
    clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID).map(Duration::from).unwrap_or_default()
}

/// The same for all the threads of this process.
pub fn process_time() -> Duration {
    clock_gettime(ClockId::CLOCK_PROCESS_CPUTIME_ID).map(Duration::from).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_is_that_of_the_first_processor() {
        let cpuinfo = "model\t: 1\nmodel name\t: Chip 9: fast\n\nmodel name\t: Other\n";
        assert_eq!(field(cpuinfo, "model name").as_deref(), Some("Chip 9: fast"));
        assert_eq!(field("processor\t: 0\n", "model name"), None);
    }
}
