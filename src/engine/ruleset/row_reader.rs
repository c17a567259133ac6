//! Reads typed values out of one row of a table.

use strum::VariantArray;

use super::MAX_ERRORS;
use super::check::{Checker, parse_number};
use super::effect::{Effect, why_idle};
use super::mistake::Mistake;
use super::model::{Damage, Gauge, Perks, Trigger};
use super::rows::{Id, Ref};
use super::schema::{ABILITIES, ColumnKind, GAUGES, MAX_VALUE, Table};
use super::sheets::Row;
use super::stat::{Modifier, Tags, When};
use crate::support::text::suggest;

/// One row that is being compiled. A getter that meets a mistake reports it and returns something harmless.
#[derive(Clone, Copy)]
pub(super) struct RowReader<'a> {
    pub(super) checker: &'a Checker<'a>,
    table: &'static Table,
    row: &'a Row,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(checker: &'a Checker<'a>, table: &'static Table, row: &'a Row) -> Self {
        RowReader {
            checker,
            table,
            row,
        }
    }

    pub(super) fn is_in(&self, table: &Table) -> bool {
        self.table.name == table.name
    }

    /// The text of a cell, or `None` if it is blank or holds its default.
    pub(super) fn text(&self, column: &str) -> Option<&'a str> {
        self.row.text(column)
    }

    pub(super) fn id(&self) -> Id {
        Id::new(self.text(self.table.key()).unwrap_or_default())
    }

    /// The number in a cell, or its column's default.
    pub(super) fn number(&self, column: &str) -> i32 {
        let kind = self.table.column(column).map(|column| column.kind);
        let Some(ColumnKind::Number { default, .. }) = kind else {
            unreachable!("`{column}` is a number");
        };
        self.text(column)
            .and_then(|text| text.parse().ok())
            .unwrap_or(default)
    }

    /// A number whose column allows nothing below 0.
    pub(super) fn amount(&self, column: &str) -> u32 {
        self.number(column).unsigned_abs()
    }

    /// Reports a mistake in the cell in `column`, unless it may only follow from one that was reported before.
    pub(super) fn report(&self, column: &str, message: impl Into<String>, help: impl Into<String>) {
        let was_read = self.text(column).is_some() && column != self.table.key();
        if self.checker.has_too_many_errors() || (self.row.broken && !was_read) {
            return;
        }
        let error = self
            .row
            .error(self.table, column, message)
            .help(help.into());
        self.checker.errors.borrow_mut().push(error);
    }

    /// As [`RowReader::report`], for a mistake that another function has found.
    pub(super) fn report_mistake(&self, column: &str, mistake: Mistake) {
        self.report(column, mistake.message, mistake.help);
    }

    /// Reports the cell if it is blank.
    pub(super) fn require(&self, column: &str) {
        if self.text(column).is_none() {
            let about = self.table.column(column).map_or("", |column| column.about);
            let message = format!("`{}` has no `{column}`", self.id());
            self.report(column, message, format!("fill it in. {about}"));
        }
    }

    /// The entries of a list, or the one value in any other cell.
    pub(super) fn entries(&self, column: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text(column)
            .into_iter()
            .flat_map(|text| text.split(','))
    }

    /// What `parse` makes of each of a cell's entries. Those that it refuses are reported and left out.
    pub(super) fn parse_entries<T>(
        &self,
        column: &str,
        mut parse: impl FnMut(&'a str) -> Result<T, Mistake>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for entry in self.entries(column) {
            match parse(entry) {
                Ok(value) => values.push(value),
                Err(mistake) => self.report_mistake(column, mistake),
            }
        }
        values
    }

    /// The rows of `table` that a cell names.
    pub(super) fn links<T>(&self, column: &str, table: &Table) -> Vec<Ref<T>> {
        self.parse_entries(column, |key| self.checker.find(table, key))
    }

    /// The row of `table` that a cell names, if it names one.
    pub(super) fn link<T>(&self, column: &str, table: &Table) -> Option<Ref<T>> {
        self.links(column, table).pop()
    }

    /// The variants of the enum `T` that a cell names.
    pub(super) fn choices<T: Copy + AsRef<str> + VariantArray>(&self, column: &str) -> Vec<T> {
        self.parse_entries(column, |word| parse_choice(column, word))
    }

    /// The variant of the enum `T` that a cell names, if it names one.
    pub(super) fn choice<T: Copy + AsRef<str> + VariantArray>(&self, column: &str) -> Option<T> {
        self.choices(column).pop()
    }

    pub(super) fn effects(&self, column: &str) -> Vec<Effect> {
        let mut effects = Vec::new();
        for text in self.entries(column) {
            match Effect::parse(text, self.checker) {
                Err(mistake) => self.report_mistake(column, mistake),
                Ok(effect) if effect.kind.is_for_abilities_only() && !self.is_in(&ABILITIES) => {
                    let message = format!("only an ability can `{text}`");
                    self.report(column, message, "move it to a row of `abilities`");
                }
                Ok(effect) => {
                    self.note_if_idle(column, text, &effects, &effect);
                    effects.push(effect);
                }
            }
        }
        effects
    }

    /// Notes `effect`, which is written as `text` after the `earlier` ones, if it can never act there.
    fn note_if_idle(&self, column: &str, text: &str, earlier: &[Effect], effect: &Effect) {
        if self.checker.idle_effects.borrow().len() >= MAX_ERRORS {
            return;
        }
        if let Some(reason) = why_idle(self, column, earlier, effect) {
            let message = format!("`{text}` can never act: {}", reason.message);
            let error = self
                .row
                .error(self.table, column, message)
                .help(reason.help);
            self.checker.idle_effects.borrow_mut().push(error);
        }
    }

    /// Reads entries such as `mana 10`.
    pub(super) fn gauge_amounts(&self, column: &str) -> Vec<(Ref<Gauge>, u32)> {
        self.parse_entries(column, |entry| parse_gauge_amount(entry, self.checker))
    }

    pub(super) fn tags(&self, column: &str) -> Tags {
        let mut tags = Tags::NONE;
        for name in self.entries(column) {
            match self.checker.tag(name) {
                Ok(tag) => tags = tags.union(tag),
                // What is wrong with a tag in the column that declares it has been reported.
                Err(_) if column == "tags" => {}
                Err(mistake) => self.report_mistake(column, mistake),
            }
        }
        tags
    }

    /// The columns `min` and `max`, in order.
    pub(super) fn range(&self) -> (i32, i32) {
        let min = self.number("min");
        let max = self.number("max");
        if min > max && !self.row.broken {
            let message = format!("`max` ({max}) is below `min` ({min})");
            self.report("max", message, "raise it, or swap them");
        }
        (min, max.max(min))
    }

    /// The damage in the columns `min`, `max` and `type`, or `None` if there is none.
    pub(super) fn damage(&self) -> Option<Damage> {
        let (min, max) = self.range();
        let kind = self
            .parse_entries("type", |name| self.checker.damage_type(name))
            .pop();
        if max <= 0 {
            return None;
        }
        Some(Damage {
            min: min as u32,
            max: max as u32,
            kind,
        })
    }

    /// The modifiers, tags, abilities and triggers that the row gives its bearer.
    pub(super) fn perks(&self) -> Perks {
        Perks {
            id: self.id(),
            modifiers: self.parse_entries("modifiers", |text| parse_modifier(text, self.checker)),
            tags: self.tags("tags"),
            abilities: self.links("abilities", &ABILITIES),
            effects: Trigger::ALL.map(|trigger| self.effects(trigger.column())),
        }
    }
}

fn parse_choice<T: Copy + AsRef<str> + VariantArray>(
    column: &str,
    word: &str,
) -> Result<T, Mistake> {
    match T::VARIANTS.iter().find(|choice| choice.as_ref() == word) {
        Some(&choice) => Ok(choice),
        None => Err(Mistake::new(
            format!("unknown {column} `{word}`"),
            suggest(word, T::VARIANTS),
        )),
    }
}

fn parse_gauge_amount(entry: &str, checker: &Checker<'_>) -> Result<(Ref<Gauge>, u32), Mistake> {
    let (name, amount) = entry.split_once([' ', ':']).unwrap_or((entry, ""));
    let gauge = checker.find(&GAUGES, name)?;
    Ok((gauge, parse_number(amount, 1..=MAX_VALUE as u32)?))
}

/// Reads `stat:4` or `stat:x1.5`, which `vs TAG` or `if TAG` may follow.
fn parse_modifier(text: &str, checker: &Checker<'_>) -> Result<Modifier, Mistake> {
    let (name, rest) = text
        .split_once(':')
        .ok_or_else(|| malformed_modifier(text))?;
    let stat = checker.stat(name)?;
    let words: Vec<&str> = rest.split(' ').collect();
    let when = match words[1..] {
        [] => When::Always,
        ["vs", tag] => When::Against(checker.tag(tag)?),
        ["if", tag] => When::Bearing(checker.tag(tag)?),
        _ => return Err(malformed_modifier(text)),
    };

    let change = words[0];
    let mut modifier = Modifier {
        stat,
        extra: 0,
        percent: 0,
        when,
    };
    if let Some(factor) = change.strip_prefix(['x', '*']) {
        modifier.percent = hundredths(factor).ok_or_else(|| malformed_modifier(text))? - 100;
    } else {
        modifier.extra = match change.parse() {
            Ok(extra) if (-MAX_VALUE..=MAX_VALUE).contains(&extra) => extra,
            _ => return Err(malformed_modifier(text)),
        };
    }
    checker.mark_modified(stat);
    Ok(modifier)
}

fn malformed_modifier(text: &str) -> Mistake {
    let help = "write `defense:4`, `damage:x1.5`, `damage:2 vs TAG` or `evasion:5 if TAG`";
    Mistake::new(format!("`{text}` is not a modifier"), help)
}

/// Reads a factor in hundredths, so that `1.55` is 155.
fn hundredths(factor: &str) -> Option<i32> {
    let (whole, fraction) = factor.split_once('.').unwrap_or((factor, ""));
    if !(1..=3).contains(&whole.len()) || fraction.len() > 2 {
        return None;
    }
    let hundredths: u32 = format!("{whole}{fraction:0<2}").parse().ok()?;
    Some(hundredths as i32)
}
