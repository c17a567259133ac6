//! A bot's checkup: it is built and tried on telling positions, and what goes wrong is put in plain words.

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
use crate::runner::bot::{Running, Submission};
use crate::runner::language::Language;
use crate::support::text::{ErrorKind, Result};

/// A timeout can take seconds, so the checkup stops at this many.
const MAX_TIMEOUTS: usize = 2;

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
    /// Why not, if its language has one.
    pub(crate) cold: Option<String>,
    pub(crate) rules: String,
    pub(crate) time_limit_ms: f64,
    /// No finding is an error.
    pub(crate) ok: bool,
    pub(crate) positions: Vec<PositionResult>,
    pub(crate) calls: usize,
    pub(crate) median_cpu_ms: Option<f64>,
    pub(crate) slowest_cpu_ms: Option<f64>,
    /// Not known of a bot that faults.
    pub(crate) repeatable: Option<bool>,
    /// The gravest first.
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

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    /// For programs. The words beside it may change.
    pub(crate) code: &'static str,
    pub(crate) problem: String,
    pub(crate) advice: String,
    /// The first call that showed it.
    pub(crate) call: Option<Evidence>,
}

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
    lone_file: bool,
    ruleset: &'a Ruleset,
    running: &'a Running,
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

    fn seen(self, run: &PositionRun<'_>, exchange: &Exchange) -> Finding {
        let Exchange {
            ep,
            map,
            stats,
            answer,
            ..
        } = exchange;
        let (position, stdout, stderr) = (
            run.position.name.clone(),
            answer.stdout.clone(),
            answer.stderr.clone(),
        );
        Finding {
            call: Some(Evidence {
                position,
                ep: *ep,
                map: map.clone(),
                stats: stats.clone(),
                stdout,
                stderr,
            }),
            ..self
        }
    }
}

impl Checkup {
    /// Checks the bot that `spec` names. `tried` is called after each position. An error is none of the bot's doing.
    pub(crate) fn of(
        spec: &BotSpec,
        positions: &[TestPosition],
        ruleset: &Ruleset,
        running: &Running,
        mut tried: impl FnMut(),
    ) -> Result<Checkup> {
        let submission = Submission::find(spec, &running.languages)?;
        let (language, resident) = (submission.language().cloned(), submission.is_resident());
        let subject = Subject {
            submission: &submission,
            language: language.as_deref(),
            resident,
            lone_file: submission.is_lone_file(),
            ruleset,
            running,
        };
        let mut checkup = Checkup {
            name: submission.name().to_owned(),
            language: subject.language.map(|language| language.name.clone()),
            entry: submission.entry_path(),
            entry_guessed: submission.is_entry_guessed(),
            project_file: None,
            resident,
            warm: false,
            cold: None,
            rules: ruleset.name().to_owned(),
            time_limit_ms: milliseconds(running.limits.time),
            ok: false,
            positions: Vec::new(),
            calls: 0,
            median_cpu_ms: None,
            slowest_cpu_ms: None,
            repeatable: None,
            findings: Vec::new(),
        };
        let is_installed = submission.missing_program(&running.languages).is_none();
        let advice = "Rename the folder if the bot is to read that file.";
        let notes = submission
            .notes()
            .into_iter()
            .map(|note| Finding::new(Severity::Hint, "withheld_file", note, advice));
        let notes: Vec<Finding> = notes.collect();
        let entrant = match submission.clone().build(running) {
            Ok(bot) => {
                checkup.project_file = bot.project_file();
                LoadedBot::from(bot)
            }
            Err(error) if is_installed && error.kind() == ErrorKind::Input => {
                checkup
                    .findings
                    .push(crashes::of_build(&checkup.name, &error, &subject));
                checkup
                    .findings
                    .extend(network::suspected(&checkup.findings, &subject));
                return Ok(checkup);
            }
            Err(error) => return Err(error),
        };

        let mut runs: Vec<PositionRun<'_>> = Vec::new();
        for position in positions {
            runs.push(PositionRun::play(
                position,
                position.calls,
                &entrant,
                &subject,
            )?);
            tried();
            if runs
                .iter()
                .filter(|run| run.fault() == Some(Fault::Timeout))
                .count()
                == MAX_TIMEOUTS
            {
                break;
            }
        }
        let mut findings = faults::explain(&runs, &entrant, &subject)?;
        findings.extend(network::suspected(&findings, &subject));
        if findings.is_empty() {
            let difference = habits::repeat(&runs, &entrant, &subject)?;
            checkup.repeatable = Some(difference.is_none());
            findings.extend(difference);
        }
        findings.extend(habits::observe(&runs, &subject));
        findings.extend(notes);
        findings.sort_by_key(|finding| finding.severity);

        let times = position_run::times(&runs, &subject);
        let answers = || {
            runs.iter()
                .flat_map(|run| &run.exchanges)
                .map(|exchange| &exchange.answer)
        };
        let cold = answers().find_map(|answer| answer.cold.clone());
        Ok(Checkup {
            warm: cold.is_none() && answers().any(|answer| answer.warm),
            cold,
            ok: findings
                .iter()
                .all(|finding| finding.severity != Severity::Error),
            positions: runs.iter().map(PositionRun::verdict).collect(),
            calls: runs.iter().map(|run| run.exchanges.len()).sum(),
            median_cpu_ms: times.get(times.len() / 2).copied().map(milliseconds),
            slowest_cpu_ms: times.last().copied().map(milliseconds),
            findings,
            ..checkup
        })
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
