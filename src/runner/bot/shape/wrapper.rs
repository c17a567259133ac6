//! Looking through the folders and archives that a bot is wrapped in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::survey::visible;
use super::{
    SourceFile, SourceIndex, archive, cmake, entry, folder_of, litter, name_of, stem_of, top_of,
};
use crate::runner::bot::contents::{Contents, POSTED};
use crate::runner::bot::manifest;
use crate::runner::language::Languages;
use crate::support::text::{Error, Result};

const MAX_ARCHIVES: usize = 3;
const MAX_WRAPPERS: usize = 12;

/// A bot without its wrappers.
pub(in crate::runner::bot) struct Unwrapped {
    pub(in crate::runner::bot) contents: Contents,
    /// What errors call it: the path that was named, and then the wrappers.
    pub(in crate::runner::bot) shown: PathBuf,
    /// Whether it came out of an archive, and so lies in the cache.
    pub(in crate::runner::bot) is_unpacked: bool,
    /// Its folders that have the name of one of the referee's files, and that its source imports.
    pub(in crate::runner::bot) packages: Vec<&'static str>,
}

/// The bot in the folder or archive at `real`, which the user named as `shown`.
pub(in crate::runner::bot) fn unwrap(
    real: &Path,
    shown: &Path,
    languages: &Languages,
) -> Result<Unwrapped> {
    let (mut place, mut shown, mut archives) = (real.to_owned(), shown.to_owned(), 0);
    for _ in 0..MAX_WRAPPERS {
        if !place.is_dir() {
            archives += 1;
            if archives > MAX_ARCHIVES {
                let message = format!(
                    "{} is an archive within {MAX_ARCHIVES} others",
                    shown.display()
                );
                return Err(Error::new(message).help("pack the bot's folder just once"));
            }
            place = archive::unpack(&place, &shown)?;
        }
        let contents = Contents::of_bot(&place)?;
        let packages = imported_packages(&contents, languages);
        // Only what a copy of the bot keeps may have a say, so that the copy is read the same way.
        let contents = contents.without_posted(&packages);
        let Some(inner) = wrapped(&contents, languages) else {
            return Ok(Unwrapped {
                contents,
                shown,
                is_unpacked: archives > 0,
                packages,
            });
        };
        place.push(&inner);
        shown.push(&inner);
    }
    Err(Error::new(format!(
        "{} lies within more than {MAX_WRAPPERS} folders that hold nothing else",
        shown.display()
    ))
    .help("hand in the bot's own folder"))
}

/// Whether `path` is a `bot.toml`, or the file of a project, such as `Cargo.toml`.
pub(super) fn is_project_file(path: &str, languages: &Languages) -> bool {
    let mut files = languages
        .rows()
        .iter()
        .flat_map(|row| &row.projects)
        .filter_map(|project| project.file.as_ref());
    manifest::is_manifest(name_of(path))
        || files.any(|file| file.eq_ignore_ascii_case(name_of(path)))
}

/// Whether `path` is a project's file that tells where the top of a bot is. Bots were entered before CMake's file was
/// known, and it must not take away a wrapper that they were stored with.
fn marks_the_top(path: &str, languages: &Languages) -> bool {
    is_project_file(path, languages) && !name_of(path).eq_ignore_ascii_case(cmake::LISTS)
}

/// Whether the top has a `CMakeLists.txt`, and all programs below it are in languages that it builds.
fn is_cmake_project(contents: &Contents, survey: &SourceIndex) -> bool {
    let is_built_by_cmake = |file: &SourceFile| {
        let mut projects = file.language.iter().flat_map(|language| &language.projects);
        projects.any(|project| project.file.as_deref() == Some(cmake::LISTS))
    };
    let mut programs: Vec<&SourceFile> = survey.live().map(|at| &survey.files[at]).collect();
    programs.retain(|file| file.has_main() && (file.is_compiled() || file.speaks()));
    contents.has_file(Path::new(cmake::LISTS))
        && !programs.is_empty()
        && programs.into_iter().all(is_built_by_cmake)
}

/// The folder or archive that holds all of the bot, if `contents` is only a wrapper around it.
fn wrapped(contents: &Contents, languages: &Languages) -> Option<String> {
    let mut top = contents
        .files()
        .filter(|file| file.components().count() == 1)
        .filter_map(Path::to_str);
    let is_own = |name: &str| {
        marks_the_top(name, languages)
            || (!name.starts_with('.') && entry::is_plain_source(&contents.root().join(name)))
    };
    if top.any(is_own) {
        return None;
    }
    let (survey, paths) = (SourceIndex::of(contents, languages), visible(contents));
    if is_cmake_project(contents, &survey) {
        return None;
    }
    let is_part = |path: &&String| {
        marks_the_top(path, languages) || languages.of_companion(Path::new(path)).is_some()
    };
    let sources = survey.live().map(|at| &survey.files[at].path);
    let mut code: Vec<String> = sources
        .chain(paths.iter().filter(is_part))
        .cloned()
        .collect();
    if code.iter().any(|path| !litter::is_aside(path)) {
        code.retain(|path| !litter::is_aside(path));
    }
    if code.is_empty() {
        code = entry::built_programs(contents);
    }
    let mut archives = paths
        .iter()
        .filter(|path| archive::holds_source(&contents.root().join(path)));
    if survey.files.is_empty()
        && code.iter().all(|path| path.ends_with(".jar"))
        && let (Some(archive), None) = (archives.next(), archives.next())
    {
        return Some(archive.clone());
    }
    let inner = top_of(code.first()?);
    if code
        .iter()
        .any(|path| !path.contains('/') || top_of(path) != inner)
    {
        return None;
    }
    let is_project = code
        .iter()
        .any(|path| folder_of(path) == inner && marks_the_top(path, languages));
    (is_project || !needs_its_wrapper(inner, &paths, &survey)).then(|| inner.to_owned())
}

/// Whether the code in the folder `inner` is a package of that name, or opens a file that lies beside the folder.
fn needs_its_wrapper(inner: &str, paths: &[String], survey: &SourceIndex) -> bool {
    const MAX_NEIGHBOURS: usize = 32;
    let neighbours: BTreeSet<&str> = paths
        .iter()
        .map(|path| top_of(path))
        .filter(|top| *top != inner)
        .collect();
    let within = |name: &str| {
        paths.iter().any(|path| {
            path.split('/')
                .skip(1)
                .any(|part| stem_of(part) == stem_of(name))
        })
    };
    let outside: Vec<&str> = neighbours
        .into_iter()
        .take(MAX_NEIGHBOURS)
        .filter(|name| !within(name))
        .collect();
    let has_namesake = within(inner);
    let names = |text: &str, name: &str| {
        text.match_indices(name)
            .any(|(at, _)| text[..at].ends_with(['"', '\'', '/']) && !text[..at].ends_with("../"))
    };
    survey.live().map(|at| &survey.files[at]).any(|file| {
        let projects = file
            .language
            .iter()
            .filter(|it| !it.launcher)
            .flat_map(|language| &language.projects);
        let is_relative = folder_of(&file.path) == inner
            && projects.into_iter().any(|it| it.when.is_match(&file.code));
        is_relative
            || (!has_namesake
                && (file.imports_name(inner) || names(&file.text, &format!("{inner}/"))))
            || outside.iter().any(|name| names(&file.text, name))
    })
}

/// The folders at the top that are named like a file of the referee's, and hold code that the rest imports.
fn imported_packages(contents: &Contents, languages: &Languages) -> Vec<&'static str> {
    let holds_code = |name: &&str| {
        let mut inside = contents.files().filter(|file| file.starts_with(name));
        inside.any(|file| {
            languages
                .of_file(file)
                .or_else(|| languages.of_companion(file))
                .is_some()
        })
    };
    let mut packages: Vec<&str> = POSTED.into_iter().filter(holds_code).collect();
    if !packages.is_empty() {
        let survey = SourceIndex::of(contents, languages);
        packages.retain(|name| {
            let mut outside = survey
                .live()
                .map(|at| &survey.files[at])
                .filter(|it| !Path::new(&it.path).starts_with(name));
            // With `state.py` beside it, `import state` may well mean that.
            let is_script =
                |file: &SourceFile| stem_of(&file.path) == *name && file.path.ends_with(".py");
            !survey
                .files
                .iter()
                .any(|file| !file.path.contains('/') && is_script(file))
                && outside.any(|file| file.imports_name(name))
        });
    }
    packages
}
