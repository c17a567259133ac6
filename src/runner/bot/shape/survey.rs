//! A reading of a bot's source files: which are programs, which say commands, and which import which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{folder_of, litter, name_of, script, slashed, stem_of, without_txt};
use crate::runner::bot::contents::Contents;
use crate::runner::language::{Language, Languages, SourceSet};
use crate::support::text;

/// Of more source files than this, those nearest to the top are read.
const MAX_FILES: usize = 2000;
const MAX_READ_OF_A_FILE: u64 = 1 << 20;
const MAX_READ: usize = 32 << 20;

pub(in crate::runner::bot) struct SourceFile {
    pub(in crate::runner::bot) path: String,
    /// `None` for a script whose `#!` line names a program of no known language.
    pub(in crate::runner::bot) language: Option<Arc<Language>>,
    /// Without comments.
    pub(in crate::runner::bot) text: String,
    /// Without comments, and with every string left empty.
    pub(in crate::runner::bot) code: String,
}

pub(in crate::runner::bot) struct SourceIndex {
    /// The shallowest first.
    pub(in crate::runner::bot) files: Vec<SourceFile>,
    /// For each file, the files that it imports.
    imports: Vec<Vec<usize>>,
    /// For each file, whether it is part of the bot: no test or backup, or one that the rest uses.
    live: Vec<bool>,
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
        let whole = text::decode(&script::head(&file, MAX_READ_OF_A_FILE)).replace("\r\n", "\n");
        let strip = |keep_strings| {
            language.map_or_else(|| whole.clone(), |it| it.strip(&whole, keep_strings))
        };
        Some(SourceFile {
            path: path.to_owned(),
            language: language.cloned(),
            text: strip(true),
            code: strip(false),
        })
    }

    /// Whether it does something when it is run. Where a language has no way to tell, every file does.
    pub(super) fn has_main(&self) -> bool {
        self.language
            .as_ref()
            .is_none_or(|language| language.main.is_empty() || language.main.is_match(&self.code))
    }

    /// Whether it has the word of a command in it.
    pub(super) fn speaks(&self) -> bool {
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

    pub(in crate::runner::bot) fn is_in(&self, language: &Language) -> bool {
        self.language
            .as_ref()
            .is_some_and(|own| own.id == language.id || own.id == language.family())
    }

    /// What its import lines name, as they write it.
    fn imported(&self) -> Vec<&str> {
        self.language
            .as_ref()
            .map_or(Vec::new(), |language| language.imports.captures(&self.text))
    }

    /// Whether an import line of it has `name` as one of its words.
    pub(in crate::runner::bot) fn imports_name(&self, name: &str) -> bool {
        self.imported()
            .into_iter()
            .flat_map(words)
            .any(|word| word == name)
    }

    /// What an import calls it. `__init__.py`, `index.js` and `mod.rs` also go by their folder's name.
    fn import_names(&self) -> impl Iterator<Item = &str> {
        let stem = stem_of(&self.path);
        let folder = ["__init__", "index", "mod", "init"]
            .contains(&stem)
            .then(|| name_of(folder_of(&self.path)));
        [stem].into_iter().chain(folder)
    }

    fn can_import(&self, other: &SourceFile) -> bool {
        self.language.as_ref().is_some_and(|own| {
            let is_kin =
                |its: &Arc<Language>| own.links.iter().chain(&own.needs).any(|id| *id == its.id);
            own.launcher || other.is_in(own) || other.language.as_ref().is_some_and(is_kin)
        })
    }
}

fn words(import: &str) -> impl Iterator<Item = &str> {
    import
        .split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
        .filter(|word| !word.is_empty())
}

impl SourceIndex {
    pub(in crate::runner::bot) fn of(contents: &Contents, languages: &Languages) -> SourceIndex {
        let mut paths = visible(contents);
        paths.sort_by_key(|path| path.matches('/').count());
        let mut read = 0;
        let files = paths
            .iter()
            .filter_map(|path| SourceFile::read(contents, path, languages))
            .take(MAX_FILES);
        let within_limit = |file: &SourceFile| {
            read += file.text.len();
            read <= MAX_READ
        };
        let files: Vec<SourceFile> = files.take_while(within_limit).collect();
        let imports = link(&files);
        let bare: BTreeSet<_> = files
            .iter()
            .map(|file| (folder_of(&file.path), stem_of(&file.path)))
            .collect();
        // Windows calls a copy `bot - Copy.py`, in the user's language, and macOS `bot 2.py`.
        let is_copy = |path: &str| {
            let numbered = stem_of(path)
                .rsplit_once(' ')
                .filter(|(_, number)| number.parse::<u8>().is_ok());
            stem_of(path)
                .split_once(" - ")
                .or(numbered)
                .is_some_and(|(stem, _)| bare.contains(&(folder_of(path), stem)))
        };
        let is_aside = |file: &SourceFile| {
            litter::is_aside(&file.path)
                || is_copy(&file.path)
                || without_txt(&file.path) != file.path
        };
        let mut live: Vec<bool> = files.iter().map(|file| !is_aside(file)).collect();
        if !files
            .iter()
            .zip(&live)
            .any(|(file, &live)| live && !litter::is_chore(&file.path))
        {
            live.fill(true);
        }
        let taken: BTreeSet<&str> = files
            .iter()
            .zip(&live)
            .filter(|(_, live)| **live)
            .map(|(file, _)| stem_of(&file.path))
            .collect();
        let is_user = |&at: &usize| live[at] && !litter::is_chore(&files[at].path);
        let mut pending: Vec<usize> = (0..files.len()).filter(is_user).collect();
        while let Some(user) = pending.pop() {
            for &used in &imports[user] {
                if !taken.contains(stem_of(&files[used].path))
                    && !std::mem::replace(&mut live[used], true)
                {
                    pending.push(used);
                }
            }
        }
        SourceIndex {
            files,
            imports,
            live,
        }
    }

    pub(in crate::runner::bot) fn position(&self, path: &str) -> Option<usize> {
        self.files.iter().position(|file| file.path == path)
    }

    /// The files that are part of the bot, by their positions.
    pub(in crate::runner::bot) fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&at| self.live[at])
    }

    /// For each file, whether a live file that is no chore imports it.
    pub(super) fn imported(&self) -> Vec<bool> {
        self.imported_by(|file| !litter::is_chore(&file.path))
    }

    /// For each file, whether a live file that `counts` imports it.
    pub(super) fn imported_by(&self, counts: impl Fn(&SourceFile) -> bool) -> Vec<bool> {
        let mut imported = vec![false; self.files.len()];
        let users = self.live().filter(|&at| counts(&self.files[at]));
        users
            .flat_map(|at| &self.imports[at])
            .for_each(|&used| imported[used] = true);
        imported
    }

    /// For each file, whether it or anything that it is run with has the word of a command.
    pub(super) fn speaking(&self) -> Vec<bool> {
        let mut speaking: Vec<bool> = self.files.iter().map(SourceFile::speaks).collect();
        // A compiler joins files that need not name each other.
        let helpers = self
            .live()
            .filter(|&at| speaking[at])
            .map(|at| &self.files[at]);
        let helpers = helpers.filter(|file| file.is_compiled() && !file.has_main());
        let joined: BTreeSet<&str> = helpers
            .filter_map(|file| Some(file.language.as_ref()?.id.as_str()))
            .collect();
        let mut users = vec![Vec::new(); self.files.len()];
        for (at, file) in self.files.iter().enumerate() {
            speaking[at] |= file
                .language
                .as_ref()
                .is_some_and(|language| joined.contains(language.id.as_str()));
            self.imports[at]
                .iter()
                .for_each(|&used| users[used].push(at));
        }
        let mut pending: Vec<usize> = (0..self.files.len()).filter(|&at| speaking[at]).collect();
        while let Some(used) = pending.pop() {
            pending.extend(
                users[used]
                    .iter()
                    .filter(|&&user| !std::mem::replace(&mut speaking[user], true)),
            );
        }
        speaking
    }

    /// All that the file at `entry` imports, directly or not, each before what imports it; and then that file.
    pub(super) fn reached(&self, entry: usize) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), BTreeSet::from([entry]));
        let mut stack = vec![(entry, self.imports[entry].iter())];
        while let Some((at, rest)) = stack.last_mut() {
            match rest.find(|&&next| self.live[next] && seen.insert(next)) {
                Some(&next) => stack.push((next, self.imports[next].iter())),
                None => {
                    order.push(*at);
                    stack.pop();
                }
            }
        }
        order
    }

    /// The files that make up the program at `entry`: those that it imports, or that are compiled with it.
    pub(in crate::runner::bot) fn program_at(&self, entry: &str) -> Vec<&SourceFile> {
        let Some(start) = self.position(entry) else {
            return Vec::new();
        };
        let mut parts = self.reached(start);
        if let Some(language) = &self.files[start].language
            && language.is_compiled()
        {
            parts.extend(
                self.live()
                    .filter(|&at| self.files[at].is_in(language) && !self.files[at].has_main()),
            );
        }
        parts.into_iter().map(|at| &self.files[at]).collect()
    }

    /// The files to give to the compiler of `language`, for the program at `entry`.
    pub(in crate::runner::bot) fn sources(
        &self,
        set: SourceSet,
        entry: &str,
        language: &Language,
    ) -> Vec<&str> {
        let is_linked = |file: &SourceFile| {
            file.language
                .as_ref()
                .is_some_and(|it| language.links.contains(&it.id))
        };
        let ours = || {
            self.live()
                .map(|at| &self.files[at])
                .filter(|file| file.is_in(language) || is_linked(file))
        };
        // As in `#include "board.c"`.
        let included: BTreeSet<&str> = ours().flat_map(SourceFile::imported).map(name_of).collect();
        let is_part = |file: &&SourceFile| {
            file.path == entry || (!file.has_main() && !included.contains(name_of(&file.path)))
        };
        let chosen: Vec<&SourceFile> = match set {
            SourceSet::Every => ours().collect(),
            SourceSet::Tree => ours().filter(is_part).collect(),
            SourceSet::Folder => ours()
                .filter(is_part)
                .filter(|it| folder_of(&it.path) == folder_of(entry))
                .collect(),
            SourceSet::Top => self
                .files
                .iter()
                .filter(|it| it.is_in(language) && !it.path.contains('/'))
                .collect(),
            SourceSet::Imported => self
                .position(entry)
                .into_iter()
                .flat_map(|at| self.reached(at))
                .map(|at| &self.files[at])
                .collect(),
        };
        let mut paths: Vec<&str> = chosen.into_iter().map(|file| file.path.as_str()).collect();
        paths.retain(|path| without_txt(path) == *path);
        if !paths.contains(&entry) {
            paths.extend(self.position(entry).map(|at| self.files[at].path.as_str()));
        }
        paths
    }
}

/// The paths of the files that are no junk, nor in a virtualenv.
pub(super) fn visible(contents: &Contents) -> Vec<String> {
    let mut paths: Vec<String> = contents
        .files()
        .filter_map(slashed)
        .filter(|path| !litter::is_junk(path))
        .collect();
    let virtualenvs: BTreeSet<String> = paths
        .iter()
        .filter_map(|path| path.strip_suffix("/pyvenv.cfg"))
        .map(str::to_owned)
        .collect();
    paths.retain(|path| {
        !path
            .match_indices('/')
            .any(|(at, _)| virtualenvs.contains(&path[..at]))
    });
    paths
}

/// For each file, the others whose names are in its import lines.
fn link(files: &[SourceFile]) -> Vec<Vec<usize>> {
    let mut named: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, file) in files.iter().enumerate() {
        file.import_names()
            .for_each(|name| named.entry(name.to_lowercase()).or_default().push(at));
    }
    let imports_of = |(at, file): (usize, &SourceFile)| {
        let any_case = file
            .language
            .as_ref()
            .is_some_and(|language| language.ignores_case);
        let words: BTreeSet<&str> = file.imported().into_iter().flat_map(words).collect();
        let fitting = words.into_iter().flat_map(|word| {
            let alike = named
                .get(&word.to_lowercase())
                .into_iter()
                .flatten()
                .copied();
            alike.filter(move |&other| {
                any_case || files[other].import_names().any(|name| name == word)
            })
        });
        // Two `main.py` in two folders do not import each other by `from game import main`.
        let is_other = |&other: &usize| {
            other != at
                && name_of(&files[other].path) != name_of(&file.path)
                && file.can_import(&files[other])
        };
        fitting
            .filter(is_other)
            .collect::<BTreeSet<usize>>()
            .into_iter()
            .collect()
    };
    files.iter().enumerate().map(imports_of).collect()
}
