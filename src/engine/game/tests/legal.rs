//! The list of legal commands.

use std::collections::BTreeSet;

use super::{Scene, ruleset};
use crate::engine::game::{Event, Game};
use crate::engine::protocol::Command;
use crate::support::rng::{Dice, Stream};

/// The commands that `game` carries out in full, found by trying every command of every kind.
fn accepted(game: &Game) -> BTreeSet<String> {
    let rules = game.rules();
    let mut texts = vec!["PASS".to_owned()];
    for way in ["N", "E", "S", "W"] {
        texts.push(format!("ATTACK {way}"));
        texts.extend(
            (1..8).flat_map(|cells| ["MOVE", "PUSH"].map(|verb| format!("{verb} {way} {cells}"))),
        );
    }
    for item in rules.items.iter().map(|item| &item.id) {
        texts.extend(["USE", "EQUIP", "BUY"].map(|verb| format!("{verb} {item}")));
        texts.extend(["DROP", "SELL"].map(|verb| format!("{verb} {item} 1")));
    }
    texts.extend(
        rules
            .slots
            .iter()
            .map(|slot| format!("UNEQUIP {}", slot.id)),
    );
    for ability in rules.abilities.iter() {
        texts.extend(
            game.creatures
                .iter()
                .map(|target| format!("CAST {} {}", ability.id, target.id)),
        );
    }
    texts.retain(|text| is_done_in_full(game, text));
    texts.into_iter().collect()
}

/// Whether the command `text` is not refused, and goes its whole distance if it is a move or a push.
fn is_done_in_full(game: &Game, text: &str) -> bool {
    let mut copy = game.clone();
    copy.apply(&text.parse::<Command>().unwrap());
    match copy.events().first() {
        Some(Event::Refused { .. }) => false,
        Some(Event::Move { from, to, .. } | Event::Push { from, to, .. }) => {
            text.ends_with(&format!(" {}", from.distance(*to)))
        }
        _ => true,
    }
}

#[test]
fn the_legal_commands_are_exactly_those_that_are_not_refused() {
    let mut verbs = BTreeSet::new();
    let markets = [
        ("loot", "bag = 2\ngold = 90"),
        ("rpg", "bag = 3\ngold = 90"),
        ("loot", "commands = ['MOVE', 'PASS']"),
    ];
    for (base, settings) in markets {
        let rules = ruleset(base, &[("rules.toml", settings)]);
        let mut dice = Stream::new(1, settings);
        for seed in 0..4 {
            let mut scene = Scene::on(&Scene::spec(&rules, "#1$c^ #/#$$2 r#/#3$c  #", seed));
            for _ in 0..40 {
                let Some(view) = scene.game.view() else { break };
                let legal: Vec<String> = view.legal().iter().map(Command::to_string).collect();
                assert_eq!(BTreeSet::from_iter(legal.clone()), accepted(&scene.game));
                verbs.extend(view.legal().iter().map(Command::verb));
                scene.play(&legal[dice.below(legal.len() as u64) as usize]);
            }
        }
    }
    assert_eq!(verbs.len(), 11, "{verbs:?}");
}
