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
pub(crate) const MAX_REQUEST_BYTES: usize = 1 << 20;
const MAX_SESSIONS: usize = 100_000;
const OPS: [&str; 5] = ["reset", "step", "ask", "clone", "drop"];

/// The matches that one client has open.
#[derive(Default)]
pub(crate) struct Service {
    sessions: BTreeMap<u32, Simulation>,
    /// The number of the last clone. None is given out twice, so that using a dropped one is an error.
    last_clone: u32,
}

/// The answer to one request. Each op fills in only some of the fields.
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
    /// The answer that tells how `simulation` stands, with its result if it is over.
    fn of(session: u32, simulation: &Simulation) -> SimAnswer {
        let mut answer = SimAnswer {
            session,
            briefing: Some(Briefing::of(simulation.game(), simulation.calls() + 1)),
            events: Some(simulation.events().to_vec()),
            ..SimAnswer::default()
        };
        if simulation.view().is_none() {
            let outcome = simulation.outcome();
            answer.standings = Some(outcome.standings);
            answer.digest = Some(outcome.digest);
        }
        answer
    }
}

impl Service {
    /// Does what one line asks. After an error nothing has changed.
    pub(crate) fn answer(&mut self, line: &[u8]) -> Result<SimAnswer> {
        let mut fields = parse_request(line)?;
        let op: String = fields.require("op", "`reset`, `step`, `ask`, `clone` or `drop`")?;
        let session = fields
            .take("session", "the number of a session")?
            .unwrap_or(0);
        match op.as_str() {
            "reset" => self.reset(session, fields),
            "step" => self.step(session, fields),
            "ask" => self.ask(session, fields),
            "clone" => self.clone_session(session, &fields),
            "drop" => self.drop_session(session, &fields),
            _ => {
                let message = format!("there is no op `{}`", shorten(&op, 40));
                Err(Error::new(message).help(suggest(&op, OPS)))
            }
        }
    }

    fn step(&mut self, session: u32, mut fields: Fields) -> Result<SimAnswer> {
        fields.expect_only(&["command", "session"], "`step`")?;
        let command: String =
            fields.require("command", "a command as text, such as \"MOVE N 2\"")?;
        let simulation = self.find(session)?;
        simulation.step(simulation.parse(&command)?)?;
        Ok(SimAnswer::of(session, simulation))
    }

    fn ask(&mut self, session: u32, mut fields: Fields) -> Result<SimAnswer> {
        fields.expect_only(&["bot", "session"], "`ask`")?;
        let form = "the name of a built-in bot, such as \"builtin:warrior\"";
        let bot: String = fields.require("bot", form)?;
        let simulation = self.find(session)?;
        let command = Some(simulation.ask(&bot)?.to_string());
        Ok(SimAnswer {
            command,
            ..SimAnswer::of(session, simulation)
        })
    }

    fn clone_session(&mut self, session: u32, fields: &Fields) -> Result<SimAnswer> {
        fields.expect_only(&["session"], "`clone`")?;
        let clone = self.find(session)?.clone();
        let mut numbers = (self.last_clone..u32::MAX).map(|last| last + 1);
        let Some(number) = numbers.find(|number| !self.sessions.contains_key(number)) else {
            return Err(Error::new("no number is left").help("start `sim` again"));
        };
        let answer = self.store(number, clone)?;
        self.last_clone = number;
        Ok(answer)
    }

    fn drop_session(&mut self, session: u32, fields: &Fields) -> Result<SimAnswer> {
        fields.expect_only(&["session"], "`drop`")?;
        self.find(session)?;
        self.sessions.remove(&session);
        Ok(SimAnswer {
            session,
            ..SimAnswer::default()
        })
    }

    fn reset(&mut self, session: u32, mut fields: Fields) -> Result<SimAnswer> {
        let simulation = if fields.has("replay") || fields.has("call") {
            let replay: PathBuf = fields.require("replay", "the file of a replay")?;
            fields.expect_only(&["replay", "call", "session"], "`reset` from a replay")?;
            let call = fields.require("call", "the number of a call, from 1")?;
            Simulation::resume(&replay, call, false)?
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
            ..self.store(session, simulation)?
        })
    }

    /// Puts `simulation` under the number `session`, in the place of any that has it, and tells how it stands.
    fn store(&mut self, session: u32, simulation: Simulation) -> Result<SimAnswer> {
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

fn parse_request(line: &[u8]) -> Result<Fields> {
    let json = line
        .strip_prefix(BYTE_ORDER_MARK.as_bytes())
        .unwrap_or(line);
    match serde_json::from_slice(json) {
        Ok(request) => Fields::of(request),
        Err(error) => {
            let why = error.to_string().replace("line 1 ", "");
            Err(Error::new(format!("this is not JSON: {why}"))
                .help(r#"write one object on each line, as in {"op":"reset"}"#))
        }
    }
}
