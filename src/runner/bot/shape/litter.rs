//! Recognises, by name alone, the files that lie among a bot's and are not the bot.

use std::sync::LazyLock;

use regex::Regex;

use super::{extension_of, name_of, stem_of};

/// The files and folders that systems and package managers leave, in lower case.
const JUNK: [&str; 8] = [
    "__macosx",
    "__pycache__",
    "node_modules",
    "site-packages",
    "venv",
    "cmakefiles",
    "thumbs.db",
    "desktop.ini",
];
/// Folders of other people's code, of examples and of what a build made.
const SIDE_FOLDERS: [&str; 16] = [
    "vendor",
    "third_party",
    "example",
    "examples",
    "benches",
    "doc",
    "docs",
    "archive",
    "build",
    "dist",
    "obj",
    "out",
    "target",
    "debug",
    "release",
    "gradle",
];
/// The extensions of reports, pictures and logs.
const DOCUMENTS: [&str; 18] = [
    "md", "txt", "rst", "rtf", "pdf", "doc", "docx", "odt", "pptx", "xlsx", "html", "htm", "png",
    "jpg", "jpeg", "gif", "mp4", "log",
];

/// Whether a system or a tool left this file, or a folder that it is in. Junk is never read as source.
pub(in crate::runner::bot) fn is_junk(path: &str) -> bool {
    path.split('/').any(|name| {
        name.starts_with(['.', '#'])
            || name.starts_with("~$")
            || name.starts_with("cmake-build-")
            || name.ends_with('~')
            || JUNK.iter().any(|junk| junk.eq_ignore_ascii_case(name))
    })
}

/// Whether this looks like a test, a backup or a build's output. It counts only if the bot uses it, or has nothing else.
pub(in crate::runner::bot) fn is_side_file(path: &str) -> bool {
    static TEST_OR_BACKUP: LazyLock<Regex> = LazyLock::new(|| {
        let word = r"(?i:(?:^|[ _.(-])(?:tests?|specs?|old|backups?|bak|copy|kopie|copie|copia|orig)(?:[ _.)0-9-]|$))";
        Regex::new(&format!(
            r"{word}|^Test[A-Z]|[a-z](?:Tests?|Old|Backup)$|\([0-9]+\)$"
        ))
        .expect("the pattern is valid")
    });
    let mut folders = path.split('/').rev().skip(1);
    folders.any(|name| {
        TEST_OR_BACKUP.is_match(name) || SIDE_FOLDERS.contains(&name.to_lowercase().as_str())
    }) || TEST_OR_BACKUP.is_match(stem_of(path))
}

/// Whether a program of this name builds, sets up or studies a bot, and is none itself.
pub(super) fn is_chore(path: &str) -> bool {
    const CHORES: [&str; 22] = [
        "setup",
        "install",
        "build",
        "compile",
        "make",
        "configure",
        "clean",
        "gradlew",
        "mvnw",
        "conftest",
        "activate",
        "gulpfile",
        "submit",
        "package",
        "deploy",
        "train",
        "tune",
        "bench",
        "plot",
        "simulat",
        "visuali",
        "generat",
    ];
    let stem = stem_of(path).to_lowercase();
    CHORES.iter().any(|chore| stem.starts_with(chore)) || stem.ends_with(".config")
}

/// Whether a file of this name is for people to read.
pub(super) fn is_document(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    DOCUMENTS.contains(&extension_of(path).as_str())
        || ["readme", "license", "licence"].contains(&name.as_str())
}
