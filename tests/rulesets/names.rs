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
fn your_own_ruleset_comes_before_a_shipped_one_of_its_name() {
    for name in ["loot", "hill"] {
        let desk = Desk::new();
        let shipped = header(&desk, &format!("--rules {name}"))["rules"].clone();
        let rpg = header(&desk, "--rules rpg")["rules"].clone();
        desk.write(
            &format!("{name}/rules.toml"),
            format!("extends = '{name}'\nhp = 7"),
        );
        for own in [name.to_owned(), format!("./{name}")] {
            assert_eq!(
                header(&desk, &format!("--rules {own}"))["rules"]["settings"]["hp"],
                7
            );
        }
        assert_eq!(
            header(&desk, &format!("--rules builtin:{name}"))["rules"],
            shipped
        );
        // The shipped `rpg` extends the shipped `loot`, and never the user's.
        assert_eq!(header(&desk, "--rules rpg")["rules"], rpg);
    }
}

#[test]
fn your_own_map_comes_before_a_shipped_one_of_its_name() {
    for name in ["pit", "summit"] {
        let desk = Desk::new();
        let shipped = header(&desk, &format!("--rules hill --map {name}"))["map"].clone();
        desk.write(name, CORRIDOR);
        for own in [name.to_owned(), format!("./{name}")] {
            assert_eq!(
                header(&desk, &format!("--map {own}"))["map"]["rows"][1],
                "#1 2#"
            );
        }
        assert_eq!(
            header(&desk, &format!("--rules hill --map builtin:{name}"))["map"],
            shipped
        );
    }
}

#[test]
fn a_name_in_a_contests_file_is_looked_for_beside_that_file_and_nowhere_else() {
    let desk = Desk::new();
    desk.write("cup/contest.toml", "rules = 'loot'\nmaps = ['pit']");
    let shipped = header(&desk, "--contest cup/contest.toml");

    desk.write("loot/rules.toml", "hp = 6");
    desk.write("pit", CORRIDOR);
    let played = header(&desk, "--contest cup/contest.toml");
    assert_eq!(played["rules"], shipped["rules"]);
    assert_eq!(played["map"], shipped["map"]);

    desk.write("cup/loot/rules.toml", "hp = 7");
    desk.write("cup/pit", CORRIDOR);
    let played = header(&desk, "--contest cup/contest.toml");
    assert_eq!(played["rules"]["settings"]["hp"], 7);
    assert_eq!(played["map"]["rows"][1], "#1 2#");
}

#[test]
fn a_default_is_always_the_shipped_one_and_a_folder_that_is_no_ruleset_is_passed_over() {
    let desk = Desk::new();
    let shipped = header(&desk, "");
    desk.write("classic/rules.toml", "hp = 7");
    desk.write("plaza", "a bot's program");
    desk.write("maze", "a bot's program");
    desk.write("loot/main.py", "print('PASS')");
    let played = header(&desk, "");
    assert_eq!(played["rules"], shipped["rules"]);
    assert_eq!(played["map"], shipped["map"]);
    header(&desk, "--rules loot");
    desk.run("tournament builtin:idle builtin:warrior --games 1 --rounds 1 --out out")
        .ok();
}
