//! Writes a ruleset out as a folder to edit.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::folder::SETTINGS_FILE;
use super::schema::{TABLES, Table};
use super::settings::{Setting, Value};
use super::sheets::{Row, Sheets};
use crate::support::files;
use crate::support::text::{Error, Result};

/// Writes every setting and table of `sheets` into `folder`, which must be empty or new. Returns the files' names.
pub(super) fn write(sheets: &Sheets, folder: &Path) -> Result<Vec<String>> {
    if files::inside(folder).next().is_some() {
        return Err(
            Error::new(format!("{} is not empty", folder.display())).help("name a new folder")
        );
    }
    files::make_folder(folder)?;
    let tables = TABLES.iter().filter(|table| !sheets.rows(table).is_empty());
    let tables = tables.map(|table| {
        (
            format!("{}.txt", table.name),
            table_text(table, sheets.rows(table)),
        )
    });
    let texts = [(SETTINGS_FILE.to_owned(), settings_text(sheets))]
        .into_iter()
        .chain(tables);
    texts
        .map(|(name, text)| files::write(&folder.join(&name), text).map(|()| name))
        .collect()
}

fn settings_text(sheets: &Sheets) -> String {
    let mut text =
        "# After an edit, `scriptbot rules check` on this folder lists every mistake.\n".to_owned();
    for setting in Setting::all() {
        let value = match sheets.setting(setting.key) {
            Value::Number(number) => toml::Value::from(number),
            Value::Text(word) => word.into(),
            Value::List(words) => words.into(),
        };
        let _ = write!(text, "\n# {}\n{} = {value}\n", setting.about, setting.key);
    }
    text
}

fn table_text(table: &Table, rows: &[Row]) -> String {
    let mut text = format!("# {}\n#\n", table.about);
    for column in table.columns {
        let _ = writeln!(text, "# {}: {}", column.name, column.about);
    }
    let used: BTreeSet<&str> = rows
        .iter()
        .flat_map(|row| row.cells.keys())
        .map(String::as_str)
        .collect();
    let basic = table.columns[..table.least]
        .iter()
        .map(|column| column.name);
    let further = table.columns[table.least..]
        .iter()
        .map(|column| column.name)
        .filter(|name| used.contains(name));
    let titles: Vec<&str> = basic
        .chain(further)
        .chain(used.iter().copied().filter(|name| name.contains('.')))
        .collect();
    let cell = |row: &Row, title: &str| match row.text(title).unwrap_or("-") {
        text if text.contains(['|', '"', '“']) => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text.to_owned(),
    };
    let mut lines = vec![
        titles
            .iter()
            .map(|&title| title.to_owned())
            .collect::<Vec<_>>(),
    ];
    lines.extend(
        rows.iter()
            .map(|row| titles.iter().map(|title| cell(row, title)).collect()),
    );
    let widths: Vec<usize> = (0..titles.len())
        .map(|at| lines.iter().map(|line| line[at].width()).max().unwrap_or(0))
        .collect();
    for line in lines {
        let cells = line
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width())));
        let _ = write!(
            text,
            "\n{}",
            cells.collect::<Vec<_>>().join(" | ").trim_end()
        );
    }
    text + "\n"
}
