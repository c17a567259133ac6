//! What each page is made from.

use std::cmp::Reverse;
use std::collections::HashMap;

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;

use super::listing::{self, Listed};
use super::record::{BotRecord, Meetings, head_to_head};
use super::{STYLE, picture, render};
use crate::contest::event::MatchBrief;
use crate::contest::event::folder::SITE;
use crate::contest::event::report::{PrivateFeedback, Report, Sources};
use crate::support::text::Result;

/// The most matches on a page, until the visitor asks for more.
const PAGE: usize = 250;
/// The most bots in the head-to-head grid. Each bot's own page has all its rivals.
const GRID: usize = 64;
/// The most maps that have a picture.
const PICTURES: usize = 24;

/// The pages of one tournament.
pub(crate) struct Pages<'a> {
    report: &'a Report,
    sources: Sources<'a>,
    matches: &'a [MatchBrief],
    templates: Environment<'static>,
}

/// The scale of the ratings plot.
#[derive(Serialize)]
struct Axis {
    from: f64,
    span: f64,
    ticks: Vec<i64>,
}

/// A page is named for the order of entry, so that a link to it lasts from one run to the next.
pub(crate) fn bot_page(sources: Sources, bot: usize) -> String {
    format!("bot-{}.html", sources.field.entries[bot].bot)
}

impl<'a> Pages<'a> {
    pub(crate) fn new(
        report: &'a Report,
        sources: Sources<'a>,
        matches: &'a [MatchBrief],
        mut templates: Environment<'static>,
    ) -> Pages<'a> {
        let pages = report
            .standings
            .iter()
            .map(|standing| (&standing.name, bot_page(sources, standing.bot)));
        templates.add_global("bot_pages", Serde(pages.collect::<HashMap<_, _>>()));
        templates.add_global("report", Serde(report));
        templates.add_global("by_rating", report.is_by_rating());
        templates.add_global("is_private", sources.field.is_private);
        templates.add_global("mean_titles", report.mean_titles());
        templates.add_global("headline", report.headline());
        templates.add_global(
            "date",
            report.edition.as_ref().map(|edition| edition.date.clone()),
        );
        Pages {
            report,
            sources,
            matches,
            templates,
        }
    }

    /// Gives every page to `put`, with its path from the tournament's folder.
    pub(super) fn each(&self, mut put: impl FnMut(String, String) -> Result<()>) -> Result<()> {
        let Pages {
            report,
            sources,
            matches,
            ..
        } = *self;
        let mut histories = vec![Vec::new(); report.standings.len()];
        matches.iter().for_each(|played| {
            played
                .seats()
                .iter()
                .for_each(|seat| histories[seat.bot()].push(played))
        });
        let grid = head_to_head(report, matches.iter());
        for slip in &report.slips {
            let record = slip
                .row
                .map(|row| self.record(row, &histories[report.standings[row].bot], &grid[row]));
            put(slip.page.clone(), self.slip(slip, record)?)?;
        }
        let mut put = |file: &str, text| put(format!("{SITE}/{file}"), text);
        for page in 1..=matches.len().div_ceil(PAGE) {
            put(&format!("matches-{page}.html"), self.matches(page)?)?;
        }
        for (row, standing) in report.standings.iter().enumerate() {
            put(
                &bot_page(sources, standing.bot),
                self.bot(row, &mut histories[standing.bot], &grid[row])?,
            )?;
        }
        for (index, (_, rows)) in sources.maps().take(PICTURES).enumerate() {
            put(&picture::file(index), picture::svg(rows))?;
        }
        put(listing::FILE, listing::script(report, sources, matches))?;
        put("index.html", self.index(&grid)?)
    }

    /// The file of the site that is called `file`, if there is one.
    pub(crate) fn named(&self, file: &str) -> Option<Result<String>> {
        let Pages {
            report,
            sources,
            matches,
            ..
        } = *self;
        if file == "index.html" {
            return Some(self.index(&head_to_head(report, matches.iter())));
        } else if file == listing::FILE {
            return Some(Ok(listing::script(report, sources, matches)));
        } else if let Some(page) = file.strip_prefix("matches-") {
            let page = page.strip_suffix(".html")?.parse().ok()?;
            return (1..=matches.len().div_ceil(PAGE))
                .contains(&page)
                .then(|| self.matches(page));
        } else if let Some(map) = sources
            .maps()
            .take(PICTURES)
            .enumerate()
            .find(|(at, _)| picture::file(*at) == file)
        {
            return Some(Ok(picture::svg(map.1.1)));
        }
        let row = report
            .standings
            .iter()
            .position(|standing| bot_page(sources, standing.bot) == file)?;
        let mut history: Vec<_> = matches
            .iter()
            .filter(|it| it.seat_of(report.standings[row].bot).is_some())
            .collect();
        let grid = head_to_head(report, history.iter().copied());
        Some(self.bot(row, &mut history, &grid[row]))
    }

    fn index(&self, grid: &[Vec<Meetings>]) -> Result<String> {
        let Pages {
            report, sources, ..
        } = *self;
        let corner: Vec<_> = grid
            .iter()
            .take(GRID)
            .map(|row| &row[..GRID.min(row.len())])
            .collect();
        let pictures = sources.maps().take(PICTURES).enumerate();
        let pictures =
            pictures.map(|(at, (name, rows))| (name, picture::file(at), rows[0].len(), rows.len()));
        let featured = listing::featured(report, self.matches);
        let picture = featured.filter(|it| !it.sudden_death && it.map() < PICTURES);
        let values = context! {
            cautions => report.cautions(),
            rulings => report.rulings.iter().map(|ruling| ruling.describe()).collect::<Vec<_>>(),
            stage_names => (0..report.stages.len()).map(|index| report.stage_name(index)).collect::<Vec<_>>(),
            reached => report.standings.iter().map(|it| report.reached(&it.name)).collect::<Vec<_>>(),
            places_before => Serde(report.edition.as_ref().and_then(|edition| edition.places_before.as_ref())),
            axis => Serde(axis(report)),
            grid => Serde(corner),
            pictures => Serde(pictures.collect::<Vec<_>>()),
            maps => sources.maps().count(),
            seats => sources.seats(),
            featured => Serde(featured.map(|played| Listed::of(sources, played))),
            featured_picture => picture.map(|played| picture::file(played.map())),
        };
        render(&self.templates, "index.html", values)
    }

    /// Pages count from 1.
    fn matches(&self, page: usize) -> Result<String> {
        let all = self.matches;
        let matches = self.listed(all[(page - 1) * PAGE..].iter());
        let pages = all.len().div_ceil(PAGE);
        render(
            &self.templates,
            "matches.html",
            context! { page, pages, matches },
        )
    }

    /// `row` is the bot's place in the list of standings.
    fn bot(&self, row: usize, history: &mut [&MatchBrief], rivals: &[Meetings]) -> Result<String> {
        // An author comes to learn what went wrong, so faults and then the worst places lead.
        let bot = self.report.standings[row].bot;
        let own = |played: &MatchBrief| {
            played
                .seat_of(bot)
                .map(|at| played.seats()[at])
                .map(|it| (it.has_faults, it.place))
        };
        let record = self.record(row, history, rivals);
        history.sort_by_key(|played| Reverse(own(played)));
        render(
            &self.templates,
            "bot.html",
            context! { record, matches => self.listed(history.iter().copied()) },
        )
    }

    /// A page that needs no other file, so that it can be sent.
    fn slip(&self, slip: &PrivateFeedback, record: Option<Value>) -> Result<String> {
        let style = Value::from_safe_string(STYLE.to_owned());
        render(
            &self.templates,
            "slip.html",
            context! { slip => Serde(slip), record, style },
        )
    }

    fn record(&self, row: usize, history: &[&MatchBrief], rivals: &[Meetings]) -> Value {
        Value::from(Serde(BotRecord::of(
            self.report,
            self.sources,
            row,
            history,
            rivals,
        )))
    }

    /// The first page of `matches`.
    fn listed<'b>(&self, matches: impl Iterator<Item = &'b MatchBrief>) -> Value {
        Value::from(Serde(
            matches
                .take(PAGE)
                .map(|played| Listed::of(self.sources, played))
                .collect::<Vec<_>>(),
        ))
    }
}

fn axis(report: &Report) -> Axis {
    let low = report
        .standings
        .iter()
        .map(|standing| standing.low)
        .fold(f64::MAX, f64::min);
    let high = report
        .standings
        .iter()
        .map(|standing| standing.high)
        .fold(f64::MIN, f64::max);
    let step = [10, 25, 50, 100, 250, 500, 1000]
        .into_iter()
        .find(|&step| high - low <= 5.0 * step as f64)
        .unwrap_or(2500);
    let ticks = ((low / step as f64).ceil() as i64..=(high / step as f64).floor() as i64)
        .map(|n| n * step)
        .collect();
    Axis {
        from: low,
        span: (high - low).max(1.0),
        ticks,
    }
}
