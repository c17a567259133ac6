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

/// The most changed games that are shown without `--json`.
const SHOWN: usize = 10;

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
    /// The most games for each of the two bots
    #[arg(long, value_name = "MAX", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=i64::from(MAX_GAMES)))]
    games: u32,
    #[command(flatten)]
    arena: ArenaFlags,
    /// The seed of all the games [default: drawn]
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

pub(in crate::cli) fn run(flags: Args) -> Result<()> {
    let contest = flags.arena.contest(&flags.running)?;
    signals::listen()?;
    if ![&flags.new, &flags.old]
        .into_iter()
        .chain(&flags.against)
        .all(BotSpec::is_builtin)
    {
        warn_if_unguarded(&contest.running)?;
    }
    let commands = flags.arena.commands(&contest);
    let seed = rng::seed(flags.seed)?;
    let pair = [&flags.new, &flags.old];
    let mut comparison = out::showing_builds(|| {
        Comparison::new(
            contest,
            pair,
            &flags.against,
            flags.games,
            seed,
            flags.jobs.or(None),
        )
    })?;
    comparison.replays = flags.replays;
    let bar = out::progress(flags.games.into(), "games at most");
    let mut finding = comparison.run(&|gained, lost| {
        bar.set_message(format!("{gained} gained, {lost} lost"));
        bar.inc(1);
    })?;
    drop(bar);
    commands.fill(&mut finding);
    if flags.json {
        out::json(&finding)
    } else {
        out::say(describe(&finding, &comparison))
    }
}

fn describe(finding: &ComparisonReport, comparison: &Comparison) -> String {
    let alike = finding.new.name == finding.old.name;
    let name = |age: &str, name: &str| {
        if alike {
            format!("the {age} {}", printable(name))
        } else {
            printable(name).into()
        }
    };
    let (new, old) = (
        name("new", &finding.new.name),
        name("old", &finding.old.name),
    );
    let verdict = match finding.verdict {
        Verdict::Better => {
            format!(
                "{} {new} places higher than {old}, with 95% confidence.",
                paint(GOOD.bold(), "Better:")
            )
        }
        Verdict::NotBetter => {
            let how = if finding.lost > 2 * finding.gained {
                "it looks worse"
            } else {
                "any gain is slight"
            };
            format!(
                "{} {new} is no clear improvement on {old}; {how}.",
                paint(BAD.bold(), "Not better:")
            )
        }
        Verdict::Indistinguishable => {
            let which = if finding.changed.is_empty() {
                "every game".into()
            } else {
                format!("the last {PATIENCE} games")
            };
            format!(
                "{} {new} and {old} took the same place in {which}.",
                paint(BOLD, "Indistinguishable:")
            )
        }
        Verdict::Undecided if finding.exhausted => {
            format!(
                "{} the games keep repeating. Try more maps, with --generate 50.",
                paint(WARN.bold(), "Undecided:")
            )
        }
        Verdict::Undecided => {
            format!(
                "{} the games so far could be chance. Allow more --games.",
                paint(WARN.bold(), "Undecided:")
            )
        }
    };
    let ComparisonReport {
        games,
        distinct,
        seed,
        gained,
        lost,
        ..
    } = finding;
    let [new_wins, old_wins] = [finding.new.wins, finding.old.wins];
    let field = list(
        comparison.bots[2..]
            .iter()
            .map(|rival| printable(rival.name())),
        "and",
    );
    let mut lines = vec![
        verdict,
        format!(
            "Each played {} ({distinct} distinct) against {field}, from seed {seed}.",
            count(games, "game")
        ),
        format!(
            "In them {new} placed higher in {gained} and lower in {lost}; it won {new_wins}, and {old} {old_wins}."
        ),
    ];
    for (name, side) in [(&new, &finding.new), (&old, &finding.old)] {
        let Some(first) = &side.first_fault else {
            continue;
        };
        let faults = paint(BAD, count(side.faults, "fault"));
        lines.push(format!(
            "\nFrom {name}, {faults}. The first: {}",
            excerpt(first)
        ));
    }
    if !finding.changed.is_empty() {
        lines.push(format!("\n{}", changes(&finding.changed)));
        lines.push(match &comparison.replays {
            Some(dir) => format!("Their replays are in {}.", out::shown(dir)),
            None => {
                format!("To keep their replays, run this again with --seed {seed} --replays DIR.")
            }
        });
    }
    lines.join("\n")
}

fn changes(changed: &[Change]) -> String {
    let mut worst_first: Vec<&Change> = changed.iter().collect();
    worst_first.sort_by_key(|change| i64::from(change.old_place) - i64::from(change.new_place));
    worst_first.truncate(SHOWN);
    let rows = worst_first.iter().map(|change| {
        let Change {
            game,
            map,
            id,
            order,
            seed,
            against,
            old_place,
            new_place,
            gained,
            ..
        } = change;
        let places = paint(
            if *gained { GOOD } else { BAD },
            format!("{old_place} → {new_place}"),
        );
        let against = join(against.iter().map(|name| printable(name)), ", ");
        format!(
            "{game}\t{places}\t{}\t{id}\t{}\t{seed}\t{against}",
            printable(map),
            join(order, ",")
        )
    });
    let title = format!("The outcome changed in {}", count(changed.len(), "game"));
    let cut = if changed.len() > SHOWN {
        format!("; the {SHOWN} that went worst:")
    } else {
        ":".to_owned()
    };
    let table = out::table(">game\tplace\tmap\t>seat\torder\t>seed\tagainst", rows);
    let commands = worst_first
        .iter()
        .map(|change| format!("{}\t{}", change.game, change.new_command));
    let Change { specs, id, .. } = &changed[0];
    let [new, old] = specs.each_ref().map(|spec| {
        spec.player(*id)
            .and_then(|it| it.bot.as_deref())
            .unwrap_or_default()
    });
    let heading = format!(
        "as {} played it; put {} in its place for the other match",
        out::typed(new),
        out::typed(old)
    );
    format!(
        "{title}{cut}\n{table}\n\n{}\n",
        out::table(&format!(">game\t{heading}"), commands)
    )
}
