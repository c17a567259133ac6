//! A match as an animated GIF.

mod canvas;
mod painter;

use std::ops::RangeInclusive;

use self::canvas::{Canvas, PALETTE};
use self::painter::Painter;
use crate::engine::replay::{Replay, Story};
use crate::support::text::{Error, Result, count};

/// The most calls that one GIF shows.
const MAX_SHOWN: usize = 10_000;
/// For how long the first picture and the last one stand, in hundredths of a second.
const OPENING: u16 = 100;
const ENDING: u16 = 300;

pub(crate) struct Animation {
    pub(crate) gif: Vec<u8>,
    /// The calls that have a picture. Those in which nothing happens have none.
    pub(crate) shown: usize,
}

/// The `calls` of `replay`, each for `delay` hundredths of a second.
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
    let mut reel = Reel::begin(painter.paint(replay.game(), &[], ""), OPENING)?;
    let mut shown = 0;
    while last < *calls.end()
        && let Some(call) = replay.next_call()?
    {
        last = call.n;
        let game = replay.game();
        let told = story
            .tell_briefly(game.events(), game)
            .into_iter()
            .filter_map(|(_, sentence)| sentence);
        let caption: Vec<String> = told.map(|sentence| story.say(&sentence, game)).collect();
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
        reel.add(
            painter.paint(game, game.events(), &caption.join("; ")),
            delay,
        )?;
    }
    if last < *calls.start() {
        return Err(Error::new(format!("the match has {}", count(last, "call")))
            .help("give --calls a range within those"));
    }
    let ending = if replay.game().view().is_none() {
        result(replay, &story)
    } else {
        String::new()
    };
    reel.add(painter.paint(replay.game(), &[], &ending), ENDING)?;
    Ok(Animation {
        gif: reel.encoder.into_inner().map_err(failed)?,
        shown,
    })
}

fn result(replay: &Replay<'_>, story: &Story) -> String {
    let outcome = replay.outcome_so_far();
    let firsts = outcome
        .standings
        .iter()
        .filter(|standing| standing.place == 1);
    match &firsts
        .map(|standing| story.who(standing.id, replay.game()))
        .collect::<Vec<_>>()[..]
    {
        [winner] => format!("{winner} wins in round {}", outcome.rounds),
        several => format!(
            "{} share first place",
            crate::support::text::list(several, "and")
        ),
    }
}

/// A GIF in the making. Each frame holds only what differs from the one before.
struct Reel {
    encoder: gif::Encoder<Vec<u8>>,
    before: Canvas,
}

impl Reel {
    fn begin(first: Canvas, delay: u16) -> Result<Reel> {
        let (width, height) = first.extent();
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, PALETTE.as_flattened()).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        let mut reel = Reel {
            encoder,
            before: Canvas::unseen(&first),
        };
        reel.add(first, delay).map(|()| reel)
    }

    fn add(&mut self, picture: Canvas, delay: u16) -> Result<()> {
        let frame = gif::Frame {
            delay,
            ..picture.over(&self.before)
        };
        self.before = picture;
        self.encoder.write_frame(&frame).map_err(failed)
    }
}

fn failed(error: gif::EncodingError) -> Error {
    Error::host(format!("cannot make the GIF: {error}"))
}
