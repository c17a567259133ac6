//! Compiles loot tables, and refuses those that nest in a cycle or without bounds.

use crate::engine::ruleset::check::{Checker, parse_number};
use crate::engine::ruleset::loot::LootConditions;
use crate::engine::ruleset::mistake::Mistake;
use crate::engine::ruleset::row_reader::RowReader;
use crate::engine::ruleset::schema::{ITEMS, LOOT};
use crate::engine::ruleset::{LootRow, LootTable, MAX_VALUE, Prize, Ref, RollMemory, Rows};
use crate::support::text::{join, suggest};

/// The most rolls that one roll of a table may lead to, itself and nested ones included.
const MAX_ROLLS: u64 = 10_000;
/// How many tables deep one roll may go.
const MAX_DEPTH: usize = 32;
/// The options of a row, as an error suggests them.
const OPTIONS: [&str; 6] = [
    "deplete",
    "refresh:N",
    "pity:N",
    "level:N",
    "source_level:N",
    "share:N",
];

pub(super) fn compile<'a>(checker: &'a Checker<'a>) -> Rows<LootTable> {
    let groups = checker.groups(&LOOT);
    let mut tables: Rows<LootTable> = groups.iter().map(|rows| loot_table(rows)).collect();

    let mut nesting = Nesting {
        tables: &tables,
        groups: &groups,
        path: Vec::new(),
        sizes: vec![None; tables.len()],
    };
    let mut inner_first = Vec::new();
    for table in tables.indices() {
        inner_first.push((table, nesting.measure(table)));
    }
    inner_first.sort_by_key(|(_, size)| size.depth);

    for (table, _) in inner_first {
        let rows = tables[table].rows.iter();
        tables[table].least_share = rows.filter_map(|row| share_needed(row, &tables)).min();
    }
    tables
}

/// The `share` that `row` asks for, or else the lowest in the table that it rolls.
fn share_needed(row: &LootRow, tables: &Rows<LootTable>) -> Option<u32> {
    if row.conditions.share > 0 {
        return Some(row.conditions.share);
    }
    match row.prize {
        Prize::Table(inner) => tables[inner].least_share,
        _ => None,
    }
}

/// Compiles the rows that make up one loot table.
fn loot_table(readers: &[RowReader<'_>]) -> LootTable {
    let mut table = LootTable {
        id: readers[0].id(),
        rows: Vec::new(),
        memory: RollMemory::None,
        least_share: None,
    };
    // `refresh` may come before the `deplete` that it needs, so it is applied last.
    let mut last_refresh = None;
    for reader in readers {
        let mut row = loot_row(reader);
        for option in reader.entries("options") {
            match apply_option(option, &mut row, &mut table) {
                Ok(Some(rounds)) => last_refresh = Some((reader, rounds)),
                Ok(None) => {}
                Err(mistake) => reader.report_mistake("options", mistake),
            }
        }
        table.rows.push(row);
    }

    if let Some((reader, rounds)) = last_refresh {
        match &mut table.memory {
            RollMemory::Deplete { refresh } => *refresh = rounds,
            _ => reader.report("options", "`refresh` needs `deplete`", "add `deplete`"),
        }
    }
    table
}

/// Applies one `option` of `row`, which is to be the next row of `table`. For `refresh`, it only returns the rounds.
fn apply_option(
    option: &str,
    row: &mut LootRow,
    table: &mut LootTable,
) -> Result<Option<u32>, Mistake> {
    let (name, value) = option.split_once(':').unwrap_or((option, ""));
    match (name, table.memory) {
        ("level", _) => row.conditions.level = parse_number(value, 1..=MAX_VALUE as u32)?,
        ("source_level", _) => {
            row.conditions.source_level = parse_number(value, 1..=MAX_VALUE as u32)?;
        }
        ("share", _) => row.conditions.share = parse_number(value.trim_end_matches('%'), 1..=100)?,
        ("refresh", _) => return parse_number(value, 1..=MAX_VALUE as u32).map(Some),
        ("deplete", RollMemory::None | RollMemory::Deplete { .. }) if value.is_empty() => {
            table.memory = RollMemory::Deplete { refresh: 0 };
        }
        ("pity", _) if row.weight.is_none() => {
            return Err(Mistake::new(
                "a row that always drops needs no pity",
                "remove `pity`",
            ));
        }
        ("pity", RollMemory::None) => {
            table.memory = RollMemory::Pity {
                row: table.rows.len(),
                limit: parse_number(value, 1..=10_000)?,
            };
        }
        ("pity", _) | ("deplete", RollMemory::Pity { .. }) => {
            let message = format!("the table `{}` has `pity` or `deplete` already", table.id);
            return Err(Mistake::new(
                message,
                "keep one; the other can go into a nested table",
            ));
        }
        _ => {
            let message = format!("unknown option `{option}`");
            return Err(Mistake::new(message, suggest(option, OPTIONS)));
        }
    }
    Ok(None)
}

/// Compiles one row, apart from its options.
fn loot_row(reader: &RowReader<'_>) -> LootRow {
    reader.require("item");
    let mut prize = Prize::Nothing;
    if let Some(text) = reader.text("item") {
        match parse_prize(text, reader.checker) {
            Ok(parsed) => prize = parsed,
            Err(mistake) => reader.report_mistake("item", mistake),
        }
    }

    let weight = reader.number("weight");
    if weight == 0 {
        let help = "write 1 to 10000, or -1 to drop always";
        reader.report("weight", "the row has no weight", help);
    }
    let (min, max) = reader.range();
    if max == 0 && prize != Prize::Nothing {
        let help = "write 1 in `min` and `max` for one";
        reader.report("max", "the row can only give 0", help);
    }
    LootRow {
        prize,
        weight: weight.try_into().ok(),
        min: min as u32,
        max: max as u32,
        conditions: LootConditions::default(),
    }
}

/// Reads `none`, `@table`, or items such as `chain+potion_heal*2`.
fn parse_prize(text: &str, checker: &Checker<'_>) -> Result<Prize, Mistake> {
    if text == "none" {
        return Ok(Prize::Nothing);
    }
    if let Some(table) = text.strip_prefix('@') {
        return checker.find(&LOOT, table).map(Prize::Table);
    }
    let mut items = Vec::new();
    for member in text.split('+') {
        let (id, count) = member.split_once('*').unwrap_or((member, "1"));
        let item = checker.find(&ITEMS, id)?;
        items.push((item, parse_number(count, 1..=MAX_VALUE as u32)?));
    }
    Ok(Prize::Items(items))
}

/// The most work that one roll of a table leads to.
#[derive(Clone, Copy)]
struct RollSize {
    rolls: u64,
    /// How many tables deep those rolls go.
    depth: usize,
}

/// Finds cycles, and nesting that is too deep or too wide to roll.
struct Nesting<'a> {
    tables: &'a Rows<LootTable>,
    /// The written rows of each table, in which mistakes are reported.
    groups: &'a [Vec<RowReader<'a>>],
    /// The tables that are being measured, the outermost first.
    path: Vec<Ref<LootTable>>,
    /// The size of each table that has been measured.
    sizes: Vec<Option<RollSize>>,
}

impl Nesting<'_> {
    /// Measures `table`. A row that makes a cycle or passes a limit is reported and left out.
    fn measure(&mut self, table: Ref<LootTable>) -> RollSize {
        if let Some(size) = self.sizes[table.index()] {
            return size;
        }
        self.path.push(table);

        // Rows that always drop add up. Of the others, only one is drawn.
        let mut sure_rolls = 1;
        let mut drawn_rolls = 0;
        let mut depth = 1;
        for (row, reader) in self.tables[table]
            .rows
            .iter()
            .zip(&self.groups[table.index()])
        {
            let Prize::Table(inner) = row.prize else {
                continue;
            };
            if let Some(cycle) = self.cycle_through(inner) {
                let message = format!("loot tables roll each other in a cycle: {cycle}");
                reader.report("item", message, "remove one of these rows");
                continue;
            }
            let inner_size = if self.path.len() < MAX_DEPTH {
                self.measure(inner)
            } else {
                RollSize {
                    rolls: 0,
                    depth: MAX_DEPTH,
                }
            };

            let rolls = inner_size.rolls * u64::from(row.max);
            let mut new_sure = sure_rolls;
            let mut new_drawn = drawn_rolls;
            if row.weight.is_none() {
                new_sure += rolls;
            } else {
                new_drawn = rolls.max(drawn_rolls);
            }
            if inner_size.depth >= MAX_DEPTH || new_sure + new_drawn > MAX_ROLLS {
                let message = format!(
                    "nesting is over the limit of {MAX_DEPTH} tables deep or {MAX_ROLLS} rolls in one"
                );
                reader.report("item", message, "nest less, or lower this row's `max`");
                continue;
            }
            sure_rolls = new_sure;
            drawn_rolls = new_drawn;
            depth = depth.max(inner_size.depth + 1);
        }

        self.path.pop();
        let size = RollSize {
            rolls: sure_rolls + drawn_rolls,
            depth,
        };
        self.sizes[table.index()] = Some(size);
        size
    }

    /// The cycle that rolling `inner` now would close, such as `a → b → a`, if it would close one.
    fn cycle_through(&self, inner: Ref<LootTable>) -> Option<String> {
        let start = self.path.iter().position(|&outer| outer == inner)?;
        let cycle = self.path[start..].iter().chain([&inner]);
        Some(join(cycle.map(|&table| &self.tables[table].id), " → "))
    }
}
