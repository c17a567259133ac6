//! What may be public: the default site, and what `publish` writes.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use base64::Engine;

use crate::common::{Desk, Run};
use crate::tournaments::field::PASSER;
use crate::tournaments::reports::files;

const RUN: &str = "tournament --entries class --roster roster.csv --out r --games 4 --rounds 3";

/// A class that has the word `MARK` wherever something private can be.
fn class(desk: &Desk) {
    desk.write(
        "roster.csv",
        "name,id,email\nAnn,MARKid1,MARK@example.org\nBob,MARKid2,\nCy,MARKid3,\nDee,MARKid4,\nEve,MARKid5,\n",
    );
    let talker = "# MARK source\necho >> data\necho MARK-log >&2\necho '!label 1 1 MARK-drawn' >&2\n\
                  [ $(wc -l < data) -eq 2 ] && echo MARK-no-command && exit\necho PASS\necho MARK-output\n";
    desk.write("class/MARKid1_MARKfile.sh", talker);
    desk.write(
        "class/MARKid2/MARKinner.c",
        "int main(void) { MARK_build_error }",
    );
    desk.write("class/MARKid3/main.sh", "echo MOVE E 1");
    desk.write("class/MARKid3/bot.toml", "[params]\nword = 'MARKparam'");
    desk.write("class/MARKid4.sh", "echo MARK-smoke >&2; exit 1");
    desk.write("class/MARKstranger.sh", PASSER);
}

/// The bytes of a file as text, followed by whatever is packed in them.
pub fn unpacked(bytes: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(bytes).into_owned();
    let packed = match text.strip_prefix("window.scriptbotRecording=\"") {
        Some(rest) => base64::engine::general_purpose::STANDARD
            .decode(rest.split('"').next().unwrap())
            .unwrap(),
        None if bytes.starts_with(&[0x1f, 0x8b]) => bytes.to_vec(),
        None => return text,
    };
    flate2::read::GzDecoder::new(&packed[..])
        .read_to_string(&mut text)
        .unwrap();
    text
}

/// The files in and below `folder` that have a marker, in their names or their contents.
fn marked(desk: &Desk, folder: &str) -> Vec<PathBuf> {
    let marker = regex::Regex::new("MARK(id|file|inner|param|stranger|[-_@ ])").unwrap();
    let mut found = Vec::new();
    for path in files(desk.path(folder)) {
        let name = path.strip_prefix(desk.path("")).unwrap().to_string_lossy();
        let content = unpacked(&fs::read(&path).unwrap());
        if marker.is_match(&format!("{name}{content}")) {
            found.push(path);
        }
    }
    found
}

#[test]
fn no_marker_is_in_a_default_site_or_in_what_publish_writes() {
    let desk = Desk::new();
    class(&desk);
    desk.run(RUN)
        .ok()
        .prints("MARK-no-command")
        .prints("MARK_build_error");
    desk.run("standings r").ok().prints("MARK-no-command");
    desk.write("r/site/MARKfile.txt", "left here by the organiser");
    desk.run("publish r --out public").ok();
    desk.run("publish r --out public.zip").ok();
    fs::remove_file(desk.path("r/site/MARKfile.txt")).unwrap();
    zip::ZipArchive::new(fs::File::open(desk.path("public.zip")).unwrap())
        .unwrap()
        .extract(desk.path("unzipped"))
        .unwrap();
    for folder in ["r/site", "public", "unzipped"] {
        assert_eq!(marked(&desk, folder), Vec::<PathBuf>::new());
    }
    let private = marked(&desk, "r");
    for path in [
        "r/grades.csv",
        "r/tournament.db",
        "r/replays/0/1.jsonl.gz",
        "r/private/bob.html",
    ] {
        assert!(
            private.contains(&desk.path(path)),
            "the search misses {path}"
        );
    }
}

/// Asserts that the folder `public` fails against `seal` while `file` has this `content`, and then puts the file back.
fn verify_forged(desk: &Desk, seal: &str, file: &str, content: &[u8]) -> Run {
    let honest = fs::read(desk.path(file)).unwrap();
    desk.write(file, content);
    let run = desk
        .run(&format!("replay verify public --seal {seal}"))
        .exits(1);
    desk.write(file, honest);
    run
}

#[test]
fn an_outsider_checks_every_match_and_the_standings_against_the_announced_seal() {
    let desk = Desk::new();
    class(&desk);
    desk.run(&format!("{RUN} builtin:warrior")).ok();
    desk.run("judge rematch r 2 --why upheld").ok();
    desk.run("publish r --out early")
        .exits(2)
        .complains("no seal");
    let seal = desk.run("tournament --out r --json").json()["seal"]
        .as_str()
        .unwrap()
        .to_owned();
    desk.run("publish r --out public").ok().prints(&seal);
    desk.run("publish r --out public")
        .exits(2)
        .complains("already there");
    desk.run("publish r --out public.zip").ok();
    fs::remove_dir_all(desk.path("r")).unwrap();
    let verify = |path: &str| desk.run(&format!("replay verify {path} --seal {seal}"));
    verify("public.zip")
        .ok()
        .prints("4 matches, and the standings of 3 bots");
    verify("public").ok();
    desk.run("replay explain public 1").ok();
    desk.run("judge void public 1 --why x")
        .exits(2)
        .complains("public copy");

    verify_forged(&desk, &seal, "public/standings.md", b"Bob wins")
        .complains("standings.md was edited");
    verify_forged(
        &desk,
        &seal,
        "public/replays/0/1.jsonl.gz",
        &fs::read(desk.path("public/replays/0/3.jsonl.gz")).unwrap(),
    )
    .complains("match 1");
    let database = rusqlite::Connection::open(desk.path("public/tournament.db")).unwrap();
    database
        .execute(
            "INSERT INTO rulings (ruling) SELECT replace(ruling, 'upheld', 'forged') FROM rulings",
            [],
        )
        .unwrap();
    verify("public").exits(1).complains("rulings");
}

/// The forger plays another tournament among the same bots, and puts its replays and database beside the sealed reports.
#[test]
fn replays_of_other_matches_with_the_same_results_are_not_taken_for_the_sealed_ones() {
    let desk = Desk::new();
    for (name, rules) in [("honest", "hp = 10"), ("forged", "hp = 10\nregen = 2")] {
        desk.write("ours/rules.toml", rules);
        desk.run(&format!("tournament builtin:idle builtin:idle@50 --rules ours --games 2 --rounds 1 --out r-{name}"))
            .ok();
        desk.run(&format!("publish r-{name} --out {name}")).ok();
    }
    assert_eq!(
        desk.read("honest/matches.csv"),
        desk.read("forged/matches.csv")
    );
    for file in [
        "tournament.db",
        "replays/0/1.jsonl.gz",
        "replays/0/2.jsonl.gz",
    ] {
        fs::copy(
            desk.path("forged").join(file),
            desk.path("honest").join(file),
        )
        .unwrap();
    }
    desk.run("replay verify honest")
        .exits(1)
        .complains("digests.csv");
}
