//! Why a call was a fault, and what to do about it.

use super::position_run::PositionRun;
use super::{Finding, Subject, crashes, input, wording};
use crate::engine::protocol::{Answer, Stop};
use crate::runner::LoadedBot;
use crate::support::text::Result;

/// One finding for each kind of fault, however many positions showed it.
pub(super) fn explain(
    runs: &[PositionRun<'_>],
    loaded: &LoadedBot,
    subject: &Subject<'_>,
) -> Result<Vec<Finding>> {
    let mut findings: Vec<Finding> = Vec::new();
    let mut symptoms = Vec::new();
    for run in runs.iter().filter(|run| run.fault().is_some()) {
        let Some(exchange) = run.exchanges.last() else {
            continue;
        };
        let mut finding = diagnose(&exchange.answer, subject);
        if symptoms.contains(&finding.code) {
            continue;
        }
        symptoms.push(finding.code);
        if input::could_explain(&finding, subject)
            && let Some(bot) = loaded.external()
            && let Some(cause) = input::probe(run, bot, subject)?
        {
            finding = cause;
        }
        if findings.iter().all(|known| known.code != finding.code) {
            findings.push(finding.with_evidence(run, exchange));
        }
    }
    Ok(findings)
}

/// The finding for a call that was a fault.
fn diagnose(answer: &Answer, subject: &Subject<'_>) -> Finding {
    let cause = answer.cause(&subject.ruleset.rules().commands);
    let limits = subject.running.quotas();
    match answer.stopped {
        Some(Stop::Cpu) => Finding::error(
            "too_slow",
            format!(
                "it is too slow: a call may take {} ms of CPU time",
                limits.cpu.as_millis()
            ),
            format!(
                "Look for a loop that never ends, such as a search that does not mark the cells it has seen. {}A \
                 timeout ends the turn, and the third one forfeits the match.",
                subject.advice_on_starting()
            ),
        ),
        Some(Stop::Clock) if subject.resident => Finding::error(
            "no_answer",
            format!("it is resident, and gives {cause}"),
            "For each line that it reads from standard input, print one whole line and flush it.",
        ),
        Some(Stop::Clock) => Finding::error(
            "no_answer",
            format!("it waits for something: {cause}"),
            "A call lasts until the bot's process ends, so print the command and exit. Remove any sleep, timer or \
             endless loop: the bot is started anew for each command.",
        ),
        Some(Stop::Output) => Finding::error(
            "endless_output",
            format!("it prints without end, and was {cause}"),
            "Print one command and exit: the bot is called again while it has EP.",
        ),
        Some(Stop::Memory) => Finding::error(
            "out_of_memory",
            format!(
                "it runs out of memory: the limit is {} MiB",
                limits.memory >> 20
            ),
            "Look for a list or queue that grows without end, as in a search that does not mark the cells it has seen.",
        ),
        Some(Stop::Disk | Stop::Processes) => Finding::error(
            "over_limit",
            format!("it is {cause}"),
            format!(
                "A bot may write {} MiB, and have {} processes and threads.",
                limits.disk >> 20,
                limits.tasks
            ),
        ),
        None if answer.has_failed() => crashes::of_call(answer, &cause, subject),
        None => wording::of_call(answer, &cause, subject),
    }
}

impl Subject<'_> {
    /// A sentence that tells how the bot's language writes to standard error.
    pub(super) fn advice_on_notes(&self) -> String {
        match self.language.and_then(|language| language.notes.as_ref()) {
            Some(how) => format!("Write notes to standard error, which the replay keeps: `{how}`."),
            None => "Write notes to standard error, which the replay keeps.".to_owned(),
        }
    }

    /// Advice for a bot whose runtime is slow to start, with a space after it. It is empty for any other bot.
    pub(super) fn advice_on_starting(&self) -> &'static str {
        match self.language {
            Some(language) if language.resident_starter && !self.resident => {
                "Starting the runtime counts too, unless bot.toml says `mode = \"resident\"` and the bot reads its EP \
                 from standard input, as the starter can. "
            }
            _ => "",
        }
    }
}
