//! What a deadline is judged by, and what it is not.

use std::process::Command;

use crate::common::{Desk, Run, installed};
use crate::tournaments::archives::{Zipped, zip};
use crate::tournaments::class::{RUN, hand_in, names, reason, run};
use crate::tournaments::field::{PASSER, enter};

/// 1 July 2020, 15:00 UTC, in seconds from 1970.
const AFTERNOON: u32 = 1_593_615_600;
const HOUR: u32 = 3600;

fn run_in_zone(desk: &Desk, zone: &str, arguments: &str) -> Run {
    let arguments = format!("tournament {arguments} {RUN} --seed 1");
    Run::from(
        desk.command()
            .env("TZ", zone)
            .args(arguments.split_whitespace())
            .output()
            .unwrap(),
    )
}

/// A file of a zip, from 17:00 on this `day` of July 2020 in no known time zone.
fn zoneless(name: &[u8], day: u16) -> Zipped<'_> {
    Zipped {
        name,
        clock: [2020, 7, day, 17],
        extra_fields: Vec::new(),
    }
}

/// The extra field in which Info-ZIP records a time in UTC.
fn info_zip_time(seconds: u32) -> Vec<u8> {
    [&b"UT\x05\0\x01"[..], &seconds.to_le_bytes()].concat()
}

/// The extra field in which Windows records a time in UTC.
fn ntfs_time(seconds: u32) -> Vec<u8> {
    let ticks = (u64::from(seconds) + 11_644_473_600) * 10_000_000;
    [
        &b"\x0a\0\x20\0\0\0\0\0\x01\0\x18\0"[..],
        &ticks.to_le_bytes().repeat(3),
    ]
    .concat()
}

#[test]
fn only_its_mark_makes_a_file_from_canvas_late() {
    let desk = Desk::new();
    for file in [
        "ashal_LATE_11_9001_bot.sh",
        "birchbo_12_9002_bot.sh",
        "cedarcy_13_9003_bot.sh",
    ] {
        desk.write(&format!("class/{file}"), PASSER);
    }
    let report = run(&desk, "class --deadline 2020-07-01");
    assert_eq!(names(&report["standings"]), ["birchbo", "cedarcy"]);
    assert!(reason(&report["excluded"], "ashal").contains("after the deadline"));
}

#[test]
fn a_zips_utc_times_count_whatever_its_makers_clock_and_this_machines_say() {
    let desk = Desk::new();
    desk.write(
        "class.zip",
        zip(&[
            Zipped {
                name: b"a.sh",
                clock: [2020, 7, 1, 17],
                extra_fields: info_zip_time(AFTERNOON),
            },
            Zipped {
                name: b"b.sh",
                clock: [2020, 7, 1, 17],
                extra_fields: ntfs_time(AFTERNOON),
            },
            Zipped {
                name: b"c.sh",
                clock: [2020, 7, 1, 19],
                extra_fields: info_zip_time(AFTERNOON + 2 * HOUR),
            },
            Zipped {
                name: b"d.sh",
                clock: [2020, 7, 1, 20],
                extra_fields: ntfs_time(AFTERNOON + 3 * HOUR),
            },
        ]),
    );
    for zone in ["UTC", "Asia/Tokyo"] {
        let report = run_in_zone(&desk, zone, "class.zip --deadline 2020-07-01T18:00+02:00").json();
        assert_eq!(names(&report["standings"]), ["a", "b"]);
        assert_eq!(names(&report["excluded"]), ["c.sh", "d.sh"]);
    }
}

#[test]
fn a_zips_time_without_a_zone_counts_only_where_no_zone_would_change_the_verdict() {
    let desk = Desk::new();

    desk.write(
        "class.zip",
        zip(&[
            zoneless(b"a.sh", 1),
            zoneless(b"b.sh", 2),
            zoneless(b"c.sh", 9),
        ]),
    );
    run_in_zone(&desk, "UTC", "class.zip --deadline 2020-07-09T18:00")
        .exits(2)
        .complains("c.sh")
        .complains("no time zone");
    assert_eq!(
        names(&run(&desk, "class.zip --deadline 2020-07-05")["excluded"]),
        ["c.sh"]
    );
}

#[test]
fn the_time_of_a_copy_or_an_export_makes_nobody_late_and_stops_the_run() {
    let desk = Desk::new();
    for (folder, files) in [
        ("copied", ["a.sh", "b/main.sh"]),
        (
            "moodle",
            [
                "Al Ash_11_assignsubmission_file_/bot.sh",
                "Bo Birch_12_assignsubmission_file_/bot.sh",
            ],
        ),
    ] {
        for file in files {
            desk.write(&format!("{folder}/{file}"), PASSER);
        }
        desk.run(&format!("tournament {folder} --deadline 2020-07-01 {RUN}"))
            .exits(2)
            .complains("cannot tell whether");
        assert!(!desk.path("results").exists());
    }
    // One file that kept its time does not make the others' times mean more.
    for (file, day) in [("a.sh", 1), ("b.sh", 50), ("c.sh", 50), ("d.sh", 50)] {
        hand_in(&desk, file, PASSER, day);
    }
    desk.run(&format!("tournament class --deadline 1970-01-20 {RUN}"))
        .exits(2)
        .complains("b.sh, c.sh and d.sh");
    // A copy that was made before the deadline proves that all of it was in time.
    assert_eq!(
        names(&run(&desk, "class --deadline 1970-03-01")["standings"]),
        ["a", "b", "c", "d"]
    );
}

#[test]
fn moodles_worksheet_says_when_each_was_handed_in() {
    let desk = Desk::new();
    let mut worksheet =
        "Identifier,Full name,Status,Last modified (submission),Last modified (grade)\n".to_owned();
    for (id, name, time) in [
        (11, "Al Ash", "9:00 AM"),
        (12, "Bo Birch", "5:59 PM"),
        (13, "Cy Cedar", "6:01 PM"),
    ] {
        worksheet.push_str(&format!(
            "Participant {id},{name},Submitted,\"Wednesday, 1 July 2020, {time}\",-\n"
        ));
        desk.write(
            &format!("class/{name}_{id}_assignsubmission_file/bot.sh"),
            PASSER,
        );
    }
    desk.write("class.csv", worksheet);
    for deadline in ["2020-07-01T18:00", "2020-07-01T18:00+02:00"] {
        let report = run(
            &desk,
            &format!("class --roster class.csv --deadline {deadline}"),
        );
        assert_eq!(names(&report["excluded"]), ["Cy Cedar"]);
    }
}

fn git(desk: &Desk, clone: &str, time: u32, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(desk.path(clone))
        .args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
    git.env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_COMMITTER_DATE", format!("{time} +0900"));
    // The author's date survives a rebase, so it is not the one that counts.
    git.env(
        "GIT_AUTHOR_DATE",
        format!("{} +0000", AFTERNOON - 100 * HOUR),
    );
    Run::from(git.args(arguments.split(' ')).output().unwrap()).ok();
}

fn commit_bot(desk: &Desk, clone: &str, init: &str, time: u32) {
    desk.write(&format!("{clone}/main.sh"), PASSER);
    for arguments in [init, "add .", "commit -m bot"] {
        git(desk, clone, time, arguments);
    }
}

#[test]
fn a_clone_is_judged_by_its_last_commit_and_nothing_in_its_configuration_runs() {
    if !installed("git") {
        return;
    }
    let desk = Desk::new();
    commit_bot(&desk, "class/loose", "init", AFTERNOON);
    commit_bot(
        &desk,
        "class/packed",
        "init --object-format=sha256",
        AFTERNOON,
    );
    git(&desk, "class/packed", AFTERNOON, "gc");
    commit_bot(&desk, "class/late", "init", AFTERNOON);
    git(
        &desk,
        "class/late",
        AFTERNOON + 2 * HOUR,
        "commit --allow-empty -m more",
    );
    desk.write("class/uncommitted/main.sh", PASSER);
    git(&desk, "class/uncommitted", AFTERNOON, "init");

    // Asked for a commit that it lacks, git would fetch it with the clone's own command.
    commit_bot(&desk, "class/trap", "init", AFTERNOON);
    let touch = format!("touch {}", desk.path("ran").display());
    let config = format!(
        "[core]\nrepositoryformatversion = 1\nfsmonitor = {touch}\npager = {touch}\n[extensions]\npartialclone = origin\n\
         [remote \"origin\"]\nurl = .\npromisor = true\nuploadpack = {touch}\n"
    );
    desk.write("class/trap/.git/config", config);
    desk.write("class/trap/.git/HEAD", "1".repeat(40));

    let report = run(&desk, "class --deadline 2020-07-01T16:00Z");
    assert_eq!(names(&report["standings"]), ["loose", "packed"]);
    assert!(reason(&report["excluded"], "late").contains("after the deadline"));
    for name in ["uncommitted", "trap"] {
        assert!(reason(&report["excluded"], name).contains("no commit"));
    }
    assert!(!desk.path("ran").exists());
}

#[test]
fn a_misspelt_time_zone_is_an_error() {
    let desk = Desk::new();
    enter(&desk, "a b", PASSER);
    for deadline in ["2999-03-01", "2999-03-01T18:00+01:00"] {
        run_in_zone(
            &desk,
            "Europe/Berln",
            &format!("bots --deadline {deadline}"),
        )
        .exits(2)
        .complains("Europe/Berln");
    }
}
