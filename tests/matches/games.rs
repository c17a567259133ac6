//! A game of one's own, as the commands show it.

use serde_json::json;

use crate::common::Desk;

/// The sitter is on the hill from its first move, and has 3 crowns when round 4 starts.
fn crowns() -> Desk {
    let desk = Desk::new();
    desk.write(
        "crowns/rules.toml",
        "map = 'top.map'\nplaces = ['crowns', 'hp']\ngoal = 3\nrespawn = 1\nsight = 2",
    );
    desk.write("crowns/gauges.txt", "id|max|start\ncrowns|9|0");
    desk.write(
        "crowns/terrain.txt",
        "id|symbol|on_turn\ntop|+|gain crowns 1",
    );
    desk.write("crowns/top.map", "#########\n#1+   2+#\n#########\n");
    desk.write(
        "sitter.sh",
        "grep -q ^last,none state && echo MOVE E 1 || echo PASS",
    );
    desk
}

#[test]
fn the_result_and_its_explanation_show_the_figures_that_decided() {
    let desk = crowns();
    let play = "match sitter.sh builtin:idle --rules crowns --replay m.jsonl";
    desk.run(play)
        .ok()
        .prints("crowns  HP")
        .prints("ahead on crowns");
    assert_eq!(
        desk.run(&format!("{play} --json")).json()["standings"][0]["figures"],
        json!([["crowns", 3], ["hp", 10]])
    );
    desk.run("replay explain m.jsonl")
        .ok()
        .prints("sitter (1) reached the goal of 3 crowns")
        .prints("on crowns, 3 to 0");
    desk.write(
        "edited.jsonl",
        desk.read("m.jsonl")
            .replace(r#"["crowns",3]"#, r#"["crowns",4]"#),
    );
    desk.run("replay verify edited.jsonl").exits(1);
}

#[test]
fn a_tournament_reports_each_bot_s_mean_and_verifies() {
    let desk = crowns();
    desk.run("tournament sitter.sh builtin:idle --rules crowns --games 4 --out r")
        .ok()
        .prints("mean crowns");
    assert!(
        desk.read("r/standings.md").contains("| 3.0 |")
            && desk.read("r/site/index.html").contains("Mean crowns")
    );
    let csv = desk.read("r/matches.csv");
    assert!(
        csv.contains(",score_crowns\n") && csv.matches(",3\n").count() == 4,
        "{csv}"
    );
    assert!(desk.read("r/standings.csv").contains(",false,3.0\n"));
    desk.run("replay verify r").ok();
}

#[test]
fn a_folder_or_map_of_one_s_own_goes_before_one_that_is_newly_shipped() {
    let desk = Desk::new();
    let play = "match builtin:idle builtin:idle --rules hill --rounds 1 --json";
    let shipped = desk.run(play).json();
    assert!(shipped["standings"][0]["figures"].is_array());
    let map = "summit";
    desk.write(&format!("terms/{map}"), "####\n#12#\n####\n");
    desk.write("terms/hill/rules.toml", "hp = 3");
    desk.write(
        "terms/contest.toml",
        format!("rules = 'hill'\nmaps = ['{map}']"),
    );
    desk.run("match builtin:idle builtin:idle --contest terms --rounds 1")
        .ok()
        .prints("#12#")
        .prints("idle   3");
    std::fs::rename(desk.path("terms/hill"), desk.path("hill")).unwrap();
    std::fs::rename(desk.path("terms").join(map), desk.path(map)).unwrap();
    desk.run(&format!(
        "match builtin:idle builtin:idle --rules hill --map {map}"
    ))
    .ok()
    .prints("#12#")
    .prints("idle   3");
}
