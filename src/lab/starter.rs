//! A new bot, copied from a starter.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::runner::language::{Language, Languages};
use crate::support::assets;
use crate::support::text::{Error, IoContext, Result};

const RESIDENT: &str =
    "# Started once a match, with a line on standard input for each call.\nmode = \"resident\"\n";

/// A shipped language that has a starter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Starter {
    pub(crate) language: &'static Language,
    /// Its one file among the shipped bots.
    file: &'static str,
}

impl ValueEnum for Starter {
    fn value_variants<'a>() -> &'a [Starter] {
        static ALL: LazyLock<Vec<Starter>> = LazyLock::new(|| {
            let starter = |row: &'static Arc<Language>| {
                Some(Starter {
                    language: row,
                    file: row.starter.as_ref()?,
                })
            };
            Languages::shipped().iter().filter_map(starter).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(
            PossibleValue::new(self.language.id.as_str())
                .aliases(self.language.aliases.iter().map(String::as_str)),
        )
    }
}

impl Starter {
    /// Writes the bot into `folder`, which is new or has only hidden files, such as `.git`. Returns the paths written.
    pub(crate) fn copy_to(self, folder: &Path, resident: bool) -> Result<Vec<PathBuf>> {
        if resident && !self.language.resident_starter {
            return Err(Error::new(format!(
                "the {} starter has no resident mode",
                self.language.name
            ))
            .help("leave out --resident: it is for the runtimes that are slow to start"));
        }
        if folder.is_file() {
            return Err(Error::new(format!("{} is a file", folder.display()))
                .help("name a new folder for the bot"));
        }
        let mut inside = fs::read_dir(folder).into_iter().flatten().flatten();
        if inside.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            return Err(Error::new(format!("{} is not empty", folder.display()))
                .help("name a new folder for the bot"));
        }
        fs::create_dir_all(folder).cannot(|| format!("make {}", folder.display()))?;
        let source = assets::BOTS
            .get_file(self.file)
            .expect("every starter is embedded");
        let mut files = vec![(
            folder.join(source.path().file_name().unwrap_or_default()),
            source.contents(),
        )];
        files.extend(resident.then(|| (folder.join("bot.toml"), RESIDENT.as_bytes())));
        let write = |(path, text): (PathBuf, &[u8])| {
            fs::write(&path, text)
                .cannot(|| format!("write {}", path.display()))
                .map(|()| path)
        };
        files.into_iter().map(write).collect()
    }
}
