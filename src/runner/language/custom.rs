//! Reads rows: the shipped ones, and those that a contest adds or changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::{Spanned, Table, Value};

use super::{Language, Languages};
use crate::support::text::{Error, Result, Source, suggest};

const SHIPPED: &str = include_str!("languages.toml");
/// What makes a row the one that it is, and so is not taken from the row that it is `like`.
const OWN_KEYS: [&str; 8] = [
    "name",
    "aliases",
    "extensions",
    "variant_of",
    "recognise",
    "starter",
    "resident_starter",
    "signs",
];

/// Rows as tables, in the order in which they are written.
type RowTables = Vec<(String, Table)>;

/// The part of a contest's file that is about languages.
#[derive(Deserialize)]
struct LanguageKeys<T> {
    language: Option<BTreeMap<Spanned<String>, T>>,
    languages: Option<Spanned<Value>>,
}

/// A contest's `[language.ID]` tables, and the folder at which their paths start.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct WrittenRows {
    pub(super) toml: String,
    folder: PathBuf,
}

/// [`Languages`] as a folder stores them.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredLanguages {
    rows: WrittenRows,
    allowed: Option<Vec<String>>,
}

impl From<Languages> for StoredLanguages {
    fn from(languages: Languages) -> StoredLanguages {
        StoredLanguages {
            rows: (*languages.written).clone(),
            allowed: languages.allowed.map(|ids| ids.to_vec()),
        }
    }
}

impl TryFrom<StoredLanguages> for Languages {
    type Error = Error;

    fn try_from(stored: StoredLanguages) -> Result<Languages> {
        let source = Source::new("the stored languages", &stored.rows.toml);
        let languages = Languages::of_contest(&source, &stored.rows.folder)?;
        Ok(Languages {
            allowed: stored.allowed.map(Arc::from),
            ..languages
        })
    }
}

/// The rows of `languages.toml`.
pub(super) fn shipped() -> Vec<Arc<Language>> {
    let mut rows = Vec::new();
    for (id, table) in shipped_tables() {
        let row: Language = table.try_into().expect("a row is valid");
        rows.push(Arc::new(Language { id, ..row }));
    }
    rows
}

fn shipped_tables() -> RowTables {
    let written = toml::from_str(SHIPPED).expect("languages.toml is TOML");
    let mut rows = RowTables::new();
    for (id, table) in in_order(written) {
        let base = table
            .get("like")
            .and_then(|like| inherited(&rows, like.as_str()?))
            .unwrap_or_default();
        rows.push((id.into_inner(), base.into_iter().chain(table).collect()));
    }
    rows
}

/// The `rows` in the order in which their file has them.
fn in_order(rows: BTreeMap<Spanned<String>, Table>) -> Vec<(Spanned<String>, Table)> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|(id, _)| id.span().start);
    rows
}

/// The keys that a row takes from the row that it is `like`.
fn inherited(rows: &RowTables, like: &str) -> Option<Table> {
    let (_, table) = rows.iter().find(|(id, _)| id == like)?;
    Some(
        table
            .clone()
            .into_iter()
            .filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()))
            .collect(),
    )
}

impl Languages {
    /// The shipped rows under a contest's `[language.ID]` tables and its list `languages`. Paths start at `folder`.
    pub(crate) fn of_contest(source: &Source, folder: &Path) -> Result<Languages> {
        // Read as rows first, for errors that point at the key.
        source.toml::<LanguageKeys<Language>>()?;
        let written: LanguageKeys<Table> = source.toml()?;
        let mut languages = Languages::default();
        if let Some(custom) = written.language {
            let mut tables = shipped_tables();
            let mut rows = languages.rows().to_vec();
            let mut toml = String::new();
            for (id, table) in in_order(custom) {
                let row = Table::from_iter([(id.as_ref().clone(), table.clone().into())]);
                toml += &Table::from_iter([("language".to_owned(), row.into())]).to_string();
                let row = Arc::new(customise(&id, table, &mut tables, source, folder)?);
                match rows.iter().position(|old| old.id == row.id) {
                    Some(at) => rows[at] = row,
                    None => rows.insert(0, row),
                }
            }
            languages.custom = Some(rows.into());
            let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
            languages.written = Arc::new(WrittenRows { toml, folder });
        }
        if let Some(list) = written
            .languages
            .filter(|list| list.as_ref().as_str() != Some("all"))
        {
            languages.allowed = Some(languages.listed_ids(&list, source)?.into());
        }
        Ok(languages)
    }

    /// The ids of the languages that the key `languages` names, in a `list` or as a single name.
    fn listed_ids(&self, list: &Spanned<Value>, source: &Source) -> Result<Vec<String>> {
        let names = match list.as_ref() {
            Value::Array(names) if !names.is_empty() => names.as_slice(),
            single => std::slice::from_ref(single),
        };
        let mut ids = Vec::new();
        for name in names {
            let Some(name) = name.as_str() else {
                let error = source.error(list.span(), "`languages` cannot be this");
                return Err(error.help("list those that entries may use, as in [\"python\", \"java\"]; a row is written [language.NAME]"));
            };
            let Some(row) = self.by_name(name) else {
                let error =
                    source.error(list.span(), format!("there is no language called `{name}`"));
                return Err(error.help(suggest(name, self.rows().iter().map(|row| &row.id))));
            };
            ids.push(row.id.clone());
        }
        Ok(ids)
    }
}

/// The row `id` with what the contest has `written` for it. Its table joins `tables`, for later rows to be like.
fn customise(
    id: &Spanned<String>,
    written: Table,
    tables: &mut RowTables,
    source: &Source,
    folder: &Path,
) -> Result<Language> {
    let wrong = |what: &str| -> Error {
        source.error(id.span(), format!("the row `{}` {what}", id.as_ref()))
    };
    if written.contains_key("locate") {
        // Authors get this file, and a shim is asked outside the sandbox.
        return Err(wrong("cannot set `locate`").help("give the real program's path in `programs`"));
    }

    let shipped = Languages::default();
    let id = match shipped.by_name(id.as_ref()) {
        Some(row) => row.id.clone(),
        None => id.as_ref().clone(),
    };
    let mut table = match tables.iter().position(|(known, _)| *known == id) {
        Some(at) => tables.remove(at).1,
        None => Table::new(),
    };
    if let Some(like) = written.get("like").and_then(Value::as_str) {
        let Some(keys) = inherited(tables, like) else {
            return Err(
                wrong("is like no row").help(suggest(like, tables.iter().map(|(id, _)| id)))
            );
        };
        table.extend(keys);
    }
    let custom = Some(serde_json::json!(written).to_string());
    let sets_programs = written.contains_key("programs");
    merge(&mut table, written);

    let mut row: Language = table
        .clone()
        .try_into()
        .map_err(|error: toml::de::Error| wrong(error.message()))?;
    if let Some((what, help)) = row.mistake() {
        return Err(wrong(&what).help(help));
    }
    for program in &mut row.programs {
        if program.contains(['/', '\\']) {
            *program = absolute_path(folder, program);
        }
    }
    for path in &mut row.readable {
        *path = absolute_path(folder, path);
    }
    for extension in &mut row.extensions {
        *extension = extension.trim_start_matches('.').to_lowercase();
    }
    if row.name.is_empty() {
        row.name.clone_from(&id);
    }
    if sets_programs && let Some(shipped_row) = shipped.by_name(&id) {
        row.replaced.clone_from(&shipped_row.programs);
    }

    tables.push((id.clone(), table));
    Ok(Language { id, custom, ..row })
}

/// Sets the `written` keys in `table`. An inner table and the list `readable` are added to, and not replaced.
fn merge(table: &mut Table, written: Table) {
    for (key, value) in written {
        match (table.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => old.extend(new),
            (Some(Value::Array(old)), Value::Array(new)) if key == "readable" => old.extend(new),
            (_, value) => {
                table.insert(key, value);
            }
        }
    }
}

/// The full form of a `path` that starts at `folder`.
fn absolute_path(folder: &Path, path: &str) -> String {
    let full = std::path::absolute(folder.join(path)).unwrap_or_default();
    full.display().to_string()
}
