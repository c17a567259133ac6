//! Scorers for walking: towards a goal, into the middle, and away from harm.

use super::bearing::off_middle;
use super::choice::{Act, Choices, Goal, MOVING_FLOOR};
use super::{Situation, weigh};
use crate::map::Cell;
use crate::protocol::Direction;

/// The rounds before the arena starts to close in which it makes for the middle.
const HEAD_START: u32 = 2;

pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    let (refuge, risk) = now.danger.refuge(now.me.ep / now.move_cost);
    if let Some(route) = now.paths.route(now.atlas, refuge) {
        choices.offer(Goal::Retreat, Act::Move(route.first, route.cells), now.score(0, risk));
    }
    if now.me.is_player() {
        take_the_middle(now, choices);
    }
    choices.set_out();
}

fn take_the_middle(now: &Situation<'_>, choices: &mut Choices) {
    let inward = |cell: Cell| now.atlas.inward[cell].unwrap_or(u32::MAX);
    let closing = now.rules.closing.filter(|closing| now.view.round() + HEAD_START >= closing.start);
    let pull = match closing {
        Some(closing) => {
            30 + (120 * now.view.round().saturating_sub(closing.start) / (closing.end - closing.start)) as i32
        }
        None if inward(now.me.at) > 3 && !choices.has_goal() => weigh(25, now.weights.explore),
        None => 0,
    };
    if pull > MOVING_FLOOR {
        let in_reach = now.paths.cells().take_while(|&(_, steps)| steps <= now.me.ep / now.move_cost);
        if let Some((goal, _)) = in_reach.min_by_key(|&(cell, _)| inward(cell)) {
            head_for(now, goal, pull, Goal::Middle, choices);
        }
    }
}

/// Whether a goal with this `pull` is worth ending the turn at `risk`, when it could run to safety instead.
pub(super) fn is_worth(now: &Situation<'_>, pull: i32, risk: i32) -> bool {
    pull - weigh(risk - now.danger.refuge(u32::MAX).1, now.weights.caution) > MOVING_FLOOR
}

/// Proposes to walk as far towards `goal` as is worth the risk, or else to stay rather than to give ground.
pub(super) fn head_for(now: &Situation<'_>, goal: Cell, pull: i32, aim: Goal, choices: &mut Choices) {
    if pull <= MOVING_FLOOR {
        return;
    }
    let reach = now.me.ep / now.move_cost;
    let way = now.paths.back_from(now.atlas, goal).filter(|&(cell, _)| now.paths.steps(cell) <= Some(reach));
    let stop = way.map(|(cell, _)| (cell, now.danger.at(cell))).find(|&(_, risk)| is_worth(now, pull, risk));
    match stop.and_then(|(cell, risk)| Some((now.paths.route(now.atlas, cell)?, risk))) {
        Some((route, risk)) if route.legs <= now.view.calls_left() => {
            let score = now.score(pull, risk);
            choices.propose(score, (aim, Act::Move(route.first, route.cells), score));
        }
        _ if is_worth(now, pull, now.danger.here) => {
            choices.propose(pull, (Goal::Hold, Act::Pass, now.score(1, now.danger.refuge(reach).1)));
        }
        _ => {}
    }
}

/// A monster's one aimless step.
pub(super) fn wander(now: &Situation<'_>, choices: &mut Choices) {
    let [across, down] = off_middle(&now.view, now.me.at).map(|off| off.unsigned_abs() as usize / 2);
    let turns = (now.view.round() as usize * 7 / 3 + across + 3 * down) % 4;
    let is_free = |&way: &Direction| now.paths.steps(now.atlas.step(now.me.at, way)).is_some();
    let way = now.bearing.ways().into_iter().cycle().skip(turns).take(4).find(is_free);
    if let Some(way) = way.filter(|_| now.view.calls_left() == now.rules.calls && now.me.ep >= now.move_cost) {
        choices.offer(Goal::Wander, Act::Move(way, 1), 100);
    }
}
