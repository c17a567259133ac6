//! The static site. It needs no server and no network, and holds no bot's code.

mod listing;
mod pages;
mod picture;
mod playbacks;
mod record;

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use minijinja::{Environment, UndefinedBehavior, Value};

pub(crate) use self::pages::{Pages, bot_page};
pub(crate) use self::playbacks::playback;
use crate::contest::event::folder::{PRIVATE, REPORTS, SITE};
use crate::contest::event::report::{Report, Sources, percent};
use crate::contest::event::{MatchBrief, Progress};
use crate::support::files;
use crate::support::text::{Error, Result, count, printable_lines};

pub(crate) const STYLE: &str = include_str!("web/site.css");
pub(crate) const SCRIPT: &str = include_str!("web/site.js");

macro_rules! templates {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("web/", $name)))),*] };
}

const TEMPLATES: &[(&str, &str)] = templates![
    "frame.html",
    "parts.html",
    "index.html",
    "hero.html",
    "bracket.html",
    "standings.html",
    "matches.html",
    "bot.html",
    "record.html",
    "slip.html"
];

/// Writes the site, and the entrants' own pages beside it.
pub(crate) fn publish(
    report: &Report,
    sources: Sources,
    dir: &Path,
    jobs: usize,
    progress: &dyn Progress,
) -> Result<()> {
    playbacks::publish(
        &sources.course.matches,
        &report.lost,
        sources.field.is_private,
        dir,
        jobs,
        progress,
    )?;
    let matches: Vec<MatchBrief> = sources
        .course
        .matches
        .iter()
        .map(MatchBrief::from)
        .collect();
    let site = dir.join(SITE);
    let pages = Pages::new(report, sources, &matches, templates(&report.title, None)?);
    let mut written = HashSet::new();
    pages.each(|file, text| {
        let path = dir.join(file);
        files::put(&path, text).map(|()| _ = written.insert(path))
    })?;
    files::put(&site.join("site.css"), STYLE)?;
    files::put(&site.join("site.js"), SCRIPT)?;
    for name in REPORTS {
        let copy =
            |file: &mut dyn Write| io::copy(&mut fs::File::open(dir.join(name))?, file).map(drop);
        files::put_with(&site.join("data").join(name), copy)?;
    }
    let is_numbered = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ["bot-", "matches-", "map-"]
            .iter()
            .any(|kind| name.starts_with(kind))
    };
    let slips = files::inside(&dir.join(PRIVATE))
        .filter(|path| path.extension().is_some_and(|it| it == "html"));
    let pages = files::inside(&site)
        .filter(|path| is_numbered(path))
        .chain(slips);
    pages
        .filter(|path| !written.contains(path))
        .try_for_each(|stale| files::remove(&stale))?;
    // It goes only if it is empty.
    let _ = fs::remove_dir(dir.join(PRIVATE));
    Ok(())
}

/// The templates, with their filters. What they print is escaped. `live` is what a server adds to each page.
pub(crate) fn templates(title: &str, live: Option<Value>) -> Result<Environment<'static>> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    TEMPLATES
        .iter()
        .try_for_each(|&(name, text)| templates.add_template(name, text))
        .map_err(broken)?;
    templates.add_global("title", title);
    templates.add_global("live", live.unwrap_or(Value::from(false)));
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates.add_filter("percent_of", percent);
    templates.add_filter("counted", |number: u64, noun: &str| count(number, noun));
    templates.add_filter("printable", printable_lines);
    templates.add_filter("watch", playbacks::link);
    templates.add_filter("ms", |microseconds: u64| {
        format!("{:.1} ms", microseconds as f64 / 1000.0)
    });
    Ok(templates)
}

pub(crate) fn render(templates: &Environment<'_>, template: &str, values: Value) -> Result<String> {
    templates
        .get_template(template)
        .and_then(|template| template.render(values))
        .map_err(broken)
}

fn broken(error: minijinja::Error) -> Error {
    Error::host(format!("cannot make the site: {error}"))
}
