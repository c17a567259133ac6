//! Entry points, names, hashes and `bot.toml`.

use std::fs;

use serde_json::Value;

use crate::bots::stage::{OFF, Stage};

/// Plays `bot` without a fault, and returns how the replay describes it.
fn player(stage: &Stage, bot: &str) -> Value {
    assert_eq!(stage.play(bot, "")[0].fault(), "");
    stage.records("replay.jsonl")[0]["players"][0].clone()
}

#[test]
fn the_entry_point_is_the_only_source_else_main_else_bot() {
    let stage = Stage::new(OFF);
    for name in ["only", "bot", "Main"] {
        stage.write(
            &format!("bot/{name}.sh"),
            format!("echo PASS; echo {name} >&2"),
        );
        assert_eq!(stage.play("bot", "")[0].stderr().trim(), name);
    }
}

#[test]
fn a_folder_with_no_plain_entry_point_is_refused_with_the_mend() {
    let stage = Stage::with(OFF, "bot/bot.tcl", "");
    stage
        .try_play("bot", "")
        .exits(2)
        .complains("has no source file")
        .complains("bot.toml");
    stage
        .try_play("bot/bot.tcl", "")
        .exits(2)
        .complains("cannot tell how to run");
    stage.write("bot/a.py", "");
    stage.write("bot/b.js", "");
    stage.try_play("bot", "").exits(2).complains("a.py or b.js");
    stage
        .try_play("python", "")
        .exits(2)
        .complains("starter:python");
    stage
        .try_play("starter:pyhton", "")
        .exits(2)
        .complains("did you mean `python`?");
}

#[test]
fn a_bot_is_named_for_its_folder_or_file_unless_bot_toml_says_otherwise() {
    let stage = Stage::with(OFF, "hunter/main.sh", "echo PASS");
    assert_eq!(
        (
            &player(&stage, "hunter/")["name"],
            &player(&stage, "hunter/main.sh")["name"]
        ),
        (&"hunter".into(), &"main".into())
    );
    stage.write(
        "hunter/bot.toml",
        "\u{feff}name = \"Jäger 2\"\r\nauthor = \"Tester\"\r\n",
    );
    assert_eq!(player(&stage, "hunter")["name"], "Jäger 2");
}

#[test]
fn the_hash_follows_the_content_and_nothing_else() {
    for ballast in [1, 3 << 20] {
        let stage = Stage::with(OFF, "a/main.sh", "echo PASS");
        stage.write("a/table", vec![0; ballast]);
        stage.write_program("b/main.sh", "echo PASS");
        stage.write("b/table", vec![0; ballast]);
        stage.write("b/.git/HEAD", "litter");
        stage.write("b/map", "left by --in-place");
        let hash = |bot| player(&stage, bot)["sha256"].clone();
        assert_eq!([hash("a"), hash("a")], [hash("b"), hash("b")]);
        // The same size and the same date, so that only the bytes tell.
        let date = fs::metadata(stage.path("b/table"))
            .unwrap()
            .modified()
            .unwrap();
        fs::File::options()
            .write(true)
            .open(stage.write("b/table", vec![1; ballast]))
            .unwrap()
            .set_modified(date)
            .unwrap();
        assert_ne!(hash("a"), hash("b"));
    }
}

#[test]
fn run_is_a_list_that_no_shell_reads() {
    let stage = Stage::with(OFF, "bot/say.sh", "echo PASS; printf '%s|' \"$@\" >&2");
    stage.write("bot/bot.toml", "run = ['sh', 'say.sh', 'a b', '$HOME; *']");
    assert_eq!(stage.play("bot", "")[0].stderr(), "a b|$HOME; *|11|");
}

#[test]
fn each_mistake_in_bot_toml_is_shown_with_its_place_and_mend() {
    let stage = Stage::with(OFF, "bot/main.sh", "echo PASS");
    for (text, place, mend) in [
        (
            "run = \"python3 bot.py\"",
            "bot.toml:1:7",
            "run = [\"python3\", \"bot.py\"]",
        ),
        (
            "run = ['./bot']\nbuild = 'make && strip bot'",
            "bot.toml:2:9",
            "[\"sh\", \"-c\", \"make && strip bot\"]",
        ),
        ("run = []", "bot.toml:1:7", "a program and its arguments"),
        (
            "run = ['python3 bot.py']",
            "bot.toml:1",
            "an item of its own",
        ),
        ("\nauther = 'x'", "bot.toml:2:1", "did you mean `author`?"),
        (
            "mode = 'residnet'",
            "bot.toml:1:8",
            "did you mean `resident`?",
        ),
        ("build = ['make']", "bot.toml:1:9", "no `run`"),
        (
            "name = \"\\u001b[2J\"",
            "bot.toml:1:8",
            "no control characters",
        ),
        ("name = 7", "bot.toml:1:8", "\"quotes\""),
        ("name = “x”", "bot.toml:1:8", "straight quotes"),
    ] {
        stage.write("bot/bot.toml", text);
        stage
            .try_play("bot", "")
            .exits(2)
            .complains(place)
            .complains(mend);
    }
}

#[test]
fn a_limit_needs_its_unit() {
    let stage = Stage::with(OFF, "bot.sh", "echo PASS");
    stage
        .try_play("bot.sh", "--time-limit 500")
        .exits(2)
        .complains("500ms");
    stage
        .try_play("bot.sh", "--memory 512")
        .exits(2)
        .complains("256M");
}
