//! `bench --compare`: the results of earlier runs, side by side.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::cli::failure::Failure;
use crate::formats::{self, MAX_FILE_BYTES};
use crate::render::scaling::{Comparison, Recorded};

/// Reads the JSON files of `bench` at `paths`. Fails unless they have some work in common.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Comparison, Failure> {
    let all = paths.iter().map(|path| read_one(path.as_ref())).collect::<Result<_, _>>()?;
    Comparison::new(all).map_err(|works| {
        Failure::bad_input(format!("these runs did different work: {works}")).help(
            "run bench with the same puzzles, metric, engine, symmetry and depth on each machine",
        )
    })
}

fn read_one(path: &Path) -> Result<(String, Recorded), Failure> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes))
        .map_err(|error| Failure::bad_input(format!("cannot read {name}: {error}")))?;
    let text = formats::decode(&bytes).map_err(|error| error.message);
    let recorded = text.and_then(|text| Recorded::parse(&text)).map_err(|cause| {
        Failure::bad_input(format!("{name} is not the result of a benchmark: {cause}"))
            .help("make one with `statewave bench --json > FILE`")
    })?;
    Ok((name, recorded))
}
