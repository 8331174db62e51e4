//! The sockets, cores, memory nodes and caches of the CPUs that this process may use.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::render::scaling::{Cache, Hardware};

/// Where Linux describes the CPUs.
const SYSTEM: &str = "/sys/devices/system/cpu";

/// One hardware thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    /// The system's number for it.
    pub id: usize,
    pub socket: usize,
    /// The number of its core within the socket.
    pub core: usize,
    pub node: usize,
}

/// It has no CPUs where the system does not list them.
#[derive(Default)]
pub struct Topology {
    pub cpus: Vec<Cpu>,
    pub caches: Vec<Cache>,
}

impl Topology {
    pub fn of_this_process() -> Self {
        Self::read(Path::new(SYSTEM), &allowed_cpus())
    }

    /// That of the CPUs with these `ids`, from the description in `directory`.
    fn read(directory: &Path, ids: &[usize]) -> Self {
        let text = |path: &Path| Some(fs::read_to_string(path).ok()?.trim().to_owned());
        let (mut cpus, mut caches) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for &id in ids {
            let own = directory.join(format!("cpu{id}"));
            let number = |name| text(&own.join("topology").join(name))?.parse().ok();
            let names = fs::read_dir(&own).into_iter().flatten().flatten().map(|it| it.file_name());
            let mut nodes = names.filter_map(|it| it.to_str()?.strip_prefix("node")?.parse().ok());
            let (socket, core) = (number("physical_package_id"), number("core_id"));
            let (socket, core) = (socket.unwrap_or(0), core.unwrap_or(id));
            cpus.push(Cpu { id, socket, core, node: nodes.next().unwrap_or(0) });

            let cache = |index: usize| {
                let field = |name| text(&own.join(format!("cache/index{index}/{name}")));
                let kib: u64 = field("size")?.strip_suffix('K')?.parse().ok()?;
                let level: u32 = field("level")?.parse().ok()?;
                Some(((level, field("type")?.to_lowercase(), kib << 10), field("shared_cpu_list")?))
            };
            for (kind, sharers) in (0..).map_while(cache) {
                caches.entry(kind).or_default().insert(sharers);
            }
        }
        let cache = |((level, kind, bytes), all): (_, BTreeSet<_>)| Cache {
            level,
            kind,
            bytes,
            count: all.len(),
        };
        Self { cpus, caches: caches.into_iter().map(cache).collect() }
    }

    pub fn describe(&self, memory_bytes: Option<u64>) -> Hardware {
        let distinct = |part: fn(&Cpu) -> [usize; 2]| {
            Some(BTreeSet::from_iter(self.cpus.iter().map(part)).len()).filter(|&count| count > 0)
        };
        let cores = distinct(|cpu| [cpu.socket, cpu.core]);
        Hardware {
            sockets: distinct(|cpu| [cpu.socket, 0]),
            cores,
            threads_per_core: cores.map(|cores| self.cpus.len().div_ceil(cores)),
            numa_nodes: distinct(|cpu| [cpu.node, 0]),
            memory_bytes,
            caches: self.caches.clone(),
        }
    }

    /// A CPU for each of so many `threads`. They are spread evenly over the memory nodes, and share a
    /// core only once all cores are taken. Threads with neighbouring numbers are on the same node.
    pub fn spread(&self, threads: usize) -> Vec<usize> {
        let (mut on_core, mut on_node) = (BTreeMap::new(), BTreeMap::new());
        let turn = |counts: &mut BTreeMap<_, usize>, key: [usize; 2]| {
            let count = counts.entry(key).or_default();
            std::mem::replace(count, *count + 1)
        };
        let mut ranked = Vec::from_iter(self.cpus.iter().map(|cpu| {
            let sibling = turn(&mut on_core, [cpu.socket, cpu.core]);
            [sibling, turn(&mut on_node, [sibling, cpu.node]), cpu.node, cpu.id]
        }));
        ranked.sort_unstable();
        let mut chosen = Vec::from_iter(ranked.into_iter().cycle().take(threads));
        chosen.sort_unstable_by_key(|&[.., node, id]| [node, id]);
        chosen.into_iter().map(|[.., id]| id).collect()
    }
}

#[cfg(target_os = "linux")]
fn allowed_cpus() -> Vec<usize> {
    use rustix::thread::{CpuSet, sched_getaffinity};
    let allowed = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU).filter(|&id| allowed.is_set(id)).collect()
}

#[cfg(not(target_os = "linux"))]
fn allowed_cpus() -> Vec<usize> {
    Vec::new()
}

/// Binds the calling thread to `cpu`, which this process was allowed to use when it began.
pub fn pin(cpu: usize) {
    #[cfg(target_os = "linux")]
    {
        let mut only = rustix::thread::CpuSet::new();
        only.set(cpu);
        // It fails only if the CPU has been taken away since, and the thread is then left as it is.
        let _ = rustix::thread::sched_setaffinity(None, &only);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two sockets of four nodes of sixteen cores, whose second threads are numbered after all the first.
    fn server() -> Topology {
        let directory = tempfile::tempdir().unwrap();
        for id in 0..256 {
            let (own, core) = (directory.path().join(format!("cpu{id}")), id % 128);
            let write = |path: &str, text: String| {
                fs::create_dir_all(own.join(path).parent().unwrap()).unwrap();
                fs::write(own.join(path), text + "\n").unwrap();
            };
            write("topology/physical_package_id", (core / 64).to_string());
            write("topology/core_id", (core % 64).to_string());
            write(&format!("node{}/cpulist", core / 16), String::new());
            for (index, level, size, sharers) in [(0, 2, "1024K", core), (1, 3, "32768K", core / 8)]
            {
                write(&format!("cache/index{index}/level"), level.to_string());
                write(&format!("cache/index{index}/type"), "Unified".to_owned());
                write(&format!("cache/index{index}/size"), size.to_owned());
                write(&format!("cache/index{index}/shared_cpu_list"), sharers.to_string());
            }
        }
        Topology::read(directory.path(), &Vec::from_iter(0..256))
    }

    #[test]
    fn a_server_is_described() {
        let Hardware { sockets, cores, threads_per_core, numa_nodes, caches, .. } =
            server().describe(None);
        assert_eq!([sockets, cores, threads_per_core, numa_nodes], [2, 128, 2, 8].map(Some));
        let caches = Vec::from_iter(caches.iter().map(|it| (it.level, it.bytes, it.count)));
        assert_eq!(caches, [(2, 1 << 20, 128), (3, 32 << 20, 16)]);
        assert_eq!(Topology::default().describe(None).cores, None);
    }

    #[test]
    fn threads_spread_over_nodes_before_they_share_cores() {
        let server = server();
        assert_eq!(server.spread(4), [0, 16, 32, 48]);
        for threads in [8, 24, 64, 100, 128, 200, 256, 300] {
            let cpus = Vec::from_iter(server.spread(threads).into_iter().map(|id| server.cpus[id]));
            let cores = BTreeSet::from_iter(cpus.iter().map(|cpu| (cpu.socket, cpu.core)));
            let ids = BTreeSet::from_iter(cpus.iter().map(|cpu| cpu.id));
            assert_eq!(
                [cpus.len(), cores.len(), ids.len()],
                [threads, threads.min(128), threads.min(256)]
            );
            let nodes = Vec::from_iter(cpus.chunk_by(|a, b| a.node == b.node).map(<[_]>::len));
            assert_eq!(nodes.len(), 8);
            assert!(nodes.iter().all(|count| (threads / 8..=threads.div_ceil(8)).contains(count)));
        }
    }
}
