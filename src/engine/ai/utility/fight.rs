//! Scorers for blows, trap pushes and closing in.

use super::choice::{Act, Choices, Goal};
use super::danger::{DEADLY, percent, risk_of};
use super::offense::{Offense, health};
use super::{Situation, pursue, roam, value, weigh};
use crate::engine::ai::stakes::has_objective;
use crate::engine::game::{Creature, Tile};
use crate::engine::map::Cell;
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{EffectKind, Figure, Ref, Stat, Trap};

/// The least odds at which a wary creature walks up to a foe and attacks. Odds are the share of the foe's HP that it can
/// take this turn, in percent of the share of its own that the reply takes.
const ODDS_TO_ATTACK: i32 = 130;
/// The least odds at which it goes on with a fight that it is already in.
const ODDS_TO_HOLD: i32 = 80;
const BEST_ODDS: i32 = 300;
/// The most steps to a foe that it considers.
const FURTHEST_TARGET: u32 = 40;
/// The gain of killing a player.
const KILL: i32 = 1000;
/// The pull of a rival that keeps out of the fight.
const BYSTANDER: i32 = 250;

/// A cell beside a foe, the way to face there, and the steps to it.
#[derive(Clone, Copy)]
struct Stand {
    cell: Cell,
    facing: Direction,
    steps: u32,
}

/// One foe, and how to get at it.
struct Duel<'a> {
    foe: &'a Creature,
    /// What the acting creature can do to the foe.
    mine: Offense,
    /// What the foe can do to the acting creature.
    theirs: Offense,
    stand: Stand,
}

/// The foe that draws it most.
struct Target {
    pull: i32,
    id: u32,
    stand: Cell,
}

/// Offers blows and pushes at each foe in reach, and proposes to close in on the foe that draws it most.
pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    let foes = now.view.others().filter(|other| other.is_foe_of(now.me));
    let mut foes: Vec<_> = foes
        .filter_map(|foe| Some((foe, nearest_stand(now, foe)?)))
        .collect();
    // The nearer of two equals wins, or it would turn round each time that it crossed the middle of the map.
    foes.sort_unstable_by_key(|(foe, stand)| (stand.steps, now.rank(foe.at)));
    let has_bystander = foes.iter().any(|(foe, _)| is_bystander(now, foe));

    let mut target: Option<Target> = None;
    for (foe, stand) in foes {
        let is_distraction = has_bystander && foe.is_player() && !is_bystander(now, foe);
        // The EP that it has now is about to be spent, so none of it is carried into the turns that it compares.
        let mine = Offense::of(now.me, foe, now.rules).with_ep(now.me.ep_income(now.rules));
        let theirs = Offense::of(foe, now.me, now.rules);
        let duel = Duel {
            foe,
            mine,
            theirs,
            stand,
        };
        if stand.steps * now.move_cost < now.me.ep {
            strike(now, &duel, is_distraction, choices);
            for way in now.quadrant.ways() {
                push_into_trap(now, foe, way, choices);
            }
        }

        let pull = if is_distraction {
            0
        } else if has_bystander && foe.is_player() {
            weigh(BYSTANDER - stand.steps as i32, now.weights.attack.min(100))
        } else {
            pull_of_foe(now, &duel)
        };
        if target.as_ref().is_none_or(|best| pull > best.pull) {
            target = Some(Target {
                pull,
                id: foe.id,
                stand: stand.cell,
            });
        }
    }
    if let Some(Target { pull, id, stand }) = target {
        roam::head_for(now, stand, pull, Goal::Stalk(id), choices);
    }
}

/// The gain of killing `foe`, before any weight.
pub(super) fn kill_gain(foe: &Creature) -> i32 {
    if foe.is_player() { KILL } else { KILL / 3 }
}

/// Whether `foe` would win on HP by keeping out of a fight that the others have been at for half the match.
fn is_bystander(now: &Situation<'_>, foe: &Creature) -> bool {
    now.view.round() * 2 > now.view.rounds()
        && foe.dealt * 8 < now.me.dealt
        && (now.rules.closing.is_none() && now.rules.places[0] == Figure::Hp)
        && (now.me.is_player() && foe.is_player())
        && foe.hp == foe.max_hp(now.rules)
        && now
            .view
            .others()
            .any(|other| other.is_player() && other.id != foe.id)
}

/// The best cell to strike `foe` from, unless it is too far.
fn nearest_stand(now: &Situation<'_>, foe: &Creature) -> Option<Stand> {
    let stands = now.quadrant.ways().into_iter().filter_map(|facing| {
        let cell = now.tile_cache.step(foe.at, facing.opposite());
        let steps = now.paths.steps(cell)?;
        Some(Stand {
            cell,
            facing,
            steps,
        })
    });
    let nearest = stands.min_by_key(|stand| (now.view.is_closing(stand.cell), stand.steps));
    nearest.filter(|stand| stand.steps <= FURTHEST_TARGET || is_bystander(now, foe))
}

/// The first command of a walk to `stand` that ends in `then`, and the calls that are left on arriving.
pub(super) fn approach(now: &Situation<'_>, stand: Cell, then: Act) -> (Act, u32) {
    match now.paths.route(now.tile_cache, stand) {
        Some(route) => (
            route.first_move(),
            now.view.calls_left().saturating_sub(route.legs),
        ),
        None => (then, now.view.calls_left()),
    }
}

/// The weight of fighting `foe`. Players are fought for the fight's sake, and monsters as much for what they drop.
fn appetite(now: &Situation<'_>, foe: &Creature) -> i32 {
    let usual = if now.hoards && !foe.is_player() {
        100
    } else {
        attack_weight(now, foe)
    };
    weigh(usual, pursue::appetite_percent(now, foe))
}

/// Its `attack` weight for a player, and the mean of `attack` and `explore` for a monster.
fn attack_weight(now: &Situation<'_>, foe: &Creature) -> i32 {
    if foe.is_player() {
        now.weights.attack
    } else {
        i32::midpoint(now.weights.attack, now.weights.explore)
    }
}

/// The EP and the calls that it has for blows, once it stands beside a foe.
#[derive(Clone, Copy)]
struct Budget {
    ep: u32,
    calls: u32,
}

impl Duel<'_> {
    /// The damage of as many blows as leave enough of `budget` to step `gap` cells away.
    fn damage(&self, budget: Budget, gap: u32) -> i64 {
        let blows = budget.ep.saturating_sub(gap * self.mine.move_cost) / self.mine.attack_cost;
        let calls = budget.calls.saturating_sub(u32::from(gap > 0));
        i64::from(blows.min(calls)) * self.mine.per_blow
    }

    /// The percent of the foe's HP that a whole turn of blows takes, and the percent of its own that the reply takes.
    fn exchange(&self, me: &Creature) -> (i32, i32) {
        let dealt = percent(self.mine.damage_after(0), health(self.foe));
        let reply = percent(self.theirs.damage_after(0), health(me));
        (dealt, reply)
    }
}

/// Offers a kill if the EP is there, and else as many blows as leave the EP to step out of reach of a deadly reply. With
/// a foe that only distracts it, it trades no blows.
fn strike(now: &Situation<'_>, duel: &Duel<'_>, is_distraction: bool, choices: &mut Choices) {
    let Duel { foe, stand, .. } = *duel;
    let (act, calls) = approach(now, stand.cell, Act::Attack(stand.facing));
    let ep = now.me.ep - stand.steps * now.move_cost;
    let most_damage = duel.damage(Budget { ep, calls }, 0);
    if most_damage == 0 {
        return;
    }
    let other_risk = now.danger.without(stand.cell, foe.id);
    if most_damage >= health(foe) {
        let gain = weigh(kill_gain(foe), appetite(now, foe));
        choices.offer(Goal::Kill(foe.id), act, now.score(gain, other_risk));
        return;
    }

    let budget = Budget {
        ep: ep.saturating_sub(pursue::ep_to_keep(now, stand.cell)),
        calls,
    };
    if is_distraction || duel.damage(budget, 0) == 0 {
        return;
    }
    if let Some((odds, reply_risk)) = hit_and_run(now, duel, budget) {
        let gain = weigh(odds.max(ODDS_TO_HOLD), appetite(now, foe));
        let score = now.score(gain, reply_risk.max(other_risk));
        choices.offer(
            Goal::Strike {
                target: foe.id,
                odds,
            },
            act,
            score,
        );
        return;
    }

    // Blows that cost it no safety are free.
    let steps_after_a_blow = if calls > 1 {
        ep.saturating_sub(duel.mine.attack_cost) / now.move_cost
    } else {
        0
    };
    let least_risk = now.danger.refuge(ep / now.move_cost).risk;
    if stand.steps == 0 && now.danger.refuge(steps_after_a_blow).risk == least_risk {
        let score = now.score(now.weights.attack.min(30), least_risk);
        choices.offer(Goal::LastStand(foe.id), act, score);
    }
}

/// The odds of striking and then stepping out of deadly reach, and the risk of the foe's reply. `None` if there is no EP
/// or room for that, or if the odds are too poor.
fn hit_and_run(now: &Situation<'_>, duel: &Duel<'_>, budget: Budget) -> Option<(i32, i32)> {
    let Duel {
        foe,
        mine,
        theirs,
        stand,
    } = *duel;
    let wary = now.weights.caution > 0;
    let is_beside = stand.steps == 0;

    // Once struck, the foe is no longer rested.
    let rested_ep = if foe.hp < foe.max_hp(now.rules) {
        0
    } else {
        foe.stat(now.rules, Stat::RESTED_EP) as u32
    };
    let theirs = theirs.with_ep(theirs.ep.saturating_sub(rested_ep));
    let gap = if wary {
        theirs.safe_gap(health(now.me))
    } else {
        0
    };
    let damage = duel.damage(budget, gap);

    // The danger was surveyed before the blow, when the foe had its rested EP.
    let has_room = !is_beside
        || gap == 0
        || now
            .danger
            .refuge(gap + rested_ep.div_ceil(theirs.move_cost))
            .risk
            < DEADLY;
    if damage <= 0 || !has_room {
        return None;
    }

    // A rival that could be finished off next turn will keep the EP to get away itself.
    let their_gap = if foe.is_player() {
        let regained = i64::from(foe.stat(now.rules, Stat::REGEN)) * 100;
        mine.safe_gap(health(foe) - damage + regained)
    } else {
        0
    };
    let reply = percent(theirs.damage_after(gap + their_gap), health(now.me));
    let expected_damage = if is_beside {
        mine.damage_after(0)
    } else {
        damage
    };
    let odds = odds(percent(expected_damage, health(foe)).min(100), reply);
    if !wary {
        return Some((odds, 0));
    }

    let least_odds = if is_beside {
        ODDS_TO_HOLD
    } else {
        ODDS_TO_ATTACK
    };
    if odds < weigh(least_odds, now.caution_percent) {
        return None;
    }
    Some((odds, risk_of(reply)))
}

/// The odds of an exchange in which it takes `dealt` percent of the foe's HP, and loses `reply` percent of its own.
fn odds(dealt: i32, reply: i32) -> i32 {
    (dealt * 100 / reply.max(1)).min(BEST_ODDS)
}

/// Offers to push `foe` into the trap that lies that `way`, if there is one and it can pay for the walk and the push.
fn push_into_trap(now: &Situation<'_>, foe: &Creature, way: Direction, choices: &mut Choices) {
    let Some((trap, cells)) = now.tile_cache.trap_ahead(foe.at, way) else {
        return;
    };
    let stand = now.tile_cache.step(foe.at, way.opposite());
    let Some(steps) = now.paths.steps(stand) else {
        return;
    };
    let cost = steps * now.move_cost + cells * now.cost(Stat::PUSH_COST);
    if cost > now.me.ep || now.weights.scheme <= 0 {
        return;
    }

    // The pusher ends on the cell before the trap.
    let mut end = stand;
    let mut foe_at = foe.at;
    for _ in 0..cells {
        end = foe_at;
        foe_at = now.tile_cache.step(foe_at, way);
        if now.is_taken(foe_at) {
            return;
        }
    }
    let (act, calls) = approach(now, stand, Act::Push(way, cells));
    if calls == 0 {
        return;
    }

    let weight = weigh(now.weights.scheme, pursue::appetite_percent(now, foe));
    let share = percent(trap_harm(now, foe, trap, foe_at, way), health(foe));
    let score = if share >= 100 {
        now.score(
            weigh(kill_gain(foe), weight),
            now.danger.without(end, foe.id),
        )
    } else {
        now.score(weigh(3 * share, weight), now.danger.at(end))
    };
    choices.offer(Goal::Trap(foe.id), act, score);
}

/// The harm to `foe` of entering `trap` on the cell `at` going that `way`, and of the next trap if it is thrown into one.
fn trap_harm(
    now: &Situation<'_>,
    foe: &Creature,
    trap: Ref<Trap>,
    at: Cell,
    way: Direction,
) -> i64 {
    let traps = &now.rules.traps;
    let mut harm = value::harm(&traps[trap].effects, foe, now.rules);
    for effect in &traps[trap].effects {
        let EffectKind::Push(cells) = effect.kind else {
            continue;
        };
        let flight = now.tile_cache.line(at, way).skip(1).take(cells as usize);
        let mut tiles = flight.map(|cell| now.view.ground().tiles[cell]);
        if let Some(Tile::Trap(next)) = tiles.find(|tile| !tile.is_safe()) {
            harm +=
                value::harm(&traps[next].effects, foe, now.rules) * i64::from(effect.chance) / 100;
        }
    }
    harm
}

/// How strongly a foe draws it from afar, for the fight and for the points that its defeat brings.
fn pull_of_foe(now: &Situation<'_>, duel: &Duel<'_>) -> i32 {
    let for_the_fight = pull_of_fight(now, duel);
    if now.stakes.is_empty() {
        return for_the_fight;
    }
    let mut pull = if has_objective(now.rules) {
        for_the_fight / 10
    } else {
        for_the_fight
    };

    let (dealt, reply) = duel.exchange(now.me);
    let dares =
        now.weights.caution == 0 || dealt * 100 >= reply * weigh(ODDS_TO_HOLD, now.caution_percent);
    if dares {
        let for_the_points = pursue::pull(pursue::defeat_points(now, duel.foe), duel.stand.steps);
        // A foe that takes many turns to defeat pays less a turn.
        let per_turn = weigh(for_the_points, dealt.clamp(25, 100));
        pull += weigh(per_turn, attack_weight(now, duel.foe));
    }
    pull
}

/// How strongly a foe draws it for the fight alone. Players grow bolder as the match runs out.
fn pull_of_fight(now: &Situation<'_>, duel: &Duel<'_>) -> i32 {
    let foe = duel.foe;
    let steps = duel.stand.steps as i32;
    let nearness = 100 - steps;
    if now.weights.caution == 0 {
        if now.distance_to(foe.at) > now.me.sight(now.rules) {
            return 0;
        }
        return weigh(nearness * 2 / 3, appetite(now, foe));
    }

    let (dealt, reply) = duel.exchange(now.me);
    let odds = odds(dealt, reply);
    let least_odds = if foe.is_player() {
        ODDS_TO_HOLD
    } else {
        ODDS_TO_ATTACK
    };
    if odds < least_odds {
        return 0;
    }
    if !foe.is_player() {
        return weigh(odds * 6 / (steps + 15), appetite(now, foe));
    }

    let weight = if now.tile_cache.is_exposed(foe.at) {
        now.weights.attack.max(now.weights.scheme)
    } else {
        now.weights.attack
    };
    // Where there is gear to be had, that comes first.
    let at_first = if now.rules.items.is_empty() { 200 } else { 70 };
    let boldness = (at_first + (700 - at_first) * now.view.round() / now.view.rounds()) as i32;
    let pull = weigh(weigh(odds * 30 / 100, boldness), nearness);
    weigh(pull, i32::midpoint(weight, 100)).min(weight * 4)
}
