//! Replays that are cut, damaged or made to exhaust their reader, in every command that reads one.

use std::io::Write;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::common::{BINARY, Desk, Run};

const COMMANDS: [&str; 5] = [
    "explain",
    "verify",
    "verify --rerun",
    "html --out page",
    "extract --call 30 --out call",
];

/// A desk on which a match has been played, and the text of its replay.
fn played() -> (Desk, String) {
    let desk = Desk::new();
    desk.run("match --seed 7 --rounds 5 --replay m.jsonl").ok();
    let replay = desk.read("m.jsonl");
    (desk, replay)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

/// Asserts that each command refuses the replay `bytes` with this `status` and these `words`, within 256 MiB.
#[track_caller]
fn all_refuse(desk: &Desk, bytes: &[u8], status: i32, words: &str) {
    desk.write("bad", bytes);
    for command in COMMANDS {
        let line = format!("ulimit -v 262144 2>/dev/null; exec \"$0\" replay {command} bad");
        let output = Command::new("sh")
            .args(["-c", &line, BINARY])
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        Run::from(output).exits(status).complains(words);
    }
    assert!(!desk.path("call").exists());
}

#[test]
fn a_cut_replay_fails_with_where_it_ends() {
    let (desk, replay) = played();
    let kept: usize = replay.split_inclusive('\n').take(11).map(str::len).sum();
    all_refuse(
        &desk,
        &replay.as_bytes()[..kept + 25],
        1,
        "cut short after call 10",
    );
    let packed = gzip(replay.as_bytes());
    all_refuse(&desk, &packed[..packed.len() / 2], 1, "cut short");
}

#[test]
fn an_edited_or_damaged_replay_fails_with_the_call_and_leaves_an_older_page_alone() {
    let (desk, replay) = played();
    desk.write("page", "older");
    all_refuse(
        &desk,
        replay.replacen(r#""ep":11"#, r#""ep":12"#, 1).as_bytes(),
        1,
        "call 1 (round 1",
    );
    all_refuse(
        &desk,
        replay
            .replacen(r#"{"type":"call","n":40,"#, "\0\0\0", 1)
            .as_bytes(),
        1,
        "after call 39 is damaged",
    );
    all_refuse(&desk, b"<html>404</html>\n", 2, "not a replay");
    assert_eq!(desk.read("page"), "older");
}

#[test]
fn a_replay_that_inflates_to_a_gigabyte_is_refused_without_being_held() {
    let (desk, replay) = played();
    let header = gzip(replay.split_inclusive('\n').next().unwrap().as_bytes());
    for (byte, words) in [(b'a', "over the limit"), (b'\n', "blank")] {
        let bomb = gzip(&vec![byte; 1 << 20]).repeat(1024);
        all_refuse(&desk, &[&header[..], &bomb].concat(), 1, words);
        all_refuse(&desk, &bomb, 2, words);
    }
}
