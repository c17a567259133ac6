//! Effects, and the triggers that fire them.
//!
//! Triggers cannot chain without end: only a blow fires `on_hit` and `on_hurt`, only an ability strikes, summons or
//! revives, only a command sets off an ability, and a creature falls once between revivals. Areas and
//! traps that throw are counted, in `chain_left`.

use super::blow::scale;
use super::creature::Wait;
use super::event::Event;
use super::{Game, Who};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{
    Ability, Area, Asset, Damage, Effect, EffectKind, Id, Ref, Stat, Trigger,
};
use crate::support::rng::Dice;

/// The most EP that effects can give a creature, or take from its next turn.
const MAX_EP: i32 = 1000;

/// What is behind a wound or an effect.
#[derive(Clone, Copy)]
pub(super) struct Cause<'a> {
    /// The trap, status, item or ability. Without one, it is a blow.
    pub(super) what: Option<&'a Id>,
    /// Who gets the credit.
    pub(super) by: Option<Who>,
    /// A trap's harm never counts as damage taken.
    pub(super) trap: bool,
    /// An ability's harm is scaled by its caster's `damage_out`, and is a hit to the target's gauges.
    pub(super) ability: bool,
    /// Where a victim's belongings land, if not where it falls.
    pub(super) spill: Option<Cell>,
    /// The way in which a creature came into a trap or terrain, which throws it onward.
    pub(super) heading: Option<Direction>,
}

impl<'a> Cause<'a> {
    pub(super) const NOBODY: Cause<'static> = Cause {
        what: None,
        by: None,
        trap: false,
        ability: false,
        spill: None,
        heading: None,
    };

    pub(super) fn of(what: &'a Id, by: Who) -> Cause<'a> {
        Cause {
            what: Some(what),
            by: Some(by),
            ..Cause::NOBODY
        }
    }
}

impl Game {
    /// Fires the effects that `owner` has for `trigger`, at `other`.
    pub(super) fn fire(&mut self, trigger: Trigger, owner: Who, other: Who) {
        if !self.rules().has_triggers
            || self.creatures[owner]
                .perks(self.rules())
                .all(|perks| perks.on(trigger).is_empty())
        {
            return;
        }
        let ruleset = self.ruleset.clone();
        let (rules, creature) = (ruleset.rules(), &self.creatures[owner]);
        let innate = creature
            .innate_perks(rules, |_| true)
            .map(|perks| (perks, Cause::of(&perks.id, owner)));
        let held = creature.statuses.iter().map(|held| {
            let perks = &rules.statuses[held.status].perks;
            let own = Cause::of(&perks.id, owner);
            // What a status does to its bearer each turn is the doing of whoever gave it.
            (
                perks,
                if trigger == Trigger::Turn {
                    Cause {
                        by: held.from,
                        trap: held.from_trap,
                        ..own
                    }
                } else {
                    own
                },
            )
        });
        for (perks, cause) in innate.chain(held).collect::<Vec<_>>() {
            self.inflict(perks.on(trigger), owner, other, &cause);
        }
    }

    /// Applies `effects` in order to `target`, or to `owner` where they say `self`. Only `revive` touches the dead.
    pub(super) fn inflict(
        &mut self,
        effects: &[Effect],
        owner: Who,
        target: Who,
        cause: &Cause<'_>,
    ) {
        for effect in effects {
            let (who, other) = if effect.on_self {
                (owner, target)
            } else {
                (target, owner)
            };
            match effect.area {
                None => self.befall(effect, who, other, cause),
                Some(area) if self.may_chain() => {
                    for near in self.within(area, who) {
                        match effect.deed {
                            EffectKind::Push(_) if near != who => self.befall(
                                effect,
                                near,
                                who,
                                &Cause {
                                    heading: None,
                                    ..*cause
                                },
                            ),
                            EffectKind::Strike(_) if near == owner => {}
                            _ => self.befall(
                                effect,
                                near,
                                if near == who { other } else { owner },
                                cause,
                            ),
                        }
                    }
                }
                Some(_) => {}
            }
        }
    }

    fn befall(&mut self, effect: &Effect, who: Who, other: Who, cause: &Cause<'_>) {
        let creature = &mut self.creatures[who];
        let applies = creature.is_alive() != matches!(effect.deed, EffectKind::Revive(_));
        if applies && creature.secrets.dice.effects.chance(effect.chance) {
            self.perform(effect.deed, who, other, cause);
        }
    }

    /// Those in an `area` about `middle`, in turn order. The middle is last, so that it has not yet been moved.
    fn within(&self, area: Area, middle: Who) -> Vec<Who> {
        let at = self.creatures[middle].at;
        let is_near = |&who: &Who| {
            let cell = self.creatures[who].at;
            who != middle
                && self.ground.grid.distance(at, cell) <= area.radius
                && self.ground.in_sight(at, cell)
        };
        self.order
            .iter()
            .copied()
            .filter(is_near)
            .chain((!area.spares_middle).then_some(middle))
            .collect()
    }

    /// Counts a link of a chain, unless that is at its end.
    pub(super) fn may_chain(&mut self) -> bool {
        self.chain_left
            .checked_sub(1)
            .map(|left| self.chain_left = left)
            .is_some()
    }

    /// Does `deed` to `who`. `other` is the other party, or `who` again if there is none.
    fn perform(&mut self, deed: EffectKind, who: Who, other: Who, cause: &Cause<'_>) {
        match deed {
            EffectKind::Kill => self.kill(who, cause),
            EffectKind::Harm(damage) => self.harm(who, damage, cause),
            EffectKind::Heal(amount) => {
                let amount = i64::from(amount) + i64::from(self.stat(who, Stat::HEAL_BONUS));
                self.heal(who, scale(amount, self.stat(who, Stat::HEALING)) as u32);
            }
            EffectKind::Shift(gauge, by) => self.shift_aloud(who, gauge, by),
            EffectKind::Apply(status, turns) => {
                self.give_status(who, status, turns, Some(other), cause)
            }
            EffectKind::Cure(status) => self.end_statuses(who, |held| held.status == status),
            EffectKind::Push(cells) => self.knock(who, other, cells, cause),
            EffectKind::Grant(asset, by) => self.grant(who, asset, by),
            EffectKind::Teleport(destination) => self.teleport(who, destination),
            EffectKind::Reset(ability) => self.reset(who, ability),
            EffectKind::Reload => self.reload(who),
            EffectKind::Repair(wear) => self.repair(who, wear),
            EffectKind::Strike(power) if self.creatures[other].is_alive() => {
                self.strike(other, who, power)
            }
            EffectKind::Strike(_) => {}
            EffectKind::Summon(template) => self.summon(cause.by.unwrap_or(who), who, template),
            EffectKind::Revive(percent) => self.revive(other, who, percent),
        }
    }

    /// EP that comes between a creature's turns is for its next one. A loss of XP takes no level.
    fn grant(&mut self, who: Who, asset: Asset, by: i32) {
        let (is_its_turn, creature) = (who == self.acting(), &mut self.creatures[who]);
        let (amount, most) = match asset {
            Asset::Xp if !creature.is_player() => return,
            Asset::Xp if by > 0 => return self.gain_xp(who, by as u32),
            Asset::Xp => (&mut creature.secrets.xp, u32::MAX),
            Asset::Gold => (&mut creature.secrets.gold, u32::MAX),
            Asset::Ep if is_its_turn => (&mut creature.ep, MAX_EP as u32),
            Asset::Ep => {
                creature.ep_owed = (creature.ep_owed + by).clamp(-MAX_EP, MAX_EP);
                let value = creature.turn_ep(self.ruleset.rules());
                return self.tell(|game| Event::Grant {
                    id: game.id(who),
                    what: Id::new("next_ep"),
                    change: by,
                    value,
                });
            }
        };
        let value = amount.saturating_add_signed(by).min(most.max(*amount));
        let change = (i64::from(value) - i64::from(std::mem::replace(amount, value))) as i32;
        if change != 0 {
            self.tell(|game| Event::Grant {
                id: game.id(who),
                what: Id::new(asset.as_ref()),
                change,
                value,
            });
        }
    }

    fn reset(&mut self, who: Who, only: Option<Ref<Ability>>) {
        for ability in self
            .rules()
            .abilities
            .all()
            .filter(|&ability| only.is_none_or(|only| only == ability))
        {
            if self.creatures[who].waits_for(Wait::Cooldown(ability)) > 0 {
                self.creatures[who].clock.stop(Wait::Cooldown(ability));
                self.tell(|game| Event::Reset {
                    id: game.id(who),
                    ability: game.rules().abilities[ability].id.clone(),
                });
            }
        }
    }

    fn harm(&mut self, who: Who, harm: Damage, cause: &Cause<'_>) {
        let roll = self.creatures[who]
            .secrets
            .dice
            .effects
            .between(harm.min, harm.max);
        let caster = cause
            .by
            .filter(|_| cause.ability)
            .map(|by| &self.creatures[by]);
        let damage = self.creatures[who].suffers(harm, roll, caster, self.rules());
        let damage = self.absorb(who, damage);
        let damage = self.wound(who, damage, None, cause);
        if damage == 0 {
            return;
        }
        self.tell(|game| {
            let (by, cause) = (
                cause.by.map(|by| game.id(by)),
                cause.what.cloned().unwrap_or_default(),
            );
            Event::Harm {
                id: game.id(who),
                cause,
                by,
                damage,
                hp: game.creatures[who].hp,
            }
        });
        self.after_wound(who, None, cause);
        if cause.ability && self.creatures[who].is_alive() {
            self.jolt_gauges(who);
        }
    }

    pub(super) fn heal(&mut self, who: Who, amount: u32) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let healed = amount.min(creature.max_hp(rules).saturating_sub(creature.hp));
        creature.hp += healed;
        if !creature.limbs.is_empty() {
            creature.heal_limbs(amount);
            creature.clamp(rules);
        }
        if healed > 0 {
            self.tell(|game| Event::Heal {
                id: game.id(who),
                amount: healed,
                hp: game.creatures[who].hp,
            });
        }
    }
}
