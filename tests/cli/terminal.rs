//! What reaches a terminal: colour, the live bar, and no control character of the user's.

use std::fs::File;
use std::io::Read;
use std::process::{Child, Command};

use nix::pty::{Winsize, openpty};

use crate::harness::{CORRIDOR, Sandbox, pipe, run};

/// Sets the window's title and rings the bell, then starts a command in its one-character form.
const HOSTILE: &str = "\x1b]0;x\x07\u{9b}";

/// Starts `command` with its output on a new terminal, and gives the other end of that.
fn start_on_terminal(mut command: Command, columns: u16) -> (Child, File) {
    let size = Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = openpty(&size, None).unwrap();
    command.stdout(terminal.slave.try_clone().unwrap()).stderr(terminal.slave);
    (command.spawn().unwrap(), terminal.master.into())
}

/// All that `command` writes to a terminal.
fn on_terminal(command: Command, columns: u16) -> String {
    let (mut child, mut screen) = start_on_terminal(command, columns);
    let mut shown = Vec::new();
    // Linux reports the end of a terminal's output as an error.
    let _ = screen.read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn colour_is_for_terminals_that_do_not_refuse_it() {
    let sandbox = Sandbox::new();
    for arguments in ["hardest simplicity --quiet", "solve blocks:a.a", "solve --nonsense"] {
        assert!(on_terminal(sandbox.command(arguments), 80).contains("\x1b["), "{arguments}");

        let mut refusing = sandbox.command(arguments);
        refusing.env("NO_COLOR", "1");
        let shown = on_terminal(refusing, 80);
        assert!(!shown.is_empty() && !shown.contains('\x1b'), "{shown:?}");

        let piped = sandbox.run(arguments);
        assert!(!(piped.stdout + &piped.stderr).contains('\x1b'), "{arguments}");
    }
}

#[test]
fn boards_follow_the_width_of_the_terminal() {
    let sandbox = Sandbox::new();
    let lines = |columns| on_terminal(sandbox.command("show klotski"), columns).lines().count();
    assert_eq!(lines(20), lines(80) + 7);
}

#[test]
fn the_bar_is_redrawn_in_place() {
    let sandbox = Sandbox::new();
    let command = sandbox.command("enumerate climb-24 --threads 1 --time-limit 60");
    let (mut child, mut screen) = start_on_terminal(command, 100);
    let (mut shown, mut piece) = (String::new(), [0; 256]);
    while shown.matches("/s, memory").count() < 3 {
        let length = screen.read(&mut piece).unwrap();
        assert!(length > 0, "{shown:?}");
        shown += &String::from_utf8_lossy(&piece[..length]);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(shown.contains("depth ") && !shown.contains('\n'), "{shown:?}");
}

#[test]
fn quiet_shows_no_progress() {
    let sandbox = Sandbox::new();
    let command = sandbox.command("enumerate climb-24 --threads 1 --time-limit 1 --quiet --json");
    let shown = on_terminal(command, 80);
    assert!(shown.starts_with('{') && shown.lines().count() == 1, "{shown:?}");
}

#[test]
fn control_characters_of_the_user_are_never_shown_raw() {
    let quoted = serde_json::to_string(HOSTILE).unwrap().replace('\u{9b}', "\\u009b");
    let named = format!("kind: blocks\nname: {quoted}\ncredit: {quoted}\n\nA.\n\n.A\n");
    let sandbox = Sandbox::new()
        .with("good", named)
        .with(HOSTILE, CORRIDOR)
        .with("bad", format!("kind: {HOSTILE}\n\nA.\n"))
        .with("moves", "A:R");
    assert_eq!(sandbox.run("solve good --json").exits(0).json()["puzzle"], HOSTILE);
    for arguments in [
        "show good",
        "convert good",
        "hardest good -q",
        "hardest good -q --json",
        "verify good moves",
        "solve bad",
        &format!("show {HOSTILE}"),
        &format!("solve missing{HOSTILE}"),
        &format!("solve good --metric {HOSTILE}"),
    ] {
        let mut command = sandbox.command(arguments);
        command.env("NO_COLOR", "1");
        let shown = on_terminal(command, 80);
        assert!(shown.contains("]0;x"), "{arguments:?}: {shown:?}");
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}']), "{arguments:?}: {shown:?}");
    }
}

#[test]
fn wide_labels_line_up() {
    pipe("kind: blocks\n\n曹 a\n.  bb\n", "show -").exits(0).prints("曹 a\n.  bb\n");
    run("show blocks:曹a/..").exits(0).prints("曹 a\n.  .\n");
}
