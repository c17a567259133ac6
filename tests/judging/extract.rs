//! `replay extract`.

use std::process::Command;

use crate::common::{Desk, Run};
use crate::judging::counted_match;

fn shell(desk: &Desk, line: &str) -> Run {
    Run::from(
        Command::new("sh")
            .args(["-c", line])
            .current_dir(desk.path(""))
            .output()
            .unwrap(),
    )
    .ok()
}

#[test]
fn the_printed_command_makes_the_call_again_with_the_same_files_seed_and_data() {
    let desk = counted_match();
    let call = desk
        .records("m.jsonl")
        .into_iter()
        .filter(|record| record["id"] == 1)
        .nth(6)
        .unwrap();
    let number = call["n"].to_string();
    let extract = |out| {
        desk.run_with(&[
            "replay", "extract", "m.jsonl", "--call", &number, "--out", out,
        ])
    };
    let run = extract("it's $(here)")
        .ok()
        .prints("rebuilt from 6 earlier calls");
    extract("script").ok();
    for line in [
        run.stdout.lines().last().unwrap(),
        "sh script/scriptbot-call.sh",
    ] {
        let again = shell(&desk, line);
        assert_eq!(
            (&call["stdout"], &call["stderr"]),
            (&again.stdout.into(), &again.stderr.into())
        );
    }
}

#[test]
fn without_the_bot_the_files_and_the_seed_are_still_exact() {
    let desk = counted_match();
    std::fs::rename(desk.path("counter.sh"), desk.path("mine.sh")).unwrap();
    let run = desk
        .run("replay extract m.jsonl --call 1 --out x")
        .ok()
        .complains("not at hand");
    let again = shell(
        &desk,
        &run.stdout
            .lines()
            .last()
            .unwrap()
            .replace("YOUR_BOT", "sh ../mine.sh"),
    );
    assert_eq!(desk.records("m.jsonl")[1]["stderr"], again.stderr);
}

#[test]
fn data_is_doubted_when_an_earlier_call_goes_otherwise() {
    let desk = counted_match();
    desk.write("other.sh", "echo PASS\n");
    let run = desk
        .run("replay extract m.jsonl --call 3 --out x --bot 1=other.sh")
        .ok();
    run.complains("not the bot that played")
        .complains("call 1 (round 1) differs")
        .complains("`data` may not be");
}

#[test]
fn a_call_that_is_not_there_or_a_folder_in_use_is_refused() {
    let desk = counted_match();
    for n in [0, 9999] {
        desk.run(&format!("replay extract m.jsonl --call {n} --out x"))
            .exits(2)
            .complains(&format!("no call {n}"));
    }
    assert!(!desk.path("x").exists());
    desk.write("x/map", "mine");
    desk.run("replay extract m.jsonl --call 1 --out x")
        .exits(2)
        .complains("not an empty folder");
    assert_eq!(desk.read("x/map"), "mine");
}
