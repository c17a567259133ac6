//! Playing for an objective. It plays the next few rounds out in an imagined game, once for each of a few ways to go
//! on, so the real rules say what each would earn.

use super::is_same_turn;
use super::plan::TurnPlan;
use crate::engine::ai::Utility;
use crate::engine::ai::stakes::{PRIZE, Stakes};
use crate::engine::game::{Creature, Game, View};
use crate::engine::map::Cell;
use crate::engine::protocol::Command;
use crate::engine::ruleset::{Figure, Weights};

/// The rounds that are played out.
const HORIZON: u32 = 4;
/// The most calls in that, so that a crowd of monsters does not make it slow.
const MAX_CALLS: u32 = 400;
/// How many of the best goals are tried.
const AIMS: usize = 4;
/// How many other commands are tried at each call of the steady turn, and in all.
const RUNNERS_UP: usize = 4;
const MAX_DEPARTURES: usize = 24;
/// How it expects a rival to play.
const RIVAL: Weights = Weights {
    explore: 125,
    equip: 110,
    attack: 125,
    scheme: 115,
    caution: 90,
};
/// How it plays unless another way does better.
pub(super) const STEADY: Weights = Weights {
    explore: 150,
    equip: 120,
    attack: 100,
    scheme: 130,
    caution: 110,
};
const STYLES: [(&str, Weights); 4] = [
    (
        "brawl",
        Weights {
            attack: 600,
            scheme: 60,
            caution: 40,
            ..STEADY
        },
    ),
    (
        "shove",
        Weights {
            attack: 60,
            scheme: 600,
            caution: 40,
            ..STEADY
        },
    ),
    (
        "hurry",
        Weights {
            attack: 0,
            scheme: 0,
            caution: 10,
            ..STEADY
        },
    ),
    (
        "keep safe",
        Weights {
            attack: 40,
            caution: 600,
            ..STEADY
        },
    ),
];
/// The points that it would give for all of a player's HP, and for its being on the board at all.
const HEALTH: i64 = PRIZE as i64 / 3;
const PRESENCE: i64 = PRIZE as i64 / 3;
/// The same where the fallen stay dead, for each round that is left.
const LIFE: i64 = PRIZE as i64 / 6;
/// What a first place is worth when the match is over.
const VICTORY: i64 = 20 * PRIZE as i64;

/// One way to go on: an opening, and then the utility scorers with these weights and this goal.
#[derive(Clone)]
pub(super) struct Tactic {
    pub(super) name: String,
    pub(super) opening: TurnPlan,
    pub(super) weights: Weights,
    pub(super) aim: Option<Cell>,
}

pub(super) struct Rehearsal {
    stakes: Stakes,
    own: Utility,
    rivals: Utility,
    monsters: Utility,
}

impl Tactic {
    fn steady(name: String) -> Tactic {
        Tactic {
            name,
            opening: TurnPlan::default(),
            weights: STEADY,
            aim: None,
        }
    }

    fn opening(opening: TurnPlan) -> Tactic {
        let steady = Tactic::steady(opening.to_string());
        Tactic { opening, ..steady }
    }
}

impl Rehearsal {
    pub(super) fn new() -> Rehearsal {
        let (own, rivals, monsters) = (
            Utility::new(STEADY),
            Utility::new(RIVAL),
            Utility::monsters(),
        );
        Rehearsal {
            stakes: Stakes::default(),
            own,
            rivals,
            monsters,
        }
    }

    /// The courses with their points, best first. `searched` are turns that the search likes.
    pub(super) fn courses(
        &mut self,
        view: &View<'_>,
        searched: Vec<TurnPlan>,
    ) -> Vec<(i64, Tactic)> {
        self.stakes.update(view);
        self.own.steer(STEADY, None);
        let grid = view.ground().grid;
        let aims = self.own.aims(view).into_iter().take(AIMS).skip(1);
        let mut courses = vec![Tactic::steady("steady".into())];
        courses.extend(aims.map(|aim| Tactic {
            aim: Some(aim),
            ..Tactic::steady(format!("to {}", grid.point(aim)))
        }));
        if view.others().next().is_some() {
            courses.extend(STYLES.map(|(name, weights)| Tactic {
                weights,
                ..Tactic::steady(name.into())
            }));
        }
        courses.extend(searched.into_iter().map(Tactic::opening));
        let (start, mut tried, mut rated) =
            (view.imagine(view.round().into()), Vec::new(), Vec::new());
        if view.others().next().is_some() {
            courses.extend(
                self.departures(start.clone(), view)
                    .into_iter()
                    .map(Tactic::opening),
            );
        }
        for course in courses {
            let game = self.first_turn(&course, start.clone(), view);
            // After this turn only the goal is kept, so courses that agree so far mostly end alike.
            let bodies: Vec<_> = game.creatures().iter().map(|it| (it.at, it.hp)).collect();
            let end = (bodies, self.lead(&game, view));
            if !tried.contains(&end) {
                tried.push(end);
                rated.push((self.play_on(game, view), course));
            }
        }
        rated.sort_by_key(|&(points, _)| -points);
        rated
    }

    /// The openings that follow the steady turn for a while, and then take one of the runners-up.
    fn departures(&mut self, mut game: Game, turn: &View<'_>) -> Vec<TurnPlan> {
        let (mut steady, mut openings) = (TurnPlan::default(), Vec::new());
        while let Some(view) = game.view().filter(|_| is_same_turn(&game, turn)) {
            let mut options = self
                .own
                .options(&view)
                .into_iter()
                .map(|(command, _)| command);
            let best = options.next().unwrap_or_else(Command::pass);
            for command in options.take(RUNNERS_UP) {
                let mut opening = steady.clone();
                opening.add(command, view.me().at, view.ep());
                openings.push(opening);
            }
            steady.add(best.clone(), view.me().at, view.ep());
            game.apply(&best);
        }
        openings.truncate(MAX_DEPARTURES);
        openings
    }

    fn first_turn(&mut self, course: &Tactic, mut game: Game, turn: &View<'_>) -> Game {
        let mut opening = course.opening.clone();
        self.own.steer(course.weights, course.aim);
        while let Some(view) = game.view().filter(|_| is_same_turn(&game, turn)) {
            let command = opening
                .next(&view)
                .unwrap_or_else(|| self.own.command(&view));
            game.apply(&command);
        }
        self.own.reweigh(STEADY);
        game
    }

    /// Its lead, summed over the starts of its next turns, so that what comes sooner counts for more.
    fn play_on(&mut self, mut game: Game, turn: &View<'_>) -> i64 {
        let (mut sum, mut calls) = (0, 0..MAX_CALLS);
        let order = game.player_order();
        let is_before = |id: u32| {
            order
                .iter()
                .take_while(|&&own| own != turn.id())
                .any(|&own| own == id)
        };
        for round in turn.round() + 1..=turn.round() + HORIZON {
            while let Some(view) = game.view()
                && (view.round() < round || (view.round() == round && is_before(view.id())))
                && calls.next().is_some()
            {
                let player = match view.me() {
                    me if me.id == turn.id() => &mut self.own,
                    other if other.is_player() => &mut self.rivals,
                    _ => &mut self.monsters,
                };
                let command = player.command(&view);
                game.apply(&command);
            }
            sum += self.lead(&game, turn);
        }
        sum / i64::from(HORIZON)
    }

    /// Its points less its rivals', of whom the leader counts most.
    fn lead(&self, game: &Game, turn: &View<'_>) -> i64 {
        let rules = game.rules();
        let presence = if rules.respawn > 0 {
            PRESENCE
        } else {
            LIFE * i64::from(turn.rounds() - turn.round())
        };
        let points = |player: &Creature| {
            let hp = game.figure(player, Figure::Hp);
            let body = HEALTH * i64::from(hp) / i64::from(player.max_hp(rules).max(1));
            self.stakes
                .total(|figure| game.figure(player, figure).into())
                + body
                + presence * i64::from(hp > 0)
        };
        let players = || game.players().iter();
        let Some(me) = game.creature(turn.id()) else {
            return 0;
        };
        let rivals = || players().filter(|rival| rival.id != me.id).map(points);
        let (best, mean) = (
            rivals().max().unwrap_or(0),
            rivals().sum::<i64>() / rivals().count().max(1) as i64,
        );
        let has_won =
            game.view().is_none() && players().all(|it| it.id == me.id || game.place_of(it) > 1);
        points(me) - (best + mean) / 2 + VICTORY * i64::from(has_won)
    }
}
