//! `contest.toml`: the settings of a contest, which its organiser hands to the authors.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use include_dir::Dir;
use toml::{Spanned, Value};

use crate::assets;
use crate::batch::MOST_JOBS;
use crate::bot::{Running, parse_duration, parse_size};
use crate::language::Languages;
use crate::map::Map;
use crate::ruleset::{MOST_ROUNDS, Ruleset};
use crate::sandbox::Mode;
use crate::text::{Error, Result, Source, suggest};
use crate::tournament::{Deadline, Format, LARGEST_GROUP, MOST_GAMES, MOST_GENERATED};

const KEYS: [&str; 21] = [
    "title",
    "format",
    "games",
    "seats",
    "authors_apart",
    "seed",
    "jobs",
    "sandbox",
    "tie_rules",
    "rules",
    "maps",
    "generate",
    "rounds",
    "time_limit",
    "memory",
    "cold",
    "languages",
    "language",
    "roster",
    "deadline",
    "keep_last_good",
];

/// The flag of every subcommand that plays under a contest's settings.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub(in crate::cli) struct ContestFlag {
    /// A contest.toml that gives the rules, maps, rounds and limits; flags overrule it
    #[arg(long, value_name = "FILE")]
    contest: Option<PathBuf>,
}

/// What the file says. Without a file it says nothing.
#[derive(Default)]
pub(in crate::cli) struct Contest {
    pub(super) title: Option<String>,
    pub(super) format: Option<Format>,
    pub(super) games: Option<u32>,
    pub(super) seats: Option<u32>,
    pub(super) authors_apart: bool,
    pub(super) seed: Option<u64>,
    pub(super) jobs: Option<u32>,
    /// Only `tournament` takes it, so that no file handed to an author can turn their sandbox off.
    pub(super) sandbox: Option<Mode>,
    pub(super) tie_rules: Option<String>,
    pub(super) generate: Option<u32>,
    /// As [`Ruleset::load`] takes it.
    pub(in crate::cli) rules: Option<String>,
    /// As [`Map::load`] takes them.
    pub(in crate::cli) maps: Vec<String>,
    pub(in crate::cli) rounds: Option<u32>,
    time_limit: Option<Duration>,
    memory: Option<u64>,
    cold: bool,
    pub(in crate::cli) languages: Languages,
    pub(super) roster: Option<PathBuf>,
    pub(super) deadline: Option<Deadline>,
    pub(super) keep_last_good: bool,
}

/// One value of the file.
struct Written<'a> {
    source: &'a Source,
    folder: &'a Path,
    key: &'a str,
    value: &'a Value,
    span: Range<usize>,
}

impl ContestFlag {
    pub(in crate::cli) fn read(&self) -> Result<Contest> {
        let Some(path) = &self.contest else { return Ok(Contest::default()) };
        let path = if path.is_dir() { &path.join("contest.toml") } else { path };
        let source = Source::read(path, 256 * 1024)?;
        let values: BTreeMap<Spanned<String>, Spanned<Value>> = source.toml()?;
        if values.is_empty() {
            return Err(
                Error::new(format!("{} holds no settings", source.name)).help("copy it again, or leave out --contest")
            );
        }
        let mut values: Vec<_> = values.iter().collect();
        values.sort_by_key(|(key, _)| key.span().start);
        let folder = path.parent().unwrap_or(Path::new(""));
        let (mut contest, mut given) = (Contest::default(), Vec::new());
        Error::gather(values.into_iter().filter_map(|(name, value)| {
            // Each key may also be spelled as its flag is.
            let key = Some(name.as_ref().replace('-', "_")).filter(|key| key != "map").unwrap_or("maps".to_owned());
            if !KEYS.contains(&key.as_str()) {
                return Some(
                    source.error(name.span(), format!("unknown key `{}`", name.as_ref())).help(suggest(&key, KEYS)),
                );
            }
            if given.contains(&key) {
                return Some(source.error(name.span(), format!("`{key}` is given twice")).help("keep one of the two"));
            }
            given.push(key.clone());
            contest
                .set(&Written { source: &source, folder, key: &key, value: value.as_ref(), span: value.span() })
                .err()
        }))?;
        Ok(Contest { languages: Languages::of_contest(&source, folder)?, ..contest })
    }
}

impl Contest {
    /// The contest's limits over the defaults; the flags go over these in turn.
    pub(in crate::cli) fn running(&self) -> Running {
        let defaults = Running::default();
        let time_limit = self.time_limit.unwrap_or(defaults.time_limit);
        Running {
            time_limit,
            memory: self.memory.unwrap_or(defaults.memory),
            cold: self.cold,
            languages: self.languages.clone(),
            ..defaults
        }
    }

    /// The rules of `--rules`, else of the file, else the classic ones.
    pub(in crate::cli) fn ruleset(&self, flag: Option<&str>) -> Result<Ruleset> {
        Ruleset::load(flag.or(self.rules.as_deref()).unwrap_or("classic"))
    }

    /// For one match: the map of `--map`, else the file's first, else that of the rules.
    pub(in crate::cli) fn map(&self, flag: Option<&str>, rules: &Ruleset) -> Result<Map> {
        Map::load(flag.or(self.maps.first().map(String::as_str)).unwrap_or(&rules.default_map()), rules)
    }

    fn set(&mut self, written: &Written) -> Result<()> {
        let rules = || written.place(written.text()?, &assets::RULES, "ruleset");
        match written.key {
            "title" => self.title = Some(written.text()?.to_owned()),
            "format" => self.format = Some(written.choice()?),
            "games" => self.games = Some(written.number(1..=MOST_GAMES)?),
            "seats" => self.seats = Some(written.number(2..=LARGEST_GROUP as u32)?),
            "authors_apart" => self.authors_apart = written.switch()?,
            "seed" => self.seed = Some(written.number(0..=i64::MAX as u64)?),
            "jobs" => self.jobs = Some(written.number(1..=MOST_JOBS as u32)?),
            "sandbox" => self.sandbox = Some(written.choice()?),
            "tie_rules" => self.tie_rules = Some(rules()?),
            "rules" => self.rules = Some(rules()?),
            "maps" => self.maps = written.maps()?,
            "generate" => self.generate = Some(written.number(0..=MOST_GENERATED)?),
            "rounds" => self.rounds = Some(written.number(1..=MOST_ROUNDS)?),
            "time_limit" => self.time_limit = Some(written.quantity(parse_duration)?),
            "memory" => self.memory = Some(written.quantity(parse_size)?),
            "cold" => self.cold = written.switch()?,
            // Authors get this file without the roster, so it need not be there.
            "roster" => self.roster = Some(written.folder.join(written.text()?)),
            "deadline" => self.deadline = Some(written.time()?),
            "keep_last_good" => self.keep_last_good = written.switch()?,
            // The languages are read together.
            _ => {}
        }
        Ok(())
    }
}

impl Written<'_> {
    fn wrong(&self, help: impl Into<String>) -> Error {
        self.source.error(self.span.clone(), format!("`{}` cannot be this", self.key)).help(help)
    }

    fn text(&self) -> Result<&str> {
        self.value.as_str().map(str::trim).ok_or_else(|| self.wrong("write it in \"quotes\""))
    }

    fn switch(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.wrong("write true or false, without quotes"))
    }

    fn number<N: TryFrom<i64> + PartialOrd + std::fmt::Display>(&self, range: RangeInclusive<N>) -> Result<N> {
        let number = self.value.as_integer().and_then(|number| N::try_from(number).ok()).filter(|n| range.contains(n));
        number.ok_or_else(|| {
            self.wrong(format!("write a whole number from {} to {}, without quotes", range.start(), range.end()))
        })
    }

    fn quantity<T>(&self, parse: fn(&str) -> Result<T, String>) -> Result<T> {
        parse(self.value.as_str().unwrap_or_default()).map_err(|help| self.wrong(format!("{help}, in \"quotes\"")))
    }

    fn time(&self) -> Result<Deadline> {
        self.source.text[self.span.clone()].trim_matches(['"', '\'']).parse().map_err(|help: String| self.wrong(help))
    }

    fn choice<T: ValueEnum>(&self) -> Result<T> {
        let word = self.text()?;
        let choices =
            T::value_variants().iter().filter_map(T::to_possible_value).map(|value| value.get_name().to_owned());
        T::from_str(word, true).map_err(|_| self.wrong(suggest(word, choices)))
    }

    fn maps(&self) -> Result<Vec<String>> {
        let names = self.value.as_array().map_or(std::slice::from_ref(self.value), Vec::as_slice);
        let wrong = || self.wrong("write a list of names or files, as in [\"plaza\", \"cave.map\"]");
        names.iter().map(|name| self.place(name.as_str().ok_or_else(wrong)?.trim(), &assets::MAPS, "map")).collect()
    }

    /// `name` if that is shipped, or else the path that it gives from the file's own folder.
    fn place(&self, name: &str, shipped: &'static Dir<'static>, what: &str) -> Result<String> {
        let (path, names) = (self.folder.join(name), assets::names(shipped));
        if names.contains(&name) || (!path.exists() && shipped.contains(name)) {
            Ok(name.to_owned())
        } else if !name.is_empty() && path.exists() {
            Ok(path.display().to_string())
        } else {
            let error = self.source.error(self.span.clone(), format!("there is no {what} called `{name}`"));
            Err(error.help(suggest(name, names)).help("a path starts from the folder that this file is in"))
        }
    }
}
