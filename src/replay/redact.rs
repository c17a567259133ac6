//! A replay without what its bots wrote to standard error. It still verifies, with the same digest.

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
