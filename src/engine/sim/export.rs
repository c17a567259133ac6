//! The calls of replays as JSON lines, each with its files, its command, and what came of it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::briefing::Briefing;
use crate::engine::game::Event;
use crate::engine::protocol::Fault;
use crate::engine::replay::Replay;
use crate::support::text::{Error, Result};

#[derive(Serialize)]
struct ExportedCall<'a> {
    replay: &'a str,
    #[serde(flatten)]
    briefing: Briefing,
    /// Null for a monster, like `place`.
    name: Option<&'a str>,
    command: Option<String>,
    fault: Option<Fault>,
    events: &'a [Event],
    place: Option<u32>,
    players: usize,
    /// Only in the first line of each replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
}

/// What has been written so far.
#[derive(Default)]
pub(crate) struct Export {
    pub(crate) replays: usize,
    pub(crate) calls: u64,
    pub(crate) names: BTreeSet<String>,
    /// Why replays were left out.
    pub(crate) failures: Vec<Error>,
}

impl Export {
    /// Writes the calls of the `wanted` players in `file`, or everybody's if none is named. `failure` says what it means
    /// that `sink` takes no more.
    pub(crate) fn add(
        &mut self,
        file: &Path,
        wanted: &[String],
        sink: &mut impl Write,
        failure: impl Fn(io::Error) -> Error,
    ) -> Result<()> {
        // The first reading gives the places, and keeps a damaged replay out altogether.
        let verified = Replay::open(file).and_then(|mut replay| replay.verify());
        let Ok(standings) = verified
            .map(|it| it.standings)
            .map_err(|error| self.failures.push(error))
        else {
            return Ok(());
        };
        self.replays += 1;
        self.names
            .extend(standings.iter().map(|player| player.name.clone()));
        let mut replay = Replay::open(file)?;
        let mut rules = replay.game().view().map(|view| view.rules_file());
        let path = file.to_string_lossy();
        for number in 1.. {
            let Some(view) = replay.game().view() else {
                break;
            };
            let player = standings.iter().find(|player| player.id == view.id());
            let is_wanted =
                wanted.is_empty() || player.is_some_and(|player| wanted.contains(&player.name));
            let briefing = is_wanted.then(|| Briefing::of(replay.game(), number));
            let Some(call) = replay.next_call()? else {
                break;
            };
            let Some(briefing) = briefing else { continue };
            let line = ExportedCall {
                replay: &path,
                briefing,
                name: player.map(|player| player.name.as_str()),
                command: call.ruling.as_ref().ok().map(ToString::to_string),
                fault: call.ruling.err(),
                events: replay.game().events(),
                place: player.map(|player| player.place),
                players: standings.len(),
                rules: rules.take(),
            };
            let written = serde_json::to_writer(&mut *sink, &line).map_err(io::Error::from);
            written
                .and_then(|()| sink.write_all(b"\n"))
                .map_err(&failure)?;
            self.calls += 1;
        }
        Ok(())
    }
}
