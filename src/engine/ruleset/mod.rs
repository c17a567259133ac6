//! Rules as data: a folder of tables, read into checked rows.
//!
//! `folder` and `table` read files into `sheets`, `cell` gives each value one spelling, and `compile` turns names into
//! indices. `schema` and `settings` list what may be written.

mod cell;
mod check;
mod compile;
mod describe;
mod effect;
mod export;
mod figure;
mod file_names;
mod folder;
mod idle;
mod layers;
mod loadout;
mod loot;
#[cfg(test)]
mod manual;
mod names;
mod powers;
mod rows;
pub(crate) mod schema;
mod settings;
mod sheets;
mod stat;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod things;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use sha2::{Digest, Sha256};

pub(crate) use self::describe::Describer;
pub(crate) use self::effect::{Area, Asset, Destination, Effect, EffectKind};
pub(crate) use self::figure::Figure;
use self::folder::RulesFolder;
pub(crate) use self::layers::Bases;
use self::layers::Layers;
pub(crate) use self::loadout::{Build, Loadout};
pub(crate) use self::loot::{LootRow, LootTable, Prize, RollMemory};
pub(crate) use self::names::Names;
pub(crate) use self::powers::*;
pub use self::rows::Id;
pub(crate) use self::rows::{Ref, Rows};
pub(crate) use self::schema::MOST;
pub(crate) use self::settings::MAX_ROUNDS;
pub(crate) use self::sheets::Sheets;
pub(crate) use self::stat::{Modifier, Stat, Tags, When};
pub(crate) use self::things::*;
use crate::engine::protocol::Verb;
use crate::support::assets;
use crate::support::text::{Error, Result};

/// The most mistakes that are reported at once.
const MAX_ERRORS: usize = 100;
/// The most bytes of a ruleset in a replay's header.
const LARGEST: usize = 4 << 20;

/// The rules of a match. Cloning is cheap.
#[derive(Clone, Debug, derive_more::From)]
#[from(Loaded)]
pub struct Ruleset(Arc<Loaded>);

#[derive(Debug)]
struct Loaded {
    rules: Rules,
    sheets: Sheets,
    fingerprint: String,
    /// The effects that cannot act.
    idle: Vec<Error>,
    /// Empty for a ruleset that came from no folder.
    layers: Layers,
    flaws: Vec<Error>,
}

/// What the engine reads of a ruleset. It never asks which ruleset that is.
#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) commands: Vec<Verb>,
    pub(crate) rounds: u32,
    pub(crate) calls: u32,
    pub(crate) bag: usize,
    pub(crate) start_gold: u32,
    pub(crate) sell_percent: u32,
    pub(crate) unarmed: Damage,
    /// The item that is counted in the purse rather than carried in the bag.
    pub(crate) gold: Option<Ref<Item>>,
    pub(crate) closing: Option<Closing>,
    /// Of a player that chooses none.
    pub(crate) class: Option<Ref<Template>>,
    pub(crate) points: u32,
    pub(crate) constellation: u32,
    pub(crate) summons: usize,
    pub(crate) melee_range: u32,
    pub(crate) defeat_percent: u32,
    /// What decides the places, in order.
    pub(crate) places: Vec<Figure>,
    /// The value of the first of those that ends the match; none, if 0.
    pub(crate) goal: u32,
    /// The rounds that a fallen player misses; it never returns, if 0.
    pub(crate) respawn: u32,
    /// How far players see; there is no fog, if 0.
    pub(crate) sight: u32,
    /// Whether anything at all has an `on_turn`, `on_hit`, `on_hurt` or `on_defeat`.
    pub(crate) has_triggers: bool,
    pub(crate) legend: Vec<(u8, Feature)>,
    pub(crate) tags: Vec<Id>,
    pub(crate) stats: Rows<Stat>,
    pub(crate) damage_types: Rows<DamageType>,
    pub(crate) gauges: Rows<Gauge>,
    pub(crate) slots: Rows<Slot>,
    pub(crate) items: Rows<Item>,
    pub(crate) statuses: Rows<Status>,
    /// The statuses that are diseases.
    pub(crate) diseases: Vec<Ref<Status>>,
    pub(crate) abilities: Rows<Ability>,
    pub(crate) limbs: Rows<Limb>,
    pub(crate) terrain: Rows<Terrain>,
    pub(crate) traps: Rows<Trap>,
    pub(crate) chests: Rows<ChestKind>,
    pub(crate) shops: Rows<Shop>,
    pub(crate) templates: Rows<Template>,
    pub(crate) behaviours: Rows<Behaviour>,
    pub(crate) parts: Rows<Part>,
    pub(crate) loot: Rows<LootTable>,
    /// Level 1 is first.
    pub(crate) levels: Vec<Level>,
    pub(crate) personalities: Rows<Personality>,
}

impl Ruleset {
    /// Loads a shipped ruleset, such as `classic` or `loot`, or the one in a folder. The error lists every mistake.
    /// `./loot` is always a folder, and `builtin:loot` always the shipped ruleset.
    pub fn load(name_or_folder: &str) -> Result<Ruleset> {
        let ruleset = Ruleset::load_with_flaws(name_or_folder)?;
        Error::gather(ruleset.flaws().iter().cloned())?;
        Ok(ruleset)
    }

    /// Loads a ruleset as earlier releases did, for a tournament that has results under it. An exported table that has
    /// mistakes is left out, and a ruleset that fits only the first version of its base is laid over that.
    pub(crate) fn load_with_flaws(name_or_folder: &str) -> Result<Ruleset> {
        let folder = RulesFolder::find(name_or_folder, Path::new(""))
            .map_err(|(message, help)| Error::new(message).help(help))?;
        Ruleset::read(folder)
    }

    /// An error if `name`, as a user gave it, would load a shipped ruleset although `folder` has a ruleset of that name.
    pub(crate) fn check_name(name: &str, folder: &Path) -> Result<()> {
        if assets::RESERVED_RULES.contains(&name)
            && folder.join(name).join(folder::SETTINGS_FILE).is_file()
        {
            return Err(Error::new(format!(
                "`{name}` is both a shipped ruleset and a folder of yours"
            ))
            .help(format!(
                "write `./{name}` for yours, or `builtin:{name}` for the shipped one"
            )));
        }
        Ok(())
    }

    fn read(folder: RulesFolder) -> Result<Ruleset> {
        folder.read()?.load()
    }

    /// The name of its folder.
    pub fn name(&self) -> &str {
        &self.0.sheets.name
    }

    /// The map that is played when none is named, as [`Map::load`](crate::Map::load) takes it.
    pub fn default_map(&self) -> String {
        self.0.sheets.setting("map").to_string()
    }

    /// The ruleset that [`Ruleset::sheets`] came from.
    pub(crate) fn from_sheets(sheets: Sheets) -> Result<Ruleset> {
        Loaded::checked(sheets, Vec::new()).map(Ruleset::from)
    }

    /// A file of loot tables on its own, whose items need not exist anywhere.
    pub(crate) fn of_loot_file(path: &Path) -> Result<Ruleset> {
        loot::read_alone(path)
    }

    /// The shipped rulesets, `classic` first and then from the smallest up.
    pub(crate) fn shipped() -> Vec<Ruleset> {
        static ALL: LazyLock<Vec<Ruleset>> = LazyLock::new(|| {
            let mut all: Vec<_> = assets::RULES
                .dirs()
                .map(RulesFolder::Shipped)
                .flat_map(Ruleset::read)
                .collect();
            all.sort_by_key(|ruleset| {
                (
                    ruleset.rules().legend.len(),
                    ruleset.rules().closing.is_some(),
                )
            });
            all
        });
        ALL.clone()
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// Its settings and tables, with nothing left to look up in a folder. They name no path.
    pub(crate) fn sheets(&self) -> Sheets {
        let mut sheets = self.0.sheets.clone();
        sheets
            .settings
            .retain(|key, _| key != "map" || !Path::new(&self.default_map()).is_file());
        sheets
    }

    /// The SHA-256 of the values that decide play, in hex. Names and the weights of built-in bots are not among them.
    pub(crate) fn fingerprint(&self) -> &str {
        &self.0.fingerprint
    }

    /// An error for each effect that cannot act where it is written. A ruleset that has some can still be played.
    pub(crate) fn check_effects(&self) -> Result<()> {
        Error::gather(self.0.idle.iter().cloned())
    }

    /// How many rows each table that has any holds.
    pub(crate) fn table_sizes(&self) -> Vec<(&'static str, usize)> {
        let sizes = schema::TABLES
            .iter()
            .map(|table| (table.name, self.0.sheets.rows(table).len()));
        sizes.filter(|&(_, rows)| rows > 0).collect()
    }

    /// Writes a copy to edit into a new folder. Returns the names of its files.
    pub(crate) fn export(&self, folder: &Path) -> Result<Vec<String>> {
        export::write(&self.sheets(), folder)
    }
}

impl Loaded {
    fn checked(mut sheets: Sheets, mut errors: Vec<Error>) -> Result<Loaded> {
        sheets.tidy(&mut errors);
        let (rules, idle) = compile::compile(&sheets, &mut errors);
        if serde_json::to_vec(&sheets).is_ok_and(|json| json.len() > LARGEST) {
            let message = format!(
                "the ruleset `{}` is over the limit of {} MiB in all",
                sheets.name,
                LARGEST >> 20
            );
            errors
                .push(Error::new(message).help("remove rows: every replay carries a copy of them"));
        }
        if errors.len() > MAX_ERRORS {
            errors.truncate(MAX_ERRORS);
            errors.push(
                Error::new("there are more mistakes")
                    .help(format!("mend these {MAX_ERRORS} to see them")),
            );
        }
        Error::gather(errors)?;
        let fingerprint = hex::encode(Sha256::digest(sheets.encode()));
        Ok(Loaded {
            rules,
            sheets,
            fingerprint,
            idle,
            layers: Layers::default(),
            flaws: Vec::new(),
        })
    }
}

impl Rules {
    pub(crate) fn item(&self, id: &str) -> Option<Ref<Item>> {
        self.items.find(|item| &*item.id == id)
    }

    /// Whether players have gold, XP and a bag.
    pub(crate) fn has_belongings(&self) -> bool {
        !self.items.is_empty() || !self.levels.is_empty()
    }

    /// Whether there is more to the standing of a player than `stats` and its own creature's record tell.
    pub(crate) fn has_scoreboard(&self) -> bool {
        self.places != Figure::USUAL || self.goal > 0 || self.respawn > 0 || self.sight > 0
    }

    pub(crate) fn feature(&self, symbol: u8) -> Option<Feature> {
        self.legend
            .iter()
            .find(|&&(own, _)| own == symbol)
            .map(|&(_, feature)| feature)
    }

    pub(crate) fn symbol(&self, feature: Feature) -> Option<u8> {
        self.legend
            .iter()
            .find(|&&(_, own)| own == feature)
            .map(|&(symbol, _)| symbol)
    }

    pub(crate) fn tag_names(&self, tags: Tags) -> impl Iterator<Item = &Id> {
        self.tags
            .iter()
            .enumerate()
            .filter(move |(bit, _)| tags.meets(Tags(1 << bit)))
            .map(|(_, id)| id)
    }
}
