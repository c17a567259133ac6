//! `tune` goes on after Ctrl-C, and ends as if it had never stopped.
#![cfg(unix)]

use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::params::{self, FIELD, RANGES};
use crate::common::{Desk, Run};

/// Starts the binary with a cache of its own on the `desk`.
fn start(desk: &Desk, arguments: &str) -> Child {
    let mut command = desk.command();
    command
        .env("XDG_CACHE_HOME", desk.path("cache"))
        .args(arguments.split(' '));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn finish(child: Child) -> Run {
    Run::from(child.wait_with_output().unwrap())
}

fn count_checkpoints(desk: &Desk) -> usize {
    let Ok(files) = std::fs::read_dir(desk.path("cache/scriptbot/tunings")) else {
        return 0;
    };
    let is_checkpoint = |path: &Path| path.extension().is_some_and(|ending| ending == "toml");
    files
        .flatten()
        .filter(|file| is_checkpoint(&file.path()))
        .count()
}

/// Interrupts a search after its first step, resumes it, and compares the result with that of a search from the same
/// seed that was not interrupted. `unit` is what the search counts.
fn check_resumes(desk: &Desk, arguments: &str, unit: &str) {
    let mut first = start(desk, &format!("{arguments} --jobs 1"));
    while count_checkpoints(desk) == 0 && first.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    kill_process(Pid::from_child(&first), Signal::INT).unwrap();
    finish(first)
        .exits(130)
        .complains(&format!("the same command goes on after {unit}"));

    let second = start(desk, &format!("{arguments} --jobs 2"));
    let resumed = finish(second).complains("Going on after").json();
    assert_eq!(count_checkpoints(desk), 0);

    let whole = start(desk, &format!("{arguments} --seed {}", resumed["seed"]));
    assert_eq!(resumed, finish(whole).json());
}

#[test]
fn after_ctrl_c_a_search_for_parameters_ends_as_if_it_had_never_stopped() {
    let arguments = format!("tune mybot {RANGES} {FIELD} --games 120 --confirm 4 --json");
    check_resumes(&params::desk(), &arguments, "pair");
}

#[test]
fn after_ctrl_c_a_search_for_weights_ends_as_if_it_had_never_stopped() {
    let arguments =
        "tune warrior --generate 2 --rounds 20 --games 8 --candidates 20 --confirm 8 --json";
    check_resumes(&Desk::new(), arguments, "candidate");
}
