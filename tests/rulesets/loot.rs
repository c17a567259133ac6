//! The `loot` ruleset, and `scriptbot loot`.

use serde_json::json;

use crate::common::Desk;

#[test]
fn a_loot_match_shows_chests_gear_a_slain_monster_and_a_purchase_and_verifies() {
    let desk = Desk::new();
    let run = desk
        .run("match --rules loot --seed 1 --replay r.jsonl")
        .ok()
        .prints("opens the chest")
        .prints("equips ")
        .prints(" buys ");
    assert!(
        run.stdout
            .lines()
            .any(|line| line.contains("goblin (") && line.contains(") is slain by "))
    );
    desk.run("replay verify r.jsonl").ok();
}

#[test]
fn odds_are_printed_with_bars() {
    Desk::new()
        .run("loot odds loot goblin")
        .ok()
        .prints("none ")
        .prints("40.00%  ████████████\n")
        .prints("spear ");
}

#[test]
fn a_table_on_its_own_is_rolled_with_its_items_unchecked() {
    let desk = Desk::new();
    desk.write(
        "drops.csv",
        "boss;coin;-1;1;3\nboss;none;50;0;0\nboss;crown;1;1;1;pity:5\nboss;sceptre;9;1;1;level:3\n",
    );
    let rolled = desk
        .run("loot roll drops.csv boss --times 6000 --seed 1 --json")
        .json();
    assert_eq!(
        json!([
            rolled["counts"]["coin"],
            rolled["counts"]["none"],
            rolled["longest_drought"]
        ]),
        json!([6000, 0, {"coin": 0, "crown": 5}])
    );
    let chance = desk.run("loot odds drops.csv boss --json").json()["odds"]["crown"]
        .as_f64()
        .unwrap();
    assert!((rolled["counts"]["crown"].as_f64().unwrap() - 6000.0 * chance).abs() < 40.0);
    assert_eq!(
        desk.run("loot roll drops.csv boss --times 6000 --seed 1 --json")
            .json(),
        rolled
    );
    desk.run("loot odds drops.csv boss")
        .ok()
        .prints("first roll")
        .complains("1 row left out");
    desk.run("loot roll drops.csv boss --level 3")
        .ok()
        .prints("sceptre")
        .prints("longest drought");
    desk.run("loot odds drops.csv bos")
        .exits(2)
        .complains("did you mean `boss`?");
}
