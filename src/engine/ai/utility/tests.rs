//! What the scorers choose in small scenes.

use super::Utility;
use crate::engine::game::Game;
use crate::engine::game::tests::Scene;
use crate::engine::map::Map;
use crate::engine::player::Player;
use crate::engine::ruleset::tests::ruleset;
use crate::engine::ruleset::{Ruleset, Weights};

const EVEN: Weights = Weights {
    explore: 100,
    equip: 100,
    attack: 100,
    scheme: 100,
    caution: 100,
};

/// Weights with no wish to fight or to explore, so that only danger moves a player.
const TIMID: Weights = Weights {
    attack: 0,
    explore: 0,
    ..EVEN
};

fn loot() -> Ruleset {
    Ruleset::load("loot").unwrap()
}

/// Plays one turn of the creature to act, and gives its commands.
fn turn(scene: &mut Scene, mut bot: Utility) -> String {
    let id = scene.actor();
    let round = scene.game.round();
    let mut commands = Vec::new();
    while let Some(view) = scene.game.view()
        && view.id() == id
        && view.round() == round
    {
        let command = bot.answer(&view).unwrap().stdout.trim().to_owned();
        scene.play(&command);
        commands.push(command);
    }
    commands.join("; ")
}

fn even() -> Utility {
    Utility::new(EVEN)
}

#[test]
fn it_takes_a_kill_by_blows_or_by_a_trap() {
    for rows in ["#1 2#", "#1     2  !#", "#1     #/# #### #/#  ! 2 #"] {
        let mut scene = Scene::new(rows);
        turn(&mut scene, even());
        assert_eq!((scene.hp(1), scene.hp(2)), (10, 0), "{rows}");
    }
}

#[test]
fn it_strikes_and_steps_away_when_it_cannot_kill() {
    let mut scene = Scene::new("#1   2#");
    turn(&mut scene, even());
    assert_eq!((scene.row().as_str(), scene.hp(2)), ("#  1 2#", 4));
}

#[test]
fn it_knows_that_a_rival_whom_it_strikes_is_no_longer_rested() {
    let mut scene = Scene::new("#            1  2#");
    turn(&mut scene, even());
    assert_eq!(
        (scene.row().as_str(), scene.hp(2)),
        ("#             1 2#", 3)
    );
}

#[test]
fn it_does_not_pace_between_two_rivals() {
    let mut scene = Scene::under(&ruleset("loot", &[("rules.toml", "rounds = 2")]), "#21 3#");
    scene
        .give(1, "scale silver_sword")
        .play("EQUIP scale; EQUIP silver_sword");
    let commands = turn(&mut scene, Utility::new(Weights { attack: 30, ..EVEN }));
    assert!(commands.matches("MOVE").count() <= 1, "{commands}");
}

#[test]
fn where_every_approach_is_deadly_its_patience_runs_out() {
    let rules = Ruleset::load("classic").unwrap();
    let mut game = Game::new(&Map::load("pit", &rules).unwrap(), &rules, 4, 1).unwrap();
    let mut first_blood = None;
    while let Some(view) = game.view() {
        game.apply(&even().answer(&view).unwrap().stdout.parse().unwrap());
        let has_bled = game.creatures().iter().any(|player| player.dealt > 0);
        if first_blood.is_none() && has_bled {
            first_blood = Some(game.round());
        }
    }
    assert!(matches!(first_blood, Some(10..=60)), "{first_blood:?}");
}

#[test]
fn it_does_not_attack_at_odds_under_130_percent() {
    let mut scene = Scene::new("#1        2#");
    turn(
        &mut scene,
        Utility::new(Weights {
            attack: 1000,
            ..EVEN
        }),
    );
    assert_eq!(scene.taken(2), 0);
}

#[test]
fn wounded_it_runs_out_of_reach() {
    let mut scene = Scene::new("#            1  2#");
    scene.creature_mut(1).hp = 2;
    turn(&mut scene, even());
    assert_eq!(scene.row(), "#   1           2#");
}

#[test]
fn it_does_not_end_a_turn_in_line_with_a_trap_and_a_rival() {
    let mut scene = Scene::new("#!1        2#/# ##########");
    turn(&mut scene, Utility::new(TIMID));
    scene.play("MOVE W 8; PUSH W 1");
    assert_eq!(scene.hp(1), 10);
}

#[test]
fn its_best_options_and_their_scores_go_to_standard_error() {
    let scene = Scene::new("#12!#");
    let answer = Utility::new(Weights {
        scheme: 110,
        caution: 0,
        ..EVEN
    })
    .answer(&scene.game.view().unwrap())
    .unwrap();
    assert_eq!(answer.stdout, "PUSH E 1\n");
    assert_eq!(
        answer.stderr,
        "1100 PUSH E 1: push 2 into a trap\n1000 ATTACK E: kill 2\n1 PASS: hold this ground\n"
    );
}

#[test]
fn of_equal_scores_the_first_listed_wins_and_below_the_floor_it_passes() {
    assert!(turn(&mut Scene::new("#12!#"), even()).starts_with("ATTACK E"));
    let mut far = Scene::new("#1                              2#");
    let explorer = |explore| Utility::new(Weights { explore, ..TIMID });
    assert_eq!(turn(&mut far.clone(), explorer(80)), "PASS");
    assert_eq!(turn(&mut far, explorer(84)), "MOVE E 11");
}

/// `commands` with the two directions, such as `" N"` and `" S"`, exchanged.
fn swap(commands: &str, [one, other]: [&str; 2]) -> String {
    commands
        .replace(one, "?")
        .replace(other, one)
        .replace('?', other)
}

#[test]
fn mirrored_positions_get_mirrored_commands() {
    let play = |rows: &[String]| turn(&mut Scene::under(&loot(), &rows.join("/")), even());
    // The chests are equally far, and there are two equally short ways to each.
    let rows = [
        "#a a       #",
        "# 1        #",
        "#a a       #",
        "#          #",
        "#          #",
        "#         2#",
    ];
    let mut rows = rows.map(str::to_owned);
    let commands = play(&rows);
    assert!(commands.starts_with("MOVE"), "{commands}");
    let mirrored = rows.clone().map(|row| row.chars().rev().collect());
    assert_eq!(swap(&play(&mirrored), [" E", " W"]), commands);
    rows.reverse();
    assert_eq!(swap(&play(&rows), [" N", " S"]), commands);
}

#[test]
fn it_loots_equips_drinks_and_shops() {
    let far = "                              2#";
    let mut looter = Scene::under(&loot(), &format!("#a  1{far}"));
    assert!(turn(&mut looter, even()).starts_with("MOVE W 3"));

    let mut hurt = Scene::under(&loot(), &format!("#1{far}"));
    hurt.give(1, "potion_heal mace").creature_mut(1).hp = 5;
    turn(&mut hurt, even());
    assert_eq!((hurt.hp(1), hurt.gear(1).as_str()), (25, "mace"));

    let mut rich = Scene::under(&loot(), &format!("#$ 1{far}"));
    rich.give(1, "ore").give_gold(1, 80);
    assert!(
        turn(&mut rich, even()).starts_with("MOVE W 2; SELL ore 1; BUY longbow; EQUIP longbow")
    );
}

#[test]
fn even_the_warrior_arms_itself_before_it_looks_for_a_fight() {
    let rules = loot();
    let mut scene = Scene::under(&rules, "#a  1               2#");
    let warrior = rules
        .rules()
        .personalities
        .iter()
        .find(|row| &*row.id == "warrior")
        .unwrap();
    turn(&mut scene, Utility::new(warrior.weights));
    assert_ne!(scene.gear(1), "");
}

#[test]
fn it_shops_in_character() {
    let rules = ruleset(
        "loot",
        &[("shops.txt", "id|sells\nshop|ring_strength,ring_life")],
    );
    let bought = |weights| {
        let mut scene = Scene::under(&rules, "#$1                              2#");
        turn(scene.give_gold(1, 70), Utility::new(weights));
        scene.gear(1)
    };
    let bold = Weights {
        attack: 170,
        caution: 40,
        ..EVEN
    };
    let wary = Weights {
        attack: 50,
        caution: 120,
        ..EVEN
    };
    assert_eq!(bought(bold), "ring_strength");
    assert_eq!(bought(wary), "ring_life");
}

#[test]
fn a_hoarder_buys_gear_first_and_then_spends_the_rest_on_potions() {
    let rules = ruleset("loot", &[("shops.txt", "id|sells\nshop|potion_heal,chain")]);
    let bought = |bot| {
        let mut scene = Scene::under(&rules, "#$1                              2#");
        turn(scene.give_gold(1, 210), bot);
        format!("{}, {}", scene.gear(1), scene.bag(1))
    };
    assert_eq!(bought(even()), "chain, potion_heal*5");
    assert_eq!(bought(Utility::hoarder(EVEN)), "chain, potion_heal*8");
}

#[test]
fn it_leaves_a_cell_that_is_about_to_close() {
    let rules = ruleset(
        "classic",
        &[("rules.toml", "closing_start = 2\nclosing_end = 3")],
    );
    let mut scene = Scene::under(&rules, "#1                             2#");
    turn(&mut scene, Utility::new(TIMID));
    assert_eq!((scene.play("PASS").hp(1), scene.hp(2)), (10, 0));
}

#[test]
fn it_uses_a_new_ability_for_what_its_effects_do() {
    let first = |effects: &str, rows| {
        let abilities = format!("id|target|ep|effects|max\nnovel|{effects}|5");
        let tables = [
            ("abilities.txt", &*abilities),
            ("creatures.txt", "id|abilities|gear\nknight|novel|-"),
        ];
        turn(&mut Scene::under(&ruleset("rpg", &tables), rows), even())
            .split("; ")
            .take(2)
            .collect::<Vec<_>>()
            .join("; ")
    };
    assert!(first("foe|3|harm 9 frost", "#1   2#").starts_with("CAST novel 2"));
    assert_eq!(
        first("foe|3|harm 9 frost", "#1      2#"),
        "MOVE E 2; CAST novel 2"
    );
    assert!(first("self|3|summon hound", "# 1    2#").starts_with("CAST novel 1"));
    for useless in [
        "foe|3|heal 9",
        "self|3|harm 9",
        "self|3|heal 9",
        "self|3|apply burning",
    ] {
        assert!(!first(useless, "#1   2#").contains("CAST"), "{useless}");
    }
}

#[test]
fn a_monster_chases_and_strikes_at_any_odds() {
    let mut scene = Scene::under(&loot(), "#1   g          2#");
    assert_eq!(
        turn(scene.play("PASS; PASS"), Utility::monsters()),
        "MOVE W 3; ATTACK W; PASS"
    );
}

#[test]
fn what_it_remembers_between_calls_never_changes_a_choice() {
    let rules = loot();
    let mut game = Game::new(&Map::load("bazaar", &rules).unwrap(), &rules, 4, 3).unwrap();
    let mut veteran = even();
    while let Some(view) = game.view() {
        let answer = veteran.answer(&view).unwrap();
        assert_eq!(
            answer,
            even().answer(&view).unwrap(),
            "round {}",
            view.round()
        );
        game.apply(&answer.stdout.parse().unwrap());
    }
}

#[test]
fn those_who_trade_blows_turn_on_a_bystander_before_the_end() {
    let rules = Ruleset::load("classic").unwrap();
    let map = Map::load("plaza", &rules).unwrap();
    let weights = &rules.rules().personalities;
    for seed in 1..=8 {
        let mut game = Game::new(&map, &rules, 4, seed).unwrap();
        let mut bots: Vec<Utility> = weights
            .iter()
            .map(|row| Utility::new(row.weights))
            .collect();
        while let Some(view) = game.view() {
            let command = match view.id() {
                1 => "PASS".to_owned(),
                id => bots[id as usize - 2].answer(&view).unwrap().stdout,
            };
            game.apply(&command.parse().unwrap());
        }
        assert_ne!(game.standings()[0].id, 1, "seed {seed}");
    }
}

#[test]
fn in_a_crowd_it_heeds_the_nearest_monsters_whatever_their_ids() {
    let mut rows = [
        "#rrrrrrrrr2#",
        "########## #",
        "#          #",
        "#          #",
        "#   1W     #",
        "#          #",
    ];
    let play = |rows: &[&str]| {
        let mut scene = Scene::under(&loot(), &rows.join("/"));
        scene.creature_mut(1).hp = 3;
        turn(&mut scene, Utility::new(TIMID))
    };
    let commands = play(&rows);
    rows.reverse();
    assert!(commands.contains("MOVE W"), "{commands}");
    assert_eq!(swap(&play(&rows), [" N", " S"]), commands);
}

/// A game for the gauge `crowns`, which `H` pays for at the start of a turn.
fn hill(terrain: &str, more: &[(&str, &str)]) -> Ruleset {
    let terrain = format!("id|symbol|on_turn|on_enter\nhill|H|gain crowns 1|-\n{terrain}");
    let settings = "places = [\"crowns\"]\nrespawn = 1\nhp = 50\ncommands = [\"MOVE\", \"PUSH\", \"ATTACK\", \"USE\", \"PASS\"]";
    let tables = [
        ("rules.toml", settings),
        ("gauges.txt", "id|max|start\ncrowns|99|0"),
        ("terrain.txt", &terrain),
    ];
    ruleset("classic", &[&tables, more].concat())
}

#[test]
fn it_takes_a_post_and_stays_and_pushes_a_holder_off() {
    let mut scene = Scene::under(&hill("", &[]), "#1   H                      2#");
    assert_eq!(turn(&mut scene, even()), "MOVE E 4; PASS");
    assert_eq!(turn(scene.play("PASS"), even()), "PASS");
    let mut scene = Scene::under(&hill("", &[]), "#1   H 2#");
    let commands = turn(scene.play("PASS; MOVE W 2; PASS"), even());
    assert!(commands.starts_with("MOVE E 3; PUSH E 1"), "{commands}");
    assert_eq!(scene.play("PASS").gauge(1, "crowns"), 1);
}

#[test]
fn it_takes_a_teleporter_only_as_a_short_cut() {
    let rules = hill("pad|O|-|teleport pad", &[]);
    let far = "#O 1                    O H#/#2                         #";
    assert!(
        turn(&mut Scene::under(&rules, far), even()).starts_with("MOVE W 1; MOVE W 1; MOVE E 2")
    );
    let mut near = Scene::under(
        &rules,
        "#1 O H                  O 2#/#                          #",
    );
    turn(&mut near, even());
    assert_eq!(near.play("PASS").gauge(1, "crowns"), 1);
}

#[test]
fn it_sets_off_a_bomb_only_where_that_catches_foes_and_spares_itself() {
    let uses = |effect: &str, rows| {
        let items = format!("id|kind|on_use\nbomb|misc|{effect}");
        let mut scene = Scene::under(&hill("", &[("items.txt", &items)]), rows);
        turn(scene.give(1, "bomb"), even()).contains("USE bomb")
    };
    assert!(uses("around 2 harm 9", "#2 1 3#"));
    assert!(!uses(
        "around 2 harm 9",
        "#2                    1                    3#"
    ));
    assert!(!uses("area 2 harm 9", "#2 1#"));
}

#[test]
fn it_pushes_a_foe_onto_a_trap_that_throws_it_into_a_pit() {
    let rules = ruleset(
        "classic",
        &[
            ("rules.toml", "hp = 50"),
            ("traps.txt", "id|symbol|effects\nspring|^|push 3"),
        ],
    );
    let mut scene = Scene::under(&rules, "#12^  !#");
    turn(&mut scene, even());
    assert_eq!(scene.hp(2), 0);
}

#[test]
fn it_casts_what_earns_the_figure_that_decides_and_nothing_else() {
    let casts = |places: &str| {
        let settings = format!("places = [\"{places}\"]");
        let abilities = "id|target|ep|effects\npray|self|3|gain sanity 1, gain inspiration 1";
        let tables = [
            ("rules.toml", &*settings),
            ("abilities.txt", abilities),
            ("creatures.txt", "id|abilities\nknight|pray"),
        ];
        turn(
            &mut Scene::under(&ruleset("rpg", &tables), "#1                    2#"),
            even(),
        )
        .contains("CAST pray")
    };
    assert!(casts("inspiration") && !casts("hp"));
}
