//! Scorers for walking: towards a goal, into the middle, and away from harm.

use super::bearing::off_middle;
use super::choice::{Act, Choices, Goal, MOVING_FLOOR};
use super::{Situation, weigh};
use crate::engine::map::{Cell, Point};
use crate::engine::protocol::Direction;

/// The rounds before the arena starts to close in which it makes for the middle.
const HEAD_START: u32 = 2;
const SEARCH_ROUNDS: u32 = 3;

pub(super) fn score(now: &Situation<'_>, choices: &mut Choices) {
    let (refuge, risk) = now.danger.refuge(now.me.ep / now.move_cost);
    if let Some(route) = now.paths.route(now.atlas, refuge) {
        choices.offer(
            Goal::Retreat,
            Act::Move(route.first, route.cells),
            now.score(0, risk),
        );
    }
    if now.me.is_player() {
        search_the_fog(now, choices);
        take_the_middle(now, choices);
    }
    choices.set_out();
}

/// With nothing in sight to do, it goes round the map: the middle, and a corner, for a few rounds each.
fn search_the_fog(now: &Situation<'_>, choices: &mut Choices) {
    if now.rules.sight == 0 || choices.has_goal() {
        return;
    }
    let (grid, leg) = (now.view.ground().grid, now.view.round() / SEARCH_ROUNDS);
    let side = |is_far: bool, cells: usize| {
        if is_far {
            cells as u32 * 5 / 6
        } else {
            cells as u32 / 6
        }
    };
    let corner = leg / 2 + now.me.id;
    let corner = Point {
        x: side(corner % 2 == 1, grid.width()),
        y: side(corner % 4 > 1, grid.height()),
    };
    let nearest = now
        .paths
        .cells()
        .min_by_key(|&(cell, _)| grid.point(cell).distance(corner));
    if let Some((goal, _)) = nearest.filter(|_| leg % 2 == 1) {
        head_for(
            now,
            goal,
            weigh(25, now.weights.explore),
            Goal::Search,
            choices,
        );
    }
}

fn take_the_middle(now: &Situation<'_>, choices: &mut Choices) {
    let inward = |cell: Cell| now.atlas.inward[cell].unwrap_or(u32::MAX);
    let closing = now
        .rules
        .closing
        .filter(|closing| now.view.round() + HEAD_START >= closing.start);
    let pull = match closing {
        Some(closing) => {
            30 + (120 * now.view.round().saturating_sub(closing.start)
                / (closing.end - closing.start)) as i32
        }
        None if inward(now.me.at) > 3 && !choices.has_goal() => weigh(25, now.weights.explore),
        None => 0,
    };
    if pull > MOVING_FLOOR {
        let in_reach = now
            .paths
            .cells()
            .take_while(|&(_, steps)| steps <= now.me.ep / now.move_cost);
        if let Some((goal, _)) = in_reach.min_by_key(|&(cell, _)| inward(cell)) {
            head_for(now, goal, pull, Goal::Middle, choices);
        }
    }
}

/// Whether a goal with this `pull` is worth ending the turn at `risk`, when it could run to safety instead.
pub(super) fn is_worth(now: &Situation<'_>, pull: i32, risk: i32) -> bool {
    pull - weigh(risk - now.danger.refuge(u32::MAX).1, now.weights.caution) > MOVING_FLOOR
}

/// A walk that ends with a step into a cell that no walk leads over: all its steps, and where and how that one is taken.
type Doorway = (u32, Cell, Direction);

/// The steps to `goal`, on foot or through a teleporter.
pub(super) fn steps_to(now: &Situation<'_>, goal: Cell) -> Option<u32> {
    entry(now, goal)
        .map(|(steps, ..)| steps)
        .or(now.paths.steps(goal))
}

/// The way into `goal` if it is such a cell, or else into a teleporter that is quicker than walking.
fn entry(now: &Situation<'_>, goal: Cell) -> Option<Doorway> {
    let is_free = |cell: Cell| now.view.others().all(|other| other.at != cell);
    let gates = now
        .atlas
        .gates
        .iter()
        .filter(|gate| now.view.ground().is_ready(gate.at, now.view.round()));
    let doors = gates.filter_map(|gate| Some((gate.at, gate.onward[goal]?)));
    let doors = doors.chain((!now.atlas.is_open(goal)).then_some((goal, 0)));
    let ways = doors
        .filter(|&(door, _)| is_free(door) && is_free(goal))
        .flat_map(|(door, onward)| {
            now.bearing.ways().into_iter().filter_map(move |way| {
                let stand = now.atlas.step(door, way.opposite());
                Some((now.paths.steps(stand)? + 1 + onward, stand, way))
            })
        });
    let best = ways.min_by_key(|&(steps, stand, _)| (steps, now.rank(stand)));
    best.filter(|&(steps, ..)| now.paths.steps(goal).is_none_or(|on_foot| steps < on_foot))
}

/// Like [`head_for`], but through a teleporter if that is quicker.
pub(super) fn travel(now: &Situation<'_>, goal: Cell, pull: i32, aim: Goal, choices: &mut Choices) {
    match entry(now, goal) {
        Some((_, stand, way)) if stand == now.me.at && now.me.ep >= now.move_cost => {
            let score = now.score(pull, 0);
            choices.propose(score, (aim, Act::Move(way, 1), score));
        }
        way => head_for(
            now,
            way.map_or(goal, |(_, stand, _)| stand),
            pull,
            aim,
            choices,
        ),
    }
}

/// Proposes to walk as far towards `goal` as is worth the risk, or else to stay rather than to give ground.
pub(super) fn head_for(
    now: &Situation<'_>,
    goal: Cell,
    pull: i32,
    aim: Goal,
    choices: &mut Choices,
) {
    if pull <= MOVING_FLOOR {
        return;
    }
    let reach = now.me.ep / now.move_cost;
    let way = now
        .paths
        .back_from(now.atlas, goal)
        .filter(|&(cell, _)| now.paths.steps(cell) <= Some(reach));
    let stop = way
        .map(|(cell, _)| (cell, now.danger.at(cell)))
        .find(|&(_, risk)| is_worth(now, pull, risk));
    match stop.and_then(|(cell, risk)| Some((now.paths.route(now.atlas, cell)?, risk))) {
        Some((route, risk)) if route.legs <= now.view.calls_left() => {
            let score = now.score(pull, risk);
            choices.propose(score, (aim, Act::Move(route.first, route.cells), score));
        }
        _ if is_worth(now, pull, now.danger.here) => {
            choices.propose(
                pull,
                (
                    Goal::Hold,
                    Act::Pass,
                    now.score(1, now.danger.refuge(reach).1),
                ),
            );
        }
        _ => {}
    }
}

/// A monster's one aimless step.
pub(super) fn wander(now: &Situation<'_>, choices: &mut Choices) {
    let [across, down] =
        off_middle(&now.view, now.me.at).map(|off| off.unsigned_abs() as usize / 2);
    let turns = (now.view.round() as usize * 7 / 3 + across + 3 * down) % 4;
    let is_free = |&way: &Direction| now.paths.steps(now.atlas.step(now.me.at, way)).is_some();
    let way = now
        .bearing
        .ways()
        .into_iter()
        .cycle()
        .skip(turns)
        .take(4)
        .find(is_free);
    if let Some(way) =
        way.filter(|_| now.view.calls_left() == now.rules.calls && now.me.ep >= now.move_cost)
    {
        choices.offer(Goal::Wander, Act::Move(way, 1), 100);
    }
}
