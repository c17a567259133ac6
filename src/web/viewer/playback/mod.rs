//! A match as frames for the viewer, which draws them and knows no rule.
//!
//! A playback is gzipped JSON Lines: an opening, a frame for the start and one for each call, and a closing. A frame holds
//! only what changed. `web/recording.js` reads it, and is always of the same release, so the format is no promise.

mod card;
mod cast;
mod edits;
mod files;
mod glossary;
mod scenery;
mod scores;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) use self::card::{Bar, Card, Chip, ChipKind};
use self::cast::{Cast, CastChanges};
use self::edits::Edit;
use self::files::StateFile;
use self::scenery::{Scenery, SceneryChanges};
use self::scores::{ScoreChanges, Scores};
use crate::engine::game::{Event, Game, Party};
use crate::engine::protocol::Fault;
use crate::engine::referee::{Call, Header, Outcome};
use crate::engine::replay::{Replay, Sentence, Story, edge};
use crate::engine::ruleset::Describer;
use crate::support::text::{Error, IoContext, Result, printable, printable_lines};

/// The most bytes of frames, before compression. A browser has to hold them all.
const LARGEST: usize = 256 << 20;

pub(crate) struct Playback {
    story: Story,
    cast: Cast,
    scenery: Scenery,
    scores: Scores,
    state: StateFile,
    /// The ids of the players that are processes.
    external: Vec<u32>,
    spool: Spool,
}

/// The lines that have been written.
struct Spool {
    pending: Vec<u8>,
    packed: GzEncoder<Vec<u8>>,
    length: usize,
}

#[derive(Serialize)]
struct Frame<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<Said>,
    events: Vec<Told<'a>>,
    #[serde(flatten)]
    cast: CastChanges,
    #[serde(flatten)]
    scenery: SceneryChanges,
    #[serde(flatten)]
    scores: ScoreChanges,
    /// Of `state`, for the call that comes next.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<(usize, Vec<Edit<String>>)>,
    /// The `SCRIPTBOT_SEED` of the call that comes next.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u32>,
}

/// An event, the subject and the predicate that tell it, and for a blow each source's name, amount and owner.
#[derive(Serialize)]
struct Told<'a>(
    &'a Event,
    Option<u32>,
    String,
    #[serde(skip_serializing_if = "Vec::is_empty")] Vec<(String, i64, Option<u32>)>,
);

#[derive(Serialize)]
struct Said {
    id: u32,
    round: u32,
    ep: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<String>,
    /// Left out when it is just the command.
    #[serde(skip_serializing_if = "Option::is_none")]
    stdout: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    stderr: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    marks: String,
    /// Microseconds of CPU time and on the clock, for a process.
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<[u128; 2]>,
}

impl Playback {
    /// Starts the playback of a `game` that has had no call yet. Things are named in `language`.
    pub(crate) fn start(header: &Header, game: &Game, language: Option<&str>) -> Result<Playback> {
        Playback::start_with(header, game, language, Compression::default())
    }

    fn start_with(
        header: &Header,
        game: &Game,
        language: Option<&str>,
        effort: Compression,
    ) -> Result<Playback> {
        let external = header
            .spec
            .players
            .iter()
            .filter(|player| player.sha256.is_some());
        let mut playback = Playback {
            story: Story::new(header, language)?,
            cast: Cast::default(),
            scenery: Scenery::default(),
            scores: Scores::default(),
            state: StateFile::default(),
            external: external.map(|player| player.id).collect(),
            spool: Spool {
                pending: Vec::new(),
                packed: GzEncoder::new(Vec::new(), effort),
                length: 0,
            },
        };
        playback
            .spool
            .add(&opening(header, game, &playback.story))?;
        playback.frame(None, game)?;
        Ok(playback)
    }

    /// The playback of all that is in `replay`, which has not been read yet.
    pub(crate) fn of(replay: &mut Replay<'_>, language: Option<&str>) -> Result<Vec<u8>> {
        Playback::start(replay.header(), replay.game(), language)?.follow(replay)
    }

    /// [`Playback::of`] with less effort at compression, for a site that makes thousands.
    pub(super) fn quickly_of(replay: &mut Replay<'_>) -> Result<Vec<u8>> {
        Playback::start_with(replay.header(), replay.game(), None, Compression::new(2))?
            .follow(replay)
    }

    fn follow(mut self, replay: &mut Replay<'_>) -> Result<Vec<u8>> {
        while let Some(call) = replay.next_call()? {
            self.add(&call, replay.game())?;
        }
        self.finish(&replay.outcome_so_far(), !replay.is_cut())
    }

    /// Adds the frame of `call`, which `game` has just applied.
    pub(crate) fn add(&mut self, call: &Call, game: &Game) -> Result<()> {
        let answer = &call.answer;
        let command = call.ruling.as_ref().ok().map(ToString::to_string);
        let is_plain = command.as_deref() == Some(answer.stdout.trim_end_matches('\n'));
        let said = Said {
            id: call.id,
            round: call.round,
            ep: call.ep,
            command: command.map(|command| printable(&command).into_owned()),
            fault: call.ruling.as_ref().err().copied(),
            remark: self.story.remark(call, game),
            stdout: (!is_plain).then(|| printable_lines(&answer.stdout)),
            stderr: printable_lines(&answer.stderr),
            marks: printable_lines(&answer.marks),
            time: self
                .external
                .contains(&call.id)
                .then_some([answer.cpu.as_micros(), answer.wall.as_micros()]),
        };
        self.frame(Some(said), game)
            .map_err(|error| error.within(format_args!("call {}", call.n)))
    }

    /// The finished playback. Unless it is `whole`, the page says that `outcome` is no result.
    pub(crate) fn finish(mut self, outcome: &Outcome, whole: bool) -> Result<Vec<u8>> {
        let standings = outcome.standings.iter().enumerate();
        let places: Vec<_> = standings
            .map(|(index, row)| (row.id, edge(&outcome.standings, index)))
            .collect();
        let winners = outcome.standings.iter().filter(|row| row.place == 1);
        self.spool.add(&json!({
            "whole": whole,
            "rounds": outcome.rounds,
            "digest": outcome.digest,
            "places": places,
            "winners": winners.map(|row| row.id).collect::<Vec<_>>(),
            "roles": self.cast.roles(),
            "looks": self.scenery.looks(),
        }))?;
        self.spool.pack()?;
        self.spool.packed.finish().cannot(|| "compress the frames")
    }

    fn frame(&mut self, call: Option<Said>, game: &Game) -> Result<()> {
        let events = self.story.tell_briefly(game.events(), game);
        let events = events
            .into_iter()
            .map(|(event, sentence)| Told::of(event, sentence, &self.story))
            .collect();
        let cast = self.cast.follow(&self.story, game, &mut self.state.stale);
        let view = game.view().filter(|view| view.me().is_player());
        self.spool.add(&Frame {
            call,
            events,
            cast,
            scenery: self.scenery.follow(&self.story, game),
            scores: self.scores.follow(game),
            parts: view.map(|view| self.state.follow(view)).unwrap_or_default(),
            seed: view
                .filter(|view| self.external.contains(&view.id()))
                .map(|view| view.seed()),
        })
    }
}

impl<'a> Told<'a> {
    fn of(event: &'a Event, sentence: Option<Sentence>, story: &Story) -> Told<'a> {
        let mut shares = Vec::new();
        if let Event::Hit {
            id,
            target,
            sources,
            ..
        } = event
        {
            let owner = |party| match party {
                Party::Attacker => Some(*id),
                Party::Target => Some(*target),
                Party::Rules => None,
            };
            shares.extend(
                sources
                    .iter()
                    .map(|share| (story.source(&share.0), share.1, owner(share.2))),
            );
        }
        match sentence {
            Some(Sentence { subject, predicate }) => Told(event, subject, predicate, shares),
            None => Told(event, None, String::new(), shares),
        }
    }
}

fn opening(header: &Header, game: &Game, story: &Story) -> Value {
    let terms = &header.spec;
    let grid = game.ground().grid;
    json!({
        "map": printable(terms.map.name()),
        "rules": printable(terms.ruleset.name()),
        // As text, since JavaScript's numbers hold only 53 bits.
        "seed": terms.seed.to_string(),
        "width": grid.width(),
        "height": grid.height(),
        "order": header.spec.turn_order(),
        "limit": header.spec.limits.time.as_micros() as u64,
        "figures": scores::labels(game.rules()),
        "goal": game.rules().goal,
        "fog": game.rules().sight > 0,
        "glossary": glossary::glossary(Describer { rules: game.rules(), names: story.names() }),
        "rulesFile": game.view().map(|view| view.rules_file()).unwrap_or_default(),
    })
}

impl Spool {
    fn add(&mut self, line: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.pending, line).cannot(|| "write a frame")?;
        self.pending.push(b'\n');
        if self.pending.len() > 64 << 10 {
            self.pack()
        } else {
            Ok(())
        }
    }

    fn pack(&mut self) -> Result<()> {
        self.length += self.pending.len();
        if self.length > LARGEST {
            return Err(Error::new(format!("the match is over a page's limit of {} MiB of frames", LARGEST >> 20))
                .help("`scriptbot replay show` and `scriptbot replay explain` read a replay of any length"));
        }
        self.packed
            .write_all(&self.pending)
            .cannot(|| "compress the frames")?;
        self.pending.clear();
        Ok(())
    }
}
