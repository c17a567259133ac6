//! Reads a table file: finds its separator and its header, and gives each cell its column.

use std::ops::Range;
use std::sync::Arc;

use super::cell::strip_markup;
use super::schema::Table;
use super::sheets::{Origin, Placed, Row};
use crate::support::text::split::{self, TextCell};
use crate::support::text::{Error, Source, count, suggest};

/// The most bytes in a table file or `rules.toml`.
pub(crate) const MAX_FILE_BYTES: usize = 1 << 20;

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
    let titles = match &header {
        Some(header) => reader.titles(header),
        None => default_titles(table, &rows),
    };
    rows.into_iter()
        .filter_map(|cells| reader.row(&titles, cells))
        .collect()
}

/// The titles for a file with no header: as many of the table's columns as its first row has cells.
fn default_titles(table: &Table, rows: &[Vec<TextCell>]) -> Vec<Title> {
    let first_width = rows.first().map_or(0, Vec::len);
    let mut width = first_width.clamp(table.min_cells, table.columns.len());
    if table
        .columns
        .get(width)
        .is_some_and(|column| column.name == OPTIONAL)
    {
        width += 1;
    }
    table.columns[..width]
        .iter()
        .map(|column| Title::Column(column.name.into()))
        .collect()
}

/// What stands above one position of each row.
#[derive(PartialEq)]
enum Title {
    /// The column of this name.
    Column(String),
    /// A column of notes, or one whose title is wrong. Its cells are passed over.
    Ignored,
    /// No title at all. Its cells must be empty.
    Blank,
}

impl Title {
    fn column(&self) -> Option<&str> {
        match self {
            Title::Column(name) => Some(name),
            Title::Ignored | Title::Blank => None,
        }
    }
}

struct Reader<'a> {
    table: &'static Table,
    source: &'a Arc<Source>,
    errors: &'a mut Vec<Error>,
}

fn count_filled(row: &[TextCell]) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

/// The name of the column that a cell of the header stands for.
fn column_name(cell: &TextCell) -> String {
    let title = strip_markup(&cell.text).to_lowercase();
    if title.starts_with("name.") {
        title
    } else {
        title.split_whitespace().collect::<Vec<_>>().join("_")
    }
}

impl Reader<'_> {
    /// The header, if there is one, and the rows under it, by the separator that makes most sense of the file.
    fn layout(&self) -> (Option<Vec<TextCell>>, Vec<Vec<TextCell>>) {
        let mut best_score = 0;
        let mut best_rows = Vec::new();
        for separator in SEPARATORS {
            let mut rows = split::rows(&self.source.text, separator);
            if let Some(index) = self.find_header(&rows) {
                let header = rows.drain(..=index).next_back();
                return (header, rows);
            }

            // With no header, the separator that fills the most required cells wins.
            let mut score = 1;
            for row in &rows {
                score += count_filled(row).min(self.table.min_cells) - 1;
            }
            if score > best_score {
                best_score = score;
                best_rows = rows;
            }
        }

        // Lines of one cell at the top are captions.
        let first_record = best_rows.iter().position(|row| count_filled(row) > 1);
        (None, best_rows.split_off(first_record.unwrap_or(0)))
    }

    /// The index of the header. What stands above it is a caption, as long as it is too short to be a record.
    fn find_header(&self, rows: &[Vec<TextCell>]) -> Option<usize> {
        for (index, row) in rows.iter().enumerate() {
            if self.is_header(row) {
                return Some(index);
            }
            if count_filled(row) >= self.table.min_cells.max(3) {
                return None;
            }
        }
        None
    }

    /// Whether at least two cells and half of them name columns, or all do and the first is the key.
    fn is_header(&self, row: &[TextCell]) -> bool {
        let filled = count_filled(row);
        let known = row
            .iter()
            .filter_map(|cell| self.table.column(&column_name(cell)))
            .count();
        (known >= 2 && known * 2 >= filled)
            || (known == filled && column_name(&row[0]) == self.table.key())
    }

    /// Reads the `header`, and reports the titles that are wrong or missing.
    fn titles(&mut self, header: &[TextCell]) -> Vec<Title> {
        let mut titles = Vec::new();
        for cell in header {
            let title = self.title(cell, &titles);
            titles.push(title);
        }

        let key = self.table.key();
        if !titles.contains(&Title::Column(key.to_owned())) {
            let message = format!("the header has no column `{key}`");
            self.report(&header[0], message, "add it: it says which row is which");
        }
        titles
    }

    /// Reads one `cell` of the header, which follows the `earlier` titles.
    fn title(&mut self, cell: &TextCell, earlier: &[Title]) -> Title {
        let name = column_name(cell);
        if name.is_empty() {
            return Title::Blank;
        }
        if IGNORED.contains(&name.as_str()) {
            return Title::Ignored;
        }
        if self.table.column(&name).is_none() {
            let known = self.table.columns.iter().map(|column| column.name);
            let message = format!("the table `{}` has no column `{name}`", self.table.name);
            self.report(cell, message, &suggest(&name, known.chain(["notes"])));
            return Title::Ignored;
        }
        if earlier.contains(&Title::Column(name.clone())) {
            let message = format!("the column `{name}` appears twice");
            self.report(cell, message, "keep one of them");
            return Title::Ignored;
        }
        Title::Column(name)
    }

    fn report(&mut self, cell: &TextCell, message: String, help: &str) {
        let error = self.source.error(cell.span.clone(), message);
        self.errors.push(error.help(help));
    }

    /// Gives each of `cells` its column. A row that has no cell for the key is dropped.
    fn row(&mut self, titles: &[Title], cells: Vec<TextCell>) -> Option<Row> {
        let mut row = Row::default();
        if let Some(error) = self.width_error(titles, &cells) {
            self.errors.push(error);
            row.broken = true;
        }

        let key = self.table.key();
        for (title, cell) in titles.iter().zip(cells) {
            // Of a broken row only the key is kept, so that what refers to it is not reported as well.
            if let Some(name) = title.column()
                && (!row.broken || name == key)
            {
                let place = Origin::new(self.source, cell.span);
                let value = cell.text;
                row.cells.insert(name.to_owned(), Placed { value, place });
            }
        }
        if row.cells.contains_key(key) {
            Some(row)
        } else {
            None
        }
    }

    /// The error for a row that has a cell under no title, or too few cells.
    fn width_error(&self, titles: &[Title], cells: &[TextCell]) -> Option<Error> {
        for (index, cell) in cells.iter().enumerate() {
            let has_no_column = titles.get(index).is_none_or(|title| *title == Title::Blank);
            if has_no_column && !cell.text.is_empty() {
                let error = self.wrong_width(titles, cells, cell.span.clone());
                let help = "put quotes around a cell that holds the separator";
                return Some(error.label("this cell has no column").help(help));
            }
        }

        let last_required = titles
            .iter()
            .rposition(|title| title.column().is_some_and(|name| name != OPTIONAL))?;
        if cells.len() > last_required {
            return None;
        }
        let whole_row = cells[0].span.start..cells[cells.len() - 1].span.end;
        let error = self.wrong_width(titles, cells, whole_row);
        Some(error.label("a cell is missing").help("write - for nothing"))
    }

    /// An error at `span` that sets the number of `cells` beside the columns.
    fn wrong_width(&self, titles: &[Title], cells: &[TextCell], span: Range<usize>) -> Error {
        let columns: Vec<&str> = titles.iter().filter_map(Title::column).collect();
        let message = format!(
            "this row has {}, and the table has {}",
            count(cells.len(), "cell"),
            columns.len()
        );
        let help = format!("the columns are {}", columns.join(", "));
        self.source.error(span, message).help(help)
    }
}
