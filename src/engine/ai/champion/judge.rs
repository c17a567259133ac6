//! What a position is worth without searching it: a guess at the champion's chance to win, from 0 to 1.
//!
//! Only operations that IEEE 754 rounds exactly are used, so every machine makes the same choice.

use super::position::{Body, Fight, MAX_FIGHTERS, ME, Position};
use crate::engine::protocol::Direction;

/// The share of the hit-and-run damage that foes threaten which it expects to take.
const STING_SHARE: f32 = 0.3;
/// The same after its last turn, when they have no answer to fear.
const LAST_STING_SHARE: f32 = 0.8;
/// The chance that a foe takes a kill that is there.
const TAKES_KILL: f32 = 0.95;
/// The chance to live where only several foes together can kill it.
const ESCAPES_GANG: f32 = 0.8;
/// What a monster's death adds.
const BOUNTY: f32 = 0.03;
/// What losing all its HP takes away, for the risks beyond the horizon.
const FRAILTY: f32 = 0.15;
/// The turns of healing that count as HP in a fight.
const RECOVERY: f32 = 6.0;
/// Its lead over a rival of equal strength.
const CONFIDENCE: f32 = 0.15;
/// The weight of HP times damage in that lead.
const STRENGTH: f32 = 1.0;
/// The share of its HP by which each round that is left, up to 50, blurs a lead in damage dealt.
const DRIFT: f32 = 0.018;
/// The weight of the standings at any time.
const POINTS: f32 = 2.0;
/// What the last round adds to that weight.
const FINAL_POINTS: f32 = 25.0;

/// What one fighter can do to another in its next turn, if nobody is in the way.
#[derive(Clone, Copy, Default)]
pub(super) struct Prospect {
    /// The chance of a kill.
    pub(super) kill: f32,
    /// The damage if it holds nothing back.
    pub(super) damage: f32,
    /// The damage if it keeps the EP to step out of reach of a deadly answer.
    pub(super) sting: f32,
}

impl Fight<'_> {
    pub(super) fn threat(
        &self,
        position: &Position,
        who: usize,
        target: usize,
    ) -> Option<Prospect> {
        let (body, victim, fighter) = (&position[who], &position[target], &self.fighters[who]);
        let far = self
            .board
            .from(body.at)
            .steps(victim.at)
            .filter(|&far| far <= fighter.sight && self.plays_again(body))?;
        let ep = fighter.ep(body.hp);
        let spare = ep
            .checked_sub(far.saturating_sub(1).saturating_mul(fighter.move_cost))
            .filter(|&spare| spare > 0)?;
        let (blow, blows) = (self.blow(who, target), |ep: u32| {
            (ep / fighter.attack_cost).min(self.calls)
        });
        let mut threat = Prospect {
            kill: blow.kills(blows(spare), victim.hp),
            damage: 0.0,
            sting: 0.0,
        };
        threat.damage = blows(spare) as f32 * blow.mean;
        if who >= self.players {
            return Some(Prospect {
                sting: threat.damage,
                ..threat
            });
        }
        let retreat = self
            .gap(position, who, target)
            .saturating_mul(fighter.move_cost);
        threat.sting = blows(spare.saturating_sub(retreat)) as f32 * blow.mean;
        if self.board.brink(victim.at) <= spare / fighter.push_cost {
            let fall = Direction::ALL
                .into_iter()
                .filter_map(|way| self.fall(position, who, target, way, ep));
            let fall = fall.fold(0.0, f32::max);
            threat = Prospect {
                kill: if fall >= victim.hp { 1.0 } else { threat.kill },
                ..threat
            };
            threat.damage = threat.damage.max(fall.min(victim.hp));
        }
        Some(threat)
    }

    /// The steps that `who` has to back off from `target`, once it has struck it, to outlast the answer.
    #[inline]
    fn gap(&self, position: &Position, who: usize, target: usize) -> u32 {
        if !self.plays_again(&position[target]) {
            return 0;
        }
        let (hp, foe) = (
            self.fighters[who].healed(position[who].hp),
            &self.fighters[target],
        );
        let survived = ((hp - 0.5) / self.blow(target, who).mean) as u32;
        (foe.ep(0.0) + 1)
            .saturating_sub(survived.saturating_add(1).saturating_mul(foe.attack_cost))
            .div_ceil(foe.move_cost)
    }

    /// The HP that `target` loses if `who` can walk behind it and push it that `way` into a trap.
    fn fall(
        &self,
        position: &Position,
        who: usize,
        target: usize,
        way: Direction,
        ep: u32,
    ) -> Option<f32> {
        let (board, fighter, victim) = (self.board, &self.fighters[who], &position[target]);
        let (field, stand) = (
            board.from(position[who].at),
            board.grid.step(victim.at, way.opposite()),
        );
        let mut steps = field.steps(stand)?;
        if Some(steps) > field.steps(victim.at) {
            let around = Direction::ALL.into_iter().filter(|&side| side != way);
            steps = 1 + around
                .filter_map(|side| field.steps(board.grid.step(stand, side)))
                .min()?;
        }
        let cells = ep.checked_sub(steps.saturating_mul(fighter.move_cost))? / fighter.push_cost;
        let (mut at, horizon) = (victim.at, self.horizon(victim));
        let mut line = (0..cells).map(|_| {
            at = board.grid.step(at, way);
            at
        });
        let end = line.find(|&cell| !board.is_open(cell, horizon))?;
        Some(self.fighters[target].fall(board.trap(end, horizon)?))
    }

    /// The champion's body once the arena has closed on the cell where its turn ended.
    #[inline]
    pub(super) fn settled(&self, position: &Position) -> Body {
        let (mut me, horizon) = (position[ME], self.horizon(&position[ME]));
        if !self.board.is_open(me.at, horizon)
            && self.board.is_open(me.at, 0)
            && self.rivals(position).next().is_some()
            && let Some(trap) = self.board.trap(me.at, horizon)
        {
            self.spring(&mut me, ME, trap);
        }
        me
    }

    /// The worth of a position in which the champion's turn has just ended, allowing for all that its foes threaten.
    pub(super) fn glance(&self, position: &Position) -> f32 {
        let mut me = self.settled(position);
        let share = if self.plays_again(&me) {
            STING_SHARE
        } else {
            LAST_STING_SHARE
        };
        let (mut gains, mut worst, mut all, hp) = ([0.0; MAX_FIGHTERS], 0.0, 0.0, me.hp);
        for foe in 1..self.fighters.len() {
            let Some(threat) = self.threat(position, foe, ME) else {
                continue;
            };
            let life = position[foe].life;
            me.life *= 1.0 - TAKES_KILL * life * threat.kill;
            gains[foe] = share * life * threat.sting;
            me.hp -= gains[foe];
            (worst, all) = (threat.damage.max(worst), all + life * threat.damage);
        }
        if worst < hp && all >= hp {
            me.life *= ESCAPES_GANG;
        }
        me.hp = me.hp.max(0.5);
        self.outlook(position, &me, &gains)
    }

    /// The worth of a position if no blow is struck for a while. `gains` is added to the damage that each has dealt.
    pub(super) fn outlook(
        &self,
        position: &Position,
        me: &Body,
        gains: &[f32; MAX_FIGHTERS],
    ) -> f32 {
        let (mut chance, mut contested) = (me.life.max(1e-4), 0.0_f32);
        for rival in self.rivals(position) {
            let body = Body {
                dealt: position[rival].dealt + gains[rival],
                ..position[rival]
            };
            chance *= 1.0 - body.life * (1.0 - self.edge(me, rival, &body));
            contested = contested.max(body.life);
        }
        for (monster, fighter) in position.iter().zip(&self.fighters).skip(self.players) {
            let health = monster.life * monster.hp / fighter.max_hp;
            chance *= 1.0 + BOUNTY * (1.0 - health) * contested;
        }
        chance * (1.0 - FRAILTY * contested * (1.0 - me.hp / self.fighters[ME].max_hp))
    }

    /// The chance to finish above one rival: by outfighting it, or on points as the last round draws near.
    pub(super) fn edge(&self, me: &Body, rival: usize, body: &Body) -> f32 {
        let (mine, its) = (&self.fighters[ME], &self.fighters[rival]);
        let turns = |body: &Body| (self.rounds + 1).saturating_sub(body.next) as f32;
        let ours = (me.hp + RECOVERY * mine.regen) * its.fury[1];
        let (theirs, left) = ((body.hp + RECOVERY * its.regen) * its.fury[0], turns(me));
        let mut lead =
            (CONFIDENCE + STRENGTH * (ours - theirs) / (ours + theirs)) * left.min(8.0) / 8.0;
        if self.on_points {
            let hp = (me.hp + mine.regen * left).min(mine.max_hp)
                - (body.hp + its.regen * turns(body)).min(its.max_hp);
            // A tie is no win.
            let dealt = me.dealt - body.dealt - 0.5;
            let points = 2.0 * squash(hp, 0.5)
                + 0.6 * squash(dealt, mine.max_hp * (0.05 + left.min(50.0) * DRIFT));
            lead += points * (POINTS + FINAL_POINTS / (left + 1.0));
        }
        0.5 + 0.5 * squash(lead, 1.0)
    }
}

/// From -1 to 1, and half way there at `half`.
#[inline]
fn squash(value: f32, half: f32) -> f32 {
    value / (value.abs() + half)
}
