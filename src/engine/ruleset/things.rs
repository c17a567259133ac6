//! The checked rows of a ruleset's tables.

use serde::Serialize;
use strum::{AsRefStr, VariantArray};

use super::effect::Effect;
use super::loot::LootTable;
use super::powers::{Ability, Limb, Status};
use super::rows::{Id, Ref};
use super::stat::{Modifier, Stat, Tags};

/// What a creature gets from one source: its template, level, parts, limbs, gear, terrain or statuses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Perks {
    /// The source's id.
    pub(crate) id: Id,
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) tags: Tags,
    pub(crate) abilities: Vec<Ref<Ability>>,
    /// Indexed by [`Trigger`].
    pub(super) effects: [Vec<Effect>; 4],
}

/// A moment at which a creature's perks act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    Turn,
    Hit,
    Hurt,
    Defeat,
}

impl Trigger {
    pub(crate) const ALL: [Trigger; 4] =
        [Trigger::Turn, Trigger::Hit, Trigger::Hurt, Trigger::Defeat];

    pub(crate) fn column(self) -> &'static str {
        ["on_turn", "on_hit", "on_hurt", "on_defeat"][self as usize]
    }
}

impl Perks {
    pub(crate) fn on(&self, trigger: Trigger) -> &[Effect] {
        &self.effects[trigger as usize]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct DamageType {
    pub(crate) id: Id,
    pub(crate) resist: Ref<Stat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Damage {
    pub(crate) min: u32,
    pub(crate) max: u32,
    pub(crate) kind: Option<Ref<DamageType>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) id: Id,
    pub(crate) kind: Id,
    pub(crate) price: u32,
    pub(crate) rank: u32,
    pub(crate) level: u32,
    /// The most in one bag slot.
    pub(crate) stack: u32,
    /// The slots that take it; none, if it is not gear.
    pub(crate) slots: Vec<Ref<Slot>>,
    pub(crate) damage: Option<Damage>,
    pub(crate) on_use: Vec<Effect>,
    pub(crate) on_equip: Vec<Effect>,
    pub(crate) covers: Option<Ref<Slot>>,
    /// For ever, if 0.
    pub(crate) durability: u32,
    /// It uses none, if 0.
    pub(crate) ammo: u32,
    /// What each round of a reload takes from the bag.
    pub(crate) ammo_item: Option<Ref<Item>>,
    /// What it adds to its wearer's gauges.
    pub(crate) adds: Vec<(Ref<Gauge>, u32)>,
    pub(crate) perks: Perks,
}

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) id: Id,
    pub(crate) holds: Vec<Id>,
    pub(crate) host: Option<SlotBase>,
    /// The limb that armor in it protects.
    pub(crate) guards: Option<Ref<Limb>>,
}

/// What an upgrade's slot sits on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SlotBase {
    Slot(Ref<Slot>),
    Limb(Ref<Limb>),
}

#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    pub(crate) id: Id,
    pub(crate) max: Ref<Stat>,
    pub(crate) regen: Ref<Stat>,
    pub(crate) start_percent: u32,
    pub(crate) on_hurt: i32,
    pub(crate) thresholds: Vec<Threshold>,
}

/// A status that is held while a gauge is past a mark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threshold {
    /// Else it is held below the mark.
    pub(crate) over: bool,
    pub(crate) mark: u32,
    pub(crate) status: Ref<Status>,
}

impl Threshold {
    pub(crate) fn is_passed_by(&self, value: u32) -> bool {
        if self.over {
            value > self.mark
        } else {
            value < self.mark
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub(crate) id: Id,
    pub(crate) resist: Ref<Stat>,
    pub(crate) on_enter: Vec<Effect>,
    pub(crate) on_turn: Vec<Effect>,
    /// Above 0 for a shrine.
    pub(crate) refill: u32,
    pub(crate) perks: Perks,
}

#[derive(Clone, Debug)]
pub(crate) struct Trap {
    pub(crate) id: Id,
    pub(crate) effects: Vec<Effect>,
    /// Whether it kills for certain.
    pub(crate) lethal: bool,
}

/// A loot table, and how often a chest or a monster rolls it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hoard {
    pub(crate) table: Ref<LootTable>,
    pub(crate) rolls: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct ChestKind {
    pub(crate) id: Id,
    pub(crate) hoard: Option<Hoard>,
    /// Never, if 0.
    pub(crate) refill: u32,
    pub(crate) level: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Shop {
    pub(crate) id: Id,
    pub(crate) sells: Vec<Ref<Item>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) id: Id,
    pub(crate) damage: Option<Damage>,
    pub(crate) level: u32,
    pub(crate) xp: u32,
    pub(crate) hoard: Option<Hoard>,
    pub(crate) sight: u32,
    pub(crate) personality: Option<Ref<Personality>>,
    pub(crate) behaviour: Option<Ref<Behaviour>>,
    /// The power to generate parts for; none, if 0.
    pub(crate) power: i32,
    pub(crate) limbs: Vec<Ref<Limb>>,
    pub(crate) gear: Vec<Ref<Item>>,
    pub(crate) is_class: bool,
    pub(crate) perks: Perks,
}

#[derive(Clone, Debug)]
pub(crate) struct Behaviour {
    pub(crate) moods: Vec<Mood>,
    pub(crate) weights: Vec<u64>,
}

/// What a monster rolled to do this turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, AsRefStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Mood {
    Fight,
    Wander,
    Flee,
    Rest,
}

/// A piece of a generated monster.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) kind: PartKind,
    pub(crate) power: i32,
    pub(crate) weight: u64,
    pub(crate) hoard: Option<Hoard>,
    pub(crate) excludes: Vec<Ref<Part>>,
    pub(crate) perks: Perks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PartKind {
    Movement,
    Attack,
    Defense,
    Treasure,
    Buff,
    Flaw,
}

#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub(crate) xp: u32,
    /// Of this level and all below it.
    pub(crate) perks: Perks,
}

#[derive(Clone, Debug)]
pub(crate) struct Personality {
    pub(crate) id: Id,
    pub(crate) weights: Weights,
    pub(crate) class: Option<Ref<Template>>,
}

/// What a built-in bot cares for, 100 being neutral.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub(crate) struct Weights {
    pub(crate) explore: i32,
    pub(crate) equip: i32,
    pub(crate) attack: i32,
    pub(crate) scheme: i32,
    pub(crate) caution: i32,
}

impl Weights {
    /// The most that a ruleset allows.
    pub(crate) const HEAVIEST: i32 = 1000;
    pub(crate) const COLUMNS: [&str; 5] = ["explore", "equip", "attack", "scheme", "caution"];

    pub(crate) fn within_bounds(self) -> Weights {
        Weights::from_columns(
            self.columns()
                .map(|weight| weight.clamp(0, Weights::HEAVIEST)),
        )
    }

    pub(crate) fn columns(self) -> [i32; 5] {
        [
            self.explore,
            self.equip,
            self.attack,
            self.scheme,
            self.caution,
        ]
    }

    pub(crate) fn from_columns([explore, equip, attack, scheme, caution]: [i32; 5]) -> Weights {
        Weights {
            explore,
            equip,
            attack,
            scheme,
            caution,
        }
    }
}

/// What a character of a map places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Trap(Ref<Trap>),
    Chest(Ref<ChestKind>),
    Shop(Ref<Shop>),
    Monster(Ref<Template>),
    Terrain(Ref<Terrain>),
}

/// When the arena closes, and what into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Closing {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) trap: Ref<Trap>,
}
