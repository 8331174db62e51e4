//! Joining an MPI job that `mpirun` or `srun` started, and keeping its processes in step.
//!
//! Every process runs the whole command, but only the first reads and writes the user's files and
//! streams. Whatever only some processes can know is shared through this module, so that all of
//! them take the same branches. Messages to the user call a process a rank, as MPI does.
//!
//! A launcher also starts independent tasks. So a process leaves work to the first only once it has
//! reached the others, and has seen that they were given the same command.

use std::path::Path;
use std::{env, fs, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::failure::{self, Failure};
use super::invocation;
use super::process::{self, Membership, cluster, is_first};
use super::status::Status;
use crate::analysis::Cluster;
use crate::engine::{Halt, SearchResult};
use crate::render::numbers::counted;

/// The variable that keeps a process out of any job if it is `off`, and has it try to join if `on`.
pub const SWITCH: &str = "STATEWAVE_MPI";
/// The variables in which each launcher gives the number of processes. The first that is set counts.
const COUNTS: [&str; 4] = ["OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE", SLURM_COUNT];
const SLURM_COUNT: &str = "SLURM_STEP_NUM_TASKS";
/// `srun` sets one of these if its `--mpi` gives the tasks a way to reach each other.
const SLURM_MPI: [&str; 4] = ["PMIX_RANK", "PMI_RANK", "PMI_FD", "PMI_CONTROL_PORT"];
/// The flags in which the processes of one job may differ.
const OWN_FLAGS: [&str; 3] = ["--threads", "--memory", "--time-limit"];

/// This process's part in a job.
pub enum Role {
    /// It is in no job, and does all that it was asked to.
    Alone,
    First,
    Other,
}

/// Joins the job that this process was started in, if any. It must end by [`process::leave`].
///
/// If the command `is_shared` by the processes of a job, but this one is left alone, the user is told.
pub fn join(is_shared: bool) -> Result<Role, Failure> {
    let Some(launcher) = Launcher::detect() else { return Ok(Role::Alone) };
    let processes = launcher.processes;
    let Obstacle { cause, remedy, is_mistake } = match launcher.connect()? {
        Ok(cluster) if is_one_command(&cluster)? => return enter(cluster),
        Ok(cluster) => {
            cluster.leave();
            let remedy = "give them all the same command";
            Obstacle { cause: "their commands differ", remedy, is_mistake: false }
        }
        Err(obstacle) => obstacle,
    };
    let advice = format!("to share one search, {remedy}; to run separate tasks, set {SWITCH}=off");
    if is_shared && is_mistake {
        let message = format!("statewave was started as {processes} ranks, but {cause}");
        return Err(Failure::bad_input(message).help(advice));
    }
    if is_shared {
        failure::warn(&format!("each of {processes} tasks works alone, as {cause}: {advice}"));
    }
    Ok(Role::Alone)
}

/// A start of several processes, as the environment describes it.
struct Launcher {
    processes: usize,
    /// Whether they were meant as one job. `srun` starts any tasks, and often sets up MPI unasked.
    is_for_mpi: bool,
}

/// Why several processes are not one job.
struct Obstacle {
    cause: &'static str,
    remedy: &'static str,
    /// Whether they were meant to be one.
    is_mistake: bool,
}

impl Launcher {
    fn detect() -> Option<Self> {
        let switch = env::var(SWITCH).unwrap_or_default();
        let number = |name: &str| env::var(name).ok()?.parse::<usize>().ok();
        let (variable, processes) = COUNTS.iter().find_map(|&name| Some((name, number(name)?)))?;
        // `srun --mpi=pmi2` sets `PMI_SIZE` too.
        let is_srun =
            [SLURM_COUNT, "PMI_SIZE"].contains(&variable) && number(SLURM_COUNT) == Some(processes);
        let is_for_mpi = !is_srun || switch == "on";
        (processes > 1 && switch != "off").then_some(Self { processes, is_for_mpi })
    }

    fn connect(&self) -> Result<Result<Cluster, Obstacle>, Failure> {
        let obstacle =
            |cause, remedy| Ok(Err(Obstacle { cause, remedy, is_mistake: self.is_for_mpi }));
        if !cfg!(feature = "mpi") {
            return obstacle("this build has no MPI", "build it with `--features mpi`");
        }
        // Without these, starting MPI may end the process.
        if !self.is_for_mpi && SLURM_MPI.iter().all(|name| env::var_os(name).is_none()) {
            return obstacle("srun has not set up MPI", "use `srun --mpi=pmix` or mpirun");
        }
        #[cfg(feature = "mpi")]
        match Cluster::join()? {
            cluster if cluster.ranks() == self.processes => return Ok(Ok(cluster)),
            cluster => cluster.leave(),
        }
        let remedy = "use the launcher of the MPI library that it was built with";
        obstacle("they cannot reach each other", remedy)
    }
}

/// Whether all processes have the same arguments, and those that see a file by such a name are in
/// the same directory.
fn is_one_command(cluster: &Cluster) -> Result<bool, Failure> {
    let (mut arguments, mut kept) = (invocation::arguments().into_iter(), Vec::new());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        if OWN_FLAGS.contains(&&*text) {
            arguments.next();
        } else if !text.split_once('=').is_some_and(|(flag, _)| OWN_FLAGS.contains(&flag)) {
            kept.push(argument);
        }
    }
    let sees_file = kept.iter().map(Path::new).any(|path| path.is_relative() && path.is_file());
    let directory = env::current_dir().ok().filter(|_| sees_file);
    let own = (format!("{kept:?}"), directory.map(|it| format!("{it:?}")).unwrap_or_default());
    let all = or_failure(cluster.gather(own))?;
    let (arguments, directory) = &all[0];
    Ok(all.iter().all(|other| other.0 == *arguments && ["", directory].contains(&&*other.1)))
}

fn enter(cluster: Cluster) -> Result<Role, Failure> {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let status = read("/proc/self/status");
    let cpus = status.lines().find(|line| line.starts_with("Cpus_allowed:")).unwrap_or_default();
    let own = (read("/proc/sys/kernel/random/boot_id"), cpus.to_owned());
    let all = or_failure(cluster.gather(own.clone()))?;
    let on_same_machine = all.iter().filter(|other| other.0 == own.0).count() - 1;
    let on_same_cpus = all.iter().filter(|&other| *other == own).count() - 1;
    process::enter(Membership { cluster, on_same_machine, on_same_cpus });
    Ok(if is_first() { Role::First } else { Role::Other })
}

/// The threads that were `asked` for, or else this process's share of the CPUs that it may use.
pub fn threads(asked: Option<usize>) -> Result<usize, Failure> {
    let cpus = thread::available_parallelism().map_or(1, usize::from);
    let threads = asked.unwrap_or((cpus / (1 + process::membership().on_same_cpus)).max(1));
    let crowded = gather((threads, cpus))?.into_iter().position(|(threads, cpus)| threads > cpus);
    if let Some(rank) = crowded.filter(|_| !cluster().is_alone()) {
        failure::warn(&format!(
            "rank {rank} has fewer CPUs than its {}: give mpirun `--bind-to none`, or lower --threads",
            counted(threads, "thread")
        ));
    }
    Ok(threads)
}

/// The `value` of each process.
pub fn gather<T: Serialize + DeserializeOwned>(value: T) -> Result<Vec<T>, Failure> {
    or_failure(cluster().gather(value))
}

/// Whether `holds` on the first process, which alone is asked.
pub fn holds_on_first(holds: impl FnOnce() -> bool) -> Result<bool, Failure> {
    or_failure(cluster().any(is_first() && holds()))
}

/// The bytes that `read` gives on the first process, which alone runs it.
pub fn read_on_first(read: impl FnOnce() -> Result<Vec<u8>, Failure>) -> Result<Vec<u8>, Failure> {
    let bytes = together(if is_first() { read() } else { Ok(Vec::new()) })?;
    Ok(or_failure(cluster().exchange(vec![bytes; cluster().ranks()]))?.swap_remove(0))
}

/// `outcome` if no process has failed, and otherwise a failure on all.
pub fn together<T>(outcome: Result<T, Failure>) -> Result<T, Failure> {
    let first_failed = gather(outcome.is_err())?.into_iter().position(|has_failed| has_failed);
    let failure = |rank| Failure::new(Status::Failed, format!("rank {rank} has failed"));
    outcome.and_then(|value| first_failed.map_or(Ok(value), |rank| Err(failure(rank))))
}

/// The outcome of an exchange between searches. It fails only if a process is out of step.
fn or_failure<T>(outcome: SearchResult<T>) -> Result<T, Failure> {
    outcome.map_err(|halt| match halt {
        Halt::Error(error) => error.into(),
        Halt::Limit(_) => Failure::new(Status::Failed, "another rank has stopped"),
    })
}
