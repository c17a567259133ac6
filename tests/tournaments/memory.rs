//! A folder remembers its terms, and a bot that comes late cannot know its seeds.

use std::collections::BTreeSet;
use std::fs;

use crate::common::Desk;
use crate::tournaments::field::{PASSER, column, enter, records, replays};

#[test]
fn a_second_run_remembers_the_roster_the_deadline_and_all_other_terms() {
    let desk = Desk::new();
    desk.write("roster.csv", "name,id\nAnn,s101\nBob,s102\nCy,s103\n");
    desk.write("ours/rules.toml", "hp = 7");
    desk.write("hall.map", "#######\n#1   2#\n#######\n");
    for (file, days) in [("s101.sh", 10), ("s102.sh", 20), ("s103.sh", 900)] {
        let file = fs::File::options()
            .write(true)
            .open(desk.write(&format!("class/{file}"), PASSER))
            .unwrap();
        file.set_modified(
            std::time::UNIX_EPOCH + std::time::Duration::from_secs((18_262 + days) * 86_400),
        )
        .unwrap();
    }
    let terms = "--roster roster.csv --deadline 2021-01-01 --rules ours --map hall.map --rounds 2 --time-limit 300ms --format series";
    let first = desk
        .run_unseeded(&format!(
            "tournament --entries class --out r --json {terms}"
        ))
        .json();
    for file in ["roster.csv", "ours/rules.toml", "hall.map"] {
        fs::remove_file(desk.path(file)).unwrap();
    }
    let second = desk
        .run_unseeded("tournament --entries class --out r --json")
        .json();
    assert_eq!(
        (&second["played"], &second["seal"]),
        (&0.into(), &first["seal"])
    );
    assert_eq!(column(&second["excluded"], "name"), ["Cy"]);
    desk.run_unseeded("tournament --entries class --out r --deadline none")
        .exits(2)
        .complains("seats all 3 bots");
}

/// The seeds of all the matches in the folder `out`.
fn seeds(desk: &Desk, out: &str) -> BTreeSet<u64> {
    replays(desk, out)
        .iter()
        .map(|replay| records(replay)[0]["seed"].as_u64().unwrap())
        .collect()
}

#[test]
fn a_late_or_replaced_bot_plays_on_seeds_that_the_tournaments_own_does_not_give() {
    for format in ["league", "series"] {
        let desk = Desk::new();

        let command = format!("tournament bots --games 3 --rounds 2 --format {format} --json");
        let run = |out: &str| desk.run(&format!("{command} --out {out}")).json();
        desk.write("bots/a/main.sh", PASSER);
        desk.write("bots/b/main.sh", PASSER);
        let first = run("r");
        run("twin");
        let shown = seeds(&desk, "r");
        assert_eq!(shown, seeds(&desk, "twin"));

        for (name, script) in [("b", "echo pass"), ("c", PASSER)] {
            enter(&desk, name, script);
            let before = seeds(&desk, "r").len();
            let played = run("r")["played"].as_u64().unwrap() as usize;
            run("twin");
            assert!(played >= 3 && seeds(&desk, "r").len() == before + played);
            assert_eq!(&seeds(&desk, "r") & &seeds(&desk, "twin"), shown);
            desk.run("replay verify r --rerun").ok();
        }
        fs::remove_dir_all(desk.path("bots/c")).unwrap();
        enter(&desk, "b", PASSER);
        let back = run("r");
        assert_eq!(
            (&back["played"], &back["standings"]),
            (&0.into(), &first["standings"])
        );
    }
}

/// Runs the desk's own copy of scriptbot as a user whom permissions bind, even if the tests run as root.
#[cfg(target_os = "linux")]
fn run_unprivileged(desk: &Desk, arguments: &str) -> crate::common::Run {
    use std::os::unix::process::CommandExt;

    let mut command = std::process::Command::new(desk.path("scriptbot"));
    command
        .current_dir(desk.path(""))
        .args(arguments.split(' '));
    if rustix::process::geteuid().is_root() {
        command.uid(65534).gid(65534);
    }
    // A process that another test is starting may still have the new file open for writing.
    crate::common::eventually(|| {
        command
            .output()
            .map(crate::common::Run::from)
            .map_err(|error| error.to_string())
    })
}

#[test]
#[cfg(target_os = "linux")]
fn somebody_who_cannot_write_there_reads_an_interrupted_folder() {
    use std::os::unix::fs::PermissionsExt;

    use crate::common::BINARY;

    let desk = Desk::new();
    desk.run("tournament builtin:warrior builtin:idle --out r --games 2 --rounds 2")
        .ok();
    // A run that is interrupted leaves its database in this mode.
    rusqlite::Connection::open(desk.path("r/tournament.db"))
        .unwrap()
        .pragma_update(None, "journal_mode", "WAL")
        .unwrap();
    let set_mode = |path: &str, mode| {
        fs::set_permissions(desk.path(path), fs::Permissions::from_mode(mode)).unwrap();
    };
    fs::copy(BINARY, desk.path("scriptbot")).unwrap();
    set_mode("", 0o755);
    set_mode("r", 0o555);
    set_mode("r/tournament.db", 0o444);
    run_unprivileged(&desk, "standings r")
        .ok()
        .prints("warrior");
    run_unprivileged(&desk, "replay verify r").ok();
    set_mode("r", 0o755);
}
