//! Loot tables as data. Rolling them is the game's business.

use std::collections::BTreeSet;
use std::path::Path;

use super::check::{Cells, Check, Mistake, amount};
use super::rows::{Id, Ref, Rows};
use super::schema::{ITEMS, LOOT, MOST};
use super::sheets::{Origin, Placed, Row, Sheets};
use super::table::{self, LARGEST_FILE};
use super::things::Item;
use super::{Loaded, Ruleset};
use crate::support::text::{Result, Source, suggest};

/// The most rolls that one roll of a table may lead to, itself and nested ones included.
const MAX_ROLLS: u64 = 10_000;
const DEEPEST: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct LootTable {
    pub(crate) id: Id,
    pub(crate) rows: Vec<LootRow>,
    pub(crate) memory: RollMemory,
    /// The lowest `share` that a row asks for, here or in a table that this one rolls.
    pub(crate) least_share: Option<u32>,
}

/// How a player's earlier rolls of a table bear on the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RollMemory {
    None,
    /// Drawn without replacement. Once empty, it refills after this many rounds.
    Deplete {
        refresh: u32,
    },
    /// This row is never missed more than `limit` times in a row.
    Pity {
        row: usize,
        limit: u32,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct LootRow {
    pub(crate) prize: Prize,
    /// `None` for a row that always drops.
    pub(crate) weight: Option<u32>,
    pub(crate) min: u32,
    pub(crate) max: u32,
    pub(crate) needs: Needs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Prize {
    Nothing,
    /// Each with its count, which the row's count multiplies.
    Items(Vec<(Ref<Item>, u32)>),
    /// Rolled as many times as the row's count.
    Table(Ref<LootTable>),
}

/// The least values with which a row takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    pub(crate) level: u32,
    pub(crate) source_level: u32,
    /// Of the damage done to the source, in percent.
    pub(crate) share: u32,
}

pub(super) fn compile<'a>(check: &'a Check<'a>) -> Rows<LootTable> {
    let groups = check.groups(&LOOT);
    let mut tables: Rows<LootTable> = groups.iter().map(|rows| loot_table(rows)).collect();
    let mut nesting = Nesting {
        tables: &tables,
        groups: &groups,
        path: Vec::new(),
        sizes: vec![None; tables.len()],
    };
    for (table, _) in tables.refs() {
        nesting.measure(table);
    }
    let mut inner_first: Vec<_> = tables.all().zip(nesting.sizes).collect();
    inner_first.sort_by_key(|(_, size)| size.map(|(_, depth)| depth));
    for (table, _) in inner_first {
        let share = |row: &LootRow| match row.prize {
            _ if row.needs.share > 0 => Some(row.needs.share),
            Prize::Table(inner) => tables[inner].least_share,
            _ => None,
        };
        tables[table].least_share = tables[table].rows.iter().filter_map(share).min();
    }
    tables
}

/// A ruleset that holds only the loot tables of the file at `path`, and an item for every id that they name.
pub(super) fn read_alone(path: &Path) -> Result<Ruleset> {
    let mut errors = Vec::new();
    let mut sheets = Sheets {
        name: path.display().to_string(),
        ..Sheets::default()
    };
    sheets.overlay(
        &LOOT,
        table::read(&LOOT, Source::read(path, LARGEST_FILE)?, &mut errors),
    );
    sheets.tidy(&mut errors);
    let named = sheets
        .rows(&LOOT)
        .iter()
        .filter_map(|row| row.text("item"))
        .flat_map(|set| set.split(['+', '*']));
    let items = named
        .filter(|&id| Id::is_valid(id) && id != "none")
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|id| {
            let cell = |(column, text): (&str, &str)| {
                (
                    column.into(),
                    Placed {
                        value: text.into(),
                        place: Origin::default(),
                    },
                )
            };
            Row {
                cells: [("id", id), ("kind", "misc")].map(cell).into(),
                ..Row::default()
            }
        });
    let items = items.collect();
    sheets.overlay(&ITEMS, items);
    Loaded::checked(sheets, errors).map(Ruleset::from)
}

fn loot_table(rows: &[Cells<'_>]) -> LootTable {
    let mut table = LootTable {
        id: rows[0].id(),
        rows: Vec::new(),
        memory: RollMemory::None,
        least_share: None,
    };
    let mut refresh = None;
    for (index, cells) in rows.iter().enumerate() {
        let mut row = loot_row(cells);
        cells.each("options", |option| {
            let (name, value) = option.split_once(':').unwrap_or((option, ""));
            let some = || amount(value, 1..=MOST as u32);
            match (name, table.memory) {
                ("level", _) => row.needs.level = some()?,
                ("source_level", _) => row.needs.source_level = some()?,
                ("share", _) => row.needs.share = amount(value.trim_end_matches('%'), 1..=100)?,
                ("refresh", _) => refresh = Some((cells, some()?)),
                ("deplete", RollMemory::None | RollMemory::Deplete { .. }) if value.is_empty() => {
                    table.memory = RollMemory::Deplete { refresh: 0 };
                }
                ("pity", _) if row.weight.is_none() => {
                    return Err((
                        "a row that always drops needs no pity".into(),
                        "remove `pity`".into(),
                    ));
                }
                ("pity", RollMemory::None) => {
                    table.memory = RollMemory::Pity {
                        row: index,
                        limit: amount(value, 1..=10_000)?,
                    }
                }
                ("pity", _) | ("deplete", RollMemory::Pity { .. }) => {
                    let message =
                        format!("the table `{}` has `pity` or `deplete` already", table.id);
                    return Err((
                        message,
                        "keep one; the other can go into a nested table".to_owned(),
                    ));
                }
                _ => {
                    let known = [
                        "deplete",
                        "refresh:N",
                        "pity:N",
                        "level:N",
                        "source_level:N",
                        "share:N",
                    ];
                    return Err((format!("unknown option `{option}`"), suggest(option, known)));
                }
            }
            Ok(())
        });
        table.rows.push(row);
    }
    match (refresh, &mut table.memory) {
        (Some((_, rounds)), RollMemory::Deplete { refresh }) => *refresh = rounds,
        (Some((cells, _)), _) => cells.refuse(
            "options",
            ("`refresh` needs `deplete`".into(), "add `deplete`".into()),
        ),
        (None, _) => {}
    }
    table
}

fn loot_row(cells: &Cells<'_>) -> LootRow {
    let read = |text| {
        prize(text, cells.check)
            .map_err(|mistake| cells.refuse("item", mistake))
            .ok()
    };
    let prize = cells
        .require("item")
        .text("item")
        .and_then(read)
        .unwrap_or(Prize::Nothing);
    let weight = cells.number("weight");
    if weight == 0 {
        cells.refuse(
            "weight",
            (
                "the row has no weight".into(),
                "write 1 to 10000, or -1 to drop always".into(),
            ),
        );
    }
    let (min, max) = cells.range();
    if max == 0 && prize != Prize::Nothing {
        cells.refuse(
            "max",
            (
                "the row can only give 0".into(),
                "write 1 in `min` and `max` for one".into(),
            ),
        );
    }
    LootRow {
        prize,
        weight: weight.try_into().ok(),
        min: min as u32,
        max: max as u32,
        needs: Needs::default(),
    }
}

fn prize(text: &str, check: &Check<'_>) -> Result<Prize, Mistake> {
    if text == "none" {
        return Ok(Prize::Nothing);
    }
    if let Some(table) = text.strip_prefix('@') {
        return check.find(&LOOT, table).map(Prize::Table);
    }
    let members = text.split('+').map(|member| {
        let (item, count) = member.split_once('*').unwrap_or((member, "1"));
        Ok((check.find(&ITEMS, item)?, amount(count, 1..=MOST as u32)?))
    });
    members.collect::<Result<_, _>>().map(Prize::Items)
}

/// Finds cycles, and nesting that is too deep or too wide to roll.
struct Nesting<'a> {
    tables: &'a Rows<LootTable>,
    groups: &'a [Vec<Cells<'a>>],
    path: Vec<Ref<LootTable>>,
    /// For each table seen: the most rolls that one roll leads to, and how deep they go.
    sizes: Vec<Option<(u64, usize)>>,
}

impl Nesting<'_> {
    fn measure(&mut self, table: Ref<LootTable>) -> (u64, usize) {
        if let Some(size) = self.sizes[table.index()] {
            return size;
        }
        self.path.push(table);
        let (mut sure, mut drawn, mut depth) = (1, 0, 1);
        for (row, cells) in self.tables[table]
            .rows
            .iter()
            .zip(&self.groups[table.index()])
        {
            let Prize::Table(inner) = row.prize else {
                continue;
            };
            if let Some(start) = self.path.iter().position(|&outer| outer == inner) {
                let cycle: Vec<&str> = self.path[start..]
                    .iter()
                    .chain([&inner])
                    .map(|&at| &*self.tables[at].id)
                    .collect();
                let message = format!(
                    "loot tables roll each other in a cycle: {}",
                    cycle.join(" → ")
                );
                cells.refuse("item", (message, "remove one of these rows".to_owned()));
                continue;
            }
            let (rolls, below) = if self.path.len() < DEEPEST {
                self.measure(inner)
            } else {
                (0, DEEPEST)
            };
            let rolls = rolls * u64::from(row.max);
            let (with_sure, with_drawn) = if row.weight.is_none() {
                (sure + rolls, drawn)
            } else {
                (sure, rolls.max(drawn))
            };
            if below >= DEEPEST || with_sure + with_drawn > MAX_ROLLS {
                let message = format!(
                    "nesting is over the limit of {DEEPEST} tables deep or {MAX_ROLLS} rolls in one"
                );
                cells.refuse(
                    "item",
                    (message, "nest less, or lower this row's `max`".to_owned()),
                );
                continue;
            }
            (sure, drawn, depth) = (with_sure, with_drawn, depth.max(below + 1));
        }
        self.path.pop();
        *self.sizes[table.index()].insert((sure + drawn, depth))
    }
}
