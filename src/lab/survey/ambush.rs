//! First-turn kills, found by playing each seat's first turn through the rules in every way that could reach a rival.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde::Serialize;

use crate::engine::game::{Creature, Game, MatchSpec};
use crate::engine::map::{Cell, Map};
use crate::engine::protocol::{Action, Command, Direction, Target};
use crate::engine::ruleset::{Ability, Ref, Ruleset, Stat};
use crate::support::text::Result;

/// The most commands that are tried for one seat. The classic rules need a few thousand.
const MAX_TRIES: usize = 60_000;
/// Each seat is searched under this many seeds, since blows and chests may go by chance.
const SEARCHES: u64 = 3;
/// A kill that was found is played under this many seeds, to see how sure it is.
const REPLAYS: u64 = 100;

#[derive(Serialize)]
pub(crate) struct Kill {
    pub(crate) killer: u32,
    pub(crate) victim: u32,
    pub(crate) commands: Vec<String>,
    /// In how many of a hundred seeds these commands kill.
    pub(crate) percent: u32,
}

/// A kill for each pair of seats that has one, and whether every course was tried.
pub(super) fn search(map: &Map, ruleset: &Ruleset) -> Result<(Vec<Kill>, bool)> {
    let (mut kills, mut complete) = (Vec::new(), true);
    for killer in map.spawns() {
        let mut order = map.spawns();
        order.sort_by_key(|&id| id != killer);
        let spec = MatchSpec::new(map, ruleset, 0).with_players(order.len());
        let game = Game::start(&MatchSpec {
            order: Some(order),
            ..spec
        })?;
        let Some(view) = game.view().filter(|view| view.id() == killer) else {
            continue;
        };
        let (mut found, mut tries) = (BTreeMap::new(), 0);
        complete &= (0..SEARCHES).all(|seed| explore(&view.imagine(seed), &mut found, &mut tries));
        for (victim, commands) in found {
            let is_dead = |game: Game| {
                game.creature(victim)
                    .is_some_and(|victim| !victim.is_alive())
            };
            let percent = (0..REPLAYS)
                .filter(|&seed| is_dead(after(&view.imagine(seed), &commands)))
                .count() as u32;
            kills.push(Kill {
                killer,
                victim,
                commands: commands.iter().map(Command::to_string).collect(),
                percent,
            });
        }
    }
    Ok((kills, complete))
}

/// Adds the shortest way to each victim to `found`. Returns false if it ran out of `tries`.
fn explore(start: &Game, found: &mut BTreeMap<u32, Vec<Command>>, tries: &mut usize) -> bool {
    // Courses are kept as their commands, since a game with its monsters is large.
    let mut courses = VecDeque::from([Vec::new()]);
    let mut most_ep: HashMap<Vec<usize>, u32> = HashMap::new();
    while let Some(course) = courses.pop_front() {
        let game = after(start, &course);
        for command in options(&game) {
            *tries += 1;
            if *tries > MAX_TRIES {
                return false;
            }
            let next = after(&game, std::slice::from_ref(&command));
            let longer = || [&course[..], std::slice::from_ref(&command)].concat();
            let mut fallen = next
                .creatures()
                .iter()
                .filter(|it| it.is_player() && !it.is_alive())
                .peekable();
            if fallen.peek().is_some() {
                for victim in fallen.filter(|victim| victim.id != start.actor().id) {
                    found.entry(victim.id).or_insert_with(longer);
                }
            } else if is_same_turn(&next, start) {
                // Shorter courses come first, so a later one is worth following only if it has saved EP.
                let best = most_ep.entry(position(&next, start)).or_default();
                if next.actor().ep > *best {
                    *best = next.actor().ep;
                    courses.push_back(longer());
                }
            }
        }
    }
    true
}

fn is_same_turn(game: &Game, start: &Game) -> bool {
    game.view()
        .is_some_and(|view| view.id() == start.actor().id)
        && game.round() == start.round()
}

/// `start` after as many of `commands` as its turn has room for.
fn after(start: &Game, commands: &[Command]) -> Game {
    let mut game = start.clone();
    for command in commands {
        if is_same_turn(&game, start) {
            game.apply(command);
        }
    }
    game
}

/// What tells two courses apart: the creatures that have moved or bled since `start`, and the killer's weapon.
fn position(game: &Game, start: &Game) -> Vec<usize> {
    let pairs = game.creatures().iter().zip(start.creatures());
    let changed = pairs.filter(|(now, then)| (now.at, now.hp) != (then.at, then.hp));
    let weapon = game.actor().weapon(game.rules()).max as usize;
    changed
        .flat_map(|(now, _)| [now.id as usize, now.at, now.hp as usize])
        .chain([weapon])
        .collect()
}

/// Every command that does something, or none if no rival can be reached any more.
fn options(game: &Game) -> Vec<Command> {
    let (me, ground, rules) = (game.actor(), game.ground(), game.rules());
    let cells = |cost| me.ep / me.stat(rules, cost) as u32;
    let reach = cells(Stat::MOVE_COST).max(cells(Stat::PUSH_COST));
    let range = me
        .abilities(rules)
        .into_iter()
        .map(|it| me.range(&rules.abilities[it], rules))
        .fold(1, u32::max);
    let mut rivals = game
        .creatures()
        .iter()
        .filter(|it| it.is_player() && it.id != me.id);
    if !rivals.any(|rival| ground.grid.distance(me.at, rival.at) <= reach + range) {
        return Vec::new();
    }
    let casts = game
        .view()
        .map(|view| view.casts())
        .unwrap_or_default()
        .into_iter();
    let cast = |(ability, target): (Ref<Ability>, &Creature)| {
        Command(Action::Cast(
            rules.abilities[ability].id.to_string(),
            Some(Target::Creature(target.id)),
        ))
    };
    let mut options: Vec<Command> = casts
        .filter(|(_, target)| target.is_foe_of(me))
        .map(cast)
        .collect();
    for way in Direction::ALL {
        // How many cells there are from `from` up to the first that ends a walk.
        let run = |from: Cell| {
            let ahead = std::iter::successors(Some(from), |&cell| {
                ground.tiles[cell]
                    .is_safe()
                    .then(|| ground.grid.step(cell, way))
            });
            ahead.take(reach as usize + 1).count() as u32
        };
        let next = ground.grid.step(me.at, way);
        if game
            .creatures()
            .iter()
            .any(|it| it.at == next && it.is_alive())
        {
            let most = run(ground.grid.step(next, way)).min(cells(Stat::PUSH_COST));
            options.extend(
                (1..=most)
                    .map(|cells| Command::push(way, cells))
                    .chain([Command::attack(way)]),
            );
        } else {
            options.extend(
                (1..=run(next).min(cells(Stat::MOVE_COST))).map(|cells| Command::walk(way, cells)),
            );
        }
    }
    options
}
