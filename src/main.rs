//! The `statewave` command.

fn main() -> std::process::ExitCode {
    statewave::run_command_line()
}
