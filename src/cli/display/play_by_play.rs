//! The full play-by-play: every turn, every call and all that followed from it.

use super::{run_on, who};
use crate::cli::out::{BAD, BOLD, DIM, WARN, paint};
use crate::engine::game::{Event, Game};
use crate::engine::referee::Call;
use crate::engine::replay::{Sentence, Story};
use crate::support::text::{join, printable, printable_lines, shorten};

#[derive(Default)]
pub(in crate::cli) struct PlayByPlay {
    /// Whether to show what bots wrote to standard error.
    stderr: bool,
    round: u32,
}

impl PlayByPlay {
    pub(in crate::cli) fn new(stderr: bool) -> PlayByPlay {
        PlayByPlay { stderr, round: 0 }
    }

    /// The lines for `call`, or for the start of the match without one, and for the turn that then begins.
    pub(in crate::cli) fn follow(
        &mut self,
        story: &Story,
        call: Option<&Call>,
        game: &Game,
    ) -> Vec<String> {
        let tell = |events: &[Event]| -> Vec<Sentence> {
            let sentences = events.iter().filter_map(|event| {
                let mut sentence = story.tell(event, game)?;
                let sums = story
                    .breakdown(event)
                    .map(|sums| paint(DIM, format_args!("[{sums}]")));
                sentence
                    .predicate
                    .extend(sums.iter().flat_map(|sums| [" ", sums]));
                Some(sentence)
            });
            sentences.collect()
        };
        let starts = |event: &Event| matches!(event, Event::Turn { .. } | Event::Close { .. });
        let events = game.events();
        let (own, later) = events.split_at(events.iter().position(starts).unwrap_or(events.len()));
        let mut lines = Vec::new();
        if let Some(call) = call {
            lines.extend(self.call(
                story,
                call,
                &run_on(story, &tell(own), Some(call.id), game),
                game,
            ));
        }
        for stretch in later.chunk_by(|_, next| !starts(next)) {
            let (Event::Turn { round, .. } | Event::Close { round, .. }) = stretch[0] else {
                continue;
            };
            if std::mem::replace(&mut self.round, round) != round {
                lines.push(paint(BOLD, format_args!("\nRound {round}")));
            }
            lines.push(match stretch[0] {
                Event::Turn { id, ep, .. } => {
                    let sentences = [
                        vec![Sentence {
                            subject: Some(id),
                            predicate: format!("has {ep} EP"),
                        }],
                        tell(stretch),
                    ]
                    .concat();
                    format!(
                        "  {} {}",
                        who(story, id, game),
                        run_on(story, &sentences, Some(id), game)
                    )
                }
                _ => format!("  {}", run_on(story, &tell(stretch), None, game)),
            });
        }
        let begins = game.view().is_some()
            && later
                .iter()
                .any(|event| matches!(event, Event::Turn { .. }));
        let condition = if begins {
            story.condition(game.actor(), game)
        } else {
            Vec::new()
        };
        lines.extend(
            (!condition.is_empty())
                .then(|| paint(DIM, format_args!("    {}", condition.join(", ")))),
        );
        lines
    }

    fn call(&self, story: &Story, call: &Call, happened: &str, game: &Game) -> Vec<String> {
        let said = call
            .ruling
            .as_ref()
            .map_or("(fault)".to_owned(), ToString::to_string);
        let remark = story
            .remark(call, game)
            .map(|remark| paint(if call.ruling.is_err() { BAD } else { WARN }, remark));
        let words = join(
            remark
                .as_deref()
                .into_iter()
                .chain([happened])
                .filter(|words| !words.is_empty()),
            "; ",
        );
        let number = paint(DIM, format_args!("{:>8}", format!("#{}", call.n)));
        let line = format!("{number}  {:<14}  {words}", shorten(&printable(&said), 40));
        let stderr = printable_lines(if self.stderr { &call.answer.stderr } else { "" });
        let quoted = stderr
            .lines()
            .map(|line| paint(DIM, format_args!("{:>10}| {line}", "")));
        [line.trim_end().to_owned()]
            .into_iter()
            .chain(quoted)
            .collect()
    }
}
