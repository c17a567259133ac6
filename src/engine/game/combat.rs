//! `ATTACK`, and wounds with who is credited for them.

use super::blow::{Party, Share};
use super::creature::Last;
use super::effects::Cause;
use super::event::{Event, Refusal};
use super::{Game, Who};
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Stat, Trigger};
use crate::support::rng::Dice;

impl Game {
    pub(super) fn attack(&mut self, who: Who, way: Direction) -> Result<Last, Refusal> {
        self.creatures[who].ep -= self.afford(who, Stat::ATTACK_COST)?;
        let at = self.ground.grid.step(self.creatures[who].at, way);
        let hit = match self.standing_on(at) {
            Some(target) => self
                .engage(who, target)
                .inspect(|()| self.strike(who, target, 100))
                .is_some(),
            None => {
                self.tell(|game| Event::Miss {
                    id: game.id(who),
                    target: None,
                    at: game.point(at),
                });
                false
            }
        };
        self.spend_round(who);
        Ok(if hit { Last::Hit } else { Last::Missed })
    }

    /// The start of any attack: the target's defensive abilities fire, and then the attacker rolls to hit. `Some` if it
    /// lands.
    pub(super) fn engage(&mut self, who: Who, target: Who) -> Option<()> {
        let places = |game: &Game| {
            [who, target].map(|one| (game.creatures[one].at, game.creatures[one].is_alive()))
        };
        let before = places(self);
        self.defend(target, who);
        let [(from, _), (at, _)] = before;
        let (rules, apart) = (self.ruleset.rules(), self.ground.grid.distance(from, at));
        let chance = if places(self) == before {
            self.creatures[who].aim(&self.creatures[target], apart, rules)
        } else {
            0
        };
        if self.creatures[who].secrets.dice.blows.chance(chance) {
            return Some(());
        }
        self.tell(|game| Event::Miss {
            id: game.id(who),
            target: Some(game.id(target)),
            at: game.point(at),
        });
        None
    }

    /// A blow that lands, at `power` percent of its damage.
    pub(super) fn strike(&mut self, who: Who, target: Who, power: u32) {
        let blow = self.creatures[who].blow(&self.creatures[target], self.rules());
        let roll = self.creatures[who]
            .secrets
            .dice
            .blows
            .between(blow.weapon.min, blow.weapon.max);
        let member = self.pick_limb(who, target);
        let limb = member.map(|member| self.creatures[target].limbs[member].limb);
        let blow = blow.landing(
            limb,
            power,
            &self.creatures[who],
            &self.creatures[target],
            self.rules(),
        );
        let dealt = blow.damage(roll);
        let is_plain = self.imagined || (dealt == roll && self.rules().items.is_empty());
        let mut sources = if is_plain {
            Vec::new()
        } else {
            blow.shares(
                roll,
                &self.creatures[who],
                &self.creatures[target],
                self.rules(),
            )
        };

        let cause = Cause {
            by: Some(who),
            ..Cause::NOBODY
        };
        let unshielded = self.absorb(target, dealt);
        let damage = self.wound(target, unshielded, member, &cause);
        let spared = [
            ("shield", dealt - unshielded, Party::Target),
            ("overkill", unshielded - damage, Party::Rules),
        ];
        for (source, less, party) in spared {
            sources.extend(
                (less > 0 && !is_plain).then(|| Share(source.to_owned(), -i64::from(less), party)),
            );
        }
        self.tell(|game| {
            let (hp, limb) = (
                game.creatures[target].hp,
                limb.map(|limb| game.rules().limbs[limb].id.clone()),
            );
            Event::Hit {
                id: game.id(who),
                target: game.id(target),
                damage,
                hp,
                limb,
                sources,
            }
        });

        let chance = if damage > 0 {
            self.stat(who, Stat::TRAUMA_CHANCE)
        } else {
            0
        };
        let maimed = limb.filter(|_| self.creatures[who].secrets.dice.blows.chance(chance));
        self.after_wound(target, maimed, &cause);
        self.fire(Trigger::Hit, who, target);
        if self.creatures[target].is_alive() {
            self.jolt_gauges(target);
            self.fire(Trigger::Hurt, target, who);
        }
        self.wear_out(who, target, limb);
    }

    /// Takes up to `damage` HP from `victim`, starting with the limb `member`, and keeps the scores. Returns the HP
    /// lost. The caller reports it, and then calls [`Game::after_wound`].
    pub(super) fn wound(
        &mut self,
        victim: Who,
        damage: u32,
        member: Option<usize>,
        cause: &Cause<'_>,
    ) -> u32 {
        let lost = damage.min(self.creatures[victim].hp);
        let credited = self.credited(victim, cause);
        let side = credited.map(|by| self.creatures[by].side);
        let creature = &mut self.creatures[victim];
        creature.hp -= lost;
        if !creature.limbs.is_empty() {
            creature.hurt_limbs(lost, member);
            creature.clamp(self.ruleset.rules());
        }
        if !cause.trap {
            creature.taken = creature.taken.saturating_add(lost);
        }
        if let Some(side) = side.filter(|_| !creature.is_player()) {
            match creature
                .secrets
                .wounds
                .iter_mut()
                .find(|(by, _)| *by == side)
            {
                Some((_, total)) => *total = total.saturating_add(lost),
                None => creature.secrets.wounds.push((side, lost)),
            }
        }
        if let Some(by) = credited {
            self.creatures[by].dealt = self.creatures[by].dealt.saturating_add(lost);
        }
        lost
    }

    /// Who scores for harm to `victim`: a summon's master in its place, and nobody against its own side.
    pub(super) fn credited(&self, victim: Who, cause: &Cause<'_>) -> Option<Who> {
        cause
            .by
            .map(|by| self.patron(by))
            .filter(|&by| self.creatures[by].is_foe_of(&self.creatures[victim]))
    }

    pub(super) fn patron(&self, who: Who) -> Who {
        self.creatures[who].master.unwrap_or(who)
    }
}
