//! `statewave cache`, and the flags of `solve` that choose the cache.

use std::path::PathBuf;

use clap::ValueHint;

use super::failure::Failure;
use super::output;
use super::status::Status;
use crate::TableCache;
use crate::render::{json, text};

#[derive(clap::Args)]
#[command(next_help_heading = "Cache")]
pub struct Choice {
    /// Keep pattern databases here from one run to the next [default: in the user's cache folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    cache_dir: Option<PathBuf>,
    /// Neither read nor write cached pattern databases
    #[arg(long)]
    no_cache: bool,
}

impl Choice {
    pub fn directory(&self) -> Option<PathBuf> {
        self.cache_dir.clone().or_else(TableCache::default_directory).filter(|_| !self.no_cache)
    }
}

#[derive(clap::Args)]
pub struct Flags {
    /// Remove them
    #[arg(long)]
    clear: bool,
    /// The folder that holds them [default: in the user's cache folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    cache_dir: Option<PathBuf>,
    /// Print one JSON object for each table
    #[arg(long)]
    json: bool,
}

pub fn run(flags: Flags) -> Result<Status, Failure> {
    let Some(directory) = flags.cache_dir.clone().or_else(TableCache::default_directory) else {
        return Err(Failure::bad_input("this user has no cache folder").help("give --cache-dir"));
    };
    let cache = TableCache::new(directory.clone());
    let tables = if flags.clear { cache.clear() } else { cache.list() };
    let tables = tables.map_err(|error| Failure::new(Status::Failed, error.to_string()))?;
    let text = match flags {
        Flags { json: true, .. } => json::cached_tables(&tables),
        Flags { clear: true, .. } => text::cleared_cache(&directory, &tables),
        Flags { .. } => text::cache(&directory, &tables, output::screen()),
    };
    output::print(&text).map(|()| Status::Done)
}
