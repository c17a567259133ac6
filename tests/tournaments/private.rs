//! `private = true`: the entrants' own pages, and the grades.

use crate::common::Desk;
use crate::tournaments::field::{PASSER, standing};
use crate::tournaments::publish::unpacked;
use crate::tournaments::reports::files;

const RUN: &str = "tournament --entries class --out r --games 2 --rounds 3 --contest contest.toml";

fn class(desk: &Desk) {
    desk.write(
        "roster.csv",
        "name,id\nAnn Lee,s101\n=Bob,s102\nCy,s103\nann lee!,s104\n",
    );
    desk.write(
        "class/s101.sh",
        "echo SECRET-note >&2\necho >> data\n[ $(wc -l < data) -eq 2 ] && exit 1\necho PASS\n",
    );
    desk.write("class/s102.sh", "echo SECRET-source >&2\nexit 1\n");
    desk.write("class/s104.sh", PASSER);
}

/// All that is meant to be published, with the viewer's files unpacked.
fn public(desk: &Desk) -> String {
    let reports =
        ["standings.md", "standings.json", "standings.csv"].map(|name| desk.path("r").join(name));

    files(desk.path("r/site"))
        .into_iter()
        .chain(reports)
        .map(|file| unpacked(std::fs::read_to_string(file).unwrap().as_bytes()))
        .collect()
}

#[test]
fn what_bots_wrote_goes_to_their_own_pages_alone() {
    let desk = Desk::new();
    class(&desk);
    desk.write("contest.toml", "roster = 'roster.csv'\nprivate = false");
    desk.run(RUN).ok();
    desk.run(&RUN.replace("--contest contest.toml", "")).ok();
    assert!(
        public(&desk).matches("SECRET-note").count() > 6 && public(&desk).contains("SECRET-source")
    );
    assert!(!desk.path("r/private").exists());

    desk.write("contest.toml", "roster = 'roster.csv'\nprivate = true");
    desk.run(RUN)
        .ok()
        .prints("This run played 0 matches")
        .prints("grades.csv");
    assert!(
        !["SECRET", "s101"]
            .iter()
            .any(|secret| public(&desk).contains(secret))
    );
    for (page, own_text) in [
        ("ann-lee", "SECRET-note"),
        ("bob", "SECRET-source"),
        ("cy", "nothing was handed in"),
        ("ann-lee_2", "ann lee!"),
    ] {
        let page = desk.read(&format!("r/private/{page}.html"));
        assert!(
            page.contains(own_text)
                && !page.replace(own_text, "").contains("SECRET")
                && !page.contains("href="),
            "{page}"
        );
    }
    desk.run("replay verify r").ok();

    std::fs::remove_dir_all(desk.path("r/private")).unwrap();
    desk.write("contest.toml", "roster = 'roster.csv'");
    desk.run(RUN).ok();
    assert!(
        desk.path("r/private/cy.html").exists() && !public(&desk).contains("SECRET"),
        "it stays private"
    );
    desk.write("contest.toml", "roster = 'roster.csv'\nprivate = false");
    desk.run(RUN).ok();
    assert!(!desk.path("r/private").exists() && public(&desk).matches("SECRET-note").count() > 6);
}

/// The cells of the grades in the column of this index.
fn grades(desk: &Desk, column: usize) -> Vec<String> {
    let rows = csv::Reader::from_path(desk.path("r/grades.csv"))
        .unwrap()
        .into_records();
    rows.map(|row| row.unwrap()[column].to_owned()).collect()
}

#[test]
fn the_grades_have_a_row_for_everyone_on_the_roster_and_follow_a_ruling() {
    let desk = Desk::new();
    class(&desk);
    desk.write("contest.toml", "roster = 'roster.csv'\nprivate = true");
    let report = desk.run(&format!("{RUN} builtin:idle --json")).json();

    assert_eq!(grades(&desk, 0), ["Ann Lee", "'=Bob", "Cy", "ann lee!"]);
    assert_eq!(
        grades(&desk, 2),
        ["played", "set aside", "set aside", "played"]
    );
    assert_eq!(
        grades(&desk, 3)[..2],
        [
            standing(&report, "Ann Lee")["place"].to_string(),
            String::new()
        ]
    );
    assert_eq!(
        (grades(&desk, 11)[3].as_str(), grades(&desk, 12)[2].as_str()),
        ("private/ann-lee_2.html", "nothing was handed in")
    );
    desk.run_with(&["judge", "disqualify", "r", "Ann Lee", "--why", "copied"])
        .ok();
    assert_eq!(
        (grades(&desk, 1)[0].as_str(), grades(&desk, 2)[0].as_str()),
        ("s101", "disqualified")
    );
    assert!(
        !String::from_utf8_lossy(&std::fs::read(desk.path("r/tournament.db")).unwrap())
            .contains("s103")
    );
}
