//! What `match` prints.

use std::process::Stdio;

use crate::common::{Desk, Run, installed};

#[test]
fn with_no_arguments_built_in_bots_fight_on_the_plaza_under_a_seed_that_is_printed() {
    let desk = Desk::new();
    let first = desk
        .run_unseeded("match")
        .ok()
        .prints("plaza, classic rules, seed ")
        .prints("####################");
    desk.run("match").ok().prints(" hits ");
    let title = first.stdout.lines().next().unwrap();
    let seed = title.rsplit(' ').next().unwrap();
    assert_eq!(
        desk.run(&format!("match --seed {seed}")).stdout,
        first.stdout
    );
}

#[test]
fn json_is_one_object_with_the_documented_fields() {
    let desk = Desk::new();
    desk.write("cell.map", "####\n#12#\n####\n");
    let result = desk
        .run("match builtin:idle builtin:warrior@95 --map cell.map --seed 7 --order 2,1 --json")
        .json();
    let expected = serde_json::json!(
        {"place": 1, "id": 2, "name": "warrior@95", "hp": 10, "dealt": 10, "taken": 0, "faults": 0, "forfeit": false}
    );
    assert_eq!(
        (&result["seed"], &result["standings"][0]),
        (&7.into(), &expected)
    );
    assert!(
        result["rounds"].is_u64()
            && result["calls"].is_u64()
            && result["digest"].as_str().unwrap().len() == 64
    );
}

#[test]
fn the_standings_say_what_decided_each_place() {
    let desk = Desk::new();
    desk.run("match builtin:idle builtin:idle --rounds 1")
        .ok()
        .prints("level on HP, damage dealt and damage taken")
        .prints("share first place");
    desk.write("cell.map", "#####\n#123#\n#####\n");
    desk.run(
        "match builtin:warrior builtin:idle builtin:idle --map cell.map --order 1,2,3 --rounds 1",
    )
    .ok()
    .prints("level on HP, ahead on damage dealt")
    .prints("ahead on HP");
}

#[test]
fn a_first_fault_is_shown_with_its_cause_and_its_output_made_safe() {
    if !installed("sh") {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "mumble.sh",
        "printf 'MOVE N\\n'; printf '\\033[2Jlost\\n' >&2",
    );
    desk.write("chatty.sh", "echo PASS; echo more");
    let run = desk
        .run("match mumble.sh chatty.sh --replay r.jsonl")
        .ok()
        .prints("invalid: `MOVE N` is not of the form MOVE <N|E|S|W> <cells>")
        .prints("stderr | \\x1b[2Jlost")
        .prints("forfeited: five turns in a row without a valid command")
        .prints("printed lines after its command");
    let shown = desk
        .run("replay show r.jsonl --stderr")
        .ok()
        .prints("1 line after the command ignored")
        .prints("\\x1b[2Jlost");
    assert!(!run.stdout.contains('\x1b') && !shown.stdout.contains('\x1b'));
}

/// Whether a match prints colour into a pipe when it has these environment `variables`.
fn is_coloured(variables: &[(&str, &str)]) -> bool {
    let desk = Desk::new();
    let output = desk
        .command()
        .args(["match", "--rounds", "1"])
        .env_remove("NO_COLOR")
        .envs(variables.iter().copied())
        .output();
    Run::from(output.unwrap()).ok().stdout.contains('\x1b')
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_is_no_panic_and_the_replay_is_still_whole() {
    let desk = Desk::new();
    for arguments in ["match --seed 1 --replay r.jsonl", "replay show r.jsonl"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk
            .command()
            .args(arguments.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(Run::from(output).ok().stderr, "");
    }
    desk.run("replay verify r.jsonl").ok();
}

#[test]
fn bad_arguments_get_status_2_a_mend_and_leave_an_older_replay_alone() {
    let desk = Desk::new();
    desk.write("r.jsonl", "older");
    let cases = [
        ("builtin:idle", "add a rival"),
        (
            "builtin:idle builtin:idle builtin:idle --map duel",
            "2 spawns for 3 players",
        ),
        ("builtin:warior builtin:idle", "did you mean `warrior`?"),
        ("builtin:warrior@0 builtin:idle", "from 1 to 100"),
        ("--map plasa", "did you mean `plaza`?"),
        ("--rules loots", "did you mean `loot`?"),
        ("--map crypt", "--rules loot"),
        ("--order 1,2,3,3", "the players are 1, 2, 3 and 4"),
        ("--rounds 0", "1 to 100000 rounds"),
        ("--lang xx", "name.xx"),
    ];
    for (arguments, mend) in cases {
        desk.run(&format!("match {arguments} --replay r.jsonl"))
            .exits(2)
            .complains(mend);
    }
    assert_eq!(desk.read("r.jsonl"), "older");
    desk.run("match --replay nowhere/r.jsonl")
        .exits(2)
        .complains("nowhere/r.jsonl");
}
