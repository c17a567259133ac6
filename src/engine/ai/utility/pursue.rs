//! Scorers for whatever decides the places, where that is more than HP and damage.

use std::cmp::Reverse;

use super::choice::{Act, Choices, Goal};
use super::{Situation, fight, forage, roam, weigh};
use crate::engine::ai::stakes::{PRIZE, Stakes, has_objective};
use crate::engine::game::{Creature, Stack, Tile, View};
use crate::engine::map::{Cell, Point};
use crate::engine::protocol::Direction;
use crate::engine::ruleset::{Figure, Stat};

/// The percent of its caution that it keeps for an objective, where the fallen stay dead.
const CAUTION_IF_MORTAL: i32 = 60;
/// The percent of its caution that it keeps where the fallen return at once.
const CAUTION_IF_RESPAWNING: i32 = 15;
/// What each round of waiting to return adds to that percent.
const CAUTION_PER_ROUND_OF_WAITING: i32 = 4;
/// The percent of its appetite for a rival that would return, and whose defeat brings nothing.
const MIN_APPETITE: i32 = 20;
/// The least percent of its appetite for a monster, or for a rival that would stay dead.
const MIN_APPETITE_IF_MORTAL: i32 = 50;
const MAX_APPETITE: i32 = 200;
/// The percent of its pull that a goal has when the champion names it.
const AIMED_PULL: i32 = 400;

/// The percent of its caution that a player keeps. The less a death costs it, the less it keeps.
pub(super) fn caution_percent(view: &View<'_>, stakes: &Stakes) -> i32 {
    let rules = view.rules();
    if stakes.is_empty() || !has_objective(rules) {
        return 100;
    }
    if rules.places[0] == Figure::Taken {
        return 0;
    }
    if rules.respawn == 0 {
        return CAUTION_IF_MORTAL;
    }
    let for_waiting = CAUTION_PER_ROUND_OF_WAITING * rules.respawn.min(100) as i32;
    let for_gold = stakes.of(Figure::Gold, view.gold()) * 15 / PRIZE;
    (CAUTION_IF_RESPAWNING + for_waiting + for_gold).min(100)
}

/// What it gains by the defeat of `foe`, or by driving it from its post.
pub(super) fn defeat_points(now: &Situation<'_>, foe: &Creature) -> i32 {
    now.stakes.bounty(foe, &now.view).max(0) + post_points(now, foe)
}

/// The points that a rival earns on its cell. A monster earns none.
fn post_points(now: &Situation<'_>, foe: &Creature) -> i32 {
    if foe.is_player() {
        now.stakes.post(foe.at)
    } else {
        0
    }
}

/// The percent of its usual appetite that it has for `foe`.
pub(super) fn appetite_percent(now: &Situation<'_>, foe: &Creature) -> i32 {
    if now.stakes.is_empty() {
        return 100;
    }
    let least = if !has_objective(now.rules) {
        100
    } else if now.rules.respawn == 0 || !foe.is_player() {
        MIN_APPETITE_IF_MORTAL
    } else {
        MIN_APPETITE
    };
    (least + defeat_points(now, foe) * 100 / PRIZE).min(MAX_APPETITE)
}

/// The EP that it keeps back on `cell`, to end its turn on a post.
pub(super) fn ep_to_keep(now: &Situation<'_>, cell: Cell) -> u32 {
    let can_reach_a_post = ep_to_post(now, now.me.at).is_some_and(|cost| cost <= now.me.ep);
    if can_reach_a_post {
        ep_to_post(now, cell).unwrap_or(0)
    } else {
        0
    }
}

/// The EP of the walk from `cell` to the nearest post, if there is one.
fn ep_to_post(now: &Situation<'_>, cell: Cell) -> Option<u32> {
    let steps = now.stakes.to_post.get(cell).copied().flatten()?;
    Some(steps * now.move_cost)
}

/// The pull of a goal, which is how strongly its `points` draw a creature from so many `steps` away.
pub(super) fn pull(points: i32, steps: u32) -> i32 {
    points * 20 / (steps as i32 + 10)
}

/// Offers to use items for points, to push foes off posts, and to head for the best prize.
pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    if now.stakes.is_empty() {
        return;
    }
    use_items_for_points(now, choices);

    let foes = now.view.others().filter(|other| other.is_foe_of(now.me));
    let mut holders: Vec<&Creature> = foes.filter(|foe| now.stakes.post(foe.at) > 0).collect();
    holders.sort_unstable_by_key(|holder| now.rank(holder.at));
    for holder in holders {
        for way in now.quadrant.ways() {
            oust(now, holder, way, choices);
        }
    }

    if let Some(best) = prizes(now).first() {
        roam::travel(now, best.cell, best.pull, best.goal, choices);
    }
}

/// Offers to use each item that it carries for its points.
fn use_items_for_points(now: &Situation<'_>, choices: &mut Choices) {
    for &Stack { item, .. } in now.view.bag().slots() {
        let points = now.stakes.using(item, now.rules);
        if points > 0 {
            let gain = 4 * PRIZE + points;
            forage::offer_here(
                now,
                choices,
                Goal::Score,
                Act::Use(item),
                gain,
                Stat::USE_COST,
            );
        }
    }
}

/// Offers to push `holder` off the posts that `way`, and so to follow it onto the last of them.
fn oust(now: &Situation<'_>, holder: &Creature, way: Direction, choices: &mut Choices) {
    let stand = now.tile_cache.step(holder.at, way.opposite());
    let Some(steps) = now.paths.steps(stand) else {
        return;
    };
    let line = || now.tile_cache.line(holder.at, way);
    let cells = line().take_while(|&cell| now.stakes.post(cell) > 0).count();
    let Some(end) = line().nth(cells - 1) else {
        return;
    };

    let tiles = &now.view.ground().tiles;
    let is_blocked = line()
        .skip(1)
        .take(cells)
        .any(|cell| tiles[cell] == Tile::Wall || now.is_taken(cell));
    let cost = steps * now.move_cost + cells as u32 * now.cost(Stat::PUSH_COST);
    let (act, calls) = fight::approach(now, stand, Act::Push(way, cells as u32));
    if is_blocked || cost > now.me.ep || calls == 0 {
        return;
    }

    let points = post_points(now, holder) + now.stakes.post(end) - now.stakes.post(now.me.at);
    let gain = weigh(points, now.weights.scheme);
    if gain > 0 {
        // Of two ways to do it, the shorter leaves more EP.
        let score = now.score(gain - steps as i32, now.danger.at(end));
        choices.offer(Goal::Oust(holder.id), act, score);
    }
}

/// A cell that pays points.
pub(super) struct Prize {
    pub(super) cell: Cell,
    goal: Goal,
    pull: i32,
}

/// The posts, spots, chests, piles and shops that it can get to in time, best first.
pub(super) fn prizes(now: &Situation<'_>) -> Vec<Prize> {
    let Situation { stakes, rules, .. } = *now;
    let ground = now.view.ground();
    let mut list = PrizeList {
        now,
        steps_per_turn: (now.me.ep_income(rules) / now.move_cost).max(1),
        prizes: Vec::new(),
    };

    for &(cell, points) in &stakes.posts {
        list.add(cell, points, 0, Goal::Post);
    }
    for &(cell, points) in &stakes.spots {
        let ready_from = ground.shrines.get(&cell).copied().unwrap_or(0);
        list.add_to_enter(cell, points, ready_from, Goal::Shrine);
    }
    for chest in &ground.chests {
        let points = stakes.chests[chest.kind.index()];
        list.add_to_enter(chest.at, points, chest.full_from, Goal::Chest);
    }

    let bag = now.view.bag();
    for (&cell, pile) in &ground.piles {
        if cell != now.me.at {
            let wanted = pile
                .iter()
                .filter(|stack| Some(stack.item) == rules.gold || bag.room(stack.item, rules) > 0);
            list.add(cell, stakes.stacks(wanted, rules), 0, Goal::Pile);
        }
    }
    if !now.tile_cache.shops.is_empty() {
        let points = stakes.of(Figure::Gold, forage::junk_price(now));
        for &cell in &now.tile_cache.shops {
            list.add(cell, points, 0, Goal::Shop);
        }
    }

    list.prizes.sort_unstable_by_key(|entry| entry.0);
    list.prizes.into_iter().map(|(_, prize)| prize).collect()
}

/// Sorts prizes from the best: by their pull less their risk, then the nearer, and then by the rank of the cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PrizeOrder {
    net_pull: Reverse<i32>,
    steps: u32,
    rank: (u32, u32),
}

/// The prizes that have been found so far.
struct PrizeList<'a> {
    now: &'a Situation<'a>,
    steps_per_turn: u32,
    prizes: Vec<(PrizeOrder, Prize)>,
}

impl PrizeList<'_> {
    /// Adds `cell`, unless it would arrive there before the round `ready_from` or after the match.
    fn add(&mut self, cell: Cell, points: i32, ready_from: u32, goal: fn(Point) -> Goal) {
        let now = self.now;
        if points <= 0 {
            return;
        }
        let Some(steps) = roam::steps_to(now, cell) else {
            return;
        };
        let reach = now.steps_left();
        let arrival = now.view.round() + steps.saturating_sub(reach).div_ceil(self.steps_per_turn);
        if !(ready_from..=now.view.rounds()).contains(&arrival) {
            return;
        }

        let weight = if now.aim == Some(cell) {
            weigh(AIMED_PULL, now.weights.explore)
        } else {
            now.weights.explore
        };
        let pull = weigh(pull(points, steps), weight);
        let risk = if steps <= reach {
            weigh(now.danger.at(cell), now.weights.caution)
        } else {
            0
        };
        let order = PrizeOrder {
            net_pull: Reverse(pull - risk),
            steps,
            rank: now.rank(cell),
        };
        let goal = goal(now.view.ground().grid.point(cell));
        self.prizes.push((order, Prize { cell, goal, pull }));
    }

    /// Adds a cell that pays for being entered. If it stands there, it has to leave first, so the next cell is the prize.
    fn add_to_enter(&mut self, cell: Cell, points: i32, ready_from: u32, goal: fn(Point) -> Goal) {
        let now = self.now;
        if cell != now.me.at {
            self.add(cell, points, ready_from, goal);
        } else if ready_from <= now.view.round()
            && let Some((next_door, _)) = now.paths.cells().nth(1)
        {
            self.add(next_door, points * 3 / 4, ready_from, goal);
        }
    }
}
