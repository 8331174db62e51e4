//! What the system says of its processor, and of the time spent on it.

use std::time::Duration;
use std::{env, fs, thread};

use nix::time::{ClockId, clock_gettime};

use crate::cpu::Cpu;
use crate::render::scaling::Machine;

pub fn describe() -> Machine {
    Machine {
        cpu: processor_name(&fs::read_to_string("/proc/cpuinfo").unwrap_or_default()),
        cpus: thread::available_parallelism().map_or(1, usize::from),
        os: env::consts::OS,
        arch: env::consts::ARCH,
        build: if cfg!(debug_assertions) { "debug" } else { "release" },
        instructions: if matches!(Cpu::fastest(), Cpu::Portable) { "portable" } else { "avx2" },
    }
}

fn processor_name(cpuinfo: &str) -> Option<String> {
    let mut fields = cpuinfo.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(name, _)| name.trim() == "model name").map(|(_, value)| value.trim().to_owned())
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
        assert_eq!(processor_name(cpuinfo).as_deref(), Some("Chip 9: fast"));
        assert_eq!(processor_name("processor\t: 0\n"), None);
    }
}
