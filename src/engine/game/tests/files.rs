//! The files that a bot is given, and what they keep secret.

use std::collections::BTreeSet;

use super::{Scene, ruleset};
use crate::engine::game::Game;
use crate::engine::protocol::Fault;
use crate::engine::ruleset::Ruleset;

#[test]
fn the_map_shows_the_bot_as_an_at_sign_and_others_as_digits() {
    let mut scene = Scene::new("#1 !2#/#  3 #");
    scene.play("PASS");
    assert_eq!(
        scene.game.view().unwrap().map_file(),
        "######\n#1 !@#\n#  3 #\n######\n"
    );
}

#[test]
fn stats_has_a_row_for_each_living_player_by_id() {
    let mut scene = Scene::new("#!1 234#");
    scene.play("MOVE W 1; 3x ATTACK E; PASS");
    assert_eq!(
        scene.game.view().unwrap().stats_file(),
        "2,10HP\n@,8HP\n4,10HP\n"
    );
}

#[test]
fn under_loot_every_trap_is_a_bang_a_monster_is_a_wall_and_the_rest_is_floor() {
    let mut scene = Scene::under(&Ruleset::load("loot").unwrap(), "#1!^~gc$ 2#");
    let view = scene.lay(8, "spear", 1).game.view().unwrap();
    assert_eq!(view.map_file().lines().nth(1), Some("#@!!!#   2#"));
    assert_eq!(view.stats_file(), "@,30HP\n2,30HP\n");
}

#[test]
fn classic_state_is_exactly_this() {
    let mut scene = Scene::new("#12!#");
    let state = scene.play("ATTACK E").game.view().unwrap().state_file();
    let expected = "you,1\nround,1,100\norder,1,2\ncalls,10\nlast,hit\n\
                    creature,1,1,1,10,10,1,0,1,1,-\nweapon,1,1,1,-\nep,1,11,100\n\
                    creature,2,2,1,9,10,0,1,2,1,-\nweapon,2,1,1,-\nep,2,10,100\n\
                    attack,E,2,100,1.00\ntrap,3,1,pit\n";
    assert_eq!(state, expected);
}

#[test]
fn state_gives_the_outcome_of_the_last_command() {
    let mut scene = Scene::new("#1 2#");
    assert_eq!(scene.state("last"), ["last,none"]);
    scene.play("MOVE W 1");
    assert_eq!(scene.state("last"), ["last,refused,blocked"]);
    scene.play("ATTACK E");
    assert_eq!(scene.state("last"), ["last,missed"]);
    scene.play("MOVE E 1");
    assert_eq!(scene.state("last"), ["last,done"]);
    scene.game.fault(Fault::Crash);
    assert_eq!(scene.state("last"), ["last,fault,crash"]);
}

#[test]
fn state_tells_gear_and_what_lies_where_but_only_ones_own_bag() {
    let mut scene = Scene::under(&Ruleset::load("loot").unwrap(), "#1 c$^2#");
    scene
        .give(1, "chain ore")
        .give(2, "silver_sword")
        .lay(2, "antidote", 2)
        .play("EQUIP chain");
    let state = scene.game.view().unwrap().state_file();
    for line in [
        "gold,20",
        "bag,ore,1,-,-",
        "gear,1,armor,chain,-,-",
        "stat,1,defense,5",
        "stat,1,evasion,-5",
        "gauge,2,mana,20,20,0",
    ] {
        assert!(
            state.lines().any(|record| record == line),
            "{line} is not in\n{state}"
        );
    }
    assert!(
        state.ends_with(
            "shop,4,1,shop\ntrap,5,1,spikes\nchest,3,1,chest,1,-\nitem,2,1,antidote,2\n"
        ),
        "{state}"
    );
    assert!(!state.contains("silver_sword"));
}

/// The four files at the first call of a match with chests and a monster.
fn first_files(seed: u64) -> [String; 4] {
    let rules = Ruleset::load("loot").unwrap();
    let scene = Scene::on(&Scene::spec(&rules, "#1 c g C 2#", seed));
    let view = scene.game.view().unwrap();
    [
        view.map_file(),
        view.stats_file(),
        view.state_file(),
        view.rules_file(),
    ]
}

#[test]
fn no_file_depends_on_the_seed() {
    assert_eq!(first_files(1), first_files(987_654_321));
}

#[test]
fn the_rules_file_gives_items_and_costs() {
    let scene = Scene::under(&Ruleset::load("loot").unwrap(), "#12#");
    let rules = scene.game.view().unwrap().rules_file();
    let expected = [
        "command,SELL",
        "stat,attack_cost,3,1,1000",
        "gives,strength,damage,1",
        "item,spear,weapon,20,3,1,3,6,pierce,0,0,-",
        "modifier,item,chain,evasion,-5,0,-,-",
        "effect,item,potion_heal,on_use,100,target,heal,-,20,20",
        "trap,pit,1",
        "sells,shop,mace",
        "level,2,20",
    ];
    for line in expected {
        assert!(
            rules.lines().any(|record| record == line),
            "{line} is not in\n{rules}"
        );
    }
}

#[test]
fn the_protocols_page_defines_every_word_of_an_effect() {
    let page = include_str!("../../../../docs/authors/protocol.md")
        .split_once("### Effects")
        .unwrap()
        .1;
    let rules = Scene::under(&Ruleset::load("rpg").unwrap(), "#12#")
        .game
        .view()
        .unwrap()
        .rules_file();
    let effects = rules
        .lines()
        .filter(|line| line.starts_with("effect,"))
        .map(|line| line.split(',').collect::<Vec<_>>());
    let words: BTreeSet<&str> = effects.flat_map(|fields| [fields[3], fields[6]]).collect();
    assert!(words.len() >= 18, "{words:?}");
    for word in words {
        assert!(page.contains(&format!("`{word}`")), "{word}");
    }
}

/// The seeds that the bots get in the first 100 calls of a match.
fn bot_seeds(match_seed: u64) -> BTreeSet<u32> {
    let rules = Ruleset::load("classic").unwrap();
    let mut duel = Scene::on(&Scene::spec(&rules, "#12#", match_seed));
    let mut seeds = BTreeSet::new();
    for _ in 0..100 {
        duel.play("MOVE N 1");
        seeds.insert(duel.game.view().unwrap().seed());
    }
    seeds
}

#[test]
fn the_bots_seed_is_new_at_each_call_and_the_same_in_a_rematch() {
    let seeds = bot_seeds(1);
    assert_eq!(seeds.len(), 100);
    assert_eq!(seeds, bot_seeds(1));
    assert!(seeds.is_disjoint(&bot_seeds(2)));
}

#[test]
fn an_imagined_game_holds_neither_a_rivals_bag_nor_the_real_dice() {
    let first = imagined(1, "spear");
    let second = imagined(2, "mace");
    assert_eq!(first.creatures, second.creatures);
    assert_eq!(first.ground, second.ground);
    assert_eq!(first.seed, second.seed);
    assert_eq!(first.creatures[0].secrets.bag.slots().len(), 1);
}

/// The game that player 1 imagines while its rival carries the item `secret`.
fn imagined(seed: u64, secret: &str) -> Game {
    let mut scene = Scene::on(&Scene::spec(&ruleset("loot", &[]), "#1c2g#", seed));
    scene.give(1, "ore").give(2, secret);
    scene.game.view().unwrap().imagine(7)
}
