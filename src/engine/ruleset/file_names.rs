//! Which table a file is for, going by its name.

use super::schema::{TABLES, Table};

const EXTENSIONS: [&str; 5] = ["txt", "csv", "tsv", "md", "psv"];
const SPREADSHEETS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];
/// What spreadsheets call a new sheet, and what file managers call a copy.
const ADDED_WORDS: &str = "sheet table tabelle tabellenblatt hoja tabla feuille feuil tableau foglio planilha página blad \
                           arkusz лист аркуш シート 工作表 copy of kopie copia copie cópia копие копия export";

/// What the name of a file in a ruleset's folder says of it.
pub(super) enum FileName {
    /// A table under its own name, such as `items.csv`.
    Plain(&'static Table),
    /// A table under a name that an export, a download or an editor gave it, such as `items - Sheet1.csv`.
    Exported(&'static Table),
    /// A table in a format that cannot be read, such as `items.xlsx`.
    Spreadsheet(&'static Table),
    /// A name that is one slip away from a table's, such as `itmes.txt`.
    Misspelt(&'static Table),
    /// A file that may well be a table but is named as none, such as `weapons.csv` or `old items.txt`.
    Stray,
    Unrelated,
}

impl FileName {
    pub(super) fn of(file: &str) -> FileName {
        let lower = file.to_lowercase();
        let (stem, extension) = lower.rsplit_once('.').unwrap_or((&lower, "txt"));
        let is_text = EXTENSIONS.contains(&extension);
        let is_spreadsheet = SPREADSHEETS.contains(&extension);
        let similar = TABLES
            .iter()
            .find(|table| strsim::osa_distance(table.name, stem) <= 1);
        match (Table::named(stem), similar) {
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
        match exported_table(stem) {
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
fn exported_table(stem: &str) -> Option<&'static Table> {
    let sheet = stem
        .rsplit(" - ")
        .find(|part| !words(part).all(is_added_word))?;
    let own_words: Vec<&str> = words(sheet).filter(|word| !is_added_word(word)).collect();
    match own_words[..] {
        [name] => Table::named(name),
        _ => None,
    }
}

/// Whether `word` is one that programs add to a file's name.
fn is_added_word(word: &str) -> bool {
    ADDED_WORDS
        .split(' ')
        .chain(EXTENSIONS)
        .chain(SPREADSHEETS)
        .any(|added| added == word)
}
