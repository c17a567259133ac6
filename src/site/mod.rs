//! The static site. It needs no server and no network, and holds no bot's code.

mod playbacks;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

use crate::text::{Error, Result, count, printable_lines};
use crate::tournament::folder::{self, SITE};
use crate::tournament::report::{Report, Sources, percent};
use crate::tournament::{MatchId, Played, Progress};

/// The most matches on a page.
const PAGE: usize = 250;

/// The most bots in the head-to-head grid. Each bot's own page has all its rivals.
const GRID: usize = 64;

const TEMPLATES: [(&str, &str); 5] = [
    ("frame.html", include_str!("frame.html")),
    ("parts.html", include_str!("parts.html")),
    ("index.html", include_str!("index.html")),
    ("matches.html", include_str!("matches.html")),
    ("bot.html", include_str!("bot.html")),
];

/// A line of a list of matches.
#[derive(Serialize)]
struct Listed<'a> {
    number: MatchId,
    map: &'a str,
    rounds: u32,
    sudden_death: bool,
    second_attempt: bool,
    /// Place, name and whether it had a fault, the best first.
    bots: Vec<(u32, &'a str, bool)>,
}

/// How a bot fared against another.
#[derive(Clone, Copy, Default, Serialize)]
struct Meetings {
    ahead: u64,
    level: u64,
    behind: u64,
}

/// The scale of the ratings plot.
#[derive(Serialize)]
struct Axis {
    from: f64,
    span: f64,
    ticks: Vec<i64>,
}

pub(crate) fn publish(
    report: &Report,
    sources: Sources,
    dir: &Path,
    jobs: usize,
    progress: &dyn Progress,
) -> Result<()> {
    playbacks::publish(&sources.course.matches, &report.lost, dir, jobs, progress)?;
    let site = dir.join(SITE);
    let templates = templates(report, sources).map_err(broken)?;
    let mut written = HashSet::new();
    let mut page = |template: &str, file: String, values: Value| {
        let html = templates.get_template(template).and_then(|template| template.render(values)).map_err(broken)?;
        folder::put(&site.join(&file), html)?;
        written.insert(file);
        Ok::<_, Error>(())
    };
    let matches = &sources.course.matches;
    let listed = |matches: &[&Played]| Value::from(Serde(matches.iter().map(|m| list(sources, m)).collect::<Vec<_>>()));
    let pages = matches.len().div_ceil(PAGE);
    for (index, chunk) in matches.chunks(PAGE).enumerate() {
        let matches = listed(&chunk.iter().collect::<Vec<_>>());
        page("matches.html", format!("matches-{}.html", index + 1), context! { page => index + 1, pages, matches })?;
    }
    let mut histories = vec![Vec::new(); report.standings.len()];
    for played in matches {
        played.seats().for_each(|(bot, score)| histories[bot].push((played, score)));
    }
    let grid = head_to_head(report, matches);
    for (index, standing) in report.standings.iter().enumerate() {
        // An author comes to learn what went wrong, so faults and then the worst places lead.
        let history = &mut histories[standing.bot];
        history.sort_by_key(|(_, score)| std::cmp::Reverse((score.faults > 0, score.place)));
        let matches = listed(&history.iter().take(PAGE).map(|&(played, _)| played).collect::<Vec<_>>());
        page("bot.html", bot_page(sources, standing.bot), context! { index, matches, rivals => Serde(&grid[index]) })?;
    }
    let rulings: Vec<String> = report.rulings.iter().map(|ruling| ruling.describe()).collect();
    let stage_names: Vec<String> = (0..report.stages.len()).map(|index| report.stage_name(index)).collect();
    let corner: Vec<_> = grid.iter().take(GRID).map(|row| &row[..GRID.min(row.len())]).collect();
    let (cautions, axis, grid) = (report.cautions(), Serde(axis(report)), Serde(corner));
    page(
        "index.html",
        "index.html".to_owned(),
        context! { cautions, conditions => report.conditions(), rulings, stage_names, axis, grid },
    )?;
    folder::put(&site.join("site.css"), include_str!("site.css"))?;
    for file in fs::read_dir(&site).into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if (name.starts_with("bot-") || name.starts_with("matches-")) && !written.contains(&name) {
            let _ = fs::remove_file(file.path());
        }
    }
    Ok(())
}

/// The templates, with the values that every page has. What they print is escaped.
fn templates(report: &Report, sources: Sources) -> Result<Environment<'static>, minijinja::Error> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text))?;
    let pages = report.standings.iter().map(|standing| (&standing.name, bot_page(sources, standing.bot)));
    templates.add_global("bot_pages", Serde(pages.collect::<HashMap<_, _>>()));
    templates.add_global("report", Serde(report));
    templates.add_global("headline", report.headline());
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates.add_filter("percent_of", percent);
    templates.add_filter("counted", |number: u64, noun: &str| count(number, noun));
    templates.add_filter("printable", printable_lines);
    templates.add_filter("watch", playbacks::link);
    Ok(templates)
}

fn broken(error: minijinja::Error) -> Error {
    Error::host(format!("cannot make the site: {error}"))
}

/// A page is named for the order of entry, so that a link to it lasts from one run to the next.
fn bot_page(sources: Sources, bot: usize) -> String {
    format!("bot-{}.html", sources.field.entries[bot].bot)
}

fn list<'a>(sources: Sources<'a>, played: &Played) -> Listed<'a> {
    let mut bots: Vec<_> =
        played.seats().map(|(bot, score)| (score.place, sources.name(bot), score.faults > 0)).collect();
    bots.sort_by_key(|&(place, ..)| place);
    Listed {
        number: played.number,
        map: sources.map_name(played),
        rounds: played.finish.rounds,
        sudden_death: played.fixture.sudden_death,
        second_attempt: played.second_attempt,
        bots,
    }
}

/// Rows and columns in the order of the standings.
fn head_to_head(report: &Report, matches: &[Played]) -> Vec<Vec<Meetings>> {
    let bots = report.standings.len();
    let mut row = vec![0; bots];
    report.standings.iter().enumerate().for_each(|(index, standing)| row[standing.bot] = index);
    let mut grid = vec![vec![Meetings::default(); bots]; bots];
    for (bot, rival, points) in matches.iter().flat_map(Played::duels) {
        let meetings = &mut grid[row[bot]][row[rival]];
        *match points {
            1.0 => &mut meetings.ahead,
            0.0 => &mut meetings.behind,
            _ => &mut meetings.level,
        } += 1;
    }
    grid
}

fn axis(report: &Report) -> Axis {
    let low = report.standings.iter().map(|standing| standing.low).fold(f64::MAX, f64::min);
    let high = report.standings.iter().map(|standing| standing.high).fold(f64::MIN, f64::max);
    let step =
        [10, 25, 50, 100, 250, 500, 1000].into_iter().find(|&step| high - low <= 5.0 * step as f64).unwrap_or(2500);
    let ticks = ((low / step as f64).ceil() as i64..=(high / step as f64).floor() as i64).map(|n| n * step).collect();
    Axis { from: low, span: (high - low).max(1.0), ticks }
}
