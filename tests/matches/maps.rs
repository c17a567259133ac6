//! Maps as users save and paste them.

use crate::common::{Desk, shipped};

const ARENAS: [&str; 3] = ["plaza", "maze", "pit"];

/// The text of the shipped map `name`.
fn arena(name: &str) -> String {
    std::fs::read_to_string(shipped(&format!("maps/{name}.map"))).unwrap()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

/// The digest of a short match on `map`.
fn digest_on(desk: &Desk, map: &str) -> serde_json::Value {
    let arguments = format!("match --seed 3 --rounds 2 --json --map {map}");
    desk.run(&arguments).json()["digest"].clone()
}

#[test]
fn a_map_saved_or_pasted_in_any_way_gives_the_same_match() {
    let desk = Desk::new();
    for name in ARENAS {
        let text = arena(name);
        let marked = format!("\u{feff}{text}");
        let pasted = format!(
            "# Map 2: the arena\r\n\r\nHave fun!\r\n```text\r\n{}```\r\nThanks\r\n",
            each_line(&text, |line| format!("  {line} \r"))
        );
        let saved: [Vec<u8>; 15] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.trim_end().into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.replace(' ', "\u{a0}").into(),
            text.bytes()
                .map(|byte| if byte == b' ' { 0xa0 } else { byte })
                .collect(),
            text.replace(' ', ".").into(),
            text.replace('1', "@").into(),
            each_line(&text, |line| format!("    {line}")).into(),
            each_line(&text, |line| format!("{line}  \t")).into(),
            format!("\n \n{text}\n\n  \n").into(),
            format!("Карта 1\n=======\n{text}").into(),
            pasted.replace(' ', "\u{a0}").into(),
        ];
        let expected = digest_on(&desk, name);
        for bytes in saved {
            desk.write("saved.txt", &bytes);
            assert_eq!(
                digest_on(&desk, "saved.txt"),
                expected,
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn an_arena_with_its_runs_of_spaces_collapsed_is_refused_with_the_place_and_the_cause() {
    let desk = Desk::new();
    for name in ARENAS {
        desk.write(
            "pasted.map",
            each_line(&arena(name), |line| {
                line.split_whitespace().collect::<Vec<_>>().join(" ")
            }),
        );
        desk.run("match --map pasted.map")
            .exits(2)
            .complains("--> pasted.map:")
            .complains("^ player")
            .complains("runs of spaces collapsed");
    }
}

#[test]
fn built_in_bots_fill_the_duel_map_and_the_eight_player_map() {
    for (map, players) in [("duel", 2), ("colosseum", 8)] {
        let result = Desk::new()
            .run(&format!("match --map {map} --rounds 3 --json"))
            .json();
        assert_eq!(result["standings"].as_array().unwrap().len(), players);
    }
}
