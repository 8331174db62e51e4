//! `--memory`: the cap that it sets, and the value to advise.

use std::{fs, thread};

use super::failure::{self, Failure};
use super::flags::Source;
use super::{launch, process};
use crate::analysis::{Engine, Run};
use crate::formats::MAX_FILE_BYTES;
use crate::list::Searcher;
pub use crate::memory_cap::system::{peak_resident, resident};
use crate::memory_cap::{Cap, MARGIN};
use crate::render::numbers::bytes;
use crate::{Options, Question};

const MIB: u64 = 1 << 20;
/// How much the size of a fresh process differs from one run to the next.
const JITTER: u64 = MIB / 2;
/// The pages of code that a process loads between the refusal of a list and its first search.
const CODE_TO_COME: u64 = 2 * MIB;
/// No machine has this much memory, so there is no point in asking for it.
const BEYOND_REACH_MIB: u64 = 32 << 20;
const ULIMITS: &str = "`ulimit -v` and `ulimit -d`";

/// The cap on this process, which runs this many `threads`.
pub fn cap(asked: Option<u64>, threads: usize) -> Cap {
    let cap = Cap::on_process(asked, threads, 1 + process::membership().on_same_machine as u64);
    if asked.is_some_and(|asked| cap.bytes() < asked) {
        failure::warn(&format!("--memory is lowered to {}, to fit {ULIMITS}", bytes(cap.bytes())));
    }
    cap
}

/// The greatest [`peak_resident`] of any process of the job.
pub fn greatest_peak() -> Result<u64, Failure> {
    Ok(launch::gather(peak_resident())?.into_iter().max().unwrap_or(0))
}

/// The least cap, in whole MiB, under which another run would have this `budget`.
pub fn least_cap_mib(budget: u64) -> u64 {
    budget.saturating_add(resident() + MARGIN + JITTER).div_ceil(MIB)
}

/// The flag for a cap of at least `mib` MiB, unless no machine has that much.
pub fn flag_for(mib: u64) -> Option<String> {
    let size = match mib {
        ..10_000 => format!("{mib}MiB"),
        10_000..BEYOND_REACH_MIB => format!("{}GiB", mib.div_ceil(1024)),
        _ => return None,
    };
    Some(format!("--memory {size}{}", proviso(mib)))
}

/// What else a cap of `mib` MiB needs, if a limit on this process would lower it.
fn proviso(mib: u64) -> String {
    let cpus = thread::available_parallelism().map_or(1, usize::from);
    let wanted = mib.saturating_mul(MIB);
    let is_lowered = Cap::on_process(Some(wanted), cpus, 1).bytes() < wanted;
    if is_lowered { format!(" (with room for it under {ULIMITS})") } else { String::new() }
}

/// Tells the user that a search needs a `budget` that `cap` does not leave, and what to give instead.
pub fn too_little(cap: Cap, budget: u64, other_remedy: &str) -> Failure {
    let (cap, least) = (bytes(cap.bytes()), least_cap_mib(budget));
    Failure::bad_input(format!("{cap} of memory is too little: this search needs {least} MiB"))
        .help(format!("give --memory {least}MiB or more{}{other_remedy}", proviso(least)))
}

/// Refuses, before it is read, a list whose reading would pass the cap.
pub fn check_room_to_read(cap: Cap, source: &Source, options: &Options) -> Result<(), Failure> {
    /// A list is in memory as bytes and as text, beside the place of each entry.
    const READING_FACTOR: u64 = 3;
    let files = [Some(&source.puzzle), source.positions.starts.as_ref()].into_iter().flatten();
    let size: u64 = files.filter_map(|path| Some(fs::metadata(path).ok()?.len())).sum();
    let is_refused =
        (MIB..=MAX_FILE_BYTES as u64).contains(&size) && READING_FACTOR * size > cap.budget();
    let needed = READING_FACTOR * size + options.least_memory() + CODE_TO_COME;
    launch::together(if is_refused {
        Err(too_little(cap, needed, ", or a shorter list"))
    } else {
        Ok(())
    })
}

/// Refuses a list of which no puzzle could be searched, so that the user is told only once.
pub fn check_room_to_search(cap: Cap, options: &Options) -> Result<(), Failure> {
    let least = options.least_memory();
    let is_refused = cap.budget() < least && options.engine != Some(Engine::Bitmap);
    launch::together(if is_refused {
        Err(too_little(cap, least + CODE_TO_COME, ""))
    } else {
        Ok(())
    })
}

/// The budgets that a search on the bitmap engine lacked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shortfall {
    in_memory: u64,
    /// `None` if it had enough to go on with a work directory.
    with_disk: Option<u64>,
}

impl Shortfall {
    /// That of `run`, which had `set_aside` bytes fewer than the cap left.
    pub fn of(run: &Run, set_aside: u64) -> Option<Self> {
        let whole = |budget: u64| budget.saturating_add(set_aside);
        let with_disk = run.memory_needed_with_disk.map(whole);
        Some(Self { in_memory: whole(run.memory_needed?), with_disk })
    }
}

/// What to do about a search with no work directory that the cap stopped. Each remedy works alone.
pub fn advice(searcher: &Searcher, question: Question, shortfall: Option<Shortfall>) -> String {
    let (cap, disk) = (bytes(searcher.cap().bytes()), "add --work-dir DIR to go on using the disk");
    let Some(Shortfall { in_memory, with_disk }) = shortfall else {
        if searcher.options().engine == Some(Engine::Ida) {
            return format!("the search does not fit in {cap} of memory: raise --memory");
        }
        return format!("the search does not fit in {cap} of memory: {disk}, or raise --memory");
    };
    let give = |budget| flag_for(least_cap_mib(budget)).map(|flag| format!("give {flag}"));
    // `solve` also keeps every layer, and their sizes are not known beforehand.
    let is_known = question != Question::Solve;
    let on_disk = match with_disk {
        None => Some(disk.to_owned()),
        // Planes that no memory could hold would hardly fit on a disk.
        Some(budget) => give(in_memory).and(give(budget)).map(|give| format!("{give} and {disk}")),
    };
    let hopeless = if on_disk.is_none() { ", too little even with --work-dir" } else { "" };
    let tables = (searcher.cap().budget() >= searcher.options().least_memory()).then(|| {
        format!(
            "{} --engine table",
            if is_known { "take only the first layers with" } else { "try" }
        )
    });
    let remedies = [give(in_memory).filter(|_| is_known), on_disk, tables];
    format!(
        "the search needs {}{} of memory, and has {cap}{hopeless}: {}",
        if is_known { "" } else { "more than " },
        bytes(least_cap_mib(in_memory).saturating_mul(MIB)),
        Vec::from_iter(remedies.into_iter().flatten()).join(", or "),
    )
}
