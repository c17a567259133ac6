//! The requests of `scriptbot sim`, and their answers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::briefing::Briefing;
use super::fields::Fields;
use super::{Lineup, Simulation};
use crate::engine::game::{Event, Standing};
use crate::support::text::{BYTE_ORDER_MARK, Error, Result, shorten, suggest};

/// The most bytes of a request, which is room for the largest map.
pub(crate) const LONGEST_LINE: usize = 1 << 20;
const MAX_SESSIONS: usize = 100_000;
const OPS: [&str; 5] = ["reset", "step", "ask", "clone", "drop"];

/// The matches that one client has open.
#[derive(Default)]
pub(crate) struct Service {
    sessions: BTreeMap<u32, Simulation>,
    /// The number of the last clone. None is given out twice, so that using a dropped one is an error.
    last_clone: u32,
}

#[derive(Default, Serialize)]
pub(crate) struct SimAnswer {
    session: u32,
    #[serde(flatten)]
    briefing: Option<Briefing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<Vec<Event>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standings: Option<Vec<Standing>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
}

impl SimAnswer {
    fn of(session: u32, simulation: &Simulation) -> SimAnswer {
        let outcome = simulation.view().is_none().then(|| simulation.outcome());
        let (standings, digest) = outcome
            .map(|outcome| (outcome.standings, outcome.digest))
            .unzip();
        let briefing = Some(Briefing::of(simulation.game(), simulation.calls() + 1));
        let events = Some(simulation.events().to_vec());
        SimAnswer {
            session,
            briefing,
            events,
            standings,
            digest,
            ..SimAnswer::default()
        }
    }
}

impl Service {
    /// Does what one line asks. After an error nothing has changed.
    pub(crate) fn answer(&mut self, line: &[u8]) -> Result<SimAnswer> {
        let request = serde_json::from_slice(
            line.strip_prefix(BYTE_ORDER_MARK.as_bytes())
                .unwrap_or(line),
        )
        .map_err(|error| {
            Error::new(format!(
                "this is not JSON: {}",
                error.to_string().replace("line 1 ", "")
            ))
            .help(r#"write one object on each line, as in {"op":"reset"}"#)
        })?;
        let mut fields = Fields::of(request)?;
        let op: String = fields.require("op", "`reset`, `step`, `ask`, `clone` or `drop`")?;
        let session = fields
            .take("session", "the number of a session")?
            .unwrap_or(0);
        match op.as_str() {
            "reset" => self.reset(session, fields),
            "step" => {
                fields.expect_only(&["command", "session"], "`step`")?;
                let command: String =
                    fields.require("command", "a command as text, such as \"MOVE N 2\"")?;
                let simulation = self.find(session)?;
                simulation.step(simulation.parse(&command)?)?;
                Ok(SimAnswer::of(session, simulation))
            }
            "ask" => {
                fields.expect_only(&["bot", "session"], "`ask`")?;
                let bot: String = fields.require(
                    "bot",
                    "the name of a built-in bot, such as \"builtin:warrior\"",
                )?;
                let simulation = self.find(session)?;
                let command = Some(simulation.ask(&bot)?.to_string());
                Ok(SimAnswer {
                    command,
                    ..SimAnswer::of(session, simulation)
                })
            }
            "clone" => {
                fields.expect_only(&["session"], "`clone`")?;
                let clone = self.find(session)?.clone();
                let mut free = (self.last_clone..u32::MAX)
                    .map(|last| last + 1)
                    .filter(|it| !self.sessions.contains_key(it));
                let number = free
                    .next()
                    .ok_or_else(|| Error::new("no number is left").help("start `sim` again"))?;
                let answer = self.keep(number, clone)?;
                self.last_clone = number;
                Ok(answer)
            }
            "drop" => {
                fields.expect_only(&["session"], "`drop`")?;
                self.find(session)?;
                self.sessions.remove(&session);
                Ok(SimAnswer {
                    session,
                    ..SimAnswer::default()
                })
            }
            _ => Err(Error::new(format!("there is no op `{}`", shorten(&op, 40)))
                .help(suggest(&op, OPS))),
        }
    }

    fn reset(&mut self, session: u32, mut fields: Fields) -> Result<SimAnswer> {
        let simulation = if fields.has("replay") || fields.has("call") {
            let replay: PathBuf = fields.require("replay", "the file of a replay")?;
            fields.expect_only(&["replay", "call", "session"], "`reset` from a replay")?;
            Simulation::resume(
                &replay,
                fields.require("call", "the number of a call, from 1")?,
                false,
            )?
        } else {
            fields.expect_only(
                &[&Lineup::FIELDS[..], &["seed", "replay", "call", "session"]].concat(),
                "`reset`",
            )?;
            let seed = fields.take("seed", "a whole number from 0 to 2^64 - 1")?;
            Simulation::start(&Arc::new(Lineup::read(&mut fields)?), seed, false)?
        };
        let seed = Some(simulation.seed());
        let rules = simulation.view().map(|view| view.rules_file());
        Ok(SimAnswer {
            seed,
            rules,
            ..self.keep(session, simulation)?
        })
    }

    fn keep(&mut self, session: u32, simulation: Simulation) -> Result<SimAnswer> {
        if self.sessions.len() >= MAX_SESSIONS && !self.sessions.contains_key(&session) {
            return Err(Error::new(format!(
                "{MAX_SESSIONS} sessions are open, which is the limit"
            ))
            .help("`drop` those that you are done with"));
        }
        let answer = SimAnswer::of(session, &simulation);
        self.sessions.insert(session, simulation);
        Ok(answer)
    }

    fn find(&mut self, session: u32) -> Result<&mut Simulation> {
        self.sessions.get_mut(&session).ok_or_else(|| {
            Error::new(format!("there is no session {session}"))
                .help("start it with `reset`, or name one that is open")
        })
    }
}
