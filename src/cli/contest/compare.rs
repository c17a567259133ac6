//! `scriptbot compare`.

use std::path::PathBuf;

use clap::value_parser;

use super::flags::ArenaFlags;
use super::report::excerpt;
use crate::cli::out::{self, BAD, BOLD, GOOD, WARN, paint};
use crate::cli::running::{Flags, JobsFlag, warn_if_unguarded};
use crate::cli::signals;
use crate::contest::terms::MAX_GAMES;
use crate::engine::spec::BotSpec;
use crate::lab::compare::{Change, Comparison, ComparisonReport, PATIENCE, Verdict};
use crate::support::rng;
use crate::support::text::{Result, count, join, list, printable};

/// The most changed matches that are shown without `--json`.
const MAX_SHOWN: usize = 10;

/// Find out whether a new bot is better than an old one
///
/// Each game is played twice, with NEW and then OLD in the same seat, turn order, map, seed and field, until a
/// sequential test has a verdict: better, not-better, indistinguishable or undecided.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot compare mybot mybot-yesterday
  scriptbot compare mybot mybot-yesterday --against rival --generate 50 --replays changed")]
pub(in crate::cli) struct Args {
    /// The new bot
    new: BotSpec,
    /// The bot that it is measured against
    old: BotSpec,
    /// An opponent; repeat it for more [default: the ruleset's built-in personalities]
    #[arg(long, value_name = "BOT")]
    against: Vec<BotSpec>,
    /// The most matches for each of the two bots
    #[arg(long, value_name = "MAX", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    games: u32,
    #[command(flatten)]
    arena: ArenaFlags,
    /// The seed of all the matches [default: drawn]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep here both replays of each game whose outcome changed
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Flags,
}

pub(in crate::cli) fn run(args: Args) -> Result<()> {
    let contest = args.arena.contest(&args.running)?;
    signals::listen()?;
    let pair = [&args.new, &args.old];
    let are_all_builtin = pair
        .into_iter()
        .chain(&args.against)
        .all(BotSpec::is_builtin);
    if !are_all_builtin {
        warn_if_unguarded(&contest.running)?;
    }

    let commands = args.arena.commands(&contest);
    let seed = rng::seed(args.seed)?;
    let jobs = args.jobs.resolve(None);
    let mut comparison = out::showing_builds(|| {
        Comparison::new(contest, pair, &args.against, args.games, seed, jobs)
    })?;
    comparison.replays = args.replays;

    let bar = out::progress(args.games.into(), "games at most");
    let mut report = comparison.run(&|gained, lost| {
        bar.set_message(format!("{gained} gained, {lost} lost"));
        bar.inc(1);
    })?;
    drop(bar);

    commands.fill(&mut report);
    if args.json {
        out::json(&report)
    } else {
        out::say(describe(&report, &comparison))
    }
}

/// The report in words.
fn describe(report: &ComparisonReport, comparison: &Comparison) -> String {
    let ComparisonReport {
        distinct,
        seed,
        gained,
        lost,
        ..
    } = report;
    let (new, old) = bot_names(report);
    let games = count(report.games, "game");
    let opponents = comparison
        .opponents()
        .iter()
        .map(|bot| printable(bot.name()));
    let field = list(opponents, "and");
    let wins = format!("it won {}, and {old} {}", report.new.wins, report.old.wins);
    let mut lines = vec![
        verdict(report, &new, &old),
        format!("Each played {games} ({distinct} distinct) against {field}, from seed {seed}."),
        format!("In them {new} placed higher in {gained} and lower in {lost}; {wins}."),
    ];

    for (name, side) in [(&new, &report.new), (&old, &report.old)] {
        if let Some(first) = &side.first_fault {
            let faults = paint(BAD, count(side.faults, "fault"));
            let first = excerpt(first);
            lines.push(format!("\nFrom {name}, {faults}. The first: {first}"));
        }
    }
    if !report.changed.is_empty() {
        lines.push(format!("\n{}", changed_games(&report.changed)));
        lines.push(match &comparison.replays {
            Some(dir) => format!("Their replays are in {}.", out::shown(dir)),
            None => {
                format!("To keep their replays, run this again with --seed {seed} --replays DIR.")
            }
        });
    }
    lines.join("\n")
}

/// What to call the new bot and the old. If they have one name, "the new" and "the old" tell them apart.
fn bot_names(report: &ComparisonReport) -> (String, String) {
    let new = printable(&report.new.name);
    let old = printable(&report.old.name);
    if report.new.name == report.old.name {
        (format!("the new {new}"), format!("the old {old}"))
    } else {
        (new.into(), old.into())
    }
}

/// The verdict as a sentence about the bots called `new` and `old`.
fn verdict(report: &ComparisonReport, new: &str, old: &str) -> String {
    match report.verdict {
        Verdict::Better => {
            let label = paint(GOOD.bold(), "Better:");
            format!("{label} {new} places higher than {old}, with 95% confidence.")
        }
        Verdict::NotBetter => {
            let label = paint(BAD.bold(), "Not better:");
            let how = if report.lost > 2 * report.gained {
                "it looks worse"
            } else {
                "any gain is slight"
            };
            format!("{label} {new} is no clear improvement on {old}; {how}.")
        }
        Verdict::Indistinguishable => {
            let label = paint(BOLD, "Indistinguishable:");
            let which = if report.changed.is_empty() {
                "every game".into()
            } else {
                format!("the last {PATIENCE} games")
            };
            format!("{label} {new} and {old} took the same place in {which}.")
        }
        Verdict::Undecided => {
            let label = paint(WARN.bold(), "Undecided:");
            if report.exhausted {
                format!("{label} the games keep repeating. Try more maps, with --generate 50.")
            } else {
                format!("{label} the games so far could be chance. Allow more --games.")
            }
        }
    }
}

/// Lists the matches that went worst for the new bot, and the commands that play them again. `changed` must not be empty.
fn changed_games(changed: &[Change]) -> String {
    let mut worst_first: Vec<&Change> = changed.iter().collect();
    worst_first.sort_by_key(|change| i64::from(change.old_place) - i64::from(change.new_place));
    worst_first.truncate(MAX_SHOWN);

    let mut title = format!("The outcome changed in {}", count(changed.len(), "game"));
    if changed.len() > MAX_SHOWN {
        title += &format!("; the {MAX_SHOWN} that went worst");
    }
    let rows = worst_first.iter().map(|change| change_row(change));
    let games = out::table(">game\tplace\tmap\t>seat\torder\t>seed\tagainst", rows);

    let rows = worst_first
        .iter()
        .map(|change| format!("{}\t{}", change.game, change.new_command));
    let commands = out::table(&commands_header(&changed[0]), rows);
    format!("{title}:\n{games}\n\n{commands}\n")
}

fn change_row(change: &Change) -> String {
    let Change { game, id, seed, .. } = change;
    let colour = if change.gained { GOOD } else { BAD };
    let places = paint(
        colour,
        format!("{} → {}", change.old_place, change.new_place),
    );
    let map = printable(&change.map);
    let order = join(&change.order, ",");
    let against = join(change.against.iter().map(|name| printable(name)), ", ");
    format!("{game}\t{places}\t{map}\t{id}\t{order}\t{seed}\t{against}")
}

/// The header of the table of commands, which says how to turn the new bot's command into the old one's.
fn commands_header(change: &Change) -> String {
    let [new, old] = change.specs.each_ref().map(|spec| {
        let bot = spec
            .player(change.id)
            .and_then(|player| player.bot.as_deref());
        out::typed(bot.unwrap_or_default())
    });
    format!(">game\tas {new} played it; put {old} in its place for the other match")
}
