//! Runs the `statewave` binary as its users do.
