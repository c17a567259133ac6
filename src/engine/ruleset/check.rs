//! Reads typed values out of rows, looking names up and gathering every mistake on the way.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::effect::{Effect, EffectKind};
use super::idle::idleness;
use super::rows::{Id, Ref};
use super::schema::{ABILITIES, ColumnKind, GAUGES, MOST, TABLES, Table};
use super::settings::Value;
use super::sheets::{Row, Sheets};
use super::stat::{Modifier, Stat, Tags, When};
use super::things::{Damage, DamageType, Gauge, Perks, Trigger};
use crate::support::text::{Error, shorten, suggest};

/// A message and its mend, not yet given a place.
pub(super) type Mistake = (String, String);

pub(super) struct Check<'a> {
    pub(super) sheets: &'a Sheets,
    /// For each table, the index of each key.
    keys: BTreeMap<&'static str, BTreeMap<&'a str, usize>>,
    pub(super) tags: Vec<&'a str>,
    pub(super) damage_types: Vec<String>,
    pub(super) stats: Vec<Id>,
    /// The indices of the stats that some modifier names.
    pub(super) modified: RefCell<BTreeSet<usize>>,
    pub(super) errors: RefCell<Vec<Error>>,
    /// The effects that cannot act.
    pub(super) idle: RefCell<Vec<Error>>,
}

/// One row under check. A getter that meets a mistake reports it and returns something harmless.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    pub(super) check: &'a Check<'a>,
    pub(super) table: &'static Table,
    row: &'a Row,
}

pub(super) fn amount(word: &str, range: RangeInclusive<u32>) -> Result<u32, Mistake> {
    word.parse()
        .ok()
        .filter(|number| range.contains(number))
        .ok_or_else(|| {
            let help = format!(
                "write a whole number from {} to {}",
                range.start(),
                range.end()
            );
            (
                format!("`{}` is not a number that fits here", shorten(word, 40)),
                help,
            )
        })
}

pub(super) fn no_gold() -> Mistake {
    (
        "there is no item `gold`".to_owned(),
        "add it to `items`, with the kind `misc`".to_owned(),
    )
}

/// Stats are told apart by their letters alone, so `maxHp` is `max_hp`.
pub(super) fn same_stat(a: &str, b: &str) -> bool {
    a.bytes()
        .filter(|&byte| byte != b'_')
        .eq(b.bytes().filter(|&byte| byte != b'_'))
}

impl<'a> Check<'a> {
    pub(super) fn new(sheets: &'a Sheets, mut errors: Vec<Error>) -> Check<'a> {
        let mut keys = BTreeMap::new();
        let mut tags = Vec::new();
        for &table in TABLES {
            let mut indices: BTreeMap<&str, usize> = BTreeMap::new();
            for (position, row) in sheets.rows(table).iter().enumerate() {
                let mut refuse = |column: &str, message: String, help: &str| {
                    errors.extend(
                        (!row.broken).then(|| row.error(table, column, message).help(help)),
                    );
                };
                let (column, next) = (
                    table.key(),
                    if table.grouped {
                        indices.len()
                    } else {
                        position
                    },
                );
                match row.text(column) {
                    None => refuse(column, format!("the row has no `{column}`"), "give it one"),
                    Some(key) if indices.contains_key(key) && !table.grouped => {
                        refuse(
                            column,
                            format!("`{key}` is in the table twice"),
                            "rename or remove one of the rows",
                        );
                    }
                    Some(key) => _ = indices.entry(key).or_insert(next),
                }
                for tag in row
                    .text("tags")
                    .into_iter()
                    .flat_map(|tags| tags.split(','))
                {
                    if !Id::is_valid(tag) {
                        refuse(
                            "tags",
                            format!("`{tag}` is not a tag"),
                            "use a-z, 0-9 and _, with commas between tags",
                        );
                    } else if tags.contains(&tag) {
                    } else if tags.len() == Tags::MOST {
                        refuse(
                            "tags",
                            format!("`{tag}` is over the limit of {} tags", Tags::MOST),
                            "use fewer",
                        );
                    } else {
                        tags.push(tag);
                    }
                }
            }
            keys.insert(table.name, indices);
        }
        let [errors, idle] = [errors, Vec::new()].map(RefCell::new);
        Check {
            sheets,
            keys,
            tags,
            damage_types: Vec::new(),
            stats: Vec::new(),
            modified: RefCell::default(),
            idle,
            errors,
        }
    }

    pub(super) fn rows(&'a self, table: &'static Table) -> impl Iterator<Item = Cells<'a>> + Clone {
        self.sheets.rows(table).iter().map(move |row| Cells {
            check: self,
            table,
            row,
        })
    }

    /// The rows of a grouped table, by key, in the order in which the keys first appear.
    pub(super) fn groups(&'a self, table: &'static Table) -> Vec<Vec<Cells<'a>>> {
        let keys = &self.keys[table.name];
        let mut groups = vec![Vec::new(); keys.len()];
        for row in self.rows(table) {
            if let Some(&index) = row.text(table.key()).and_then(|key| keys.get(key)) {
                groups[index].push(row);
            }
        }
        groups
    }

    pub(super) fn find<T>(&self, table: &Table, key: &str) -> Result<Ref<T>, Mistake> {
        let keys = &self.keys[table.name];
        let unknown = || {
            (
                format!("`{key}` is not in the table `{}`", table.name),
                self.advise(key, keys.keys()),
            )
        };
        keys.get(key)
            .map(|&index| Ref::new(index))
            .ok_or_else(unknown)
    }

    pub(super) fn stat(&self, name: &str) -> Result<Ref<Stat>, Mistake> {
        let unknown = || {
            (
                format!("unknown stat `{name}`"),
                self.advise(name, &self.stats),
            )
        };
        self.stats
            .iter()
            .position(|id| same_stat(id, name))
            .map(Ref::new)
            .ok_or_else(unknown)
    }

    pub(super) fn damage_type(&self, name: &str) -> Result<Ref<DamageType>, Mistake> {
        self.damage_types
            .iter()
            .position(|id| id == name)
            .map(Ref::new)
            .ok_or_else(|| {
                let help = format!(
                    "{}; `damage_types` in rules.toml lists them",
                    suggest(name, &self.damage_types)
                );
                (format!("unknown damage type `{name}`"), help)
            })
    }

    pub(super) fn tag(&self, name: &str) -> Result<Tags, Mistake> {
        let unknown = || {
            (
                format!("nothing has the tag `{name}`"),
                suggest(name, &self.tags),
            )
        };
        self.tags
            .iter()
            .position(|&tag| tag == name)
            .map(|bit| Tags(1 << bit))
            .ok_or_else(unknown)
    }

    /// Only the first mistakes are shown, and comparing thousands of wrong words with thousands of ids is slow.
    fn advise<S: AsRef<str>>(&self, wrong: &str, known: impl IntoIterator<Item = S>) -> String {
        if self.is_swamped() {
            String::new()
        } else {
            suggest(wrong, known)
        }
    }

    fn is_swamped(&self) -> bool {
        self.errors.borrow().len() > super::MAX_ERRORS
    }

    pub(super) fn number(&self, key: &str) -> i32 {
        match self.sheets.setting(key) {
            Value::Number(number) => number as i32,
            _ => unreachable!("`{key}` is a number"),
        }
    }

    /// The words of a setting that is a list, or the one word of one that is text.
    pub(super) fn words(&self, key: &str) -> Vec<String> {
        match self.sheets.setting(key) {
            Value::List(words) => words,
            other => [other.to_string()]
                .into_iter()
                .filter(|word| !word.is_empty())
                .collect(),
        }
    }

    /// Reports a mistake in the setting `key`.
    pub(super) fn refuse(&self, key: &str, (message, help): Mistake) {
        let place = self
            .sheets
            .settings
            .get(key)
            .map(|setting| setting.place.clone())
            .unwrap_or_default();
        self.errors
            .borrow_mut()
            .push(place.error(format!("in `{key}`: {message}")).help(help));
    }

    /// `stat:4` or `stat:x1.5`, and then perhaps `vs TAG` or `if TAG`.
    fn modifier(&self, text: &str) -> Result<Modifier, Mistake> {
        let malformed = || {
            let help = "write `defense:4`, `damage:x1.5`, `damage:2 vs TAG` or `evasion:5 if TAG`";
            (format!("`{text}` is not a modifier"), help.to_owned())
        };
        let (stat, rest) = text.split_once(':').ok_or_else(malformed)?;
        let stat = self.stat(stat)?;
        let (change, when) = match *rest.split(' ').collect::<Vec<_>>() {
            [change] => (change, When::Always),
            [change, "vs", tag] => (change, When::Against(self.tag(tag)?)),
            [change, "if", tag] => (change, When::Bearing(self.tag(tag)?)),
            _ => return Err(malformed()),
        };
        let (extra, percent) = match change.strip_prefix(['x', '*']) {
            Some(factor) => (0, hundredths(factor).ok_or_else(malformed)? - 100),
            None => (
                change
                    .parse()
                    .ok()
                    .filter(|extra| (-MOST..=MOST).contains(extra))
                    .ok_or_else(malformed)?,
                0,
            ),
        };
        self.modified.borrow_mut().insert(stat.index());
        Ok(Modifier {
            stat,
            extra,
            percent,
            when,
        })
    }
}

/// 155 for `1.55`.
fn hundredths(factor: &str) -> Option<i32> {
    let (whole, fraction) = factor.split_once('.').unwrap_or((factor, ""));
    let fits = (1..=3).contains(&whole.len()) && fraction.len() <= 2;
    format!("{whole}{fraction:0<2}")
        .parse::<u32>()
        .ok()
        .filter(|_| fits)
        .map(|hundredths| hundredths as i32)
}

impl<'a> Cells<'a> {
    pub(super) fn text(&self, column: &str) -> Option<&'a str> {
        self.row.text(column)
    }

    pub(super) fn id(&self) -> Id {
        Id::new(self.text(self.table.key()).unwrap_or_default())
    }

    pub(super) fn number(&self, column: &str) -> i32 {
        match self.table.column(column).map(|column| column.kind) {
            Some(ColumnKind::Number { default, .. }) => self
                .text(column)
                .and_then(|text| text.parse().ok())
                .unwrap_or(default),
            _ => unreachable!("`{column}` is a number"),
        }
    }

    /// A number whose column allows nothing below 0.
    pub(super) fn amount(&self, column: &str) -> u32 {
        self.number(column).unsigned_abs()
    }

    pub(super) fn refuse(&self, column: &str, (message, help): Mistake) {
        if !self.check.is_swamped()
            && (!self.row.broken || self.text(column).is_some() && column != self.table.key())
        {
            self.check
                .errors
                .borrow_mut()
                .push(self.row.error(self.table, column, message).help(help));
        }
    }

    /// Reports the cell if it says nothing.
    pub(super) fn require(&self, column: &str) -> &Self {
        if self.text(column).is_none() {
            let about = self.table.column(column).map_or("", |column| column.about);
            self.refuse(
                column,
                (
                    format!("`{}` has no `{column}`", self.id()),
                    format!("fill it in. {about}"),
                ),
            );
        }
        self
    }

    /// What `read` makes of each entry of a list, or of the one value in any other cell.
    pub(super) fn each<T>(
        &self,
        column: &str,
        mut read: impl FnMut(&'a str) -> Result<T, Mistake>,
    ) -> Vec<T> {
        let entries = self
            .text(column)
            .into_iter()
            .flat_map(|text| text.split(','));
        entries
            .filter_map(|entry| {
                read(entry)
                    .map_err(|mistake| self.refuse(column, mistake))
                    .ok()
            })
            .collect()
    }

    pub(super) fn links<T>(&self, column: &str, table: &Table) -> Vec<Ref<T>> {
        self.each(column, |key| self.check.find(table, key))
    }

    pub(super) fn link<T>(&self, column: &str, table: &Table) -> Option<Ref<T>> {
        self.links(column, table).pop()
    }

    pub(super) fn choices<T: Copy + AsRef<str> + strum::VariantArray>(
        &self,
        column: &str,
    ) -> Vec<T> {
        self.each(column, |word| {
            let unknown = || {
                (
                    format!("unknown {column} `{word}`"),
                    suggest(word, T::VARIANTS),
                )
            };
            T::VARIANTS
                .iter()
                .find(|choice| choice.as_ref() == word)
                .copied()
                .ok_or_else(unknown)
        })
    }

    pub(super) fn effects(&self, column: &str) -> Vec<Effect> {
        let mut earlier = Vec::new();
        self.each(column, |text| match Effect::parse(text, self.check)? {
            // A trigger that could strike, summon or revive could set itself off again without end.
            Effect {
                deed: EffectKind::Strike(_) | EffectKind::Summon(_) | EffectKind::Revive(_),
                ..
            } if self.table.name != ABILITIES.name => Err((
                format!("only an ability can `{text}`"),
                "move it to a row of `abilities`".to_owned(),
            )),
            effect => {
                let is_heard = self.check.idle.borrow().len() < super::MAX_ERRORS;
                if let Some((why, help)) = is_heard
                    .then(|| idleness(self, column, &earlier, &effect))
                    .flatten()
                {
                    let error = self.row.error(
                        self.table,
                        column,
                        format!("`{text}` can never act: {why}"),
                    );
                    self.check.idle.borrow_mut().push(error.help(help));
                }
                earlier.push(effect.clone());
                Ok(effect)
            }
        })
    }

    /// Entries such as `mana 10`.
    pub(super) fn gauge_amounts(&self, column: &str) -> Vec<(Ref<Gauge>, u32)> {
        self.each(column, |entry| {
            let (gauge, some) = entry.split_once([' ', ':']).unwrap_or((entry, ""));
            Ok((
                self.check.find(&GAUGES, gauge)?,
                amount(some, 1..=MOST as u32)?,
            ))
        })
    }

    pub(super) fn tags(&self, column: &str) -> Tags {
        // What is wrong with a tag in the column that declares it has been reported.
        let tag = |name| {
            self.check.tag(name).or_else(|mistake| {
                if column == "tags" {
                    Ok(Tags::NONE)
                } else {
                    Err(mistake)
                }
            })
        };
        self.each(column, tag)
            .into_iter()
            .fold(Tags::NONE, Tags::with)
    }

    /// The columns `min` and `max`, in order.
    pub(super) fn range(&self) -> (i32, i32) {
        let (min, max) = (self.number("min"), self.number("max"));
        if min > max && !self.row.broken {
            self.refuse(
                "max",
                (
                    format!("`max` ({max}) is below `min` ({min})"),
                    "raise it, or swap them".to_owned(),
                ),
            );
        }
        (min, max.max(min))
    }

    pub(super) fn damage(&self) -> Option<Damage> {
        let (min, max) = self.range();
        let kind = self.each("type", |name| self.check.damage_type(name)).pop();
        (max > 0).then_some(Damage {
            min: min as u32,
            max: max as u32,
            kind,
        })
    }

    pub(super) fn perks(&self) -> Perks {
        Perks {
            id: self.id(),
            modifiers: self.each("modifiers", |text| self.check.modifier(text)),
            tags: self.tags("tags"),
            abilities: self.links("abilities", &ABILITIES),
            effects: Trigger::ALL.map(|trigger| self.effects(trigger.column())),
        }
    }
}
