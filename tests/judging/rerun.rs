//! `replay verify --rerun`.

use std::fs;

use crate::common::Desk;
use crate::judging::COUNTER;
use crate::judging::counted_match;

#[test]
fn the_same_bots_say_the_same_again() {
    let desk = counted_match();
    let calls = desk.records("m.jsonl").len() - 2;
    desk.run("replay verify m.jsonl --rerun")
        .ok()
        .prints(&format!("{calls} of {calls} calls were made again"));
}

#[test]
fn monsters_and_built_in_bots_are_run_again_too() {
    let desk = Desk::new();
    let calls = &desk
        .run("match --rules loot --seed 2 --rounds 6 --replay m.jsonl --json")
        .json()["calls"];
    desk.run("replay verify m.jsonl --rerun")
        .ok()
        .prints(&format!("{calls} of {calls} calls"));
}

#[test]
fn a_match_that_another_bot_played_under_this_ones_hash_is_caught_at_the_first_call_that_differs() {
    let desk = counted_match();
    desk.write("ringer.sh", COUNTER.replace("MOVE N 1", "MOVE W 1"));
    desk.run("match ringer.sh builtin:random --seed 5 --order 1,2 --rounds 3 --time-limit 5s --replay r.jsonl").ok();
    let header = desk.read("m.jsonl").lines().next().unwrap().to_owned();
    desk.write(
        "forged.jsonl",
        format!(
            "{header}\n{}",
            desk.read("r.jsonl")
                .replace("ringer", "counter")
                .split_once('\n')
                .unwrap()
                .1
        ),
    );
    desk.run("replay verify forged.jsonl").ok();
    desk.run("replay verify forged.jsonl --rerun")
        .exits(1)
        .complains("call 2 (round 1) differs: the replay has `MOVE W 1` from counter (1), which now gives `MOVE N 1`");
}

#[test]
fn a_bot_that_has_changed_fails_the_check_and_is_run_only_when_named() {
    let desk = counted_match();
    desk.write("counter.sh", format!("{COUNTER}# a harmless remark\n"));
    let unnamed = desk
        .run("replay verify m.jsonl --rerun")
        .exits(1)
        .complains("not the bot that played as counter (1)");
    assert!(!unnamed.stdout.contains("made again"));
    desk.run("replay verify m.jsonl --rerun --bot counter.sh")
        .exits(1)
        .prints("none differs")
        .complains("its hash is");
}

#[test]
fn a_bot_that_has_moved_is_found_beside_the_replay_or_where_the_judge_says() {
    let desk = counted_match();
    fs::create_dir(desk.path("case")).unwrap();
    fs::rename(desk.path("counter.sh"), desk.path("case/counter.sh")).unwrap();
    fs::copy(desk.path("m.jsonl"), desk.path("case/m.jsonl")).unwrap();
    desk.run("replay verify case/m.jsonl --rerun").ok();
    desk.run("replay verify m.jsonl --rerun")
        .exits(2)
        .complains("not at hand")
        .complains("--bot 1=PATH");
    desk.run("replay verify m.jsonl --rerun --bot case/counter.sh")
        .ok();
    desk.run("replay verify m.jsonl --rerun --bot 1=case/counter.sh")
        .ok();
    desk.run("replay verify m.jsonl --rerun --bot 2=case/counter.sh")
        .exits(2)
        .complains("fits no player");
    desk.run("replay verify m.jsonl --bot case/counter.sh")
        .exits(2)
        .complains("add --rerun");
}

#[test]
fn without_a_sandbox_a_replay_cannot_name_a_program_from_elsewhere() {
    let desk = counted_match();
    let elsewhere = Desk::new();
    let far = elsewhere.write("counter.sh", COUNTER).display().to_string();
    desk.write(
        "m.jsonl",
        desk.read("m.jsonl")
            .replace("\"counter.sh\"", &format!("{far:?}")),
    );
    desk.run("replay verify m.jsonl --rerun --sandbox off")
        .exits(2)
        .complains("no sandbox to run it in");
    desk.run_with(&[
        "replay",
        "verify",
        "m.jsonl",
        "--rerun",
        "--sandbox",
        "off",
        "--bot",
        &far,
    ])
    .ok();
}

#[test]
fn a_difference_is_put_down_to_the_change_when_the_bot_is_known_to_have_changed() {
    let desk = counted_match();
    desk.write("counter.sh", COUNTER.replace("MOVE N 1", "MOVE W 1"));
    let run = desk
        .run("replay verify m.jsonl --rerun --bot counter.sh")
        .exits(1)
        .complains("call 2 (round 1) differs");
    assert!(
        run.stderr.contains("has changed since the match") && !run.stderr.contains("clock"),
        "{}",
        run.stderr
    );
}

#[test]
fn built_in_bots_are_run_again_by_the_revision_of_their_play_and_not_by_the_release() {
    let desk = Desk::new();
    desk.run("match builtin:warrior builtin:trader --rounds 3 --replay m.jsonl")
        .ok();
    let header = desk.records("m.jsonl").remove(0);
    // The header says that `random` gave the warrior's commands.
    let forged = desk
        .read("m.jsonl")
        .replace("warrior", "random")
        .replace("\"id\":\"random\"", "\"id\":\"warrior\"");

    desk.write(
        "release.jsonl",
        forged.replacen(
            &format!("\"referee\":{}", header["referee"]),
            "\"referee\":\"9.9.9\"",
            1,
        ),
    );
    desk.run("replay verify release.jsonl --rerun")
        .exits(1)
        .complains("always repeat themselves");

    desk.write(
        "revision.jsonl",
        forged.replacen(
            &format!("\"built_in\":{}", header["built_in"]),
            "\"built_in\":99",
            1,
        ),
    );
    desk.run("replay verify revision.jsonl --rerun")
        .ok()
        .prints("(revision 99), so its calls are taken as recorded");
}
