//! `scriptbot loot`.

use std::collections::BTreeMap;
use std::path::Path;

use clap::{Subcommand, value_parser};
use serde_json::json;

use super::out::{self, DIM, paint};
use crate::engine::game::loot::{Chances, Odds, RollTally, Roller};
use crate::engine::ruleset::schema::ITEMS;
use crate::engine::ruleset::{Item, LootTable, Names, Ref, Ruleset};
use crate::support::rng::{self, Stream};
use crate::support::text::{Error, Result, count, printable, suggest};

/// See what a loot table gives
#[derive(Subcommand)]
#[command(after_help = "Example:\n  scriptbot loot odds loot goblin")]
pub(super) enum Command {
    /// Work out the chance that one roll gives each item
    #[command(after_help = "Example:\n  scriptbot loot odds loot warden --level 3")]
    Odds(Args),
    /// Roll a table for one player, a roll a round, and set the counts beside the odds
    #[command(after_help = "Example:\n  scriptbot loot roll drops.csv boss --times 10000 --seed 1")]
    Roll {
        #[command(flatten)]
        args: Args,
        /// How many rolls
        #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000_000))]
        times: u32,
        /// The seed of the rolls [default: drawn, and printed]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file of loot tables, whose item ids are not checked, or a ruleset
    #[arg(value_name = "FILE|RULESET")]
    source: String,
    /// The table to roll
    table: String,
    /// The player's level
    #[arg(long, value_name = "N", default_value_t = 1)]
    level: u32,
    /// The level of the chest or monster
    #[arg(long, value_name = "N", default_value_t = 1)]
    source_level: u32,
    /// The player's share of the damage done to the source, in percent
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(..=100))]
    share: u32,
    /// The player's `luck`, which is taken off the weight of `none`
    #[arg(long, value_name = "N", default_value_t = 0)]
    luck: u32,
    /// The player's `plenty`, which scales counts, in percent
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(..=10_000))]
    plenty: u32,
    /// The player's `low_loot`, which scales the weight of items below its level, in percent
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(..=10_000))]
    low_loot: u32,
    /// Name items in this language, as far as the ruleset has it
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The table that the arguments name, and its odds.
struct LootStudy {
    ruleset: Ruleset,
    names: Names,
    table: Ref<LootTable>,
    roller: Roller,
    odds: Odds,
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Odds(args) => LootStudy::new(&args)?.print_odds(args.json),
        Command::Roll { args, times, seed } => {
            let seed = rng::seed(seed)?;
            LootStudy::new(&args)?.print_rolls(times, seed, args.json)
        }
    }
}

impl LootStudy {
    fn new(args: &Args) -> Result<LootStudy> {
        let path = Path::new(&args.source);
        let is_table = path.is_file() && !path.ends_with("rules.toml");
        let ruleset = if is_table {
            Ruleset::from_loot_file(path)?
        } else {
            Ruleset::load(&args.source)?
        };
        let tables = &ruleset.rules().loot;
        let Some(table) = tables.find(|table| table.id.eq_ignore_ascii_case(&args.table)) else {
            let message = format!("{} has no loot table `{}`", args.source, args.table);
            let help = suggest(&args.table, tables.iter().map(|table| &table.id));
            return Err(Error::new(message).help(help));
        };

        let roller = Roller {
            level: args.level,
            source_level: args.source_level,
            share: args.share,
            luck: args.luck,
            plenty: args.plenty,
            low_loot: args.low_loot,
            round: 1,
        };
        let names = Names::new(&ruleset, args.lang.as_deref())?;
        let odds = Odds::of(ruleset.rules(), table, &roller);
        Ok(LootStudy {
            ruleset,
            names,
            table,
            roller,
            odds,
        })
    }

    fn print_odds(&self, as_json: bool) -> Result<()> {
        let Odds {
            first,
            long_run,
            trials,
        } = &self.odds;
        if as_json {
            return out::json(&json!({
                "odds": self.by_id(long_run),
                "first_roll": self.by_id(first),
                "exact": trials.is_none(),
                "trials": trials,
            }));
        }

        // The first roll gets a column only if the table's memory makes it differ from the long run.
        let mut pairs = first.all().zip(long_run.all());
        let differs = pairs.any(|((_, first), (_, later))| (first - later).abs() > 1e-9);
        let header = if differs {
            "item\t>first roll\t>long run\t"
        } else {
            "item\t>chance\t"
        };
        let mut rows = Vec::new();
        for ((item, first_chance), (_, chance)) in first.all().zip(long_run.all()) {
            let mut cells = vec![self.label(item)];
            if differs {
                cells.push(percent(first_chance));
            }
            cells.extend([percent(chance), bar(chance)]);
            rows.push(cells.join("\t"));
        }
        out::say(out::table(header, rows))?;
        self.print_footnotes();
        Ok(())
    }

    fn print_rolls(&self, times: u32, seed: u64, as_json: bool) -> Result<()> {
        let tally = RollTally::of(
            self.ruleset.rules(),
            self.table,
            self.roller,
            times,
            &mut Stream::new(seed, "loot roll"),
        );
        if as_json {
            return self.print_rolls_as_json(&tally, times, seed);
        }

        let mut rows = Vec::new();
        for (item, chance) in self.odds.long_run.all() {
            let record = tally.record(item);
            let share = f64::from(record.rolls) / f64::from(times);
            let drought = if item.is_some() {
                record.longest_drought.to_string()
            } else {
                String::new()
            };
            let cells = [
                self.label(item),
                record.rolls.to_string(),
                percent(share),
                percent(chance),
                drought,
                bar(share),
            ];
            rows.push(cells.join("\t"));
        }
        out::say(format_args!("{}, seed {seed}\n", count(times, "roll")))?;
        out::say(out::table(
            "item\t>rolls\t>share\t>odds\t>longest drought\t",
            rows,
        ))?;
        self.print_footnotes();
        Ok(())
    }

    fn print_rolls_as_json(&self, tally: &RollTally, times: u32, seed: u64) -> Result<()> {
        let mut counts = BTreeMap::new();
        let mut droughts = BTreeMap::new();
        for (item, _) in self.odds.long_run.all() {
            let record = tally.record(item);
            counts.insert(self.id(item), record.rolls);
            if item.is_some() {
                droughts.insert(self.id(item), record.longest_drought);
            }
        }
        out::json(&json!({
            "seed": seed,
            "times": times,
            "counts": counts,
            "longest_drought": droughts,
            "odds": self.by_id(&self.odds.long_run),
        }))
    }

    /// Says how many rows a condition left out, and whether the odds are only estimates.
    fn print_footnotes(&self) {
        let left_out = self.ruleset.rules().loot[self.table]
            .rows
            .iter()
            .filter(|row| !self.roller.admits(row))
            .count();
        if left_out > 0 {
            let rows = count(left_out, "row");
            out::hint(format_args!(
                "{rows} left out by a condition: see --level, --source-level and --share."
            ));
        }
        if let Some(trials) = self.odds.trials {
            let rolls = count(trials, "trial roll");
            out::hint(format_args!(
                "These odds are from {rolls}: the tables remember too much to work them out."
            ));
        }
    }

    /// The id of `item`, or `none` for a roll that gives nothing.
    fn id(&self, item: Option<Ref<Item>>) -> &str {
        item.map_or("none", |item| &self.ruleset.rules().items[item].id)
    }

    /// The id of `item`, with its name beside it if that differs.
    fn label(&self, item: Option<Ref<Item>>) -> String {
        let id = self.id(item);
        let name = self.names.of(&ITEMS, id);
        if id == name {
            id.to_owned()
        } else {
            format!("{id} {}", paint(DIM, format_args!("({})", printable(name))))
        }
    }

    /// The `chances` for JSON, rounded so that the noise of floats does not show.
    fn by_id(&self, chances: &Chances) -> BTreeMap<&str, f64> {
        chances
            .all()
            .map(|(item, chance)| (self.id(item), (chance * 1e12).round() / 1e12))
            .collect()
    }
}

fn percent(chance: f64) -> String {
    let is_tiny = chance > 0.0 && chance < 0.001;
    let decimals = if is_tiny { 4 } else { 2 };
    format!("{:.decimals$}%", chance * 100.0)
}

fn bar(chance: f64) -> String {
    out::bar(chance, 30)
}
