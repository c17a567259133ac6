//! The `rpg` ruleset, played from the command line.

use crate::common::{Desk, installed, shipped};

#[test]
fn the_play_by_play_shows_statuses_shields_cooldowns_summons_limbs_and_where_damage_came_from() {
    let desk = Desk::new();
    desk.run("match --rules rpg --seed 1 --rounds 20 --replay r.jsonl")
        .ok()
        .prints(" casts ")
        .prints(" summons hound ");
    let shown = desk
        .run("replay show r.jsonl")
        .ok()
        .prints("has energy shield for 8 turns")
        .prints(" ready in ");
    shown
        .prints(" in the torso for ")
        .prints(", limb armor -1")
        .prints(", torso ");
    desk.run("replay verify r.jsonl").ok();
}

#[test]
fn the_example_bot_casts_and_a_four_command_bot_plays_with_no_fault() {
    if !installed("python3") || !installed("cc") {
        return;
    }
    let desk = Desk::new();
    let caster = shipped("bots/caster");
    let arguments = [
        "match",
        caster.to_str().unwrap(),
        "starter:c",
        "--rules=rpg",
        "--seed=1",
        "--rounds=20",
        "--time-limit=5s",
        "--replay=r.jsonl",
    ];
    desk.run_with(&arguments).ok();
    let records = desk.records("r.jsonl");
    assert_eq!(records[0]["players"][0]["setup"]["class"], "mage");
    assert!(records.iter().all(|record| record["fault"].is_null()));
    assert!(
        records
            .iter()
            .any(|call| call["id"] == 1 && call["events"][0]["type"] == "cast")
    );
    assert!(
        records
            .iter()
            .any(|call| call["id"] == 2 && call["events"][0]["type"] == "move")
    );
    desk.run("replay verify r.jsonl").ok();
}

#[test]
fn a_loadout_over_budget_stops_the_match_with_its_place() {
    let desk = Desk::new();
    desk.write("greedy/main.sh", "echo PASS");
    desk.write(
        "greedy/bot.toml",
        "class = \"knight\"\n[points]\nstrength = 3\n",
    );
    desk.run("match greedy builtin:idle --rules rpg")
        .exits(2)
        .complains("bot.toml:3:1")
        .complains("the budget is 8");
    desk.run("match greedy builtin:idle --rounds 1").ok();
}
