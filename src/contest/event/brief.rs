//! A compact summary of a match, for a site's pages. A live contest keeps a hundred thousand of these in memory.

use super::ids::MatchId;
use super::played::Played;
use crate::contest::terms::MAX_SEATS;

/// What a list of matches shows of one match.
pub(crate) struct MatchBrief {
    pub(crate) number: MatchId,
    pub(crate) rounds: u32,
    /// The damage that all its bots dealt together.
    pub(crate) dealt: u32,
    pub(crate) sudden_death: bool,
    pub(crate) second_attempt: bool,
    map: u32,
    /// The seats in order. One that nobody took has the place 0.
    seats: [SeatBrief; MAX_SEATS],
}

/// Who sat in one seat of a match, and how they finished.
#[derive(Clone, Copy, Default)]
pub(crate) struct SeatBrief {
    bot: u16,
    pub(crate) place: u8,
    pub(crate) has_faults: bool,
}

impl From<&Played> for MatchBrief {
    fn from(played: &Played) -> MatchBrief {
        let mut seats = [SeatBrief::default(); MAX_SEATS];
        for (seat, (bot, score)) in seats.iter_mut().zip(played.seats()) {
            *seat = SeatBrief {
                bot: bot as u16,
                place: score.place as u8,
                has_faults: score.faults > 0,
            };
        }
        MatchBrief {
            number: played.number,
            rounds: played.finish.rounds,
            dealt: played
                .finish
                .scores
                .iter()
                .fold(0, |sum, score| score.dealt.saturating_add(sum)),
            sudden_death: played.fixture.sudden_death,
            second_attempt: played.second_attempt,
            map: played.fixture.map as u32,
            seats,
        }
    }
}

impl MatchBrief {
    /// The index of the match's map among the maps of its rules.
    pub(crate) fn map(&self) -> usize {
        self.map as usize
    }

    pub(crate) fn seats(&self) -> &[SeatBrief] {
        &self.seats[..self.seats.iter().take_while(|seat| seat.place > 0).count()]
    }

    pub(crate) fn seat_of(&self, bot: usize) -> Option<usize> {
        self.seats().iter().position(|seat| seat.bot() == bot)
    }

    /// The bot that came first alone.
    pub(crate) fn winner(&self) -> Option<usize> {
        let mut firsts = self.seats().iter().filter(|seat| seat.place == 1);
        let first = firsts.next()?;
        if firsts.next().is_some() {
            return None;
        }
        Some(first.bot())
    }
}

impl SeatBrief {
    /// The bot's index in the order of entry.
    pub(crate) fn bot(self) -> usize {
        self.bot.into()
    }
}
