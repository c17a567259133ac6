//! Utility scoring: list what can be paid for now, score each in whole numbers, take the best, and start again at the
//! next call. There is no chance in it.
//!
//! A score is a gain times a personality weight, plus the caution weight times the risk that the choice sheds by the
//! end of the turn. So running away is just the choice with no gain.

mod bearing;
mod cast;
mod choice;
mod danger;
mod fight;
mod forage;
pub(super) mod gates;
mod paths;
mod pursue;
mod roam;
#[cfg(test)]
mod tests;
pub(super) mod worth;

use self::bearing::Bearing;
use self::choice::{Act, Choices, Goal};
use self::danger::{Danger, Lookout};
use self::paths::{Atlas, Distances};
use super::stakes::Stakes;
use crate::engine::game::{Creature, View};
use crate::engine::map::Cell;
use crate::engine::player::Player;
use crate::engine::protocol::{Answer, Command};
use crate::engine::ruleset::{Mood, Ref, Rules, Stat, Weights};
use crate::support::text::Result;

/// A monster without a personality.
const FERAL: Weights = Weights {
    explore: 0,
    equip: 0,
    attack: 100,
    scheme: 0,
    caution: 0,
};
const FLEEING: Weights = Weights {
    attack: 0,
    caution: 200,
    ..FERAL
};
/// The most cells that a player's search for paths covers, so that a call costs the same on a huge map.
const PLAYER_SIGHT: usize = 2000;
const MONSTER_SIGHT: usize = 300;

/// A built-in personality, or all the monsters of a match.
pub(crate) struct Utility {
    /// `None` for monsters, whose templates say.
    weights: Option<Weights>,
    /// Whether it lives by chests and shops: its love of loot does not draw it to monsters, and the gold that gear
    /// leaves over goes into potions.
    hoards: bool,
    /// A goal that the champion has named, until it gets there.
    aim: Option<Cell>,
    /// What follows only saves work from call to call, and never changes a choice.
    atlas: Atlas,
    stakes: Stakes,
    lookout: Lookout,
    paths: Distances,
    choices: Choices,
}

/// What the scorers of one call share.
struct Situation<'a> {
    view: View<'a>,
    rules: &'a Rules,
    me: &'a Creature,
    weights: Weights,
    hoards: bool,
    aim: Option<Cell>,
    /// The percent of its caution that is left in `weights`, for what a death would cost it.
    nerve: i32,
    bearing: Bearing,
    atlas: &'a Atlas,
    stakes: &'a Stakes,
    /// From where it stands, around everybody else.
    paths: &'a Distances,
    danger: Danger<'a>,
    move_cost: u32,
}

impl Utility {
    pub(crate) fn new(weights: Weights) -> Utility {
        Utility {
            weights: Some(weights),
            ..Utility::monsters()
        }
    }

    pub(crate) fn monsters() -> Utility {
        let (atlas, stakes, lookout, paths, choices) = Default::default();
        Utility {
            weights: None,
            hoards: false,
            aim: None,
            atlas,
            stakes,
            lookout,
            paths,
            choices,
        }
    }

    pub(super) fn hoarder(weights: Weights) -> Utility {
        Utility {
            hoards: true,
            ..Utility::new(weights)
        }
    }

    pub(super) fn reweigh(&mut self, weights: Weights) {
        self.weights = Some(weights);
    }

    pub(super) fn steer(&mut self, weights: Weights, aim: Option<Cell>) {
        (self.weights, self.aim) = (Some(weights), aim);
    }

    /// The cells that would bring it nearer to first place, best first.
    pub(super) fn aims(&mut self, view: &View<'_>) -> Vec<Cell> {
        pursue::prizes(&self.survey(view).0)
            .into_iter()
            .map(|(_, cell, _)| cell)
            .collect()
    }

    /// Its best command, without the reasons.
    pub(super) fn command(&mut self, view: &View<'_>) -> Command {
        self.score(view);
        self.choices.command(view.rules())
    }

    /// Its best few commands with their scores, best first. With none, it would pass.
    pub(super) fn options(&mut self, view: &View<'_>) -> Vec<(Command, i32)> {
        self.score(view);
        self.choices.commands(view.rules())
    }

    pub(crate) fn choose(&mut self, view: &View<'_>) -> Answer {
        self.score(view);
        self.choices.answer(view.rules())
    }

    fn weights(&self, view: &View<'_>) -> Weights {
        let (rules, template) = (view.rules(), view.me().template);
        let own = || Some(rules.personalities[rules.templates[template?].personality?].weights);
        let weights = if view.mood() == Mood::Flee {
            FLEEING
        } else {
            self.weights.or_else(own).unwrap_or(FERAL)
        };
        // Where every approach can be punished, wary players would face each other until the end, and none would win.
        let is_idle = view.me().is_player() && view.me().dealt == 0 && rules.closing.is_none();
        let patience = if is_idle {
            120_u32
                .saturating_sub(200 * view.round() / view.rounds())
                .clamp(10, 100)
        } else {
            100
        };
        Weights {
            caution: weigh(weights.caution, patience as i32).max(weights.caution.min(1)),
            ..weights
        }
    }

    fn survey<'a>(&'a mut self, view: &View<'a>) -> (Situation<'a>, &'a mut Choices) {
        let (rules, me, mut weights) = (view.rules(), view.me(), self.weights(view));
        self.atlas.update(view);
        if me.is_player() {
            self.stakes.update(view);
        }
        let nerve = pursue::nerve(view, &self.stakes);
        weights.caution = weigh(weights.caution, nerve).max(weights.caution.min(nerve.signum()));
        self.aim = self
            .aim
            .filter(|&aim| aim != me.at || self.stakes.post(aim) > 0);
        let sight = if me.is_player() {
            PLAYER_SIGHT
        } else {
            MONSTER_SIGHT
        };
        let bearing = Bearing::of(view);
        self.paths.flood(
            &self.atlas,
            (me.at, bearing),
            view.others().map(|other| other.at),
            u32::MAX,
            sight,
        );
        let move_cost = me.stat(rules, Stat::MOVE_COST) as u32;
        let danger = self.lookout.survey(
            view,
            &self.atlas,
            &self.paths,
            me.ep / move_cost,
            weights.caution > 0,
        );
        let Utility {
            hoards,
            aim,
            ref atlas,
            ref stakes,
            ref paths,
            ..
        } = *self;
        let view = *view;
        let now = Situation {
            view,
            rules,
            me,
            weights,
            hoards,
            aim,
            nerve,
            bearing,
            atlas,
            stakes,
            paths,
            danger,
            move_cost,
        };
        (now, &mut self.choices)
    }

    fn score(&mut self, view: &View<'_>) {
        let (now, choices) = self.survey(view);
        choices.reset(now.rules);
        match view.mood() {
            Mood::Rest => choices.offer(Goal::Rest, Act::Pass, 100),
            Mood::Wander => roam::wander(&now, choices),
            Mood::Fight | Mood::Flee => {
                fight::score(&now, choices);
                cast::score(&now, choices);
                forage::score(&now, choices);
                pursue::score(&now, choices);
                roam::score(&now, choices);
            }
        }
    }
}

impl Player for Utility {
    fn answer(&mut self, view: &View<'_>) -> Result<Answer> {
        Ok(self.choose(view))
    }
}

impl Situation<'_> {
    /// The score of a choice with this weighted `gain`, after which the turn can end at this `risk`.
    fn score(&self, gain: i32, risk: i32) -> i32 {
        gain + self.weights.caution * (self.danger.here - risk) / 100
    }

    /// The score of something done on the spot for `cost` EP, if it has them.
    fn score_here(&self, gain: i32, cost: u32) -> Option<i32> {
        let left = self.me.ep.checked_sub(cost).filter(|_| gain > 0)?;
        let steps = if self.view.calls_left() > 1 {
            left / self.move_cost
        } else {
            0
        };
        Some(self.score(gain, self.danger.refuge(steps).1))
    }

    /// Of two goals or targets that score the same, the one on the cell of lower rank comes first.
    fn rank(&self, cell: Cell) -> (u32, u32) {
        self.bearing.rank(self.view.ground().grid.point(cell))
    }

    fn cost(&self, stat: Ref<Stat>) -> u32 {
        self.me.stat(self.rules, stat) as u32
    }
}

/// `value` times a weight, of which 100 is neutral.
fn weigh(value: i32, weight: i32) -> i32 {
    value.clamp(-100_000, 100_000) * weight / 100
}
