//! `replay export`.

use std::io::Read;

use serde_json::Value;

use crate::common::Desk;

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn each_call_has_the_files_that_extract_gives_its_command_and_its_result() {
    let desk = Desk::new();
    let played = desk
        .run("match --rules loot --rounds 4 --replay r.jsonl --json")
        .json();
    let exported = lines(&desk.run("replay export r.jsonl").ok().stdout);
    let calls: Vec<Value> = desk
        .records("r.jsonl")
        .into_iter()
        .filter(|record| record["type"] == "call")
        .collect();
    assert_eq!(exported.len(), calls.len());
    for (line, call) in exported.iter().zip(&calls) {
        let player = played["standings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|player| player["id"] == call["id"]);
        assert_eq!(
            [&line["call"], &line["actor"], &line["ep"]],
            [&call["n"], &call["id"], &call["ep"]]
        );
        assert_eq!(
            [&line["command"], &line["events"]],
            [&call["command"], &call["events"]]
        );
        assert_eq!(
            &line["place"],
            player.map_or(&Value::Null, |player| &player["place"])
        );
        assert_eq!(line.get("rules").is_some(), call["n"] == 1);
    }
    assert!(
        exported.iter().any(|line| line["name"].is_null()),
        "no monster acted"
    );
    desk.run("replay extract r.jsonl --call 9 --out nine").ok();
    for file in ["map", "stats", "state"] {
        assert_eq!(
            exported[8]["files"][file],
            desk.read(&format!("nine/{file}"))
        );
    }
}

#[test]
fn a_tournaments_folder_is_exported_for_one_player_into_a_gzipped_file() {
    let desk = Desk::new();
    desk.run("tournament builtin:warrior builtin:idle --map duel --rounds 3 --out results")
        .ok();
    desk.run("replay export results --player idle --out calls.jsonl.gz")
        .ok();
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(desk.path("calls.jsonl.gz")).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    let exported = lines(&text);
    assert!(
        exported
            .iter()
            .all(|line| line["name"] == "idle" && line["command"] == "PASS")
    );
    let matches = desk.read("results/matches.csv");
    let replays = exported
        .iter()
        .filter(|line| line.get("rules").is_some())
        .count();
    assert!(
        replays > 1 && replays < matches.lines().count(),
        "{replays}"
    );
    desk.run("replay export results --player idel")
        .exits(2)
        .complains("did you mean `idle`?");
}

#[test]
fn a_damaged_replay_is_left_out_and_named_and_no_replay_is_overwritten() {
    let desk = Desk::new();
    desk.write("games/notes.txt", "");
    desk.run("replay export games")
        .exits(2)
        .complains("holds no replays");
    desk.run("match --rounds 2 --replay games/2.jsonl").ok();
    let whole = desk.read("games/2.jsonl");
    desk.write("games/1.jsonl", whole.replace("\"ep\":11", "\"ep\":12"));
    let run = desk
        .run("replay export games")
        .exits(1)
        .complains("1.jsonl:2");
    let exported = lines(&run.stdout);
    assert_eq!(exported.len(), whole.lines().count() - 2);
    assert!(
        exported
            .iter()
            .all(|line| line["replay"].as_str().unwrap().ends_with("2.jsonl"))
    );
    desk.run("replay export games/1.jsonl --out games/2.jsonl")
        .exits(2)
        .complains("no replay is overwritten");
    assert_eq!(desk.read("games/2.jsonl"), whole);
}
