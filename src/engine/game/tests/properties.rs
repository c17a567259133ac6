//! What holds for any commands at all.

use proptest::prelude::*;

use super::{Scene, ruleset};
use crate::engine::game::{Creature, Event, Game, Last};
use crate::engine::protocol::{Answer, Verb};
use crate::engine::ruleset::Ruleset;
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

/// By item, how many there are anywhere.
fn census(game: &Game) -> Vec<i64> {
    let mut counts = vec![0; game.rules().items.len()];
    let carried = game.creatures.iter().flat_map(|creature| {
        creature
            .secrets
            .bag
            .slots()
            .iter()
            .chain(creature.gear.iter().flatten())
    });
    for stack in carried.chain(game.ground.piles.values().flatten()) {
        counts[stack.item.index()] += i64::from(stack.count);
    }
    counts[game.rules().gold.unwrap().index()] += game
        .creatures
        .iter()
        .map(|creature| i64::from(creature.secrets.gold))
        .sum::<i64>();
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
        commands
            .iter()
            .for_each(|command| _ = scene.is_over() || scene.play(command).is_over());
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
    let index = |id: &str| rules.rules().item(id).unwrap().index();
    seeded(
        100,
        (any::<u64>(), prop::collection::vec(command(), 300)),
        |(seed, commands)| {
            let mut scene = Scene::on(&Scene::terms(&rules, MARKET, seed));
            let mut expected = census(&scene.game);
            for command in &commands {
                if scene.is_over() {
                    break;
                }
                for event in scene.play(command).game.events() {
                    let changes = match event {
                        Event::Find { item, count, .. }
                        | Event::Drop {
                            id: 10..,
                            item,
                            count,
                            ..
                        } => [(index(item), i64::from(*count)), (0, 0)],
                        Event::Use { item, .. } => [(index(item), -1), (0, 0)],
                        Event::Buy { item, gold, .. } => {
                            [(index(item), 1), (index("gold"), -i64::from(*gold))]
                        }
                        Event::Sell {
                            item, count, gold, ..
                        } => [
                            (index(item), -i64::from(*count)),
                            (index("gold"), i64::from(*gold)),
                        ],
                        _ => continue,
                    };
                    changes
                        .into_iter()
                        .for_each(|(item, change)| expected[item] += change);
                }
                assert_eq!(census(&scene.game), expected, "after {command}");
                assert!(
                    scene
                        .game
                        .creatures
                        .iter()
                        .all(|creature| creature.secrets.bag.slots().len() <= 3)
                );
            }
        },
    );
}

#[test]
fn a_refused_command_changes_nothing() {
    let rules = market();
    let without_the_call = |game: &Game| {
        let plain = |creature: &Creature| {
            let mut creature = Creature {
                last: Last::None,
                ..creature.clone()
            };
            (creature.secrets.calls, creature.conduct.spoke) = (0, false);
            creature
        };
        (
            game.creatures.iter().map(plain).collect::<Vec<_>>(),
            game.ground.clone(),
        )
    };
    let refusals = std::cell::Cell::new(0);
    seeded(
        50,
        (any::<u64>(), prop::collection::vec(command(), 200)),
        |(seed, commands)| {
            let mut scene = Scene::on(&Scene::terms(&rules, MARKET, seed));
            for command in &commands {
                let (before, is_last_call) =
                    (without_the_call(&scene.game), scene.game.calls_left == 1);
                if !scene.is_over()
                    && matches!(
                        scene.play(command).game.events().first(),
                        Some(Event::Refused { .. })
                    )
                    && !is_last_call
                {
                    assert_eq!(without_the_call(&scene.game), before, "after {command}");
                    refusals.set(refusals.get() + 1);
                }
            }
        },
    );
    assert!(refusals.get() > 1000);
}
