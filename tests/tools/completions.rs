use std::process::Command;

use crate::common::{Desk, installed};

#[test]
fn bash_completes_subcommands_and_their_values() {
    if !installed("bash") {
        return;
    }
    let desk = Desk::new();
    desk.write("script", desk.run("completions bash").ok().stdout);
    let offers = |words: &str, word: &str, before: &str| {
        let at = words.split(' ').count();
        let ask = format!(
            "COMP_WORDS=({words} '{word}'); COMP_CWORD={at}; _scriptbot scriptbot '{word}' {before}"
        );
        let script = format!("source ./script; {ask}; echo \"${{COMPREPLY[*]}}\"");
        let output = Command::new("bash")
            .args(["-c", &script])
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(offers("scriptbot bot", "ch", "bot"), "check\n");
    assert_eq!(
        offers("scriptbot bot new --lang", "ja", "--lang"),
        "javascript java\n"
    );
    let help = desk.run("--help").ok().stdout;
    assert!(
        offers("scriptbot", "", "scriptbot")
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
