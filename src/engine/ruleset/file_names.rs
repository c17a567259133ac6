//! Which table a file is for, going by its name.

use super::schema::{TABLES, Table};

const EXTENSIONS: [&str; 5] = ["txt", "csv", "tsv", "md", "psv"];
const SPREADSHEETS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];
/// What spreadsheets call a new sheet, and what file managers call a copy.
const ADDED_WORDS: &str = "sheet table tabelle tabellenblatt hoja tabla feuille feuil tableau foglio planilha página blad \
                           arkusz лист аркуш シート 工作表 copy of kopie copia copie cópia копие копия export";

pub(super) enum FileName {
    /// Such as `items.csv`.
    Plain(&'static Table),
    /// As an export, a download or an editor leaves it, such as `items - Sheet1.csv`.
    Exported(&'static Table),
    /// Such as `items.xlsx`.
    Spreadsheet(&'static Table),
    /// Such as `itmes.txt`.
    Misspelt(&'static Table),
    /// What may well be a table, but is named as none, such as `weapons.csv` or `old items.txt`.
    Stray,
    Unrelated,
}

impl FileName {
    pub(super) fn of(file: &str) -> FileName {
        let lower = file.to_lowercase();
        let (stem, extension) = lower.rsplit_once('.').unwrap_or((&lower, "txt"));
        let is_text = EXTENSIONS.contains(&extension);
        let is_spreadsheet = SPREADSHEETS.contains(&extension);
        let alike = TABLES
            .iter()
            .find(|table| strsim::osa_distance(table.name, stem) <= 1);
        match (Table::named(stem), alike) {
            (Some(table), _) if is_text => return FileName::Plain(table),
            (Some(table), _) if is_spreadsheet => return FileName::Spreadsheet(table),
            (None, Some(table)) if is_text && stem != "maps" => return FileName::Misspelt(table),
            _ => {}
        }
        // Editors and file systems keep their own files beside the user's.
        if lower.starts_with(['.', '~']) {
            return FileName::Unrelated;
        }
        let names_a_table = words(stem).any(|word| Table::named(word).is_some());
        match exported(stem) {
            Some(table) if is_text => FileName::Exported(table),
            _ if is_spreadsheet || extension.ends_with("sv") || (is_text && names_a_table) => {
                FileName::Stray
            }
            _ => FileName::Unrelated,
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
}

/// The table that `stem` names, if all else in it is what programs add, or is a workbook's name before ` - `.
fn exported(stem: &str) -> Option<&'static Table> {
    let is_added = |word: &&str| {
        ADDED_WORDS
            .split(' ')
            .chain(EXTENSIONS)
            .chain(SPREADSHEETS)
            .any(|added| added == *word)
    };
    let sheet = stem
        .rsplit(" - ")
        .find(|part| !words(part).all(|word| is_added(&word)))?;
    let mut own = words(sheet).filter(|word| !is_added(word));
    own.next()
        .filter(|_| own.next().is_none())
        .and_then(Table::named)
}
