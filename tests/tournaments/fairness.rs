//! No gain from tricks, and no loss from the host's load or its failures.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::common::{Desk, Run, installed};
use crate::tournaments::field::{
    column, copy_stored, enter, inside, replays, standing, wait_until,
};

#[test]
fn a_bot_that_sleeps_past_the_limit_gets_no_second_attempt() {
    let desk = Desk::new();
    // It sleeps only on the small map, so it passes its smoke match on the large one.
    enter(
        &desk,
        "sleeper",
        "[ $(wc -l < map) -gt 3 ] || sleep 9\necho PASS\n",
    );
    desk.write("room.map", "#####\n#1 2#\n#####\n");
    let flags = "--map plaza --map room.map --rounds 1 --time-limit 50ms --games 4 --jobs 4 --json";
    let report = desk
        .run(&format!(
            "tournament bots builtin:idle --out results {flags}"
        ))
        .json();
    assert_eq!(
        (
            &report["second_attempts"],
            &report["standings"][0]["matches"]
        ),
        (&json!([]), &json!(4))
    );
    assert_eq!(replays(&desk, "results").len(), 4);
    assert_eq!(
        column(&report["standings"], "faults")
            .iter()
            .filter_map(Value::as_u64)
            .sum::<u64>(),
        2
    );
}

#[test]
fn more_jobs_than_cores_cost_an_honest_bot_nothing() {
    if !installed("cc") {
        return;
    }
    let desk = Desk::new();
    let source = "#include <stdio.h>\n#include <time.h>\n\
                  int main(void) { while (clock() < CLOCKS_PER_SEC * 3 / 1000); puts(\"PASS\"); }";
    desk.write("thinker.c", source);
    // Its calls take 0.6 s of the 6 s that it has for a match, but it waits ten times as long for a CPU.
    let jobs = 16 * std::thread::available_parallelism().unwrap().get().min(2);
    let flags =
        format!("--map duel --rounds 200 --time-limit 20ms --games {jobs} --jobs {jobs} --json");
    let report = desk
        .run(&format!(
            "tournament thinker.c builtin:idle --out results {flags}"
        ))
        .json();
    let thinker = standing(&report, "thinker");
    assert_eq!(
        (&thinker["ties"], &thinker["forfeits"]),
        (&json!(jobs), &json!(0))
    );
}

/// The files called `name` in and below `folder`.
fn files_named(folder: &Path, name: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in inside(folder.to_owned()) {
        if path.ends_with(name) {
            found.push(path);
        } else {
            found.extend(files_named(&path, name));
        }
    }
    found
}

/// A bot whose build writes its program, and `padding` bytes more.
fn built_bot(desk: &Desk, name: &str, padding: usize) {
    desk.write(
        &format!("{name}/make.sh"),
        format!("echo 'echo PASS' > {name}.sh; head -c {padding} /dev/zero > pad"),
    );
    desk.write(
        &format!("{name}/bot.toml"),
        format!("build = ['sh', 'make.sh']\nrun = ['sh', '{name}.sh']"),
    );
}

fn with_own_cache(desk: &Desk, arguments: &str) -> std::process::Command {
    let mut command = desk.command();
    command
        .args(arguments.split(' '))
        .env("XDG_CACHE_HOME", desk.path("cache"))
        .env("SCRIPTBOT_CACHE_SIZE", "20M");
    command
}

#[test]
fn a_build_that_is_damaged_or_cleaned_away_is_made_again_and_costs_its_bot_nothing() {
    let desk = Desk::new();
    built_bot(&desk, "made", 0);
    let arguments = "tournament made builtin:idle --out r --rounds 6 --json";
    let league = |games: u32| with_own_cache(&desk, &format!("{arguments} --games {games}"));
    let faults = |run: Run| standing(&run.json(), "made")["faults"].clone();
    assert_eq!(faults(league(2).output().unwrap().into()), 0);
    let programs = files_named(&desk.path("cache"), "made.sh");
    assert_eq!(programs.len(), 1);
    fs::write(&programs[0], "exit 1\n").unwrap();
    assert_eq!(faults(league(4).output().unwrap().into()), 0);

    let running = league(24)
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    wait_until(|| replays(&desk, "r").len() > 6);
    for program in files_named(&desk.path("cache"), "made.sh") {
        fs::remove_file(program).unwrap();
    }
    assert_eq!(faults(running.wait_with_output().unwrap().into()), 0);
}

#[test]
fn the_cache_drops_the_builds_that_were_longest_unused() {
    let desk = Desk::new();
    for name in ["a", "b", "a", "c"] {
        built_bot(&desk, name, 8 << 20);
        Run::from(
            with_own_cache(&desk, &format!("match {name} builtin:idle --rounds 1"))
                .output()
                .unwrap(),
        )
        .ok();
    }
    assert_eq!(
        ["a.sh", "b.sh", "c.sh"].map(|name| files_named(&desk.path("cache"), name).len()),
        [1, 0, 1]
    );
}

#[test]
fn deleting_a_replay_does_not_roll_its_match_again() {
    let desk = Desk::new();
    enter(
        &desk,
        "fickle",
        "echo MOVE E $(( $(od -An -N4 -tu4 /dev/urandom) % 1000000 + 20 ))\n",
    );
    let league = "tournament bots builtin:idle --out results --rounds 2 --games 3 --json";
    let before = desk.run(league).json();
    let matches = desk.read("results/matches.csv");
    fs::remove_file(desk.path("results/replays/0/2.jsonl.gz")).unwrap();
    let after = desk.run(league).complains("match 2").json();
    assert_eq!(
        (&after["lost"], &after["standings"]),
        (&json!([2]), &before["standings"])
    );
    assert_eq!(
        (
            desk.read("results/matches.csv"),
            replays(&desk, "results").len()
        ),
        (matches, 2)
    );
    assert_eq!(
        desk.run(league).json()["played"],
        0,
        "it is tried only once"
    );
    assert!(desk.read("results/standings.md").contains("lost"));
    desk.run("replay verify results")
        .exits(1)
        .complains("match 2");
    desk.run("judge void results 2 --why lost").ok();
    desk.run("replay verify results").ok();
}

#[test]
fn an_emptied_database_beside_replays_is_refused() {
    let desk = Desk::new();
    let league = "tournament builtin:random builtin:idle --out results --games 2";
    desk.run(league).ok();
    desk.write("results/tournament.db", "");
    desk.run(league).exits(2).complains("replays");
    fs::remove_file(desk.path("results/tournament.db")).unwrap();
    desk.run(league).exits(2);
    assert_eq!(replays(&desk, "results").len(), 2);
}

#[test]
fn a_tied_series_under_a_custom_personality_is_finished() {
    let desk = Desk::new();
    desk.write("monk/rules.toml", "extends = 'classic'");
    desk.write(
        "monk/personalities.txt",
        "id|explore|equip|attack|scheme|caution\nmonk|100|100|100|100|100\n",
    );
    let series = "tournament builtin:monk builtin:idle --rules monk --rounds 1 --format series --out results --json";
    assert_eq!(
        desk.run(series).json()["stages"][0][0]["decided_by"],
        "tie-break-rules"
    );
    desk.run("replay verify results --rerun").ok();
}

/// Plays a league of `bots` into the folder `out`, and returns its report.
fn play_league(desk: &Desk, bots: &str, out: &str, flags: &str) -> Value {
    desk.run(&format!("tournament {bots} --out {out} {flags} --json"))
        .json()
}

#[test]
fn four_that_join_four_are_rated_as_if_all_had_entered_together() {
    let desk = Desk::new();
    let weak = "builtin:warrior@40 builtin:builder@20 builtin:scholar@20 builtin:trader@20";
    let all = format!("{weak} builtin:warrior builtin:builder builtin:scholar builtin:trader");
    let flags = "--games 60 --rounds 15 --map plaza --generate 3";
    let league = |bots: &str, out: &str| play_league(&desk, bots, out, flags);
    league(weak, "late");
    let late = league(&all, "late");
    let together = league(&all, "together");
    for row in together["standings"].as_array().unwrap() {
        let other = standing(&late, row["name"].as_str().unwrap());
        assert!(
            row["low"].as_f64() < other["high"].as_f64()
                && other["low"].as_f64() < row["high"].as_f64(),
            "{row}"
        );
    }
}

#[test]
#[expect(
    clippy::float_cmp,
    reason = "both ratings are rounded to a tenth, and must be the same"
)]
fn a_league_with_a_late_entry_keeps_the_rating_method_that_it_began_with() {
    let desk = Desk::new();
    copy_stored(&desk, "late");
    let published: Value = serde_json::from_str(&desk.read("late/standings.json")).unwrap();

    let early = "builtin:idle builtin:warrior@1 builtin:builder@1";
    let flags = "--map duel --rounds 6 --games 4";
    let league = |bots: &str, out: &str| play_league(&desk, bots, out, flags);
    let all = format!("{early} builtin:warrior");
    let rating = |report: &Value| standing(report, "warrior")["rating"].as_f64().unwrap();
    assert_eq!(rating(&league(&all, "late")), rating(&published));
    desk.run("replay verify late").ok();

    league(early, "new");
    assert!(rating(&league(&all, "new")) < rating(&published) - 1.0);
}
