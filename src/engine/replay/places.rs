//! What decided each place, in words.

use crate::engine::game::{Advantage, Standing};
use crate::engine::ruleset::Figure;
use crate::support::text::list;

/// What decided the place of the player at `index` of `standings` against the next, in words.
pub(crate) fn place_reason(standings: &[Standing], index: usize) -> String {
    let player = &standings[index];
    if player.forfeit {
        return "forfeited".to_owned();
    }

    let labels: Vec<String> = player
        .deciding_figures()
        .into_iter()
        .map(|(id, _)| Figure::label(id))
        .collect();
    let in_this_place = standings.iter().filter(|other| other.place == player.place);
    if in_this_place.count() > 1 {
        return format!("level on {}", list(&labels, "and"));
    }

    let next = standings.get(index + 1);
    match next.and_then(|next| player.advantage_over(next)) {
        Some(Advantage::Figure(0)) => format!("ahead on {}", labels[0]),
        Some(Advantage::Figure(deciding)) => {
            let level = list(&labels[..deciding], "and");
            format!("level on {level}, ahead on {}", labels[deciding])
        }
        Some(Advantage::Forfeit) => "ahead of a forfeit".to_owned(),
        None => String::new(),
    }
}
