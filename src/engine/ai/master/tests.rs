//! The master against brute force, which plays every sequence of commands through the real rules.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::Master;
use crate::engine::ai::champion::{Champion, TurnPlan};
use crate::engine::game::tests::Scene;
use crate::engine::game::{Game, MatchSpec};
use crate::engine::player::Player;
use crate::engine::protocol::{Command, Direction};
use crate::engine::ruleset::Ruleset;
use crate::engine::ruleset::tests::ruleset;
use crate::support::rng::{Dice, Stream};

/// Too long for a turn to cross, with rooms, loops and traps.
const MAPS: [&str; 4] = [
    "#1              2#",
    "#1    ####     #/####   !   ###2#/######   #######",
    "#!1      #/######## #/#2       #",
    "#1   #/# ## #/#    #/### ##/#2  ##",
];

/// Player 1's result with best play by both, for each position that has been met.
#[derive(Default)]
struct BruteForce(HashMap<Key, Ordering>);

/// All that the rest of a duel depends on.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Key {
    round: u32,
    actor: u32,
    ep: u32,
    cells: [usize; 2],
    hp: [u32; 2],
    lead_in_damage: i64,
}

fn key(game: &Game) -> Key {
    let [one, two] = [1, 2].map(|id| game.creature(id).unwrap());
    Key {
        round: game.round(),
        actor: game.actor().id,
        ep: game.actor().ep,
        cells: [one.at, two.at],
        hp: [one.hp, two.hp],
        lead_in_damage: i64::from(one.dealt) - i64::from(two.dealt),
    }
}

/// Every game that the player to move can bring about by one command.
fn after_a_command(game: &Game) -> Vec<Game> {
    let mut commands = vec![Command::pass()];
    for way in Direction::ALL {
        let ahead = game.ground().grid.step(game.actor().at, way);
        if game.creatures().iter().any(|other| other.at == ahead) {
            commands.extend([Command::attack(way), Command::push(way, 1)]);
        } else if game.ground().tiles[ahead].is_safe() {
            commands.push(Command::walk(way, 1));
        }
    }
    let played = commands.iter().map(|command| {
        let mut after = game.clone();
        after.apply(command);
        after
    });
    // A push against a wall changes nothing.
    played
        .filter(|after| after.view().is_none() || key(after) != key(game))
        .collect()
}

fn result(game: &Game) -> Ordering {
    let place = |id: u32| game.place_of(game.creature(id).unwrap());
    place(2).cmp(&place(1))
}

impl BruteForce {
    fn result(&mut self, game: &Game) -> Ordering {
        if game.view().is_none() {
            return result(game);
        }
        if let Some(&known) = self.0.get(&key(game)) {
            return known;
        }
        let wanted = if game.actor().id == 1 {
            Ordering::Greater
        } else {
            Ordering::Less
        };
        let mut best = wanted.reverse();
        for after in after_a_command(game).iter().rev() {
            let reached = self.result(after);
            if reached != wanted.reverse() {
                best = reached;
            }
            if best == wanted {
                break;
            }
        }
        self.0.insert(key(game), best);
        best
    }
}

fn apart(game: &Game) -> u32 {
    game.ground()
        .grid
        .distance(game.creatures()[0].at, game.creatures()[1].at)
}

/// A duel of a few rounds that has had a random start.
fn duel(seed: u64, rules: &Ruleset) -> Game {
    let mut dice = Stream::new(seed, "duel");
    let mut terms = Scene::spec(rules, MAPS[seed as usize % MAPS.len()], seed);
    terms.rounds = dice.between(2, 4);
    terms.order = Some(if dice.chance(50) {
        vec![1, 2]
    } else {
        vec![2, 1]
    });
    // With few EP, a map this small has room for a duel that is not over at once.
    let ep = [30, 40, 55, 100][dice.below(4) as usize];
    for player in &mut terms.players {
        player.setup.ep_percent = Some(if dice.chance(25) { ep - 10 } else { ep });
    }

    let mut game = Game::start(&terms).unwrap();
    while game.view().is_some_and(|view| view.round() == 1) {
        let mut options = after_a_command(&game);

        options.sort_by_key(apart);
        let chosen = if dice.chance(70) {
            0
        } else {
            dice.below(options.len() as u64) as usize
        };
        game = options.swap_remove(chosen);
    }
    game
}

/// The game after the turn that `player` plays in it.
fn after_its_turn(game: &Game, player: &mut dyn Player) -> Game {
    let mut after = game.clone();
    let turn = (game.round(), game.actor().id);
    while let Some(view) = after
        .view()
        .filter(|view| (view.round(), view.id()) == turn)
    {
        let command = player
            .answer(&view)
            .unwrap()
            .judge(&view.rules().commands)
            .unwrap();
        after.apply(&command);
    }
    after
}

/// `MASTER_DUELS` asks for more than the usual few.
#[test]
fn whatever_its_rival_does_it_gives_away_nothing() {
    let rules = Ruleset::load("classic").unwrap();
    let duels = std::env::var("MASTER_DUELS").map_or(12, |count| count.parse().unwrap());
    let mut results = HashMap::new();
    let mut champion_errs = false;
    for seed in 0..duels {
        let mut truth = BruteForce::default();
        let mut master = Master::new();
        let mut open = vec![duel(seed, &rules)];
        let mut seen = HashSet::new();
        while let Some(game) = open.pop() {
            if game.view().is_none() || !seen.insert(key(&game)) {
                continue;
            }
            if game.actor().id == 2 {
                open.extend(after_a_command(&game));
                continue;
            }
            master.plan = TurnPlan::default();
            let due = truth.result(&game);
            let after = after_its_turn(&game, &mut master);
            assert_eq!(
                truth.result(&after),
                due,
                "{:?}\n{}",
                key(&game),
                game.view().unwrap().map_file()
            );
            *results.entry(due).or_insert(0) += 1;
            champion_errs =
                champion_errs || truth.result(&after_its_turn(&game, &mut Champion::new())) != due;
            open.push(after);
        }
    }
    println!("{results:?}");
    assert!(results.len() == 3 && champion_errs, "{results:?}");
}

#[test]
fn a_long_duel_ends_as_it_foretold() {
    let rules = Ruleset::load("classic").unwrap();
    for rows in MAPS {
        let mut game = Game::start(&MatchSpec {
            rounds: 30,
            ..Scene::spec(&rules, rows, 1)
        })
        .unwrap();
        let mut masters = [Master::new(), Master::new()];
        let mut verdicts = Vec::new();
        while let Some(view) = game.view() {
            let master = &mut masters[view.id() as usize - 1];
            let answer = master.answer(&view).unwrap();
            if view.id() == 1
                && let Some((verdict, _)) = answer.stderr.split_once(' ')
            {
                verdicts.push(verdict.to_owned());
            }
            game.apply(&answer.judge(&view.rules().commands).unwrap());
        }
        let hp = |id: u32| game.creature(id).unwrap().hp;
        let end = match hp(1).cmp(&hp(2)) {
            Ordering::Less => "loses",
            Ordering::Equal => "level",
            Ordering::Greater => "wins",
        };
        assert!(
            verdicts.iter().all(|verdict| verdict == end),
            "{rows}: {end} after {verdicts:?}"
        );
    }
}

/// Whether the master solves the game on these `rows`.
fn solves(rules: &Ruleset, rows: &str) -> bool {
    let mut spec = Scene::spec(rules, rows, 1);
    spec.rounds = 1;
    let game = Game::start(&spec).unwrap();
    let answer = Master::new().answer(&game.view().unwrap()).unwrap();
    answer.stderr.contains("with best play")
}

#[test]
fn it_solves_only_the_classic_duel_on_a_map_that_is_small_enough() {
    let classic = ruleset("classic", &[("rules.toml", "rounds = 7")]);
    let hall = format!("#1{0}#/#{0}2#", " ".repeat(255));
    let larger = format!("{hall}/# {}", "#".repeat(256));
    assert!(
        solves(&classic, &hall) && !solves(&classic, &larger) && !solves(&classic, "#1  2  3#")
    );
    for other in [
        "hp = 11",
        "regen = 0",
        "accuracy = 90",
        "calls = 5",
        "closing_start = 5\nclosing_end = 9",
    ] {
        assert!(
            !solves(&ruleset("classic", &[("rules.toml", other)]), "#1  2#"),
            "{other}"
        );
    }
    assert!(!solves(
        &ruleset("classic", &[("traps.txt", "id|effects\npit|harm 3")]),
        "#1  2!#"
    ));
}
