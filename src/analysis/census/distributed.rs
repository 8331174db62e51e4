//! Tasks divided among the processes of a cluster.
//!
//! The tasks of a batch go to the processes in turn. Every process then adds up the whole batch, but
//! only the first gets the records, and only it has a journal. A batch grows until it lasts a few
//! seconds, so that little time is lost waiting for the slowest process, and little work when the
//! census is stopped.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::accumulator::Accumulator;
use super::format;
use super::parallel::{self, Tasks};
use crate::engine::{Context, Error, Halt, Limit, Parallelism, SearchResult, Workers, lock};
use crate::space::universe::{Record, TaskResult};

/// The time that a batch should take.
const BATCH_TIME: Duration = Duration::from_secs(8);
/// The memory of a batch, as it is sent and read, for each byte of its results.
const SENDING_FACTOR: u64 = 4;

/// What a process sends: for each of its tasks the tally, and each record's three fields.
type Share = Vec<(format::Tally, Vec<(usize, u64, Vec<u8>)>)>;

/// Runs `tasks` and adds them to `sum`. A task that lacks memory while others run is given to
/// `alone`, while this process does nothing else.
pub(super) fn run(
    sum: &mut Accumulator,
    &Tasks { end, threads, backlog_bytes, new_runner, context }: &Tasks,
    alone: &dyn Fn(u64, &mut TaskResult) -> SearchResult,
) -> SearchResult {
    let (cluster, processes) = (&context.cluster, context.cluster.ranks());
    let workers = Workers::on(threads, new_runner);
    let threads = cluster.gather(workers.size())?.into_iter().max().unwrap_or(1);
    let mut batch = (processes * threads) as u64;
    while sum.finished.tasks < end {
        let (began, all) =
            (Instant::now(), sum.finished.tasks..end.min(sum.finished.tasks + batch));
        let own = all.clone().skip(cluster.rank()).step_by(processes);
        let own = Vec::from_iter(own.map(|task| (task, Mutex::new(None))));
        let blank = sum.blank_result();
        workers.for_each(Parallelism::AllWorkers, own.len(), &|runner, index| {
            context.check_limits()?;
            let ((task, slot), mut result) = (&own[index], blank.clone());
            match runner(*task, &mut result) {
                Err(Halt::Limit(Limit::Memory)) => Ok(()),
                outcome => outcome.map(|()| *lock(slot) = Some(result)),
            }
        })?;
        let finish = |(task, slot): &(u64, Mutex<Option<TaskResult>>)| match lock(slot).take() {
            Some(result) => Ok(result),
            None => {
                let mut result = blank.clone();
                alone(*task, &mut result).map(|()| result)
            }
        };
        let results = own.iter().map(finish).collect::<SearchResult<Vec<_>>>()?;

        let bytes =
            results.iter().map(parallel::bytes).sum::<u64>() * SENDING_FACTOR * processes as u64;
        let load = (began.elapsed().div_duration_f64(BATCH_TIME))
            .max(bytes as f64 / backlog_bytes.max(1) as f64);
        let load = cluster.gather(load)?.into_iter().fold(0.5, f64::max);
        batch = ((batch as f64 / load) as u64).max((processes * threads) as u64);

        let mut shares = exchange(results, context)?;
        for index in (0..processes).cycle().take(all.count()) {
            let (tally, records) = shares[index].next().ok_or_else(mismatch)?;
            let record = |(distance, component, layout)| Record { distance, component, layout };
            sum.add(tally.into(), &mut records.into_iter().map(record))?;
        }
        sum.checkpoint_if_due(None)?;
        sum.report(None, context);
    }
    Ok(())
}

/// The share of each process, with records only on the first.
fn exchange(
    results: Vec<TaskResult>,
    context: &Context,
) -> SearchResult<Vec<<Share as IntoIterator>::IntoIter>> {
    let plain = |TaskResult { tally, records, .. }| {
        let fields = records.into_iter().map(|it| (it.distance, it.component, it.layout));
        (format::Tally::from(&tally), fields.collect())
    };
    let mut share = Share::from_iter(results.into_iter().map(plain));
    let encode = |share: &Share| serde_json::to_vec(share).expect("a result is plain data");
    let whole = encode(&share);
    share.iter_mut().for_each(|(_, records)| *records = Vec::new());
    let mut messages = vec![encode(&share); context.cluster.ranks()];
    messages[0] = whole;
    let decode = |message: Vec<u8>| serde_json::from_slice(&message).map(Share::into_iter);
    let shares = context.cluster.exchange(messages)?.into_iter().map(decode);
    Ok(shares.collect::<Result<_, _>>().map_err(|_| mismatch())?)
}

fn mismatch() -> Error {
    Error::Unsupported("the processes are not all taking the same census".to_owned())
}
