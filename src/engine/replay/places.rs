//! What decided each place, in words.

use crate::engine::game::{Edge, Standing};
use crate::engine::ruleset::Figure;
use crate::support::text::list;

/// What decided the place of the player at `index` against the next.
pub(crate) fn edge(all: &[Standing], index: usize) -> String {
    let shares = all
        .iter()
        .filter(|other| other.place == all[index].place)
        .count()
        > 1;
    let labels: Vec<String> = all[index]
        .merits()
        .into_iter()
        .map(|(id, _)| Figure::label(id))
        .collect();
    match all
        .get(index + 1)
        .and_then(|next| all[index].edge_over(next))
    {
        _ if all[index].forfeit => "forfeited".to_owned(),
        _ if shares => format!("level on {}", list(&labels, "and")),
        Some(Edge::Figure(0)) => format!("ahead on {}", labels[0]),
        Some(Edge::Figure(at)) => format!(
            "level on {}, ahead on {}",
            list(&labels[..at], "and"),
            labels[at]
        ),
        Some(Edge::Forfeit) => "ahead of a forfeit".to_owned(),
        None => String::new(),
    }
}
