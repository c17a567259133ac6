//! What can be told of a CMake project without running CMake.

use std::collections::BTreeSet;

use super::index::visible_paths;
use super::{SourceIndex, has_extension, name_of, script};
use crate::runner::bot::contents::Contents;
use crate::runner::language::{Language, Languages};
use crate::support::text;

/// The file that describes a CMake project.
pub(in crate::runner::bot) const LISTS: &str = "CMakeLists.txt";
const MAX_LISTS: usize = 100;
const MAX_BYTES: u64 = 256 << 10;

/// Whether the compiler would be given a source whose name none of the project's CMake files has.
pub(in crate::runner::bot) fn leaves_out_sources(
    contents: &Contents,
    entry: &str,
    language: &Language,
    languages: &Languages,
) -> bool {
    let mut lists = visible_paths(contents);
    lists.retain(|path| name_of(path) == LISTS || has_extension(path, "cmake"));
    lists.truncate(MAX_LISTS);
    let mut named = BTreeSet::new();
    for path in &lists {
        named.extend(
            words_in(contents, path)
                .iter()
                .map(|word| name_of(word).to_owned()),
        );
    }
    let index = SourceIndex::of(contents, languages);
    index
        .sources(language.sources, entry, language)
        .iter()
        .any(|source| !named.contains(name_of(source)))
}

/// The words and paths in a file whose comments start with `#`, as do those of CMake, Make and Docker.
pub(super) fn words_in(contents: &Contents, path: &str) -> Vec<String> {
    let bytes = script::first_bytes(&contents.root().join(path), MAX_BYTES);
    let mut words = Vec::new();
    for line in text::decode(&bytes).lines() {
        let code = line.split('#').next().unwrap_or_default();
        let parts =
            code.split(|letter: char| !letter.is_alphanumeric() && !"_-+./".contains(letter));
        words.extend(parts.filter(|word| !word.is_empty()).map(str::to_owned));
    }
    words
}
