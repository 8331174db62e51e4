//! Runs the `statewave` binary as its users do.

mod bad_input;
mod bench;
mod cache;
mod census;
mod editor;
mod export;
mod families;
mod file_systems;
mod files;
mod generators;
mod harness;
mod library;
mod limits;
mod lists;
mod positions;
mod ranks;
mod report;
mod results;
mod searches;
mod signals;
mod sokoban;
mod staged;
mod tables;
mod terminal;
mod tools;
mod work_dirs;
