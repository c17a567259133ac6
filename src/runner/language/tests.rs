//! The shipped rows, and what a contest may do to them.

use super::*;
use crate::support::assets;
use crate::support::text::{Result, Source};

fn contest(text: &str) -> Result<Languages> {
    Languages::of_contest(&Source::new("contest.toml", text), Path::new("/cup"))
}

#[test]
fn every_shipped_row_is_sound() {
    let languages = Languages::default();
    for row in languages.rows() {
        assert_eq!(row.mistake(), None, "{}", row.id);
        assert!(
            row.needs
                .iter()
                .chain(&row.variant_of)
                .chain(&row.links)
                .all(|id| languages.by_name(id).is_some())
        );
        assert!(
            row.starter.iter().all(|file| assets::BOTS.contains(file)),
            "{}",
            row.id
        );
    }
}

#[test]
fn a_program_belongs_to_its_row_whatever_its_path_or_version() {
    let languages = Languages::default();
    let row = |program| languages.of_program(program).map(|row| row.id.as_str());
    let programs = [
        "/opt/bin/python3.14",
        "python2.7",
        "g++-13",
        "java",
        "cargo",
        "awk",
    ];
    assert_eq!(
        programs.map(row),
        [
            Some("python"),
            Some("python2"),
            Some("cpp"),
            Some("java"),
            Some("rust"),
            None
        ]
    );
}

#[test]
fn comments_and_strings_are_told_apart() {
    let languages = Languages::default();
    let java = languages.by_name("java").unwrap();
    assert_eq!(
        java.strip("a /* \" */ \"// \\\" x\" b // c\nd", false),
        "a   \"\" b  \nd"
    );
    assert_eq!(java.strip("\"//\" // c", true), "\"//\"  ");
}

#[test]
fn python_2_is_known_by_its_syntax_alone() {
    let languages = Languages::default();
    let row = languages.by_name("python2").unwrap();
    let is_old = |text: &str| row.recognise.is_match(&row.strip(text, false));
    for old in [
        "print 'PASS'",
        "if x: print move",
        "print >>f, 1",
        "print act(1)",
        "except IOError, e:",
        "print\"x\"",
    ] {
        assert!(is_old(old), "{old}");
    }
    for new in [
        "print('PASS')",
        "print ('x')",
        "'''\nprint this\n'''",
        "# print x",
        "f = (\nprint if a else b)",
    ] {
        assert!(!is_old(new), "{new}");
    }
}

#[test]
fn a_contest_changes_only_the_keys_that_it_gives() {
    let languages =
        contest("[language.Python]\nprograms = ['env/bin/python']\nenvironment = { A = '1' }")
            .unwrap();
    let python = languages.of_file(Path::new("bot.py")).unwrap();
    assert_eq!(
        Path::new(&python.programs[0]),
        std::path::absolute("/cup/env/bin/python").unwrap()
    );
    assert!(python.environment.contains_key("A") && python.environment.contains_key("PYTHONPATH"));
    assert_eq!(languages.of_program("python3").unwrap().id, "python");
}

#[test]
fn a_row_that_is_like_another_does_not_take_its_files() {
    let languages = contest(
        "languages = ['pypy', 'Java']\n[language.pypy]\nlike = 'python'\nprograms = ['pypy3']",
    )
    .unwrap();
    let allows = |id| languages.allows(languages.by_name(id).unwrap());
    assert_eq!(languages.of_file(Path::new("bot.py")).unwrap().id, "python");
    assert_eq!(["pypy", "jar", "python"].map(allows), [true, true, false]);
}

#[test]
fn each_mistake_in_a_row_is_shown_with_its_place_and_mend() {
    for (text, place, mend) in [
        (
            "[language.tcl]\nprograms = ['tclsh']",
            "contest.toml:1:11",
            "a row needs both",
        ),
        (
            "[language.lua]\nrun = ['lua', '{entri}']",
            "contest.toml:1:11",
            "did you mean `entry`?",
        ),
        (
            "[language.lua]\nprogram = ['luajit']",
            "contest.toml:2:1",
            "`programs`",
        ),
        (
            "[language.lua]\nmain = '('",
            "contest.toml:1:11",
            "unclosed group",
        ),
        (
            "[language.lua]\nlocate = ['-e', 'os.exit()']",
            "contest.toml:1:11",
            "real program's path",
        ),
        (
            "[language.x]\nlike = 'pyton'",
            "contest.toml:1:11",
            "did you mean `python`?",
        ),
        (
            "languages = ['jaav']",
            "contest.toml:1:13",
            "did you mean `java`?",
        ),
        (
            "[languages.lua]\nprograms = ['luajit']",
            "contest.toml:1",
            "[language.NAME]",
        ),
    ] {
        let report = contest(text).unwrap_err().to_string();
        assert!(report.contains(place) && report.contains(mend), "{report}");
    }
}
