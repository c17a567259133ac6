//! What a row of the tables does, in words.

use super::schema::{ABILITIES, CREATURES, GAUGES, STATS, STATUSES, TERRAIN};
use super::{
    Ability, Aim, Area, Block, Damage, Destination, Effect, EffectKind, Gauge, Item, Modifier,
    Names, Perks, Ref, Rules, Status, Terrain, Trigger, When,
};
use crate::support::text::{count, join, list};

/// Its words hold the designer's names, and so are not yet printable.
#[derive(Clone, Copy)]
pub(crate) struct Describer<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) names: &'a Names,
}

impl Describer<'_> {
    pub(crate) fn item(self, item: &Item) -> String {
        let own = [
            item.damage
                .map(|damage| format!("deals {}", self.damage(damage))),
            self.when("when used", &item.on_use),
            self.when("when equipped", &item.on_equip),
            (item.ammo > 0).then(|| format!("holds {}", count(item.ammo, "shot"))),
            item.ammo_item.map(|ammo| {
                format!(
                    "is loaded with {}",
                    self.names.any(&self.rules.items[ammo].id)
                )
            }),
            (!item.adds.is_empty())
                .then(|| format!("adds {} while worn", list(self.amounts(&item.adds), "and"))),
        ];
        let price = (item.price > 0).then(|| format!("worth {} gold", item.price));
        clauses(
            own.into_iter()
                .chain([Some(self.perks(&item.perks)), price]),
        )
    }

    pub(crate) fn status(self, status: &Status) -> String {
        let blocked = status.blocks.iter().map(|block| match block {
            Block::Turn => "loses its turns",
            Block::Abilities => "cannot cast",
            Block::Ammo => "cannot shoot",
        });
        clauses([
            Some(list(blocked, "and")),
            (status.absorbs > 0).then(|| format!("absorbs {} damage", status.absorbs)),
            status
                .lends
                .map(|item| format!("lends {}", self.names.any(&self.rules.items[item].id))),
            status
                .grows
                .map(|limb| format!("grows {}", self.names.any(&self.rules.limbs[limb].id))),
            Some(self.perks(&status.perks)),
            (status.spread > 0).then(|| "it is catching".to_owned()),
            (status.turns > 0).then(|| format!("lasts {}", count(status.turns, "turn"))),
        ])
    }

    pub(crate) fn ability(self, ability: &Ability) -> String {
        let gauges = self.amounts(&ability.costs);
        let aim = match ability.aim {
            Aim::Own => "on itself".to_owned(),
            Aim::Attacker => "on whoever attacks it".to_owned(),
            Aim::Ally => format!("on an ally within {}", count(ability.max_range, "cell")),
            aim => format!(
                "on a {} within {}",
                aim.as_ref(),
                count(ability.max_range, "cell")
            ),
        };
        clauses([
            self.when(&aim, &ability.effects),
            Some(format!(
                "costs {}",
                list(
                    [format!("{} EP", ability.ep)].into_iter().chain(gauges),
                    "and"
                )
            )),
            (ability.cooldown > 0)
                .then(|| format!("then waits {}", count(ability.cooldown, "turn"))),
        ])
    }

    pub(crate) fn terrain(self, terrain: &Terrain) -> String {
        clauses([
            self.when("on entering", &terrain.on_enter),
            self.when("each turn", &terrain.on_turn),
            Some(self.perks(&terrain.perks)),
            (terrain.refill > 0).then(|| format!("recovers in {}", count(terrain.refill, "round"))),
        ])
    }

    pub(crate) fn perks(self, perks: &Perks) -> String {
        let modifiers: Vec<String> = perks
            .modifiers
            .iter()
            .map(|modifier| self.modifier(modifier))
            .collect();
        let granted = perks
            .abilities
            .iter()
            .map(|&it| self.names.of(&ABILITIES, &self.rules.abilities[it].id));
        let granted =
            (!perks.abilities.is_empty()).then(|| format!("can cast {}", list(granted, "and")));
        let moments = [
            "each turn",
            "when it hits",
            "when it is hit",
            "when it falls",
        ];
        let triggers = Trigger::ALL
            .into_iter()
            .zip(moments)
            .map(|(trigger, moment)| self.when(moment, perks.on(trigger)));
        clauses(
            [Some(modifiers.join(", ")), granted]
                .into_iter()
                .chain(triggers),
        )
    }

    /// `when used: heals 20`, unless there are no `effects`.
    pub(crate) fn when(self, moment: &str, effects: &[Effect]) -> Option<String> {
        (!effects.is_empty()).then(|| {
            format!(
                "{moment}: {}",
                join(effects.iter().map(|it| self.effect(it)), ", ")
            )
        })
    }

    fn amounts(self, amounts: &[(Ref<Gauge>, u32)]) -> impl Iterator<Item = String> {
        let name = move |gauge| self.names.of(&GAUGES, &self.rules.gauges[gauge].id);
        amounts
            .iter()
            .map(move |&(gauge, amount)| format!("{amount} {}", name(gauge)))
    }

    fn effect(self, effect: &Effect) -> String {
        let Describer { rules, names } = self;
        let status = |status| names.of(&STATUSES, &rules.statuses[status].id);
        let deed = match effect.deed {
            EffectKind::Kill => "kills".to_owned(),
            EffectKind::Harm(damage) => format!("deals {}", self.damage(damage)),
            EffectKind::Heal(hp) => format!("heals {hp}"),
            EffectKind::Shift(gauge, by) => {
                format!("{by:+} {}", names.of(&GAUGES, &rules.gauges[gauge].id))
            }
            EffectKind::Apply(which, None) => format!("gives {}", status(which)),
            EffectKind::Apply(which, Some(turns)) => {
                format!("gives {} for {}", status(which), count(turns, "turn"))
            }
            EffectKind::Cure(which) => format!("cures {}", status(which)),
            EffectKind::Push(cells) => format!("throws {}", count(cells, "cell")),
            EffectKind::Grant(asset, by) => format!("{by:+} {}", asset.as_ref())
                .replace("xp", "XP")
                .replace("ep", "EP"),
            EffectKind::Teleport(Destination::Spawn) => "teleports to the spawn".to_owned(),
            EffectKind::Teleport(Destination::Next(pad)) => {
                format!(
                    "teleports to the next {}",
                    names.of(&TERRAIN, &rules.terrain[pad].id)
                )
            }
            EffectKind::Teleport(Destination::Within(cells)) => {
                format!("teleports up to {}", count(cells, "cell"))
            }
            EffectKind::Reset(None) => "makes all abilities ready".to_owned(),
            EffectKind::Reset(Some(ability)) => format!(
                "makes {} ready",
                names.of(&ABILITIES, &rules.abilities[ability].id)
            ),
            EffectKind::Reload => "reloads".to_owned(),
            EffectKind::Repair(wear) => format!("repairs {wear}"),
            EffectKind::Strike(percent) => format!("strikes at {percent}%"),
            EffectKind::Summon(template) => format!(
                "summons {}",
                names.of(&CREATURES, &rules.templates[template].id)
            ),
            EffectKind::Revive(percent) => format!("raises with {percent}% of its HP"),
        };
        let whom = match effect.area {
            Some(Area {
                radius,
                spares_middle,
            }) => {
                format!(
                    " (all{} within {})",
                    if spares_middle { " others" } else { "" },
                    count(radius, "cell")
                )
            }
            None if effect.on_self => " (itself)".to_owned(),
            None => String::new(),
        };
        let chance = if effect.chance < 100 {
            format!(" at a {}% chance", effect.chance)
        } else {
            String::new()
        };
        format!("{deed}{whom}{chance}")
    }

    fn damage(self, Damage { min, max, kind }: Damage) -> String {
        let range = if min == max {
            min.to_string()
        } else {
            format!("{min}–{max}")
        };
        kind.map_or(format!("{range} damage"), |kind| {
            format!("{range} {} damage", self.rules.damage_types[kind].id)
        })
    }

    fn modifier(self, modifier: &Modifier) -> String {
        let mut words = self
            .names
            .of(&STATS, &self.rules.stats[modifier.stat].id)
            .replace('_', " ");
        words.extend((modifier.extra != 0).then(|| format!(" {:+}", modifier.extra)));
        words.extend((modifier.percent != 0).then(|| format!(" {:+}%", modifier.percent)));
        match modifier.when {
            When::Always => words,
            When::Against(tags) => {
                format!("{words} against {}", list(self.rules.tag_names(tags), "or"))
            }
            When::Bearing(tags) => format!("{words} if {}", list(self.rules.tag_names(tags), "or")),
        }
    }
}

fn clauses(all: impl IntoIterator<Item = Option<String>>) -> String {
    join(
        all.into_iter()
            .flatten()
            .filter(|clause| !clause.is_empty()),
        "; ",
    )
}
