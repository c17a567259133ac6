//! Reads a table file: finds its separator and its header, and gives each cell its column.

use std::sync::Arc;

use super::cell::unmarked;
use super::schema::Table;
use super::sheets::{Origin, Placed, Row};
use crate::support::text::split::{self, TextCell};
use crate::support::text::{Error, Source, count, suggest};

/// The most bytes in a table file or `rules.toml`.
pub(crate) const LARGEST_FILE: usize = 1 << 20;

const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];
/// Columns for the designer's own use.
const IGNORED: [&str; 4] = ["note", "notes", "comment", "comments"];
/// The one column that a row may leave off.
const OPTIONAL: &str = "options";

/// The rows of `source`, their cells still as written.
pub(super) fn read(table: &'static Table, source: Source, errors: &mut Vec<Error>) -> Vec<Row> {
    let source = Arc::new(source);
    let mut reader = Reader {
        table,
        source: &source,
        errors,
    };
    let (header, rows) = reader.layout();
    let columns = match &header {
        Some(header) => reader.titles(header),
        None => {
            let width = rows
                .first()
                .map_or(0, Vec::len)
                .clamp(table.least, table.columns.len());
            let optional = table
                .columns
                .get(width)
                .is_some_and(|column| column.name == OPTIONAL);
            table.columns[..width + usize::from(optional)]
                .iter()
                .map(|column| Title::Of(column.name.into()))
                .collect()
        }
    };
    rows.into_iter()
        .filter_map(|cells| reader.row(&columns, cells))
        .collect()
}

#[derive(PartialEq)]
enum Title {
    Of(String),
    Ignored,
    Blank,
}

struct Reader<'a> {
    table: &'static Table,
    source: &'a Arc<Source>,
    errors: &'a mut Vec<Error>,
}

fn filled(row: &[TextCell]) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

fn title(cell: &TextCell) -> String {
    let title = unmarked(&cell.text).to_lowercase();
    if title.starts_with("name.") {
        title
    } else {
        title.split_whitespace().collect::<Vec<_>>().join("_")
    }
}

impl Reader<'_> {
    /// The header, if there is one, and the rows under it, by the separator that makes most sense of the file.
    fn layout(&self) -> (Option<Vec<TextCell>>, Vec<Vec<TextCell>>) {
        let least = self.table.least;
        let mut best = (0, Vec::new());
        for separator in SEPARATORS {
            let mut rows = split::rows(&self.source.text, separator);
            let is_header = |row: &Vec<TextCell>| {
                let known = row
                    .iter()
                    .filter(|cell| self.table.column(&title(cell)).is_some())
                    .count();
                (known >= 2 && known * 2 >= filled(row))
                    || (known == filled(row) && title(&row[0]) == self.table.key())
            };
            // What stands above a header is a title, as long as it is too short to be a record.
            let start = rows
                .iter()
                .position(|row| is_header(row) || filled(row) >= least.max(3));
            if let Some(start) = start.filter(|&start| is_header(&rows[start])) {
                let header = rows.drain(..=start).next_back();
                return (header, rows);
            }
            let score = 1 + rows
                .iter()
                .map(|row| filled(row).min(least) - 1)
                .sum::<usize>();
            if score > best.0 {
                best = (score, rows);
            }
        }
        let mut rows = best.1;
        let titles = rows.iter().position(|row| filled(row) > 1).unwrap_or(0);
        (None, rows.split_off(titles))
    }

    fn titles(&mut self, header: &[TextCell]) -> Vec<Title> {
        let mut titles = Vec::new();
        for cell in header {
            let name = title(cell);
            let mut refuse = |message: String, help: String| {
                self.errors
                    .push(self.source.error(cell.span.clone(), message).help(help));
                Title::Ignored
            };
            titles.push(if name.is_empty() {
                Title::Blank
            } else if IGNORED.contains(&name.as_str()) {
                Title::Ignored
            } else if self.table.column(&name).is_none() {
                let known = self
                    .table
                    .columns
                    .iter()
                    .map(|column| column.name)
                    .chain(["notes"]);
                refuse(
                    format!("the table `{}` has no column `{name}`", self.table.name),
                    suggest(&name, known),
                )
            } else if titles.contains(&Title::Of(name.clone())) {
                refuse(
                    format!("the column `{name}` appears twice"),
                    "keep one of them".to_owned(),
                )
            } else {
                Title::Of(name)
            });
        }
        let key = self.table.key();
        if !titles.contains(&Title::Of(key.to_owned())) {
            let error = self.source.error(
                header[0].span.clone(),
                format!("the header has no column `{key}`"),
            );
            self.errors
                .push(error.help("add it: it says which row is which"));
        }
        titles
    }

    fn row(&mut self, titles: &[Title], cells: Vec<TextCell>) -> Option<Row> {
        let needed = |title: &Title| matches!(title, Title::Of(name) if name != OPTIONAL);
        let least = titles.iter().rposition(needed).map_or(0, |last| last + 1);
        let stray = |index: usize| titles.get(index).is_none_or(|title| *title == Title::Blank);
        let extra = cells
            .iter()
            .enumerate()
            .find(|(index, cell)| stray(*index) && !cell.text.is_empty());
        let names = || {
            titles.iter().filter_map(|title| {
                if let Title::Of(name) = title {
                    Some(&**name)
                } else {
                    None
                }
            })
        };
        let wrong = if let Some((_, cell)) = extra {
            Some((
                cell.span.clone(),
                "this cell has no column",
                "put quotes around a cell that holds the separator",
            ))
        } else if cells.len() < least {
            Some((
                cells[0].span.start..cells[cells.len() - 1].span.end,
                "a cell is missing",
                "write - for nothing",
            ))
        } else {
            None
        };
        let mut row = Row {
            broken: wrong.is_some(),
            ..Row::default()
        };
        if let Some((span, label, help)) = wrong {
            let message = format!(
                "this row has {}, and the table has {}",
                count(cells.len(), "cell"),
                names().count()
            );
            let columns = format!("the columns are {}", names().collect::<Vec<_>>().join(", "));
            self.errors.push(
                self.source
                    .error(span, message)
                    .label(label)
                    .help(columns)
                    .help(help),
            );
        }
        for (title, cell) in titles.iter().zip(cells) {
            // Of a broken row only the key is kept, so that what refers to it is not reported as well.
            if let Title::Of(name) = title
                && (!row.broken || name == self.table.key())
            {
                row.cells.insert(
                    name.clone(),
                    Placed {
                        value: cell.text,
                        place: Origin::new(self.source, cell.span),
                    },
                );
            }
        }
        row.cells.contains_key(self.table.key()).then_some(row)
    }
}
