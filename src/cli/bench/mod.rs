//! `statewave bench`

use super::failure::Failure;
use super::signals::Signals;
use super::status::Status;

#[derive(clap::Args)]
pub struct Flags {}

pub fn run(_flags: &Flags, _signals: &Signals) -> Result<Status, Failure> {
    unimplemented!()
}
