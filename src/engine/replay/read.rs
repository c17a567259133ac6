//! Reads a replay by playing its recorded answers through the rules, so whatever is read is also verified.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::value::RawValue;

use super::compare;
use super::format::{CallLine, FORMAT, HeaderLine, LineLabel, ResultLine};
use super::lines::{Failure, Lines};
use crate::engine::game::{ENGINE, Game, MatchOutline};
use crate::engine::protocol::{MARKS_KEPT, STDERR_KEPT, STDOUT_KEPT};
use crate::engine::referee::{Call, Header, Outcome, Session};
use crate::support::text::{Error, IoContext, Result};

/// A recorded match, read one call at a time.
///
/// ```no_run
/// let mut replay = scriptbot::Replay::open("final.jsonl.gz")?;
/// while let Some(stdout) = replay.step()? {
///     println!("round {}: {stdout}", replay.game().round());
/// }
/// println!("{} won", replay.verify()?.standings[0].name);
/// # Ok::<(), scriptbot::Error>(())
/// ```
pub struct Replay<'a> {
    name: String,
    lines: Lines<'a>,
    header: Header,
    pub(crate) session: Session,
    /// How the file ended, once it has.
    end: Option<End>,
}

/// How a replay's file ends: too early, with a result that verifies, or with an error.
enum End {
    Cut,
    Whole(Box<Outcome>),
    Failed(Error),
}

impl<'a> Replay<'a> {
    /// Opens a replay file, gzipped or not.
    pub fn open(path: impl AsRef<Path>) -> Result<Replay<'a>> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).cannot(|| format!("read {name}"))?;
        Replay::read(&name, file)
    }

    /// The game after the calls that have been read.
    pub fn game(&self) -> &Game {
        self.session.game()
    }

    /// Plays the next call, and gives what the bot printed. `None` at the end of the file, and an error at the first
    /// call that the rules do not bear out.
    pub fn step(&mut self) -> Result<Option<String>> {
        Ok(self.next_call()?.map(|call| call.answer.stdout))
    }

    /// Plays all that is left. The result is given only if the replay is whole and the rules bear all of it out.
    pub fn verify(&mut self) -> Result<Outcome> {
        self.skip_to_end()?;
        if let Some(End::Whole(outcome)) = &self.end {
            return Ok(Outcome::clone(outcome));
        }
        let message = format!(
            "{}:{}: the replay is cut short after call {}",
            self.name,
            self.lines.number,
            self.session.calls()
        );
        Err(Error::check(message)
            .help("the match was stopped, or the copy is not whole")
            .command_help("`replay show` tells what there is"))
    }

    /// Verifies the replay, and also that it is of the match that was `asked` for.
    pub(crate) fn verify_as(&mut self, asked: &MatchOutline) -> Result<Outcome> {
        asked.check_same_match(&self.header.spec.outline())?;
        if self.header.branch.is_some() {
            return Err(Error::check(
                "it is not the match that was asked for: it was played on from another",
            ));
        }
        self.verify()
    }

    /// Reads the header from `input`. Errors call the replay by `name`.
    pub(crate) fn read(name: &str, input: impl Read + 'a) -> Result<Replay<'a>> {
        let mut lines = Lines::new(input).cannot(|| format!("read {name}"))?;
        let mut header = read_header(name, &mut lines)?;
        let session = Session::start(&mut header.spec)
            .map_err(|error| damaged_header(name, error.message()))?;
        Ok(Replay {
            name: name.to_owned(),
            lines,
            header,
            session,
            end: None,
        })
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// The result after the calls that have been read, whether or not the file says that it is the last word.
    pub(crate) fn outcome_so_far(&self) -> Outcome {
        self.session.outcome()
    }

    /// Whether the file has ended without a result.
    pub(crate) fn is_cut(&self) -> bool {
        matches!(self.end, Some(End::Cut))
    }

    /// Plays on until the next call is number `call`, and tells whether the match has got to such a call.
    pub(crate) fn skip_to(&mut self, call: u64) -> Result<bool> {
        while self.session.calls() + 1 != call {
            if self.next_call()?.is_none() {
                return Ok(false);
            }
        }
        Ok(self.game().view().is_some())
    }

    /// Plays all the calls that are left. A replay that is cut short is no error here.
    pub(crate) fn skip_to_end(&mut self) -> Result<()> {
        while self.next_call()?.is_some() {}
        Ok(())
    }

    /// Plays the next call. Its events are then those of [`Replay::game`].
    pub(crate) fn next_call(&mut self) -> Result<Option<Call>> {
        if self.end.is_none() {
            match self.next_record() {
                Ok(call) => return Ok(Some(call)),
                Err(end) => self.end = Some(end),
            }
        }
        match &self.end {
            Some(End::Failed(error)) => Err(error.clone()),
            _ => Ok(None),
        }
    }

    /// Reads the next line, plays its call and checks it. If there is no such call, tells how the file ends.
    fn next_record(&mut self) -> Result<Call, End> {
        if !self.advance()? {
            return Err(End::Cut);
        }
        let expects_call = self.game().view().is_some();
        let as_call = serde_json::from_slice::<CallLine<'_, &RawValue>>(&self.lines.text);
        let mut line = match as_call {
            Ok(line) if expects_call => line,
            Ok(line) => {
                return Err(self.failed(format!(
                    "call {} is recorded after the match has ended",
                    line.n
                )));
            }
            Err(error) => return Err(self.ending(&error, expects_call)),
        };
        let n = self.session.calls() + 1;
        if line.n != n {
            return Err(self.failed(format!(
                "call {n} is missing: call {} stands in its place",
                line.n
            )));
        }
        // Lossy decoding makes three bytes of one at most.
        let outputs = [
            (&line.stdout, STDOUT_KEPT),
            (&line.stderr, STDERR_KEPT),
            (&line.marks, MARKS_KEPT),
        ];
        if outputs.iter().any(|(text, limit)| text.len() > 3 * limit) {
            return Err(self.failed(format!("call {n} holds more output than a referee records")));
        }
        let call = self.session.apply(line.take_answer(), line.overtime);
        let derived = CallLine::of(&call, self.session.game().events());
        let difference = compare::field("id", line.id, derived.id)
            .or_else(|| compare::field("round", line.round, derived.round))
            .or_else(|| compare::field("ep", line.ep, derived.ep))
            .or_else(|| compare::field("command", &line.command, &derived.command))
            .or_else(|| compare::field("fault", line.fault, derived.fault))
            .or_else(|| compare::json("events", line.events, &derived.events));
        match difference {
            Some(how) => Err(self.failed(format!(
                "call {n} (round {}, id {}) differs: {how}",
                call.round, call.id
            ))),
            None => Ok(call),
        }
    }

    /// What a line that is no call means: the result, a cut, or damage.
    fn ending(&mut self, as_call: &serde_json::Error, expects_call: bool) -> End {
        let text = &self.lines.text;
        let calls = self.session.calls();
        let is_result =
            serde_json::from_slice::<LineLabel>(text).is_ok_and(|label| label.kind == "result");
        if !is_result && !self.lines.has_line_end {
            return End::Cut;
        }
        if !is_result {
            return self.failed(format!(
                "the record after call {calls} is damaged: {as_call}"
            ));
        }
        if expects_call {
            let missing = calls + 1;
            return self.failed(format!(
                "call {missing} is missing: the result is in its place"
            ));
        }
        let line = match serde_json::from_slice::<ResultLine<&RawValue>>(text) {
            Ok(line) => line,
            Err(error) => return self.failed(format!("the result is damaged: {error}")),
        };
        let outcome = self.outcome_so_far();
        let difference = compare::json("standings", line.standings, &outcome.standings)
            .or_else(|| compare::field("rounds", line.rounds, outcome.rounds))
            .or_else(|| compare::field("calls", line.calls, outcome.calls))
            .or_else(|| compare::field("digest", &line.digest, &outcome.digest));
        if let Some(how) = difference {
            return self.failed(format!("the result differs: {how}"));
        }
        match self.advance() {
            Ok(false) => End::Whole(outcome.into()),
            Ok(true) => self.failed("there is more after the result"),
            Err(end) => end,
        }
    }

    /// Reads the next line, and tells whether there was one.
    fn advance(&mut self) -> Result<bool, End> {
        self.lines.advance().map_err(|failure| match failure {
            Failure::Cut => End::Cut,
            Failure::Damaged(why) => self.failed(format!(
                "the file is damaged after call {}: {why}",
                self.session.calls()
            )),
        })
    }

    /// The ending for a replay that fails a check at the present line.
    fn failed(&self, message: impl Display) -> End {
        let error = Error::check(format!("{}:{}: {message}", self.name, self.lines.number));
        End::Failed(
            error.help(
                "the file was edited or damaged after the match; ask for the referee's own copy",
            ),
        )
    }
}

/// Reads the first line of the replay `name`, and checks that this release can play it.
fn read_header(name: &str, lines: &mut Lines<'_>) -> Result<Header> {
    let read = lines.advance();
    let label = serde_json::from_slice::<LineLabel>(&lines.text)
        .ok()
        .filter(|label| label.kind == "header");
    let Some(LineLabel {
        format: Some(format),
        engine,
        ..
    }) = label
    else {
        let ends_early = matches!(read, Err(Failure::Cut)) || (read.is_ok() && !lines.has_line_end);
        if ends_early && lines.text.starts_with(br#"{"type":"header""#) {
            return Err(
                Error::check(format!("{name}:1: the replay is cut short in its header"))
                    .help("copy it again"),
            );
        }
        let why = if let Err(Failure::Damaged(why)) = read {
            why
        } else {
            "its first line is no header".to_owned()
        };
        return Err(Error::new(format!("{name} is not a replay: {why}"))
            .command_help("`scriptbot match --replay FILE` writes one"));
    };
    if format > FORMAT.into() || engine > Some(ENGINE.into()) {
        let found = format!("format {format}, engine {}", engine.unwrap_or(0));
        return Err(
            Error::new(format!("{name} is from a newer scriptbot ({found})")).help(format!(
                "upgrade: this one reads up to format {FORMAT}, engine {ENGINE}"
            )),
        );
    }
    let line: HeaderLine = serde_json::from_slice(&lines.text)
        .map_err(|error| damaged_header(name, &error.to_string()))?;
    line.into_header()
        .map_err(|error| damaged_header(name, error.message()))
}

fn damaged_header(name: &str, why: &str) -> Error {
    Error::check(format!("{name}:1: the header is damaged: {why}"))
        .help("ask for the referee's own copy")
}
