//! A fight reduced to what the search needs: a [`Position`] that is cheap to copy, in a [`Fight`] that stays put.
//!
//! Chance is not rolled. A blow takes its mean, and a creature that it may have killed lives on with a lower `life`.

use super::board::{SearchBoard, StepMap};
use crate::engine::ai::utility::worth;
use crate::engine::game::{Creature, Game};
use crate::engine::map::Cell;
use crate::engine::protocol::Verb;
use crate::engine::ruleset::{Ref, Rules, Stat, Trap};

/// All the players, and the nearest monsters.
pub(super) const MAX_FIGHTERS: usize = 12;
/// The champion's index among the fighters. Its rivals follow in the order of their next turns, and then the monsters.
pub(super) const ME: usize = 0;
/// A monster further off than this is only in the way.
const NEAR: u32 = 14;
/// The most rolls of a weapon that are sampled.
const ROLLS: u32 = 8;

/// What a fighter's turns change.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub(super) at: Cell,
    /// If it lives.
    pub(super) hp: f32,
    /// The chance that it lives.
    pub(super) life: f32,
    pub(super) dealt: f32,
    /// The round of its next turn.
    pub(super) next: u32,
}

pub(super) type Position = [Body; MAX_FIGHTERS];

pub(super) struct Fighter {
    /// Whether it comes before the champion in a round.
    pub(super) moves_first: bool,
    pub(super) max_hp: f32,
    pub(super) regen: f32,
    /// Of a turn begun wounded, and of one begun at full health.
    ep: [u32; 2],
    pub(super) move_cost: u32,
    pub(super) attack_cost: u32,
    /// More than any EP, if it does not push.
    pub(super) push_cost: u32,
    /// How near a foe has to be to wake it.
    pub(super) sight: u32,
    /// Its blow at the champion, and the champion's at it.
    blows: [ExpectedBlow; 2],
    /// Its mean damage to the champion in a turn, and the champion's to it.
    pub(super) fury: [f32; 2],
    /// By kind of trap, the HP that it loses there.
    falls: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct ExpectedBlow {
    pub(super) mean: f32,
    variance: f32,
    least: f32,
    most: f32,
}

pub(super) struct Fight<'a> {
    pub(super) board: &'a SearchBoard,
    pub(super) fighters: Vec<Fighter>,
    /// How many of the fighters are players.
    pub(super) players: usize,
    /// The cells of the creatures that are left out.
    crowd: Vec<Cell>,
    pub(super) rounds: u32,
    pub(super) calls: u32,
    /// Whether the match can reach its last round, where HP and then damage dealt decide.
    pub(super) on_points: bool,
}

impl Body {
    #[inline]
    pub(super) fn is_alive(&self) -> bool {
        self.life > 0.0
    }
}

impl ExpectedBlow {
    fn of(attacker: &Creature, target: &Creature, rules: &Rules) -> ExpectedBlow {
        let blow = attacker.blow(target, rules);
        let hits = if rules.commands.contains(&Verb::Attack) {
            blow.chance as f32 / 100.0
        } else {
            0.0
        };
        let (min, max) = (blow.weapon.min, blow.weapon.max);
        let gaps = (max - min).min(ROLLS);
        let rolls = (0..=gaps).map(|nth| blow.damage(min + (max - min) * nth / gaps.max(1)) as f32);
        let moment = |sum: f32| hits * sum / (gaps + 1) as f32;
        let (mean, square) = (
            moment(rolls.clone().sum()),
            moment(rolls.map(|damage| damage * damage).sum()),
        );
        let least = if hits == 1.0 {
            blow.damage(min) as f32
        } else {
            0.0
        };
        let most = if hits > 0.0 {
            blow.damage(max) as f32
        } else {
            0.0
        };
        ExpectedBlow {
            mean,
            variance: (square - mean * mean).max(0.01),
            least,
            most,
        }
    }

    /// The chance that `blows` of these take `hp`: exact if it is 0 or 1, and else a ramp in place of the bell curve.
    #[inline]
    pub(super) fn kills(&self, blows: u32, hp: f32) -> f32 {
        let blows = blows as f32;
        match () {
            () if blows * self.least >= hp => 1.0,
            () if blows * self.most < hp => 0.0,
            () => (0.5 + (blows * self.mean - hp + 0.5) / (3.0 * (blows * self.variance).sqrt()))
                .clamp(0.02, 0.95),
        }
    }

    /// How many of these take `hp` for certain.
    #[inline]
    pub(super) fn needed(&self, hp: f32) -> Option<u32> {
        (self.least > 0.0).then(|| (hp / self.least).ceil() as u32)
    }
}

impl Fighter {
    fn of(creature: &Creature, moves_first: bool, me: &Creature, rules: &Rules) -> Fighter {
        let stat = |stat| creature.stat(rules, stat) as u32;
        let cost = |verb, cost| {
            if rules.commands.contains(&verb) {
                stat(cost).max(1)
            } else {
                u32::MAX / 1024
            }
        };
        // What the champion has left of this turn's EP is about to be spent, not carried over.
        let ep = if creature.id == me.id {
            creature.fresh_ep(rules)
        } else {
            creature.turn_ep(rules)
        };
        let rested = stat(Stat::RESTED_EP) * creature.ep_percent / 100;
        let fall = |trap: &Trap| match trap.lethal {
            true => f32::INFINITY,
            false => worth::harm(&trap.effects, creature, rules) as f32 / 100.0,
        };
        let template = creature.template.filter(|_| !creature.is_player());
        let blows = [
            ExpectedBlow::of(creature, me, rules),
            ExpectedBlow::of(me, creature, rules),
        ];
        let fury = |attacker: &Creature, blow: ExpectedBlow| {
            (blow.mean + 0.1)
                * attacker.stat(rules, Stat::EP).max(1) as f32
                * attacker.ep_percent as f32
                / (100 * attacker.stat(rules, Stat::ATTACK_COST).max(1)) as f32
        };
        Fighter {
            moves_first,
            max_hp: creature.max_hp(rules) as f32,
            regen: stat(Stat::REGEN) as f32,
            ep: if creature.hp < creature.max_hp(rules) {
                [ep, ep + rested]
            } else {
                [ep.saturating_sub(rested), ep]
            },
            move_cost: cost(Verb::Move, Stat::MOVE_COST),
            attack_cost: cost(Verb::Attack, Stat::ATTACK_COST),
            push_cost: cost(Verb::Push, Stat::PUSH_COST),
            sight: template.map_or(u32::MAX, |template| rules.templates[template].sight),
            blows,
            fury: [fury(creature, blows[0]), fury(me, blows[1])],
            falls: rules.traps.iter().map(fall).collect(),
        }
    }

    /// The EP of a turn that it begins with `hp`.
    #[inline]
    pub(super) fn ep(&self, hp: f32) -> u32 {
        self.ep[usize::from(hp >= self.max_hp)]
    }

    /// Its HP once its next turn has begun.
    #[inline]
    pub(super) fn healed(&self, hp: f32) -> f32 {
        (hp + self.regen).min(self.max_hp)
    }

    #[inline]
    pub(super) fn fall(&self, trap: Ref<Trap>) -> f32 {
        self.falls[trap.index()]
    }
}

impl<'a> Fight<'a> {
    /// The fight of the player `id`, whose turn in `round` is being played in the imagined `game` or has just ended.
    pub(super) fn of(
        game: &Game,
        id: u32,
        round: u32,
        board: &'a SearchBoard,
    ) -> Option<(Fight<'a>, Position)> {
        let (rules, me, order) = (game.rules(), game.creature(id)?, game.player_order());
        let (earlier, later) = order.split_at(order.iter().position(|&own| own == id)?);
        let rivals = later[1..]
            .iter()
            .map(|&id| (id, round))
            .chain(earlier.iter().map(|&id| (id, round + 1)));
        let mut cast = vec![(me, round + 1)];
        cast.extend(rivals.filter_map(|(id, next)| {
            Some((game.creature(id).filter(|rival| rival.is_alive())?, next))
        }));
        let players = cast.len();

        let apart = |other: &Creature| board.grid.distance(me.at, other.at);
        let rest = game
            .creatures()
            .iter()
            .filter(|other| other.is_alive() && !other.is_player());
        let (mut monsters, mut crowd): (Vec<_>, Vec<_>) =
            rest.partition(|other| other.is_foe_of(me) && apart(other) <= NEAR);
        monsters.sort_by_key(|monster| apart(monster));
        crowd.extend(monsters.drain(monsters.len().min(MAX_FIGHTERS - players)..));
        cast.extend(monsters.into_iter().map(|monster| (monster, round)));

        let mut position = Position::default();
        for (body, &(creature, next)) in position.iter_mut().zip(&cast) {
            let life = f32::from(u8::from(creature.is_alive()));
            *body = Body {
                at: creature.at,
                hp: creature.hp as f32,
                life,
                dealt: creature.dealt as f32,
                next,
            };
        }
        let fight = Fight {
            board,
            fighters: cast
                .iter()
                .map(|(creature, _)| {
                    Fighter::of(creature, earlier.contains(&creature.id), me, rules)
                })
                .collect(),
            players,
            crowd: crowd.iter().map(|other| other.at).collect(),
            rounds: game.rounds(),
            calls: rules.calls,
            on_points: rules
                .closing
                .is_none_or(|closing| closing.end > game.rounds()),
        };
        Some((fight, position))
    }

    /// One of the two is the champion.
    #[inline]
    pub(super) fn blow(&self, attacker: usize, target: usize) -> &ExpectedBlow {
        if attacker == ME {
            &self.fighters[target].blows[1]
        } else {
            &self.fighters[attacker].blows[0]
        }
    }

    /// The other players that are alive.
    pub(super) fn rivals(&self, position: &Position) -> impl Iterator<Item = usize> {
        (1..self.players).filter(|&rival| position[rival].is_alive())
    }

    #[inline]
    pub(super) fn plays_again(&self, body: &Body) -> bool {
        body.is_alive() && body.next <= self.rounds
    }

    /// The round up to which a cell that closes catches `body` on it.
    #[inline]
    pub(super) fn horizon(&self, body: &Body) -> u32 {
        body.next.min(self.rounds)
    }

    pub(super) fn taken(&self, position: &Position) -> impl Iterator<Item = Cell> {
        let bodies = position[..self.fighters.len()]
            .iter()
            .filter(|body| body.is_alive());
        bodies.map(|body| body.at).chain(self.crowd.iter().copied())
    }

    /// Where `who`, whose turn it is, can walk for `ep`.
    pub(super) fn walks(&self, position: &Position, who: usize, ep: u32) -> StepMap {
        let Body { at, next, .. } = position[who];
        self.board.flood(
            at,
            self.taken(position),
            ep / self.fighters[who].move_cost,
            next - 1,
        )
    }

    /// Begins the turn of `who`, and gives its EP.
    pub(super) fn begin(&self, position: &mut Position, who: usize) -> u32 {
        let (body, fighter) = (&mut position[who], &self.fighters[who]);
        let ep = fighter.ep(body.hp);
        (body.hp, body.next) = (fighter.healed(body.hp), body.next + 1);
        ep
    }

    pub(super) fn strike(&self, position: &mut Position, who: usize, target: usize, blows: u32) {
        let (blow, hp) = (self.blow(who, target), position[target].hp);
        let damage = (blows as f32 * blow.mean).min(hp);
        position[who].dealt += damage;
        position[target].life *= 1.0 - blow.kills(blows, hp);
        position[target].hp = (hp - damage).max(1.0);
    }

    /// Springs `trap` under `who`, and gives the HP lost.
    pub(super) fn spring(&self, body: &mut Body, who: usize, trap: Ref<Trap>) -> f32 {
        let lost = self.fighters[who].fall(trap).min(body.hp);
        body.hp -= lost;
        if body.hp <= 0.0 {
            body.life = 0.0;
        }
        lost
    }
}
