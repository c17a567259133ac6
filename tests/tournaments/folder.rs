//! The folder outlasts kills and full disks, mixes nothing, and can be checked.

use std::fs;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::common::{BINARY, Desk, Run, skip};
use crate::tournaments::field::{
    BUILT_IN, WALKER, column, copy_stored, enter, records, replays, wait_until,
};

/// The arguments of a league of 50 matches that is played into `out`.
fn league(out: &str) -> String {
    format!("tournament {BUILT_IN} --out {out} --games 40 --rounds 6 --seed 5 --json")
}

fn start(desk: &Desk, arguments: &str) -> Child {
    desk.command()
        .args(arguments.split(' '))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// The standings and the list of matches in the folder `out`.
fn results(desk: &Desk, out: &str) -> [String; 2] {
    ["standings.json", "matches.csv"].map(|file| desk.read(&format!("{out}/{file}")))
}

#[test]
fn kills_and_other_jobs_leave_the_same_standings() {
    let desk = Desk::new();
    desk.run(&format!("{} --jobs 1", league("calm"))).ok();
    // From before the folder exists, through the matches, to the writing of the reports.
    let moments = [
        (0, 0),
        (0, 4),
        (0, 9),
        (0, 15),
        (0, 30),
        (1, 0),
        (9, 1),
        (20, 3),
        (33, 2),
        (49, 0),
        (50, 0),
        (50, 25),
    ];
    for (nth, (finished, delay)) in moments.into_iter().enumerate() {
        let mut run = start(
            &desk,
            &format!("{} --jobs {}", league("stormy"), 1 + nth % 3),
        );
        wait_until(|| replays(&desk, "stormy").len() >= finished);
        std::thread::sleep(std::time::Duration::from_millis(delay));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    let last = desk.run(&format!("{} --jobs 4", league("stormy"))).json();
    assert!(
        last["played"].as_u64().unwrap() <= 3,
        "finished matches were lost: {}",
        last["played"]
    );
    assert_eq!(results(&desk, "stormy"), results(&desk, "calm"));
    desk.run("replay verify stormy").ok().prints("50 matches");
}

/// Runs `script`, in which `$0` is scriptbot, with a disk of 8 KiB mounted on the folder `disk`.
fn on_a_small_disk(desk: &Desk, script: &str) -> std::io::Result<Run> {
    let script = format!("mount -t tmpfs -o size=8k tmpfs disk || exit 99\n{script}");
    let mut shell = Command::new("unshare");
    shell
        .args(["--map-root-user", "--mount", "sh", "-c", &script, BINARY])
        .current_dir(desk.path(""));
    shell.output().map(Run::from)
}

#[test]
fn a_full_disk_is_a_clear_error_and_the_folder_resumes() {
    let desk = Desk::new();
    fs::create_dir(desk.path("disk")).unwrap();

    if !on_a_small_disk(&desk, "true").is_ok_and(|run| run.status == Some(0))
        && !skip("no tmpfs can be mounted")
    {
        return;
    }
    // The disk grows until the tournament fits, so it fills up in the database, in replays and in reports.
    let run = format!("\"$0\" {}", league("disk/results"));
    let script = format!(
        "for k in $(seq 12 60 4000); do {run} && break; echo status $? >&2; mount -o remount,size=${{k}}k disk; done
         cp -r disk/results tight"
    );
    let run = on_a_small_disk(&desk, &script).unwrap().ok();
    let times = |text: &str| run.stderr.matches(text).count();
    assert!(
        times("status") >= 3 && times("status 2\n") == times("status"),
        "{}",
        run.stderr
    );
    assert_eq!(times("free some space"), times("status"), "{}", run.stderr);
    desk.run(&league("roomy")).ok();
    assert_eq!(results(&desk, "tight"), results(&desk, "roomy"));
    desk.run("replay verify tight").ok();
}

#[test]
fn a_running_tournament_can_be_read_but_not_run_again_and_ctrl_c_leaves_a_folder_that_resumes() {
    let desk = Desk::new();
    let mut first = start(
        &desk,
        &league("results").replace("--games 40", "--games 20000"),
    );
    wait_until(|| replays(&desk, "results").len() > 2);
    let refusals = [
        desk.run(&league("results")),
        desk.run("replay verify results"),
    ];
    let so_far = desk.run("standings results --json");
    Command::new("kill")
        .args(["-INT", &first.id().to_string()])
        .status()
        .unwrap();
    assert_eq!(first.wait().unwrap().code(), Some(130));
    for refusal in refusals {
        refusal.exits(2).complains("another run is using results");
    }
    let so_far = so_far.json();
    assert!(
        so_far["matches"].as_u64() > Some(0) && so_far["standings"].as_array().unwrap().len() == 5
    );
    assert_eq!(
        so_far["matches"].as_u64().unwrap() + so_far["due"].as_u64().unwrap(),
        25000
    );
    desk.run("replay verify results")
        .exits(1)
        .complains("not finished");
    let shorter = desk.run(&league("results")).json();
    assert!(
        (50..25000).contains(&shorter["matches"].as_u64().unwrap()),
        "a smaller --games drops what was not played"
    );
}

#[test]
fn other_terms_are_refused_and_more_games_are_not() {
    let desk = Desk::new();
    let league = "tournament builtin:random builtin:idle --out results";
    let run = |flags: &str| desk.run_unseeded(&format!("{league} {flags}"));
    desk.write("room.map", "#####\n#1 2#\n#####\n");
    let first = run("--map room.map --games 4 --json").json();
    for (flags, complaint) in [
        ("--map pit", "maps: room in the folder, pit now"),
        (
            "--map room.map --rounds 7",
            "rounds: 100 in the folder, 7 now",
        ),
        (
            "--map room.map --rules sudden-death",
            "rules: classic in the folder, sudden-death now",
        ),
        (
            "--map room.map --time-limit 2s",
            "time limit: 1000ms in the folder, 2000ms now",
        ),
        (
            "--map room.map --format series",
            "format: league in the folder, series now",
        ),
        ("--map room.map --seed 1", "1 now"),
    ] {
        run(flags).exits(2).complains(complaint);
    }
    let more = run("--map room.map --games 6 --json").json();
    assert_eq!(
        (&more["seed"], more["played"].as_u64()),
        (&first["seed"], Some(2))
    );
    desk.write("room.map", "######\n#1  2#\n######\n");
    run("--map room.map").exits(2).complains("maps: edited");
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let desk = Desk::new();
    desk.write("thesis/standings.md", "mine");
    desk.run(&league("thesis"))
        .exits(2)
        .complains("holds other files");
    desk.run("replay verify thesis")
        .exits(2)
        .complains("no tournament");
    assert_eq!(fs::read_dir(desk.path("thesis")).unwrap().count(), 1);
}

#[test]
fn a_swapped_or_missing_replay_and_edited_standings_fail_verification() {
    let desk = Desk::new();
    desk.run(&league("results")).ok();
    let standings = desk.read("results/standings.json");
    desk.run("replay verify results").ok();
    let mut edited: Value = serde_json::from_str(&standings).unwrap();
    edited["standings"][1]["wins"] = 39.into();
    desk.write("results/standings.json", edited.to_string());
    desk.run("replay verify results")
        .exits(1)
        .complains("standings.json")
        .complains("wins");
    desk.write("results/standings.json", standings);
    fs::copy(
        desk.path("results/replays/0/2.jsonl.gz"),
        desk.path("results/replays/0/1.jsonl.gz"),
    )
    .unwrap();
    fs::remove_file(desk.path("results/replays/0/7.jsonl.gz")).unwrap();
    desk.run("replay verify results")
        .exits(1)
        .complains("match 1:")
        .complains("match 7:");
    fs::write(desk.path("results/replays/0/1.jsonl.gz"), "").unwrap();
    assert_eq!(
        desk.run(&league("results")).json()["played"],
        2,
        "replays that play the same way are restored"
    );
    desk.run("replay verify results").ok();
}

#[test]
fn a_folder_of_the_first_release_still_verifies() {
    let desk = Desk::new();
    for format in ["league", "bracket"] {
        copy_stored(&desk, format);
        desk.run(&format!("replay verify {format}")).ok();
    }
}

#[test]
fn a_folder_of_the_first_release_resumes_with_nothing_played_again() {
    let desk = Desk::new();
    copy_stored(&desk, "joined");
    enter(&desk, "walker", WALKER);
    let matches = desk.read("joined/matches.csv");
    let before: Value = serde_json::from_str(&desk.read("joined/standings.json")).unwrap();
    desk.run("replay verify joined").ok().prints("no seal");
    let bots =
        "bots/walker builtin:warrior builtin:builder builtin:random builtin:idle builtin:trader";
    let league = format!("tournament {bots} --out joined --rounds 3 --map pit --json");
    let run = |games| desk.run(&format!("{league} --games {games}"));
    let after = run(4).json();
    assert_eq!(
        (after["played"].as_u64(), desk.read("joined/matches.csv")),
        (Some(0), matches)
    );
    assert_eq!(
        column(&after["standings"], "rating"),
        column(&before["standings"], "rating")
    );
    assert!(
        desk.read("joined/site/bot-1.html")
            .contains("CPU time of a call"),
        "that is read from the old replays"
    );
    desk.run("replay verify joined --rerun")
        .ok()
        .prints("Its seal is");
    assert!(run(8).json()["played"].as_u64() > Some(0));
    desk.run("replay verify joined").ok();
}

#[test]
fn a_focused_league_is_the_same_after_kills_and_with_any_jobs() {
    let desk = Desk::new();
    let bots: Vec<String> = (1..=12)
        .map(|level| format!("builtin:warrior@{}", 8 * level))
        .collect();
    let bots = bots.join(" ");
    let terms = "--games 16 --rounds 30 --seed 5 --focus 2";
    let league = |out| format!("tournament {bots} --out {out} {terms}");
    desk.run(&format!("{} --jobs 1", league("calm")))
        .ok()
        .prints("mostly against each other");
    for finished in [5, 23, 30] {
        let mut run = start(&desk, &format!("{} --jobs 3", league("stormy")));
        wait_until(|| replays(&desk, "stormy").len() >= finished);
        run.kill().unwrap();
        run.wait().unwrap();
    }
    let report = desk.run(&format!("{} --json", league("stormy"))).json();
    assert_eq!(results(&desk, "stormy"), results(&desk, "calm"));
    assert_eq!(
        (&report["focus"], &report["matches"]),
        (&serde_json::json!([12, 6]), &48.into())
    );
    let matches = column(&report["standings"], "matches");
    assert_eq!((&matches[0], &matches[11]), (&24.into(), &8.into()));
    desk.run("replay verify stormy").ok();
}

#[test]
fn a_tournament_goes_on_under_the_engine_revision_that_it_began_with() {
    let desk = Desk::new();
    let flags = "--out results --games 2 --rounds 2";
    let run = |bots: &str| desk.run(&format!("tournament builtin:idle {bots} {flags}"));
    run("").exits(2);
    let db = rusqlite::Connection::open(desk.path("results/tournament.db")).unwrap();
    db.execute_batch(
        "UPDATE facts SET value = json_set(value, '$.engine', 0) WHERE name = 'terms'",
    )
    .unwrap();
    drop(db);
    run("builtin:random").ok();
    assert_eq!(records(&replays(&desk, "results")[0])[0]["engine"], 0);
    desk.run("replay verify results").ok();
    desk.run("replay verify results 1 --rerun").ok();
}

#[test]
fn a_folder_of_a_newer_release_or_a_damaged_one_is_refused() {
    let desk = Desk::new();
    desk.run("tournament builtin:random builtin:idle --out results --games 1")
        .ok();
    let db = rusqlite::Connection::open(desk.path("results/tournament.db")).unwrap();
    db.execute_batch("PRAGMA user_version = 99").unwrap();
    desk.run(&league("results"))
        .exits(2)
        .complains("newer scriptbot");
    desk.write("results/tournament.db", [7; 4096]);
    desk.run("replay verify results")
        .exits(2)
        .complains("damaged");
}
