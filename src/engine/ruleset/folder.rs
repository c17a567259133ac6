//! Reads a ruleset's folder, on disk or embedded, over the rulesets that it extends.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::Dir;
use toml::Spanned;

use super::Ruleset;
use super::file_names::FileName;
use super::layers::{Exports, Layer, Layers, TableFile};
use super::schema::Table;
use super::settings::Value;
use super::sheets::{Origin, Placed};
use super::table::{self, LARGEST_FILE};
use crate::support::assets;
use crate::support::text::{Error, IoContext, Result, Source, suggest};

pub(super) const SETTINGS_FILE: &str = "rules.toml";
/// The ruleset that is extended when none is named.
const ROOT: &str = "classic";
const LONGEST_CHAIN: usize = 16;

pub(super) enum RulesFolder {
    Shipped(&'static Dir<'static>),
    OnDisk(PathBuf),
}

impl RulesFolder {
    /// A [reserved](assets::is_reserved) name wins over a folder of that name, which `./name` reaches.
    pub(super) fn find(name: &str, beside: &Path) -> Result<RulesFolder, (String, String)> {
        let is_own = !assets::is_reserved(name) && beside.join(name).join(SETTINGS_FILE).is_file();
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
            Err((
                format!("{} has no {SETTINGS_FILE}", path.display()),
                help.to_owned(),
            ))
        } else {
            Err((
                format!("no ruleset or folder is called `{name}`"),
                suggest(name, assets::names(&assets::RULES)),
            ))
        }
    }

    /// The folder's settings and tables, and those of the rulesets that it extends.
    pub(super) fn read(&self) -> Result<Layers> {
        self.read_over(0)
    }

    fn read_over(&self, depth: usize) -> Result<Layers> {
        let source = Arc::new(self.file(SETTINGS_FILE)?);
        let written: BTreeMap<Spanned<String>, Spanned<Value>> = source.toml()?;
        let mut settings: BTreeMap<String, Placed<Value>> = BTreeMap::new();
        for (key, value) in written {
            let place = Origin::new(&source, key.span().start..value.span().end);
            settings.insert(
                key.get_ref().to_lowercase().replace('-', "_"),
                Placed {
                    value: value.into_inner(),
                    place,
                },
            );
        }
        let extends = settings.remove("extends");
        let ambiguity = self.check_parent_name(extends.as_ref()).err();
        let mut layers = match self.parent(extends, depth)? {
            Some(parent) => parent.read_over(depth + 1)?,
            None => Layers::default(),
        };
        let without = settings.remove("without");
        if let (
            RulesFolder::OnDisk(path),
            Some(Placed {
                value: Value::Text(map),
                ..
            }),
        ) = (self, settings.get_mut("map"))
            && path.join(&map).is_file()
        {
            *map = path.join(&map).display().to_string();
        }
        let mut layer = Layer {
            name: self.name(),
            settings,
            without,
            ..self.tables()?
        };
        layer.flaws.extend(ambiguity);
        match self {
            RulesFolder::OnDisk(_) => layers.own.push(layer),
            RulesFolder::Shipped(_) => {
                let mut errors = Vec::new();
                layer.lay_over(&mut layers.base, Exports::Read, &mut errors);
                Error::gather(errors)?;
            }
        }
        Ok(layers)
    }

    /// An error if `extends` names both a shipped ruleset and a ruleset inside this folder.
    fn check_parent_name(&self, extends: Option<&Placed<Value>>) -> Result<()> {
        let (RulesFolder::OnDisk(path), Some(extends)) = (self, extends) else {
            return Ok(());
        };
        Ruleset::check_name(&extends.value.to_string(), path)
            .map_err(|error| error.within(self.path_of(SETTINGS_FILE)))
    }

    fn parent(&self, extends: Option<Placed<Value>>, depth: usize) -> Result<Option<RulesFolder>> {
        if matches!(self, RulesFolder::Shipped(_)) && self.name() == ROOT {
            return Ok(None);
        }
        let (name, place) = extends.map_or((ROOT.to_owned(), Origin::default()), |set| {
            (set.value.to_string(), set.place)
        });
        if depth >= LONGEST_CHAIN {
            let message =
                format!("rulesets extend each other in a cycle, or more than {LONGEST_CHAIN} deep");
            return Err(place
                .error(message)
                .help("let one of them extend a shipped ruleset"));
        }
        let beside = match self {
            RulesFolder::OnDisk(path) => path,
            RulesFolder::Shipped(_) => Path::new(""),
        };
        RulesFolder::find(&name, beside)
            .map(Some)
            .map_err(|(message, help)| place.error(message).help(help))
    }

    /// A layer with the folder's tables, and no settings.
    fn tables(&self) -> Result<Layer> {
        let mut layer = Layer::default();
        let mut exported = Vec::new();
        let mut spreadsheets = Vec::new();
        let path_for = |layer: &Layer, table: &Table| {
            layer
                .files
                .iter()
                .find(|file| file.table.name == table.name)
                .map(|file| file.path.clone())
        };
        let twice = |path: &str, first: &str, table: &Table| {
            Error::new(format!(
                "{path} and {first} both hold the table `{}`",
                table.name
            ))
            .help("keep one, and move the other out of the folder")
        };
        for file in self.files()? {
            let path = self.path_of(&file);
            match FileName::of(&file) {
                FileName::Plain(table) => match path_for(&layer, table) {
                    Some(first) => layer.mistakes.push(twice(&path, &first, table)),
                    None => layer.files.push(self.table(table, &file)),
                },
                FileName::Exported(table) => exported.push((table, file)),
                FileName::Spreadsheet(table) => spreadsheets.push((table, path)),
                FileName::Misspelt(table) => {
                    let extension = file
                        .rsplit_once('.')
                        .map_or("txt", |(_, extension)| extension)
                        .to_lowercase();
                    let error = Error::new(format!("{path} is named like no table"));
                    layer
                        .mistakes
                        .push(error.help(format!("did you mean {}.{extension}?", table.name)));
                }
                FileName::Stray => layer.strays.push(path),
                FileName::Unrelated => {}
            }
        }
        for (table, file) in &exported {
            let twin = exported
                .iter()
                .find(|(other, name)| other.name == table.name && name != file);
            match path_for(&layer, table).or(twin.map(|(_, name)| self.path_of(name))) {
                Some(other) => layer.flaws.push(twice(&self.path_of(file), &other, table)),
                None => layer.files.push(TableFile {
                    is_exported: true,
                    ..self.table(table, file)
                }),
            }
        }
        for (table, path) in spreadsheets {
            let error = Error::new(format!("{path} is not text"))
                .help(format!("export it as {}.csv", table.name));
            layer
                .mistakes
                .extend(path_for(&layer, table).is_none().then_some(error));
        }
        Ok(layer)
    }

    fn table(&self, table: &'static Table, file: &str) -> TableFile {
        let mut mistakes = Vec::new();
        let source = self.file(file).map_err(|error| mistakes.push(error));
        let rows = source
            .map(|source| table::read(table, source, &mut mistakes))
            .unwrap_or_default();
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

    fn path_of(&self, file: &str) -> String {
        match self {
            RulesFolder::Shipped(folder) => folder.path().join(file).display().to_string(),
            RulesFolder::OnDisk(path) => path.join(file).display().to_string(),
        }
    }

    fn files(&self) -> Result<Vec<String>> {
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

    fn file(&self, name: &str) -> Result<Source> {
        match self {
            RulesFolder::OnDisk(path) => Source::read(&path.join(name), LARGEST_FILE),
            RulesFolder::Shipped(folder) => {
                let file = folder
                    .get_file(folder.path().join(name))
                    .expect("a shipped ruleset has the file");
                Source::decode(self.path_of(name), file.contents())
            }
        }
    }
}
