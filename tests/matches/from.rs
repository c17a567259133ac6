//! `match --from`.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::common::Desk;

/// Walks as far as the number of its calls says, which it keeps in `data`.
const COUNTER: &str = "echo x >>data; n=$(($(wc -l <data))); echo $n >&2
case $((n % 3)) in 0) echo PASS;; 1) echo MOVE S $((n % 4 + 1));; 2) echo MOVE E $((SCRIPTBOT_SEED % 2 + 1));; esac";

/// A desk with `counter.sh`, and `m.jsonl` in which it is player 1 and has calls 1 to 3, 5 to 7, and 9 to 11.
fn played() -> (Desk, Value) {
    let desk = Desk::new();
    desk.write("counter.sh", COUNTER);
    let arguments = "match counter.sh builtin:idle --order 1,2 --rounds 3 --time-limit 10s --replay m.jsonl --json";
    let outcome = desk.run(arguments).json();
    (desk, outcome)
}

#[test]
fn the_same_bots_play_the_same_match_from_any_call() {
    let (desk, outcome) = played();
    for call in [1, 6, 12] {
        let again = desk
            .run_unseeded(&format!(
                "match --from m.jsonl --call {call} --replay b.jsonl --json"
            ))
            .json();
        assert_eq!(again, outcome);
        let branch =
            json!({"call": call, "replay": "m.jsonl", "digest": outcome["digest"], "replaced": []});
        assert_eq!(desk.records("b.jsonl")[0]["branch"], branch);
        desk.run("replay verify b.jsonl --rerun")
            .ok()
            .prints(&format!("{} of 12 calls", 13 - call));
    }
}

#[test]
fn so_do_built_in_bots_and_monsters_under_rules_with_chance() {
    for (bots, rules) in [
        ("builtin:champion builtin:random", "classic"),
        ("", "loot"),
        ("", "rpg"),
    ] {
        let desk = Desk::new();
        let outcome = desk
            .run(&format!(
                "match {bots} --rules {rules} --rounds 6 --replay m.jsonl.gz --json"
            ))
            .json();
        for call in [2, outcome["calls"].as_u64().unwrap() / 2] {
            assert_eq!(
                desk.run_unseeded(&format!("match --from m.jsonl.gz --call {call} --json"))
                    .json(),
                outcome
            );
        }
    }
}

#[test]
fn another_bot_takes_over_with_the_memory_that_it_would_have_had() {
    let (desk, _) = played();
    desk.write(
        "other/main.sh",
        "while read -r ep; do n=$((n + 1)); echo $n >&2; echo PASS; done",
    );
    desk.write("other/bot.toml", "mode = 'resident'");
    let run = desk
        .run_unseeded("match --from m.jsonl --call 6 --bot 1=other --replay b.jsonl")
        .ok();
    run.prints("Played on from call 6 of m.jsonl, with other (1) in the place of counter.");
    let before = desk.records("m.jsonl");
    let after = desk.records("b.jsonl");
    assert_eq!(before[1..6], after[1..6]);
    assert_eq!(
        (&after[6]["command"], &after[6]["stderr"]),
        (&json!("PASS"), &json!("5\n"))
    );
    assert_eq!(after[0]["branch"]["replaced"][0], before[0]["players"][0]);
    desk.run("replay verify b.jsonl --rerun")
        .ok()
        .prints("before call 6 are another match's");
    desk.run("replay explain b.jsonl")
        .ok()
        .prints("Played on from call 6");
}

#[test]
fn a_bot_that_has_changed_plays_on_only_when_it_is_named() {
    let (desk, _) = played();
    desk.write("counter.sh", "echo PASS");
    desk.run_unseeded("match --from m.jsonl --call 6")
        .exits(2)
        .complains("--bot 1=counter.sh");
    desk.run_unseeded("match --from m.jsonl --call 6 --bot counter.sh")
        .ok()
        .prints("another version of counter (1)");
}

#[test]
fn a_bot_that_does_not_repeat_its_earlier_calls_is_pointed_out() {
    let desk = Desk::new();
    desk.write(
        "wild.sh",
        "echo PUSH N 1$(od -An -N3 -tu4 /dev/urandom | tr -d ' ')",
    );
    desk.run("match wild.sh builtin:idle --order 1,2 --rounds 1 --time-limit 10s --replay m.jsonl")
        .ok();
    desk.run_unseeded("match --from m.jsonl --call 3")
        .ok()
        .complains("call 1 (round 1) differs")
        .complains("`data`");
}

#[test]
fn a_match_that_was_cut_short_is_finished_and_a_fallen_bot_is_not_needed() {
    let desk = Desk::new();
    desk.write("m.map", "########\n#1!#####\n# 2   3#\n########");
    desk.write("lemming.sh", "echo MOVE E 1");
    let bots = "lemming.sh builtin:warrior builtin:scholar";
    let outcome = desk
        .run(&format!(
            "match {bots} --map m.map --order 1,2,3 --rounds 3 --replay m.jsonl --json"
        ))
        .json();
    std::fs::remove_file(desk.path("lemming.sh")).unwrap();
    desk.write(
        "cut.jsonl",
        desk.read("m.jsonl")
            .split_inclusive('\n')
            .take(3)
            .collect::<String>(),
    );
    assert_eq!(
        desk.run_unseeded("match --from cut.jsonl --call 3 --json")
            .json(),
        outcome
    );
    desk.run_unseeded("match --from cut.jsonl --call 4")
        .exits(2)
        .complains("there is no call 4");
    desk.run_unseeded("match --from m.jsonl --call 3 --bot 1=builtin:idle")
        .exits(2)
        .complains("no player 1 is in");
}

#[test]
fn a_fallen_player_that_returns_plays_on() {
    let desk = Desk::new();
    desk.write("again/rules.toml", "respawn = 1\nrounds = 5");
    desk.write("m.map", "######\n#1!#2#\n#    #\n######");
    desk.write("lemming.sh", "echo MOVE E 1");
    let arguments = "match lemming.sh builtin:idle --rules again --map m.map --order 1,2 --replay m.jsonl --json";
    let outcome = desk.run(arguments).json();
    assert!(
        desk.records("m.jsonl")[2..]
            .iter()
            .any(|call| call["id"] == 1)
    );
    assert_eq!(
        desk.run_unseeded("match --from m.jsonl --call 2 --json")
            .json(),
        outcome
    );
}

#[test]
fn a_tournaments_match_is_played_on_with_its_own_copies() {
    let desk = Desk::new();
    desk.write("bots/counter.sh", COUNTER);
    desk.run("tournament bots/counter.sh builtin:random --games 2 --rounds 2 --time-limit 10s --sandbox auto --out t")
        .ok();
    std::fs::remove_dir_all(desk.path("bots")).unwrap();
    let again = desk
        .run_unseeded("match --from t 2 --call 3 --sandbox auto --replay b.jsonl --json")
        .json();
    desk.run("replay verify t 2")
        .ok()
        .prints(again["digest"].as_str().unwrap());
    desk.run("replay verify b.jsonl --rerun").ok();
}

#[test]
fn what_cannot_be_played_on_is_refused_and_the_replay_is_left_alone() {
    let (desk, _) = played();
    let before = desk.read("m.jsonl");
    for (flags, complaint) in [
        ("--call 13", "the match has 12 calls"),
        ("--call 0", "calls count from 1"),
        ("--call 2 --replay ./m.jsonl", "would overwrite the replay"),
        ("--call 2 --html m.jsonl", "would overwrite the replay"),
        ("--call 2 --seed 4", "cannot be used with"),
        ("--call 2 --bot builtin:idle", "--bot 1=builtin:idle"),
        (
            "--call 2 --bot 2=builtin:idle@50",
            "cannot bring its handicap",
        ),
        (
            "--call 2 --bot 2=builtin:idle --bot 2=builtin:random",
            "two bots are named",
        ),
        ("counter.sh --call 2", "write `--bot ID=BOT`"),
        ("", "--call"),
    ] {
        desk.run_unseeded(&format!("match --from m.jsonl {flags}"))
            .exits(2)
            .complains(complaint);
    }
    assert_eq!(desk.read("m.jsonl"), before);
}
