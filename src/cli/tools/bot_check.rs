//! `scriptbot bot check`.

use super::excerpt::{board, quote};
use super::{in_short, typed};
use crate::cli::contest::ContestFlag;
use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::cli::running;
use crate::cli::signals;
use crate::contest::terms::Contest;
use crate::engine::spec::BotSpec;
use crate::runner::batch::Arena;
use crate::runner::bot::Running;
use crate::runner::checkup::{Checkup, Evidence, Finding, PositionResult, Severity, TestPosition};
use crate::support::text::{Error, Result, count, printable, shorten};

/// The columns that advice is wrapped to.
const WIDTH: usize = 100;

/// Build a bot, try it on telling positions, and explain what goes wrong
///
/// The exit status is 1 if the bot does not build or has a fault. Warnings and hints leave it 0.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot bot check mybot
  scriptbot bot check mybot.py --rules loot --time-limit 200ms
  scriptbot bot check mybot --contest contest.toml")]
pub(in crate::cli) struct Args {
    /// A source file, a folder or starter:LANGUAGE
    bot: BotSpec,
    #[command(flatten)]
    contest: ContestFlag,
    /// A shipped ruleset or a ruleset's folder [default: classic]
    #[arg(long, value_name = "NAME|DIR")]
    rules: Option<String>,
    /// A map to try it on, after the small positions; repeat it for more [default: those of a tournament]
    #[arg(long = "map", value_name = "NAME|FILE")]
    maps: Vec<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: running::Flags,
}

pub(super) fn run(args: &Args) -> Result<()> {
    if args.bot.is_builtin() {
        return Err(Error::new("a built-in bot has nothing to check")
            .help("name a source file or a bot's folder"));
    }
    signals::listen()?;
    let contest = Contest {
        generate: 0,
        ..args.contest.with(&args.rules, &args.maps, &args.running)?
    };
    let Arena {
        rules: ruleset,
        maps,
        ..
    } = contest.arena()?;
    let running = contest.running;
    let positions = TestPosition::all(&maps, &ruleset)?;
    running::warn_if_unguarded(&running)?;
    let progress = out::progress(positions.len() as u64, "positions");
    let checkup = Checkup::of(&args.bot, &positions, &ruleset, &running, || {
        progress.inc(1)
    })?;
    drop(progress);
    if args.json {
        out::json(&checkup)
    } else {
        out::say(report(&checkup, &running))
    }?;
    if !checkup.ok {
        let errors = checkup
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error)
            .count();
        return Err(Error::check(format!(
            "{} is not ready: {} to mend",
            checkup.name,
            count(errors, "error")
        )));
    }
    if !args.json {
        let rules = args
            .rules
            .iter()
            .map(|rules| format!(" --rules {}", typed(rules)))
            .collect::<String>();
        let ready = paint(
            GOOD,
            format_args!("{} is ready to play:", printable(&checkup.name)),
        );
        out::say(format_args!(
            "{ready} scriptbot match {} starter:python{rules}",
            typed(&args.bot.to_string())
        ))?;
    }
    Ok(())
}

fn report(checkup: &Checkup, running: &Running) -> String {
    let kind = checkup
        .language
        .as_deref()
        .into_iter()
        .chain(checkup.resident.then_some("resident"));
    let kind = kind
        .chain(checkup.warm.then_some("warm"))
        .chain(checkup.cold.as_ref().map(|_| "cold"));
    let kind: String = kind.map(|word| format!("{word}, ")).collect();
    let name = paint(BOLD, printable(&checkup.name));
    let limits = format!(
        "{} ms and {} MiB a call",
        checkup.time_limit_ms,
        running.limits.memory >> 20
    );
    let mut parts = vec![format!(
        "{name}: {kind}{} rules, {limits}\n{}",
        printable(&checkup.rules),
        start(checkup)
    )];
    if !checkup.positions.is_empty() {
        parts.push(out::table(
            "\tposition\tit played",
            checkup.positions.iter().map(row),
        ));
    }
    if let (Some(median), Some(slowest)) = (checkup.median_cpu_ms, checkup.slowest_cpu_ms) {
        let again = if checkup.repeatable == Some(true) {
            " Called again, it gave the same commands."
        } else {
            ""
        };
        let calls = count(checkup.calls, "call");
        parts.push(format!(
            "{calls} took {median:.1} ms of CPU time at the median, and {slowest:.1} ms at most.{again}"
        ));
    }
    let cost = "That is no fault, but each call pays for the runtime's start.";
    parts.extend(
        checkup
            .cold
            .iter()
            .map(|reason| format!("It runs cold, since {}. {cost}", printable(reason))),
    );
    parts.extend(checkup.findings.iter().map(explain));
    parts.join("\n\n") + "\n"
}

/// Says where the bot starts, and what built it.
fn start(checkup: &Checkup) -> String {
    let Some(entry) = &checkup.entry else {
        return "It is started by the command in its bot.toml.".to_owned();
    };
    let mut words = format!("Its entry point is {}", paint(BOLD, printable(entry)));
    if let Some(file) = &checkup.project_file {
        words.push_str(&format!(", and it is built by its {}", printable(file)));
    }
    words.push('.');
    if checkup.entry_guessed {
        words.push_str(" To start at another file, name it as `main` in bot.toml.");
    }
    words
}

fn row(verdict: &PositionResult) -> String {
    let status = verdict
        .fault
        .map_or_else(|| paint(GOOD, "ok"), |fault| paint(BAD, fault));
    format!(
        "{status}\t{}\t{}",
        printable(&verdict.name),
        shorten(&in_short(&verdict.commands), 56)
    )
}

fn explain(finding: &Finding) -> String {
    let label = match finding.severity {
        Severity::Error => paint(BAD.bold(), "error"),
        Severity::Warning => paint(WARN.bold(), "warning"),
        Severity::Hint => paint(BOLD, "hint"),
    };
    let (problem, build) = finding
        .problem
        .split_once('\n')
        .unwrap_or((&finding.problem, ""));
    let mut lines = vec![format!("{label}: {}", paint(BOLD, printable(problem)))];
    lines.extend(quote("build", build));
    lines.extend(finding.call.iter().flat_map(evidence));
    lines.extend(out::wrap(&printable(&finding.advice), WIDTH, ["  "; 2]));
    lines.join("\n")
}

fn evidence(call: &Evidence) -> Vec<String> {
    let mut lines = vec![paint(
        DIM,
        format_args!(
            "  in \"{}\", with {} EP",
            printable(&call.position),
            call.ep
        ),
    )];
    lines.extend(board(&call.map));
    lines.extend(
        quote("stdout", &call.stdout)
            .into_iter()
            .chain(quote("stderr", &call.stderr)),
    );
    lines
}
