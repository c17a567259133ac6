//! The short play-by-play that `match` prints: a line for each turn in which something mattered.

use super::run_on;
use crate::cli::out::{DIM, paint};
use crate::engine::game::{Event, Game};
use crate::engine::replay::{Sentence, Story};

#[derive(Default)]
pub(in crate::cli) struct Highlights {
    round: u32,
    /// What mattered in the turn so far, a run of blows as one.
    events: Vec<Event>,
    closing_told: bool,
}

impl Highlights {
    /// The lines for the turns that the game's last call completed.
    pub(in crate::cli) fn follow(&mut self, story: &Story, game: &Game) -> Vec<String> {
        let mut lines = Vec::new();
        for event in game.events() {
            if let Event::Turn { round, .. } | Event::Close { round, .. } = *event {
                lines.extend(self.flush(story, game));
                self.round = round;
            }
            self.note(event, game);
        }
        if game.view().is_none() {
            lines.extend(self.flush(story, game));
        }
        lines
    }

    fn note(&mut self, event: &Event, game: &Game) {
        let is_player = |id: u32| {
            game.creature(id)
                .is_some_and(|creature| creature.is_player())
        };
        let matters = match *event {
            Event::Hit {
                id,
                target,
                damage: more,
                hp: left,
                ..
            } => match self.events.last_mut() {
                Some(Event::Hit {
                    id: same,
                    target: again,
                    damage,
                    hp,
                    limb,
                    ..
                }) if (*same, *again) == (id, target) => {
                    (*damage, *hp, *limb) = (damage.saturating_add(more), left, None);
                    false
                }
                _ => is_player(id) && is_player(target),
            },
            Event::Cast { id, target, .. } => is_player(id) && is_player(target),
            Event::Harm { id, by, .. } => {
                is_player(id) && by.is_some_and(|by| by != id && is_player(by))
            }
            Event::Stunned { id, .. } | Event::Break { id, .. } => is_player(id),
            Event::Summon { .. } | Event::Revive { .. } => true,
            Event::Close { .. } => !std::mem::replace(&mut self.closing_told, true),
            Event::Push { .. }
            | Event::Death { .. }
            | Event::Forfeit { .. }
            | Event::Level { .. } => true,
            Event::Open { .. }
            | Event::Find { .. }
            | Event::Equip { .. }
            | Event::Use { .. }
            | Event::Buy { .. } => true,
            _ => false,
        };
        self.events.extend(matters.then(|| event.clone()));
    }

    fn flush(&mut self, story: &Story, game: &Game) -> Option<String> {
        let events = std::mem::take(&mut self.events);
        let sentences: Vec<Sentence> = story
            .tell_briefly(&events, game)
            .into_iter()
            .filter_map(|told| told.1)
            .collect();
        let round = paint(DIM, format_args!("round {:>3}", self.round));
        (!sentences.is_empty())
            .then(|| format!("{round}  {}", run_on(story, &sentences, None, game)))
    }
}
