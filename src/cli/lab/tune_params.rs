//! `scriptbot tune`, for an external bot's parameters.

use super::flags::ExperimentFlags;
use crate::cli::out::{self, BAD, BOLD, GOOD, WARN, paint};
use crate::cli::running::warn_if_unguarded;
use crate::cli::signals;
use crate::engine::spec::{BotSpec, Params, settings_of};
use crate::lab::compare::{Comparison, ComparisonReport, Verdict};
use crate::lab::params::{ParamRange, ParamReport, ParamTuning};
use crate::runner::bot::{Submission, param_variable};
use crate::support::text::{Error, ErrorKind, Result, count, list, printable, printable_lines};

pub(super) struct ParamSearch<'a> {
    pub(super) bot: &'a BotSpec,
    /// As they were typed.
    pub(super) ranges: &'a [String],
    pub(super) against: &'a [BotSpec],
    pub(super) pairs: u32,
    pub(super) confirm: u32,
    pub(super) flags: &'a ExperimentFlags,
}

pub(super) fn run(search: &ParamSearch<'_>) -> Result<()> {
    let flags = search.flags;
    let contest = flags.contest()?;
    let commands = flags.commands(&contest);
    let ranges = ranges(
        search.ranges,
        &Submission::find(search.bot, &contest.running.languages)?,
    )?;
    signals::listen()?;
    warn_if_unguarded(&contest.running)?;
    let field = out::showing_builds(|| {
        Comparison::new(
            contest,
            [search.bot; 2],
            search.against,
            search.pairs,
            0,
            flags.jobs(),
        )
    })?;
    let mut tuning = ParamTuning::open(field, ranges, flags.seed)?;
    if tuning.played() > 0 {
        out::note(format_args!(
            "Going on after {} of {}.",
            tuning.played(),
            count(search.pairs, "pair")
        ));
    }
    let mut report = play(&mut tuning, search).map_err(|error| match error.kind() {
        ErrorKind::Interrupted if tuning.played() > 0 => {
            let (played, values) = (tuning.played(), settings_of(&tuning.estimate()));
            error.help(format!(
                "the same command goes on after pair {played}; so far the search is at {values}"
            ))
        }
        _ => error,
    })?;
    if flags.json {
        report
            .confirmation
            .iter_mut()
            .for_each(|report| commands.fill(report));
        return out::json(&report);
    }
    out::say(describe(&report, &tuning, search.bot))
}

fn ranges(typed: &[String], bot: &Submission) -> Result<Vec<ParamRange>> {
    let mut ranges: Vec<ParamRange> = Vec::new();
    for text in typed {
        let range = ParamRange::parse(text, bot)?;
        if ranges.iter().any(|other| other.name == range.name) {
            return Err(
                Error::new(format!("`{}` has two ranges", range.name)).help("keep one of the two")
            );
        }
        ranges.push(range);
    }
    ranges.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(ranges)
}

fn play(tuning: &mut ParamTuning, search: &ParamSearch<'_>) -> Result<ParamReport> {
    let bar = out::progress(search.pairs.into(), "pairs").with_position(tuning.played().into());
    bar.reset_eta();
    while tuning.step()? {
        bar.set_position(tuning.played().into());
        bar.set_message(settings_of(&tuning.estimate()));
    }
    drop(bar);
    let bar = out::progress(search.confirm.into(), "fresh pairs at most");
    tuning.confirm(search.confirm, &|gained, lost| {
        bar.set_message(format!("{gained} gained, {lost} lost"));
        bar.inc(1);
    })
}

fn describe(report: &ParamReport, tuning: &ParamTuning, bot: &BotSpec) -> String {
    let ParamReport {
        name,
        seed,
        pairs,
        differing,
        before,
        after,
        ..
    } = report;
    let field = list(
        tuning.field().bots[2..]
            .iter()
            .map(|rival| printable(rival.name())),
        "and",
    );
    let played = format!(
        "{} played {} of matches against {field}",
        printable(name),
        count(pairs, "pair")
    );
    let mut parts = vec![format!(
        "{played}, from seed {seed}. In {differing} the two ended differently."
    )];
    parts.extend(report.first_fault.iter().map(|first| {
        let indented = printable_lines(first).replace('\n', "\n    ");
        format!(
            "It made {}. The first was {}",
            paint(BAD, count(report.faults, "fault")),
            indented
        )
    }));
    let Some(confirmation) = &report.confirmation else {
        let why = match differing {
            0 => {
                let variables = list(
                    tuning
                        .ranges
                        .iter()
                        .map(|range| param_variable(&range.name)),
                    "and",
                );
                format!(
                    "no value made a difference. See that the bot reads {variables}, or try other rivals."
                )
            }
            _ => "the search came back to the values that it has.".to_owned(),
        };
        parts.push(format!("{} {why}", paint(BOLD, "Unchanged:")));
        return parts.join("\n\n");
    };
    let row = |range: &ParamRange| {
        let (old, new) = (&before[&range.name], &after[&range.name]);
        let remark = if range.is_near_an_end(new) {
            "at an end of its range"
        } else {
            ""
        };
        format!(
            "{}\t{}\t{old}\t{new}\t{}",
            range.name,
            range.bounds(),
            paint(WARN, remark)
        )
    };
    parts.push(out::table(
        "parameter\trange\t>before\t>after\t",
        tuning.ranges.iter().map(row),
    ));
    parts.push(verdict(confirmation));
    if report.confirmed {
        let found: Params = tuning
            .ranges
            .iter()
            .map(|it| (it.name.clone(), after[&it.name].clone()))
            .collect();
        let lines: String = found
            .iter()
            .map(|(name, value)| format!("\n{name} = {value}"))
            .collect();
        // What was set on the command line was part of what won.
        let named = bot.with_params(if bot.settings().is_empty() {
            &found
        } else {
            after
        });
        let named = out::typed(&named.to_string());
        parts.push(format!(
            "Name it {named}, or change these lines under [params] in its bot.toml:\n{lines}"
        ));
    }
    parts.join("\n\n")
}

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
