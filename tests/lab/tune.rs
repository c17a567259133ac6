//! `tune`, for a personality's weights.

use crate::common::Desk;

const SEARCH: &str =
    "tune sloth --rules own --against builtin:idle --generate 8 --games 8 --confirm 32 --seed 1";

/// A desk with the ruleset `own`, whose personality `sloth` has every weight at 0.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("own/rules.toml", "extends = \"classic\"\nrounds = 15\n");
    desk.write(
        "own/personalities.txt",
        "id | explore | equip | attack | scheme | caution\nsloth | 0 | 0 | 0 | 0 | 0\n",
    );
    desk
}

#[test]
fn a_poor_personality_is_improved_and_the_printed_row_plays() {
    let desk = desk();
    let run = desk
        .run(&format!("{SEARCH} --candidates 8"))
        .ok()
        .prints("Confirmed:");
    desk.write(
        "own/personalities.txt",
        &run.stdout[run.stdout.find("id | ").unwrap()..],
    );
    let report =
        desk.run("balance builtin:sloth builtin:idle --rules own --generate 8 --games 16 --seed 2 --json").json();
    assert!(
        report["bots"][0]["wins"]["share"].as_f64().unwrap() > 0.5,
        "{report}"
    );
}

#[test]
fn weights_stay_within_their_bounds_and_a_target_that_is_met_changes_nothing() {
    let report = desk()
        .run(&format!("{SEARCH} --candidates 8 --within 60 --json"))
        .json();
    assert_eq!(report["before"]["weights"]["attack"], 0);
    assert_eq!(report["after"]["weights"]["attack"], 60);
    desk()
        .run(&format!("{SEARCH} --candidates 4 --target 0"))
        .ok()
        .prints("Unchanged:");
}

#[test]
fn only_a_personality_can_be_tuned() {
    Desk::new()
        .run("tune champion")
        .exits(2)
        .complains("no personality `champion`")
        .complains("`warrior`");
}
