//! `scriptbot tune` for an external bot's parameters: what it is asked, and what it prints.

use super::{Args, ProgressBars, opponents};
use crate::cli::out::{self, BAD, BOLD, GOOD, WARN, paint};
use crate::cli::running::warn_if_unguarded;
use crate::cli::signals;
use crate::engine::spec::{BotSpec, Params};
use crate::lab::compare::{Comparison, ComparisonReport, Verdict};
use crate::lab::tune::{BotParams, ParamRange, ParamReport};
use crate::runner::bot::{Submission, param_variable};
use crate::support::text::{Error, Result, count, list, printable, printable_lines};

/// The pairs of matches in the search, unless `--games` says otherwise.
const DEFAULT_PAIRS: u32 = 1000;

pub(super) fn run(args: &Args) -> Result<()> {
    let bot = &args.personality;
    if bot.is_builtin() {
        return Err(Error::new("a built-in bot has no parameters")
            .help("leave out --param, to tune its weights"));
    }
    let contest = args.flags.contest()?;
    let commands = args.flags.commands(&contest);
    let submission = Submission::find(bot, &contest.running.languages)?;
    let ranges = parse_ranges(&args.params, &submission)?;
    signals::listen()?;
    warn_if_unguarded(&contest.running)?;

    // The seed is left at 0, since the tuner sets it.
    let pairs = args.games.unwrap_or(DEFAULT_PAIRS);
    let jobs = args.flags.jobs();
    let comparison =
        out::showing_builds(|| Comparison::new(contest, [bot; 2], &args.against, pairs, 0, jobs))?;
    let subject = BotParams { comparison, ranges };
    let bars = ProgressBars {
        unit: "pair",
        search_total: pairs,
        search_label: "pairs",
        confirm_total: args.confirm.into(),
        confirm_label: "fresh pairs at most",
    };
    let mut report = super::tune(&subject, args, &bars)?;

    if args.flags.json {
        if let Some(confirmation) = &mut report.confirmation {
            commands.fill(confirmation);
        }
        return out::json(&report);
    }
    out::say(describe(&report, &subject, bot))
}

/// Reads the values of `--param`, and sorts them by name.
fn parse_ranges(typed: &[String], bot: &Submission) -> Result<Vec<ParamRange>> {
    let mut ranges: Vec<ParamRange> = Vec::new();
    for text in typed {
        let range = ParamRange::parse(text, bot)?;
        if ranges.iter().any(|other| other.name == range.name) {
            let message = format!("`{}` has two ranges", range.name);
            return Err(Error::new(message).help("keep one of the two"));
        }
        ranges.push(range);
    }
    ranges.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(ranges)
}

/// The report in words.
fn describe(report: &ParamReport, subject: &BotParams, bot: &BotSpec) -> String {
    let ParamReport {
        seed, differing, ..
    } = report;
    let name = printable(&report.name);
    let pairs = count(report.pairs, "pair");
    let field = opponents(subject.comparison.opponents());
    let played = format!("{name} played {pairs} of matches against {field}");
    let mut parts = vec![format!(
        "{played}, from seed {seed}. In {differing} the two ended differently."
    )];

    if let Some(first) = &report.first_fault {
        let faults = paint(BAD, count(report.faults, "fault"));
        let indented = printable_lines(first).replace('\n', "\n    ");
        parts.push(format!("It made {faults}. The first was {indented}"));
    }
    if let Some(confirmation) = &report.confirmation {
        let rows = subject.ranges.iter().map(|range| range_row(range, report));
        parts.push(out::table("parameter\trange\t>before\t>after\t", rows));
        parts.push(verdict(confirmation));
    } else {
        parts.push(unchanged(report, &subject.ranges));
    }
    if report.confirmed {
        parts.push(how_to_apply(&report.after, &subject.ranges, bot));
    }
    parts.join("\n\n")
}

/// Says why the search changed no value.
fn unchanged(report: &ParamReport, ranges: &[ParamRange]) -> String {
    let label = paint(BOLD, "Unchanged:");
    if report.differing > 0 {
        return format!("{label} the search came back to the values that it has.");
    }
    let variables = list(
        ranges.iter().map(|range| param_variable(&range.name)),
        "and",
    );
    format!(
        "{label} no value made a difference. See that the bot reads {variables}, or try other rivals."
    )
}

/// One parameter's row in the table of old and new values.
fn range_row(range: &ParamRange, report: &ParamReport) -> String {
    let name = &range.name;
    let old = &report.before[name];
    let new = &report.after[name];
    let remark = if range.is_near_an_end(new) {
        "at an end of its range"
    } else {
        ""
    };
    format!(
        "{name}\t{}\t{old}\t{new}\t{}",
        range.bounds(),
        paint(WARN, remark)
    )
}

/// Says how to name the bot with the values `after`, and how to write them in its `bot.toml`.
fn how_to_apply(after: &Params, ranges: &[ParamRange], bot: &BotSpec) -> String {
    let mut tuned = after.clone();
    tuned.retain(|name, _| ranges.iter().any(|range| range.name == *name));
    let lines: String = tuned
        .iter()
        .map(|(name, value)| format!("\n{name} = {value}"))
        .collect();

    // What was set on the command line was part of what won.
    let settings = if bot.settings().is_empty() {
        &tuned
    } else {
        after
    };
    let named = out::typed(&bot.with_params(settings).to_string());
    format!("Name it {named}, or change these lines under [params] in its bot.toml:\n{lines}")
}

/// Says how the new values did against the old on fresh matches, and what to do next.
fn verdict(report: &ComparisonReport) -> String {
    let ComparisonReport {
        games,
        distinct,
        gained,
        lost,
        new,
        old,
        ..
    } = report;
    let pairs = format!("{} ({distinct} distinct)", count(games, "fresh pair"));
    let wins = format!("They won {}, and the old {}.", new.wins, old.wins);
    let tally =
        format!("on {pairs} the new values placed higher in {gained} and lower in {lost}. {wins}");
    let advice = match report.verdict {
        Verdict::Better => return format!("{} {tally}", paint(GOOD.bold(), "Confirmed:")),
        Verdict::Undecided if report.exhausted => {
            "The matches keep repeating: try more maps, with --generate 50."
        }
        Verdict::Undecided => "That could be chance: allow more with --confirm.",
        Verdict::NotBetter | Verdict::Indistinguishable => {
            "Keep the old values, or try more --games."
        }
    };
    format!("{} {tally}\n{advice}", paint(WARN.bold(), "Not confirmed:"))
}
