//! Replays from each release, which every later one must verify. They are never rewritten.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::common::{Desk, shipped};

#[test]
fn every_golden_replay_verifies_with_the_digest_in_its_name_and_can_be_shown() {
    let desk = Desk::new();
    let files: Vec<_> = fs::read_dir(shipped("tests/golden"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(files.len() >= 5);
    for file in files {
        let path = file.to_str().unwrap();
        let digest = path
            .trim_end_matches(".jsonl.gz")
            .rsplit('-')
            .next()
            .unwrap();
        desk.run_with(&["replay", "verify", path])
            .ok()
            .prints(&format!("digest {digest}"));
        desk.run_with(&["replay", "show", path])
            .ok()
            .prints("Round 1");
    }
}

/// The records of the gzipped `replay`.
fn records_of(replay: &std::path::Path) -> Vec<Value> {
    let gzip = flate2::read::GzDecoder::new(fs::File::open(replay).unwrap());
    let text = std::io::read_to_string(gzip).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_rerun_blames_no_built_in_bot_of_any_release_and_repeats_those_of_todays_revision() {
    let desk = Desk::new();
    let mut repeated = std::collections::BTreeSet::new();
    for entry in fs::read_dir(shipped("tests/golden")).unwrap() {
        let file = entry.unwrap().path();
        let header = records_of(&file).remove(0);
        let players = header["players"].as_array().unwrap();
        if players.iter().any(|player| player["sha256"].is_string()) {
            continue;
        }
        let run = desk
            .run_with(&["replay", "verify", file.to_str().unwrap(), "--rerun"])
            .ok();
        if header["engine"] == 1 {
            run.prints("built into another release (revision 1)")
                .prints("rerun 0 of ");
        } else if !run.stdout.contains("taken as recorded") {
            repeated.extend(
                players
                    .iter()
                    .map(|player| player["name"].as_str().unwrap().to_owned()),
            );
        }
    }
    for bot in [
        "warrior", "builder", "scholar", "trader", "champion", "master", "random", "idle",
    ] {
        assert!(repeated.contains(bot), "no golden replay has today's {bot}");
    }
}

#[test]
fn the_digest_is_the_documented_encoding() {
    let faults = fs::read_dir(shipped("tests/golden"))
        .unwrap()
        .flatten()
        .find(|file| file.path().to_string_lossy().contains("faults"));
    let records = records_of(&faults.unwrap().path());
    let [header, calls @ .., result] = &records[..] else {
        panic!("too short")
    };

    let mut lines = vec!["scriptbot match".to_owned()];
    for row in header["map"]["rows"].as_array().unwrap() {
        lines.push(format!("map {}", row.as_str().unwrap()));
    }
    let rules = Sha256::digest("row traps|effects=kill|id=pit|symbol=!\n");
    lines.push(format!("rules {}", hex::encode(rules)));
    lines.push(format!("rounds {}", header["rounds"]));
    for id in header["order"].as_array().unwrap() {
        lines.push(format!("order {id}"));
    }
    for player in header["players"].as_array().unwrap() {
        lines.push(format!("player {}", player["id"]));
    }
    for call in calls {
        lines.push(match call["fault"].as_str() {
            Some(fault) => format!("fault {} {fault}", call["id"]),
            None => format!("call {} {}", call["id"], call["command"].as_str().unwrap()),
        });
    }
    lines.push(format!("end {}", result["rounds"]));
    for standing in result["standings"].as_array().unwrap() {
        let numbers = ["place", "id", "hp", "dealt", "taken"].map(|key| standing[key].to_string());
        let forfeit = u8::from(standing["forfeit"] == true);
        lines.push(format!("standing {} {forfeit}", numbers.join(" ")));
    }
    lines.push(format!("seed {}\n", header["seed"]));
    assert_eq!(
        result["digest"],
        hex::encode(Sha256::digest(lines.join("\n")))
    );
}
