//! The full play-by-play: every turn, every call and all that followed from it.

use super::{run_on, who};
use crate::cli::out::{BAD, BOLD, DIM, WARN, paint};
use crate::engine::game::{Event, Game};
use crate::engine::referee::Call;
use crate::engine::replay::{Sentence, Story};
use crate::support::text::{printable, printable_lines, shorten};

/// Turns a match into lines of text, one call at a time.
#[derive(Default)]
pub(in crate::cli) struct PlayByPlay {
    /// Whether to show what bots wrote to standard error.
    shows_stderr: bool,
    /// The last round that has got its heading.
    round: u32,
}

impl PlayByPlay {
    pub(in crate::cli) fn new(shows_stderr: bool) -> PlayByPlay {
        PlayByPlay {
            shows_stderr,
            round: 0,
        }
    }

    /// The lines for `call` and for the turn that then begins. Without a call, they tell the start of the match.
    pub(in crate::cli) fn follow(
        &mut self,
        story: &Story,
        call: Option<&Call>,
        game: &Game,
    ) -> Vec<String> {
        let events = game.events();
        let first_later = events.iter().position(begins_line).unwrap_or(events.len());
        let (of_call, later) = events.split_at(first_later);

        let mut lines = Vec::new();
        if let Some(call) = call {
            lines.push(call_line(story, call, of_call, game));
            if self.shows_stderr {
                for line in printable_lines(&call.answer.stderr).lines() {
                    lines.push(paint(DIM, format_args!("{:>10}| {line}", "")));
                }
            }
        }
        for events in later.chunk_by(|_, next| !begins_line(next)) {
            let (Event::Turn { round, .. } | Event::Close { round, .. }) = events[0] else {
                continue;
            };
            if self.round != round {
                self.round = round;
                lines.push(paint(BOLD, format_args!("\nRound {round}")));
            }
            lines.push(turn_line(story, events, game));
        }

        let turn_begins = later
            .iter()
            .any(|event| matches!(event, Event::Turn { .. }));
        if turn_begins && game.view().is_some() {
            let condition = story.condition(game.actor(), game);
            if !condition.is_empty() {
                lines.push(paint(DIM, format_args!("    {}", condition.join(", "))));
            }
        }
        lines
    }
}

/// Whether `event` begins a line of its own, as a new turn and the closing of the arena do.
fn begins_line(event: &Event) -> bool {
    matches!(event, Event::Turn { .. } | Event::Close { .. })
}

/// The line for a call: its number, its command and the `events` that it caused.
fn call_line(story: &Story, call: &Call, events: &[Event], game: &Game) -> String {
    let (command, style) = match &call.ruling {
        Ok(command) => (command.to_string(), WARN),
        Err(_) => ("(fault)".to_owned(), BAD),
    };
    let mut parts = Vec::new();
    if let Some(remark) = story.remark(call, game) {
        parts.push(paint(style, remark));
    }
    let happened = run_on(story, &sentences(story, events, game), Some(call.id), game);
    if !happened.is_empty() {
        parts.push(happened);
    }
    let number = paint(DIM, format_args!("{:>8}", format!("#{}", call.n)));
    let command = printable(&command);
    let line = format!(
        "{number}  {:<14}  {}",
        shorten(&command, 40),
        parts.join("; ")
    );
    line.trim_end().to_owned()
}

/// The line for `events`, of which the first begins a turn or closes the arena.
fn turn_line(story: &Story, events: &[Event], game: &Game) -> String {
    let mut sentences = sentences(story, events, game);
    let Event::Turn { id, ep, .. } = events[0] else {
        return format!("  {}", run_on(story, &sentences, None, game));
    };
    let has_ep = Sentence {
        subject: Some(id),
        predicate: format!("has {ep} EP"),
    };
    sentences.insert(0, has_ep);
    let text = run_on(story, &sentences, Some(id), game);
    format!("  {} {text}", who(story, id, game))
}

/// A sentence for each event that has one, with the sums behind its numbers.
fn sentences(story: &Story, events: &[Event], game: &Game) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for event in events {
        let Some(mut sentence) = story.tell(event, game) else {
            continue;
        };
        if let Some(sums) = story.breakdown(event) {
            sentence.predicate += " ";
            sentence.predicate += &paint(DIM, format_args!("[{sums}]"));
        }
        sentences.push(sentence);
    }
    sentences
}
