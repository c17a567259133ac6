//! `[params]` in `bot.toml`, and settings after a bot's name.

use serde_json::{Value, json};

use crate::bots::stage::{Stage, off_and_on};
use crate::common::{Desk, installed};

const PARAMS: &str = "[params]\nrisk = 0.25\ndepth = 2\nbold = false\nway = 'S'\n";
/// A bot that reports its parameters, and moves as they say.
const TELLER: &str = "echo $SCRIPTBOT_PARAM_RISK $SCRIPTBOT_PARAM_DEPTH $SCRIPTBOT_PARAM_BOLD >&2
[ $1 -gt 9 ] && echo MOVE $SCRIPTBOT_PARAM_WAY $SCRIPTBOT_PARAM_DEPTH || echo PASS";
const SHORT: &str = "--rounds 2 --time-limit 10s";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("mybot/main.sh", TELLER);
    desk.write("mybot/bot.toml", PARAMS);
    desk
}

#[test]
fn a_bot_gets_its_defaults_or_its_settings_and_the_replay_records_them() {
    for setting in off_and_on() {
        let stage = Stage::with(setting, "mybot/main.sh", TELLER);
        stage.write("mybot/bot.toml", PARAMS);
        assert_eq!(stage.play("mybot", "")[0].stderr(), "0.25 2 false\n");
        let plain = stage.records("replay.jsonl")[0]["players"][0].clone();
        assert_eq!(
            stage.play("mybot:Risk=1, depth=+3,bold=TRUE", "")[0].stderr(),
            "1.0 3 true\n"
        );
        let set = &stage.records("replay.jsonl")[0]["players"][0];
        assert_eq!(
            set["params"],
            json!({"risk": "1.0", "depth": "3", "bold": "true", "way": "S"})
        );
        assert_eq!(
            (&set["name"], &set["sha256"]),
            (&json!("mybot:bold=true,depth=3,risk=1.0"), &plain["sha256"])
        );
    }
}

#[test]
fn a_warm_runtime_passes_them_on() {
    for (program, file, source) in [
        (
            "python3",
            "main.py",
            "import os\nprint('MOVE S', os.environ['SCRIPTBOT_PARAM_DEPTH'])",
        ),
        (
            "node",
            "main.js",
            "console.log('MOVE S', process.env.SCRIPTBOT_PARAM_DEPTH)",
        ),
    ] {
        let desk = Desk::new();
        desk.write(&format!("mybot/{file}"), source);
        desk.write("mybot/bot.toml", PARAMS);
        if installed(program) {
            desk.run(&format!(
                "match mybot:depth=4 mybot {SHORT} --replay m.jsonl"
            ))
            .ok();
            let records = desk.records("m.jsonl");
            let first = |id| records.iter().find(|call| call["id"] == id).unwrap();
            assert_eq!(
                (&first(1)["command"], &first(2)["command"]),
                (&json!("MOVE S 4"), &json!("MOVE S 2"))
            );
        }
    }
}

#[test]
fn settings_need_no_new_build() {
    let desk = desk();
    let stamp = format!(
        "echo {:?} $(od -An -N8 -tx8 /dev/urandom) > built",
        desk.path("")
    );
    desk.write("mybot/main.sh", "cat built >&2; echo PASS");
    desk.write(
        "mybot/bot.toml",
        format!("build = ['sh', '-c', '{stamp}']\nrun = ['sh', 'main.sh']\n{PARAMS}"),
    );
    desk.run(&format!(
        "match mybot:depth=1 mybot:depth=5 {SHORT} --replay m.jsonl"
    ))
    .ok();
    let calls = desk.records("m.jsonl");
    assert!(
        calls[1]["id"] != calls[2]["id"]
            && calls[1]["stderr"] == calls[2]["stderr"]
            && calls[1]["stderr"] != ""
    );
}

#[test]
fn a_rerun_and_an_extract_use_the_recorded_values() {
    let desk = desk();
    desk.run(&format!(
        "match mybot:depth=1 builtin:idle {SHORT} --order 1,2 --replay m.jsonl"
    ))
    .ok();
    desk.run("replay verify m.jsonl --rerun")
        .ok()
        .prints("none differs");
    desk.run("replay verify m.jsonl --rerun --bot mybot").ok();
    let other = desk
        .run("replay verify m.jsonl --rerun --bot mybot:depth=3")
        .exits(1);
    other
        .complains("which now gives `MOVE S 3`")
        .complains("its parameters are bold=false,depth=3");
    desk.run("replay extract m.jsonl --call 1 --out x")
        .ok()
        .prints("SCRIPTBOT_PARAM_DEPTH=1 ");
}

#[test]
fn a_tournament_tells_settings_apart_and_resumes_with_them() {
    let desk = desk();
    let terms = format!("{SHORT} --sandbox auto --out t");
    desk.run(&format!(
        "tournament mybot:depth=1 mybot:depth=3 builtin:idle --games 2 {terms}"
    ))
    .ok();
    std::fs::remove_dir_all(desk.path("mybot")).unwrap();
    let resumed = desk.run(&format!("tournament --games 4 {terms}")).ok();
    assert!(
        !resumed.stderr.contains("has changed") && !resumed.stdout.contains("same files"),
        "{resumed:?}"
    );
    let standings: Value = serde_json::from_str(&desk.read("t/standings.json")).unwrap();
    assert_eq!(standings["matches"], 4);
    desk.run("replay verify t --rerun --sandbox auto").ok();
    desk.run("replay show t 4")
        .ok()
        .prints("mybot:depth=3 (")
        .prints("MOVE S 3")
        .prints("MOVE S 1");
}

#[test]
fn a_bad_setting_is_refused_with_its_mend() {
    let desk = desk();
    desk.write("lone.sh", "echo PASS");
    for (bot, mend) in [
        ("mybot:rsk=1", "did you mean `risk`?"),
        ("mybot:depth=1.5", "write a whole number"),
        ("mybot:risk=nan", "write a number"),
        ("mybot:risk=0,5", "a fraction has a point"),
        ("mybot:bold=1", "write true or false"),
        ("mybot:risk=1,RISK=2", "is set twice"),
        ("mybot:risk", "as in `mybot:risk=0.5,depth=3`"),
        ("lone.sh:risk=1", "a table [params]"),
        (
            "builtin:warrior:attack=1",
            "a built-in bot has no parameters",
        ),
    ] {
        desk.run(&format!("match {bot} builtin:idle"))
            .exits(2)
            .complains(mend);
    }
    for (line, mend) in [
        ("list = [1]", "a default is one number"),
        ("RISK = 1", "two parameters would be SCRIPTBOT_PARAM_RISK"),
        ("max-depth = 1", "letters, digits or _"),
        ("plan = 'a,b'", "no comma"),
        ("mode = 'resident'", "move the line above [params]"),
    ] {
        desk.write("mybot/bot.toml", format!("{PARAMS}{line}\n"));
        desk.run("match mybot builtin:idle")
            .exits(2)
            .complains("bot.toml:")
            .complains(mend);
    }
}

#[test]
fn a_file_whose_name_looks_like_settings_is_still_a_bot() {
    let desk = Desk::new();
    desk.write("try:n=2.sh", "echo PASS");
    desk.run(&format!("match try:n=2.sh builtin:idle {SHORT}"))
        .ok()
        .prints("try:n=2 (1)");
}
