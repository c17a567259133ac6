//! Reads a ruleset's folder, on disk or embedded, over the rulesets that it extends.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::Dir;
use toml::Spanned;

use super::schema::{TABLES, Table};
use super::settings::Value;
use super::sheets::{Origin, Placed, Sheets};
use super::table::{self, LARGEST_FILE};
use crate::assets;
use crate::text::{Error, IoContext, Result, Source, suggest};

pub(super) const SETTINGS_FILE: &str = "rules.toml";
/// The ruleset that is extended when none is named.
const ROOT: &str = "classic";
const EXTENSIONS: [&str; 5] = ["txt", "csv", "tsv", "md", "psv"];
const SPREADSHEETS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];
const LONGEST_CHAIN: usize = 16;

pub(super) enum RulesFolder {
    Shipped(&'static Dir<'static>),
    OnDisk(PathBuf),
}

impl RulesFolder {
    /// A [reserved](assets::is_reserved) name wins over a folder of that name, which `./name` reaches.
    pub(super) fn find(name: &str, beside: &Path) -> Result<RulesFolder, (String, String)> {
        let is_own = !assets::is_reserved(name) && beside.join(name).join(SETTINGS_FILE).is_file();
        if let Some(shipped) = assets::RULES.dirs().find(|folder| folder.path().as_os_str() == name && !is_own) {
            return Ok(RulesFolder::Shipped(shipped));
        }
        let mut path = beside.join(name);
        if path.ends_with(SETTINGS_FILE) {
            path.set_file_name(".");
        }
        if path.join(SETTINGS_FILE).is_file() {
            Ok(RulesFolder::OnDisk(path))
        } else if path.exists() {
            let help = "a ruleset is a folder with that file; `scriptbot rules init DIR` writes one";
            Err((format!("{} has no {SETTINGS_FILE}", path.display()), help.to_owned()))
        } else {
            Err((format!("no ruleset or folder is called `{name}`"), suggest(name, assets::names(&assets::RULES))))
        }
    }

    /// The folder's settings and tables, laid over those of the rulesets that it extends.
    pub(super) fn read(&self, errors: &mut Vec<Error>) -> Result<Sheets> {
        self.read_over(0, errors)
    }

    fn read_over(&self, depth: usize, errors: &mut Vec<Error>) -> Result<Sheets> {
        let source = Arc::new(self.file(SETTINGS_FILE)?);
        let written: BTreeMap<Spanned<String>, Spanned<Value>> = source.toml()?;
        let mut settings: BTreeMap<String, Placed<Value>> = BTreeMap::new();
        for (key, value) in written {
            let place = Origin::new(&source, key.span().start..value.span().end);
            settings
                .insert(key.get_ref().to_lowercase().replace('-', "_"), Placed { value: value.into_inner(), place });
        }
        let mut sheets = match self.parent(settings.remove("extends"), depth)? {
            Some(parent) => parent.read_over(depth + 1, errors)?,
            None => Sheets::default(),
        };
        if let Some(Placed { value, place }) = settings.remove("without") {
            for path in value.to_string().to_lowercase().split_terminator(',').filter(|path| !sheets.remove(path)) {
                let error = place.error(format!("the extended ruleset has no `{path}`"));
                errors.push(error.help("name a table and an id, as in without = [\"items.mace\"]"));
            }
        }
        if let (RulesFolder::OnDisk(path), Some(Placed { value: Value::Text(map), .. })) =
            (self, settings.get_mut("map"))
            && path.join(&map).is_file()
        {
            *map = path.join(&map).display().to_string();
        }
        sheets.name = self.name();
        sheets.settings.extend(settings);
        for (table, file) in self.tables(errors)? {
            match self.file(&file) {
                Ok(source) => sheets.overlay(table, table::read(table, source, errors)),
                Err(error) => errors.push(error),
            }
        }
        Ok(sheets)
    }

    fn parent(&self, extends: Option<Placed<Value>>, depth: usize) -> Result<Option<RulesFolder>> {
        if matches!(self, RulesFolder::Shipped(_)) && self.name() == ROOT {
            return Ok(None);
        }
        let (name, place) =
            extends.map_or((ROOT.to_owned(), Origin::default()), |set| (set.value.to_string(), set.place));
        if depth >= LONGEST_CHAIN {
            let message = format!("rulesets extend each other in a cycle, or more than {LONGEST_CHAIN} deep");
            return Err(place.error(message).help("let one of them extend a shipped ruleset"));
        }
        let beside = match self {
            RulesFolder::OnDisk(path) => path,
            RulesFolder::Shipped(_) => Path::new(""),
        };
        RulesFolder::find(&name, beside).map(Some).map_err(|(message, help)| place.error(message).help(help))
    }

    /// Each table that has a file here, and that file's name.
    fn tables(&self, errors: &mut Vec<Error>) -> Result<Vec<(&'static Table, String)>> {
        let mut found: Vec<(&'static Table, String)> = Vec::new();
        let mut unread = Vec::new();
        for file in self.files()? {
            let lower = file.to_lowercase();
            let (stem, extension) = lower.rsplit_once('.').unwrap_or((&lower, "txt"));
            let alike = TABLES.iter().find(|table| strsim::osa_distance(table.name, stem) <= 1);
            let path = self.path_of(&file);
            match (Table::named(stem), alike) {
                (Some(table), _) if SPREADSHEETS.contains(&extension) => unread.push((table, path)),
                _ if !EXTENSIONS.contains(&extension) || stem == "maps" => {}
                (Some(table), _) => match found.iter().find(|(other, _)| other.name == table.name) {
                    Some((_, first)) => errors.push(
                        Error::new(format!("{path} and {first} both hold the table `{stem}`"))
                            .help("keep one, and move the other out of the folder"),
                    ),
                    None => found.push((table, file)),
                },
                (None, Some(table)) => errors.push(
                    Error::new(format!("{path} is named like no table"))
                        .help(format!("did you mean {}.{extension}?", table.name)),
                ),
                (None, None) => {}
            }
        }
        for (table, path) in unread.iter().filter(|(table, _)| found.iter().all(|(read, _)| read.name != table.name)) {
            errors.push(Error::new(format!("{path} is not text")).help(format!("export it as {}.csv", table.name)));
        }
        Ok(found)
    }

    fn name(&self) -> String {
        let path = match self {
            RulesFolder::Shipped(folder) => folder.path().to_owned(),
            RulesFolder::OnDisk(path) => path.canonicalize().unwrap_or_else(|_| path.clone()),
        };
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn path_of(&self, file: &str) -> String {
        match self {
            RulesFolder::Shipped(folder) => folder.path().join(file).display().to_string(),
            RulesFolder::OnDisk(path) => path.join(file).display().to_string(),
        }
    }

    fn files(&self) -> Result<Vec<String>> {
        let paths: Vec<PathBuf> = match self {
            RulesFolder::Shipped(folder) => folder.files().map(|file| file.path().to_owned()).collect(),
            RulesFolder::OnDisk(path) => {
                let entries = fs::read_dir(path).cannot(|| format!("read {}", path.display()))?;
                entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect()
            }
        };
        let mut names: Vec<String> =
            paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
        names.sort();
        Ok(names)
    }

    fn file(&self, name: &str) -> Result<Source> {
        match self {
            RulesFolder::OnDisk(path) => Source::read(&path.join(name), LARGEST_FILE),
            RulesFolder::Shipped(folder) => {
                let file = folder.get_file(folder.path().join(name)).expect("a shipped ruleset has the file");
                Source::decode(self.path_of(name), file.contents())
            }
        }
    }
}
