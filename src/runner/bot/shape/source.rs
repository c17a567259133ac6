//! One source file of a bot: its language, its code without comments, and what it imports.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{folder_of, name_of, script, stem_of, without_txt};
use crate::runner::bot::contents::Contents;
use crate::runner::language::{Alternative, Language, Languages};
use crate::support::text;

/// Only so many bytes of a source are read.
const MAX_BYTES: u64 = 1 << 20;

pub(in crate::runner::bot) struct SourceFile {
    pub(in crate::runner::bot) path: String,
    /// The file's language. It has none if it is a script whose `#!` line names an unknown program.
    pub(in crate::runner::bot) language: Option<Arc<Language>>,
    /// The source without its comments.
    pub(in crate::runner::bot) text: String,
    /// The source without its comments, and with every string left empty.
    pub(in crate::runner::bot) code: String,
}

impl SourceFile {
    /// The file at `path` among `contents`, if it is source: its extension is a language's, or it has a `#!` line.
    pub(in crate::runner::bot) fn read(
        contents: &Contents,
        path: &str,
        languages: &Languages,
    ) -> Option<SourceFile> {
        let file = contents.root().join(path);
        let language = match languages.of_file(Path::new(without_txt(path))) {
            Some(language) if language.id == "jar" => return None,
            Some(language) => Some(language),
            None if path == "data" || (path.contains('/') && name_of(path).contains('.')) => {
                return None;
            }
            None => languages.of_program(&script::shebang(&file)?[0]),
        };

        let whole = text::decode(&script::first_bytes(&file, MAX_BYTES)).replace("\r\n", "\n");
        let (text, code) = match language {
            Some(language) => (language.strip(&whole, true), language.strip(&whole, false)),
            None => (whole.clone(), whole),
        };
        Some(SourceFile {
            path: path.to_owned(),
            language: language.cloned(),
            text,
            code,
        })
    }

    /// Whether the file does something when it is run. Where a language has no way to tell, every file does.
    pub(super) fn has_main(&self) -> bool {
        self.language
            .as_ref()
            .is_none_or(|language| language.main.is_empty() || language.main.is_match(&self.code))
    }

    /// Whether the file has the word of one of the game's commands in it, such as `MOVE`.
    pub(super) fn mentions_command(&self) -> bool {
        static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"PASS|MOVE|PUSH|ATTACK|(?:["'`]|echo )(?:[Pp]ass|[Mm]ove|[Pp]ush|[Aa]ttack)(?-u:\b)"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        COMMAND.is_match(&self.text)
    }

    pub(super) fn is_compiled(&self) -> bool {
        self.language
            .as_ref()
            .is_some_and(|language| language.is_compiled())
    }

    /// Whether the file is in a language whose scripts start programs in other languages.
    pub(super) fn is_shell_script(&self) -> bool {
        self.language
            .as_ref()
            .is_some_and(|language| language.launcher)
    }

    /// The kinds of project that the file's language has. A shell script belongs to no project.
    pub(super) fn projects(&self) -> &[Alternative] {
        match &self.language {
            Some(language) if !language.launcher => &language.projects,
            _ => &[],
        }
    }

    /// Whether the file is in `language`, or in the language of which that is a variant.
    pub(super) fn is_in(&self, language: &Language) -> bool {
        self.language
            .as_ref()
            .is_some_and(|own| own.id == language.id || own.id == language.family())
    }

    /// Whether the file's language has one of these `ids`.
    pub(super) fn is_in_any(&self, ids: &[String]) -> bool {
        self.language
            .as_ref()
            .is_some_and(|language| ids.contains(&language.id))
    }

    /// What the file's import lines name, as they write it.
    pub(super) fn imports(&self) -> Vec<&str> {
        match &self.language {
            Some(language) => language.imports.captures(&self.text),
            None => Vec::new(),
        }
    }

    /// Each word of what the file's import lines name.
    pub(super) fn import_words(&self) -> impl Iterator<Item = &str> {
        self.imports()
            .into_iter()
            .flat_map(|import| import.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)))
            .filter(|word| !word.is_empty())
    }

    /// Whether one of the file's import lines has `name` as a word.
    pub(super) fn imports_name(&self, name: &str) -> bool {
        self.import_words().any(|word| word == name)
    }

    /// The names by which other files import this one. `__init__.py`, `index.js` and `mod.rs` also go by their folder's.
    pub(super) fn module_names(&self) -> Vec<&str> {
        let stem = stem_of(&self.path);
        if ["__init__", "index", "mod", "init"].contains(&stem) {
            vec![stem, name_of(folder_of(&self.path))]
        } else {
            vec![stem]
        }
    }

    /// Whether a file in this one's language can use a file in `other`'s.
    pub(super) fn can_import(&self, other: &SourceFile) -> bool {
        let Some(language) = &self.language else {
            return false;
        };
        language.launcher
            || other.is_in(language)
            || other.is_in_any(&language.links)
            || other.is_in_any(&language.needs)
    }
}
