//! Runs the binary in a directory of its own, and checks what it leaves.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// One piece in a corridor: three states in a row by steps, and one move to the goal.
pub const CORRIDOR: &str = "kind: blocks\n\nA..\n\n..A\n";
/// The piece cannot pass the other.
pub const BLOCKED: &str = "blocks:Ab.,..A";
/// ThinkFun's first Rush Hour card: 8 slides, 1,247 states.
pub const CARD_1: &str = "BBoooCDooEoCDAAEoCDooEooFoooGGFoHHHo";
/// A Rush Hour board of 2 slides and 23 states.
pub const EASY_RUSH: &str = "oooooooooooBAAoooBoooooooooooooooooo";

const BINARY: &str = env!("CARGO_BIN_EXE_statewave");

/// Runs `statewave` with `arguments`, which are parted by spaces.
pub fn run(arguments: &str) -> Outcome {
    Sandbox::new().run(arguments)
}

/// The same, with `input` on standard input.
pub fn pipe(input: impl AsRef<[u8]>, arguments: &str) -> Outcome {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    // The program may rightly stop reading early.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    Outcome::of(child)
}

/// Lines as Michael Fogleman's database has them, for boards that take 8 and 2 slides by turns.
pub fn rush_list(count: usize) -> Vec<String> {
    let lines = [format!("08 {CARD_1} 1247\n"), format!("02 {EASY_RUSH} 23\n")];
    lines.into_iter().cycle().take(count).collect()
}

/// Checks that `object` has each field of `expected`, with its value.
#[track_caller]
pub fn assert_fields(object: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(object.get(name), Some(value), "`{name}` of {object}");
    }
}

/// The entries of a JSON list of counts.
pub fn counts(list: &Value) -> Vec<u64> {
    serde_json::from_value(list.clone()).unwrap()
}

/// The entries of a JSON list of strings.
pub fn strings(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap()
}

/// An empty directory to run in.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Adds a file.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.command(arguments).spawn().unwrap())
    }

    /// Runs a shell `script` in which `$0` is the binary.
    pub fn shell(&self, script: &str) -> Outcome {
        Outcome::of(self.program("sh").args(["-c", script, BINARY]).spawn().unwrap())
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split(' ').filter(|argument| !argument.is_empty()));
        command
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.0.path()).env("TERM", "xterm-256color");
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// What a finished process left.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Waits for `child` to end.
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    /// Checks that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    /// Checks that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    /// The cap that a refusal asks for. It follows how much of the binary the system has mapped.
    pub fn least_cap_mib(&self) -> u64 {
        self.stderr.split("--memory ").nth(1).unwrap().split("MiB").next().unwrap().parse().unwrap()
    }

    /// The one JSON object on standard output.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The JSON object on each line of standard output.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
