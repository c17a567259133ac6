//! Whatever a bot does, the referee goes on, and the call has the outcome that the rules give it.

use rustix::process::{Pid, Signal, kill_process_group};

use crate::bots::stage::{Sleeper, Stage, eventually, finish, off_and_on};

#[test]
fn a_bot_that_hangs_times_out_on_the_clock_and_its_output_is_void() {
    for setting in off_and_on() {
        let calls = Stage::with(setting, "bot.sh", "echo MOVE S 1; sleep 20")
            .play("bot.sh", "--time-limit 100ms");
        assert_eq!(
            (calls.len(), calls[0].fault(), calls[0].stopped()),
            (1, "timeout", "clock")
        );
        assert!(calls[0].0["wall_ms"].as_f64().unwrap() >= 1300.0);
    }
}

#[test]
fn a_bot_that_spins_times_out_on_cpu_time_and_forfeits_the_third_time() {
    for setting in off_and_on() {
        let stage = Stage::with(setting, "bot.sh", "while [ $SECONDS -lt 20 ]; do :; done");
        let calls = stage.play("bot.sh", "--time-limit 30ms --rounds 9");
        assert_eq!(calls.len(), 3);
        assert!(
            calls
                .iter()
                .all(|call| call.fault() == "timeout" && call.cpu_ms() >= 30.0),
            "{calls:?}"
        );
        assert_eq!(
            stage.records("replay.jsonl").last().unwrap()["standings"][1]["forfeit"],
            true
        );
    }
}

#[test]
fn a_crash_spends_the_call_and_keeps_its_cause() {
    for setting in off_and_on() {
        let stage = Stage::with(setting, "exits.sh", "echo 'no such cell' >&2; exit 3");
        let calls = stage.play("exits.sh", "");
        assert_eq!(
            (calls.len(), calls[0].fault(), calls[0].stderr()),
            (11, "crash", "no such cell\n")
        );
        assert_eq!(
            (&calls[0].0["exit"], &calls[10].0["ep"]),
            (&3.into(), &11.into())
        );
        stage.write("faults.sh", "kill -SEGV $$");
        stage
            .try_play("faults.sh", "")
            .ok()
            .prints("segmentation fault");
    }
}

#[test]
fn a_command_counts_whatever_the_exit_status() {
    for setting in off_and_on() {
        let calls = Stage::with(setting, "bot.sh", "printf pass; exit 1").play("bot.sh", "");
        assert_eq!((calls.len(), calls[0].fault()), (1, ""));
    }
}

#[test]
fn endless_output_is_stopped_and_invalid() {
    for setting in off_and_on() {
        let calls = Stage::with(setting, "bot.sh", "yes PASS").play("bot.sh", "");
        assert_eq!(
            (
                calls[0].fault(),
                calls[0].stopped(),
                calls[0].stdout().len()
            ),
            ("invalid", "output", 1024)
        );
    }
}

#[test]
fn a_megabyte_of_standard_error_is_no_fault_and_both_its_ends_are_kept() {
    for setting in off_and_on() {
        let calls = Stage::with(setting, "bot.sh", "yes | head -c 1048576 >&2; echo PASS")
            .play("bot.sh", "");
        let kept = format!(
            "{}\n[… 1044552 bytes are left out …]\n{}",
            "y\n".repeat(512),
            "y\n".repeat(1500)
        );
        assert_eq!((calls[0].fault(), calls[0].stderr()), ("", &*kept));
    }
}

#[test]
fn bytes_that_are_not_utf8_are_recorded_lossily_and_the_replay_verifies() {
    for setting in off_and_on() {
        let stage = Stage::with(
            setting,
            "bot.sh",
            r"printf '\377\000PASS\n'; printf '\300' >&2",
        );
        let calls = stage.play("bot.sh", "");
        assert_eq!(
            (calls[0].fault(), calls[0].stdout(), calls[0].stderr()),
            ("invalid", "\u{fffd}\0PASS\n", "\u{fffd}")
        );
        stage.run("replay verify replay.jsonl").ok();
    }
}

#[test]
fn a_child_that_holds_the_pipe_neither_delays_the_call_nor_outlives_it() {
    for setting in off_and_on() {
        let sleeper = Sleeper::new();
        let calls = Stage::with(
            setting,
            "bot.sh",
            &format!("{} & echo PASS", sleeper.command()),
        )
        .play("bot.sh", "");
        assert_eq!((calls.len(), calls[0].fault()), (1, ""));
        eventually("the child is gone", || sleeper.running().is_empty());
    }
}

#[test]
fn a_bot_that_deletes_its_own_program_crashes_and_the_match_goes_on() {
    for setting in off_and_on() {
        let source =
            "#include <stdio.h>\nint main(int n, char **v) { remove(v[0]); puts(\"PASS\"); }";
        let calls = Stage::with(setting, "bot.c", source).play("bot.c", "--rounds 2");
        assert_eq!((calls[0].fault(), calls[1].fault()), ("", "crash"));
        assert!(calls[1].stderr().contains("cannot start"), "{calls:?}");
    }
}

#[test]
fn ctrl_c_leaves_no_process_or_working_copy_and_a_replay_that_can_be_shown() {
    for setting in off_and_on() {
        let sleeper = Sleeper::new();
        let source = format!(
            "[ -s data ] && {{ {0} & {0}; }}; echo called > data; echo MOVE S 1",
            sleeper.command()
        );
        let stage = Stage::with(setting, "bot.sh", &source);
        let referee = stage.start(&["bot.sh", "builtin:idle"], "");
        eventually("the second call hangs", || sleeper.running().len() == 2);
        kill_process_group(Pid::from_child(&referee), Signal::INT).unwrap();
        finish(referee).exits(130);
        eventually("the bot is gone", || sleeper.running().is_empty());
        assert_eq!((stage.working_copies(), stage.calls(1).len()), (0, 1));
        stage.run("replay show replay.jsonl").ok().prints("bot");
    }
}

#[test]
fn a_long_log_keeps_its_head_and_its_traceback_and_marked_lines_are_kept_apart() {
    let source = "echo first >&2; echo ::cell 1 2 >&2; seq 20000 >&2; echo KeyError >&2; exit 1";
    for setting in off_and_on() {
        let stage = Stage::with(setting, "bot.sh", source);
        stage
            .try_play("bot.sh", "")
            .ok()
            .prints("stderr | KeyError");
        let call = &stage.calls(1)[0];
        assert!(
            call.stderr().starts_with("first\n1\n") && call.stderr().ends_with("20000\nKeyError\n")
        );
        assert!(call.stderr().contains(" bytes are left out …]") && call.stderr().len() <= 4096);
        assert_eq!(call.0["marks"], "::cell 1 2\n");
    }
}
