//! The static site. It needs no server and no network, and holds no bot's code.

mod playbacks;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

pub(crate) use self::playbacks::playback;
use crate::text::{Error, Result, count, printable_lines};
use crate::tournament::folder::{self, SITE};
use crate::tournament::report::{Report, Sources, percent};
use crate::tournament::{MatchId, Played, Progress};

pub(crate) const STYLE: &str = include_str!("site.css");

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

/// The pages of one tournament.
pub(crate) struct Pages<'a> {
    report: &'a Report,
    sources: Sources<'a>,
    templates: Environment<'static>,
}

pub(crate) fn publish(
    report: &Report,
    sources: Sources,
    dir: &Path,
    jobs: usize,
    progress: &dyn Progress,
) -> Result<()> {
    let matches = &sources.course.matches;
    playbacks::publish(matches, &report.lost, sources.field.is_private, dir, jobs, progress)?;
    let (site, pages) = (dir.join(SITE), Pages::new(report, sources, templates(&report.title, None)?));
    let mut written = HashSet::new();
    let mut put =
        |file: String, html: Result<String>| folder::put(&site.join(&file), html?).map(|()| _ = written.insert(file));
    for page in 1..=matches.len().div_ceil(PAGE) {
        put(format!("matches-{page}.html"), pages.matches(page))?;
    }
    let mut histories = vec![Vec::new(); report.standings.len()];
    matches.iter().for_each(|played| played.fixture.bots.iter().for_each(|&bot| histories[bot].push(played)));
    let grid = head_to_head(report, matches.iter());
    for (index, standing) in report.standings.iter().enumerate() {
        put(bot_page(sources, standing.bot), pages.bot(index, &mut histories[standing.bot], &grid[index]))?;
    }
    put("index.html".to_owned(), pages.index(&grid))?;
    folder::put(&site.join("site.css"), STYLE)?;
    for file in fs::read_dir(&site).into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if (name.starts_with("bot-") || name.starts_with("matches-")) && !written.contains(&name) {
            let _ = fs::remove_file(file.path());
        }
    }
    Ok(())
}

/// The templates, with their filters. What they print is escaped. `live` is what a server adds to each page.
pub(crate) fn templates(title: &str, live: Option<Value>) -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text)).map_err(broken)?;
    templates.add_global("title", title);
    templates.add_global("live", live.unwrap_or(Value::from(false)));
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates.add_filter("percent_of", percent);
    templates.add_filter("counted", |number: u64, noun: &str| count(number, noun));
    templates.add_filter("printable", printable_lines);
    templates.add_filter("watch", playbacks::link);
    Ok(templates)
}

pub(crate) fn render(templates: &Environment<'_>, template: &str, values: Value) -> Result<String> {
    templates.get_template(template).and_then(|template| template.render(values)).map_err(broken)
}

impl<'a> Pages<'a> {
    pub(crate) fn new(report: &'a Report, sources: Sources<'a>, mut templates: Environment<'static>) -> Pages<'a> {
        let pages = report.standings.iter().map(|standing| (&standing.name, bot_page(sources, standing.bot)));
        templates.add_global("bot_pages", Serde(pages.collect::<HashMap<_, _>>()));
        templates.add_global("report", Serde(report));
        templates.add_global("headline", report.headline());
        Pages { report, sources, templates }
    }

    /// The page that is called `file`, if there is one.
    pub(crate) fn named(&self, file: &str) -> Option<Result<String>> {
        let Pages { report, sources, .. } = *self;
        let matches = &sources.course.matches;
        if file == "index.html" {
            return Some(self.index(&head_to_head(report, matches.iter())));
        }
        if let Some(page) = file.strip_prefix("matches-") {
            let page = page.strip_suffix(".html")?.parse().ok()?;
            return (1..=matches.len().div_ceil(PAGE)).contains(&page).then(|| self.matches(page));
        }
        let index = report.standings.iter().position(|standing| bot_page(sources, standing.bot) == file)?;
        let mut history: Vec<_> =
            matches.iter().filter(|it| it.fixture.bots.contains(&report.standings[index].bot)).collect();
        let grid = head_to_head(report, history.iter().copied());
        Some(self.bot(index, &mut history, &grid[index]))
    }

    fn index(&self, grid: &[Vec<Meetings>]) -> Result<String> {
        let report = self.report;
        let rulings: Vec<String> = report.rulings.iter().map(|ruling| ruling.describe()).collect();
        let stage_names: Vec<String> = (0..report.stages.len()).map(|index| report.stage_name(index)).collect();
        let corner: Vec<_> = grid.iter().take(GRID).map(|row| &row[..GRID.min(row.len())]).collect();
        let (cautions, axis, grid) = (report.cautions(), Serde(axis(report)), Serde(corner));
        let values = context! { cautions, conditions => report.conditions(), rulings, stage_names, axis, grid };
        render(&self.templates, "index.html", values)
    }

    /// Pages count from 1.
    fn matches(&self, page: usize) -> Result<String> {
        let all = &self.sources.course.matches;
        let (matches, pages) = (self.listed(all[(page - 1) * PAGE..].iter()), all.len().div_ceil(PAGE));
        render(&self.templates, "matches.html", context! { page, pages, matches })
    }

    /// `index` is the bot's row in the standings.
    fn bot(&self, index: usize, history: &mut [&Played], rivals: &[Meetings]) -> Result<String> {
        // An author comes to learn what went wrong, so faults and then the worst places lead.
        let bot = self.report.standings[index].bot;
        let own = |played: &Played| played.seats().find(|seat| seat.0 == bot).map(|(_, it)| (it.faults > 0, it.place));
        history.sort_by_key(|played| std::cmp::Reverse(own(played)));
        let matches = self.listed(history.iter().copied());
        render(&self.templates, "bot.html", context! { index, matches, rivals => Serde(rivals) })
    }

    /// The first page of `matches`.
    fn listed<'b>(&self, matches: impl Iterator<Item = &'b Played>) -> Value {
        Value::from(Serde(matches.take(PAGE).map(|played| list(self.sources, played)).collect::<Vec<_>>()))
    }
}

fn broken(error: minijinja::Error) -> Error {
    Error::host(format!("cannot make the site: {error}"))
}

/// A page is named for the order of entry, so that a link to it lasts from one run to the next.
pub(crate) fn bot_page(sources: Sources, bot: usize) -> String {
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
fn head_to_head<'a>(report: &Report, matches: impl Iterator<Item = &'a Played>) -> Vec<Vec<Meetings>> {
    let bots = report.standings.len();
    let mut row = vec![0; bots];
    report.standings.iter().enumerate().for_each(|(index, standing)| row[standing.bot] = index);
    let mut grid = vec![vec![Meetings::default(); bots]; bots];
    for (bot, rival, points) in matches.flat_map(Played::duels) {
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
