//! `bot new`.

use crate::common::{Desk, installed};

/// Does what a newcomer does first: starts a bot, checks it and plays it. The time limit is wide, for a loaded machine.
fn new_check_and_match(options: &str, program: &str) {
    if !installed(program) {
        return;
    }
    let desk = Desk::new();
    desk.run(&format!("bot new mine {options}"))
        .ok()
        .prints("scriptbot bot check mine");
    let checkup = desk.run("bot check mine --time-limit 20s --json").json();
    assert_eq!(
        (&checkup["findings"], &checkup["repeatable"]),
        (&serde_json::json!([]), &true.into())
    );
    let winner = &desk
        .run("match mine builtin:idle --map duel --seed 1 --time-limit 20s --json")
        .json()["standings"][0];
    assert_eq!(
        (&winner["name"], &winner["faults"]),
        (&"mine".into(), &0.into())
    );
    assert!(winner["dealt"].as_u64() >= Some(10));
}

macro_rules! starters {
    ($($test:ident: $options:literal with $program:literal;)*) => {$(
        #[test]
        fn $test() {
            new_check_and_match($options, $program);
        }
    )*};
}

starters! {
    a_new_python_bot_passes_its_check_and_wins: "" with "python3";
    a_new_javascript_bot_passes_its_check_and_wins: "--lang js" with "node";
    a_new_java_bot_passes_its_check_and_wins: "--lang Java" with "javac";
    a_new_resident_bot_passes_its_check_and_wins: "--lang javascript --resident" with "node";
    a_new_php_bot_passes_its_check_and_wins: "--lang php" with "php";
    a_new_c_bot_passes_its_check_and_wins: "--lang c" with "cc";
    a_new_rust_bot_passes_its_check_and_wins: "--lang rust" with "rustc";
}

#[test]
fn nothing_is_overwritten_but_a_fresh_repository_is_no_obstacle() {
    let desk = Desk::new();
    desk.write("mine/main.py", "precious");
    desk.run("bot new mine")
        .exits(2)
        .complains("mine is not empty");
    desk.run("bot new mine/main.py")
        .exits(2)
        .complains("is a file");
    assert_eq!(desk.read("mine/main.py"), "precious");
    desk.write("repo/.git/HEAD", "");
    desk.run("bot new repo").ok();
}

#[test]
fn a_starter_that_does_not_exist_is_refused_before_anything_is_written() {
    let desk = Desk::new();
    desk.run("bot new mine --lang cobol")
        .exits(2)
        .complains("python, javascript, java, php, ruby, c, cpp, rust, go, csharp, typescript");
    desk.run("bot new mine --lang c --resident")
        .exits(2)
        .complains("no resident mode");
    assert!(!desk.path("mine").exists());
}
