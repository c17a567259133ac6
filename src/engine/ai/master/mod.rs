//! The champion, with exact play once two are left under the classic rules.
//!
//! More damage dealt never does harm, and what has been dealt so far changes no later turn. So one solution serves any
//! score: it plays for a kill or for more HP at the end, and failing both for the greatest lead in damage.

mod arena;
mod outlook;
mod solve;
#[cfg(test)]
mod tests;
mod turn;

use std::cmp::Reverse;

use self::arena::Floorplan;
use self::outlook::{HP, Merit, WIN, after_blows};
use self::solve::{Energy, Solution};
use self::turn::{Standoff, Turns};
use super::champion::{Champion, TurnPlan, is_same_turn};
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
const MAX_EP: u32 = 11;

pub(super) struct Master {
    champion: Champion,
    /// Set when two are first left: `None` inside, if that duel cannot be solved.
    duel: Option<Option<Endgame>>,
    plan: TurnPlan,
    /// The round that `plan` is for.
    planned: u32,
}

struct Endgame {
    arena: Floorplan,
    solution: Solution,
    rival: u32,
    moves_last: bool,
}

impl Master {
    pub(super) fn new() -> Master {
        Master {
            champion: Champion::new(),
            duel: None,
            plan: TurnPlan::default(),
            planned: 0,
        }
    }

    /// The champion's turn if none is better, and else the best one that is most like it. With it comes its value.
    fn turn(&mut self, view: &View<'_>) -> Option<(Vec<Command>, Merit)> {
        let duel = self.duel.as_ref()?.as_ref()?;
        let mut game = view.imagine(0);
        let start = duel.standoff(&game, view.id())?;
        duel.value(view, start, start)?;
        let mut proposed = Vec::new();
        let mut end = Some(start);
        while let Some(view) = game.view().filter(|_| is_same_turn(&game, view)) {
            let command = self
                .champion
                .answer(&view)
                .ok()?
                .judge(&view.rules().commands)
                .ok()?;
            let (id, hp, dealt) = (view.id(), end?.its_hp, view.me().dealt);
            game.apply(&command);
            // By now the rival's turn may have begun, and healed it.
            let its_hp = hp - (game.creature(id)?.dealt - dealt);
            end = if its_hp == 0 {
                Some(Standoff { its_hp, ..start })
            } else {
                duel.standoff(&game, id)
            }
            .map(|end| Standoff { its_hp, ..end });
            proposed.push(command);
        }
        let (turns, end) = (Turns::new(&duel.arena, start, view.ep()), end?);
        let apart = |other: Standoff| {
            view.ground()
                .grid
                .distance(duel.arena.cell(end.own), duel.arena.cell(other.own))
        };
        let best = turns
            .ends()
            .max_by_key(|&it| (duel.value(view, start, it), Reverse((it.its_hp, apart(it)))))?;
        let value = duel.value(view, start, best)?;
        Some((
            if duel.value(view, start, end) == Some(value) {
                proposed
            } else {
                turns.commands(best)
            },
            value,
        ))
    }
}

impl Player for Master {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        if let Some(command) = self
            .plan
            .next(view)
            .filter(|_| self.planned == view.round())
        {
            return Ok(command.into());
        }
        if self.duel.is_none() && view.others().count() == 1 {
            self.duel = Some(Endgame::solve(view));
        }
        let Some((commands, value)) = self.turn(view) else {
            return self.champion.answer(view);
        };
        let mut game = view.imagine(0);
        (self.plan, self.planned) = (TurnPlan::default(), view.round());
        for command in commands {
            self.plan
                .add(command.clone(), game.actor().at, game.actor().ep);
            game.apply(&command);
            if !is_same_turn(&game, view) {
                break;
            }
        }
        let why = format!("{}: {}\n", outlook::verdict(value), self.plan);
        Ok(Answer::from(self.plan.next(view).unwrap_or_else(Command::pass)).with_stderr(why))
    }
}

impl Endgame {
    fn solve(view: &View<'_>) -> Option<Endgame> {
        let (me, rival) = (
            view.me(),
            view.others()
                .next()
                .filter(|rival| is_classic(view, rival))?,
        );
        let arena = Floorplan::new(view.ground(), [me.at, rival.at], MAX_EP as usize)?;
        let moves_last = view.in_turn_order().last()?.id == me.id;
        let energy = if moves_last { [me, rival] } else { [rival, me] }.map(energy);
        let solution = Solution::new(&arena, energy, turns_to_come(view, moves_last));
        Some(Endgame {
            arena,
            solution,
            rival: rival.id,
            moves_last,
        })
    }

    fn standoff(&self, game: &Game, id: u32) -> Option<Standoff> {
        let (me, rival) = (game.creature(id)?, game.creature(self.rival)?);
        Some(Standoff {
            own: self.arena.number(me.at)?,
            its: self.arena.number(rival.at)?,
            its_hp: rival.hp,
        })
    }

    /// The value of a turn from `start` to `end`, unless it is too early in the match to have been solved.
    fn value(&self, view: &View<'_>, start: Standoff, end: Standoff) -> Option<Merit> {
        if end.its_hp == 0 {
            return Some(WIN);
        }
        let outlook =
            self.solution
                .outlook(turns_to_come(view, self.moves_last), end.own, end.its)?;
        Some(after_blows(
            outlook.value(view.me().hp, end.its_hp),
            (start.its_hp - end.its_hp) as u8,
        ))
    }
}

fn turns_to_come(view: &View<'_>, moves_last: bool) -> usize {
    2 * (view.rounds() - view.round()) as usize + usize::from(!moves_last)
}

fn energy(player: &Creature) -> Energy {
    [MAX_EP - 1, MAX_EP].map(|ep| (ep * player.ep_percent / 100).max(1) as usize)
}

/// Whether the duel is the one that the solver knows, whatever its rules are called.
fn is_classic(view: &View<'_>, rival: &Creature) -> bool {
    let (rules, me) = (view.rules(), view.me());
    let is_plain = |tile: &Tile| match *tile {
        Tile::Wall | Tile::Floor => true,
        Tile::Trap(trap) => rules.traps[trap].lethal,
        _ => false,
    };
    has_only_the_basics(rules)
        && is_ordinary(me, rival, rules)
        && is_ordinary(rival, me, rules)
        && view.ground().tiles.iter().all(is_plain)
}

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

fn is_ordinary(player: &Creature, rival: &Creature, rules: &Rules) -> bool {
    let blow = player.blow(rival, rules);
    player.is_player()
        && STATS
            .iter()
            .all(|&(stat, value)| player.stat(rules, stat) == value)
        && (
            blow.chance,
            blow.damage(blow.weapon.min),
            blow.damage(blow.weapon.max),
        ) == (100, 1, 1)
}
