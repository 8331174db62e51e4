//! Runs the `statewave` binary as its users do.

mod bad_input;
mod census;
mod families;
mod files;
mod harness;
mod limits;
mod lists;
mod searches;
mod signals;
mod terminal;
mod tools;
mod work_dirs;
