//! The league, the series and the bracket.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::Desk;
use crate::tournaments::field::{BUILT_IN, PASSER, column, enter, records, replays};

#[test]
fn a_league_ranks_a_fighter_over_bots_that_do_nothing_or_flail() {
    let report = Desk::new()
        .run("tournament builtin:idle builtin:random builtin:builder --out r --seed 1 --json")
        .json();
    let first = &report["standings"][0];
    assert_eq!(
        (&report["format"], &first["name"], &first["place"]),
        (&json!("league"), &json!("builder"), &json!(1))
    );
    assert!(
        first["low"].as_f64() > report["standings"][1]["high"].as_f64() && first["worst_rank"] == 1,
        "{first}"
    );
}

#[test]
fn a_series_of_three_games_is_one_match_on_each_map() {
    let series = "tournament builtin:random builtin:builder --out r --format series --games 3 --seed 1 --json";
    let report = Desk::new().run(series).json();
    assert_eq!(column(&report["maps"], "name"), ["maze", "pit", "plaza"]);
    assert_eq!(column(&report["maps"], "matches"), [1, 1, 1]);
    assert_eq!(report["stages"][0][0]["decided_by"], "wins");
    assert_eq!(column(&report["standings"], "name"), ["builder", "random"]);
}

/// Asserts that the bots of each group in `report` moved first equally often in its matches, which are in the folder `r`.
#[track_caller]
fn assert_each_moves_first_equally_often(desk: &Desk, report: &Value) {
    let mut first_movers = BTreeMap::new();
    for replay in replays(desk, "r") {
        let header = records(&replay).swap_remove(0);
        let first = header["players"]
            .as_array()
            .unwrap()
            .iter()
            .find(|player| player["id"] == header["order"][0]);
        let number = replay
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".jsonl.gz")
            .to_owned();
        first_movers.insert(number, first.unwrap()["name"].clone());
    }
    for group in report["stages"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|stage| stage.as_array().unwrap())
    {
        let bots = column(&group["bots"], "name");
        let matches = group["matches"].as_array().unwrap();
        for bot in &bots {
            let firsts = matches
                .iter()
                .filter(|number| first_movers[&number.to_string()] == *bot)
                .count();
            assert_eq!(firsts * bots.len(), matches.len(), "{bot} in {group}");
        }
    }
}

#[test]
fn by_default_each_bot_of_a_series_moves_first_equally_often_under_every_ruleset() {
    for rules in [
        "classic",
        "hill",
        "gold-rush",
        "loot",
        "rpg",
        "sudden-death",
    ] {
        let desk = Desk::new();
        let bots = "builtin:warrior builtin:builder builtin:scholar";
        let series =
            format!("tournament {bots} --rules {rules} --rounds 6 --out r --format series --json");
        assert_each_moves_first_equally_often(&desk, &desk.run(&series).json());
    }
}

#[test]
fn a_series_stays_even_when_a_bot_joins_it() {
    let desk = Desk::new();
    let series = "tournament --rules hill --rounds 8 --out r --format series --json builtin:warrior builtin:builder";
    desk.run(series).ok();
    assert_each_moves_first_equally_often(
        &desk,
        &desk.run(&format!("{series} builtin:scholar")).json(),
    );
    desk.run("replay verify r").ok();
}

#[test]
fn by_default_each_bot_of_a_brackets_groups_moves_first_equally_often() {
    let desk = Desk::new();
    let bots = format!(
        "{BUILT_IN} builtin:warrior@90 builtin:builder@90 builtin:scholar@90 builtin:trader@90"
    );
    let report = desk
        .run(&format!(
            "tournament {bots} --rules hill --rounds 8 --out r --format bracket --json"
        ))
        .json();
    assert_each_moves_first_equally_often(&desk, &report);
    desk.run("replay verify r").ok();
}

#[test]
fn a_series_of_bots_that_always_tie_ends_and_says_how() {
    let desk = Desk::new();
    enter(&desk, "b a", PASSER);
    let series = "tournament bots/b bots/a --out results --format series --games 3 --rounds 1";
    desk.run(series).ok().prints(
        " after 6 extra matches, and was the first of them to win under sudden-death rules",
    );
}

#[test]
fn a_bracket_of_bots_that_tie_under_any_rules_goes_to_the_order_of_entry() {
    let desk = Desk::new();
    enter(&desk, "a b c d e z", PASSER);
    desk.write("brief/rules.toml", "rounds = 1\n");
    let bracket = "tournament bots/z bots --out results --format bracket --rules brief --tie-rules brief --games 3";
    let report = desk.run(&format!("{bracket} --json")).json();
    assert_eq!(
        column(&report["stages"][0], "decided_by"),
        ["bye", "bye", "bye", "order-of-entry"]
    );
    assert_eq!(
        column(&report["standings"], "name"),
        ["z", "a", "b", "c", "d", "e"]
    );
    assert_eq!(column(&report["standings"], "place"), [1, 2, 3, 4, 5, 5]);
    assert_eq!(report["matches"], 30);
    let told = "z was still tied with a, b and c after 12 extra matches, shared the most damage, and was entered first";
    desk.run(bracket)
        .ok()
        .prints(told)
        .prints("wins: z 0 (0 damage), a 0 (0 damage)");
    desk.run("replay verify results").ok();
}

#[test]
fn a_series_names_who_was_tied_and_keeps_extra_wins_apart() {
    let desk = Desk::new();
    let four = "builtin:warrior builtin:builder builtin:scholar builtin:trader";
    let terminal = desk
        .run(&format!(
            "tournament {four} --out r --format series --games 3 --seed 25"
        ))
        .ok()
        .stdout;
    for report in [terminal, desk.read("r/standings.md")] {
        assert!(
            report.contains(" on 1 win, and was the first of them to win an extra match"),
            "{report}"
        );
        assert!(
            report.contains("scholar 1 + 1 extra, builder 0 + 3 extra (already out), "),
            "{report}"
        );
        assert!(
            report.contains(" was tied with ") && !report.to_lowercase().contains("rating"),
            "{report}"
        );
    }
}

#[test]
fn a_series_needs_a_seat_for_every_bot() {
    Desk::new()
        .run(&format!("tournament {BUILT_IN} --out r --format series"))
        .exits(2)
        .complains("--format bracket");
}

#[test]
fn a_deterministic_duel_has_12_distinct_games_until_maps_are_generated() {
    let desk = Desk::new();
    let duel = "tournament builtin:trader builtin:scholar --rounds 10 --seed 1 --json";
    let few = desk.run(&format!("{duel} --out few --games 12")).json();
    let many = desk.run(&format!("{duel} --out many --games 48")).json();
    assert_eq!(
        (&few["distinct"], &many["distinct"], &many["matches"]),
        (&json!(12), &json!(12), &json!(48))
    );
    assert_eq!(
        column(&few["standings"], "high"),
        column(&many["standings"], "high")
    );
    assert_eq!(
        desk.run(&format!("{duel} --out varied --games 48 --generate 12"))
            .json()["distinct"],
        48
    );
    desk.run("replay verify varied").ok();
}

#[test]
fn a_league_plays_under_other_rules_on_their_own_map() {
    let desk = Desk::new();
    let report = desk
        .run(&format!(
            "tournament {BUILT_IN} --out r --rules loot --games 4 --rounds 8 --json"
        ))
        .json();
    assert_eq!(
        (&report["rules"], &report["matches"]),
        (&json!("loot"), &json!(5))
    );
    desk.run("replay verify r").ok();
}

#[test]
fn a_league_has_as_many_seats_as_its_maps() {
    let desk = Desk::new();
    desk.write(
        "hall.map",
        "###########\n#123456789#\n#         #\n###########\n",
    );
    let bots: Vec<String> = (1..=10)
        .map(|level| format!("builtin:warrior@{level}0"))
        .collect();
    let league = format!(
        "tournament {} --seats 9 --games 9 --rounds 2 --json",
        bots.join(" ")
    );
    let report = desk
        .run(&format!("{league} --map hall.map --out nine"))
        .json();
    assert_eq!(
        (
            &report["matches"],
            report["maps"][0]["wins_by_seat"].as_array().unwrap().len()
        ),
        (&json!(10), 9)
    );
    desk.run(&format!("{league} --out four"))
        .exits(2)
        .complains("only 4 spawns");
}
