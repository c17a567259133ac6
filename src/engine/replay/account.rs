//! What a judge asks of a match: each death, each fault, and the time that each bot took.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Replay, Sentence, Story};
use crate::engine::game::{Event, Game};
use crate::engine::referee::Call;
use crate::support::text::{Result, printable, shorten};

/// The most faults of one player that are kept. A match of a hundred rounds cannot have more.
const MAX_FAULTS: usize = 2000;

/// All of its text is printable.
#[derive(Default)]
pub(crate) struct Account {
    /// Those of players, forfeits among them, in order.
    pub(crate) deaths: Vec<Death>,
    pub(crate) faults: Vec<Lapse>,
    /// By player.
    pub(crate) times: BTreeMap<u32, Times>,
}

pub(crate) struct Death {
    pub(crate) call: u64,
    pub(crate) round: u32,
    pub(crate) ending: Sentence,
    /// Who said what, if the death followed from the call and not from the turns that began after it.
    pub(crate) command: Option<(u32, String)>,
    /// What led to it.
    pub(crate) causes: Vec<Sentence>,
}

/// A call that was a fault.
pub(crate) struct Lapse {
    pub(crate) call: u64,
    pub(crate) round: u32,
    pub(crate) id: u32,
    pub(crate) cpu: Duration,
    pub(crate) clock: Duration,
    pub(crate) remark: String,
}

#[derive(Default)]
pub(crate) struct Times {
    pub(crate) calls: u64,
    pub(crate) faults: usize,
    pub(crate) warm_calls: u64,
    /// The call from which it ran cold, and why.
    pub(crate) cold: Option<(u64, String)>,
    pub(crate) cpu: Duration,
    pub(crate) clock: Duration,
    /// The CPU time of its slowest call, and that call's number.
    pub(crate) slowest: (Duration, u64),
}

impl Account {
    /// Reads all of `replay`.
    pub(crate) fn of(replay: &mut Replay<'_>, story: &Story) -> Result<Account> {
        let mut account = Account::default();
        account.note_deaths(None, story, replay.game());
        while let Some(call) = replay.next_call()? {
            account.note_deaths(Some(&call), story, replay.game());
            if replay.header().spec.player(call.id).is_some() {
                account.note_times(&call, story, replay.game());
            }
        }
        Ok(account)
    }

    /// How many faults there were beyond those that are kept.
    pub(crate) fn faults_left_out(&self) -> usize {
        self.times.values().map(|times| times.faults).sum::<usize>() - self.faults.len()
    }

    fn note_times(&mut self, call: &Call, story: &Story, game: &Game) {
        let (&Call { n, round, id, .. }, cpu, clock) = (call, call.answer.cpu, call.answer.wall);
        let times = self.times.entry(id).or_default();
        times.calls += 1;
        times.warm_calls += u64::from(call.answer.warm);
        times.cold = times
            .cold
            .take()
            .or(call.answer.cold.clone().map(|reason| (n, reason)));
        times.cpu += cpu;
        times.clock += clock;
        if times.calls == 1 || cpu > times.slowest.0 {
            times.slowest = (cpu, n);
        }
        if call.ruling.is_err() {
            times.faults += 1;
            let remark = story.remark(call, game).unwrap_or_default();
            let lapse = Lapse {
                call: n,
                round,
                id,
                cpu,
                clock,
                remark,
            };
            self.faults
                .extend((times.faults <= MAX_FAULTS).then_some(lapse));
        }
    }

    fn note_deaths(&mut self, call: Option<&Call>, story: &Story, game: &Game) {
        let (events, mut start) = (game.events(), 0);
        let (mut round, mut cause) = (call.map_or(1, |call| call.round), call);
        for (index, event) in events.iter().enumerate() {
            match *event {
                Event::Turn { round: next, .. } | Event::Close { round: next, .. } => {
                    (start, round, cause) = (index, next, None);
                }
                Event::Death { id, .. } | Event::Forfeit { id, .. }
                    if game.creature(id).is_some_and(|it| it.is_player()) =>
                {
                    let Some(ending) = story.tell(event, game) else {
                        continue;
                    };
                    let said = |call: &Call| {
                        Some((
                            call.id,
                            shorten(&printable(&call.ruling.as_ref().ok()?.to_string()), 60)
                                .into_owned(),
                        ))
                    };
                    let causes = events[start..index]
                        .iter()
                        .filter_map(|event| story.tell(event, game))
                        .collect();
                    let (call, command) = (call.map_or(0, |call| call.n), cause.and_then(said));
                    self.deaths.push(Death {
                        call,
                        round,
                        ending,
                        command,
                        causes,
                    });
                    start = index + 1;
                }
                _ => {}
            }
        }
    }
}
