//! A second look for the entry point, where the first finds several files, or one that cannot play.
//!
//! A tournament's copy of a bot does not record its entry point, which is found again each time. So the first look never
//! changes, and nothing here may overrule a file that could have played.

use std::sync::LazyLock;

use regex::Regex;

use super::entry::likeliest_among;
use super::{SourceFile, SourceIndex, cmake, litter, stem_of};
use crate::runner::bot::contents::Contents;
use crate::runner::language::Languages;

/// Files at the top that name the source which is built or started.
const NAMING_FILES: [&str; 4] = [cmake::LISTS, "Makefile", "Procfile", "Dockerfile"];

/// The bot's real entry point, if the file at `chosen` is only one of its author's tools.
pub(super) fn instead_of(
    chosen: usize,
    index: &SourceIndex,
    contents: &Contents,
    languages: &Languages,
) -> Option<usize> {
    let is_silent = !index.live().any(|at| index.files[at].speaks());
    let is_tool = |file: &SourceFile| starts_matches(file) || (is_silent && is_helper_script(file));
    let chosen_file = &index.files[chosen];
    // Kaggle's kits have a `main.py` that only defines a function, which starts the real bot in another language.
    let is_adapter = is_silent && !chosen_file.has_main();
    if !is_tool(chosen_file) && !is_adapter {
        return None;
    }
    let mut candidates: Vec<usize> = index.live().collect();
    candidates.retain(|&at| index.files[at].has_main() && !is_tool(&index.files[at]));
    if !is_tool(chosen_file) {
        let own = chosen_file.language.as_ref()?;
        candidates.retain(|&at| index.files[at].is_compiled() && !index.files[at].is_in(own));
    }
    let imported = index.imported_by(|file| !is_tool(file) && !litter::is_chore(&file.path));
    among(
        &likeliest_among(candidates, &imported, index, contents, languages),
        index,
        contents,
    )
}

/// The one of several equally likely `candidates` that is left without the author's tools, or that the project names.
pub(super) fn among(
    candidates: &[usize],
    index: &SourceIndex,
    contents: &Contents,
) -> Option<usize> {
    let mut candidates = candidates.to_vec();
    candidates.retain(|&at| !starts_matches(&index.files[at]));
    if let [only] = candidates[..] {
        return Some(only);
    }
    for name in NAMING_FILES {
        let Some(file) = contents.top_file(name) else {
            continue;
        };
        let words = cmake::words_in(contents, file);
        let mut named = candidates.clone();
        named.retain(|&at| {
            words
                .iter()
                .any(|word| names_path(word, &index.files[at].path))
        });
        if let [only] = named[..] {
            return Some(only);
        }
    }
    None
}

/// Whether `word` is `path`, or is that path after a folder, as in `./src/bot.c`.
fn names_path(word: &str, path: &str) -> bool {
    word.strip_suffix(path)
        .is_some_and(|before| ["", "/", "./"].contains(&before))
}

/// Whether it is a shell script that starts a contest's referee: ours, or that of Halite, Ants, Lux, Battlesnake or
/// CodinGame.
fn starts_matches(file: &SourceFile) -> bool {
    static REFEREE: LazyLock<Regex> = LazyLock::new(|| {
        let commands = [
            r"scriptbot[ \t]+(?:match|tournament|compare|tune|balance|bot)\b",
            r#"halite(?:\.exe)?[ \t][^\n]*"[^"\n]+"[ \t]+""#,
            r"playgame\.py[ \t]",
            r"(?:lux-ai-20\d\d|luxai-s\d)[ \t]",
            r"battlesnake[ \t]+play\b",
            r"[\w-]*brutaltester",
        ];
        let pattern = format!(r"(?m)^(?:[^#\n]*[ \t/])?(?:{})", commands.join("|"));
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let is_script = file
        .language
        .as_ref()
        .is_some_and(|language| language.launcher);
    is_script && !takes_an_argument(file) && !file.speaks() && REFEREE.is_match(&file.text)
}

/// Whether a shell script uses its argument. That may be the EP, and the script the bot, whatever else it does.
fn takes_an_argument(script: &SourceFile) -> bool {
    ["$1", "${1", "$@", "$*"]
        .iter()
        .any(|argument| script.text.contains(argument))
}

/// Whether it is a script with the name of a tool, such as one that joins the sources into the one file that CodinGame takes.
fn is_helper_script(file: &SourceFile) -> bool {
    const PACKERS: [&str; 6] = [
        "merge",
        "bundle",
        "combine",
        "concat",
        "amalgamat",
        "submission",
    ];
    let stem = stem_of(&file.path).to_lowercase();
    let has_the_name =
        litter::is_chore(&file.path) || PACKERS.iter().any(|word| stem.contains(word));
    has_the_name && !file.is_compiled() && !takes_an_argument(file)
}
