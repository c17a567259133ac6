//! What holds for any commands at all.

use proptest::prelude::*;

use super::{Scene, ruleset};
use crate::engine::game::{Creature, Event, Game, Ground, LastCall, Stack};
use crate::engine::protocol::{Answer, Verb};
use crate::engine::ruleset::{Rules, Ruleset};
use crate::support::rng::{seeded, texts};

const MARKET: &str = "#1$c^g #/#2$C~r!#/#3$aX !#";

fn command() -> impl Strategy<Value = String> {
    let items = "(potion_heal|antidote|leather|spear|hand_axe|mace|staff|ring_life|gold|ore)";
    let pattern = format!(
        "MOVE [NESW] [1-4]|MOVE [NEW] 1|PUSH [NESW] [1-4]|ATTACK [NESW]|PASS|(USE|EQUIP|BUY) {items}\
         |(DROP|SELL) {items}( [1-3])?|UNEQUIP (weapon|armor|ring)"
    );
    proptest::string::string_regex(&pattern).unwrap()
}

fn market() -> Ruleset {
    ruleset(
        "loot",
        &[("rules.toml", "bag = 3\nstack = 2\ngold = 150\nhp = 12")],
    )
}

/// How many of each item there are anywhere in the game, by the item's index.
fn census(game: &Game) -> Vec<i64> {
    let mut counts = vec![0; game.rules().items.len()];
    let gold = game.rules().gold.unwrap();
    let mut stacks: Vec<&Stack> = game.ground.piles.values().flatten().collect();
    for creature in &game.creatures {
        stacks.extend(creature.secrets.bag.slots());
        stacks.extend(creature.gear.iter().flatten());
        counts[gold.index()] += i64::from(creature.secrets.gold);
    }
    for stack in stacks {
        counts[stack.item.index()] += i64::from(stack.count);
    }
    counts
}

#[test]
fn no_text_panics_and_a_command_reads_back_from_its_canonical_form() {
    let text = prop_oneof![
        texts("\\PC*"),
        texts(
            "(?i)(move|push|attack|pass|drop|cast)[ \t]+(n|north|é|[0-9]{0,30})[ \t]*[0-9+-]{0,25}[\r\n]*"
        )
    ];
    seeded(2000, text, |text| {
        if let Ok(command) = Answer::new(text).judge(&Verb::ALL) {
            assert_eq!(command.to_string().parse(), Ok(command));
        }
    });
}

#[test]
fn ep_is_never_overspent() {
    let rules = Ruleset::load("classic").unwrap();
    seeded(100, prop::collection::vec(command(), 150), |commands| {
        let mut scene = Scene::under(&rules, "#1      !#/#2 3     #/#  4     #");
        for command in &commands {
            if !scene.is_over() {
                scene.play(command);
            }
        }
        let mut left = 0;
        for event in &scene.events {
            left -= match event {
                Event::Turn { ep, .. } => left - i64::from(*ep),
                Event::Move { from, to, .. } | Event::Push { from, to, .. } => {
                    (from.x.abs_diff(to.x) + from.y.abs_diff(to.y)).into()
                }
                Event::Hit { .. } | Event::Miss { .. } => 1,
                _ => 0,
            };
            assert!((0..=11).contains(&left), "{left} EP after {event:?}");
        }
    });
}

#[test]
fn items_and_gold_come_and_go_only_by_chests_monsters_use_and_trade() {
    let rules = market();
    let matches = (any::<u64>(), prop::collection::vec(command(), 300));
    seeded(100, matches, |(seed, commands)| {
        let mut scene = Scene::on(&Scene::spec(&rules, MARKET, seed));
        let mut expected = census(&scene.game);
        for command in &commands {
            if scene.is_over() {
                break;
            }
            for event in scene.play(command).game.events() {
                count_event(&mut expected, event, rules.rules());
            }
            assert_eq!(census(&scene.game), expected, "after {command}");
            for creature in &scene.game.creatures {
                assert!(creature.secrets.bag.slots().len() <= 3);
            }
        }
    });
}

/// Changes a [`census`] by the items that `event` brings into the game or takes out of it.
fn count_event(counts: &mut [i64], event: &Event, rules: &Rules) {
    let index = |id: &str| rules.item(id).unwrap().index();
    match event {
        Event::Find { item, count, .. }
        | Event::Drop {
            id: 10..,
            item,
            count,
            ..
        } => counts[index(item)] += i64::from(*count),
        Event::Use { item, .. } => counts[index(item)] -= 1,
        Event::Buy { item, gold, .. } => {
            counts[index(item)] += 1;
            counts[index("gold")] -= i64::from(*gold);
        }
        Event::Sell {
            item, count, gold, ..
        } => {
            counts[index(item)] -= i64::from(*count);
            counts[index("gold")] += i64::from(*gold);
        }
        _ => {}
    }
}

#[test]
fn a_refused_command_changes_nothing() {
    let rules = market();
    let refusals = std::cell::Cell::new(0);
    let matches = (any::<u64>(), prop::collection::vec(command(), 200));
    seeded(50, matches, |(seed, commands)| {
        let mut scene = Scene::on(&Scene::spec(&rules, MARKET, seed));
        for command in &commands {
            if scene.is_over() {
                break;
            }
            let before = without_the_call(&scene.game);
            let is_last_call = scene.game.calls_left == 1;
            scene.play(command);
            let is_refused = matches!(scene.game.events().first(), Some(Event::Refused { .. }));
            if is_refused && !is_last_call {
                assert_eq!(without_the_call(&scene.game), before, "after {command}");
                refusals.set(refusals.get() + 1);
            }
        }
    });
    assert!(refusals.get() > 1000);
}

/// The creatures and the ground of `game`, without the marks that any call leaves.
fn without_the_call(game: &Game) -> (Vec<Creature>, Ground) {
    let mut creatures = game.creatures.clone();
    for creature in &mut creatures {
        creature.last = LastCall::None;
        creature.secrets.calls = 0;
        creature.conduct.gave_command = false;
    }
    (creatures, game.ground.clone())
}
