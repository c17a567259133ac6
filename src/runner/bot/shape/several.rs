//! Telling a bot's folder from a folder of bots.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::entry::{LAUNCHERS, is_plain_source};
use super::survey::visible;
use super::{SourceIndex, archive, litter, name_of, stem_of, top_of, wrapper};
use crate::runner::bot::contents::Contents;
use crate::runner::bot::manifest;
use crate::runner::language::Languages;
use crate::support::files;

/// What a folder is taken to hold, when nobody has said.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Holding {
    OneBot,
    /// One bot, by its `bot.toml`, `main.*` or `bot.*`, though each of these looks like a bot of its own.
    Doubtful(Vec<String>),
    Bots,
}

impl Holding {
    pub(crate) fn of(folder: &Path, languages: &Languages) -> Holding {
        if folder.join(manifest::FILE).exists() {
            return Holding::OneBot;
        }
        let is_plain = is_plain_bot(folder);
        let Ok(contents) = Contents::of_bot(folder) else {
            return if is_plain {
                Holding::OneBot
            } else {
                Holding::Bots
            };
        };
        let survey = SourceIndex::of(&contents, languages);
        let (paths, imported, speaking) =
            (visible(&contents), survey.imported(), survey.speaking());
        let programs = survey.live().filter(|&at| {
            let file = &survey.files[at];
            let could_run = file.has_main() || !(file.is_compiled() || file.path.contains('/'));
            could_run
                && !imported[at]
                && !litter::is_chore(&file.path)
                && (speaking[at] || !is_plain)
        });
        let programs = programs
            .map(|at| &survey.files[at].path)
            .filter(|path| stem_of(path) != "__init__");
        let packed = paths.iter().filter(|path| {
            archive::is_archive(path)
                || manifest::is_manifest(name_of(path))
                || (path.ends_with(".jar") && !path.contains('/'))
        });
        let bots: BTreeSet<&str> = programs.chain(packed).map(|path| top_of(path)).collect();
        let is_project = |path: &String| {
            wrapper::is_project_file(path, languages) || LAUNCHERS.contains(&path.as_str())
        };
        let is_project = paths
            .iter()
            .filter(|path| !path.contains('/'))
            .any(is_project);
        let is_entry =
            |name: &str| !["src", "source"].contains(&name) && is_plain_bot(&folder.join(name));
        match bots.len() {
            2.. if is_plain => Holding::Doubtful(bots.into_iter().map(str::to_owned).collect()),
            _ if is_plain => Holding::OneBot,
            // A Makefile or a `run.sh` among bots may be the organiser's.
            _ if is_project
                && bots.len() < 3
                && bots.iter().filter(|name| is_entry(name)).count() < 2 =>
            {
                Holding::OneBot
            }
            1 if !bots.iter().any(|name| is_entry(name)) => Holding::OneBot,
            _ => Holding::Bots,
        }
    }
}

/// Whether `folder` has a `bot.toml`, a `main.*` or `bot.*`, or a single source file with no bots beside it.
fn is_plain_bot(folder: &Path) -> bool {
    let paths = |folder: &Path| {
        files::inside(folder)
            .filter(|path| !files::is_hidden(path))
            .collect::<Vec<_>>()
    };
    let is_source = |path: &&PathBuf| path.is_file() && is_plain_source(path);
    let is_main = |path: &PathBuf| {
        path.file_stem().is_some_and(|stem| {
            stem.eq_ignore_ascii_case("main") || stem.eq_ignore_ascii_case("bot")
        })
    };
    let has_source = |folder: &PathBuf| {
        paths(folder)
            .iter()
            .any(|it| is_source(&it) || it.ends_with(manifest::FILE))
    };
    let inside = paths(folder);
    let sources: Vec<&PathBuf> = inside.iter().filter(is_source).collect();
    folder.join(manifest::FILE).exists()
        || sources.iter().copied().any(is_main)
        || (sources.len() == 1 && !inside.iter().any(has_source))
}
