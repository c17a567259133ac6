//! Keeps `docs/designers/tables.md` the same as the schema.

use std::fmt::Write;

use super::schema::{ColumnKind, TABLES};
use super::settings::{Setting, Shape};
use super::stat::BUILT_IN;

fn page() -> Result<String, std::fmt::Error> {
    let mut page =
        "# Tables\n\nEvery setting, table and column of a ruleset. [Rulesets](rulesets.md) says how to write them.\n\n\
                    ## rules.toml\n\nBeside `extends` and `without`:\n\n| Key | Default | Meaning |\n|---|---|---|\n"
            .to_owned();
    let is_stat = |setting: &Setting| BUILT_IN.iter().any(|stat| stat.setting() == setting.key);
    for setting in Setting::all().filter(|setting| !is_stat(setting)) {
        let range = if let Shape::Number { min, max, .. } = setting.shape {
            format!(" ({min} to {max})")
        } else {
            String::new()
        };
        writeln!(
            page,
            "| `{}` | {}{range} | {} |",
            setting.key,
            setting.default(),
            setting.about
        )?;
    }
    page += "\nEach built-in stat is a key too, which sets its base; that of `max_hp` is `hp`.\n\n| Stat | Base | Meaning |\n|---|---|---|\n";
    for stat in BUILT_IN {
        writeln!(
            page,
            "| `{}` | {} ({} to {}) | {} |",
            stat.id, stat.base, stat.min, stat.max, stat.about
        )?;
    }
    for table in TABLES {
        writeln!(
            page,
            "\n## {}\n\n{} Without a header, a row has at least {} cells.\n",
            table.name, table.about, table.least
        )?;
        page += "| Column | Holds | Meaning |\n|---|---|---|\n";
        for column in table.columns {
            let holds = match column.kind {
                ColumnKind::Number { default, min, max } => {
                    format!("{min} to {max}; default {default}")
                }
                other => format!("{other:?}").to_lowercase(),
            };
            writeln!(page, "| `{}` | {holds} | {} |", column.name, column.about)?;
        }
    }
    Ok(page)
}

#[test]
fn the_manual_lists_every_table_and_column() {
    let (path, page) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/docs/designers/tables.md"),
        page().unwrap(),
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "run `UPDATE_DOCS=1 cargo test manual`"
    );
}
