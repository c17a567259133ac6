//! `CAST`, and the abilities that fire by themselves when their owner is attacked.

use std::ops::RangeInclusive;

use super::blow::scale;
use super::creature::{Creature, Held, Last, Wait};
use super::effects::Cause;
use super::event::{Event, Refusal};
use super::ground::{Ground, Tile};
use super::{Game, Who};
use crate::engine::map::Cell;
use crate::engine::protocol::{Target, Verb};
use crate::engine::ruleset::{Ability, Aim, Block, EffectKind, Gauge, Ref, Rules, Stat};

impl Creature {
    /// Each once, whatever the number of its sources.
    pub(crate) fn abilities(&self, rules: &Rules) -> Vec<Ref<Ability>> {
        if rules.abilities.is_empty() {
            return Vec::new();
        }
        let mut all: Vec<_> = self
            .perks(rules)
            .flat_map(|perks| perks.abilities.iter().copied())
            .collect();
        all.sort_by_key(|ability| ability.index());
        all.dedup();
        all
    }

    /// What `ability` takes from each of its gauges.
    pub(crate) fn costs(&self, ability: &Ability, rules: &Rules) -> Vec<(Ref<Gauge>, u32)> {
        let percent = self.stat(rules, Stat::ABILITY_COST);
        ability
            .costs
            .iter()
            .map(|&(gauge, amount)| (gauge, scale(amount.into(), percent) as u32))
            .collect()
    }

    /// Whether it could use an ability that it has, EP and target aside.
    pub(crate) fn can_use(&self, which: Ref<Ability>, rules: &Rules) -> Result<(), Refusal> {
        let ability = &rules.abilities[which];
        if [Block::Abilities, Block::Turn]
            .into_iter()
            .any(|what| self.blocker(what, rules).is_some())
        {
            Err(Refusal::Muted)
        } else if self.waits_for(Wait::Cooldown(which)) > 0 {
            Err(Refusal::Cooldown)
        } else if self
            .costs(ability, rules)
            .iter()
            .any(|&(gauge, amount)| self.gauges[gauge.index()] < amount)
        {
            Err(Refusal::Exhausted)
        } else if ability.ammo
            && self
                .wielded(rules)
                .is_none_or(|(_, worn)| rules.items[worn.item].ammo == 0)
        {
            Err(Refusal::NoAmmo)
        } else if ability.aim == Aim::Own
            && ability
                .effects
                .iter()
                .all(|it| it.deed == EffectKind::Reload)
            && self.lacks_rounds(rules)
        {
            Err(Refusal::NotInBag)
        } else {
            Ok(())
        }
    }

    /// The EP that casting `ability` costs it.
    pub(crate) fn casting_ep(&self, ability: &Ability, rules: &Rules) -> u32 {
        ability
            .ep
            .saturating_add_signed(self.stat(rules, Stat::ABILITY_EP))
    }

    /// The greatest range that `ability` has for it.
    pub(crate) fn range(&self, ability: &Ability, rules: &Rules) -> u32 {
        let more = if ability.max_range > rules.melee_range {
            self.stat(rules, Stat::RANGE)
        } else {
            0
        };
        ability.max_range.saturating_add_signed(more)
    }

    /// The distances at which it can use `ability`.
    pub(crate) fn reach(&self, ability: &Ability, rules: &Rules) -> RangeInclusive<u32> {
        ability
            .min_range
            .saturating_add_signed(self.stat(rules, Stat::MIN_RANGE))
            ..=self.range(ability, rules)
    }
}

impl Ground {
    /// Whether an ability with this `reach` reaches from one cell to another.
    pub(crate) fn reaches(&self, reach: &RangeInclusive<u32>, from: Cell, to: Cell) -> bool {
        reach.contains(&self.grid.distance(from, to)) && self.in_sight(from, to)
    }
}

impl Game {
    pub(super) fn cast(
        &mut self,
        who: Who,
        ability: &str,
        target: Option<Target>,
    ) -> Result<Last, Refusal> {
        let (rules, caster) = (self.rules(), &self.creatures[who]);
        let is_named = |&own: &Ref<Ability>| {
            &*rules.abilities[own].id == ability && rules.abilities[own].aim != Aim::Attacker
        };
        let which = caster
            .abilities(rules)
            .into_iter()
            .find(is_named)
            .ok_or(Refusal::UnknownAbility)?;
        let (aim, ep) = (
            rules.abilities[which].aim,
            caster.casting_ep(&rules.abilities[which], rules),
        );
        caster.can_use(which, rules)?;
        let left = caster.ep.checked_sub(ep).ok_or(Refusal::NoEp)?;
        let target = self.find_target(who, which, target)?;
        self.creatures[who].ep = left;
        let landed = self.perform_ability(who, which, target);
        Ok(if aim != Aim::Foe {
            Last::Done
        } else if landed {
            Last::Hit
        } else {
            Last::Missed
        })
    }

    /// Fires each of the target's defensive abilities that is ready and in range. They cost no EP and always land.
    pub(super) fn defend(&mut self, target: Who, attacker: Who) {
        for which in self.creatures[target].abilities(self.rules()) {
            let (rules, owner, foe) = (
                self.rules(),
                &self.creatures[target],
                &self.creatures[attacker],
            );
            let ability = &rules.abilities[which];
            if ability.aim == Aim::Attacker
                && owner.is_alive()
                && foe.is_alive()
                && owner.can_use(which, rules).is_ok()
                && self
                    .ground
                    .reaches(&owner.reach(ability, rules), owner.at, foe.at)
            {
                self.perform_ability(target, which, attacker);
            }
        }
    }

    /// Each ability that the creature to act could cast now, with each target that it could have.
    pub(super) fn casts(&self) -> Vec<(Ref<Ability>, Who)> {
        let (rules, who, caster) = (self.rules(), self.acting(), self.actor());
        let mut abilities = if self.allows(Verb::Cast) {
            caster.abilities(rules)
        } else {
            Vec::new()
        };
        abilities.retain(|&which| {
            caster.casting_ep(&rules.abilities[which], rules) <= caster.ep
                && caster.can_use(which, rules).is_ok()
        });
        abilities
            .into_iter()
            .flat_map(|which| self.targets(who, which).map(move |target| (which, target)))
            .collect()
    }

    fn targets(&self, who: Who, which: Ref<Ability>) -> impl Iterator<Item = Who> {
        let reach = self.creatures[who].reach(&self.rules().abilities[which], self.rules());
        (0..self.creatures.len()).filter(move |&target| {
            self.check_target(who, which, &reach, target).is_ok()
                && self.can_find(&self.creatures[who], &self.creatures[target])
        })
    }

    /// The creature that was named, or the first in that direction, or else the nearest that will do.
    fn find_target(
        &self,
        who: Who,
        which: Ref<Ability>,
        named: Option<Target>,
    ) -> Result<Who, Refusal> {
        let (grid, at, ability) = (
            self.ground.grid,
            self.creatures[who].at,
            &self.rules().abilities[which],
        );
        let target = match named {
            Some(Target::Creature(id)) => {
                self.creatures.iter().position(|creature| creature.id == id)
            }
            Some(Target::Toward(way)) => {
                let ahead = |&cell: &Cell| {
                    Some(grid.step(cell, way)).filter(|&next| self.ground.tiles[next] != Tile::Wall)
                };
                let is_on = |creature: &Creature, cell| {
                    creature.at == cell && creature.is_alive() != (ability.aim == Aim::Fallen)
                };
                let mut line = std::iter::successors(ahead(&at), ahead);
                line.find_map(|cell| {
                    self.creatures
                        .iter()
                        .position(|creature| is_on(creature, cell))
                })
            }
            None if matches!(ability.aim, Aim::Own | Aim::Ally) => Some(who),
            None => self
                .targets(who, which)
                .min_by_key(|&target| grid.distance(at, self.creatures[target].at)),
        };
        let is_known = |&target: &Who| self.can_find(&self.creatures[who], &self.creatures[target]);
        let target = target.filter(is_known).ok_or(Refusal::Nobody)?;
        self.check_target(
            who,
            which,
            &self.creatures[who].reach(ability, self.rules()),
            target,
        )
        .map(|()| target)
    }

    fn check_target(
        &self,
        who: Who,
        which: Ref<Ability>,
        reach: &RangeInclusive<u32>,
        target: Who,
    ) -> Result<(), Refusal> {
        let (ability, caster, other) = (
            &self.rules().abilities[which],
            &self.creatures[who],
            &self.creatures[target],
        );
        let fits = match ability.aim {
            Aim::Own => target == who,
            Aim::Foe => other.is_alive() && other.is_foe_of(caster),
            Aim::Ally => other.is_alive() && !other.is_foe_of(caster),
            Aim::Fallen => !other.is_alive() && target >= self.players,
            Aim::Attacker => false,
        };
        if !fits {
            return Err(Refusal::BadTarget);
        }
        if target != who && !self.ground.reaches(reach, caster.at, other.at) {
            return Err(Refusal::OutOfRange);
        }
        let has_room = ability.effects.iter().all(|effect| match effect.deed {
            EffectKind::Summon(_) => {
                self.may_enlist(who)
                    && self
                        .summoning_place(if effect.on_self { who } else { target })
                        .is_some()
            }
            EffectKind::Revive(_) => self.may_enlist(who) && self.is_vacant(other.at),
            _ => true,
        });
        if has_room {
            Ok(())
        } else {
            Err(Refusal::NoRoom)
        }
    }

    /// Pays all but the EP, and applies the effects. Tells whether it landed.
    fn perform_ability(&mut self, who: Who, which: Ref<Ability>, target: Who) -> bool {
        let ruleset = self.ruleset.clone();
        let ability = &ruleset.rules().abilities[which];
        self.tell(|game| Event::Cast {
            id: game.id(who),
            ability: ability.id.clone(),
            target: game.id(target),
        });
        if let Some(more) = ability.cooldown.checked_sub(1) {
            // Between its turns, the next one stands in for the present one.
            let more = more + u32::from(who != self.acting());
            self.creatures[who].clock.start(Wait::Cooldown(which), more);
        }
        self.pay_gauges(who, which);
        let landed = ability.aim != Aim::Foe || self.engage(who, target).is_some();
        if landed {
            self.inflict(
                &ability.effects,
                who,
                target,
                &Cause {
                    ability: true,
                    ..Cause::of(&ability.id, who)
                },
            );
        }
        if ability.ammo
            || ability
                .effects
                .iter()
                .any(|effect| matches!(effect.deed, EffectKind::Strike(_)))
        {
            self.spend_round(who);
        }
        self.count_use(who, which);
        landed
    }

    pub(super) fn pay_gauges(&mut self, who: Who, which: Ref<Ability>) {
        for (gauge, amount) in
            self.creatures[who].costs(&self.rules().abilities[which], self.rules())
        {
            self.shift_aloud(who, gauge, -(amount as i32));
        }
    }

    /// Takes a use off the status that grants the ability, unless another source grants it without limit.
    fn count_use(&mut self, who: Who, which: Ref<Ability>) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let sources = creature
            .perks(rules)
            .filter(|perks| perks.abilities.contains(&which))
            .count();
        let counts = |held: &&mut Held| {
            held.uses > 0 && rules.statuses[held.status].perks.abilities.contains(&which)
        };
        let mut counted: Vec<_> = creature.statuses.iter_mut().filter(counts).collect();
        if counted.len() == sources && sources > 0 {
            counted[0].uses -= 1;
            let (status, left) = (counted[0].status, counted[0].uses);
            self.end_statuses(who, |held| held.status == status && left == 0);
        }
    }
}
