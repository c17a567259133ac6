//! Small bots to enter, and ways to read what a tournament left.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::{Desk, shipped};

pub const BUILT_IN: &str =
    "builtin:warrior builtin:builder builtin:scholar builtin:trader builtin:random";
pub const PASSER: &str = "echo PASS\n";
/// Walks where its seed sends it, which is sometimes into a trap.
pub const WALKER: &str = "set -- N E S W\nshift $((SCRIPTBOT_SEED % 4))\necho MOVE $1 9\n";

/// Writes a shell bot into `bots/` for each of `names`.
pub fn enter(desk: &Desk, names: &str, script: &str) {
    for name in names.split(' ') {
        desk.write(&format!("bots/{name}/main.sh"), script);
    }
}

/// The field `key` of each object in `list`.
pub fn column(list: &Value, key: &str) -> Vec<Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|row| row[key].clone())
        .collect()
}

/// The row of the bot `name` in the standings of `report`.
pub fn standing<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["standings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|standing| standing["name"] == name)
        .unwrap()
}

/// What is directly in `folder`. A folder that is not there has nothing.
pub fn inside(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|file| file.unwrap().path())
}

/// Copies the folder `name`, which an earlier release played, onto the desk.
pub fn copy_stored(desk: &Desk, name: &str) {
    let folder = shipped("tests/tournaments/stored").join(name);
    Command::new("cp")
        .arg("-r")
        .arg(folder)
        .arg(desk.path(""))
        .status()
        .unwrap();
}

/// The replays of the tournament folder `out`, by name.
pub fn replays(desk: &Desk, out: &str) -> Vec<PathBuf> {
    let mut all: Vec<PathBuf> = inside(desk.path(out).join("replays"))
        .flat_map(inside)
        .collect();
    all.retain(|path| path.extension().is_some_and(|extension| extension == "gz"));
    all.sort();
    all
}

/// The lines of a packed replay, as JSON.
pub fn records(replay: &PathBuf) -> Vec<Value> {
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(
        std::fs::File::open(replay).unwrap(),
    ))
    .unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
pub fn wait_until(mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}
