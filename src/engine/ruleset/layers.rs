//! A ruleset as a shipped base with a user's folders laid over it, so that they can be laid over an earlier base too.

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
    pub(super) base: Sheets,
    /// The user's folders, the lowest first.
    pub(super) own: Vec<Layer>,
}

/// What one folder holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) settings: BTreeMap<String, Placed<Value>>,
    pub(super) without: Option<Placed<Value>>,
    pub(super) files: Vec<TableFile>,
    /// Mistakes in the names of its files.
    pub(super) mistakes: Vec<Error>,
    /// Mistakes that earlier releases played in spite of, such as two exports of one table.
    pub(super) flaws: Vec<Error>,
    /// The paths of files that look like tables, and are named as none.
    pub(super) strays: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct TableFile {
    pub(super) table: &'static Table,
    pub(super) path: String,
    /// Whether it has a name such as `items - Sheet1.csv`, which the first release passed over.
    pub(super) is_exported: bool,
    pub(super) rows: Vec<Row>,
    pub(super) mistakes: Vec<Error>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exports {
    Read,
    LeftOut,
}

impl Layer {
    pub(super) fn lay_over(&self, sheets: &mut Sheets, exports: Exports, errors: &mut Vec<Error>) {
        if let Some(Placed { value, place }) = &self.without {
            for path in value
                .to_string()
                .to_lowercase()
                .split_terminator(',')
                .filter(|path| !sheets.remove(path))
            {
                let error = place.error(format!("the extended ruleset has no `{path}`"));
                errors.push(error.help("name a table and an id, as in without = [\"items.mace\"]"));
            }
        }
        sheets.name.clone_from(&self.name);
        sheets.settings.extend(self.settings.clone());
        errors.extend_from_slice(&self.mistakes);
        for file in self
            .files
            .iter()
            .filter(|file| exports == Exports::Read || !file.is_exported)
        {
            errors.extend_from_slice(&file.mistakes);
            sheets.overlay(file.table, file.rows.clone());
        }
    }
}

impl Layers {
    /// The ruleset that they make. One that has mistakes only because of a later release still loads as it did before,
    /// with those mistakes as its flaws.
    pub(super) fn load(&self) -> Result<Ruleset> {
        let mistakes = match self.over(&self.base, Exports::Read, Vec::new()) {
            Err(mistakes) if !self.own.is_empty() => mistakes,
            loaded => return loaded,
        };
        if let Ok(ruleset) = self.over(&self.base, Exports::LeftOut, vec![mistakes.clone()]) {
            return Ok(ruleset);
        }
        let name = &self.base.name;
        let Some(earlier) = Ruleset::first_bases().remove(name) else {
            return Err(mistakes);
        };
        let outdated = Error::new(format!("the ruleset fits only an earlier version of `{name}`")).help(
            "mend the mistakes below, or keep that version in a whole copy with `scriptbot rules init NEW --from DIR`",
        );
        self.over(&earlier, Exports::LeftOut, vec![outdated, mistakes.clone()])
            .map_err(|_| mistakes)
    }

    fn over(&self, base: &Sheets, exports: Exports, mut flaws: Vec<Error>) -> Result<Ruleset> {
        let mut sheets = base.clone();
        let mut errors = Vec::new();
        self.own
            .iter()
            .for_each(|layer| layer.lay_over(&mut sheets, exports, &mut errors));
        flaws.extend(self.own.iter().flat_map(|layer| layer.flaws.clone()));
        let layers = Layers {
            base: base.clone(),
            own: self.own.clone(),
        };
        Ok(Loaded {
            layers,
            flaws,
            ..Loaded::checked(sheets, errors)?
        }
        .into())
    }
}

impl Ruleset {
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
            .over(ruleset.base(), Exports::Read, Vec::new())?;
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
        let with = |exports| {
            self.0
                .layers
                .over(base, exports, Vec::new())
                .ok()
                .filter(|it| it.fingerprint() == fingerprint)
        };
        with(Exports::Read).or_else(|| (!exports_were_read).then(|| with(Exports::LeftOut))?)
    }

    /// The mistakes in spite of which [`Ruleset::load_with_flaws`] has loaded it.
    pub(crate) fn flaws(&self) -> &[Error] {
        &self.0.flaws
    }

    /// The paths of the files in its folders that look like tables, and are named as none.
    pub(crate) fn strays(&self) -> impl Iterator<Item = &String> {
        self.0.layers.own.iter().flat_map(|layer| &layer.strays)
    }
}
