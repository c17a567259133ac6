//! Reading drawings, and the errors for those that are wrong.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::Map;
use crate::engine::ruleset::Ruleset;
use crate::support::rng::{seeded, texts};

fn parse(text: &str) -> Result<Vec<String>, String> {
    static CLASSIC: LazyLock<Ruleset> = LazyLock::new(|| Ruleset::load("classic").unwrap());
    let map = Map::parse("cave.map", text, &CLASSIC);
    map.map(|map| map.rows()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(text: &str, parts: &[&str]) {
    let report = parse(text).unwrap_err();
    for part in parts.iter().chain(&["help: "]) {
        assert!(report.contains(part), "`{part}` is not in\n{report}");
    }
}

#[test]
fn a_dot_is_floor_and_an_at_sign_is_the_lowest_unused_digit() {
    assert_eq!(parse("#######\n#1.@.3#\n#######").unwrap()[1], "#1 2 3#");
}

#[test]
fn a_map_may_have_any_shape_and_what_the_flood_misses_is_wall() {
    let map = parse("  ###\n #1!2#  ###\n #  #   # #\n  ##    ###\n").unwrap();
    assert_eq!(
        map,
        ["##########", "#1!2######", "#  #######", "##########"]
    );
}

#[test]
fn the_flood_goes_through_traps_and_not_across_corners() {
    assert!(parse("#####\n#1!2#\n#####").is_ok());
    assert_refused("#####\n#1 2!\n#####", &["not enclosed", "cave.map:2:5"]);
    assert_refused(
        "####\n#1##\n##2#\n####",
        &[
            "walled off",
            "cave.map:3:3",
            "player 2 cannot reach player 1",
        ],
    );
}

#[test]
fn each_mistake_names_its_line_its_column_and_the_mend() {
    assert_refused(
        "My map\n\n  #####\n  #1\t2#\n  #####",
        &["a tab", "cave.map:4:5"],
    );
    assert_refused(
        "#####\n#1é2#\n#####",
        &["unknown character `é`", "cave.map:2:3"],
    );
    assert_refused(
        "##x##\n#1 2#\n#####",
        &["unknown character `x`", "cave.map:1:3"],
    );
    assert_refused(
        "#####\n#121#\n#####",
        &["spawn 1 is on the map twice", "cave.map:2:4"],
    );
    assert_refused("####\n#1 #\n####", &["fewer than two spawns"]);
    assert_refused("", &["has no map in it"]);
}

#[test]
fn a_symbol_of_another_ruleset_names_the_rules_to_use() {
    assert_refused(
        "######\n#1c$2#\n######",
        &["cave.map:2:3", "for the `loot` rules"],
    );
}

/// The drawing of an empty room with two spawns.
fn room(width: usize, height: usize) -> String {
    let wall = "#".repeat(width) + "\n";
    let floor = format!("#{}#\n", " ".repeat(width - 2));
    let spawns = floor.replacen("  ", "12", 1);
    format!("{wall}{spawns}{}{wall}", floor.repeat(height - 3))
}

#[test]
fn the_limit_is_512_cells_each_way() {
    assert_eq!(parse(&room(512, 512)).unwrap().len(), 512);
    assert_refused(&room(513, 4), &["512 × 512", "cave.map:1:513"]);
    assert_refused(&room(4, 513), &["512 × 512", "cave.map:513:1"]);
}

#[test]
fn the_loot_and_rpg_arenas_look_the_same_from_every_seat() {
    let rules = Ruleset::load("rpg").unwrap();
    for name in ["crypt", "warren", "bazaar", "sanctum", "marsh"] {
        let rows: Vec<String> = Map::load(name, &rules)
            .unwrap()
            .rows()
            .iter()
            .map(|row| row.replace(['2', '3', '4'], "1"))
            .collect();
        assert!(rows.iter().eq(rows.iter().rev()), "{name}");
        assert!(
            rows.iter().all(|row| row.chars().eq(row.chars().rev())),
            "{name}"
        );
        assert_eq!(rows.concat().matches('1').count(), 4);
    }
}

#[test]
fn no_text_panics_and_a_map_reads_back_from_its_rows() {
    let walled = "#{7}\n(#[ .!#]{2}[12@ ][ .é\t]?[ #!]{1,2}#\r?\n){2,4}#{7}";
    let maps = std::cell::Cell::new(0);
    seeded(
        600,
        prop_oneof![
            texts("\\PC*"),
            texts("[#! 12@.\n\r`a\u{a0}\u{200b}]{0,60}"),
            texts(walled)
        ],
        |text| {
            if let Ok(rows) = parse(&text) {
                assert_eq!(parse(&rows.join("\n")), Ok(rows));
                maps.set(maps.get() + 1);
            }
        },
    );
    assert!(maps.get() > 5);
}
