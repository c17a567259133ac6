//! The commands that `balance` and `compare` print for their matches.
#![cfg(unix)]

use serde_json::Value;

use crate::common::Desk;

/// Runs `command` as a shell would, and checks that it plays the match in `replay`.
fn check_plays_replay(desk: &Desk, command: &Value, replay: &str) {
    let words = shlex::split(command.as_str().unwrap()).unwrap();
    let arguments: Vec<&str> = words[1..]
        .iter()
        .map(String::as_str)
        .chain(["--json"])
        .collect();
    let outcome = desk.run_with(&arguments).json();
    desk.run_with(&["replay", "verify", replay])
        .ok()
        .prints(outcome["digest"].as_str().unwrap());
}

#[test]
fn balance_keeps_every_replay_and_each_listed_command_plays_its_match() {
    let desk = Desk::new();
    desk.write("my bot/main.sh", "echo $SCRIPTBOT_PARAM_WORD");
    desk.write("my bot/bot.toml", "[params]\nword = 'PASS'");
    desk.write("maps/it's.map", "#######\n#1  2!#\n#######");
    desk.write(
        "contest.toml",
        "rounds = 4\ntime_limit = '9s'\nmaps = [\"maps/it's.map\"]",
    );
    for (arguments, part) in [
        (
            vec![
                "my bot:word=oops",
                "builtin:warrior",
                "--contest",
                "contest.toml",
            ],
            "maps/it's.map",
        ),
        (
            vec![
                "builtin:idle",
                "builtin:warrior",
                "--generate",
                "2",
                "--rounds",
                "9",
            ],
            "--map gen2-",
        ),
        (vec!["--rules", "rpg", "--rounds", "3"], "--class "),
    ] {
        let arguments = [
            &["balance", "--games", "4", "--replays", "kept"],
            &arguments[..],
        ]
        .concat();
        let report = desk
            .run_with(&[&arguments[..], &["--json"]].concat())
            .json();
        assert_eq!(std::fs::read_dir(desk.path("kept")).unwrap().count(), 4);
        let listed = report["listed"].as_array().unwrap();
        assert!(
            listed
                .iter()
                .any(|entry| entry["command"].as_str().unwrap().contains(part)),
            "{listed:?}"
        );
        assert_eq!(listed[0]["why"] == "first_fault", part.contains("it's"));
        for entry in listed {
            let replay = format!("kept/{}.jsonl.gz", entry["game"]);
            check_plays_replay(&desk, &entry["command"], &replay);
        }

        std::fs::remove_dir_all(desk.path("kept")).unwrap();
        desk.run_with(&arguments)
            .ok()
            .prints(listed[0]["command"].as_str().unwrap());
        std::fs::remove_dir_all(desk.path("kept")).unwrap();
    }
}

#[test]
fn compare_gives_the_commands_of_both_matches_of_a_changed_game() {
    let desk = Desk::new();
    let arguments = "compare builtin:warrior builtin:idle --against builtin:idle --generate 3 --rounds 9 --games 3";
    let report = desk
        .run(&format!("{arguments} --replays kept --json"))
        .json();
    let change = &report["changed"][0];
    for side in ["new", "old"] {
        check_plays_replay(
            &desk,
            &change[format!("{side}_command")],
            &format!("kept/{}-{side}.jsonl.gz", change["game"]),
        );
    }
    desk.run(arguments)
        .ok()
        .prints(change["new_command"].as_str().unwrap())
        .prints("put builtin:idle in its place");
}

#[test]
fn balance_replaces_no_file_and_says_so_before_it_plays() {
    let desk = Desk::new();
    desk.write("kept/3.jsonl.gz", "an earlier match");
    desk.run("balance --games 4 --rounds 2 --replays kept")
        .exits(2)
        .complains("kept/3.jsonl.gz is already there");
    assert_eq!(std::fs::read_dir(desk.path("kept")).unwrap().count(), 1);
    desk.run("balance --games 2 --rounds 2 --replays kept").ok();
    assert_eq!(desk.read("kept/3.jsonl.gz"), "an earlier match");
}
