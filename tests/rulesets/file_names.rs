//! Which files of a ruleset's folder are read as tables.

use crate::common::Desk;

const DEAR_SPEAR: &str = "id,price\nspear,999\n";

/// A desk with a ruleset `mine` that extends `loot` and has these `files`.
fn ruleset_with(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("mine/rules.toml", "extends = \"loot\"\n");
    for (name, text) in files {
        desk.write(&format!("mine/{name}"), text);
    }
    desk
}

/// The price of a spear in a match, and what the match wrote to standard error.
fn spear_price_and_stderr(desk: &Desk) -> (String, String) {
    let run = desk
        .run("match builtin:idle builtin:idle --rules mine --rounds 1 --replay r.jsonl")
        .ok();
    let header = desk.records("r.jsonl").swap_remove(0);
    let spear = header["rules"]["tables"]["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["id"] == "spear");
    (
        spear.unwrap()["price"].as_str().unwrap().to_owned(),
        run.stderr,
    )
}

#[test]
fn a_table_is_read_under_the_name_that_an_export_or_a_download_gives_it() {
    let names = [
        "items - Sheet1.csv",
        "items (1).csv",
        "items.csv.txt",
        "Items - Tabellenblatt1 (2).CSV",
        "items - Лист1.tsv",
        "items-Table 1.csv",
        "items(Sheet1).csv",
        "items.xlsx - Sheet1.csv",
        "Loot game - items.csv",
        "Copy of items.csv",
        "items - Copy.txt",
    ];
    for name in names {
        let (price, stderr) = spear_price_and_stderr(&ruleset_with(&[(name, DEAR_SPEAR)]));
        assert!(
            price == "999" && !stderr.contains("warning"),
            "{name}: {price} {stderr}"
        );
    }
}

#[test]
fn an_export_that_cannot_be_read_is_an_error_wherever_the_ruleset_is_used() {
    let cases: [(&[_], &str); 3] = [
        (
            &[
                ("items (1).csv", DEAR_SPEAR),
                ("items.csv", "id,price\nspear,5\n"),
            ],
            "mine/items.csv both hold",
        ),
        (
            &[("items (1).csv", DEAR_SPEAR), ("items (2).csv", DEAR_SPEAR)],
            "items (2).csv both hold",
        ),
        (
            &[("items - Sheet1.csv", "id,price\nspear,dear\n")],
            "items - Sheet1.csv:2:7",
        ),
    ];
    let commands = [
        "rules check mine",
        "rules init copy --from mine",
        "match builtin:idle builtin:idle --rules mine",
        "balance --rules mine --games 1",
        "tournament builtin:idle builtin:warrior --rules mine --out out",
    ];
    for (files, complaint) in cases {
        let desk = ruleset_with(files);
        for command in commands {
            desk.run(command)
                .exits(2)
                .complains(complaint)
                .complains("help: ");
        }
        assert!(!desk.path("out").exists() && !desk.path("copy").exists());
    }
}

#[test]
fn the_check_names_other_files_that_look_like_tables() {
    let strays = [
        "old items.txt",
        "weapons.csv",
        "items - ideas.csv",
        "my game.xlsx",
    ];
    let others = ["README.md", "items.txt.bak", "._items.csv", "~$items.xlsx"];
    let files = [strays, others]
        .map(|names| names.map(|name| (name, DEAR_SPEAR)))
        .concat();
    let desk = ruleset_with(&files);
    let stderr = desk.run("rules check mine").ok().stderr;
    assert!(
        strays
            .iter()
            .all(|name| stderr.contains(&format!("{name} is not read"))),
        "{stderr}"
    );
    assert_eq!(stderr.lines().count(), strays.len());
    let (price, _) = spear_price_and_stderr(&desk);
    assert_eq!(price, "20");
}
