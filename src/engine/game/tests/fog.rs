//! `sight`.

use proptest::prelude::*;

use super::{Scene, ruleset};
use crate::engine::ai::Builtin;
use crate::engine::game::{Game, Refusal, Stack};
use crate::engine::ruleset::tests::random_ruleset;
use crate::support::rng::{Dice, Stream, seeded};

#[test]
fn the_files_leave_out_what_is_far_or_behind_a_wall_and_keep_the_scores() {
    let mut scene = Scene::under(
        &ruleset("loot", &[("rules.toml", "sight = 3")]),
        "#3#1  2 g#/#        #",
    );
    scene.lay(4, "spear", 1).lay(7, "mace", 1).play("MOVE N 1");
    let view = scene.game.view().unwrap();
    assert_eq!(view.map_file().lines().nth(1), Some("# #@  2  #"));
    assert_eq!(
        (
            view.stats_file().lines().count(),
            view.observe().others.len()
        ),
        (3, 1)
    );
    assert!(view.state_file().contains("order,1,2,3\n") && scene.state("score").len() == 9);
    assert_eq!(
        (scene.state("creature").len(), scene.state("item")),
        (2, vec!["item,4,1,spear,1".to_owned()])
    );
}

#[test]
fn a_chest_is_told_as_it_was_last_seen() {
    let mut scene = Scene::under(
        &ruleset("loot", &[("rules.toml", "sight = 2")]),
        "#1    c2#",
    );
    let is_full = |scene: &Scene| scene.state("chest")[0].split(',').nth(4) == Some("1");
    assert!(is_full(scene.play("PASS; MOVE W 1; MOVE E 1; PASS")));
    assert!(!is_full(scene.play("MOVE E 3")) && !is_full(scene.play("MOVE W 3")));
}

#[test]
fn what_is_hidden_cannot_be_aimed_at_or_found_by_a_refusal() {
    let files = [
        (
            "rules.toml",
            "commands = ['cast', 'move']\nclass = 'hero'\nsight = 2",
        ),
        ("creatures.txt", "id|class|abilities\nhero|1|zap"),
        (
            "abilities.txt",
            "id|target|ep|effects|max\nzap|foe|1|harm 1|4",
        ),
    ];
    let mut scene = Scene::under(&ruleset("classic", &files), "#1  2   3#");
    for command in [
        "CAST zap",
        "CAST zap 2",
        "CAST zap 3",
        "CAST zap E",
        "CAST zap 9",
    ] {
        assert_eq!(scene.refused(command), Refusal::Nobody);
    }
    assert_eq!(scene.play("MOVE E 1; CAST zap").hp(2), 9);
}

/// The same game, but for all that the player to act cannot see. Also says how much was changed.
fn shuffled(game: &Game, dice: &mut Stream) -> (Game, usize) {
    let (me, mut other, rules) = (game.actor(), game.clone(), game.rules());
    let cells = 0..game.ground.tiles.len();
    let mut dark: Vec<usize> = cells
        .filter(|&cell| !game.can_see(me, cell) && game.is_vacant(cell))
        .collect();
    dice.shuffle(&mut dark);
    let Some(&corner) = dark.first() else {
        return (other, 0);
    };
    let item = rules.items.all().next().unwrap();
    other.ground.piles.retain(|&cell, _| game.can_see(me, cell));
    other.ground.lay(corner, Stack::of(item, 1));
    other
        .ground
        .chests
        .iter_mut()
        .filter(|it| !game.can_see(me, it.at))
        .for_each(|it| it.full_from = dice.below(30) as u32);
    let hidden = other
        .creatures
        .iter_mut()
        .filter(|it| it.is_alive() && !game.can_find(me, it));
    let moved = hidden.zip(&dark[1..]).map(|(creature, &cell)| {
        (creature.at, creature.ep) = (cell, 3);
        creature
            .gear
            .fill(Some(Stack::of(item, 1)).filter(|_| dice.chance(50)));
        creature.statuses.clear();
        creature.hp = if creature.is_player() {
            creature.hp
        } else {
            dice.below(2) as u32
        };
    });
    let moved = moved.count();
    let stranger = other.new_monster(rules.templates.all().last().unwrap(), corner);
    other.order.push(other.creatures.len());
    other.creatures.push(stranger);
    other.look_around();
    (other, moved)
}

#[test]
fn under_random_rules_nothing_hidden_changes_a_player_s_files_or_a_built_in_bot_s_answer() {
    let moved = std::cell::Cell::new(0);
    seeded(20, any::<u64>().no_shrink(), |seed| {
        let rules = random_ruleset(seed, "sight = {1/2/3}");
        let mut scene = Scene::on(&Scene::terms(
            &rules,
            "#1 %m+  2#/# c^ $  !#/#   ##   #/#3 n   %4#",
            seed,
        ));
        let mut dice = Stream::new(seed, "fog");
        for call in 0..90 {
            let Some(view) = scene.game.view() else { break };
            if view.me().is_player() && call % 3 == 0 {
                let (other, changed) = shuffled(&scene.game, &mut dice);
                let name = ["warrior", "scholar", "trader", "random", "champion"][call / 3 % 5];
                let [first, second] = [view, other.view().unwrap()].map(|view| {
                    let answer = Builtin::parse(name)
                        .unwrap()
                        .player(&rules)
                        .unwrap()
                        .answer(&view)
                        .unwrap();
                    (
                        view.map_file(),
                        view.stats_file(),
                        view.state_file(),
                        view.observe(),
                        answer.stdout,
                        answer.stderr,
                    )
                });
                assert_eq!(first, second, "{name}");
                moved.set(moved.get() + changed);
            }
            let legal = view.legal();
            scene
                .game
                .apply(&legal[dice.below(legal.len() as u64) as usize]);
        }
    });
    assert!(
        moved.get() > 300,
        "only {} creatures were hidden",
        moved.get()
    );
}
