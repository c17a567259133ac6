//! Every starter plays in every sandbox, wherever its runtime is installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::bots::stage::{Stage, sandboxes};
use crate::common::{installed, shipped, skip};

const SYSTEM_PYTHON: &str = "/usr/bin/python3";

#[track_caller]
fn plays_well(stage: &Stage, bot: &str) {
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
    for setting in sandboxes().into_iter().filter(|_| installed(program)) {
        let mut stage = Stage::new(setting);
        if setting.demoted && program == "rustc" {
            stage.path = vec![lend_rust(&stage)];
        }
        plays_well(&stage, &format!("starter:{name}"));
    }
}

/// Root's toolchain, where an ordinary user can read it.
fn lend_rust(stage: &Stage) -> PathBuf {
    let root = String::from_utf8(
        Command::new("rustc")
            .args(["--print", "sysroot"])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    let (root, lent) = (Path::new(root.trim()), stage.path("toolchain"));
    if root.starts_with("/usr") {
        return root.join("bin");
    }
    fs::create_dir(&lent).unwrap();
    let copy = |how| {
        Command::new("cp")
            .arg(how)
            .args([root.join("bin"), root.join("lib"), lent.clone()])
            .output()
            .unwrap()
    };
    assert!(copy("-al").status.success() || copy("-a").status.success());
    lent.join("bin")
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

/// Copies a starter's source, and leaves its `bot.toml`.
fn copy_starter(stage: &Stage, name: &str) -> String {
    let files = fs::read_dir(shipped("bots").join(name))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let sources = files.filter(|file| {
        file.extension()
            .is_some_and(|it| it == "py" || it == "js" || it == "java")
    });
    let copy = |file: PathBuf| {
        let name = file.file_name().unwrap().to_str().unwrap().to_owned();
        stage.write(&format!("bot/{name}"), fs::read(file).unwrap());
        name
    };
    sources.map(copy).collect::<Vec<_>>().remove(0)
}

#[test]
fn the_java_and_javascript_starters_play_alike_fresh_and_resident() {
    let Some(&setting) = sandboxes().first() else {
        return;
    };
    for (name, _) in [("java", "javac"), ("javascript", "node")]
        .into_iter()
        .filter(|(_, program)| installed(program))
    {
        let stage = Stage::new(setting);
        copy_starter(&stage, name);
        let commands = ["fresh", "resident"].map(|mode| {
            stage.write("bot/bot.toml", format!("mode = '{mode}'"));
            plays_well(&stage, "bot");
            stage
                .calls(1)
                .iter()
                .map(|call| call.stdout().to_owned())
                .collect::<Vec<_>>()
        });
        assert_eq!(commands[0], commands[1]);
    }
}

/// Makes a virtualenv that has the module `installed_here`.
fn virtualenv(python: &str, at: &Path) -> bool {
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
        let (real, log) = (stage.path(".pyenv/versions/3"), stage.path("asked"));
        if !virtualenv(SYSTEM_PYTHON, &real) {
            return;
        }
        let shim = format!(
            "#!/usr/bin/env bash\necho >> {log:?}\nexec {:?} \"$@\"",
            real.join("bin/python3")
        );
        stage.write_program(".pyenv/shims/python3", &shim);
        stage.path = vec![stage.path(".pyenv/shims")];
        demanding_starter(&stage);
        plays_well(&stage, "bot");
        assert_eq!(
            (
                stage.calls(1)[0].stderr().contains("installed_here"),
                &*stage.read("asked")
            ),
            (false, "\n")
        );
    }
}

#[test]
fn a_virtualenv_that_bot_toml_names_is_readable_inside_the_folder_or_out() {
    for (setting, place) in sandboxes()
        .into_iter()
        .flat_map(|setting| [(setting, ".venv"), (setting, "../env")])
    {
        let stage = Stage::new(setting);
        let file = demanding_starter(&stage);
        if !virtualenv(
            if setting.demoted {
                SYSTEM_PYTHON
            } else {
                "python3"
            },
            &stage.path("bot").join(place),
        ) {
            return;
        }
        stage.write(
            "bot/bot.toml",
            format!("run = ['{place}/bin/python', '{file}']"),
        );
        plays_well(&stage, "bot");
        assert!(!stage.calls(1)[0].stderr().contains("installed_here"));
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
