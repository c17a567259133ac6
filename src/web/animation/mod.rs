//! A match as an animated GIF.
//!
//! Start at [`animate`]. `painter` draws each picture onto a `canvas`, with `board` and `text` for its parts.

mod board;
mod canvas;
mod painter;
mod text;

use std::ops::RangeInclusive;

use self::canvas::{Canvas, PALETTE};
use self::painter::Painter;
use crate::engine::game::Game;
use crate::engine::replay::{Replay, Story};
use crate::support::text::{Error, Result, count, list};

/// The most calls that one GIF shows.
const MAX_SHOWN: usize = 10_000;
/// For how long the first picture and the last one stand, in hundredths of a second.
const FIRST_DELAY: u16 = 100;
const LAST_DELAY: u16 = 300;

/// A finished GIF.
pub(crate) struct Animation {
    pub(crate) gif: Vec<u8>,
    /// How many calls have a picture. Those in which nothing happens have none.
    pub(crate) shown: usize,
}

/// Makes a GIF that shows the `calls` of `replay`, each for `delay` hundredths of a second.
pub(crate) fn animate(
    replay: &mut Replay<'_>,
    calls: RangeInclusive<u64>,
    delay: u16,
) -> Result<Animation> {
    let story = Story::new(replay.header(), None)?;
    let mut last = 0;
    while last + 1 < *calls.start() && replay.next_call()?.is_some() {
        last += 1;
    }
    let mut painter = Painter::new(&story, replay.game());
    let mut writer = GifWriter::begin(painter.paint(replay.game(), &[], ""), FIRST_DELAY)?;
    let mut shown = 0;
    while last < *calls.end()
        && let Some(call) = replay.next_call()?
    {
        last = call.n;
        let game = replay.game();
        let caption = sentences(&story, game);
        if caption.is_empty() {
            continue;
        }
        shown += 1;
        if shown > MAX_SHOWN {
            return Err(
                Error::new(format!("a GIF shows at most {MAX_SHOWN} calls")).help(format!(
                    "choose a part, as in --calls {}-{}",
                    calls.start(),
                    last - 1
                )),
            );
        }
        writer.add(
            painter.paint(game, game.events(), &caption.join("; ")),
            delay,
        )?;
    }
    if last < *calls.start() {
        return Err(Error::new(format!("the match has {}", count(last, "call")))
            .help("give --calls a range within those"));
    }
    let ending = if replay.game().view().is_none() {
        verdict(replay, &story)
    } else {
        String::new()
    };
    writer.add(painter.paint(replay.game(), &[], &ending), LAST_DELAY)?;
    Ok(Animation {
        gif: writer.encoder.into_inner().map_err(gif_error)?,
        shown,
    })
}

/// Says what happened in the last call.
fn sentences(story: &Story, game: &Game) -> Vec<String> {
    story
        .tell_briefly(game.events(), game)
        .into_iter()
        .filter_map(|(_, sentence)| sentence)
        .map(|sentence| story.say(&sentence, game))
        .collect()
}

/// Says who won.
fn verdict(replay: &Replay<'_>, story: &Story) -> String {
    let outcome = replay.outcome_so_far();
    let winners: Vec<_> = outcome
        .standings
        .iter()
        .filter(|standing| standing.place == 1)
        .map(|standing| story.who(standing.id, replay.game()))
        .collect();
    match &winners[..] {
        [winner] => format!("{winner} wins in round {}", outcome.rounds),
        several => format!("{} share first place", list(several, "and")),
    }
}

/// A GIF in the making. Each frame holds only what differs from the one before.
struct GifWriter {
    encoder: gif::Encoder<Vec<u8>>,
    before: Canvas,
}

impl GifWriter {
    fn begin(first: Canvas, delay: u16) -> Result<GifWriter> {
        let (width, height) = first.width_and_height();
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, PALETTE.as_flattened())
            .map_err(gif_error)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(gif_error)?;
        let mut writer = GifWriter {
            encoder,
            before: Canvas::transparent_like(&first),
        };
        writer.add(first, delay)?;
        Ok(writer)
    }

    fn add(&mut self, picture: Canvas, delay: u16) -> Result<()> {
        let frame = gif::Frame {
            delay,
            ..picture.frame_after(&self.before)
        };
        self.before = picture;
        self.encoder.write_frame(&frame).map_err(gif_error)
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn gif_error(error: gif::EncodingError) -> Error {
    Error::host(format!("cannot make the GIF: {error}"))
}
