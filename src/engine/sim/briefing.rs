//! What a creature is given for one call, as JSON.

use serde::Serialize;

use crate::engine::game::{Game, View};

/// All that the creature to act is given, and its legal commands. `sim` and `replay export` both write these fields.
#[derive(Serialize)]
pub(crate) struct Briefing {
    call: u64,
    round: u32,
    /// The creature to act. This, `ep`, `bot_seed` and `files` are null once the match is over.
    actor: Option<u32>,
    ep: Option<u32>,
    bot_seed: Option<u32>,
    files: Option<CallFiles>,
    legal: Vec<String>,
}

#[derive(Serialize)]
struct CallFiles {
    map: String,
    stats: String,
    state: String,
}

impl Briefing {
    /// The briefing for the next call of `game`, which has the number `call`.
    pub(crate) fn of(game: &Game, call: u64) -> Briefing {
        let view = game.view();
        let view = view.as_ref();
        Briefing {
            call,
            round: game.round(),
            actor: view.map(View::id),
            ep: view.map(View::ep),
            bot_seed: view.map(View::seed),
            files: view.map(|view| CallFiles {
                map: view.map_file(),
                stats: view.stats_file(),
                state: view.state_file(),
            }),
            legal: view
                .iter()
                .flat_map(|view| view.legal())
                .map(|command| command.to_string())
                .collect(),
        }
    }
}
