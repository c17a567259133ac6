//! `map gen` and `map check`.

use serde_json::{Value, json};

use crate::common::Desk;

/// The survey of `drawing`, which must end with `status`.
fn survey(desk: &Desk, drawing: &str, options: &str, status: i32) -> Value {
    desk.write("test.map", drawing);
    serde_json::from_str(
        &desk
            .run(&format!("map check test.map --json {options}"))
            .exits(status)
            .stdout,
    )
    .unwrap()
}

fn corridor(row: &str) -> String {
    format!("{wall}\n{row}\n{wall}\n", wall = "#".repeat(row.len()))
}

/// The steps from the seat at `index` of `survey` to the nearest rival, trap, chest, shop and monster.
fn steps_from(survey: &Value, index: usize) -> [u64; 5] {
    ["rival", "trap", "chest", "shop", "monster"]
        .map(|name| survey["seats"][index][name].as_u64().unwrap())
}

#[test]
fn a_generated_map_passes_its_check_and_is_played() {
    let desk = Desk::new();
    for (rules, players) in [
        ("classic", 2),
        ("classic", 8),
        ("loot", 4),
        ("sudden-death", 4),
        ("rpg", 4),
    ] {
        let file = format!("{rules}{players}.map");
        desk.run(&format!(
            "map gen --rules {rules} --players {players} --seed 5 --out {file}"
        ))
        .ok();
        let survey = desk
            .run(&format!("map check {file} --rules {rules} --json"))
            .json();
        assert_eq!(
            (&survey["uneven"], &survey["search_complete"]),
            (&json!([]), &json!(true))
        );
        let result = desk
            .run(&format!(
                "match --map {file} --rules {rules} --rounds 3 --json"
            ))
            .json();
        assert_eq!(result["standings"].as_array().unwrap().len(), players);
    }
}

#[test]
fn the_printed_seed_makes_the_same_map_again() {
    let desk = Desk::new();
    let first = desk.run_unseeded("map gen --size 21x17").ok();
    let seed = first
        .stderr
        .split("--seed ")
        .nth(1)
        .unwrap()
        .split('`')
        .next()
        .unwrap();
    let again = desk
        .run(&format!("map gen --size 21x17 --seed {seed} --json"))
        .json();
    assert_eq!(
        again["rows"],
        json!(first.stdout.lines().collect::<Vec<_>>())
    );
    assert_eq!(
        (&again["width"], &again["height"], &again["name"]),
        (&json!(21), &json!(17), &json!(format!("gen4-{seed}")))
    );
}

#[test]
fn what_cannot_be_generated_is_refused_with_the_mend() {
    let desk = Desk::new();
    desk.run("map gen --players 9")
        .exits(2)
        .complains("2 to 8 seats");
    desk.run("map gen --size 500")
        .exits(2)
        .complains("9 to 127");
    desk.run("map gen --size big").exits(2).complains("25x17");
    desk.run("map gen --players 8 --size 15")
        .exits(2)
        .complains("27x27");
    desk.write("mine.map", "precious");
    desk.run("map gen --out mine.map")
        .exits(2)
        .complains("already there");
    assert_eq!(desk.read("mine.map"), "precious");
}

#[test]
fn seats_move_apart_under_rules_with_a_longer_stride_and_a_hopeless_one_is_warned_of() {
    let desk = Desk::new();
    desk.write("fast/rules.toml", "extends = \"classic\"\nep = 25\n");
    desk.run("map gen --rules fast --seed 1 --out fast.map")
        .ok();
    assert!(
        desk.run("map check fast.map --rules fast --json").json()["seats"][0]["rival"].as_u64()
            >= Some(27)
    );
    desk.write(
        "wild/rules.toml",
        "extends = \"classic\"\nep = 1000\nhp = 1\n",
    );
    desk.run("map gen --rules wild --seed 1 --players 2")
        .ok()
        .complains("let a first turn kill");
}

#[test]
fn distances_are_walks_around_walls_and_traps() {
    let drawing = "################\n#1 !    c    $2#\n#c    #     r  #\n################\n";
    let survey = survey(&Desk::new(), drawing, "--rules loot", 0);
    assert_eq!(
        (steps_from(&survey, 0), steps_from(&survey, 1)),
        ([15, 2, 1, 14, 14], [15, 11, 6, 1, 3])
    );
    assert_eq!(
        survey["seats"][1]["rivals"],
        json!([{"id": 1, "steps": 15}])
    );
    assert!(
        survey["uneven"]
            .as_array()
            .unwrap()
            .contains(&json!("trap"))
    );
}

#[test]
fn a_first_turn_kill_is_found_exactly_when_the_ep_suffice() {
    let desk = Desk::new();
    let kills = &survey(&desk, &corridor("#1        2  !#"), "", 1)["first_turn_kills"];
    assert_eq!(
        *kills,
        json!([{"killer": 1, "victim": 2, "commands": ["MOVE E 8", "PUSH E 3"], "percent": 100}])
    );
    desk.run("map check test.map")
        .exits(1)
        .prints("moving first, 1 kills 2: MOVE E 8, PUSH E 3");
    survey(&desk, &corridor("#1         2  !#"), "", 0);
    // A push costs twice as much under the loot rules.
    survey(&desk, &corridor("#1        2  !#"), "--rules loot", 0);
    assert_eq!(
        survey(&desk, &corridor("#1 2#"), "", 1)["first_turn_kills"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    survey(&desk, &corridor("#1  2#"), "", 0);
}

#[test]
fn a_kill_that_takes_two_pushes_is_found() {
    let survey = survey(
        &Desk::new(),
        "########\n####   #\n#1  2  #\n###### #\n######!#\n########\n",
        "",
        1,
    );
    let commands = survey["first_turn_kills"][0]["commands"]
        .as_array()
        .unwrap();
    assert!(
        commands.contains(&json!("PUSH E 2")) && commands.contains(&json!("PUSH S 2")),
        "{commands:?}"
    );
}

#[test]
fn a_kill_from_afar_by_an_ability_is_found() {
    let desk = Desk::new();
    desk.write("frail/rules.toml", "extends = \"rpg\"\nclass = \"wisp\"\n");
    desk.write(
        "frail/creatures.txt",
        "id | hp | abilities | class\nwisp | 1 | firebolt | 1\n",
    );
    let survey = survey(&desk, &corridor("#1       2#"), "--rules frail", 1);
    let commands = survey["first_turn_kills"][0]["commands"]
        .as_array()
        .unwrap();
    assert!(
        commands
            .last()
            .unwrap()
            .as_str()
            .unwrap()
            .starts_with("CAST "),
        "{commands:?}"
    );
}

#[test]
fn a_kill_that_needs_luck_says_how_much() {
    let desk = Desk::new();
    desk.write(
        "luck/rules.toml",
        "extends = \"classic\"\nhp = 1\naccuracy = 80\nattack_cost = 11\n",
    );
    let survey = survey(&desk, &corridor("#12#"), "--rules luck", 1);
    assert!(
        (65..95).contains(&survey["first_turn_kills"][0]["percent"].as_u64().unwrap()),
        "{survey}"
    );
}

#[test]
fn seats_that_only_a_trap_joins_fail_and_a_chest_behind_one_is_named() {
    let desk = Desk::new();
    assert_eq!(
        survey(&desk, &corridor("#c!1 ! 2#"), "--rules loot", 1)["out_of_reach"],
        json!([[1, 1]])
    );
    desk.run("map check test.map --rules loot")
        .exits(1)
        .prints("1 cannot reach 2 without entering a trap");
}
