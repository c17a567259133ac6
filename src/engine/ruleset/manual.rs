//! Keeps `docs/designers/tables.md` the same as the schema.

use super::schema::{ColumnKind, TABLES, Table};
use super::settings::{Setting, Shape};
use super::stat::BUILT_IN;

fn page() -> String {
    let mut page = "# Tables\n\nEvery setting, table and column of a ruleset. [Rulesets](rulesets.md) says how to write them.\n".to_owned();
    page += &settings_section();
    page += &stats_section();
    for table in TABLES {
        page += &table_section(table);
    }
    page
}

fn settings_section() -> String {
    let mut text = "\n## rules.toml\n\nBeside `extends` and `without`:\n\n".to_owned();
    text += "| Key | Default | Meaning |\n|---|---|---|\n";
    for setting in Setting::all() {
        if BUILT_IN.iter().any(|stat| stat.setting() == setting.key) {
            continue;
        }
        let mut default = setting.default().to_string();
        if let Shape::Number { min, max, .. } = setting.shape {
            default += &format!(" ({min} to {max})");
        }
        text += &format!("| `{}` | {default} | {} |\n", setting.key, setting.about);
    }
    text
}

fn stats_section() -> String {
    let mut text =
        "\nEach built-in stat is a key too, which sets its base; that of `max_hp` is `hp`.\n\n"
            .to_owned();
    text += "| Stat | Base | Meaning |\n|---|---|---|\n";
    for stat in BUILT_IN {
        let base = format!("{} ({} to {})", stat.base, stat.min, stat.max);
        text += &format!("| `{}` | {base} | {} |\n", stat.id, stat.about);
    }
    text
}

fn table_section(table: &Table) -> String {
    let mut text = format!(
        "\n## {}\n\n{} Without a header, a row has at least {} cells.\n\n",
        table.name, table.about, table.min_cells
    );
    text += "| Column | Holds | Meaning |\n|---|---|---|\n";
    for column in table.columns {
        let holds = match column.kind {
            ColumnKind::Number { default, min, max } => {
                format!("{min} to {max}; default {default}")
            }
            other => format!("{other:?}").to_lowercase(),
        };
        text += &format!("| `{}` | {holds} | {} |\n", column.name, column.about);
    }
    text
}

#[test]
fn the_manual_lists_every_table_and_column() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/designers/tables.md");
    let page = page();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "run `UPDATE_DOCS=1 cargo test manual`"
    );
}
