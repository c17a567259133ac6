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
struct Study {
    ruleset: Ruleset,
    names: Names,
    table: Ref<LootTable>,
    roller: Roller,
    odds: Odds,
}

pub(super) fn run(command: Command) -> Result<()> {
    match command {
        Command::Odds(args) => Study::new(&args)?.print_odds(args.json),
        Command::Roll { args, times, seed } => {
            let seed = rng::seed(seed)?;
            Study::new(&args)?.print_rolls(times, seed, args.json)
        }
    }
}

impl Study {
    fn new(args: &Args) -> Result<Study> {
        let path = Path::new(&args.source);
        let is_table = path.is_file() && !path.ends_with("rules.toml");
        let ruleset = if is_table {
            Ruleset::of_loot_file(path)?
        } else {
            super::rules::load(&args.source)?
        };
        let tables = &ruleset.rules().loot;
        let table = tables
            .find(|table| table.id.eq_ignore_ascii_case(&args.table))
            .ok_or_else(|| {
                Error::new(format!(
                    "{} has no loot table `{}`",
                    args.source, args.table
                ))
                .help(suggest(&args.table, tables.iter().map(|table| &table.id)))
            })?;
        let Args {
            level,
            source_level,
            share,
            luck,
            plenty,
            low_loot,
            ..
        } = *args;
        let roller = Roller {
            level,
            source_level,
            share,
            luck,
            plenty,
            low_loot,
            round: 1,
        };
        let (names, odds) = (
            Names::new(&ruleset, args.lang.as_deref())?,
            Odds::of(ruleset.rules(), table, &roller),
        );
        Ok(Study {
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
        let differ = first
            .all()
            .zip(long_run.all())
            .any(|((_, first), (_, later))| (first - later).abs() > 1e-9);
        let rows = first
            .all()
            .zip(long_run.all())
            .map(|((item, first), (_, chance))| {
                let first = out::cells(differ.then(|| percent(first)));
                format!(
                    "{}{first}\t{}\t{}",
                    self.label(item),
                    percent(chance),
                    bar(chance)
                )
            });
        out::say(out::table(
            if differ {
                "item\t>first roll\t>long run\t"
            } else {
                "item\t>chance\t"
            },
            rows,
        ))?;
        self.footnotes();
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
        let outcomes = || {
            self.odds
                .long_run
                .all()
                .map(|(item, chance)| (item, chance, tally.record(item)))
        };
        if as_json {
            let counts: BTreeMap<_, _> = outcomes()
                .map(|(item, _, record)| (self.id(item), record.rolls))
                .collect();
            let items = outcomes().filter(|(item, ..)| item.is_some());
            let droughts: BTreeMap<_, _> = items
                .map(|(item, _, record)| (self.id(item), record.longest_drought))
                .collect();
            let odds = self.by_id(&self.odds.long_run);
            return out::json(
                &json!({"seed": seed, "times": times, "counts": counts, "longest_drought": droughts, "odds": odds}),
            );
        }
        let rows = outcomes().map(|(item, chance, record)| {
            let share = f64::from(record.rolls) / f64::from(times);
            let drought = item
                .map(|_| record.longest_drought.to_string())
                .unwrap_or_default();
            let shares = out::cells([share, chance].map(percent));
            format!(
                "{}\t{}{shares}\t{drought}\t{}",
                self.label(item),
                record.rolls,
                bar(share)
            )
        });
        out::say(format_args!("{}, seed {seed}\n", count(times, "roll")))?;
        out::say(out::table(
            "item\t>rolls\t>share\t>odds\t>longest drought\t",
            rows,
        ))?;
        self.footnotes();
        Ok(())
    }

    fn footnotes(&self) {
        let closed = self.ruleset.rules().loot[self.table]
            .rows
            .iter()
            .filter(|row| !self.roller.admits(row))
            .count();
        if closed > 0 {
            let rows = count(closed, "row");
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

    fn id(&self, item: Option<Ref<Item>>) -> &str {
        item.map_or("none", |item| &self.ruleset.rules().items[item].id)
    }

    fn label(&self, item: Option<Ref<Item>>) -> String {
        let (id, name) = (self.id(item), self.names.of(&ITEMS, self.id(item)));
        if id == name {
            id.to_owned()
        } else {
            format!("{id} {}", paint(DIM, format_args!("({})", printable(name))))
        }
    }

    fn by_id(&self, chances: &Chances) -> BTreeMap<&str, f64> {
        chances
            .all()
            .map(|(item, chance)| (self.id(item), (chance * 1e12).round() / 1e12))
            .collect()
    }
}

fn percent(chance: f64) -> String {
    format!(
        "{:.*}%",
        if chance > 0.0 && chance < 0.001 { 4 } else { 2 },
        chance * 100.0
    )
}

fn bar(chance: f64) -> String {
    out::bar(chance, 30)
}
