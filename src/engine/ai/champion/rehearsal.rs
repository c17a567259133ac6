//! Playing for an objective. It plays the next few rounds out in an imagined game, once for each of a few ways to go
//! on, so the real rules say what each would earn.

use super::plan::TurnPlan;
use super::view_in_turn;
use crate::engine::ai::Utility;
use crate::engine::ai::stakes::{PRIZE, Stakes};
use crate::engine::game::{Creature, Game, View};
use crate::engine::map::Cell;
use crate::engine::protocol::Command;
use crate::engine::ruleset::{Figure, Weights};

/// The rounds that are played out.
const HORIZON: u32 = 4;
/// The most calls in those rounds, so that a crowd of monsters does not make it slow.
const MAX_CALLS: u32 = 400;
/// How many of the best goals are tried.
const AIMS: usize = 4;
/// How many other commands are tried at each call of the steady turn.
const RUNNERS_UP: usize = 4;
/// How many such commands are tried in all.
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
const BRAWL: Weights = Weights {
    attack: 600,
    scheme: 60,
    caution: 40,
    ..STEADY
};
const SHOVE: Weights = Weights {
    attack: 60,
    scheme: 600,
    caution: 40,
    ..STEADY
};
const HURRY: Weights = Weights {
    attack: 0,
    scheme: 0,
    caution: 10,
    ..STEADY
};
const KEEP_SAFE: Weights = Weights {
    attack: 40,
    caution: 600,
    ..STEADY
};
/// The other weights that it tries for a turn, each with its name on standard error.
const STYLES: [(&str, Weights); 4] = [
    ("brawl", BRAWL),
    ("shove", SHOVE),
    ("hurry", HURRY),
    ("keep safe", KEEP_SAFE),
];
/// The points that it would give for all of a player's HP.
const HEALTH: i64 = PRIZE as i64 / 3;
/// The points that it would give for a player's being on the board at all.
const PRESENCE: i64 = PRIZE as i64 / 3;
/// The points for being alive where the fallen stay dead, for each round that is left.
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

/// The players of the imagined games.
pub(super) struct Rehearsal {
    stakes: Stakes,
    champion: Utility,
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
        Rehearsal {
            stakes: Stakes::default(),
            champion: Utility::new(STEADY),
            rivals: Utility::new(RIVAL),
            monsters: Utility::monsters(),
        }
    }

    /// The tactics with their points, best first. `searched` are the turns that the search likes.
    pub(super) fn rate_tactics(
        &mut self,
        view: &View<'_>,
        searched: Vec<TurnPlan>,
    ) -> Vec<(i64, Tactic)> {
        self.stakes.update(view);
        let start = view.imagine(view.round().into());
        let mut ends = Vec::new();
        let mut rated = Vec::new();
        for tactic in self.list_tactics(view, &start, searched) {
            let game = self.first_turn(&tactic, start.clone(), view);
            // After this turn only the goal is kept, so tactics that agree so far mostly end alike.
            let bodies: Vec<_> = game
                .creatures()
                .iter()
                .map(|creature| (creature.at, creature.hp))
                .collect();
            let end = (bodies, self.lead(&game, view));
            if !ends.contains(&end) {
                ends.push(end);
                rated.push((self.play_on(game, view), tactic));
            }
        }
        rated.sort_by_key(|&(points, _)| -points);
        rated
    }

    /// The tactics to try in the imagined game `start`: steady play, other goals, other weights and other openings.
    fn list_tactics(
        &mut self,
        view: &View<'_>,
        start: &Game,
        searched: Vec<TurnPlan>,
    ) -> Vec<Tactic> {
        self.champion.steer(STEADY, None);
        let mut tactics = vec![Tactic::steady("steady".into())];
        // The best goal is the one that steady play heads for.
        for aim in self.champion.aims(view).into_iter().take(AIMS).skip(1) {
            let mut tactic = Tactic::steady(format!("to {}", view.ground().grid.point(aim)));
            tactic.aim = Some(aim);
            tactics.push(tactic);
        }

        let has_company = view.others().next().is_some();
        if has_company {
            for (name, weights) in STYLES {
                let mut tactic = Tactic::steady(name.into());
                tactic.weights = weights;
                tactics.push(tactic);
            }
        }
        tactics.extend(searched.into_iter().map(Tactic::opening));
        if has_company {
            let departures = self.departures(start.clone(), view);
            tactics.extend(departures.into_iter().map(Tactic::opening));
        }
        tactics
    }

    /// The openings that follow the steady turn for a while, and then take one of the runners-up.
    fn departures(&mut self, mut game: Game, turn: &View<'_>) -> Vec<TurnPlan> {
        let mut steady = TurnPlan::default();
        let mut openings = Vec::new();
        while let Some(view) = view_in_turn(&game, turn) {
            let mut options = self
                .champion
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

    /// Plays the rest of the `turn` by `tactic`, and returns the game after it.
    fn first_turn(&mut self, tactic: &Tactic, mut game: Game, turn: &View<'_>) -> Game {
        let mut opening = tactic.opening.clone();
        self.champion.steer(tactic.weights, tactic.aim);
        while let Some(view) = view_in_turn(&game, turn) {
            let command = opening
                .next(&view)
                .unwrap_or_else(|| self.champion.command(&view));
            game.apply(&command);
        }
        self.champion.set_weights(STEADY);
        game
    }

    /// Plays the next rounds out, and returns its mean lead at the starts of its turns, so that what comes sooner
    /// counts for more.
    fn play_on(&mut self, mut game: Game, turn: &View<'_>) -> i64 {
        let mut sum = 0;
        let mut calls = 0;
        let order = game.player_order();
        let my_place = order.iter().take_while(|&&id| id != turn.id()).count();
        let earlier = &order[..my_place];

        for round in turn.round() + 1..=turn.round() + HORIZON {
            while let Some(view) = game.view()
                && (view.round() < round || (view.round() == round && earlier.contains(&view.id())))
                && calls < MAX_CALLS
            {
                calls += 1;
                let player = match view.me() {
                    me if me.id == turn.id() => &mut self.champion,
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
        let Some(me) = game.creature(turn.id()) else {
            return 0;
        };
        let rivals = || game.players().iter().filter(|rival| rival.id != me.id);
        let rival_points = || rivals().map(|rival| self.points(rival, game, turn));
        let best = rival_points().max().unwrap_or(0);
        let mean = rival_points().sum::<i64>() / rivals().count().max(1) as i64;

        let has_won = game.view().is_none() && rivals().all(|rival| game.place_of(rival) > 1);
        self.points(me, game, turn) - i64::midpoint(best, mean) + VICTORY * i64::from(has_won)
    }

    /// The points of `player` in `game`: for its figures, its HP and its being alive.
    fn points(&self, player: &Creature, game: &Game, turn: &View<'_>) -> i64 {
        let rules = game.rules();
        let figures = self
            .stakes
            .total(|figure| game.figure(player, figure).into());
        let hp = game.figure(player, Figure::Hp);
        let health = HEALTH * i64::from(hp) / i64::from(player.max_hp(rules).max(1));
        let presence = if rules.respawn > 0 {
            PRESENCE
        } else {
            LIFE * i64::from(turn.rounds() - turn.round())
        };
        figures + health + presence * i64::from(hp > 0)
    }
}
