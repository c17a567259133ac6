//! A position's file: where the play starts, who the rivals are, and what is expected.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};

use super::expect::{Expectation, command_start};
use crate::engine::game::{Game, MatchSpec};
use crate::engine::map::Map;
use crate::engine::ruleset::{MAX_ROUNDS, Ruleset};
use crate::engine::spec::BotSpec;
use crate::runner::rerun::{Fork, is_in_play};
use crate::support::text::{Error, ErrorKind, Result, Source, list, suggest};

/// Room for the largest map.
const LARGEST_FILE: usize = 1 << 20;
/// A position that names no seed plays the same each time.
const SEED: u64 = 1;

const TYPED_KEYS: [&str; 7] = ["map", "rules", "hp", "ep", "order", "seed", "rounds"];
const SAVED_KEYS: [&str; 2] = ["replay", "call"];
const COMMON_KEYS: [&str; 8] = [
    "you", "rivals", "says", "avoids", "survives", "kills", "wins", "within",
];

pub(super) struct SavedPosition {
    pub(super) source: Source,
    pub(super) origin: PositionOrigin,
    /// The player that the bot under test plays.
    pub(super) you: u32,
    /// The bots that the file names, by player.
    pub(super) rivals: BTreeMap<u32, Spanned<BotSpec>>,
    pub(super) expectations: Vec<Expectation>,
    /// The replay or the map that it reads.
    pub(super) companion: Option<PathBuf>,
}

pub(super) enum PositionOrigin {
    Recorded(Box<Fork>),
    /// With ordinary players, and the place in the file of what may not suit the real ones.
    Typed(Box<MatchSpec>, Range<usize>),
}

#[derive(Deserialize)]
struct PositionFile {
    map: Option<Spanned<String>>,
    rules: Option<Spanned<String>>,
    #[serde(default)]
    hp: BTreeMap<Spanned<String>, Spanned<u32>>,
    ep: Option<Spanned<u32>>,
    order: Option<Spanned<Vec<u32>>>,
    seed: Option<u64>,
    rounds: Option<Spanned<u32>>,
    replay: Option<Spanned<String>>,
    call: Option<Spanned<u64>>,
    you: Option<Spanned<u32>>,
    rivals: Option<Spanned<Value>>,
    says: Option<Spanned<Value>>,
    avoids: Option<Spanned<Value>>,
    survives: Option<Spanned<u32>>,
    kills: Option<Spanned<Value>>,
    wins: Option<Spanned<bool>>,
    within: Option<Spanned<u32>>,
}

/// A file that is being read.
struct PositionReader<'a> {
    source: &'a Source,
    /// Where its paths start.
    folder: &'a Path,
    written: PositionFile,
}

impl SavedPosition {
    /// A typed position that names no rules has the `usual` ones.
    pub(super) fn read(path: &Path, usual: &Ruleset) -> Result<SavedPosition> {
        SavedPosition::parse(
            Source::read(path, LARGEST_FILE)?,
            path.parent().unwrap_or(Path::new("")),
            usual,
        )
    }

    pub(super) fn parse(source: Source, folder: &Path, usual: &Ruleset) -> Result<SavedPosition> {
        check_keys(&source)?;
        let reader = PositionReader {
            source: &source,
            folder,
            written: source.toml()?,
        };
        let (origin, you, game) = match (&reader.written.replay, &reader.written.map) {
            (Some(replay), _) => reader.recorded(replay)?,
            (None, Some(map)) => reader.typed(map, usual)?,
            (None, None) => {
                return Err(Error::new(format!(
                    "{} has neither a `map` nor a `replay`",
                    source.name
                ))
                .help("draw the position between two lines, `map = '''` and `'''`"));
            }
        };
        let (rivals, expectations) = (reader.rivals(you, &game)?, reader.expectations(you, &game)?);
        let companion = reader
            .written
            .replay
            .iter()
            .chain(&reader.written.map)
            .next()
            .map(|it| reader.path(it.as_ref()));
        Ok(SavedPosition {
            source,
            origin,
            you,
            rivals,
            expectations,
            companion,
        })
    }
}

fn check_keys(source: &Source) -> Result<()> {
    let keys: BTreeMap<Spanned<String>, IgnoredAny> = source.toml().map_err(|error: Error| {
        let is_map_bare = !source.text.contains("'''")
            && !source.text.contains("\"\"\"")
            && source.text.contains("###");
        if is_map_bare {
            error.help("a map stands between two lines, `map = '''` and `'''`")
        } else {
            error
        }
    })?;
    let is_saved = keys.keys().any(|key| key.as_ref() == "replay");
    let all = || TYPED_KEYS.into_iter().chain(SAVED_KEYS).chain(COMMON_KEYS);
    Error::gather(keys.keys().filter_map(|key| {
        let name = key.as_ref().as_str();
        let (message, help) = match name {
            _ if !all().any(|known| known == name) => {
                (format!("unknown key `{name}`"), suggest(name, all()))
            }
            _ if is_saved && TYPED_KEYS.contains(&name) => (
                format!("`{name}` cannot go with `replay`"),
                "the replay decides it; take this line out".to_owned(),
            ),
            "call" if !is_saved => (
                "there is a `call`, but no `replay`".to_owned(),
                "name its replay".to_owned(),
            ),
            _ => return None,
        };
        Some(source.error(key.span(), message).help(help))
    }))
}

/// `error` with its advice, pointing at the bytes `span` of `source`. What is not the file's doing is left as it is.
pub(super) fn relocate(error: Error, source: &Source, span: Range<usize>) -> Error {
    if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Check) {
        return error;
    }
    let text = error.plain();
    let mut parts = text.split("\nhelp: ");
    let located = source.error(span, parts.next().unwrap_or_default());
    parts.fold(located, Error::help)
}

/// The ids of the players that are still in the match, of which there are at least two until it is over.
fn players(game: &Game) -> Vec<u32> {
    game.creatures()
        .iter()
        .filter(|it| it.is_player() && is_in_play(it.id, game))
        .map(|player| player.id)
        .collect()
}

impl PositionReader<'_> {
    fn wrong(&self, span: Range<usize>, key: &str, help: impl Into<String>) -> Error {
        self.source
            .error(span, format!("`{key}` cannot be this"))
            .help(help)
    }

    fn path(&self, written: &str) -> PathBuf {
        self.folder.join(written.trim().replace('\\', "/"))
    }

    /// The path of `name` if something is there, or else the name, which may be that of something shipped.
    fn place(&self, name: &str) -> String {
        Some(self.path(name))
            .filter(|path| path.exists())
            .map_or(name.trim().to_owned(), |it| it.display().to_string())
    }

    /// The player that `you` names, or else `usual`.
    fn you(&self, usual: u32, players: &[u32]) -> Result<u32> {
        match &self.written.you {
            Some(you) if players.contains(you.as_ref()) => Ok(*you.as_ref()),
            Some(you) => Err(self.wrong(
                you.span(),
                "you",
                format!("the players are {}", list(players, "and")),
            )),
            None if players.contains(&usual) => Ok(usual),
            None => Err(
                Error::new(format!("{}: that call is a monster's", self.source.name)).help(
                    format!("say whom the bot plays, as in `you = {}`", players[0]),
                ),
            ),
        }
    }

    fn recorded(&self, replay: &Spanned<String>) -> Result<(PositionOrigin, u32, Game)> {
        let no_call = || {
            self.source
                .error(replay.span(), "there is a `replay`, but no `call`")
                .help("add `call = N`")
        };
        let call = self.written.call.as_ref().ok_or_else(no_call)?;
        let fork = Fork::read(&self.path(replay.as_ref()), *call.as_ref());
        let fork = fork.map_err(|error| relocate(error, self.source, replay.span()))?;
        let (you, game) = (
            self.you(fork.game.actor().id, &players(&fork.game))?,
            fork.game.clone(),
        );
        Ok((PositionOrigin::Recorded(fork.into()), you, game))
    }

    fn typed(
        &self,
        drawing: &Spanned<String>,
        usual: &Ruleset,
    ) -> Result<(PositionOrigin, u32, Game)> {
        let PositionFile {
            rules,
            hp,
            ep,
            order,
            seed,
            rounds,
            ..
        } = &self.written;
        let load = |name: &Spanned<String>| {
            Ruleset::load(&self.place(name.as_ref())).map_err(|it| it.within(&self.source.name))
        };
        let ruleset = rules.as_ref().map_or_else(|| Ok(usual.clone()), load)?;
        let map = self.map(drawing, &ruleset)?;
        let ids = map.spawns();
        let you = self.you(map.marked_spawn().unwrap_or(ids[0]), &ids)?;
        let mut spec = MatchSpec::new(&map, &ruleset, seed.unwrap_or(SEED)).with_players(ids.len());
        spec.rounds = self.rounds(rounds, "rounds")?.unwrap_or(spec.rounds);
        let mut in_turn = ids.clone();
        in_turn.rotate_left(ids.partition_point(|&id| id < you));
        spec.order = Some(
            order
                .as_ref()
                .map_or(in_turn, |order| order.as_ref().clone()),
        );
        let game = Game::start(&spec).map_err(|error| {
            relocate(
                error,
                self.source,
                order.as_ref().map_or(0..0, Spanned::span),
            )
        })?;

        for (key, value) in hp {
            let id = if key.as_ref() == "you" {
                Some(you)
            } else {
                key.as_ref().parse().ok()
            };
            let player = spec
                .players
                .iter_mut()
                .find(|player| Some(player.id) == id && player.setup.hp.is_none());
            let help = format!(
                "name each of the players {} once at most, as in `hp = {{ you = 3 }}`",
                list(&ids, "and")
            );
            player
                .ok_or_else(|| self.wrong(key.span(), "hp", help))?
                .setup
                .hp = Some(*value.as_ref());
        }
        let first = spec.turn_order()[0];
        if let Some(player) = spec.players.iter_mut().find(|player| player.id == first) {
            player.setup.ep = ep.as_ref().map(|ep| *ep.as_ref());
        }
        let place = hp
            .values()
            .chain(ep)
            .map(Spanned::span)
            .min_by_key(|span| span.start)
            .unwrap_or(0..0);
        Ok((PositionOrigin::Typed(spec.into(), place), you, game))
    }

    /// A drawing, or the name of a map.
    fn map(&self, drawing: &Spanned<String>, ruleset: &Ruleset) -> Result<Map> {
        let text = drawing.as_ref();
        if !text.trim().contains('\n') {
            return Map::load(&self.place(text), ruleset)
                .map_err(|error| error.within(&self.source.name));
        }
        // Blank lines above the drawing keep its line numbers those of the file.
        let lines_above = self.source.text[..drawing.span().end].matches('\n').count();
        let padding = "\n".repeat(lines_above.saturating_sub(text.matches('\n').count()));
        let name = Path::new(&self.source.name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        Map::read(
            &name,
            &Source::new(&self.source.name, &(padding + text)),
            ruleset,
        )
    }

    fn rounds(&self, written: &Option<Spanned<u32>>, key: &str) -> Result<Option<u32>> {
        let check = |rounds: &Spanned<u32>| match *rounds.as_ref() {
            number @ 1..=MAX_ROUNDS => Ok(number),
            _ => Err(self.wrong(
                rounds.span(),
                key,
                format!("write a number of rounds, from 1 to {MAX_ROUNDS}"),
            )),
        };
        written.as_ref().map(check).transpose()
    }

    fn rivals(&self, you: u32, game: &Game) -> Result<BTreeMap<u32, Spanned<BotSpec>>> {
        let Some(written) = &self.written.rivals else {
            return Ok(BTreeMap::new());
        };
        let ids: Vec<u32> = players(game).into_iter().filter(|&id| id != you).collect();
        let wrong = || {
            let by_id = format!(
                "or each by its id ({}), as in {{ {} = \"builtin:idle\" }}",
                list(&ids, "or"),
                ids[0]
            );
            self.wrong(
                written.span(),
                "rivals",
                format!("name one bot for all, as in \"builtin:idle\", {by_id}"),
            )
        };
        let named: Vec<(Option<u32>, &Value)> = match written.as_ref() {
            Value::Table(table) => table
                .iter()
                .map(|(id, bot)| (id.parse().ok(), bot))
                .collect(),
            one => ids.iter().map(|&id| (Some(id), one)).collect(),
        };
        let rival = |(id, bot): (Option<u32>, &Value)| {
            let (id, bot) = id
                .filter(|id| ids.contains(id))
                .zip(bot.as_str())
                .ok_or_else(wrong)?;
            let spec = BotSpec::from(bot.trim());
            let spec = match spec.bare().path() {
                Some(path) => spec.moved(&self.path(&path.to_string_lossy())),
                None => spec,
            };
            Ok((id, Spanned::new(written.span(), spec)))
        };
        named.into_iter().map(rival).collect()
    }

    fn expectations(&self, you: u32, game: &Game) -> Result<Vec<Expectation>> {
        let PositionFile {
            says,
            avoids,
            survives,
            kills,
            wins,
            ..
        } = &self.written;
        let within = self.rounds(&self.written.within, "within")?;
        let mut all = Vec::new();
        all.extend(
            says.as_ref()
                .map(|it| self.commands(it, "says", game))
                .transpose()?
                .map(Expectation::Says),
        );
        all.extend(
            avoids
                .as_ref()
                .map(|it| self.commands(it, "avoids", game))
                .transpose()?
                .map(Expectation::Avoids),
        );
        all.extend(
            self.rounds(survives, "survives")?
                .map(Expectation::Survives),
        );
        let targets = kills
            .as_ref()
            .map_or(Ok(Vec::new()), |kills| self.targets(kills, you, game))?;
        all.extend(
            targets
                .into_iter()
                .map(|target| Expectation::Kills { target, within }),
        );
        match wins {
            Some(wins) if !wins.as_ref() => {
                return Err(self.wrong(wins.span(), "wins", "write true, or leave it out"));
            }
            _ => all.extend(wins.as_ref().map(|_| Expectation::Wins { within })),
        }
        if let Some(within) = self
            .written
            .within
            .as_ref()
            .filter(|_| kills.is_none() && wins.is_none())
        {
            let error = self.source.error(
                within.span(),
                "there is a `within`, but no `kills` or `wins`",
            );
            return Err(error.help("add one of them, or take this line out"));
        }
        if all.is_empty() {
            return Err(Error::new(format!("{} expects nothing", self.source.name))
                .help("add `survives = 1`, `kills = true`, `wins = true`, `says = \"PUSH\"` or `avoids = \"PASS\"`"));
        }
        Ok(all)
    }

    fn commands(&self, written: &Spanned<Value>, key: &str, game: &Game) -> Result<Vec<String>> {
        let form = "write a command or its first words in \"quotes\", or a list of them, as in [\"PUSH E\", \"PASS\"]";
        let value = written.as_ref();
        let texts = value
            .as_array()
            .filter(|list| !list.is_empty())
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        let start = |text: &Value| {
            let text = text
                .as_str()
                .ok_or_else(|| self.wrong(written.span(), key, form))?;
            command_start(text, &game.rules().commands)
                .map_err(|why| self.wrong(written.span(), key, why).help(form))
        };
        texts.iter().map(start).collect()
    }

    fn targets(&self, written: &Spanned<Value>, you: u32, game: &Game) -> Result<Vec<Option<u32>>> {
        let foes: Vec<u32> = game
            .creatures()
            .iter()
            .filter(|it| is_in_play(it.id, game) && it.side != you)
            .map(|it| it.id)
            .collect();
        let foe = |id: &Value| {
            foes.iter()
                .copied()
                .find(|&foe| id.as_integer() == Some(foe.into()))
                .map(Some)
        };
        let targets = match written.as_ref() {
            Value::Boolean(true) => Some(vec![None]),
            Value::Array(ids) if !ids.is_empty() => ids.iter().map(foe).collect(),
            _ => None,
        };
        targets.ok_or_else(|| {
            let ids = list(foes.iter().take(20), "and");
            let help = format!(
                "write true for any foe, or a list of ids, as in [{}]; the foes are {ids}",
                foes[0]
            );
            self.wrong(written.span(), "kills", help)
        })
    }
}
