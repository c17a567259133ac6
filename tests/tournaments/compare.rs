//! Is my new bot better?

use crate::common::Desk;
use crate::tournaments::field::{WALKER, enter, records};

fn compare(desk: &Desk, bots: &str, jobs: u32) -> serde_json::Value {
    desk.run(&format!(
        "compare {bots} --seed 1 --rounds 20 --jobs {jobs} --json"
    ))
    .json()
}

#[test]
fn a_stronger_bot_is_better_whatever_the_jobs_and_a_weaker_one_is_not() {
    let desk = Desk::new();
    let stronger = compare(&desk, "builtin:builder builtin:random", 1);
    assert_eq!(stronger["verdict"], "better");
    assert!(stronger["games"].as_u64().unwrap() < 100, "{stronger}");
    assert_eq!(
        stronger,
        compare(&desk, "builtin:builder builtin:random", 3)
    );
    assert_eq!(
        compare(&desk, "builtin:random builtin:builder", 2)["verdict"],
        "not-better"
    );
}

#[test]
fn a_bot_and_its_copy_are_indistinguishable() {
    let desk = Desk::new();
    enter(&desk, "new old", WALKER);
    let report = desk
        .run("compare bots/new bots/old --rounds 2 --json")
        .json();
    assert_eq!(
        (report["verdict"].as_str(), report["games"].as_u64()),
        (Some("indistinguishable"), Some(150))
    );
}

#[test]
fn too_few_games_leave_it_undecided() {
    let run = Desk::new()
        .run("compare builtin:builder builtin:random --against builtin:idle --games 3 --seed 1");
    run.ok().prints("Undecided").prints("--games");
}

#[test]
fn the_games_whose_outcome_changed_are_listed_and_kept() {
    let desk = Desk::new();
    let compare = "compare builtin:builder builtin:random --against builtin:idle --generate 5 --seed 1 --replays changed";
    let report = desk.run(&format!("{compare} --json")).json();
    let changed = &report["changed"][0];
    let [new, old] = ["new", "old"]
        .map(|side| records(&desk.path(&format!("changed/{}-{side}.jsonl.gz", changed["game"]))));
    for key in ["seed", "order", "map"] {
        assert!(
            new[0][key] == old[0][key] && !new[0][key].is_null(),
            "{key}"
        );
    }
    for (records, side) in [(new, "new_place"), (old, "old_place")] {
        let standings = records.last().unwrap()["standings"].as_array().unwrap();
        assert_eq!(
            standings
                .iter()
                .find(|standing| standing["id"] == changed["id"])
                .unwrap()["place"],
            changed[side]
        );
    }
    desk.run(compare).exits(2).complains("is already there");
    std::fs::remove_dir_all(desk.path("changed")).unwrap();
    desk.run(compare)
        .ok()
        .prints("Better")
        .prints(&changed["seed"].to_string());
}

#[test]
fn faults_are_reported() {
    let desk = Desk::new();
    enter(&desk, "new", "echo JUMP\n");
    desk.run("compare bots/new builtin:idle --games 2 --rounds 1")
        .ok()
        .prints("JUMP");
}

#[test]
fn balance_and_tune_play_under_a_contests_terms() {
    let desk = Desk::new();
    desk.write("contest.toml", "rules = 'loot'\nrounds = 3");
    let report = desk
        .run("balance --games 4 --contest contest.toml --json")
        .json();
    assert_eq!(
        (report["rules"].as_str(), report["rounds"]["limit"].as_u64()),
        (Some("loot"), Some(3))
    );
    desk.run("tune warrior --games 2 --candidates 2 --confirm 2 --contest contest.toml")
        .ok();
}
