//! What is no fault, and still costs a bot matches or its author time.

use super::position_run::{self, Exchange, PositionRun};
use super::{Finding, Severity, Subject, positions, wording};
use crate::engine::game::Event;
use crate::engine::protocol::Command;
use crate::engine::ruleset::Stat;
use crate::runner::LoadedBot;
use crate::support::text::Result;

/// The most calls of one trial that are made again.
const REPEATED_CALLS: usize = 10;
/// This many commands in a row that do nothing are more than a probe.
const WASTED_CALLS: usize = 3;

/// Plays the first position and the last again, and reports the first command that differs.
pub(super) fn repeat(
    runs: &[PositionRun<'_>],
    bot: &LoadedBot,
    subject: &Subject<'_>,
) -> Result<Option<Finding>> {
    for first in runs.first().into_iter().chain(runs.last()) {
        let second = PositionRun::play(
            first.position,
            first.exchanges.len().min(REPEATED_CALLS),
            bot,
            subject,
        )?;
        let mut pairs = first.exchanges.iter().zip(&second.exchanges);
        if let Some((then, now)) = pairs.find(|(then, now)| then.ruling != now.ruling) {
            let said = |it: &Exchange| {
                it.ruling
                    .as_ref()
                    .map_or_else(|it| format!("a fault ({it})"), |it| format!("`{it}`"))
            };
            let problem = format!(
                "it is not repeatable: the same call gave {}, then {}",
                said(then),
                said(now)
            );
            let advice = "Seed its random numbers from the environment variable SCRIPTBOT_SEED, and let neither the \
                          clock nor a hash order decide. Then `--seed` plays a lost match again, and a judge can rerun it.";
            return Ok(Some(
                Finding::new(Severity::Warning, "not_repeatable", problem, advice)
                    .seen(first, then),
            ));
        }
    }
    Ok(None)
}

pub(super) fn observe(runs: &[PositionRun<'_>], subject: &Subject<'_>) -> Vec<Finding> {
    let first = |habit: &dyn Fn(&PositionRun<'_>, &Exchange) -> Option<Finding>| {
        let calls = runs
            .iter()
            .flat_map(|run| run.exchanges.iter().map(move |exchange| (run, exchange)));
        let mut valid = calls.filter(|(_, exchange)| exchange.ruling.is_ok());
        valid.find_map(|(run, exchange)| Some(habit(run, exchange)?.seen(run, exchange)))
    };
    let found = [
        first(&|_, exchange| extra_lines(exchange, subject)),
        first(&|_, exchange| late_failure(exchange)),
        first(&walks_into_trap),
        slowness(runs, subject),
        runs.iter().find_map(wasted_calls),
        idleness(runs).or_else(|| missed_push(runs, subject)),
    ];
    found.into_iter().flatten().collect()
}

fn extra_lines(exchange: &Exchange, subject: &Subject<'_>) -> Option<Finding> {
    let (code, problem, advice) =
        match wording::commands_in(&exchange.answer.stdout, &subject.ruleset.rules().commands) {
            _ if exchange.answer.ignored_lines() == 0 => return None,
            2.. => (
                "several_commands",
                "it prints several commands in one call",
                "Only the first counts. The bot is called again, with new files, while it has EP."
                    .to_owned(),
            ),
            _ => (
                "extra_lines",
                "it prints more after its command, which is ignored",
                subject.advice_on_notes(),
            ),
        };
    Some(Finding::new(Severity::Warning, code, problem, advice))
}

fn late_failure(exchange: &Exchange) -> Option<Finding> {
    let advice =
        "The command counts, but what should come after it, such as saving `data`, may not happen.";
    (exchange.answer.exit != Some(0)).then(|| {
        let problem = format!(
            "it fails after printing its command: {}",
            exchange.answer.cause(&[])
        );
        Finding::new(Severity::Warning, "late_failure", problem, advice)
    })
}

fn walks_into_trap(run: &PositionRun<'_>, exchange: &Exchange) -> Option<Finding> {
    let own = run.position.seat;
    // What follows the start of another turn is not this command's doing.
    let mut events = exchange
        .events
        .iter()
        .take_while(|event| !matches!(event, Event::Turn { .. } | Event::Close { .. }));
    let sprang = events.any(|event| matches!(event, Event::Trap { id, .. } if *id == own));
    let died = exchange
        .events
        .iter()
        .any(|event| matches!(event, Event::Death { id, .. } if *id == own));
    let advice = "Treat `!` as a wall when finding a path: a MOVE stops before a wall, but not before a trap.";
    (sprang && died).then(|| {
        Finding::new(
            Severity::Warning,
            "walks_into_trap",
            "it walks into a trap, and dies",
            advice,
        )
    })
}

fn slowness(runs: &[PositionRun<'_>], subject: &Subject<'_>) -> Option<Finding> {
    let (limit, slowest) = (
        subject.running.limits.time,
        *position_run::times(runs, subject).last()?,
    );
    (slowest > limit / 2 && slowest <= limit).then(|| {
        let problem =
            format!("its slowest call took {} ms of the {} ms allowed", slowest.as_millis(), limit.as_millis());
        let advice = format!(
            "A slower machine would time it out, and a match allows only 300 times the limit in all. {}",
            subject.advice_on_starting()
        );
        Finding::new(Severity::Warning, "near_limit", problem, advice.trim_end())
    })
}

fn wasted_calls(run: &PositionRun<'_>) -> Option<Finding> {
    let waste = |exchange: &Exchange| {
        exchange.events.iter().find_map(|event| match event {
            Event::Refused { reason, .. } => Some(format!("is refused: {}", reason.explain())),
            Event::Miss { target: None, .. } => Some("strikes an empty cell".to_owned()),
            _ => None,
        })
    };
    let wasted = run
        .exchanges
        .windows(WASTED_CALLS)
        .find(|calls| calls.iter().all(|it| waste(it).is_some()))?;
    let problem = format!(
        "it wastes call after call: `{}` {}",
        wasted[0].ruling.as_ref().ok()?,
        waste(&wasted[0])?
    );
    let advice = "N is up, and y counts downwards. The line `last` in the file `state` tells how the last command went. \
                  With nothing to do, PASS.";
    Some(Finding::new(Severity::Hint, "wasted_calls", problem, advice).seen(run, &wasted[0]))
}

fn idleness(runs: &[PositionRun<'_>]) -> Option<Finding> {
    let is_idle = |run: &PositionRun<'_>| {
        run.fault().is_none() && run.commands().all(|it| *it == Command::pass())
    };
    let advice = "If that is not the plan, see whether it hides an error: the bot is the `@` in `map`, and rivals are digits.";
    runs.iter().all(is_idle).then(|| {
        Finding::new(
            Severity::Warning,
            "only_passes",
            "it only ever passes",
            advice,
        )
    })
}

fn missed_push(runs: &[PositionRun<'_>], subject: &Subject<'_>) -> Option<Finding> {
    let run = runs
        .iter()
        .find(|run| run.position.name == positions::WINNING_PUSH)?;
    let first = run
        .exchanges
        .first()
        .filter(|_| !run.rival_fell && run.fault().is_none())?;
    let cost = |stat| subject.ruleset.rules().stats[stat].base as u32;
    if cost(Stat::MOVE_COST) + 2 * cost(Stat::PUSH_COST) > first.ep {
        return None;
    }
    let advice = "A push into a trap kills at once. Here `MOVE E 1` and `PUSH E 2` win.";
    Some(
        Finding::new(
            Severity::Hint,
            "missed_push",
            "it lets a winning push go by",
            advice,
        )
        .seen(run, first),
    )
}
