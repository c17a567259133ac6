//! The files and rosters of Moodle, Canvas and GitHub Classroom, and the grades that go back to them.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::common::Desk;
use crate::tournaments::class::{RUN, names, reason, run};
use crate::tournaments::field::{PASSER, column, enter, standing};
use crate::tournaments::reports::files;

const WITH_ROSTER: &str = "class --roster class.csv";
const GRADE_TITLES: &str =
    "name,id,status,place,rating,low,high,matches,wins,faults,forfeits,page,reason";

/// Writes a bot for each of `files` that names `author` as its own, so that the standings tell whose plays as whom.
fn folders(desk: &Desk, files: &[(&str, &str)]) {
    for (folder, author) in files {
        desk.write(&format!("class/{folder}/main.sh"), PASSER);
        desk.write(
            &format!("class/{folder}/bot.toml"),
            format!("author = '{author}'"),
        );
    }
}

/// Writes a bot for each of `files` that names its author, in the loose files that Canvas makes of a folder.
fn canvas_files(desk: &Desk, files: &[(&str, &str)]) {
    for (prefix, author) in files {
        desk.write(&format!("class/{prefix}_980001_main.sh"), PASSER);
        desk.write(
            &format!("class/{prefix}_980002_bot.toml"),
            format!("author = '{author}'"),
        );
    }
}

/// Each entry that played, as `name: author`.
fn authors(report: &Value) -> Vec<String> {
    let mut all = Vec::new();
    for name in names(&report["standings"]) {
        all.push(format!(
            "{name}: {}",
            standing(report, &name)["author"].as_str().unwrap()
        ));
    }
    all
}

/// The cells of the column `title` in the grades.
fn grades(desk: &Desk, title: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(desk.path("results/grades.csv")).unwrap();
    let rows = reader.deserialize::<BTreeMap<String, String>>();
    rows.map(|row| row.unwrap()[title].clone()).collect()
}

fn grades_header(desk: &Desk) -> String {
    desk.read("results/grades.csv")
        .lines()
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn a_moodle_groups_number_is_not_a_participants() {
    for (header, word) in [
        (
            "Identifier,\"Full name\",\"Email address\",Status,Group",
            "Participant ",
        ),
        (
            "ID,\"Vollständiger Name\",E-Mail-Adresse,Status,Gruppe",
            "Teilnehmer/in",
        ),
        (
            "Tunniste,\"Koko nimi\",Sähköpostiosoite,Tila,Ryhmä",
            "Osallistuja",
        ),
    ] {
        let desk = Desk::new();
        let mut roster = format!("\u{feff}{header}\n");
        for (id, name, group) in [
            (11, "Al Ash", "R&D_1"),
            (12, "Bo Birch", "R&D_1"),
            (13, "Cy Cedar", "Blue"),
            (14, "Di Dale", "Blue"),
            (15, "Ed Elm", "Green"),
            (16, "Flo Fir", "Default group"),
        ] {
            roster.push_str(&format!(
                "\"{word}{id}\",\"{name}\",{id}@example.org,x,\"{group}\"\n"
            ));
        }
        desk.write("class.csv", roster);
        folders(
            &desk,
            &[
                ("RD 1_13_assignsubmission_file", "red"),
                ("Blue_11_assignsubmission_file", "blue"),
                ("Unlisted_15_assignsubmission_file", "stranger"),
                ("Default group_assignsubmission_file", "rest"),
            ],
        );
        let report = run(&desk, WITH_ROSTER);
        assert_eq!(
            authors(&report),
            ["Blue: blue", "Default group: rest", "R&D_1: red"],
            "{header}"
        );
        assert_eq!(
            names(&report["passed_over"]),
            ["Unlisted_15_assignsubmission_file"]
        );
        assert_eq!(
            grades(&desk, "name"),
            ["R&D_1", "R&D_1", "Blue", "Blue", "Green", "Default group"]
        );
        assert_eq!(
            grades(&desk, "member")[..3],
            ["Al Ash", "Bo Birch", "Cy Cedar"]
        );
        assert_eq!(
            grades(&desk, "status"),
            [
                "played",
                "played",
                "played",
                "played",
                "set aside",
                "played"
            ]
        );
    }
}

#[test]
fn a_worksheet_may_be_given_public_names_and_a_title_and_an_id_may_have_become_a_fraction() {
    let desk = Desk::new();
    folders(
        &desk,
        &[
            ("Al Ash_11_assignsubmission_file", "al"),
            ("Bo Birch_12_assignsubmission_file", "bo"),
        ],
    );
    for roster in [
        "Who,,What\nIdentifier,Full name,Status\nParticipant 11,Fox,x\nParticipant 12,Owl,x",
        "name,id\nFox,11.0\nOwl,12.0",
        "team,id\nFox,11\nOwl,12",
    ] {
        desk.write("class.csv", roster);
        assert_eq!(authors(&run(&desk, WITH_ROSTER)), ["Fox: al", "Owl: bo"]);
        assert_eq!(grades(&desk, "id"), ["11", "12"]);
    }
}

#[test]
fn older_moodle_repeats_a_groups_files_for_each_member() {
    let desk = Desk::new();
    desk.write(
        "class.csv",
        "Identifier,Status,Group\nParticipant 1,x,Red\nParticipant 2,x,Red\nParticipant 3,x,Red-2",
    );
    folders(
        &desk,
        &[
            ("Red-Participant_1_assignsubmission_file_", "red"),
            ("Red-Participant_2_assignsubmission_file_", "red"),
            ("Red-2-Participant_3_assignsubmission_file_", "two"),
        ],
    );
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        ["Red: red", "Red-2: two"]
    );
}

#[test]
fn groups_that_the_roster_lacks_are_credited_to_nobody() {
    let desk = Desk::new();
    folders(
        &desk,
        &[
            ("Red_13_assignsubmission_file", "red"),
            ("Blue_14_assignsubmission_file", "blue"),
        ],
    );
    let people = "Participant 11,Al Ash\nParticipant 12,Bo Birch\nParticipant 13,Cy Cedar\nParticipant 14,Di Dale";
    for header in ["Identifier,Full name", "id,name"] {
        desk.write("class.csv", format!("{header}\n{people}"));
        desk.run(&format!("tournament {WITH_ROSTER} {RUN}"))
            .exits(2)
            .complains("group");
    }

    let desk = Desk::new();
    canvas_files(&desk, &[("team_red_4711", "red"), ("team_7_4713", "seven")]);
    let people = [
        ("Ash, Al", 4711, "Team_Red"),
        ("Birch, Bo", 4712, "Team_Red"),
        ("Cedar, Cy", 4713, "Team_7"),
    ];
    let lines: String = people
        .iter()
        .map(|(name, id, group)| format!("\"{name}\",{id},x{id},{group}\n"))
        .collect();
    desk.write(
        "class.csv",
        format!("Student,ID,SIS Login ID,Section\n{lines}"),
    );
    desk.run(&format!("tournament {WITH_ROSTER} {RUN}"))
        .exits(2)
        .complains("column `group`");
    desk.write(
        "class.csv",
        format!("name,canvas_user_id,user_id,group_name\n{lines}"),
    );
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        ["Team_7: seven", "Team_Red: red"]
    );
    assert_eq!(grades(&desk, "canvas_user_id"), ["4711", "4712", "4713"]);
    assert_eq!(grades(&desk, "status"), ["played"; 3]);
}

#[test]
fn an_anonymous_worksheet_gives_numbered_entries_and_comes_back_fit_to_import() {
    let desk = Desk::new();
    let essay = format!("<p>{}</p>\n", "Well, well, \"\"well\"\".\n".repeat(400));
    let header = "Identifier,Status,Grade,\"Online text\",\"Last modified (grade)\"";
    desk.write(
        "class.csv",
        format!("{header}\n\"Participant 72\",x,,\"{essay}\",-\n\"Participant 71\",y,,,-\n"),
    );
    folders(
        &desk,
        &[
            ("Participant_71_assignsubmission_file", "a"),
            ("Participant_72_assignsubmission_file", "b"),
        ],
    );
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        ["Entry 1: a", "Entry 2: b"]
    );
    assert_eq!(
        grades_header(&desk),
        format!("{GRADE_TITLES},Identifier,Status,Grade,Last modified (grade)")
    );
    assert_eq!(
        grades(&desk, "Identifier"),
        ["Participant 72", "Participant 71"]
    );
    assert_eq!(grades(&desk, "Last modified (grade)"), ["-", "-"]);
}

#[test]
fn canvass_gradebook_is_read_with_its_optional_rows_and_its_columns_come_back_first() {
    let desk = Desk::new();
    canvas_files(&desk, &[("ashal_4711", "al"), ("birchbo_4712", "bo")]);
    desk.write(
        "class.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Bot (77)\n,,,,,,Manual Posting\n    Points Possible,,,,,,10\n\
         \"Ash, Al\",4711,s1,al,A,,\n\"Birch, Bo\",4712,s2,bo,A,,\n\"Student, Test\",4799,,f00d,A,,\n",
    );
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        ["Ash, Al: al", "Birch, Bo: bo"]
    );
    assert_eq!(
        grades_header(&desk),
        format!("Student,ID,SIS User ID,SIS Login ID,Section,{GRADE_TITLES}")
    );
    assert_eq!(grades(&desk, "ID"), ["4711", "4712"]);

    desk.write(
        "class.csv",
        "LastName;FirstName;ID;SIS Login ID;Section\n    Points Possible;;;;\nAsh;Al;4711;al;A\nBirch;Bo;4712;bo;A",
    );
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        ["Al Ash: al", "Bo Birch: bo"]
    );
    assert!(grades_header(&desk).starts_with("LastName,FirstName,ID,SIS Login ID,Section,name,"));
}

/// Writes a gradebook in which the students with these `ids` all have one name.
fn roster_of_namesakes(desk: &Desk, ids: &[u32]) {
    let lines: String = ids
        .iter()
        .map(|id| format!("\"Li, Wei\",{id},x,A\n"))
        .collect();
    desk.write(
        "class.csv",
        format!("Student,ID,SIS Login ID,Section\n{lines}"),
    );
}

#[test]
fn namesakes_are_numbered_and_keep_their_numbers_when_the_roster_changes() {
    let desk = Desk::new();
    canvas_files(
        &desk,
        &[
            ("liwei_4710", "third"),
            ("liwei_4711", "first"),
            ("liwei_4712", "second"),
        ],
    );

    roster_of_namesakes(&desk, &[4711, 4712]);
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        ["Li, Wei: first", "Li, Wei (2): second"]
    );
    roster_of_namesakes(&desk, &[4710, 4712, 4711]);
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        [
            "Li, Wei: first",
            "Li, Wei (2): second",
            "Li, Wei (3): third"
        ]
    );
    assert_eq!(
        run(&desk, "--roster class.csv")["played"],
        0,
        "its own roster needs no entries beside it"
    );

    desk.write("class.csv", "name\nWei Li\n");
    desk.run(&format!("tournament {WITH_ROSTER} {RUN}"))
        .exits(2)
        .complains("namesake");
}

#[test]
fn an_export_without_a_roster_is_joined_and_named_without_ids() {
    let desk = Desk::new();
    let prefixes = [
        "team_red_4711",
        "team_7_4712",
        "anon_a1B2c",
        "LATE_anon_Zx9Qw",
        "s1234567_4713",
    ];
    for prefix in prefixes {
        desk.write(
            &format!("class/{prefix}_980001_bot.sh"),
            ". ./util.sh\necho $ORDER\n",
        );
        desk.write(&format!("class/{prefix}_980003_util.sh"), "ORDER=PASS\n");
    }
    folders(
        &desk,
        &[
            ("Li Wei_21_assignsubmission_file", "first"),
            ("Li Wei_22_assignsubmission_file", "second"),
        ],
    );
    let report = run(&desk, "class");
    let expected = [
        "Entry 1",
        "Entry 2",
        "Entry 3",
        "Li Wei",
        "Li Wei (2)",
        "team_7",
        "team_red",
    ];
    assert_eq!(names(&report["standings"]), expected);
    assert_eq!(column(&report["standings"], "faults"), [0; 7]);

    folders(&desk, &[("Li Wei_20_assignsubmission_file", "third")]);
    let report = run(&desk, "class");
    assert_eq!(standing(&report, "Li Wei")["author"], "first");
    assert_eq!(standing(&report, "Li Wei (3)")["author"], "third");
}

#[test]
fn a_name_that_is_like_canvass_by_chance_is_an_ordinary_file() {
    let desk = Desk::new();
    for file in ["my_bot_2_2027_final.sh", "b.sh", "c.sh"] {
        desk.write(&format!("class/{file}"), PASSER);
    }
    assert_eq!(
        names(&run(&desk, "class")["standings"]),
        ["b", "c", "my_bot_2_2027_final"]
    );
}

#[test]
fn github_classrooms_repositories_go_by_username_or_by_team() {
    let desk = Desk::new();
    let header = "\"identifier\",\"github_username\",\"github_id\",\"name\"";
    let lines = "s1,ann,1,Ann Ash\ns2,ann-marie,2,Marie Birch\ns3,bot,3,\ns4,,,\ns5,eve,5,Eve Elm";
    desk.write("class.csv", format!("{header}\n{lines}"));
    folders(
        &desk,
        &[
            ("bot-war-ann", "ann"),
            ("bot-war-Ann-Marie", "marie"),
            ("bot-war-bot-1", "bot"),
            ("bot-war-not-eve", "x"),
        ],
    );
    let report = run(&desk, WITH_ROSTER);
    assert_eq!(
        authors(&report),
        ["Ann Ash: ann", "Entry 1: bot", "Marie Birch: marie"]
    );
    assert_eq!(names(&report["passed_over"]), ["bot-war-not-eve"]);
    assert_eq!(
        grades(&desk, "github_username"),
        ["ann", "ann-marie", "bot", "", "eve"]
    );

    let desk = Desk::new();
    desk.write(
        "class.csv",
        format!("{header},group_name\ns1,a,1,,Red\ns2,b,2,,Dark Red\ns3,c,3,,Dark Red"),
    );
    folders(&desk, &[("hw-red", "red"), ("hw-dark-red", "dark")]);
    assert_eq!(
        authors(&run(&desk, WITH_ROSTER)),
        ["Dark Red: dark", "Red: red"]
    );
}

#[test]
fn a_team_column_makes_one_entry_of_what_any_member_hands_in() {
    let desk = Desk::new();
    desk.write(
        "class.csv",
        "name,id,team\nAl,s1,Red\nBo,s2,réd.\nCy,s3,Blue\nDi,s4,Blue\nidle,s5,\n",
    );
    folders(
        &desk,
        &[("s2_final", "bo"), ("team-blue", "blue"), ("s5", "alone")],
    );
    let report = run(&desk, &format!("builtin:idle --entries {WITH_ROSTER}"));
    assert_eq!(
        names(&report["standings"]),
        ["Blue", "Red", "idle", "idle (2)"]
    );
    assert_eq!(standing(&report, "Red")["author"], "bo");
    assert_eq!(grades_header(&desk), format!("{GRADE_TITLES},member"));
    assert_eq!(
        grades(&desk, "name"),
        ["Red", "Red", "Blue", "Blue", "idle (2)"]
    );
    assert_eq!(grades(&desk, "id"), ["s1", "s2", "s3", "s4", "s5"]);
    assert_eq!(
        grades(&desk, "place")[1],
        standing(&report, "Red")["place"].to_string()
    );
}

#[test]
fn no_id_address_or_items_name_reaches_the_reports_the_site_or_the_database() {
    let people = [
        ("Al Ash", "7700101"),
        ("Bo Birch", "7700102"),
        ("Cy Cedar", "7700103"),
        ("di@secret.org", "7700104"),
    ];
    for arguments in [WITH_ROSTER, "class"] {
        let desk = Desk::new();
        let mut roster = "Identifier,Full name,Email address\n".to_owned();
        for (name, id) in people {
            roster.push_str(&format!("Participant {id},{name},x@secret.org\n"));
            let file = if name == "Cy Cedar" {
                format!("{id}.zip")
            } else {
                "main.sh".to_owned()
            };
            desk.write(
                &format!("class/{name}_{id}_assignsubmission_file/{file}"),
                PASSER,
            );
        }
        desk.write("class.csv", roster);
        let report = run(&desk, arguments);
        assert_eq!(
            names(&report["standings"]),
            ["Al Ash", "Bo Birch", "Entry 1"]
        );
        assert!(reason(&report["excluded"], "Cy Cedar").contains("cannot be unpacked"));

        let mut public = files(desk.path("results/site"));
        for file in [
            "tournament.db",
            "standings.json",
            "standings.md",
            "standings.csv",
            "matches.csv",
        ] {
            public.push(desk.path("results").join(file));
        }
        for file in public {
            let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
            for secret in ["770010", "secret.org", "assignsubmission"] {
                assert!(!text.contains(secret), "{secret} is in {}", file.display());
            }
        }
    }
}

#[test]
fn the_database_does_not_name_the_file_of_a_bot_that_names_itself() {
    let desk = Desk::new();
    enter(&desk, "s7700101 b", PASSER);
    desk.write("bots/s7700101/bot.toml", "name = 'Red'");
    assert_eq!(names(&run(&desk, "bots")["standings"]), ["Red", "b"]);
    assert!(
        !String::from_utf8_lossy(&fs::read(desk.path("results/tournament.db")).unwrap())
            .contains("s7700101")
    );
}

#[test]
fn entries_that_an_earlier_release_named_after_an_exports_files_keep_their_names() {
    let desk = Desk::new();
    let old_name = "Al Ash_11_assignsubmission_file";
    folders(
        &desk,
        &[
            (old_name, "al"),
            ("Bo Birch_12_assignsubmission_file", "bo"),
        ],
    );
    run(&desk, "builtin:idle builtin:random");
    let history = json!({ "folders": [], "names": { old_name: [old_name, old_name] } }).to_string();
    let database = rusqlite::Connection::open(desk.path("results/tournament.db")).unwrap();
    assert_eq!(
        database.execute(
            "UPDATE facts SET value = ?1 WHERE name = 'intake'",
            [history]
        ),
        Ok(1)
    );
    drop(database);
    for _ in 0..2 {
        assert_eq!(
            names(&run(&desk, "class")["standings"]),
            [old_name, "Bo Birch"]
        );
    }
}
