//! Statuses coming and going, and the shields among them.

use super::creature::{Creature, Held, Wait};
use super::effects::Cause;
use super::event::Event;
use super::limbs::LimbState;
use super::{Game, Who};
use crate::engine::ruleset::{Gauge, Id, Ref, Rules, Status, StatusKind};
use crate::support::rng::{Dice, Stream};

impl Creature {
    /// Whether it could be given `status` now.
    pub(crate) fn can_get(&self, status: Ref<Status>, rules: &Rules) -> bool {
        let row = &rules.statuses[status];
        let alike = |other: Ref<Status>| {
            other == status || (row.absorbs > 0 && rules.statuses[other].absorbs > 0)
        };
        // One that leaves an immunity cannot be renewed, or it would never end.
        let renewable = row.immunity == 0 && row.absorbs == 0;
        let has_room = |&(gauge, amount): &(Ref<Gauge>, u32)| {
            self.reserved(gauge, rules) + amount <= self.gauges[gauge.index()]
        };
        !self.tags(rules).meets(row.barred)
            && !self
                .waits()
                .any(|(wait, _)| matches!(wait, Wait::Immunity(other) if alike(other)))
            && (renewable || !self.statuses.iter().any(|held| alike(held.status)))
            && (self.has(status) || row.holds.iter().all(has_room))
    }

    /// How much of `gauge` its statuses hold.
    pub(super) fn reserved(&self, gauge: Ref<Gauge>, rules: &Rules) -> u32 {
        self.statuses
            .iter()
            .fold(0, |sum, held| sum.saturating_add(held.holds(gauge, rules)))
    }

    /// Gives a new player its seeded traits.
    pub(super) fn draw_constellation(&mut self, rules: &Rules, seed: u64) {
        for draw in 0..rules.constellation {
            let open = |(status, row): (Ref<Status>, &Status)| {
                row.kind == StatusKind::Trait && !self.has(status)
            };
            let weights: Vec<u64> = rules
                .statuses
                .refs()
                .map(|entry| if open(entry) { entry.1.weight } else { 0 })
                .collect();
            let drawn =
                Stream::new(seed, &format!("constellation {} {draw}", self.id)).weighted(&weights);
            let status = drawn.and_then(|index| rules.statuses.all().nth(index));
            self.statuses.extend(status.map(|status| Held {
                free: true,
                ..Held::new(status, 0, rules)
            }));
        }
    }
}

impl Held {
    pub(super) fn holds(&self, gauge: Ref<Gauge>, rules: &Rules) -> u32 {
        let holds = rules.statuses[self.status]
            .holds
            .iter()
            .filter(|&&(held, _)| held == gauge && !self.free);
        holds.map(|&(_, amount)| amount).sum()
    }
}

impl Game {
    /// For its own number of turns, unless `turns` says. A tie is to `other`, which must be another that is alive.
    pub(super) fn give_status(
        &mut self,
        who: Who,
        status: Ref<Status>,
        turns: Option<u32>,
        other: Option<Who>,
        cause: &Cause<'_>,
    ) {
        let (rules, row) = (self.rules(), &self.rules().statuses[status]);
        let is_tie = row.kind == StatusKind::Tie;
        let tie = other.filter(|&other| is_tie && other != who && self.creatures[other].is_alive());
        if !self.creatures[who].can_get(status, rules) || is_tie != tie.is_some() {
            return self.tell(|game| Event::Resist {
                id: game.id(who),
                status: game.status_id(status),
            });
        }
        let from = cause.by.map(|by| self.patron(by));
        let held = Held::new(status, turns.unwrap_or(row.turns), rules);
        self.put_on(
            who,
            Held {
                from,
                from_trap: cause.trap,
                tie,
                ..held
            },
        );
    }

    /// A status that is held already lasts the longer of its two lengths.
    pub(super) fn put_on(&mut self, who: Who, new: Held) {
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let row = &rules.statuses[new.status];
        match creature
            .statuses
            .iter_mut()
            .find(|held| held.status == new.status)
        {
            Some(held) if held.turns == 0 || (new.turns != 0 && held.turns > new.turns) => return,
            Some(held) => *held = new,
            None => {
                creature.statuses.push(new);
                if let Some(limb) = row.grows {
                    // A new limb comes whole.
                    let before = creature.max_hp(rules);
                    creature.limbs.push(LimbState::new(limb));
                    creature.hp += creature.max_hp(rules).saturating_sub(before);
                }
            }
        }
        if let Some(more) = row.cooldown.checked_sub(1) {
            creature.clock.start(Wait::Immunity(new.status), more);
        }
        creature.clamp(rules);
        let turns = (new.turns > 0).then_some(new.turns);
        self.tell(|game| Event::Status {
            id: game.id(who),
            status: game.status_id(new.status),
            turns,
        });
    }

    /// Counts the turn that has ended against each status that it began under.
    pub(super) fn age_statuses(&mut self, who: Who) {
        self.end_statuses(who, |held| held.counting && held.turns == 1);
        for held in self.creatures[who]
            .statuses
            .iter_mut()
            .filter(|held| held.counting)
        {
            (held.turns, held.counting) = (held.turns.saturating_sub(1), false);
        }
    }

    pub(super) fn end_statuses(&mut self, who: Who, ends: impl Fn(&Held) -> bool) {
        while let Some(index) = self.creatures[who].statuses.iter().position(&ends) {
            let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
            let Held { status, length, .. } = creature.statuses.remove(index);
            let row = &rules.statuses[status];
            if let turns @ 1.. = (u64::from(length) * u64::from(row.immunity) / 100) as u32 {
                creature.clock.start(Wait::Immunity(status), turns);
            }
            if let Some(grown) = creature
                .limbs
                .iter()
                .rposition(|member| Some(member.limb) == row.grows)
            {
                creature.limbs.remove(grown);
            }
            creature.clamp(rules);
            self.tell(|game| Event::StatusEnd {
                id: game.id(who),
                status: game.status_id(status),
            });
        }
    }

    /// Lets a shield take what it can of `damage`. Returns the rest.
    pub(super) fn absorb(&mut self, who: Who, damage: u32) -> u32 {
        let Some(shield) = self.creatures[who]
            .statuses
            .iter_mut()
            .find(|held| held.absorbs > 0 && damage > 0)
        else {
            return damage;
        };
        let taken = damage.min(shield.absorbs);
        shield.absorbs -= taken;
        let Held {
            status,
            absorbs: left,
            ..
        } = *shield;
        self.tell(|game| Event::Absorb {
            id: game.id(who),
            status: game.status_id(status),
            damage: taken,
            left,
        });
        self.end_statuses(who, |held| held.status == status && left == 0);
        damage - taken
    }

    fn status_id(&self, status: Ref<Status>) -> Id {
        self.rules().statuses[status].id.clone()
    }
}
