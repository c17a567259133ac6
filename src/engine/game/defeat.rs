//! What follows a defeat: the drops, the XP, and the end of all that hung on the fallen.

use super::bag::Stack;
use super::effects::Cause;
use super::event::Event;
use super::loot::{Recall, Roller};
use super::{Game, Who};
use crate::engine::ruleset::{Hoard, Limb, Ref, StatusKind, Trigger};
use crate::support::rng::Stream;

impl Game {
    /// Follows a [`Game::wound`] to a creature that was alive: it falls, or it suffers its traumas.
    pub(super) fn after_wound(&mut self, who: Who, maimed: Option<Ref<Limb>>, cause: &Cause<'_>) {
        if self.creatures[who].is_alive() {
            self.traumatise(who, maimed, cause);
        } else {
            self.fall(who, 0, cause);
        }
    }

    /// Takes all the HP that `who` has left.
    pub(super) fn kill(&mut self, who: Who, cause: &Cause<'_>) {
        let lost = self.wound(who, u32::MAX, None, cause);
        self.fall(who, self.credited(who, cause).map_or(0, |_| lost), cause);
    }

    fn fall(&mut self, who: Who, credited: u32, cause: &Cause<'_>) {
        self.tell(|game| {
            let (by, at) = (
                cause.by.map(|by| game.id(by)),
                game.point(game.creatures[who].at),
            );
            Event::Death {
                id: game.id(who),
                cause: cause.what.cloned(),
                by,
                at,
                credited,
            }
        });
        if let Some(slayer) = self
            .credited(who, cause)
            .filter(|_| self.creatures[who].is_player())
        {
            self.creatures[slayer].kills += 1;
        }
        if let Some(by) = cause.by {
            self.fire(Trigger::Defeat, who, by);
        }
        self.leave_board(who, cause);
    }

    /// Drops all that `who` has, and rewards the player that slew a monster. A summon leaves nothing, and a player
    /// that will return keeps what it wears, and its traits.
    pub(super) fn leave_board(&mut self, who: Who, cause: &Cause<'_>) {
        let slayer = self
            .credited(who, cause)
            .filter(|&by| self.creatures[by].is_player());
        let (rules, creature) = (self.ruleset.rules(), &mut self.creatures[who]);
        let at = cause.spill.unwrap_or(creature.at);
        let returns = rules.respawn > 0 && creature.is_player() && !creature.conduct.forfeit;
        let mut left: Vec<Stack> = creature
            .gear
            .iter_mut()
            .filter(|_| !returns)
            .filter_map(Option::take)
            .collect();
        left.extend(creature.secrets.bag.empty());
        let purse = std::mem::take(&mut creature.secrets.gold);
        left.extend(
            rules
                .gold
                .filter(|_| purse > 0)
                .map(|gold| Stack::of(gold, purse)),
        );
        creature.statuses.retain(|held| {
            returns && held.turns == 0 && rules.statuses[held.status].kind == StatusKind::Trait
        });
        creature.limbs.truncate(
            creature
                .template
                .map_or(0, |template| rules.templates[template].limbs.len()),
        );
        creature.fell = self.round;
        if creature.master.is_none() {
            if let Some(template) = creature.template.filter(|_| !creature.is_player()) {
                left.extend(self.roll_drops(who, slayer));
                self.hand_out_shares(who, slayer);
                slayer
                    .into_iter()
                    .for_each(|slayer| self.gain_xp(slayer, self.rules().templates[template].xp));
            }
            left.into_iter().for_each(|stack| self.lay(who, at, stack));
        }
        for other in 0..self.creatures.len() {
            self.end_statuses(other, |held| held.tie == Some(who));
            if self.creatures[other].master == Some(who) && self.creatures[other].is_alive() {
                self.creatures[other].hp = 0;
                self.tell(|game| Event::Vanish { id: game.id(other) });
                self.leave_board(other, &Cause::NOBODY);
            }
        }
    }

    /// A monster's tables, rolled with its slayer's luck and memory.
    fn roll_drops(&mut self, who: Who, slayer: Option<Who>) -> Vec<Stack> {
        let (roller, hoards) = (self.roller(who, slayer), self.hoards(who));
        let rules = self.ruleset.rules();
        let (mut dice, mut nobody) = (
            self.creatures[who].secrets.dice.drops.clone(),
            Recall::default(),
        );
        let recall = slayer.map_or(&mut nobody, |slayer| {
            &mut self.creatures[slayer].secrets.recall
        });
        hoards
            .into_iter()
            .flat_map(|hoard| roller.roll(rules, hoard, recall, &mut dice))
            .collect()
    }

    /// Each other living player rolls a monster's tables too, and gets what its share of the damage entitles it to.
    fn hand_out_shares(&mut self, who: Who, slayer: Option<Who>) {
        if self.engine < 2 {
            return;
        }
        for player in (0..self.players).filter(|&player| Some(player) != slayer) {
            let roller = self.roller(who, Some(player));
            if roller.share == 0 || !self.creatures[player].is_alive() {
                continue;
            }
            let mut dice = Stream::new(
                self.seed,
                &format!("share {} {}", self.id(who), self.id(player)),
            );
            let hoards = self.hoards(who);
            let (rules, recall) = (
                self.ruleset.rules(),
                &mut self.creatures[player].secrets.recall,
            );
            let found: Vec<Stack> = hoards
                .into_iter()
                .flat_map(|hoard| roller.roll_share(rules, hoard, recall, &mut dice))
                .collect();
            found
                .iter()
                .for_each(|&stack| self.tell_of_drop(who, self.creatures[player].at, stack));
            self.take(player, found);
        }
    }

    /// A monster's own table, and those of its parts.
    fn hoards(&self, who: Who) -> Vec<Hoard> {
        let (rules, monster) = (self.rules(), &self.creatures[who]);
        let own = monster
            .template
            .and_then(|template| rules.templates[template].hoard);
        own.into_iter()
            .chain(
                monster
                    .parts
                    .iter()
                    .filter_map(|&part| rules.parts[part].hoard),
            )
            .collect()
    }

    /// The terms on which `player`, or nobody, rolls for the monster `who`.
    fn roller(&self, who: Who, player: Option<Who>) -> Roller {
        let monster = &self.creatures[who];
        let roller = Roller {
            source_level: monster.level,
            round: self.round,
            share: 0,
            ..Roller::default()
        };
        let Some(player) = player.map(|player| &self.creatures[player]) else {
            return roller;
        };
        let wounds = monster.secrets.wounds.iter();
        let own: u64 = wounds
            .clone()
            .filter(|(side, _)| *side == player.side)
            .map(|&(_, hp)| u64::from(hp))
            .sum();
        let all: u64 = wounds.map(|&(_, hp)| u64::from(hp)).sum();
        Roller {
            share: (own * 100 / all.max(1)) as u32,
            ..roller.with_stats_of(player, self.rules())
        }
    }

    pub(super) fn gain_xp(&mut self, who: Who, amount: u32) {
        if amount == 0 || !self.creatures[who].is_alive() {
            return;
        }
        self.tell(|game| Event::Xp {
            id: game.id(who),
            amount,
        });
        let (rules, player) = (self.ruleset.rules(), &mut self.creatures[who]);
        player.secrets.xp = player.secrets.xp.saturating_add(amount);
        let level = rules
            .levels
            .partition_point(|level| level.xp <= player.secrets.xp) as u32;
        if level > player.level {
            player.level = level;
            player.clamp(rules);
            self.tell(|game| Event::Level {
                id: game.id(who),
                level,
            });
        }
    }
}
