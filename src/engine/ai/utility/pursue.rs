//! Scorers for whatever decides the places, where that is more than HP and damage.

use std::cmp::Reverse;

use super::choice::{Act, Choices, Goal};
use super::{Situation, fight, forage, roam, weigh};
use crate::engine::ai::stakes::{PRIZE, Stakes, has_objective};
use crate::engine::game::{Creature, Stack, Tile, View};
use crate::engine::map::{Cell, Point};
use crate::engine::ruleset::{Figure, Stat};

/// The percent of its caution that it keeps for an objective, where the fallen stay dead.
const NERVE: i32 = 60;
/// The same where they return at once, and what each round of waiting adds.
const NERVE_TO_RETURN: i32 = 15;
const NERVE_A_ROUND: i32 = 4;
/// The percent of its appetite for a foe whose defeat brings nothing, and for a rival that would stay dead.
const LEAST_GRUDGE: i32 = 20;
const MORTAL_GRUDGE: i32 = 50;
const GREATEST_GRUDGE: i32 = 200;
/// The percent of its pull that a goal has when the champion names it.
const AIMED: i32 = 400;

/// The percent of its caution that a player keeps: the less that a death costs it, the less.
pub(super) fn nerve(view: &View<'_>, stakes: &Stakes) -> i32 {
    let rules = view.rules();
    match rules.respawn {
        _ if stakes.is_empty() || !has_objective(rules) => 100,
        _ if rules.places[0] == Figure::Taken => 0,
        0 => NERVE,
        rounds => {
            let purse = stakes.of(Figure::Gold, view.gold()) * 15 / PRIZE;
            (NERVE_TO_RETURN + NERVE_A_ROUND * rounds.min(100) as i32 + purse).min(100)
        }
    }
}

/// What it gains by the defeat of `foe`, or by driving it from its post.
pub(super) fn spoils(now: &Situation<'_>, foe: &Creature) -> i32 {
    now.stakes.bounty(foe, &now.view).max(0)
        + if foe.is_player() {
            now.stakes.post(foe.at)
        } else {
            0
        }
}

/// The percent of its usual appetite that it has for `foe`.
pub(super) fn grudge(now: &Situation<'_>, foe: &Creature) -> i32 {
    let least = match () {
        () if now.stakes.is_empty() => return 100,
        () if !has_objective(now.rules) => 100,
        () if now.rules.respawn == 0 || !foe.is_player() => MORTAL_GRUDGE,
        () => LEAST_GRUDGE,
    };
    (least + spoils(now, foe) * 100 / PRIZE).min(GREATEST_GRUDGE)
}

/// The EP that it keeps back on `cell`, to end its turn on a post.
pub(super) fn way_back(now: &Situation<'_>, cell: Cell) -> u32 {
    let cost = |cell: Cell| Some(now.stakes.to_post.get(cell).copied()?? * now.move_cost);
    cost(now.me.at)
        .filter(|&cost| cost <= now.me.ep)
        .and_then(|_| cost(cell))
        .unwrap_or(0)
}

/// How strongly so many `points` draw it from so many `steps` away.
pub(super) fn pull(points: i32, steps: u32) -> i32 {
    points * 20 / (steps as i32 + 10)
}

pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    if now.stakes.is_empty() {
        return;
    }
    cash_in(now, choices);
    let holds = |other: &&Creature| other.is_foe_of(now.me) && now.stakes.post(other.at) > 0;
    let mut holders: Vec<&Creature> = now.view.others().filter(holds).collect();
    holders.sort_unstable_by_key(|holder| now.rank(holder.at));
    holders
        .into_iter()
        .for_each(|holder| oust(now, holder, choices));
    if let Some(&(pull, cell, goal)) = prizes(now).first() {
        roam::travel(now, cell, pull, goal, choices);
    }
}

/// Uses what it carries for its points.
fn cash_in(now: &Situation<'_>, choices: &mut Choices) {
    for &Stack { item, .. } in now.view.bag().slots() {
        let points = now.stakes.using(item, now.rules);
        if points > 0 {
            forage::offer_here(
                now,
                choices,
                (Goal::Score, Act::Use(item)),
                4 * PRIZE + points,
                Stat::USE_COST,
            );
        }
    }
}

/// Pushes `holder` off the posts, and follows it onto the last of them.
fn oust(now: &Situation<'_>, holder: &Creature, choices: &mut Choices) {
    for way in now.bearing.ways() {
        let stand = now.atlas.step(holder.at, way.opposite());
        let Some(steps) = now.paths.steps(stand) else {
            continue;
        };
        let line = || std::iter::successors(Some(holder.at), |&at| Some(now.atlas.step(at, way)));
        let cells = line().take_while(|&cell| now.stakes.post(cell) > 0).count();
        let is_free = |cell: Cell| {
            now.view.ground().tiles[cell] != Tile::Wall && now.view.others().all(|it| it.at != cell)
        };
        let (act, calls) = fight::approach(now, stand, Act::Push(way, cells as u32));
        if let Some(end) = line()
            .nth(cells - 1)
            .filter(|_| line().skip(1).take(cells).all(is_free))
            && steps * now.move_cost + cells as u32 * now.cost(Stat::PUSH_COST) <= now.me.ep
            && calls > 0
        {
            let denied = if holder.is_player() {
                now.stakes.post(holder.at)
            } else {
                0
            };
            let gain = weigh(
                denied + now.stakes.post(end) - now.stakes.post(now.me.at),
                now.weights.scheme,
            );
            // Of two ways to do it, the shorter leaves more EP.
            if gain > 0 {
                choices.offer(
                    Goal::Oust(holder.id),
                    act,
                    now.score(gain - steps as i32, now.danger.at(end)),
                );
            }
        }
    }
}

/// The posts, spots, chests, piles and shops that it can get to in time, each with its pull, best first.
pub(super) fn prizes(now: &Situation<'_>) -> Vec<(i32, Cell, Goal)> {
    let (stakes, rules, ground, round) =
        (now.stakes, now.rules, now.view.ground(), now.view.round());
    let (reach, stride) = (
        now.me.ep / now.move_cost,
        (now.me.fresh_ep(rules) / now.move_cost).max(1),
    );
    let mut prizes = Vec::new();
    let mut consider = |cell: Cell, points: i32, from: u32, goal: fn(Point) -> Goal| {
        let Some(steps) = roam::steps_to(now, cell).filter(|_| points > 0) else {
            return;
        };
        let arrival = round + steps.saturating_sub(reach).div_ceil(stride);
        let weight = if now.aim == Some(cell) {
            weigh(AIMED, now.weights.explore)
        } else {
            now.weights.explore
        };
        let pull = weigh(pull(points, steps), weight);
        let risk = if steps <= reach {
            weigh(now.danger.at(cell), now.weights.caution)
        } else {
            0
        };
        if (from..=now.view.rounds()).contains(&arrival) {
            prizes.push((
                (Reverse(pull - risk), steps, now.rank(cell)),
                (pull, cell, goal(ground.grid.point(cell))),
            ));
        }
    };
    stakes
        .posts
        .iter()
        .for_each(|&(cell, points)| consider(cell, points, 0, Goal::Post));
    // What pays for being entered has to be left first.
    let next_door = || now.paths.cells().nth(1).map(|(cell, _)| cell);
    let mut to_enter =
        |cell: Cell, points: i32, from: u32, goal: fn(Point) -> Goal| match cell == now.me.at {
            true => next_door()
                .filter(|_| from <= round)
                .into_iter()
                .for_each(|cell| consider(cell, points * 3 / 4, from, goal)),
            false => consider(cell, points, from, goal),
        };
    for &(cell, points) in &stakes.spots {
        to_enter(
            cell,
            points,
            ground.shrines.get(&cell).copied().unwrap_or(0),
            Goal::Shrine,
        );
    }
    for chest in &ground.chests {
        to_enter(
            chest.at,
            stakes.chests[chest.kind.index()],
            chest.full_from,
            Goal::Chest,
        );
    }
    let bag = now.view.bag();
    for (&cell, pile) in ground.piles.iter().filter(|&(&cell, _)| cell != now.me.at) {
        let wanted = pile
            .iter()
            .filter(|it| Some(it.item) == rules.gold || bag.room(it.item, rules) > 0);
        consider(cell, stakes.stacks(wanted, rules), 0, Goal::Pile);
    }
    if !now.atlas.shops.is_empty() {
        let takings = stakes.of(Figure::Gold, forage::takings(now));
        now.atlas
            .shops
            .iter()
            .for_each(|&cell| consider(cell, takings, 0, Goal::Shop));
    }
    prizes.sort_unstable_by_key(|prize| prize.0);
    prizes.into_iter().map(|prize| prize.1).collect()
}
