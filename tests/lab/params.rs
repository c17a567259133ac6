//! `tune`, for an external bot's parameters.
#![cfg(unix)]

use crate::common::Desk;

/// Pushes its rival into a trap, or else passes for a draw. Which of the two is a matter of chance, with the best odds
/// at a risk of 0.7 and a depth of 4. The chance is drawn anew for other values, so pairing cancels none of it.
const PLANTED: &str = r"r=${SCRIPTBOT_PARAM_RISK#*.}000 d=$SCRIPTBOT_PARAM_DEPTH
r=$((${SCRIPTBOT_PARAM_RISK%.*} * 1000 + 1${r%${r#???}} - 1000))
odds=$((950 - (r - 700) * (r - 700) / 600 - (d - 4) * (d - 4) * 70))
if [ $(((SCRIPTBOT_SEED % 9973 + 1) * (r + 1001 * d + 7919) % 9967 % 1000)) -lt $odds ]; then
  { read -r wall; read -r row; } <map
  case $row in *@[0-9]*) echo PUSH E 1;; *) echo PUSH W 1;; esac
else echo PASS; fi
";
pub(super) const FIELD: &str =
    "--against builtin:idle --map ledge.map --rounds 1 --time-limit 10s --sandbox off";
pub(super) const RANGES: &str = "--param risk=0..1 --param depth=1..6";

/// A desk with the bot `mybot` and the map `ledge.map`.
pub(super) fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("mybot/main.sh", PLANTED);
    desk.write(
        "mybot/bot.toml",
        "[params]\nrisk = 0.2\ndepth = 2\nstyle = 'bold'\nspare = 0.5",
    );
    desk.write("ledge.map", "######\n#!12!#\n######");
    desk
}

#[test]
fn the_planted_optimum_is_found_and_confirmed_on_fresh_matches() {
    let desk = desk();
    // Open floor that differs from map to map makes the fresh matches distinct.
    let mut arguments = format!("tune mybot {RANGES} {FIELD} --games 600 --json");
    for length in 1..=12 {
        let map = format!("######\n#!12!#\n{}######", "## ###\n".repeat(length));
        desk.write(&format!("{length}.map"), map);
        arguments += &format!(" --map {length}.map");
    }
    let report = desk.run(&arguments).json();
    let risk: f64 = report["after"]["risk"].as_str().unwrap().parse().unwrap();
    assert!(
        (risk - 0.7).abs() < 0.1 && report["after"]["depth"] == "4",
        "{}",
        report["after"]
    );
    assert_eq!(report["before"]["risk"], "0.2");
    assert_eq!(report["confirmed"], true);
    assert_ne!(report["confirmation"]["seed"], report["seed"]);
}

#[test]
fn a_parameter_that_changes_nothing_is_left_alone() {
    let run = desk()
        .run(&format!("tune mybot --param spare=0..1 {FIELD} --games 8"))
        .ok();
    run.prints("Unchanged:")
        .prints("See that the bot reads SCRIPTBOT_PARAM_SPARE");
}

#[test]
fn values_that_make_the_bot_crash_are_named() {
    let desk = desk();
    desk.write(
        "mybot/main.sh",
        "[ $SCRIPTBOT_PARAM_DEPTH = 1 ] && echo too shallow >&2 && exit 3; echo PASS",
    );
    let run = desk
        .run(&format!("tune mybot --param depth=1..2 {FIELD} --games 4"))
        .ok();
    run.prints("The first was with depth=1, crash in round 1")
        .prints("too shallow");
}

#[test]
fn a_bad_range_is_refused_with_its_mend() {
    let desk = desk();
    for (flags, mend) in [
        ("", "--param risk=0..1"),
        ("--param risk", "a name and two numbers"),
        ("--param risk=0...1", "a name and two numbers"),
        ("--param risk=1..0", "less than the second"),
        ("--param rsk=0..1", "did you mean `risk`?"),
        ("--param depth=1..2.5", "it takes whole numbers"),
        ("--param style=0..1", "is no number"),
        ("--param risk=0..1,RISK=0..2", "has two ranges"),
        ("--param risk=0..1 --target 25", "cannot be used with"),
    ] {
        desk.run(&format!("tune mybot {flags}"))
            .exits(2)
            .complains(mend);
    }
}
