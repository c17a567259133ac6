//! The terminal, Markdown, CSV, JSON and the site.

use std::fs;
use std::path::PathBuf;

use crate::common::Desk;
use crate::tournaments::field::{BUILT_IN, PASSER, WALKER, column, enter};

const NAMES: [&str; 3] = ["=1+1", "a|b", "<b>x</b>"];

/// A league of bots with awkward names, one of which also prints markup in a fault. Gives what the terminal showed.
fn awkward_league(desk: &Desk, format: &str) -> String {
    enter(desk, "0 1", "# secret sauce\necho PASS\n");
    enter(
        desk,
        "2",
        "[ -s data ] && echo PASS && exit\necho 1 > data\nprintf '<b>y</b>\\033[2J'\n",
    );
    enter(desk, "<b>z", "echo '<b>y</b>'\n");
    for (folder, name) in NAMES.iter().enumerate() {
        desk.write(
            &format!("bots/{folder}/bot.toml"),
            format!("name = \"{name}\"\nauthor = \"@{name}\"\n"),
        );
    }
    desk.write("brief/rules.toml", "rounds = 1\n");
    let flags = "--games 3 --rules brief --tie-rules brief --title <b>cup</b>";
    desk.run(&format!(
        "tournament bots --out {format} --format {format} {flags}"
    ))
    .ok()
    .stdout
}

/// All the files in and below `folder`.
pub fn files(folder: PathBuf) -> Vec<PathBuf> {
    let inside = fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path());
    inside
        .flat_map(|path| {
            if path.is_dir() {
                files(path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn awkward_names_stay_text_in_every_report() {
    let desk = Desk::new();
    for format in ["league", "bracket"] {
        let terminal = awkward_league(&desk, format);
        assert!(
            NAMES.iter().all(|name| terminal.contains(name)) && !terminal.contains('\x1b'),
            "{terminal}"
        );
        let read = |file: &str| desk.read(&format!("{format}/{file}"));
        let json: serde_json::Value = serde_json::from_str(&read("standings.json")).unwrap();
        assert_eq!(column(&json["standings"], "name"), NAMES);

        for file in ["standings.csv", "matches.csv"] {
            let rows = csv::Reader::from_path(desk.path(format).join(file))
                .unwrap()
                .into_records()
                .map(Result::unwrap);
            let cells: Vec<String> = rows
                .flat_map(|row| row.iter().map(str::to_owned).collect::<Vec<_>>())
                .collect();
            assert!(
                ["'=1+1", "a|b", "<b>x</b>"]
                    .iter()
                    .all(|name| cells.iter().any(|cell| cell == name))
            );
            assert!(
                !cells.iter().any(|cell| cell.starts_with(['=', '@'])),
                "{cells:?}"
            );
        }

        let markdown = read("standings.md");
        assert!(
            markdown.contains(r"| a\|b by @&NoBreak;a\|b |")
                && markdown.contains("&lt;b&gt;x&lt;/b&gt;"),
            "{markdown}"
        );
        assert!(!markdown.contains(['<', '\x1b']), "{markdown}");

        assert!(read("site/index.html").contains("&lt;b&gt;x&lt;"));
        for page in files(desk.path(format).join("site"))
            .into_iter()
            .filter(|page| !page.parent().unwrap().ends_with("data"))
        {
            let text = fs::read_to_string(&page).unwrap();
            assert!(
                !["<b>x", "<b>y", "<b>z", "<b>cup", "\x1b", "secret sauce"]
                    .iter()
                    .any(|raw| text.contains(raw)),
                "{page:?}"
            );
        }
    }
}

#[test]
fn every_link_of_the_site_leads_to_a_file_in_it() {
    let desk = Desk::new();
    desk.run(&format!(
        "tournament {BUILT_IN} --out results --games 204 --rounds 1"
    ))
    .ok();
    let site = desk.path("results/site");
    let mut watched = std::collections::HashSet::new();
    for page in files(site.clone())
        .iter()
        .filter(|page| page.extension().unwrap() == "html" && !page.ends_with("viewer.html"))
    {
        let html = fs::read_to_string(page).unwrap().replace("&#x2f;", "/");
        for link in html
            .split("href=\"")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap())
            .filter(|&link| link != "data:,")
        {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            if file.is_empty() {
                assert!(
                    fragment.contains('=') || html.contains(&format!("id=\"{fragment}\"")),
                    "{link} in {page:?}"
                );
                continue;
            }
            let data = fragment
                .strip_prefix("m=")
                .map(|rest| format!("matches/0/{}.js", rest.split('&').next().unwrap()));
            let data = data.as_deref();
            assert!(
                [Some(file), data]
                    .iter()
                    .flatten()
                    .all(|file| site.join(file).is_file()),
                "{link} in {page:?}"
            );
            watched.extend(data.map(str::to_owned));
        }
    }
    assert_eq!(watched.len(), 255);
    fs::remove_dir_all(&site).unwrap();
    desk.run(&format!(
        "tournament {BUILT_IN} --out results --games 204 --rounds 1"
    ))
    .ok();
    assert!(
        watched.iter().all(|data| site.join(data).is_file()),
        "a deleted site is made again"
    );
}

/// Plays a league of four built-in bots and `more_bots`, and returns its site's front page.
fn front_page(desk: &Desk, more_bots: &str) -> String {
    let bots = "builtin:idle builtin:random builtin:warrior@9 builtin:trader@9";
    desk.run(&format!("tournament {bots} {more_bots} --out r --games 8"))
        .ok();
    desk.read("r/site/index.html")
}

#[test]
fn the_site_shows_movement_since_the_last_run_that_changed_the_standings() {
    let desk = Desk::new();

    assert!(!front_page(&desk, "").contains("class=\"moved"));
    let later = front_page(&desk, "builtin:builder");
    assert!(
        later.contains(">new</small>") && later.contains("Down from place 1"),
        "{later}"
    );
    fs::remove_dir_all(desk.path("r/site")).unwrap();
    assert_eq!(front_page(&desk, "builtin:builder"), later);
    assert_eq!(
        desk.read("r/site/data/matches.csv"),
        desk.read("r/matches.csv")
    );
}

#[test]
fn the_snapshot_of_each_entry_is_kept() {
    let desk = Desk::new();
    enter(&desk, "a", PASSER);
    enter(&desk, "b", WALKER);
    desk.run("tournament bots --out results --games 1 --rounds 1")
        .ok()
        .prints("results/site/index.html");
    let snapshots: Vec<String> = files(desk.path("results/entries"))
        .iter()
        .map(|file| fs::read_to_string(file).unwrap())
        .collect();
    assert!(
        snapshots.contains(&PASSER.to_owned()) && snapshots.contains(&WALKER.to_owned()),
        "{snapshots:?}"
    );
}

#[test]
fn names_make_no_formula_under_either_separator_and_no_link_or_mention() {
    let desk = Desk::new();
    for (folder, name) in [("a", "x;=1+1"), ("b", "@all www.example.org #7 http://a.b")] {
        enter(&desk, folder, PASSER);
        desk.write(
            &format!("bots/{folder}/bot.toml"),
            format!("name = '{name}'"),
        );
    }
    desk.run("tournament bots --out results --games 1 --rounds 1")
        .ok();
    for file in ["standings.csv", "matches.csv"] {
        let text = desk.read(&format!("results/{file}"));
        assert!(
            text.contains("x;'=1+1")
                && !text
                    .split([',', ';'])
                    .any(|cell| cell.starts_with(['=', '@'])),
            "{text}"
        );
    }
    let markdown = desk.read("results/standings.md");
    assert!(
        !["@all", "www.e", "#7", "://"]
            .iter()
            .any(|live| markdown.contains(live)),
        "{markdown}"
    );
}

#[test]
fn each_column_of_the_standings_csv_has_the_value_of_the_same_key_in_the_json() {
    let desk = Desk::new();
    let report = desk
        .run(&format!(
            "tournament {BUILT_IN} --out r --games 4 --rounds 3 --json"
        ))
        .json();
    let mut table = csv::Reader::from_path(desk.path("r/standings.csv")).unwrap();
    let titles = table.headers().unwrap().clone();
    let rows: Vec<csv::StringRecord> = table.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 5);

    for (row, standing) in rows.iter().zip(report["standings"].as_array().unwrap()) {
        for (title, cell) in titles.iter().zip(row) {
            let expected = match standing.get(title).expect(title) {
                serde_json::Value::Null => String::new(),
                serde_json::Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            assert_eq!(cell, expected, "{title}");
        }
    }
}
