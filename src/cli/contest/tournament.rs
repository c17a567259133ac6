//! `scriptbot tournament`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde::Serialize;

use super::flags::ArenaFlags;
use super::progress::Progress;
use crate::batch::Server;
use crate::bot::Running;
use crate::cli::out::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::cli::running::Flags;
use crate::cli::running::JobsFlag;
use crate::interrupt;
use crate::sandbox::Mode;
use crate::text::{ErrorKind, Result, count, list, printable, printable_lines};
use crate::tournament::report::{Report, Standing, percent};
use crate::tournament::{self, Deadline, Finished, Format, LARGEST_GROUP, MOST_GAMES, PassedOver, Request};

const ENTRIES: &str = "A class's entries";

/// Rank many bots, and publish the result as a site
///
/// Everything goes into one folder. Run the same command again to resume, or after a bot was added, changed or
/// withdrawn: only the matches that this needs are played. A bot that fails its build or a smoke match is set aside.
#[derive(Args)]
#[command(after_help = "Examples:
  scriptbot tournament bots --out results
  scriptbot tournament --entries moodle.zip --roster class.csv --keep-last-good --out league
  scriptbot tournament entries builtin:warrior --out cup --contest contest.toml --format bracket")]
pub(in crate::cli) struct Tournament {
    /// Bots, or folders of bots, in the order of entry
    #[arg(required_unless_present = "entries", value_name = "BOT|FOLDER")]
    bots: Vec<String>,
    /// A folder or archive that holds entries, whatever it looks like
    #[arg(long, value_name = "DIR", help_heading = ENTRIES)]
    entries: Vec<String>,
    /// A CSV file with each entry's public name, and the id or pattern of its files
    #[arg(long, value_name = "FILE", help_heading = ENTRIES)]
    roster: Option<PathBuf>,
    /// Leave out what was handed in after this, such as 2027-03-01T18:00
    #[arg(long, value_name = "TIME", help_heading = ENTRIES)]
    deadline: Option<Deadline>,
    /// If an entry's newest version cannot play, let its earlier one play
    #[arg(long, help_heading = ENTRIES)]
    keep_last_good: bool,
    /// The tournament's folder: its database, snapshots, replays, reports and site
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// [default: league]
    #[arg(long)]
    format: Option<Format>,
    /// Matches for each bot; it may be raised later [default: 48 in a league; one on each map in a series]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_GAMES)))]
    games: Option<u32>,
    /// The most bots in a match of a league or bracket [default: 4, or as many as every map has spawns]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=LARGEST_GROUP as i64))]
    seats: Option<u32>,
    /// In a league, never let bots meet whose bot.toml names the same author
    #[arg(long)]
    authors_apart: bool,
    /// The rules for a series that extra matches have left tied [default: sudden-death]
    #[arg(long, value_name = "NAME|DIR")]
    tie_rules: Option<String>,
    /// The heading of the reports [default: Tournament]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    arena: ArenaFlags,
    /// The seed of the schedule and of every match [default: drawn, and kept in the folder]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Flags,
    #[command(flatten)]
    server: Server,
}

#[derive(Serialize)]
struct Json<'a> {
    played: usize,
    passed_over: &'a [PassedOver],
    #[serde(flatten)]
    report: &'a Report,
}

pub(super) fn run(flags: Tournament) -> Result<()> {
    let contest = flags.arena.contest.read()?;
    let (arena, generate) = flags.arena.arena(&contest)?;
    let sandbox = contest.sandbox.unwrap_or(Mode::Require);
    let request = Request {
        bots: flags.bots,
        entries: flags.entries,
        roster: flags.roster.or(contest.roster.clone()),
        deadline: flags.deadline.or(contest.deadline.clone()),
        keep_last_good: flags.keep_last_good || contest.keep_last_good,
        dir: flags.out.clone(),
        title: flags.title.or(contest.title.clone()),
        format: flags.format.or(contest.format).unwrap_or_default(),
        games: flags.games.or(contest.games),
        seats: flags.seats.or(contest.seats).map(|seats| seats as usize),
        authors_apart: flags.authors_apart || contest.authors_apart,
        seed: flags.seed.or(contest.seed),
        arena,
        generate,
        tie_rules: flags.tie_rules.or(contest.tie_rules.clone()),
        running: flags.running.running(Running { sandbox, ..contest.running() }),
        jobs: flags.jobs.or(contest.jobs),
        server: flags.server,
    };
    interrupt::listen()?;
    let finished = tournament::run(request, &Progress::default()).map_err(|error| match error.kind() {
        ErrorKind::Host | ErrorKind::Interrupted => {
            error.help("no finished match is lost: the same command goes on from here")
        }
        _ => error,
    })?;
    if flags.json {
        out::json(&Json { played: finished.played, passed_over: &finished.passed_over, report: &finished.report })
    } else {
        out::say(describe(&finished, &flags.out))
    }
}

/// `scriptbot replay verify DIR`.
pub(in crate::cli) fn verify_folder(dir: &Path) -> Result<()> {
    let report = tournament::verify(dir)?;
    let (matches, bots) = (count(report.matches, "match"), count(report.standings.len(), "bot"));
    let name = dir.to_string_lossy();
    out::say(format!("{} {}: {matches}, and the standings of {bots}", paint(GOOD, "verified"), printable(&name)))
}

fn describe(finished: &Finished, dir: &Path) -> String {
    let Finished { report, played, passed_over } = finished;
    let mut blocks = vec![format!("{}\n{}", paint(BOLD, printable(&report.title)), printable(&report.headline()))];
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            blocks.push(format!("{}\n  {}", paint(BOLD, title), lines.join("\n").replace('\n', "\n  ")));
        }
    };
    for (index, stage) in report.stages.iter().enumerate() {
        let groups = stage.iter().map(|group| {
            let wins: Vec<String> =
                group.bots.iter().map(|bot| format!("{} {}", printable(&bot.name), bot.wins)).collect();
            let wins =
                if group.matches.is_empty() { String::new() } else { paint(DIM, format!("  {}", wins.join(", "))) };
            format!("{} {}{wins}", paint(GOOD, printable(&group.bots[0].name)), printable(&group.summary))
        });
        section(&report.stage_name(index), groups.collect());
    }
    section("Standings", vec![standings(report)]);
    if report.format == Format::League {
        section("Wins by seat", vec![seats(report)]);
    }
    let faults = report.standings.iter().filter_map(|standing| {
        let first = standing.first_fault.as_ref()?;
        Some(format!(
            "{}, first in match {}: {}",
            paint(BAD, printable(&standing.name)),
            first.number,
            excerpt(&first.text)
        ))
    });
    section("Faults", faults.collect());
    let suspects = report.suspects.iter();
    let suspects =
        suspects.map(|pair| format!("{}; see matches {}", printable(&pair.summary), list(&pair.matches, "and")));
    section("Pairs to look at", suspects.collect());
    let excluded = report.excluded.iter();
    section(
        "Set aside",
        excluded.map(|bot| format!("{}: {}", paint(BAD, printable(&bot.name)), excerpt(&bot.reason))).collect(),
    );
    let passed_over = passed_over.iter().map(|item| format!("{}: {}", printable(&item.name), excerpt(&item.reason)));
    section("Passed over", passed_over.collect());
    let mut closing: Vec<String> = report.cautions().into_iter().map(|caution| paint(WARN, caution)).collect();
    if report.repetitive() {
        closing.push("For more variety, start a new folder with --generate 20.".to_owned());
    } else if report.unsettled() {
        closing.push("For narrower intervals, run again with more --games.".to_owned());
    }
    let site = dir.join("site/index.html");
    closing.push(format!(
        "This run played {}. The site is {}",
        count(played, "match"),
        printable(&site.to_string_lossy())
    ));
    blocks.push(closing.join("\n"));
    blocks.join("\n\n")
}

/// The first lines of `text` and its advice, the later lines indented. The site has all of it.
pub(super) fn excerpt(text: &str) -> String {
    let text = printable_lines(text);
    let shown = text.lines().enumerate().filter(|(at, line)| *at < 6 || line.starts_with("help: "));
    shown.map(|(_, line)| line).take(9).collect::<Vec<_>>().join("\n    ")
}

fn standings(report: &Report) -> String {
    let row = |standing: &Standing| {
        let tally = &standing.tally;
        let mut row = vec![standing.place.to_string(), printable(&standing.name).into_owned()];
        row.push(paint(BOLD, format!("{:.0}", standing.rating)));
        row.extend([format!("±{:.0}", standing.high - standing.rating), standing.ranks()]);
        row.extend([tally.matches, tally.distinct, tally.wins, tally.ties].map(|number| number.to_string()));
        row.push(paint(if tally.faults > 0 { BAD } else { DIM }, tally.faults));
        row
    };
    let header = [">#", "bot", ">rating", ">95%", ">ranks", ">matches", ">distinct", ">wins", ">ties", ">faults"];
    out::table(&header, &report.standings.iter().map(row).collect::<Vec<_>>())
}

/// A row for each map, or one for them all when they are many.
fn seats(report: &Report) -> String {
    const MOST_ROWS: usize = 8;
    let together = if report.maps.len() > MOST_ROWS { report.maps.len() } else { 1 };
    let seats = report.maps.first().map_or(0, |map| map.wins_by_seat.len());
    let rows = report.maps.chunks(together).map(|maps| {
        let matches = maps.iter().map(|map| map.matches).sum();
        let wins = (0..=seats).map(|seat| maps.iter().map(|map| map.wins_by_seat.get(seat).unwrap_or(&map.ties)).sum());
        let name = if together > 1 { count(together, "map") } else { printable(&maps[0].name).into_owned() };
        [name].into_iter().chain(wins.map(|wins| format!("{}%", percent(wins, matches)))).collect()
    });
    let titles: Vec<String> = (1..=seats).map(|seat| format!(">{seat}")).collect();
    let header: Vec<&str> = ["map"].into_iter().chain(titles.iter().map(String::as_str)).chain([">tied"]).collect();
    out::table(&header, &rows.collect::<Vec<_>>())
}
