//! Refuses a bot in a language that the contest does not allow.

use std::sync::Arc;

use super::contents::Contents;
use super::manifest::Manifest;
use super::shape::{EntryPoint, SourceIndex, script};
use crate::runner::language::{Language, Languages};
use crate::support::text::{Error, Result, list};

/// The programs that a bot names: in the commands of its `bot.toml`, and in its entry point's `#!` line.
pub(super) fn named_programs(
    contents: &Contents,
    manifest: Option<&Manifest>,
    entry_point: Option<&EntryPoint>,
) -> Vec<String> {
    let mut programs = Vec::new();
    if let Some(manifest) = manifest {
        programs.extend(manifest.commands().map(|command| command[0].clone()));
    }
    if let Some(entry_point) = entry_point
        && let Some(line) = script::shebang(&contents.root().join(&entry_point.path))
    {
        programs.push(line[0].clone());
    }
    programs
}

/// Checks a bot that is written in `language` and names `programs`. A shell script counts as the sources beside it.
pub(super) fn check(
    contents: &Contents,
    language: Option<&Language>,
    programs: &[String],
    languages: &Languages,
) -> Result<()> {
    let Some(allowed) = languages.allowed_names() else {
        return Ok(());
    };

    // `None` stands for a program or script of no known language.
    let mut used: Vec<Option<&Language>> = Vec::new();
    if language.is_some() {
        used.push(language);
    }
    for program in programs {
        let is_in_bot = program.starts_with('.') && !program.starts_with("..");
        if !is_in_bot {
            used.push(languages.of_program(program).map(Arc::as_ref));
        }
    }
    let index;
    if used.iter().flatten().all(|language| language.launcher) {
        index = SourceIndex::of(contents, languages);
        used.extend(index.live_files().map(|file| file.language.as_deref()));
    }

    // The shell that starts a bot does not count, and nor does a runtime that its language needs.
    if used.iter().flatten().any(|language| !language.launcher) {
        let needed: Vec<&String> = used
            .iter()
            .flatten()
            .flat_map(|language| &language.needs)
            .collect();
        used.retain(|language| {
            language.is_none_or(|language| !language.launcher && !needed.contains(&&language.id))
        });
    }

    let refused = used
        .iter()
        .find(|language| language.is_none_or(|language| !languages.allows(language)));
    let reason = match refused {
        None if !used.is_empty() => return Ok(()),
        Some(Some(language)) => format!("it is written in {}", language.name),
        _ => "it is in no known language".to_owned(),
    };
    let allowed = list(allowed, "or");
    Err(
        Error::new(format!("{reason}, and this contest allows only {allowed}"))
            .help(format!("hand in source in {allowed}")),
    )
}
