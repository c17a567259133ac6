//! The closed list of things that a potion, a trap, a status or a trigger can do.

use strum::{AsRefStr, EnumString};

use super::check::{Check, Mistake, amount, no_gold};
use super::powers::{Ability, Status};
use super::rows::Ref;
use super::schema::{ABILITIES, CREATURES, GAUGES, ITEMS, STATUSES, TERRAIN};
use super::things::{Damage, Gauge, Template, Terrain};
use crate::support::text::suggest;

/// Written `[30%] [self] [area 2] deed`, with the first three in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Effect {
    pub(crate) chance: i32,
    /// Whether it falls on whoever causes it rather than on the target.
    pub(crate) on_self: bool,
    pub(crate) area: Option<Area>,
    pub(crate) deed: EffectKind,
}

/// Everybody near the one that an effect would fall on, unless a wall is between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    /// In cells, across plus down.
    pub(crate) radius: u32,
    /// Written `around`.
    pub(crate) spares_middle: bool,
}

/// What `gain` and `lose` can change besides a gauge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, AsRefStr, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Asset {
    Gold,
    Xp,
    Ep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// Where it began the match.
    Spawn,
    /// The next free cell of this terrain, in reading order.
    Next(Ref<Terrain>),
    /// A free cell, by chance, within a walk of this many.
    Within(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EffectKind {
    Kill,
    /// Damage that always lands, and that only a resist lessens.
    Harm(Damage),
    Heal(u32),
    Shift(Ref<Gauge>, i32),
    /// For the status's own number of turns, unless one is given.
    Apply(Ref<Status>, Option<u32>),
    Cure(Ref<Status>),
    /// Away from whoever causes it, by up to this many cells. A trap or terrain throws onward.
    Push(u32),
    Grant(Asset, i32),
    Teleport(Destination),
    /// Ends the cooldown of one ability, or of all.
    Reset(Option<Ref<Ability>>),
    Reload,
    Repair(u32),
    /// A blow that lands, at this percent of its damage. Like the next two, only an ability can have it.
    Strike(u32),
    Summon(Ref<Template>),
    /// Raises a fallen monster on the caster's side, with this percent of its HP.
    Revive(u32),
}

const FORMS: [(&str, &str); 17] = [
    ("kill", "kill"),
    ("harm", "harm 3-6 [type]"),
    ("heal", "heal 20"),
    ("gain", "gain GAUGE 15"),
    ("lose", "lose GAUGE 15"),
    ("apply", "apply STATUS [turns]"),
    ("cure", "cure STATUS"),
    ("push", "push 2"),
    (
        "teleport",
        "teleport spawn`, `teleport TERRAIN` or `teleport 5",
    ),
    ("reset", "reset [ABILITY]"),
    ("area", "[30%] [self] area 2 harm 5"),
    ("around", "[30%] [self] around 2 harm 5"),
    ("reload", "reload"),
    ("repair", "repair 10"),
    ("strike", "strike [150%]"),
    ("summon", "summon CREATURE"),
    ("revive", "revive 50%"),
];

impl Effect {
    pub(super) fn parse(text: &str, check: &Check<'_>) -> Result<Effect, Mistake> {
        let all: Vec<&str> = text.split([' ', ':']).collect();
        let (mut words, mut chance, mut on_self, mut area) = (&all[..], None, false, None);
        loop {
            words = match *words {
                [percent, ..] if percent.ends_with('%') && chance.is_none() => {
                    chance = Some(amount(&percent[..percent.len() - 1], 1..=100)? as i32);
                    &words[1..]
                }
                ["self", ..] if !on_self => {
                    on_self = true;
                    &words[1..]
                }
                [shape @ ("area" | "around"), radius, _, ..] if area.is_none() => {
                    area = Some(Area {
                        radius: amount(radius, 1..=1024)?,
                        spares_middle: shape == "around",
                    });
                    &words[2..]
                }
                _ => break,
            };
        }
        Ok(Effect {
            chance: chance.unwrap_or(100),
            on_self,
            area,
            deed: EffectKind::parse(words, text, check)?,
        })
    }
}

impl EffectKind {
    fn parse(words: &[&str], text: &str, check: &Check<'_>) -> Result<EffectKind, Mistake> {
        let some = |word: &str| amount(word, 1..=super::MOST as u32);
        Ok(match *words {
            ["kill"] => EffectKind::Kill,
            ["harm", range] => EffectKind::Harm(damage(range, None, check)?),
            ["harm", range, kind] => EffectKind::Harm(damage(range, Some(kind), check)?),
            ["heal", hp] => EffectKind::Heal(some(hp)?),
            ["gain", what, by] => EffectKind::change(what, some(by)? as i32, check)?,
            ["lose", what, by] => EffectKind::change(what, -(some(by)? as i32), check)?,
            ["apply", status] => EffectKind::Apply(check.find(&STATUSES, status)?, None),
            ["apply", status, turns] => {
                EffectKind::Apply(check.find(&STATUSES, status)?, Some(some(turns)?))
            }
            ["cure", status] => EffectKind::Cure(check.find(&STATUSES, status)?),
            ["push", cells] => EffectKind::Push(amount(cells, 1..=1024)?),
            ["teleport", to] => EffectKind::Teleport(match check.find(&TERRAIN, to) {
                Ok(terrain) => Destination::Next(terrain),
                Err(_) if to == "spawn" => Destination::Spawn,
                Err(_) if to.starts_with(|c: char| c.is_ascii_digit()) => {
                    Destination::Within(amount(to, 1..=1024)?)
                }
                Err((message, help)) => {
                    return Err((
                        message,
                        format!("{help}; or write `spawn`, or a number of cells"),
                    ));
                }
            }),
            ["reset"] => EffectKind::Reset(None),
            ["reset", ability] => EffectKind::Reset(Some(check.find(&ABILITIES, ability)?)),
            ["reload"] => EffectKind::Reload,
            ["repair", wear] => EffectKind::Repair(some(wear)?),
            ["strike"] => EffectKind::Strike(100),
            ["strike", percent] => {
                EffectKind::Strike(amount(percent.trim_end_matches('%'), 1..=10_000)?)
            }
            ["summon", template] => EffectKind::Summon(check.find(&CREATURES, template)?),
            ["revive", percent] => {
                EffectKind::Revive(amount(percent.trim_end_matches('%'), 1..=100)?)
            }
            _ => {
                let verb = words.first().copied().unwrap_or_default();
                let help = match FORMS.iter().find(|(word, _)| *word == verb) {
                    Some((_, form)) => format!("write it as `{form}`"),
                    None => suggest(verb, FORMS.map(|(word, _)| word)),
                };
                return Err((format!("`{text}` is not an effect"), help));
            }
        })
    }

    /// A gauge called `gold`, say, goes before the purse.
    fn change(what: &str, by: i32, check: &Check<'_>) -> Result<EffectKind, Mistake> {
        match (check.find(&GAUGES, what), what.parse().ok()) {
            (Ok(gauge), _) => Ok(EffectKind::Shift(gauge, by)),
            (Err(_), Some(Asset::Gold)) if check.find::<()>(&ITEMS, "gold").is_err() => {
                Err(no_gold())
            }
            (Err(_), Some(asset)) => Ok(EffectKind::Grant(asset, by)),
            (Err((message, help)), None) => {
                Err((message, format!("{help}; or write `gold`, `xp` or `ep`")))
            }
        }
    }
}

fn damage(range: &str, kind: Option<&str>, check: &Check<'_>) -> Result<Damage, Mistake> {
    let (min, max) = range.split_once('-').unwrap_or((range, range));
    let min = amount(min, 0..=super::MOST as u32)?;
    let max = amount(max, min..=super::MOST as u32)?;
    Ok(Damage {
        min,
        max,
        kind: kind.map(|kind| check.damage_type(kind)).transpose()?,
    })
}
