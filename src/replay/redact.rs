//! A replay without what its bots wrote to standard error, or their parameters. It still verifies, with the same digest.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::text::{IoContext, Result};

/// The lines of the gzipped replay at `path`, with the notes of only those external bots whose names are `shown`.
pub(crate) fn redacted(path: &Path, shown: impl Fn(&str) -> bool) -> Result<Vec<u8>> {
    let reading = || format!("read {}", path.display());
    let (mut hidden, mut out) = (Vec::new(), Vec::new());
    for line in BufReader::new(GzDecoder::new(File::open(path).cannot(reading)?)).lines() {
        let mut line = line.cannot(reading)?;
        if out.is_empty() || !hidden.is_empty() {
            let mut record: Value = serde_json::from_str(&line).cannot(reading)?;
            let players = record["players"].as_array().into_iter().flatten().filter(|it| it["sha256"].is_string());
            hidden.extend(players.filter(|it| !it["name"].as_str().is_some_and(&shown)).map(|it| it["id"].clone()));
            if record["type"] == "header" {
                let players = record["players"].as_array_mut().into_iter().flatten();
                let players = players.filter(|it| hidden.contains(&it["id"])).filter_map(Value::as_object_mut);
                if players.filter_map(|player| player.remove("params")).count() > 0 {
                    line = record.to_string();
                }
            }
            let has_notes = record["stderr"] != "" || record["cold"].is_string() || record["marks"].is_string();
            if record["type"] == "call" && has_notes && hidden.contains(&record["id"]) {
                record["stderr"] = "".into();
                record.as_object_mut().map(|call| ["cold", "marks"].map(|key| call.remove(key)));
                line = record.to_string();
            }
        }
        out.extend(line.bytes().chain(*b"\n"));
    }
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Map;
    use crate::referee::{Match, Seat};
    use crate::replay::Replay;
    use crate::ruleset::Ruleset;

    #[test]
    fn only_the_bots_that_are_shown_keep_their_parameters_and_the_replay_still_verifies() {
        let rules = Ruleset::load("classic").unwrap();
        let mut game = Match::new(&Map::load("duel", &rules).unwrap(), &rules, 1).rounds(1);
        for name in ["mine", "theirs"] {
            let mut seat = Seat::builtin("idle", &rules).unwrap();
            seat.spec.name = name.to_owned();
            seat.spec.sha256 = Some("0".repeat(64));
            seat.spec.params.insert("risk".to_owned(), "0.5".to_owned());
            game = game.seat(seat);
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("m.jsonl.gz");
        let digest = game.record(&path).unwrap().digest;
        let lines = redacted(&path, |name| name == "mine").unwrap();
        let mut replay = Replay::read("redacted", &lines[..]).unwrap();
        assert_eq!(replay.header().spec.players.iter().map(|it| it.params.len()).collect::<Vec<_>>(), [1, 0]);
        assert_eq!(replay.verify().unwrap().digest, digest);
    }
}
