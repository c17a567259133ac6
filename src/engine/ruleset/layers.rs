//! A ruleset as a shipped base with a user's folders laid over it.
//!
//! The folders are kept apart, so that they can also be laid over an earlier version of the base. That is how a
//! tournament that an earlier release began can go on.

use std::collections::BTreeMap;

use super::schema::Table;
use super::settings::Value;
use super::sheets::{Placed, Row, Sheets};
use super::{Loaded, Ruleset};
use crate::support::text::{Error, Result};

/// The shipped rulesets as they were under engine revision 1, whose tournaments kept no copy. It is never edited.
const FIRST_BASES: &str = include_str!("first_bases.json");

/// Shipped rulesets by name, each with all that it extends.
pub(crate) type Bases = BTreeMap<String, Sheets>;

#[derive(Clone, Debug, Default)]
pub(super) struct Layers {
    /// The shipped ruleset at the bottom, with all that it extends.
    pub(super) base: Sheets,
    /// The user's folders, the lowest first.
    pub(super) user_layers: Vec<Layer>,
}

/// What one folder holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) settings: BTreeMap<String, Placed<Value>>,
    /// The setting `without`, which names rows to remove from the layers below.
    pub(super) without: Option<Placed<Value>>,
    pub(super) files: Vec<TableFile>,
    /// Mistakes in the names of its files.
    pub(super) mistakes: Vec<Error>,
    /// Mistakes that earlier releases played in spite of, such as two exports of one table.
    pub(super) flaws: Vec<Error>,
    /// The paths of files that look like tables, and are named as none.
    pub(super) strays: Vec<String>,
}

/// The rows of one file, and the mistakes that were found in reading it.
#[derive(Clone, Debug)]
pub(super) struct TableFile {
    pub(super) table: &'static Table,
    pub(super) path: String,
    /// Whether it has a name such as `items - Sheet1.csv`, which the first release passed over.
    pub(super) is_exported: bool,
    pub(super) rows: Vec<Row>,
    pub(super) mistakes: Vec<Error>,
}

/// Whether tables with names such as `items - Sheet1.csv` are read. The first release left them out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exports {
    Read,
    LeftOut,
}

impl Layer {
    /// The path of the file that holds `table`, if one has been read.
    pub(super) fn path_of(&self, table: &Table) -> Option<String> {
        let file = self
            .files
            .iter()
            .find(|file| file.table.name == table.name)?;
        Some(file.path.clone())
    }

    /// Changes `sheets` by this folder's removals, settings and tables, and adds its mistakes to `errors`.
    pub(super) fn lay_over(&self, sheets: &mut Sheets, exports: Exports, errors: &mut Vec<Error>) {
        if let Some(Placed { value, place }) = &self.without {
            let paths = value.to_string().to_lowercase();
            for path in paths.split_terminator(',') {
                let was_removed = sheets.remove(path);
                if !was_removed {
                    let error = place.error(format!("the extended ruleset has no `{path}`"));
                    errors.push(
                        error.help("name a table and an id, as in without = [\"items.mace\"]"),
                    );
                }
            }
        }

        sheets.name.clone_from(&self.name);
        sheets.settings.extend(self.settings.clone());
        errors.extend_from_slice(&self.mistakes);
        for file in &self.files {
            if exports == Exports::Read || !file.is_exported {
                errors.extend_from_slice(&file.mistakes);
                sheets.overlay(file.table, file.rows.clone());
            }
        }
    }
}

impl Layers {
    /// The ruleset that they make. One that has mistakes only because of a later release still loads as it did before,
    /// with those mistakes as its flaws.
    pub(super) fn load(&self) -> Result<Ruleset> {
        let mistakes = match self.load_over(&self.base, Exports::Read, Vec::new()) {
            Err(mistakes) if !self.user_layers.is_empty() => mistakes,
            loaded => return loaded,
        };
        if let Ok(ruleset) = self.load_over(&self.base, Exports::LeftOut, vec![mistakes.clone()]) {
            return Ok(ruleset);
        }

        let name = &self.base.name;
        let Some(earlier) = Ruleset::first_bases().remove(name) else {
            return Err(mistakes);
        };
        let outdated = Error::new(format!("the ruleset fits only an earlier version of `{name}`")).help(
            "mend the mistakes below, or keep that version in a whole copy with `scriptbot rules init NEW --from DIR`",
        );
        self.load_over(&earlier, Exports::LeftOut, vec![outdated, mistakes.clone()])
            .map_err(|_| mistakes)
    }

    /// The ruleset that the user's layers make over `base`. Their own flaws are added to `flaws`.
    fn load_over(&self, base: &Sheets, exports: Exports, mut flaws: Vec<Error>) -> Result<Ruleset> {
        let mut sheets = base.clone();
        let mut errors = Vec::new();
        for layer in &self.user_layers {
            layer.lay_over(&mut sheets, exports, &mut errors);
            flaws.extend_from_slice(&layer.flaws);
        }

        let mut loaded = Loaded::checked(sheets, errors)?;
        loaded.flaws = flaws;
        loaded.layers = Layers {
            base: base.clone(),
            user_layers: self.user_layers.clone(),
        };
        Ok(loaded.into())
    }
}

impl Ruleset {
    /// The shipped rulesets as they were under engine revision 1.
    pub(crate) fn first_bases() -> Bases {
        serde_json::from_str(FIRST_BASES).expect("the file holds rulesets")
    }

    /// Loads a ruleset to make a whole copy of. It may fit only the first version of its base, which the copy then
    /// keeps. Any other flaw is an error, since the copy would lack some of the user's rows.
    pub(crate) fn load_to_copy(name_or_folder: &str) -> Result<Ruleset> {
        let ruleset = Ruleset::load_with_flaws(name_or_folder)?;
        let whole = ruleset
            .0
            .layers
            .load_over(ruleset.base(), Exports::Read, Vec::new())?;
        Error::gather(whole.flaws().iter().cloned())?;
        Ok(whole)
    }

    /// The shipped ruleset that this one is, or that it extends.
    pub(crate) fn base(&self) -> &Sheets {
        &self.0.layers.base
    }

    /// The user's folders as they are now, over the version of their base in `bases`, if that has this `fingerprint`.
    /// With `exports_were_read` false, the fingerprint may be from before exported tables were read.
    pub(crate) fn rebased(
        &self,
        bases: &Bases,
        fingerprint: &str,
        exports_were_read: bool,
    ) -> Option<Ruleset> {
        let base = bases.get(&self.base().name)?;
        for exports in [Exports::Read, Exports::LeftOut] {
            if let Ok(ruleset) = self.0.layers.load_over(base, exports, Vec::new())
                && ruleset.fingerprint() == fingerprint
            {
                return Some(ruleset);
            }
            if exports_were_read {
                break;
            }
        }
        None
    }

    /// The mistakes in spite of which [`Ruleset::load_with_flaws`] has loaded it.
    pub(crate) fn flaws(&self) -> &[Error] {
        &self.0.flaws
    }

    /// The paths of the files in its folders that look like tables, and are named as none.
    pub(crate) fn stray_files(&self) -> impl Iterator<Item = &String> {
        self.0
            .layers
            .user_layers
            .iter()
            .flat_map(|layer| &layer.strays)
    }
}
