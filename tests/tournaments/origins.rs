//! A tournament goes on under the shipped tables and maps that it began with.

use serde_json::Value;

use crate::common::Desk;
use crate::tournaments::field::{copy_stored, records, replays};

const MINE: &str = "extends = \"rpg\"\ngold = 35\n";
const UNDER_MINE: &str =
    "tournament builtin:warrior builtin:scholar --rules mine --out rpg --rounds 5 --json";

/// A desk with a copy of the stored folder `name`, which has been verified.
fn stored(name: &str) -> Desk {
    let desk = Desk::new();
    copy_stored(&desk, name);
    desk.run(&format!("replay verify {name}")).ok();
    desk
}

/// The engine revision, the tables and the map of each match in the folder `out`.
fn match_terms(desk: &Desk, out: &str) -> Vec<[Value; 3]> {
    let headers = replays(desk, out)
        .into_iter()
        .map(|replay| records(&replay).swap_remove(0));
    headers
        .map(|header| ["engine", "rules", "map"].map(|key| header[key].clone()))
        .collect()
}

#[test]
fn a_loot_series_of_the_first_release_resumes_under_its_own_tables() {
    let desk = stored("loot");
    let series = "tournament builtin:warrior builtin:trader --rules loot --map warren --out loot --format series";
    let run = |games: u32| desk.run(&format!("{series} --rounds 5 --games {games} --json"));
    let before = match_terms(&desk, "loot");
    assert_eq!(run(2).json()["played"], 0);
    assert!(run(8).json()["played"].as_u64() > Some(0));
    assert!(
        match_terms(&desk, "loot")
            .iter()
            .all(|terms_of_match| before.contains(terms_of_match))
    );
    desk.run("replay verify loot").ok();
}

#[test]
fn a_ruleset_of_the_first_release_that_extends_rpg_resumes_unless_its_author_has_edited_it() {
    let desk = stored("rpg");
    desk.write("mine/items - Sheet1.csv", "id,price\nspear,999\n");
    for edited in [
        MINE.replace("35", "36"),
        MINE.replace("gold = 35", ""),
        format!("{MINE}bag = 4"),
    ] {
        desk.write("mine/rules.toml", edited);
        desk.run(UNDER_MINE)
            .exits(2)
            .complains("rules: edited since the folder was begun");
    }
    desk.write(
        "mine/rules.toml",
        format!("# A comment is no edit.\n{MINE}"),
    );
    let run = desk
        .run(&format!("{UNDER_MINE} --games 4"))
        .complains("goes on under `mine` as it was");
    assert_eq!(run.json()["played"], 2);
    let match_terms = match_terms(&desk, "rpg");
    assert!(
        match_terms.len() == 4
            && match_terms
                .iter()
                .all(|terms_of_match| *terms_of_match == match_terms[0])
    );
    desk.run("replay verify rpg").ok();
}

#[test]
fn a_new_folder_keeps_the_shipped_tables_and_maps_that_it_began_with() {
    let desk = Desk::new();
    let league = "tournament builtin:warrior builtin:idle --out results --rounds 2";
    let run = |flags: &str| desk.run(&format!("{league} {flags}"));
    // An earlier release, whose `loot` had other HP and whose `pit` was a corridor.
    desk.write("earlier/loot/rules.toml", "extends = \"loot\"\nhp = 7\n");
    desk.write("earlier/pit.map", "#####\n#1 2#\n#####\n");
    run("--rules earlier/loot --map earlier/pit.map --games 2").ok();
    let mut terms: Value = serde_json::from_str(&desk.read("results/entries/terms.json")).unwrap();
    terms["rules"]["bases"]["loot"]["settings"]["hp"] = 7.into();
    desk.write("results/entries/terms.json", terms.to_string());

    assert_eq!(
        run("--rules loot --map pit --games 4 --json").json()["played"],
        2
    );
    for [_, rules, map] in match_terms(&desk, "results") {
        assert_eq!(rules["settings"]["hp"], 7);
        assert_eq!(map["rows"][1], "#1 2#");
    }
    desk.run("replay verify results").ok();
    run("--rules rpg --map pit")
        .exits(2)
        .complains("rules: loot in the folder, rpg now");
}

#[test]
fn a_folder_that_was_played_without_a_faulty_export_resumes_and_a_new_one_is_refused() {
    let desk = Desk::new();
    let league = "tournament builtin:warrior builtin:idle --rules mine --rounds 2";
    let run = |flags: &str| desk.run(&format!("{league} {flags}"));
    // Earlier releases left such a file out, so their folders are those of the ruleset without it.
    desk.write("mine/rules.toml", "extends = \"loot\"\n");
    run("--out old --games 2").ok();
    desk.write("mine/items - Sheet1.csv", "id,price\nspear,dear\n");
    assert_eq!(run("--out old --games 4 --json").json()["played"], 2);
    desk.run("replay verify old").ok();
    run("--out new --games 2")
        .exits(2)
        .complains("items - Sheet1.csv:2:7");
}

#[test]
fn a_folder_that_was_played_under_a_shipped_name_resumes_beside_a_ruleset_and_a_map_of_that_name() {
    let desk = Desk::new();
    let league = "tournament builtin:warrior builtin:idle --rounds 2 --out old";
    let run = |flags: &str| desk.run(&format!("{league} {flags}"));
    run("--rules loot --map pit --games 2").ok();
    desk.write("loot/rules.toml", "hp = 7\n");
    desk.write("pit", "#####\n#1 2#\n#####\n");

    // The bare names now mean the user's own, which the folder was not played with.
    run("--rules loot --map pit --games 4")
        .exits(2)
        .complains("rules: ");
    assert_eq!(run("--games 4 --json").json()["played"], 2);
    let spelt_out = "--rules builtin:loot --map builtin:pit --games 6 --json";
    assert_eq!(run(spelt_out).json()["played"], 2);
    let all_terms = match_terms(&desk, "old");
    assert!(all_terms.iter().all(|terms| *terms == all_terms[0]));
}
