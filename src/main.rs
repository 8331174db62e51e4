//! The `statewave` command.

fn main() {}
