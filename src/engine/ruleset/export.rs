//! Writes a ruleset out as a folder to edit.

use std::collections::BTreeSet;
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

    files::write(&folder.join(SETTINGS_FILE), settings_text(sheets))?;
    let mut names = vec![SETTINGS_FILE.to_owned()];
    for table in TABLES {
        let rows = sheets.rows(table);
        if !rows.is_empty() {
            let name = format!("{}.txt", table.name);
            files::write(&folder.join(&name), table_text(table, rows))?;
            names.push(name);
        }
    }
    Ok(names)
}

/// The text of `rules.toml`, with a comment above each setting.
fn settings_text(sheets: &Sheets) -> String {
    let mut text =
        "# After an edit, `scriptbot rules check` on this folder lists every mistake.\n".to_owned();
    for setting in Setting::all() {
        let value = match sheets.setting(setting.key) {
            Value::Number(number) => toml::Value::from(number),
            Value::Text(word) => word.into(),
            Value::List(words) => words.into(),
        };
        text += &format!("\n# {}\n{} = {value}\n", setting.about, setting.key);
    }
    text
}

/// The text of a table's file: comments that explain every column, a header, and the rows.
fn table_text(table: &Table, rows: &[Row]) -> String {
    let mut text = format!("# {}\n#\n", table.about);
    for column in table.columns {
        text += &format!("# {}: {}\n", column.name, column.about);
    }

    let titles = column_titles(table, rows);
    let mut lines: Vec<Vec<String>> = Vec::new();
    lines.push(titles.iter().map(|&title| title.to_owned()).collect());
    for row in rows {
        lines.push(titles.iter().map(|title| cell_text(row, title)).collect());
    }
    text + "\n" + &align(&lines)
}

/// The columns to write: the required ones, the others that some row uses, and then the names in other languages.
fn column_titles<'a>(table: &Table, rows: &'a [Row]) -> Vec<&'a str> {
    let used: BTreeSet<&str> = rows
        .iter()
        .flat_map(|row| row.cells.keys())
        .map(String::as_str)
        .collect();
    let mut titles = Vec::new();
    for (index, column) in table.columns.iter().enumerate() {
        if index < table.min_cells || used.contains(column.name) {
            titles.push(column.name);
        }
    }
    titles.extend(used.into_iter().filter(|name| name.contains('.')));
    titles
}

/// A cell as it is written, in quotes if it holds the separator or a quote.
fn cell_text(row: &Row, column: &str) -> String {
    let text = row.text(column).unwrap_or("-");
    if text.contains(['|', '"', '“']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}

/// Joins the cells of each line with `|`, padded so that the columns line up.
fn align(lines: &[Vec<String>]) -> String {
    let mut widths = vec![0; lines[0].len()];
    for line in lines {
        for (width, cell) in widths.iter_mut().zip(line) {
            *width = cell.width().max(*width);
        }
    }

    let mut text = String::new();
    for line in lines {
        let mut padded = Vec::new();
        for (cell, width) in line.iter().zip(&widths) {
            padded.push(format!("{cell}{}", " ".repeat(width - cell.width())));
        }
        text += padded.join(" | ").trim_end();
        text += "\n";
    }
    text
}
