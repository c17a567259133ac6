//! The ways in which a bot may be built and run, in the order in which they are tried.

use std::path::Path;

use super::contents::Contents;
use super::shape::{SourceFile, cmake, script};
use super::{Submission, runtime};
use crate::runner::language::{Alternative, Language, Languages, SourceSet};

/// One way. Its programs are not yet looked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    /// Empty if there is nothing to build.
    pub(super) build: Vec<String>,
    pub(super) run: Vec<String>,
    pub(super) sources: SourceSet,
    /// Whether the words are the bot's own, in which braces are no placeholders.
    pub(super) is_literal: bool,
    /// Whether it comes from a file of the bot's, such as a Makefile.
    pub(super) is_project: bool,
    /// The name of that file.
    pub(super) project_file: Option<String>,
}

impl Recipe {
    /// The recipes for `bot`, whose files are `contents` and which starts at `entry`. There is at least one.
    pub(super) fn all(
        bot: &Submission,
        contents: &Contents,
        entry: &str,
        languages: &Languages,
    ) -> Vec<Recipe> {
        let literal = |build, run| {
            vec![Recipe {
                build,
                run,
                is_literal: true,
                ..Recipe::default()
            }]
        };
        let Some(start) = &bot.start else {
            let commands = bot
                .manifest
                .iter()
                .flat_map(|manifest| [&manifest.build, &manifest.run]);
            let mut commands = commands.map(|command| {
                command
                    .as_ref()
                    .map_or(Vec::new(), |it| it.as_ref().clone())
            });
            return literal(
                commands.next().unwrap_or_default(),
                commands.next().unwrap_or_default(),
            );
        };
        let Some(language) = bot.language() else {
            return literal(Vec::new(), vec![format!("./{entry}")]);
        };
        let usual = Recipe {
            build: language.build.clone(),
            run: language.run.clone(),
            ..Recipe::default()
        };
        let mut usual = Recipe {
            sources: language.sources,
            ..usual
        };
        if let Some(line) = own_interpreter(&contents.root().join(entry), language, languages) {
            usual = Recipe {
                run: [line, vec!["{entry}".to_owned()]].concat(),
                ..Recipe::default()
            };
        }
        let with = |other: &Alternative, is_project| Recipe {
            build: other.build.as_ref().unwrap_or(&usual.build).clone(),
            run: other.run.as_ref().unwrap_or(&usual.run).clone(),
            sources: other.sources.unwrap_or(usual.sources),
            is_literal: false,
            is_project,
            project_file: other.file.clone(),
        };
        let applies = |project: &&Alternative| {
            let source = || SourceFile::read(contents, entry, languages);
            (project.build.is_some() || project.run.is_some())
                && project.file.as_ref().map_or(entry.contains('/'), |file| {
                    contents.top_file(file).is_some()
                })
                && (project.when.is_empty()
                    || source().is_some_and(|source| project.when.is_match(&source.text)))
        };
        let projects: Vec<Recipe> = language
            .projects
            .iter()
            .filter(applies)
            .map(|it| with(it, true))
            .collect();
        let fallbacks = language
            .fallbacks
            .iter()
            .map(|fallback| with(fallback, false));
        let plain: Vec<Recipe> = [usual.clone()].into_iter().chain(fallbacks).collect();
        if !start.is_plain || !language.is_compiled() {
            return [projects, plain].concat();
        }
        // A plain entry point is built the same way whether or not a Makefile lies beside it, if that works. CMake goes
        // first only where the compiler would be given sources that are not part of the project.
        let (by_cmake, others): (Vec<Recipe>, Vec<Recipe>) = projects
            .iter()
            .cloned()
            .partition(|recipe| recipe.project_file.as_deref() == Some(cmake::LISTS));
        if !by_cmake.is_empty() && cmake::leaves_out_sources(contents, entry, language, languages) {
            return [by_cmake, plain, others].concat();
        }
        [plain, projects].concat()
    }
}

/// The script's `#!` line, if it names a program that is installed and does not go against a variant of the language.
fn own_interpreter(
    script: &Path,
    language: &Language,
    languages: &Languages,
) -> Option<Vec<String>> {
    let line = script::shebang(script).filter(|line| runtime::is_installed(&line[0]))?;
    let named = languages.of_program(&line[0]);
    // `#!/usr/bin/env node` above TypeScript is meant for what it is compiled to.
    let is_overruled = named.is_some_and(|row| {
        language.variant_of.as_ref() == Some(&row.id) || language.needs.contains(&row.id)
    });
    (!is_overruled).then_some(line)
}
