//! A user's ruleset or map that has the name of a shipped one.

use serde_json::Value;

use crate::common::Desk;

const MATCH: &str = "match builtin:idle builtin:idle --rounds 1 --replay r.jsonl";
const CORRIDOR: &str = "#####\n#1 2#\n#####\n";

/// Plays a match with these `flags`, and returns the header of its replay.
fn header(desk: &Desk, flags: &str) -> Value {
    desk.run(&format!("{MATCH} {flags}")).ok();
    desk.records("r.jsonl").swap_remove(0)
}

#[test]
fn a_name_that_is_both_a_shipped_ruleset_and_a_folder_must_be_spelt_out() {
    let desk = Desk::new();
    let shipped = header(&desk, "--rules loot")["rules"].clone();
    desk.write("loot/rules.toml", "extends = 'loot'\nhp = 7");
    for command in [
        "match --rules loot",
        "balance --rules loot --games 1",
        "tournament builtin:idle builtin:warrior --rules loot --out out",
        "rules check loot",
        "rules init copy --from loot",
        "map check pit --rules loot",
    ] {
        desk.run(command)
            .exits(2)
            .complains("write `./loot` for yours, or `builtin:loot` for the shipped one");
    }
    assert_eq!(
        header(&desk, "--rules ./loot")["rules"]["settings"]["hp"],
        7
    );
    assert_eq!(header(&desk, "--rules builtin:loot")["rules"], shipped);
}

#[test]
fn a_name_that_is_both_a_shipped_map_and_a_file_must_be_spelt_out() {
    let desk = Desk::new();
    let shipped = header(&desk, "--map pit")["map"].clone();
    desk.write("pit", CORRIDOR);
    for command in [
        "match --map pit",
        "map check pit",
        "balance --map pit --games 1",
    ] {
        desk.run(command)
            .exits(2)
            .complains("write `./pit` for yours, or `builtin:pit` for the shipped one");
    }
    assert_eq!(header(&desk, "--map ./pit")["map"]["rows"][1], "#1 2#");
    assert_eq!(header(&desk, "--map builtin:pit")["map"], shipped);
}

#[test]
fn a_name_in_a_contests_file_is_looked_for_beside_that_file() {
    let desk = Desk::new();
    desk.write("cup/loot/rules.toml", "hp = 7");
    desk.write("cup/pit", CORRIDOR);
    for line in ["rules = 'loot'", "maps = ['pit']"] {
        desk.write("cup/contest.toml", line);
        desk.run("match --contest cup/contest.toml")
            .exits(2)
            .complains("cup/contest.toml: `")
            .complains("is both");
        header(
            &desk,
            "--contest cup/contest.toml --rules classic --map duel",
        );
    }
    desk.write(
        "cup/contest.toml",
        "rules = './loot'\nmaps = ['builtin:pit']",
    );
    let played = header(&desk, "--contest cup/contest.toml");
    assert_eq!(played["rules"]["settings"]["hp"], 7);
    assert_eq!(played["map"], header(&desk, "--map pit")["map"]);
}

#[test]
fn a_default_and_a_folder_that_is_no_ruleset_are_not_in_doubt() {
    let desk = Desk::new();
    desk.write("classic/rules.toml", "hp = 7");
    desk.write("plaza", "a bot's program");
    desk.write("loot/main.py", "print('PASS')");
    assert_ne!(header(&desk, "")["rules"]["settings"]["hp"], 7);
    header(&desk, "--rules loot");
}
