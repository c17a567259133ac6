//! The manual says what the program does.

mod layers;

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Desk, Run, shipped};

const INTRODUCTION: &str = "# Command line

Results go to standard output, and progress and notes to standard error. Colour is left out for pipes and under
`NO_COLOR`. The exit status is 0 when done, 1 when a check failed, 2 for bad input or a failure of the machine, and 130
when interrupted.

`match --json` prints `seed`, `rounds`, `calls`, `digest` and `standings`, each of which has `place`, `id`, `name`, `hp`,
`dealt`, `taken`, `faults` and `forfeit`.
";

fn read(path: &str) -> String {
    fs::read_to_string(shipped(path)).unwrap()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The help of a command, or of each of its subcommands.
fn sections(desk: &Desk, command: &str) -> String {
    let help = Run::from(
        desk.command()
            .args(command.split(' ').skip(1))
            .arg("-h")
            .env("COLUMNS", "100")
            .output()
            .unwrap(),
    )
    .ok()
    .stdout;
    let Some((_, listed)) = help.split_once("Commands:\n") else {
        return format!("\n## {command}\n\n```text\n{help}```\n");
    };
    let entries = listed
        .lines()
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with("   "));
    let names = entries
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help");
    names
        .map(|name| sections(desk, &format!("{command} {name}")))
        .collect()
}

#[test]
fn the_manual_has_every_command_and_option() {
    let page = INTRODUCTION.to_owned() + &sections(&Desk::new(), "scriptbot");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(shipped("docs/cli.md"), &page).unwrap();
    }
    // Lines wrap by the width of the terminal that the tests run in.
    assert!(
        read("docs/cli.md")
            .split_whitespace()
            .eq(page.split_whitespace()),
        "run `UPDATE_DOCS=1 cargo test manual`"
    );
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let pages = files(&shipped("docs"))
        .into_iter()
        .filter(|page| page.extension().is_some_and(|end| end == "md"));
    for page in pages.chain([shipped("README.md"), shipped("bots/README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for target in text
            .split("](")
            .skip(1)
            .map(|link| link.split([')', '#']).next().unwrap())
        {
            assert!(
                target.contains("://") || page.parent().unwrap().join(target).exists(),
                "{target} in {}",
                page.display()
            );
        }
    }
}

#[test]
fn the_designers_worked_example_plays() {
    let (desk, page) = (Desk::new(), read("docs/rulesets.md"));
    let blocks = page
        .split_once("## Example:")
        .unwrap()
        .1
        .split("```")
        .skip(1)
        .step_by(2);
    for (name, block) in [
        "rules.toml",
        "statuses.txt",
        "abilities.txt",
        "creatures.txt",
        "personalities.txt",
    ]
    .iter()
    .zip(blocks)
    {
        desk.write(&format!("frost/{name}"), block.split_once('\n').unwrap().1);
    }
    desk.run("match --rules frost --seed 1 --rounds 50 --replay r.jsonl")
        .ok();
    desk.run("replay show r.jsonl")
        .ok()
        .prints("casts icy glare at")
        .prints("loses its turn to frozen");
}
