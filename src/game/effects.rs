//! Effects, and the triggers that fire them.
//!
//! Triggers cannot chain without end: only a blow fires `on_hit` and `on_hurt`, only an ability strikes, summons or
//! revives, only a command sets off an ability, and a creature falls once between revivals.

use super::blow::scale;
use super::event::Event;
use super::{Game, Who};
use crate::map::Cell;
use crate::rng::Dice;
use crate::ruleset::{Damage, Deed, Effect, Id, Stat, Trigger};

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
}

impl<'a> Cause<'a> {
    pub(super) const NOBODY: Cause<'static> = Cause { what: None, by: None, trap: false, ability: false, spill: None };

    pub(super) fn of(what: &'a Id, by: Who) -> Cause<'a> {
        Cause { what: Some(what), by: Some(by), ..Cause::NOBODY }
    }
}

impl Game {
    /// Fires the effects that `owner` has for `trigger`, at `other`.
    pub(super) fn fire(&mut self, trigger: Trigger, owner: Who, other: Who) {
        if !self.rules().has_triggers
            || self.creatures[owner].perks(self.rules()).all(|perks| perks.on(trigger).is_empty())
        {
            return;
        }
        let ruleset = self.ruleset.clone();
        let (rules, creature) = (ruleset.rules(), &self.creatures[owner]);
        let innate = creature.innate_perks(rules).map(|perks| (perks, Cause::of(&perks.id, owner)));
        let held = creature.statuses.iter().map(|held| {
            let perks = &rules.statuses[held.status].perks;
            let own = Cause::of(&perks.id, owner);
            // What a status does to its bearer each turn is the doing of whoever gave it.
            (perks, if trigger == Trigger::Turn { Cause { by: held.from, trap: held.from_trap, ..own } } else { own })
        });
        for (perks, cause) in innate.chain(held).collect::<Vec<_>>() {
            self.inflict(perks.on(trigger), owner, other, &cause);
        }
    }

    /// Applies `effects` in order to `target`, or to `owner` where they say `self`. Only `revive` touches the dead.
    pub(super) fn inflict(&mut self, effects: &[Effect], owner: Who, target: Who, cause: &Cause<'_>) {
        for effect in effects {
            let (who, other) = if effect.on_self { (owner, target) } else { (target, owner) };
            let creature = &mut self.creatures[who];
            let applies = creature.is_alive() != matches!(effect.deed, Deed::Revive(_));
            if applies && creature.secrets.dice.effects.chance(effect.chance) {
                self.perform(effect.deed, who, other, cause);
            }
        }
    }

    /// Does `deed` to `who`. `other` is the other party, or `who` again if there is none.
    fn perform(&mut self, deed: Deed, who: Who, other: Who, cause: &Cause<'_>) {
        match deed {
            Deed::Kill => self.kill(who, cause),
            Deed::Harm(damage) => self.harm(who, damage, cause),
            Deed::Heal(amount) => self.heal(who, scale(amount.into(), self.stat(who, Stat::HEALING)) as u32),
            Deed::Shift(gauge, by) => self.shift_aloud(who, gauge, by),
            Deed::Apply(status, turns) => self.give_status(who, status, turns, Some(other), cause),
            Deed::Cure(status) => self.end_statuses(who, |held| held.status == status),
            Deed::Push(cells) => self.knock(who, other, cells, cause.by),
            Deed::Reload => self.reload(who),
            Deed::Repair(wear) => self.repair(who, wear),
            Deed::Strike(power) if self.creatures[other].is_alive() => self.strike(other, who, power),
            Deed::Strike(_) => {}
            Deed::Summon(template) => self.summon(cause.by.unwrap_or(who), who, template),
            Deed::Revive(percent) => self.revive(other, who, percent),
        }
    }

    fn harm(&mut self, who: Who, harm: Damage, cause: &Cause<'_>) {
        let roll = self.creatures[who].secrets.dice.effects.between(harm.min, harm.max);
        let caster = cause.by.filter(|_| cause.ability).map(|by| &self.creatures[by]);
        let damage = self.creatures[who].suffers(harm, roll, caster, self.rules());
        let damage = self.absorb(who, damage);
        let damage = self.wound(who, damage, None, cause);
        if damage == 0 {
            return;
        }
        self.tell(|game| {
            let (by, cause) = (cause.by.map(|by| game.id(by)), cause.what.cloned().unwrap_or_default());
            Event::Harm { id: game.id(who), cause, by, damage, hp: game.creatures[who].hp }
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
            self.tell(|game| Event::Heal { id: game.id(who), amount: healed, hp: game.creatures[who].hp });
        }
    }
}
