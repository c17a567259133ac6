//! Bots that start once a match and answer line by line.

use crate::bots::stage::{
    Setting, Sleeper, Stage, eventually, everywhere, finish, off_and_on, sandboxes,
};

fn resident(setting: Setting, source: &str) -> Stage {
    let stage = Stage::with(setting, "bot/main.sh", source);
    stage.write("bot/bot.toml", "mode = 'resident'");
    stage
}

/// Shell that uses `ms` of CPU time in the shell's own process, by the kernel's account.
fn burn(ms: u32) -> String {
    let now = "times > used; read -r u s < used; u=${u#*m} s=${s#*m}; now=$((10#${u//[.s]/} + 10#${s//[.s]/}))";
    format!("{now}; until=$((now + {ms})); while ((now < until)); do {now}; done")
}

#[test]
fn it_starts_once_with_no_argument_and_finds_new_files_at_each_line() {
    let source = "while read -r ep; do n=$((n + 1)); echo $# $n $ep $(grep -n @ map) >&2; echo MOVE S 1; done";
    for setting in everywhere() {
        let calls = resident(setting, source).play("bot", "");
        assert_eq!(
            (calls[0].stderr(), calls[1].stderr()),
            ("0 1 11 2:#@ # 2#\n", "0 2 10 3:#@ #\n")
        );
        assert!(calls.iter().all(|call| call.fault().is_empty()));
    }
}

#[test]
fn it_is_restarted_after_a_crash_and_after_a_timeout_with_its_data() {
    let source = "echo started >> data; while read -r ep; do n=$((n + 1)) starts=$(wc -l < data)
        case $((starts)),$n in 1,2) exit 4;; 2,2) while [ $SECONDS -lt 20 ]; do :; done;; esac; echo $((starts)) >&2; echo PASS; done";
    for setting in off_and_on() {
        let calls = resident(setting, source).play("bot", "--rounds 4 --time-limit 150ms");
        let outcomes: Vec<_> = calls
            .iter()
            .map(|call| (call.fault(), call.stderr().trim()))
            .collect();
        assert_eq!(
            outcomes,
            [
                ("", "1"),
                ("crash", ""),
                ("", "2"),
                ("timeout", ""),
                ("", "3")
            ]
        );
    }
}

#[test]
fn the_first_call_has_an_allowance_that_later_ones_lack() {
    for setting in off_and_on() {
        let calls = resident(
            setting,
            &format!("while read -r ep; do {}; echo PASS; done", burn(120)),
        )
        .play("bot", "--rounds 2 --time-limit 50ms");
        assert_eq!((calls[0].fault(), calls[1].fault()), ("", "timeout"));
    }
}

#[test]
fn cpu_time_between_calls_counts_towards_the_next() {
    for setting in off_and_on() {
        let stage = resident(
            setting,
            &format!("while read -r ep; do echo PASS; {}; done", burn(150)),
        );
        stage.write("slow.sh", "sleep 0.4; echo PASS");
        finish(stage.start(
            &["bot", "slow.sh"],
            "--rounds 2 --order 1,2 --time-limit 80ms",
        ))
        .ok();
        assert_eq!(
            (stage.calls(1)[0].fault(), stage.calls(1)[1].fault()),
            ("", "timeout")
        );
    }
}

#[test]
fn a_second_line_is_no_answer_to_the_next_call() {
    for setting in off_and_on() {
        let stage = resident(
            setting,
            "while read -r ep; do env printf '\\nPASS\\nMOVE S 1\\n'; done",
        );
        let calls = stage.play("bot", "--rounds 3");
        assert!(
            calls.len() == 3
                && calls
                    .iter()
                    .all(|call| call.stdout().starts_with("\nPASS\n")),
            "{calls:?}"
        );
    }
}

#[test]
fn it_and_its_children_end_with_the_match() {
    for setting in everywhere() {
        let sleeper = Sleeper::new();
        let source = format!("{0} & read -r ep; echo PASS; {0}", sleeper.command());
        assert_eq!(resident(setting, &source).play("bot", "")[0].fault(), "");
        eventually("the bot is gone", || sleeper.running().is_empty());
    }
}

#[test]
fn a_bot_that_computes_between_calls_is_paused_during_its_rivals_turn() {
    for setting in sandboxes() {
        let source = "(while ((SECONDS < 20)); do :; done) & while read -r ep; do echo PASS; done";
        let stage = resident(setting, source);
        stage.write("rival.sh", "sleep 1.5; echo PASS");
        finish(stage.start(
            &["bot", "rival.sh"],
            "--rounds 2 --order 1,2 --time-limit 1s",
        ))
        .ok();
        // It may have a quarter of its limit to finish its work, just before its own call.
        assert!(
            stage.calls(1)[1].cpu_ms() < 600.0,
            "{}",
            stage.calls(1)[1].0
        );
    }
}

#[test]
fn it_is_told_the_result_only_if_it_asks() {
    let source = "while read -r line; do case $line in result*) echo $line >> data; exit;; *) echo PUSH E 1;; esac; done";
    for setting in off_and_on() {
        let stage = resident(setting, source);
        stage.write("ledge.map", "#####\n#12!#\n#####");
        stage.write("apart.map", "#####\n#1 2#\n#####");
        stage.play("bot", "--in-place --map ledge.map");
        assert_eq!(stage.read("bot/data"), "");
        stage.write("bot/bot.toml", "mode = 'resident'\ntell_result = true");
        stage.play("bot", "--in-place --map ledge.map");
        stage.play("bot", "--in-place --map apart.map");
        finish(stage.start(
            &["builtin:champion", "bot"],
            "--in-place --map ledge.map --order 2,1",
        ))
        .ok();
        assert_eq!(
            stage.read("bot/data"),
            "result,win,1,2,10,10,0\nresult,draw,1,2,10,0,0\nresult,loss,2,2,0,0,10\n"
        );
    }
}

#[test]
fn a_failure_at_the_result_is_shown_and_is_no_fault() {
    let source = "while read -r line; do case $line in result*) echo cannot save >&2; exit 3;; esac; echo PASS; done";
    let stage = resident(off_and_on()[0], source);
    stage.write("bot/bot.toml", "mode = 'resident'\ntell_result = true");
    stage
        .try_play("bot", "")
        .ok()
        .prints("failed when it was told the result")
        .prints("stderr | cannot save");
    assert_eq!(
        stage.records("replay.jsonl").last().unwrap()["standings"][0]["faults"],
        0
    );
    stage.write("bot/bot.toml", "tell_result = true");
    stage
        .try_play("bot", "")
        .exits(2)
        .complains("only a resident bot");
}
