//! Reads a ruleset's folder, on disk or embedded, over the rulesets that it extends.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::Dir;
use toml::Spanned;

use super::file_names::FileName;
use super::layers::{Exports, Layer, Layers, TableFile};
use super::mistake::Mistake;
use super::schema::Table;
use super::settings::Value;
use super::sheets::{Origin, Placed};
use super::table::{self, MAX_FILE_BYTES};
use crate::support::assets;
use crate::support::text::{Error, IoContext, Result, Source, suggest};

pub(super) const SETTINGS_FILE: &str = "rules.toml";
/// The ruleset that is extended when none is named.
const ROOT: &str = "classic";
/// The longest chain of rulesets that extend each other.
const MAX_DEPTH: usize = 16;

pub(super) enum RulesFolder {
    Shipped(&'static Dir<'static>),
    OnDisk(PathBuf),
}

impl RulesFolder {
    /// The ruleset called `name`, where a path is taken from the folder `beside`. The user's own ruleset
    /// comes before a shipped one of the same name.
    pub(super) fn find(name: &str, beside: &Path) -> Result<RulesFolder, Mistake> {
        let is_own = beside.join(name).join(SETTINGS_FILE).is_file();
        let shipped_name = assets::builtin_name(name).unwrap_or(name);
        if !is_own
            && let Some(shipped) = assets::RULES
                .dirs()
                .find(|folder| folder.path().as_os_str() == shipped_name)
        {
            return Ok(RulesFolder::Shipped(shipped));
        }

        let mut path = beside.join(name);
        if path.ends_with(SETTINGS_FILE) {
            path.set_file_name(".");
        }
        if path.join(SETTINGS_FILE).is_file() {
            Ok(RulesFolder::OnDisk(path))
        } else if path.exists() {
            let help =
                "a ruleset is a folder with that file; `scriptbot rules init DIR` writes one";
            Err(Mistake::new(
                format!("{} has no {SETTINGS_FILE}", path.display()),
                help,
            ))
        } else {
            let message = format!("no ruleset or folder is called `{name}`");
            Err(Mistake::new(
                message,
                suggest(name, assets::names(&assets::RULES)),
            ))
        }
    }

    /// The folder's settings and tables, and those of the rulesets that it extends.
    pub(super) fn read(&self) -> Result<Layers> {
        self.read_at_depth(0)
    }

    /// `depth` is the number of rulesets that were passed on the way to this one.
    fn read_at_depth(&self, depth: usize) -> Result<Layers> {
        let mut settings = self.read_settings()?;
        let extends = settings.remove("extends");
        let mut layers = match self.parent(extends, depth)? {
            Some(parent) => parent.read_at_depth(depth + 1)?,
            None => Layers::default(),
        };

        let without = settings.remove("without");
        if let Some(map) = settings.get_mut("map") {
            self.resolve_map(&mut map.value);
        }
        let layer = Layer {
            name: self.name(),
            settings,
            without,
            ..self.read_tables()?
        };

        match self {
            RulesFolder::OnDisk(_) => layers.user_layers.push(layer),
            RulesFolder::Shipped(_) => {
                let mut errors = Vec::new();
                layer.lay_over(&mut layers.base, Exports::Read, &mut errors);
                Error::gather(errors)?;
            }
        }
        Ok(layers)
    }

    /// The keys of `rules.toml`, in lower case and with `_` for `-`.
    fn read_settings(&self) -> Result<BTreeMap<String, Placed<Value>>> {
        let source = Arc::new(self.read_file(SETTINGS_FILE)?);
        let written: BTreeMap<Spanned<String>, Spanned<Value>> = source.toml()?;
        let mut settings = BTreeMap::new();
        for (key, value) in written {
            let place = Origin::new(&source, key.span().start..value.span().end);
            let key = key.get_ref().to_lowercase().replace('-', "_");
            let value = value.into_inner();
            settings.insert(key, Placed { value, place });
        }
        Ok(settings)
    }

    /// If the setting `map` names a file in this folder, makes it the path of that file.
    fn resolve_map(&self, map: &mut Value) {
        if let RulesFolder::OnDisk(folder) = self
            && let Value::Text(name) = map
        {
            let path = folder.join(&name);
            if path.is_file() {
                *name = path.display().to_string();
            }
        }
    }

    /// The ruleset that this one extends. Only the shipped root has none.
    fn parent(&self, extends: Option<Placed<Value>>, depth: usize) -> Result<Option<RulesFolder>> {
        if matches!(self, RulesFolder::Shipped(_)) && self.name() == ROOT {
            return Ok(None);
        }
        let (name, place) = match extends {
            Some(setting) => (setting.value.to_string(), setting.place),
            None => (format!("builtin:{ROOT}"), Origin::default()),
        };
        if depth >= MAX_DEPTH {
            let message =
                format!("rulesets extend each other in a cycle, or more than {MAX_DEPTH} deep");
            return Err(place
                .error(message)
                .help("let one of them extend a shipped ruleset"));
        }
        let parent = match self {
            RulesFolder::OnDisk(path) => RulesFolder::find(&name, path),
            RulesFolder::Shipped(_) => {
                RulesFolder::find(&assets::surely_shipped(&name), Path::new(""))
            }
        };
        parent.map(Some).map_err(|mistake| place.report(mistake))
    }

    /// A layer with the folder's tables, and no settings.
    fn read_tables(&self) -> Result<Layer> {
        let mut layer = Layer::default();
        let mut exports = Vec::new();
        let mut spreadsheets = Vec::new();
        for file in self.file_names()? {
            let path = self.path_of(&file);
            match FileName::of(&file) {
                FileName::Plain(table) => match layer.path_of(table) {
                    Some(first) => layer.mistakes.push(duplicate_table(&path, &first, table)),
                    None => layer.files.push(self.read_table(table, &file)),
                },
                FileName::Exported(table) => exports.push((table, file)),
                FileName::Spreadsheet(table) => spreadsheets.push((table, path)),
                FileName::Misspelt(table) => {
                    layer.mistakes.push(misspelt_name(&path, &file, table));
                }
                FileName::Stray => layer.strays.push(path),
                FileName::Unrelated => {}
            }
        }

        // An export is read only if no other file holds its table.
        for (table, file) in &exports {
            let twin = exports
                .iter()
                .find(|(other, name)| other.name == table.name && name != file);
            let twin_path = twin.map(|(_, name)| self.path_of(name));
            match layer.path_of(table).or(twin_path) {
                Some(other) => {
                    let error = duplicate_table(&self.path_of(file), &other, table);
                    layer.flaws.push(error);
                }
                None => layer.files.push(TableFile {
                    is_exported: true,
                    ..self.read_table(table, file)
                }),
            }
        }

        for (table, path) in spreadsheets {
            if layer.path_of(table).is_none() {
                let error = Error::new(format!("{path} is not text"));
                let help = format!("export it as {}.csv", table.name);
                layer.mistakes.push(error.help(help));
            }
        }
        Ok(layer)
    }

    fn read_table(&self, table: &'static Table, file: &str) -> TableFile {
        let mut mistakes = Vec::new();
        let rows = match self.read_file(file) {
            Ok(source) => table::read(table, source, &mut mistakes),
            Err(error) => {
                mistakes.push(error);
                Vec::new()
            }
        };
        TableFile {
            table,
            path: self.path_of(file),
            is_exported: false,
            rows,
            mistakes,
        }
    }

    fn name(&self) -> String {
        let path = match self {
            RulesFolder::Shipped(folder) => folder.path().to_owned(),
            RulesFolder::OnDisk(path) => path.canonicalize().unwrap_or_else(|_| path.clone()),
        };
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// The path of one of the folder's files, as errors show it.
    fn path_of(&self, file: &str) -> String {
        match self {
            RulesFolder::Shipped(folder) => folder.path().join(file).display().to_string(),
            RulesFolder::OnDisk(path) => path.join(file).display().to_string(),
        }
    }

    /// The names of the folder's files, in order.
    fn file_names(&self) -> Result<Vec<String>> {
        let paths: Vec<PathBuf> = match self {
            RulesFolder::Shipped(folder) => {
                folder.files().map(|file| file.path().to_owned()).collect()
            }
            RulesFolder::OnDisk(path) => {
                let entries = fs::read_dir(path).cannot(|| format!("read {}", path.display()))?;
                entries
                    .flatten()
                    .map(|entry| entry.path())
                    .filter(|path| path.is_file())
                    .collect()
            }
        };
        let mut names: Vec<String> = paths
            .iter()
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect();
        names.sort();
        Ok(names)
    }

    fn read_file(&self, name: &str) -> Result<Source> {
        match self {
            RulesFolder::OnDisk(path) => Source::read(&path.join(name), MAX_FILE_BYTES),
            RulesFolder::Shipped(folder) => {
                let file = folder
                    .get_file(folder.path().join(name))
                    .expect("a shipped ruleset has the file");
                Source::decode(self.path_of(name), file.contents())
            }
        }
    }
}

/// The error for a file at `path` that holds the same `table` as the one at `other`.
fn duplicate_table(path: &str, other: &str, table: &Table) -> Error {
    let message = format!("{path} and {other} both hold the table `{}`", table.name);
    Error::new(message).help("keep one, and move the other out of the folder")
}

/// The error for a `file`, at `path`, whose name is nearly that of `table`.
fn misspelt_name(path: &str, file: &str, table: &Table) -> Error {
    let extension = file
        .rsplit_once('.')
        .map_or("txt", |(_, extension)| extension);
    let help = format!("did you mean {}.{}?", table.name, extension.to_lowercase());
    Error::new(format!("{path} is named like no table")).help(help)
}
