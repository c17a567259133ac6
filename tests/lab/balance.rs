//! `balance`: its sums, its warnings and its refusals.

use serde_json::Value;

use crate::common::Desk;

/// The sum of the number at the JSON `pointer` in each of `rows`.
fn sum(rows: &Value, pointer: &str) -> u64 {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row.pointer(pointer).unwrap().as_u64().unwrap())
        .sum()
}

#[test]
fn the_report_adds_up_and_is_the_same_on_any_number_of_threads() {
    let command = "balance --map pit --generate 1 --games 16 --seed 1 --json";
    let run = |jobs| Desk::new().run(&format!("{command} -j {jobs}"));
    let report = run(1).json();
    assert_eq!(report, run(3).json());
    let wins = report["single_winner"]["count"].as_u64().unwrap();
    assert!(wins > 0);
    for (rows, pointer) in [
        ("bots", "/wins/count"),
        ("seats", "/count"),
        ("order", "/count"),
    ] {
        assert_eq!(sum(&report[rows], pointer), wins, "{rows}");
    }
    assert_eq!(sum(&report["rounds"]["spans"], "/games"), 16);
    assert_eq!(report["maps"][1]["name"], "1 generated");
}

#[test]
fn a_map_that_the_first_to_move_always_wins_is_shown_up() {
    let desk = Desk::new();
    desk.write("ledge.map", "######\n#!12!#\n######\n");
    let command = "balance builtin:champion builtin:champion --map ledge.map --games 20 --seed 1";
    let report = desk.run(&format!("{command} --json")).json();
    assert_eq!(report["order"][0]["count"], 20);
    assert_eq!(report["seats"][0]["count"], 10);
    assert_eq!(
        report["deaths"],
        serde_json::json!([{"cause": "a player's blows", "count": 20}])
    );
    assert_eq!(
        report["distinct"], 2,
        "one bot in both seats, and either seat first"
    );
    desk.run(command)
        .ok()
        .prints("champion #2")
        .prints("███")
        .prints("repeat another");
}

#[test]
fn an_overpowered_item_is_flagged_and_an_idle_one_is_not() {
    let desk = Desk::new();
    desk.write("doom/rules.toml", "extends = \"loot\"\nrounds = 20\n");
    desk.write(
        "doom/items.txt",
        "id | kind | rank | min | max | type | modifiers\n\
         doom | weapon | 99 | 90 | 99 | slash | defense:50\n\
         pebble | misc | - | - | - | - | -\n",
    );
    desk.write(
        "doom/loot.txt",
        "table | item | weight | min | max\nbox | doom | 1 | 1 | 1\nbox | pebble | 1 | 1 | 1\n",
    );
    desk.write(
        "doom/chests.txt",
        "id | symbol | loot | rolls\nbox | B | box | 1\n",
    );
    desk.write(
        "hall.map",
        "##################\n#1B            B2#\n##################\n",
    );
    let command =
        "balance builtin:warrior builtin:warrior --rules doom --map hall.map --games 60 --seed 1";
    let run = desk.run(command).ok().prints("Overpowered: `doom`");
    assert_eq!(
        run.stdout.matches("Overpowered").count(),
        1,
        "{}",
        run.stdout
    );
}

#[test]
fn classes_are_dealt_out_and_abilities_counted() {
    let report = Desk::new()
        .run("balance --rules rpg --rounds 6 --games 4 --seed 1 --json")
        .json();
    assert_eq!(sum(&report["classes"], "/wins/of"), 16);
    assert_eq!(
        sum(&report["classes"], "/wins/count"),
        report["single_winner"]["count"]
    );
    assert!(sum(&report["abilities"], "/uses") > 0);
}

#[test]
fn a_bad_field_is_refused_before_any_match() {
    let desk = Desk::new();
    desk.run("balance builtin:warrior")
        .exits(2)
        .complains("at least 2 bots");
    desk.run("balance builtin:warrior builtin:champoin")
        .exits(2)
        .complains("did you mean `champion`?");
    desk.run("balance --games 0").exits(2);
}

#[test]
fn one_bot_in_four_seats_has_24_distinct_matches() {
    let bots = ["builtin:warrior"; 4].join(" ");
    let command = format!("balance {bots} --map plaza --rounds 3 --games 800 --json");
    assert_eq!(Desk::new().run(&command).json()["distinct"], 24);
}
