//! A class's folder: what is passed over, the roster, the deadline, and versions that break.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::Desk;
use crate::tournaments::field::{PASSER, column, enter, records, replays};

pub const RUN: &str = "--out results --games 2 --rounds 1 --json";
const BROKEN: &str = "exit 3\n";

/// Plays a short tournament into `results`, and returns its report.
pub fn run(desk: &Desk, arguments: &str) -> Value {
    desk.run(&format!("tournament {arguments} {RUN}")).json()
}

/// The `name` of each object in `list`, sorted.
pub fn names(list: &Value) -> Vec<String> {
    let mut names: Vec<String> = column(list, "name")
        .iter()
        .map(|name| name.as_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

/// The `reason` of the object called `name` in `list`.
pub fn reason<'a>(list: &'a Value, name: &str) -> &'a str {
    list.as_array()
        .unwrap()
        .iter()
        .find(|item| item["name"] == name)
        .unwrap()["reason"]
        .as_str()
        .unwrap()
}

/// Writes a bot that says its own file's name, dated `day` days after 1970 began.
pub fn hand_in(desk: &Desk, file: &str, script: &str, day: u64) {
    let path = desk.write(
        &format!("class/{file}"),
        format!("echo '{file}' >&2\n{script}"),
    );
    File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86400))
        .unwrap();
}

/// Whether the bot that `file` was handed in as played in the last match of `results`.
pub fn played(desk: &Desk, file: &str) -> bool {
    let own_name = format!("{file}\n");
    records(replays(desk, "results").last().unwrap())
        .iter()
        .any(|record| record["stderr"] == own_name)
}

#[test]
fn every_item_is_played_set_aside_or_passed_over_and_no_report_shows_a_path() {
    let desk = Desk::new();
    for file in [
        "a.sh",
        "b.sh.txt",
        "two/x.sh",
        "two/y.sh",
        "notes.txt",
        ".hidden",
        "c.rar",
        "d.zip",
        "e/readme.md",
    ] {
        desk.write(&format!("class/{file}"), PASSER);
    }
    desk.write("class/toml/bot.toml", "nmae = 1");
    desk.write("class/crash.sh", "cat $PWD/nothing; exit 1");
    std::os::unix::fs::symlink("loop", desk.path("class/loop")).unwrap();
    let report = run(&desk, desk.path("class").to_str().unwrap());
    assert_eq!(names(&report["standings"]), ["a", "b"]);
    assert_eq!(
        names(&report["excluded"]),
        ["c.rar", "crash", "d.zip", "e", "loop", "toml", "two"]
    );
    assert_eq!(names(&report["passed_over"]), [".hidden", "notes.txt"]);
    assert!(
        reason(&report["excluded"], "toml").starts_with("toml/bot.toml:1: unknown key"),
        "{report}"
    );
    let home = desk
        .path("")
        .parent()
        .unwrap()
        .join("")
        .display()
        .to_string();
    for text in [
        report.to_string(),
        desk.read("results/standings.md"),
        desk.read("results/site/index.html"),
    ] {
        assert!(!text.contains(&home), "{text}");
    }
}

#[test]
fn a_folder_holds_entries_if_it_is_said_to_or_is_alone_or_did_before() {
    let desk = Desk::new();
    for file in ["bot.sh", "red/main.sh"] {
        desk.write(&format!("class/{file}"), PASSER);
    }
    let taken_for_one =
        desk.run("tournament class builtin:idle --out other --games 1 --rounds 1 --json");
    assert_eq!(
        names(&taken_for_one.complains("--entries class").json()["standings"]),
        ["class", "idle"]
    );
    assert_eq!(names(&run(&desk, "class")["standings"]), ["bot", "red"]);
    assert_eq!(
        names(&run(&desk, "class builtin:idle")["standings"]),
        ["bot", "idle", "red"]
    );
    let named_as_entries = desk
        .run("tournament builtin:idle --entries class --out third --games 1 --rounds 1 --json")
        .json();
    assert_eq!(
        names(&named_as_entries["standings"]),
        ["bot", "idle", "red"]
    );
}

#[test]
fn equal_names_are_told_apart_and_stay_as_they_were_given() {
    let desk = Desk::new();
    enter(&desk, "a twin z", PASSER);
    desk.write("bots/a/bot.toml", "name = 'twin'");
    desk.write("bots/z/bot.toml", "name = 'idle'");
    let expected = ["idle", "idle (z)", "twin", "twin (a)"];
    assert_eq!(
        names(&run(&desk, "bots builtin:idle")["standings"]),
        expected
    );
    std::fs::remove_dir_all(desk.path("bots/twin")).unwrap();
    assert_eq!(
        names(&run(&desk, "bots builtin:idle")["standings"]),
        ["idle", "idle (z)", "twin (a)"]
    );
    desk.run("replay verify results").ok();
}

#[test]
fn a_roster_gives_the_names_and_the_order_and_takes_the_newest_version_in_time() {
    let desk = Desk::new();
    desk.write(
        "class.csv",
        "Name;ID\r\nZebra;ann-marie\r\nYak;ann\r\n\"X; the third\";s3*\r\nWolf;s4\r\nVole;s5\r\n",
    );
    desk.write(
        "contest.toml",
        "roster = 'class.csv'\ndeadline = 1970-01-20T00:00:00Z",
    );
    for (file, day) in [
        ("ann_final.sh", 3),
        ("ann_v1.sh", 9),
        ("ann_v3.sh", 30),
        ("Ann-Marie 2.sh", 1),
        ("s5.sh", 40),
    ] {
        hand_in(&desk, file, PASSER, day);
    }
    for file in ["s31_v2/main.sh", "s31_v10/main.sh", "stranger.sh"] {
        hand_in(&desk, file, PASSER, 5);
    }
    let report = run(&desk, "class --contest contest.toml");
    assert!(
        desk.read("results/site/bot-1.html").contains("<h1>Zebra"),
        "the first to enter"
    );
    assert_eq!(
        names(&report["standings"]),
        ["X; the third", "Yak", "Zebra"]
    );
    assert!(played(&desk, "ann_v1.sh") && played(&desk, "s31_v10/main.sh"));
    assert_eq!(
        names(&report["passed_over"]),
        [
            "ann_final.sh",
            "ann_v3.sh",
            "s31_v2",
            "s5.sh",
            "stranger.sh"
        ]
    );
    assert_eq!(reason(&report["excluded"], "Wolf"), "nothing was handed in");
    assert!(reason(&report["excluded"], "Vole").contains("after the deadline"));
    assert!(!desk.read("results/standings.json").contains("ann_"));
    desk.run("replay verify results").ok();
}

#[test]
fn moodles_and_canvass_names_are_understood_and_flattened_files_are_joined() {
    let desk = Desk::new();
    desk.write(
        "class.csv",
        "name,id\nA,Participant 11\nB,Zoë de Vries\nC,33\nD,Dan Late\n",
    );
    hand_in(
        &desk,
        "Al Ash_11_assignsubmission_file_/mine/main.sh",
        PASSER,
        1,
    );
    desk.write(
        "class/Al Ash_11_assignsubmission_onlinetext_/onlinetext.html",
        "",
    );
    hand_in(&desk, "devrieszoe_22_90001_main.sh", BROKEN, 1);
    hand_in(
        &desk,
        "devrieszoe_22_90007_main-1.sh",
        ". ./words.sh; cat order-1.txt",
        1,
    );
    desk.write("class/devrieszoe_22_90002_words.sh", "");
    desk.write("class/devrieszoe_22_90003_order-1.txt", "PASS");
    // What a student calls a file cannot make it another's.
    hand_in(&desk, "Cy_33_assignsubmission_file_11_Al Ash.sh", PASSER, 1);
    hand_in(&desk, "latedan_LATE_44_90009_main.sh", PASSER, 1);
    let report = run(&desk, "class --roster class.csv --deadline 2999-01-01");
    assert_eq!(
        (
            names(&report["standings"]),
            column(&report["standings"], "faults")
        ),
        (vec!["A".into(), "B".into(), "C".into()], vec![json!(0); 3])
    );
    assert!(
        played(&desk, "devrieszoe_22_90007_main-1.sh")
            && played(&desk, "Cy_33_assignsubmission_file_11_Al Ash.sh")
    );
    assert_eq!(names(&report["excluded"]), ["D"]);
    assert_eq!(report["passed_over"].as_array().unwrap().len(), 3);
}

#[test]
fn each_mistake_in_a_roster_is_shown_with_its_place() {
    let desk = Desk::new();
    enter(&desk, "a b", PASSER);
    for (roster, place, cause) in [
        ("name,id\nA,\nA,", "class.csv:3", "two lines have the name"),
        (
            "name,id,team\nA,a,Red\nB,a,Blue",
            "class.csv:3",
            "two lines have the id",
        ),
        ("name,id\nA,a\nB,A", "class.csv:3", "two lines have the id"),
        ("name,id\n,a", "class.csv:2", "no name"),
        ("name,id\nAsh, Al,a", "class.csv:2", "more cells"),
        ("name,mail\nA,a", "class.csv:1", "no column `id`"),
        ("first,last,id\nA,B,a", "class.csv:1", "which column"),
        (
            "Identifier,Full name\nParticipant 1,A\nParticipant 2,B\nTotal,",
            "class.csv:4",
            "neither",
        ),
        ("name,id\n", "class.csv", "lists nobody"),
    ] {
        desk.write("class.csv", roster);
        desk.run("tournament bots --roster class.csv --out results")
            .exits(2)
            .complains(place)
            .complains(cause);
    }
}

#[test]
fn with_keep_last_good_a_broken_resubmission_leaves_the_earlier_version_playing() {
    let desk = Desk::new();
    enter(&desk, "a b c", PASSER);
    let first = run(&desk, "bots");
    enter(&desk, "b", BROKEN);
    std::fs::remove_dir_all(desk.path("bots/c")).unwrap();
    desk.write("bots/c.zip", "cut short");
    let kept = run(&desk, "bots --keep-last-good");
    assert_eq!(
        (&kept["played"], &kept["standings"]),
        (&json!(0), &first["standings"])
    );
    assert_eq!(names(&kept["passed_over"]), ["b", "c.zip"]);
    assert_eq!(
        names(&run(&desk, "bots builtin:idle --keep-last-good=false")["excluded"]),
        ["b", "c"]
    );
    assert_eq!(
        names(&run(&desk, "bots --keep-last-good")["standings"]),
        ["a", "b", "c"]
    );
}

#[test]
fn with_a_roster_the_last_good_version_may_be_an_older_file() {
    let desk = Desk::new();
    desk.write("class.csv", "A,a\nB,b\n");
    for (file, script, day) in [
        ("a.sh", PASSER, 1),
        ("b_1.sh", PASSER, 1),
        ("b_2.sh", PASSER, 2),
        ("b_3.sh", BROKEN, 3),
    ] {
        hand_in(&desk, file, script, day);
    }
    let report = run(&desk, "class --roster class.csv --keep-last-good");
    assert!(played(&desk, "b_2.sh"));
    assert_eq!(names(&report["passed_over"]), ["b_1.sh", "b_3.sh"]);
}
