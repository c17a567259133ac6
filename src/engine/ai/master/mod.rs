//! The champion, with exact play once two are left under the classic rules.
//!
//! More damage dealt never does harm, and what has been dealt so far changes no later turn. So one solution serves any
//! score: it plays for a kill or for more HP at the end, and failing both for the greatest lead in damage.
//!
//! Start with [`Master::answer`]. `solve` works backwards from the last turn over the cells of the `floorplan`, and keeps
//! an `outlook` for each pair of cells. `turn` lists the ways to play the present turn.

mod floorplan;
mod outlook;
mod solve;
#[cfg(test)]
mod tests;
mod turn;

use std::cmp::Reverse;

use self::floorplan::Floorplan;
use self::outlook::{HP, Value, WIN, after_blows};
use self::solve::{Solution, TurnEp};
use self::turn::{Standoff, Turns};
use super::champion::{Champion, TurnPlan, view_in_turn};
use crate::engine::game::{Creature, Game, Tile, View};
use crate::engine::player::Player;
use crate::engine::protocol::{Answer, Command, Verb};
use crate::engine::ruleset::{Ref, Rules, Stat};
use crate::support::text::Result;

/// The stats that the solver takes for granted.
const STATS: [(Ref<Stat>, i32); 8] = [
    (Stat::MAX_HP, HP as i32),
    (Stat::REGEN, 1),
    (Stat::EP, 10),
    (Stat::RESTED_EP, 1),
    (Stat::EP_CAP, 0),
    (Stat::MOVE_COST, 1),
    (Stat::PUSH_COST, 1),
    (Stat::ATTACK_COST, 1),
];
/// The EP of a rested turn under the classic rules.
const MAX_EP: u32 = 11;

/// The player `builtin:master`.
pub(super) struct Master {
    champion: Champion,
    /// Whether it has tried to solve the duel, which it does when two players are first left.
    has_tried_to_solve: bool,
    /// The solved duel, if it could be solved.
    duel: Option<Endgame>,
    plan: TurnPlan,
    /// The round that `plan` is for.
    planned_round: u32,
}

/// A duel that has been solved.
struct Endgame {
    floorplan: Floorplan,
    solution: Solution,
    rival: u32,
    moves_last: bool,
}

impl Master {
    pub(super) fn new() -> Master {
        Master {
            champion: Champion::new(),
            has_tried_to_solve: false,
            duel: None,
            plan: TurnPlan::default(),
            planned_round: 0,
        }
    }

    /// The champion's turn if none is better, and else the best one that is most like it. With it comes its value.
    fn turn(&mut self, view: &View<'_>) -> Option<(Vec<Command>, Value)> {
        let duel = self.duel.as_ref()?;
        let start = duel.standoff(&view.imagine(0), view.id())?;
        // It is too early in the match if even passing has no value.
        duel.value(view, start, start)?;
        let (proposed, end) = duel.play_turn(&mut self.champion, view, start)?;

        let grid = view.ground().grid;
        let apart = |other: Standoff| {
            grid.distance(
                duel.floorplan.cell(end.own_cell),
                duel.floorplan.cell(other.own_cell),
            )
        };
        let turns = Turns::new(&duel.floorplan, start, view.ep());
        let best = turns.ends().max_by_key(|&other| {
            let value = duel.value(view, start, other);
            (value, Reverse((other.rival_hp, apart(other))))
        })?;

        let value = duel.value(view, start, best)?;
        if duel.value(view, start, end) == Some(value) {
            Some((proposed, value))
        } else {
            Some((turns.commands(best), value))
        }
    }
}

impl Player for Master {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        if let Some(command) = self.plan.next(view)
            && self.planned_round == view.round()
        {
            return Ok(command.into());
        }
        if !self.has_tried_to_solve && view.others().count() == 1 {
            self.has_tried_to_solve = true;
            self.duel = Endgame::solve(view);
        }
        let Some((commands, value)) = self.turn(view) else {
            return self.champion.answer(view);
        };

        self.plan = plan_of(commands, view);
        self.planned_round = view.round();
        let why = format!("{}: {}\n", outlook::verdict(value), self.plan);
        let command = self.plan.next(view).unwrap_or_else(Command::pass);
        Ok(Answer::from(command).with_stderr(why))
    }
}

/// Plans as many of `commands` as the turn of `view` has room for.
fn plan_of(commands: Vec<Command>, view: &View<'_>) -> TurnPlan {
    let mut plan = TurnPlan::default();
    let mut game = view.imagine(0);
    for command in commands {
        plan.add(command.clone(), game.actor().at, game.actor().ep);
        game.apply(&command);
        if view_in_turn(&game, view).is_none() {
            break;
        }
    }
    plan
}

impl Endgame {
    /// Lets `champion` play the `turn` that begins at `start` in an imagined game. Returns its commands and where they end.
    fn play_turn(
        &self,
        champion: &mut Champion,
        turn: &View<'_>,
        start: Standoff,
    ) -> Option<(Vec<Command>, Standoff)> {
        let mut game = turn.imagine(0);
        let mut commands = Vec::new();
        let mut end = Some(start);
        while let Some(view) = view_in_turn(&game, turn) {
            let answer = champion.answer(&view).ok()?;
            let command = answer.judge(&view.rules().commands).ok()?;
            let dealt_before = view.me().dealt;
            game.apply(&command);
            commands.push(command);

            // By now the rival's turn may have begun and healed it, so its HP are worked out from the damage.
            let rival_hp = end?.rival_hp - (game.creature(turn.id())?.dealt - dealt_before);
            let cells = if rival_hp == 0 {
                Some(start)
            } else {
                self.standoff(&game, turn.id())
            };
            end = cells.map(|cells| Standoff { rival_hp, ..cells });
        }
        Some((commands, end?))
    }

    /// Solves the duel of `view`, or returns `None` if its rules or its map are beyond the solver.
    fn solve(view: &View<'_>) -> Option<Endgame> {
        let me = view.me();
        let rival = view.others().next()?;
        if !is_classic(view, rival) {
            return None;
        }
        let floorplan = Floorplan::new(view.ground(), [me.at, rival.at], MAX_EP as usize)?;
        let moves_last = view.in_turn_order().last()?.id == me.id;
        let last_first = if moves_last { [me, rival] } else { [rival, me] };
        let solution = Solution::new(
            &floorplan,
            last_first.map(turn_ep),
            turns_to_come(view, moves_last),
        );
        Some(Endgame {
            floorplan,
            solution,
            rival: rival.id,
            moves_last,
        })
    }

    /// Where the player `id` and its rival stand in `game`, if both are on the floorplan.
    fn standoff(&self, game: &Game, id: u32) -> Option<Standoff> {
        let me = game.creature(id)?;
        let rival = game.creature(self.rival)?;
        Some(Standoff {
            own_cell: self.floorplan.number(me.at)?,
            rival_cell: self.floorplan.number(rival.at)?,
            rival_hp: rival.hp,
        })
    }

    /// The value of a turn from `start` to `end`, unless it is too early in the match to have been solved.
    fn value(&self, view: &View<'_>, start: Standoff, end: Standoff) -> Option<Value> {
        if end.rival_hp == 0 {
            return Some(WIN);
        }
        let turns = turns_to_come(view, self.moves_last);
        let outlook = self.solution.outlook(turns, end.own_cell, end.rival_cell)?;
        let blows = (start.rival_hp - end.rival_hp) as u8;
        Some(after_blows(
            outlook.value(view.me().hp, end.rival_hp),
            blows,
        ))
    }
}

/// The number of turns of either side that begin after this one.
fn turns_to_come(view: &View<'_>, moves_last: bool) -> usize {
    2 * (view.rounds() - view.round()) as usize + usize::from(!moves_last)
}

fn turn_ep(player: &Creature) -> TurnEp {
    [MAX_EP - 1, MAX_EP].map(|ep| (ep * player.ep_percent / 100).max(1) as usize)
}

/// Whether the duel is the one that the solver knows, whatever its rules are called.
fn is_classic(view: &View<'_>, rival: &Creature) -> bool {
    let rules = view.rules();
    let me = view.me();
    has_only_the_basics(rules)
        && is_ordinary(me, rival, rules)
        && is_ordinary(rival, me, rules)
        && view
            .ground()
            .tiles
            .iter()
            .all(|&tile| is_plain(tile, rules))
}

/// Whether `tile` is a wall, floor or a trap that kills.
fn is_plain(tile: Tile, rules: &Rules) -> bool {
    match tile {
        Tile::Wall | Tile::Floor => true,
        Tile::Trap(trap) => rules.traps[trap].lethal,
        _ => false,
    }
}

/// Whether the rules have the classic commands, and nothing that the solver does not know.
fn has_only_the_basics(rules: &Rules) -> bool {
    [Verb::Move, Verb::Push, Verb::Attack, Verb::Pass]
        .iter()
        .all(|verb| rules.commands.contains(verb))
        && rules.calls >= MAX_EP
        && !rules.has_scoreboard()
        && rules.closing.is_none()
        && !rules.has_triggers
        && rules.items.is_empty()
        && rules.statuses.is_empty()
        && rules.abilities.is_empty()
        && rules.gauges.is_empty()
        && rules.limbs.is_empty()
}

/// Whether `player` has the classic stats, and each of its blows takes 1 HP from `rival`.
fn is_ordinary(player: &Creature, rival: &Creature, rules: &Rules) -> bool {
    let blow = player.blow(rival, rules);
    let always_deals_one = blow.chance == 100
        && blow.damage(blow.weapon.min) == 1
        && blow.damage(blow.weapon.max) == 1;
    let has_classic_stats = STATS
        .iter()
        .all(|&(stat, value)| player.stat(rules, stat) == value);
    player.is_player() && has_classic_stats && always_deals_one
}
