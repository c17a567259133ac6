//! The checked rows of statuses, abilities and limbs.

use strum::{AsRefStr, VariantArray};

use super::effect::Effect;
use super::rows::{Id, Ref};
use super::stat::Tags;
use super::things::{Gauge, Item, Perks};

/// Poison, stuns, shields, traits, diseases, ties and loans are all rows of this one kind.
#[derive(Clone, Debug)]
pub(crate) struct Status {
    pub(crate) id: Id,
    pub(crate) kind: StatusKind,
    /// For ever, if 0.
    pub(crate) turns: u32,
    pub(crate) blocks: Vec<Block>,
    /// In percent of its length, from its end.
    pub(crate) immunity: u32,
    /// In turns, from its start.
    pub(crate) cooldown: u32,
    /// Above 0 for a shield.
    pub(crate) absorbs: u32,
    pub(crate) holds: Vec<(Ref<Gauge>, u32)>,
    pub(crate) barred: Tags,
    pub(crate) weight: u64,
    /// To catch it from a bearer, and from nobody.
    pub(crate) chance: i32,
    pub(crate) random_chance: i32,
    pub(crate) spread: u32,
    pub(crate) cure: Option<Cure>,
    /// Without limit, if 0.
    pub(crate) uses: u32,
    pub(crate) lends: Option<Ref<Item>>,
    pub(crate) grows: Option<Ref<Limb>>,
    pub(crate) perks: Perks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum StatusKind {
    #[strum(serialize = "status")]
    Plain,
    Trait,
    Disease,
    Tie,
}

/// What a status keeps its bearer from using.
#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Block {
    Turn,
    Abilities,
    Ammo,
}

/// With at least `needs` of the gauge, a bearer is `progress` percent nearer to a cure each turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cure {
    pub(crate) gauge: Ref<Gauge>,
    pub(crate) needs: u32,
    pub(crate) progress: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Ability {
    pub(crate) id: Id,
    pub(crate) aim: Aim,
    pub(crate) ep: u32,
    pub(crate) costs: Vec<(Ref<Gauge>, u32)>,
    pub(crate) min_range: u32,
    pub(crate) max_range: u32,
    pub(crate) cooldown: u32,
    pub(crate) ammo: bool,
    pub(crate) effects: Vec<Effect>,
}

/// Whom an ability is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Aim {
    Foe,
    #[strum(serialize = "self")]
    Own,
    /// The caster, or another of its side.
    Ally,
    Fallen,
    /// It is not cast, but fires when its owner is attacked.
    Attacker,
}

#[derive(Clone, Debug)]
pub(crate) struct Limb {
    pub(crate) id: Id,
    pub(crate) hp: u32,
    pub(crate) armor: i32,
    pub(crate) weight: u64,
    pub(crate) trauma: Option<Ref<Status>>,
    pub(crate) perks: Perks,
}
