//! `scriptbot balance`.

use std::path::PathBuf;

use clap::value_parser;

use super::chart::{self, interval, percent};
use super::flags::{ExperimentFlags, MAX_GAMES};
use crate::cli::out::{self, BAD, BOLD, WARN, paint};
use crate::engine::ai;
use crate::engine::spec::BotSpec;
use crate::lab::Rate;
use crate::lab::balance::report::{AbilityUse, BalanceReport, ItemResult, ListedMatch, Span};
use crate::support::text::{Result, count, join, printable};

/// Measure a ruleset: who wins, how soon, and with what
///
/// Plays many matches, with every bot in every seat and at every place in the turn order equally often. A win is a
/// first place alone, and intervals are at 95%. Where the rules have classes, they are dealt out to the built-in bots.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  scriptbot balance --rules loot
  scriptbot balance builtin:champion builtin:warrior mybot.py --generate 50 --games 500")]
pub(in crate::cli) struct Args {
    /// The bots; with more than a map has spawns, they take turns to sit out [default: warrior, builder, scholar and
    /// trader]
    #[arg(value_name = "BOT")]
    bots: Vec<BotSpec>,
    /// How many matches are played
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=MAX_GAMES))]
    games: u32,
    /// Keep the replay of every match here, under its number
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    #[command(flatten)]
    flags: ExperimentFlags,
}

pub(in crate::cli) fn run(
    Args {
        mut bots,
        games,
        replays,
        flags,
    }: Args,
) -> Result<()> {
    if bots.is_empty() {
        bots = ai::DEFAULT_FIELD.map(BotSpec::builtin).into();
    }
    let contest = flags.contest()?;
    let commands = flags.commands(&contest);
    let experiment = flags.experiment(contest, &bots, games)?;
    let bar = out::progress(games.into(), "matches");
    let mut report = crate::lab::balance::run(&experiment, replays.as_deref(), &|| bar.inc(1))?;
    drop(bar);
    report
        .listed
        .iter_mut()
        .for_each(|listed| listed.command = commands.of(&listed.spec));
    if flags.json {
        return out::json(&report);
    }
    out::say(describe(&report))?;
    let Some(folder) = replays else { return Ok(()) };
    out::say(format_args!(
        "\nThe replays are in {}, as 1.jsonl.gz and on.",
        out::shown(&folder)
    ))
}

fn describe(report: &BalanceReport) -> String {
    let BalanceReport {
        games,
        distinct,
        seed,
        single_winner,
        rounds,
        ..
    } = report;
    let numbered = |title, rates: &[Rate]| {
        chart::wins(
            title,
            (1..).map(|n: u32| n.to_string()).zip(rates.iter().copied()),
        )
    };
    let title = paint(
        BOLD,
        format_args!(
            "{} under {}",
            count(games, "match"),
            printable(&report.rules)
        ),
    );
    let span = |&Span { from, to, games }: &Span| {
        (
            if from == to {
                to.to_string()
            } else {
                format!("{from}–{to}")
            },
            games,
        )
    };
    let winner = format!(
        "A single winner in {} ({}).",
        percent(single_winner.share),
        interval(*single_winner)
    );
    let at_limit = format!(
        "{} lasted all {}",
        percent(f64::from(rounds.at_limit) / f64::from(*games)),
        rounds.limit
    );
    let length = format!(
        "The median match took {}, and {at_limit}.",
        count(rounds.median, "round")
    );
    let mut parts = vec![
        format!("{title}, {distinct} distinct, from seed {seed}.\n{winner} {length}"),
        bots(report),
        numbered("seat", &report.seats),
        numbered("turn", &report.order),
    ];
    if !report.classes.is_empty() {
        parts.insert(
            2,
            chart::wins(
                "class",
                report
                    .classes
                    .iter()
                    .map(|class| (class.id.clone(), class.wins)),
            ),
        );
    }
    parts.extend((report.maps.len() > 1).then(|| maps(report)));
    parts.push(chart::parts(
        "rounds",
        "matches",
        rounds.spans.iter().map(span).collect(),
    ));
    if !report.deaths.is_empty() {
        let deaths = report
            .deaths
            .iter()
            .map(|death| (death.cause.clone(), death.count));
        parts.push(chart::parts("killed by", "players", deaths.collect()));
    }
    parts.extend((!report.items.is_empty()).then(|| items(report)));
    parts.extend((!report.abilities.is_empty()).then(|| abilities(report)));
    parts.extend((!report.listed.is_empty()).then(|| listed(report)));
    parts.extend(Some(warnings(report).join("\n")).filter(|warnings| !warnings.is_empty()));
    parts.join("\n\n")
}

fn bots(report: &BalanceReport) -> String {
    let rows = report.bots.iter().map(|bot| {
        format!(
            "{}\t{:.2}\t{:.1}\t{}",
            printable(&bot.name),
            bot.mean_place,
            bot.mean_dealt,
            chart::rate(bot.wins)
        )
    });
    out::table("bot\t>place\t>dealt\t>wins\t>interval\t", rows)
}

fn maps(report: &BalanceReport) -> String {
    let names = out::right(report.bots.iter().map(|bot| printable(&bot.name)));
    let rows = report
        .maps
        .iter()
        .filter(|map| map.single_winner.of > 0)
        .map(|map| {
            let shares = [&map.single_winner]
                .into_iter()
                .chain(&map.wins)
                .map(|rate| percent(rate.share));
            format!("{}{}", printable(&map.name), out::cells(shares))
        });
    out::table(&format!("map\t>single winner{names}"), rows)
}

fn items(report: &BalanceReport) -> String {
    let each = |count: u64| {
        if count == 0 {
            "-".into()
        } else {
            format!("{:.2}", count as f64 / f64::from(report.games))
        }
    };
    let row = |item: &ItemResult| {
        let name = if item.overpowered {
            paint(BAD, &item.id)
        } else {
            item.id.clone()
        };
        let owners = [
            percent(item.owner_wins.share),
            interval(item.owner_wins),
            percent(item.expected),
        ];
        let owners = out::cells(owners.iter().filter(|_| item.owner_wins.of > 0));
        format!(
            "{name}\t{}\t{}\t{}{owners}",
            each(item.found),
            each(item.bought),
            percent(item.held_by_winner.share)
        )
    };
    let header = "item\t>found\t>bought\t>winner holds\t>an owner wins\t>interval\t>expected";
    let table = out::table(header, report.items.iter().map(row));
    format!(
        "{table}\nFound and bought are for each match. An owner came by the item before the first player died."
    )
}

fn abilities(report: &BalanceReport) -> String {
    let most = report
        .abilities
        .iter()
        .fold(1, |most, ability| ability.uses.max(most));
    let rows = report.abilities.iter().map(|AbilityUse { id, uses }| {
        let bar = if *uses == 0 {
            paint(WARN, "never used")
        } else {
            chart::bar(*uses as f64 / most as f64)
        };
        format!(
            "{id}\t{uses}\t{:.2}\t{bar}",
            *uses as f64 / f64::from(report.games)
        )
    });
    out::table("ability\t>uses\t>a match\t", rows)
}

fn listed(report: &BalanceReport) -> String {
    let entry = |ListedMatch {
                     game,
                     bot,
                     why,
                     id,
                     place,
                     command,
                     ..
                 }: &ListedMatch| {
        let why = why.replace('_', " ");
        format!(
            "Match {game}, the {why} of {} ({id}), in place {place}:\n  {command}",
            printable(bot)
        )
    };
    join(report.listed.iter().map(entry), "\n")
}

fn warnings(report: &BalanceReport) -> Vec<String> {
    let overpowered = report
        .items
        .iter()
        .filter(|item| item.overpowered)
        .map(|item| {
            let (wins, expected) = (percent(item.owner_wins.share), percent(item.expected));
            let label = paint(BAD.bold(), "Overpowered:");
            format!(
                "{label} `{}`: its owners win {wins}, where {expected} is their share.",
                item.id
            )
        });
    let faulty = report.bots.iter().filter(|bot| bot.faults > 0).map(|bot| {
        let faults = count(bot.faults, "fault");
        paint(
            WARN,
            format_args!(
                "{} made {faults}; the command above shows the first.",
                printable(&bot.name)
            ),
        )
    });
    let repeats = (report.distinct * 2 <= report.games as usize).then(|| {
        paint(WARN, "Half or more of the matches repeat another, which narrows no interval. Try --generate 100.")
    });
    overpowered.chain(faulty).chain(repeats).collect()
}
