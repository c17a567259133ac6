//! An index of a bot's source files: which are part of the bot, and which import which.

use std::collections::{BTreeMap, BTreeSet};

use super::{SourceFile, depth_of, folder_of, litter, name_of, slashed, stem_of, without_txt};
use crate::runner::bot::contents::Contents;
use crate::runner::language::{Language, Languages, SourceSet};

/// Of more source files than this, those nearest to the top are read.
const MAX_FILES: usize = 2000;
/// No more sources are read once they have this many bytes together.
const MAX_BYTES: usize = 32 << 20;

/// The sources of a bot. Each goes by its position in `files`.
pub(in crate::runner::bot) struct SourceIndex {
    /// The sources, with those nearest to the top first.
    pub(super) files: Vec<SourceFile>,
    /// For each file, the files that it imports.
    imports: Vec<Vec<usize>>,
    /// For each file, whether it is live: part of the bot. A test or a backup is live only if the bot uses it.
    live: Vec<bool>,
}

impl SourceIndex {
    pub(in crate::runner::bot) fn of(contents: &Contents, languages: &Languages) -> SourceIndex {
        let files = read_sources(contents, languages);
        let imports = resolve_imports(&files);
        let live = find_live(&files, &imports);
        SourceIndex {
            files,
            imports,
            live,
        }
    }

    pub(super) fn position(&self, path: &str) -> Option<usize> {
        self.files.iter().position(|file| file.path == path)
    }

    /// Whether the file at this position is part of the bot.
    pub(super) fn is_live(&self, at: usize) -> bool {
        self.live[at]
    }

    /// The positions of the files that are part of the bot.
    pub(super) fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&at| self.live[at])
    }

    /// The files that are part of the bot.
    pub(in crate::runner::bot) fn live_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.live().map(|at| &self.files[at])
    }

    /// For each file, whether some live file that `counts` imports it.
    pub(super) fn imported_by(&self, counts: impl Fn(&SourceFile) -> bool) -> Vec<bool> {
        let mut imported = vec![false; self.files.len()];
        for importer in self.live().filter(|&at| counts(&self.files[at])) {
            for &used in &self.imports[importer] {
                imported[used] = true;
            }
        }
        imported
    }

    /// For each file, whether it or anything that it is run with mentions one of the game's commands.
    pub(super) fn reaches_command(&self) -> Vec<bool> {
        let mut reaches: Vec<bool> = self
            .files
            .iter()
            .map(SourceFile::mentions_command)
            .collect();

        // A compiler joins files that need not name each other, so a library's command counts for its whole language.
        let mut joined_languages = BTreeSet::new();
        for at in self.live() {
            let file = &self.files[at];
            if let Some(language) = &file.language
                && reaches[at]
                && language.is_compiled()
                && !file.has_main()
            {
                joined_languages.insert(&language.id);
            }
        }
        let mut importers = vec![Vec::new(); self.files.len()];
        for (at, file) in self.files.iter().enumerate() {
            if let Some(language) = &file.language {
                reaches[at] |= joined_languages.contains(&language.id);
            }
            for &used in &self.imports[at] {
                importers[used].push(at);
            }
        }

        let mut pending: Vec<usize> = (0..self.files.len()).filter(|&at| reaches[at]).collect();
        while let Some(used) = pending.pop() {
            for &importer in &importers[used] {
                if !reaches[importer] {
                    reaches[importer] = true;
                    pending.push(importer);
                }
            }
        }
        reaches
    }

    /// All that the file at `entry` imports, directly or not, each before what imports it; and then that file.
    pub(super) fn import_order(&self, entry: usize) -> Vec<usize> {
        let mut order = Vec::new();
        let mut seen = BTreeSet::from([entry]);
        let mut stack = vec![(entry, self.imports[entry].iter())];
        while let Some((at, remaining)) = stack.last_mut() {
            if let Some(&next) = remaining.find(|&&next| self.live[next] && seen.insert(next)) {
                stack.push((next, self.imports[next].iter()));
            } else {
                order.push(*at);
                stack.pop();
            }
        }
        order
    }

    /// The files that make up the program at `entry`: those that it imports, or that are compiled with it.
    pub(in crate::runner::bot) fn program_at(&self, entry: &str) -> Vec<&SourceFile> {
        let Some(start) = self.position(entry) else {
            return Vec::new();
        };
        let mut parts = self.files_at(&self.import_order(start));
        if let Some(language) = &self.files[start].language
            && language.is_compiled()
        {
            parts.extend(
                self.live_files()
                    .filter(|file| file.is_in(language) && !file.has_main()),
            );
        }
        parts
    }

    /// The files to give to the compiler of `language`, for the program at `entry`.
    pub(in crate::runner::bot) fn sources(
        &self,
        set: SourceSet,
        entry: &str,
        language: &Language,
    ) -> Vec<&str> {
        let compilable = self
            .live_files()
            .filter(|file| file.is_in(language) || file.is_in_any(&language.links));
        let mut chosen: Vec<&SourceFile> = compilable.collect();
        match set {
            SourceSet::Every => {}
            SourceSet::Tree => keep_parts_of(entry, &mut chosen),
            SourceSet::Folder => {
                keep_parts_of(entry, &mut chosen);
                chosen.retain(|file| folder_of(&file.path) == folder_of(entry));
            }
            SourceSet::Top => {
                chosen = self.files.iter().collect();
                chosen.retain(|file| file.is_in(language) && !file.path.contains('/'));
            }
            SourceSet::Imported => {
                chosen = match self.position(entry) {
                    Some(start) => self.files_at(&self.import_order(start)),
                    None => Vec::new(),
                };
            }
        }

        let mut paths: Vec<&str> = chosen.into_iter().map(|file| file.path.as_str()).collect();
        paths.retain(|path| without_txt(path) == *path);
        if !paths.contains(&entry)
            && let Some(start) = self.position(entry)
        {
            paths.push(&self.files[start].path);
        }
        paths
    }

    fn files_at(&self, positions: &[usize]) -> Vec<&SourceFile> {
        positions.iter().map(|&at| &self.files[at]).collect()
    }
}

/// Takes out of `files` the programs other than `entry`, and what is pulled in by a line such as `#include "board.c"`.
fn keep_parts_of(entry: &str, files: &mut Vec<&SourceFile>) {
    let included: BTreeSet<&str> = files
        .iter()
        .copied()
        .flat_map(SourceFile::imports)
        .map(name_of)
        .collect();
    files.retain(|file| {
        file.path == entry || (!file.has_main() && !included.contains(name_of(&file.path)))
    });
}

/// The paths of the files that are neither junk nor in a virtualenv.
pub(super) fn visible_paths(contents: &Contents) -> Vec<String> {
    let mut paths: Vec<String> = contents.files().filter_map(slashed).collect();
    paths.retain(|path| !litter::is_junk(path));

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

/// Reads the sources from the top down, as far as the limits allow.
fn read_sources(contents: &Contents, languages: &Languages) -> Vec<SourceFile> {
    let mut paths = visible_paths(contents);
    paths.sort_by_key(|path| depth_of(path));

    let mut files = Vec::new();
    let mut bytes = 0;
    let sources = paths
        .iter()
        .filter_map(|path| SourceFile::read(contents, path, languages));
    for file in sources.take(MAX_FILES) {
        bytes += file.text.len();
        if bytes > MAX_BYTES {
            break;
        }
        files.push(file);
    }
    files
}

/// For each file, the others whose names are in its import lines.
fn resolve_imports(files: &[SourceFile]) -> Vec<Vec<usize>> {
    let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, file) in files.iter().enumerate() {
        for name in file.module_names() {
            by_name.entry(name.to_lowercase()).or_default().push(at);
        }
    }
    files
        .iter()
        .map(|file| imports_of(file, files, &by_name))
        .collect()
}

/// The positions of the `files` that `file` imports. `by_name` has them by their module names in lower case.
fn imports_of(
    file: &SourceFile,
    files: &[SourceFile],
    by_name: &BTreeMap<String, Vec<usize>>,
) -> Vec<usize> {
    let ignores_case = file
        .language
        .as_ref()
        .is_some_and(|language| language.ignores_case);
    let words: BTreeSet<&str> = file.import_words().collect();

    let mut imported = BTreeSet::new();
    for word in words {
        let Some(namesakes) = by_name.get(&word.to_lowercase()) else {
            continue;
        };
        for &at in namesakes {
            let other = &files[at];
            // No file imports itself, and two `main.py` do not import each other by `from game import main`.
            let has_other_name = name_of(&other.path) != name_of(&file.path);
            if has_other_name
                && file.can_import(other)
                && (ignores_case || other.module_names().contains(&word))
            {
                imported.insert(at);
            }
        }
    }
    imported.into_iter().collect()
}

/// For each file, whether it is part of the bot. Tests, backups and copies are not, unless the bot imports them or has
/// nothing else.
fn find_live(files: &[SourceFile], imports: &[Vec<usize>]) -> Vec<bool> {
    let stems: BTreeSet<(&str, &str)> = files
        .iter()
        .map(|file| (folder_of(&file.path), stem_of(&file.path)))
        .collect();
    let mut live = Vec::new();
    for SourceFile { path, .. } in files {
        let is_copy =
            original_stem(path).is_some_and(|stem| stems.contains(&(folder_of(path), stem)));
        live.push(!litter::is_side_file(path) && !is_copy && without_txt(path) == path);
    }

    let mut pending: Vec<usize> = (0..files.len()).collect();
    pending.retain(|&at| live[at] && !litter::is_chore(&files[at].path));
    if pending.is_empty() {
        return vec![true; files.len()];
    }

    // An import of `board` means the live `board.py`, and not `old/board.py` as well.
    let live_stems: BTreeSet<&str> = (0..files.len())
        .filter(|&at| live[at])
        .map(|at| stem_of(&files[at].path))
        .collect();
    while let Some(importer) = pending.pop() {
        for &used in &imports[importer] {
            if !live[used] && !live_stems.contains(stem_of(&files[used].path)) {
                live[used] = true;
                pending.push(used);
            }
        }
    }
    live
}

/// The stem of the file that `path` is named as a copy of. Windows calls a copy `bot - Copy.py`, in the user's language,
/// and macOS calls it `bot 2.py`.
fn original_stem(path: &str) -> Option<&str> {
    let stem = stem_of(path);
    if let Some((original, _)) = stem.split_once(" - ") {
        return Some(original);
    }
    match stem.rsplit_once(' ') {
        Some((original, number)) if number.parse::<u8>().is_ok() => Some(original),
        _ => None,
    }
}
