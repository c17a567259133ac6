//! Folders of positions, and how a bot does in each.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::attempt::{PositionAttempt, PositionReport};
use super::file::{SavedPosition, relocate};
use crate::engine::ruleset::Ruleset;
use crate::runner::LoadedBot;
use crate::runner::bot::Running;
use crate::support::files;
use crate::support::pool;
use crate::support::text::{Error, IoContext, Result};

const MAX_FILES: usize = 10_000;
const DEEPEST: usize = 8;

pub(crate) struct Suite {
    /// Each with its name.
    positions: Vec<(String, SavedPosition)>,
    /// The files in the folders that are no position, and that none reads.
    pub(crate) unused: Vec<PathBuf>,
}

/// `file` without its ending, if that is a position's.
fn stem(file: &Path) -> Option<String> {
    let name = file.to_string_lossy();
    let is_setting = ["bot.toml", "contest.toml", "rules.toml"]
        .iter()
        .any(|other| file.ends_with(other));
    let ending = [".toml", ".toml.txt"]
        .into_iter()
        .find(|ending| name.to_ascii_lowercase().ends_with(ending))?;
    (!is_setting).then(|| name[..name.len() - ending.len()].to_owned())
}

/// Adds the files in `folder` and below to `files`, but for hidden ones and those of a bot or a ruleset.
fn gather(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    let inside =
        fs::read_dir(folder).and_then(|inside| inside.map(|entry| Ok(entry?.path())).collect());
    let mut inside: Vec<PathBuf> = inside.cannot(|| format!("read {}", folder.display()))?;
    inside.retain(|path| !files::is_hidden(path));
    inside.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    for path in inside {
        if files.len() == MAX_FILES || depth > DEEPEST {
            let limit = format!("{MAX_FILES} files, {DEEPEST} folders deep");
            return Err(
                Error::new(format!("{} is over the limit of {limit}", path.display()))
                    .help("name the folder that holds the positions"),
            );
        } else if !path.is_dir() {
            files.push(path);
        } else if !path.join("bot.toml").exists() && !path.join("rules.toml").exists() {
            gather(&path, depth + 1, files)?;
        }
    }
    Ok(())
}

impl Suite {
    /// Reads the positions in `paths`, which are files and folders. Typed ones that name no rules have the `usual` ones.
    pub(crate) fn read(paths: &[PathBuf], usual: &Ruleset) -> Result<Suite> {
        let (mut named, mut unused) = (Vec::new(), Vec::new());
        for path in paths {
            if !path.is_dir() {
                let name = Path::new(path.file_name().unwrap_or_default());
                named.push((
                    stem(name).unwrap_or_else(|| name.display().to_string()),
                    path.clone(),
                ));
                continue;
            }
            let (mut files, before) = (Vec::new(), named.len());
            gather(path, 0, &mut files)?;
            for file in files {
                match stem(file.strip_prefix(path).unwrap_or(&file)) {
                    Some(name) => named.push((name, file)),
                    None => unused.push(file),
                }
            }
            if named.len() == before {
                return Err(Error::new(format!("{} holds no position", path.display()))
                    .help("a position is a file that ends in .toml")
                    .command_help("`scriptbot bot position` saves one from a replay"));
            }
        }
        let read: Vec<Result<SavedPosition>> = named
            .iter()
            .map(|(_, file)| SavedPosition::read(file, usual))
            .collect();
        Error::gather(
            read.iter()
                .filter_map(|it| it.as_ref().err().cloned())
                .take(10),
        )?;
        let mut taken = BTreeSet::new();
        let distinct = |name: String| {
            let mut choices = [name.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{name} #{number}")));
            choices
                .find(|choice| taken.insert(choice.clone()))
                .expect("there is no end of numbers")
        };
        let positions: Vec<_> = named
            .into_iter()
            .map(|(name, _)| name)
            .map(distinct)
            .zip(read.into_iter().flatten())
            .collect();
        let used = positions.iter().flat_map(|(_, position)| {
            let rivals = position
                .rivals
                .values()
                .filter_map(|rival| rival.as_ref().bare().path());
            position.companion.as_deref().into_iter().chain(rivals)
        });
        let used: Vec<PathBuf> = used.filter_map(|path| path.canonicalize().ok()).collect();
        unused.retain(|file| {
            !file
                .canonicalize()
                .is_ok_and(|file| used.iter().any(|used| file.starts_with(used)))
        });
        Ok(Suite { positions, unused })
    }

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    /// Tries `bot` in each position, `jobs` at once. With `replays`, each match is played to its end and kept in that
    /// folder. `progress` hears of each position.
    pub(crate) fn run(
        &self,
        bot: &LoadedBot,
        running: &Running,
        jobs: usize,
        replays: Option<&Path>,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<PositionReport>> {
        let mut rivals = BTreeMap::new();
        for (_, position) in &self.positions {
            for named in position.rivals.values() {
                let spec = named.as_ref();
                if let Entry::Vacant(slot) = rivals.entry(spec.to_string()) {
                    let rival = LoadedBot::load(spec, running)
                        .map_err(|it| relocate(it, &position.source, named.span()))?;
                    slot.insert(rival);
                }
            }
        }
        pool::map(jobs, self.positions.iter(), |(name, position)| {
            let replay = replays.map(|folder| folder.join(format!("{name}.jsonl.gz")));
            let attempt = PositionAttempt {
                position,
                bot,
                rivals: &rivals,
                running,
            };
            attempt
                .play(name, replay.as_deref())
                .inspect(|_| progress())
        })
    }

    /// Whether writing replays into `folder` would put one over a file that a position reads.
    pub(crate) fn would_lose_a_file_in(&self, folder: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        let read: Vec<PathBuf> = self
            .positions
            .iter()
            .filter_map(|(_, it)| real(it.companion.as_ref()?))
            .collect();
        let written = self
            .positions
            .iter()
            .filter_map(|(name, _)| real(&folder.join(format!("{name}.jsonl.gz"))));
        written.into_iter().any(|file| read.contains(&file))
    }
}
