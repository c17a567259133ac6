//! Where a bot starts.

use std::path::Path;
use std::sync::Arc;

use super::survey::visible;
use super::{
    SourceFile, SourceIndex, cmake, extension_of, jar, litter, refusal, script, second_look,
    slashed, stem_of, without_txt,
};
use crate::runner::bot::contents::Contents;
use crate::runner::language::{Language, Languages};
use crate::support::text::{self, Result};

/// The extensions that make a file at the top a plain entry point. A bot that was entered under this rule keeps its
/// entry point, so the list never grows.
const PLAIN_EXTENSIONS: [&str; 14] = [
    "py", "js", "mjs", "cjs", "java", "php", "rb", "c", "cpp", "cc", "cxx", "rs", "sh", "bash",
];
pub(super) const LAUNCHERS: [&str; 4] = ["run.sh", "start.sh", "run.bash", "run"];
/// What an entry point is usually called, the likeliest first.
const USUAL_STEMS: [&str; 7] = [
    "main", "__main__", "bot", "mybot", "program", "index", "app",
];

#[derive(Clone, Debug)]
pub(in crate::runner::bot) struct Start {
    /// From the top of the bot, with `/` between its parts.
    pub(in crate::runner::bot) entry: String,
    /// `None` for a program, or a script that is run by its `#!` line.
    pub(in crate::runner::bot) language: Option<Arc<Language>>,
    /// Whether it is the only source file at the top, or else `main.*` or `bot.*` there.
    pub(in crate::runner::bot) is_plain: bool,
}

impl Start {
    pub(in crate::runner::bot) fn at(entry: &str, is_plain: bool, languages: &Languages) -> Start {
        let language = languages.of_file(Path::new(without_txt(entry))).cloned();
        Start {
            entry: entry.to_owned(),
            language,
            is_plain,
        }
    }

    /// The entry point of a bot that is one file, which errors call `shown`.
    pub(in crate::runner::bot) fn of_file(
        contents: &Contents,
        languages: &Languages,
        shown: &Path,
    ) -> Result<Start> {
        let name = contents
            .files()
            .find_map(slashed)
            .ok_or_else(|| refusal::odd_name(shown))?;
        let (file, start) = (
            contents.root().join(&name),
            Start::at(&name, true, languages),
        );
        let runs = match &start.language {
            Some(language) => language.id != "jar" || jar::main_class(&file).is_some(),
            None if script::system_of(&file).is_some() => script::is_binary(&file),
            // A folder shared from Windows marks every file as a program.
            None => {
                script::shebang(&file).is_some()
                    || (contents.is_executable(Path::new(&name)) && !name.contains('.'))
            }
        };
        if runs {
            Ok(start)
        } else {
            Err(refusal::of_file(&file, languages, shown))
        }
    }

    /// The entry point of a folder, which errors call `shown`.
    pub(in crate::runner::bot) fn of_folder(
        contents: &Contents,
        languages: &Languages,
        shown: &Path,
    ) -> Result<Start> {
        let plain = plain_entry(contents);
        let source = plain
            .as_ref()
            .and_then(|entry| SourceFile::read(contents, entry, languages));
        let is_sure =
            |file: &SourceFile| file.has_main() && file.speaks() && !litter::is_aside(&file.path);
        if let Some(file) = source.filter(is_sure) {
            return Ok(Start::at(&file.path, true, languages));
        }
        let survey = SourceIndex::of(contents, languages);
        let named = named_by_project(&survey, contents, languages);
        let likeliest = named.map_or_else(
            || likeliest(&survey, contents, languages),
            |named| vec![named],
        );
        let first = match (plain, &likeliest[..]) {
            (Some(plain), &[other])
                if survey
                    .position(&plain)
                    .is_some_and(|at| gives_way(&survey, at, other, named.is_some())) =>
            {
                Start::at(&survey.files[other].path, false, languages)
            }
            (Some(plain), _) => Start::at(&plain, true, languages),
            (None, &[only]) => Start::at(&survey.files[only].path, false, languages),
            (None, []) => match &built_programs(contents)[..] {
                [only] => Start::at(only, false, languages),
                [] => return Err(refusal::no_source(contents, languages, shown)),
                several => return Err(refusal::ambiguous(several, languages, shown)),
            },
            (None, several) => {
                let Some(only) = second_look::among(several, &survey, contents) else {
                    let paths: Vec<String> = several
                        .iter()
                        .map(|&at| survey.files[at].path.clone())
                        .collect();
                    return Err(refusal::ambiguous(&paths, languages, shown));
                };
                Start::at(&survey.files[only].path, false, languages)
            }
        };
        if let Some(chosen) = survey.position(&first.entry)
            && let Some(better) = second_look::instead_of(chosen, &survey, contents, languages)
        {
            return Ok(Start::at(&survey.files[better].path, false, languages));
        }
        Ok(first)
    }
}

pub(super) fn is_plain_source(file: &Path) -> bool {
    PLAIN_EXTENSIONS
        .contains(&extension_of(&file.file_name().unwrap_or_default().to_string_lossy()).as_str())
        || script::shebang(file).is_some()
}

/// The only source file at the top, else `main.*`, else `bot.*`.
fn plain_entry(contents: &Contents) -> Option<String> {
    let top = contents
        .files()
        .filter(|file| file.components().count() == 1)
        .filter_map(Path::to_str);
    let is_source = |name: &&str| {
        !name.starts_with('.') && *name != "data" && is_plain_source(&contents.root().join(name))
    };
    let sources: Vec<&str> = top.filter(is_source).collect();
    let named = |stem: &str| -> Vec<&str> {
        let has_stem = |name: &&str| {
            Path::new(name)
                .file_stem()
                .is_some_and(|its| its.eq_ignore_ascii_case(stem))
        };
        sources.iter().copied().filter(has_stem).collect()
    };
    match [named("main"), named("bot"), sources.clone()]
        .into_iter()
        .find(|names| !names.is_empty())?[..]
    {
        [entry] => Some(entry.to_owned()),
        _ => None,
    }
}

/// Whether the file at `plain` cannot be the bot, such as an editor's sample or a build script, while `other` can.
/// A project's file that names `other` (`is_named`) is proof enough that it can.
fn gives_way(survey: &SourceIndex, plain: usize, other: usize, is_named: bool) -> bool {
    let (file, speaking) = (&survey.files[plain], survey.speaking());
    let is_chore = litter::is_chore(&file.path) && !file.speaks();
    let is_test = litter::is_aside(&file.path) && !survey.live().any(|at| at == plain);
    let runs_other = !file.is_compiled() && survey.reached(plain).contains(&other);
    let cannot_play = is_chore || (!runs_other && (!file.has_main() || !speaking[plain]));
    let can_play = (is_named && is_chore) || (speaking[other] && survey.files[other].has_main());
    other != plain && can_play && (cannot_play || (is_test && runs_other))
}

/// The source files that are likeliest to be the entry point.
fn likeliest(survey: &SourceIndex, contents: &Contents, languages: &Languages) -> Vec<usize> {
    likeliest_among(
        survey.live().collect(),
        &survey.imported(),
        survey,
        contents,
        languages,
    )
}

/// The likeliest of `candidates`. Each sign narrows the choice, unless no file has it.
pub(super) fn likeliest_among(
    mut candidates: Vec<usize>,
    imported: &[bool],
    survey: &SourceIndex,
    contents: &Contents,
    languages: &Languages,
) -> Vec<usize> {
    let files = &survey.files;
    let speaking = survey.speaking();
    // Bots were entered before CMake's file was known, and must keep their entry points.
    let has_project = |name: &String| name != cmake::LISTS && contents.top_file(name).is_some();
    let is_projects = |file: &SourceFile| {
        let mut projects = file
            .language
            .iter()
            .filter(|it| !it.launcher)
            .flat_map(|language| &language.projects);
        projects.any(|project| project.file.as_ref().is_some_and(has_project))
    };
    let signs: [&dyn Fn(usize) -> bool; 6] = [
        &|at| LAUNCHERS.contains(&files[at].path.as_str()) && !compiles(&files[at], languages),
        &|at| !litter::is_chore(&files[at].path) && !compiles(&files[at], languages),
        &|at| files[at].has_main(),
        &|at| speaking[at],
        &|at| !imported[at],
        &|at| is_projects(&files[at]),
    ];
    signs
        .into_iter()
        .for_each(|sign| narrow(&mut candidates, sign));
    let depth = |at: usize| files[at].path.matches('/').count();
    let shallowest = candidates.iter().map(|&at| depth(at)).min();
    narrow(&mut candidates, &|at| Some(depth(at)) == shallowest);
    for stem in USUAL_STEMS {
        narrow(&mut candidates, &|at| {
            stem_of(&files[at].path).eq_ignore_ascii_case(stem)
        });
    }
    candidates
}

fn narrow(candidates: &mut Vec<usize>, sign: &dyn Fn(usize) -> bool) {
    if candidates.iter().any(|&at| sign(at)) {
        candidates.retain(|&at| sign(at));
    }
}

/// Whether a shell script calls a compiler. At every call that would take too long, so the sources are built instead.
fn compiles(script: &SourceFile, languages: &Languages) -> bool {
    let is_compiler = |word: &str| {
        languages
            .rows()
            .iter()
            .any(|row| row.is_compiled() && row.programs.iter().any(|it| it == word))
    };
    script
        .language
        .as_ref()
        .is_some_and(|language| language.launcher)
        && script
            .text
            .lines()
            .filter_map(|line| line.split_whitespace().next())
            .any(is_compiler)
}

/// The source that a project's file names, as `package.json` does by its path and `pom.xml` by its class.
fn named_by_project(
    survey: &SourceIndex,
    contents: &Contents,
    languages: &Languages,
) -> Option<usize> {
    let projects = languages
        .rows()
        .iter()
        .flat_map(|row| &row.projects)
        .filter(|project| !project.names.is_empty());
    projects.into_iter().find_map(|project| {
        let file = contents
            .root()
            .join(contents.top_file(project.file.as_ref()?)?);
        let bytes = script::head(&file, 1 << 20);
        project
            .names
            .captures(&text::decode(&bytes))
            .into_iter()
            .find_map(|name| {
                let class = format!("/{}.java", name.replace('.', "/"));
                let by_class = || {
                    survey
                        .live()
                        .find(|&at| format!("/{}", survey.files[at].path).ends_with(&class))
                };
                survey
                    .position(name.trim_start_matches("./"))
                    .or_else(by_class)
            })
    })
}

/// The programs and runnable jars that are nearest to the top.
pub(super) fn built_programs(contents: &Contents) -> Vec<String> {
    const MAX_TRIED: usize = 200;
    let mut paths = visible(contents);
    paths.retain(|path| ["", "jar", "exe", "out", "bin"].contains(&extension_of(path).as_str()));
    paths.sort_by_key(|path| path.matches('/').count());
    paths.truncate(MAX_TRIED);
    paths.retain(|path| match extension_of(path).as_str() {
        "jar" => jar::main_class(&contents.root().join(path)).is_some(),
        _ => script::is_binary(&contents.root().join(path)),
    });
    let shallowest = paths.first().map(|path| path.matches('/').count());
    paths.retain(|path| Some(path.matches('/').count()) == shallowest);
    paths
}
