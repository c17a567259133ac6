//! Every starter plays in every sandbox, wherever its runtime is installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::bots::stage::{Stage, sandboxes};
use crate::common::{installed, shipped, skip};

const SYSTEM_PYTHON: &str = "/usr/bin/python3";

/// Checks that `bot` plays with no fault, and attacks.
#[track_caller]
fn assert_plays_well(stage: &Stage, bot: &str) {
    let calls = stage.play(bot, "--rounds 2");
    assert!(
        calls.iter().all(|call| call.fault().is_empty()),
        "{calls:?}"
    );
    assert!(
        calls.iter().any(|call| call.stdout().starts_with("ATTACK")),
        "{calls:?}"
    );
}

fn starter_plays(name: &str, program: &str) {
    for setting in super::sandboxes_with(program) {
        let mut stage = Stage::new(setting);
        if setting.demoted && program == "rustc" {
            stage.path = vec![lend_rust(&stage)];
        }
        assert_plays_well(&stage, &format!("starter:{name}"));
    }
}

/// Puts root's toolchain where an ordinary user can read it, and returns the folder of its programs.
fn lend_rust(stage: &Stage) -> PathBuf {
    let output = Command::new("rustc")
        .args(["--print", "sysroot"])
        .output()
        .unwrap();
    let sysroot = String::from_utf8(output.stdout).unwrap();
    let root = Path::new(sysroot.trim());
    let lent = stage.path("toolchain");
    if root.starts_with("/usr") {
        return root.join("bin");
    }
    fs::create_dir(&lent).unwrap();
    let paths = [root.join("bin"), root.join("lib"), lent.clone()];
    assert!(copy("-al", &paths) || copy("-a", &paths));
    lent.join("bin")
}

/// Runs `cp`, and returns whether it succeeded.
fn copy(flags: &str, paths: &[PathBuf]) -> bool {
    let output = Command::new("cp").arg(flags).args(paths).output().unwrap();
    output.status.success()
}

#[test]
fn python() {
    starter_plays("python", "python3");
}

#[test]
fn javascript() {
    starter_plays("javascript", "node");
}

#[test]
fn java() {
    starter_plays("java", "javac");
}

#[test]
fn php() {
    starter_plays("php", "php");
}

#[test]
fn c() {
    starter_plays("c", "cc");
}

#[test]
fn rust() {
    starter_plays("rust", "rustc");
}

/// Copies a starter's source, without its `bot.toml`, into `bot`. Returns the name of the first file.
fn copy_starter(stage: &Stage, starter: &str) -> String {
    let mut names = Vec::new();
    for entry in fs::read_dir(shipped("bots").join(starter)).unwrap() {
        let file = entry.unwrap().path();
        let extension = file.extension().unwrap_or_default();
        if extension == "py" || extension == "js" || extension == "java" {
            let name = file.file_name().unwrap().to_str().unwrap().to_owned();
            stage.write(&format!("bot/{name}"), fs::read(file).unwrap());
            names.push(name);
        }
    }
    names.remove(0)
}

/// Plays `bot` in this `mode`, and returns what it printed at each call.
fn commands_in_mode(stage: &Stage, mode: &str) -> Vec<String> {
    stage.write("bot/bot.toml", format!("mode = '{mode}'"));
    assert_plays_well(stage, "bot");
    let calls = stage.calls(1);
    calls.iter().map(|call| call.stdout().to_owned()).collect()
}

#[test]
fn the_java_and_javascript_starters_play_alike_fresh_and_resident() {
    let Some(&setting) = sandboxes().first() else {
        return;
    };
    for (name, program) in [("java", "javac"), ("javascript", "node")] {
        if !installed(program) {
            continue;
        }
        let stage = Stage::new(setting);
        copy_starter(&stage, name);
        assert_eq!(
            commands_in_mode(&stage, "fresh"),
            commands_in_mode(&stage, "resident")
        );
    }
}

/// Makes a virtualenv that has the module `installed_here`.
fn make_virtualenv(python: &str, at: &Path) -> bool {
    let made = Command::new(python)
        .args(["-m", "venv", "--without-pip"])
        .arg(at)
        .output();
    if !made.is_ok_and(|output| output.status.success()) {
        return skip(&format!("{python} cannot make a virtualenv"));
    }
    let version = fs::read_dir(at.join("lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::write(version.join("site-packages/installed_here.py"), "").is_ok()
}

/// The Python starter, changed to need `installed_here`. Returns its file's name.
fn demanding_starter(stage: &Stage) -> String {
    let file = copy_starter(stage, "python");
    stage.write(
        &format!("bot/{file}"),
        stage.read(&format!("bot/{file}")) + "\nimport installed_here\n",
    );
    file
}

#[test]
fn python_is_found_through_a_shim_that_is_asked_only_once() {
    for setting in sandboxes() {
        let mut stage = Stage::new(setting);
        let real = stage.path(".pyenv/versions/3");
        let log = stage.path("asked");
        if !make_virtualenv(SYSTEM_PYTHON, &real) {
            return;
        }
        let shim = format!(
            "#!/usr/bin/env bash\necho >> '{}'\nexec '{}' \"$@\"",
            log.display(),
            real.join("bin/python3").display()
        );
        stage.write_program(".pyenv/shims/python3", &shim);
        stage.path = vec![stage.path(".pyenv/shims")];
        demanding_starter(&stage);
        assert_plays_well(&stage, "bot");
        assert!(!stage.calls(1)[0].stderr().contains("installed_here"));
        assert_eq!(stage.read("asked"), "\n");
    }
}

#[test]
fn a_virtualenv_that_bot_toml_names_is_readable_inside_the_folder_or_out() {
    for setting in sandboxes() {
        let python = if setting.demoted {
            SYSTEM_PYTHON
        } else {
            "python3"
        };
        for place in [".venv", "../env"] {
            let stage = Stage::new(setting);
            let file = demanding_starter(&stage);
            if !make_virtualenv(python, &stage.path("bot").join(place)) {
                return;
            }
            stage.write(
                "bot/bot.toml",
                format!("run = ['{place}/bin/python', '{file}']"),
            );
            assert_plays_well(&stage, "bot");
            assert!(!stage.calls(1)[0].stderr().contains("installed_here"));
        }
    }
}

#[test]
fn an_interpreter_may_be_a_link_in_any_folder_of_the_path() {
    for setting in sandboxes() {
        let mut stage = Stage::with(setting, "bot.sh", "echo PASS");
        fs::create_dir(stage.path("mine")).unwrap();
        std::os::unix::fs::symlink("/bin/sh", stage.path("mine/bash")).unwrap();
        stage.path = vec![stage.path("mine")];
        assert_eq!(stage.play("bot.sh", "")[0].stdout(), "PASS\n");
    }
}
