//! A bot's checkup: it is built and tried on telling positions, and what goes wrong is put in plain words.
//!
//! Start at [`Checkup::of`]. `faults` explains the calls that were faults, and `habits` looks at those that were not.

mod crashes;
mod faults;
mod habits;
mod input;
mod network;
mod position_run;
mod positions;
mod wording;

use std::time::Duration;

use serde::Serialize;

use self::position_run::{Exchange, PositionRun};
pub(crate) use self::positions::TestPosition;
use crate::engine::protocol::Fault;
use crate::engine::ruleset::Ruleset;
use crate::engine::spec::BotSpec;
use crate::runner::LoadedBot;
use crate::runner::bot::{RunSettings, Submission};
use crate::runner::language::Language;
use crate::support::text::{ErrorKind, Result};

/// A timeout can take seconds, so the checkup stops at this many.
const MAX_TIMEOUTS: usize = 2;

/// All that a checkup found. The fields are those of `bot check --json`.
#[derive(Serialize)]
pub(crate) struct Checkup {
    pub(crate) name: String,
    pub(crate) language: Option<String>,
    /// The file at which it starts. There is none if `bot.toml` has commands that name no file of the bot.
    pub(crate) entry: Option<String>,
    /// Whether that file was chosen from several, and not named by the author.
    pub(crate) entry_guessed: bool,
    /// The file that it was built by, such as a Makefile.
    pub(crate) project_file: Option<String>,
    pub(crate) resident: bool,
    /// Whether a warm host ran its calls.
    pub(crate) warm: bool,
    /// Why no warm host ran its calls, if its language has one.
    pub(crate) cold: Option<String>,
    pub(crate) rules: String,
    pub(crate) time_limit_ms: f64,
    /// Whether no finding is an error.
    pub(crate) ok: bool,
    pub(crate) positions: Vec<PositionResult>,
    pub(crate) calls: usize,
    pub(crate) median_cpu_ms: Option<f64>,
    pub(crate) slowest_cpu_ms: Option<f64>,
    /// Whether it gave the same commands when it was called again. A bot that faults is not tried for that.
    pub(crate) repeatable: Option<bool>,
    /// The findings, the gravest first.
    pub(crate) findings: Vec<Finding>,
}

/// How the bot did in one position.
#[derive(Serialize)]
pub(crate) struct PositionResult {
    pub(crate) name: String,
    pub(crate) commands: Vec<String>,
    /// What ended the trial early.
    pub(crate) fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// The bot cannot play, or faults.
    Error,
    /// No fault, but probably not what its author meant.
    Warning,
    /// A way to play better.
    Hint,
}

/// One thing that is wrong with a bot, and what to do about it.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    /// A name for programs to go by, since the words of the problem and the advice may change.
    pub(crate) code: &'static str,
    pub(crate) problem: String,
    pub(crate) advice: String,
    /// The first call that showed it.
    pub(crate) call: Option<Evidence>,
}

/// The call that showed a finding: what the bot was given, and what it printed.
#[derive(Serialize)]
pub(crate) struct Evidence {
    pub(crate) position: String,
    pub(crate) ep: u32,
    pub(crate) map: String,
    pub(crate) stats: String,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// The bot, and the terms that it is tried on.
#[derive(Clone, Copy)]
struct Subject<'a> {
    submission: &'a Submission,
    language: Option<&'a Language>,
    resident: bool,
    /// Whether the bot was named by a file, and so has none of the files beside that.
    lone_file: bool,
    ruleset: &'a Ruleset,
    running: &'a RunSettings,
}

impl Finding {
    fn new(
        severity: Severity,
        code: &'static str,
        problem: impl Into<String>,
        advice: impl Into<String>,
    ) -> Finding {
        Finding {
            severity,
            code,
            problem: problem.into(),
            advice: advice.into(),
            call: None,
        }
    }

    fn error(code: &'static str, problem: impl Into<String>, advice: impl Into<String>) -> Finding {
        Finding::new(Severity::Error, code, problem, advice)
    }

    /// The same finding, with the call that showed it.
    fn with_evidence(mut self, run: &PositionRun<'_>, exchange: &Exchange) -> Finding {
        self.call = Some(Evidence {
            position: run.test.name.clone(),
            ep: exchange.ep,
            map: exchange.map.clone(),
            stats: exchange.stats.clone(),
            stdout: exchange.answer.stdout.clone(),
            stderr: exchange.answer.stderr.clone(),
        });
        self
    }
}

impl Checkup {
    /// Checks the bot that `spec` names, and calls `progress` after each position. An error is none of the bot's doing.
    pub(crate) fn of(
        spec: &BotSpec,
        positions: &[TestPosition],
        ruleset: &Ruleset,
        running: &RunSettings,
        progress: impl FnMut(),
    ) -> Result<Checkup> {
        let submission = Submission::find(spec, &running.languages)?;
        let language = submission.language().cloned();
        let subject = Subject {
            submission: &submission,
            language: language.as_deref(),
            resident: submission.is_resident(),
            lone_file: submission.is_lone_file(),
            ruleset,
            running,
        };
        let mut checkup = Checkup::before_build(&subject);
        let is_installed = submission.missing_program(&running.languages).is_none();
        let withheld = withheld_files(&submission);

        let bot = match submission.clone().build(running) {
            Ok(bot) => bot,
            Err(error) if is_installed && error.kind() == ErrorKind::Input => {
                let mut findings = vec![crashes::of_build(&checkup.name, &error, &subject)];
                findings.extend(network::suspected(&findings, &subject));
                checkup.findings = findings;
                return Ok(checkup);
            }
            Err(error) => return Err(error),
        };
        checkup.project_file = bot.project_file();
        let bot = LoadedBot::from(bot);
        let runs = play_positions(positions, &bot, &subject, progress)?;

        let mut findings = faults::explain(&runs, &bot, &subject)?;
        findings.extend(network::suspected(&findings, &subject));
        if findings.is_empty() {
            let difference = habits::check_repeatable(&runs, &bot, &subject)?;
            checkup.repeatable = Some(difference.is_none());
            findings.extend(difference);
        }
        findings.extend(habits::observe(&runs, &subject));
        findings.extend(withheld);
        findings.sort_by_key(|finding| finding.severity);

        checkup.ok = findings
            .iter()
            .all(|finding| finding.severity != Severity::Error);
        checkup.findings = findings;
        checkup.add_calls(&runs, &subject);
        Ok(checkup)
    }

    /// A checkup with what is known of a bot before it is built.
    fn before_build(subject: &Subject<'_>) -> Checkup {
        Checkup {
            name: subject.submission.name().to_owned(),
            language: subject.language.map(|language| language.name.clone()),
            entry: subject.submission.entry_path(),
            entry_guessed: subject.submission.is_entry_guessed(),
            project_file: None,
            resident: subject.resident,
            warm: false,
            cold: None,
            rules: subject.ruleset.name().to_owned(),
            time_limit_ms: milliseconds(subject.running.limits.time),
            ok: false,
            positions: Vec::new(),
            calls: 0,
            median_cpu_ms: None,
            slowest_cpu_ms: None,
            repeatable: None,
            findings: Vec::new(),
        }
    }

    /// Fills in what the bot played in `runs`, how its calls were run, and how long they took.
    fn add_calls(&mut self, runs: &[PositionRun<'_>], subject: &Subject<'_>) {
        let exchanges: Vec<&Exchange> = runs.iter().flat_map(|run| &run.exchanges).collect();
        self.positions = runs.iter().map(PositionRun::result).collect();
        self.calls = exchanges.len();
        self.cold = exchanges
            .iter()
            .find_map(|exchange| exchange.answer.cold.clone());
        self.warm = self.cold.is_none() && exchanges.iter().any(|exchange| exchange.answer.warm);

        let times = position_run::cpu_times(runs, subject);
        self.median_cpu_ms = times.get(times.len() / 2).copied().map(milliseconds);
        self.slowest_cpu_ms = times.last().copied().map(milliseconds);
    }
}

/// Tries `bot` in each position, until it has timed out too often.
fn play_positions<'a>(
    positions: &'a [TestPosition],
    bot: &LoadedBot,
    subject: &Subject<'_>,
    mut progress: impl FnMut(),
) -> Result<Vec<PositionRun<'a>>> {
    let mut runs = Vec::new();
    let mut timeouts = 0;
    for position in positions {
        let run = PositionRun::play(position, position.calls, bot, subject)?;
        progress();
        if run.fault() == Some(Fault::Timeout) {
            timeouts += 1;
        }
        runs.push(run);
        if timeouts == MAX_TIMEOUTS {
            break;
        }
    }
    Ok(runs)
}

/// A hint for each of the author's files that the bot is not given.
fn withheld_files(submission: &Submission) -> Vec<Finding> {
    let advice = "Rename the folder if the bot is to read that file.";
    let notes = submission.notes().into_iter();
    notes
        .map(|note| Finding::new(Severity::Hint, "withheld_file", note, advice))
        .collect()
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
