//! `completions`.

use std::process::Command;

use crate::common::{Desk, installed};

/// What bash offers for the unfinished `word` after `words`, of which the last is `before`, once it has read `script`.
fn offers(desk: &Desk, words: &str, word: &str, before: &str) -> String {
    let index = words.split(' ').count();
    let ask = format!(
        "COMP_WORDS=({words} '{word}'); COMP_CWORD={index}; _scriptbot scriptbot '{word}' {before}"
    );
    let script = format!("source ./script; {ask}; echo \"${{COMPREPLY[*]}}\"");
    let output = Command::new("bash")
        .args(["-c", &script])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn bash_completes_subcommands_and_their_values() {
    if !installed("bash") {
        return;
    }
    let desk = Desk::new();
    desk.write("script", desk.run("completions bash").ok().stdout);
    assert_eq!(offers(&desk, "scriptbot bot", "ch", "bot"), "check\n");
    assert_eq!(
        offers(&desk, "scriptbot bot new --lang", "ja", "--lang"),
        "javascript java\n"
    );
    let help = desk.run("--help").ok().stdout;
    assert!(
        offers(&desk, "scriptbot", "", "scriptbot")
            .split_whitespace()
            .all(|offer| help.contains(offer))
    );
}

#[test]
fn the_other_shells_get_a_script_too() {
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        Desk::new()
            .run(&format!("completions {shell}"))
            .ok()
            .prints("time-limit");
    }
}
