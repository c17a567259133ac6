//! Writes a call of a replay as a position's file, with a copy of the replay beside it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use toml::Value;

use super::file::SavedPosition;
use crate::engine::replay::Story;
use crate::engine::spec::BotSpec;
use crate::runner::rerun::Fork;
use crate::support::text::{Error, IoContext, Result, Source, printable};

/// The built-in bot that plays a rival for which a position has no other.
pub(crate) const STAND_IN: &str = "champion";
/// A taller map would bury the settings.
const TALLEST_MAP: usize = 40;

pub(crate) struct PositionDraft<'a> {
    pub(crate) fork: &'a Fork,
    /// The replay's file.
    pub(crate) replay: &'a Path,
    pub(crate) you: u32,
    /// By player. A path starts at the present folder.
    pub(crate) rivals: BTreeMap<u32, BotSpec>,
    /// The keys that say what is expected, and their values.
    pub(crate) expected: Vec<(&'static str, Value)>,
}

impl PositionDraft<'_> {
    /// Writes the new file `path`, and the replay under the same name. Gives what it expects, in words.
    pub(crate) fn save(&self, path: &Path) -> Result<Vec<String>> {
        let is_gzipped = self
            .replay
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        let copy = path.with_extension(if is_gzipped { "jsonl.gz" } else { "jsonl" });
        let is_in_place = copy
            .canonicalize()
            .is_ok_and(|copy| self.replay.canonicalize().is_ok_and(|it| it == copy));
        if let Some(taken) = [path, &copy]
            .into_iter()
            .take(2 - usize::from(is_in_place))
            .find(|it| it.exists())
        {
            return Err(Error::new(format!("{} is already there", taken.display()))
                .help("remove it, or choose another name"));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).cannot(|| format!("make {}", folder.display()))?;
        let text = self.text(
            &copy.file_name().unwrap_or_default().to_string_lossy(),
            folder,
        )?;
        if !is_in_place {
            let copied = File::open(self.replay)
                .and_then(|mut from| io::copy(&mut from, &mut File::create_new(&copy)?));
            copied.cannot(|| format!("write {}", copy.display()))?;
        }
        let source = Source::new(path.display().to_string(), &text);
        let saved = SavedPosition::parse(source, folder, &self.fork.header.spec.ruleset).and_then(
            |position| {
                let written =
                    File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
                written.cannot(|| format!("write {}", path.display()))?;
                Ok(position
                    .expectations
                    .iter()
                    .map(ToString::to_string)
                    .collect())
            },
        );
        if saved.is_err() && !is_in_place {
            let _ = fs::remove_file(&copy);
        }
        saved
    }

    fn text(&self, replay: &str, folder: &Path) -> Result<String> {
        let Fork {
            header,
            game,
            call,
            recorded,
            ..
        } = self.fork;
        let story = Story::new(header, None)?;
        let actor = game.actor();
        let said = recorded.as_ref().and_then(|call| call.ruling.as_ref().ok());
        let said = said.map_or(String::new(), |command| {
            format!(", and said {}", printable(&command.to_string()))
        });
        let mut remarks = vec![format!(
            "In round {}, {} had {} EP{said}.",
            game.round(),
            story.who(actor.id, game),
            actor.ep
        )];
        let map = game
            .view()
            .map(|view| view.map_file())
            .filter(|map| map.lines().count() <= TALLEST_MAP);
        remarks.extend(
            map.iter()
                .flat_map(|map| map.lines())
                .map(|row| format!("  {row}")),
        );
        let hp = |id| {
            format!(
                "{} {}",
                story.who(id, game),
                game.creature(id).map_or(0, |it| it.hp)
            )
        };
        remarks.push(format!(
            "HP: {}",
            self.fork
                .living()
                .map(|player| hp(player.id))
                .collect::<Vec<_>>()
                .join(", ")
        ));

        let rival = |(id, spec): (&u32, &BotSpec)| {
            let path = spec.bare().path().and_then(|path| relative(path, folder));
            (
                id.to_string(),
                Value::from(
                    path.map_or(spec.clone(), |path| spec.moved(&path))
                        .to_string(),
                ),
            )
        };
        let mut keys = vec![
            ("replay", replay.into()),
            ("call", (*call as i64).into()),
            ("you", self.you.into()),
        ];
        keys.extend((!self.rivals.is_empty()).then(|| {
            (
                "rivals",
                Value::Table(self.rivals.iter().map(rival).collect()),
            )
        }));
        let lines = |keys: &[(&str, Value)]| {
            keys.iter()
                .map(|(key, value)| format!("{key} = {value}\n"))
                .collect::<String>()
        };
        let remarks: String = remarks
            .iter()
            .map(|remark| format!("# {remark}\n"))
            .collect();
        Ok(format!(
            "{remarks}{}\n{}",
            lines(&keys),
            lines(&self.expected)
        ))
    }
}

/// The way from `folder` to `path`, unless they have nothing but the root in common: then the whole path.
fn relative(path: &Path, folder: &Path) -> Option<PathBuf> {
    let (path, folder) = (
        path.canonicalize().ok()?,
        Path::new(".").join(folder).canonicalize().ok()?,
    );
    let shared = path
        .components()
        .zip(folder.components())
        .take_while(|(a, b)| a == b)
        .count();
    if shared <= 1 {
        return Some(path);
    }
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(shared)).collect();
    Some(if way.starts_with("..") {
        way
    } else {
        Path::new(".").join(way)
    })
}
