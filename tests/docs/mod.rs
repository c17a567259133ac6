//! The manual says what the program does.

mod layers;

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Desk, Run, shipped};

/// The generated page that holds the help of every command.
const CLI_PAGE: &str = "docs/reference/cli.md";

/// The text of that page above the first command.
const INTRODUCTION: &str = "# Command line

Results go to standard output, and progress and notes to standard error. Colour is left out for pipes and under
`NO_COLOR`. The exit status is 0 when done, 1 when a check failed, 2 for bad input or a failure of the machine, and 130
when interrupted.

`match --json` prints `seed`, `rounds`, `calls`, `digest` and `standings`, each of which has `place`, `id`, `name`, `hp`,
`dealt`, `taken`, `faults` and `forfeit`.
";

/// Reads a file of the repository, given its path from the top.
fn read(path: &str) -> String {
    fs::read_to_string(shipped(path)).unwrap()
}

/// Every file in `folder` and in the folders below it.
fn files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(&path));
        } else {
            found.push(path);
        }
    }
    found
}

/// Every Markdown file under `docs/`.
fn manual_pages() -> Vec<PathBuf> {
    let mut pages = files(&shipped("docs"));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages
}

/// The addresses that a page links to, other than those on the web.
fn local_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split("](")
        .skip(1)
        .map(|rest| rest.split(')').next().unwrap().to_owned())
        .filter(|address| !address.contains("://"))
        .collect()
}

/// The file that a link on `page` leads to. Panics if there is no such file.
fn linked_file(page: &Path, address: &str) -> PathBuf {
    let path = address.split('#').next().unwrap();
    let file = if path.is_empty() {
        page.to_owned()
    } else {
        page.parent().unwrap().join(path)
    };
    assert!(file.exists(), "{address} in {}", page.display());
    file.canonicalize().unwrap()
}

/// The anchor that GitHub and mdBook give to a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches('#').trim().to_lowercase();
    anchor.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    anchor.replace(' ', "-")
}

/// The anchors of all the headings of a page.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let outside_code_blocks = text.split("```").step_by(2);
    outside_code_blocks
        .flat_map(str::lines)
        .filter(|line| line.starts_with('#'))
        .map(anchor_of)
        .collect()
}

/// A section with the help of `command`, or one for each of its subcommands if it has any.
fn help_sections(desk: &Desk, command: &str) -> String {
    let output = desk
        .command()
        .args(command.split(' ').skip(1))
        .arg("-h")
        .env("COLUMNS", "100")
        .output()
        .unwrap();
    let help = Run::from(output).ok().stdout;
    let Some((_, listed)) = help.split_once("Commands:\n") else {
        return format!("\n## {command}\n\n```text\n{help}```\n");
    };

    // A line that is indented further continues the description above it.
    let subcommands = listed
        .lines()
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help");
    subcommands
        .map(|name| help_sections(desk, &format!("{command} {name}")))
        .collect()
}

#[test]
fn the_manual_has_every_command_and_option() {
    let page = INTRODUCTION.to_owned() + &help_sections(&Desk::new(), "scriptbot");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(shipped(CLI_PAGE), &page).unwrap();
    }

    // Only the words are compared, since lines wrap by the width of the terminal that the tests run in.
    let stored = read(CLI_PAGE);
    assert!(
        stored.split_whitespace().eq(page.split_whitespace()),
        "run `UPDATE_DOCS=1 cargo test manual`"
    );
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let mut pages = manual_pages();
    pages.extend([shipped("README.md"), shipped("bots/README.md")]);

    for page in pages {
        for address in local_links(&page) {
            let file = linked_file(&page, &address);
            if let Some((_, anchor)) = address.split_once('#') {
                assert!(
                    anchors(&file).contains(&anchor.to_owned()),
                    "no heading for {address} in {}",
                    page.display()
                );
            }
        }
    }
}

/// The site that mdBook builds has only what is in `docs/`.
#[test]
fn no_link_leaves_the_manual() {
    let manual = shipped("docs").canonicalize().unwrap();
    for page in manual_pages() {
        for address in local_links(&page) {
            assert!(
                linked_file(&page, &address).starts_with(&manual),
                "{address} in {}",
                page.display()
            );
        }
    }
}

#[test]
fn both_indexes_list_every_page() {
    let indexes = [shipped("docs/README.md"), shipped("docs/SUMMARY.md")];
    let mut pages = manual_pages();
    pages.retain(|page| !indexes.contains(page));

    for index in &indexes {
        let listed: Vec<PathBuf> = local_links(index)
            .iter()
            .map(|address| linked_file(index, address))
            .collect();
        for page in &pages {
            assert!(
                listed.contains(&page.canonicalize().unwrap()),
                "{} is not in {}",
                page.display(),
                index.display()
            );
        }
    }
}

#[test]
fn the_designers_worked_example_plays() {
    let desk = Desk::new();
    let page = read("docs/designers/rulesets.md");
    let (_, example) = page.split_once("## Example:").unwrap();
    let code_blocks = example.split("```").skip(1).step_by(2);
    let file_names = [
        "rules.toml",
        "statuses.txt",
        "abilities.txt",
        "creatures.txt",
        "personalities.txt",
    ];
    for (name, block) in file_names.iter().zip(code_blocks) {
        let (_language, content) = block.split_once('\n').unwrap();
        desk.write(&format!("frost/{name}"), content);
    }

    desk.run("match --rules frost --seed 1 --rounds 50 --replay r.jsonl")
        .ok();
    desk.run("replay show r.jsonl")
        .ok()
        .prints("casts icy glare at")
        .prints("loses its turn to frozen");
}
