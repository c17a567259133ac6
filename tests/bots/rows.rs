//! The rows that a contest adds or changes, and the languages that it allows.

use crate::bots::stage::{OFF, Stage, if_installed, off_and_on};
use crate::common::shipped;

#[test]
fn the_manuals_new_language_plays() {
    let page = std::fs::read_to_string(shipped("docs/authors/languages.md")).unwrap();
    let row = page
        .split_once("## Adding a language")
        .unwrap()
        .1
        .split("```")
        .nth(1)
        .unwrap();
    for setting in if_installed("awk", off_and_on()) {
        let stage = Stage::with(setting, "bot.awk", "BEGIN { print \"PASS\" }");
        stage
            .try_play("bot.awk", "")
            .exits(2)
            .complains("cannot tell how to run");
        stage.write("contest.toml", row.strip_prefix("toml").unwrap());
        assert_eq!(
            stage.play("bot.awk", "--contest contest.toml")[0].stdout(),
            "PASS\n"
        );
    }
}

#[test]
fn a_contests_interpreter_takes_the_place_of_the_usual_one_however_that_is_named() {
    for setting in if_installed("python3", off_and_on()) {
        let stage = Stage::with(
            setting,
            "contest.toml",
            "[language.python]\nprograms = ['env/bin/python']",
        );
        let made = std::process::Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(stage.path("env"))
            .status();
        assert!(made.unwrap().success());
        let version = std::fs::read_dir(stage.path("env/lib"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        std::fs::write(version.join("site-packages/offered.py"), "WORD = 'PASS'").unwrap();
        let script = "import offered\nprint(offered.WORD)";
        for (file, text) in [
            ("plain/a.py", script),
            ("shebang/a.py", &format!("#!/usr/bin/env python3\n{script}")),
            ("named/a.py", script),
            ("named/bot.toml", "run = ['python3', 'a.py']"),
            ("launched/src/a.py", script),
            ("launched/run.sh", "exec python3 src/a.py"),
        ] {
            stage.write(file, text);
        }
        for bot in ["plain", "shebang", "named", "launched"] {
            assert_eq!(
                stage.play(bot, "--contest contest.toml")[0].stdout(),
                "PASS\n",
                "{bot}"
            );
        }
        assert_eq!(stage.play("plain", "")[0].fault(), "crash");
    }
}

#[test]
fn a_language_that_the_contest_does_not_allow_is_refused_in_any_disguise() {
    let stage = Stage::with(OFF, "contest.toml", "languages = ['Python', 'c']");
    for (file, text) in [
        ("plain/a.rb", "puts 'PASS'"),
        ("launched/run.sh", "ruby src/a.rb"),
        ("launched/src/a.rb", "puts 'PASS'"),
        ("named/bot.toml", "run = ['ruby', 'a.py']"),
        ("named/a.py", "puts 'PASS'"),
        ("shebang/a.py", "#!/usr/bin/env ruby\nputs 'PASS'"),
        ("allowed/run.sh", "python3 src/a.py"),
        ("allowed/src/a.py", "print('PASS')"),
    ] {
        stage.write(file, text);
    }
    for bot in ["plain", "launched", "named", "shebang"] {
        stage
            .try_play(bot, "--contest contest.toml")
            .exits(2)
            .complains("in Ruby, and this contest allows only Python or C");
    }
    stage.try_play("allowed", "--contest contest.toml").ok();
}
