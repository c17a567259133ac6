//! What `--sandbox` and `doctor` make of systems with more or fewer guards.

use std::process::Stdio;

use super::under_landlock;
use crate::bots::stage::{Setting, Sleeper, Stage, finish, refusing, sandboxes};
use crate::common::{Desk, Run};

/// Runs the binary where user namespaces and `calls` are refused.
fn run_refusing(desk: &Desk, calls: &[i64], arguments: &str) -> Run {
    let mut command = desk.command();
    command.args(arguments.split(' '));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    finish(refusing(calls, None, &mut command))
}

#[test]
fn with_no_guards_auto_says_so_in_one_line_and_require_refuses() {
    let desk = Desk::new();
    let landlock = [libc::SYS_landlock_create_ruleset];
    desk.write("bot.sh", "echo PASS");
    let game = "match bot.sh bot.sh --rounds 1 --json --replay replay.jsonl";
    let run = run_refusing(&desk, &landlock, game)
        .ok()
        .complains("no sandbox")
        .complains("Landlock is off");
    assert_eq!(run.stderr.lines().count(), 1);
    assert!(desk.read("replay.jsonl").contains("\"sandbox\":\"off\""));
    run_refusing(&desk, &landlock, &format!("{game} --sandbox require"))
        .exits(2)
        .complains("--sandbox off");
    assert_eq!(
        run_refusing(&desk, &landlock, &format!("{game} --sandbox off"))
            .ok()
            .stderr,
        ""
    );
    run_refusing(&desk, &landlock, "doctor")
        .ok()
        .prints("all your rights");
}

#[test]
fn the_sandbox_is_on_unless_it_is_turned_off() {
    if !sandboxes().is_empty() {
        let desk = Desk::new();
        desk.write(
            "bot.sh",
            format!(
                "cat {} || echo PASS",
                desk.write("secret", "leaked").display()
            ),
        );
        desk.run("match bot.sh bot.sh --rounds 1 --replay replay.jsonl")
            .ok();
        assert_eq!(desk.records("replay.jsonl")[1]["stdout"], "PASS\n");
    }
}

#[test]
fn doctor_says_which_sandbox_is_used_and_why_not_the_other() {
    if !under_landlock().is_empty() {
        let desk = Desk::new();
        assert_eq!(
            run_refusing(&desk, &[], "doctor --json").json()["sandbox"],
            "landlock"
        );
        run_refusing(&desk, &[], "doctor")
            .ok()
            .prints("cannot make a user namespace")
            .prints("512 MiB");
    }
}

#[test]
fn doctor_lists_the_languages_that_are_found_and_those_that_are_not() {
    let desk = Desk::new();
    std::os::unix::fs::symlink("/bin/sh", desk.path("sh")).unwrap();
    let run = Run::from(
        desk.command()
            .arg("doctor")
            .env("PATH", desk.path(""))
            .output()
            .unwrap(),
    );
    run.ok()
        .prints("`node` is not installed")
        .prints(desk.path("sh").to_str().unwrap());
}

#[test]
fn on_every_version_of_landlock_the_guards_hold_and_a_bot_that_never_ends_is_stopped() {
    for setting in under_landlock() {
        for landlock in (3..=6).map(Some) {
            let sleeper = Sleeper::new();
            let stage = Stage::with(
                Setting {
                    landlock,
                    ..setting
                },
                "bot.sh",
                &format!("{0} & {0}", sleeper.command()),
            );
            assert_eq!(
                stage.play("bot.sh", "--time-limit 10ms")[0].fault(),
                "timeout"
            );
            assert!(sleeper.running().is_empty());
            if !setting.demoted {
                let mut doctor = stage.command();
                doctor.args(["doctor", "--json"]).stdout(Stdio::piped());
                let report = finish(refusing(&[], landlock, &mut doctor)).json();
                let guards = report["guards"].as_array().unwrap();
                let holding = guards.iter().filter(|guard| guard["holds"] == true);
                assert_eq!(holding.count(), 6);
            }
        }
    }
}

#[test]
fn doctor_does_not_list_a_guard_that_fails_its_trial() {
    if !under_landlock().is_empty() {
        // With no way to send a signal, nothing can be stopped at its time limit.
        let run = run_refusing(
            &Desk::new(),
            &[libc::SYS_kill, libc::SYS_pidfd_send_signal],
            "doctor",
        )
        .ok();
        assert!(!run.stdout.contains("ms a call"), "{}", run.stdout);
    }
}
